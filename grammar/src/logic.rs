//! Arrows between conditions: `a => b`, `a <=> b`, and their other spellings.
//!
//! Inside brackets an arrow is a connective. Outside them it ends a statement, as a new line does,
//! except in a claim, where the direction of each arrow is kept.

use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Comparison, Reading, Span, Spanned, SyntaxError, Token};

use crate::hypotheses::{Hypotheses, open_intervals, require_parity_of_numbers};
use crate::template;

const IMPLIES: Token = Token::Other('⇒');
const IFF: Token = Token::Other('⇔');

/// An equivalence is written out with each side twice, so nesting doubles the length.
const MOST_NESTED_EQUIVALENCES: usize = 8;

/// Reads the arrows of a problem.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    require_parity_of_numbers(&items)?;
    let mut items = with_connectives(items, reading)?;
    open_intervals(&mut items)?;
    for arrow in [IMPLIES, IFF] {
        tree::replace(&mut items, &arrow, &Token::Newline);
    }
    Ok(items)
}

/// Reads the last statement of a claim. Its hypotheses become calls of `assume` before it.
pub fn rewrite_claim(items: Tokens, reading: &mut Reading) -> Outcome {
    require_parity_of_numbers(&items)?;
    let mut items = with_connectives(with_plain_arrows(items)?, reading)?;
    let is_end = |item: &Spanned| matches!(item.token, Token::Newline | Token::Semicolon);
    while items
        .pop_if(|last| is_end(last) || last.token == Token::Dot)
        .is_some()
    {}
    let start = items.iter().rposition(is_end).map_or(0, |end| end + 1);
    let last = items.split_off(start);

    let mut hypotheses = Hypotheses::after(&items);
    let claim = hypotheses.take_from(&last, reading)?;
    let span = tree::span_of(&last);
    for arguments in hypotheses.arguments {
        let assume = tree::call("assume", [arguments], span);
        items.extend([
            assume,
            Spanned::new(Token::Semicolon, Span::new(span.start, span.start)),
        ]);
    }
    items.extend(as_steps(claim));
    rewrite(items, reading)
}

/// In a claim made only of letters and connectives, `->` is no function but an implication.
fn with_plain_arrows(items: Tokens) -> Outcome {
    let is_connective = |item: &Spanned| matches!(item.token, Token::And | Token::Or | Token::Not);
    let is_other = |item: &Spanned| {
        let is_letter = item.name().is_some_and(|name| name.len() == 1);
        !(is_letter
            || is_connective(item)
            || item.token == Token::Arrow
            || item.inside(Bracket::Round).is_some())
    };
    if tree::any(&items, &mut |item| is_other(item)) {
        return Ok(items);
    }
    tree::inside_out(items, &mut |mut items, _| {
        tree::replace(&mut items, &Token::Arrow, &IMPLIES);
        Ok(items)
    })
}

pub(crate) fn is_arrow(item: &Spanned) -> bool {
    item.token == IMPLIES || item.token == IFF
}

/// Marks every arrow, and writes out those that are inside brackets.
fn with_connectives(items: Tokens, reading: &Reading) -> Outcome {
    const SPELLINGS: [&str; 9] = [
        "=>",
        "implies",
        "iff",
        "only if",
        "ightarrow",
        "⇒",
        "⇔",
        "⟹",
        "⟺",
    ];
    let has_arrow = SPELLINGS.iter().any(|arrow| reading.text.contains(arrow))
        || tree::any(&items, &mut |item| is_arrow(item));
    if reading.is_wolfram || !has_arrow {
        return Ok(items);
    }
    let mut equivalences = 0;
    tree::inside_out(items, &mut |items, context| match context.bracket {
        None => Ok(marked(items, reading)),
        Some(Bracket::Round | Bracket::Square) => {
            tree::each_part(marked(items, reading), Token::Comma, |part| {
                equivalences += part.iter().filter(|item| item.token == IFF).count();
                connective(part, equivalences)
            })
        }
        _ => Ok(items),
    })
}

