//! Logical bytes: what BigQuery counts and bills, whatever it really stores.

use partlab_columns::{Column, DataType};

/// BIGNUMERIC is the decimal that has more fraction digits than NUMERIC's.
const NUMERIC_SCALE: u8 = 9;

/// Of a column, or of the field that `path` leads to through its structs and arrays. NULL takes nothing.
pub fn logical_bytes(column: &Column, data_type: &DataType, path: &[usize]) -> u64 {
    let present = (column.len() - column.nulls().map_or(0, |nulls| nulls.null_count())) as u64;
    let without_nulls = || column.take(&column.valid().set_indices_u32().collect::<Vec<_>>());
    match (column, data_type) {
        (Column::Text(_) | Column::Struct(_), _) if column.nulls().is_some() => {
            logical_bytes(&without_nulls(), data_type, path)
        }
        (Column::Text(text), _) => {
            // A binary value has one character for each byte.
            let lengths =
                text.map(|it| if *data_type == DataType::Binary { it.chars().count() } else { it.len() } as u32);
            2 * present + lengths.into_iter().map(u64::from).sum::<u64>()
        }
        (Column::List(list), DataType::Array(item)) => {
            logical_bytes(&list.items.slice(list.offsets[0] as usize..list.offsets[column.len()] as usize), item, path)
        }
        (Column::Struct(parts), DataType::Struct(fields)) => {
            let wanted = (0..fields.len()).filter(|index| path.first().is_none_or(|first| first == index));
            let rest = path.get(1..).unwrap_or_default();
            wanted.map(|index| logical_bytes(&parts.fields[index], &fields[index].data_type, rest)).sum()
        }
        (_, DataType::Boolean) => present,
        (_, DataType::Decimal(_, scale)) => present * if *scale > NUMERIC_SCALE { 32 } else { 16 },
        _ => present * 8,
    }
}
