//! `|x|` becomes `abs(x)`. A bar closes when it follows a value and one is open inside the same brackets.

use super::Reading;
use crate::{Span, Spanned, SyntaxError, Token};

pub fn pair(tokens: Vec<Spanned>, _: &mut Reading) -> Result<Vec<Spanned>, SyntaxError> {
    let mut output: Vec<Spanned> = Vec::with_capacity(tokens.len());
    let mut open_bars: Vec<(usize, Span)> = Vec::new();
    let mut depth = 0usize;
    for found in tokens {
        depth = (depth + usize::from(found.token.opens())).saturating_sub(usize::from(found.token.closes()));
        if found.token != Token::Bar {
            output.push(found);
        } else if output.last().is_some_and(|last| last.token.ends_value())
            && open_bars.pop_if(|(level, _)| *level == depth).is_some()
        {
            output.push(Spanned::new(Token::Close, found.span));
        } else {
            open_bars.push((depth, found.span));
            output.extend([Token::Function("abs".into()), Token::Open].map(|token| Spanned::new(token, found.span)));
        }
    }
    match open_bars.last() {
        Some(&(_, span)) => Err(SyntaxError::malformed("this `|` is never closed", span).with_hint("write abs(x)")),
        None => Ok(output),
    }
}
