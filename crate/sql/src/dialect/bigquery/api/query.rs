//! A query job: SQL that stands inside a request or a command.

use partlab_columns::{DataType, Field, Value};
use partlab_report::{ColumnInfo, Edit, Error, Fix, FixAction, Range, Result, Summary};
use partlab_warehouse::table_format::bigquery::project_of;
use serde_json::{Value as Json, json};

use super::super::names::dataset_in;
use super::super::{QueryJob, legacy, run_sql};
use super::form::has_directive;
use super::jobs::{self, DESTINATION_FIELDS};
use super::object::{Object, required, without_nulls};
use super::tables::LAYOUT_FIELDS;
use super::{rows, schema};
use crate::connector::bigquery::Disposition;
use crate::statement::Statement;
use crate::{Engine, script};

pub const FIELDS: &str = "query useLegacySql maximumBytesBilled defaultDataset useQueryCache";
/// Those of `jobs.query` alone.
pub const CALL_FIELDS: &str = "kind dryRun maxResults timeoutMs location labels requestId jobCreationMode jobTimeoutMs";
const JOB_FIELDS: &str = "schemaUpdateOptions priority allowLargeResults flattenResults maximumBillingTier";

/// Returns the job's statistics.
pub fn run(statement: &mut Statement, project: &str, job: Object, dry_run: bool) -> Result<Json> {
    job.only(&[FIELDS, CALL_FIELDS, JOB_FIELDS, DESTINATION_FIELDS, LAYOUT_FIELDS])?;
    let sql = required(job.text("query")?, "query")?;
    let says = |directive| has_directive(sql.trim_start(), directive);
    let legacy = match job.boolean("useLegacySql")? {
        Some(false) if says("#legacySQL") => {
            return Err(Error::engine("Query text specifies use_legacy_sql:true, while API options specify:false"));
        }
        Some(true) if says("#standardSQL") => {
            return Err(Error::engine("Query text specifies use_legacy_sql:false, while API options specify:true"));
        }
        chosen => chosen.unwrap_or(!says("#standardSQL")),
    };
    let default_dataset = match job.object("defaultDataset")? {
        Some(given) => {
            dataset_in(given.text("projectId")?.unwrap_or(project), required(given.text("datasetId")?, "datasetId")?)
        }
        None => {
            statement.schema.clone().filter(|it| project_of(it) == Some(project)).unwrap_or(dataset_in(project, ""))
        }
    };
    let options = QueryJob {
        destination: job
            .get("destinationTable")
            .map(|_| jobs::destination(job, project, Disposition::Empty))
            .transpose()?,
        dry_run,
        maximum_bytes_billed: job.integer("maximumBytesBilled")?.filter(|&most| most > 0).map(|most| most as u64),
        default_dataset: Some(default_dataset),
        legacy,
    };
    let sql = match &script::split(sql, Engine::BigQuery)[..] {
        [] => required(None, "query")?,
        [only] => &sql[..only.range.end],
        _ => return Err(Error::not_simulated("several statements in one job")),
    };
    let ran =
        embedded(statement, sql, |inner| if legacy { legacy::run(inner, options) } else { run_sql(inner, &options) });
    ran.map_err(|error| error.with_fix(legacy.then(|| leave_legacy(statement.env.source, sql)).flatten()))?;
    Ok(statistics(statement))
}

/// Legacy SQL is the default, which is seldom meant today.
fn leave_legacy(source: &str, sql: &str) -> Option<Fix> {
    if legacy::is_legacy(sql) || source.to_lowercase().replace('_', "").contains("legacysql") {
        return None;
    }
    let (start, from, to) = match source.find("\"query\": \"").or_else(|| source.find("\"query\":\"")) {
        Some(start) => (start, "\"query\"", "\"useLegacySql\": false, \"query\""),
        None => (source.find(" query ")? + 1, "query", "query --use_legacy_sql=false"),
    };
    let edit = Edit { range: Range::new(start, start + from.len()), text: to.into() };
    Some(Fix { action: FixAction::UseGoogleSql, edits: vec![edit] })
}

