//! The cells of a sheet, pasted into a list or a call: `-1,200`, `$5`, `10%` and `(20)`.

use super::{Rewrite, written};
use crate::lexer::literal;
use crate::tree::{self, Outcome, Tokens};
use crate::{Span, Spanned, SyntaxError, Token};

/// The verbs that take one list of data. In any other call, numbers have places of their own.
const AGGREGATES: &str = "sum product prod mean average avg median mode min max std stdev stddev \
    pstdev var variance pvariance describe summary len count sort sorted geometric_mean \
    harmonic_mean irr";

/// Looks at what follows the opening bracket of a list, or of a call of `callee`.
pub fn read(rest: &[Spanned], callee: Option<&Spanned>, text: &str) -> Outcome<Option<Rewrite>> {
    let Some(cells) = cells(rest) else {
        return Ok(None);
    };
    let is_column = has_column(cells, text) && !(callee.is_none() && is_spaced_list(cells));
    let is_grouped = has_grouped_digits(cells, text, true);
    // `1,200,` over `2,400` may be two amounts, or a long list that was wrapped.
    let is_short = |item: &Spanned| item.is_number() && written(item, text).len() < 3;
    let is_doubtful =
        !is_grouped && cells.iter().any(is_short) && has_grouped_digits(cells, text, false);
    if !is_column && !is_grouped && !is_doubtful {
        return Ok(None);
    }

    let amounts = amounts(cells, is_column, text)
        .filter(|amounts| !is_doubtful && has_one_reading(amounts, is_column))
        .filter(|_| callee.is_none_or(|name| name.is_word(AGGREGATES)));
    let span = tree::span_of(cells);
    match amounts {
        Some(amounts) => rewritten(&amounts, cells, callee.is_some(), is_column).map(Some),
        None if is_grouped || is_doubtful => Err(SyntaxError::ambiguous(
            "some of these commas may group the digits of one number",
            span,
        )
        .with_hint("leave out thousands separators, and put a space after each other comma")),
        None => Err(SyntaxError::ambiguous(
            "a line break or a tab here may separate two values, or be only layout",
            span,
        )
        .with_hint("put a comma between each two values, and write 0 or nothing for a `-`")),
    }
}

/// One cell.
#[derive(Default)]
struct Amount<'a> {
    /// The digits between its commas.
    groups: Vec<&'a str>,
    span: Span,
    has_minus: bool,
    is_bracketed: bool,
    is_money: bool,
    is_percentage: bool,
}

/// The cells, if one kind of separator stands between them: breaks in a column, and else commas.
fn amounts<'a>(cells: &[Spanned], is_column: bool, text: &'a str) -> Option<Vec<Amount<'a>>> {
    let marks = cells.iter().filter(|item| item.token != Token::Newline);
    let marks: Vec<&Spanned> = marks.collect();
    let (mut found, mut start) = (Vec::new(), 0);
    for (at, item) in marks.iter().enumerate() {
        let next = marks.get(at + 1);
        let is_last = match next {
            None => true,
            Some(next) if is_column => is_break(item, next, text),
            Some(next) => item.token == Token::Comma && !(item.touches(next) && next.is_number()),
        };
        if is_last {
            let has_comma = !is_column && item.token == Token::Comma;
            found.push(amount(
                &marks[start..=at - usize::from(has_comma && at > start)],
                text,
            )?);
            start = at + 1;
        }
    }
    Some(found)
}

fn amount<'a>(mut tokens: &[&Spanned], text: &'a str) -> Option<Amount<'a>> {
    let mut found = Amount::default();
    while let [first, inner @ .., last] = tokens {
        let (mark, rest) = match (&first.token, &last.token) {
            (Token::Repeat, _) => (&mut found.is_money, &tokens[1..]),
            (Token::Minus, _) if first.touches(tokens[1]) => (&mut found.has_minus, &tokens[1..]),
            (Token::Open, Token::Close) => (&mut found.is_bracketed, inner),
            (_, Token::Other('%')) => (&mut found.is_percentage, &tokens[..tokens.len() - 1]),
            _ => break,
        };
        if std::mem::replace(mark, true) {
            return None;
        }
        tokens = rest;
    }

    let is_in_place = |(at, item): (usize, &&Spanned)| match at % 2 {
        0 => item.is_number(),
        _ => item.token == Token::Comma,
    };
    let is_number = tokens.len() % 2 == 1
        && tokens.iter().enumerate().all(is_in_place)
        && tokens.windows(2).all(|pair| pair[0].touches(pair[1]));
    if !is_number || found.has_minus && found.is_bracketed {
        return None;
    }
    found.groups = tokens
        .iter()
        .step_by(2)
        .map(|item| written(item, text))
        .collect();
    found.span = tokens[0].span.to(tokens[tokens.len() - 1].span);
    (found.groups.len() == 1 || is_in_thousands(&found.groups)).then_some(found)
}

fn whole_part(group: &str) -> &str {
    group.split('.').next().unwrap_or_default()
}

fn is_in_thousands(groups: &[&str]) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let [first, middle @ .., last] = groups else {
        return false;
    };
    let is_triple = |text: &str| text.len() == 3 && is_digits(text);
    is_digits(first)
        && first.len() <= 3
        && !first.starts_with('0')
        && middle.iter().all(|group| is_triple(group))
        && is_triple(whole_part(last))
}

