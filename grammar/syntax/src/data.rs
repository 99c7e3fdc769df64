//! A long list of plain numbers becomes one token, so that the passes and the grammar need not look at each.

use crate::tree::Tokens;
use crate::{Node, Span, Spanned, Syntax, Token};

const FEWEST_TOKENS: usize = 64;

/// The number of tokens before the closing bracket, if they are many numbers with signs and commas.
fn run_length(tokens: &[Spanned]) -> Option<usize> {
    let mut rest = tokens;
    loop {
        rest = &rest[usize::from(matches!(rest.first()?.token, Token::Minus))..];
        match (&rest.first()?.token, &rest.get(1)?.token) {
            (Token::Number(_), Token::Comma) => rest = &rest[2..],
            (Token::Number(_), Token::CloseSquare) => {
                return Some(tokens.len() - rest.len() + 1)
                    .filter(|length| *length > FEWEST_TOKENS);
            }
            _ => return None,
        }
    }
}

/// `locate` gives the place of a span in the text as it was typed.
pub fn gather(tokens: Tokens, locate: impl Fn(Span) -> Span) -> Tokens {
    if tokens.len() <= FEWEST_TOKENS
        || !tokens
            .iter()
            .any(|found| matches!(found.token, Token::OpenSquare))
    {
        return tokens;
    }
    let (mut output, mut tokens) = (Tokens::new(), tokens.into_iter());
    while let Some(found) = tokens.next() {
        let is_list = matches!(found.token, Token::OpenSquare)
            && output.last().is_none_or(|last| {
                matches!(last.token, Token::Open | Token::OpenSquare | Token::Newline)
                    || last.token.ends_expression()
            });
        output.push(found);
        let Some(length) = is_list.then(|| run_length(tokens.as_slice())).flatten() else {
            continue;
        };
        let (whole, mut minus) = (crate::tree::span_of(&tokens.as_slice()[..length]), None);
        let nodes = tokens
            .by_ref()
            .take(length)
            .filter_map(|Spanned { token, span }| {
                let Token::Number(literal) = token else {
                    minus = matches!(token, Token::Minus).then_some(span);
                    return None;
                };
                let number = Node::new(Syntax::Number(literal), locate(span));
                Some(match minus {
                    Some(sign) => Node::new(Syntax::Negate(number.into()), locate(sign.to(span))),
                    None => number,
                })
            });
        output.push(Spanned::new(Token::Data(nodes.collect()), whole));
    }
    output
}
