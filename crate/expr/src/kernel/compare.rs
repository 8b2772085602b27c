//! Compares two columns of one type.

use arrow_buffer::{BooleanBuffer, NullBuffer};
use partlab_columns::Column;
use partlab_columns::number::float_order;

use super::spread;
use crate::Comparison;

pub fn compare(comparison: Comparison, args: &[Column], rows: usize) -> Column {
    let (comparison, left, right) = match args {
        [left, right] if left.len() == rows => (comparison, left, right),
        _ => (comparison.flipped(), &args[1], &args[0]),
    };
    let holds = match (left, right) {
        (Column::Int32(a), Column::Int32(b)) => slices(comparison, a.values(), b.values(), |value| value),
        (Column::Int64(a), Column::Int64(b)) => slices(comparison, a.values(), b.values(), |value| value),
        (Column::Float64(a), Column::Float64(b)) => slices(comparison, a.values(), b.values(), float_order),
        (Column::Decimal(a), Column::Decimal(b)) => slices(comparison, a.values(), b.values(), |value| value),
        _ => {
            let last = right.len().saturating_sub(1);
            let order = |row: usize| match (left, right) {
                (Column::Text(a), Column::Text(b)) => a.get(row).cmp(b.get(row.min(last))),
                _ => left.value(row).cmp(&right.value(row.min(last))),
            };
            slices(comparison, &(0..rows).map(|row| order(row) as i32).collect::<Vec<_>>(), &[0], |sign| sign)
        }
    };
    let right = right.nulls().map(|_| spread(right, rows));
    let nulls = NullBuffer::union(left.nulls(), right.as_ref().and_then(Column::nulls));
    match nulls {
        Some(nulls) if comparison == Comparison::Same => {
            let either_valid =
                right.map_or_else(|| BooleanBuffer::new_set(rows), |right| &left.valid() | &right.valid());
            Column::from_bits(&(&holds & nulls.inner()) | &!&either_valid, None)
        }
        nulls => Column::from_bits(holds, nulls),
    }
}

fn slices<T: Copy, K: Ord + Copy>(
    comparison: Comparison,
    left: &[T],
    right: &[T],
    key: impl Fn(T) -> K + Copy,
) -> BooleanBuffer {
    use Comparison::*;
    let holds = match comparison {
        Equal | NotEqual | Same => bits(left, right, |a, b| key(a) == key(b)),
        Less | GreaterOrEqual => bits(left, right, |a, b| key(a) < key(b)),
        Greater | LessOrEqual => bits(left, right, |a, b| key(a) > key(b)),
    };
    if matches!(comparison, NotEqual | GreaterOrEqual | LessOrEqual) { !&holds } else { holds }
}

fn bits<T: Copy>(left: &[T], right: &[T], test: impl Fn(T, T) -> bool) -> BooleanBuffer {
    // A byte for each row first: that loop is vectorised, and one multiplication then packs eight bytes into bits.
    let mut flags: Vec<u8> = match right {
        &[constant] => left.iter().map(|&value| u8::from(test(value, constant))).collect(),
        _ => left.iter().zip(right).map(|(&a, &b)| u8::from(test(a, b))).collect(),
    };
    flags.resize(left.len().next_multiple_of(8), 0);
    let pack = |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    BooleanBuffer::new(flags.as_chunks().0.iter().map(pack).collect::<Vec<_>>().into(), 0, left.len())
}
