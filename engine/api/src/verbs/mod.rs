//! The verb table: `compute`'s router. Evaluation, argument errors, suggestions and help all come from its rows.

pub mod algebra;
pub mod analysis;
pub mod applied;
mod arithmetic;
pub mod calculus;
mod call;
mod differentiate;
pub mod discrete;
mod general;
mod help;
#[cfg(test)]
mod manual;
mod programs;

use std::sync::OnceLock;

use axiom_core::{Code, Error, Func, Result};
use axiom_grammar::{Node, Span, Syntax};
use rustc_hash::FxHashMap;

pub use call::Call;

use crate::evaluate::Evaluator;
use crate::value::Value;

pub struct Verb {
    /// The name, then its aliases. Letter case is ignored, except in a name of one letter.
    pub names: &'static [&'static str],
    /// The forms, split by ` | `. `x?` is optional, `x...` repeats, and `x=` is an optional keyword.
    pub parameters: &'static str,
    pub summary: &'static str,
    /// A problem and its `display`. A test runs every one.
    pub example: (&'static str, &'static str),
    pub run: fn(&mut Call) -> Result<Value>,
}

/// A row, in the order of the fields.
pub const fn verb(
    names: &'static [&'static str],
    parameters: &'static str,
    summary: &'static str,
    example: (&'static str, &'static str),
    run: fn(&mut Call) -> Result<Value>,
) -> Verb {
    Verb {
        names,
        parameters,
        summary,
        example,
        run,
    }
}

/// A heading of the manual, with its verbs.
pub type Topic = (&'static str, &'static [Verb]);

const BASICS: &[Topic] = &[
    ("General", general::VERBS),
    ("Help", help::VERBS),
    ("Arithmetic", arithmetic::VERBS),
    ("Derivatives", differentiate::VERBS),
];

pub fn topics() -> impl Iterator<Item = &'static Topic> {
    [
        BASICS,
        programs::TOPICS,
        algebra::TOPICS,
        analysis::TOPICS,
        calculus::TOPICS,
        discrete::TOPICS,
        applied::TOPICS,
    ]
    .into_iter()
    .flatten()
}

pub fn all() -> impl Iterator<Item = &'static Verb> {
    topics().flat_map(|(_, verbs)| *verbs)
}

pub fn find(name: &str) -> Option<&'static Verb> {
    static INDEX: OnceLock<FxHashMap<&str, &Verb>> = OnceLock::new();
    static FOLDED: OnceLock<FxHashMap<String, &Verb>> = OnceLock::new();
    let rows = || all().flat_map(|verb| verb.names.iter().map(move |name| (*name, verb)));
    // A list knows its length, so the table is never rehashed.
    let index = INDEX.get_or_init(|| Vec::from_iter(rows()).into_iter().collect());
    // The exact spelling of a function, such as `Si`, wins over a verb in another case.
    let is_function = || Func::named(name).any(|function| function.names().contains(&name));
    index.get(name).copied().or_else(|| {
        let folded =
            || FOLDED.get_or_init(|| rows().map(|(name, verb)| (fold(name), verb)).collect());
        (name.len() > 1 && !is_function()).then(|| folded().get(&fold(name)).copied())?
    })
}

/// `NextPrime`, `next_prime` and `nextprime` are one name.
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

/// Up to three known names that are spelled like `name`, the closest first.
pub fn nearest(name: &str) -> Vec<&'static str> {
    let name = name.chars().take(64).collect::<String>().to_lowercase();
    let mut ranked: Vec<_> = names()
        .into_iter()
        .map(|known| {
            (
                strsim::damerau_levenshtein(&name, &known.to_lowercase()),
                known,
            )
        })
        .collect();
    ranked.retain(|(distance, _)| *distance <= name.len().div_ceil(4));
    ranked.sort();
    ranked.dedup();
    ranked.into_iter().take(3).map(|(_, known)| known).collect()
}

impl Verb {
    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    pub fn usage(&self) -> String {
        self.parameters
            .split(" | ")
            .map(|form| format!("{}({form})", self.name()))
            .collect::<Vec<_>>()
            .join(" or ")
    }
}

/// Calls whose name alone does not say which verb is meant: Python's `int`, `solve` over a set of numbers,
/// `simplify` under a condition, and a distribution with keywords.
pub fn intercept(
    evaluator: &mut Evaluator,
    name: &str,
    arguments: &[Node],
) -> Result<Option<Value>> {
    match name {
        "int" => programs::whole_number(evaluator, arguments),
        "csolve" => algebra::solve_restricted(evaluator, name, arguments),
        "simplify"
            if let [
                subject,
                condition @ Node {
                    syntax: Syntax::Compare(..),
                    span,
                    ..
                },
            ] = arguments =>
        {
            let call = |name: &str, arguments: Vec<Node>| {
                Node::new(Syntax::Call(name.into(), arguments), *span)
            };
            evaluator
                .report(&call(
                    "assuming",
                    vec![condition.clone(), call(name, vec![subject.clone()])],
                ))
                .map(Some)
        }
        _ if name.eq_ignore_ascii_case("solve") || name == "solveset" => {
            match algebra::solve_restricted(evaluator, "solve", arguments)? {
                None => discrete::solve_in_integers(evaluator, arguments),
                solved => Ok(solved),
            }
        }
        _ => applied::keyword_distribution(evaluator, name, arguments),
    }
}

/// `name` is the alias that was typed.
pub fn run(
    verb: &'static Verb,
    evaluator: &mut Evaluator,
    name: &str,
    arguments: &[Node],
    span: Span,
) -> Result<Value> {
    let outcome =
        evaluator.scoped(|evaluator| Call::new(verb, evaluator, name, arguments, span)?.run());
    // An unknown keyword is read as an equation, and the complaint about that would not help.
    let is_keyword = |node: &&Node| {
        node.as_equation()
            .is_some_and(|(key, _)| key.name().is_some_and(|key| key.len() > 2))
    };
    let outcome = outcome.map_err(|error| match arguments.iter().skip(1).find(is_keyword) {
        Some(keyword)
            if error.code == Code::BadArgument && error.message.contains("a condition") =>
        {
            Error::bad_argument(format!("{} has no place for {keyword}", verb.name()))
                .at(keyword.span)
        }
        _ => error,
    });
    outcome.map_err(|error| match error.code {
        Code::BadArgument if error.hint.is_none() => {
            error.with_hint(format!("use {}, as in {}", verb.usage(), verb.example.0))
        }
        _ => error,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_gives_its_answer() {
        let differs = |verb: &Verb| {
            let reply = crate::compute(verb.example.0, &crate::Options::default());
            (reply["display"] != verb.example.1 || reply["success"] != true)
                .then(|| format!("{} gave {}", verb.example.0, reply["display"]))
        };
        let failures: Vec<_> = all().filter_map(differs).collect();
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }

    #[test]
    fn no_name_is_used_twice() {
        let mut names: Vec<_> = all().flat_map(|verb| verb.names).collect();
        names.sort();
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }
}
