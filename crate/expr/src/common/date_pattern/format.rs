//! A timestamp as text.

use std::fmt::Write;

use chrono::{Datelike, NaiveDateTime, Timelike};
use partlab_columns::{CompactString, time};

use super::{DatePattern, MONTHS, Part, WEEKDAYS, week_start};

impl DatePattern {
    pub fn format(&self, timestamp: i64) -> Option<CompactString> {
        let (instant, mut text) = (time::date_time(timestamp)?, CompactString::default());
        for &part in &self.0 {
            match part {
                Part::Literal(character) => text.push(character),
                Part::Field(letter, count) => match name(instant, letter, count) {
                    Some(name) => text.push_str(name),
                    None => write!(text, "{:01$}", number(instant, letter, count)?, count.min(u16::MAX.into())).ok()?,
                },
            }
        }
        Some(text)
    }
}

pub fn name(instant: NaiveDateTime, letter: char, count: usize) -> Option<&'static str> {
    let sized = |name: &'static str| if count < 4 { &name[..3] } else { name };
    Some(match (letter, count) {
        ('M' | 'L', 3..) => sized(MONTHS[instant.month0() as usize]),
        ('E', _) => sized(WEEKDAYS[instant.weekday().num_days_from_sunday() as usize]),
        ('a', _) => ["AM", "PM"][instant.hour() as usize / 12],
        ('G', _) => "AD",
        ('z', 4..) => "Coordinated Universal Time",
        ('z', _) => "UTC",
        ('Z', _) => "+0000",
        ('X', _) => "Z",
        _ => return None,
    })
}

pub fn number(instant: NaiveDateTime, letter: char, count: usize) -> Option<u32> {
    let saturday = || time::date(week_start(instant.date()) + 6);
    let year = |year: i32| year.unsigned_abs() % if count == 2 { 100 } else { u32::MAX };
    Some(match letter {
        'y' => year(instant.year()),
        'Y' => year(saturday()?.year()),
        'M' | 'L' => instant.month(),
        'w' => saturday()?.ordinal0() / 7 + 1,
        'W' => (instant.day0() + 6 - instant.weekday().num_days_from_sunday()) / 7 + 1,
        'F' => instant.day0() / 7 + 1,
        'D' => instant.ordinal(),
        'd' => instant.day(),
        'u' => instant.weekday().number_from_monday(),
        'H' => instant.hour(),
        'k' => (instant.hour() + 23) % 24 + 1,
        'K' => instant.hour() % 12,
        'h' => instant.hour12().1,
        'm' => instant.minute(),
        's' => instant.second(),
        _ => instant.nanosecond() / 1_000_000,
    })
}
