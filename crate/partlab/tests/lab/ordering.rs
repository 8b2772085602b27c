use partlab::Engine::Presto;

use crate::script::*;

#[test]
fn a_limit_gives_the_first_rows_of_the_whole_order() {
    let setup = "USE hive_data.default; CREATE TABLE t AS
        SELECT i, nullif(i * 7919 % 1009, 5) n, CAST(i * 31 % 20011 AS varchar) s, IF(i % 9001 = 0, nan(), sin(i)) x
        FROM (SELECT a * 1000 + b i FROM UNNEST(sequence(0, 49)) p (a), UNNEST(sequence(0, 999)) q (b))";
    let mut lab = lab(Presto);
    for keys in ["n", "n DESC", "n NULLS FIRST, s DESC", "s", "x", "x DESC", "i DESC", "n IS NULL, -i"] {
        let query = format!("SELECT i FROM t ORDER BY {keys}");
        let whole = rows(&all_passed(run_in(&mut lab, setup, &query)));
        assert_eq!(rows(&all_passed(run_in(&mut lab, setup, &format!("{query} LIMIT 70")))), whole[..70], "{keys}");
    }
}
