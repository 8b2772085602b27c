//! Text to a value, by the rules of Hive 3.1's `Lazy*` classes. Text that does not parse is NULL.

use partlab_columns::time::{Civil, DAY};
use partlab_columns::{DataType, Value, decimal, number};
use partlab_report::{Error, Result};

pub fn parse_scalar(text: &str, data_type: &DataType) -> Result<Value> {
    Ok(match *data_type {
        DataType::Boolean => [false, true].into_iter().find(|it| text.eq_ignore_ascii_case(&it.to_string())).into(),
        DataType::Float => number::parse_float::<f32>(text).map(f64::from).into(),
        DataType::Double => number::parse_float::<f64>(text).into(),
        DataType::Decimal(precision, scale) => {
            decimal::parse(text, scale).and_then(|it| decimal::fit(it, precision)).into()
        }
        DataType::Date => parse_date(text).into(),
        DataType::Timestamp => parse_timestamp(text, false)?.into(),
        DataType::Binary => Value::binary(text.as_bytes()),
        _ if data_type.is_integer() => parse_integer(text).filter(|&it| data_type.wrap_integer(it) == it).into(),
        _ if data_type.is_text() => Value::fitted_text(text, data_type),
        _ => Value::Null,
    })
}

/// A fraction is dropped. Spaces are not.
fn parse_integer(text: &str) -> Option<i64> {
    match text.split_once('.') {
        None => text.parse().ok(),
        Some((_, fraction)) if !fraction.bytes().all(|byte| byte.is_ascii_digit()) => None,
        Some(("" | "-" | "+", _)) => Some(0),
        Some((whole, _)) => whole.parse().ok(),
    }
}

/// Whatever follows a space is ignored, and days or months past their end are carried over.
pub fn parse_date(text: &str) -> Option<i64> {
    let civil = Civil::parse(text.trim().split(' ').next()?).filter(|civil| civil.time_fields == 0)?;
    Some(civil.lenient()?.div_euclid(DAY))
}

/// A cast takes a date alone for midnight. A text file does not.
pub fn parse_timestamp(text: &str, date_will_do: bool) -> Result<Option<i64>> {
    match Civil::parse(text.trim()).filter(|civil| civil.time_fields == 3 || date_will_do && civil.time_fields == 0) {
        Some(civil) if !civil.fits_micros() => Err(Error::not_simulated("timestamps finer than a microsecond")),
        civil => Ok(civil.and_then(|civil| civil.lenient())),
    }
}
