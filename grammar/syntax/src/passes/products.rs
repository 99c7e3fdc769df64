//! Writes out implicit products (`2x`, `(a)(b)`), and tells an index and school brackets from a
//! list.

use super::Reading;
use super::uses::is_constant;
use crate::tree::{self, Outcome, Tokens};
use crate::{Bracket, Span, Spanned, SyntaxError, Token, symbols};

/// Short words that are prose wherever they stand between two values.
const PROSE: &str = "is of at as by the are was has an on it";

/// Puts a `*` between values that stand side by side.
pub fn insert(items: Tokens, reading: &mut Reading) -> Outcome {
    tree::inside_out(items, &mut |mut items, context| {
        let is_list = context.bracket == Some(Bracket::Square);
        if is_list && items.iter().any(|item| item.token == Token::Semicolon) {
            return matrix_rows(items, reading);
        }
        tree::replace(&mut items, &Token::Colon, &Token::Range);
        if is_list {
            spaced_entries(items, reading)
        } else {
            multiply(items, reading)
        }
    })
}

/// MATLAB's `[1 2; 3 4]`.
fn matrix_rows(items: Tokens, reading: &mut Reading) -> Outcome {
    let span = tree::span_of(&items);
    let mut rows = Vec::new();
    for row in tree::split(items, &Token::Semicolon) {
        let entries = spaced_entries(row, reading)?;
        rows.push(vec![tree::group(Bracket::Square, entries, span)]);
    }
    Ok(tree::join(rows, Token::Comma))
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
        let (before, after) = (output.last(), items.peek());
        if is_index(&found, before, reading) {
            found.set_bracket(Bracket::Index);
        } else if is_school_bracket(&found, before, after, reading) {
            found.set_bracket(Bracket::Operand);
        } else if found.token == Token::Other('×') {
            // Between two vectors it is the cross product, which only their values can show.
            let is_scaling =
                before.is_some_and(Spanned::is_number) || after.is_some_and(Spanned::is_number);
            found.token = if is_scaling {
                Token::Times
            } else {
                Token::Infix("times")
            };
        }

        if let Some(last) = before
            && last.token.ends_value()
            && found.token.starts_value()
            && found.inside(Bracket::Index).is_none()
        {
            check_factors(last, &found, reading)?;
            warn_of_precedence(&output, &found, reading);
            output.push(Spanned::new(
                Token::Times,
                Span::new(found.span.start, found.span.start),
            ));
        }
        output.push(found);
    }
    Ok(output)
}

/// Square brackets after a value index it, unless they hold the rows of a matrix.
fn is_index(found: &Spanned, before: Option<&Spanned>, reading: &Reading) -> bool {
    let Some(inside) = found.inside(Bracket::Square) else {
        return false;
    };
    let is_matrix = inside.len() > 1 && inside[0].inside(Bracket::Square).is_some();
    let follows_value = before.is_some_and(|last| last.token.ends_value() && !last.is_number());
    follows_value && !is_matrix && !reading.is_latex
}

/// People often mean an implicit product to bind more tightly than `/` and `^`. Here it does not.
fn warn_of_precedence(before: &[Spanned], factor: &Spanned, reading: &mut Reading) {
    match before {
        [.., slash, _] if slash.token == Token::Divide => {
            reading.warn("a/bc is read as (a/b)*c; write a/(b*c) for the other reading")
        }
        [.., base, caret, exponent]
            if base.name() == Some("e")
                && caret.token == Token::Caret
                && exponent.is_number()
                && exponent.touches(factor) =>
        {
            reading.warn("e^2x is read as (e^2)*x; write e^(2x) for the other reading")
        }
        _ => {}
    }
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

/// Refuses two values side by side that nobody would mean as a product.
fn check_factors(last: &Spanned, found: &Spanned, reading: &Reading) -> Outcome<()> {
    let span = last.span.to(found.span);
    if last.is_number() && found.is_number() {
        return Err(
            SyntaxError::malformed("two numbers stand side by side", span)
                .with_hint("put an operator between them"),
        );
    }
    if last.touches(found) {
        return Ok(());
    }

    if let Some(name) = last.name()
        && is_word(name)
        && reading.vocabulary.is_function(name)
    {
        let message = format!("`{name}` needs brackets around its argument");
        return Err(SyntaxError::malformed(message, last.span)
            .with_hint(format!("write {name}(…), or {name}*… for a product")));
    }
    if is_prose(last, found, reading) {
        let message = "this reads as prose, or as a unit that is not known";
        return Err(SyntaxError::malformed(message, span)
            .with_hint("write a formula, with `*` before and after a long name"));
    }
    Ok(())
}

/// Several letters that do not name a Greek one.
fn is_word(name: &str) -> bool {
    name.len() > 1 && !symbols::is_greek(name) && name.chars().all(char::is_alphabetic)
}

/// Whether two tokens with a space between them look like words of a sentence.
fn is_prose(first: &Spanned, second: &Spanned, reading: &Reading) -> bool {
    let is_unknown_word = |name: &str| {
        name.len() > 3 && is_word(name) && !is_constant(name) && !reading.vocabulary.is_value(name)
    };
    let is_english = |item: &Spanned| {
        item.is_word(PROSE) || !reading.is_wolfram && item.name().is_some_and(is_unknown_word)
    };

    let first_word = first.name().filter(|name| is_word(name));
    let are_words =
        first_word.is_some_and(|word| word.len() > 2) && second.name().is_some_and(is_word);
    let is_before_number = first_word.is_some() && !first.is_word("pi") && second.is_number();
    are_words || is_before_number || !reading.is_latex && (is_english(first) || is_english(second))
}
