//! The verbs of number theory and combinatorics.

mod counting;
mod digits;
mod equations;
mod field_arithmetic;
mod fields;
mod integers;
mod residues;

pub use equations::Congruence;
pub(crate) use equations::{solve_in_integers, try_in_integers};
pub(crate) use fields::with_modulus;
pub(crate) use integers::factorization;
pub(crate) use residues::{bezout, modular_power};

use crate::Topic;

pub(crate) const TOPICS: &[Topic] = &[
    ("Primes and divisors", integers::VERBS),
    ("Modular arithmetic", residues::VERBS),
    ("Finite fields", fields::VERBS),
    ("Integer equations", equations::VERBS),
    ("Digits and fractions", digits::VERBS),
    ("Counting and sequences", counting::VERBS),
];

/// Whether this is the own name of a verb of number theory or combinatorics.
pub fn is_number_theory(name: &str) -> bool {
    TOPICS
        .iter()
        .flat_map(|(_, verbs)| *verbs)
        .any(|verb| verb.name() == name)
}
