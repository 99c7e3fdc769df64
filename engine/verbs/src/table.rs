//! Looks a name up in the table.

use std::sync::OnceLock;

use axiom_applied::probability::Family;
use axiom_core::Func;
use axiom_eval::{Evaluator, Verb, VerbTable};
use axiom_grammar::Node;
use rustc_hash::FxHashMap;

use crate::{all, applied, calculus, discrete, search};

/// The table, to hand to an [`Evaluator`].
pub struct Verbs;

impl VerbTable for Verbs {
    fn find(&self, name: &str) -> Option<&'static Verb> {
        find(name)
    }

    fn select(
        &self,
        evaluator: &Evaluator,
        name: &str,
        arguments: &[Node],
    ) -> Option<&'static Verb> {
        let has_modulus = arguments
            .iter()
            .filter_map(Node::as_keyword)
            .any(|(key, _)| is_modulus(key));
        match (name, arguments) {
            _ if has_modulus && let Some(verb) = discrete::with_modulus(name) => return Some(verb),
            ("truncate", [series, ..]) if series.arguments_of("fourier_series").is_some() => {
                return Some(&calculus::TRUNCATED);
            }
            // A spreadsheet's dates are numbers.
            ("DATE" | "WEEKDAY", _) => return applied::borrowed_function(name),
            _ => {}
        }
        applied::keyword_distribution(evaluator, name, arguments)
            .or_else(|| find(name))
            .or_else(|| applied::borrowed_function(name))
    }

    fn has_keyword(&self, name: &str, keyword: &str) -> bool {
        // A distribution checks its own keywords, so that a mistaken one is named.
        Family::named(name).is_some()
            || is_modulus(keyword) && discrete::with_modulus(name).is_some()
            || find(name).is_some_and(|verb| verb.keywords().any(|known| known == keyword))
    }

    fn heads_keyword_form(&self, name: &str) -> bool {
        applied::heads_keyword_form(name)
    }

    fn nearest(&self, name: &str) -> Vec<&'static str> {
        nearest(name)
    }

    fn recipe(&self, name: &str) -> Option<&'static str> {
        search::recipe(name)
    }
}

fn is_modulus(keyword: &str) -> bool {
    matches!(keyword, "modulus" | "Modulus")
}

fn rows() -> impl Iterator<Item = (&'static str, &'static Verb)> {
    all().flat_map(|verb| verb.names.iter().map(move |name| (*name, verb)))
}

/// The verb with this name or alias. `NextPrime`, `next_prime` and `nextprime` are one name.
pub fn find(name: &str) -> Option<&'static Verb> {
    static EXACT: OnceLock<FxHashMap<&str, &Verb>> = OnceLock::new();
    static FOLDED: OnceLock<FxHashMap<String, &Verb>> = OnceLock::new();

    // A list knows its length, so the table is never rehashed.
    let exact = EXACT.get_or_init(|| Vec::from_iter(rows()).into_iter().collect());
    if let Some(verb) = exact.get(name) {
        return Some(verb);
    }

    // The exact spelling of a function, such as `Si`, wins over a verb in another case.
    if name.len() <= 1 || Func::named(name).any(|function| function.names().contains(&name)) {
        return None;
    }
    let folded = FOLDED.get_or_init(|| rows().map(|(name, verb)| (fold(name), verb)).collect());
    folded.get(&fold(name)).copied()
}

/// In a short name an underscore marks a subscript, so it stays.
fn fold(name: &str) -> String {
    let keeps = |character: &char| *character != '_' || name.len() < 5;
    name.chars()
        .filter(keeps)
        .map(|character| character.to_ascii_lowercase())
        .collect()
}

/// Every name that can be called, sorted: for completion. `help(name)` describes each.
pub fn names() -> Vec<&'static str> {
    let functions = Func::ALL.iter().flat_map(|function| function.names());
    let mut names: Vec<_> = all()
        .flat_map(|verb| verb.names)
        .chain(functions)
        .copied()
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Up to three known names that are spelled like `name` or else mean the like, the closest first.
pub fn nearest(name: &str) -> Vec<&'static str> {
    let by_meaning = || {
        search::search(name, 3)
            .into_iter()
            .map(Verb::name)
            .collect()
    };
    let name = name.chars().take(64).collect::<String>().to_lowercase();
    let with_distance = |known: &'static str| {
        (
            strsim::damerau_levenshtein(&name, &known.to_lowercase()),
            known,
        )
    };
    let mut ranked: Vec<_> = names().into_iter().map(with_distance).collect();
    ranked.retain(|(distance, _)| *distance <= name.len().div_ceil(4));
    if ranked.is_empty() {
        return by_meaning();
    }
    ranked.sort();
    ranked.into_iter().take(3).map(|(_, known)| known).collect()
}
