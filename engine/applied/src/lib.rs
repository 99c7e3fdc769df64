//! Statistics, units, geometry, numerical methods and finance. Internal: use `axiom-api` instead.
//!
//! Invariant: figures are exact, or are enclosed to any precision. Floating point only suggests
//! where to look.

pub mod dates;
mod enclosed;
pub mod finance;
pub mod geometry;
pub mod information;
pub mod numerical;
pub mod probability;
pub mod returns;
pub mod statistics;
pub mod units;

use std::cmp::Ordering;

use axiom_core::{Error, Expr, Result};

/// The order of two real values, which must be decided.
pub fn order(a: &Expr, b: &Expr) -> Result<Ordering> {
    axiom_algebra::compare(a, b)
        .ok_or_else(|| Error::unsolved(format!("could not compare {a} with {b}")))
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::bad_argument(otherwise))
    }
}

/// A quotient whose divisor is zero only for degenerate input, which `reason` describes.
fn quotient(top: Expr, bottom: &Expr, reason: &'static str) -> Result<Expr> {
    if !bottom.is_constant() && !bottom.is_nonzero() {
        axiom_core::notes::condition(axiom_core::Condition::Tacit(bottom.nonzero()));
    }
    match axiom_algebra::checked_power(bottom, &Expr::int(-1)) {
        Err(error) if error.code == axiom_core::Code::Undefined => Err(Error::undefined(reason)),
        inverse => Ok(top * inverse?),
    }
}
