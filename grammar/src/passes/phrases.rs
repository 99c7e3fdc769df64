//! Short English phrases.

use super::Reading;
use crate::{Spanned, SyntaxError, Token};

pub fn rewrite(mut tokens: Vec<Spanned>, _: &mut Reading) -> Result<Vec<Spanned>, SyntaxError> {
    let Some(at) = tokens.iter().position(|found| matches!(&found.token, Token::Name(name) if name == "satisfies"))
    else {
        return Ok(tokens);
    };
    let start = tokens[..at].iter().rposition(|found| found.token == Token::Semicolon).map_or(0, |end| end + 1);
    let span = tokens[at].span;
    let made = |token| Spanned::new(token, span);
    tokens.extend([Token::Close, Token::Close].map(made));
    tokens.splice(at..=at, [Token::Close, Token::Comma, Token::Open].map(made));
    tokens.splice(start..start, [Token::Function("satisfies".into()), Token::Open, Token::Open].map(made));
    Ok(tokens)
}
