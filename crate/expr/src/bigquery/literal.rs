//! Literals. One that is written out takes on a type that its place wants, where a computed constant would not.

use std::rc::Rc;

use partlab_columns::DataType;
use partlab_report::{Error, ErrorKind, Result};

use super::part::Part;
use super::wording::quoted;
use super::{parse, types};
use crate::{Expr, Kernel};

fn written(literal: Expr, text: &str) -> Expr {
    Expr { written: Some(Rc::new(text.into())), ..literal }
}

pub fn string(text: &str) -> Expr {
    written(Expr::literal(text, DataType::String), text)
}

pub fn number(text: &str) -> Result<Expr> {
    if text.contains(['x', 'X']) || !text.contains(['.', 'e', 'E']) {
        let whole = parse::integer(text).ok_or_else(|| Error::engine(format!("Invalid integer literal: {text}")))?;
        return Ok(Expr::literal(whole, DataType::BigInt));
    }
    let float = text.parse::<f64>().ok().filter(|it| it.is_finite());
    let float = float.ok_or_else(|| Error::engine(format!("Invalid floating point literal: {text}")))?;
    Ok(written(Expr::literal(float, DataType::Double), text))
}

/// A minus sign is part of a number's literal.
pub fn negated(value: &Expr) -> Option<Expr> {
    let text = value.written.as_ref().filter(|_| value.data_type == DataType::Double)?;
    number(&text.strip_prefix('-').map_or_else(|| format!("-{text}"), String::from)).ok()
}

fn read(text: &str, data_type: &DataType, complaint: impl Fn() -> String) -> Result<Expr> {
    match parse(text, data_type) {
        Ok(value) => Ok(Expr::literal(value, data_type.clone())),
        Err(error) if error.kind == ErrorKind::Engine => Err(Error::engine(complaint())),
        Err(error) => Err(error),
    }
}

pub fn typed(data_type: &DataType, text: &Expr) -> Result<Expr> {
    let name = types::name(data_type);
    match text.as_literal().and_then(|it| it.as_text()) {
        Some(text) if types::is_time(data_type) => read(text, data_type, || format!("Invalid {name} literal")),
        Some(text) if data_type.is_decimal() => {
            read(text, data_type, || format!("Invalid {name} literal: {}", quoted(text)))
        }
        _ => Err(Error::engine(format!("Syntax error: Unexpected string literal after {name}"))),
    }
}

pub fn adopts(value: &Expr, wanted: &DataType) -> bool {
    let fits = |part: &Expr, wanted: &DataType| types::accepts(&part.data_type, wanted) || adopts(part, wanted);
    match (&value.data_type, wanted, value.kernel_name()) {
        (DataType::String, ..) => value.written.is_some() && types::is_time(wanted),
        (DataType::Double, ..) => value.written.is_some() && wanted.is_decimal(),
        (_, DataType::Array(item), Some("array")) => {
            value.is_constant() && value.args().iter().all(|it| fits(it, item))
        }
        (_, DataType::Struct(fields), Some("struct")) => {
            fields.len() == value.args().len()
                && value.args().iter().zip(fields.iter()).all(|(part, field)| fits(part, &field.data_type))
        }
        _ => false,
    }
}

/// A scalar literal read again as the type that it adopts, which keeps every digit of a NUMERIC.
pub fn adopted(value: &Expr, wanted: &DataType) -> Option<Result<Expr>> {
    let text = value.written.as_ref().filter(|_| adopts(value, wanted))?;
    let shown = || if value.data_type == DataType::String { quoted(text) } else { text.to_string() };
    Some(read(text, wanted, || format!("Could not cast literal {} to type {}", shown(), types::name(wanted))))
}

/// An interval has no value here. It only carries its count and part to the function that takes it.
pub fn interval(count: Expr, unit: &str, last_unit: Option<&str>) -> Result<Expr> {
    if last_unit.is_some() {
        return Err(Error::not_simulated("an INTERVAL of several parts"));
    }
    let unit = unit.to_uppercase();
    Part::named(&unit).ok_or_else(|| Error::engine(format!("A valid date part name is required but found {unit}")))?;
    let count = match (&count.data_type, &count.written) {
        (DataType::BigInt, _) => count,
        (DataType::Null, _) => Expr::null(DataType::BigInt),
        (DataType::String, Some(text)) => {
            read(text, &DataType::BigInt, || format!("Could not cast literal {} to type INT64", quoted(text)))?
        }
        _ => return Err(Error::engine("Interval value must be coercible to INT64 type")),
    };
    let kernel = Kernel::new("interval", |_, _| Err(interval_value()));
    Ok(kernel.of(vec![count, Expr::literal(unit, DataType::String)], DataType::TimeInterval))
}

pub fn interval_value() -> Error {
    Error::not_simulated("an INTERVAL as a value of its own")
}
