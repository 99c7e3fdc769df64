//! Integrands with radicals.
//!
//! The aim is a substitution that makes the integrand rational. The root of a linear function is
//! itself one: `t = sqrt(x + 1)` turns `x*sqrt(x + 1) dx` into `2*t^2*(t^2 - 1) dt`. The root of a
//! quadratic has Euler's substitutions, but `quadratic` gives shorter answers where it applies.
//! `radical_substitution` looks for the rest.

mod quadratic;
mod radical_substitution;

use axiom_algebra::{Tidy, multiplied_out, shorter, tidy};
use axiom_core::{Expr, Facts, Number, add, derivative, mul, pow, sqrt};
use axiom_poly::RatFun;

use crate::collect::{multiplied_over_kernels, terms};
use crate::conjugate::SquareRoot;
use crate::constants::{root, seems_positive};
use crate::fractions::{Polynomial, ring_in, try_sum};
use crate::integrator::Integrator;
use crate::inverse::{cancelled, invert_moebius};
use crate::reduction::{Hyperexponential, Reduced};
use crate::samples::{positive_form, values_on_domain};

pub(crate) use radical_substitution::as_function_of;

/// The bases of the radicals that depend on `x`, inner ones first, each with its common degree.
pub(crate) fn radicals(f: &Expr, x: &Expr) -> Vec<(Expr, i64)> {
    let mut found: Vec<(Expr, Number)> = Vec::new();
    f.walk(&mut |node| {
        let Some((base, exponent)) = node.as_power().filter(|(base, _)| base.contains(x)) else {
            return;
        };
        let Some(exponent) = exponent
            .as_number()
            .filter(|exponent| !exponent.is_integer())
        else {
            return;
        };
        match found.iter_mut().find(|(known, _)| known == base) {
            Some((_, unit)) => *unit = unit.gcd(exponent),
            None => found.push((base.clone(), exponent.gcd(&Number::ONE))),
        }
    });

    found
        .into_iter()
        .filter_map(|(base, unit)| {
            Some((base, unit.recip().to_i64().filter(|&degree| degree <= 120)?))
        })
        .collect()
}

/// Puts `t` for the `degree`-th root of `base`.
pub(crate) fn with_root(f: &Expr, base: &Expr, degree: i64, t: &Expr) -> Expr {
    f.replace(&mut |node| {
        let (found, exponent) = node.base_and_exponent();
        let is_whole = exponent
            .as_number()
            .is_some_and(|exponent| (exponent * degree).is_integer());
        (found == base && is_whole).then(|| pow(t, exponent * degree))
    })
}

/// Integrates what Hermite reduction left of an algebraic integrand.
pub(crate) fn remainder(
    integrator: &mut Integrator,
    form: &mut Hyperexponential,
    reduced: &Reduced,
    f: &Expr,
) -> Option<Expr> {
    let x = form.ring.variable().clone();
    let parts = form.remainders(reduced);
    let total = parts.iter().fold(RatFun::zero(), |sum, part| sum + part);
    let ways: &[bool] = if form.branches.len() > 1 {
        &[true, false]
    } else {
        &[true]
    };

    integrator.best_of(ways, |integrator, &is_merged| {
        let (radical, constant) = standard_radical(form, f, is_merged);
        let (base, exponent) = radical.base_and_exponent();
        let found = if let Some(square) = form.ring.poly(base)
            && square.degree() == 2
            && exponent == Expr::ratio(1, 2)
        {
            quadratic::integrate(integrator, &mut form.ring, &square, &radical, reduced)?
        } else {
            let mut integral = |rational: &RatFun| {
                let g = form.ring.short_factors(rational) * &radical;
                radical_substitution::integrate(integrator, &g, &x)
            };
            match integral(&total) {
                None if parts.len() > 1 => try_sum(&parts, integral)?,
                whole => whole?,
            }
        };
        Some(add(terms(&found, &x).iter().map(|term| term * &constant)))
    })
}

