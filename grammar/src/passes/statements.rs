//! Finds where statements end. A new line ends one unless a bracket or an operator is waiting for more.

use super::Reading;
use crate::{Span, Spanned, SyntaxError, Token};

pub fn separate(tokens: Vec<Spanned>, _: &mut Reading) -> Result<Vec<Spanned>, SyntaxError> {
    let mut output: Vec<Spanned> = Vec::with_capacity(tokens.len());
    let mut depth = 0usize;
    for found in tokens {
        depth = depth + usize::from(found.token.opens()) - usize::from(found.token.closes());
        let last = output.last().map(|last| &last.token);
        match found.token {
            Token::Newline if depth == 0 && last.is_some_and(Token::ends_value) => {
                output.push(Spanned::new(Token::Semicolon, found.span));
            }
            Token::Newline => {}
            Token::Semicolon if matches!(last, None | Some(Token::Semicolon)) => {}
            Token::Other(character) => {
                let message = format!("unexpected character `{}`", character.escape_debug());
                return Err(SyntaxError::malformed(message, found.span));
            }
            _ => output.push(found),
        }
    }
    output.pop_if(|last| last.token == Token::Semicolon);
    if output.is_empty() {
        return Err(SyntaxError::malformed("the input is empty", Span::default()));
    }
    Ok(output)
}
