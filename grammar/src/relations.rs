//! Notations that stand for conditions or for several values: `a ≡ b (mod m)`, intervals and `±`.

use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Span, Spanned, SyntaxError, Token};

use crate::template;

/// Replaces these notations by comparisons, calls and sets.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    let is_concerned = |item: &Spanned| {
        matches!(
            item.token,
            Token::Other('≡' | '±' | '∓') | Token::Infix("mod" | "union" | "intersect") | Token::In
        ) || is_half_open(item)
    };
    if !tree::any(&items, &mut |item| is_concerned(item)) {
        return Ok(items);
    }
    let items = tree::outside_in(items, &mut |items, _| {
        let items = intervals(items, reading);
        tree::each_part(items, Token::Semicolon, |statement| {
            tree::each_part(statement, Token::Comma, |part| {
                tree::each_part(part, Token::And, congruence)
            })
        })
    })?;
    tree::each_part(items, Token::Semicolon, both_signs)
}

/// `a ≡ b (mod m)` becomes `congruent(a, b, m)`, and `a (mod m)` becomes `mod(a, m)`.
fn congruence(mut items: Tokens) -> Outcome {
    let sign = items
        .iter()
        .position(|item| item.token == Token::Other('≡'));
    let modulus = take_modulus(&mut items, sign);
    if let Some(at) = sign {
        items[at].token = EQUALS;
    }
    let Some(modulus) = modulus else {
        return Ok(items);
    };

    let span = tree::span_of(&items);
    let boundary = items
        .iter()
        .rposition(|item| matches!(item.token, Token::Define | Token::If));
    let mut sides = tree::split(items.split_off(boundary.map_or(0, |at| at + 1)), &EQUALS);
    let name = if sides.len() > 1 { "congruent" } else { "mod" };
    sides.push(modulus);
    items.push(tree::call(name, sides, span));
    Ok(items)
}

/// Takes `(mod m)` off the end of a run, or a `mod m` that follows the `≡` at index `sign`.
fn take_modulus(items: &mut Tokens, sign: Option<usize>) -> Option<Tokens> {
    if let [_, .., last] = &items[..]
        && let Some([word, value, ..]) = last.inside(Bracket::Round)
        && word.token == Token::Infix("mod")
        && value
            .inside(Bracket::Round)
            .is_none_or(|arguments| tree::commas(arguments) == 0)
    {
        return Some(items.pop()?.unwrapped().split_off(1));
    }
    let sign = sign?;
    let at = items
        .iter()
        .rposition(|item| item.token == Token::Infix("mod"))?;
    (at > sign).then(|| items.split_off(at).split_off(1))
}

fn is_half_open(item: &Spanned) -> bool {
    item.group()
        .is_some_and(|group| matches!(group.bracket, Bracket::OpenClosed | Bracket::ClosedOpen))
}

/// The condition that `variable` lies in an interval. An infinite end sets no bound.
fn interval(item: &Spanned, variable: &Spanned) -> Option<Spanned> {
    let group = item
        .group()
        .filter(|group| group.head.is_none() && tree::commas(&group.items) == 1)?;
    let text = match group.bracket {
        Bracket::Round => "_1 < _3 < _2",
        Bracket::Square => "_1 <= _3 <= _2",
        Bracket::OpenClosed => "_1 < _3 <= _2",
        Bracket::ClosedOpen => "_1 <= _3 < _2",
        _ => return None,
    };
    let mut parts = tree::split(group.items.clone(), &Token::Comma);

    let is_infinite = |end: &Tokens| {
        end.last()
            .is_some_and(|last| last.is_word("inf oo infinity"))
    };
    let text = match (is_infinite(&parts[0]), is_infinite(&parts[1])) {
        (true, false) => &text[text.find("_3")?..],
        (false, true) => &text[..text.find("_3")? + 2],
        _ => text,
    };
    parts.push(vec![variable.clone()]);
    Some(tree::group(
        Bracket::Operand,
        template::fill(text, &parts, item.span),
        item.span,
    ))
}

