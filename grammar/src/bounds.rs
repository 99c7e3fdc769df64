//! Bars and brackets with scripts: `[F]_a^b`, `F|_a^b` and the `d | n` under a sum.

use axiom_syntax::passes::uses::is_constant;
use axiom_syntax::tree::{self, EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, SyntaxError, Token, symbols};

use crate::template;

/// Reads them before the bars are paired.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    if !reading.is_latex && !reading.text.contains("]_") && !reading.text.contains("|_") {
        return Ok(items);
    }
    tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        for mut found in items {
            over_divisors(&output, &mut found, reading)?;
            output.push(found);
            difference(&mut output, reading)?;
        }
        Ok(output)
    })
}

/// Makes `d in divisors(n)` of the script of `\sum_{d | n}`. By custom `p` runs over primes only.
fn over_divisors(before: &[Spanned], script: &mut Spanned, reading: &mut Reading) -> Outcome<()> {
    if let [.., operator, mark] = before
        && matches!(&operator.token, Token::Command(name) if name == "sum" || name == "prod")
        && mark.token == Token::Other('_')
        && let Some([divisor, bar, number @ ..]) = script.inside(Bracket::Curly)
        && bar.token == Token::Bar
    {
        let parts = [vec![divisor.clone()], number.to_vec()];
        let text = match divisor.name() {
            Some("p") => {
                reading.warn("p is read as running over the prime divisors only");
                "_1 in primefactors(_2)"
            }
            Some("q" | "ell") => {
                let message = "this letter may run over all divisors, or over the prime ones";
                return Err(SyntaxError::ambiguous(message, divisor.span)
                    .with_hint("write d for all divisors, or p for the primes"));
            }
            _ => "_1 in divisors(_2)",
        };
        let source = template::fill(text, &parts, script.span);
        *script = tree::group(Bracket::Curly, source, script.span);
    }
    Ok(())
}

/// Replaces `F|_a^b` or `[F]_a^b` at the end of `items` by `F(b) - F(a)`.
fn difference(items: &mut Tokens, reading: &mut Reading) -> Outcome<()> {
    let [earlier @ .., edge, first_mark, first, second_mark, second] = &items[..] else {
        return Ok(());
    };
    let (lower, upper) = match (&first_mark.token, &second_mark.token) {
        (Token::Other('_'), Token::Caret) => (first, second),
        (Token::Caret, Token::Other('_')) => (second, first),
        _ => return Ok(()),
    };
    let is_bound = |item: &Spanned| item.token.ends_value();
    if !is_bound(lower) || !is_bound(upper) {
        return Ok(());
    }

    let mut start = match &edge.token {
        Token::Bar => {
            let boundary = earlier
                .iter()
                .rposition(|item| item.token.ends_expression());
            boundary.map_or(0, |at| at + 1)
        }
        _ if edge.inside(Bracket::Square).is_some() => earlier.len(),
        _ => return Ok(()),
    };
    let mut subject = match edge.inside(Bracket::Square) {
        Some(inside) => inside,
        None => &earlier[start..],
    };
    // The second bar of `\|v\|_2^2` or `|x|_1^2` closes the first.
    if subject.is_empty()
        || subject
            .iter()
            .filter(|item| item.token == Token::Bar)
            .count()
            % 2
            == 1
    {
        return Ok(());
    }
    let is_sign = |item: &Spanned| matches!(item.token, Token::Plus | Token::Minus);
    // A term that has had its own bounds ends the reach of this bar.
    if edge.token == Token::Bar
        && let Some(at) = subject[..subject.len() - 1].iter().rposition(has_bounds)
    {
        match &subject[at + 1..] {
            [sign, term @ ..] if is_sign(sign) && !term.is_empty() && !term.iter().any(is_sign) => {
                (start, subject) = (start + at + 2, term);
            }
            _ => {
                let message = "it is not clear which terms take these bounds";
                return Err(SyntaxError::ambiguous(message, edge.span)
                    .with_hint("put them in brackets, as in [F]_0^1"));
            }
        }
    }
    if edge.token == Token::Bar && subject.iter().skip(1).any(is_sign) {
        reading.warn("the bounds after `|` are read as belonging to the whole sum before it");
    }

    let [(named, lower), (also_named, upper)] = [lower, upper].map(variable_and_value);
    let span = tree::span_of(&items[start..]);
    if let (Some(first), Some(second)) = (&named, &also_named)
        && first.token != second.token
    {
        return Err(SyntaxError::ambiguous(
            "the two bounds name different variables",
            span,
        ));
    }
    let variable = named.or(also_named).or_else(|| only_letter(subject));
    let variable = variable.ok_or_else(|| {
        SyntaxError::ambiguous("it is not clear which variable takes these bounds", span)
            .with_hint("name it, as in [F]_{x=0}^{1}")
    })?;

    // A function holds the subject once, so that nested brackets do not double it.
    let parts = [subject.to_vec(), vec![variable], lower, upper];
    let text = "dot([-1, 1], map([(_3), (_4)], _2 -> (_1)))";
    let made = tree::operand(template::fill(text, &parts, span));
    items.truncate(start);
    items.push(made);
    Ok(())
}

/// Whether it holds a result of [`difference`]. A call that was typed has no head yet.
fn has_bounds(item: &Spanned) -> bool {
    tree::any(std::slice::from_ref(item), &mut |inner| {
        inner
            .group()
            .is_some_and(|group| group.head.as_deref() == Some("dot"))
    })
}

/// The parts of a bound such as `{x=1}` or `1`.
fn variable_and_value(bound: &Spanned) -> (Option<Spanned>, Tokens) {
    match &bound.clone().unwrapped()[..] {
        [name, sign, value @ ..] if sign.token == EQUALS => (Some(name.clone()), value.to_vec()),
        value => (None, value.to_vec()),
    }
}

/// The variable of a formula that has just one.
fn only_letter(formula: &[Spanned]) -> Option<Spanned> {
    let mut found: Option<Spanned> = None;
    let has_several = tree::any(formula, &mut |item| {
        let Some(name) = item.name().filter(|name| !is_constant(name)) else {
            return false;
        };
        let is_letter = name.len() == 1 || symbols::is_greek(name);
        !is_letter || found.get_or_insert_with(|| item.clone()).name() != Some(name)
    });
    found.filter(|_| !has_several)
}
