//! Reads a CSV or TSV file, as people save it, into typed columns.
//!
//! `header` finds the separator and the column names. `body` deals the cells below them into columns of text. `judge`
//! gives each column the narrowest type that keeps all of its values. `stray` notices a row that is plainly not what
//! it was taken for. Nothing is guessed: where two readings differ, the error names the line.

mod body;
mod cells;
mod date;
mod header;
mod judge;
mod lines;
mod number;
mod rows;
mod stray;

pub use lines::is_json;
use partlab_columns::{Column, Field};
use partlab_report::{Error, ErrorKind, Result};

/// The file, its cells and its columns are in memory together, and WebAssembly has 4 GB.
pub const MAX_FILE_BYTES: usize = 300_000_000;
const MAX_COLUMNS: usize = 10_000;

const OTHER_FORMATS: [&str; 8] = ["parquet", "orc", "avro", "xls", "xlsx", "xml", "gz", "zip"];

#[derive(Clone, Debug)]
pub struct Imported {
    pub fields: Vec<Field>,
    pub columns: Vec<Column>,
    pub rows: usize,
    pub separator: u8,
}

/// What is wrong with the row that starts at a byte of the text, and the way out.
struct Fault {
    offset: usize,
    message: String,
}

pub fn read_table(file_name: &str, bytes: &[u8]) -> Result<Imported> {
    check_size(file_name, bytes.len() as u64)?;
    let extension = file_name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if OTHER_FORMATS.iter().any(|other| extension.eq_ignore_ascii_case(other)) {
        return Err(Error::input(format!("{file_name}: Partlab reads CSV and TSV. Save the table as one of those.")));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let located = |Fault { offset, message }| {
        Error::input(format!("{file_name}, line {}: {message}", rows::line_at(bytes, offset)))
    };
    let text = str::from_utf8(bytes).map_err(|error| {
        let message = "this is not UTF-8 text. Save the file as UTF-8 (in Excel, as \"CSV UTF-8\").".into();
        located(Fault { offset: error.valid_up_to(), message })
    })?;
    if is_json(file_name) {
        return Ok(lines::read(text));
    }
    let header = header::find(text).map_err(located)?;
    if header.names.len() > MAX_COLUMNS {
        return Err(past_limit(file_name, &format!("{MAX_COLUMNS} columns"), "Leave some columns out"));
    }
    read_below(&header).map_err(located)
}

/// Lets a caller refuse a file before it reads it.
pub fn check_size(file_name: &str, bytes: u64) -> Result<()> {
    if bytes <= MAX_FILE_BYTES as u64 {
        return Ok(());
    }
    Err(past_limit(file_name, &format!("{} MB for a file", MAX_FILE_BYTES / 1_000_000), "Use a part of its rows"))
}

fn past_limit(file_name: &str, limit: &str, way_out: &str) -> Error {
    Error::new(ErrorKind::Limit, format!("{file_name}: {} {way_out}.", Error::limit(limit)))
}

fn read_below(header: &header::Header) -> Result<Imported, Fault> {
    let mut names = header.unique_names();
    let mut cells = body::read(header)?;
    let rows = cells[0].len();
    // A separator at the end of each line leaves a column with neither a name nor a value.
    while cells.len() > 1 && header.names[cells.len() - 1].is_empty() && cells[cells.len() - 1].is_blank() {
        cells.pop();
        names.pop();
    }
    let in_row = |row: usize, message| Fault { offset: body::offset_of(header, row), message };
    if let Some(message) = stray::second_header(&cells) {
        return Err(in_row(0, message));
    }
    let total_label = stray::total_label(&cells);
    let typed = judge::columns(cells, header.separator)
        .map_err(|(column, doubt)| in_row(doubt.row, format!("in column `{}`, {}", names[column], doubt.message)))?;
    if stray::lacks_header(&header.names, &typed) {
        drop(typed);
        return read_below(&header.made_up());
    }
    if let Some(message) = total_label.and_then(|label| stray::totals(&label, &typed)) {
        return Err(in_row(rows - 1, message));
    }
    let (fields, columns) =
        names.into_iter().zip(typed).map(|(name, typed)| (Field::new(name, typed.data_type), typed.column)).unzip();
    Ok(Imported { fields, columns, rows, separator: header.separator })
}
