//! Brackets must match and stay within the nesting limit. Checking here gives better messages than the grammar can.

use super::Reading;
use crate::{Problem, Spanned, SyntaxError, Token};

pub fn check(tokens: Vec<Spanned>, reading: &mut Reading) -> Result<Vec<Spanned>, SyntaxError> {
    let limit = reading.vocabulary.max_nesting();
    let mut open: Vec<&Spanned> = Vec::new();
    for found in &tokens {
        if found.token.opens() {
            open.push(found);
            if open.len() > limit {
                let message = format!("brackets nest deeper than the limit of {limit}");
                return Err(SyntaxError::new(Problem::TooLarge, message, found.span));
            }
        } else if found.token.closes() && open.pop().map(|opener| closer(&opener.token)).as_ref() != Some(&found.token)
        {
            return Err(SyntaxError::malformed("this closing bracket matches no opening one", found.span));
        }
    }
    match open.last() {
        Some(unclosed) => Err(SyntaxError::malformed("this bracket is never closed", unclosed.span)),
        None => Ok(tokens),
    }
}

fn closer(opener: &Token) -> Token {
    match opener {
        Token::Open => Token::Close,
        Token::OpenCurly => Token::CloseCurly,
        _ => Token::CloseSquare,
    }
}
