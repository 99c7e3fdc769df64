//! Decides whether `f(x)` is a call, or the product of `f` and `(x)`.
//!
//! It is a product when the name is a value: a constant, a name that the program binds, or one that
//! is no known function and is not used as an unknown one. `y(0)` stays a call beside a bare `y`,
//! as in `desolve([…, y(0)=1], x, y)`.

use super::Reading;
use super::uses::Uses;
use crate::tree::{self, Outcome, Tokens};
use crate::{Bracket, Spanned, Token, symbols};

/// Joins each name that is called with its arguments.
pub fn resolve(items: Tokens, reading: &mut Reading) -> Outcome {
    let uses = Uses::of(&items);
    tree::inside_out(items, &mut |items, _| {
        let mut output = Tokens::with_capacity(items.len());
        for mut found in items {
            if let Some(arguments) = found.inside(Bracket::Round)
                && let Some(name) = callee(&output, arguments, &uses, reading)
                && let Token::Group(group) = &mut found.token
                && let Some(head) = output.pop()
            {
                found.span = head.span.to(found.span);
                group.head = Some(name);
            }
            output.push(found);
        }
        quote_last_sign(&mut output);
        Ok(output)
    })
}

/// The function that the last of the tokens `before` calls with these arguments, if it does.
fn callee(
    before: &[Spanned],
    arguments: &[Spanned],
    uses: &Uses,
    reading: &Reading,
) -> Option<String> {
    let (last, earlier) = before.split_last()?;
    let previous = earlier.last().map(|item| &item.token);
    let name = match &last.token {
        Token::Name(name) if previous == Some(&Token::Dot) => name,
        Token::Name(name) if is_called(name, arguments, uses, reading) => name,

        // An operator is a function where no value stands before it: `mod(7, 3)`.
        _ if previous.is_some_and(Token::ends_value) => return None,
        Token::Infix("mod") => "mod",
        Token::And => "and",
        Token::Or => "or",
        Token::If => "piecewise",
        _ => return None,
    };
    Some(name.to_owned())
}

/// A sign alone at the end is the side of a limit, as in `limit(f, x, 0, +)`, and becomes a text.
fn quote_last_sign(items: &mut [Spanned]) {
    if let [.., before, last] = items
        && matches!(before.token, Token::Comma | tree::EQUALS)
    {
        match last.token {
            Token::Plus => last.token = Token::Text("+".into()),
            Token::Minus => last.token = Token::Text("-".into()),
            _ => {}
        }
    }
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
