//! CREATE TABLE and CREATE VIEW.

use std::collections::BTreeMap;
use std::sync::Arc;

use partlab_columns::{DataType, Field};
use partlab_expr::presto::at;
use partlab_expr::{Batch, Expr};
use partlab_report::{Error, Fix, ObjectKind, Range, Result, Summary};
use partlab_warehouse::{Relation, View};

use super::names::{Named, of_statement};
use super::types::UNKNOWN_TYPE;
use super::write;
use crate::bind::Bound;
use crate::connector::presto::{self, Catalog, ColumnDefinition, Definition, NewRows};
use crate::plan::Plan;
use crate::statement::Statement;
use crate::suggest;
use crate::syntax::{Cursor, Name, starts_with};

/// `WITH (name = value, …)`, if it comes next.
pub fn property_list(statement: &mut Statement, cursor: &mut Cursor) -> Result<Vec<(Name, Expr)>> {
    let property = |cursor: &mut Cursor| {
        let name = cursor.name("<identifier>")?;
        cursor.expect("=")?;
        let written = cursor.expression()?;
        let value = statement.bind_constant(cursor.tokens, &written)?;
        Ok((Name { range: name.range.union(cursor.last_range()), ..name }, value))
    };
    if cursor.eat("WITH") { cursor.bracketed(property) } else { Ok(Vec::new()) }
}

pub fn column_definition(cursor: &mut Cursor, catalog: &str) -> Result<(ColumnDefinition, Range)> {
    let (Name { text, range }, source) = (cursor.name("<identifier>")?, cursor.tokens.text);
    let data_type = cursor.data_type().map_err(|error| match error.message.split_once(UNKNOWN_TYPE) {
        Some((_, name)) => Error {
            message: at(source, range, format_args!("Unknown type '{name}' for column '{}'", range.of(source))).message,
            ..error
        },
        None => error,
    })?;
    if cursor.eat("NOT NULL") {
        return Err(at(
            source,
            range,
            format_args!("Catalog '{catalog}' does not support non-null column for column name '{text}'"),
        )
        .at(range));
    }
    Ok((
        ColumnDefinition {
            field: Field::new(text, data_type),
            comment: cursor.string_after("COMMENT")?,
            is_partition_key: false,
        },
        range,
    ))
}

/// A definition, and where each of its columns and properties is written.
#[derive(Default)]
struct Written {
    definition: Definition,
    ranges: BTreeMap<String, Range>,
}

impl Written {
    fn add_column(&mut self, column: ColumnDefinition, range: Range, source: &str) -> Result<()> {
        if self.definition.columns.iter().any(|other| other.field.name == column.field.name) {
            let written =
                Some(range.of(source).trim_matches('"')).filter(|it| it.eq_ignore_ascii_case(&column.field.name));
            return Err(at(
                source,
                range,
                format_args!("Column name '{}' specified more than once", written.unwrap_or(&column.field.name)),
            )
            .at(range));
        }
        self.ranges.insert(column.field.name.clone(), range);
        self.definition.columns.push(column);
        Ok(())
    }

    /// A column, or `LIKE table`.
    fn add_element(&mut self, statement: &Statement, cursor: &mut Cursor, named: &Named) -> Result<()> {
        let source = statement.env.source;
        if !cursor.eat("LIKE") {
            let (column, range) = column_definition(cursor, &named.name.schema.catalog)?;
            return self.add_column(column, range, source);
        }
        let like = Named::read(statement, cursor)?;
        let missing = || of_statement(like.range(), format_args!("LIKE table '{}' does not exist", like.qualified));
        let Relation::Table(table) = statement.relation_or(&like.name, &like.parts, missing)? else {
            return Err(missing());
        };
        let Definition { columns, mut properties, .. } = presto::open(&table).definition();
        if like.name.schema.catalog != named.name.schema.catalog
            && crate::lookup::check_writable(&like.name.schema).is_ok()
        {
            return Err(of_statement(like.range(), "LIKE table across catalogs is not supported"));
        }
        if cursor.eat_any(&["INCLUDING PROPERTIES", "EXCLUDING PROPERTIES"]) == Some("INCLUDING PROPERTIES") {
            if !self.definition.properties.is_empty() {
                return Err(of_statement(like.range(), "Only one LIKE clause can specify INCLUDING PROPERTIES"));
            }
            properties.retain(|name, _| !name.ends_with("location"));
            self.ranges.extend(properties.keys().map(|name| (name.clone(), like.range())));
            self.definition.properties = properties;
        }
        columns.into_iter().try_for_each(|column| self.add_column(column, like.range(), source))
    }

