//! `bq load`, `query`, `cp` and `partition`.

use partlab_report::{Error, Result, Summary, Write};
use partlab_warehouse::table_format::bigquery::{Partitioning, Unit, project_of};
use serde_json::{Value as Json, json};

use super::super::api::object::{Object, camel_case, choose};
use super::super::api::{complete, jobs, schema, tables};
use super::{Command, define, spell};
use crate::connector::bigquery::{self as operations, Address};
use crate::statement::Statement;

pub const LOAD_FLAGS: &str = "replace replace_data schema= schema_update_option= source_format= autodetect skip_leading_rows=
    field_delimiter/F= quote= encoding/E= allow_quoted_newlines allow_jagged_rows ignore_unknown_values max_bad_records= null_marker=";
pub const QUERY_FLAGS: &str =
    "replace replace_data append_table schema_update_option= destination_table= use_legacy_sql dry_run
    maximum_bytes_billed= max_rows/n= use_cache batch allow_large_results flatten_results label= rpc";

/// Flags that are a job's fields under the same names.
const FIELD_FLAGS: &str =
    "source_format autodetect skip_leading_rows field_delimiter quote encoding allow_quoted_newlines
    allow_jagged_rows ignore_unknown_values max_bad_records null_marker use_legacy_sql maximum_bytes_billed";

/// Only a job with an id of the user's is kept, for `bq show -j`.
fn submit(statement: &mut Statement, command: &Command, configuration: Json) -> Result<()> {
    let Some(id) = command.flags.text("job_id") else {
        return jobs::run(statement, &command.project, Object(&configuration)).map(drop);
    };
    let body = json!({ "jobReference": { "jobId": id }, "configuration": configuration });
    jobs::insert(statement, &command.project, Object(&body)).map(drop)
}

fn writing_job(command: &Command, destination: Option<&str>) -> Result<Json> {
    let flags = &command.flags;
    let mut job: Json =
        FIELD_FLAGS.split_whitespace().filter_map(|flag| Some((camel_case(flag), flags.text(flag)?))).collect();
    if let Some(destination) = destination {
        let dispositions =
            [("replace", "WRITE_TRUNCATE"), ("replace_data", "WRITE_TRUNCATE_DATA"), ("append_table", "WRITE_APPEND")];
        job["destinationTable"] = command.reference(destination)?;
        job["writeDisposition"] = dispositions.iter().find(|(flag, _)| flags.is_on(flag)).map(|(_, it)| *it).into();
        job["schemaUpdateOptions"] = flags.all("schema_update_option").into();
        define::add_layout(&mut job, command)?;
    }
    Ok(job)
}

pub fn load(statement: &mut Statement, command: &Command) -> Result<String> {
    let arguments = &command.flags.arguments;
    let mut job = writing_job(command, Some(arguments[0]))?;
    job["sourceUris"] = arguments[1].split(',').collect();
    let schema = arguments.get(2).copied().or(command.flags.text("schema"));
    job["schema"] = schema.map(|written| define::schema(statement, written)).transpose()?.into();
    match submit(statement, command, json!({ "load": job })) {
        Err(error) if error.message.to_lowercase().starts_with("not found: uri") => {
            let uris = command.flags.argument_ranges[1];
            Err(error.at(uris).with_fix(complete::supply_files(statement, &command.project, job, uris)))
        }
        loaded => loaded.map(|()| String::new()),
    }
}

pub fn query(statement: &mut Statement, command: &Command) -> Result<String> {
    let flags = &command.flags;
    let mut job = writing_job(command, flags.text("destination_table"))?;
    job["query"] = flags.arguments.join(" ").into();
    let default = flags.text("dataset_id").map(|written| command.dataset(written));
    job["defaultDataset"] =
        default.map(|name| json!({ "projectId": project_of(&name), "datasetId": name.schema })).into();
    let most_rows = flags.integer("max_rows")?.map_or(100, |most| most.try_into().unwrap_or(usize::MAX));
    submit(statement, command, json!({ "query": job, "dryRun": flags.is_on("dry_run") }))?;
    let outcome = &mut statement.done.outcome;
    outcome.row_count = outcome.row_count.min(most_rows);
    if !flags.is_on("dry_run") {
        return Ok(String::new());
    }
    let (bytes, is_bound) =
        outcome.charge.as_ref().map_or((0, false), |charge| (charge.bytes_processed, charge.upper_bound));
    let bound = if is_bound { "upper bound of " } else { "" };
    Ok(format!(
        "Query successfully validated. Assuming the tables are not modified, running this query will process {bound}{bytes} bytes of data."
    ))
}

fn copy_job(sources: &[Address], destination: &Address, disposition: &str) -> Json {
    let sources: Json = sources.iter().map(tables::reference).collect();
    json!({ "copy": { "sourceTables": sources, "destinationTable": tables::reference(destination), "writeDisposition": disposition } })
}

