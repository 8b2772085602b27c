//! Cuts CSV into records as a load job does. Unlike an upload, nothing is trimmed or mended.

use std::borrow::Cow;

#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub delimiter: &'a str,
    pub quote: Option<char>,
    pub quoted_newlines: bool,
}

pub struct Cell<'a> {
    pub text: Cow<'a, str>,
    pub quoted: bool,
}

/// Its cells, or what is wrong with it. An empty line has none.
pub type Record<'a> = Result<Vec<Cell<'a>>, String>;

impl Syntax<'_> {
    /// Each with the offset at which it starts.
    pub fn records(self, text: &str) -> impl Iterator<Item = (usize, Record<'_>)> {
        let mut rest = text;
        std::iter::from_fn(move || {
            let offset = Some(text.len() - rest.len()).filter(|_| !rest.is_empty())?;
            let record = self.record(&mut rest);
            rest = &rest[rest.find(['\r', '\n']).unwrap_or(rest.len())..];
            rest = ["\r\n", "\r", "\n"].iter().find_map(|end| rest.strip_prefix(end)).unwrap_or(rest);
            Some((offset, record))
        })
    }

    fn record<'t>(self, rest: &mut &'t str) -> Record<'t> {
        let (mut cells, ends) = (Vec::new(), |rest: &str| rest.is_empty() || rest.starts_with(['\r', '\n']));
        if ends(rest) {
            return Ok(cells);
        }
        loop {
            cells.push(match self.quote.filter(|&quote| rest.starts_with(quote)) {
                Some(quote) => self.quoted(rest, quote)?,
                None => self.plain(rest),
            });
            match rest.strip_prefix(self.delimiter) {
                Some(after) => *rest = after,
                None if ends(rest) => return Ok(cells),
                None => return Err("Data between close quote character (\") and field separator.".into()),
            }
        }
    }

    fn plain<'t>(self, rest: &mut &'t str) -> Cell<'t> {
        let (bytes, delimiter) = (rest.as_bytes(), self.delimiter.as_bytes());
        let ends = |&at: &usize| {
            matches!(bytes[at], b'\r' | b'\n') || bytes[at] == delimiter[0] && bytes[at..].starts_with(delimiter)
        };
        let text;
        (text, *rest) = rest.split_at((0..bytes.len()).find(ends).unwrap_or(bytes.len()));
        Cell { text: text.into(), quoted: false }
    }

    fn quoted<'t>(self, rest: &mut &'t str, quote: char) -> Result<Cell<'t>, String> {
        let (mut text, width) = (String::new(), quote.len_utf8());
        while rest.starts_with(quote) {
            let inside = &rest[width..];
            let end = inside.find(|it| it == quote || it == '\n' && !self.quoted_newlines);
            let Some(end) = end.filter(|&end| inside[end..].starts_with(quote)) else {
                return Err("Missing close quote character (\").".into());
            };
            *rest = &inside[end + width..];
            text += &inside[..if rest.starts_with(quote) { end + width } else { end }];
        }
        Ok(Cell { text: text.into(), quoted: true })
    }
}
