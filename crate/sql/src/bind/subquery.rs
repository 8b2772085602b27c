//! Subqueries in expressions. Each becomes a join under the clause that holds it.

use partlab_columns::DataType;
use partlab_expr::Expr;
use partlab_report::Result;
use sqlparser::ast;
use sqlparser::tokenizer::Span;

use super::{Attachment, Binder, Bound};
use crate::dialect::Fault;
use crate::plan::{JoinKind, Plan, lift_correlation, peel_aggregate};

/// Of the first SELECT.
pub(super) fn start_of(body: &ast::SetExpr) -> Span {
    match body {
        ast::SetExpr::Select(select) => select.select_token.0.span,
        ast::SetExpr::Query(query) => start_of(&query.body),
        ast::SetExpr::SetOperation { left, .. } => start_of(left),
        ast::SetExpr::Values(values) => values.rows.first().map_or(Span::empty(), |row| row.opening_token.0.span),
        _ => Span::empty(),
    }
}

impl<'a> Binder<'a, '_> {
    fn single_column(&mut self, query: &'a ast::Query) -> Result<(Plan, Expr)> {
        let Bound { plan, outputs } = self.query(query, false)?;
        let [output] = &outputs[..] else {
            return Err(self.fault_at(Fault::SubqueryWidth { columns: outputs.len() }, start_of(&query.body)));
        };
        Ok((plan, self.statement.column(output.id)))
    }

    fn join_subquery(
        &mut self,
        query: &ast::Query,
        plan: Plan,
        keeps_total: bool,
        kind: JoinKind,
        value: Expr,
    ) -> Result<Expr> {
        let range = self.range(start_of(&query.body));
        let lifted = lift_correlation(plan, keeps_total, &mut |data_type| self.statement.new_column(data_type));
        let (plan, conditions) = lifted.map_err(|error| error.at(range))?;
        self.frame().attachments.push(Attachment::Subquery { plan: plan.into(), kind, conditions });
        let range = value.range.union(range);
        Ok(value.at(range))
    }

    pub(super) fn scalar_subquery(&mut self, query: &'a ast::Query) -> Result<Expr> {
        let (plan, value) = self.single_column(query)?;
        let (plan, value, is_total) = peel_aggregate(plan, value);
        self.join_subquery(query, plan, is_total, JoinKind::Single, value)
    }

    /// `value IN (query)`, or `EXISTS (query)` without a value.
    pub(super) fn marked_subquery(&mut self, value: Option<&'a ast::Expr>, query: &'a ast::Query) -> Result<Expr> {
        let (plan, test) = match value {
            Some(value) => {
                let value = self.expression(value)?;
                let (plan, candidate) = self.single_column(query)?;
                let (own, item) = (value.data_type.clone(), candidate.data_type.clone());
                let differ = |of_equals| {
                    self.fault_at(Fault::SubqueryType { value: &own, item: &item, of_equals }, start_of(&query.body))
                };
                (plan, Some(self.statement.env.apply("=", vec![value, candidate]).map_err(differ)?))
            }
            None => (self.query(query, false)?.plan, None),
        };
        let output = self.statement.new_column(&DataType::Boolean);
        let mark = self.statement.column(output).at(test.as_ref().map(|test| test.range).unwrap_or_default());
        self.join_subquery(query, plan, false, JoinKind::Mark { output, test }, mark)
    }
}
