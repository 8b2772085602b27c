//! A query's rows, in the batches that they came in. Joining those would copy every row of a large table.

use partlab_columns::{Column, DataType, Value};

#[derive(Default)]
pub struct ResultSet {
    /// By which each column's cells print.
    pub types: Vec<DataType>,
    /// Each with the number of the row after its last. Origins, if there are any, are one more column.
    batches: Vec<(usize, Vec<Column>)>,
}

impl ResultSet {
    pub(crate) fn push(&mut self, columns: Vec<Column>, rows: usize) {
        self.batches.extend((rows > 0).then_some((self.row_count() + rows, columns)));
    }

    pub(crate) fn row_count(&self) -> usize {
        self.batches.last().map_or(0, |(end, _)| *end)
    }

    fn cell(&self, column: usize, row: usize) -> Option<Value> {
        let (end, columns) = self.batches.get(self.batches.partition_point(|(end, _)| *end <= row))?;
        columns.get(column).map(|it| it.value(row + it.len() - end))
    }

    pub fn value(&self, column: usize, row: usize) -> Value {
        self.cell(column, row).unwrap_or_default()
    }

    /// If each row is one stored row of the first read: see [`Selection::locate`](crate::Selection::locate).
    pub fn origin(&self, row: usize) -> Option<i64> {
        self.cell(self.types.len(), row)?.as_int()
    }
}
