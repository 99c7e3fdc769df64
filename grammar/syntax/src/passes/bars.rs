//! `|x|` becomes `abs(x)`. A bar closes when it follows a value and one is open inside the same brackets.
//! `f|_{x=2}` is the value at a point.

use super::Reading;
use crate::tree::{self, Outcome, Tokens};
use crate::{Bracket, Spanned, SyntaxError, Token};

fn is_bar(item: &Spanned) -> bool {
    matches!(item.token, Token::Bar | Token::Other('‖'))
}

pub fn pair(items: Tokens, _: &mut Reading) -> Outcome {
    tree::inside_out(items, &mut |items, _| {
        if items.iter().any(is_bar) {
            pair_run(items)
        } else {
            Ok(items)
        }
    })
}

fn pair_run(items: Tokens) -> Outcome {
    let mut output = Tokens::with_capacity(items.len());
    let mut open: Vec<(usize, Spanned)> = Vec::new();
    let mut items = items.into_iter().peekable();
    while let Some(found) = items.next() {
        if !is_bar(&found) {
            output.push(found);
            continue;
        }
        let floor = open.last().map_or(0, |(start, _)| *start);
        let after = output[floor..]
            .last()
            .filter(|last| last.token.ends_value());
        let is_condition = |item: &Spanned| {
            item.inside(Bracket::Round)
                .is_some_and(tree::has_comparison)
        };
        if let Some((start, opener)) =
            open.pop_if(|(_, opener)| after.is_some() && opener.token == found.token)
        {
            let mut inside = output.split_off(start);
            let is_double = |item: &Spanned| {
                item.span.start == opener.span.end && item.span.end == found.span.start
            };
            let is_norm = matches!(&inside[..], [only] if is_double(only) && only.group().is_some_and(|group| group.head.as_deref() == Some("abs")));
            if is_norm && let Some(Token::Group(group)) = inside.pop().map(|only| only.token) {
                inside = group.items;
            }
            let name = if is_norm || found.token != Token::Bar {
                "norm"
            } else {
                "abs"
            };
            output.push(tree::call(name, [inside], opener.span.to(found.span)));
        } else if after.is_some()
            && items
                .next_if(|next| next.token == Token::Other('_'))
                .is_some()
        {
            let point = items.next().filter(|point| {
                point
                    .inside(Bracket::Curly)
                    .is_some_and(tree::has_comparison)
            });
            let point = point.ok_or_else(|| {
                SyntaxError::malformed("expected a point after this bar", found.span)
                    .with_hint("write subst(f, x = 2)")
            })?;
            let start = output.iter().rposition(|item| {
                item.token.ends_expression() || matches!(item.token, Token::Compare(_))
            });
            let subject = tree::operand(output.split_off(start.map_or(0, |at| at + 1)));
            output.push(tree::call(
                "subst",
                [vec![subject], point.unwrapped()],
                found.span,
            ));
        } else if after.is_some_and(|last| is_condition(last) || !last.touches(&found))
            && (items
                .next_if(|next| next.token == Token::Bar && found.touches(next))
                .is_some()
                || after.is_some_and(is_condition))
        {
            output.push(Spanned::new(Token::Or, found.span));
        } else {
            open.push((output.len(), found));
        }
    }
    match open.last() {
        Some((_, bar)) => {
            Err(SyntaxError::malformed("this `|` is never closed", bar.span)
                .with_hint("write abs(x)"))
        }
        None => Ok(output),
    }
}
