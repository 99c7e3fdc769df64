//! Sums, differential equations, transforms and optimisation. Internal: use `axiom-api` instead.

pub mod sums;
pub mod transforms;
