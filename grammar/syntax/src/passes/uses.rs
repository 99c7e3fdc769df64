//! How a program uses each of its names.

use std::collections::{BTreeMap, BTreeSet};

use super::Reading;
use crate::tree::EQUALS;
use crate::{Bracket, Group, Spanned, Token};

/// The names of a program, sorted by where they stand. One name may be in several sets.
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

/// Whether the name is a mathematical constant, such as `pi` or `inf`.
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
    /// Surveys a whole program.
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

    /// `is_declaring` says that the run is a list in a later argument, as `[x, y]` is in `solve`.
    fn add(&mut self, items: &[Spanned], holds_statements: bool, is_declaring: bool) {
        let mut in_loop_header = false;
        let mut is_later_argument = is_declaring;
        for (index, item) in items.iter().enumerate() {
            let before = items[..index].last().map(|before| &before.token);
            let next = items.get(index + 1);
            let after = next.map(|next| &next.token);
            in_loop_header = item.token == Token::For || in_loop_header && item.token != Token::In;
            is_later_argument |= item.token == Token::Comma && !holds_statements;
            if holds_statements && matches!(before, None | Some(Token::Semicolon)) {
                self.add_statement(&items[index..]);
            }

            let is_parameter = in_loop_header || after == Some(&Token::Arrow);
            let may_declare = is_later_argument && matches!(before, None | Some(Token::Comma));
            if let Some(group) = item.group() {
                self.add_group(group, is_parameter, may_declare);
            }

            let Some(name) = item.name() else { continue };
            if name == "rsolve"
                && let Some(arguments) = next.and_then(Spanned::group)
            {
                self.add_sequences(&arguments.items);
            }
            if name.ends_with('\'') {
                self.functions.insert(name.trim_end_matches('\'').into());
            } else if let Some(arguments) = next.and_then(|next| next.inside(Bracket::Round)) {
                if arguments.len() == 1 {
                    self.applied.insert(name.into());
                }
            } else {
                self.count_bare(name);
                if is_parameter {
                    self.local.insert(name.into());
                } else if may_declare && matches!(after, None | Some(&Token::Comma | &EQUALS)) {
                    self.declared.insert(name.into());
                }
            }
        }
    }

    fn add_group(&mut self, group: &Group, holds_parameters: bool, may_declare: bool) {
        if holds_parameters {
            self.local.extend(names(&group.items));
        } else if group.head.as_deref() == Some("for")
            && let Some(variables) = group.items.first().and_then(Spanned::group)
        {
            self.local.extend(names(&variables.items));
        }
        let holds_statements = group.bracket == Bracket::Block;
        self.add(
            &group.items,
            holds_statements,
            may_declare && group.head.is_none(),
        );
    }

    /// An argument of `rsolve` such as `C(n)` names a sequence, whatever else the letter means.
    fn add_sequences(&mut self, arguments: &[Spanned]) {
        for argument in arguments.split(|item| item.token == Token::Comma) {
            if let [letter, index] = argument
                && index.inside(Bracket::Round).is_some()
            {
                self.functions
                    .extend(letter.name().filter(|name| name.len() == 1).map(Into::into));
            }
        }
    }

    /// Allocates only for a name that is new.
    fn count_bare(&mut self, name: &str) {
        if let Some(count) = self.bare.get_mut(name) {
            *count += 1;
        } else {
            self.bare.insert(name.into(), 1);
        }
    }

    /// Notes what the first statement of `items` defines. `items` runs to the end of the program.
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
        let is_solver = |item: &Spanned| item.is_word("ndsolve") || item.is_word("pdsolve");
        let holds_function = statement.iter().any(|item| item.token == Token::Arrow)
            || statement.get(at + 1).is_some_and(is_solver)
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
