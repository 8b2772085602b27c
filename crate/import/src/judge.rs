//! Gives each column the narrowest type that keeps every one of its values.
//!
//! `1,234` and `03/04/2024` can each be read two ways. One value that reads only one way settles its column, and a
//! settled column settles the others: one program wrote the whole file.

use arrow_array::PrimitiveArray;
use partlab_columns::time::DAY;
use partlab_columns::{Column, DataType, TextBuilder};

use crate::cells::{Cells, has_no_value};
use crate::date::{self, Order};
use crate::number::{self, Mark, MarksSeen};

pub struct Typed {
    pub data_type: DataType,
    pub column: Column,
}

/// A value that could mean two things.
pub struct Doubt {
    pub row: usize,
    pub message: String,
}

/// A way of writing numbers or dates.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Habit {
    Mark(Mark),
    Order(Order),
}

enum Judgement {
    /// With the habit that the column proves, if any.
    Settled(Typed, Option<Habit>),
    Either(Box<[(Habit, Typed); 2]>, Doubt),
}

/// The error has the place of the column in doubt.
pub fn columns(columns: Vec<Cells>, separator: u8) -> Result<Vec<Typed>, (usize, Doubt)> {
    let judge = |(place, cells): (usize, Cells)| judge(&cells, separator).map_err(|doubt| (place, doubt));
    let judgements: Vec<Judgement> = columns.into_iter().enumerate().map(judge).collect::<Result<_, _>>()?;
    let mut proved = Vec::new();
    for judgement in &judgements {
        if let Judgement::Settled(_, Some(habit)) = judgement
            && !proved.contains(habit)
        {
            proved.push(*habit);
        }
    }
    let settle = |(place, judgement)| match judgement {
        Judgement::Settled(typed, _) => Ok(typed),
        Judgement::Either(readings, doubt) => {
            let [(first_habit, first), (second_habit, second)] = *readings;
            match (proved.contains(&first_habit), proved.contains(&second_habit)) {
                (true, false) => Ok(first),
                (false, true) => Ok(second),
                // Only where semicolons or other columns hint at decimal commas is `1.234` in doubt.
                (false, false) if first.data_type == DataType::Double && separator != b';' => Ok(first),
                _ => Err((place, doubt)),
            }
        }
    };
    judgements.into_iter().enumerate().map(settle).collect()
}

/// Whether a cell, taken alone, is a number or a date.
pub fn is_typed(cell: &str) -> bool {
    is_number(cell) || is_moment(cell)
}

pub fn is_number(cell: &str) -> bool {
    [Mark::Point, Mark::Comma].into_iter().any(|mark| number::double(cell, mark, &mut MarksSeen::default()).is_some())
}

pub fn is_moment(cell: &str) -> bool {
    [Order::DayFirst, Order::MonthFirst].into_iter().any(|order| date::moment(cell, order).is_some())
}

fn judge(cells: &Cells, separator: u8) -> Result<Judgement, Doubt> {
    if let Some(judgement) = judge_numbers(cells, separator) {
        return Ok(judgement);
    }
    Ok(judge_moments(cells)?
        .unwrap_or_else(|| Judgement::Settled(booleans(cells).unwrap_or_else(|| text(cells)), None)))
}

fn doubt(cells: &Cells, is_doubtful: impl Fn(&str) -> bool, trouble: &str) -> Doubt {
    let (row, cell) = cells.iter().map(str::trim).enumerate().find(|(_, cell)| is_doubtful(cell)).unwrap_or_default();
    Doubt { row, message: format!("`{cell}` {trouble}") }
}

fn judge_numbers(cells: &Cells, separator: u8) -> Option<Judgement> {
    let (point, comma) = (Habit::Mark(Mark::Point), Habit::Mark(Mark::Comma));
    let mut seen = MarksSeen::default();
    let by_comma = || numbers(cells, Mark::Comma, &mut MarksSeen::default());
    let Some(by_point) = numbers(cells, Mark::Point, &mut seen) else {
        return by_comma().map(|typed| Judgement::Settled(typed, Some(comma)));
    };
    if !seen.decimal && !seen.grouping {
        return Some(Judgement::Settled(by_point, None));
    }
    Some(match by_comma() {
        // Between commas, `1.234` is what it looks like, but it proves nothing about `"1,234"`.
        Some(_) if separator == b',' && !seen.grouping => Judgement::Settled(by_point, None),
        Some(by_comma) => {
            let trouble = "could have a decimal mark or a thousands separator. Save the numbers without thousands \
                           separators, and with commas between columns and points before decimals.";
            let doubt = doubt(cells, |cell| cell.contains(['.', ',']), trouble);
            Judgement::Either([(point, by_point), (comma, by_comma)].into(), doubt)
        }
        None => Judgement::Settled(by_point, Some(point)),
    })
}

