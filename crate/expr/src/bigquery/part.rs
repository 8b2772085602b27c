//! Date parts, such as HOUR and WEEK(MONDAY), and the calendar arithmetic of each. Times are in microseconds.

use std::cell::Cell;

use chrono::{Datelike, NaiveDate, Weekday};
use partlab_columns::DataType;
use partlab_columns::time::{self, DAY, HOUR, MINUTE, SECOND};
use partlab_report::{Error, Result};

use super::wording::at;
use crate::common::calendar::Period;
use crate::common::date_pattern::WEEKDAYS;
use crate::{Call, Expr};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// From MICROSECOND to DAY.
    Micros(i64),
    /// With its first day, counted from Sunday.
    Week(i64),
    IsoWeek,
    /// MONTH, QUARTER or YEAR.
    Months(i64),
    IsoYear,
    DayOfWeek,
    DayOfYear,
    Date,
    Time,
    DateTime,
}

/// Which argument of a function is a date part, and so a word rather than a value.
pub fn date_part_place(function: &str) -> Option<usize> {
    match function.rsplit_once('_') {
        Some(("date" | "datetime" | "time" | "timestamp", "trunc") | ("last", "day")) => Some(1),
        Some(("date" | "datetime" | "time" | "timestamp", "diff")) => Some(2),
        _ => (function == "extract").then_some(0),
    }
}

/// From Sunday as 0.
pub fn weekday(days: i64) -> i64 {
    (days + 4).rem_euclid(7)
}

/// Keeps the last day's result, which is most often the next row's too, since partitions hold times that are close.
pub fn once_a_day(tick: i64, of_midnight: impl Fn(i64) -> Option<i64>) -> impl Fn(i64) -> Option<i64> {
    let last = Cell::new((0, of_midnight(0)));
    move |time| {
        let micros = time * tick;
        if !(last.get().0..last.get().0 + DAY).contains(&micros) {
            let midnight = micros - micros.rem_euclid(DAY);
            last.set((midnight, of_midnight(midnight)));
        }
        last.get().1
    }
}

impl Part {
    /// `name` is in upper case, without spaces.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "MICROSECOND" => Self::Micros(1),
            "MILLISECOND" => Self::Micros(1000),
            "SECOND" => Self::Micros(SECOND),
            "MINUTE" => Self::Micros(MINUTE),
            "HOUR" => Self::Micros(HOUR),
            "DAY" => Self::Micros(DAY),
            "WEEK" => Self::Week(0),
            "ISOWEEK" => Self::IsoWeek,
            "MONTH" => Self::Months(1),
            "QUARTER" => Self::Months(3),
            "YEAR" => Self::Months(12),
            "ISOYEAR" => Self::IsoYear,
            "DAYOFWEEK" => Self::DayOfWeek,
            "DAYOFYEAR" => Self::DayOfYear,
            "DATE" => Self::Date,
            "TIME" => Self::Time,
            "DATETIME" => Self::DateTime,
            _ => {
                let first = name.strip_prefix("WEEK(")?.strip_suffix(')')?;
                Self::Week(WEEKDAYS.iter().position(|day| day.eq_ignore_ascii_case(first))? as i64)
            }
        })
    }

    /// The part that an argument names, and its usual spelling, which the argument then has too.
    pub fn take(call: &mut Call, place: usize) -> Result<(Self, String)> {
        let Some(arg) = call.args.get(place) else { return Err(call.wrong_arguments()) };
        let refused =
            |rest: &str| at(call.env.source, arg.range, format_args!("A valid date part name is required{rest}"));
        let word = arg.as_literal().filter(|_| arg.written.is_none());
        let written = word.and_then(|it| it.as_text()).ok_or_else(|| refused(""))?;
        let name = written.to_uppercase().replace(char::is_whitespace, "");
        if name == "NANOSECOND" {
            return Err(Error::not_simulated("the date part NANOSECOND"));
        }
        let part = Self::named(&name).ok_or_else(|| refused(&format!(" but found {written}")))?;
        call.args[place] = Expr::literal(&*name, DataType::String).at(arg.range);
        Ok((part, name))
    }

    pub fn is_within_day(self) -> bool {
        matches!(self, Self::Micros(length) if length < DAY)
    }

    /// Whether it is a stretch of time into which values of the type can be cut.
    pub fn divides(self, data_type: &DataType) -> bool {
        match self {
            _ if self.is_within_day() => *data_type != DataType::Date,
            Self::Micros(_) | Self::Week(_) | Self::IsoWeek | Self::Months(_) | Self::IsoYear => {
                *data_type != DataType::Time
            }
            _ => false,
        }
    }

    /// Whether an INTERVAL can count it.
    pub fn is_step(self) -> bool {
        matches!(self, Self::Micros(_) | Self::Week(0) | Self::Months(_))
    }

    /// The start of the stretch that a time is in.
    #[inline]
    pub fn start(self, micros: i64) -> Option<i64> {
        let days = micros.div_euclid(DAY);
        match self {
            Self::Micros(length) => Period::Micros(length).start(micros),
            Self::Months(length) => Period::Months(length).start(micros),
            Self::Week(first) => (days - weekday(days - first)).checked_mul(DAY),
            Self::IsoWeek => Self::Week(1).start(micros),
            _ => {
                let monday = NaiveDate::from_isoywd_opt(time::date(days)?.iso_week().year(), 1, Weekday::Mon)?;
                time::days(monday).checked_mul(DAY)
            }
        }
    }

    /// Numbers the stretches in order, so that a difference counts the boundaries between two times.
    pub fn ordinal(self, micros: i64) -> Option<i64> {
        let date = || time::date(micros.div_euclid(DAY));
        Some(match self {
            Self::Micros(length) => micros.div_euclid(length),
            Self::Months(length) => time::month_number(date()?).div_euclid(length),
            Self::IsoYear => date()?.iso_week().year().into(),
            _ => self.start(micros)?.div_euclid(7 * DAY),
        })
    }

    pub fn add(self, micros: i64, count: i64) -> Option<i64> {
        match self {
            Self::Micros(length) => Period::Micros(length),
            Self::Months(length) => Period::Months(length),
            _ => Period::Week,
        }
        .add(micros, count)
    }

    /// What EXTRACT gives.
    #[inline]
    pub fn of(self, micros: i64) -> Option<i64> {
        let (days, clock) = (micros.div_euclid(DAY), micros.rem_euclid(DAY));
        let date = || time::date(days);
        Some(match self {
            Self::Date => days,
            Self::Time => clock,
            Self::DateTime => micros,
            Self::Micros(DAY) => date()?.day().into(),
            Self::Micros(HOUR) => clock / HOUR,
            Self::Micros(MINUTE) => clock / MINUTE % 60,
            Self::Micros(SECOND) => clock / SECOND % 60,
            Self::Micros(length) => clock % SECOND / length,
            Self::DayOfWeek => weekday(days) + 1,
            Self::DayOfYear => date()?.ordinal().into(),
            Self::Week(first) => (i64::from(date()?.ordinal0()) + 7 - weekday(days - first)) / 7,
            Self::IsoWeek => date()?.iso_week().week().into(),
            Self::Months(12) => date()?.year().into(),
            Self::Months(length) => i64::from(date()?.month0()) / length + 1,
            Self::IsoYear => date()?.iso_week().year().into(),
        })
    }
}
