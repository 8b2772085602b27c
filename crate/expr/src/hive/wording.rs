//! How Hive words an error.

use partlab_report::{Error, Range};

use crate::Call;

pub fn failed(message: impl std::fmt::Display) -> Error {
    Error::engine(format!("FAILED: {message}"))
}

/// `1:7`: the line from 1, and the UTF-16 units before the range on that line.
pub fn line(source: &str, range: Range) -> String {
    let before = source.get(..range.start).unwrap_or_default();
    let on_line = before.rsplit('\n').next().unwrap_or_default();
    format!("{}:{}", before.matches('\n').count() + 1, on_line.encode_utf16().count())
}

pub(super) fn wrong_arguments(call: &Call) -> Error {
    let last = call.args.last().map_or(call.name, |arg| arg.range.of(call.env.source));
    let types: Vec<_> = call.args.iter().map(|arg| arg.data_type.to_string()).collect();
    failed(format_args!(
        "SemanticException [Error 10014]: Line {} Wrong arguments '{last}': No matching method for {} with ({})",
        line(call.env.source, call.range),
        call.name,
        types.join(", ")
    ))
}
