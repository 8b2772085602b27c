//! Legacy SQL, for what only it can say about partitions and shards.
//!
//! A query is rewritten as GoogleSQL, edit by edit, so that errors and verdicts still point at what was typed. Only
//! what means the same in both is let through.

mod functions;
mod sources;

use partlab_report::{Edit, Error, ErrorKind, Fix, FixAction, Range, Result};

use super::{QueryJob, run_sql};
use crate::Engine;
use crate::script::{Lexeme, lexemes};
use crate::statement::Statement;
use crate::syntax::Expanded;

const TRY_STANDARD: &str =
    "[Try using standard SQL (https://cloud.google.com/bigquery/docs/reference/standard-sql/enabling-standard-sql)]";
/// Legacy SQL converts more freely, and gives NULL for more, than GoogleSQL does.
const STRICTER_ERRORS: [&str; 5] =
    ["No matching signature", "division by zero", "Could not cast", "Invalid timestamp", "Column "];

pub fn run(statement: &mut Statement, job: QueryJob) -> Result<()> {
    let source = statement.env.source;
    let mut query = Rewrite::new(source);
    if let Some(default) = &job.default_dataset {
        statement.schema = Some(default.clone());
    }
    query.check_form()?;
    query.rewrite(statement, 0..query.parts.len())?;
    let rewritten = query.edited(source, 0);
    let result = statement.nested(&rewritten.text, |inner| run_sql(inner, &QueryJob { legacy: true, ..job }));
    let outcome = &mut statement.done.outcome;
    outcome.error = result.err().map(reword);
    outcome.inner_ranges().into_iter().for_each(|range| *range = rewritten.original(*range));
    for verdict in outcome.scans.iter_mut().flat_map(|scan| &mut scan.verdicts) {
        verdict.text = verdict.range.map_or(std::mem::take(&mut verdict.text), |range| range.of(source).into());
    }
    outcome.error.take().map_or(Ok(()), Err)
}

fn reword(mut error: Error) -> Error {
    // The place is one in the rewritten text, and so are a fix's backquotes.
    error.message.truncate(error.message.rfind(" at [").unwrap_or(error.message.len()));
    error
        .fixes
        .retain(|fix| fix.edits.iter().all(|edit| edit.range == Range::default() || !edit.text.contains(['`', '.'])));
    if let Some(name) = error.message.strip_prefix("Unrecognized name: ") {
        error.message = format!("Field '{}' not found.", name.split(';').next().unwrap_or(name));
    } else if STRICTER_ERRORS.iter().any(|start| error.message.starts_with(start)) {
        return Error::not_simulated(format_args!("legacy SQL's conversions (GoogleSQL says: {error})"))
            .at(error.range);
    }
    error
}

/// Whether a query has what only legacy SQL has.
pub fn is_legacy(sql: &str) -> bool {
    let query = Rewrite::new(sql);
    let shows = |at: usize| {
        let names_table =
            query.is_any(at, "FROM JOIN") && (query.is_any(at + 1, "[") || query.text(at + 1).contains('$'));
        names_table || query.is_any(at, "$") || query.is_any(at + 1, "(") && functions::is_legacy_only(query.text(at))
    };
    query.is_any(0, "SELECT") && (0..query.parts.len()).any(shows)
}

/// Gives a GoogleSQL error the fix that adds `#legacySQL`, if the query is written in that.
pub fn offer(error: Error, sql: &str) -> Error {
    if !is_legacy(sql) {
        return error;
    }
    let in_brackets = |(_, range): (Lexeme, Range)| {
        let name = range.of(sql).strip_prefix('`')?.strip_suffix('`')?;
        Some(Edit {
            range,
            text: format!("[{}]", name.replacen('.', ":", name.matches('.').count().saturating_sub(1))),
        })
    };
    let directive = Edit { range: Range::default(), text: "#legacySQL\n".into() };
    let edits = std::iter::once(directive).chain(lexemes(sql, Engine::BigQuery).filter_map(in_brackets)).collect();
    Error { fixes: vec![Fix { action: FixAction::UseLegacySql, edits }], ..error }
}

/// A query in parts (words, quoted texts and single signs), and the edits so far.
struct Rewrite<'a> {
    source: &'a str,
    parts: Vec<Range>,
    /// For each `(` or `[`, the part that closes it.
    closers: Vec<Option<usize>>,
    edits: Vec<(Range, String)>,
}

type Parts = std::ops::Range<usize>;

impl<'a> Rewrite<'a> {
    fn new(source: &'a str) -> Self {
        let solid =
            lexemes(source, Engine::BigQuery).filter(|(lexeme, _)| !matches!(lexeme, Lexeme::Space | Lexeme::Comment));
        let parts: Vec<_> = solid.map(|(_, range)| range).collect();
        let (mut closers, mut open) = (vec![None; parts.len()], Vec::new());
        for (at, part) in parts.iter().enumerate() {
            match part.of(source) {
                "(" | "[" => open.push(at),
                ")" | "]" => open.pop().into_iter().for_each(|opener| closers[opener] = Some(at)),
                _ => {}
            }
        }
        Self { source, parts, closers, edits: Vec::new() }
    }

