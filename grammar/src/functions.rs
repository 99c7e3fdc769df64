//! Functions written without brackets, or with a power or a base on the name: `sin 2x`, `sin^2(x)`,
//! `log_2 8`.

use axiom_syntax::passes::uses::Uses;
use axiom_syntax::tree::{self, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, SyntaxError, Token};

const INVERTIBLE: &str = "sin cos tan cot sec csc sinh cosh tanh coth sech csch";
const OTHERS: &str = "cosec asin acos atan acot asec acsc \
    arcsin arccos arctan arccot arcsec arccsc asinh acosh atanh arcsinh arccosh arctanh \
    ln log log2 log10 exp sqrt cbrt abs det sgn erf floor ceil re im arg";

/// Whether this names a function that people write without brackets.
pub fn is_prefix_function(item: &Spanned) -> bool {
    item.is_word(INVERTIBLE) || item.is_word(OTHERS)
}

/// Makes a call of each such function and its argument.
pub fn apply(items: Tokens, reading: &mut Reading) -> Outcome {
    if !tree::any(&items, &mut is_prefix_function) {
        return Ok(items);
    }

    let uses = Uses::of(&items);
    tree::inside_out(items, &mut |items, _| {
        // What is to the right, the nearest on top.
        let mut rest = Tokens::with_capacity(items.len());
        for found in items.into_iter().rev() {
            let takes = |next: &Spanned| {
                next.token.starts_value()
                    || matches!(next.token, Token::Caret | Token::Other('_') | Token::Minus)
            };
            let is_applied = is_prefix_function(&found)
                && found.name().is_some_and(|name| {
                    !uses.defines(name, reading) && !uses.declared.contains(name)
                        || rest.last().is_some_and(|next| next.token.starts_value())
                })
                && rest.last().is_some_and(takes);
            let item = if is_applied {
                application(found, &mut rest, reading)?
            } else {
                found
            };
            rest.push(item);
        }
        rest.reverse();
        Ok(rest)
    })
}

/// The script after `mark`, with its sign.
fn script(mark: Token, rest: &mut Tokens) -> Option<Tokens> {
    rest.pop_if(|next| next.token == mark)?;
    let sign = rest.pop_if(|next| next.token == Token::Minus);
    Some(
        sign.into_iter()
            .chain(rest.pop().map(Spanned::unwrapped).unwrap_or_default())
            .collect(),
    )
}

/// The call of `function`, whose scripts and argument are taken from `rest`.
fn application(function: Spanned, rest: &mut Tokens, reading: &mut Reading) -> Outcome<Spanned> {
    let mut name = function.name().unwrap_or_default().to_lowercase();
    let (base, mut power) = (script(Token::Other('_'), rest), script(Token::Caret, rest));
    let base = base.or_else(|| script(Token::Other('_'), rest));
    if let Some([sign, one]) = power.as_deref()
        && sign.token == Token::Minus
        && one.small_integer() == Some(1)
    {
        if !function.is_word(INVERTIBLE) {
            return Err(SyntaxError::ambiguous(
                format!("{name}^-1 may be an inverse or a reciprocal"),
                function.span,
            ));
        }
        reading.warn(format!("{name}^-1 is read as a{name}, not as 1/{name}"));
        (name, power) = (format!("a{name}"), None);
    }

    // The square brackets after `det` are a matrix.
    let is_one_value = |items: &[Spanned]| tree::commas(items) == 0 && name != "det";
    let is_bracketed = |next: &mut Spanned| {
        next.inside(Bracket::Round).is_some()
            || next.inside(Bracket::Square).is_some_and(is_one_value)
    };
    let argument = match rest.pop_if(is_bracketed) {
        Some(bracketed) => bracketed.unwrapped(),
        None => bare_argument(&name, rest, reading),
    };
    if argument.is_empty() || base.is_some() && name != "log" {
        return Err(
            SyntaxError::malformed(format!("`{name}` needs an argument"), function.span)
                .with_hint(format!("write {name}(x)")),
        );
    }

    let call = tree::call(&name, [argument].into_iter().chain(base), function.span);
    Ok(match power {
        Some(power) => tree::operand(tree::join(
            [vec![call], vec![tree::operand(power)]],
            Token::Caret,
        )),
        None => call,
    })
}

/// Whether this is a call that ends the argument before it, such as `cos x` or `cos^2 x`.
fn is_application(item: &Spanned) -> bool {
    let is_call = |item: &Spanned| {
        let head = item.group().and_then(|group| group.head.as_deref());
        head.is_some_and(|head| {
            !matches!(head, "sqrt" | "abs") && is_prefix_function(&Spanned::named(head, item.span))
        })
    };
    is_call(item)
        || item.inside(Bracket::Operand).is_some_and(|items| {
            items.len() == 3 && is_call(&items[0]) && items[1].token == Token::Caret
        })
}

/// A run of factors up to the next operator or function: `2x^2` in `sin 2x^2 cos x`.
fn bare_argument(name: &str, rest: &mut Tokens, reading: &mut Reading) -> Tokens {
    let mut argument = Tokens::from_iter(rest.pop_if(|next| next.token == Token::Minus));
    while let Some(next) = rest.last() {
        let last = argument.last();
        let after_value = last.is_some_and(|last| last.token.ends_value());
        // `sin pi/6` is the one case in which a divisor belongs to the argument.
        let is_divisor = rest.len() > 1
            && rest[rest.len() - 2].is_number()
            && last.is_some_and(|last| last.is_word("pi"));

        let belongs = match next.token {
            Token::Caret | Token::Postfix(_) => true,
            Token::Minus => last.is_some_and(|last| last.token == Token::Caret),
            Token::Divide if !is_divisor => {
                reading.warn(format!("{name} a/b is read as {name}(a)/b"));
                false
            }
            Token::Divide => true,
            _ if !after_value => next.token.starts_value(),
            // `sin pi` and `sin 2` are rare as factors, so `sin pi(x + 1)` is one call.
            _ if next.inside(Bracket::Round).is_some() => {
                let is_angle = matches!(name, "sin" | "cos" | "tan" | "cot" | "sec" | "csc")
                    && last.is_some_and(|last| {
                        last.is_word("pi")
                            || argument.len() == 1 && last.is_number() && last.touches(next)
                    });
                if !is_angle {
                    reading.warn(format!("{name} a(b) is read as {name}(a)*b"));
                }
                is_angle
            }
            _ => next.token.starts_value() && !is_application(next) && !is_exponential(rest),
        };
        if !belongs {
            break;
        }
        argument.extend(rest.pop());
    }
    argument
}

/// `e^x` is a function too: `sin x e^x` is a product of two.
fn is_exponential(rest: &[Spanned]) -> bool {
    matches!(rest, [.., caret, base] if base.name() == Some("e") && caret.token == Token::Caret)
}
