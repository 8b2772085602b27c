//! What a step of a case expects, and how an outcome can fall short of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use regex_lite::Regex;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

type Row = Vec<Option<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub sql: String,
    /// A part of the message, or `true` for any.
    pub error: Option<Value>,
    columns: Option<Vec<String>>,
    rows: Option<Vec<Row>>,
    #[serde(default)]
    ordered: bool,
    layout: Option<WantedLayout>,
    scan: Option<WantedScan>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WantedLayout {
    table: String,
    files: Vec<Map<String, Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WantedScan {
    table: String,
    dirs: Option<BTreeSet<String>>,
    buckets: Option<BTreeSet<Option<u32>>>,
    files: Option<usize>,
    bytes: Option<u64>,
}

#[derive(Deserialize)]
pub struct Outcome {
    #[serde(deserialize_with = "present")]
    error: Option<Message>,
    columns: Vec<Column>,
    rows: Vec<Row>,
    scans: Vec<TableFiles>,
    pub layouts: Vec<TableFiles>,
}

#[derive(Deserialize)]
struct Message {
    message: String,
}

#[derive(Deserialize)]
struct Column {
    name: String,
}

#[derive(Deserialize)]
pub struct TableFiles {
    table: String,
    files: Vec<File>,
}

#[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct File {
    dir: String,
    name: String,
    #[serde(deserialize_with = "present")]
    bucket: Option<u32>,
    rows: u64,
    bytes: u64,
}

/// The key may be `null`, but not missing.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    Option::deserialize(deserializer)
}

impl Step {
    pub fn faults(&self, got: &Outcome, before: &[TableFiles]) -> Vec<String> {
        let mut faults = Vec::new();
        match (&self.error, &got.error) {
            (None, None) => {}
            (None, Some(error)) => return vec![format!("failed: {}", error.message)],
            (Some(want), None) => faults.push(format!("want an error ({want}), but it succeeded")),
            (Some(want), Some(Message { message })) => {
                if want.as_str().is_some_and(|part| !message.contains(part)) {
                    faults.push(format!("want an error with {want}, got {message:?}"));
                }
                if warehouse(&got.layouts) != warehouse(before) {
                    faults.push("it failed, yet changed the warehouse".into());
                }
            }
        }
        faults.extend(differs("columns", &self.columns, got.columns.iter().map(|it| it.name.clone()).collect()));
        faults.extend(self.rows.as_ref().and_then(|want| rows_fault(want, &got.rows, self.ordered)));
        faults.extend(self.layout.as_ref().and_then(|want| want.fault(&got.layouts)));
        faults.extend(self.scan.iter().flat_map(|want| want.faults(&got.scans)));
        faults
    }
}

impl WantedLayout {
    fn fault(&self, layouts: &[TableFiles]) -> Option<String> {
        let Some(got) = files_of(layouts, &self.table) else { return Some(format!("no layout of {}", self.table)) };
        if !pair_up(&self.files, &got, |want, got| same_file(want, got)) {
            let want = serde_json::to_string(&self.files).unwrap_or_default();
            return Some(format!("layout of {}: want {want}, got {got:?}", self.table));
        }
        (distinct_paths(&got) < got.len()).then(|| format!("layout: two files have one path: {got:?}"))
    }
}

impl WantedScan {
    fn faults(&self, scans: &[TableFiles]) -> Vec<String> {
        let got = files_of(scans, &self.table).unwrap_or_default();
        let faults = [
            differs("dirs", &self.dirs, got.iter().map(|file| file.dir.clone()).collect()),
            differs("buckets", &self.buckets, got.iter().map(|file| file.bucket).collect()),
            differs("files", &self.files, distinct_paths(&got)),
            differs("bytes", &self.bytes, got.iter().map(|file| file.bytes).sum()),
        ];
        faults.into_iter().flatten().map(|fault| format!("scan of {}, {fault}", self.table)).collect()
    }
}

