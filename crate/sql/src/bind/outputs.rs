//! The SELECT list.

use partlab_expr::{Expr, Generator};
use partlab_report::{Error, Result};
use sqlparser::ast::{self, SelectItem, SelectItemQualifiedWildcardKind};
use sqlparser::tokenizer::Span;

use super::{Binder, Clause};
use crate::dialect::Fault;

/// An output that has no column yet.
pub(super) struct Item {
    pub name: String,
    pub label: String,
    pub named: bool,
    pub value: Expr,
}

pub(super) enum Items<'a> {
    Values(Vec<Item>),
    /// `SELECT explode(…) AS (a, b)`.
    Generator(Generator, Vec<&'a ast::Ident>),
}

/// The column or field that an expression ends in.
fn own_name(written: &ast::Expr) -> Option<&ast::Ident> {
    match written {
        ast::Expr::Identifier(ident) => Some(ident),
        ast::Expr::CompoundIdentifier(parts) => parts.last(),
        ast::Expr::Nested(inner) => own_name(inner),
        ast::Expr::CompoundFieldAccess { access_chain, .. } => match access_chain.last()? {
            ast::AccessExpr::Dot(field) => own_name(field),
            ast::AccessExpr::Subscript(_) => None,
        },
        _ => None,
    }
}

fn with_aliases(item: &SelectItem) -> Option<(&ast::Expr, Vec<&ast::Ident>)> {
    match item {
        SelectItem::UnnamedExpr(expr) => Some((expr, Vec::new())),
        SelectItem::ExprWithAlias { expr, alias } => Some((expr, vec![alias])),
        SelectItem::ExprWithAliases { expr, aliases } => Some((expr, aliases.iter().collect())),
        SelectItem::Wildcard(_) | SelectItem::QualifiedWildcard(..) => None,
    }
}

impl<'a> Binder<'a, '_> {
    pub(super) fn items(&mut self, written: &'a [SelectItem]) -> Result<Items<'a>> {
        self.frame().clause = Clause::Select;
        if let [only] = written
            && let Some((call, aliases)) = with_aliases(only)
            && let Some(generator) = self.generator(call)?
        {
            return Ok(Items::Generator(generator, aliases));
        }
        let mut items = Vec::new();
        for item in written {
            match (item, with_aliases(item)) {
                (SelectItem::Wildcard(star), _) => self.star(None, star.wildcard_token.0.span, &mut items)?,
                (SelectItem::QualifiedWildcard(SelectItemQualifiedWildcardKind::ObjectName(table), _), _) => {
                    let table = table.0.last().and_then(ast::ObjectNamePart::as_ident);
                    self.star(table, table.map_or(Span::empty(), |it| it.span), &mut items)?;
                }
                (_, Some((value, aliases))) if aliases.len() <= 1 => {
                    items.push(self.item(value, aliases.first().copied(), items.len())?)
                }
                _ => return Err(Error::not_simulated(format_args!("{item} in a SELECT list"))),
            }
        }
        Ok(Items::Values(items))
    }

    fn item(&mut self, written: &'a ast::Expr, alias: Option<&ast::Ident>, position: usize) -> Result<Item> {
        let (value, dialect) = (self.expression(written)?, self.statement.dialect);
        let table = match written {
            ast::Expr::CompoundIdentifier(parts)
                if alias.is_none() && self.rules.qualifies_headings && value.as_column().is_some() =>
            {
                Some(dialect.heading(&parts[parts.len() - 2].value))
            }
            _ => None,
        };
        Ok(match alias.or(own_name(written)) {
            Some(ident) => Item {
                name: self.name(ident, "selection target")?.text,
                label: table.map_or(String::new(), |table| format!("{table}.")) + &dialect.heading(&ident.value),
                named: true,
                value,
            },
            None => {
                Item { name: dialect.output_name(position), label: dialect.output_name(position), named: false, value }
            }
        })
    }

    fn star(&mut self, table: Option<&ast::Ident>, span: Span, items: &mut Vec<Item>) -> Result<()> {
        let table = table.map(|it| self.name(it, "table name")).transpose()?.map(|it| it.text);
        let columns: Vec<_> = self.frame().scope.star(table.as_deref()).cloned().collect();
        if columns.is_empty() {
            return Err(
                self.fault_at(if table.is_some() { Fault::UnknownAlias } else { Fault::StarWithoutTable }, span)
            );
        }
        items.extend(columns.into_iter().map(|column| {
            Item {
                label: column
                    .table
                    .filter(|_| self.rules.qualifies_headings)
                    .map_or(column.name.clone(), |table| format!("{table}.{}", column.name)),
                name: column.name,
                named: true,
                value: self.statement.column(column.id),
            }
        }));
        Ok(())
    }
}
