//! Values as text: by CAST, in error messages, and in a result's cells.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use partlab_columns::time::{self, MINUTE, SECOND};
use partlab_columns::{DataType, Value, binary_bytes, decimal, number};
use partlab_report::Cell;

use super::types;

/// `CAST(value AS STRING)` of a scalar.
pub fn text(value: &Value, data_type: &DataType) -> String {
    match (value, data_type) {
        (&Value::Int(days), DataType::Date) => time::spell_date(days),
        (&Value::Int(micros), DataType::DateTime) => civil(micros, 3),
        (&Value::Int(micros), DataType::Time) => clock(micros, 3),
        (&Value::Int(micros), DataType::Timestamp) => zoned(micros, 0),
        (&Value::Float(float), _) => {
            Some(general(float, 15)).filter(|it| it.parse() == Ok(float)).unwrap_or_else(|| general(float, 17))
        }
        (&Value::Decimal(unscaled), _) => decimal::spell_shortest(unscaled, types::scale(data_type)),
        _ => partlab_columns::spell(value, data_type).unwrap_or_else(|| "NULL".into()),
    }
}

/// An argument as an error message shows it.
pub fn brief(value: &Value, data_type: &DataType) -> String {
    value.as_float().map_or_else(|| text(value, data_type), |float| general(float, 6))
}

/// A fraction has `least_digits` digits, or 6 if it needs more.
fn civil(micros: i64, least_digits: usize) -> String {
    let digits = match micros.rem_euclid(SECOND) {
        0 => 0,
        fraction if fraction % 1000 == 0 => least_digits,
        _ => 6,
    };
    time::spell_timestamp(micros, digits)
}

fn clock(micros: i64, least_digits: usize) -> String {
    civil(micros, least_digits).rsplit(' ').next().unwrap_or_default().into()
}

/// An instant on the clock of a zone that is `offset` microseconds ahead of UTC.
pub fn zoned(instant: i64, offset: i64) -> String {
    let minutes = offset / MINUTE;
    let offset = spell_offset(minutes, ":");
    civil(instant + minutes * MINUTE, 3) + offset.strip_suffix(":00").unwrap_or(&offset)
}

pub fn spell_offset(minutes: i64, separator: &str) -> String {
    format!("{}{:02}{separator}{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60)
}

/// C's `%g`, with this many significant digits.
fn general(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits - 1);
    let Some((mantissa, exponent)) = scientific.split_once('e') else { return scientific };
    let trimmed = |it: &str| if it.contains('.') { it.trim_end_matches('0').trim_end_matches('.') } else { it }.into();
    match exponent.parse::<i32>().unwrap_or_default() {
        _ if value == 0.0 => "0".into(),
        exponent if (-4..digits as i32).contains(&exponent) => {
            trimmed(&format!("{value:.*}", (digits as i32 - 1 - exponent) as usize))
        }
        exponent => format!("{}e{exponent:+03}", trimmed(mantissa)),
    }
}

/// Scalars as the console shows them, and arrays and structs as the JSON that `bq` prints. A NULL array is empty.
pub fn cell(value: &Value, data_type: &DataType) -> Cell {
    let part = |value: &Value, data_type: &DataType| match cell(value, data_type) {
        Some(json) if data_type.is_nested() => json,
        scalar => serde_json::to_string(&scalar).unwrap_or_default(),
    };
    Some(match (value, data_type) {
        (_, DataType::Array(item)) => {
            format!("[{}]", value.items().iter().map(|it| part(it, item)).collect::<Vec<_>>().join(","))
        }
        (Value::Null, _) => return None,
        (Value::List(values), DataType::Struct(fields)) => {
            let member = |(index, (value, field)): (usize, (_, &partlab_columns::Field))| {
                let name = if field.name.is_empty() { format!("_field_{}", index + 1) } else { field.name.clone() };
                format!("{}:{}", part(&name.into(), &DataType::String), part(value, &field.data_type))
            };
            format!("{{{}}}", values.iter().zip(fields.iter()).enumerate().map(member).collect::<Vec<_>>().join(","))
        }
        (&Value::Int(micros), DataType::Timestamp) => civil(micros, 6) + " UTC",
        (&Value::Int(micros), DataType::DateTime) => civil(micros, 6).replace(' ', "T"),
        (&Value::Int(micros), DataType::Time) => clock(micros, 6),
        (&Value::Float(float), _) => number::spell_double(float),
        (Value::Text(bytes), DataType::Binary) => STANDARD.encode(binary_bytes(bytes)),
        _ => text(value, data_type),
    })
}
