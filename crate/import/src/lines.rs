//! JSON is kept as its lines, for SQL's JSON functions and for BigQuery's load jobs to read.

use partlab_columns::{Column, DataType, Field, Value};

use crate::Imported;

pub fn is_json(file_name: &str) -> bool {
    let extension = file_name.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["json", "jsonl", "ndjson"].iter().any(|json| extension.eq_ignore_ascii_case(json))
}

pub fn read(text: &str) -> Imported {
    let column =
        Column::from_values(&DataType::String, text.lines().filter(|it| !it.trim().is_empty()).map(Value::from));
    Imported {
        fields: vec![Field::new("line", DataType::String)],
        rows: column.len(),
        columns: vec![column],
        separator: 1,
    }
}
