//! Turns a subquery that looks at the outer row into one that does not, plus conditions to join it on.

use partlab_columns::DataType;
use partlab_expr::{ColumnId, Comparison, Expr, Fold, Op};
use partlab_report::{Error, Result};

use super::push_conditions::substitute;
use super::{ColumnSet, Condition, Join, JoinKind, Plan, equated};

type NewColumn<'a> = &'a mut dyn FnMut(&DataType) -> ColumnId;

/// `keeps_total` allows an aggregate without GROUP BY at the top: see [`peel_aggregate`].
pub fn lift_correlation(plan: Plan, keeps_total: bool, new_column: NewColumn) -> Result<(Plan, Vec<Condition>)> {
    let (own, mut lifted) = (plan.columns(), Vec::new());
    let plan = lift(plan, &own, keeps_total, &mut lifted, new_column)?;
    let own = plan.columns();
    let looks_out =
        plan.steps().into_iter().flat_map(Plan::expressions).find(|expr| !expr.uses_only(|id| own.contains(&id)));
    match looks_out.map(|expr| expr.range) {
        Some(range) => Err(unsupported().at(range)),
        None => Ok((plan, lifted)),
    }
}

fn unsupported() -> Error {
    Error::not_simulated("this use of an outer column in a subquery")
}

fn lift(
    plan: Plan,
    own: &ColumnSet,
    keeps_total: bool,
    lifted: &mut Vec<Condition>,
    new_column: NewColumn,
) -> Result<Plan> {
    let looks_out = |it: &mut Condition| !it.expr.uses_only(|id| own.contains(&id));
    Ok(match plan {
        Plan::Filter { input, mut conditions } => {
            lifted.extend(conditions.extract_if(.., looks_out));
            lift(*input, own, false, lifted, new_column)?.filter(conditions)
        }
        Plan::Extend { input, computed } => lift(*input, own, false, lifted, new_column)?.extend(computed),
        Plan::Join(join) if !matches!(join.kind, JoinKind::Right | JoinKind::Full) => {
            let Join { left, mut right, kind, mut conditions } = *join;
            if kind == JoinKind::Inner {
                lifted.extend(conditions.extract_if(.., looks_out));
                right = lift(right, own, false, lifted, new_column)?;
            }
            lift(left, own, false, lifted, new_column)?.join(right, kind, conditions)
        }
        // Only the rows equal to the outer row count, so they become a group of their own.
        Plan::Aggregate { input, mut grouping }
            if grouping.always.is_empty() && (keeps_total || !grouping.keys.is_empty()) =>
        {
            let mut below = Vec::new();
            let input = lift(*input, own, false, &mut below, new_column)?;
            for condition in below {
                let (inner, outer, null_safe) =
                    equated(&condition.expr, own).ok_or_else(|| unsupported().at(condition.expr.range))?;
                let key = new_column(&inner.data_type);
                grouping.keys.push((key, inner.clone()));
                let comparison = if null_safe { Comparison::Same } else { Comparison::Equal };
                lifted.push(
                    condition.with(Expr::column(key, inner.data_type.clone()).compare(comparison, outer.clone())),
                );
            }
            Plan::Aggregate { input: input.into(), grouping }
        }
        other => other,
    })
}

/// If the plan computes `value` from an aggregate without GROUP BY: that aggregate, `value` in its terms, and true.
///
/// Such a subquery has a row even when nothing matches. Computing `value` after the join, with 0 for a missing count,
/// gives that row.
pub fn peel_aggregate(plan: Plan, value: Expr) -> (Plan, Expr, bool) {
    let is_total = |plan: &Plan| matches!(plan, Plan::Aggregate { grouping, .. } if grouping.keys.is_empty());
    match plan {
        Plan::Extend { input, computed } if is_total(&input) => peel_aggregate(*input, substitute(&value, &computed)),
        Plan::Aggregate { ref grouping, .. } if is_total(&plan) => {
            let or_zero = |id| {
                let choices = vec![Expr::column(id, DataType::BigInt), Expr::literal(0, DataType::BigInt)];
                (id, Expr::call(Op::Coalesce, choices, DataType::BigInt))
            };
            let counts = grouping.calls.iter().filter(|(_, call)| matches!(call.aggregate.fold, Fold::Count));
            let value = substitute(&value, &counts.map(|(id, _)| or_zero(*id)).collect::<Vec<_>>());
            (plan, value, true)
        }
        other => (other, value, false),
    }
}
