//! The verbs of algebra and solving.

mod decompositions;
mod factoring;
mod matrices;
mod polynomials;
mod restrictions;
mod rewriting;
mod solving;

pub use matrices::{matrix_exp, matrix_power, matrix_product};
pub(super) use polynomials::interpolate;
pub(super) use restrictions::solve_restricted;
pub(super) use solving::conjunction;

use super::Topic;

pub const TOPICS: &[Topic] = &[
    ("Rewriting", rewriting::VERBS),
    ("Polynomials", polynomials::VERBS),
    ("Solving", solving::VERBS),
    ("Matrices", matrices::VERBS),
    ("Eigenvalues and decompositions", decompositions::VERBS),
];