/// The factor `H` as a product of roots of square-free polynomials, and the local constant that is
/// left over. If `is_merged`, roots of one degree share a radical sign.
fn standard_radical(form: &mut Hyperexponential, f: &Expr, is_merged: bool) -> (Expr, Expr) {
    let radicand = |factor: &Expr| {
        let (base, _) = factor
            .as_power()
            .filter(|(_, exponent)| !exponent.is_integer())?;
        Some((base.clone(), form.ring.poly(base)?.monic()))
    };
    let written: Vec<_> = form.factor.factors().iter().filter_map(radicand).collect();

    let mut branches: Vec<(Number, &Polynomial)> = form
        .branches
        .iter()
        .filter_map(|(v, exponent)| Some((exponent.as_ref()?.as_number()?, v)))
        .collect();
    branches.sort_by(|a, b| a.0.cmp(&b.0));
    let root_of = |like: &[(Number, &Polynomial)]| {
        let product = like
            .iter()
            .fold(Polynomial::one(), |product, (_, v)| product * *v);
        radical_of(form, &written, &product, &like[0].0, f)
    };
    let (radicals, divisors): (Vec<_>, Vec<_>) = branches
        .chunk_by(|a, b| is_merged && a.0 == b.0)
        .map(root_of)
        .unzip();

    let (outside, radical) = mul(radicals).split_factors(form.ring.variable());
    (radical, &form.factor * outside / mul(divisors))
}

/// A power of a multiple of `product`, and the part of `H` that it replaces. The radicands of the
/// integrand, which `written` holds with their monic forms, are used where they fit.
fn radical_of(
    form: &Hyperexponential,
    written: &[(Expr, Polynomial)],
    product: &Polynomial,
    exponent: &Number,
    f: &Expr,
) -> (Expr, Expr) {
    let x = form.ring.variable();
    let parts: Vec<_> = written
        .iter()
        .filter(|(_, monic)| product.rem(monic).is_zero())
        .collect();
    let bases = || parts.iter().map(|(base, _)| base);
    let fits = parts.iter().map(|(_, monic)| monic.degree()).sum::<usize>() == product.degree()
        && bases().all(|base| form.factor.factors().contains(&pow(base, exponent)));
    if !fits {
        let radical = pow(
            positive_form(&form.ring.primitive(product).1, f, x),
            exponent,
        );
        return (radical.clone(), radical);
    }

    let mut radicand = mul(bases().cloned());
    if parts.len() != 1 {
        radicand = shorter(multiplied_out(&radicand), radicand);
    }
    let radical = pow(radicand, exponent);
    // If no base is negative where the integrand is real, the roots multiply.
    if parts.len() == 1 || bases().all(|base| is_never_negative(base, f, x)) {
        return (radical, mul(bases().map(|base| pow(base, exponent))));
    }
    (radical.clone(), radical)
}

fn is_never_negative(base: &Expr, f: &Expr, x: &Expr) -> bool {
    values_on_domain(base, f, x)
        .is_some_and(|values| !values.is_empty() && values.iter().all(|value| value.is_positive()))
}

/// Removes one radical, and leaves the rest to the search.
pub(crate) fn integrate(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let radicals = radicals(f, x);
    let is_algebraic =
        !f.any(&|node| node.contains(x) && (node.as_call().is_some() || node.as_exp().is_some()));
    // Beside a logarithm or its like as a factor, parts gives the shorter answer, so it goes first.
    if radicals.is_empty()
        || f.factors()
            .iter()
            .any(|factor| crate::parts::primitive_in(factor, x).is_some())
        || Hyperexponential::of(f, x).is_some_and(|form| form.is_algebraic())
    {
        return None;
    }

    let has_linear_root = radicals
        .iter()
        .any(|(base, _)| invert_moebius(base, x, x).is_some());
    let order = if has_linear_root && (radicals.len() == 1 || !is_algebraic) {
        [linear_root, conjugates]
    } else {
        [conjugates, linear_root]
    };
    match order
        .into_iter()
        .find_map(|method| method(integrator, f, x))
    {
        None if is_algebraic => euler(integrator, f, x),
        found => found,
    }
}