    fn text(&self, at: usize) -> &'a str {
        self.parts.get(at).map_or("", |part| part.of(self.source))
    }

    fn is_any(&self, at: usize, words: &str) -> bool {
        words.split_whitespace().any(|word| word.eq_ignore_ascii_case(self.text(at)))
    }

    fn is_word(&self, at: usize) -> bool {
        self.text(at).starts_with(|first: char| first.is_alphabetic() || first == '_')
    }

    fn range(&self, parts: Parts) -> Range {
        let ends = self.parts.get(parts).and_then(|parts| parts.first().zip(parts.last()));
        ends.map_or(Range::default(), |(first, last)| first.union(*last))
    }

    fn replace(&mut self, parts: Parts, text: impl Into<String>) {
        self.edits.push((self.range(parts), text.into()));
    }

    /// `text` is the source from `offset` on.
    fn edited(&mut self, text: &'a str, offset: usize) -> Expanded<'a> {
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        Expanded::edited(
            text,
            self.edits.iter().map(|(range, new)| (Range::new(range.start - offset, range.end - offset), &**new)),
        )
    }

    fn unexpected(&self, at: usize) -> Error {
        let found = if at < self.parts.len() { self.text(at) } else { "<EOF>" };
        Error::new(ErrorKind::Syntax, format!("Encountered \"{found}\". {TRY_STANDARD}")).at(self.range(at..at + 1))
    }

    fn closer(&self, opener: usize) -> Result<usize> {
        self.closers.get(opener).copied().flatten().ok_or_else(|| self.unexpected(self.parts.len()))
    }

    /// What stands between the commas, in the brackets that open at `opener`.
    fn arguments(&self, opener: usize) -> Result<Vec<Parts>> {
        let (mut arguments, mut start, mut at, end) = (Vec::new(), opener + 1, opener + 1, self.closer(opener)?);
        while at < end {
            if self.is_any(at, ",") {
                arguments.push(std::mem::replace(&mut start, at + 1)..at);
            }
            at = self.closers[at].unwrap_or(at) + 1;
        }
        arguments.extend((opener + 1 < end).then_some(start..end));
        Ok(arguments)
    }

    fn check_form(&self) -> Result<()> {
        if self.is_any(0, "INSERT UPDATE DELETE MERGE CREATE ALTER DROP") {
            return Err(
                Error::engine(format!("Unrecognized token {}. {TRY_STANDARD}", self.text(0))).at(self.range(0..1))
            );
        }
        if self.is_any(0, "SELECT") { Ok(()) } else { Err(self.unexpected(0)) }
    }

    fn rewrite(&mut self, statement: &mut Statement, parts: Parts) -> Result<()> {
        let (mut at, mut has_star) = (parts.start, false);
        let (mut in_outputs, mut depth) = (parts.start == 0, 0);
        while at < parts.end {
            let (word, here) = (self.text(at).to_uppercase(), self.range(at..at + 1));
            let refused = |feature: &str| Err(Error::not_simulated(format_args!("{feature} in legacy SQL")).at(here));
            let is_output = in_outputs && depth == 0 && at > 0 && self.is_any(at - 1, "SELECT ,");
            depth += i32::from(word == "(") - i32::from(word == ")");
            match word.as_str() {
                "JOIN" if has_star => return refused("* over a JOIN"),
                "FROM" | "JOIN" => {
                    in_outputs &= depth > 0;
                    at = self.sources(statement, at + 1)?;
                    continue;
                }
                "[" => {
                    let end = self.closer(at)?;
                    self.replace(at..end + 1, format!("`{}`", self.range(at + 1..end).of(self.source)));
                    at = end;
                }
                "*" => has_star |= at > 0 && self.is_any(at - 1, "SELECT , ."),
                "EACH" => self.replace(at..at + 1, ""),
                "=" if self.is_any(at + 1, "=") => self.replace(at..at + 1, ""),
                "SELECT" if self.is_any(at + 1, "DISTINCT") => {
                    return Err(Error::engine(
                        "SELECT DISTINCT is currently not supported. Please use GROUP BY instead to get the same effect.",
                    ));
                }
                "CONTAINS" => self.contains(at)?,
                "%" | "WITHIN" | "OMIT" | "ROLLUP" | "IGNORE" => return refused(&word),
                "UNION" | "INTERSECT" | "EXCEPT" | "WITH" | "USING" | "QUALIFY" | "UNNEST" | "INTERVAL"
                | "TABLESAMPLE" => {
                    return Err(self.unexpected(at));
                }
                _ if word.starts_with('`') => return Err(self.unexpected(at)),
                _ if self.is_word(at) && self.is_any(at + 1, "(") => self.call(at)?,
                // The heading of `a.x` is `a_x`.
                _ if is_output
                    && self.is_word(at)
                    && self.is_any(at + 1, ".")
                    && self.is_word(at + 2)
                    && self.is_any(at + 3, ", FROM") =>
                {
                    self.replace(at + 2..at + 3, format!("{1} AS {0}_{1}", self.text(at), self.text(at + 2)));
                }
                _ => {}
            }
            at += 1;
        }
        Ok(())
    }

    fn contains(&mut self, at: usize) -> Result<()> {
        let literal = self.text(at + 1);
        let inside = literal.get(1..literal.len().saturating_sub(1)).filter(|_| literal.starts_with(['\'', '"']));
        let Some(inside) = inside.filter(|inside| !inside.contains(['\\', '\'', '"'])) else {
            return Err(Error::not_simulated("CONTAINS with anything but a plain string").at(self.range(at..at + 1)));
        };
        self.replace(at..at + 2, format!("LIKE '%{}%'", inside.replace('%', r"\\%").replace('_', r"\\_")));
        Ok(())
    }
}
