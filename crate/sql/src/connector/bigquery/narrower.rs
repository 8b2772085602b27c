//! Offers a filter that prunes, where one that BigQuery cannot see into made it read partitions for nothing.

use partlab_columns::DataType;
use partlab_columns::time::{DAY, spell_date, spell_timestamp};
use partlab_report::{Fix, NoticeReason, Reason};
use partlab_warehouse::Relation;
use partlab_warehouse::table_format::Table;

use crate::statement::Statement;

/// For a query that has run.
pub fn suggest_narrower_filter(statement: &mut Statement) {
    if let Some((reason, fix)) = narrower_filter(statement) {
        statement.notice(reason, Some(fix));
    }
}

fn narrower_filter(statement: &Statement) -> Option<(NoticeReason, Fix)> {
    let ([read], [scan]) = (&statement.done.reads[..], &statement.done.outcome.scans[..]) else { return None };
    let blind = scan.verdicts.iter().find(|it| matches!(it.reason, Reason::HidesPartitionKey { .. }))?;
    let Relation::Table(Table::BigQuery(table)) = statement.warehouse().relation(&read.table)? else { return None };
    let (key, partitioning) = (table.definition.key()?, table.definition.partitioning.as_ref()?);
    let opened: Vec<_> = table
        .partitions
        .keys()
        .zip(&read.selection.folders)
        .filter_map(|(&id, it)| Some((id, it.files.first()?)))
        .collect();
    // A LIMIT may have stopped the scan, and the condition may be on another name for the column.
    let is_complete = opened.iter().all(|(_, it)| it.kept.len() as u64 == it.file.rows);
    if !is_complete || crate::script::occurrences(&key.name, &blind.text, statement.engine).is_empty() {
        return None;
    }
    let has_matches = |(_, choice): &(_, &crate::FileChoice)| choice.kept.count_set_bits() > 0;
    let needed = &opened[opened.iter().position(has_matches)?..=opened.iter().rposition(has_matches)?];
    let bytes = needed.iter().map(|(_, it)| it.file.bytes).sum();
    let spell = |bound: i64| match key.data_type {
        DataType::BigInt => bound.to_string(),
        DataType::Date => format!("'{}'", spell_date(bound / DAY)),
        _ => format!("'{}'", spell_timestamp(bound, 0)),
    };
    let (start, end) =
        (partitioning.keys_of(needed[0].0)?.start, partitioning.keys_of(needed[needed.len() - 1].0)?.end);
    let condition = format!("{0} >= {1} AND {0} < {2}", statement.dialect.quote(&key.name), spell(start), spell(end));
    let has_or = !crate::script::occurrences("OR", &blind.text, statement.engine).is_empty();
    let own = if has_or { format!("({})", blind.text) } else { blind.text.clone() };
    let fix = Fix::replace(blind.range?, &blind.text, &format!("{own} AND {condition}"));
    (bytes < scan.bytes_read).then_some((NoticeReason::NarrowerFilter { condition, bytes }, fix))
}
