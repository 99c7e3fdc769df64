//! The zero and sign test, normal forms, the simplifier and linear algebra. Internal: use `axiom-api` instead.
//!
//! Invariant: a test answers `Some` only with a proof. `None` means unknown, and no caller may take it for "no".

mod approximate;
mod domain;
mod settle;
mod sign;
mod zero;

pub use approximate::{approximate, decimal, exact};
pub use domain::Domain;
pub use settle::{checked_call, checked_power, settle};
pub use sign::{compare, decide, is_nonnegative, sign};
pub use zero::is_zero;
