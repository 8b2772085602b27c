//! A missing table's columns and types, from what the statements do with it.

use partlab_columns::{DataType, Field};
use partlab_expr::Expr;
use partlab_warehouse::TableName;
use partlab_warehouse::file_format::parse_date;
use sqlparser::tokenizer::{Token, TokenWithSpan};

use super::outline::{ColumnUse, Outline, TableUse, closing, enclosing, is_any, items, literal, text_of};
use crate::statement::Statement;
use crate::syntax::{Cursor, Tokens, find_outside_brackets, starts_with};

const COMPARISONS: &str = "= == <> != < <= > >= BETWEEN IN";
#[rustfmt::skip]
const AFTER_VALUE: &[&str] = &[",", "AND", "OR", "THEN", "WHEN", "AS", "FROM", "WHERE", "JOIN", "GROUP", "HAVING", "ORDER", "LIMIT", "UNION"];
const MOST_EXAMPLES: usize = 4;
const TAKE_NUMBERS: &str = "SUM AVG ROUND ABS FLOOR CEIL STDDEV VARIANCE";
const TAKE_TIMES: &str =
    "YEAR MONTH DAY HOUR TO_DATE DATE DATE_TRUNC TIMESTAMP_TRUNC DATE_FORMAT DATE_ADD DATEDIFF EXTRACT";

pub struct Guess {
    /// Its type is `Null` until something has shown it.
    pub field: Field,
    /// Literals that it is compared with, so that filters find rows.
    pub examples: Vec<String>,
    /// It is joined on, and a MERGE fails if a key repeats.
    pub is_unique: bool,
    is_partition_key: bool,
}

#[derive(Default)]
pub struct Guesses {
    columns: Vec<Guess>,
    /// The first statement inserts into it.
    pub is_written_first: bool,
    /// An INSERT without a column list has said how many columns there are.
    is_complete: bool,
    statements: usize,
}

/// One statement, and what is known of it.
struct Reading<'a, 's> {
    statement: &'a mut Statement<'s>,
    tokens: &'a Tokens<'a>,
    outline: &'a Outline,
    table: &'a TableName,
}

impl Guesses {
    /// What earlier statements showed stands.
    pub fn learn(&mut self, statement: &mut Statement, table: &TableName) {
        let Ok(tokens) = &Tokens::new(statement.dialect, statement.env.source) else { return };
        let outline = &Outline::of(statement, tokens);
        let mut reading = Reading { statement, tokens, outline, table };
        for own in outline.tables.iter().filter(|it| it.name == *table) {
            let (spec, after) = partition_spec(&tokens.tokens, own.end);
            for (key, value) in &spec {
                let (data_type, example) = value.map_or((DataType::Null, None), |it| reading.example(it));
                self.note(key, data_type, example).is_partition_key = true;
            }
            if own.is_inserted_into {
                self.is_written_first |= self.statements == 0;
                let dynamic: Vec<_> =
                    spec.into_iter().filter(|(_, value)| value.is_none()).map(|(key, _)| key).collect();
                self.learn_as_target(&mut reading, after, &dynamic);
            }
        }
        if outline.tables.iter().any(|it| it.name == *table && !it.is_inserted_into) {
            self.learn_as_source(&mut reading);
        }
        self.statements += 1;
    }

    fn note(&mut self, name: &str, data_type: DataType, example: Option<String>) -> &mut Guess {
        let place = self.columns.iter().position(|it| it.field.name == name).unwrap_or_else(|| {
            self.columns.push(Guess {
                field: Field::new(name, DataType::Null),
                examples: Vec::new(),
                is_unique: false,
                is_partition_key: false,
            });
            self.columns.len() - 1
        });
        let guess = &mut self.columns[place];
        if guess.field.data_type == DataType::Null {
            guess.field.data_type = data_type.clone();
        }
        let fits = data_type == guess.field.data_type || data_type.is_integer() && guess.field.data_type.is_numeric();
        guess.examples.extend(example.filter(|it| fits && !guess.examples.contains(it)));
        guess
    }

