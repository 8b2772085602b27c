//! Which partitions a condition leaves. BigQuery decides that from constants, before it reads a row.
//!
//! `DATE(ts) = '2019-10-21'` becomes a range of `ts`, because DATE keeps the order of times and is on BigQuery's list.
//! A partition is skipped only if none of its keys is in that range. `EXTRACT(HOUR FROM ts) = 10` becomes nothing, so
//! every partition is read, even in a table partitioned by the hour.

use partlab_columns::{DataType, Value};
use partlab_expr::{ColumnId, Expr};
use partlab_layout::domain::{Cut, Domain};
use partlab_report::Reason;
use partlab_warehouse::table_format::bigquery::{Definition, Partition, PartitionId};

use crate::connector::domains::Domains;

/// From BigQuery's page on querying partitioned tables. An integer range is pruned only on its bare column.
fn sees_through(call: &Expr) -> bool {
    let first_is =
        |texts: &[&str]| call.args()[0].as_literal().and_then(Value::as_text).is_some_and(|it| texts.contains(&it));
    let is_time = |data_type: &DataType| matches!(data_type, DataType::Date | DataType::Timestamp | DataType::DateTime);
    let on_a_time = call.args().iter().all(|arg| arg.is_constant() || is_time(&arg.data_type));
    on_a_time
        && match call.kernel_name().unwrap_or_default() {
            "date" | "date_add" | "date_sub" | "date_diff" | "date_trunc" | "datetime_diff" => true,
            "timestamp_add" | "timestamp_sub" | "timestamp_diff" | "timestamp_trunc" => true,
            "cast" => {
                call.data_type == DataType::Date
                    || (&call.args()[0].data_type, &call.data_type) == (&DataType::Date, &DataType::DateTime)
            }
            "extract" => first_is(&["DATE", "YEAR"]),
            "format_timestamp" => first_is(&["%F", "%Y-%m-%d", "%Y%m%d"]),
            _ => false,
        }
}

/// What a condition says about the partition column.
pub struct KeyFilter {
    pub domain: Domain,
    /// The condition holds for every row whose key is in the domain.
    pub exact: bool,
}

impl KeyFilter {
    /// Absent if BigQuery can make nothing of it.
    pub fn of(condition: &Expr, key: ColumnId) -> Option<Self> {
        let Domains { mut columns, exact } = Domains::of(condition, &sees_through);
        let domain = columns.remove(&key)?;
        Some(Self { domain, exact: exact && columns.is_empty() })
    }
}

/// The values that the partition column may have in a partition.
pub fn keys_in(definition: &Definition, id: PartitionId, partition: &Partition) -> Domain {
    let (Some(partitioning), scale) = (&definition.partitioning, definition.key_scale()) else {
        return Domain::of([]).complement();
    };
    let between = |keys: std::ops::Range<i64>| {
        Domain::between(Cut::Below((keys.start / scale).into()), Cut::Above((keys.end / scale - 1).into()))
    };
    match partitioning.keys_of(id) {
        Some(keys) if definition.is_by_ingestion_time() => Domain::of([keys.start.into()]),
        Some(keys) => between(keys),
        None if id == PartitionId::Null || definition.is_by_ingestion_time() => Domain::of([Value::Null]),
        None if partition.is_streaming() => Domain::of([]).complement(),
        None => {
            let covered = partitioning.covered();
            let before = (covered.start / scale).checked_sub(1).map(|last| (Cut::Bottom, Cut::Above(last.into())));
            Domain::new(
                before.into_iter().chain([(Cut::Below((covered.end / scale).into()), Cut::Top)]).collect(),
                false,
            )
        }
    }
}

/// Why a condition that names the partition column skips nothing.
pub fn blind_spot(condition: &Expr, key: ColumnId, name: &str) -> Reason {
    match condition.op() {
        _ if condition.is_volatile() => Reason::NotDeterministic,
        _ if condition.uses_only(|id| id == key) => Reason::HidesPartitionKey { key: name.into() },
        Some(partlab_expr::Op::Or) => Reason::DependsOnOtherColumn,
        _ => Reason::NotAConstant { key: name.into() },
    }
}
