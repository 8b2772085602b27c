//! `tabledata.list`, which reads rows for free, and `tabledata.insertAll`, which streams them.

use partlab_columns::Value;
use partlab_columns::time::MINUTE;
use partlab_report::{Error, Result};
use serde_json::{Value as Json, json};

use super::object::{Object, required};
use super::reply::{self, PAGE, page};
use super::rows::{self, Rows};
use crate::connector::bigquery::{self as operations, Address, label};
use crate::statement::Statement;

/// The rows are the statement's result as well.
pub fn list(statement: &mut Statement, address: &Address, parameters: Object) -> Result<Json> {
    let table = operations::open_part(statement, address)?.stored();
    let (mut places, mut fields): (Vec<_>, Vec<_>) =
        table.definition.columns.iter().map(|it| it.field.clone()).enumerate().unzip();
    if let Some(selected) = parameters.text("selectedFields")? {
        let place = |name: &str| match fields.iter().position(|field| field.name.eq_ignore_ascii_case(name.trim())) {
            None if name.contains('.') => Err(Error::not_simulated("selecting a field inside a RECORD")),
            place => place.ok_or_else(|| Error::engine(format!("Selected non-existent field {name}"))),
        };
        places = selected.split(',').map(place).collect::<Result<_>>()?;
        places.sort_unstable();
        places.dedup();
        fields = places.iter().map(|&place| fields[place].clone()).collect();
    }
    let (wanted, _) = page(parameters, table.rows() as usize)?;
    let (mut found, mut first) = (Vec::<Vec<Value>>::new(), 0);
    for partition in table.partitions.values() {
        let own = wanted.start.saturating_sub(first)..wanted.end.saturating_sub(first).min(partition.rows as usize);
        if !own.is_empty() {
            let columns: Vec<_> = places.iter().map(|&place| table.column(partition, place)).collect();
            found.extend(own.map(|row| columns.iter().map(|column| column.value(row)).collect()));
        }
        first += partition.rows as usize;
    }
    statement.list(&fields, &found, Some(&address.name))?;
    let mut response = json!({ "kind": "bigquery#tableDataList", "totalRows": table.rows().to_string() });
    let next = wanted.start + found.len().min(PAGE);
    if next < table.rows() as usize {
        response["pageToken"] = next.to_string().into();
    }
    if !found.is_empty() {
        response["rows"] = found.iter().take(PAGE).map(|row| rows::to_json(row, &fields)).collect();
    }
    Ok(response)
}

pub fn insert_all(statement: &mut Statement, address: &Address, body: Object) -> Result<Json> {
    body.only(&["kind rows skipInvalidRows ignoreUnknownValues traceId"])?;
    let (table, given) = (operations::open(statement, &address.name)?, body.objects("rows")?);
    let schema = &table.definition.columns;
    if schema.is_empty() {
        return Err(Error::engine("The destination table has no schema."));
    } else if given.is_empty() {
        return Err(Error::engine("No rows present in the request."));
    }
    let (mut good, mut faults) = (Rows::new(schema), Vec::new());
    for row in &given {
        let json = required(row.only(&["insertId json"])?.get("json"), "json")?;
        let values = rows::of_json(json, schema, body.flag("ignoreUnknownValues")?);
        match &values {
            Ok(values) if !is_repeat(statement, address, row.text("insertId")?) => good.push(values),
            Err(error) if !rows::is_bad_row(error) => return Err(error.clone()),
            _ => {}
        }
        faults.push(values.err());
    }
    let stops = faults.iter().flatten().next().filter(|_| body.flag("skipInvalidRows") != Ok(true));
    let entry = |(index, fault): (usize, &Option<Error>)| {
        let error =
            fault.as_ref().map(reply::error_result).or(stops.map(|_| json!({ "reason": "stopped", "message": "" })))?;
        Some(json!({ "index": index, "errors": [error] }))
    };
    let mut response = json!({ "kind": "bigquery#tableDataInsertAllResponse" });
    if faults.iter().any(Option::is_some) {
        response["insertErrors"] = faults.iter().enumerate().filter_map(entry).collect();
    }
    match stops {
        Some(error) => Err(reply::answered(error.clone(), 200, &response)),
        None => operations::stream(statement, address, good.finish()).map(|()| response),
    }
}

/// The service drops a row whose id it has seen in the last minute.
fn is_repeat(statement: &mut Statement, address: &Address, id: Option<&str>) -> bool {
    let (Some(id), now) = (id.filter(|id| !id.is_empty()), statement.env.now) else { return false };
    let seen = statement.state_mut().insert_ids.insert((label(&address.name), id.into()), now);
    seen.is_some_and(|then| (0..=MINUTE).contains(&(now - then)))
}
