//! PrestoDB 0.284's types, casts and functions.

mod aggregate;
mod arithmetic;
mod array;
mod cast;
mod cell;
mod collection;
mod comparison;
mod conditional;
mod date;
mod date_text;
mod encoding;
mod joda;
mod lacking;
mod literal;
mod math;
mod pattern;
mod sequence;
mod signature;
mod string;
mod types;
mod window;
mod wording;

use std::sync::LazyLock;

use partlab_columns::{DataType, Value};
use partlab_report::{Cell, Error, Result};
pub use wording::at;

use crate::{Call, Env, Expr, FunctionTable, Meeting, Semantics, common};

pub struct Presto;

static FUNCTIONS: LazyLock<FunctionTable> = LazyLock::new(|| {
    FunctionTable::new(&[
        lacking::FUNCTIONS,
        common::logic::FUNCTIONS,
        aggregate::FUNCTIONS,
        arithmetic::FUNCTIONS,
        array::FUNCTIONS,
        collection::FUNCTIONS,
        comparison::FUNCTIONS,
        conditional::FUNCTIONS,
        date::FUNCTIONS,
        date_text::FUNCTIONS,
        encoding::FUNCTIONS,
        math::FUNCTIONS,
        pattern::FUNCTIONS,
        sequence::FUNCTIONS,
        string::FUNCTIONS,
        window::FUNCTIONS,
    ])
});

impl Semantics for Presto {
    fn functions(&self) -> &FunctionTable {
        &FUNCTIONS
    }

    fn number(&self, text: &str) -> Result<Expr> {
        literal::number(text)
    }

    fn string(&self, text: &str) -> Expr {
        Expr::literal(text, DataType::Varchar(text.chars().count() as u32))
    }

    fn typed_literal(&self, data_type: &DataType, text: Expr, env: &Env) -> Result<Expr> {
        literal::typed(data_type, text, env)
    }

    fn interval(&self, value: Expr, unit: &str, last_unit: Option<&str>) -> Result<Expr> {
        literal::interval(&value, unit, last_unit)
    }

    fn cast(&self, value: Expr, to: &DataType) -> Result<Expr> {
        cast::cast(value, to)
    }

    fn accepts(&self, given: &DataType, wanted: &DataType) -> bool {
        types::accepts(given, wanted)
    }

    fn common_type(&self, a: &DataType, b: &DataType, _: Meeting) -> Option<DataType> {
        types::common_type(a, b)
    }

    fn wrong_arguments(&self, call: &Call) -> Error {
        wording::wrong_arguments(call)
    }

    fn type_name(&self, data_type: &DataType) -> String {
        types::name(data_type)
    }

    fn cell(&self, value: &Value, data_type: &DataType) -> Cell {
        cell::cell(value, data_type)
    }
}
