//! Hive's arithmetic. Integers wrap, and overflow of a decimal or division by zero gives NULL.

use partlab_columns::DataType::{self, *};
use partlab_columns::Value;
use partlab_columns::decimal::{self, MAX_PRECISION};
use partlab_columns::time::add_months;
use partlab_report::Result;

use super::literal::by_own_digits;
use super::types::wider;
use super::wording::method_failed;
use crate::Function::Scalar;
use crate::common::calendar::{FIRST_DAY, GREGORIAN, from_day};
use crate::common::decimal::Scales;
use crate::semantics::Definitions;
use crate::{Call, Expr};

pub const FUNCTIONS: Definitions = &[
    ("+", Scalar(|call| plus(call, 1))),
    ("-", Scalar(|call| plus(call, -1))),
    ("*", Scalar(times)),
    ("/", Scalar(divide)),
    ("% mod", Scalar(remainder)),
    ("pmod", Scalar(modulus)),
    ("div", Scalar(divide_whole)),
    ("negative", Scalar(negate)),
    ("positive", Scalar(|call| Ok(call.counted(1..=1)?.args.remove(0)))),
    ("&", Scalar(|call| bitwise(call, |a, b| a & b))),
    ("|", Scalar(|call| bitwise(call, |a, b| a | b))),
    ("^", Scalar(|call| bitwise(call, |a, b| a ^ b))),
    ("~", Scalar(|call| bitwise(call.arity(1..=1)?.or_default(2, Expr::literal(-1, TinyInt)), |a, b| a ^ b))),
    ("shiftleft", Scalar(|call| shift(call, |value, by, _| value << by))),
    ("shiftright", Scalar(|call| shift(call, |value, by, _| value >> by))),
    (
        "shiftrightunsigned",
        Scalar(|call| shift(call, |value, by, bits| ((value as u64 & u64::MAX >> (64 - bits)) >> by) as i64)),
    ),
];

/// The precision and scale of a decimal operand.
type Size = (i32, i32);

/// How one operator works on each kind of number.
struct Operator<W, F> {
    class: &'static str,
    whole: W,
    float: F,
    exact: fn(Scales, i128, i128) -> Option<i128>,
    size: fn(Size, Size) -> Size,
}

impl<W: Fn(i64, i64) -> Option<i64> + 'static, F: Fn(f64, f64) -> Option<f64> + 'static> Operator<W, F> {
    fn apply(self, call: Call) -> Result<Expr> {
        let call = call.counted(2..=2)?;
        let (Some(left), Some(right)) = (number_type(call.type_of(0)), number_type(call.type_of(1))) else {
            return Err(call.no_method(&format!("generic.GenericUDF{}", self.class)));
        };
        let common = match (call.type_of(0), call.type_of(1)) {
            (Null, Null) => return Ok(Expr::null(Null)),
            (Null, Decimal(..)) | (Decimal(..), Null) => Double,
            (Null, _) => right,
            (_, Null) => left,
            _ => wider(&left, &right),
        };
        match common {
            Decimal(..) => self.on_decimals(call),
            _ if call.name == "/" => call.takes_all(&Double)?.zips(Double, self.float),
            Float | Double => call.takes_all(&common)?.zips(common, self.float),
            _ => call.takes_all(&common)?.zips(common, self.whole),
        }
    }

    fn on_decimals(self, mut call: Call) -> Result<Expr> {
        call.args = call.args.into_iter().map(by_own_digits).collect();
        let size_of = |arg: &Expr| arg.data_type.as_decimal().map_or((0, 0), |(p, s)| (p.into(), s.into()));
        let (left, right) = (size_of(&call.args[0]), size_of(&call.args[1]));
        let (precision, scale) = within_limit((self.size)(left, right));
        let (scales, exact) = (Scales { left: left.1, right: right.1, result: scale.into() }, self.exact);
        call.zips(Decimal(precision, scale), move |a, b| decimal::fit(exact(scales, a, b)?, precision))
    }
}

/// Gives up fraction digits, down to six, to keep the whole ones (`GenericUDFBaseNumeric.adjustPrecScale`).
fn within_limit((precision, scale): Size) -> (u8, u8) {
    let excess = (precision - i32::from(MAX_PRECISION)).max(0);
    ((precision - excess) as u8, (scale - excess).max(scale.min(6)) as u8)
}

/// The number type that a value is computed in.
pub fn number_type(data_type: &DataType) -> Option<DataType> {
    match data_type {
        number if number.is_numeric() => Some(number.clone()),
        other => (other.is_text() || *other == Null).then_some(Double),
    }
}

fn plus(call: Call, sign: i64) -> Result<Expr> {
    if call.args.iter().any(|arg| matches!(arg.data_type, Date | Timestamp | MonthInterval | TimeInterval)) {
        return plus_time(call, sign);
    }
    let size = |(p1, s1): Size, (p2, s2): Size| ((p1 - s1).max(p2 - s2) + s1.max(s2) + 1, s1.max(s2));
    if sign > 0 {
        let (whole, float) = (|a: i64, b| Some(a.wrapping_add(b)), |a, b| Some(a + b));
        Operator { class: "OPNumericPlus", whole, float, exact: Scales::add, size }.apply(call)
    } else {
        let (whole, float) = (|a: i64, b| Some(a.wrapping_sub(b)), |a, b| Some(a - b));
        Operator { class: "OPNumericMinus", whole, float, exact: Scales::subtract, size }.apply(call)
    }
}

