//! One column's cells while they are still text, in no more memory than they took in the file.

use arrow_buffer::{NullBuffer, NullBufferBuilder};

use crate::rows::trim;

/// These mean "no value" among numbers, dates and booleans. Among text they are text: NA is also Namibia.
const NO_VALUE: [&str; 8] = ["NA", "N/A", "#N/A", "NULL", "\\N", "(null)", "None", "NaT"];

/// An empty cell is NULL.
#[derive(Clone, Default)]
pub struct Cells {
    text: String,
    /// `u8::MAX` stands for the next of `long_lengths`.
    lengths: Vec<u8>,
    long_lengths: Vec<usize>,
}

impl Cells {
    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.lengths.push(cell.len().min(u8::MAX.into()) as u8);
        if cell.len() >= u8::MAX.into() {
            self.long_lengths.push(cell.len());
        }
    }

    /// Makes room for `growth` times as much again, and a little more.
    pub fn reserve(&mut self, growth: f64) {
        let more = |held: usize| (held as f64 * growth * 1.1) as usize;
        self.text.reserve(more(self.text.len()));
        self.lengths.reserve(more(self.lengths.len()));
    }

    pub fn len(&self) -> usize {
        self.lengths.len()
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub fn contains(&self, character: char) -> bool {
        self.text.contains(character)
    }

    pub fn last(&self) -> &str {
        let length = match self.lengths.last() {
            Some(&u8::MAX) => self.long_lengths.last().copied(),
            short => short.map(|&length| length.into()),
        };
        &self.text[self.text.len() - length.unwrap_or(0)..]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let (mut rest, mut long_lengths) = (self.text.as_str(), self.long_lengths.iter());
        self.lengths.iter().map(move |&length| {
            let length = if length == u8::MAX { long_lengths.next().copied().unwrap_or(0) } else { length.into() };
            let cell;
            (cell, rest) = rest.split_at(length);
            cell
        })
    }

    /// Every cell as `parse` reads it, unless it fails on one that has a value, or none has.
    pub fn parse<T: Default>(&self, mut parse: impl FnMut(&str) -> Option<T>) -> Option<(Vec<T>, Option<NullBuffer>)> {
        let mut values = Vec::with_capacity(self.len());
        let mut nulls = NullBufferBuilder::new(self.len());
        for cell in self.iter().map(trim) {
            let value = parse(cell);
            if value.is_none() && !has_no_value(cell) {
                return None;
            }
            nulls.append(value.is_some());
            values.push(value.unwrap_or_default());
        }
        let nulls = nulls.finish();
        (nulls.as_ref().map_or(0, NullBuffer::null_count) < self.len()).then_some((values, nulls))
    }
}

pub fn has_no_value(cell: &str) -> bool {
    cell.is_empty() || NO_VALUE.iter().any(|word| cell.eq_ignore_ascii_case(word))
}
