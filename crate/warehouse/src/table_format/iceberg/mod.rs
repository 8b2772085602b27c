//! Iceberg: a metadata file names a snapshot, whose manifest list names manifests, which name the data files.
//!
//! A folder means nothing to a reader. Each file's partition values and column bounds are in its manifest entry.

mod commit;
mod manifest;
mod spec;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use commit::NewFile;
use imbl::{OrdMap, Vector};
pub use manifest::{Bounds, Entry, Manifest, Operation, Snapshot, Step};
use partlab_columns::{Field, Value, spell};
use partlab_layout::hash;
use partlab_layout::transform::{self, Transform};
use partlab_report::{PartitionStep, Result, RowPath, Scheme, TableFormat, TableInfo, TableKind, TransformStep};
pub use spec::{PartitionField, Spec};

use super::Listing;
use crate::{DataFile, FileRows, Folder, Shape};

#[derive(Clone)]
pub struct IcebergTable {
    pub location: String,
    /// Each field has an id, by which files and partition fields know it whatever it is called by now.
    pub shape: Arc<Shape>,
    pub spec: Arc<Spec>,
    pub format_version: u8,
    pub comment: Option<String>,
    /// By column id.
    pub column_comments: BTreeMap<u32, String>,
    /// Oldest first. The last is current.
    pub snapshots: Vector<Arc<Snapshot>>,
    /// Likewise.
    pub metadata_files: Vector<String>,
    last_column_id: u32,
    last_commit_time: Option<i64>,
    /// The current snapshot's files, by their folder under `data/`.
    folders: OrdMap<Arc<str>, Folder>,
}

impl IcebergTable {
    /// Unpartitioned, and without a metadata file until its first commit.
    pub fn new(location: String, mut shape: Shape) -> Self {
        shape.ids = (1..=shape.fields.len() as u32).collect();
        Self {
            location,
            last_column_id: shape.fields.len() as u32,
            shape: Arc::new(shape),
            spec: Arc::default(),
            format_version: 1,
            comment: None,
            column_comments: BTreeMap::new(),
            snapshots: Vector::new(),
            metadata_files: Vector::new(),
            last_commit_time: None,
            folders: OrdMap::new(),
        }
    }

    pub fn fields(&self) -> &[Field] {
        &self.shape.fields
    }

    /// Where the column of that id stands among the table's.
    pub fn place_of(&self, id: u32) -> Option<usize> {
        self.shape.ids.iter().position(|&other| other == id)
    }

    /// Returns its id, which no dropped column has had.
    pub fn add_column(&mut self, field: Field) -> u32 {
        self.last_column_id += 1;
        let shape = Arc::make_mut(&mut self.shape);
        shape.fields.push(field);
        shape.ids.push(self.last_column_id);
        self.last_column_id
    }

    /// Of the current snapshot, newest first.
    pub fn manifests(&self) -> impl Iterator<Item = &Arc<Manifest>> {
        self.snapshots.last().into_iter().flat_map(|snapshot| &snapshot.manifests)
    }

    pub fn listing(&self) -> impl Iterator<Item = Listing> {
        self.folders.iter().map(|(dir, folder)| Listing { dir: dir.clone(), folder: folder.clone() })
    }

    pub fn data_path(&self, dir: &str, file: &DataFile) -> String {
        format!("{}/data/{dir}{}{}", self.location, if dir.is_empty() { "" } else { "/" }, file.name)
    }

    pub fn metadata_path(&self, name: &str) -> String {
        format!("{}/metadata/{name}", self.location)
    }

    pub fn read(&self, file: &DataFile) -> Result<FileRows> {
        file.read(&self.shape)
    }

    /// As SQL writes a partition field: `region`, `day(ts)`, `bucket(id, 4)`.
    pub fn declaration(&self, field: &PartitionField) -> String {
        let column = self.place_of(field.source_id).map_or("", |place| &self.fields()[place].name);
        match field.transform {
            Transform::Identity => column.into(),
            other => format!(
                "{}({column}{})",
                other.name(),
                other.width().map(|width| format!(", {width}")).unwrap_or_default()
            ),
        }
    }

    pub(super) fn info(&self) -> TableInfo {
        TableInfo {
            kind: TableKind::Managed,
            table_format: TableFormat::Iceberg,
            partition_by: self.spec.fields.iter().map(|field| self.declaration(field)).collect(),
            format: self.shape.format.kind.name().into(),
            location: self.location.clone(),
            partitions: self.folders.keys().filter(|dir| !dir.is_empty()).count(),
            ..TableInfo::default()
        }
    }

    pub(super) fn row_path(&self, dir: &str, file: &DataFile, row: &[Value]) -> RowPath {
        let holds = |manifest: &&Arc<Manifest>| manifest.entries.iter().any(|entry| entry.file.name == file.name);
        let spec = self.manifests().find(holds).map_or(&self.spec, |manifest| &manifest.spec);
        let step = |PartitionField { source_id, transform, name, source_type }: &PartitionField| {
            let place = self.place_of(*source_id)?;
            let (field, value) = (&self.fields()[place], &row[place]);
            let stored = transform.apply_to(value, source_type);
            let hash = match *transform {
                Transform::Bucket(count) => {
                    hash::explain(Scheme::Iceberg, &[(field.clone(), value.clone())], count).ok()
                }
                _ => None,
            };
            // A day is stored as a number too.
            let number = stored.as_int().map(|it| it.to_string()).or_else(|| spell(&stored, source_type));
            Some(PartitionStep {
                column: field.name.clone(),
                value: spell(value, source_type),
                transform: (*transform != Transform::Identity).then(|| TransformStep {
                    name: transform.to_string(),
                    stored: number,
                    hash,
                }),
                folder: transform::folder(name, &transform.spell(&stored, source_type)),
            })
        };
        let partition = spec.fields.iter().filter_map(step).collect();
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
