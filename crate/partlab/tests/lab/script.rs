use partlab::report::{Error, Fix, Outcome, Range};
use partlab::{Engine, Lab};

pub fn lab(engine: Engine) -> Lab {
    Lab::new(engine, "2024-01-05T09:00:00Z").unwrap()
}

pub fn run_in(lab: &mut Lab, setup: &str, script: &str) -> Vec<Outcome> {
    lab.begin(setup, script);
    std::iter::from_fn(|| lab.step()).collect()
}

pub fn run(engine: Engine, script: &str) -> Vec<Outcome> {
    run_in(&mut lab(engine), "", script)
}

pub fn all_passed(outcomes: Vec<Outcome>) -> Outcome {
    assert_eq!(outcomes.iter().find_map(|it| it.error.as_ref()), None);
    outcomes.into_iter().next_back().unwrap()
}

/// The outcome of the last statement of a script in which none fails.
pub fn last(engine: Engine, script: &str) -> Outcome {
    all_passed(run(engine, script))
}

pub fn first_error(engine: Engine, script: &str) -> Error {
    run(engine, script).into_iter().find_map(|it| it.error).expect("a statement fails")
}

/// Each row's cells, joined by commas.
pub fn rows(outcome: &Outcome) -> Vec<String> {
    let line =
        |row: &Vec<Option<String>>| row.iter().map(|it| it.as_deref().unwrap_or("NULL")).collect::<Vec<_>>().join(",");
    outcome.rows.iter().map(line).collect()
}

/// As JavaScript would cut it.
pub fn cut(script: &str, range: Range) -> String {
    String::from_utf16(&script.encode_utf16().collect::<Vec<_>>()[range.start..range.end]).unwrap()
}

pub fn apply(script: &str, fix: &Fix) -> String {
    let mut units: Vec<_> = script.encode_utf16().collect();
    for edit in fix.edits.iter().rev() {
        units.splice(edit.range.start..edit.range.end, edit.text.encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}
