//! A few made-up rows, for a job whose file or table exists only in an article.

use partlab_columns::{DataType, Field, time};
use partlab_expr::Semantics;
use partlab_expr::bigquery::BigQuery;

pub fn default_fields() -> Vec<Field> {
    vec![Field::new("id", DataType::BigInt), Field::new("name", DataType::String)]
}

/// A query whose rows all belong to the decorator's partition. `key` is the partition column.
pub fn query(fields: &[Field], decorator: Option<&str>, key: Option<&str>, now: i64) -> String {
    let digits = decorator.filter(|id| [4, 6, 8, 10].contains(&id.len()) && id.bytes().all(|it| it.is_ascii_digit()));
    let moment = digits.map_or(time::spell_timestamp(now, 0), |digits| {
        let id = format!("{digits}{}", &"1970010100"[digits.len()..]);
        format!("{}-{}-{} {}:00:00", &id[..4], &id[4..6], &id[6..8], &id[8..])
    });
    let select = |row: usize| {
        let output = |field: &Field| match decorator
            .filter(|_| key == Some(&field.name) && field.data_type == DataType::BigInt)
        {
            Some(id) => format!("{id} AS `{}`", field.name),
            None => format!("{} AS `{}`", literal(&field.data_type, row, &moment), field.name),
        };
        format!("SELECT {}", fields.iter().map(output).collect::<Vec<_>>().join(", "))
    };
    [0, 1, 2].map(select).join("\n  UNION ALL ")
}

fn literal(data_type: &DataType, row: usize, moment: &str) -> String {
    let (word, number) = (["ash", "birch", "cedar"][row], row + 1);
    match data_type {
        DataType::Boolean => (row != 1).to_string(),
        DataType::BigInt => number.to_string(),
        DataType::Double | DataType::Decimal(..) => format!("{number}.5"),
        DataType::Binary => format!("b\"{word}\""),
        DataType::Date => format!("DATE \"{}\"", &moment[..10]),
        DataType::Time => format!("TIME \"0{number}:00:00\""),
        DataType::Timestamp | DataType::DateTime => format!("{} \"{moment}\"", BigQuery.type_name(data_type)),
        DataType::Array(item) => format!("[{}]", literal(item, row, moment)),
        DataType::Struct(fields) => {
            let part = |field: &Field| format!("{} AS `{}`", literal(&field.data_type, row, moment), field.name);
            format!("STRUCT({})", fields.iter().map(part).collect::<Vec<_>>().join(", "))
        }
        _ => format!("\"{word}\""),
    }
}
