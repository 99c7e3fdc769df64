//! Terms that telescope once they are split, and sines and cosines of a linear angle.

use axiom_algebra::{Ring, linearize, partial_fractions, split_logarithm};
use axiom_core::{
    Expr, Func, add, cos, distribute, exp, expand, linear_coefficients, real_and_imaginary, sin,
};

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
        let factors = axiom_algebra::factor(base);
        factors.factors().iter().all(Expr::is_nonnegative).then(|| {
            axiom_core::mul(
                factors
                    .factors()
                    .iter()
                    .map(|factor| axiom_core::pow(factor, exponent)),
            )
        })
    });
    let mut ring = Ring::with_generators([k.clone()]);
    let value = ring.convert(&split)?;
    let value = ring.rationalize(&value, |_| true)?;
    let below = ring.factored(&value.denominator().clone().into());
    let mut parts: Vec<_> = ring
        .polynomial(value.numerator())
        .terms()
        .iter()
        .map(|term| {
            let (rational, radicals): (Vec<_>, Vec<_>) = term
                .factors()
                .iter()
                .cloned()
                .partition(|factor| factor.base_and_exponent().1.is_integer());
            let whole = axiom_core::mul(radicals.iter().map(|radical| {
                axiom_core::pow(
                    radical.base_and_exponent().0,
                    axiom_core::floor(radical.base_and_exponent().1),
                )
            }));
            (
                axiom_core::mul(radicals) / &whole,
                axiom_core::mul(rational) * whole,
            )
        })
        .collect();
    parts.sort();
    let group = |like: &[(Expr, Expr)]| {
        Some(distribute(
            &(partial_fractions(&(add(like.iter().map(|part| part.1.clone())) / &below), k)?
                * &like[0].0),
        ))
    };
    Some(add(parts
        .chunk_by(|a, b| a.0 == b.0)
        .map(group)
        .collect::<Option<Vec<_>>>()?))
}

/// Replaces each `g(k + m)` by `g(k)`, which changes the sum by a difference, until nothing is left.
fn by_shifts(sum: &Expr, k: &Expr) -> Option<Expr> {
    let shifted = |shape: &Expr, steps: i64| shape.subs(k, &(k + steps));
    let (mut found, mut left) = (Vec::new(), Vec::<(Expr, Expr)>::new());
    for (weight, shape) in sum.terms().iter().map(|term| term.split_factors(k)) {
        let distance = |(index, (_, known)): (usize, &(Expr, Expr))| {
            (-MAX_SHIFT..=MAX_SHIFT).find_map(|steps| {
                Some(expand(&shape) / expand(&shifted(known, steps)))
                    .filter(|ratio| ratio.is_free_of(k))
                    .or_else(|| {
                        Some(&shape / shifted(known, steps)).filter(|ratio| ratio.is_free_of(k))
                    })
                    .map(|ratio| (index, steps, ratio))
            })
        };
        match left.iter().enumerate().find_map(distance) {
            Some((index, steps, ratio)) => {
                found.extend((steps.min(0)..steps.max(0)).map(|offset| {
                    &weight * &ratio * steps.signum() * shifted(&left[index].1, offset)
                }));
                left[index].0 = &left[index].0 + weight * ratio;
            }
            None => left.push((weight, shape)),
        }
    }
    let rest = add(left.into_iter().map(|(weight, shape)| weight * shape));
    (!found.is_empty()).then(|| Some(add(found) + super::antidifference(&rest, k)?))?
}

pub(super) fn of_waves(f: &Expr, k: &Expr) -> Option<Expr> {
    let sum = linearize(f);
    if sum != *f && sum.is_sum() {
        return super::antidifference(&sum, k);
    }
    let wave = f.factors().iter().find(|factor| {
        factor.contains(k) && matches!(factor.as_call(), Some((Func::Sin | Func::Cos, _)))
    })?;
    let (angle, is_sine) = (&wave.children()[0], wave.argument_of(Func::Sin).is_some());
    let step = linear_coefficients(angle, k)?.1;
    if wave == f {
        let earlier = distribute(&(angle - &step / 2));
        return Some(if is_sine { -cos(earlier) } else { sin(earlier) } / (2 * sin(step / 2)));
    }
    let complex =
        super::gosper::antidifference(&(f / wave * exp(distribute(&(Expr::i() * angle)))), k)
            .filter(|_| f.is_real())?;
    let (re, im) = real_and_imaginary(&complex)?;
    Some(axiom_algebra::simplify(&if is_sine { im } else { re }))
}

/// `atan(u(k + m)) - atan(u(k))` for a linear `u` is the arctangent of `m*u'/(1 + u(k)*u(k + m))`, where that
/// denominator is positive.
pub(super) fn of_arctangent(f: &Expr, k: &Expr) -> Option<Expr> {
    let reciprocal = axiom_algebra::normal(&(1 / f.argument_of(Func::Atan)?));
    let [_, middle, leading] = axiom_core::coefficients(&reciprocal, k)?
        .try_into()
        .ok()
        .filter(|_| axiom_algebra::sign(&reciprocal).is_some())?;
    (1..=4).find_map(|m: i64| {
        let u = |index: Expr| m * &leading * index + m * (&middle - m * &leading) / 2;
        let gap = (1 + u(k.clone()) * u(k + m)) / (m * m * &leading) - &reciprocal;
        expand(&gap)
            .is_zero()
            .then(|| add((0..m).map(|offset| axiom_core::atan(u(k + offset)))))
    })
}
