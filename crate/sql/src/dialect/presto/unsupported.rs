//! Standard SQL that Presto 0.284 parses and then refuses.

use partlab_expr::presto::at;
use partlab_report::{Error, Fix, Result};
use sqlparser::tokenizer::Token;

use crate::statement::Statement;
use crate::syntax::{Tokens, starts_with};

pub const OFFSET_SETTING: &str = "offset_clause_enabled";

const REFUSALS: [(&str, &str); 4] = [
    ("NATURAL", "Natural join not supported"),
    ("EXCEPT ALL", "EXCEPT ALL not yet implemented"),
    ("INTERSECT ALL", "INTERSECT ALL not yet implemented"),
    ("WITH RECURSIVE", "Recursive WITH queries are not supported"),
];

pub fn check(statement: &Statement, tokens: &Tokens) -> Result<()> {
    let allows_offset = statement.session().settings.get(OFFSET_SETTING).is_some_and(|it| it == "true");
    for index in 0..tokens.tokens.len() {
        let (rest, range) = (&tokens.tokens[index..], tokens.range_at(index));
        if let Some((_, message)) = REFUSALS.iter().find(|(words, _)| starts_with(rest, words)) {
            return Err(at(tokens.text, range, message).at(range));
        } else if !allows_offset
            && starts_with(rest, "OFFSET")
            && rest.get(1).is_some_and(|it| matches!(it.token, Token::Number(..)))
        {
            let fix = Fix::insert_above(&format!("SET SESSION {OFFSET_SETTING} = true"));
            return Err(Error::engine("Offset support is not enabled").at(range).with_fix(fix));
        }
    }
    Ok(())
}
