//! Hive's arrays, maps and structs.

use partlab_columns::DataType::{self, *};
use partlab_report::Result;

use crate::Function::Scalar;
use crate::common::nested::item_at;
use crate::semantics::Definitions;
use crate::{Call, Expr, Meeting};

pub const FUNCTIONS: Definitions = &[("array", Scalar(array)), ("struct", Scalar(record)), ("[]", Scalar(index))];

fn array(call: Call) -> Result<Expr> {
    let (call, common) = call.unify(Meeting::Branches, |_| true)?;
    let item_type = if common == Null { String } else { common };
    Ok(Expr::array(call.takes_all(&item_type)?.args, item_type))
}

fn record(call: Call) -> Result<Expr> {
    Ok(Expr::record((1..).map(|place| format!("col{place}")).zip(call.arity(1..)?.args).collect()))
}

fn index(call: Call) -> Result<Expr> {
    let DataType::Array(item) = call.type_of(0).clone() else { return Err(call.wrong_arguments()) };
    let types = [call.type_of(0).clone(), Int];
    call.takes(&types)?.with(item_at("[]", |_, index| index.try_into().ok()), (*item).clone())
}
