//! Fixes that need more of the script than the statement that failed.

use partlab_report::{Edit, Fix, FixAction};
use partlab_sql::script::occurrences;

use crate::Lab;

/// How far below a statement to look for more about a table that it lacks.
const STATEMENTS_AHEAD: usize = 20;

impl Lab {
    /// Puts all that a statement lacks above it.
    pub(crate) fn supplies(&self, index: usize) -> Option<Fix> {
        let (step, statements) = (&self.steps[index], &self.text.statements);
        let later = (index + 1..statements.len())
            .take(STATEMENTS_AHEAD)
            .filter(|&other| statements[other].piece.engine == Ok(step.engine));
        let later: Vec<_> = later.map(|other| self.text.statement(other)).collect();
        partlab_sql::supply(step.engine, self.text.statement(index), &later, &step.done, &self.inputs)
    }

    /// Mends a mistyped name all over the script. Absent if it stands only once.
    /// Where the word also means something, only this statement is mended.
    pub(crate) fn everywhere(&self, index: usize, fix: &Fix) -> Option<Fix> {
        let FixAction::Replace { from, to } = &fix.action else { return None };
        let found = |other: usize| {
            Some(occurrences(from, self.text.statement(other), self.text.statements[other].piece.engine.clone().ok()?))
        };
        let mentions = |other: usize| found(other).is_some_and(|places| !places.is_empty());
        let is_column = || {
            let mut relations = self.steps[index].done.state.warehouse.relations();
            relations.any(|(_, relation)| relation.fields().iter().any(|field| field.name.eq_ignore_ascii_case(from)))
        };
        let is_keyword = to.trim_matches(['`', '"']).starts_with(from.as_str())
            && !to.chars().all(|it| it.is_alphanumeric() || it == '_');
        if !mentions(index) || is_keyword && from.is_ascii() {
            return None;
        }
        let has_meaning =
            (0..index).any(|other| self.steps[other].done.outcome.error.is_none() && mentions(other)) || is_column();
        let same_text = |other: &usize| self.text.statements[*other].in_setup == self.text.statements[index].in_setup;
        let statements = if has_meaning { index..index + 1 } else { 0..self.text.statements.len() };
        let edits_in = |other| {
            found(other)
                .into_iter()
                .flatten()
                .map(move |range| Edit { range: self.text.place(other, range), text: to.clone() })
        };
        let edits: Vec<_> = statements.filter(same_text).flat_map(edits_in).collect();
        (edits.len() > 1).then(|| Fix {
            action: FixAction::ReplaceAll { from: from.clone(), to: to.clone(), count: edits.len() },
            edits,
        })
    }
}
