//! A commit: new manifests, a manifest list, a snapshot and a metadata file. Every name in it derives from the table
//! and the commit's number.

use std::collections::BTreeSet;
use std::sync::Arc;

use partlab_columns::time::SECOND;
use partlab_columns::{Column, Random, Value, seed_of};
use partlab_report::Write;

use super::{Bounds, Entry, IcebergTable, Manifest, Operation, PartitionField, Snapshot, Spec};
use crate::DataFile;

/// A named file, and its values under the current spec.
pub struct NewFile {
    pub partition: Vec<Value>,
    pub file: DataFile,
}

impl IcebergTable {
    /// The same for the same `purpose` until the next commit.
    pub fn random(&self, purpose: &str) -> Random {
        Random::new(seed_of(&format!(
            "{} {} {} {purpose}",
            self.location,
            self.metadata_files.len(),
            self.snapshots.len()
        )))
    }

    /// Writes a metadata file for a change that adds no snapshot.
    pub fn commit_metadata(&mut self, now: i64) {
        self.last_commit_time = Some(self.next_commit_time(now));
        let name = format!("{:05}-{}.metadata.json", self.metadata_files.len(), self.random("metadata").uuid());
        self.metadata_files.push_back(name);
    }

    /// Takes back the creation of a new table, so that its first metadata file has its first snapshot.
    pub fn join_next_commit(&mut self) {
        self.metadata_files.clear();
        self.last_commit_time = None;
    }

    /// Each commit is later than the one before, though the clock stands still.
    fn next_commit_time(&self, now: i64) -> i64 {
        self.last_commit_time.map_or(now, |last| now.max(last + SECOND))
    }

    /// Adds files and removes those of the given names, in one snapshot.
    pub fn commit(&mut self, added: Vec<NewFile>, removed: &BTreeSet<Arc<str>>, now: i64) -> Write {
        let mut random = self.random("snapshot");
        let (id, uuid) = ((random.bits(31) << 32 | random.bits(32)) as i64, random.uuid());
        let mut names = (0..).map(|number| format!("{uuid}-m{number}.avro"));
        let mut manifest = |spec: &Arc<Spec>, entries, deleted_files| {
            Arc::new(Manifest::new(names.next().unwrap_or_default(), spec, id, entries, deleted_files))
        };
        let added: Vec<_> = added.into_iter().map(|file| Arc::new(self.entry(file))).collect();
        let newest = (!added.is_empty()).then(|| manifest(&self.spec, added.clone(), 0));
        let (mut manifests, mut gone) =
            (self.snapshots.last().map(|it| it.manifests.clone()).unwrap_or_default(), Vec::new());
        if !removed.is_empty() {
            manifests.retain(|old| !old.entries.is_empty());
            for old in
                manifests.iter_mut().filter(|old| old.entries.iter().any(|entry| removed.contains(&entry.file.name)))
            {
                let (deleted, kept): (Vec<_>, Vec<_>) =
                    old.entries.iter().cloned().partition(|entry| removed.contains(&entry.file.name));
                *old = manifest(&old.spec, kept, deleted.len());
                gone.extend(deleted);
            }
        }
        newest.into_iter().for_each(|newest| manifests.push_front(newest));
        let write = self.relist(&added, &gone, removed);
        let snapshot = Snapshot {
            id,
            parent_id: self.snapshots.last().map(|parent| parent.id),
            time: self.next_commit_time(now),
            operation: if gone.is_empty() {
                Operation::Append
            } else if added.is_empty() {
                Operation::Delete
            } else {
                Operation::Overwrite
            },
            manifest_list: format!("snap-{id}-1-{uuid}.avro"),
            manifests,
            summary: self.summary(&added, &gone),
        };
        self.snapshots.push_back(Arc::new(snapshot));
        self.commit_metadata(now);
        write
    }

    fn entry(&self, NewFile { partition, file }: NewFile) -> Entry {
        let rows = file.stored();
        let columns =
            self.shape.ids.iter().zip(self.fields()).enumerate().filter(|(_, (_, field))| !field.data_type.is_nested());
        let columns =
            columns.map(|(place, (&id, _))| (id, Bounds::of(&rows.column(place, 0..rows.len())).truncated())).collect();
        Entry { dir: self.spec.dir(&partition).into(), file, partition, columns }
    }

    fn relist(&mut self, added: &[Arc<Entry>], gone: &[Arc<Entry>], removed: &BTreeSet<Arc<str>>) -> Write {
        let dirs = |entries: &[Arc<Entry>]| entries.iter().map(|entry| entry.dir.clone()).collect::<BTreeSet<_>>();
        let written: Vec<_> = dirs(added).into_iter().filter(|dir| !dir.is_empty()).collect();
        let mut write = Write {
            rows: added.iter().map(|entry| entry.file.rows).sum(),
            files_added: added.len(),
            files_removed: gone.len(),
            partitions_written: written.len(),
            partitions_added: written.iter().filter(|dir| !self.folders.contains_key(*dir)).count(),
            ..Write::default()
        };
        added.iter().for_each(|entry| self.folders.entry(entry.dir.clone()).or_default().add(entry.file.clone()));
        for dir in dirs(gone) {
            self.folders[&dir].retain(|name| !removed.contains(name));
            if self.folders[&dir].file_count() == 0 {
                self.folders.remove(&dir);
                write.partitions_removed += usize::from(!dir.is_empty());
            }
        }
        write
    }

    /// `SnapshotSummary`, without the sizes, which are estimates here. A count of changes that is 0 is left out.
    fn summary(&self, added: &[Arc<Entry>], gone: &[Arc<Entry>]) -> Vec<(&'static str, u64)> {
        let rows = |entries: &[Arc<Entry>]| entries.iter().map(|entry| entry.file.rows).sum();
        let changed: BTreeSet<_> = added.iter().chain(gone).map(|entry| &entry.partition).collect();
        let changes = [
            ("added-data-files", added.len() as u64),
            ("deleted-data-files", gone.len() as u64),
            ("added-records", rows(added)),
            ("deleted-records", rows(gone)),
            ("changed-partition-count", changed.len() as u64),
        ];
        let totals = [
            ("total-records", self.folders.values().map(|folder| folder.rows()).sum()),
            ("total-data-files", self.folders.values().map(|folder| folder.file_count() as u64).sum()),
            ("total-delete-files", 0),
            ("total-position-deletes", 0),
            ("total-equality-deletes", 0),
        ];
        changes.into_iter().filter(|(_, count)| *count > 0).chain(totals).collect()
    }
}

impl Manifest {
    fn new(name: String, spec: &Arc<Spec>, snapshot_id: i64, entries: Vec<Arc<Entry>>, deleted_files: usize) -> Self {
        let bounds = |(place, field): (usize, &PartitionField)| {
            let values = entries.iter().map(|entry| entry.partition[place].clone());
            Bounds::of(&Column::from_values(&field.transform.result_type(&field.source_type), values))
        };
        Self {
            partitions: spec.fields.iter().enumerate().map(bounds).collect(),
            name,
            spec: spec.clone(),
            snapshot_id,
            entries,
            deleted_files,
        }
    }
}
