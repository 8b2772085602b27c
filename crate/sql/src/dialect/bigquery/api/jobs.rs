//! `jobs.insert`, `get`, `query` and `getQueryResults`. A job is done by the time that its call returns.

use partlab_columns::seed_of;
use partlab_report::{Error, Result, Summary};
use serde_json::{Value as Json, json};

use super::object::{Object, choose, required};
use super::reply::{self, millis};
use super::{load, query, tables};
use crate::connector::bigquery::{self as operations, Destination, Disposition};
use crate::statement::Statement;

pub const DESTINATION_FIELDS: &str = "destinationTable writeDisposition createDisposition";
pub const KINDS: [&str; 3] = ["load", "copy", "query"];

pub fn insert(statement: &mut Statement, project: &str, body: Object) -> Result<Json> {
    body.only(&["configuration jobReference kind etag id selfLink userEmail status statistics"])?;
    let configuration = required(body.object("configuration")?, "configuration")?;
    let own_id = body.object("jobReference")?.map(|reference| reference.text("jobId")).transpose()?.flatten();
    let reference = reference(statement, project, own_id);
    let key = key(project, reference["jobId"].as_str().unwrap_or_default());
    if own_id.is_some() && statement.done.state.jobs.contains_key(&key) {
        return Err(Error::engine(format!("Already Exists: Job {key}")));
    }
    let now = millis(statement.env.now);
    let mut job = json!({
        "kind": "bigquery#job", "id": key, "configuration": configuration.0, "jobReference": reference,
        "statistics": { "creationTime": now, "startTime": now, "endTime": now }, "status": { "state": "DONE" },
    });
    let is_dry = configuration.flag("dryRun")?;
    let (kind, statistics) = run(statement, project, configuration).map_err(|error| {
        // A malformed request or a failed dry run makes no job. Any other failure is a job's, under a 200.
        if is_dry
            || ["Required parameter", "Invalid value", "Not found: Dataset"]
                .iter()
                .any(|it| error.message.starts_with(it))
        {
            return error;
        }
        let result = reply::error_result(&error);
        job["status"] = json!({ "errorResult": result, "errors": [result], "state": "DONE" });
        reply::answered(error, 200, &job)
    })?;
    job["configuration"]["jobType"] = kind.to_uppercase().into();
    if let Some(bytes) = statistics.get("totalBytesProcessed") {
        job["statistics"]["totalBytesProcessed"] = bytes.clone();
    }
    job["statistics"][kind] = statistics;
    if !is_dry {
        let results =
            (kind == "query").then(|| query::results(statement, "getQueryResultsResponse", &reference, reply::PAGE));
        statement.state_mut().jobs.insert(key, json!({ "job": job, "results": results }).to_string().into());
    }
    Ok(job)
}

/// Returns the job's kind and its statistics.
pub fn run(statement: &mut Statement, project: &str, configuration: Object) -> Result<(&'static str, Json)> {
    configuration.only(&["load copy query dryRun jobType labels jobTimeoutMs"])?;
    let kinds: Vec<_> = KINDS.into_iter().filter(|kind| configuration.get(kind).is_some()).collect();
    let [kind] = kinds[..] else {
        return Err(Error::engine(
            "Invalid value for configuration: a job must contain exactly one of query, load, extract and copy",
        ));
    };
    let (job, is_dry) = (required(configuration.object(kind)?, kind)?, configuration.flag("dryRun")?);
    let statistics = match kind {
        "query" => query::run(statement, project, job, is_dry)?,
        _ if is_dry => return Err(Error::not_simulated("a dry run of a load or copy job")),
        "load" => load::run(statement, project, job)?,
        _ => copy(statement, project, job)?,
    };
    Ok((kind, statistics))
}

/// Where a load or a query writes.
pub fn destination(job: Object, project: &str, default: Disposition) -> Result<Destination> {
    let mut destination = plain_destination(job, project, default)?;
    tables::apply_layout(job, &mut destination.definition)?;
    for option in job.texts("schemaUpdateOptions")? {
        match choose(
            "schemaUpdateOptions",
            option,
            &[("ALLOW_FIELD_ADDITION", true), ("ALLOW_FIELD_RELAXATION", false)],
        )? {
            true => destination.allows_addition = true,
            false => destination.allows_relaxation = true,
        }
    }
    Ok(destination)
}

