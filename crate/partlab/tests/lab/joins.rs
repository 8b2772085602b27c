use partlab::Engine::{Hive, Presto};
use partlab::report::{Join, JoinMethod, JoinObstacle};

use crate::script::*;

fn tables(big: &str, small: &str) -> String {
    format!(
        "CREATE TABLE big (k INT) CLUSTERED BY (k) {big} BUCKETS; INSERT INTO big SELECT pos FROM (SELECT posexplode(split(space(99), ' '))) n;
         CREATE TABLE small (k INT) CLUSTERED BY (k) {small} BUCKETS; INSERT INTO small VALUES (1), (2);"
    )
}

const JOIN: &str = "SELECT * FROM big JOIN small ON big.k = small.k";

fn join(before: &str) -> Join {
    last(Hive, &format!("{before} {JOIN}")).joins.remove(0)
}

#[test]
fn each_big_bucket_meets_the_small_one_that_its_number_leaves() {
    let join = join(&tables("INTO 4", "INTO 2"));
    assert_eq!((join.allowed, join.used), (JoinMethod::BucketMap, JoinMethod::Plain));
    assert_eq!(join.pairs.iter().map(|it| it.small.clone()).collect::<Vec<_>>(), [[0], [1], [0], [1]]);
}

#[test]
fn counts_that_do_not_divide_allow_only_a_plain_join() {
    let join = join(&tables("INTO 4", "INTO 3"));
    assert_eq!(
        (join.allowed, join.obstacle),
        (JoinMethod::Plain, Some(JoinObstacle::CountsDoNotDivide { big: 4, small: 3 }))
    );
}

#[test]
fn the_offered_settings_turn_the_sort_merge_join_on() {
    let tables = tables("SORTED BY (k) INTO 4", "SORTED BY (k) INTO 4");
    let script = join(&tables).settings.join("\n").replace("…", &JOIN["SELECT".len()..]);
    assert_eq!(last(Hive, &format!("{tables} {script}")).joins[0].used, JoinMethod::SortMerge);
}

#[test]
fn the_answer_of_an_in_can_be_both_filtered_on_and_selected() {
    let marked = "(SELECT a, a IN (SELECT 1) AS found FROM (VALUES 1, 2) v (a)) m";
    assert_eq!(rows(&last(Presto, &format!("SELECT * FROM {marked} WHERE found"))), ["1,true"]);
    assert_eq!(
        rows(&last(Presto, &format!("SELECT b FROM {marked} RIGHT JOIN (VALUES 1, 2) w (b) ON a = b WHERE found"))),
        ["1"]
    );
}
