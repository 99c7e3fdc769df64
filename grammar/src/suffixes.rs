//! Marks and words after a value: `%`, `°`, `degrees`, `choose`, `of`, a prime and `^T`.

use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Comparison, Reading, Span, Spanned, SyntaxError, Token};

use crate::template;

/// Gives each such mark its operator.
pub fn rewrite(items: Tokens, reading: &mut Reading) -> Outcome {
    tree::inside_out(items, &mut |items, context| {
        // In brackets of its own, or in a spreadsheet, a percentage is never a share of what it is
        // added to.
        let is_plain_number =
            reading.is_spreadsheet || context.bracket.is_some() && items.len() == 2;
        let percent = if is_plain_number {
            "hundredths"
        } else {
            "percent"
        };

        let mut output = Tokens::with_capacity(items.len());
        let mut items = items.into_iter().peekable();
        while let Some(mut found) = items.next() {
            if is_degree_sign(&found) {
                output.pop_if(|last| last.token == Token::Caret);
                found.token = Token::Other('°');
            }
            if found.token == Token::Other('%')
                && let (Some(last), Some(next)) = (output.last(), items.peek())
                && next.is_number()
                && !is_modulo(last, &found, next, reading)
            {
                reading.warn("`a% b` is read as a percent of b; for a remainder, write a % b");
            }
            if context.bracket.is_none()
                && let Some(number) = output.last()
                && let Some(count) = after_number(number, &found, reading)?
            {
                output.pop();
                found = count;
            } else if let Some(operator) = operator(&output, &found, items.peek(), percent, reading)
            {
                // Wolfram's `30*Degree`.
                output.pop_if(|last| last.token == Token::Times);
                found.token = operator;
            }
            output.push(found);
        }
        Ok(output)
    })
}

/// `°`, or the `{\circ}` of `^{\circ}`.
fn is_degree_sign(item: &Spanned) -> bool {
    let tokens = item
        .group()
        .map_or(std::slice::from_ref(item), |group| &group.items);
    matches!(tokens, [only] if only.token == Token::Other('°'))
}

/// The operator that `found` stands for, if a value comes `before` it.
fn operator(
    before: &[Spanned],
    found: &Spanned,
    next: Option<&Spanned>,
    percent: &'static str,
    reading: &Reading,
) -> Option<Token> {
    let last = before.last()?;
    let is_times_degree = last.token == Token::Times && found.name() == Some("Degree");
    if !last.token.ends_value() && !is_times_degree {
        return None;
    }

    let is_called = next.is_some_and(|next| found.touches(next) && next.group().is_some());
    Some(match &found.token {
        Token::Other('%') if next.is_some_and(|next| is_modulo(last, found, next, reading)) => {
            Token::Infix("mod")
        }
        Token::Other('%') => Token::Postfix(percent),
        Token::Other('°') => Token::Postfix("radians"),
        Token::Name(_) if found.is_word("deg degree degrees") && !is_called => {
            Token::Postfix("radians")
        }
        Token::Name(_) if found.is_word("of") && last.name().is_none() => Token::Times,
        Token::Name(_) if found.is_word("choose nCr") && next.is_some() => Token::Infix("binomial"),
        Token::Other('\'') if last.group().is_some() || last.token == Token::Postfix("diff") => {
            Token::Postfix("diff")
        }
        _ => return None,
    })
}

/// The spaces tell `7 % 3`, `7%3`, `k% 3` and `7 % -3` from the percentages in `7% x` and
/// `7 % - 3`.
fn is_modulo(last: &Spanned, sign: &Spanned, next: &Spanned, reading: &Reading) -> bool {
    let is_spaced = !last.touches(sign);
    if next.token == Token::Minus {
        return is_spaced && reading.text[next.span.end..].starts_with(|after: char| after != ' ');
    }
    let is_name_and_number = last.name().is_some() && next.is_number();
    next.token.starts_value()
        && !next.is_word("of")
        && (is_spaced || sign.touches(next) || is_name_and_number)
}

/// Reads `10C4`, and refuses `5!=120`.
fn after_number(
    number: &Spanned,
    found: &Spanned,
    reading: &mut Reading,
) -> Outcome<Option<Spanned>> {
    if !number.is_number() || !number.touches(found) {
        return Ok(None);
    }
    match &found.token {
        Token::Name(name) if let Some(count) = counting(name, number, found.span) => {
            let total = reading.written(number);
            reading.warn(format!("{total}{name} is read as a count of selections"));
            Ok(Some(count))
        }
        Token::Compare(Comparison::NotEqual) if reading.written(found) == "!=" => {
            let message = "`!=` after a number may be a factorial or `is not`";
            Err(SyntaxError::ambiguous(message, found.span)
                .with_hint("write 5! = 120, or 5 != 120"))
        }
        _ => Ok(None),
    }
}

/// `10C4` and `10P4`.
fn counting(name: &str, total: &Spanned, span: Span) -> Option<Spanned> {
    let (verb, digits) = match name.split_at_checked(1)? {
        ("C", digits) => ("comb", digits),
        ("P", digits) => ("perm", digits),
        _ => return None,
    };
    // Small numbers more likely belong to a constant of integration, as in `2C1`.
    let (n, k) = (total.small_integer()?, digits.parse().ok()?);
    if n < 4 || !(2..=n).contains(&k) {
        return None;
    }
    Some(tree::call(
        verb,
        [vec![total.clone()], template::fill(digits, &[], span)],
        span,
    ))
}
