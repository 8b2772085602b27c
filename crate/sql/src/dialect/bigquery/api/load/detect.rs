//! `autodetect`: the schema that a file's first 500 rows suggest.

use partlab_columns::{DataType, Field};
use partlab_report::{Error, Result};
use serde_json::{Map, Value as Json};

use super::super::object::Object;
use super::super::rows;
use super::csv::{Cell, Syntax};
use super::{CsvOptions, File};

const SAMPLE_ROWS: usize = 500;

fn no_schema() -> Error {
    Error::engine("Error while reading data, error message: Schema has no fields.")
}

fn type_of(text: &str) -> DataType {
    let (text, is) = (text.trim(), |data_type: &DataType| matches!(rows::scalar(text, data_type), Ok(Some(_))));
    let candidates = match text.contains(|it: char| it.is_ascii_digit()) {
        true => &[DataType::BigInt, DataType::Double, DataType::Date, DataType::Time, DataType::Timestamp][..],
        false => &[DataType::Boolean],
    };
    // A day with slashes and no time reads as a TIMESTAMP, but is not detected as one.
    let suits = |data_type: &&DataType| is(data_type) && (**data_type != DataType::Timestamp || text.contains(':'));
    candidates.iter().find(suits).cloned().unwrap_or(DataType::String)
}

fn widest(a: DataType, b: DataType) -> DataType {
    use DataType::*;
    match (a, b) {
        (a, b) if a == b => a,
        (BigInt | Double, BigInt | Double) => Double,
        (Date | Timestamp, Date | Timestamp) => Timestamp,
        _ => String,
    }
}

/// Also settles the delimiter, and the rows to skip.
pub fn csv(file: &File, options: &mut CsvOptions, job: Object) -> Result<Vec<Field>> {
    options.syntax.quoted_newlines = true;
    let sample = |syntax: Syntax| -> Vec<Vec<Cell>> {
        let records = syntax.records(file.text()).skip(options.skipped_rows.saturating_sub(1));
        records.filter_map(|(_, record)| record.ok().filter(|cells| !cells.is_empty())).take(SAMPLE_ROWS).collect()
    };
    if job.get("fieldDelimiter").is_none() {
        let least_width = |&delimiter: &&str| sample(Syntax { delimiter, ..options.syntax }).iter().map(Vec::len).min();
        options.syntax.delimiter = ["|", "\t", ","].into_iter().max_by_key(least_width).unwrap_or(",");
    }
    let records = sample(options.syntax);
    let (first, rest) = records.split_first().ok_or_else(no_schema)?;
    let types = |records: &[Vec<Cell>]| -> Vec<DataType> {
        let column = |place: usize| {
            let cells = records.iter().filter_map(|cells| cells.get(place));
            let values = cells.filter(|cell| !cell.text.is_empty() && cell.text != options.null_marker);
            values.map(|cell| type_of(&cell.text)).reduce(widest).unwrap_or(DataType::String)
        };
        (0..records.iter().map(Vec::len).max().unwrap_or(first.len())).map(column).collect()
    };
    // A name such as `n` or `y` is also a way to write a boolean.
    let is_name = |cell: &Cell| matches!(type_of(&cell.text), DataType::String | DataType::Boolean);
    let differs = |(cell, below): (&Cell, &DataType)| {
        !cell.text.is_empty() && *below != DataType::String && type_of(&cell.text) != *below
    };
    let has_header = job.count("skipLeadingRows")? != Some(0)
        && first.iter().all(is_name)
        && first.iter().zip(&types(rest)).any(differs);
    let data_types = types(if has_header || options.skipped_rows > 0 { rest } else { &records });
    options.skipped_rows = options.skipped_rows.max(has_header.into());
    let field = |(place, data_type): (usize, DataType)| {
        let header = first.get(place).map(|cell| cell.text.trim()).filter(|name| has_header && !name.is_empty());
        Field::new(header.map_or_else(|| made_up_name(&data_type, place), column_name), data_type)
    };
    Ok(data_types.into_iter().enumerate().map(field).collect())
}

fn made_up_name(data_type: &DataType, place: usize) -> String {
    match data_type {
        DataType::BigInt => format!("int64_field_{place}"),
        DataType::Boolean => format!("bool_field_{place}"),
        other => format!("{other}_field_{place}"),
    }
}

fn column_name(header: &str) -> String {
    let start = header.starts_with(|first: char| first.is_ascii_digit()).then_some('_');
    start.into_iter().chain(header.chars().map(|it| if it.is_alphanumeric() { it } else { '_' })).collect()
}

pub fn json(file: &File) -> Result<Vec<Field>> {
    let lines: Vec<_> = file.json_lines().take(SAMPLE_ROWS).filter_map(|(_, line)| line.ok()).collect();
    if lines.first().is_some_and(Json::is_array) {
        return Err(Error::engine("Failed to parse JSON: No object found when new array is started."));
    }
    Some(members(&lines.iter().collect::<Vec<_>>())).filter(|fields| !fields.is_empty()).ok_or_else(no_schema)
}

fn members(objects: &[&Json]) -> Vec<Field> {
    let (mut places, mut seen) = (hashbrown::HashMap::new(), Vec::<(&String, Vec<&Json>)>::new());
    for (key, value) in objects.iter().filter_map(|object| object.as_object()).flat_map(Map::iter) {
        let place = *places.entry(key.to_lowercase()).or_insert(seen.len());
        if place == seen.len() {
            seen.push((key, Vec::new()));
        }
        seen[place].1.push(value);
    }
    let field = |(name, values): (&String, Vec<&Json>)| {
        let items: Vec<_> = values.iter().filter_map(|value| value.as_array()).flatten().collect();
        Field::new(
            name,
            if values.iter().any(|value| value.is_array()) {
                DataType::array(json_type(&items))
            } else {
                json_type(&values)
            },
        )
    };
    seen.into_iter().map(field).collect()
}

fn json_type(values: &[&Json]) -> DataType {
    let fields = members(values);
    let scalar = |value: &&Json| match value {
        Json::Null => None,
        Json::String(text) => Some(type_of(text)),
        other => Some(type_of(&other.to_string())),
    };
    match fields.is_empty() {
        true => values.iter().filter_map(scalar).reduce(widest).unwrap_or(DataType::String),
        false => DataType::Struct(fields.into()),
    }
}
