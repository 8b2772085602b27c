//! Holds the built command against what the real engines did: one test for each file under `tests/conformance`.
//!
//! `cargo test -p partlab-cli --test conformance -- bucket-int` runs the cases whose names hold those words.

#[path = "../common/mod.rs"]
mod common;
mod step;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};
use serde::Deserialize;

use common::partlab;
use step::{Outcome, Step};

const CLOCK: &str = "2021-04-02T12:00:00Z";

#[derive(Deserialize)]
struct Case {
    engine: String,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Vector {
    scheme: String,
    types: Vec<String>,
    values: Vec<Option<String>>,
    buckets: u32,
    #[serde(flatten)]
    answer: Answer,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Answer {
    hash: i32,
    bucket: u32,
}

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance");
    let files = entries(&root).into_iter().filter(|path| path.is_dir()).flat_map(|folder| entries(&folder));
    let trial = |path: PathBuf| {
        let check = match path.extension()?.to_str()? {
            "json" => case_faults,
            "jsonl" => vector_faults,
            _ => return None,
        };
        let name = path.strip_prefix(&root).ok()?.with_extension("").display().to_string();
        Some(Trial::test(name, move || {
            let faults = check(&std::fs::read_to_string(path)?)?;
            if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
        }))
    };
    let trials: Vec<Trial> = files.filter_map(trial).collect();
    assert!(!trials.is_empty(), "no cases in {}", root.display());
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().expect("a folder").map(|entry| entry.expect("an entry").path()).collect();
    paths.sort();
    paths
}

fn case_faults(file: &str) -> Result<Vec<String>, Failed> {
    let Case { engine, steps } = serde_json::from_str(file)?;
    let script: String = steps.iter().map(|step| format!("{}\n;\n", step.sql)).collect();
    let done =
        partlab(&["run", "--engine", &engine, "--now", CLOCK, "--json", "--layouts", "--keep-going", "-"], &script);
    let outcomes: Vec<Outcome> = done.stdout.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let mut faults = Vec::new();
    let mut before = [].as_slice();
    for (place, (step, got)) in steps.iter().zip(&outcomes).enumerate() {
        let sql: String = step.sql.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(120).collect();
        faults.extend(step.faults(got, before).iter().map(|fault| format!("step {} ({sql}):\n    {fault}", place + 1)));
        before = &got.layouts;
    }
    let status = i32::from(steps.iter().any(|step| step.error.is_some()));
    if outcomes.len() != steps.len() {
        faults.push(format!("{} statements, {} outcomes: {}", steps.len(), outcomes.len(), done.stderr));
    } else if done.status != Some(status) {
        faults.push(format!("exit status: want {status}, got {:?}: {}", done.status, done.stderr));
    }
    Ok(faults)
}

fn vector_faults(file: &str) -> Result<Vec<String>, Failed> {
    let mut faults = Vec::new();
    for line in file.lines() {
        let Vector { scheme, types, values, buckets, answer } = serde_json::from_str(line)?;
        let column = |(name, value): (String, Option<String>)| value.map(|it| format!("{name}:{it}")).unwrap_or(name);
        let (key, buckets): (Vec<String>, _) =
            (types.into_iter().zip(values).map(column).collect(), buckets.to_string());
        let mut arguments = vec!["hash", "--scheme", &scheme, "--buckets", &buckets, "--json"];
        arguments.extend(key.iter().map(String::as_str));
        let done = partlab(&arguments, "");
        let got = serde_json::from_str::<Answer>(&done.stdout).ok();
        if done.status != Some(0) || got != Some(answer) {
            faults.push(format!("{line}\n    got {got:?} {}", done.stderr.trim()));
        }
    }
    Ok(faults)
}
