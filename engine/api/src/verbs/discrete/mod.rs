//! The verbs of number theory and combinatorics.

mod counting;
mod digits;
mod equations;
mod integers;
mod residues;

pub use counting::choose;
pub use equations::{as_congruence, solve_in_integers};
pub use residues::modular_power;

use super::Topic;

pub const TOPICS: &[Topic] = &[
    ("Primes and divisors", integers::VERBS),
    ("Modular arithmetic", residues::VERBS),
    ("Integer equations", equations::VERBS),
    ("Digits and fractions", digits::VERBS),
    ("Counting and sequences", counting::VERBS),
];
