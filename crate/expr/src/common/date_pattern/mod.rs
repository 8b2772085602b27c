//! The patterns of Java's `SimpleDateFormat`, in UTC, US English and the Gregorian calendar.

pub mod format;
pub mod parse;

use chrono::{Datelike, NaiveDate};
use partlab_columns::time;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

#[derive(Clone, Copy)]
pub enum Part {
    Literal(char),
    /// A letter, and how many times it is written.
    Field(char, usize),
}

pub struct DatePattern(Vec<Part>);

/// A pattern's parts, and whether it leaves a quote open.
pub fn parts_of(pattern: &str) -> (Vec<Part>, bool) {
    let (mut parts, mut is_quoted, mut characters) = (Vec::new(), false, pattern.chars().peekable());
    while let Some(character) = characters.next() {
        if character == '\'' && characters.next_if_eq(&'\'').is_none() {
            is_quoted = !is_quoted;
        } else if is_quoted || !character.is_ascii_alphabetic() {
            parts.push(Part::Literal(character));
        } else {
            parts.push(Part::Field(character, 1 + std::iter::from_fn(|| characters.next_if_eq(&character)).count()));
        }
    }
    (parts, is_quoted)
}

impl DatePattern {
    /// Fails with Java's message.
    pub fn new(pattern: &str) -> Result<Self, String> {
        let (parts, is_quoted) = parts_of(pattern);
        for &part in &parts {
            match part {
                Part::Field(letter, _) if !"GyMdkHmsSEDFwWahKzZYuXL".contains(letter) => {
                    return Err(format!("Illegal pattern character '{letter}'"));
                }
                Part::Field('X', count @ 4..) => return Err(format!("invalid ISO 8601 format: length={count}")),
                _ => {}
            }
        }
        if is_quoted { Err("Unterminated quote".into()) } else { Ok(Self(parts)) }
    }
}

/// Weeks start on Sunday, and the first of a year is the one that has 1 January.
fn week_start(date: NaiveDate) -> i64 {
    time::days(date) - i64::from(date.weekday().num_days_from_sunday())
}
