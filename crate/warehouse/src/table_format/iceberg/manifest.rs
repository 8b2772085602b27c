//! Snapshots, manifests and their entries, and the three tests by which a scan skips files.

use std::collections::BTreeMap;
use std::sync::Arc;

use imbl::Vector;
use partlab_columns::{Column, Value};
use partlab_layout::domain::Domain;

use super::Spec;
use crate::DataFile;

pub struct Snapshot {
    pub id: i64,
    pub parent_id: Option<i64>,
    /// Microseconds since 1970.
    pub time: i64,
    pub operation: Operation,
    pub manifest_list: String,
    /// Newest first.
    pub manifests: Vector<Arc<Manifest>>,
    /// Such as `added-records`.
    pub summary: Vec<(&'static str, u64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Append,
    Overwrite,
    Delete,
}

impl Operation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Append => "append",
            Self::Overwrite => "overwrite",
            Self::Delete => "delete",
        }
    }
}

pub struct Manifest {
    pub name: String,
    pub spec: Arc<Spec>,
    pub snapshot_id: i64,
    /// The live ones. They were all added by this manifest's snapshot, unless it deleted some others.
    pub entries: Vec<Arc<Entry>>,
    pub deleted_files: usize,
    /// For each partition field, over all the entries. The manifest list holds these.
    pub partitions: Vec<Bounds>,
}

pub struct Entry {
    /// Under `data/`.
    pub dir: Arc<str>,
    pub file: DataFile,
    pub partition: Vec<Value>,
    /// By column id. Arrays, maps and structs have none.
    pub columns: BTreeMap<u32, Bounds>,
}

#[derive(Clone)]
pub struct Bounds {
    /// Absent if every value is NULL.
    pub range: Option<(Value, Value)>,
    pub nulls: u64,
    pub nans: u64,
}

/// Text bounds keep this many characters (`write.metadata.metrics.default`).
const BOUND_LENGTH: usize = 16;

impl Bounds {
    pub fn of(column: &Column) -> Self {
        let nans = match column {
            Column::Float64(values) => values.iter().flatten().filter(|value| value.is_nan()).count() as u64,
            _ => 0,
        };
        Self { range: column.bounds(), nulls: column.nulls().map_or(0, |nulls| nulls.null_count() as u64), nans }
    }

    /// Cuts long text, rounding the upper bound up.
    pub(super) fn truncated(mut self) -> Self {
        if let Some((Value::Text(least), Value::Text(most))) = &mut self.range {
            *least = least.chars().take(BOUND_LENGTH).collect();
            let kept: Vec<char> = most.chars().take(BOUND_LENGTH + 1).collect();
            let raised =
                |place: usize| Some(kept[..place].iter().copied().chain([(kept[place]..=char::MAX).nth(1)?]).collect());
            if let Some(upper) = (0..BOUND_LENGTH).rev().filter(|_| kept.len() > BOUND_LENGTH).find_map(raised) {
                *most = upper;
            }
        }
        self
    }

    fn may_match(&self, domain: &Domain) -> bool {
        self.nans > 0
            || domain.has_null && self.nulls > 0
            || self.range.as_ref().is_some_and(|(least, most)| domain.overlaps(least, most))
    }
}

/// Where a scan finds that a file cannot match.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// The manifest's range of partition values rules all its files out, so it is not opened.
    Manifest,
    Partition,
    ColumnBounds,
}

impl Manifest {
    /// For each partition field, its least and greatest value as a folder would have them.
    pub fn spelled_ranges(&self) -> impl Iterator<Item = (Option<String>, Option<String>)> {
        self.spec.fields.iter().zip(&self.partitions).map(|(field, bounds)| {
            let spell = |value| field.transform.spell(value, &field.source_type);
            bounds.range.as_ref().map(|(least, most)| (spell(least), spell(most))).unzip()
        })
    }

    /// For each entry, the step that skips it, if one does. `domains` are by column id.
    pub fn prune(&self, domains: &BTreeMap<u32, Domain>) -> Vec<Option<Step>> {
        let fields = self.spec.fields.iter().enumerate();
        let projected = fields.filter_map(|(place, it)| {
            Some((place, it.transform.project(domains.get(&it.source_id)?, &it.source_type)))
        });
        let projected: Vec<_> = projected.collect();
        let is_opened = projected.iter().all(|(place, domain)| self.partitions[*place].may_match(domain));
        let step = |entry: &Arc<Entry>| {
            if !is_opened {
                Some(Step::Manifest)
            } else if !projected.iter().all(|(place, domain)| domain.contains(&entry.partition[*place])) {
                Some(Step::Partition)
            } else {
                let rules_out = |(id, domain)| entry.columns.get(id).is_some_and(|bounds| !bounds.may_match(domain));
                domains.iter().any(rules_out).then_some(Step::ColumnBounds)
            }
        };
        self.entries.iter().map(step).collect()
    }
}