    /// It has the query's columns. `at` is after its name and its PARTITION clause.
    fn learn_as_target(&mut self, reading: &mut Reading, at: usize, dynamic: &[String]) {
        let (listed, at) = column_list(reading.tokens, at);
        let all = &reading.tokens.tokens;
        let shared = &all[..find_outside_brackets(all, &["INSERT"])];
        let own = &all[at..at + find_outside_brackets(&all[at..], &["INSERT"])];
        let outputs =
            reading.statement.bind(reading.tokens, [shared, own].concat()).map_or(Vec::new(), |it| it.outputs);
        let type_at =
            |place: usize| outputs.get(place).map_or(DataType::Null, |it| widened(reading.statement.type_of(it.id)));
        if !listed.is_empty() {
            listed.iter().enumerate().for_each(|(place, name)| _ = self.note(name, type_at(place), None));
        } else if !outputs.is_empty() && !std::mem::replace(&mut self.is_complete, true) {
            let stored = outputs.len().saturating_sub(dynamic.len());
            for (place, output) in outputs.iter().enumerate() {
                let is_free = output.named
                    && !own.first().is_some_and(|it| is_any(&it.token, "VALUES"))
                    && self.columns.iter().all(|it| it.field.name != output.name);
                let name = if is_free { output.name.clone() } else { format!("col{}", place + 1) };
                self.note(place.checked_sub(stored).map_or(&name, |key| &dynamic[key]), type_at(place), None);
            }
        }
    }

    fn learn_as_source(&mut self, reading: &mut Reading) {
        let (all, outline) = (&reading.tokens.tokens, reading.outline);
        let fed = reading.fed_fields();
        if let [(item, _), ..] = &fed[..]
            && text_of(&all[item.clone()], reading.tokens.text) == "*"
        {
            fed.iter().for_each(|(_, field)| _ = self.note(&field.name, field.data_type.clone(), None));
        }
        for column in outline.columns.iter().filter(|it| reading.owns(it)).collect::<Vec<_>>() {
            if self.is_complete && !self.names_next_column(&column.name) {
                continue;
            }
            let target = fed.iter().find(|(item, _)| *item == column.at);
            self.note(&column.name, target.map_or(DataType::Null, |(_, field)| field.data_type.clone()), None);
            for (data_type, example) in reading.examples_for(column) {
                self.note(&column.name, data_type, example);
            }
            let is_joined = reading.partners(column).next().is_some();
            self.note(&column.name, reading.type_by_company(column), None).is_unique |= is_joined;
        }
    }

    /// A table that VALUES fills has its columns already, and a query can only give them their names.
    fn names_next_column(&mut self, name: &str) -> bool {
        let is_unnamed = |name: &str| name.strip_prefix("col").is_some_and(|number| number.parse::<u32>().is_ok());
        let place = self.columns.iter().position(|it| it.field.name == name);
        let place = place.or_else(|| self.columns.iter().position(|it| is_unnamed(&it.field.name)));
        place.map(|place| self.columns[place].field.name = name.into()).is_some()
    }

    /// With the number of partition keys, which come last.
    pub fn finish(mut self) -> (Vec<Guess>, usize) {
        if self.columns.iter().all(|it| it.is_partition_key) {
            ["id", "name"].into_iter().for_each(|name| _ = self.note(name, DataType::Null, None));
        }
        for Guess { field, .. } in self.columns.iter_mut().filter(|it| it.field.data_type == DataType::Null) {
            field.data_type = type_by_name(&field.name);
        }
        self.columns.sort_by_key(|it| it.is_partition_key);
        let keys = self.columns.iter().filter(|it| it.is_partition_key).count();
        (self.columns, keys)
    }
}

impl Reading<'_, '_> {
    fn fields_of(&self, table: &TableUse) -> Vec<Field> {
        self.statement.warehouse().relation(&table.name).map_or(Vec::new(), |it| it.fields())
    }

