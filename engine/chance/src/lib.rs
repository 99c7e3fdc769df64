//! Random variables and Markov chains. Internal: use `axiom-api` instead.
//!
//! Every question is reduced to one: the mean of a formula over an event, `E(f; A)`. The variables
//! are taken out of it one at a time, each before those that its parameters mention.
//!
//! | step | module |
//! | --- | --- |
//! | polynomials, by the moments of the laws | `moments` |
//! | a sum of variables whose law is known | `sums` |
//! | variables with finitely many values | `space` |
//! | the others, between bounds that the event gives | `bounds`, `event` |
//!
//! Invariant: a mean that may depend on the order of integration is refused.

mod bounds;
mod cases;
mod event;
mod law;
pub mod markov;
mod moments;
mod questions;
mod space;
mod sums;

pub use law::Law;
pub use space::Space;
