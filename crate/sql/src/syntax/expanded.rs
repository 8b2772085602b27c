//! A statement with its variables filled in, and the way back to what was typed.

use std::borrow::Cow;

use partlab_report::Range;

pub struct Expanded<'a> {
    pub text: Cow<'a, str>,
    /// Each replaced range of the typed text, and how long its replacement is.
    replaced: Vec<(Range, usize)>,
}

impl<'a> Expanded<'a> {
    pub fn unchanged(text: &'a str) -> Self {
        Self { text: text.into(), replaced: Vec::new() }
    }

    /// Replaces each `${name}` that `value_of` knows.
    pub fn substitute<'v>(typed: &'a str, value_of: impl Fn(&str) -> Option<&'v str>) -> Self {
        let (mut text, mut replaced, mut copied) = (String::new(), Vec::new(), 0);
        for (start, _) in typed.match_indices("${") {
            let name = typed[start + 2..].split_inclusive(['}', '$', ' ']).next().and_then(|it| it.strip_suffix('}'));
            if let Some((name, value)) = name.and_then(|name| Some((name, value_of(name)?))) {
                text.extend([&typed[copied..start], value]);
                copied = start + name.len() + 3;
                replaced.push((Range::new(start, copied), value.len()));
            }
        }
        if replaced.is_empty() {
            Self::unchanged(typed)
        } else {
            Self { text: (text + &typed[copied..]).into(), replaced }
        }
    }

    /// A range that reaches into a replacement covers the whole variable.
    pub fn original(&self, range: Range) -> Range {
        let place = |mut offset: usize, is_end: bool| {
            for &(typed, length) in &self.replaced {
                if offset >= typed.start + length {
                    offset = offset - length + (typed.end - typed.start);
                } else if offset > typed.start {
                    return if is_end { typed.end } else { typed.start };
                } else {
                    break;
                }
            }
            offset
        };
        Range::new(place(range.start, false), place(range.end, true))
    }
}
