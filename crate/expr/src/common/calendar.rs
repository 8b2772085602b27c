//! Calendar arithmetic on dates (days) and timestamps (microseconds). `None` is out of the calendar's range.

use chrono::Datelike;
use partlab_columns::time::{self, DAY, SECOND};

#[derive(Clone, Copy)]
pub enum Period {
    /// A number of them that divides the year.
    Months(i64),
    /// From Monday.
    Week,
    Micros(i64),
}

impl Period {
    /// The start of the period that a timestamp is in.
    pub fn start(self, timestamp: i64) -> Option<i64> {
        let date = || time::date(timestamp.div_euclid(DAY));
        match self {
            Self::Months(length) => time::add_months(0, time::month_number(date()?).div_euclid(length) * length),
            Self::Week => Some((time::days(date()?) - i64::from(date()?.weekday().num_days_from_monday())) * DAY),
            Self::Micros(length) => timestamp.checked_sub(timestamp.rem_euclid(length)),
        }
    }
}

/// The last day of a date's month.
pub fn last_day(days: i64) -> Option<i64> {
    let date = time::date(days)?;
    Some(days + i64::from(date.num_days_in_month()) - i64::from(date.day()))
}

/// Whole if both are on the same or the last day of their months. Otherwise the rest counts in months of 31 days.
pub fn months_between(end: i64, start: i64) -> Option<f64> {
    let parts = |timestamp: i64| {
        let date = time::date(timestamp.div_euclid(DAY))?;
        let seconds = (i64::from(date.day()) * DAY + timestamp.rem_euclid(DAY)) / SECOND;
        Some((time::month_number(date), date.day(), date.day() == date.num_days_in_month().into(), seconds))
    };
    let ((month_a, day_a, last_a, seconds_a), (month_b, day_b, last_b, seconds_b)) = (parts(end)?, parts(start)?);
    let rest = if day_a == day_b || last_a && last_b { 0 } else { seconds_a - seconds_b };
    Some((month_a - month_b) as f64 + rest as f64 / (31 * DAY / SECOND) as f64)
}
