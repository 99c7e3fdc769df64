//! Settles `f(x)`: a call, or the product of `f` and `(x)`.
//!
//! It is a product when the name is a value: a constant, a name that the program binds, or one that is no known
//! function and is not used as an unknown one. `y(0)` stays a call beside a bare `y`, as in `desolve([…, y(0)=1], x, y)`.

use super::Reading;
use super::survey::Uses;
use crate::tree::{self, Outcome, Tokens};
use crate::{Bracket, Spanned, Token, symbols};

pub fn settle(items: Tokens, reading: &mut Reading) -> Outcome {
    let uses = Uses::of(&items);
    tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        for mut found in items {
            let before = output
                .len()
                .checked_sub(2)
                .map(|index| &output[index].token);
            let name =
                found
                    .inside(Bracket::Round)
                    .zip(output.last())
                    .and_then(|(arguments, last)| match &last.token {
                        Token::Name(name)
                            if before == Some(&Token::Dot)
                                || is_called(name, arguments, &uses, reading) =>
                        {
                            Some(name.clone())
                        }
                        Token::Infix("mod") if !before.is_some_and(Token::ends_value) => {
                            Some("mod".into())
                        }
                        Token::And if !before.is_some_and(Token::ends_value) => Some("and".into()),
                        Token::Or if !before.is_some_and(Token::ends_value) => Some("or".into()),
                        Token::If if !before.is_some_and(Token::ends_value) => {
                            Some("piecewise".into())
                        }
                        _ => None,
                    });
            if let (Some(name), Token::Group(group)) = (name, &mut found.token) {
                found.span = output
                    .pop()
                    .map_or(found.span, |head| head.span.to(found.span));
                group.head = Some(name);
            }
            output.push(found);
        }
        // The side of a limit: `limit(f, x, 0, +)`.
        if let [
            ..,
            before,
            last @ Spanned {
                token: Token::Plus | Token::Minus,
                ..
            },
        ] = &mut output[..]
            && matches!(before.token, Token::Comma | tree::EQUALS)
        {
            last.token = Token::Text(if last.token == Token::Plus { "+" } else { "-" }.into());
        }
        Ok(output)
    })
}

fn is_called(name: &str, arguments: &[Spanned], uses: &Uses, reading: &Reading) -> bool {
    if uses.functions.contains(name.trim_end_matches('\'')) {
        return true;
    }
    let is_one_argument = tree::commas(arguments) == 0 && !arguments.is_empty();
    let is_bare = uses.bare.contains_key(name);
    if uses.bound.contains(name) || reading.vocabulary.is_value(name) {
        // Python's `sum = sum(L)`: a long name that is a function stays one.
        return name.len() > 1 && !symbols::is_greek(name) && reading.vocabulary.is_function(name);
    }
    if reading.vocabulary.is_function(name) {
        let is_factor = matches!(name, "C" | "P" | "beta")
            || is_bare
                && (matches!(name, "N" | "D" | "S") || symbols::is_greek(name) && reading.is_latex);
        return !(is_one_argument && is_factor);
    }
    if matches!(name, "pi" | "e" | "i") {
        return false;
    }
    let is_letter = name.len() == 1 || symbols::is_greek(name);
    let is_usual_function = matches!(name, "f" | "g" | "h" | "F" | "G");
    !is_one_argument || uses.applied.contains(name) || !is_bare && (!is_letter || is_usual_function)
}
