//! The bucket of a key given as text.

use partlab_columns::time::{Civil, DAY};
use partlab_columns::{DataType, Field, Value, decimal};
use partlab_report::{Error, HashSteps, Result, Scheme};
use partlab_sql::Engine;
use partlab_warehouse::file_format::parse_scalar;

/// Each column of the key is `TYPE:VALUE`, or `TYPE` for NULL. Binary is written in hexadecimal.
pub fn hash(scheme: Scheme, buckets: u32, key: &[&str]) -> Result<HashSteps> {
    if key.is_empty() {
        return Err(Error::input("A key needs at least one column, such as int:7 or string:Seoul."));
    } else if i32::try_from(buckets).is_err() || buckets == 0 {
        return Err(Error::input(format!("The number of buckets must be from 1 to {}.", i32::MAX)));
    }
    let key = key.iter().map(|column| key_column(column)).collect::<Result<Vec<_>>>()?;
    partlab_layout::hash::explain(scheme, &key, buckets).map_err(|reason| Error::input(format!("{reason}.")))
}

fn key_column(written: &str) -> Result<(Field, Value)> {
    let (type_name, text) = written.split_once(':').map_or((written, None), |(name, text)| (name, Some(text)));
    let data_type = Engine::Hive.parse_type(type_name).ok().filter(|it| !it.is_nested()).ok_or_else(|| {
        Error::input(format!(
            "\"{type_name}\" is not a type of key. Write TYPE:VALUE, as in int:7, string:Seoul or decimal(10,2):1.5."
        ))
    })?;
    let value = text.map(|text| {
        exact_value(text, &data_type)
            .ok_or_else(|| Error::input(format!("\"{text}\" is not exactly a value of type {data_type}.")))
    });
    Ok((Field::new("", data_type.clone()), value.transpose()?.unwrap_or_default()))
}

/// Nothing is rounded, cut or carried over: the hash would then be that of another value.
fn exact_value(text: &str, data_type: &DataType) -> Option<Value> {
    let value = match *data_type {
        DataType::Binary => Value::binary(&hex::decode(text).ok()?),
        DataType::Date => Civil::parse(text).filter(|it| it.time_fields == 0)?.strict()?.div_euclid(DAY).into(),
        DataType::Timestamp => Civil::parse(text).filter(Civil::fits_micros)?.strict()?.into(),
        _ => parse_scalar(text, data_type).ok()?,
    };
    let is_exact = match (&value, data_type) {
        (Value::Null, _) => false,
        (Value::Decimal(_), &DataType::Decimal(_, scale)) => {
            let finer = |extra| decimal::parse(text, scale + extra);
            (1..=decimal::MAX_PRECISION).map_while(finer).all(|digits| digits % 10 == 0)
        }
        (Value::Text(kept), DataType::Varchar(_) | DataType::Char(_)) => {
            kept.trim_end_matches(' ') == text.trim_end_matches(' ')
        }
        _ => !(data_type.is_integer() && text.contains('.')),
    };
    is_exact.then_some(value)
}
