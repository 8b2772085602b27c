//! BigQuery's functions, against facts worked out from GoogleSQL's reference and source. None was run on the service.

mod extremes;

use partlab_columns::{Column, DataType, Value};
use partlab_expr::bigquery::{self, BigQuery};
use partlab_expr::{Accumulator, Batch, Call, ColumnId, Env, Expr, Function, Semantics};
use partlab_report::{Error, Range, Result};
use regex_lite::Regex;

/// 2021-04-02 12:00:00 UTC.
const NOW: i64 = 1_617_364_800_000_000;

/// Quoted text stands for a date part's word, and an aggregate takes its rows from arrays.
fn apply(name: &str, mut args: Vec<Expr>) -> Result<Expr> {
    if let Some(part) = bigquery::date_part_place(name).and_then(|place| args.get_mut(place))
        && let Some(word @ Value::Text(_)) = part.as_literal()
    {
        *part = Expr::literal(word.clone(), DataType::String);
    }
    let env = Env::new(&BigQuery, "", NOW, None);
    let Some(Function::Aggregate(bind)) = BigQuery.functions().get(name) else { return env.apply(name, args) };
    let (mut columns, mut inputs) = (Vec::new(), Vec::new());
    for (arg, id) in args.into_iter().zip((0..).map(ColumnId)) {
        let Some(item) = arg.data_type.item() else {
            inputs.push(arg);
            continue;
        };
        columns.push((id, Column::from_values(&item, value_of(&arg)?.items().to_vec())));
        inputs.push(Expr::column(id, item));
    }
    if columns.iter().any(|(_, column)| column.len() != columns[0].1.len()) {
        return Err(Error::input("arrays of different lengths"));
    }
    let aggregate = bind(Call { name, args: inputs, range: Range::default(), env: &env })?;
    let (batch, mut accumulator) = (batch_of(columns), Accumulator::new(&aggregate));
    accumulator.grow(1);
    let args = aggregate.args.iter().map(|arg| arg.evaluate(&batch)).collect::<Result<Vec<_>>>()?;
    accumulator.update(&vec![0; batch.rows], &args);
    Ok(Expr::literal(accumulator.finish()?.value(0), aggregate.data_type))
}

fn batch_of(columns: Vec<(ColumnId, Column)>) -> Batch {
    let mut batch = Batch::new(columns.first().map_or(1, |(_, column)| column.len()));
    columns.into_iter().for_each(|(id, column)| batch.add(id, column));
    batch
}

fn value_of(expr: &Expr) -> Result<Value> {
    Ok(expr.evaluate(&Batch::new(1))?.value(0))
}

/// Reads `(name argument…)`, where a type's name casts, a date part's name makes an interval, and `safe` is `SAFE.`.
fn read<'a>(first: &str, tokens: &mut impl Iterator<Item = &'a str>) -> Result<Expr> {
    match first {
        "(" => {}
        "NULL" => return Ok(Expr::null(DataType::Null)),
        "TRUE" | "FALSE" => return Ok(Expr::boolean(first == "TRUE")),
        text if text.starts_with('\'') => return Ok(BigQuery.string(&text[1..text.len() - 1])),
        number => return BigQuery.number(number),
    }
    let (name, mut args) = (tokens.next().unwrap(), Vec::new());
    while let Some(token) = tokens.next().filter(|&it| it != ")") {
        args.push(read(token, tokens)?);
    }
    match bigquery::type_named(name) {
        _ if name == "safe" => Ok(bigquery::safe(args.remove(0))),
        _ if name != name.to_uppercase() || name == name.to_lowercase() => apply(name, args),
        Some(data_type) => Env::new(&BigQuery, "", NOW, None).cast(args.remove(0), &data_type?),
        None => BigQuery.interval(args.remove(0), name, None),
    }
}

fn expression(text: &str) -> Result<Expr> {
    let pattern = Regex::new(r"'[^']*'|[()]|[^\s()]+").unwrap();
    let mut tokens = pattern.find_iter(text).map(|token| token.as_str());
    read(tokens.next().unwrap(), &mut tokens)
}

/// Each line is an expression, `=>`, and the cell that it gives or `!` and the start of its error.
fn check(facts: &str) {
    let mut wrong = Vec::new();
    for (written, expected) in facts.lines().filter_map(|line| line.split_once(" => ")) {
        let cell = expression(written).and_then(|expr| Ok(BigQuery.cell(&value_of(&expr)?, &expr.data_type)));
        let given = cell.map_or_else(|error| format!("!{error}"), |cell| cell.unwrap_or("NULL".into()));
        if !(given == expected || expected.starts_with('!') && given.starts_with(expected)) {
            wrong.push(format!("{written}: {given}, not {expected}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn dates_and_times() {
    check(include_str!("times.txt"));
}

#[test]
fn numbers_text_and_arrays() {
    check(include_str!("values.txt"));
}

#[test]
fn each_row_may_name_its_zone_and_fail_alone() {
    let names = ["Asia/Tokyo".into(), Value::Null, "Mars/Olympus".into(), "-13".into()];
    let batch = batch_of(vec![(ColumnId(0), Column::from_values(&DataType::String, names))]);
    let args = vec![BigQuery.string("2021-02-09 15:00:00"), Expr::column(ColumnId(0), DataType::String)];
    let date = apply("date", args).unwrap();
    assert_eq!(date.evaluate(&batch).err().unwrap().message, "Invalid time zone: Mars/Olympus");
    let dates = bigquery::safe(date).evaluate(&batch).unwrap();
    let cells: Vec<_> = dates.values().map(|it| BigQuery.cell(&it, &DataType::Date)).collect();
    assert_eq!(cells, [Some("2021-02-10".into()), None, None, Some("2021-02-09".into())]);
}

#[test]
fn a_column_of_few_numbers_gives_what_each_row_gives_alone() {
    for first in [i64::MIN, -2, i64::MAX - 3] {
        let numbers: Vec<Value> = (0..40).map(|row| (row % 7 != 0).then_some(first + row % 4).into()).collect();
        let batch = batch_of(vec![(ColumnId(0), Column::from_values(&DataType::BigInt, numbers.clone()))]);
        let texts = apply("concat", vec![Expr::column(ColumnId(0), DataType::BigInt)]).unwrap().evaluate(&batch);
        let expected = numbers.iter().map(|number| Value::from(number.as_int().map(|it| it.to_string())));
        assert_eq!(texts.unwrap().values().collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }
}

#[test]
fn a_date_part_in_quotes_is_refused() {
    let args = vec![BigQuery.string("2021-02-09"), BigQuery.string("MONTH")];
    let error = Env::new(&BigQuery, "", NOW, None).apply("date_trunc", args).err().unwrap();
    assert_eq!(error.message, "A valid date part name is required at [1:1]");
}
