//! Terms that telescope once they are split, and sines and cosines of a linear angle.

use axiom_algebra::{Ring, linearize, normal, partial_fractions, simplify, split_logarithm};
use axiom_core::{
    Expr, Func, add, atan, coefficients, cos, distribute, exp, expand, floor, linear_coefficients,
    mul, pow, real_and_imaginary, sin,
};

use crate::formal::try_sum;

const MAX_SHIFT: i64 = 8;

pub(super) fn antidifference(f: &Expr, k: &Expr) -> Option<Expr> {
    let logarithms = f.rewrite(&mut |node| {
        Some(split_logarithm(&axiom_algebra::factor(
            node.argument_of(Func::Ln)?,
        )))
    });
    let forms = [
        Some(distribute(f)),
        Some(distribute(&logarithms)),
        rationalised(f, k),
    ];
    forms
        .into_iter()
        .flatten()
        .find_map(|sum| by_shifts(&sum, k))
}

/// With no radical in a denominator's sum, and each rational coefficient in partial fractions.
fn rationalised(f: &Expr, k: &Expr) -> Option<Expr> {
    let split = f.rewrite(&mut |node| {
        let (base, exponent) = node
            .as_power()
            .filter(|(base, exponent)| base.contains(k) && !exponent.is_integer())?;
        let factored = axiom_algebra::factor(base);
        let roots = factored
            .factors()
            .iter()
            .map(|factor| pow(factor, exponent));
        factored
            .factors()
            .iter()
            .all(Expr::is_nonnegative)
            .then(|| mul(roots))
    });
    let mut ring = Ring::in_variable(k);
    let value = ring.convert(&split)?;
    let value = ring.rationalize(&value, |_| true)?;
    let denominator = ring.factored(&value.denominator().clone().into());

    let radical_and_coefficient = |term: &Expr| {
        let (rational, radicals) =
            term.partition_factors(|factor| factor.base_and_exponent().1.is_integer());
        let powers = radicals.factors().iter().map(Expr::base_and_exponent);
        let whole = mul(powers.map(|(base, exponent)| pow(base, floor(exponent))));
        (&radicals / &whole, rational * whole)
    };
    let mut parts: Vec<_> = ring
        .polynomial(value.numerator())
        .terms()
        .iter()
        .map(radical_and_coefficient)
        .collect();
    parts.sort();

    try_sum(parts.chunk_by(|a, b| a.0 == b.0), |like| {
        let coefficient = add(like.iter().map(|part| part.1.clone())) / &denominator;
        Some(distribute(
            &(partial_fractions(&coefficient, k)? * &like[0].0),
        ))
    })
}

/// Replaces each `g(k + m)` by `g(k)`, which changes the sum by a difference, until nothing is
/// left.
fn by_shifts(sum: &Expr, k: &Expr) -> Option<Expr> {
    let mut found = Vec::new();
    let mut left: Vec<(Expr, Expr)> = Vec::new();
    for (weight, shape) in sum.terms().iter().map(|term| term.split_factors(k)) {
        let earlier = left
            .iter_mut()
            .find_map(|(total, known)| Some((as_shift(&shape, known, k)?, total, known)));
        let Some(((steps, ratio), total, known)) = earlier else {
            left.push((weight, shape));
            continue;
        };
        for offset in steps.min(0)..steps.max(0) {
            found.push(&weight * &ratio * steps.signum() * known.subs(k, &(k + offset)));
        }
        *total = &*total + weight * ratio;
    }
    if found.is_empty() {
        return None;
    }

    let rest = add(left.into_iter().map(|(weight, shape)| weight * shape));
    Some(add(found) + super::antidifference(&rest, k)?)
}

/// `(m, c)` such that `shape(k) = c*known(k + m)`.
fn as_shift(shape: &Expr, known: &Expr, k: &Expr) -> Option<(i64, Expr)> {
    (-MAX_SHIFT..=MAX_SHIFT).find_map(|steps| {
        let shifted = known.subs(k, &(k + steps));
        let mut ratio = expand(shape) / expand(&shifted);
        if ratio.contains(k) {
            ratio = shape / shifted;
        }
        ratio.is_free_of(k).then_some((steps, ratio))
    })
}

/// For a sine or cosine of a linear angle, alone or times a hypergeometric term.
pub(super) fn of_sinusoids(f: &Expr, k: &Expr) -> Option<Expr> {
    let sum = linearize(f);
    if sum != *f && sum.is_sum() {
        return super::antidifference(&sum, k);
    }
    let sinusoid = f.factors().iter().find(|factor| {
        factor.contains(k) && matches!(factor.as_call(), Some((Func::Sin | Func::Cos, _)))
    })?;
    let (angle, is_sine) = (
        &sinusoid.children()[0],
        sinusoid.argument_of(Func::Sin).is_some(),
    );
    let step = linear_coefficients(angle, k)?.1;
    if sinusoid == f {
        let earlier = distribute(&(angle - &step / 2));
        return Some(if is_sine { -cos(earlier) } else { sin(earlier) } / (2 * sin(step / 2)));
    }

    let complex =
        super::gosper::antidifference(&(f / sinusoid * exp(distribute(&(Expr::i() * angle)))), k)
            .filter(|_| f.is_real())?;
    let (re, im) = real_and_imaginary(&complex)?;
    Some(simplify(&if is_sine { im } else { re }))
}

/// `atan(u(k + m)) - atan(u(k))` for a linear `u` is the arctangent of `m*u'/(1 + u(k)*u(k + m))`,
/// where that denominator is positive.
pub(super) fn of_arctangent(f: &Expr, k: &Expr) -> Option<Expr> {
    let reciprocal = normal(&(1 / f.argument_of(Func::Atan)?));
    let [_, middle, leading] = coefficients(&reciprocal, k)?
        .try_into()
        .ok()
        .filter(|_| axiom_algebra::sign(&reciprocal).is_some())?;
    (1..=4).find_map(|m: i64| {
        let u = |index: Expr| m * &leading * index + m * (&middle - m * &leading) / 2;
        let difference = (1 + u(k.clone()) * u(k + m)) / (m * m * &leading) - &reciprocal;
        expand(&difference)
            .is_zero()
            .then(|| add((0..m).map(|offset| atan(u(k + offset)))))
    })
}
