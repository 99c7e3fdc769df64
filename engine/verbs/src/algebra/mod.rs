//! The verbs of algebra and solving.

mod cases;
mod decompositions;
mod factoring;
mod matrices;
mod polynomials;
mod quantifiers;
mod restrictions;
mod rewriting;
mod solving;

pub(crate) use cases::{holds_at, restricted_to};
pub(crate) use factoring::PrimeField;
pub(crate) use polynomials::{note_generic, point_or_x};
pub(crate) use restrictions::{Constraint, Numbers};

use crate::Topic;

pub(crate) const TOPICS: &[Topic] = &[
    ("Rewriting", rewriting::VERBS),
    ("Polynomials", polynomials::VERBS),
    ("Solving", solving::VERBS),
    ("Quantifiers", quantifiers::VERBS),
    ("Matrices", matrices::VERBS),
    ("Eigenvalues and decompositions", decompositions::VERBS),
];

pub(crate) use rewriting::each as rewrite_each;
