use partlab::Engine::Hive;

use crate::script::*;

const TABLE: &str = "CREATE TABLE t (id INT) CLUSTERED BY (id) INTO 4 BUCKETS; INSERT INTO t VALUES (1), (2), (3);";

#[test]
fn a_rerun_gives_what_a_fresh_run_gives() {
    let mut lab = lab(Hive);
    let edits = [
        format!("{TABLE} SELECT * FROM t"),
        format!("{TABLE} SELECT * FROM t WHERE id > 1; SELECT nothing FROM t"),
        format!("-- 注\n{TABLE} SELECT * FROM t WHERE id > 1; SELECT nothing FROM t"),
        format!("{} SELECT * FROM t", TABLE.replace('4', "2")),
        format!("{TABLE} INSERT INTO t VALUES (1), (2), (3); SELECT *, rand() FROM t"),
        "SELECT * FROM t".into(),
    ];
    for script in edits {
        assert_eq!(run_in(&mut lab, "", &script), run(Hive, &script), "{script}");
    }
}

#[test]
fn keep_takes_only_the_statements_that_changed_something() {
    let mut lab = lab(Hive);
    run_in(
        &mut lab,
        "",
        &format!("{TABLE} SELECT * FROM t; INSERT INTO t VALUES (1, 2);\n-- engine: presto\nUSE hive_data.default"),
    );
    let setup = lab.kept();
    assert_eq!(setup, format!("{}\n-- engine: presto\nUSE hive_data.default;\n", TABLE.replace("; ", ";\n")));
    assert_eq!(rows(&all_passed(run_in(&mut lab, &setup, "SELECT count(*) FROM t"))), ["3"]);
}

#[test]
fn each_statement_keeps_its_own_picture() {
    let mut lab = lab(Hive);
    run_in(&mut lab, "", &format!("{TABLE} TRUNCATE TABLE t"));
    let files = |id| lab.layout(Some(id), "default.t", 0, 10).unwrap().table.file_count;
    assert_eq!([files(0), files(1), files(2)], [0, 4, 0]);
}

#[test]
fn the_clock_moves_in_any_engine() {
    let outcome = last(Hive, "SET @@partlab.now = TIMESTAMP '2030-02-03 04:05:06'; SELECT current_date");
    assert_eq!(rows(&outcome), ["2030-02-03"]);
}