fn differs<T: Debug + PartialEq>(what: &str, want: &Option<T>, got: T) -> Option<String> {
    want.as_ref().filter(|&want| *want != got).map(|want| format!("{what}: want {want:?}, got {got:?}"))
}

fn rows_fault(want: &[Row], got: &[Row], ordered: bool) -> Option<String> {
    let same_row = |want: &Row, got: &Row| want.len() == got.len() && want.iter().zip(got).all(same_cell);
    let in_order = want.len() == got.len() && want.iter().zip(got).all(|(want, got)| same_row(want, got));
    let matches = in_order || !ordered && pair_up(want, got, same_row);
    (!matches).then(|| format!("rows: want {}\n          got  {}", Value::from(want), Value::from(got)))
}

/// Cells compare as text, but floats with over ten fraction digits may differ by 1e-9 of their value.
fn same_cell((want, got): (&Option<String>, &Option<String>)) -> bool {
    let long_float = |cell: &Option<String>| {
        let (_, fraction) = cell.as_ref()?.split_once('.')?;
        cell.as_ref()?.parse::<f64>().ok().filter(|_| fraction.bytes().take_while(u8::is_ascii_digit).count() > 10)
    };
    want == got
        || long_float(want).zip(long_float(got)).is_some_and(|(a, b)| (a - b).abs() <= 1e-9 * a.abs().max(b.abs()))
}

fn same_file(want: &Map<String, Value>, got: &File) -> bool {
    want.iter().all(|(key, value)| match (key.as_str(), value.as_str()) {
        ("name", Some(pattern)) => Regex::new(&format!("^(?:{pattern})$")).is_ok_and(|name| name.is_match(&got.name)),
        ("dir", Some(dir)) => dir == got.dir,
        ("bucket", _) => *value == Value::from(got.bucket),
        ("rows", _) => *value == got.rows,
        ("bytes", _) => *value == got.bytes,
        _ => false,
    })
}

/// Whether each wanted item can have a got item of its own. Patterns overlap, so a pairing may have to be undone.
fn pair_up<W, G>(want: &[W], got: &[G], same: impl Fn(&W, &G) -> bool) -> bool {
    fn pair(wanted: usize, fits: &[Vec<usize>], partners: &mut [Option<usize>], tried: &mut [bool]) -> bool {
        let free = fits[wanted].iter().find(|&&item| partners[item].is_none());
        let found = free.or_else(|| {
            fits[wanted].iter().find(|&&item| {
                !std::mem::replace(&mut tried[item], true)
                    && partners[item].is_some_and(|other| pair(other, fits, partners, tried))
            })
        });
        found.map(|&item| partners[item] = Some(wanted)).is_some()
    }
    let fits: Vec<Vec<usize>> = want.iter().map(|it| (0..got.len()).filter(|&g| same(it, &got[g])).collect()).collect();
    let mut partners = vec![None; got.len()];
    want.len() == got.len() && (0..want.len()).all(|it| pair(it, &fits, &mut partners, &mut vec![false; got.len()]))
}

/// The files of every entry whose qualified name ends with `table`, if there is one.
fn files_of<'a>(entries: &'a [TableFiles], table: &str) -> Option<Vec<&'a File>> {
    let ending = format!(".{}", table.replace(['`', '"'], "").to_lowercase());
    let found: Vec<_> =
        entries.iter().filter(|it| format!(".{}", it.table.to_lowercase()).ends_with(&ending)).collect();
    (!found.is_empty()).then(|| found.iter().flat_map(|entry| &entry.files).collect())
}

fn distinct_paths(files: &[&File]) -> usize {
    files.iter().map(|file| (&file.dir, &file.name)).collect::<BTreeSet<_>>().len()
}

fn warehouse(layouts: &[TableFiles]) -> BTreeMap<&str, BTreeSet<&File>> {
    layouts.iter().map(|entry| (entry.table.as_str(), entry.files.iter().collect())).collect()
}