fn plain_destination(job: Object, project: &str, default: Disposition) -> Result<Destination> {
    use Disposition::*;
    let address = tables::address(required(job.object("destinationTable")?, "destinationTable")?, project)?;
    let writes = [
        ("WRITE_APPEND", Append),
        ("WRITE_EMPTY", Empty),
        ("WRITE_TRUNCATE", Truncate),
        ("WRITE_TRUNCATE_DATA", TruncateData),
    ];
    let creates =
        job.choice("createDisposition", &[("CREATE_IF_NEEDED", true), ("CREATE_NEVER", false)])?.unwrap_or(true);
    Ok(Destination {
        creates,
        ..Destination::new(address, job.choice("writeDisposition", &writes)?.unwrap_or(default))
    })
}

fn copy(statement: &mut Statement, project: &str, job: Object) -> Result<Json> {
    // A copy has no such fields, so the service drops them unread.
    let dropped = "schemaUpdateOptions timePartitioning";
    job.only(&["sourceTable sourceTables operationType", DESTINATION_FIELDS, dropped])?;
    if let Some(other) = job.text("operationType")?.filter(|&operation| operation != "COPY") {
        return Err(Error::not_simulated(format_args!("the operation {other}")));
    }
    let destination = plain_destination(job, project, Disposition::Empty)?;
    if matches!(destination.disposition, Disposition::TruncateData) {
        return Err(Error::engine("Invalid value for writeDisposition: WRITE_TRUNCATE_DATA is not a valid value"));
    }
    let references = job.object("sourceTable")?.into_iter().chain(job.objects("sourceTables")?);
    let sources: Vec<_> = references.map(|source| tables::address(source, project)).collect::<Result<_>>()?;
    required(sources.first(), "sourceTable")?;
    let (mut rows, mut bytes) = (0, 0);
    for source in &sources {
        let table = operations::open_part(statement, source)?.stored();
        (rows, bytes) = (rows + table.rows(), bytes + table.bytes());
    }
    operations::copy(statement, &sources, &destination)?;
    Ok(json!({ "copiedRows": rows.to_string(), "copiedLogicalBytes": bytes.to_string() }))
}

pub fn query(statement: &mut Statement, project: &str, body: Object) -> Result<Json> {
    body.only(&[query::FIELDS, query::CALL_FIELDS])?;
    query::run(statement, project, body, body.flag("dryRun")?)?;
    let most = body.count("maxResults")?.unwrap_or(usize::MAX).min(reply::PAGE);
    Ok(query::results(statement, "queryResponse", &reference(statement, project, None), most))
}

pub fn get(statement: &mut Statement, project: &str, id: &str) -> Result<Json> {
    Ok(recorded(statement, project, id)?["job"].take())
}

pub fn results(statement: &mut Statement, project: &str, id: &str) -> Result<Json> {
    let results = Some(recorded(statement, project, id)?["results"].take()).filter(|it| !it.is_null());
    results.ok_or_else(|| Error::engine(format!("Job {} is not a query job", key(project, id))))
}

fn recorded(statement: &mut Statement, project: &str, id: &str) -> Result<Json> {
    statement.conclude(Summary::Listed, None)?;
    let key = key(project, id);
    let record = statement.done.state.jobs.get(&key).and_then(|record| serde_json::from_str(record).ok());
    record.ok_or_else(|| Error::engine(format!("Not found: Job {key}")))
}

fn key(project: &str, id: &str) -> String {
    format!("{project}:US.{id}")
}

/// An id that is made up comes from the statement, so that no other edit changes it.
fn reference(statement: &Statement, project: &str, own_id: Option<&str>) -> Json {
    let id = own_id.map_or_else(|| format!("job_{:016x}", seed_of(statement.env.source)), String::from);
    json!({ "projectId": project, "jobId": id, "location": "US" })
}
