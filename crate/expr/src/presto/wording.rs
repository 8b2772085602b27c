//! Presto's error messages.

use std::fmt::Display;

use partlab_columns::DataType::Boolean;
use partlab_report::{Error, Range, Result};

use super::types::{accepts, name};
use crate::{Call, Expr};

/// An error found before execution, which starts with its line and column.
pub fn at(source: &str, range: Range, message: impl Display) -> Error {
    let before = source.get(..range.start).unwrap_or_default();
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    Error::engine(format!("line {}:{column}: {message}", before.matches('\n').count() + 1)).at(range)
}

/// An error during execution.
pub fn fail<T>(message: impl Display) -> Result<T> {
    Err(Error::engine(message.to_string()))
}

/// A signature has no space after a comma.
fn type_list(args: &[Expr]) -> String {
    args.iter().map(|arg| name(&arg.data_type).replace(", ", ",")).collect::<Vec<_>>().join(", ")
}

impl Call<'_> {
    pub(super) fn refuse(&self, message: impl Display) -> Error {
        at(self.env.source, self.range, message)
    }

    pub(super) fn type_name_of(&self, index: usize) -> String {
        name(self.type_of(index))
    }
}

pub fn wrong_arguments(call: &Call) -> Error {
    let types = type_list(&call.args);
    let misfit = || call.args.iter().find(|arg| !accepts(&arg.data_type, &Boolean));
    call.refuse(match (call.name, &call.args[..]) {
        ("and" | "or" | "not", [first, ..]) => {
            let found = misfit().unwrap_or(first);
            let role = match call.name {
                "not" => "Value of logical NOT",
                _ if std::ptr::eq(found, first) => "Left side of logical",
                _ => "Right side of logical",
            };
            format!("{role} expression must evaluate to a boolean (actual: {})", name(&found.data_type))
        }
        ("between", [_, _, _]) => {
            let [value, low, high] = [0, 1, 2].map(|index| call.type_name_of(index));
            format!("Cannot check if {value} is BETWEEN {low} and {high}")
        }
        ("negative", _) => format!("'-' cannot be applied to {types}"),
        ("positive", _) => format!("Unary '+' operator cannot by applied to {types} type"),
        ("<=>", _) => format!("'IS DISTINCT FROM' cannot be applied to {types}"),
        (word, _) if word.starts_with(char::is_alphabetic) => {
            format!("Unexpected parameters ({types}) for function {word}.")
        }
        (operator, _) => format!("'{operator}' cannot be applied to {types}"),
    })
}
