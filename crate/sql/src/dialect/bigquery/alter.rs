//! ALTER and DROP.

use partlab_columns::{DataType, Field};
use partlab_expr::{Batch, ColumnId, Expr};
use partlab_report::{Error, ObjectKind, Result, Summary};
use partlab_warehouse::Relation;
use partlab_warehouse::table_format::bigquery::{BigQueryTable, Piece};

use super::names::{Named, as_written, path, resolve_dataset};
use super::{options, types};
use crate::connector::bigquery::{self, Address, label, reshape, reshape_by_name};
use crate::statement::Statement;
use crate::syntax::{Cursor, whole_range};

pub fn drop(statement: &mut Statement, cursor: &mut Cursor) -> Result<()> {
    let kind = cursor.eat_any(&["TABLE", "VIEW", "SCHEMA"]).ok_or_else(|| cursor.unexpected(""))?;
    let (quietly, parts) = (cursor.eat("IF EXISTS"), path(cursor)?);
    let cascades = kind == "SCHEMA" && cursor.eat_any(&["CASCADE", "RESTRICT"]) == Some("CASCADE");
    cursor.end()?;
    if kind == "SCHEMA" {
        let name = resolve_dataset(&parts, statement.schema.as_ref())?;
        let is_absent = quietly && !statement.warehouse().schemas.contains_key(&name);
        return if is_absent {
            statement.conclude(Summary::Unchanged, None)
        } else {
            bigquery::drop_dataset(statement, &name, cascades)
        };
    }
    let named = Named::of(statement, parts)?;
    if quietly && !named.exists(statement) {
        return statement.conclude(Summary::Unchanged, None);
    }
    let own = if let Relation::View(_) = statement.relation(&named.name, &named.parts, std::iter::empty())? {
        "VIEW"
    } else {
        "TABLE"
    };
    if own != kind {
        return Err(Error::engine(format!(
            "Cannot drop {} which has type {own}. Use DROP {own} instead.",
            label(&named.name)
        )));
    }
    bigquery::delete(statement, &Address::whole(&named.name))
}

pub fn schema(statement: &mut Statement, cursor: &mut Cursor) -> Result<()> {
    let (quietly, parts) = (cursor.eat("IF EXISTS"), path(cursor)?);
    let name = resolve_dataset(&parts, statement.schema.as_ref())?;
    crate::lookup::check_writable(&name)?;
    let mut schema = match bigquery::dataset(statement, &name) {
        Err(_) if quietly => return statement.conclude(Summary::Unchanged, None),
        found => found.map_err(|error| error.at(whole_range(&parts)))?.clone(),
    };
    set_options(cursor)?;
    options::of_dataset(statement, cursor, &mut schema)?;
    cursor.end()?;
    statement.warehouse_mut().schemas.insert(name.clone(), schema);
    statement.conclude(Summary::Altered { object: ObjectKind::Schema, name: name.schema }, None)
}

/// Takes SET and leaves OPTIONS.
fn set_options(cursor: &mut Cursor) -> Result<()> {
    cursor.expect("SET")?;
    if cursor.sees("OPTIONS") { Ok(()) } else { Err(cursor.unexpected("OPTIONS")) }
}

pub fn table(statement: &mut Statement, cursor: &mut Cursor) -> Result<()> {
    let (quietly, named) = (cursor.eat("IF EXISTS"), Named::read(statement, cursor)?);
    if quietly && !named.exists(statement) {
        return statement.conclude(Summary::Unchanged, None);
    }
    let (mut table, mut name) = (named.open_to_write(statement)?, named.name.clone());
    if cursor.eat("RENAME TO") {
        name.table = as_written(cursor)?;
        bigquery::create_table(statement, &name, table.definition.clone())?;
        statement.warehouse_mut().remove(&named.name);
    } else {
        cursor.separated(",", |cursor| action(statement, cursor, &mut table))?;
    }
    cursor.end()?;
    bigquery::check_definition(&mut table.definition)?;
    bigquery::commit(statement, &name, table, None)?;
    statement.conclude(
        Summary::Altered { object: ObjectKind::Table, name: statement.dialect.table_name(&name) },
        Some(&name),
    )
}

