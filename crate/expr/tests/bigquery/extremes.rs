//! Arguments at the ends of their ranges never panic.

use partlab_expr::Semantics;
use partlab_expr::bigquery::BigQuery;

use super::{apply, expression, value_of};

const VALUES: &str = "NULL; TRUE; 0; -9223372036854775808; 9223372036854775807; 1.7e308; (FLOAT64 '-inf'); \
    (NUMERIC '-99999999999999999999999999999.999999999'); (BIGNUMERIC '99999999999999999999'); ''; '😀%9$\\'; '%c%s%Ez'; \
    (BYTES 'é'); (DATE '0001-01-01'); (DATETIME '9999-12-31 23:59:59'); (TIME '23:59:59'); (TIMESTAMP '0001-01-01'); \
    (TIMESTAMP '9999-12-31 23:59:59'); 'ISOYEAR'; 'WEEK'; (QUARTER 9223372036854775807); (HOUR -9223372036854775808); \
    (array); (array NULL 'a'); (array 9223372036854775807 1); (struct NULL)";
const THIRDS: &str = "-9223372036854775808; 'Pacific/Kiritimati'; 'QUARTER'; (DAY 9223372036854775807)";
const OPERATORS: &str = "+ - * / & ~ << >> || = != < <=> [] [ordinal] [safe_offset] [in]";

#[test]
fn any_arguments_give_a_value_or_an_error() {
    let [values, thirds] =
        [VALUES, THIRDS].map(|all| all.split("; ").map(|it| expression(it).unwrap()).collect::<Vec<_>>());
    let mut lists = vec![Vec::new()];
    for first in &values {
        lists.push(vec![first.clone()]);
        for second in &values {
            lists.push(vec![first.clone(), second.clone()]);
            lists.extend(thirds.iter().chain([second]).map(|third| vec![first.clone(), second.clone(), third.clone()]));
        }
    }
    // A generated array of the greatest length takes long to make, and has a fact of its own.
    let is_quick = |name: &&str| {
        let function = BigQuery.functions().get(name);
        !name.starts_with("generate_") && !matches!(function, Some(partlab_expr::Function::NotSimulated))
    };
    let mut printed = 0;
    for name in BigQuery.functions().names().into_iter().filter(is_quick).chain(OPERATORS.split(' ')) {
        for expr in lists.iter().filter_map(|args| apply(name, args.clone()).ok()) {
            printed += value_of(&expr).ok().and_then(|value| BigQuery.cell(&value, &expr.data_type)).iter().count();
        }
    }
    assert!(printed > 1000, "only {printed} calls gave a value");
}