    fn add_property(
        &mut self,
        statement: &Statement,
        catalog: (&str, &dyn Catalog),
        Name { text, range }: Name,
        value: Expr,
    ) -> Result<()> {
        let Some(property) = catalog.1.properties().iter().find(|it| it.name == text) else {
            let (names, name_range) =
                (|| catalog.1.properties().iter().map(|it| it.name), Range::new(range.start, range.start + text.len()));
            // Each format has its own word for the partition keys.
            let twin = names()
                .find(|name| name.starts_with("partition") && text.starts_with("partition"))
                .map(|it| Fix::replace(name_range, &text, it));
            let fix = twin.or_else(|| suggest::rename(&text, name_range, names(), str::to_owned));
            return Err(Error::engine(format!("Catalog '{}' does not support table property '{text}'", catalog.0))
                .at(name_range)
                .with_fix(fix));
        };
        let wanted = statement.engine.parse_type(property.type_name)?;
        let fits = value.data_type == wanted || statement.env.semantics.accepts(&value.data_type, &wanted);
        let converted = fits
            .then(|| statement.env.cast(value, &wanted)?.evaluate(&Batch::new(1)))
            .transpose()?
            .map(|it| it.value(0));
        let written = range.of(statement.env.source).split_once('=').map_or("", |(_, value)| value.trim());
        let invalid = || {
            Error::engine(format!(
                "Invalid value for table property '{text}': Cannot convert '{written}' to {}",
                property.type_name
            ))
            .at(range)
        };
        self.definition.properties.insert(text.clone(), converted.filter(|it| !it.is_null()).ok_or_else(invalid)?);
        self.ranges.insert(text, range);
        Ok(())
    }
}

/// The columns that a query gives a new table or view.
fn columns_of(statement: &Statement, bound: &Bound, aliases: Option<&[Name]>) -> Result<Written> {
    let (mut written, source) = (Written::default(), statement.env.source);
    if let Some(aliases) = aliases.filter(|it| it.len() != bound.outputs.len()) {
        let counts =
            format!("Column alias list has {} entries but subquery has {} columns", aliases.len(), bound.outputs.len());
        return Err(at(source, aliases[0].range, counts).at(aliases[0].range));
    }
    for (place, output) in bound.outputs.iter().enumerate() {
        let Name { text, range } =
            aliases.map_or(Name { text: output.name.clone(), range: Range::default() }, |it| it[place].clone());
        let data_type = statement.type_of(output.id).clone();
        if aliases.is_none() && !output.named {
            return Err(of_statement(range, format_args!("Column name not specified at position {}", place + 1)));
        } else if data_type == DataType::Null {
            return Err(of_statement(range, format_args!("Column type is unknown: {text}")));
        } else if matches!(data_type, DataType::MonthInterval | DataType::TimeInterval) {
            return Err(Error::not_simulated("a column of intervals"));
        }
        written.add_column(
            ColumnDefinition { field: Field::new(text, data_type), comment: None, is_partition_key: false },
            range,
            source,
        )?;
    }
    Ok(written)
}

