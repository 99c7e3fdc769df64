//! How a program uses each of its names.

use std::collections::{BTreeMap, BTreeSet};

use super::Reading;
use crate::tree::EQUALS;
use crate::{Bracket, Spanned, Token};

#[derive(Default)]
pub struct Uses {
    /// How often each name stands without arguments.
    pub bare: BTreeMap<String, usize>,
    /// Given a value by a statement.
    pub bound: BTreeSet<String>,
    /// Parameters, and the variables of loops.
    pub local: BTreeSet<String>,
    /// Standing alone as a later argument or as a keyword, as a variable to solve for does.
    pub declared: BTreeSet<String>,
    /// Defined as functions, or written with a prime.
    pub functions: BTreeSet<String>,
    /// Written as in `y(x)` or `a(0)`.
    pub applied: BTreeSet<String>,
}

pub fn is_constant(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "pi",
        "e",
        "i",
        "inf",
        "oo",
        "infinity",
        "true",
        "false",
        "euler_gamma",
    ];
    name.len() > 1 && NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
        || NAMES.contains(&name)
}

impl Uses {
    pub fn of(items: &[Spanned]) -> Self {
        let mut uses = Self::default();
        uses.add(items, true, false);
        uses
    }

    /// Whether the program, or an earlier one, gives the name a meaning.
    pub fn defines(&self, name: &str, reading: &Reading) -> bool {
        [&self.bound, &self.local, &self.functions]
            .iter()
            .any(|names| names.contains(name))
            || reading.vocabulary.is_value(name)
    }

    /// The names that are variables.
    pub fn free<'a>(&'a self, reading: &'a Reading) -> impl Iterator<Item = &'a str> {
        let is_known = |name: &str| {
            is_constant(name)
                || name.len() > 1
                    && reading.vocabulary.is_function(name)
                    && !crate::symbols::is_greek(name)
        };
        self.bare
            .keys()
            .map(String::as_str)
            .filter(move |name| !is_known(name) && !self.defines(name, reading))
    }

    fn add(&mut self, items: &[Spanned], holds_statements: bool, is_declaring: bool) {
        let mut in_loop_header = false;
        let mut is_later = is_declaring;
        for (index, item) in items.iter().enumerate() {
            let (before, after) = (
                index.checked_sub(1).map(|at| &items[at]),
                items.get(index + 1),
            );
            let is = |neighbour: Option<&Spanned>, token: &Token| {
                neighbour.is_some_and(|found| found.token == *token)
            };
            let starts_item = before.is_none() || is(before, &Token::Comma);
            in_loop_header = item.token == Token::For || in_loop_header && item.token != Token::In;
            is_later |= item.token == Token::Comma && !holds_statements;
            if holds_statements && (before.is_none() || is(before, &Token::Semicolon)) {
                self.add_statement(&items[index..]);
            }
            let is_parameter = in_loop_header || is(after, &Token::Arrow);
            if let Some(group) = item.group() {
                if is_parameter {
                    self.local.extend(names(&group.items));
                } else if group.head.as_deref() == Some("for") {
                    self.local.extend(
                        group
                            .items
                            .iter()
                            .take(1)
                            .filter_map(Spanned::group)
                            .flat_map(|first| names(&first.items)),
                    );
                }
                self.add(
                    &group.items,
                    group.bracket == Bracket::Block,
                    is_later && starts_item && group.head.is_none(),
                );
            }
            let Some(name) = item.name() else { continue };
            if name.ends_with('\'') {
                self.functions.insert(name.trim_end_matches('\'').into());
            } else if let Some(arguments) = after.and_then(|after| after.inside(Bracket::Round)) {
                if arguments.len() == 1 {
                    self.applied.insert(name.into());
                }
            } else {
                match self.bare.get_mut(name) {
                    Some(count) => *count += 1,
                    None => drop(self.bare.insert(name.into(), 1)),
                }
                if is_parameter {
                    self.local.insert(name.into());
                } else if is_later
                    && starts_item
                    && (after.is_none() || is(after, &Token::Comma) || is(after, &EQUALS))
                {
                    self.declared.insert(name.into());
                }
            }
        }
    }

    /// `items` runs to the end of the program.
    fn add_statement(&mut self, items: &[Spanned]) {
        let statement = items
            .split(|item| item.token == Token::Semicolon)
            .next()
            .unwrap_or_default();
        let Some(at) = statement
            .iter()
            .position(|item| item.token == Token::Define || item.token == EQUALS)
        else {
            return;
        };
        let is_simple = |item: &Spanned| {
            item.name().is_some() || matches!(item.token, Token::Number(_) | Token::Comma)
        };
        let is_names = |items: &[Spanned]| {
            items
                .split(|item| item.token == Token::Comma)
                .all(|part| matches!(part, [one] if one.name().is_some()))
        };
        let holds_function = statement.iter().any(|item| item.token == Token::Arrow)
            || statement
                .get(at + 1)
                .is_some_and(|first| first.is_word("lambda"))
                && statement.iter().any(|item| item.token == Token::Colon);
        let binds = statement[at].token == Token::Define || statement.len() < items.len();
        match &statement[..at] {
            [head, parameters]
                if let (Some(name), Some(parameters)) =
                    (head.name(), parameters.inside(Bracket::Round))
                    && parameters.iter().all(is_simple)
                    && (binds || name.len() == 1)
                    && parameters
                        .split(|item| item.token == Token::Comma)
                        .all(|part| part.len() < 2) =>
            {
                self.functions.insert(name.into());
                self.local.extend(names(parameters));
            }
            targets if holds_function && targets.len() == 1 => {
                self.functions.extend(names(targets))
            }
            targets if binds && is_names(targets) => self.bound.extend(names(targets)),
            _ => {}
        }
    }
}

fn names(items: &[Spanned]) -> impl Iterator<Item = String> {
    items.iter().filter_map(Spanned::name).map(str::to_owned)
}
