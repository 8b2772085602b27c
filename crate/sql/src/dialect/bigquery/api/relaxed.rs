//! JSON as people print it. Google's parser takes bare keys, single quotes and trailing commas, and articles add
//! comments and `...`.

use partlab_report::{Error, ErrorKind, Range, Result};
use serde_json::Value as Json;

use crate::Engine;
use crate::script::{Lexeme, lex};

/// JSON's strings and words are cut as SQL's are.
fn parts(text: &str) -> impl Iterator<Item = (Lexeme, Range)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = &text[at..];
        let comment = rest.starts_with("//").then(|| (Lexeme::Comment, rest.find('\n').unwrap_or(rest.len())));
        let ellipsis = ["...", "…"].iter().find(|it| rest.starts_with(*it)).map(|it| (Lexeme::Comment, it.len()));
        let (lexeme, length) = comment.or(ellipsis).or_else(|| lex(rest, Engine::BigQuery))?;
        at += length;
        Some((lexeme, Range::new(at - length, at)))
    })
}

fn is_blank(lexeme: Lexeme) -> bool {
    matches!(lexeme, Lexeme::Space | Lexeme::Comment)
}

/// Whether the text starts like `"configuration": {`, an object's inside.
pub fn starts_with_member(text: &str) -> bool {
    let is_colon = |(_, key): (Lexeme, Range)| text[key.end..].trim_start().starts_with(':');
    text.starts_with('"') && parts(text).next().is_some_and(is_colon)
}

/// Up to the bracket that closes the object, or to a `;` if none does.
pub fn length(text: &str) -> usize {
    let (mut depth, mut end) = (0, 0);
    for (_, range) in parts(text).filter(|(lexeme, _)| !is_blank(*lexeme)) {
        match range.of(text) {
            ";" => break,
            "{" | "[" => depth += 1,
            "}" | "]" if depth > 1 => depth -= 1,
            "}" | "]" if !text.starts_with('{') && text[range.end..].trim_start().starts_with(',') => depth = 0,
            "}" | "]" => return range.end,
            _ => {}
        }
        end = range.end;
    }
    end
}

/// An error points at its line of `text`, which starts `offset` bytes into the statement.
pub fn parse(text: &str, offset: usize) -> Result<Json> {
    let strict = if starts_with_member(text) { strict(&format!("{{{text}}}")) } else { strict(text) };
    serde_json::from_str(&strict).map_err(|error| {
        let mut lines = text.split_inclusive('\n');
        let start = offset + lines.by_ref().take(error.line().saturating_sub(1)).map(str::len).sum::<usize>();
        let line = Range::new(start, start + lines.next().map_or(0, |line| line.trim_end().len()));
        Error::new(ErrorKind::Syntax, format!("Invalid JSON payload received. {error}")).at(line)
    })
}

/// Each part stays on its line.
fn strict(text: &str) -> String {
    let mut json = String::with_capacity(text.len());
    let mut all = parts(text).peekable();
    while let Some((lexeme, range)) = all.next() {
        let mut blank = String::new();
        while let Some((_, range)) = all.next_if(|(lexeme, _)| is_blank(*lexeme)) {
            blank.push(' ');
            blank.extend(range.of(text).matches('\n'));
        }
        let (part, next) = (range.of(text), all.peek().map_or("", |(_, range)| range.of(text)));
        match part.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')) {
            Some(inside) => {
                json.extend(["\"", &inside.replace("\\\"", "\"").replace('"', "\\\"").replace("\\'", "'"), "\""])
            }
            None if lexeme == Lexeme::Word && next == ":" => json.extend(["\"", part, "\""]),
            None if part == "," && (["}", "]", ","].contains(&next) || json.trim_end().ends_with(['{', '['])) => {}
            None => json += part,
        }
        json += &blank;
    }
    json
}