/// Whether the cells could not as well be arithmetic over several lines, or a list that lacks some
/// of its spaces.
fn has_one_reading(amounts: &[Amount], is_column: bool) -> bool {
    let are_pairs = amounts
        .iter()
        .all(|amount| amount.is_bracketed && amount.groups.len() > 1);
    if are_pairs || is_column && amounts.iter().skip(1).all(|amount| amount.has_minus) {
        return false;
    }
    let grouped = amounts
        .iter()
        .filter(|amount| amount.groups.len() > 1)
        .count();
    let groups = || amounts.iter().flat_map(|amount| &amount.groups);
    let is_padded = |amount: &Amount| amount.groups[1..].iter().any(|low| low.starts_with('0'));
    let is_evident = grouped == 0
        || amounts.iter().all(|amount| amount.is_money)
        || amounts.iter().any(is_padded)
        || is_column && grouped < amounts.len();
    let is_likely = grouped > 1
        && groups().all(|group| whole_part(group).len() <= 3)
        && amounts
            .iter()
            .any(|amount| amount.groups.len() > 1 && amount.groups[0].len() < 3);
    is_evident || is_likely
}

/// The items of a list, which in a call gets its brackets too.
fn rewritten(
    amounts: &[Amount],
    cells: &[Spanned],
    is_call: bool,
    is_column: bool,
) -> Outcome<Rewrite> {
    let mut items = Vec::new();
    for amount in amounts {
        let number = Token::Number(literal(&amount.groups.concat(), amount.span)?);
        let sign = (amount.has_minus || amount.is_bracketed).then_some(Token::Minus);
        let percent = amount.is_percentage.then_some(Token::Other('%'));
        let tokens = sign.into_iter().chain([number]).chain(percent);
        items.push(Tokens::from_iter(
            tokens.map(|token| Spanned::new(token, amount.span)),
        ));
    }
    let mut tokens = tree::join(items, Token::Comma);
    if is_call {
        let Span { start, end } = tree::span_of(cells);
        tokens.insert(0, Spanned::new(Token::OpenSquare, Span::new(start, start)));
        tokens.push(Spanned::new(Token::CloseSquare, Span::new(end, end)));
    }

    let readings = [
        (
            is_column,
            "line breaks and tabs are read as separating the values",
        ),
        (
            amounts.iter().any(|amount| amount.groups.len() > 1),
            "a comma between digits is read as a thousands separator",
        ),
        (
            amounts.iter().any(|amount| amount.is_bracketed),
            "a value in brackets is read as negative, as in accounts",
        ),
    ];
    let taken = readings.into_iter().filter(|(is_taken, _)| *is_taken);
    Ok(Rewrite {
        length: cells.len(),
        tokens,
        warnings: taken.map(|(_, warning)| warning).collect(),
    })
}

/// The tokens up to the closing bracket, if they are all such as a sheet shows in its cells.
fn cells(tokens: &[Spanned]) -> Option<&[Spanned]> {
    let mut is_bracketed = false;
    for (at, found) in tokens.iter().enumerate() {
        match found.token {
            Token::Open if !is_bracketed => is_bracketed = true,
            Token::Close if is_bracketed => is_bracketed = false,
            Token::Close | Token::CloseSquare if !is_bracketed => return Some(&tokens[..at]),
            // Brackets that hold anything but one amount are a tuple, or arithmetic.
            Token::Comma if is_bracketed && !is_grouping(&tokens[at..]) => return None,
            Token::Minus | Token::Newline if is_bracketed => return None,
            Token::Number(_)
            | Token::Comma
            | Token::Minus
            | Token::Newline
            | Token::Repeat
            | Token::Other('%') => {}
            _ => return None,
        }
    }
    None
}

/// Whether a comma has three digits straight after it, and perhaps cents.
fn is_grouping(from_comma: &[Spanned]) -> bool {
    matches!(from_comma, [comma, low, ..]
        if comma.touches(low) && matches!(low.span.end - low.span.start, 3 | 6))
}

/// Whether commas come in two styles, and each that is tight could group thousands, as in
/// `1,200, 2,400`. A group such as `,000` settles it, and a later pass joins the digits. If
/// `may_wrap`, a comma at the end of a line is of either style.
fn has_grouped_digits(cells: &[Spanned], text: &str, may_wrap: bool) -> bool {
    // These are pairs, as in `[(1,200), (2,400)]`.
    if cells
        .windows(4)
        .any(|run| matches!(run[0].token, Token::Open) && matches!(run[2].token, Token::Comma))
    {
        return false;
    }
    let (mut groups, mut separates) = (false, false);
    for run in cells
        .windows(3)
        .filter(|run| matches!(run[1].token, Token::Comma))
    {
        let [last, comma, next] = run else { continue };
        if matches!(next.token, Token::Newline) {
            separates |= !may_wrap;
            continue;
        }
        if !comma.touches(next) || matches!(next.token, Token::Repeat) {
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
    let marks = || {
        cells
            .iter()
            .filter(|item| !matches!(item.token, Token::Newline))
    };
    marks().zip(marks().skip(1)).any(|(last, next)| {
        !matches!(last.token, Token::Comma)
            && !matches!(next.token, Token::Comma)
            && is_break(last, next, text)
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

fn is_break(last: &Spanned, next: &Spanned, text: &str) -> bool {
    let gap = text.get(last.span.end..next.span.start).unwrap_or_default();
    gap.contains(['\n', '\t'])
}
