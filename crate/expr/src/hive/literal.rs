//! Hive's literals.

use partlab_columns::time::{DAY, HOUR, MINUTE, SECOND};
use partlab_columns::{DataType, decimal};
use partlab_report::{Error, Result};

use super::cast::cast;
use super::failed;
use crate::kernel::map_numbers;
use crate::{Env, Expr};

pub fn number(text: &str) -> Result<Expr> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let whole = |types: &[DataType]| {
        let value: i64 = digits.parse().ok()?;
        Some(Expr::literal(value, types.iter().find(|it| it.wrap_integer(value) == value)?.clone()))
    };
    let double = || Some(Expr::literal(digits.parse::<f64>().ok()?, DataType::Double));
    let number = match text[digits.len()..].to_ascii_uppercase().as_str() {
        "Y" => whole(&[DataType::TinyInt]),
        "S" => whole(&[DataType::SmallInt]),
        "L" => whole(&[DataType::BigInt]),
        "D" => double(),
        "BD" => exact(digits),
        "" if digits.contains(['e', 'E']) => double(),
        "" => whole(&[DataType::Int, DataType::BigInt]).or_else(|| exact(digits)).or_else(double),
        _ => None,
    };
    number.ok_or_else(|| failed(format_args!("SemanticException [Error 10029]: Invalid numerical constant '{text}'")))
}

/// A decimal literal has no zeros at the end of its fraction: `1.50` is a `decimal(2,1)`.
fn exact(digits: &str) -> Option<Expr> {
    let written =
        digits.split_once('.').map_or(0, |(_, fraction)| fraction.len().min(decimal::MAX_PRECISION.into()) as u8);
    let (value, scale) = decimal::normalize(decimal::parse(digits, written)?, written);
    let precision = decimal::digits(value).max(scale);
    (precision <= decimal::MAX_PRECISION).then(|| Expr::literal(value, DataType::Decimal(precision, scale)))
}

pub fn typed(data_type: &DataType, text: Expr, env: &Env) -> Result<Expr> {
    let written = text.range.of(env.source).trim_matches(['\'', '"']);
    let value = env.cast(text, data_type)?;
    if value.as_literal().is_some_and(|it| it.is_null()) {
        return Err(failed(format_args!(
            "SemanticException Unable to convert {data_type} literal string '{written}' to a value."
        )));
    }
    Ok(value)
}

pub fn interval(value: Expr, unit: &str, last_unit: Option<&str>) -> Result<Expr> {
    let (data_type, size) = match (unit, last_unit) {
        ("year", None) => (DataType::MonthInterval, 12),
        ("month", None) => (DataType::MonthInterval, 1),
        ("day", None) => (DataType::TimeInterval, DAY),
        ("hour", None) => (DataType::TimeInterval, HOUR),
        ("minute", None) => (DataType::TimeInterval, MINUTE),
        ("second", None) => (DataType::TimeInterval, SECOND),
        _ => return Err(Error::not_simulated("this form of INTERVAL")),
    };
    let kernel = map_numbers(unit, &data_type, move |count: i64| count.checked_mul(size));
    Ok(kernel.of(vec![cast(value, &DataType::BigInt)?], data_type))
}
