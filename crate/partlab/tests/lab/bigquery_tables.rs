//! BigQuery's pruning, bills, clock and DML, where the cases are silent. Each figure is worked out from its documentation.

use partlab::Engine::BigQuery;
use partlab::report::{Charge, NoticeReason, Outcome, Reason, Summary};

use crate::script::*;

const MIB: u64 = 1 << 20;

/// Each row is 8 + 8 + 3 bytes.
const DAYS: &str = "CREATE SCHEMA d; CREATE TABLE d.t (id INT64, day DATE, s STRING) PARTITION BY day;
    INSERT d.t VALUES (1, '2024-01-01', 'a'), (2, '2024-01-02', 'b'), (3, '2024-01-02', 'c'), (4, '2024-01-04', 'd');";

fn on_days(sql: &str) -> Outcome {
    last(BigQuery, &format!("{DAYS} {sql}"))
}

fn charge(sql: &str) -> Charge {
    on_days(sql).charge.unwrap()
}

#[test]
fn samples_events_has_the_published_rows_and_sizes() {
    let filters = [
        "DATE(ts) = '2019-10-21'",
        "TIMESTAMP_TRUNC(ts, HOUR) = '2019-10-21 10:00:00'",
        "ts BETWEEN '2019-10-21 10:00:00' AND '2019-10-21 10:59:59'",
        "DATE(ts) = '2019-10-21' AND EXTRACT(HOUR FROM ts) = 10",
    ];
    let script =
        "CREATE SCHEMA d; CREATE TABLE d.t PARTITION BY TIMESTAMP_TRUNC(ts, HOUR) AS SELECT * FROM samples.events;"
            .to_owned()
            + &filters.map(|filter| format!("SELECT * FROM d.t WHERE {filter};")).concat();
    let mut lab = lab(BigQuery);
    let outcomes = run_in(&mut lab, "", &script);
    let mib = |bytes: u64| format!("{:.1}", bytes as f64 / MIB as f64);
    let read: Vec<_> =
        outcomes[1..].iter().map(|it| format!("{} {}", mib(it.scans[0].bytes_read), it.scans[0].rows_kept)).collect();
    assert_eq!(read, ["984.6 4608074", "897.9 4205109", "25.1 122543", "25.1 122543", "897.9 122543"]);
    let listed = lab.tables(None).unwrap().into_iter().find(|it| it.name == "samples.events").unwrap();
    assert_eq!(listed.bytes, outcomes[2].scans[0].bytes);
    let blind = &outcomes[5];
    assert_eq!((blind.scans[0].partitions_read, blind.scans[0].partitions_with_matches), (24, 1));
    let mended = all_passed(run_in(&mut lab, "", &apply(&script, blind.notices[0].fix.as_ref().unwrap())));
    assert_eq!((mib(mended.scans[0].bytes_read), mended.row_count), ("25.1".into(), 122_543));
}

#[test]
fn pruning_never_changes_the_rows() {
    let keys = "SELECT k, DATE_ADD(DATE '2023-12-01', INTERVAL k * 9 DAY) AS day FROM UNNEST(GENERATE_ARRAY(-3, 12)) k
        UNION ALL SELECT NULL, NULL UNION ALL SELECT 99, '1900-01-01'";
    let partitionings = [
        "",
        "PARTITION BY day",
        "PARTITION BY DATE_TRUNC(day, MONTH)",
        "PARTITION BY RANGE_BUCKET(k, GENERATE_ARRAY(0, 10, 4))",
    ];
    #[rustfmt::skip]
    let filters = [
        "day > '2024-01-06'", "day <= '2023-12-31'", "day != '2024-01-06'", "NOT day < '2024-01-01'", "day IS NULL", "day IS NOT NULL",
        "day NOT IN ('2023-12-01', NULL)", "DATE_DIFF('2024-01-20', day, DAY) BETWEEN 0 AND 20", "EXTRACT(YEAR FROM day) = 2023",
        "k < 0", "k >= 9", "k IN (3, 4, 10)", "k = 2 OR k IS NULL", "(k = 1 AND day > '2000-01-01') OR k = 8", "FALSE",
    ];
    let queries = filters.map(|filter| format!("SELECT * FROM d.t WHERE {filter} ORDER BY k;")).concat();
    let [whole, others @ ..] = partitionings.map(|by| {
        let outcomes = run(BigQuery, &format!("CREATE SCHEMA d; CREATE TABLE d.t {by} AS {keys}; {queries}"));
        assert_eq!(outcomes.iter().find_map(|it| it.error.as_ref()), None);
        outcomes.iter().map(rows).collect::<Vec<_>>()
    });
    assert_eq!(whole[2].len(), 8);
    others.iter().for_each(|other| assert_eq!(*other, whole));
}

