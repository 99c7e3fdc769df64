//! Series and limits. Internal: use `axiom-api` instead.
//!
//! Invariant: a series knows the order of its remainder, and a term leads only once it is proved not zero.

mod asymptotic;
mod branch;
mod expansion;
mod functions;
mod gruntz;
mod limit;
mod prepare;
mod series;
mod taylor;

pub use limit::{Side, limit};
pub use taylor::{Taylor, leading_term, residue, taylor};
