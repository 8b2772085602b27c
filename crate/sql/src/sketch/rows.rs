//! A few rows for a table that a script only imagines.

use partlab_columns::DataType;
use partlab_expr::Semantics;

use super::guess::Guess;

const ROWS: usize = 6;
/// Few enough that each partition or group has several rows.
const DISTINCT_VALUES: usize = 3;

/// As the rows of VALUES, one to a line.
pub fn write(columns: &[Guess], semantics: &dyn Semantics) -> String {
    let row = |row| {
        let cells: Vec<_> = columns.iter().enumerate().map(|(place, it)| cell(it, place, row, semantics)).collect();
        format!("  ({})", cells.join(", "))
    };
    (0..ROWS).map(row).collect::<Vec<_>>().join(",\n")
}

fn cell(
    Guess { field, examples, is_unique, .. }: &Guess,
    place: usize,
    row: usize,
    semantics: &dyn Semantics,
) -> String {
    let last_word = field.name.rsplit('_').next().unwrap_or_default();
    let is_key = *is_unique || place == 0 && last_word == "id";
    let nth = if is_key { row } else { row % DISTINCT_VALUES.max(examples.len() + 1) };
    if let Some(example) = examples.get(nth) {
        return example.clone();
    }
    let first =
        examples.last().and_then(|it| it.parse::<f64>().ok()).unwrap_or(if last_word == "year" { 2022.0 } else { 0.0 });
    let number = (first as i64).saturating_add((nth - examples.len()) as i64 + 1);
    let (day, letter) = (format!("2024-{0:02}-{0:02}", nth + 1), char::from(b'a' + nth as u8));
    let cast = |text: String| format!("CAST({text} AS {})", semantics.type_name(&field.data_type));
    match &field.data_type {
        DataType::Boolean => (nth % 2 == 0).to_string(),
        DataType::Int | DataType::BigInt => number.to_string(),
        DataType::Double => format!("{number}.5"),
        DataType::String if ["dt", "ds"].contains(&last_word) => format!("'{day}'"),
        DataType::String => format!("'{}_{letter}'", last_word.replace(|it: char| !it.is_alphanumeric(), "")),
        DataType::Date => format!("DATE '{day}'"),
        DataType::Timestamp => format!("TIMESTAMP '{day} 0{row}:00:00'"),
        DataType::Array(item) if item.is_text() => format!("split('{letter},z', ',')"),
        other if other.is_numeric() => cast(number.to_string()),
        other if other.is_text() => cast(format!("'{letter}'")),
        _ => "NULL".into(),
    }
}
