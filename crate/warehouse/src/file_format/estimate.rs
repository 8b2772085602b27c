//! A rough size for a file that is not text: a footer, plus the values at a usual rate of compression.

use std::ops::Range;

use arrow_array::Array;
use partlab_columns::Column;

use super::FileKind;
use crate::Shape;

pub fn estimate_size(shape: &Shape, columns: &[Column], rows: Range<usize>) -> u64 {
    // The footers fit what Hive 3.1.3 writes for one int column: 188 bytes for a row of ORC, and 153 for no row and
    // 279 for one of Parquet. It leaves an empty ORC file at 0 bytes.
    let (footer, for_each_column, percent) = match (shape.format.kind, rows.is_empty()) {
        (FileKind::Orc, true) => return 0,
        (FileKind::Orc, false) => (110, 76, 45),
        (FileKind::Parquet, true) => (130, 23, 0),
        (FileKind::Parquet, false) => (130, 146, 75),
        _ => (90, 20, 100),
    };
    let values: u64 = columns.iter().map(|column| plain_size(column, rows.clone())).sum();
    footer + for_each_column * columns.len() as u64 + values * percent / 100
}

fn plain_size(column: &Column, rows: Range<usize>) -> u64 {
    let count = rows.len() as u64;
    match column {
        Column::Bool(_) => count.div_ceil(8),
        Column::Int32(_) => 4 * count,
        Column::Int64(_) | Column::Float64(_) | Column::Decimal(_) => 8 * count,
        Column::Text(text) => {
            let entries = text.dictionary.len() as u64;
            let entry_size = 4 + text.dictionary.value_data().len() as u64 / entries;
            (entry_size * count).min(entry_size * entries + count * u64::from(entries.ilog2() + 1) / 8)
        }
        Column::List(list) => {
            count + plain_size(&list.items, list.offsets[rows.start] as usize..list.offsets[rows.end] as usize)
        }
        Column::Struct(parts) => parts.fields.iter().map(|field| plain_size(field, rows.clone())).sum(),
    }
}
