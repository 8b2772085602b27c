//! Each row's explanation ends at the file that holds it.

use partlab::Engine::{self, Hive, Presto};

use crate::script::*;

const ROWS: &str = "VALUES (1, TIMESTAMP '2024-01-01 01:02:03.456'), (2, TIMESTAMP '1969-01-01 00:00:00.5'), (3, NULL)";

fn check(engine: Engine, script: &str) {
    let mut lab = lab(engine);
    let outcome = all_passed(run_in(&mut lab, "", &format!("{script}; SELECT * FROM t")));
    assert_eq!(outcome.origins.len(), 3);
    for origin in outcome.origins {
        let path = lab.row_path(None, &origin.table, &origin.dir, &origin.name, origin.row).unwrap();
        assert_eq!(path.partition.iter().map(|it| &*it.folder).collect::<Vec<_>>().join("/"), origin.dir);
        assert_eq!(path.bucket.map(|it| it.bucket), origin.bucket);
    }
}

#[test]
fn in_hive() {
    check(
        Hive,
        &format!("CREATE TABLE t (id INT, ts TIMESTAMP) CLUSTERED BY (ts, id) INTO 97 BUCKETS; INSERT INTO t {ROWS}"),
    );
}

#[test]
fn in_a_hive_table_that_presto_wrote() {
    let table = "CREATE TABLE t (id INT, ts TIMESTAMP) PARTITIONED BY (p INT) CLUSTERED BY (ts, id) INTO 97 BUCKETS";
    check(
        Hive,
        &format!("{table};\n-- engine: presto\nUSE hive_data.default; INSERT INTO t SELECT *, 1 FROM ({ROWS})"),
    );
}

#[test]
fn in_iceberg() {
    let table = "CREATE TABLE t (id INT, ts TIMESTAMP) WITH (partitioning = ARRAY['hour(ts)', 'bucket(id, 97)'])";
    check(Presto, &format!("CREATE SCHEMA iceberg_data.s; USE iceberg_data.s; {table}; INSERT INTO t {ROWS}"));
}
