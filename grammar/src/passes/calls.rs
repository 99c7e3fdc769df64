//! Settles `f(x)`: a call, or the product of `f` and `(x)`.
//!
//! It is a product when the name is a value: a constant, a name that the program binds, or one that is no known
//! function and also stands alone elsewhere. `y(0)` stays a call beside a bare `y`, as in `desolve([…, y(0)=1], x, y)`.

use std::collections::HashSet;

use super::Reading;
use crate::{Comparison, Spanned, SyntaxError, Token};

#[derive(Default)]
struct Uses<'a> {
    bare: HashSet<&'a str>,
    bound: HashSet<&'a str>,
    functions: HashSet<&'a str>,
}

pub fn settle(mut tokens: Vec<Spanned>, reading: &mut Reading) -> Result<Vec<Spanned>, SyntaxError> {
    let uses = survey(&tokens);
    let token_at = |index: usize| tokens.get(index).map(|found| &found.token);
    let mut changes = Vec::new();
    for (index, found) in tokens.iter().enumerate() {
        let before = index.checked_sub(1).and_then(token_at);
        let after = token_at(index + 1);
        match &found.token {
            Token::Name(name) if after == Some(&Token::Open) => {
                let lone_argument = token_at(index + 3) == Some(&Token::Close);
                if before == Some(&Token::Dot) || is_called(name, lone_argument, &uses, reading) {
                    changes.push((index, Token::Function(name.clone())));
                }
            }
            Token::Infix("mod") if !before.is_some_and(Token::ends_value) => {
                changes.push((index, Token::Function("mod".into())));
            }
            // The side of a limit: `limit(f, x, 0, +)`.
            sign @ (Token::Plus | Token::Minus) if before == Some(&Token::Comma) && after == Some(&Token::Close) => {
                changes.push((index, Token::Text(if *sign == Token::Plus { "+" } else { "-" }.into())));
            }
            _ => {}
        }
    }
    for (index, token) in changes {
        tokens[index].token = token;
    }
    Ok(tokens)
}

fn is_called(name: &str, lone_argument: bool, uses: &Uses, reading: &Reading) -> bool {
    if uses.functions.contains(name.trim_end_matches('\'')) {
        return true;
    }
    if uses.bound.contains(name) || reading.vocabulary.is_value(name) {
        return false;
    }
    reading.vocabulary.is_function(name)
        || !(matches!(name, "pi" | "e" | "i") || uses.bare.contains(name) && !lone_argument)
}

fn survey(tokens: &[Spanned]) -> Uses<'_> {
    let mut uses = Uses::default();
    for statement in tokens.split(|found| found.token == Token::Semicolon) {
        let token_at = |index: usize| statement.get(index).map(|found| &found.token);
        let binds = |token: Option<&Token>| matches!(token, Some(Token::Define | Token::Compare(Comparison::Equal)));
        for (index, found) in statement.iter().enumerate() {
            let Token::Name(name) = &found.token else { continue };
            if name.ends_with('\'') {
                uses.functions.insert(name.trim_end_matches('\''));
            } else if token_at(index + 1) != Some(&Token::Open) {
                uses.bare.insert(name);
            }
        }
        let Some(Token::Name(head)) = token_at(0) else { continue };
        if binds(token_at(1)) {
            let holds_function = statement.iter().any(|found| found.token == Token::Arrow);
            if holds_function { &mut uses.functions } else { &mut uses.bound }.insert(head);
        } else if token_at(1) == Some(&Token::Open) {
            let is_parameter =
                |found: &&Spanned| matches!(found.token, Token::Name(_) | Token::Number(_) | Token::Comma);
            let close = 2 + statement[2..].iter().take_while(is_parameter).count();
            if token_at(close) == Some(&Token::Close) && binds(token_at(close + 1)) {
                uses.functions.insert(head);
            }
        }
    }
    uses
}
