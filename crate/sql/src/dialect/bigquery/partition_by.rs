//! The few expressions that may follow PARTITION BY.

use partlab_columns::DataType;
use partlab_expr::bigquery::at;
use partlab_report::{Error, Fix, Range, Result};
use partlab_warehouse::table_format::bigquery::{Definition, PARTITION_DATE, PARTITION_TIME, Partitioning, Unit};
use sqlparser::ast;

use crate::statement::Statement;
use crate::suggest;
use crate::syntax::{Cursor, range_of};

const ALLOWED: &str = "PARTITION BY expression must be _PARTITIONDATE, DATE(_PARTITIONTIME), DATE(<timestamp_column>), \
    DATE(<datetime_column>), DATETIME_TRUNC(<datetime_column>, DAY/HOUR/MONTH/YEAR), a DATE column, \
    TIMESTAMP_TRUNC(<timestamp_column>, DAY/HOUR/MONTH/YEAR), DATE_TRUNC(<date_column>, MONTH/YEAR), or \
    RANGE_BUCKET(<int64_column>, GENERATE_ARRAY(<int64_value>, <int64_value>[, <int64_value>]))";

/// As written. In CREATE TABLE … AS its column is not known until the query is bound.
pub struct PartitionBy {
    expr: ast::Expr,
    range: Range,
}

/// A call's name in upper case, and its arguments.
fn as_call(expr: &ast::Expr) -> Option<(String, Vec<&ast::Expr>)> {
    let ast::Expr::Function(ast::Function { name, args: ast::FunctionArguments::List(list), .. }) = expr else {
        return None;
    };
    let args = list
        .args
        .iter()
        .map(|arg| if let ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(it)) = arg { Some(it) } else { None });
    Some((name.to_string().to_uppercase(), args.collect::<Option<_>>()?))
}

impl PartitionBy {
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        let start = cursor.range();
        let mut expr = cursor.expression()?;
        while let ast::Expr::Nested(inner) = expr {
            expr = *inner;
        }
        if cursor.sees(",") {
            return Err(at(cursor.tokens.text, cursor.range(), "Only a single PARTITION BY expression is supported"));
        }
        Ok(Self { expr, range: start.union(cursor.last_range()) })
    }

    pub fn bind(&self, statement: &mut Statement, cursor: &Cursor, definition: &Definition) -> Result<Partitioning> {
        let refusal = Error::engine(ALLOWED).at(self.range);
        let (function, args) = as_call(&self.expr).unwrap_or((String::new(), vec![&self.expr]));
        let [ast::Expr::Identifier(key), rest @ ..] = &args[..] else { return Err(refusal) };
        let (column, data_type) = match (&*key.value.to_uppercase(), definition.place_of(&key.value)) {
            (PARTITION_TIME, _) => (None, DataType::Timestamp),
            (PARTITION_DATE, _) => (None, DataType::Date),
            (_, Some(place)) => (Some(key.value.clone()), definition.columns[place].field.data_type.clone()),
            _ => return Err(unrecognized(statement, definition, &key.value, range_of(key.span))),
        };
        let unit = match (&*function, &data_type, rest) {
            ("", DataType::Date, []) | ("DATE", DataType::Timestamp | DataType::DateTime, []) => Some(Unit::Day),
            ("DATE_TRUNC", DataType::Date, [unit]) => Unit::named(&unit.to_string()).filter(|&unit| unit != Unit::Hour),
            ("TIMESTAMP_TRUNC" | "DATETIME_TRUNC" | "DATE_TRUNC", DataType::Timestamp | DataType::DateTime, [unit]) => {
                Unit::named(&unit.to_string())
            }
            ("RANGE_BUCKET", DataType::BigInt, [array]) => {
                let (_, bounds) = as_call(array).filter(|(name, _)| name == "GENERATE_ARRAY").ok_or(refusal.clone())?;
                let number =
                    |it| Ok(statement.bind_constant(cursor.tokens, it)?.as_literal().and_then(|it| it.as_int()));
                return match bounds.into_iter().map(number).collect::<Result<Option<Vec<_>>>>()?.as_deref() {
                    Some(&[start, end, ref step @ ..]) if step.len() < 2 => Ok(Partitioning::Range {
                        column: key.value.clone(),
                        start,
                        end,
                        step: step.first().copied().unwrap_or(1),
                    }),
                    _ => Err(refusal),
                };
            }
            ("", DataType::Timestamp | DataType::DateTime, []) => {
                let written = self.range.of(cursor.tokens.text);
                return Err(refusal.with_fix(Fix::replace(self.range, written, &format!("DATE({written})"))));
            }
            _ => None,
        };
        unit.map(|unit| Partitioning::Time { column, unit }).ok_or(refusal)
    }
}

pub fn unrecognized(statement: &Statement, definition: &Definition, name: &str, range: Range) -> Error {
    let fix = suggest::rename(name, range, definition.columns.iter().map(|it| &*it.field.name), |it| {
        statement.dialect.quote(it)
    });
    at(statement.env.source, range, format_args!("Unrecognized name: {name}")).with_fix(fix)
}
