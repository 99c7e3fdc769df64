//! The first-order theory of the real numbers. Internal: use `axiom-api` instead.
//!
//! A [`Question`] asks whether a condition has a solution, [`describe`] writes a region by bounds
//! on each variable in turn, and [`infimum`] finds how low a function goes.
//!
//! Invariant: every answer rests on exact arithmetic or on enclosures. The work is doubly
//! exponential in the number of variables, so callers give it a share of the budget, and running
//! out of that is the only way in which an algebraic question stays open.

mod cylinder;
mod formula;
mod infimum;
mod kernels;
mod lemmas;
mod point;
mod polynomials;
mod probe;
mod record;
mod satisfy;
mod search;
mod translate;

pub use cylinder::{Limits, describe, describe_complement, open_cells};
pub use infimum::{Infimum, infimum};
pub use lemmas::Lemmas;
pub use satisfy::{Finding, Question};
