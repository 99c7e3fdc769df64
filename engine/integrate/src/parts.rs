//! Integration by parts: a logarithm or its like is differentiated, or else a polynomial is.
//!
//! Where the integrated factor gives logarithms of its own, that share of the problem has no
//! elementary integral by this route, and goes to the polylogarithms instead.

use std::cmp::Reverse;

use axiom_algebra::{Tidy, is_rational, shorter, tidy};
use axiom_core::{Expr, Func, add, derivative, mul};

use crate::collect::{multiplied_over_kernels, terms};
use crate::fractions::{is_polynomial, split_rational};
use crate::integrator::Integrator;

/// Whether differentiating the function makes it simpler.
pub(crate) fn is_primitive(function: Func) -> bool {
    function == Func::Ln
        || function.is_inverse_trigonometric()
        || function.is_inverse_hyperbolic()
        || (Func::Polylog..=Func::FresnelC).contains(&function)
        || function == Func::UpperGamma
}

/// The call in a factor of the form `(a + b*call)^n`.
pub(crate) fn primitive_in(factor: &Expr, x: &Expr) -> Option<Expr> {
    let (base, exponent) = factor.base_and_exponent();
    let call = base.split_terms(x).1.split_factors(x).1;
    (exponent.is_free_of(x)
        && call
            .as_call()
            .is_some_and(|(function, _)| is_primitive(function)))
    .then_some(call)
}

pub(crate) fn integrate(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let is_lowered = |factor: &&Expr| {
        primitive_in(factor, x).is_some()
            && factor
                .base_and_exponent()
                .1
                .as_i64()
                .is_some_and(|power| power > 0)
    };

    let mut primitives: Vec<&Expr> = f.factors().iter().filter(is_lowered).collect();
    if !primitives.is_empty() {
        // Logarithms go first, and then the largest.
        let is_logarithm = |call: Expr| call.argument_of(Func::Ln).is_some();
        primitives.sort_by_key(|factor| {
            Reverse((
                primitive_in(factor, x).is_some_and(is_logarithm),
                factor.size(),
            ))
        });
        return primitives
            .into_iter()
            .find_map(|u| differentiating(integrator, u, &(f / u), x));
    }

    let (polynomial, rest) = f.partition_factors(|factor| is_polynomial(factor, x));
    let is_transcendental = |node: &Expr| {
        let is_other_call = node
            .as_call()
            .is_some_and(|(function, _)| !is_primitive(function));
        node.contains(x) && (node.as_exp().is_some() || is_other_call)
    };
    if polynomial.is_free_of(x)
        || !rest
            .factors()
            .iter()
            .all(|part| part.any(&is_transcendental))
    {
        return None;
    }
    differentiating(integrator, &polynomial, &rest, x)
}

/// The integral of `u*rest`, by differentiating `u`.
fn differentiating(integrator: &mut Integrator, u: &Expr, rest: &Expr, x: &Expr) -> Option<Expr> {
    let whole = integrator.integrate(rest, x)?;
    let is_new_primitive = |node: &Expr| {
        node.contains(x)
            && node
                .as_call()
                .is_some_and(|(function, _)| is_primitive(function))
            && !rest.contains(node)
    };
    let (logarithmic, plain): (Vec<_>, Vec<_>) = terms(&whole, x)
        .into_iter()
        .partition(|term| term.any(&is_new_primitive));

    let slope = derivative(u, x).ok()?;
    let by_parts = |integrator: &mut Integrator, v: &Expr| {
        let times_slope = |term: &Expr| with_cancelled_fractions(&(term * &slope), x);
        let mut inner = add(terms(v, x).iter().map(times_slope));
        if is_rational(&inner, x) {
            inner = tidy(&inner, Tidy::In(x));
        }
        Some(u * v - integrator.integrate(&inner, x)?)
    };
    if logarithmic.is_empty() {
        return by_parts(integrator, &whole);
    }

    // The share of `rest` that gave the logarithms is integrated apart.
    let hard = tidy(&derivative(&add(logarithmic), x).ok()?, Tidy::In(x));
    let special = if is_polynomial(u, x) {
        crate::polylogarithm::polynomial_times(u, &hard, x)
    } else if plain.is_empty() {
        None
    } else {
        integrator.integrate(&(u * &hard), x)
    };
    if let Some(special) = special
        && let Some(ordinary) = by_parts(integrator, &add(plain))
    {
        return Some(special + ordinary);
    }

    // Two logarithms of a rational function's poles only lead back here.
    if is_rational(&hard, x) && (is_rational(&slope, x) || u.as_power().is_some()) {
        return None;
    }
    by_parts(integrator, &whole)
}

/// Cancels the rational factors, and leaves the others as they are.
fn with_cancelled_fractions(product: &Expr, x: &Expr) -> Expr {
    let (rational, kernel) = split_rational(product, x);
    let has_algebraic_sum = kernel.factors().iter().any(|factor| {
        factor.base_and_exponent().0.is_sum()
            && !is_rational(factor.base_and_exponent().0, x)
            && primitive_in(factor, x).is_none()
    });
    if !has_algebraic_sum {
        return tidy(&rational, Tidy::In(x)) * kernel;
    }
    let (primitives, others): (Vec<_>, Vec<_>) = product
        .factors()
        .iter()
        .cloned()
        .partition(|factor| primitive_in(factor, x).is_some());
    let others = mul(others);
    mul(primitives)
        * shorter(
            tidy(&others, Tidy::In(x)),
            multiplied_over_kernels(&others, x),
        )
}