fn action(statement: &mut Statement, cursor: &mut Cursor, table: &mut BigQueryTable) -> Result<()> {
    let mut columns = table.definition.columns.clone();
    if cursor.eat("ADD COLUMN") {
        let (quietly, column) = (cursor.eat("IF NOT EXISTS"), types::column(statement, cursor)?);
        let name = &column.field.name;
        match table.definition.place_of(name) {
            Some(_) if quietly => {}
            Some(_) => return Err(Error::engine(format!("Column already exists: {name}"))),
            None if column.required => {
                return Err(Error::engine(format!(
                    "Cannot add required fields to an existing schema. (field: {name})"
                )));
            }
            None if column.default.is_some() => {
                return Err(Error::engine("Add field with default value to an existing table schema is not supported"));
            }
            None => columns.push(column),
        }
        return reshape_by_name(table, columns);
    } else if ["ADD PRIMARY", "ADD FOREIGN", "ADD CONSTRAINT", "DROP PRIMARY", "DROP CONSTRAINT"]
        .iter()
        .any(|it| cursor.sees(it))
    {
        return Err(Error::not_simulated("changes to a table's keys").at(cursor.range()));
    }
    let Some(verb) = cursor.eat_any(&["DROP COLUMN", "RENAME COLUMN", "ALTER COLUMN"]) else {
        return set_options(cursor).and_then(|()| options::of_table(statement, cursor, &mut table.definition));
    };
    let (quietly, name, range) = (cursor.eat("IF EXISTS"), as_written(cursor)?, cursor.last_range());
    let Some(place) = table.definition.place_of(&name) else {
        while quietly && !cursor.at_end() && !cursor.sees(",") {
            cursor.advance();
        }
        return if quietly { Ok(()) } else { Err(Error::engine(format!("Column not found: {name}")).at(range)) };
    };
    let is_clustered = table.definition.clustering.iter().any(|it| it.eq_ignore_ascii_case(&name));
    if (is_clustered || table.definition.key_place() == Some(place))
        && (verb != "ALTER COLUMN" || cursor.sees("SET DATA"))
    {
        let role = if is_clustered { "clustering" } else { "partitioning" };
        return Err(Error::engine(format!("{verb} is not allowed on the {role} column {name}")).at(range));
    }
    match verb {
        "DROP COLUMN" if columns.len() == 1 => return Err(Error::engine("Cannot drop the last column of a table")),
        "DROP COLUMN" => _ = columns.remove(place),
        "RENAME COLUMN" => {
            table.definition.columns[place].field.name = cursor.expect("TO").and_then(|()| as_written(cursor))?;
            return Ok(());
        }
        _ if cursor.eat("SET DATA TYPE") => return widen(statement, table, place, cursor.data_type()?),
        _ if cursor.eat("DROP NOT NULL") => columns[place].required = false,
        _ if cursor.eat("DROP DEFAULT") => columns[place].default = None,
        _ if cursor.eat("SET DEFAULT") => {
            columns[place].default = Some(types::default(statement, cursor, &columns[place].field)?)
        }
        _ => set_options(cursor).and_then(|()| options::of_column(statement, cursor, &mut columns[place]))?,
    }
    reshape_by_name(table, columns)
}

fn widen(statement: &Statement, table: &mut BigQueryTable, place: usize, to: DataType) -> Result<()> {
    let (mut columns, env) = (table.definition.columns.clone(), &statement.env);
    let old = Expr::column(ColumnId(0), std::mem::replace(&mut columns[place].field.data_type, to.clone()));
    if old.data_type != to && !(to.is_numeric() && env.fits(&old, &to)) {
        let [from, to] = [&old.data_type, &to].map(|it| env.semantics.type_name(it));
        return Err(Error::engine(format!(
            "ALTER TABLE ALTER COLUMN SET DATA TYPE requires that the existing column type ({from}) is assignable to the new type ({to})"
        )));
    }
    columns[place].parameters.clear();
    let new = env.cast(old, &to)?;
    reshape(table, columns, |piece: &Piece, fields: &[Field]| {
        let mut values = piece.columns.clone();
        values[place] =
            new.evaluate(&Batch { columns: vec![(ColumnId(0), values[place].clone())], rows: piece.rows })?;
        Ok(piece.with(fields, values))
    })
}