fn numbers(cells: &Cells, mark: Mark, seen: &mut MarksSeen) -> Option<Typed> {
    if let Some((values, nulls)) = cells.parse(|cell| i32::try_from(number::integer(cell, mark, seen)?).ok()) {
        let column = Column::Int32(PrimitiveArray::new(values.into(), nulls));
        return Some(Typed { data_type: DataType::Int, column });
    }
    if let Some((values, nulls)) = cells.parse(|cell| number::integer(cell, mark, seen)) {
        let column = Column::Int64(PrimitiveArray::new(values.into(), nulls));
        return Some(Typed { data_type: DataType::BigInt, column });
    }
    // Whole numbers that no bigint holds are identifiers, even where a double happens to hold them.
    if cells.iter().map(str::trim).all(|cell| has_no_value(cell) || number::is_whole(cell, mark)) {
        return None;
    }
    let (values, nulls) = cells.parse(|cell| number::double(cell, mark, seen))?;
    Some(Typed { data_type: DataType::Double, column: Column::Float64(PrimitiveArray::new(values.into(), nulls)) })
}

fn judge_moments(cells: &Cells) -> Result<Option<Judgement>, Doubt> {
    let (day_first, month_first) = (Habit::Order(Order::DayFirst), Habit::Order(Order::MonthFirst));
    let by_day = match moments(cells, Order::DayFirst)? {
        Some((typed, false)) => return Ok(Some(Judgement::Settled(typed, None))),
        other => other,
    };
    Ok(match (by_day, moments(cells, Order::MonthFirst)?) {
        (Some((by_day, _)), Some((by_month, _))) => {
            let needs_order = |cell: &str| date::moment(cell, Order::DayFirst).is_some_and(|it| it.needs_order);
            let trouble = "could have the day or the month first, and no other date settles it. Write the dates as \
                           year-month-day, like 2024-12-31.";
            let doubt = doubt(cells, needs_order, trouble);
            Some(Judgement::Either([(day_first, by_day), (month_first, by_month)].into(), doubt))
        }
        (Some((typed, _)), None) => Some(Judgement::Settled(typed, Some(day_first))),
        (None, by_month) => by_month.map(|(typed, _)| Judgement::Settled(typed, Some(month_first))),
    })
}

/// The dates or timestamps, and whether the order of day and month mattered.
fn moments(cells: &Cells, order: Order) -> Result<Option<(Typed, bool)>, Doubt> {
    let (mut has_time, mut needs_order, mut lacks_century) = (false, false, false);
    let parsed = cells.parse(|cell| {
        let moment = date::moment(cell, order)?;
        has_time |= moment.has_time;
        needs_order |= moment.needs_order;
        lacks_century |= moment.lacks_century;
        Some(moment.micros)
    });
    let Some((micros, nulls)) = parsed else { return Ok(None) };
    if lacks_century {
        let trouble = "has a year of two digits. Write the dates as year-month-day, like 2024-12-31.";
        return Err(doubt(cells, |cell| date::moment(cell, order).is_some_and(|it| it.lacks_century), trouble));
    }
    let typed = if has_time {
        Typed { data_type: DataType::Timestamp, column: Column::Int64(PrimitiveArray::new(micros.into(), nulls)) }
    } else {
        let days = micros.iter().map(|micros| (micros / DAY) as i32).collect();
        Typed { data_type: DataType::Date, column: Column::Int32(PrimitiveArray::new(days, nulls)) }
    };
    Ok(Some((typed, needs_order)))
}

fn booleans(cells: &Cells) -> Option<Typed> {
    [("true", "false"), ("yes", "no"), ("t", "f")].into_iter().find_map(|(yes, no)| {
        let truth = |cell: &str| cell.eq_ignore_ascii_case(yes).then_some(true);
        let (values, nulls) = cells.parse(|cell| truth(cell).or(cell.eq_ignore_ascii_case(no).then_some(false)))?;
        // A column of nothing but F or NO may well be a sex or a country.
        let occurs = |word: &str| cells.iter().any(|cell| cell.trim().eq_ignore_ascii_case(word));
        (yes == "true" || occurs(yes) && occurs(no))
            .then(|| Typed { data_type: DataType::Boolean, column: Column::from_bits(values.into(), nulls) })
    })
}

fn text(cells: &Cells) -> Typed {
    let mut builder = TextBuilder::default();
    cells.iter().for_each(|cell| builder.push((!cell.is_empty()).then_some(cell)));
    Typed { data_type: DataType::String, column: Column::Text(builder.finish()) }
}
