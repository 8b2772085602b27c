//! The names of Presto's types, and which turn into which without a CAST (`FunctionAndTypeManager`, `TypeCoercer`).

use partlab_columns::DataType::{self, *};
use partlab_columns::Field;
use partlab_columns::decimal::MAX_PRECISION;

use crate::common::nested::parts_fit;

const LONGEST_CHAR: u32 = 65_536;

/// A field of an anonymous row has the empty name.
pub fn name(data_type: &DataType) -> std::string::String {
    match data_type {
        Null => "unknown".into(),
        Int => "integer".into(),
        Float => "real".into(),
        String => "varchar".into(),
        Binary => "varbinary".into(),
        MonthInterval => "interval year to month".into(),
        TimeInterval => "interval day to second".into(),
        Array(item) => format!("array({})", name(item)),
        Map(key, value) => format!("map({}, {})", name(key), name(value)),
        Struct(fields) => {
            let field = |it: &Field| match it.name.as_str() {
                "" => name(&it.data_type),
                own => format!("\"{own}\" {}", name(&it.data_type)),
            };
            format!("row({})", fields.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        same => same.to_string(),
    }
}

/// A length that passes Java's `int` is no bound.
pub fn varchar(length: u64) -> DataType {
    if length < i32::MAX as u64 { Varchar(length as u32) } else { String }
}

pub fn length_of(data_type: &DataType) -> u64 {
    match *data_type {
        Null => 0,
        Varchar(length) | Char(length) => length.into(),
        _ => i32::MAX as u64,
    }
}

pub fn accepts(given: &DataType, wanted: &DataType) -> bool {
    parts_fit(given, wanted, accepts) || common_type(given, wanted).as_ref() == Some(wanted)
}

pub fn common_type(a: &DataType, b: &DataType) -> Option<DataType> {
    Some(match (a, b) {
        _ if a == b => a.clone(),
        (Null, other) | (other, Null) => other.clone(),
        (Double, other) | (other, Double) if other.is_numeric() => Double,
        (Float, other) | (other, Float) if other.is_numeric() => Float,
        _ if a.is_integer() && b.is_integer() => if a.integer_bits() > b.integer_bits() { a } else { b }.clone(),
        _ if a.is_numeric() => {
            let ((p1, s1), (p2, s2)) = (a.as_decimal()?, b.as_decimal()?);
            Decimal(((p1 - s1).max(p2 - s2) + s1.max(s2)).min(MAX_PRECISION), s1.max(s2))
        }
        (Char(_), other) | (other, Char(_)) if other.is_text() => {
            Char(length_of(a).max(length_of(b)).min(LONGEST_CHAR.into()) as u32)
        }
        _ if a.is_text() && b.is_text() => varchar(length_of(a).max(length_of(b))),
        _ if a.is_temporal() && b.is_temporal() => Timestamp,
        (Array(a), Array(b)) => DataType::array(common_type(a, b)?),
        (Map(a_key, a), Map(b_key, b)) => DataType::map(common_type(a_key, b_key)?, common_type(a, b)?),
        (Struct(a), Struct(b)) if a.len() == b.len() => {
            let field = |(a, b): (&Field, &Field)| {
                Some(Field::new(if a.name == b.name { &a.name } else { "" }, common_type(&a.data_type, &b.data_type)?))
            };
            Struct(a.iter().zip(b.iter()).map(field).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

/// Whether values of the type can be put in order. Maps cannot.
pub fn is_orderable(data_type: &DataType) -> bool {
    match data_type {
        Map(..) => false,
        Array(item) => is_orderable(item),
        Struct(fields) => fields.iter().all(|field| is_orderable(&field.data_type)),
        _ => true,
    }
}
