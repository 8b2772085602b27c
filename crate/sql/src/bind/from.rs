//! FROM: tables, views, CTEs, subqueries, joins and generators.

use partlab_columns::DataType;
use partlab_expr::{Batch, Expr, Generated, Generator};
use partlab_report::{Error, Range, Result};
use partlab_warehouse::table_format::Table;
use partlab_warehouse::{Relation, TableName, View};
use sqlparser::ast::{self, JoinConstraint, JoinOperator, TableFactor};

use super::scope::{Reach, Scope, ScopeColumn};
use super::subquery::start_of;
use super::{Binder, Bound, Clause, MOST_RELATIONS, Output, refuse};
use crate::connector::Scan;
use crate::dialect::Fault;
use crate::plan::{Condition, JoinKind, Plan};
use crate::syntax::{Name, Tokens, range_of, span_of};

pub(super) type Source = (Plan, Scope);

impl<'a> Binder<'a, '_> {
    pub(super) fn from(&mut self, select: &'a ast::Select) -> Result<Source> {
        let mut source = None;
        for tables in &select.from {
            let next = self.joined_tables(tables)?;
            source = Some(match source {
                Some(left) => self.join(left, next, JoinKind::Inner, &JoinConstraint::None, &tables.relation)?,
                None => next,
            });
        }
        let source = source.unwrap_or_else(|| (Plan::Values(Batch::new(1)), Scope::default()));
        select.lateral_views.iter().try_fold(source, |source, view| self.lateral_view(source, view))
    }

    fn joined_tables(&mut self, tables: &'a ast::TableWithJoins) -> Result<Source> {
        let mut source = self.table_factor(&tables.relation)?;
        for join in &tables.joins {
            let (kind, constraint) = match &join.join_operator {
                JoinOperator::Join(on) | JoinOperator::Inner(on) | JoinOperator::CrossJoin(on) => (JoinKind::Inner, on),
                JoinOperator::Left(on) | JoinOperator::LeftOuter(on) => (JoinKind::Left, on),
                JoinOperator::Right(on) | JoinOperator::RightOuter(on) => (JoinKind::Right, on),
                JoinOperator::FullOuter(on) => (JoinKind::Full, on),
                JoinOperator::LeftSemi(on) => (JoinKind::Semi, on),
                _ => return Err(Error::not_simulated("this kind of join")),
            };
            let right = self.table_factor(&join.relation)?;
            source = self.join(source, right, kind, constraint, &join.relation)?;
        }
        Ok(source)
    }

    fn join(
        &mut self,
        left: Source,
        right: Source,
        kind: JoinKind,
        on: &'a JoinConstraint,
        written: &TableFactor,
    ) -> Result<Source> {
        let ((left, mut scope), (right, right_scope)) = (left, right);
        if right_scope
            .columns
            .iter()
            .filter_map(|it| it.table.as_deref())
            .next()
            .is_some_and(|table| scope.has_table(table))
        {
            return Err(self.fault_at(Fault::DuplicateAlias, alias_span(written)));
        }
        let left_width = scope.columns.len();
        scope.columns.extend(right_scope.columns);
        let (conditions, mut scope) = match on {
            JoinConstraint::None => (Vec::new(), scope),
            JoinConstraint::On(on) => self.within(scope, |binder| binder.conditions(Clause::On, on))?,
            JoinConstraint::Using(names) => return self.join_using([left, right], scope, left_width, kind, names),
            _ => return Err(Error::not_simulated("NATURAL JOIN")),
        };
        if kind == JoinKind::Semi {
            scope.columns.truncate(left_width);
        }
        Ok((left.join(right, kind, conditions), scope))
    }

    /// Each key comes first and once. It is the value from whichever side has a row.
    fn join_using(
        &mut self,
        [left, right]: [Plan; 2],
        mut scope: Scope,
        left_width: usize,
        kind: JoinKind,
        names: &[ast::ObjectName],
    ) -> Result<Source> {
        let (mut conditions, mut keys, mut key_names) = (Vec::new(), Vec::new(), Vec::new());
        for name in names {
            let Name { text, range } = self.dotted_name(name, "column name")?.remove(0);
            let (left_columns, right_columns) = scope.columns.split_at_mut(left_width);
            let [a, b] = [left_columns, right_columns].map(|side| {
                let column = side
                    .iter_mut()
                    .find(|it| it.name == text && matches!(it.reach, Reach::Any | Reach::Unqualified))?;
                column.reach = if column.reach == Reach::Any { Reach::Qualified } else { Reach::Nowhere };
                Some(self.statement.column(column.id).at(range))
            });
            let (a, b) = a.zip(b).ok_or_else(|| self.fault_at(Fault::UnknownColumnOf, span_of(range)))?;
            conditions.push(Condition::unwritten(self.statement.env.apply("=", vec![a.clone(), b.clone()])?));
            key_names.push((
                scope.columns.iter().find(|it| a.as_column() == Some(it.id)).and_then(|it| it.table.clone()),
                text,
            ));
            keys.push(match kind {
                JoinKind::Full => self.statement.env.apply("coalesce", vec![a, b])?,
                JoinKind::Right => b,
                _ => a,
            });
        }
        if kind == JoinKind::Semi {
            scope.columns.truncate(left_width);
        }
        let (plan, ids) = self.statement.extend(left.join(right, kind, conditions), keys);
        let shared = key_names.into_iter().zip(ids).map(|((table, name), id)| ScopeColumn {
            table,
            name,
            id,
            reach: Reach::Unqualified,
        });
        scope.columns.splice(..0, shared);
        Ok((plan, scope))
    }

    fn table_factor(&mut self, factor: &'a TableFactor) -> Result<Source> {
        self.relations += 1;
        if self.relations > MOST_RELATIONS {
            return Err(Error::limit("1,000 tables and subqueries in one statement"));
        }
        match factor {
            TableFactor::Table { name, alias, args: None, version: None, with_hints, sample, .. }
                if with_hints.is_empty() =>
            {
                let (parts, sample) = (self.dotted_name(name, "table name")?, sample.as_ref().map(sample_clause));
                self.named_table(&parts, alias.as_ref(), sample)
            }
            TableFactor::Derived { lateral: false, subquery, alias, sample: None } => {
                if alias.is_none() && self.rules.subquery_needs_alias {
                    let inside = self.tokens.index_at(range_of(start_of(&subquery.body)).start);
                    let after = inside + crate::syntax::find_outside_brackets(&self.tokens.tokens[inside..], &[]) + 1;
                    return Err(self.statement.dialect.syntax_error(
                        self.tokens,
                        self.tokens.range_at(after),
                        Some("subquery source"),
                    ));
                }
                let bound = self.query(subquery, false)?;
                self.aliased(bound, None, alias.as_ref())
            }
            TableFactor::NestedJoin { table_with_joins, alias: None } => {
                self.deeper(|binder| binder.joined_tables(table_with_joins))
            }
            other => Err(Error::not_simulated(format_args!("{other} in FROM"))),
        }
    }

    fn aliased(
        &mut self,
        Bound { plan, mut outputs }: Bound,
        name: Option<&str>,
        alias: Option<&ast::TableAlias>,
    ) -> Result<Source> {
        let columns: Vec<_> = alias.iter().flat_map(|alias| &alias.columns).map(|column| &column.name).collect();
        self.rename(&mut outputs, &columns)?;
        let alias = alias.map(|alias| self.name(&alias.name, "table alias")).transpose()?;
        Ok((plan, Scope::of_outputs(alias.as_ref().map(|it| &*it.text).or(name), &outputs)))
    }

    /// Gives the outputs the aliases, if there are any.
    pub(super) fn rename(&self, outputs: &mut [Output], aliases: &[&ast::Ident]) -> Result<()> {
        if let Some(first) = aliases.first().filter(|_| aliases.len() != outputs.len()) {
            return Err(self.fault_at(Fault::AliasCount { columns: outputs.len(), aliases: aliases.len() }, first.span));
        }
        for (output, alias) in outputs.iter_mut().zip(aliases) {
            let (name, label) = (self.name(alias, "column name")?.text, self.statement.dialect.heading(&alias.value));
            *output = Output { name, label, named: true, id: output.id };
        }
        Ok(())
    }

    fn named_table(
        &mut self,
        parts: &[Name],
        alias: Option<&ast::TableAlias>,
        sample: Option<&'a ast::TableSample>,
    ) -> Result<Source> {
        let last = &parts[parts.len() - 1];
        let cte =
            self.ctes.iter().rposition(|cte| parts.len() == 1 && cte.alias.name.value.to_lowercase() == last.text);
        let bound = if let Some(index) = cte {
            // A CTE sees neither itself and later ones, nor the row of the query that uses it.
            let (later, frames) = (self.ctes.split_off(index), std::mem::take(&mut self.frames));
            let mut bound = self.query(&later[0].query, false)?;
            self.rename(&mut bound.outputs, &later[0].alias.columns.iter().map(|it| &it.name).collect::<Vec<_>>())?;
            self.ctes.extend(later);
            self.frames = frames;
            bound
        } else {
            let name = self.statement.dialect.resolve(parts, self.schema.as_ref(), self.tokens.text)?;
            match self.statement.relation(&name, parts, self.ctes.iter().map(|cte| &*cte.alias.name.value))? {
                Relation::Table(table) => return self.scan(name, &table, last, alias, sample),
                Relation::View(view) => {
                    self.view(&view).map_err(|error| Error { range: last.range, fixes: Vec::new(), ..error })?
                }
            }
        };
        refuse(sample.is_some(), "TABLESAMPLE on a view or a CTE").map_err(|error| error.at(last.range))?;
        self.aliased(bound, Some(&last.text), alias)
    }

    fn view(&mut self, view: &View) -> Result<Bound> {
        let tokens = Tokens::new(self.statement.dialect, &view.query)?;
        let query = tokens.query(tokens.tokens.clone())?;
        let (depth, relations) = (self.depth, self.relations);
        let mut inner = Binder {
            own_text: false,
            schema: view.schema.clone(),
            depth,
            relations,
            ..Binder::new(self.statement, &tokens)
        };
        let Bound { plan, outputs } = inner.query(&query, false)?;
        self.relations = inner.relations;
        let output = |(place, (field, name)): (usize, (&partlab_columns::Field, &String))| {
            let found =
                outputs.get(place).filter(|it| it.name == *name).or_else(|| outputs.iter().find(|it| it.name == *name));
            let id = found.ok_or_else(|| Error::not_simulated(format_args!("a view whose column {name} is gone")))?.id;
            Ok(Output { name: field.name.clone(), label: field.name.clone(), named: true, id })
        };
        Ok(Bound {
            plan,
            outputs: view.fields.iter().zip(&view.query_names).enumerate().map(output).collect::<Result<_>>()?,
        })
    }

    fn scan(
        &mut self,
        name: TableName,
        table: &Table,
        written: &Name,
        alias: Option<&ast::TableAlias>,
        sample: Option<&'a ast::TableSample>,
    ) -> Result<Source> {
        refuse(alias.is_some_and(|alias| !alias.columns.is_empty()), "column aliases on a table")?;
        let alias = alias.map_or(Ok(written.clone()), |alias| self.name(&alias.name, "table alias"))?.text;
        let mut connector = self.statement.dialect.connect(table)?;
        let column = |(field, hidden): (partlab_columns::Field, bool)| {
            let (id, reach) =
                (self.statement.new_column(&field.data_type), if hidden { Reach::ByName } else { Reach::Any });
            ScopeColumn { table: Some(alias.clone()), name: field.name, id, reach }
        };
        let mut scope = Scope { columns: connector.columns().into_iter().map(column).collect() };
        let columns: Vec<_> = scope.columns.iter().map(|it| it.id).collect();
        if let Some(sample) = sample {
            let written_keys = match sample.bucket.as_ref().and_then(|bucket| bucket.on.as_ref()) {
                Some(ast::Expr::Tuple(keys)) => keys.iter().collect(),
                key => Vec::from_iter(key),
            };
            let keys;
            (keys, scope) = self.within(scope, |binder| binder.expressions(written_keys))?;
            let values: Vec<_> = columns.iter().map(|&id| self.statement.column(id)).collect();
            let (text, range) = self.sample_text(sample, written.range);
            connector.sample(crate::connector::SampleClause {
                written: sample,
                keys,
                columns: &values,
                table: written,
                text,
                range,
                tokens: self.tokens,
            })?;
        }
        let origin = self.statement.new_column(&DataType::BigInt);
        let plan = Plan::Scan { index: self.statement.scans.len(), columns: [&columns[..], &[origin]].concat() };
        self.statement.scans.push(Scan::new(name, alias, connector, columns, origin));
        Ok((plan, scope))
    }

    /// What follows the word TABLESAMPLE, without brackets if they hold all of it.
    fn sample_text(&self, sample: &ast::TableSample, table: Range) -> (String, Option<Range>) {
        if !self.own_text {
            return (sample.to_string(), None);
        }
        let (tokens, after_name) = (&self.tokens.tokens, self.tokens.index_at(table.end));
        let first = after_name + crate::syntax::find_outside_brackets(&tokens[after_name..], &["TABLESAMPLE"]) + 1;
        let open = first + usize::from(sample.name.is_some());
        let close = open + 1 + crate::syntax::find_outside_brackets(&tokens[tokens.len().min(open + 1)..], &[]);
        let (first, last) = if first == open { (open + 1, close - 1) } else { (first, close) };
        let range = self.tokens.range_at(first).union(self.tokens.range_at(last));
        (range.of(self.tokens.text).into(), Some(range))
    }

    fn lateral_view(&mut self, (plan, scope): Source, view: &'a ast::LateralView) -> Result<Source> {
        let (generator, mut scope) = self.within(scope, |binder| match binder.generator(&view.lateral_view)? {
            Some(generator) => Ok(generator),
            None => Err(Error::not_simulated("LATERAL VIEW of anything but a generator")
                .at(binder.expression(&view.lateral_view)?.range)),
        })?;
        let mut bound = self.generate(plan, generator, view.outer)?;
        self.rename(&mut bound.outputs, &view.lateral_col_alias.iter().collect::<Vec<_>>())?;
        let table = self.dotted_name(&view.lateral_view_name, "table alias")?.remove(0).text;
        scope.columns.extend(Scope::of_outputs(Some(&table), &bound.outputs).columns);
        Ok((bound.plan, scope))
    }

    /// The plan with the generator's rows, and the columns that it adds.
    pub(super) fn generate(
        &mut self,
        plan: Plan,
        Generator { list, columns }: Generator,
        outer: bool,
    ) -> Result<Bound> {
        let position = self.statement.new_column(&DataType::Int);
        let item = self.statement.new_column(&list.data_type.item().unwrap_or(DataType::Null));
        let value = |(_, generated): &(String, Generated)| match *generated {
            Generated::Position => Ok(self.statement.column(position)),
            Generated::Ordinal => {
                self.statement.env.apply("+", vec![self.statement.column(position), Expr::literal(1, DataType::BigInt)])
            }
            Generated::Item => Ok(self.statement.column(item)),
            Generated::Field(index) => Ok(self.statement.column(item).field(index)),
        };
        let values = columns.iter().map(value).collect::<Result<_>>()?;
        let (plan, ids) =
            self.statement.extend(Plan::Generate { input: plan.into(), list, position, item, outer }, values);
        let output = |((name, _), id): ((String, _), _)| Output { label: name.clone(), name, named: true, id };
        Ok(Bound { plan, outputs: columns.into_iter().zip(ids).map(output).collect() })
    }
}

fn sample_clause(sample: &ast::TableSampleKind) -> &ast::TableSample {
    let (ast::TableSampleKind::BeforeTableAlias(clause) | ast::TableSampleKind::AfterTableAlias(clause)) = sample;
    clause
}

fn alias_span(factor: &TableFactor) -> sqlparser::tokenizer::Span {
    match factor {
        TableFactor::Table { alias: Some(alias), .. } | TableFactor::Derived { alias: Some(alias), .. } => {
            Some(&alias.name)
        }
        TableFactor::Table { name, .. } => name.0.last().and_then(ast::ObjectNamePart::as_ident),
        _ => None,
    }
    .map_or(sqlparser::tokenizer::Span::empty(), |ident| ident.span)
}
