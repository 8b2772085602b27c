//! The streaming buffer. Rows in it can be queried at once, but have no partition yet.

use partlab_columns::Column;
use partlab_columns::time::{DAY, MINUTE, add_months, spell_date};
use partlab_report::{Error, Result, Summary};
use partlab_warehouse::table_format::bigquery::{BigQueryTable, PartitionId, Unit};

use super::catalog::open_to_write;
use super::write::{append_all, lay};
use super::{Address, NewRows, commit};
use crate::statement::Statement;

const TIME_IN_BUFFER: i64 = 90 * MINUTE;

/// One column for each of the table's.
pub fn stream(statement: &mut Statement, address: &Address, columns: Vec<Column>) -> Result<()> {
    let (mut table, now) = (open_to_write(statement, &address.name)?, statement.env.now);
    let (definition, only) = (&table.definition, address.partition(&table.definition)?);
    let unit = definition.partitioning.as_ref().and_then(|it| it.unit());
    let outside = |what: String, bounds: &str| {
        Error::engine(format!(
            "{what} is outside the allowed bounds. You can only stream to {bounds} relative to the current date."
        ))
    };
    match only {
        Some(PartitionId::At(day))
            if unit == Some(Unit::Day) && (-31..=16).contains(&(day.div_euclid(DAY) - now.div_euclid(DAY))) => {}
        Some(id @ PartitionId::At(_)) if unit == Some(Unit::Day) => {
            let what = format!("The destination table's partition {}${}", address.name.table, table.spell(id));
            return Err(outside(what, "partitions within 31 days in the past and 16 days in the future"));
        }
        Some(_) => {
            return Err(Error::engine("Streaming to a partition decorator is supported only for daily partitions."));
        }
        None => {}
    }
    if let Some((place, (least, most))) =
        unit.and(definition.key_place()).and_then(|place| Some((place, columns[place].bounds()?)))
    {
        let allowed = add_months(now - now.rem_euclid(DAY), -120).unwrap_or(now)..=add_months(now, 12).unwrap_or(now);
        let mut times = [least, most].into_iter().filter_map(|it| Some(it.as_int()? * definition.key_scale()));
        if let Some(time) = times.find(|time| !allowed.contains(time)) {
            let what = format!(
                "Value {} for field {}",
                spell_date(time.div_euclid(DAY)),
                definition.columns[place].field.name
            );
            return Err(outside(what, "date range within 10 years in the past and 1 year in the future"));
        }
    }
    let rows = NewRows::of_columns(statement, &table.fields(), columns);
    let mut pieces = lay(statement, definition, rows)?;
    for (id, piece) in &mut pieces {
        if only.is_some_and(|only| only != *id) && !definition.is_by_ingestion_time() {
            return Err(Error::engine("Some rows belong to different partitions rather than destination partition"));
        }
        piece.streamed = Some((now, only.unwrap_or(*id)));
        *id = only.unwrap_or(if *id == PartitionId::Whole { *id } else { PartitionId::Unpartitioned });
    }
    let count = append_all(&mut table, pieces, now);
    commit(statement, &address.name, table, Some(count))?;
    statement.conclude(Summary::Wrote, Some(&address.name))
}

/// Moves the rows that have waited long enough to their partitions, and returns how many those are.
pub(super) fn drain_buffer(table: &mut BigQueryTable, now: i64) -> Result<u64> {
    let is_due = |came: i64| came.saturating_add(TIME_IN_BUFFER) <= now;
    let mut due = Vec::new();
    if table.buffered().is_some_and(|(.., oldest)| is_due(oldest)) {
        table.map_pieces(|_, piece| {
            let Some((_, home)) = piece.streamed.filter(|&(came, _)| is_due(came)) else {
                return Ok::<_, Error>(Some(piece.clone()));
            };
            let mut stored = (**piece).clone();
            stored.streamed = None;
            due.push((home, stored));
            Ok(None)
        })?;
    }
    Ok(append_all(table, due, now))
}
