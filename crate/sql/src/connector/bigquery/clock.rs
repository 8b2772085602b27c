//! What the passing of time does: partitions and tables expire, and streamed rows find their partitions.

use partlab_report::{NoticeReason, Result};
use partlab_warehouse::table_format::Table;
use partlab_warehouse::{Relation, TableName};

use super::commit;
use super::stream::drain_buffer;
use crate::statement::Statement;

/// Moving it back brings nothing back.
pub fn move_clock(statement: &mut Statement, now: i64) -> Result<()> {
    statement.state_mut().clock = Some(now);
    statement.env.now = now;
    for (name, relation) in statement.warehouse().clone().relations() {
        let Relation::Table(Table::BigQuery(table)) = relation else { continue };
        let mut table = (**table).clone();
        let is_due = |time: Option<i64>| time.is_some_and(|time| time <= now);
        if is_due(table.definition.expires) {
            expire_table(statement, &name)?;
        } else if drain_buffer(&mut table, now)? > 0
            || is_due(table.partitions.keys().next().and_then(|&id| table.expiry_of(id)))
        {
            commit(statement, &name, table, None)?;
        }
    }
    Ok(())
}

pub(super) fn expire_table(statement: &mut Statement, name: &TableName) -> Result<()> {
    statement.warehouse_mut().remove(name);
    statement.notice(NoticeReason::TableExpired { table: statement.dialect.table_name(name) }, None);
    Ok(())
}
