//! Kernels that fail where Hive's give NULL, and `SAFE.`, which turns a failure back into NULL.

use std::rc::Rc;

use partlab_columns::{Column, DataType, Value};
use partlab_report::{Error, Result};

use super::print::brief;
use crate::kernel::{Row, or_null, spread};
use crate::{Call, Expr, ExprKind, Kernel, Op};

/// A row on which a function failed.
pub struct Failure {
    pub values: Vec<Value>,
    /// The values as a message shows them.
    pub shown: Vec<String>,
}

impl Failure {
    fn of(row: &Row, types: &[DataType]) -> Self {
        let values: Vec<_> = row.values().collect();
        Self { shown: values.iter().zip(types).map(|(value, data_type)| brief(value, data_type)).collect(), values }
    }
}

/// Applies a kernel that gives NULL where it fails, and raises the error of the first such row.
pub fn failing(kernel: Kernel, args: Vec<Expr>, result: DataType, error: impl Fn(Failure) -> Error + 'static) -> Expr {
    let (types, error): (Vec<_>, Box<dyn Fn(_) -> _>) =
        (args.iter().map(|it| it.data_type.clone()).collect(), Box::new(error));
    kernel.or_fails(move |row| error(Failure::of(row, &types))).of(args, result)
}

/// Row by row, for a function that may refuse its arguments in fixed words.
pub fn returns_unless<T: Into<Value>>(
    call: Call,
    result: DataType,
    compute: impl Fn(&Row) -> Result<T, &'static str> + 'static,
) -> Result<Expr> {
    call.returns_or_fails(result, move |row| compute(row).map(Into::into).map_err(Error::engine))
}

/// NULL for each row on which the outermost function fails. A failure in its arguments is still one.
pub fn safe(expr: Expr) -> Expr {
    let ExprKind::Call(Op::Kernel(kernel), args) = &expr.kind else { return expr };
    let (inner, result) = (Rc::clone(kernel), expr.data_type.clone());
    let compute = move |args: &[Column], rows: usize| {
        or_null(&result, rows, &|run| {
            let part = |arg: &Column| if arg.len() == rows { arg.slice(run.clone()) } else { arg.clone() };
            (inner.compute)(&args.iter().map(part).collect::<Vec<_>>(), run.len()).map(|it| spread(&it, run.len()))
        })
    };
    let name = format!("safe.{}", kernel.name);
    let safe = Kernel { name, compute: Box::new(compute), volatile: kernel.volatile, costly: true };
    safe.of(args.clone(), expr.data_type.clone()).at(expr.range)
}
