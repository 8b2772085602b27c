//! Rows as the API takes and gives them: text and JSON to values, and values to `{"f": [{"v": …}]}`.

use base64::Engine as _;
use partlab_columns::time::SECOND;
use partlab_columns::{Column, ColumnBuilder, DataType, Field, Value};
use partlab_expr::Semantics;
use partlab_expr::bigquery::{self, BigQuery};
use partlab_report::{Error, ErrorKind, Result};
use partlab_warehouse::table_format::bigquery::ColumnSpec;
use serde_json::{Value as Json, json};

use crate::connector::bigquery::api_type;

pub struct Rows {
    builders: Vec<ColumnBuilder>,
    pub count: usize,
}

impl Rows {
    pub fn new(schema: &[ColumnSpec]) -> Self {
        Self { builders: schema.iter().map(|column| ColumnBuilder::new(&column.field.data_type)).collect(), count: 0 }
    }

    pub fn push(&mut self, row: &[Value]) {
        self.builders.iter_mut().zip(row).for_each(|(builder, value)| builder.push(value));
        self.count += 1;
    }

    pub fn finish(self) -> Vec<Column> {
        self.builders.into_iter().map(ColumnBuilder::finish).collect()
    }
}

/// Whether the error spoils only its row. Any other stops the statement.
pub fn is_bad_row(error: &Error) -> bool {
    error.kind == ErrorKind::Engine
}

pub fn boolean(text: &str) -> Option<bool> {
    let is_among = |words: [&str; 5]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    is_among(["true", "t", "yes", "y", "1"])
        .then_some(true)
        .or(is_among(["false", "f", "no", "n", "0"]).then_some(false))
}

/// Loads take more spellings than CAST does. Absent if the text is not of the type.
pub fn scalar(text: &str, data_type: &DataType) -> Result<Option<Value>> {
    let cast = |text: &str| match bigquery::parse(text, data_type) {
        Err(error) if is_bad_row(&error) => Ok(None),
        parsed => parsed.map(Some),
    };
    let trimmed = text.trim();
    Ok(match data_type {
        DataType::String => Some(text.into()),
        DataType::Boolean => boolean(trimmed).map(Value::from),
        DataType::BigInt => trimmed.parse::<i64>().ok().map(Value::from),
        DataType::Binary => base64::prelude::BASE64_STANDARD.decode(text).ok().map(|bytes| Value::binary(&bytes)),
        DataType::Timestamp => match trimmed.parse::<f64>() {
            Ok(seconds) => (-62_135_596_800.0..253_402_300_800.0)
                .contains(&seconds)
                .then(|| ((seconds * 1e6).round() as i64).into()),
            Err(_) => cast(&with_dashes_and_seconds(trimmed))?,
        },
        _ => cast(trimmed)?,
    })
}

/// `2018/08/19 12:11` is `2018-08-19 12:11:00`.
fn with_dashes_and_seconds(text: &str) -> String {
    let mut text = text.replacen('/', "-", if text.get(4..5) == Some("/") { 2 } else { 0 });
    let minutes_end =
        text.find(':').map(|colon| colon + 3).filter(|&end| text.get(end..).is_some_and(|rest| !rest.starts_with(':')));
    if let Some(end) = minutes_end {
        text.insert_str(end, ":00");
    }
    text
}

/// The values of one JSON object.
pub fn of_json(json: &Json, schema: &[ColumnSpec], ignores_unknown: bool) -> Result<Vec<Value>> {
    let row = members(json, schema.iter().map(|column| &column.field), ignores_unknown)?;
    for (column, _) in schema.iter().zip(&row).filter(|(_, value)| value.is_null()) {
        if column.default.is_some() && json.get(&column.field.name).is_none() {
            return Err(Error::not_simulated("a loaded or streamed row that leaves out a column with a default value"));
        } else if column.required {
            return Err(Error::engine(format!("Missing required field: {}.", column.field.name)));
        }
    }
    Ok(row)
}

fn members<'a>(json: &Json, fields: impl Iterator<Item = &'a Field>, ignores_unknown: bool) -> Result<Vec<Value>> {
    let fields: Vec<_> = fields.collect();
    let mut given = vec![&Json::Null; fields.len()];
    for (index, (key, value)) in
        json.as_object().ok_or_else(|| Error::engine("Value encountered without start of object"))?.iter().enumerate()
    {
        // Keys mostly come in the schema's order.
        let is_key = |&place: &usize| fields.get(place).is_some_and(|field| field.name.eq_ignore_ascii_case(key));
        match std::iter::once(index).chain(0..fields.len()).find(is_key) {
            Some(place) => given[place] = value,
            None if ignores_unknown => {}
            None => return Err(Error::engine(format!("No such field: {key}."))),
        }
    }
    fields.iter().zip(given).map(|(field, json)| value(json, &field.name, &field.data_type, ignores_unknown)).collect()
}

fn value(json: &Json, name: &str, data_type: &DataType, ignores_unknown: bool) -> Result<Value> {
    let bad = |problem: &str| Err(Error::engine(format!("{problem}: {name}.")));
    match (json, data_type) {
        (Json::Null, DataType::Array(_)) => Ok(Value::List(Vec::new())),
        (Json::Null, _) => Ok(Value::Null),
        (Json::Array(items), DataType::Array(_)) if items.contains(&Json::Null) => {
            bad("Only optional fields can be set to NULL. Field")
        }
        (Json::Array(items), DataType::Array(item)) => {
            items.iter().map(|it| value(it, name, item, ignores_unknown)).collect()
        }
        (_, DataType::Array(_)) => bad("Repeated field must be imported as a JSON array. Field"),
        (Json::Array(_), _) => bad("Array specified for non-repeated field"),
        (Json::Object(_), DataType::Struct(fields)) => members(json, fields.iter(), ignores_unknown).map(Value::List),
        (Json::Object(_), _) => bad("JSON object specified for non-record field"),
        (_, DataType::Struct(_)) => bad("Flat value specified for record field"),
        _ => {
            let text = json.as_str().map_or_else(|| json.to_string(), String::from);
            let is_whole_number = json.is_number() && *data_type == DataType::BigInt;
            let parsed =
                scalar(if is_whole_number { text.strip_suffix(".0").unwrap_or(&text) } else { &text }, data_type)?;
            let wanted = || api_type(data_type).to_lowercase();
            parsed.ok_or_else(|| {
                Error::engine(format!("Could not convert value to {}. Field: {name}; Value: {text}", wanted()))
            })
        }
    }
}

pub fn to_json(row: &[Value], fields: &[Field]) -> Json {
    json!({ "f": row.iter().zip(fields).map(|(value, field)| cell(value, &field.data_type)).collect::<Json>() })
}

fn cell(value: &Value, data_type: &DataType) -> Json {
    let inside = match (value, data_type) {
        (_, DataType::Array(item)) => value.items().iter().map(|it| cell(it, item)).collect(),
        (Value::List(parts), DataType::Struct(fields)) => to_json(parts, fields),
        // Seconds, as Java prints a double: 1.6173648E9.
        (Value::Int(micros), DataType::Timestamp) => {
            partlab_columns::number::spell_double(*micros as f64 / SECOND as f64).into()
        }
        _ => BigQuery.cell(value, data_type).into(),
    };
    json!({ "v": inside })
}
