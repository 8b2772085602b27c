//! How a table is partitioned. The refusals are in the words of Iceberg's library, which every engine passes on.

use std::sync::Arc;

use partlab_columns::{DataType, Value};
use partlab_layout::transform::{self, Transform};

use super::IcebergTable;

#[derive(Clone, Default)]
pub struct Spec {
    pub id: u32,
    pub fields: Vec<PartitionField>,
}

#[derive(Clone)]
pub struct PartitionField {
    pub source_id: u32,
    pub source_type: DataType,
    pub transform: Transform,
    pub name: String,
}

/// As the specification names it.
fn type_name(data_type: &DataType) -> String {
    match data_type {
        DataType::BigInt => "long".into(),
        DataType::Decimal(precision, scale) => format!("decimal({precision}, {scale})"),
        other => other.to_string(),
    }
}

const FIRST_FIELD_ID: usize = 1000;

impl PartitionField {
    fn described(&self, id: usize) -> String {
        format!("{id}: {}: {}({})", self.name, self.transform, self.source_id)
    }
}

impl Spec {
    pub fn dir(&self, values: &[Value]) -> String {
        let folder = |(field, value): (&PartitionField, _)| {
            transform::folder(&field.name, &field.transform.spell(value, &field.source_type))
        };
        self.fields.iter().zip(values).map(folder).collect::<Vec<_>>().join("/")
    }
}

impl IcebergTable {
    pub fn drop_column(&mut self, place: usize) -> Result<(), String> {
        let id = self.shape.ids[place];
        if let Some((field, number)) =
            self.spec.fields.iter().zip(FIRST_FIELD_ID..).find(|(field, _)| field.source_id == id)
        {
            return Err(format!("Cannot find source column for partition field: {}", field.described(number)));
        } else if self.fields().len() == 1 {
            return Err("Cannot drop the only column in a table".into());
        }
        let shape = Arc::make_mut(&mut self.shape);
        shape.fields.remove(place);
        shape.ids.remove(place);
        Ok(())
    }

    /// Adds a field to the spec of a table that is being created.
    pub fn partition_by(&mut self, column: &str, transform: Transform) -> Result<(), String> {
        let place = self.fields().iter().position(|field| field.name == column);
        let place = place.ok_or_else(|| format!("Cannot find source column: {column}"))?;
        let (source_id, source_type, name) =
            (self.shape.ids[place], self.fields()[place].data_type.clone(), transform.field_name(column));
        let repeats = |other: &&PartitionField| {
            other.source_id == source_id
                && [other.transform, transform].iter().all(|it| Transform::OF_TIME.contains(it))
        };
        match transform {
            Transform::Bucket(0) => return Err("Invalid number of buckets: 0 (must be > 0)".into()),
            Transform::Truncate(0) => return Err("Invalid truncate width: 0 (must be > 0)".into()),
            _ if transform.accepts(&source_type) => {}
            Transform::Identity => {
                return Err(format!("Cannot partition by non-primitive source field: {}", type_name(&source_type)));
            }
            Transform::Bucket(_) => return Err(format!("Cannot bucket by type: {}", type_name(&source_type))),
            Transform::Truncate(_) => return Err(format!("Cannot truncate type: {}", type_name(&source_type))),
            _ => return Err(format!("Cannot partition type {} by {}", type_name(&source_type), transform.name())),
        }
        if transform != Transform::Identity && self.fields().iter().any(|field| field.name == name) {
            return Err(format!("Cannot create partition from name that exists in schema: {name}"));
        } else if self.spec.fields.iter().any(|other| other.name == name) {
            return Err(format!("Cannot use partition name more than once: {name}"));
        }
        let field = PartitionField { source_id, source_type, transform, name };
        if let Some((other, id)) = self.spec.fields.iter().zip(FIRST_FIELD_ID..).find(|(other, _)| repeats(other)) {
            let new = field.described(FIRST_FIELD_ID + self.spec.fields.len());
            return Err(format!("Cannot add redundant partition: {} conflicts with {new}", other.described(id)));
        }
        Arc::make_mut(&mut self.spec).fields.push(field);
        Ok(())
    }
}