#[test]
fn each_blind_spot_has_its_verdict() {
    let key = || "day".to_owned();
    for (query, reason) in [
        ("d.t WHERE DATE_DIFF(CURRENT_DATE(), day, DAY) < 3", Reason::PartitionFilter { kept: 1, of: 3 }),
        ("d.t WHERE EXTRACT(DAY FROM day) = 2", Reason::HidesPartitionKey { key: key() }),
        ("d.t WHERE day = '2024-01-01' OR id = 2", Reason::DependsOnOtherColumn),
        ("d.t WHERE day = (SELECT MAX(day) FROM d.t)", Reason::NotAConstant { key: key() }),
        (
            "(SELECT day, RANK() OVER (ORDER BY id) FROM d.t) WHERE day = '2024-01-01'",
            Reason::AppliedTooLate { key: key() },
        ),
    ] {
        let reasons: Vec<_> = on_days(&format!("SELECT * FROM {query}"))
            .scans
            .remove(0)
            .verdicts
            .into_iter()
            .map(|it| it.reason)
            .collect();
        assert_eq!(reasons, [reason], "{query}");
    }
}

#[test]
fn a_filter_does_not_cross_a_join_and_a_byte_counts_once() {
    let joined = on_days("SELECT a.id FROM d.t a JOIN d.t b USING (day) WHERE a.day = '2024-01-02'");
    assert_eq!(joined.scans.iter().map(|it| it.partitions_read).collect::<Vec<_>>(), [1, 3]);
    assert_eq!(joined.charge.unwrap().bytes_processed, 2 * 8 + 4 * 8);
}

#[test]
fn only_the_fields_that_are_named_are_billed() {
    let table = "CREATE TABLE d.n AS SELECT STRUCT('abc' AS a, 1 AS b) AS r, [STRUCT('k' AS key, 2.5 AS value), ('l', NULL)] AS items;";
    for (query, bytes) in [
        ("r.a FROM d.n", 5),
        ("x.b FROM (SELECT r AS x, items FROM d.n)", 8),
        ("key FROM d.n, UNNEST(items)", 6),
        ("* FROM d.n", 27),
    ] {
        assert_eq!(charge(&format!("{table} SELECT {query}")).bytes_processed, bytes, "{query}");
    }
}

#[test]
fn each_table_is_billed_for_ten_mib_at_the_price_that_is_set() {
    let two = charge(
        "CREATE TABLE d.u AS SELECT 1 AS id; SET @@partlab.price_per_tib = 1048576; SELECT s FROM d.t JOIN d.u USING (id)",
    );
    assert_eq!((two.bytes_billed, two.cost), (20 * MIB, 20.0));
    assert_eq!(charge("SELECT COUNT(*) FROM d.t").bytes_billed, 0);
}

#[test]
fn a_quota_runs_down_until_midnight_in_california() {
    let query = "SELECT id FROM d.t;";
    let at = |time: &str| format!("SET @@partlab.now = TIMESTAMP '2024-01-06 {time}'; {query}");
    let script = format!(
        "{DAYS} SET @@partlab.query_usage_per_day = 25 * 1024 * 1024; {query} {query} {} {}",
        at("07:59:59"),
        at("08:00:00")
    );
    let outcomes = run(BigQuery, &script);
    let used: Vec<_> = outcomes.iter().filter_map(|it| Some(it.charge.as_ref()?.quota.as_ref()?.used / MIB)).collect();
    assert_eq!(used, [10, 20, 10]);
    assert!(outcomes[7].error.as_ref().unwrap().message.starts_with("Custom quota exceeded"));
}

