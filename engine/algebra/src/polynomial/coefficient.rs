//! The coefficient of one monomial, whose exponents may be negative or fractional.

use axiom_core::{Expr, Result, add};
use axiom_poly::{MPoly, RatFun};

use super::{multiplied_out, not_polynomial, sparse_polynomial};

/// The coefficient of `monomial` in `expr`, as a sum of powers of the `variables`.
pub fn coefficient_of(expr: &Expr, monomial: &Expr, variables: &[Expr]) -> Result<Expr> {
    let has_sum = |term: &Expr| {
        term.factors()
            .iter()
            .any(|factor| factor.base_and_exponent().0.is_sum())
    };
    let is_expanded = !expr.terms().iter().any(has_sum);
    if !is_expanded
        && let [x] = variables
        && let Some(found) = sparse_coefficient(expr, monomial, x)
    {
        return Ok(found);
    }

    let expanded = if is_expanded {
        expr.clone()
    } else {
        multiplied_out(expr)
    };
    let varies = |factor: &&Expr| variables.iter().any(|variable| factor.contains(variable));
    let mut found = Vec::new();
    for term in expanded.terms() {
        let powers = || term.factors().iter().filter(varies);
        if let Some(other) =
            powers().find(|factor| !variables.contains(factor.base_and_exponent().0))
        {
            return Err(not_polynomial(other, &variables[0])
                .with_hint("for a series, use series_coefficient(f, x, k)"));
        }
        if powers().eq(monomial.factors().iter().filter(varies)) {
            found.push(term / monomial);
        }
    }
    Ok(add(found))
}

/// Only the wanted terms of a true polynomial need to become expressions.
fn sparse_coefficient(expr: &Expr, monomial: &Expr, x: &Expr) -> Option<Expr> {
    let (base, exponent) = monomial.base_and_exponent();
    if base != x {
        return None;
    }
    let degree = u32::try_from(exponent.as_i64()?).ok()?;
    let (ring, value) = sparse_polynomial(expr)?;
    let index = ring.index_of(x)?;

    let terms = value
        .numerator()
        .terms()
        .iter()
        .filter(|(powers, _)| powers.exponent(index) == degree);
    let part = MPoly::from_terms(
        terms.map(|(powers, coefficient)| (powers.with(index, 0), coefficient.clone())),
    );
    Some(ring.expr(&RatFun::new(part, value.denominator().clone())))
}
