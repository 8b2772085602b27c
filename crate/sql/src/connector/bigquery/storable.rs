//! What a column does to the values that are written to it.

use partlab_columns::{Column, DataType, Field, ListColumn, Value};
use partlab_expr::bigquery::{BigQuery, text};
use partlab_expr::{Expr, Kernel, Semantics};
use partlab_report::{Error, Result};
use partlab_warehouse::table_format::bigquery::ColumnSpec;

fn has_null_item(list: &ListColumn) -> bool {
    list.items.slice(list.offsets[0] as usize..list.offsets[list.offsets.len() - 1] as usize).nulls().is_some()
}

/// A NULL array is stored as an empty one, and an array may not hold NULL.
pub fn storable(column: Column, spec: &ColumnSpec) -> Result<Column> {
    let Field { name, data_type } = &spec.field;
    match column {
        Column::List(list) if has_null_item(&list) => {
            Err(Error::engine(format!("Array cannot have a null element; error in writing field {name}")))
        }
        Column::List(list) => Ok(Column::List(ListColumn { nulls: None, ..list })),
        _ if spec.required && column.nulls().is_some() => {
            Err(Error::engine(format!("Required field {name} cannot be null")))
        }
        _ if spec.parameters.is_empty() => Ok(column),
        _ => {
            Ok(Column::from_values(data_type, column.values().map(|it| fitted(it, spec)).collect::<Result<Vec<_>>>()?))
        }
    }
}

/// A text that is too long is refused. A number is rounded to its scale, half away from zero, and then must fit.
fn fitted(value: Value, ColumnSpec { field: Field { name, data_type }, parameters, .. }: &ColumnSpec) -> Result<Value> {
    let refuse = |problem: String| {
        let written: Vec<_> = parameters.iter().map(u32::to_string).collect();
        Err(Error::engine(format!("Field {name}: {}({}) {problem}", BigQuery.type_name(data_type), written.join(", "))))
    };
    let (most, scale) = (parameters[0], parameters.get(1).copied().unwrap_or(0));
    match (&value, data_type) {
        (Value::Text(text), _) if text.chars().count() > most as usize => {
            refuse(format!("has maximum length {most} but got a value with length {}", text.chars().count()))
        }
        (&Value::Decimal(unscaled), &DataType::Decimal(_, stored)) => {
            let spare = u32::from(stored).saturating_sub(scale);
            let step = 10i128.pow(spare);
            let rounded = (unscaled + unscaled.signum() * (step / 2)) / step * step;
            if rounded.abs() < 10i128.pow((most.saturating_sub(scale) + u32::from(stored)).min(38)) {
                return Ok(rounded.into());
            }
            refuse(format!(
                "has precision {most} and scale {scale} but got a value that is not in range: {}",
                text(&value, data_type)
            ))
        }
        _ => Ok(value),
    }
}

/// A column of a query's result, as BigQuery stores it.
pub fn as_stored(value: Expr, name: &str) -> Expr {
    if !matches!(value.data_type, DataType::Array(_)) {
        return value;
    }
    let (data_type, column) = (value.data_type.clone(), ColumnSpec::new(Field::new(name, value.data_type.clone())));
    Kernel::new("stored", move |args, _| storable(args[0].clone(), &column)).of(vec![value], data_type)
}
