//! Cuts a script into statements. It never fails: what is half typed spoils only its own statement.

use partlab_report::Range;

use crate::Engine;

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// From the first word to the last, without the `;`.
    pub range: Range,
    /// After the `;`, if there is one.
    pub end: usize,
    /// The engine in force, or the unknown name that a `-- engine:` line gave.
    pub engine: Result<Engine, String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Lexeme {
    Space,
    Comment,
    Semicolon,
    Word,
    Other,
}

/// What the text starts with, and its length.
fn lex(text: &str, engine: Engine) -> Option<(Lexeme, usize)> {
    let run = |test: fn(char) -> bool| text.find(|character| !test(character)).unwrap_or(text.len());
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let is_space = |character: char| character.is_ascii_whitespace() || character == '\u{FEFF}';
    Some(match text.chars().next()? {
        ';' => (Lexeme::Semicolon, 1),
        '-' if text.starts_with("--") => (Lexeme::Comment, run(|character| character != '\n')),
        '/' if text.starts_with("/*") => (Lexeme::Comment, text[2..].find("*/").map_or(text.len(), |end| end + 4)),
        quote @ ('\'' | '"' | '`') => {
            let (escapes, mut escaped) = (quote != '`' && engine.dialect().backslash_escapes(), false);
            let closes = |character| {
                let closes = !escaped && character == quote;
                escaped = escapes && !escaped && character == '\\';
                closes
            };
            (Lexeme::Other, text[1..].find(closes).map_or(text.len(), |end| end + 2))
        }
        first if is_space(first) => (Lexeme::Space, run(is_space)),
        first if is_word(first) => (Lexeme::Word, run(is_word)),
        first => (Lexeme::Other, first.len_utf8()),
    })
}

pub fn split(script: &str, mut engine: Engine) -> Vec<Piece> {
    let (mut pieces, mut open, mut named, mut at) = (Vec::new(), None::<Piece>, Ok(engine), 0);
    while let Some((lexeme, length)) = lex(&script[at..], engine) {
        let range = Range::new(at, at + length);
        match lexeme {
            Lexeme::Space => {}
            Lexeme::Comment => {
                if let Some(name) = engine_line(range.of(script)).filter(|_| open.is_none()) {
                    named = name.parse().map_err(|_| name.to_owned());
                    engine = named.clone().unwrap_or(engine);
                }
            }
            Lexeme::Semicolon => pieces.extend(open.take().map(|piece| Piece { end: range.end, ..piece })),
            Lexeme::Word | Lexeme::Other => {
                let piece = open.get_or_insert_with(|| Piece { range, end: 0, engine: named.clone() });
                (piece.range.end, piece.end) = (range.end, range.end);
            }
        }
        at = range.end;
    }
    pieces.extend(open);
    pieces
}

fn engine_line(comment: &str) -> Option<&str> {
    let name = comment.strip_prefix("--")?.trim().strip_prefix("engine:")?.trim();
    (!name.is_empty() && !name.contains(char::is_whitespace)).then_some(name)
}

/// Where a word stands in a statement, in any letter case, outside quotes and comments.
pub fn occurrences(word: &str, statement: &str, engine: Engine) -> Vec<Range> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some((lexeme, length)) = lex(&statement[at..], engine) {
        let range = Range::new(at, at + length);
        found.extend((lexeme == Lexeme::Word && range.of(statement).eq_ignore_ascii_case(word)).then_some(range));
        at = range.end;
    }
    found
}
