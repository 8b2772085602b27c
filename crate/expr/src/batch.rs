//! Some rows of some columns.

use arrow_buffer::BooleanBuffer;
use partlab_columns::Column;

use crate::ColumnId;

#[derive(Clone)]
pub struct Batch {
    pub columns: Vec<(ColumnId, Column)>,
    pub rows: usize,
}

impl Batch {
    /// Of no columns.
    pub fn new(rows: usize) -> Self {
        Self { columns: Vec::new(), rows }
    }

    /// # Panics
    /// If the plan did not ask for the column.
    pub fn column(&self, id: ColumnId) -> &Column {
        &self.columns.iter().find(|(other, _)| *other == id).expect("a column that the plan asked for").1
    }

    pub fn add(&mut self, id: ColumnId, column: Column) {
        self.columns.push((id, column));
    }

    /// Only the columns that are wanted.
    pub fn only(&self, wanted: impl Fn(ColumnId) -> bool) -> Self {
        Self { columns: self.columns.iter().filter(|(id, _)| wanted(*id)).cloned().collect(), rows: self.rows }
    }

    fn map(&self, rows: usize, pick: impl Fn(&Column) -> Column) -> Self {
        Self { columns: self.columns.iter().map(|(id, column)| (*id, pick(column))).collect(), rows }
    }

    pub fn take(&self, rows: &[u32]) -> Self {
        self.map(rows.len(), |column| column.take(rows))
    }

    pub fn slice(&self, rows: std::ops::Range<usize>) -> Self {
        self.map(rows.len(), |column| column.slice(rows.clone()))
    }

    pub fn filter(self, keep: &BooleanBuffer) -> Self {
        match keep.count_set_bits() {
            rows if rows == self.rows => self,
            rows if self.columns.is_empty() => Self::new(rows),
            _ => self.take(&keep.set_indices_u32().collect::<Vec<_>>()),
        }
    }
}
