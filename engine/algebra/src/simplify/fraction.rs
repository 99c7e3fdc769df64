//! Forms of one fraction: each part multiplied out, in square-free parts, or factored.

use axiom_core::{Expr, budget, expand, mul, pow};
use axiom_poly::{MPoly, RatFun};

use super::cheapest;
use crate::Ring;

fn polynomial(ring: &Ring, poly: &MPoly) -> Expr {
    let product = |parts: &[(MPoly, u32)]| {
        mul(parts
            .iter()
            .map(|(part, times)| pow(ring.polynomial(part), i64::from(*times))))
            * Expr::from(poly.content())
    };
    if poly.terms().len() == 1 {
        return ring.polynomial(poly);
    }

    let factors =
        budget::attempt(budget::SIMPLIFY_STRATEGY / 2, || poly.factor().1).unwrap_or_default();
    let factored = (!factors.is_empty()).then(|| product(&factors));
    let is_repeated = factors
        .iter()
        .any(|(factor, times)| *times > 1 || factor.terms().len() == 1);
    let square_free = (factors.is_empty()
        || factors.len() > 1
            && (is_repeated || poly.variable_count() > 1 || !poly.content().is_one()))
    .then(|| product(&poly.square_free()));
    cheapest(
        [ring.polynomial(poly)]
            .into_iter()
            .chain(square_free)
            .chain(factored),
    )
}

pub(super) fn best(ring: &Ring, value: &RatFun) -> Expr {
    if value.is_zero() {
        return Expr::zero();
    }
    let quotient = polynomial(ring, value.numerator()) / polynomial(ring, value.denominator());
    let spread = value.denominator().terms().len() == 1;
    cheapest(
        [ring.expr(value), quotient]
            .into_iter()
            .chain(spread.then(|| expand(&ring.expr(value)))),
    )
}

pub(super) fn forms(expr: &Expr) -> Vec<Expr> {
    let mut ring = Ring::fitted(std::slice::from_ref(expr));
    let Some(value) = ring.convert(expr) else {
        return Vec::new();
    };

    let mut values = vec![value.clone()];
    if !ring.algebraic_generators(&value).is_empty() {
        values.extend(ring.reduce(&value));
        values.extend(
            budget::attempt(budget::SIMPLIFY_STRATEGY / 2, || {
                ring.rationalize(&value, |_| true)
            })
            .ok()
            .flatten(),
        );

        // Clearing the numerator instead finds 1/sqrt(u) in sqrt(u)/u.
        let flipped = || {
            ring.rationalize(
                &values.last().filter(|value| !value.is_zero())?.recip(),
                |root| !root.is_constant(),
            )
        };
        let flipped = budget::attempt(budget::SIMPLIFY_STRATEGY / 2, flipped)
            .ok()
            .flatten();
        values.extend(
            flipped
                .filter(|value| value.numerator().terms().len() == 1)
                .map(|value| value.recip()),
        );
        values.dedup();
    }
    values.iter().map(|value| best(&ring, value)).collect()
}

/// The cheapest of the expression and its forms as a fraction.
pub(super) fn cheapest_form(expr: &Expr) -> Expr {
    cheapest([expr.clone()].into_iter().chain(forms(expr)))
}
