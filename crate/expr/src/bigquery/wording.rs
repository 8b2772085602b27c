//! How BigQuery words an error.

use std::fmt::Display;

use partlab_columns::DataType;
use partlab_report::{Error, Range};

use super::{date_part_place, types};
use crate::Call;

/// An error found before any row is read. Its line and column count from 1.
pub fn at(source: &str, range: Range, message: impl Display) -> Error {
    let before = source.get(..range.start).unwrap_or_default();
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    Error::engine(format!("{message} at [{}:{column}]", before.matches('\n').count() + 1)).at(range)
}

pub fn refused(call: &Call, message: impl Display) -> Error {
    at(call.env.source, call.range, message)
}

pub fn quoted(text: &str) -> String {
    let quote = if text.contains('"') && !text.contains('\'') { '\'' } else { '"' };
    let escaped = text.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")).replace('\n', "\\n");
    format!("{quote}{escaped}{quote}")
}

pub fn beyond_bignumeric() -> Error {
    Error::not_simulated("a BIGNUMERIC with over 20 digits before the point or 18 after it")
}

/// Kernels here order and compare NaN as Java does, so none may arise.
pub fn not_a_number() -> Error {
    Error::not_simulated("the FLOAT64 value NaN")
}

/// BigQuery goes on to list each signature and why it does not fit.
pub fn no_signature(call: &Call) -> Error {
    let name_at = |index: usize| match call.type_of(index) {
        _ if date_part_place(call.name) == Some(index) => "DATE_TIME_PART".into(),
        DataType::Null => "NULL".into(),
        other => types::name(other),
    };
    let names: Vec<String> = (0..call.args.len()).map(name_at).collect();
    let operator = match call.name {
        "negative" => "-",
        "positive" => "+",
        "<>" => "!=",
        "<=>" => "IS DISTINCT FROM",
        "when" => "case",
        "[in]" => "IN UNNEST",
        other => other,
    }
    .to_uppercase();
    let is_operator = !operator.starts_with(char::is_alphabetic)
        || ["and", "or", "not", "between", "like", "case", "when", "[in]", "<=>"].contains(&call.name);
    let rest = match &names[..] {
        [value, items @ ..] if call.name == "in" => {
            let mut items = items.to_vec();
            items.sort_unstable();
            items.dedup();
            format!("operator IN for argument types {value} and {{{}}}", items.join(", "))
        }
        _ if is_operator => format!("operator {operator} for argument types: {}", names.join(", ")),
        _ => {
            let kind = match call.env.semantics.functions().get(call.name) {
                Some(crate::Function::Aggregate(_)) => "aggregate ",
                Some(crate::Function::Window(_)) => "analytic ",
                _ => "",
            };
            match names.join(", ") {
                none if none.is_empty() => format!("{kind}function {operator} with no arguments"),
                names => format!("{kind}function {operator}\n  Argument types: {names}"),
            }
        }
    };
    refused(call, format_args!("No matching signature for {rest}"))
}
