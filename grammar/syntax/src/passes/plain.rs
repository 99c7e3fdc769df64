//! Text that is in the plain form already, and may skip the passes: every operator written, and
//! only common functions. A build with debug assertions runs the passes on it too, and compares.

use crate::{Comparison, Spanned, Token, Vocabulary};

/// No dialect gives these another meaning.
fn is_common_function(name: &str) -> bool {
    matches!(
        name,
        "sin"
            | "cos"
            | "tan"
            | "cot"
            | "sec"
            | "csc"
            | "asin"
            | "acos"
            | "atan"
            | "acot"
            | "asec"
            | "acsc"
            | "sinh"
            | "cosh"
            | "tanh"
            | "coth"
            | "sech"
            | "csch"
            | "asinh"
            | "acosh"
            | "atanh"
            | "exp"
            | "ln"
            | "sqrt"
            | "abs"
            | "gamma"
            | "erf"
            | "factorial"
            | "binomial"
            | "assume"
            | "simplify"
            | "expand"
            | "factor"
            | "partfrac"
            | "solve"
            | "diff"
            | "integrate"
            | "limit"
            | "taylor"
            | "sum"
            | "product"
            | "desolve"
            | "laplace"
            | "ilaplace"
            | "det"
    )
}

fn is_variable(name: &str) -> bool {
    matches!(name.trim_end_matches('\'').as_bytes(), [b'a'..=b'z']) || matches!(name, "pi" | "inf")
}

/// What an open bracket encloses.
#[derive(PartialEq)]
enum Inside {
    Call,
    List,
    Operand,
}

fn is_wide_number(item: &Spanned) -> bool {
    item.is_number() && item.span.end - item.span.start > 2
}

/// Whether no pass would change these tokens, except to mark their calls.
pub fn is_plain(tokens: &[Spanned], vocabulary: &dyn Vocabulary) -> bool {
    let mut open = Vec::new();
    let mut after_value = false;
    // A chain of comparisons is left to the passes.
    let mut has_compared = false;

    for (at, found) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| &tokens[at].token);
        let after = tokens.get(at + 1);
        let next = after.map(|after| &after.token);

        match (&found.token, after_value) {
            (Token::Number(literal), false) => {
                // `,000` may group digits.
                let width = found.span.end - found.span.start;
                if matches!(before, Some(Token::Comma))
                    && width > 2
                    && (literal.places.is_some()
                        || found.small_integer().is_some_and(|value| value < 100))
                {
                    return false;
                }
                after_value = true
            }
            (Token::Name(name), false) if matches!(next, Some(Token::Open)) => {
                if !is_common_function(name)
                    || !after.is_some_and(|after| found.touches(after))
                    || vocabulary.is_value(name)
                {
                    return false;
                }
            }
            (Token::Name(name), false) if is_variable(name) => after_value = true,

            (Token::Open, false) => open.push(if matches!(before, Some(Token::Name(_))) {
                Inside::Call
            } else {
                Inside::Operand
            }),
            (Token::OpenSquare, false)
                if matches!(before, Some(Token::Open | Token::Comma))
                    && open.last() == Some(&Inside::Call) =>
            {
                open.push(Inside::List)
            }
            (Token::Close, true) if open.pop().is_some_and(|inside| inside != Inside::List) => {}
            (Token::CloseSquare, true)
                if open.pop() == Some(Inside::List)
                    && matches!(next, Some(Token::Comma | Token::Close)) => {}

            (Token::Comma, true)
                if open.last().is_some_and(|inside| *inside != Inside::Operand) =>
            {
                (after_value, has_compared) = (false, false)
            }
            (Token::Semicolon, true) if open.is_empty() => {
                (after_value, has_compared) = (false, false)
            }
            (Token::Compare(comparison), true)
                if !has_compared
                    && !matches!(comparison, Comparison::NotEqual | Comparison::About) =>
            {
                (after_value, has_compared) = (false, true)
            }
            // The divisor of `÷`, or of a spaced slash after a fraction, may be a fraction.
            (Token::Divide, true)
                if found.span.end - found.span.start > 1
                    || at > 1
                        && tokens[at - 2].token == Token::Divide
                        && !tokens[at - 1].touches(found) =>
            {
                return false;
            }
            // After a literal as wide as `0xF`, it may be exclusive or.
            (Token::Caret, true)
                if is_wide_number(&tokens[at - 1])
                    && after
                        .is_some_and(|after| is_wide_number(after) || !found.touches(after)) =>
            {
                return false;
            }
            (Token::Plus | Token::Minus, _)
            | (Token::Times | Token::Divide | Token::Caret, true) => after_value = false,
            _ => return false,
        }
        if open.len() >= vocabulary.max_nesting() {
            return false;
        }
    }
    open.is_empty() && after_value
}

/// Makes a function of each name before an opening bracket.
pub fn mark_calls(tokens: &mut [Spanned]) {
    for at in 1..tokens.len() {
        if matches!(tokens[at].token, Token::Open)
            && let Token::Name(name) = &mut tokens[at - 1].token
        {
            tokens[at - 1].token = Token::Function(std::mem::take(name));
        }
    }
}
