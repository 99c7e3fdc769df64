//! Series and limits. Internal: use `axiom-api` instead.
//!
//! Invariant: a series knows the order of its remainder, and a term leads only once it is proved
//! not zero.

mod asymptotic;
mod branch;
mod check;
mod cuts;
mod expansion;
mod functions;
mod gruntz;
mod limit;
mod plane;
mod prepare;
mod rational;
mod regular;
mod sequence;
mod series;
mod taylor;

pub use check::{admissible_samples, is_admissible};
pub use limit::{Side, limit, limit_in_domain};
pub use plane::isolated_residue;
pub use taylor::{Taylor, checked_taylor, leading_term, residue, taylor};
