//! A basis for `y'' + p*y' + q*y = 0` with variable coefficients.
//!
//! `y = z*exp(-int(p)/2)` gives the normal form `z'' = r*z`, which the methods work on.

use axiom_algebra::{is_rational, is_zero, normal, simplify};
use axiom_core::{
    Expr, Facts, Func, Number, budget, call, expand, formula, linear_coefficients, pow,
    real_and_imaginary, sqrt,
};

use super::kovacic;
use super::linear::exponential_basis;
use crate::formal::{exp_of_integral, independent_of, integral, slope, square_root, without_abs};

/// A new variable `t` as a function of `x`, and the inverse.
const SUBSTITUTIONS: &[[&str; 2]] = &[
    ["exp(u)", "ln(u)"],
    ["sin(u)", "asin(u)"],
    ["tan(u)", "atan(u)"],
    ["cos(u)", "acos(u)"],
    ["tanh(u)", "atanh(u)"],
    ["sqrt(u)", "u^2"],
];

/// Two independent solutions, real ones if any method gives them.
pub(super) fn basis(p: &Expr, q: &Expr, x: &Expr) -> Option<Vec<Expr>> {
    let is_real = |basis: &Vec<Expr>| basis.iter().all(|solution| solution.is_free_of(&Expr::i()));
    direct(p, q, x).or_else(|| {
        let mut bases = SUBSTITUTIONS
            .iter()
            .filter_map(|texts| substituted(p, q, x, texts));
        let first = bases.next()?;
        Some(if is_real(&first) {
            first
        } else {
            bases.find(is_real).unwrap_or(first)
        })
    })
}

/// Tries the methods in the given variable.
fn direct(p: &Expr, q: &Expr, x: &Expr) -> Option<Vec<Expr>> {
    let r = simplify(&(p * p / 4 + slope(p, x)? / 2 - q));
    let restored = |basis: Vec<Expr>| {
        let scale = exp_of_integral(&(-p / 2), x)?;
        Some(
            basis
                .iter()
                .map(|z| without_abs(&simplify(&(z * &scale))))
                .collect(),
        )
    };
    if r.is_free_of(x) {
        return restored(exponential_basis(&[-r, Expr::zero(), Expr::one()], x)?);
    }

    let liouvillian = || {
        let rates = budget::attempt(budget::KOVACIC, || kovacic::solutions(&r, x)).ok()??;
        let solutions: Vec<Expr> = rates
            .iter()
            .filter_map(|(poly, rate)| Some(poly * exp_of_integral(&normal(&(rate - p / 2)), x)?))
            .collect();
        completed(&solutions, p, x)
    };
    in_own_variable(p, q, x)
        .or_else(liouvillian)
        .or_else(|| restored(special(&r, x)?))
}

/// Two independent real solutions, from some that may be complex, dependent or too few.
fn completed(solutions: &[Expr], p: &Expr, x: &Expr) -> Option<Vec<Expr>> {
    let mut real = Vec::new();
    for solution in solutions {
        if solution.is_free_of(&Expr::i()) {
            real.push(solution.clone());
        } else if let Some((re, im)) = real_and_imaginary(solution) {
            real.extend([simplify(&re), simplify(&im)]);
        }
    }

    real.retain(|solution| !solution.is_zero());
    let first = real.iter().min_by_key(|solution| solution.size())?;
    let is_independent = |other: &&Expr| {
        slope(&(*other / first), x).is_some_and(|rate| is_zero(&rate) == Some(false))
    };
    let by_reduction = || {
        Some(simplify(
            &(first * integral(&simplify(&(exp_of_integral(&-p, x)? / pow(first, 2))), x)?),
        ))
    };
    Some(vec![
        first.clone(),
        real.iter()
            .find(is_independent)
            .cloned()
            .or_else(by_reduction)?,
    ])
}

/// In `t = int(sqrt(q))` the coefficients may be constant.
fn in_own_variable(p: &Expr, q: &Expr, x: &Expr) -> Option<Vec<Expr>> {
    let scale = q.split_factors(x).0;
    let at_centre = (q / &scale).subs(x, &Expr::ratio(1, 3));
    let scale = if axiom_algebra::sign(&at_centre).is_some_and(|sign| sign.is_lt()) {
        -scale
    } else {
        scale
    };
    let speed = square_root(&normal(&(q / &scale)));
    let damping = independent_of(&((slope(&speed, x)? + p * &speed) / pow(&speed, 2)), &[x])?;
    let (t, path) = (Expr::dummy("t", Facts::REAL), integral(&speed, x)?);
    let basis = exponential_basis(&[scale, damping, Expr::one()], &t)?;
    Some(
        basis
            .iter()
            .map(|solution| solution.subs(&t, &path))
            .collect(),
    )
}

/// Airy's equation, and Bessel's in the form `r = a*x^m + b/x^2`.
fn special(r: &Expr, x: &Expr) -> Option<Vec<Expr>> {
    if let Some((offset, rate)) = linear_coefficients(r, x) {
        let argument = call(Func::Surd, [&rate, &3.into()]) * (x + offset / &rate);
        return Some(
            [Func::AiryAi, Func::AiryBi]
                .map(|function| call(function, [&argument]))
                .into(),
        );
    }
    let (b, rest) = expand(&(normal(r) * pow(x, 2))).split_terms(x);
    let (a, power) = axiom_algebra::factor(&rest).split_factors(x);
    let (base, twice) = power.base_and_exponent();
    if base != x || twice.contains(x) {
        return None;
    }

    let is_modified =
        axiom_algebra::sign(&a).map_or_else(|| !a.looks_negative(), |sign| sign.is_gt());
    let size = if twice.looks_negative() {
        -&twice
    } else {
        twice.clone()
    };

    let order = square_root(&(4 * b + 1)) / &size;
    let argument = 2
        * square_root(&if is_modified { a } else { -a })
        * pow(x, twice * Expr::from(Number::HALF))
        / size;
    let functions = if is_modified {
        [Func::BesselI, Func::BesselK]
    } else {
        [Func::BesselJ, Func::BesselY]
    };
    order.is_real().then(|| {
        functions
            .map(|function| sqrt(x) * call(function, [&order, &argument]))
            .into()
    })
}

/// Changes the variable, if that makes the coefficients rational.
fn substituted(
    p: &Expr,
    q: &Expr,
    x: &Expr,
    [forward, back]: &[&'static str; 2],
) -> Option<Vec<Expr>> {
    if is_rational(p, x) && is_rational(q, x) {
        return None;
    }
    let (t, path) = (
        Expr::dummy("t", Facts::POSITIVE),
        formula(forward, &[("u", x)]),
    );
    let speed = slope(&path, x)?;
    let in_t = |expr: Expr| {
        Some(normal(&expr.subs(x, &formula(back, &[("u", &t)]))))
            .filter(|expr| !expr.is_undefined() && is_rational(expr, &t))
    };

    let (new_p, new_q) = (
        in_t((slope(&speed, x)? + p * &speed) / pow(&speed, 2))?,
        in_t(q / pow(&speed, 2))?,
    );
    Some(
        direct(&new_p, &new_q, &t)?
            .iter()
            .map(|solution| without_abs(&simplify(&solution.subs(&t, &path))))
            .collect(),
    )
}
