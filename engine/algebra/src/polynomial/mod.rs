//! Expressions taken as polynomials: coefficients, division, gcds, resultants and bases.
//!
//! Each operation converts to a [`Ring`] once, computes there, and converts back once.

mod coefficient;
mod families;
mod minimal;
mod several;
mod univariate;

use axiom_core::{Error, Expr, Kind, expand};
use axiom_poly::RatFun;

pub use coefficient::coefficient_of;
pub use families::{OrthogonalFamily, interpolate};
pub use minimal::{cyclotomic, minimal_polynomial};
pub use several::{factor_modulo_prime, gcd, groebner_basis, lcm, reduced_by};
pub use univariate::{Polynomial, PolynomialPair, product_over_roots, sum_over_roots};

use crate::Ring;

const MOST_SPARSE_TERMS: f64 = 2e6;

fn not_polynomial(expr: &Expr, x: &Expr) -> Error {
    Error::bad_argument(format!("{expr} is not a polynomial in {x}"))
}

/// As [`expand`], but polynomials take the fast way, through sparse arithmetic.
pub fn multiplied_out(expr: &Expr) -> Expr {
    match sparse_polynomial(expr) {
        Some((ring, value)) => ring.expr(&value),
        None => expand(expr),
    }
}

/// `None` unless the expression is a polynomial in its symbols, and of a size that can be held.
fn sparse_polynomial(expr: &Expr) -> Option<(Ring, RatFun)> {
    let is_foreign = |node: &Expr| match node.kind() {
        Kind::Power([_, exponent]) => !matches!(exponent.as_i64(), Some(1..=1000)),
        Kind::Number(_) | Kind::Symbol(_) | Kind::Sum(_) | Kind::Product(_) => false,
        _ => true,
    };
    let is_too_long =
        || term_bound(expr) > MOST_SPARSE_TERMS && dense_bound(expr) > MOST_SPARSE_TERMS;
    if expr.any(&is_foreign) || is_too_long() {
        return None;
    }
    let mut ring = Ring::new();
    let value = ring.convert(expr)?;
    Some((ring, value))
}

/// A bound on the terms of the largest power inside. [`expand`] refuses one past its limit at once.
fn term_bound(expr: &Expr) -> f64 {
    let own = expr.as_power().and_then(|(base, exponent)| {
        let count = exponent.as_number()?.to_f64();
        Some(
            (1..base.terms().len())
                .map(|k| (count + k as f64) / k as f64)
                .product(),
        )
    });
    expr.children()
        .iter()
        .map(term_bound)
        .fold(own.unwrap_or(1.0), f64::max)
}

/// How many monomials there are of at most the polynomial's total degree.
fn dense_bound(expr: &Expr) -> f64 {
    fn degree(expr: &Expr) -> f64 {
        match expr.kind() {
            Kind::Sum(terms) => terms.iter().map(degree).fold(0.0, f64::max),
            Kind::Product(factors) => factors.iter().map(degree).sum(),
            Kind::Power([base, exponent]) => degree(base) * exponent.as_i64().unwrap_or(1) as f64,
            Kind::Number(_) => 0.0,
            _ => 1.0,
        }
    }
    let degree = degree(expr);
    (1..=expr.symbols().len())
        .map(|k| (degree + k as f64) / k as f64)
        .product()
}
