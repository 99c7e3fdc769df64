//! Refuses pasted data that would pass for arithmetic: dates, amounts with thousands separators in
//! a list, and columns of cells.
//!
//! Only the spacing shows these, so they are looked for in the flat tokens, before long lists are
//! gathered and before plain text skips the passes.

use crate::tree::{self, Outcome};
use crate::{Spanned, SyntaxError, Token};

/// Fails with `ambiguous` at the first such piece of data.
pub fn check(tokens: &[Spanned], text: &str) -> Outcome<()> {
    for (at, found) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| &tokens[at]);
        let is_call = || before.is_some_and(|name| name.name().is_some() && name.touches(found));
        match found.token {
            Token::Number(_) => check_date(before, &tokens[at..], text)?,
            Token::OpenSquare => check_cells(&tokens[at + 1..], true, text)?,
            Token::Open if is_call() => check_cells(&tokens[at + 1..], false, text)?,
            _ => {}
        }
    }
    Ok(())
}

fn written<'a>(item: &Spanned, text: &'a str) -> &'a str {
    text.get(item.span.start..item.span.end).unwrap_or_default()
}

/// `2024-01-15` and `01/15/2024`. With no leading zero and no spaced sign beside it, as in
/// `2000-10-15`, it is as likely to be arithmetic, and stays so.
fn check_date(before: Option<&Spanned>, rest: &[Spanned], text: &str) -> Outcome<()> {
    let Some(date @ [first, sign, second, same_sign, third]) = rest.get(..5) else {
        return Ok(());
    };
    let is_year = |part: &Spanned| matches!(part.small_integer(), Some(1900..=2099));
    let is_up_to = |part: &Spanned, most: u64| {
        written(part, text).len() <= 2
            && part
                .small_integer()
                .is_some_and(|value| (1..=most).contains(&value))
    };
    let has_parts = matches!(sign.token, Token::Minus | Token::Divide)
        && sign.token == same_sign.token
        && (is_year(first) && is_up_to(second, 12) && is_up_to(third, 31)
            || is_year(third) && is_up_to(first, 31) && is_up_to(second, 31));
    if !has_parts || !date.windows(2).all(|pair| pair[0].touches(&pair[1])) {
        return Ok(());
    }

    let is_sign = |item: &Spanned| matches!(item.token, Token::Plus | Token::Minus);
    let is_set_apart = before.is_some_and(|last| is_sign(last) && !last.touches(first))
        || rest
            .get(5)
            .is_some_and(|next| is_sign(next) && !third.touches(next));
    if is_set_apart || date.iter().any(|part| written(part, text).starts_with('0')) {
        return Err(SyntaxError::ambiguous(
            "this looks like a date, and dates are not computed with",
            tree::span_of(date),
        )
        .with_hint("for arithmetic, put spaces around each operator"));
    }
    Ok(())
}

/// The tokens up to the closing bracket, if they are all such as a sheet shows in its cells:
/// `-1,200`, `$5`, `10%`, `(20)` and `-`.
fn cells(tokens: &[Spanned]) -> Option<&[Spanned]> {
    let mut length = 0;
    loop {
        length += match &tokens[length..] {
            [open, number, close, ..]
                if open.token == Token::Open
                    && number.is_number()
                    && close.token == Token::Close =>
            {
                3
            }
            rest => match rest.first()?.token {
                Token::Close | Token::CloseSquare => return Some(&tokens[..length]),
                Token::Number(_)
                | Token::Comma
                | Token::Minus
                | Token::Newline
                | Token::Repeat
                | Token::Other('%') => 1,
                _ => return None,
            },
        };
    }
}

/// Checks what follows the opening bracket of a list or a call.
fn check_cells(tokens: &[Spanned], is_list: bool, text: &str) -> Outcome<()> {
    let Some(cells) = cells(tokens) else {
        return Ok(());
    };
    if has_grouped_digits(cells, text) {
        return Err(SyntaxError::ambiguous(
            "some of these commas may group the digits of one number",
            tree::span_of(cells),
        )
        .with_hint("leave out thousands separators, and put a space after each other comma"));
    }
    if has_column(cells, text) && !(is_list && is_spaced_list(cells)) {
        return Err(SyntaxError::ambiguous(
            "a line break or a tab here may separate two values, or be only layout",
            tree::span_of(cells),
        )
        .with_hint("put a comma between each two values"));
    }
    Ok(())
}

/// Whether commas come in two styles, and each that is tight could group thousands, as in
/// `1,200, 2,400`. A group such as `,000` settles it, and a later pass joins the digits.
fn has_grouped_digits(cells: &[Spanned], text: &str) -> bool {
    let (mut groups, mut separates) = (false, false);
    for run in cells.windows(3).filter(|run| run[1].token == Token::Comma) {
        let [last, comma, next] = run else { continue };
        if next.token == Token::Newline {
            continue;
        }
        if !comma.touches(next) || next.token == Token::Repeat {
            separates = true;
            continue;
        }

        let high = written(last, text);
        let low = written(next, text).split('.').next().unwrap_or_default();
        let may_group = last.small_integer().is_some() && high.len() <= 3 && high != "0";
        if !may_group || low.len() != 3 || low.starts_with('0') {
            return false;
        }
        groups = true;
    }
    groups && separates
}

/// Whether a line break or a tab stands between two tokens with no comma beside it.
fn has_column(cells: &[Spanned], text: &str) -> bool {
    let marks = || cells.iter().filter(|item| item.token != Token::Newline);
    marks().zip(marks().skip(1)).any(|(last, next)| {
        let gap = text.get(last.span.end..next.span.start).unwrap_or_default();
        last.token != Token::Comma && next.token != Token::Comma && gap.contains(['\n', '\t'])
    })
}

/// Signed numbers and nothing else, which square brackets read as a list however they are spaced.
fn is_spaced_list(cells: &[Spanned]) -> bool {
    cells.iter().enumerate().all(|(at, item)| match item.token {
        Token::Number(_) | Token::Newline | Token::Repeat => true,
        Token::Minus => cells
            .get(at + 1)
            .is_some_and(|next| next.is_number() && item.touches(next)),
        _ => false,
    })
}
