//! Finds the table that a name stands for, or says what it may have meant.

use partlab_report::{Fix, Result};
use partlab_warehouse::{Relation, TableName};

use crate::dialect::Fault;
use crate::statement::Statement;
use crate::suggest;
use crate::syntax::{Name, whole_range};

/// The schema of built-in data, in every engine.
pub const SAMPLES: &str = "samples";
/// The schema of uploaded files, in every engine.
pub const UPLOADS: &str = "uploads";

impl Statement<'_> {
    /// The table or view of that name. `written` is the name as typed, and `others` are more names to suggest.
    pub fn relation<'n>(
        &self,
        name: &TableName,
        written: &[Name],
        others: impl Iterator<Item = &'n str>,
    ) -> Result<Relation> {
        if let Some(relation) = self.warehouse().relation(name) {
            return Ok(relation.clone());
        }
        Err(self.fault(Fault::UnknownTable(name), whole_range(written)).with_fix(self.table_fix(name, written, others)))
    }

    /// The nearest name in the same schema, or the same name in another.
    pub fn table_fix<'n>(
        &self,
        name: &TableName,
        written: &[Name],
        others: impl Iterator<Item = &'n str>,
    ) -> Option<Fix> {
        let (last, whole) = (written.last()?, whole_range(written));
        let siblings =
            self.warehouse().schemas.get(&name.schema).into_iter().flat_map(|schema| schema.relations.keys());
        let others: Vec<_> = others.collect();
        let known = siblings.map(String::as_str).chain(others.iter().copied());
        suggest::rename(last.range.of(self.env.source), last.range, known, |it| self.dialect.quote(it)).or_else(|| {
            let mut relations = self.warehouse().relations().map(|(other, _)| other);
            let elsewhere = relations
                .find(|other| other.table == name.table && self.dialect.sees_catalog(&other.schema.catalog))?;
            Some(Fix::replace(whole, whole.of(self.env.source), &self.dialect.table_name(&elsewhere)))
        })
    }
}
