//! `samples` and `uploads` as BigQuery sees them: tables without partitions, in its own types.

use partlab_columns::{DataType, Field};
use partlab_expr::bigquery::{BIGNUMERIC, NUMERIC};
use partlab_expr::{Batch, ColumnId, Expr};
use partlab_report::Result;
use partlab_warehouse::table_format::Table;
use partlab_warehouse::table_format::bigquery::{BigQueryTable, ColumnSpec, Definition, PartitionId, Piece};

use crate::statement::Statement;

fn own_type(data_type: &DataType) -> DataType {
    match *data_type {
        DataType::Decimal(precision, scale) if scale <= 9 && precision - scale <= 29 => NUMERIC,
        DataType::Decimal(..) => BIGNUMERIC,
        _ if data_type.is_integer() => DataType::BigInt,
        _ => data_type.clone(),
    }
}

pub fn convert(statement: &Statement, table: &Table) -> Result<BigQueryTable> {
    let stored = table.fields();
    let fields: Vec<_> = stored.iter().map(|it| Field::new(&it.name, own_type(&it.data_type))).collect();
    let definition =
        Definition { columns: fields.iter().cloned().map(ColumnSpec::new).collect(), ..Definition::default() };
    let mut converted = BigQueryTable::new(definition, statement.inputs.now);
    for listing in table.listing(&statement.warehouse().storage) {
        for file in listing.folder.files() {
            let rows = table.read(&listing.dir, file)?;
            let column = |(index, (from, to)): (usize, (&Field, &Field))| {
                let batch = Batch { columns: vec![(ColumnId(0), rows.column(index, 0..rows.len()))], rows: rows.len() };
                statement.env.cast(Expr::column(ColumnId(0), from.data_type.clone()), &to.data_type)?.evaluate(&batch)
            };
            let columns = stored.iter().zip(&fields).enumerate().map(column).collect::<Result<_>>()?;
            converted.append(PartitionId::Whole, Piece::new(&fields, columns, rows.len()).into(), statement.inputs.now);
        }
    }
    Ok(converted)
}
