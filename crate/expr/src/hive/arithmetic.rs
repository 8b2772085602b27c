//! Hive's arithmetic. Integers wrap, and overflow of a decimal or division by zero gives NULL.

use partlab_columns::DataType::{self, *};
use partlab_report::{Error, Result};

use super::types::wider;
use crate::Function::Scalar;
use crate::semantics::Definitions;
use crate::{Call, Expr};

pub const FUNCTIONS: Definitions = &[
    ("+", Scalar(|call| numbers(call, |a, b| Some(a.wrapping_add(b)), |a, b| Some(a + b)))),
    ("-", Scalar(|call| numbers(call, |a, b| Some(a.wrapping_sub(b)), |a, b| Some(a - b)))),
    ("*", Scalar(|call| numbers(call, |a, b| Some(a.wrapping_mul(b)), |a, b| Some(a * b)))),
    (
        "% mod",
        Scalar(|call| numbers(call, |a, b| (b != 0).then(|| a.wrapping_rem(b)), |a, b| (b != 0.0).then(|| a % b))),
    ),
    ("/", Scalar(|call| call.takes(&[Double, Double])?.zips(Double, |a: f64, b: f64| (b != 0.0).then(|| a / b)))),
    ("negative", Scalar(|call| call.env.apply("*", [call.args, vec![Expr::literal(-1, TinyInt)]].concat()))),
    ("&", Scalar(|call| numbers(call, |a, b| Some(a & b), |_, _| None))),
];

fn numbers(
    call: Call,
    whole: impl Fn(i64, i64) -> Option<i64> + 'static,
    float: impl Fn(f64, f64) -> Option<f64> + 'static,
) -> Result<Expr> {
    let call = call.arity(2..=2)?;
    let number = |it: &DataType| if it.is_numeric() { it.clone() } else { Double };
    let common = wider(&number(call.type_of(0)), &number(call.type_of(1)));
    let call = call.takes_all(&common)?;
    match common {
        Decimal(..) => Err(Error::not_simulated("arithmetic on decimals")),
        Float | Double => call.zips(common, float),
        _ => call.zips(common, whole),
    }
}