fn skipping(destination: &Address) -> String {
    format!("Table '{}' already exists, skipping", spell(destination))
}

/// Without a flag the real command asks before it overwrites. Here the answer is yes.
pub fn copy(statement: &mut Statement, command: &Command) -> Result<String> {
    let flags = &command.flags;
    let sources: Vec<_> = flags.arguments[0].split(',').map(|written| command.table(written)).collect::<Result<_>>()?;
    let destination = command.table(flags.arguments[1])?;
    let dispositions = [("append_table", "WRITE_APPEND"), ("no_clobber", "WRITE_EMPTY"), ("force", "WRITE_TRUNCATE")];
    let chosen = dispositions.iter().find(|(flag, _)| flags.is_on(flag)).map(|(_, it)| *it);
    let asks = chosen.is_none() && statement.warehouse().relation(&destination.name).is_some();
    match submit(statement, command, copy_job(&sources, &destination, chosen.unwrap_or("WRITE_TRUNCATE"))) {
        Err(error) if error.message.starts_with("Already Exists: Table") => {
            statement.conclude(Summary::Unchanged, Some(&destination.name)).map(|()| skipping(&destination))
        }
        copied => {
            let (from, to) = (sources.iter().map(spell).collect::<Vec<_>>().join(", "), spell(&destination));
            let question = if asks { format!("cp: replace {to}? (y/N) y\n") } else { String::new() };
            let noun = if sources.len() > 1 { "Tables" } else { "Table" };
            copied.map(|()| format!("{question}{noun} '{from}' successfully copied to '{to}'"))
        }
    }
}

/// Copies each date shard into its partition of an ingestion-time table.
pub fn partition(statement: &mut Statement, command: &Command) -> Result<String> {
    let flags = &command.flags;
    let (prefix, target) = (command.table(flags.arguments[0])?.name, command.table(flags.arguments[1])?);
    if target.decorator.is_some() {
        return Err(Error::engine(format!("Invalid table ID \"{}\".", spell(&target))));
    }
    let units = [Unit::Hour, Unit::Day, Unit::Month, Unit::Year].map(|unit| (unit.name(), unit));
    let unit = choose("type", flags.text("time_partitioning_type").unwrap_or("DAY"), &units)?;
    let is_id = |id: &&str| {
        id.bytes().all(|it| it.is_ascii_digit()) && Partitioning::Time { column: None, unit }.parse_id(id).is_some()
    };
    let names = operations::dataset(statement, &prefix.schema)?.relations.keys();
    let ids: Vec<_> =
        names.filter_map(|name| name.strip_prefix(&prefix.table)).filter(is_id).map(String::from).collect();
    let shard = |id: &str| Address::whole(&prefix.schema.table(&format!("{}{id}", prefix.table)));
    let Some(last) = ids.last() else {
        return statement.conclude(Summary::Unchanged, None).map(|()| "No matching source tables found".into());
    };
    let mut lines = vec![format!("Copying {} source partitions to {}", ids.len(), spell(&target))];
    statement.conclude(Summary::Unchanged, Some(&target.name))?;
    if statement.warehouse().relation(&target.name).is_none() {
        let schema = schema::write(&operations::open(statement, &shard(last).name)?.definition.columns);
        let mut body =
            json!({ "tableReference": tables::reference(&target), "schema": schema, "timePartitioning": {} });
        define::add_layout(&mut body, command)?;
        tables::insert(statement, &target.name.schema, Object(&body))?;
        lines.push(format!("{} successfully created.", spell(&target)));
    }
    for id in &ids {
        let (source, part) = (shard(id), Address { decorator: Some(id.clone()), ..target.clone() });
        if flags.is_on("no_clobber") && operations::open_part(statement, &part)?.bytes() > 0 {
            lines.push(skipping(&part));
        } else {
            jobs::run(
                statement,
                &command.project,
                Object(&copy_job(std::slice::from_ref(&source), &part, "WRITE_TRUNCATE")),
            )?;
            lines.push(format!("Successfully copied {} to {}", spell(&source), spell(&part)));
        }
    }
    let writes = &mut statement.done.outcome.writes;
    *writes = std::mem::take(writes).into_iter().reduce(together).into_iter().collect();
    Ok(lines.join("\n"))
}

/// Two writes to different partitions of one table.
fn together(a: Write, b: Write) -> Write {
    Write {
        rows: a.rows + b.rows,
        files_added: a.files_added + b.files_added,
        files_removed: a.files_removed + b.files_removed,
        partitions_written: a.partitions_written + b.partitions_written,
        partitions_added: a.partitions_added + b.partitions_added,
        partitions_removed: a.partitions_removed + b.partitions_removed,
        ..a
    }
}
