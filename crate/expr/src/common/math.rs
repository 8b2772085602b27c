//! Functions of doubles, as Java's `Math` has them.

use partlab_columns::DataType::Double;
use partlab_report::Result;

use crate::{Call, Expr};

pub fn real(call: Call, compute: fn(f64) -> f64) -> Result<Expr> {
    call.takes(&[Double])?.maps(Double, move |x| Some(compute(x)))
}

pub fn power(call: Call) -> Result<Expr> {
    // Unlike C, Java has no answer for 1 to a power that is not finite.
    let compute = |x: f64, y: f64| Some(if x.abs() == 1.0 && !y.is_finite() { f64::NAN } else { x.powf(y) });
    call.takes(&[Double, Double])?.zips(Double, compute)
}