#[test]
fn a_write_that_expires_on_arrival_offers_an_earlier_clock() {
    let script =
        "CREATE SCHEMA d; CREATE TABLE d.t (day DATE) PARTITION BY day OPTIONS (partition_expiration_days = 3);
        INSERT d.t VALUES ('2016-09-29'), ('2016-10-01'), ('2024-01-05')";
    let notice = last(BigQuery, script).notices.remove(0);
    assert_eq!(notice.reason, NoticeReason::ExpiredOnArrival { table: "p.d.t".into(), partitions: 2, rows: 2 });
    assert_eq!(last(BigQuery, &apply(script, &notice.fix.unwrap())).writes[0].partitions_added, 3);
}

#[test]
fn the_starting_clock_can_be_set_and_a_table_expires_by_it() {
    let script =
        "CREATE SCHEMA d; CREATE TABLE d.t (n INT64) OPTIONS (expiration_timestamp = '2025-01-01'); SELECT * FROM d.t";
    let mut lab = lab(BigQuery);
    assert_eq!(all_passed(run_in(&mut lab, "", script)).now, "2024-01-05T09:00:00Z");
    lab.set_now("2025-01-01T00:00:00Z").unwrap();
    assert!(run_in(&mut lab, "", script)[2].error.as_ref().unwrap().message.starts_with("Not found: Table"));
}

#[test]
fn dml_pays_for_the_whole_of_each_partition_that_it_rewrites() {
    assert_eq!(charge("UPDATE d.t SET s = 'x' WHERE id = 2").bytes_processed, 2 * 8 + 2 * 19);
    assert_eq!(charge("CREATE TABLE d.u AS SELECT * FROM d.t; DELETE d.u WHERE id = 0").bytes_processed, 4 * 19);
    let part_of_a_month = "CREATE TABLE d.m PARTITION BY DATE_TRUNC(day, MONTH) AS SELECT * FROM d.t; DELETE d.m WHERE day = '2024-01-02'";
    assert_eq!(charge(part_of_a_month).bytes_processed, 4 * 19);
}

#[test]
fn a_merge_takes_the_first_clause_that_fits_and_prunes_by_all_of_them() {
    let merge = "MERGE d.t T USING (SELECT * FROM UNNEST([1, 2, 4]) id) S ON T.id = S.id
        WHEN MATCHED AND day = '2024-01-02' AND T.s = 'z' THEN DELETE
        WHEN MATCHED AND day = '2024-01-02' THEN UPDATE SET s = 'new', day = '2024-01-03'
        WHEN NOT MATCHED BY SOURCE AND day = '2024-01-02' THEN DELETE
        WHEN MATCHED AND day = '2024-01-01' THEN DELETE;";
    let outcome = on_days(merge);
    assert_eq!(
        (outcome.summary, outcome.scans[0].partitions_read),
        (Summary::Changed { inserted: 0, updated: 1, deleted: 2 }, 2)
    );
    assert_eq!(
        rows(&on_days(&format!("{merge} SELECT * FROM d.t ORDER BY id"))),
        ["2,2024-01-03,new", "4,2024-01-04,d"]
    );
}

#[test]
fn a_match_outside_the_filter_of_its_clause_still_stops_an_insert() {
    let outcome = on_days(
        "MERGE d.t T USING (SELECT 4 AS id) S ON T.id = S.id
        WHEN MATCHED AND day = '2024-01-01' THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (id)",
    );
    assert_eq!(outcome.summary, Summary::Changed { inserted: 0, updated: 0, deleted: 0 });
}

#[test]
fn a_sample_is_whole_partitions_and_at_least_one() {
    let partitions =
        |percent| on_days(&format!("SELECT * FROM d.t TABLESAMPLE SYSTEM ({percent} PERCENT)")).scans[0].files_read;
    assert_eq!([0, 1, 50, 100].map(partitions), [0, 1, 2, 3]);
}
