//! GoogleSQL's types: their names, their ranges, and which of them convert unasked.

use std::ops::Range;

use partlab_columns::DataType::{self, *};
use partlab_columns::Field;
use partlab_columns::time::DAY;
use partlab_report::{Error, Result};

use crate::common::calendar::FIRST_DAY;

pub const NUMERIC: DataType = Decimal(38, 9);
/// The part of BIGNUMERIC's 76 digits that a decimal has room for. A value beyond it is not simulated.
pub const BIGNUMERIC: DataType = Decimal(38, 18);

/// The years 1 to 9999.
pub const MICROS: Range<i64> = FIRST_DAY * DAY..2_932_897 * DAY;

/// Each type's own name comes first.
const NAMES: [(&str, DataType); 11] = [
    ("INT64 INT SMALLINT INTEGER BIGINT TINYINT BYTEINT", BigInt),
    ("FLOAT64 FLOAT", Double),
    ("NUMERIC DECIMAL", NUMERIC),
    ("BIGNUMERIC BIGDECIMAL", BIGNUMERIC),
    ("BOOL BOOLEAN", Boolean),
    ("STRING", String),
    ("BYTES", Binary),
    ("DATE", Date),
    ("DATETIME", DateTime),
    ("TIME", Time),
    ("TIMESTAMP", Timestamp),
];

/// The scalar type of a name in SQL or in the API, if BigQuery has one.
pub fn type_named(word: &str) -> Option<Result<DataType>> {
    let word = word.to_uppercase();
    if ["JSON", "GEOGRAPHY", "INTERVAL", "RANGE"].contains(&&*word) {
        return Some(Err(Error::not_simulated(format_args!("the type {word}"))));
    }
    NAMES.into_iter().find(|(names, _)| names.split(' ').any(|name| name == word)).map(|(_, found)| Ok(found))
}

pub fn name(data_type: &DataType) -> std::string::String {
    match data_type {
        Array(item) => format!("ARRAY<{}>", name(item)),
        Struct(fields) => {
            let field = |it: &Field| format!("{} {}", it.name, name(&it.data_type)).trim_start().to_owned();
            format!("STRUCT<{}>", fields.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        TimeInterval => "INTERVAL".into(),
        _ => {
            let names = NAMES.into_iter().find(|(_, known)| known == data_type).map(|(names, _)| names);
            names.and_then(|names| names.split(' ').next()).unwrap_or("INT64").into()
        }
    }
}

/// A NULL that nothing has given a type is an INT64.
pub fn settled(data_type: &DataType) -> DataType {
    match data_type {
        Null => BigInt,
        Array(item) => DataType::array(settled(item)),
        Struct(fields) => Struct(fields.iter().map(|it| Field::new(&it.name, settled(&it.data_type))).collect()),
        other => other.clone(),
    }
}

pub fn is_time(data_type: &DataType) -> bool {
    matches!(data_type, Date | DateTime | Time | Timestamp)
}

/// The microseconds that a value of 1 stands for.
pub fn tick(data_type: &DataType) -> i64 {
    if *data_type == Date { DAY } else { 1 }
}

pub fn scale(data_type: &DataType) -> u8 {
    data_type.as_decimal().map_or(0, |(_, scale)| scale)
}

/// The same but for the names of fields.
pub fn are_equivalent(a: &DataType, b: &DataType) -> bool {
    match (a, b) {
        (Array(a), Array(b)) => are_equivalent(a, b),
        (Struct(a), Struct(b)) => all_fields(a, b, are_equivalent),
        _ => a == b,
    }
}

fn all_fields(a: &[Field], b: &[Field], test: fn(&DataType, &DataType) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| test(&a.data_type, &b.data_type))
}

pub fn accepts(given: &DataType, wanted: &DataType) -> bool {
    match (given, wanted) {
        (Null, _) | (Int, BigInt) | (BigInt, Decimal(..) | Double) | (Decimal(..), Double) | (Date, DateTime) => true,
        (&NUMERIC, &BIGNUMERIC) => true,
        (Array(item), Array(_)) if **item == Null => true,
        (Struct(given), Struct(wanted)) => all_fields(given, wanted, accepts),
        _ => are_equivalent(given, wanted),
    }
}

pub fn supertype(a: &DataType, b: &DataType) -> Option<DataType> {
    match (a, b) {
        (Struct(first), Struct(second)) if first.len() == second.len() => {
            let field = |(a, b): (&Field, &Field)| Some(Field::new(&a.name, supertype(&a.data_type, &b.data_type)?));
            first.iter().zip(second.iter()).map(field).collect::<Option<_>>().map(Struct)
        }
        _ if accepts(b, a) => Some(a.clone()),
        _ => accepts(a, b).then(|| b.clone()),
    }
}