pub fn table(statement: &mut Statement, cursor: &mut Cursor) -> Result<()> {
    let quietly = cursor.eat("IF NOT EXISTS");
    let named = Named::read(statement, cursor)?;
    let names_only = cursor.sees("(") && [",", ")"].iter().any(|next| cursor.sees_at(2, next));
    let aliases = names_only.then(|| cursor.bracketed(|it| it.name("<identifier>"))).transpose()?;
    let mut written = Written::default();
    if aliases.is_none() && cursor.sees("(") {
        cursor.bracketed(|cursor| written.add_element(statement, cursor, &named))?;
    }
    let (comment, properties) = (cursor.string_after("COMMENT")?, property_list(statement, cursor)?);
    let query =
        written.definition.columns.is_empty().then(|| cursor.expect("AS").map(|()| cursor.rest())).transpose()?;
    cursor.end()?;
    match (statement.warehouse().relation(&named.name), &query) {
        (None, _) => {}
        _ if quietly => return statement.conclude(Summary::Unchanged, Some(&named.name)),
        (_, None) => {
            return Err(of_statement(named.range(), format_args!("Table '{}' already exists", named.qualified)));
        }
        _ => {
            return Err(of_statement(
                named.range(),
                format_args!("Destination table '{}' already exists", named.qualified),
            ));
        }
    }
    let bound = query.map(|query| bind_with_data(statement, cursor, query)).transpose()?;
    if let Some(bound) = &bound {
        written = columns_of(statement, bound, aliases.as_deref())?;
    }
    let catalog =
        presto::catalog(super::names::format_of(statement, &named.name.schema.catalog, named.parts[0].range)?);
    properties.into_iter().try_for_each(|(name, value)| {
        written.add_property(statement, (&named.name.schema.catalog, catalog), name, value)
    })?;
    let home = named.home(statement)?;
    let created = catalog.create(statement, &named.name, &home, Definition { comment, ..written.definition });
    let relation =
        created.map_err(|(error, subject)| error.at(written.ranges.get(&subject).copied().unwrap_or_default()))?;
    statement.warehouse_mut().put(&named.name, relation.clone());
    let (Some(Bound { plan, outputs }), Relation::Table(table)) = (bound, &relation) else {
        return statement
            .conclude(Summary::Created { object: ObjectKind::Table, name: named.qualified }, Some(&named.name));
    };
    let values = outputs
        .iter()
        .zip(table.fields())
        .map(|(output, field)| statement.env.cast(statement.column(output.id), &field.data_type));
    let rows = NewRows { values: values.collect::<Result<_>>()?, plan, with_table: true };
    write::add_rows(statement, &named, table, rows)
}

/// A query, perhaps followed by WITH [NO] DATA.
fn bind_with_data(
    statement: &mut Statement,
    cursor: &Cursor,
    mut query: Vec<sqlparser::tokenizer::TokenWithSpan>,
) -> Result<Bound> {
    let ends_with = |words: &&str| {
        query.len().checked_sub(words.split(' ').count()).is_some_and(|at| starts_with(&query[at..], words))
    };
    let ending = ["WITH NO DATA", "WITH DATA"].into_iter().find(ends_with);
    query.truncate(query.len() - ending.map_or(0, |words| words.split(' ').count()));
    let Bound { plan, outputs } = super::infer::bind(statement, cursor.tokens, query)?;
    let plan =
        if ending == Some("WITH NO DATA") { Plan::Limit { input: plan.into(), offset: 0, count: 0 } } else { plan };
    Ok(Bound { plan, outputs })
}

pub fn view(statement: &mut Statement, cursor: &mut Cursor, replaces: bool) -> Result<()> {
    let named = Named::read(statement, cursor)?;
    cursor.eat_any(&["SECURITY DEFINER", "SECURITY INVOKER"]);
    cursor.expect("AS")?;
    let query = statement.env.source[cursor.range().start..].to_owned();
    let bound = statement.bind(cursor.tokens, cursor.rest())?;
    let fields: Vec<_> =
        columns_of(statement, &bound, None)?.definition.columns.into_iter().map(|it| it.field).collect();
    named.home(statement)?;
    if statement.warehouse().relation(&named.name).is_some_and(|it| !replaces || matches!(it, Relation::Table(_))) {
        return Err(Error::engine(format!("View already exists: '{}.{}'", named.name.schema.schema, named.name.table))
            .at(named.range()));
    }
    let query_names = fields.iter().map(|field| field.name.clone()).collect();
    let view = View {
        query,
        engine: statement.engine.name(),
        schema: statement.session().schema.clone(),
        fields,
        query_names,
    };
    statement.warehouse_mut().put(&named.name, Relation::View(Arc::new(view)));
    statement.conclude(Summary::Created { object: ObjectKind::View, name: named.qualified }, Some(&named.name))
}
