//! `|x|` becomes `abs(x)`. A bar closes when it follows a value and one is open inside the same
//! brackets. `f|_{x=2}` is the value at a point.

use super::Reading;
use crate::tree::{self, Outcome, Tokens};
use crate::{Bracket, Spanned, SyntaxError, Token};

fn is_bar(item: &Spanned) -> bool {
    matches!(item.token, Token::Bar | Token::Other('‖'))
}

/// Pairs the vertical bars of each run of tokens.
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
    // The bars that are still open, each with the index in `output` at which its contents start.
    let mut open: Vec<(usize, Spanned)> = Vec::new();
    let mut items = items.into_iter().peekable();

    while let Some(found) = items.next() {
        if !is_bar(&found) {
            output.push(found);
            continue;
        }
        let floor = open.last().map_or(0, |(start, _)| *start);
        let Some(value) = output[floor..]
            .last()
            .filter(|last| last.token.ends_value())
        else {
            open.push((output.len(), found));
            continue;
        };

        let is_condition = value
            .inside(Bracket::Round)
            .is_some_and(tree::has_comparison);
        let may_be_or = is_condition || !value.touches(&found);
        let is_second_bar = |next: &Spanned| next.token == Token::Bar && found.touches(next);
        if let Some((start, opener)) = open.pop_if(|(_, opener)| opener.token == found.token) {
            let inside = output.split_off(start);
            output.push(magnitude(&opener, inside, &found));
        } else if items
            .next_if(|next| next.token == Token::Other('_'))
            .is_some()
        {
            evaluate_at(&mut output, &found, items.next())?;
        } else if may_be_or && (items.next_if(is_second_bar).is_some() || is_condition) {
            // `a || b`, or SymPy's `(a < b) | (c < d)`.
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

/// `abs(x)` for `|x|`, and `norm(v)` for `‖v‖` or `||v||`.
fn magnitude(opener: &Spanned, mut inside: Tokens, closer: &Spanned) -> Spanned {
    let span = opener.span.to(closer.span);
    if let [only] = &mut inside[..]
        && only.span.start == opener.span.end
        && only.span.end == closer.span.start
        && let Token::Group(inner) = &mut only.token
        && inner.head.as_deref() == Some("abs")
    {
        return tree::call("norm", [std::mem::take(&mut inner.items)], span);
    }
    let is_matrix = matches!(&inside[..], [only] if only.inside(Bracket::Matrix).is_some());
    let name = if closer.token == Token::Bar && is_matrix {
        "det"
    } else if closer.token == Token::Bar {
        "abs"
    } else {
        "norm"
    };
    tree::call(name, [inside], span)
}

/// Replaces the expression at the end of `output` by its value at `point`, as in `f|_{x=2}`.
fn evaluate_at(output: &mut Tokens, bar: &Spanned, point: Option<Spanned>) -> Outcome<()> {
    let is_equation = |point: &Spanned| {
        point
            .inside(Bracket::Curly)
            .is_some_and(tree::has_comparison)
    };
    let Some(point) = point.filter(is_equation) else {
        return Err(
            SyntaxError::malformed("expected a point after this bar", bar.span)
                .with_hint("write subst(f, x = 2)"),
        );
    };

    let boundary = output.iter().rposition(|item| item.token.ends_expression());
    let subject = tree::operand(output.split_off(boundary.map_or(0, |at| at + 1)));
    output.push(tree::call(
        "subst",
        [vec![subject], point.unwrapped()],
        bar.span,
    ));
    Ok(())
}
