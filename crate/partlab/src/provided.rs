//! The tables that exist before any statement: `samples.*` and `uploads.*`. Each is a text table of one file.

use std::sync::Arc;

use partlab_columns::Field;
use partlab_import::{is_json, read_table};
use partlab_report::{Result, TableKind};
use partlab_sql::{Engine, METASTORE, SAMPLES, UPLOADS};
use partlab_warehouse::file_format::{FileFormat, FileKind};
use partlab_warehouse::table_format::hive::{Descriptor, HiveTable};
use partlab_warehouse::{DataFile, Schema, SchemaName, Shape, TableName, Warehouse};

use crate::events;

const EVENTS: &str = "events";

const SAMPLE_FILES: [(&str, &str); 2] =
    [("sales.csv", include_str!("samples/sales.csv")), ("staff.csv", include_str!("samples/staff.csv"))];

pub fn add_schemas(warehouse: &mut Warehouse, now: i64) -> Result<()> {
    for schema in [SAMPLES, UPLOADS] {
        // No LOCATION can spell this, so no statement can reach these files to delete them.
        let location = format!("partlab:/{schema}");
        warehouse.schemas.insert(SchemaName::new(METASTORE, schema), Schema { location, ..Schema::default() });
    }
    let shape = text_shape(events::fields(), b'\t');
    let file = DataFile::generated(&shape, events::ROWS, events::TEXT_BYTES, events::columns);
    put_table(warehouse, TableKind::Sample, &table_name(TableKind::Sample, EVENTS), shape, file, now);
    SAMPLE_FILES
        .iter()
        .try_for_each(|(name, text)| add_table(warehouse, TableKind::Sample, name, text.as_bytes(), now).map(drop))
}

/// `Sales 2024.csv` is the table `sales_2024`. `sales.json`, which may be its schema, is `sales_json`.
pub fn table_name(kind: TableKind, file_name: &str) -> TableName {
    let stem = file_name
        .rsplit_once('.')
        .map(|(stem, _)| stem)
        .filter(|stem| !stem.is_empty() && !is_json(file_name))
        .unwrap_or(file_name)
        .to_lowercase();
    let words: Vec<_> =
        stem.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty()).collect();
    let table = if words.is_empty() { "upload".into() } else { words.join("_") };
    SchemaName::new(METASTORE, if kind == TableKind::Sample { SAMPLES } else { UPLOADS }).table(&table)
}

pub fn add_table(
    warehouse: &mut Warehouse,
    kind: TableKind,
    file_name: &str,
    bytes: &[u8],
    now: i64,
) -> Result<TableName> {
    let (imported, name) = (read_table(file_name, bytes)?, table_name(kind, file_name));
    let shape = text_shape(imported.fields, imported.separator);
    let file = DataFile::trusted(&shape, imported.columns, imported.rows);
    put_table(warehouse, kind, &name, shape, file, now);
    Ok(name)
}

fn text_shape(fields: Vec<Field>, separator: u8) -> Arc<Shape> {
    let mut format = FileFormat::new(FileKind::Text);
    format.properties.insert("field.delim".into(), char::from(separator).into());
    Arc::new(Shape::new(fields, format))
}

fn put_table(
    warehouse: &mut Warehouse,
    kind: TableKind,
    name: &TableName,
    shape: Arc<Shape>,
    file: DataFile,
    now: i64,
) {
    remove_table(warehouse, name);
    let location = location(warehouse, name);
    warehouse.storage.folder_mut(&location).add(file.named("000000_0", None));
    let mut table = HiveTable::new(kind, &location, Descriptor { shape, bucketing: None }, now);
    table.properties.insert("bucketing_version".into(), "2".into());
    warehouse.put(name, table);
}

/// Where an engine counts other bytes than those of the text, and they are known without reading it.
pub fn logical_bytes(engine: Engine, name: &TableName) -> Option<u64> {
    (engine == Engine::BigQuery && *name == table_name(TableKind::Sample, EVENTS)).then_some(events::LOGICAL_BYTES)
}

pub fn remove_table(warehouse: &mut Warehouse, name: &TableName) {
    warehouse.storage.remove_tree(&location(warehouse, name));
    warehouse.remove(name);
}

fn location(warehouse: &Warehouse, name: &TableName) -> String {
    format!("{}/{}", warehouse.schemas[&name.schema].location, name.table)
}
