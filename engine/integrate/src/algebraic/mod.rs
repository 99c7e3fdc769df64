//! Integrands with radicals.

mod quadratic;
mod radical_substitution;

use axiom_algebra::{Tidy, is_rational, multiplied_out, shorter, tidy};
use axiom_core::{Expr, Facts, Number, add, derivative, mul, pow, sqrt};
use axiom_poly::RatFun;

use crate::collect::{multiplied_over_kernels, terms};
use crate::conjugate::SquareRoot;
use crate::constants::{root, seems_positive};
use crate::fractions::{Polynomial, ring_in};
use crate::integrator::Integrator;
use crate::inverse::{cancelled, solved};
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
        let square = form
            .ring
            .poly(base)
            .filter(|square| square.degree() == 2 && exponent == Expr::ratio(1, 2));
        let found = match square {
            Some(square) => {
                quadratic::integrate(integrator, &mut form.ring, &square, &radical, reduced)
            }
            None => {
                let mut one = |rational: &RatFun| {
                    radical_substitution::integrate(
                        integrator,
                        &(form.ring.short_factors(rational) * &radical),
                        &x,
                    )
                };
                one(&total).or_else(|| {
                    (parts.len() > 1)
                        .then(|| Some(add(parts.iter().map(one).collect::<Option<Vec<_>>>()?)))?
                })
            }
        }?;
        Some(add(terms(&found, &x).iter().map(|term| term * &constant)))
    })
}

/// The factor `H` as a product of roots of square-free polynomials, and the local constant that is left over.
fn standard_radical(form: &mut Hyperexponential, f: &Expr, is_merged: bool) -> (Expr, Expr) {
    let x = form.ring.variable().clone();
    let given: Vec<(Expr, Polynomial)> = form
        .factor
        .factors()
        .iter()
        .filter_map(|factor| {
            let base = factor
                .as_power()
                .filter(|(_, exponent)| !exponent.is_integer())?
                .0;
            Some((base.clone(), form.ring.poly(base)?.monic()))
        })
        .collect();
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
        let parts: Vec<_> = given
            .iter()
            .filter(|(_, monic)| product.rem(monic).is_zero())
            .collect();
        if parts.iter().map(|(_, monic)| monic.degree()).sum::<usize>() == product.degree()
            && parts
                .iter()
                .all(|(base, _)| form.factor.factors().contains(&pow(base, &like[0].0)))
        {
            // Where the integrand is real no base is negative, so the roots multiply.
            let bases = mul(parts.iter().map(|(base, _)| base.clone()));
            let merged = if parts.len() == 1 {
                bases
            } else {
                shorter(multiplied_out(&bases), bases)
            };
            let is_exact =
                parts.len() == 1 || parts.iter().all(|(base, _)| is_never_negative(base, f, &x));
            let roots = mul(parts.iter().map(|(base, _)| pow(base, &like[0].0)));
            let radical = pow(merged, &like[0].0);
            return (radical.clone(), if is_exact { roots } else { radical });
        }
        let radical = pow(
            positive_form(&form.ring.primitive(&product).1, f, &x),
            &like[0].0,
        );
        (radical.clone(), radical)
    };
    let (radicals, divisors): (Vec<_>, Vec<_>) = branches
        .chunk_by(|a, b| is_merged && a.0 == b.0)
        .map(root_of)
        .unzip();
    let (outside, radical) = mul(radicals).split_factors(&x);
    (radical, &form.factor * outside / mul(divisors))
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
        .any(|(base, _)| solved(base, x, x).is_some());
    let order = if has_linear_root && (radicals.len() == 1 || !is_algebraic) {
        [linear_root, conjugates]
    } else {
        [conjugates, linear_root]
    };
    order
        .into_iter()
        .find_map(|method| method(integrator, f, x))
        .or_else(|| is_algebraic.then(|| euler(integrator, f, x))?)
}

pub(crate) fn last_resort(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    linear_root(integrator, f, x).or_else(|| euler(integrator, f, x))
}

/// `t` is the root of a linear function, or of a quotient of two.
fn linear_root(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let mut candidates = radicals(f, x);
    candidates.retain(|(base, _)| solved(base, x, x).is_some());
    let (base, degree) = candidates.iter().max_by_key(|(_, degree)| *degree)?;
    let t = integrator.variable(Facts::POSITIVE);
    let position = tidy(&solved(base, x, &pow(&t, *degree))?, Tidy::In(&t));
    let g = cancelled(
        &(with_root(f, base, *degree, &t).subs(x, &position) * derivative(&position, &t).ok()?),
        &t,
    );
    Some(cancelled(
        &integrator.substituted(&g, &t, &pow(base, Expr::ratio(1, *degree)))?,
        x,
    ))
}

/// Clears a square root from the denominators, and splits the integrand into the part without it and the part with it.
fn conjugates(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    radicals(f, x)
        .iter()
        .rev()
        .filter(|(_, degree)| *degree == 2)
        .find_map(|(base, _)| {
            let y = Expr::dummy("y", Facts::REAL);
            let [even, odd] = SquareRoot {
                y: &y,
                square: base,
                x,
            }
            .split(&with_root(f, base, 2, &y))?;
            let sum = multiplied_over_kernels(
                &(tidy(&even, Tidy::In(x)) + tidy(&odd, Tidy::In(x)) * sqrt(base)),
                x,
            );
            (sum != *f).then(|| integrator.integrate(&sum, x))?
        })
}

/// Euler's substitutions, which make the square root of a quadratic rational.
pub(crate) fn euler(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let mut ring = ring_in(x);
    let is_quadratic = |(base, degree): &(Expr, i64)| {
        Some((
            base.clone(),
            ring.poly(base)
                .filter(|square| square.degree() == 2 && *degree == 2)?,
        ))
    };
    let (base, square) = radicals(f, x)
        .iter()
        .filter(|(base, _)| is_rational(base, x))
        .find_map(is_quadratic)?;
    let [c, b, a] = [0, 1, 2].map(|degree| ring.short_factors(&square.coefficient(degree)));
    let (t, y) = (integrator.variable(Facts::REAL), sqrt(&base));
    let (position, value, in_t) = if seems_positive(&a) {
        let slope = root(&a, 2);
        let slope = if f.contains(&(&y - &slope * x)) || f.contains(&(&slope * x - &y)) {
            -slope
        } else {
            slope
        };
        let position = (pow(&t, 2) - c) / (2 * &slope * &t + b);
        (position.clone(), &y + &slope * x, &t - slope * position)
    } else if !c.is_zero() && seems_positive(&c) {
        let height = root(&c, 2);
        let position = (2 * &height * &t - b) / (a - pow(&t, 2));
        (position.clone(), (&y - &height) / x, position * &t + height)
    } else {
        let spread = root(&(pow(&b, 2) - 4 * &a * c), 2);
        let [first, second] = [1, -1].map(|direction| (direction * &spread - &b) / (2 * &a));
        let position = (&a * second - &first * pow(&t, 2)) / (a - pow(&t, 2));
        (position.clone(), &y / (x - &first), &t * (position - first))
    };
    let stand_in = Expr::dummy("y", Facts::REAL);
    let g = with_root(f, &base, 2, &stand_in)
        .subs_all(&[(stand_in, in_t), (x.clone(), position.clone())])
        * derivative(&position, &t).ok()?;
    integrator.substituted(&cancelled(&g, &t), &t, &value)
}
