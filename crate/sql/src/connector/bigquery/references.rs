//! Which columns a query refers to, down to the fields of structs. BigQuery bills no others.

use std::collections::{BTreeMap, BTreeSet};

use partlab_expr::{ColumnId, Expr};

use crate::connector::Scan;
use crate::plan::Plan;

/// The fields that lead into a column, through any arrays on the way. Empty for the whole column.
pub type Path = Vec<usize>;

#[derive(Default)]
pub struct References(BTreeMap<ColumnId, BTreeSet<Path>>);

impl References {
    /// `wanted` is what is taken from the plan's rows.
    pub fn of(plan: &Plan, wanted: &[Expr], scans: &[Scan]) -> Self {
        let mut all = Self::default();
        wanted.iter().for_each(|value| all.add(value, &[]));
        all.follow(plan, scans);
        all
    }

    pub fn paths(&self, id: ColumnId) -> Vec<Path> {
        self.0.get(&id).into_iter().flatten().cloned().collect()
    }

    fn add(&mut self, value: &Expr, path: &[usize]) {
        let field = value.kernel_name().and_then(|name| name.strip_prefix("field ")?.parse().ok());
        match (value.as_column(), field) {
            _ if value.kernel_name() == Some("struct") && !path.is_empty() => {
                self.add(&value.args()[path[0]], &path[1..])
            }
            (Some(id), _) => _ = self.0.entry(id).or_default().insert(path.into()),
            (_, Some(field)) => self.add(&value.args()[0], &[&[field], path].concat()),
            _ => value.args().iter().for_each(|arg| self.add(arg, &[])),
        }
    }

    /// What is asked of a column is asked of the value that it stands for.
    fn pass_on(&mut self, id: ColumnId, value: &Expr) {
        self.paths(id).iter().for_each(|path| self.add(value, path));
    }

    fn follow(&mut self, plan: &Plan, scans: &[Scan]) {
        let mut used = plan.expressions();
        match plan {
            Plan::Scan { index, .. } => used.extend(scans[*index].conditions.iter().map(|it| &it.expr)),
            Plan::Limit { count: 0, .. } => return plan.columns().iter().for_each(|id| _ = self.0.remove(id)),
            Plan::Extend { computed, .. } => {
                computed.iter().for_each(|(id, value)| self.pass_on(*id, value));
                used.clear();
            }
            Plan::Generate { list, item, .. } if self.0.contains_key(item) => {
                self.pass_on(*item, list);
                used.clear();
            }
            Plan::Union { inputs, outputs } => {
                for (&output, &source) in inputs.iter().flat_map(|(_, sources)| outputs.iter().zip(sources)) {
                    let paths = self.paths(output);
                    self.0.extend(
                        (!paths.is_empty()).then(|| (source, self.paths(source).into_iter().chain(paths).collect())),
                    );
                }
            }
            Plan::Aggregate { grouping, .. } => {
                let calls = grouping
                    .calls
                    .iter()
                    .filter(|(id, _)| self.0.contains_key(id))
                    .flat_map(|(_, call)| call.expressions());
                used = grouping.keys.iter().map(|(_, key)| key).chain(calls).collect();
            }
            Plan::ForEach { input, each } => {
                self.pass_on(each.output, &Expr::column(each.value, partlab_columns::DataType::Null));
                self.follow(&each.query, scans);
                each.outer.iter().for_each(|(id, value)| self.pass_on(*id, value));
                return self.follow(input, scans);
            }
            Plan::Window { window, .. } if !self.0.contains_key(&window.output) => used.clear(),
            _ => {}
        }
        used.into_iter().for_each(|value| self.add(value, &[]));
        plan.inputs().into_iter().for_each(|input| self.follow(input, scans));
    }
}
