//! LIKE patterns.

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Exactly(char),
    AnyOne,
    AnyRun,
}

pub struct Like {
    /// The text before the first wildcard, which most patterns are decided by.
    prefix: String,
    rest: Vec<Piece>,
}

impl Like {
    /// `escape` makes a following character that is among `escapable` stand for itself.
    pub fn new(pattern: &str, escape: char, escapable: &str) -> Self {
        let (mut like, mut characters) = (Self { prefix: String::new(), rest: Vec::new() }, pattern.chars().peekable());
        while let Some(character) = characters.next() {
            let piece = match characters.next_if(|&next| character == escape && escapable.contains(next)) {
                Some(escaped) => Piece::Exactly(escaped),
                None if character == '%' => Piece::AnyRun,
                None if character == '_' => Piece::AnyOne,
                None => Piece::Exactly(character),
            };
            match piece {
                Piece::Exactly(character) if like.rest.is_empty() => like.prefix.push(character),
                _ => like.rest.push(piece),
            }
        }
        like
    }

    pub fn matches(&self, text: &str) -> bool {
        let Some(text) = text.strip_prefix(&self.prefix) else { return false };
        let (mut pieces, mut text) = (&self.rest[..], text.chars());
        // Only the latest `%` ever needs to take more.
        let mut retry = None;
        loop {
            let fits = match pieces {
                [Piece::AnyRun] => return true,
                [Piece::AnyRun, after @ ..] => {
                    retry = Some((after, text.clone()));
                    true
                }
                [piece, ..] => text.next().is_some_and(|it| [Piece::AnyOne, Piece::Exactly(it)].contains(piece)),
                [] if text.as_str().is_empty() => return true,
                [] => false,
            };
            if fits {
                pieces = &pieces[1..];
                continue;
            }
            let Some((after, from)) = &mut retry else { return false };
            if from.next().is_none() {
                return false;
            }
            (pieces, text) = (*after, from.clone());
        }
    }
}
