//! Warns of Python that is valid here and means something else. It changes no token.

use std::collections::HashSet;

use axiom_syntax::tree::{EQUALS, Outcome, Tokens};
use axiom_syntax::{Bracket, Reading, Spanned, Token};

use crate::blocks::is_changing_method;

/// Warns of a list that is changed through a second name, and of a `^` that may be exclusive or.
pub fn note(items: Tokens, reading: &mut Reading) -> Outcome {
    let (mut shared, mut changed) = (HashSet::new(), Vec::new());
    for line in items.split(|item| matches!(item.token, Token::Newline | Token::Semicolon)) {
        shared.extend(second_names(line).iter().filter_map(Spanned::name));
        changed.extend(
            line.split(|item| item.token == Token::Colon)
                .filter_map(changed_list),
        );
    }
    if let Some(name) = changed.iter().find(|name| shared.contains(*name)) {
        reading.warn(format!(
            "lists are copied, so changing `{name}` leaves the list that it came from as it was"
        ));
    }

    if reading.text.contains("^=") {
        reading.warn("`^` is read as a power; exclusive or is bitxor(a, b)");
    }
    Ok(items)
}

/// The names that a statement gives to values that exist already: loop variables, parameters, and
/// `M` in `M = L`.
fn second_names(line: &[Spanned]) -> &[Spanned] {
    match line {
        [first, rest @ ..] if first.token == Token::For => rest
            .split(|item| item.token == Token::In)
            .next()
            .unwrap_or_default(),
        [first, _, parameters, ..] if first.is_word("def") => {
            parameters.inside(Bracket::Round).unwrap_or_default()
        }
        [_, equals, source] if equals.token == EQUALS && source.name().is_some() => &line[..1],
        _ => &[],
    }
}

/// `L` in `L.append(k)` and `L[k] = v`.
fn changed_list(statement: &[Spanned]) -> Option<&str> {
    let (list, rest) = statement.split_first()?;
    let indices = rest
        .iter()
        .take_while(|item| item.inside(Bracket::Square).is_some())
        .count();
    match &rest[indices..] {
        [dot, method, ..] if is_changing_method(dot, method) => list.name(),
        [first, second, ..] if indices > 0 && (first.token == EQUALS || second.token == EQUALS) => {
            list.name()
        }
        _ => None,
    }
}
