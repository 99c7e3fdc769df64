//! Division of fractions as schools write it: `3/4 ÷ 1/2`.

use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Reading, Spanned, Token};

/// Brackets a fraction that follows a looser sign of division.
pub fn group(items: Tokens, reading: &mut Reading) -> Outcome {
    let is_program = reading.is_python || reading.is_wolfram || reading.is_spreadsheet;
    if is_program || !reading.text.contains('/') {
        return Ok(items);
    }

    tree::inside_out(items, &mut |items, _| {
        let mut changes = Vec::new();
        for at in 0..items.len() {
            if is_loose_sign(&items, at, reading)
                && let Some(divisor) = fraction(&items[at + 1..], reading)
            {
                reading.warn("a fraction after a sign of division is read as the whole divisor");
                changes.push((at + 1, divisor.len(), tree::operand(divisor.to_vec())));
            }
        }
        Ok(tree::splice(items, changes))
    })
}

fn is_slash(item: &Spanned, reading: &Reading) -> bool {
    item.token == Token::Divide && reading.written(item) == "/"
}

/// `÷`, `\div`, `divided by`, or a spaced slash after a fraction.
fn is_loose_sign(items: &[Spanned], at: usize, reading: &Reading) -> bool {
    let sign = &items[at];
    if !is_slash(sign, reading) {
        return sign.token == Token::Divide;
    }
    matches!((&items[..at], items.get(at + 1)), ([.., slash, bottom], Some(next))
        if is_slash(slash, reading)
            && slash.touches(bottom)
            && !bottom.touches(sign)
            && !sign.touches(next))
}

/// The factors at the start of a run, up to a space or another operator, if a slash is among them.
fn fraction<'a>(run: &'a [Spanned], reading: &Reading) -> Option<&'a [Spanned]> {
    let goes_on = |pair: &&[Spanned]| {
        let next = &pair[1];
        let is_part = next.token.starts_value()
            || matches!(next.token, Token::Caret | Token::Postfix(_))
            || next.token == Token::Minus && pair[0].token == Token::Caret
            || is_slash(next, reading);
        is_part && pair[0].touches(next)
    };
    let factors = run.get(..1 + run.windows(2).take_while(goes_on).count())?;
    let has_slash = factors.iter().any(|item| is_slash(item, reading));
    (has_slash && factors.last()?.token.ends_value()).then_some(factors)
}
