//! Hive's aggregate and window functions.

use std::cmp::Ordering;
use std::rc::Rc;

use partlab_columns::DataType::{self, *};
use partlab_report::Result;

use crate::Function::{self, Window};
use crate::common::window;
use crate::semantics::Definitions;
use crate::{Aggregate, Call, Fold, WindowFunction};

pub const FUNCTIONS: Definitions = &[
    ("count", Function::Aggregate(|call| Ok(of(call, Fold::Count, BigInt)))),
    ("min", Function::Aggregate(|call| extreme(call, Ordering::Less))),
    ("max", Function::Aggregate(|call| extreme(call, Ordering::Greater))),
    ("sum", Function::Aggregate(sum)),
    ("avg", Function::Aggregate(average)),
    ("row_number", Window(|_| Ok((WindowFunction::RowNumber, Int)))),
    ("rank", Window(|_| Ok((WindowFunction::Rank, Int)))),
    ("dense_rank", Window(|_| Ok((WindowFunction::DenseRank, Int)))),
    ("percent_rank", Window(|_| Ok((WindowFunction::PercentRank, Double)))),
    ("cume_dist", Window(|_| Ok((WindowFunction::CumeDist, Double)))),
    ("ntile", Window(|call| window::ntile(call, Int))),
    ("lag", Window(|call| window::shift(call, -1))),
    ("lead", Window(|call| window::shift(call, 1))),
    ("first_value last_value", Window(edge_value)),
];

fn of(call: Call, fold: Fold, data_type: DataType) -> Aggregate {
    Aggregate { fold, non_null_args: call.args.len(), args: call.args, data_type }
}

fn extreme(call: Call, wanted: Ordering) -> Result<Aggregate> {
    let call = call.arity(1..=1)?;
    let data_type = call.type_of(0).clone();
    Ok(of(call, Fold::Extreme(wanted), data_type))
}

fn sum(call: Call) -> Result<Aggregate> {
    let call = call.arity(1..=1)?;
    Ok(match call.type_of(0) {
        whole if whole.is_integer() => {
            of(call, Fold::ExactSum(Rc::new(|(total, _)| Ok(total.map(|it| it as i64).into()))), BigInt)
        }
        _ => of(call.converts(1, &[Double])?, Fold::FloatSum(Rc::new(|(total, _)| Ok(total.into()))), Double),
    })
}

fn average(call: Call) -> Result<Aggregate> {
    Ok(of(
        call.converts(1, &[Double])?,
        Fold::FloatSum(Rc::new(|(total, count)| Ok((total / count as f64).into()))),
        Double,
    ))
}

fn edge_value(call: Call) -> Result<(WindowFunction, DataType)> {
    let call = call.arity(1..=2)?;
    let skips_nulls = call.args.len() == 2 && call.constant(1)?.as_bool().ok_or_else(|| call.wrong_arguments())?;
    window::pick(&call, 0, call.name == "last_value", skips_nulls)
}
