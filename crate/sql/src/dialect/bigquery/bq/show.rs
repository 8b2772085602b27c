//! `bq ls`, `show` and `head`.

use partlab_columns::{DataType, Field, Value, time};
use partlab_report::Result;
use partlab_warehouse::TableName;
use serde_json::{Value as Json, json};

use super::super::api::object::Object;
use super::super::api::{datasets, jobs, tabledata, tables};
use super::{Command, Named};
use crate::statement::Statement;

/// A heading, and how a resource gives its cell.
type Heading = (&'static str, fn(&Json) -> String);

const LABELS: Heading = ("Labels", |it| {
    Object(&it["labels"]).members().map(|(key, value)| format!("{key}:{}", text(value))).collect::<Vec<_>>().join("\n")
});
const PARTITIONING: Heading = ("Time Partitioning", |it| {
    let time = &it["timePartitioning"];
    let details =
        ["field", "expirationMs"].into_iter().filter_map(|name| Some(format!("{name}: {}", time[name].as_str()?)));
    let details = details.collect::<Vec<_>>().join(", ");
    if details.is_empty() { text(&time["type"]) } else { format!("{} ({details})", text(&time["type"])) }
});
const CLUSTERING: Heading =
    ("Clustered Fields", |it| items(&it["clustering"]["fields"]).iter().map(text).collect::<Vec<_>>().join(", "));

const DATASET_LIST: [Heading; 1] = [("datasetId", |it| text(&it["datasetReference"]["datasetId"]))];
const TABLE_LIST: [Heading; 5] = [
    ("tableId", |it| text(&it["tableReference"]["tableId"])),
    ("Type", |it| text(&it["type"])),
    LABELS,
    PARTITIONING,
    CLUSTERING,
];
const TABLE: [Heading; 10] = [
    ("Last modified", |it| moment(&it["lastModifiedTime"])),
    ("Schema", |it| schema_lines(&it["schema"], 0).join("\n")),
    ("Total Rows", |it| text(&it["numRows"])),
    ("Total Bytes", |it| text(&it["numBytes"])),
    ("Expiration", |it| moment(&it["expirationTime"])),
    PARTITIONING,
    CLUSTERING,
    ("Total Logical Bytes", |it| text(&it["numTotalLogicalBytes"])),
    ("Total Physical Bytes", |_| String::new()),
    LABELS,
];

fn text(json: &Json) -> String {
    json.as_str().unwrap_or_default().into()
}

fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn moment(millis: &Json) -> String {
    let moment = text(millis).parse::<i64>().ok().and_then(|millis| time::date_time(millis.checked_mul(1000)?));
    moment.map_or(String::new(), |moment| moment.format("%d %b %H:%M:%S").to_string())
}

fn schema_lines(parent: &Json, depth: usize) -> Vec<String> {
    let lines = |field: &Json| {
        let (below, mode) = (schema_lines(field, depth + 1), text(&field["mode"]).to_lowercase());
        let (indent, junction) = ("|  ".repeat(depth), if below.is_empty() { '|' } else { '+' });
        let mode = if mode == "nullable" { String::new() } else { format!(" ({mode})") };
        let own =
            format!("{indent}{junction}- {}: {}{mode}", text(&field["name"]), text(&field["type"]).to_lowercase());
        std::iter::once(own).chain(below)
    };
    items(&parent["fields"]).iter().flat_map(lines).collect()
}

/// Absent unless `--format` asks for JSON.
fn as_json(command: &Command, json: &Json) -> Option<String> {
    let mut sorted = json.clone();
    sorted.sort_all_objects();
    match command.flags.text("format")? {
        "prettyjson" => Some(format!("{sorted:#}")),
        "json" => Some(json.to_string()),
        _ => None,
    }
}

fn tabulate(
    statement: &mut Statement,
    headings: &[Heading],
    resources: &[Json],
    table: Option<&TableName>,
) -> Result<String> {
    let fields: Vec<_> = headings.iter().map(|(name, _)| Field::new(*name, DataType::String)).collect();
    let rows: Vec<Vec<Value>> =
        resources.iter().map(|it| headings.iter().map(|(_, cell)| cell(it).into()).collect()).collect();
    statement.list(&fields, &rows, table).map(|()| String::new())
}

pub fn list(statement: &mut Statement, command: &Command) -> Result<String> {
    let flags = &command.flags;
    let parameters = json!({ "maxResults": flags.integer("max_results")?.unwrap_or(50) });
    let (resources, headings) = match flags.arguments.first().copied().or(flags.text("dataset_id")) {
        Some(name) if !name.ends_with(':') && !flags.is_on("datasets") => {
            (tables::list(statement, &command.dataset(name), Object(&parameters))?["tables"].take(), &TABLE_LIST[..])
        }
        _ => {
            let project = flags.arguments.first().map_or(&*command.project, |name| name.trim_end_matches(':'));
            (datasets::list(statement, project, Object(&parameters))?["datasets"].take(), &DATASET_LIST[..])
        }
    };
    as_json(command, &resources).map_or_else(|| tabulate(statement, headings, items(&resources), None), Ok)
}

pub fn show(statement: &mut Statement, command: &Command) -> Result<String> {
    let printed = |json: &Json| as_json(command, json).unwrap_or_else(|| format!("{json:#}"));
    if command.flags.is_on("job") {
        let id = command.flags.arguments[0].rsplit([':', '.']).next().unwrap_or_default();
        return Ok(printed(&jobs::get(statement, &command.project, id)?));
    }
    let address = match command.named()? {
        Named::Dataset(name) => return Ok(printed(&datasets::get(statement, &name)?)),
        Named::Table(address) => address,
    };
    let table = tables::get(statement, &address)?;
    if command.flags.is_on("schema") {
        let fields = items(&table["schema"]["fields"]).into();
        return Ok(as_json(command, &fields).unwrap_or_else(|| fields.to_string()));
    }
    as_json(command, &table)
        .map_or_else(|| tabulate(statement, &TABLE, std::slice::from_ref(&table), Some(&address.name)), Ok)
}

pub fn head(statement: &mut Statement, command: &Command) -> Result<String> {
    let flags = &command.flags;
    let parameters = json!({
        "maxResults": flags.integer("max_rows")?.unwrap_or(100),
        "startIndex": flags.integer("start_row")?,
        "selectedFields": flags.text("selected_fields"),
    });
    tabledata::list(statement, &command.table(flags.arguments[0])?, Object(&parameters)).map(|_| String::new())
}
