//! Which type two values meet in (`FunctionRegistry.getCommonClass` and its siblings).

use partlab_columns::DataType::{self, *};
use partlab_columns::Field;
use partlab_columns::decimal::MAX_PRECISION;

use crate::Meeting;

/// `TypeInfoUtils.implicitConvertible`, by which a function that is called by reflection finds its method.
pub fn accepts(given: &DataType, wanted: &DataType) -> bool {
    match wanted {
        String | Varchar(_) | Char(_) => given.is_text() || given.is_numeric() || given.is_temporal(),
        Double | Decimal(..) => given.is_text() || given.is_numeric() && (*wanted == Double || !given.is_float()),
        Float => given.as_decimal().is_some(),
        _ => given.is_integer() && given.integer_bits() <= wanted.integer_bits(),
    }
}

/// The wider of two number types.
pub fn wider(a: &DataType, b: &DataType) -> DataType {
    match (a.as_decimal(), b.as_decimal()) {
        _ if a.is_integer() && b.is_integer() => if a.integer_bits() > b.integer_bits() { a } else { b }.clone(),
        (Some((precision_a, scale_a)), Some((precision_b, scale_b))) => {
            let whole = (precision_a - scale_a).max(precision_b - scale_b);
            let scale = scale_a.max(scale_b).min(MAX_PRECISION - whole);
            Decimal(whole + scale, scale)
        }
        _ if *a == Double || *b == Double => Double,
        _ => Float,
    }
}

pub fn common_type(a: &DataType, b: &DataType, meeting: Meeting) -> Option<DataType> {
    let either = |test: fn(&DataType) -> bool| [a, b].into_iter().find(|it| test(it));
    let both = |test: fn(&DataType) -> bool| test(a) && test(b);
    Some(match (a, b) {
        (Null, other) | (other, Null) => other.clone(),
        _ if a == b => a.clone(),
        (Varchar(x), Varchar(y)) => Varchar(*x.max(y)),
        (Char(x), Char(y)) => Char(*x.max(y)),
        (Struct(x), Struct(y)) if x.len() == y.len() => {
            let field =
                |(x, y): (&Field, &Field)| Some(Field::new(&x.name, common_type(&x.data_type, &y.data_type, meeting)?));
            Struct(x.iter().zip(y.iter()).map(field).collect::<Option<_>>()?)
        }
        _ if either(DataType::is_nested).is_some() => return None,
        _ if both(DataType::is_text) => String,
        _ if both(DataType::is_numeric) => wider(a, b),
        _ if both(DataType::is_temporal) => Timestamp,
        _ => match (meeting, either(DataType::is_text), either(DataType::is_temporal)) {
            (Meeting::Comparison, Some(_), Some(temporal)) => temporal.clone(),
            (Meeting::Comparison, ..) if either(|it| matches!(it, Binary | MonthInterval | TimeInterval)).is_none() => {
                Double
            }
            (Meeting::Branches, Some(text), _) if accepts(a, &String) && accepts(b, &String) => text.clone(),
            _ => return None,
        },
    })
}
