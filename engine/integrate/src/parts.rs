//! Integration by parts: a logarithm or its like is differentiated, or else a polynomial is.
//!
//! Where the integrated factor gives logarithms of its own, that share of the problem has no elementary integral by
//! this route, and goes to the polylogarithms instead.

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
    primitives.sort_by_key(|factor| {
        (
            primitive_in(factor, x).and_then(|call| Some(call.as_call()?.0)) != Some(Func::Ln),
            std::cmp::Reverse(factor.size()),
        )
    });
    if !primitives.is_empty() {
        return primitives
            .into_iter()
            .find_map(|u| differentiating(integrator, u, &(f / u), x));
    }
    let (polynomial, rest): (Vec<_>, Vec<_>) = f
        .factors()
        .iter()
        .cloned()
        .partition(|factor| is_polynomial(factor, x));
    let (polynomial, rest) = (mul(polynomial), mul(rest));
    let is_transcendental = |factor: &Expr| {
        factor.any(&|node| {
            node.contains(x)
                && (node.as_exp().is_some()
                    || node
                        .as_call()
                        .is_some_and(|(function, _)| !is_primitive(function)))
        })
    };
    (polynomial.contains(x) && rest.factors().iter().all(is_transcendental))
        .then(|| differentiating(integrator, &polynomial, &rest, x))?
}

fn differentiating(integrator: &mut Integrator, u: &Expr, rest: &Expr, x: &Expr) -> Option<Expr> {
    let whole = integrator.integrate(rest, x)?;
    let is_new = |node: &Expr| {
        node.contains(x)
            && node
                .as_call()
                .is_some_and(|(function, _)| is_primitive(function))
            && !rest.contains(node)
    };
    let (logarithmic, plain): (Vec<_>, Vec<_>) = terms(&whole, x)
        .into_iter()
        .partition(|term| term.any(&is_new));
    let slope = derivative(u, x).ok()?;
    let step = |integrator: &mut Integrator, v: &Expr| {
        let inner = add(terms(v, x)
            .iter()
            .map(|term| with_cancelled_fractions(&(term * &slope), x)));
        let inner = if is_rational(&inner, x) {
            tidy(&inner, Tidy::In(x))
        } else {
            inner
        };
        Some(u * v - integrator.integrate(&inner, x)?)
    };
    if logarithmic.is_empty() {
        return step(integrator, &whole);
    }
    let hard = tidy(&derivative(&add(logarithmic), x).ok()?, Tidy::In(x));
    let apart = |integrator: &mut Integrator| {
        let special = match plain.is_empty() {
            _ if is_polynomial(u, x) => crate::polylogarithm::polynomial_times(u, &hard, x)?,
            true => return None,
            false => integrator.integrate(&(u * &hard), x)?,
        };
        Some(special + step(integrator, &add(plain.clone()))?)
    };
    // Two logarithms of a rational function's poles only lead back here.
    let may_continue = !is_rational(&hard, x) || !is_rational(&slope, x) && u.as_power().is_none();
    apart(integrator).or_else(|| may_continue.then(|| step(integrator, &whole))?)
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