/// Substitutes for a root, without the preferences of [`integrate`]. It is tried late.
pub(crate) fn by_root(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    linear_root(integrator, f, x).or_else(|| euler(integrator, f, x))
}

/// `t` is the root of a linear function, or of a quotient of two.
fn linear_root(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let mut candidates = radicals(f, x);
    candidates.retain(|(base, _)| invert_moebius(base, x, x).is_some());
    let (base, degree) = candidates.iter().max_by_key(|(_, degree)| *degree)?;
    let t = integrator.variable(Facts::POSITIVE);
    let position = tidy(&invert_moebius(base, x, &pow(&t, *degree))?, Tidy::In(&t));
    let g = cancelled(
        &(with_root(f, base, *degree, &t).subs(x, &position) * derivative(&position, &t).ok()?),
        &t,
    );
    Some(cancelled(
        &integrator.substituted(&g, &t, &pow(base, Expr::ratio(1, *degree)))?,
        x,
    ))
}

/// Clears a square root from the denominators, and splits the integrand into the part without it
/// and the part with it.
fn conjugates(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let square_roots = radicals(f, x)
        .into_iter()
        .rev()
        .filter(|(_, degree)| *degree == 2);
    square_roots.map(|(base, _)| base).find_map(|base| {
        let y = Expr::dummy("y", Facts::REAL);
        let square_root = SquareRoot {
            y: &y,
            square: &base,
            x,
        };
        let parts = square_root.split(&with_root(f, &base, 2, &y))?;
        let [even, odd] = parts.map(|part| tidy(&part, Tidy::In(x)));
        let sum = multiplied_over_kernels(&(even + odd * sqrt(&base)), x);
        if sum == *f {
            return None;
        }
        integrator.integrate(&sum, x)
    })
}

/// Euler's substitutions, which make `y = sqrt(a*x^2 + b*x + c)` rational.
pub(crate) fn euler(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let mut ring = ring_in(x);
    let (base, square) = radicals(f, x).into_iter().find_map(|(base, degree)| {
        let square = ring.poly(&base)?;
        (square.degree() == 2 && degree == 2).then_some((base, square))
    })?;
    let [c, b, a] = [0, 1, 2].map(|degree| ring.short_factors(&square.coefficient(degree)));
    let (t, y) = (integrator.variable(Facts::REAL), sqrt(&base));

    let (x_in_t, t_in_x, y_in_t) = if seems_positive(&a) {
        // The first: y = t - sqrt(a)*x, with the sign that the integrand suggests.
        let mut slope = root(&a, 2);
        if f.contains(&(&y - &slope * x)) || f.contains(&(&slope * x - &y)) {
            slope = -slope;
        }
        let x_in_t = (pow(&t, 2) - c) / (2 * &slope * &t + b);
        (x_in_t.clone(), &y + &slope * x, &t - slope * x_in_t)
    } else if !c.is_zero() && seems_positive(&c) {
        // The second: y = x*t + sqrt(c).
        let height = root(&c, 2);
        let x_in_t = (2 * &height * &t - b) / (a - pow(&t, 2));
        (x_in_t.clone(), (&y - &height) / x, x_in_t * &t + height)
    } else {
        // The third: y = (x - r)*t, for a root r.
        let spread = root(&(pow(&b, 2) - 4 * &a * c), 2);
        let [first, second] = [1, -1].map(|direction| (direction * &spread - &b) / (2 * &a));
        let x_in_t = (&a * second - &first * pow(&t, 2)) / (a - pow(&t, 2));
        (x_in_t.clone(), &y / (x - &first), &t * (x_in_t - first))
    };

    let stand_in = Expr::dummy("y", Facts::REAL);
    let g = with_root(f, &base, 2, &stand_in)
        .subs_all(&[(stand_in, y_in_t), (x.clone(), x_in_t.clone())])
        * derivative(&x_in_t, &t).ok()?;
    integrator.substituted(&cancelled(&g, &t), &t, &t_in_x)
}
