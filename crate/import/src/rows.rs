//! Splits text into rows of cells with `csv-core`, and refuses the broken quoting that it would let pass.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use memchr::memchr3;

use crate::Fault;

#[derive(Clone)]
pub struct Cell<'a> {
    /// Without its quotes, and without any spaces outside them.
    pub text: Cow<'a, str>,
    pub quoted: bool,
}

#[derive(Clone, Default)]
pub struct Row<'a> {
    pub cells: Vec<Cell<'a>>,
    /// Where it starts in the text.
    pub offset: usize,
}

impl Row<'_> {
    /// How many cells there are up to the last that holds something.
    pub fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.text.is_empty()).map_or(0, |last| last + 1)
    }
}

pub struct Rows<'a> {
    text: &'a str,
    separator: u8,
    reader: Reader,
    /// The reader insists on a copy. Cells borrow from the text instead.
    unused_copy: [u8; 256],
    pub offset: usize,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, offset: usize, separator: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).build();
        Self { text, separator, reader, unused_copy: [0; 256], offset }
    }

    /// Reads the next row into `row`, or returns false at the end. An empty line is a row of one empty cell.
    #[inline]
    pub fn read(&mut self, row: &mut Row<'a>) -> Result<bool, Fault> {
        row.cells.clear();
        row.offset = self.offset;
        if self.offset >= self.text.len() {
            return Ok(false);
        }
        loop {
            row.cells.push(self.cell()?);
            match self.text.as_bytes()[self.offset..] {
                [] => return Ok(true),
                [b'\r', b'\n', ..] => self.offset += 2,
                [b'\r' | b'\n', ..] => self.offset += 1,
                _ => {
                    self.offset += 1;
                    continue;
                }
            }
            return Ok(true);
        }
    }

    /// Stops at the separator or the line break after the cell.
    #[inline]
    fn cell(&mut self) -> Result<Cell<'a>, Fault> {
        let bytes = self.text.as_bytes();
        // The reader takes a quote after a space for part of the value.
        while bytes.get(self.offset) == Some(&b' ') {
            self.offset += 1;
        }
        let (start, rest) = (self.offset, &bytes[self.offset..]);
        if rest.first() == Some(&b'"') {
            return self.quoted_cell();
        }
        // Without quotes there is nothing to parse, and a search is three times as fast as the reader.
        self.offset += memchr3(self.separator, b'\n', b'\r', rest).unwrap_or(rest.len());
        Ok(Cell { text: trim(&self.text[start..self.offset]).into(), quoted: false })
    }

    fn quoted_cell(&mut self) -> Result<Cell<'a>, Fault> {
        let (bytes, start) = (self.text.as_bytes(), self.offset);
        while self.offset < bytes.len() {
            let (result, read, _) = self.reader.read_field(&bytes[self.offset..], &mut self.unused_copy);
            self.offset += read;
            if matches!(result, ReadFieldResult::Field { .. }) {
                self.offset -= 1;
                break;
            }
        }
        let written = trim(&self.text[start..self.offset]);
        let text = unquote(written).ok_or_else(|| Fault {
            offset: start,
            message: "a quote opens a value and is not closed at its end. Put the whole value in quotes, and write \
                      each quote inside it twice (\"\")."
                .into(),
        })?;
        Ok(Cell { text, quoted: true })
    }
}

/// `str::trim`, which decodes both ends, only where it may have work to do.
#[inline]
pub fn trim(text: &str) -> &str {
    let bytes = text.as_bytes();
    let is_plain = |end: Option<&u8>| end.is_some_and(u8::is_ascii_graphic);
    if is_plain(bytes.first()) && is_plain(bytes.last()) { text } else { text.trim() }
}

fn unquote(written: &str) -> Option<Cow<'_, str>> {
    let inside = written.strip_prefix('"')?.strip_suffix('"')?;
    if !inside.bytes().any(|byte| matches!(byte, b'"' | b'\r')) {
        return Some(inside.into());
    }
    let all_doubled = !inside.split("\"\"").any(|part| part.contains('"'));
    all_doubled.then(|| inside.replace("\"\"", "\"").replace("\r\n", "\n").into())
}

/// The line of a byte, from 1, as an editor counts.
pub fn line_at(bytes: &[u8], offset: usize) -> usize {
    let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
    1 + (0..offset).filter(ends_line).count()
}
