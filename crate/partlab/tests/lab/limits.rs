use partlab::Engine::{Hive, Presto};
use partlab::report::ErrorKind;

use crate::script::*;

#[test]
fn deep_or_long_statements_are_refused_before_the_stack_runs_out() {
    let statements = [
        format!("SELECT {}1{}", "(".repeat(5000), ")".repeat(5000)),
        format!("SELECT 1{}", " + 1".repeat(50_000)),
        format!("{}SELECT 1 AS a{}", "SELECT a FROM (".repeat(500), ") t".repeat(500)),
    ];
    for (engine, statement) in
        [Hive, Presto].into_iter().flat_map(|engine| statements.iter().map(move |it| (engine, it.clone())))
    {
        // The command's main thread has as much.
        let thread =
            std::thread::Builder::new().stack_size(64 << 20).spawn(move || first_error(engine, &statement).kind);
        assert_eq!(thread.unwrap().join().unwrap(), ErrorKind::Limit);
    }
}

#[test]
fn views_that_double_at_each_level_are_refused() {
    let view = |level: usize| {
        format!("CREATE VIEW v{} AS SELECT a FROM v{level} UNION ALL SELECT a FROM v{level};", level + 1)
    };
    let script = format!("CREATE VIEW v0 AS SELECT 1 AS a; {}", (0..30).map(view).collect::<String>());
    assert_eq!(first_error(Hive, &script).kind, ErrorKind::Limit);
}

#[test]
fn millions_of_empty_bucket_files_are_refused() {
    let script = "CREATE TABLE t (a INT) CLUSTERED BY (a) INTO 2000000 BUCKETS; INSERT INTO t VALUES (1)";
    assert_eq!(first_error(Hive, script).kind, ErrorKind::Limit);
}
