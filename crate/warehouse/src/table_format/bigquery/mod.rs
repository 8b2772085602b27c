//! BigQuery: a table is its partitions, each with its rows and the logical bytes of each of its columns.
//!
//! Those totals are kept up at each write, so what a query costs is a sum over partitions and never over rows.

mod definition;
mod partition;
mod partitioning;
mod size;

use std::sync::Arc;

use arrow_buffer::BooleanBuffer;
pub use definition::{ColumnSpec, Dataset, Definition, PARTITION_DATE, PARTITION_TIME, dataset, project_of};
use imbl::OrdMap;
pub use partition::{Partition, Piece};
pub use partitioning::{PartitionId, Partitioning, Unit};
use partlab_columns::time::spell_instant;
use partlab_columns::{Column, Field, Value, spell};
use partlab_report::{
    BigQueryInfo, PartitionInfo, PartitionStep, RowPath, TableFormat, TableInfo, TableKind, TransformStep,
};

use super::Listing;
use crate::{DataFile, FileRows};

#[derive(Clone)]
pub struct BigQueryTable {
    pub definition: Definition,
    pub created: i64,
    pub modified: i64,
    /// Only those that have rows.
    pub partitions: OrdMap<PartitionId, Partition>,
    /// A day since 1970, and how many partitions jobs have modified on it.
    pub modifications: (i64, usize),
}

impl BigQueryTable {
    pub fn new(definition: Definition, now: i64) -> Self {
        Self { definition, created: now, modified: now, partitions: OrdMap::new(), modifications: (0, 0) }
    }

    pub fn fields(&self) -> Vec<Field> {
        self.definition.fields()
    }

    pub fn rows(&self) -> u64 {
        self.partitions.values().map(|it| it.rows).sum()
    }

    pub fn bytes(&self) -> u64 {
        self.partitions.values().map(Partition::bytes).sum()
    }

    /// Empty in a table that is not partitioned.
    pub fn spell(&self, id: PartitionId) -> String {
        self.definition.partitioning.as_ref().map(|it| it.spell(id)).unwrap_or_default()
    }

    pub fn column(&self, partition: &Partition, index: usize) -> Column {
        partition.column(index, &self.definition.columns[index].field.data_type)
    }

    pub fn append(&mut self, id: PartitionId, piece: Arc<Piece>, now: i64) {
        if piece.rows > 0 {
            let name = self.spell(id);
            let partition = self.partitions.entry(id).or_insert_with(|| Partition::new(&name, now));
            partition.add(piece);
            partition.modified = now;
        }
    }

    /// Keeps the rows of a partition whose bits are set.
    pub fn retain_rows(&mut self, id: PartitionId, keep: &BooleanBuffer, now: i64) {
        if let Some(mut rest) = self.partitions.remove(&id).and_then(|it| it.filtered(&self.fields(), keep)) {
            rest.modified = now;
            self.partitions.insert(id, rest);
        }
    }

    /// Replaces each piece, or takes it out.
    pub fn map_pieces<E>(
        &mut self,
        mut map: impl FnMut(PartitionId, &Arc<Piece>) -> Result<Option<Arc<Piece>>, E>,
    ) -> Result<(), E> {
        for (id, partition) in std::mem::take(&mut self.partitions) {
            let pieces =
                partition.pieces().filter_map(|piece| map(id, piece).transpose()).collect::<Result<Vec<_>, E>>()?;
            self.partitions.extend(partition.with(pieces).map(|it| (id, it)));
        }
        Ok(())
    }

    /// The rows and bytes in the streaming buffer, and when the oldest came.
    pub fn buffered(&self) -> Option<(u64, u64, i64)> {
        let pieces = self.partitions.values().flat_map(Partition::pieces);
        pieces
            .filter_map(|it| Some((it.rows as u64, it.bytes(), it.streamed?.0)))
            .reduce(|a, b| (a.0 + b.0, a.1 + b.1, a.2.min(b.2)))
    }

    /// Without the streaming buffer.
    pub fn stored(&self) -> Self {
        let stored =
            |(&id, it): (_, &Partition)| Some((id, it.with(it.pieces().filter(|it| it.streamed.is_none()).cloned())?));
        Self { partitions: self.partitions.iter().filter_map(stored).collect(), ..self.clone() }
    }

