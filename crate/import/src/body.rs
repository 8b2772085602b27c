//! Deals the rows below the header into columns of text.

use std::borrow::Cow;

use crate::Fault;
use crate::cells::Cells;
use crate::header::Header;
use crate::rows::{Cell, Row};

/// After this many rows the columns take all the room that they seem to need. WebAssembly never gives back the memory
/// that doubling would leave behind.
const ROWS_TO_ESTIMATE_FROM: usize = 4096;

pub fn read<'a>(header: &Header<'a>) -> Result<Vec<Cells<'a>>, Fault> {
    let width = header.names.len();
    let named = header.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    let mut columns = vec![Cells::new(header.text); width];
    let (mut rows, mut row) = (header.rows_below(), Row::default());
    let start = rows.offset;
    while rows.read(&mut row)? {
        if is_empty(&row, width) {
            continue;
        }
        if row.cells.len() < named || row.extent() > width {
            return Err(uneven(&row, named, header));
        }
        if named > 1 && row.cells.iter().zip(&header.names).all(|(cell, name)| cell.text == **name) {
            let message = "the column names appear again, as when two files are joined. Delete this line.".into();
            return Err(Fault { offset: row.offset, message });
        }
        for (place, column) in columns.iter_mut().enumerate() {
            column.push(row.cells.get_mut(place).map(take_value).unwrap_or_default());
        }
        if columns[0].len() == ROWS_TO_ESTIMATE_FROM {
            let row_bytes = (rows.offset - start) / ROWS_TO_ESTIMATE_FROM;
            columns.iter_mut().for_each(|column| column.reserve((header.text.len() - rows.offset) / row_bytes));
        }
    }
    Ok(columns)
}

/// Where a row of the table starts in the text. Only an error asks, so the rows are read again.
pub fn offset_of(header: &Header, wanted: usize) -> usize {
    let (mut rows, mut row, mut seen) = (header.rows_below(), Row::default(), 0);
    while seen <= wanted && matches!(rows.read(&mut row), Ok(true)) {
        seen += usize::from(!is_empty(&row, header.names.len()));
    }
    row.offset
}

/// In a table of one column, `""` is how writers tell a NULL from an empty line.
fn is_empty(row: &Row, width: usize) -> bool {
    row.extent() == 0 && !(width == 1 && row.cells[0].quoted)
}

/// Empty for NULL.
fn take_value<'a>(cell: &mut Cell<'a>) -> Cow<'a, str> {
    if !cell.quoted && matches!(&*cell.text, "\\N" | "NULL" | "null") {
        "".into()
    } else {
        std::mem::take(&mut cell.text)
    }
}

fn uneven(row: &Row, named: usize, header: &Header) -> Fault {
    let way_out = if row.cells.len() < named {
        "Add the missing separators, or delete the line if it is not data".into()
    } else {
        let separator = char::from(header.separator);
        format!("Put quotes around any value that holds {separator:?}, name every column, and delete any title")
    };
    let count = |number: usize, noun: &str| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let (values, names) = (count(row.cells.len(), "value"), count(named, "column"));
    Fault { offset: row.offset, message: format!("this row has {values}, but the header names {names}. {way_out}.") }
}
