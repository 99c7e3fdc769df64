//! Dates in the ISO form. The difference of two is a number of days. One alone is a date beside a
//! span of time, as the argument of a verb for dates, or where it is given a name. Any other use is
//! refused.

use super::{Rewrite, written};
use crate::tree::{self, Outcome};
use crate::{Spanned, SyntaxError, Token};

/// Looks at the number that starts `rest`.
pub fn read(before: &[Spanned], rest: &[Spanned], text: &str) -> Outcome<Option<Rewrite>> {
    if let Some(rewrite) =
        difference(before.last(), rest, text).or_else(|| single(before, rest, text))
    {
        return Ok(Some(rewrite));
    }
    require_no_date(before.last(), rest, text).map(|()| None)
}

/// The warning for what has the shape of a date at the start of `rest`, and stays arithmetic.
pub fn warning(rest: &[Spanned], text: &str) -> Option<&'static str> {
    date_like(rest, text).map(|_| "numbers in the shape of a date are read as arithmetic")
}

/// `2030-12-25 - 2030-01-01`, where no operator beside it could take a part of it.
fn difference(before: Option<&Spanned>, rest: &[Spanned], text: &str) -> Option<Rewrite> {
    let whole = rest.get(..11).filter(|run| run[5].token == Token::Minus)?;
    let (end, start) = (iso_date(&whole[..5], text)?, iso_date(&whole[6..], text)?);
    let is_apart = |item: &Spanned| {
        use Token::*;
        item.token.ends_expression()
            || matches!(
                item.token,
                Open | Close | OpenSquare | CloseSquare | Newline | Plus
            )
    };
    if !before.is_none_or(is_apart) || !rest.get(11).is_none_or(is_apart) {
        return None;
    }

    let tokens = [
        Token::Function("days_between".into()),
        Token::Open,
        Token::Text(start.into()),
        Token::Comma,
        Token::Text(end.into()),
        Token::Close,
    ];
    let span = tree::span_of(whole);
    Some(Rewrite {
        length: whole.len(),
        tokens: tokens.map(|token| Spanned::new(token, span)).into(),
        warnings: vec!["the numbers are read as two dates, and their difference is in days"],
    })
}

/// One date, where what surrounds it shows that it is one.
fn single(before: &[Spanned], rest: &[Spanned], text: &str) -> Option<Rewrite> {
    const SPANS: &str = "day days week weeks month months year years";
    const VERBS: &str = "date weekday days_between busday_count";
    let date = iso_date(rest.get(..5)?, text)?;
    let is_shifted = matches!(&rest[5..], [sign, amount, unit, ..]
        if matches!(sign.token, Token::Plus | Token::Minus)
            && amount.is_number()
            && unit.is_word(SPANS));
    let is_whole = rest.get(5).is_none_or(|next| {
        matches!(
            next.token,
            Token::Comma | Token::Close | Token::Semicolon | Token::Newline
        )
    });
    let is_argument = before.iter().rev().take(8).any(|item| item.is_word(VERBS));

    // With no leading zero, `a = 2000-10-15` is as likely to be arithmetic.
    let is_named = date.contains("-0")
        && rest.len() > 6
        && matches!(before, [.., name, sign] if name.name().is_some()
            && (sign.token == tree::EQUALS || sign.token == Token::Define));
    if !(is_shifted || is_whole && (is_argument || is_named)) {
        return None;
    }

    let tokens = [
        Token::Function("date".into()),
        Token::Open,
        Token::Text(date.into()),
        Token::Close,
    ];
    let span = tree::span_of(&rest[..5]);
    Some(Rewrite {
        length: 5,
        tokens: tokens.map(|token| Spanned::new(token, span)).into(),
        warnings: Vec::new(),
    })
}

/// The text of five tokens, if it has the shape of `2030-01-31`.
fn iso_date<'a>(tokens: &[Spanned], text: &'a str) -> Option<&'a str> {
    let span = tree::span_of(tokens);
    let date = text
        .get(span.start..span.end)
        .filter(|date| date.len() == 10)?;
    let fits = |(byte, shape): (u8, u8)| match shape {
        b'-' => byte == b'-',
        most => (b'0'..=most).contains(&byte),
    };
    let is_date = date.bytes().zip(*b"2999-19-39").all(fits)
        && ("01"..="12").contains(&&date[5..7])
        && ("01"..="31").contains(&&date[8..]);
    is_date.then_some(date)
}

/// The tokens of `2024-01-15` or `01/15/2024`, if `rest` starts with such.
fn date_like<'a>(rest: &'a [Spanned], text: &str) -> Option<&'a [Spanned; 5]> {
    let date @ [first, sign, second, same_sign, third] = rest.first_chunk()?;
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
    (has_parts && date.windows(2).all(|pair| pair[0].touches(&pair[1]))).then_some(date)
}

/// With no leading zero and no spaced sign beside it, as in `2000-10-15`, a date is as likely to be
/// arithmetic, and stays so.
fn require_no_date(before: Option<&Spanned>, rest: &[Spanned], text: &str) -> Outcome<()> {
    let Some(date @ [first, .., third]) = date_like(rest, text) else {
        return Ok(());
    };
    let is_sign = |item: &Spanned| matches!(item.token, Token::Plus | Token::Minus);
    let is_set_apart = before.is_some_and(|last| is_sign(last) && !last.touches(first))
        || rest
            .get(5)
            .is_some_and(|next| is_sign(next) && !third.touches(next));
    if is_set_apart || date.iter().any(|part| written(part, text).starts_with('0')) {
        return Err(SyntaxError::ambiguous(
            "this looks like a date, but no date can stand here",
            tree::span_of(date),
        )
        .with_hint(
            "write 2030-12-25 - 2030-01-01, or 2030-01-01 + 30 days; for arithmetic, put spaces \
             around each operator",
        ));
    }
    Ok(())
}
