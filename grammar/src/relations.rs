//! Notations that stand for conditions or for several values: `a ≡ b (mod m)`, intervals and `±`.

use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, SyntaxError, Token};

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

fn congruence(mut items: Tokens) -> Outcome {
    let is_modulus = |item: &Spanned| {
        item.inside(Bracket::Round).is_some_and(|inside| {
            inside.len() > 1
                && inside[0].token == Token::Infix("mod")
                && inside[1]
                    .inside(Bracket::Round)
                    .is_none_or(|arguments| tree::commas(arguments) == 0)
        })
    };
    let sign = items
        .iter()
        .position(|item| item.token == Token::Other('≡'));
    let modulus = if items.len() > 1 && items.last().is_some_and(is_modulus) {
        items.pop().map(|last| last.unwrapped().split_off(1))
    } else {
        let at = sign.and_then(|sign| {
            items
                .iter()
                .rposition(|item| item.token == Token::Infix("mod"))
                .filter(|at| *at > sign)
        });
        at.map(|at| items.split_off(at).split_off(1))
    };
    sign.into_iter().for_each(|at| items[at].token = EQUALS);
    let Some(modulus) = modulus else {
        return Ok(items);
    };
    let start = items
        .iter()
        .rposition(|item| matches!(item.token, Token::Define | Token::If))
        .map_or(0, |at| at + 1);
    let (span, mut sides) = (
        tree::span_of(&items),
        tree::split(items.split_off(start), &EQUALS),
    );
    let name = if sides.len() > 1 { "congruent" } else { "mod" };
    sides.push(modulus);
    items.push(tree::call(name, sides, span));
    Ok(items)
}

fn is_half_open(item: &Spanned) -> bool {
    item.group()
        .is_some_and(|group| matches!(group.bracket, Bracket::OpenClosed | Bracket::ClosedOpen))
}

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
        tree::fill(text, &parts, item.span),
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
            Token::Infix(name) => Some(Spanned::new(
                if name == "union" {
                    Token::Or
                } else {
                    Token::And
                },
                item.span,
            )),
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

fn signs(items: &[Spanned], mark: char) -> Vec<axiom_syntax::Span> {
    let mut found = Vec::new();
    tree::any(items, &mut |item| {
        found.extend((item.token == Token::Other(mark)).then_some(item.span));
        false
    });
    found
}

/// A value with `±` is the set of both values, and an equation with it is either equation.
fn both_signs(mut items: Tokens) -> Outcome {
    if signs(&items, '±').is_empty() {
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
    if matches!(&value[..], [only] if only.inside(Bracket::Curly).or(only.inside(Bracket::Set)).is_some())
    {
        value = value.remove(0).unwrapped();
    }
    let is_equation = tree::has_comparison(&value);
    let mut members = Vec::new();
    for part in tree::split(value, &Token::Comma) {
        let choices: &[_] = match signs(&part, '±')[..] {
            [] => &[(Token::Plus, Token::Minus)],
            [_] => &[(Token::Plus, Token::Minus), (Token::Minus, Token::Plus)],
            [_, second, ..] => {
                return Err(SyntaxError::ambiguous(
                    "two `±` signs may be linked or independent",
                    second,
                ));
            }
        };
        for (upper, lower) in choices {
            members.push(tree::outside_in(part.clone(), &mut |mut items, _| {
                for item in &mut items {
                    match item.token {
                        Token::Other('±') => item.token = upper.clone(),
                        Token::Other('∓') => item.token = lower.clone(),
                        _ => {}
                    }
                }
                Ok(items)
            })?);
        }
    }
    match is_equation {
        true => items.extend(tree::join(members, Token::Or)),
        false => items.push(tree::group(
            Bracket::Set,
            tree::join(members, Token::Comma),
            span,
        )),
    }
    Ok(items)
}
