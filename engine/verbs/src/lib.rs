//! The verb table: `compute`'s router. Internal: use `axiom-api` instead.
//!
//! A row adapts values to an algorithm of a lower crate, and holds no mathematics of its own.
//! Evaluation, argument errors, suggestions, help and the manual all come from the rows.
//! [`axiom_eval::verb`] says what a row is.

mod algebra;
mod analysis;
mod applied;
mod arithmetic;
mod assumptions;
mod calculus;
mod control;
mod differentiate;
mod discrete;
mod general;
mod help;
mod programs;
mod search;
mod special;
mod table;
#[cfg(test)]
mod tests;

pub use assumptions::{assume, stated_condition};
pub use discrete::{Congruence, is_number_theory};
pub use help::describe;
pub use search::search;
pub use table::{Verbs, find, names, nearest};

use axiom_eval::Verb;

/// A heading of the manual, with its verbs.
type Topic = (&'static str, &'static [Verb]);

const BASICS: &[Topic] = &[
    ("General", general::VERBS),
    ("Assumptions", assumptions::VERBS),
    ("Help", help::VERBS),
    ("Arithmetic", arithmetic::VERBS),
    ("Special functions and closed forms", special::VERBS),
    ("Derivatives", differentiate::VERBS),
];

fn topics() -> impl Iterator<Item = &'static Topic> {
    [
        BASICS,
        programs::TOPICS,
        algebra::TOPICS,
        analysis::TOPICS,
        calculus::TOPICS,
        discrete::TOPICS,
        applied::TOPICS,
        &[("Control", control::VERBS)],
    ]
    .into_iter()
    .flatten()
}

fn all() -> impl Iterator<Item = &'static Verb> {
    topics().flat_map(|(_, verbs)| *verbs)
}
