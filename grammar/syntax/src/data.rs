//! A long list of plain numbers becomes one token, so that the passes and the grammar need not look
//! at each.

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

/// Replaces the items of each long list of numbers by one [`Token::Data`]. `locate` gives the place
/// of a span in the text as it was typed.
pub fn gather(tokens: Tokens, locate: impl Fn(Span) -> Span) -> Tokens {
    let opens_list = |found: &Spanned| matches!(found.token, Token::OpenSquare);
    if tokens.len() <= FEWEST_TOKENS || !tokens.iter().any(opens_list) {
        return tokens;
    }

    let (mut output, mut tokens) = (Tokens::new(), tokens.into_iter());
    while let Some(found) = tokens.next() {
        let is_list = opens_list(&found)
            && output.last().is_none_or(|last| {
                matches!(last.token, Token::Open | Token::OpenSquare | Token::Newline)
                    || last.token.ends_expression()
            });
        output.push(found);
        if is_list && let Some(length) = run_length(tokens.as_slice()) {
            let span = crate::tree::span_of(&tokens.as_slice()[..length]);
            let nodes = numbers(tokens.by_ref().take(length), &locate);
            output.push(Spanned::new(Token::Data(nodes), span));
        }
    }
    output
}

/// The nodes for a run of numbers, minus signs and commas.
fn numbers(run: impl Iterator<Item = Spanned>, locate: impl Fn(Span) -> Span) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut minus = None;
    for Spanned { token, span } in run {
        let Token::Number(literal) = token else {
            minus = matches!(token, Token::Minus).then_some(span);
            continue;
        };
        let number = Node::new(Syntax::Number(literal), locate(span));
        nodes.push(match minus {
            Some(sign) => Node::new(Syntax::Negate(number.into()), locate(sign.to(span))),
            None => number,
        });
    }
    nodes
}