/// Runs SQL that the statement holds in quotes, and makes what it says of the SQL point into the statement.
pub fn embedded(statement: &mut Statement, sql: &str, run: impl FnOnce(&mut Statement) -> Result<()>) -> Result<()> {
    let source = statement.env.source;
    let as_typed: fn(&str) -> String = |text| text.into();
    let in_json: fn(&str) -> String = |text| {
        let quoted = Json::from(text).to_string();
        quoted[1..quoted.len() - 1].into()
    };
    let spellings =
        if source.contains(&Json::from(sql).to_string()) { [in_json, as_typed] } else { [as_typed, in_json] };
    let found = spellings.into_iter().find_map(|spell| Some((source.find(&spell(sql))?, spell)));
    let place = |range: Range| match found {
        Some((start, spell)) if range != Range::default() => {
            let [from, to] =
                [range.start, range.end].map(|offset| start + spell(sql.get(..offset).unwrap_or(sql)).len());
            Range::new(from, to)
        }
        _ => Range::default(),
    };
    // An edit that holds a quote or a line break could end the quotes around the SQL.
    let survives = |fix: &Fix| {
        fix.edits.iter().all(|edit| {
            edit.range == Range::default() || found.is_some() && !edit.text.contains(['\'', '"', '\\', '\n'])
        })
    };
    let result = statement.nested(sql, run);
    let outcome = &mut statement.done.outcome;
    outcome.error = result.err();
    outcome.error.iter_mut().for_each(|error| error.fixes.retain(survives));
    outcome.notices.iter_mut().for_each(|notice| notice.fix = notice.fix.take().filter(survives));
    outcome.inner_ranges().into_iter().for_each(|range| *range = place(*range));
    outcome.error.take().map_or(Ok(()), Err)
}

fn statistics(statement: &Statement) -> Json {
    let outcome = &statement.done.outcome;
    let (charge, changed) = (outcome.charge.as_ref(), changed_rows(statement));
    let partitions: usize = outcome.scans.iter().map(|scan| scan.partitions_read).sum();
    let counts = changed.map(|counts| {
        let names = ["insertedRowCount", "updatedRowCount", "deletedRowCount"];
        names
            .into_iter()
            .zip(counts)
            .filter(|(_, rows)| *rows > 0)
            .map(|(name, rows)| (name, rows.to_string()))
            .collect::<Json>()
    });
    without_nulls(json!({
        "totalBytesProcessed": charge.map_or(0, |it| it.bytes_processed).to_string(),
        "totalBytesProcessedAccuracy": charge.filter(|it| it.dry_run).map(|it| if it.upper_bound { "UPPER_BOUND" } else { "PRECISE" }),
        "totalBytesBilled": charge.filter(|it| !it.dry_run).map_or(0, |it| it.bytes_billed).to_string(),
        "totalPartitionsProcessed": partitions.to_string(),
        "cacheHit": false,
        "numDmlAffectedRows": changed.map(|counts| counts.iter().sum::<u64>().to_string()),
        "dmlStats": counts,
    }))
}

fn changed_rows(statement: &Statement) -> Option<[u64; 3]> {
    match statement.done.outcome.summary {
        Summary::Changed { inserted, updated, deleted } => Some([inserted, updated, deleted]),
        _ => None,
    }
}

/// The response that holds the first rows of the query that has just run.
pub fn results(statement: &Statement, kind: &str, job_reference: &Json, most: usize) -> Json {
    let (outcome, result, statistics) = (&statement.done.outcome, &statement.done.result, statistics(statement));
    let field = |(column, data_type): (&ColumnInfo, &DataType)| Field::new(&column.name, data_type.clone());
    let fields: Vec<_> = outcome.columns.iter().zip(&result.types).map(field).collect();
    let row = |row| {
        rows::to_json(&(0..fields.len()).map(|column| result.value(column, row)).collect::<Vec<Value>>(), &fields)
    };
    let shown = outcome.row_count.min(most);
    let mut response = without_nulls(json!({
        "kind": format!("bigquery#{kind}"),
        "schema": (!fields.is_empty()).then(|| schema::write(&schema::nullable(&fields))),
        "jobReference": job_reference,
        "totalRows": (!fields.is_empty()).then(|| outcome.row_count.to_string()),
        "pageToken": (shown < outcome.row_count).then(|| shown.to_string()),
        "totalBytesProcessed": statistics["totalBytesProcessed"],
        "jobComplete": true,
        "cacheHit": false,
        "numDmlAffectedRows": statistics["numDmlAffectedRows"],
    }));
    if shown > 0 {
        response["rows"] = (0..shown).map(row).collect();
    }
    response
}
