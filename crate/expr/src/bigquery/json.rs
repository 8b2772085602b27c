//! Scalars out of JSON text.

use std::collections::BTreeMap;

use partlab_columns::{DataType, Value};
use partlab_report::{Error, Result};
use serde_json::value::RawValue;

use crate::Function::Scalar;
use crate::common::memo::Memo;
use crate::semantics::Definitions;
use crate::{Call, Expr};

pub const FUNCTIONS: Definitions = &[("json_value json_extract_scalar", Scalar(scalar))];

enum Step {
    Member(String),
    Item(usize),
}

/// `$`, then `.name` and `[0]`. The two functions quote other names differently.
fn steps(path: &str) -> Result<Vec<Step>> {
    let step = |text: &str| match text.strip_prefix('[') {
        Some(index) => index.strip_suffix(']')?.parse().ok().map(Step::Item),
        None => (!text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || it == '_'))
            .then(|| Step::Member(text.into())),
    };
    let dotted = path.replace('[', ".[");
    let mut parts = dotted.split('.');
    let steps = parts.next().filter(|&root| root == "$").and_then(|_| parts.map(step).collect());
    steps.ok_or_else(|| Error::not_simulated(format_args!("the JSONPath '{path}'")))
}

fn scalar(call: Call) -> Result<Expr> {
    let (call, paths) = (call.takes_at_least(1, &[DataType::String, DataType::String])?, Memo::new(steps));
    call.returns_or_fails(DataType::String, move |row| {
        let path = paths.get(if row.arity() == 2 { row.text(1) } else { "$" })?;
        let root = match serde_json::from_str::<&RawValue>(row.text(0)) {
            // BigQuery takes single quotes, and stops reading at what it looks for.
            Err(_) if row.text(0).contains(['{', '[', '\'', '"']) => {
                return Err(Error::not_simulated("malformed JSON"));
            }
            root => root.ok(),
        };
        Ok(match root.and_then(|root| path.iter().try_fold(root, follow)).map(RawValue::get) {
            Some(text) if text.starts_with('"') => serde_json::from_str::<String>(text).ok().into(),
            Some(plain) if !plain.starts_with(['{', '[', 'n']) => plain.into(),
            _ => Value::Null,
        })
    })
}

fn follow<'a>(json: &'a RawValue, step: &Step) -> Option<&'a RawValue> {
    match step {
        Step::Item(index) => serde_json::from_str::<Vec<&RawValue>>(json.get()).ok()?.get(*index).copied(),
        Step::Member(name) => serde_json::from_str::<BTreeMap<String, &RawValue>>(json.get()).ok()?.remove(name),
    }
}
