//! Rational functions: Hermite reduction, then logarithms and arctangents for each irreducible
//! denominator.
//!
//! Reduction writes `1/(x^2 + 1)^2` as the derivative of `x/(2*(x^2 + 1))` plus `1/(2*(x^2 + 1))`.
//! That has only simple poles, and gives `atan(x)/2`.
//!
//! Source: Bronstein, "Symbolic Integration I", chapter 2.

mod logarithms;
mod real_roots;

use axiom_algebra::shortest;
use axiom_core::{Expr, Facts, add, coefficients, linear_coefficients, ln, pow};
use axiom_poly::RatFun;

use crate::fractions::ring_in;
use crate::integrator::Integrator;
use crate::reduction::Hyperexponential;

/// Always succeeds for a rational function, unless a constant is zero in disguise.
pub(crate) fn integrate(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let substituted = crate::substitution::power_of_variable(integrator, f, x)
        .or_else(|| around_power(integrator, f, x));
    if substituted
        .as_ref()
        .is_some_and(|found| found.leaves() <= f.leaves() + 3 || degree(f, x) > 24)
    {
        return substituted;
    }
    shortest(directly(f, x).into_iter().chain(substituted))
}

/// A bound on the degrees of the numerator and the denominator together.
fn degree(f: &Expr, x: &Expr) -> u64 {
    let degrees = f.children().iter().map(|child| degree(child, x));
    match f.as_power() {
        Some((base, exponent)) => {
            degree(base, x).saturating_mul(exponent.as_i64().map_or(1, i64::unsigned_abs))
        }
        None if f.is_sum() => degrees.max().unwrap_or(0),
        None => degrees.fold(u64::from(f == x), u64::saturating_add),
    }
}

/// The integral of a rational function, with no substitution tried first.
pub(crate) fn directly(f: &Expr, x: &Expr) -> Option<Expr> {
    let mut form = Hyperexponential::of(f, x)?;
    let reduced = form.reduce()?;
    let logarithms = reduced
        .poles
        .iter()
        .map(|(a, v)| logarithms::of_pole(&form.ring, a, v))
        .collect::<Option<Vec<_>>>()?;
    Some(form.integrated_part(&reduced) + add(logarithms))
}

/// A high power of a linear factor is kept whole: the rest is expanded around it instead.
fn around_power(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let as_power_of_line = |factor: &Expr| {
        let (base, exponent) = factor.as_power()?;
        Some((
            exponent.as_i64()?,
            linear_coefficients(base, x)?,
            base.clone(),
        ))
    };
    let powers = f.factors().iter().filter_map(as_power_of_line);
    let (exponent, (constant, slope), base) = powers.max_by_key(|(exponent, ..)| exponent.abs())?;
    let (rest, size) = (f / pow(&base, exponent), exponent.abs());
    if base == *x || size < 2 || coefficients(&rest, x)?.len() as i64 > size + 1 {
        return None;
    }

    let t = integrator.variable(Facts::REAL);
    let mut ring = ring_in(&t);
    let shifted = ring.poly(&(rest.subs(x, &((&t - constant) / &slope)) / slope))?;
    let term = |(degree, coefficient): (usize, &RatFun)| match degree as i64 + exponent + 1 {
        0 => ring.short_factors(coefficient) * ln(&base),
        power => ring.short_factors(coefficient) * pow(&base, power) / power,
    };
    Some(add(shifted.coefficients().iter().enumerate().map(term)))
}