/// An interval is the condition that a variable, by default `x`, lies in it.
fn intervals(items: Tokens, reading: &Reading) -> Tokens {
    let joins = |item: &Spanned| matches!(item.token, Token::Infix("union" | "intersect"));
    let mut changes = Vec::new();
    let mut index = 0;
    while index < items.len() {
        let is_member = index > 1
            && items[index - 1].token == Token::In
            && items[index - 2].name().is_some()
            && (index == 2
                || items[index - 3].token.ends_expression()
                    && items[index - 3].token != Token::For);
        // Plain `x in (1, 2)` asks about two numbers, unless an end such as `inf` says otherwise.
        let is_marked = is_member
            && (reading.written(&items[index - 1]) != "in"
                || items[index]
                    .inside(Bracket::Round)
                    .is_some_and(|inside| inside.iter().any(|end| end.is_word("inf oo pi"))));
        if !(is_marked || is_half_open(&items[index]) || items.get(index + 1).is_some_and(joins)) {
            index += 1;
            continue;
        }

        let variable = if is_member {
            items[index - 2].clone()
        } else {
            Spanned::named("x", items[index].span)
        };
        let length = 1 + 2 * items[index + 1..]
            .chunks_exact(2)
            .take_while(|pair| joins(&pair[0]))
            .count();
        let condition = |item: &Spanned| match item.token {
            Token::Infix("union") => Some(Spanned::new(Token::Or, item.span)),
            Token::Infix(_) => Some(Spanned::new(Token::And, item.span)),
            _ => interval(item, &variable),
        };
        if let Some(made) = items[index..index + length]
            .iter()
            .map(condition)
            .collect::<Option<Tokens>>()
        {
            let back = if is_member { 2 } else { 0 };
            changes.push((index - back, length + back, tree::operand(made)));
        }
        index += length;
    }
    tree::splice(items, changes)
}

/// Where each `±` stands, at any depth.
fn plus_minus_signs(items: &[Spanned]) -> Vec<Span> {
    let mut found = Vec::new();
    for item in items {
        if let Some(group) = item.group() {
            found.extend(plus_minus_signs(&group.items));
        } else if item.token == Token::Other('±') {
            found.push(item.span);
        }
    }
    found
}

/// A run with `upper` for its `±`, and `lower` for each `∓`.
fn with_signs(items: Tokens, upper: &Token, lower: &Token) -> Outcome {
    tree::outside_in(items, &mut |mut items, _| {
        tree::replace(&mut items, &Token::Other('±'), upper);
        tree::replace(&mut items, &Token::Other('∓'), lower);
        Ok(items)
    })
}

/// A value with `±` is the set of both values, and an equation with it is either equation.
fn both_signs(mut items: Tokens) -> Outcome {
    if plus_minus_signs(&items).is_empty() {
        return Ok(items);
    }
    let span = tree::span_of(&items);
    let is_result = items.len() > 3
        && items[1].inside(Bracket::Round).is_some()
        && items[0].is_word("solve csolve")
        && items[2].token == EQUALS;
    let start = items
        .iter()
        .position(|item| item.token == Token::Define)
        .map_or(if is_result { 3 } else { 0 }, |at| at + 1);
    let mut value = items.split_off(start);
    if let [only] = &value[..]
        && only
            .inside(Bracket::Curly)
            .or(only.inside(Bracket::Set))
            .is_some()
    {
        value = value.remove(0).unwrapped();
    }

    let is_equation = tree::has_comparison(&value);
    let mut members = Vec::new();
    for part in tree::split(value, &Token::Comma) {
        let signs = plus_minus_signs(&part);
        if let Some(second) = signs.get(1) {
            return Err(SyntaxError::ambiguous(
                "two `±` signs may be linked or independent",
                *second,
            ));
        }
        members.push(with_signs(part.clone(), &Token::Plus, &Token::Minus)?);
        if !signs.is_empty() {
            members.push(with_signs(part, &Token::Minus, &Token::Plus)?);
        }
    }

    if is_equation {
        items.extend(tree::join(members, Token::Or));
    } else {
        items.push(tree::group(
            Bracket::Set,
            tree::join(members, Token::Comma),
            span,
        ));
    }
    Ok(items)
}
