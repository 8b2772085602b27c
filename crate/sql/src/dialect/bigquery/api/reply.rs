//! Responses, and errors in the service's shapes.

use std::ops::Range;

use partlab_report::{Error, ErrorKind, Response, Result};
use serde_json::{Value as Json, json};

use super::object::Object;

/// The service too cuts a long list into pages of a size of its own choosing.
pub const PAGE: usize = 1_000;

/// How a message starts, and its reason, HTTP status and canonical status.
const REASONS: [(&str, &str, u16, &str); 9] = [
    ("Not found:", "notFound", 404, "NOT_FOUND"),
    ("Already Exists:", "duplicate", 409, "ALREADY_EXISTS"),
    ("Quota exceeded", "quotaExceeded", 403, "PERMISSION_DENIED"),
    ("Custom quota exceeded", "quotaExceeded", 403, "PERMISSION_DENIED"),
    ("Exceeded rate limits", "rateLimitExceeded", 403, "PERMISSION_DENIED"),
    ("Query exceeded limit for bytes billed", "bytesBilledLimitExceeded", 400, "INVALID_ARGUMENT"),
    ("Required parameter is missing", "required", 400, "INVALID_ARGUMENT"),
    ("Invalid JSON payload", "parseError", 400, "INVALID_ARGUMENT"),
    ("Cannot query over table", "invalidQuery", 400, "INVALID_ARGUMENT"),
];

fn classify(error: &Error) -> (&'static str, u16, &'static str) {
    let known = REASONS.iter().find(|(start, ..)| error.message.starts_with(start));
    let is_about_sql = error.kind == ErrorKind::Syntax || error.message.contains(" at [");
    let other = (if is_about_sql { "invalidQuery" } else { "invalid" }, 400, "INVALID_ARGUMENT");
    known.map_or(other, |&(_, reason, code, status)| (reason, code, status))
}

pub fn response(status: u16, body: &Json) -> Option<Box<Response>> {
    Some(Box::new(Response { status, body: if body.is_null() { String::new() } else { format!("{body:#}") } }))
}

/// Only what the service itself would refuse gets a response.
pub fn answered(error: Error, status: u16, body: &Json) -> Error {
    let is_the_services = matches!(error.kind, ErrorKind::Engine | ErrorKind::Syntax) && error.response.is_none();
    if is_the_services { Error { response: response(status, body), ..error } } else { error }
}

pub fn error_result(error: &Error) -> Json {
    json!({ "reason": classify(error).0, "message": error.message })
}

pub fn refusal(error: Error) -> Error {
    let ((reason, code, status), message) = (classify(&error), &error.message);
    let errors = [json!({ "message": message, "domain": "global", "reason": reason })];
    let body = json!({ "error": { "code": code, "message": message, "errors": errors, "status": status } });
    answered(error, code, &body)
}

/// The items that a request asks for, and the token of the next page.
pub fn page(parameters: Object, total: usize) -> Result<(Range<usize>, Option<String>)> {
    let start = parameters.count("pageToken")?.or(parameters.count("startIndex")?).unwrap_or(0).min(total);
    let end = start.saturating_add(parameters.count("maxResults")?.unwrap_or(PAGE)).min(total);
    Ok((start..end, (end < total).then(|| end.to_string())))
}

/// The API gives a time as milliseconds, and every 64-bit number as text.
pub fn millis(micros: i64) -> String {
    micros.div_euclid(1000).to_string()
}
