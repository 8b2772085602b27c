//! The table or database that a statement names.

use partlab_report::{Error, Range, Result, TableKind};
use partlab_warehouse::table_format::Table;
use partlab_warehouse::table_format::hive::HiveTable;
use partlab_warehouse::{Relation, Schema, SchemaName, TableName};

use super::wording::coded;
use crate::statement::Statement;
use crate::syntax::{Cursor, Name, whole_range};
use crate::{METASTORE, SAMPLES, UPLOADS, suggest};

pub struct Named {
    pub name: TableName,
    pub parts: Vec<Name>,
}

impl Named {
    pub fn read(statement: &Statement, cursor: &mut Cursor) -> Result<Self> {
        let parts = cursor.dotted_name("table name")?;
        Ok(Self {
            name: statement.dialect.resolve(&parts, statement.session().schema.as_ref(), statement.env.source)?,
            parts,
        })
    }

    pub fn range(&self) -> Range {
        whole_range(&self.parts)
    }

    /// As typed, in lower case.
    pub fn written(&self) -> String {
        self.parts.iter().map(|part| &*part.text).collect::<Vec<_>>().join(".")
    }

    pub fn qualified(&self) -> String {
        format!("{}.{}", self.name.schema.schema, self.name.table)
    }

    /// Each kind of statement has its own words for a table that is missing.
    pub fn relation_or(&self, statement: &Statement, missing: Error) -> Result<Relation> {
        let fix = || statement.table_fix(&self.name, &self.parts, std::iter::empty());
        statement.warehouse().relation(&self.name).cloned().ok_or_else(|| missing.at(self.range()).with_fix(fix()))
    }

    pub fn relation(&self, statement: &Statement) -> Result<Relation> {
        self.relation_or(statement, coded(10001, format_args!("Table not found {}", self.written())))
    }

    /// A copy of the table to change, or `if_view`.
    pub fn writable(&self, relation: Relation, if_view: Error) -> Result<HiveTable> {
        match relation {
            Relation::Table(Table::Hive(table)) if matches!(table.kind, TableKind::Managed | TableKind::External) => {
                Ok((*table).clone())
            }
            Relation::Table(_) => Err(read_only(&self.name.schema)),
            Relation::View(_) => Err(if_view),
        }
        .map_err(|error| error.at(self.range()))
    }

    /// The database that is to hold a new table of this name.
    pub fn home(&self, statement: &Statement) -> Result<Schema> {
        check_writable(&self.name.schema).map_err(|error| error.at(self.range()))?;
        schema(statement, &Name { text: self.name.schema.schema.clone(), range: self.parts[0].range })
            .map(|(_, schema)| schema)
    }
}

fn read_only(schema: &SchemaName) -> Error {
    Error::not_simulated(format_args!(
        "changes to the built-in database {} (copy its table with CREATE TABLE … AS SELECT)",
        schema.schema
    ))
}

pub fn check_writable(schema: &SchemaName) -> Result<()> {
    if [SAMPLES, UPLOADS].contains(&&*schema.schema) { Err(read_only(schema)) } else { Ok(()) }
}

pub fn schema(statement: &Statement, written: &Name) -> Result<(SchemaName, Schema)> {
    let (name, schemas) = (SchemaName::new(METASTORE, &written.text), &statement.warehouse().schemas);
    let missing = || {
        let known = schemas.keys().filter(|it| it.catalog == METASTORE).map(|it| &*it.schema);
        let fix = suggest::rename(&written.text, written.range, known, |it| statement.dialect.quote(it));
        let create =
            partlab_report::Fix::insert_above(&format!("CREATE DATABASE {}", statement.dialect.quote(&written.text)));
        coded(10072, format_args!("Database does not exist: {}", written.text))
            .at(written.range)
            .with_fix(fix)
            .with_fix(create)
    };
    Ok((name.clone(), schemas.get(&name).cloned().ok_or_else(missing)?))
}
