//! Window functions.

use partlab_columns::DataType;
use partlab_report::{Error, Result};

use crate::{Call, Expr, WindowFunction};

type Bound = Result<(WindowFunction, DataType)>;

/// An argument that says how many rows.
pub fn count_at(call: &Call, index: usize) -> Result<u64> {
    if call.args[index].as_literal().is_none() {
        return Err(Error::not_simulated(format_args!("{} with a count that is not a constant", call.name)));
    }
    call.constant(index)?.as_int().and_then(|count| count.try_into().ok()).ok_or_else(|| call.wrong_arguments())
}

pub fn ntile(call: Call, result: DataType) -> Bound {
    let call = call.arity(1..=1)?;
    match count_at(&call, 0)? {
        0 => Err(call.wrong_arguments()),
        tiles => Ok((WindowFunction::Ntile(tiles), result)),
    }
}

/// LEAD if `direction` is 1, and LAG if it is -1.
pub fn shift(call: Call, direction: i64) -> Bound {
    let call = call.arity(1..=3)?;
    let by = direction * if call.args.len() > 1 { count_at(&call, 1)? as i64 } else { 1 };
    let data_type = call.type_of(0).clone();
    let default = call.env.cast(call.args.get(2).cloned().unwrap_or(Expr::null(DataType::Null)), &data_type)?;
    Ok((WindowFunction::Shift { value: call.args[0].clone(), by, default }, data_type))
}

pub fn pick(call: &Call, nth: usize, from_last: bool, skips_nulls: bool) -> Bound {
    Ok((WindowFunction::Pick { value: call.args[0].clone(), nth, from_last, skips_nulls }, call.type_of(0).clone()))
}
