//! Which rows each row of a window sees.

use std::ops::Range;

use partlab_columns::{Column, DataType, KeyIndex, Value, decimal};
use partlab_expr::Batch;
use partlab_report::{Error, Result};

use super::evaluate_all;
use crate::plan::Window;

/// Rows sorted by a window's partition, then its order.
pub(super) struct Ordered {
    /// For each row, the rows of its partition.
    pub partitions: Vec<Range<u32>>,
    /// For each row, the rows that tie with it.
    pub peers: Vec<Range<u32>>,
}

/// For each row, the run of rows that have its key.
fn runs(key: &[Column], rows: usize) -> Vec<Range<u32>> {
    let mut runs = Vec::with_capacity(rows);
    for run in KeyIndex::default().insert(key, rows).0.chunk_by(|a, b| a == b) {
        runs.resize(runs.len() + run.len(), runs.len() as u32..(runs.len() + run.len()) as u32);
    }
    runs
}

impl Ordered {
    pub fn new(sorted: &Batch, window: &Window) -> Result<Self> {
        let keys = evaluate_all(window.partition_by.iter().chain(window.order_by.iter().map(|(key, _)| key)), sorted)?;
        Ok(Self { partitions: runs(&keys[..window.partition_by.len()], sorted.rows), peers: runs(&keys, sorted.rows) })
    }

    pub fn frames(&self, sorted: &Batch, window: &Window) -> Result<Vec<Range<u32>>> {
        let frame = window.frame;
        let by_distance =
            !frame.by_rows && [frame.start, frame.end].iter().any(|end| end.is_some_and(|offset| offset != 0));
        let places = if by_distance { places(sorted, window)? } else { Vec::new() };
        let edge = |row: usize, offset: Option<i64>, is_end: bool| {
            let (partition, peers) = (&self.partitions[row], &self.peers[row]);
            let side = |rows: &Range<u32>| if is_end { rows.end } else { rows.start };
            match offset {
                None => side(partition),
                Some(offset) if frame.by_rows => (row as i64 + i64::from(is_end))
                    .saturating_add(offset)
                    .clamp(partition.start.into(), partition.end.into())
                    as u32,
                Some(offset) if offset != 0 && places[row].is_finite() => {
                    let wanted = places[row] + offset as f64;
                    let before = |&place: &f64| if is_end { place <= wanted } else { place < wanted };
                    partition.start
                        + places[partition.start as usize..partition.end as usize].partition_point(before) as u32
                }
                Some(_) => side(peers),
            }
        };
        let frame_of = |row| {
            let start = edge(row, frame.start, false);
            start..edge(row, frame.end, true).max(start)
        };
        Ok((0..sorted.rows).map(frame_of).collect())
    }
}

/// Each row's ORDER BY value on a rising scale, with NULL at one end.
fn places(sorted: &Batch, window: &Window) -> Result<Vec<f64>> {
    let unsupported = || Error::not_simulated("a RANGE frame with a distance over anything but one number or date");
    let [(key, order)] = &window.order_by[..] else { return Err(unsupported()) };
    let direction = if order.descending { -1.0 } else { 1.0 };
    let place = |value| match (value, &key.data_type) {
        (Value::Null, _) => Ok(if order.nulls_first { f64::NEG_INFINITY } else { f64::INFINITY }),
        (Value::Int(value), of) if (of.is_integer() || *of == DataType::Date) && value.unsigned_abs() < 1 << 53 => {
            Ok(direction * value as f64)
        }
        (Value::Float(value), _) => Ok(direction * value),
        (Value::Decimal(value), &DataType::Decimal(_, scale)) => Ok(direction * decimal::to_double(value, scale)),
        _ => Err(unsupported()),
    };
    key.evaluate(sorted)?.values().map(place).collect()
}