    /// The column of an existing table that a name stands for.
    fn known(&self, column: &ColumnUse) -> Option<Field> {
        let sources = self.outline.tables.iter().filter(|it| !it.is_inserted_into);
        let sources = sources.filter(|it| column.qualifier.as_ref().is_none_or(|alias| *alias == it.alias));
        sources.flat_map(|it| self.fields_of(it)).find(|field| field.name.eq_ignore_ascii_case(&column.name))
    }

    fn owns(&self, column: &ColumnUse) -> bool {
        let Outline { tables, aliases, .. } = self.outline;
        let all = &self.tokens.tokens;
        let after_target = |it: &TableUse| it.end..column_list(self.tokens, partition_spec(all, it.end).1).1;
        let is_of_target = tables.iter().any(|it| it.is_inserted_into && after_target(it).contains(&column.at.start));
        match &column.qualifier {
            Some(alias) => tables.iter().any(|it| it.name == *self.table && it.alias == *alias),
            None => {
                // In `sum(x) AS x`, the first is still the table's.
                let is_renamed = all[column.at.end..].iter().take(3).any(|it| is_any(&it.token, &column.name));
                !is_of_target && (is_renamed || !aliases.contains(&column.name)) && self.known(column).is_none()
            }
        }
    }

    /// The tokens of each item of an INSERT's SELECT, with the column of an existing table that it fills.
    fn fed_fields(&self) -> Vec<(std::ops::Range<usize>, Field)> {
        let all = &self.tokens.tokens;
        let Some(target) = self.outline.tables.iter().find(|it| it.is_inserted_into) else { return Vec::new() };
        let (spec, at) = partition_spec(all, target.end);
        let ((listed, at), mut fields) = (column_list(self.tokens, at), self.fields_of(target));
        fields.retain(|field| !spec.iter().any(|(key, value)| *key == field.name && value.is_some()));
        if !listed.is_empty() {
            fields = listed.iter().filter_map(|name| fields.iter().find(|it| it.name == *name).cloned()).collect();
        }
        let start = all.len().min(at + find_outside_brackets(&all[at..], &["SELECT"]) + 1);
        items(all, start, &["FROM", "WHERE", "INSERT"]).into_iter().cycle().zip(fields).collect()
    }

    fn example(&mut self, literal: &[TokenWithSpan]) -> (DataType, Option<String>) {
        let mut cursor = Cursor::new(self.tokens, literal.to_vec());
        let value = cursor.expression().and_then(|value| cursor.end().map(|()| value));
        match value.and_then(|value| self.statement.bind_constant(self.tokens, &value)) {
            Ok(value) => (widened(&value.data_type), Some(text_of(literal, self.tokens.text).into())),
            Err(_) => (DataType::Null, None),
        }
    }

    /// The constants that it is compared with. Text that spells a day is a date, in an engine that compares the two.
    fn examples_for(&mut self, column: &ColumnUse) -> Vec<(DataType, Option<String>)> {
        let all = &self.tokens.tokens;
        let is_cut_to_day = column.at.start > 1
            && is_any(&all[column.at.start - 2].token, "DATE TO_DATE")
            && starts_with(&all[column.at.end..], ")");
        let env = &self.statement.env;
        let takes_text = env.apply("=", vec![Expr::null(DataType::Date), env.semantics.string("2000-01-01")]).is_ok();
        let example = |value: &[TokenWithSpan]| match value.last().map(|it| &it.token) {
            Some(Token::SingleQuotedString(text))
                if text.len() == 10 && parse_date(text).is_some() && (takes_text || is_cut_to_day) =>
            {
                match is_cut_to_day {
                    true => Some((DataType::Timestamp, Some(format!("TIMESTAMP '{text} 12:00:00'")))),
                    false => Some((DataType::Date, Some(format!("DATE '{text}'")))),
                }
            }
            _ => (!is_cut_to_day).then(|| self.example(value)),
        };
        compared(all, column.at.end + usize::from(is_cut_to_day)).into_iter().filter_map(example).collect()
    }

