//! Writes out implicit products (`2x`, `(a)(b)`) and marks the `[` of an index.

use super::Reading;
use crate::{Span, Spanned, SyntaxError, Token};

pub fn insert(tokens: Vec<Spanned>, reading: &mut Reading) -> Result<Vec<Spanned>, SyntaxError> {
    let mut output: Vec<Spanned> = Vec::with_capacity(tokens.len());
    for mut found in tokens {
        if let Some(last) = output.last().filter(|last| last.token.ends_value() && found.token.starts_value()) {
            match (&last.token, &found.token) {
                (Token::Number(_), Token::Number(_)) => {
                    return Err(SyntaxError::malformed("two numbers stand side by side", last.span.to(found.span))
                        .with_hint("put an operator between them"));
                }
                (Token::Name(name), _)
                    if name.len() > 1 && reading.vocabulary.is_function(name) && is_spaced(last, &found) =>
                {
                    return Err(SyntaxError::malformed(
                        format!("`{name}` needs brackets around its argument"),
                        last.span,
                    )
                    .with_hint(format!("write {name}(…), or {name}*… for a product")));
                }
                (Token::Name(first), Token::Name(second)) if first.len() > 2 && second.len() > 1 => {
                    return Err(SyntaxError::malformed(
                        "this reads as prose, not mathematics",
                        last.span.to(found.span),
                    )
                    .with_hint("write a formula, with `*` between long names"));
                }
                (Token::Name(_) | Token::Close | Token::CloseSquare, Token::OpenSquare) => {
                    found.token = Token::OpenIndex
                }
                _ => {
                    if output.len() > 1 && output[output.len() - 2].token == Token::Divide {
                        reading.warn("a/bc is read as (a/b)*c; write a/(b*c) for the other reading");
                    }
                    output.push(Spanned::new(Token::Times, Span::new(found.span.start, found.span.start)));
                }
            }
        }
        output.push(found);
    }
    Ok(output)
}

fn is_spaced(first: &Spanned, second: &Spanned) -> bool {
    first.span.end < second.span.start
}
