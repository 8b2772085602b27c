//! Hive's casts. One that fails gives NULL.

use partlab_columns::DataType::{self, *};
use partlab_columns::time::{DAY, SECOND};
use partlab_columns::{Value, decimal, spell};
use partlab_report::Result;
use partlab_warehouse::file_format::{parse_scalar, parse_timestamp};

use super::failed;
use crate::kernel::{by_row, map_numbers};
use crate::{Expr, Kernel};

const NAME: &str = "cast";

pub fn cast(value: Expr, to: &DataType) -> Result<Expr> {
    let from = value.data_type.clone();
    if from == *to {
        return Ok(value);
    }
    if !is_castable(&from, to) {
        return Err(failed(format_args!("SemanticException Cannot convert {from} to {to}")));
    }
    let target = to.clone();
    let kernel = between_numbers(&from, to)
        .unwrap_or_else(|| by_row(NAME, to, false, Box::new(move |row| convert(row.value(0), &from, &target))));
    Ok(kernel.of(vec![value], to.clone()))
}

fn is_castable(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        (Null, _) => true,
        (Array(from), Array(to)) => is_castable(from, to),
        (Map(from_key, from), Map(to_key, to)) => is_castable(from_key, to_key) && is_castable(from, to),
        (Struct(from), Struct(to)) => {
            from.len() == to.len() && from.iter().zip(to.iter()).all(|(a, b)| is_castable(&a.data_type, &b.data_type))
        }
        _ => !from.is_nested() && !to.is_nested(),
    }
}

fn between_numbers(from: &DataType, to: &DataType) -> Option<Kernel> {
    let whole = from.is_integer() || *from == Boolean;
    let target = to.clone();
    Some(match (from, to) {
        _ if from.is_text() && *to == String || from.is_float() && *to == Double => {
            Kernel::new(NAME, |args, _| Ok(args[0].clone()))
        }
        _ if whole && (to.is_integer() || *to == Boolean) => map_numbers(NAME, to, |value: i64| Some(value)),
        _ if whole && to.is_float() => map_numbers(NAME, to, |value: i64| Some(value as f64)),
        (Double, Float) => map_numbers(NAME, to, |value: f64| Some(value)),
        (Float | Double, Boolean) => map_numbers(NAME, to, |value: f64| Some(i64::from(value != 0.0))),
        (Float | Double, BigInt) => map_numbers(NAME, to, |value: f64| Some(value as i64)),
        (Float | Double, TinyInt | SmallInt | Int) => map_numbers(NAME, to, |value: f64| Some(i64::from(value as i32))),
        (Float | Double, &Decimal(precision, scale)) => {
            map_numbers(NAME, to, move |value: f64| decimal::fit(decimal::from_double(value, scale)?, precision))
        }
        (_, &Decimal(precision, scale)) if whole || from.is_decimal() => {
            let given = from.as_decimal().map_or(0, |(_, scale)| scale.into());
            map_numbers(NAME, to, move |value: i128| {
                decimal::fit(decimal::rescale(value, given, scale.into())?, precision)
            })
        }
        (&Decimal(_, scale), Float | Double) => {
            map_numbers(NAME, to, move |value: i128| Some(decimal::to_double(value, scale)))
        }
        (Decimal(..), Boolean) => map_numbers(NAME, to, |value: i128| Some(i64::from(value != 0))),
        (&Decimal(_, scale), _) if to.is_integer() => map_numbers(NAME, to, move |value: i128| {
            i64::try_from(value / 10i128.pow(scale.into())).ok().filter(|&whole| target.wrap_integer(whole) == whole)
        }),
        (Date, Timestamp) => map_numbers(NAME, to, |days: i64| days.checked_mul(DAY)),
        (Timestamp, Date) => map_numbers(NAME, to, |micros: i64| Some(micros.div_euclid(DAY))),
        (Timestamp, Float | Double) => map_numbers(NAME, to, |micros: i64| Some(micros as f64 / SECOND as f64)),
        (Timestamp, _) if to.is_integer() => map_numbers(NAME, to, |micros: i64| Some(micros.div_euclid(SECOND))),
        // Whole numbers count milliseconds, and floats seconds.
        (_, Timestamp) if whole => map_numbers(NAME, to, |millis: i64| millis.checked_mul(1000)),
        (Float | Double, Timestamp) => {
            map_numbers(NAME, to, |seconds: f64| i64::try_from(decimal::from_double(seconds, 6)?).ok())
        }
        _ => return None,
    })
}

fn convert(value: Value, from: &DataType, to: &DataType) -> Result<Value> {
    Ok(match (&value, from, to) {
        (Value::Null, ..) => value,
        _ if from == to => value,
        (Value::List(parts), Struct(from), Struct(to)) => (parts.iter().zip(from.iter().zip(to.iter())))
            .map(|(part, (from, to))| convert_part(part, &from.data_type, &to.data_type))
            .collect::<Result<_>>()?,
        (Value::List(items), ..) => {
            let (from, to) = (from.item().unwrap_or(Null), to.item().unwrap_or(Null));
            items.iter().map(|item| convert_part(item, &from, &to)).collect::<Result<_>>()?
        }
        (Value::Text(text), _, Boolean) => {
            (!text.is_empty() && !["false", "no", "off", "0"].contains(&&*text.to_lowercase())).into()
        }
        (Value::Text(text), _, Timestamp) => parse_timestamp(text, true)?.into(),
        (Value::Text(text), _, Decimal(..)) => parse_scalar(text.trim(), to)?,
        (Value::Text(text), ..) if from.is_text() => parse_scalar(text, to)?,
        (Value::Bool(value), ..) if to.is_text() => Value::fitted_text(if *value { "TRUE" } else { "FALSE" }, to),
        (&Value::Decimal(value), &Decimal(_, scale), _) if to.is_text() => {
            let (value, scale) = decimal::normalize(value, scale);
            Value::fitted_text(&decimal::spell(value, scale), to)
        }
        _ if to.is_text() => Value::fitted_text(&spell(&value, from).unwrap_or_default(), to),
        _ => Value::Null,
    })
}

fn convert_part(part: &Value, from: &DataType, to: &DataType) -> Result<Value> {
    Ok(cast(Expr::literal(part.clone(), from.clone()), to)?.evaluate(&crate::Batch::new(1))?.value(0))
}
