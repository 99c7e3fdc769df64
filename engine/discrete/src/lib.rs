//! Number theory, combinatorics and sequences. Internal: use `axiom-api` instead.
//!
//! Invariant: a list of solutions or factors is complete, or the function fails. A prime that is
//! only probable is named in the notes.

pub mod combinatorics;
pub mod congruence;
mod conic;
pub mod diophantine;
pub mod expansion;
pub mod factor;
pub mod galois;
pub mod huge_factorials;
pub mod integer_problem;
pub mod modular;
pub mod primes;
pub mod properties;
pub mod rational_sum;
pub mod residue_matrix;
pub mod sequence;
pub mod total;
