//! ORDER BY. Under a small LIMIT, only the rows that may be among the first are held.

use partlab_columns::{SortOrder, sort_rows};
use partlab_expr::{Batch, Comparison, Expr};
use partlab_report::Result;

use super::{BATCH_ROWS, Executor, Flow, Sink, wanted_for};
use crate::plan::{ColumnSet, Plan};

impl Executor<'_> {
    pub(super) fn sort(
        &self,
        input: &Plan,
        keys: &[(Expr, SortOrder)],
        limit: usize,
        wanted: &ColumnSet,
        sink: Sink,
    ) -> Result<Flow> {
        if keys.is_empty() {
            return self.run(input, wanted, sink);
        }
        let narrows =
            limit <= BATCH_ROWS / 4 && keys.iter().all(|(key, _)| !key.is_volatile() && !key.data_type.is_nested());
        let (needed, mut too_late) = (wanted_for(wanted, keys.iter().map(|(key, _)| key)), None);
        let all = self.collect_each(input, &needed, &mut |batch| {
            if narrows { leading(batch, keys, limit, &mut too_late) } else { Ok(batch) }
        })?;
        let order = sorted_order(&all, keys, limit)?;
        let all = all.only(|id| wanted.contains(&id));
        for rows in order.chunks(BATCH_ROWS) {
            if sink(all.take(rows))? == Flow::Enough {
                return Ok(Flow::Enough);
            }
        }
        Ok(Flow::More)
    }
}

/// A batch's first `limit` rows. `too_late` is true of a row that comes after all those of some earlier batch.
fn leading(mut batch: Batch, keys: &[(Expr, SortOrder)], limit: usize, too_late: &mut Option<Expr>) -> Result<Batch> {
    if let Some(test) = too_late {
        let in_time = !&test.evaluate(&batch)?.truths();
        batch = batch.filter(&in_time);
    }
    if batch.rows <= limit {
        return Ok(batch);
    }
    let ((key, order), first) = (&keys[0], batch.take(&sorted_order(&batch, keys, limit)?));
    let last = Expr::literal(key.evaluate(&first)?.value(limit - 1), key.data_type.clone());
    *too_late = Some(key.clone().compare(if order.descending { Comparison::Less } else { Comparison::Greater }, last));
    Ok(first)
}

pub(super) fn sorted_order(all: &Batch, keys: &[(Expr, SortOrder)], limit: usize) -> Result<Vec<u32>> {
    let keys = keys.iter().map(|(key, order)| Ok((key.evaluate(all)?, *order))).collect::<Result<Vec<_>>>()?;
    Ok(sort_rows(&keys, all.rows, limit))
}
