//! Writes out implicit products (`2x`, `(a)(b)`), and tells an index and school brackets from a list.

use super::Reading;
use crate::tree::{self, Outcome, Tokens};
use crate::{Bracket, Span, Spanned, SyntaxError, Token};

/// Short words that are prose wherever they stand between two values.
const PROSE: &str = "is of at as by the are was has an on it";

pub fn insert(items: Tokens, reading: &mut Reading) -> Outcome {
    tree::inside_out(items, &mut |mut items, place| {
        if place.bracket == Some(Bracket::Square)
            && items.iter().any(|item| item.token == Token::Semicolon)
        {
            let span = tree::span_of(&items);
            let row = |row: Tokens| {
                Ok(vec![tree::group(
                    Bracket::Square,
                    spaced_entries(row, reading)?,
                    span,
                )])
            };
            let rows = tree::split(items, &Token::Semicolon)
                .into_iter()
                .map(row)
                .collect::<Outcome<Vec<_>>>()?;
            return Ok(tree::join(rows, Token::Comma));
        }
        items
            .iter_mut()
            .filter(|item| item.token == Token::Colon)
            .for_each(|item| item.token = Token::Range);
        if place.bracket == Some(Bracket::Square) {
            spaced_entries(items, reading)
        } else {
            multiply(items, reading)
        }
    })
}

/// `[1 2 -3]`, as NumPy prints a list and MATLAB reads one.
fn spaced_entries(items: Tokens, reading: &mut Reading) -> Outcome {
    let is_entry = |pair: &[Spanned]| {
        pair[0].is_number() && !pair[0].touches(&pair[1])
            || pair[0].token == Token::Minus && pair[0].touches(&pair[1])
    };
    let is_spaced =
        items.windows(2).all(is_entry) && items.windows(2).any(|pair| pair[0].is_number());
    if !is_spaced || !items.last().is_some_and(Spanned::is_number) {
        return multiply(items, reading);
    }
    Ok(tree::join(
        items.split_inclusive(Spanned::is_number).map(<[_]>::to_vec),
        Token::Comma,
    ))
}

fn multiply(items: Tokens, reading: &mut Reading) -> Outcome {
    let mut output = Tokens::with_capacity(items.len());
    let mut items = items.into_iter().peekable();
    while let Some(mut found) = items.next() {
        let is_index = found.inside(Bracket::Square).is_some()
            && output
                .last()
                .is_some_and(|last| last.token.ends_value() && !last.is_number())
            && !(reading.is_latex
                || found.inside(Bracket::Square).is_some_and(|rows| {
                    rows.first()
                        .is_some_and(|row| row.inside(Bracket::Square).is_some())
                        && rows.len() > 1
                }));
        if (is_index || is_school_bracket(&found, output.last(), items.peek(), reading))
            && let Token::Group(group) = &mut found.token
        {
            group.bracket = if is_index {
                Bracket::Index
            } else {
                Bracket::Operand
            };
        }
        if found.token == Token::Other('×') {
            let is_scaling = output.last().is_some_and(Spanned::is_number)
                || items.peek().is_some_and(Spanned::is_number);
            found.token = if is_scaling {
                Token::Times
            } else {
                Token::Infix("times")
            };
        }
        if let Some(last) = output
            .last()
            .filter(|last| last.token.ends_value() && found.token.starts_value())
            && found.inside(Bracket::Index).is_none()
        {
            check_factors(last, &found, reading)?;
            match output
                .len()
                .checked_sub(2)
                .map(|index| &output[index].token)
            {
                Some(Token::Divide) => {
                    reading.warn("a/bc is read as (a/b)*c; write a/(b*c) for the other reading")
                }
                Some(Token::Caret)
                    if last.is_number()
                        && last.touches(&found)
                        && output.len() > 2
                        && output[output.len() - 3].name() == Some("e") =>
                {
                    reading.warn("e^2x is read as (e^2)*x; write e^(2x) for the other reading")
                }
                _ => {}
            }
            output.push(Spanned::new(
                Token::Times,
                Span::new(found.span.start, found.span.start),
            ));
        }
        output.push(found);
    }
    Ok(output)
}

/// `2[3 + 4]` and `{5 - 1}/2`: brackets around one sum, next to an operator, only group it.
fn is_school_bracket(
    found: &Spanned,
    before: Option<&Spanned>,
    after: Option<&Spanned>,
    reading: &Reading,
) -> bool {
    use Token::*;
    let Some(inside) = found
        .inside(Bracket::Square)
        .or(found.inside(Bracket::Curly))
    else {
        return false;
    };
    let is_operator = |item: &Spanned| {
        matches!(
            item.token,
            Plus | Minus | Times | Divide | Caret | Other('×')
        )
    };
    let is_factor = |item: &Spanned| {
        is_operator(item) || item.is_number() || item.inside(Bracket::Round).is_some()
    };
    let is_sum = inside.iter().skip(1).any(is_operator)
        && !inside.iter().any(|item| item.token.ends_expression());
    is_sum && !reading.is_python && (before.is_some_and(is_factor) || after.is_some_and(is_factor))
}

fn check_factors(last: &Spanned, found: &Spanned, reading: &Reading) -> Outcome<()> {
    let span = last.span.to(found.span);
    let is_spaced = !last.touches(found);
    let is_word = |name: &str| {
        name.len() > 1
            && !crate::symbols::is_greek(name)
            && !name.contains(|part: char| !part.is_alphabetic())
    };
    let is_long_word = |item: &Spanned| {
        item.name().is_some_and(|name| {
            name.len() > 3 && is_word(name) && !super::survey::is_constant(name)
        })
    };
    if last.is_number() && found.is_number() {
        return Err(
            SyntaxError::malformed("two numbers stand side by side", span)
                .with_hint("put an operator between them"),
        );
    }
    if let Some(name) = last
        .name()
        .filter(|name| is_spaced && is_word(name) && reading.vocabulary.is_function(name))
    {
        return Err(SyntaxError::malformed(
            format!("`{name}` needs brackets around its argument"),
            last.span,
        )
        .with_hint(format!("write {name}(…), or {name}*… for a product")));
    }
    let are_words = last
        .name()
        .zip(found.name())
        .is_some_and(|(a, b)| is_word(a) && is_word(b) && a.len() > 2);
    let has_word = [last, found].into_iter().any(|item| {
        item.is_word(PROSE)
            || is_long_word(item)
                && !reading.is_wolfram
                && !item
                    .name()
                    .is_some_and(|name| reading.vocabulary.is_value(name))
    });
    let is_before_number =
        last.name().is_some_and(is_word) && !last.is_word("pi") && found.is_number();
    if is_spaced && (are_words || has_word && !reading.is_latex || is_before_number) {
        return Err(SyntaxError::malformed(
            "this reads as prose, or as a unit that is not known",
            span,
        )
        .with_hint("write a formula, with `*` before and after a long name"));
    }
    Ok(())
}
