//! Types as Presto's DDL and CAST write them.

use partlab_columns::decimal::MAX_PRECISION;
use partlab_columns::{DataType, Field};
use partlab_expr::presto::at;
use partlab_report::{Error, Fix, Result};

use crate::syntax::Cursor;

const PLAIN: [(&str, DataType); 12] = [
    ("BOOLEAN", DataType::Boolean),
    ("TINYINT", DataType::TinyInt),
    ("SMALLINT", DataType::SmallInt),
    ("INT", DataType::Int),
    ("INTEGER", DataType::Int),
    ("BIGINT", DataType::BigInt),
    ("REAL", DataType::Float),
    ("DOUBLE PRECISION", DataType::Double),
    ("DOUBLE", DataType::Double),
    ("VARBINARY", DataType::Binary),
    ("DATE", DataType::Date),
    ("TIMESTAMP", DataType::Timestamp),
];

const NOT_SIMULATED: [&str; 7] =
    ["TIMESTAMP WITH TIME ZONE", "TIME", "JSON", "UUID", "IPADDRESS", "INTERVAL", "HYPERLOGLOG"];

/// What other engines call Presto's types.
const FOREIGN: [(&str, &str); 6] = [
    ("STRING", "VARCHAR"),
    ("TEXT", "VARCHAR"),
    ("FLOAT", "REAL"),
    ("BINARY", "VARBINARY"),
    ("DATETIME", "TIMESTAMP"),
    ("NUMERIC", "DECIMAL"),
];

pub const UNKNOWN_TYPE: &str = "Unknown type: ";

pub fn data_type(cursor: &mut Cursor) -> Result<DataType> {
    if let Some(name) = cursor.eat_any(&NOT_SIMULATED) {
        return Err(Error::not_simulated(format_args!("the type {name}")).at(cursor.last_range()));
    }
    if let Some((_, plain)) = PLAIN.into_iter().find(|(name, _)| cursor.eat(name)) {
        return Ok(plain);
    }
    let start = cursor.range();
    let numbers =
        |cursor: &mut Cursor| if cursor.sees("(") { cursor.bracketed(Cursor::number::<u32>) } else { Ok(Vec::new()) };
    let data_type = match cursor.eat_any(&["VARCHAR", "CHAR", "DECIMAL", "ARRAY", "MAP", "ROW"]) {
        Some("VARCHAR") => Ok(numbers(cursor)?
            .first()
            .filter(|&&length| length < i32::MAX as u32)
            .map_or(DataType::String, |&it| DataType::Varchar(it))),
        Some("CHAR") => match numbers(cursor)?.first().copied().unwrap_or(1) {
            length @ ..=65_536 => Ok(DataType::Char(length)),
            _ => Err(Error::engine("CHAR length scale must be in range [0, 65536]")),
        },
        Some("DECIMAL") => decimal(&numbers(cursor)?),
        Some("ROW") => Ok(DataType::Struct(
            cursor.bracketed(|it| Ok(Field::new(it.name("<identifier>")?.text, it.data_type()?)))?.into(),
        )),
        Some(kind) => collection(cursor, kind),
        None => {
            let name = cursor.name("<type>")?.range.of(cursor.tokens.text);
            let fix = FOREIGN
                .iter()
                .find(|(foreign, _)| foreign.eq_ignore_ascii_case(name))
                .map(|(_, own)| Fix::replace(start, name, own));
            Err(at(cursor.tokens.text, start, format_args!("{UNKNOWN_TYPE}{name}")).with_fix(fix))
        }
    };
    data_type.map_err(|error| error.at(start.union(cursor.last_range())))
}

fn decimal(numbers: &[u32]) -> Result<DataType> {
    let (precision, scale) =
        (numbers.first().copied().unwrap_or(MAX_PRECISION.into()), numbers.get(1).copied().unwrap_or(0));
    if !(1..=MAX_PRECISION.into()).contains(&precision) {
        Err(Error::engine("DECIMAL precision must be in range [1, 38]"))
    } else if scale > precision {
        Err(Error::engine("DECIMAL scale must be in range [0, precision]"))
    } else {
        Ok(DataType::Decimal(precision as u8, scale as u8))
    }
}

/// In round or in angle brackets.
fn collection(cursor: &mut Cursor, kind: &str) -> Result<DataType> {
    let close = if cursor.eat("<") { ">" } else { cursor.expect("(").map(|()| ")")? };
    let first = cursor.data_type()?;
    let whole = if kind == "ARRAY" {
        DataType::array(first)
    } else {
        DataType::map(first, cursor.expect(",").and_then(|()| cursor.data_type())?)
    };
    cursor.expect(close).map(|()| whole)
}
