//! Orders rows by several keys.

use std::ops::Range;

use arrow_array::Array;

use crate::number::float_order;
use crate::{Column, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SortOrder {
    pub descending: bool,
    pub nulls_first: bool,
}

impl SortOrder {
    pub const ASCENDING: Self = Self::nulls_least(false);

    /// NULL sorts as the least value: first ascending, last descending.
    pub const fn nulls_least(descending: bool) -> Self {
        Self { descending, nulls_first: !descending }
    }
}

/// The numbers of the first `limit` rows in sorted order. Ties keep their order.
///
/// Each key becomes an integer rank. Rows are sorted by the first, then each run of ties by the next.
pub fn sort_rows(keys: &[(Column, SortOrder)], rows: usize, limit: usize) -> Vec<u32> {
    let mut order: Vec<(u64, u32)> = (0..rows as u32).map(|row| (0, row)).collect();
    let mut ties: Vec<Range<usize>> = std::iter::once(0..rows).collect();
    for (column, sort) in keys {
        if let Some(nulls) = column.nulls() {
            ties = refine(&mut order, &ties, limit, &|row| u64::from(nulls.is_valid(row) == sort.nulls_first));
        }
        if !ties.is_empty() {
            let (ranks, nulls, flip) = (ranks(column), column.nulls(), if sort.descending { u64::MAX } else { 0 });
            let rank = |row| if nulls.is_some_and(|nulls| nulls.is_null(row)) { 0 } else { ranks[row] ^ flip };
            ties = refine(&mut order, &ties, limit, &rank);
        }
    }
    order.iter().take(limit).map(|&(_, row)| row).collect()
}

/// Sorts each run by `rank`, and returns the runs that still tie and start before `limit`.
fn refine(
    order: &mut [(u64, u32)],
    runs: &[Range<usize>],
    limit: usize,
    rank: &dyn Fn(usize) -> u64,
) -> Vec<Range<usize>> {
    let mut ties = Vec::new();
    for run in runs {
        let mut entries = &mut order[run.clone()];
        entries.iter_mut().for_each(|entry| entry.0 = rank(entry.1 as usize));
        let wanted = limit.saturating_sub(run.start);
        if wanted < entries.len() / 2 {
            entries = keep_least(entries, wanted);
        }
        entries.sort_unstable();
        let mut start = run.start;
        for tie in entries.chunk_by(|a, b| a.0 == b.0) {
            if tie.len() > 1 && start < limit {
                ties.push(start..start + tie.len());
            }
            start += tie.len();
        }
    }
    ties
}

/// Moves to the front the `wanted` entries of least rank and all that tie with them.
fn keep_least(entries: &mut [(u64, u32)], wanted: usize) -> &mut [(u64, u32)] {
    let edge = entries.select_nth_unstable(wanted).1.0;
    let mut kept = wanted + 1;
    for index in wanted + 1..entries.len() {
        if entries[index].0 == edge {
            entries.swap(kept, index);
            kept += 1;
        }
    }
    &mut entries[..kept]
}

/// Numbers in the same order as the column's values.
fn ranks(column: &Column) -> Vec<u64> {
    let signed = |value: i64| value as u64 ^ 1 << 63;
    match column {
        Column::Bool(array) => array.values().iter().map(u64::from).collect(),
        Column::Int32(array) => array.values().iter().map(|&value| signed(value.into())).collect(),
        Column::Int64(array) => array.values().iter().map(|&value| signed(value)).collect(),
        Column::Float64(array) => array.values().iter().map(|&value| signed(float_order(value))).collect(),
        Column::Decimal(array) if array.values().iter().all(|&value| i64::try_from(value).is_ok()) => {
            array.values().iter().map(|&value| signed(value as i64)).collect()
        }
        Column::Text(text) if text.repeats() => {
            let by_entry = rank_by_sorting((0..text.dictionary.len()).map(|key| text.dictionary.value(key)));
            text.keys.values().iter().map(|&key| by_entry[key as usize]).collect()
        }
        Column::Text(text) => rank_by_sorting((0..column.len()).map(|row| text.get(row))),
        _ => rank_by_sorting::<Value>(column.values()),
    }
}

fn rank_by_sorting<T: Ord>(values: impl Iterator<Item = T>) -> Vec<u64> {
    let mut sorted: Vec<(T, u32)> = values.zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let mut ranks = vec![0; sorted.len()];
    for (tie, rank) in sorted.chunk_by(|a, b| a.0 == b.0).zip(0..) {
        tie.iter().for_each(|&(_, row)| ranks[row as usize] = rank);
    }
    ranks
}
