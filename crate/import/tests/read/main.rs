//! Files in, tables or errors out.

mod errors;
mod shapes;
mod types;

use partlab_columns::spell;
use partlab_import::read_table;

/// The table as lines: `name:type` for each column, then the rows, with `∅` for NULL.
#[track_caller]
fn table(file: &str) -> Vec<String> {
    let imported = read_table("t.csv", file.as_bytes()).unwrap_or_else(|error| panic!("{file:?}: {error}"));
    let header: Vec<_> = imported.fields.iter().map(|field| format!("{}:{}", field.name, field.data_type)).collect();
    let row = |row| {
        let cells = imported.columns.iter().zip(&imported.fields);
        let cells = cells.map(|(column, field)| spell(&column.value(row), &field.data_type).unwrap_or("∅".into()));
        cells.collect::<Vec<_>>().join("|")
    };
    [header.join("|")].into_iter().chain((0..imported.rows).map(row)).collect()
}
