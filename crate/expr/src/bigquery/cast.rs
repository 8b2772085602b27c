//! CAST, SAFE_CAST, and the conversions that need no CAST.

use partlab_columns::DataType::{self, *};
use partlab_columns::time::DAY;
use partlab_columns::{Value, binary_bytes, decimal};
use partlab_report::{Error, Result};

use super::checked::{Failure, failing, safe};
use super::types::{self, BIGNUMERIC};
use super::wording::beyond_bignumeric;
use super::{literal, parse, text};
use crate::kernel::{by_row, map_numbers};
use crate::{Env, Expr, Kernel, Op};

const NAME: &str = "cast";

type Convert = fn(Expr, &DataType) -> Result<Expr>;

pub fn safe_cast(value: Expr, to: &DataType, env: &Env) -> Result<Expr> {
    match (&value.data_type, to) {
        (same, _) if same == to => env.cast(value, to),
        (Array(_) | Struct(_), _) => Err(Error::not_simulated("SAFE_CAST of an array or a struct")),
        _ => env.cast(value, to).map(safe),
    }
}

pub fn coerce(value: Expr, to: &DataType) -> Result<Expr> {
    literal::adopted(&value, to).unwrap_or_else(|| convert(value, to, coerce))
}

pub fn cast(value: Expr, to: &DataType) -> Result<Expr> {
    match literal::adopted(&value, to) {
        Some(Ok(adopted)) => Ok(adopted),
        _ => convert(value, to, cast),
    }
}

fn convert(value: Expr, to: &DataType, part: Convert) -> Result<Expr> {
    let (from, target) = (value.data_type.clone(), to.clone());
    let (from_scale, to_scale) = (types::scale(&from), types::scale(to));
    let rescaled = move |it: i128| decimal::rescale(it, from_scale.into(), to_scale.into());
    let kernel = match (&from, to) {
        _ if from == *to => return Ok(value),
        (Null, _) => return Ok(Expr::null(target)),
        (TimeInterval, _) => return Err(literal::interval_value()),
        (Array(_), Array(_)) | (Struct(_), Struct(_)) => return nested(value, to, part),
        (Array(_) | Struct(_), _) | (_, Array(_) | Struct(_)) => return Err(invalid(&from, to)),
        (String, _) => by_row(NAME, to, false, Box::new(move |row| parse(row.text(0), &target))),
        (Binary, String) => by_row(NAME, to, false, Box::new(|row| from_utf8(row.text(0)))),
        (_, String) => by_row(NAME, to, false, Box::new(move |row| Ok(text(&row.value(0), &from).into()))),
        (Boolean | Int, BigInt) | (BigInt, Boolean) | (Timestamp, DateTime) | (DateTime, Timestamp) => {
            map_numbers(NAME, to, Some::<i64>)
        }
        (BigInt, Double) => map_numbers(NAME, to, |whole: i64| Some(whole as f64)),
        (Decimal(..), Double) => map_numbers(NAME, to, move |it: i128| Some(decimal::to_double(it, from_scale))),
        (Double, BigInt) => map_numbers(NAME, to, |float: f64| i64::try_from(float.round() as i128).ok()),
        (Decimal(..), BigInt) => map_numbers(NAME, to, move |it: i128| i64::try_from(rescaled(it)?).ok()),
        (BigInt | Decimal(..), Decimal(..)) => map_numbers(NAME, to, move |it: i128| decimal::fit(rescaled(it)?, 38)),
        (Double, Decimal(..)) => map_numbers(NAME, to, move |float: f64| exact_digits(float, &target)),
        (Date, DateTime | Timestamp) => map_numbers(NAME, to, |days: i64| days.checked_mul(DAY)),
        (DateTime | Timestamp, Date) => map_numbers(NAME, to, |micros: i64| Some(micros.div_euclid(DAY))),
        (DateTime | Timestamp, Time) => map_numbers(NAME, to, |micros: i64| Some(micros.rem_euclid(DAY))),
        _ => return Err(invalid(&from, to)),
    };
    let target = to.clone();
    Ok(failing(kernel, vec![value], to.clone(), move |Failure { values, shown }| {
        let (shown, is_infinite) = (&shown[0], values[0].as_float().is_some_and(f64::is_infinite));
        let goal = if target == BigInt { "an integer" } else { "numeric" };
        Error::engine(match target {
            _ if is_infinite => format!("Illegal conversion of non-finite floating point number to {goal}: {shown}"),
            BIGNUMERIC => return beyond_bignumeric(),
            BigInt => format!("int64 out of range: {shown}"),
            _ => format!("numeric out of range: {shown}"),
        })
    }))
}

fn invalid(from: &DataType, to: &DataType) -> Error {
    Error::engine(format!("Invalid cast from {} to {}", types::name(from), types::name(to)))
}

fn from_utf8(bytes: &str) -> Result<Value> {
    let text = std::string::String::from_utf8(binary_bytes(bytes));
    text.map(Value::from).map_err(|_| Error::engine("Invalid cast of bytes to UTF8 string"))
}

/// Rounds the double's exact value, not the shortest digits that stand for it.
fn exact_digits(float: f64, to: &DataType) -> Option<i128> {
    parse(&format!("{float:.60}"), to).ok()?.as_decimal()
}

fn nested(value: Expr, to: &DataType, part: Convert) -> Result<Expr> {
    match (&value.data_type, to) {
        (_, Array(item)) if value.kernel_name() == Some("array") => {
            let items = value.args().iter().map(|it| part(it.clone(), item)).collect::<Result<_>>()?;
            Ok(Expr::array(items, (**item).clone()))
        }
        (from, _) if types::are_equivalent(from, to) => {
            Ok(Kernel::new(NAME, |args, _| Ok(args[0].clone())).of(vec![value], to.clone()))
        }
        (Array(item), _) if **item == Null => {
            Ok(by_row(NAME, to, false, Box::new(|row| Ok(row.value(0)))).of(vec![value], to.clone()))
        }
        (Struct(given), Struct(fields)) if given.len() == fields.len() => {
            let is_written = value.kernel_name() == Some("struct");
            let field = |index: usize| {
                let given = if is_written { value.args()[index].clone() } else { value.clone().field(index) };
                Ok((fields[index].name.clone(), part(given, &fields[index].data_type)?))
            };
            let record = Expr::record((0..fields.len()).map(field).collect::<Result<_>>()?);
            if is_written {
                return Ok(record);
            }
            let is_null = Expr::predicate(Op::IsNull, vec![value]);
            Ok(Expr::call(Op::Case, vec![is_null, Expr::null(to.clone()), record], to.clone()))
        }
        (from, _) => Err(invalid(from, to)),
    }
}