/// Puts one token for each spelling of an arrow, and drops the line breaks around it.
fn marked(items: Tokens, reading: &Reading) -> Tokens {
    let mut output = Tokens::with_capacity(items.len());
    for item in items {
        output.push(item);
        if let Some((length, arrow)) = closing_arrow(&output, reading) {
            let span = tree::span_of(&output[output.len() - length..]);
            output.truncate(output.len() - length);
            while output.pop_if(|last| last.token == Token::Newline).is_some() {}
            output.push(Spanned::new(arrow, span));
        } else if let [.., arrow, last] = &output[..]
            && is_arrow(arrow)
            && last.token == Token::Newline
        {
            output.pop();
        }
    }
    output
}

/// The arrow that the tokens end with, and how many of them spell it.
fn closing_arrow(items: &[Spanned], reading: &Reading) -> Option<(usize, Token)> {
    let is = |item: &Spanned, comparison| item.token == Token::Compare(comparison);
    match items {
        [.., a, b, c]
            if is(a, Comparison::LessOrEqual)
                && b.token == EQUALS
                && is(c, Comparison::Greater) =>
        {
            Some((3, IFF))
        }
        [.., a, b] if is(b, Comparison::Greater) && a.touches(b) => match a.token {
            EQUALS => Some((2, IMPLIES)),
            Token::Compare(Comparison::LessOrEqual) => Some((2, IFF)),
            _ => None,
        },
        [.., a, b, c, d]
            if [&a.token, &b.token, &d.token] == [&Token::If, &Token::And, &Token::If] =>
        {
            c.is_word("only").then_some((4, IFF))
        }
        [before, .., word] | [before, word] if word.is_word("implies iff") && before != word => {
            Some((1, if word.is_word("iff") { IFF } else { IMPLIES }))
        }
        [.., last] if last.token == Token::Newline => {
            match reading.text.get(last.span.start..last.span.end)?.trim() {
                "⇒" | "⟹" | r"\implies" | r"\Rightarrow" | r"\Longrightarrow" => {
                    Some((1, IMPLIES))
                }
                "⇔" | "⟺" | r"\iff" | r"\Leftrightarrow" => Some((1, IFF)),
                _ => None,
            }
        }
        _ => None,
    }
}

/// `a => b` as `not a or b`, and `a <=> b` likewise.
fn connective(part: Tokens, equivalences: usize) -> Outcome {
    let Some(place) = part.iter().position(is_arrow) else {
        return Ok(part);
    };
    let (span, sides) = (
        part[place].span,
        [part[..place].to_vec(), part[place + 1..].to_vec()],
    );
    if sides.iter().any(Vec::is_empty) {
        return Err(SyntaxError::malformed(
            "an arrow needs a condition on each side",
            span,
        ));
    }
    if sides[1].iter().any(is_arrow) || equivalences > MOST_NESTED_EQUIVALENCES {
        return Err(
            SyntaxError::malformed("there are too many arrows in these brackets", span)
                .with_hint("write (a => b) => c, or a => (b => c)"),
        );
    }
    let text = match part[place].token {
        IMPLIES => "(not (_1)) or (_2)",
        _ => "((_1) and (_2)) or ((not (_1)) and (not (_2)))",
    };
    Ok(template::fill(text, &sides, span))
}

/// `steps(a, "implies", b, "iff", c)` for a chain. A list between two arrows is one step.
fn as_steps(claim: Tokens) -> Tokens {
    if !claim.iter().any(is_arrow) || claim.split(is_arrow).any(<[_]>::is_empty) {
        return claim;
    }
    let mut arguments = Vec::new();
    for run in claim.split_inclusive(is_arrow) {
        let (arrow, step) = match run.split_last() {
            Some((arrow, step)) if is_arrow(arrow) => (Some(arrow), step),
            _ => (None, run),
        };
        let is_list = tree::commas(step) > 0;
        let bracket = if is_list {
            Bracket::Square
        } else {
            Bracket::Operand
        };
        arguments.push(vec![tree::group(
            bracket,
            step.to_vec(),
            tree::span_of(step),
        )]);
        if let Some(arrow) = arrow {
            let word = if arrow.token == IFF { "iff" } else { "implies" };
            arguments.push(vec![Spanned::new(Token::Text(word.into()), arrow.span)]);
        }
    }
    vec![tree::call("steps", arguments, tree::span_of(&claim))]
}
