//! What Presto's planner knows of a subquery's rows and uses outside it: its constants, and its filters on a join key.
//!
//! So `d = (SELECT DATE '2024-01-01')` prunes, and so does `p JOIN (SELECT * FROM t WHERE k = 2) v ON p.k = v.k`.

use partlab_expr::{ColumnId, Expr};
use partlab_report::Result;
use sqlparser::tokenizer::TokenWithSpan;

use crate::bind::Bound;
use crate::plan::{Condition, Join, JoinKind, Plan, implied_across, require_matches, substitute};
use crate::statement::Statement;
use crate::syntax::Tokens;

/// True of every row of a plan.
#[derive(Default)]
struct Facts {
    conditions: Vec<Condition>,
    constants: Vec<(ColumnId, Expr)>,
}

impl Facts {
    fn and(mut self, other: Self) -> Self {
        self.conditions.extend(other.conditions);
        self.constants.extend(other.constants);
        self
    }

    fn fill_in(&self, conditions: &mut [Condition]) {
        for condition in conditions {
            // One that says nothing but constants stays where its author put it.
            let filled = substitute(&condition.expr, &self.constants);
            if !filled.is_constant() {
                condition.expr = filled;
            }
        }
    }
}

/// Binds a query, and fills in what its subqueries say.
pub fn bind(statement: &mut Statement, tokens: &Tokens, query: Vec<TokenWithSpan>) -> Result<Bound> {
    let mut bound = statement.bind(tokens, query)?;
    infer(&mut bound.plan);
    Ok(bound)
}

fn infer(plan: &mut Plan) -> Facts {
    match plan {
        Plan::Filter { input, conditions } => {
            require_matches(input, conditions);
            let mut facts = infer(input);
            facts.fill_in(conditions);
            facts.conditions.extend(conditions.iter().cloned());
            facts
        }
        Plan::Extend { input, computed } => {
            let mut facts = infer(input);
            let values: Vec<_> =
                computed.iter().map(|(id, value)| (*id, substitute(value, &facts.constants))).collect();
            facts.constants.extend(values.into_iter().filter(|(_, value)| value.as_literal().is_some()));
            facts
        }
        Plan::Join(join) => infer_across(join),
        Plan::Generate { input, .. }
        | Plan::Window { input, .. }
        | Plan::Sort { input, .. }
        | Plan::Limit { input, .. } => infer(input),
        Plan::Aggregate { input, grouping } => {
            let key = |(id, key): &(ColumnId, Expr)| Some((key.as_column()?, Expr::column(*id, key.data_type.clone())));
            let keys: Vec<_> = grouping.keys.iter().filter_map(key).collect();
            let on_keys = |it: &Condition| it.expr.uses_only(|id| keys.iter().any(|(key, _)| *key == id));
            let conditions = infer(input)
                .conditions
                .into_iter()
                .filter(on_keys)
                .map(|it| it.with(substitute(&it.expr, &keys)))
                .collect();
            Facts { conditions, constants: Vec::new() }
        }
        Plan::Union { inputs, .. } => {
            inputs.iter_mut().for_each(|(input, _)| _ = infer(input));
            Facts::default()
        }
        Plan::Scan { .. } | Plan::Values(_) | Plan::ForEach { .. } => Facts::default(),
    }
}

fn infer_across(Join { left, right, kind, conditions: on }: &mut Join) -> Facts {
    let (of_left, of_right) = (infer(left), infer(right));
    of_left.fill_in(on);
    of_right.fill_in(on);
    let sides = [
        (&of_left, left.columns(), *kind != JoinKind::Right),
        (&of_right, right.columns(), matches!(kind, JoinKind::Inner | JoinKind::Right | JoinKind::Semi)),
    ];
    for (facts, columns, _) in
        sides.into_iter().filter(|(.., may_filter_other)| *may_filter_other && *kind != JoinKind::Full)
    {
        on.extend(implied_across(&facts.conditions, on, &columns));
        // An inner join's own conditions are carried when they are pushed down.
        on.extend(if *kind == JoinKind::Inner { Vec::new() } else { implied_across(on, on, &columns) });
    }
    let is_one_row =
        |step: &&Plan| matches!(step, Plan::Extend { .. }) || matches!(step, Plan::Values(rows) if rows.rows == 1);
    match kind {
        JoinKind::Inner => of_left.and(of_right),
        JoinKind::Single if on.is_empty() && right.steps().iter().all(is_one_row) => of_left.and(of_right),
        JoinKind::Right => of_right,
        JoinKind::Full => Facts::default(),
        _ => of_left,
    }
}
