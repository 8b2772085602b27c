//! The starts of expressions that every dialect reads in another way than `sqlparser` does.

use sqlparser::ast::{CastKind, DataType, Expr, Ident, ObjectName, UnaryOperator};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

/// Above every binary operator.
pub const UNARY_PRECEDENCE: u8 = 48;

type Parsed = Result<Expr, ParserError>;

pub fn parse(parser: &mut Parser) -> Option<Parsed> {
    let unary = |parser: &mut Parser, op| {
        parser.advance_token();
        parser.parse_subexpr(UNARY_PRECEDENCE).map(|operand| Expr::UnaryOp { op, expr: operand.into() })
    };
    Some(match parser.peek_tokens_ref().map(|it| &it.token) {
        // The general path first tries each literal as a type name, and words an error for it.
        [Token::Number(..) | Token::SingleQuotedString(_), _] => parser.parse_value().map(Expr::Value),
        [Token::Minus, _] => unary(parser, UnaryOperator::Minus),
        [Token::Plus, _] => unary(parser, UnaryOperator::Plus),
        [Token::Tilde, _] => unary(parser, UnaryOperator::BitwiseNot),
        [Token::Word(word), Token::LParen] if word.keyword == Keyword::CAST => cast(parser, CastKind::Cast),
        [Token::Word(word), Token::LParen] if word.keyword == Keyword::TRY_CAST => cast(parser, CastKind::TryCast),
        // What follows is an alias or a clause. The parser would take it for a column, and fail further on.
        [Token::Word(word), _] if ENDS_EXPRESSIONS.contains(&word.keyword) => {
            parser.expected_ref("an expression", parser.peek_token_ref())
        }
        _ => return None,
    })
}

const ENDS_EXPRESSIONS: [Keyword; 9] = {
    use Keyword::*;
    [FROM, WHERE, GROUP, ORDER, HAVING, AND, OR, THEN, END]
};

/// The type is left as a span, for the dialect's own reader of types, which its DDL uses too.
pub fn cast(parser: &mut Parser, kind: CastKind) -> Parsed {
    parser.advance_token();
    parser.advance_token();
    let value = parser.parse_expr()?;
    parser.expect_keyword_is(Keyword::AS)?;
    let (mut span, mut text, mut depth) = (parser.peek_token_ref().span, String::new(), 0);
    while !matches!((&parser.peek_token_ref().token, depth), (Token::RParen, 0) | (Token::EOF, _)) {
        let next = parser.next_token();
        depth += i32::from(next.token == Token::LParen) - i32::from(next.token == Token::RParen);
        span = span.union(&next.span);
        text += &next.to_string();
    }
    parser.expect_token(&Token::RParen)?;
    let data_type = DataType::Custom(ObjectName::from(vec![Ident::with_span(span, text)]), Vec::new());
    Ok(Expr::Cast { kind, expr: value.into(), data_type, format: None })
}
