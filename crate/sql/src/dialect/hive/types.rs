//! Types as Hive's DDL and CAST write them.

use partlab_columns::decimal::MAX_PRECISION;
use partlab_columns::{DataType, Field};
use partlab_expr::hive::failed;
use partlab_report::{Error, Result};

use crate::syntax::Cursor;

const PLAIN: [(&str, DataType); 13] = [
    ("TINYINT", DataType::TinyInt),
    ("SMALLINT", DataType::SmallInt),
    ("INT", DataType::Int),
    ("INTEGER", DataType::Int),
    ("BIGINT", DataType::BigInt),
    ("BOOLEAN", DataType::Boolean),
    ("FLOAT", DataType::Float),
    ("DOUBLE PRECISION", DataType::Double),
    ("DOUBLE", DataType::Double),
    ("STRING", DataType::String),
    ("BINARY", DataType::Binary),
    ("DATE", DataType::Date),
    ("TIMESTAMP", DataType::Timestamp),
];

pub fn data_type(cursor: &mut Cursor) -> Result<DataType> {
    if let Some(name) = cursor.eat_any(&["UNIONTYPE", "TIMESTAMP WITH LOCAL TIME ZONE", "TIMESTAMPLOCALTZ"]) {
        return Err(Error::not_simulated(format_args!("the type {name}")).at(cursor.last_range()));
    }
    if let Some((_, plain)) = PLAIN.into_iter().find(|(name, _)| cursor.eat(name)) {
        return Ok(plain);
    }
    let start = cursor.range();
    let data_type = match cursor.eat_any(&["DECIMAL", "DEC", "NUMERIC", "VARCHAR", "CHAR", "ARRAY", "MAP", "STRUCT"]) {
        Some("VARCHAR") => length(cursor, "Varchar", 65_535).map(DataType::Varchar),
        Some("CHAR") => length(cursor, "Char", 255).map(DataType::Char),
        Some(kind @ ("ARRAY" | "MAP" | "STRUCT")) => nested(cursor, kind),
        Some(_) => decimal(cursor),
        None => Err(cursor.unexpected("column type")),
    };
    data_type.map_err(|error| error.at(start.union(cursor.last_range())))
}

fn length(cursor: &mut Cursor, name: &str, most: u32) -> Result<u32> {
    cursor.expect("(")?;
    let length = cursor.number()?;
    cursor.expect(")")?;
    if !(1..=most).contains(&length) {
        return Err(failed(format_args!("RuntimeException {name} length {length} out of allowed range [1, {most}]")));
    }
    Ok(length)
}

fn decimal(cursor: &mut Cursor) -> Result<DataType> {
    let (precision, scale) = match if cursor.sees("(") { cursor.bracketed(Cursor::number::<u32>)? } else { vec![10] }[..]
    {
        [precision] => (precision, 0),
        [precision, scale] => (precision, scale),
        _ => return Err(cursor.unexpected("column type")),
    };
    if !(1..=MAX_PRECISION.into()).contains(&precision) {
        Err(failed("IllegalArgumentException Decimal precision out of allowed range [1,38]"))
    } else if scale > precision {
        Err(failed("IllegalArgumentException Decimal scale must be less than or equal to precision"))
    } else {
        Ok(DataType::Decimal(precision as u8, scale as u8))
    }
}

fn nested(cursor: &mut Cursor, kind: &str) -> Result<DataType> {
    cursor.expect("<")?;
    let field = |cursor: &mut Cursor| {
        let name = cursor.name("column name")?.range.of(cursor.tokens.text).trim_matches('`');
        cursor.expect(":")?;
        let field = Field::new(name, cursor.data_type()?);
        cursor.string_after("COMMENT").map(|_| field)
    };
    let nested = match kind {
        "ARRAY" => DataType::array(cursor.data_type()?),
        "MAP" => {
            let key = cursor.data_type()?;
            cursor.expect(",")?;
            DataType::map(key, cursor.data_type()?)
        }
        _ => DataType::Struct(cursor.separated(",", field)?.into()),
    };
    cursor.expect(">").map(|()| nested)
}