fn plus_time(call: Call, sign: i64) -> Result<Expr> {
    let mut call = call.counted(2..=2)?;
    if sign > 0 && matches!(call.type_of(0), MonthInterval | TimeInterval) && call.type_of(1).is_temporal() {
        call.args.swap(0, 1);
    }
    let add = move |a: i64, b: i64| Some(a.saturating_add(b.saturating_mul(sign)));
    match (call.type_of(0).clone(), call.type_of(1)) {
        (same @ MonthInterval, MonthInterval) | (same @ TimeInterval, TimeInterval) => call.zips(same, add),
        (Date | Timestamp, TimeInterval) => {
            Ok(from_day(FIRST_DAY, call.converts(2, &[Timestamp, TimeInterval])?.zips(Timestamp, add)?))
        }
        (Date | Timestamp, Date | Timestamp) if sign < 0 => call.converts_all(2, &Timestamp)?.zips(TimeInterval, add),
        (result @ (Date | Timestamp), MonthInterval) => {
            let (env, call) = (call.env, call.converts(2, &[Timestamp, MonthInterval])?);
            let moved = move |from, months: i64| Some(add_months(from, months * sign).unwrap_or(i64::MAX));
            env.cast(from_day(GREGORIAN, call.zips(Timestamp, moved)?), &result)
        }
        _ => Err(call.no_method(if sign > 0 { "generic.GenericUDFOPDTIPlus" } else { "generic.GenericUDFOPDTIMinus" })),
    }
}

fn times(call: Call) -> Result<Expr> {
    let (whole, float) = (|a: i64, b| Some(a.wrapping_mul(b)), |a, b| Some(a * b));
    let size = |(p1, s1), (p2, s2)| (p1 + p2 + 1, s1 + s2);
    Operator { class: "OPMultiply", whole, float, exact: Scales::multiply, size }.apply(call)
}

fn divide(call: Call) -> Result<Expr> {
    let size = |(p1, s1): Size, (p2, s2): Size| {
        let scale = (s1 + p2 + 1).max(6);
        (p1 - s1 + s2 + scale, scale)
    };
    let float = |a, b| (b != 0.0).then(|| a / b);
    Operator { class: "OPDivide", whole: i64::checked_div, float, exact: Scales::divide, size }.apply(call)
}

/// Alone among the operators, DIV fails on zero.
fn divide_whole(call: Call) -> Result<Expr> {
    let call = call.takes(&[BigInt, BigInt])?;
    if call.args[1].as_literal().is_some_and(|divisor| *divisor != Value::Int(0)) {
        return call.zips(BigInt, |a: i64, b: i64| (b != 0).then(|| a.wrapping_div(b)));
    }
    call.returns_or_fails(BigInt, |row| match (row.int(0), row.int(1)) {
        (a, 0) => Err(method_failed("UDFOPLongDivide", format_args!("{a},0"), "/ by zero")),
        (a, b) => Ok(a.wrapping_div(b).into()),
    })
}

fn remainder(call: Call) -> Result<Expr> {
    let (whole, float) = (|a: i64, b| (b != 0).then(|| a.wrapping_rem(b)), |a, b| (b != 0.0).then(|| a % b));
    let size = |(p1, s1): Size, (p2, s2): Size| ((p1 - s1).min(p2 - s2) + s1.max(s2), s1.max(s2));
    Operator { class: "OPMod", whole, float, exact: Scales::remainder, size }.apply(call)
}

/// `((a % b) + b) % b`, whose sum wraps as Java's `int` or `long`, or rounds as its `float`.
fn modulus(call: Call) -> Result<Expr> {
    let any = |wanted: DataType| call.args.iter().any(|arg| number_type(&arg.data_type).as_ref() == Some(&wanted));
    let (is_long, is_double) = (any(BigInt), any(Double));
    let whole = move |a: i64, b: i64| match (a as i32, b as i32) {
        _ if b == 0 => None,
        _ if is_long => Some(a.wrapping_rem(b).wrapping_add(b).wrapping_rem(b)),
        (a, b) => Some(a.wrapping_rem(b).wrapping_add(b).wrapping_rem(b).into()),
    };
    let rounded = move |sum: f64| if is_double { sum } else { f64::from(sum as f32) };
    let float = move |a: f64, b: f64| (b != 0.0).then(|| rounded(a % b + b) % b);
    let size =
        |(p1, s1): Size, (p2, s2): Size| (((p1 - s1).max(p2 - s2) + s1.max(s2)).min(MAX_PRECISION.into()), s1.max(s2));
    Operator { class: "PosMod", whole, float, exact: Scales::modulus, size }.apply(call)
}

fn negate(call: Call) -> Result<Expr> {
    let call = call.counted(1..=1)?;
    let result = match call.type_of(0) {
        Null => return Ok(Expr::null(Null)),
        interval @ (MonthInterval | TimeInterval) => interval.clone(),
        other => number_type(other).ok_or_else(|| call.wrong_arguments())?,
    };
    let call = call.takes_all(&result)?;
    match result {
        Float | Double => call.maps(result, |value: f64| Some(-value)),
        Decimal(..) => call.maps(result, i128::checked_neg),
        _ => call.maps(result, |value: i64| Some(value.wrapping_neg())),
    }
}

fn bitwise(call: Call, compute: impl Fn(i64, i64) -> i64 + 'static) -> Result<Expr> {
    let types = call.args.iter().map(|arg| &arg.data_type).filter(|it| it.is_integer());
    let common = types.fold(TinyInt, |common, it| wider(&common, it));
    call.arity(2..=2)?.takes_all(&common)?.zips(common, move |a, b| Some(compute(a, b)))
}

/// `compute` gets the value, the distance within the width, and the width.
fn shift(call: Call, compute: fn(i64, i64, i64) -> i64) -> Result<Expr> {
    let (result, bits) = if call.has(0, |it| *it == BigInt) { (BigInt, 64) } else { (Int, 32) };
    call.takes(&[result.clone(), Int])?.zips(result, move |value, by: i64| Some(compute(value, by & (bits - 1), bits)))
}
