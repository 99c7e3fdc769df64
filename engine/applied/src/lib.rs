//! Statistics, units, geometry, numerical methods and finance. Internal: use `axiom-api` instead.
//!
//! Invariant: figures are exact, or are enclosed to any precision. Floating point only suggests where to look.

pub mod units;
