//! Finds where statements end. A new line ends one unless a bracket or an operator is waiting for
//! more.

use super::Reading;
use crate::tree::{self, EQUALS, Outcome, Tokens};
use crate::{Bracket, Span, Spanned, SyntaxError, Token};

/// Ends each statement but the last with a `;`, and drops the other line breaks.
pub fn separate(items: Tokens, _: &mut Reading) -> Outcome {
    let items = tree::outside_in(items, &mut |mut items, context| {
        Ok(match context.bracket {
            None | Some(Bracket::Block) => {
                tree::each_part(end_statements(items), Token::Semicolon, |part| {
                    Ok(unpacking(part))
                })?
            }
            Some(Bracket::Matrix | Bracket::Determinant | Bracket::Cases) => items,
            _ => {
                items.retain(|item| item.token != Token::Newline);
                items
            }
        })
    })?;
    if items.is_empty() {
        return Err(SyntaxError::malformed(
            "the input is empty",
            Span::default(),
        ));
    }
    Ok(items)
}

fn end_statements(items: Tokens) -> Tokens {
    let mut output = Tokens::with_capacity(items.len());
    let mut items = items.into_iter().peekable();
    while let Some(found) = items.next() {
        let last = output.last().map(|last| &last.token);
        // A line that starts with a comparison goes on with the chain above it.
        let goes_on = |next: &Spanned| matches!(next.token, Token::Compare(_) | Token::Newline);
        let is_complete =
            |last: &Token| last.ends_value() || matches!(last, Token::Bar | Token::Dot);
        match found.token {
            Token::Newline
                if last.is_some_and(is_complete) && !items.peek().is_some_and(goes_on) =>
            {
                output.push(Spanned::new(Token::Semicolon, found.span));
            }
            Token::Newline => {}
            Token::Semicolon if matches!(last, None | Some(Token::Semicolon)) => {}
            _ => output.push(found),
        }
    }

    output.pop_if(|last| last.token == Token::Semicolon);
    // The marks that end a question: `17 * 23 =`, `144/12 = ?`, `2x + 3 = 11.`
    for mark in [Token::Other('?'), Token::Dot, EQUALS] {
        let is_alone = output.len() < 2;
        output.pop_if(|last| last.token == mark && !is_alone);
    }
    output
}

/// `a, b = 1, 2` can only be a binding.
fn unpacking(mut statement: Tokens) -> Tokens {
    let names = statement
        .chunks_exact(2)
        .take_while(|pair| pair[0].name().is_some() && pair[1].token == Token::Comma)
        .count();
    if names > 0
        && let Some([last, equals]) = statement.get_mut(2 * names..2 * names + 2)
        && last.name().is_some()
        && equals.token == EQUALS
    {
        equals.token = Token::Define;
    }
    statement
}