    /// The columns that it is said to equal.
    fn partners(&self, column: &ColumnUse) -> impl Iterator<Item = &ColumnUse> {
        let is_joined = |a: &ColumnUse, b: &ColumnUse| {
            a.at.end + 1 == b.at.start && starts_with(&self.tokens.tokens[a.at.end..], "=")
        };
        self.outline.columns.iter().filter(move |other| is_joined(column, other) || is_joined(other, column))
    }

    /// By the column that it equals, the function that takes it, or the operator beside it.
    fn type_by_company(&self, column: &ColumnUse) -> DataType {
        let all = &self.tokens.tokens;
        let sees = |at: usize, words: &str| all.get(at).is_some_and(|it| is_any(&it.token, words));
        let open = enclosing(all, column.at.start);
        let is_taken_by = |functions| open.is_some_and(|open| sees(open - 1, functions));
        match self.partners(column).find_map(|other| self.known(other)) {
            Some(field) => field.data_type,
            None if is_taken_by(TAKE_TIMES) => DataType::Timestamp,
            None if is_taken_by(TAKE_NUMBERS)
                || sees(column.at.end, "+ - * / %")
                || sees(column.at.start - 1, "+ - * / %") =>
            {
                DataType::Int
            }
            None => DataType::Null,
        }
    }
}

type Spec<'a> = Vec<(String, Option<&'a [TokenWithSpan]>)>;

/// The keys and static values of the PARTITION clause that follows a table's name, and the token after it.
fn partition_spec(all: &[TokenWithSpan], at: usize) -> (Spec<'_>, usize) {
    let words = all[at..].iter().take_while(|it| is_any(&it.token, "ADD DROP IF NOT EXISTS")).count();
    if !starts_with(&all[at + words..], "PARTITION (") {
        return (Vec::new(), at);
    }
    let entry = |item: std::ops::Range<usize>| match &all[item] {
        [key, rest @ ..] => {
            Some((key.token.to_string().trim_matches('`').to_lowercase(), rest.get(1..).and_then(literal)))
        }
        [] => None,
    };
    let open = at + words + 1;
    (items(all, open + 1, &[]).into_iter().filter_map(entry).collect(), all.len().min(closing(all, open) + 1))
}

/// The names in an INSERT's brackets, and the token after them.
fn column_list(tokens: &Tokens, at: usize) -> (Vec<String>, usize) {
    match Cursor::new(tokens, tokens.tokens[at..].to_vec()).bracketed(|it| it.name("")) {
        Ok(names) => (names.into_iter().map(|it| it.text).collect(), closing(&tokens.tokens, at) + 1),
        Err(_) => (Vec::new(), at),
    }
}

/// The other sides of `= 1`, `IN (1, 2)` or `BETWEEN 1 AND 2` at `at`.
fn compared(all: &[TokenWithSpan], at: usize) -> Vec<&[TokenWithSpan]> {
    let at = at + usize::from(starts_with(&all[at..], "NOT"));
    if starts_with(&all[at..], "IN (") {
        items(all, at + 2, &[]).into_iter().take(MOST_EXAMPLES).map(|item| &all[item]).collect()
    } else {
        Vec::from_iter(
            all.get(at)
                .filter(|it| is_any(&it.token, COMPARISONS))
                .map(|_| &all[at + 1..][..find_outside_brackets(&all[at + 1..], AFTER_VALUE)]),
        )
    }
}

/// A literal's type is only as wide as the literal.
fn widened(data_type: &DataType) -> DataType {
    match data_type {
        DataType::Decimal(..) => DataType::Double,
        text if text.is_text() => DataType::String,
        other => other.clone(),
    }
}

fn type_by_name(name: &str) -> DataType {
    match name.rsplit('_').next().unwrap_or(name) {
        "id" | "no" | "num" | "count" | "age" | "qty" | "quantity" | "year" | "month" | "day" | "hour" => DataType::Int,
        "price" | "amount" | "salary" | "total" | "score" => DataType::Double,
        "ts" | "at" => DataType::Timestamp,
        word if word.ends_with("time") || word.ends_with("timestamp") => DataType::Timestamp,
        "date" | "partitiondate" => DataType::Date,
        _ => DataType::String,
    }
}
