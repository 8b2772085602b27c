//! Presto's literals, and the text of its dates and timestamps.

use partlab_columns::DataType::{self, *};
use partlab_columns::Value;
use partlab_columns::decimal::{self, MAX_PRECISION};
use partlab_columns::time::{Civil, DAY, HOUR, MINUTE, SECOND};
use partlab_report::{Error, Result};

use super::cast::cast;
use super::types::name;
use super::wording::{at, fail};
use crate::{Env, Expr};

pub fn number(text: &str) -> Result<Expr> {
    let invalid = || Error::engine(format!("line 1:1: Invalid numeric literal: {text}"));
    if text.contains(['e', 'E']) {
        return Ok(Expr::literal(text.parse::<f64>().map_err(|_| invalid())?, Double));
    } else if text.contains('.') {
        return exact(text);
    }
    let whole: i64 = text.parse().map_err(|_| invalid())?;
    Ok(Expr::literal(whole, if i32::try_from(whole).is_ok() { Int } else { BigInt }))
}

/// Zeros in front do not count towards the precision.
fn exact(text: &str) -> Result<Expr> {
    let unsigned = text.trim_start_matches(['+', '-']);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let precision = (whole.trim_start_matches('0').len() + fraction.len()).max(1);
    if precision > MAX_PRECISION.into() {
        return fail("DECIMAL precision must be in range [1, 38]");
    }
    match decimal::parse(text, fraction.len() as u8).filter(|_| !text.contains(['e', 'E'])) {
        Some(value) => Ok(Expr::literal(value, Decimal(precision as u8, fraction.len() as u8))),
        None => fail(format_args!("Invalid decimal value '{text}'")),
    }
}

pub fn typed(data_type: &DataType, written: Expr, env: &Env) -> Result<Expr> {
    let text = written.as_literal().and_then(Value::as_text).unwrap_or_default().to_owned();
    let (range, type_name) = (written.range, name(data_type));
    match data_type {
        Decimal(..) => exact(&text),
        Char(_) => cast(written, &Char(text.chars().count() as u32)),
        Timestamp => match timestamp(&text)? {
            Some(micros) => Ok(Expr::literal(micros, Timestamp)),
            None => Err(at(env.source, range, format_args!("'{text}' is not a valid timestamp literal"))),
        },
        TinyInt | SmallInt | BigInt => {
            Some(cast(written, data_type)?).filter(|it| it.as_literal().is_some()).ok_or_else(|| {
                let literal = format!("{} '{text}'", type_name.to_uppercase());
                at(env.source, range, format_args!("Invalid formatted generic {type_name} literal: {literal}"))
            })
        }
        _ => cast(written, data_type),
    }
}

pub fn date(text: &str) -> Result<Option<i64>> {
    if text.contains(' ') { Ok(None) } else { Ok(timestamp(text)?.map(|micros| micros / DAY)) }
}

/// `y-m-d[ h:m[:s[.f]]]`, cut to milliseconds.
pub fn timestamp(text: &str) -> Result<Option<i64>> {
    let plain = |text: &str| Civil::parse(text).filter(|it| it.time_fields != 1 && !text.contains('T'))?.strict();
    if let Some(micros) = plain(text) {
        return Ok(Some(micros - micros.rem_euclid(1000)));
    }
    let clock = text.find(' ').unwrap_or(text.len());
    let zone = text[clock..].find(|it: char| it.is_alphabetic() || it == '+' || it == '-');
    match zone.and_then(|zone| plain(text[..clock + zone].trim_end())) {
        Some(_) => Err(Error::not_simulated("time zones")),
        None if text.strip_prefix(['+', '-']).and_then(plain).is_some() => {
            Err(Error::not_simulated("a year with a sign"))
        }
        None => Ok(None),
    }
}

/// Each unit, its size in months or microseconds, and what is written before it.
const UNITS: [(&str, i64, char); 6] = [
    ("year", 12, ' '),
    ("month", 1, '-'),
    ("day", DAY, ' '),
    ("hour", HOUR, ' '),
    ("minute", MINUTE, ':'),
    ("second", SECOND, ':'),
];

pub fn interval(value: &Expr, unit: &str, last_unit: Option<&str>) -> Result<Expr> {
    let place = |unit: &str| UNITS.iter().position(|it| it.0 == unit);
    let (Some(text), Some(first), Some(last)) =
        (value.as_literal().and_then(Value::as_text), place(unit), place(last_unit.unwrap_or(unit)))
    else {
        let rule = "mismatched input: an interval is a string, then YEAR, MONTH, DAY, HOUR, MINUTE or SECOND";
        return fail(rule);
    };
    let units = format!("{unit}{}", last_unit.map_or("".into(), |last| format!(" to {last}"))).to_uppercase();
    if last < first || (first < 2) != (last < 2) {
        return fail(format_args!("Invalid interval qualifier: {units}"));
    }
    match interval_size(text, &UNITS[first..=last]).filter(|&size| first >= 2 || i32::try_from(size).is_ok()) {
        Some(size) => Ok(Expr::literal(size, if first < 2 { MonthInterval } else { TimeInterval })),
        None => fail(format_args!("Invalid INTERVAL {units} value: {text}")),
    }
}

fn interval_size(text: &str, units: &[(&str, i64, char)]) -> Option<i64> {
    let (mut rest, mut total) = (text.strip_prefix('-').unwrap_or(text), 0i64);
    for (index, &(_, size, _)) in units.iter().enumerate() {
        let next = units.get(index + 1).and_then(|next| rest.split_once(next.2));
        let field = next.map_or(rest, |(field, _)| field);
        let (whole, fraction) = field.split_once('.').filter(|_| size == SECOND).unwrap_or((field, ""));
        let millis: u16 = format!("{fraction:0<3}").get(..3)?.parse().ok()?;
        total = total
            .checked_add(i64::from(whole.parse::<i32>().ok()?).checked_mul(size)?)?
            .checked_add(i64::from(millis) * 1000)?;
        let Some((_, after)) = next else { break };
        rest = after;
    }
    if text.starts_with('-') { total.checked_neg() } else { Some(total) }
}
