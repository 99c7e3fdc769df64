//! The zero and sign test, normal forms, the simplifier and linear algebra. Internal: use `axiom-api` instead.
//!
//! Invariant: a test answers `Some` only with a proof. `None` means unknown, and no caller may take it for "no".

mod approximate;
mod domain;
mod kernels;
mod rational;
mod ring;
mod settle;
mod sign;
mod simplify;
mod zero;

pub use approximate::{approximate, decimal, exact};
pub use domain::Domain;
pub use kernels::{as_exponentials, as_logarithms, split_logarithm};
pub use rational::{Decomposition, decompose, factor, factor_list, normal, numerator_denominator, partial_fractions};
pub use ring::{Ring, ranked_symbols};
pub use settle::{checked_call, checked_power, settle};
pub use sign::{compare, decide, is_nonnegative, sign};
pub use simplify::simplify;
pub use zero::{is_algebraic, is_zero, vanishes_in_normal_form};