    /// A partition's age counts from its end.
    pub fn expiry_of(&self, id: PartitionId) -> Option<i64> {
        let lifetime = self.definition.partition_expiration_ms?.saturating_mul(1000);
        Some(self.definition.partitioning.as_ref()?.keys_of(id)?.end.saturating_add(lifetime))
    }

    /// Takes out the partitions whose time has come, oldest first.
    pub fn expire(&mut self, now: i64) -> Vec<(PartitionId, Partition)> {
        let is_due = |id: &PartitionId| self.expiry_of(*id).is_some_and(|expiry| expiry <= now);
        let due: Vec<_> = self.partitions.keys().copied().take_while(is_due).collect();
        due.into_iter().filter_map(|id| self.partitions.remove_with_key(&id)).collect()
    }

    pub fn listing(&self) -> impl Iterator<Item = Listing> {
        self.partitions.values().map(|it| it.listing().clone())
    }

    fn id_of(&self, dir: &str) -> PartitionId {
        self.definition.partitioning.as_ref().and_then(|it| it.parse_id(dir)).unwrap_or(PartitionId::Whole)
    }

    pub(super) fn read(&self, dir: &str) -> FileRows {
        let (fields, partition) = (self.fields(), &self.partitions[&self.id_of(dir)]);
        let columns = (0..fields.len()).map(|index| self.column(partition, index)).collect();
        FileRows::of(fields, columns, partition.rows as usize)
    }

    pub(super) fn info(&self) -> TableInfo {
        let Definition { partitioning, clustering, partition_expiration_ms, expires, requires_filter, .. } =
            self.definition.clone();
        TableInfo {
            kind: TableKind::Managed,
            table_format: TableFormat::BigQuery,
            partition_by: self.definition.declaration().into_iter().collect(),
            partitions: if partitioning.is_some() { self.partitions.len() } else { 0 },
            exact_bytes: true,
            bigquery: Some(BigQueryInfo {
                unit: partitioning.and_then(|it| it.unit()).map(|unit| unit.name().into()),
                by_ingestion_time: self.definition.is_by_ingestion_time(),
                clustering,
                partition_expiration_ms: partition_expiration_ms.map(|it| it as f64),
                expires: expires.map(spell_instant),
                requires_filter,
            }),
            ..TableInfo::default()
        }
    }

    /// Absent in a table that is not partitioned.
    pub fn partition_info(&self, dir: &str) -> Option<PartitionInfo> {
        let (partitioning, id) = (self.definition.partitioning.as_ref()?, self.id_of(dir));
        let spell = |key: i64| if partitioning.unit().is_some() { spell_instant(key) } else { key.to_string() };
        let (start, end) = partitioning.keys_of(id).map(|keys| (spell(keys.start), spell(keys.end))).unzip();
        let buffered = self.partitions.get(&id)?.pieces().filter(|it| it.streamed.is_some());
        Some(PartitionInfo {
            start,
            end,
            expires: self.expiry_of(id).map(spell_instant),
            buffered_rows: buffered.map(|it| it.rows).sum(),
        })
    }

    pub(super) fn row_path(&self, dir: &str, file: &DataFile, row: &[Value]) -> RowPath {
        let step = |(Field { name, data_type }, partitioning): (Field, &Partitioning)| {
            let written = partitioning.keys_of(self.id_of(dir)).map(|keys| keys.start).into();
            let transform = match partitioning {
                Partitioning::Time { unit, .. } => unit.name().to_lowercase(),
                Partitioning::Range { step, .. } => format!("range[{step}]"),
            };
            PartitionStep {
                column: name,
                value: spell(self.definition.key_place().map_or(&written, |place| &row[place]), &data_type),
                transform: Some(TransformStep { name: transform, stored: Some(dir.into()), hash: None }),
                folder: dir.into(),
            }
        };
        let partition =
            self.definition.key().zip(self.definition.partitioning.as_ref()).map(step).into_iter().collect();
        RowPath {
            partition,
            bucket: None,
            dir: dir.into(),
            name: file.name.to_string(),
            misplaced: false,
            elsewhere: Vec::new(),
        }
    }
}
