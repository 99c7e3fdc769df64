//! Exact values of logarithms, real roots and hyperbolic functions.

use super::{by_parity, radical};
use crate::{Constant, Expr, Func, Number, formula, ln, pow};

// sinh, cosh, tanh, coth, sech and csch of i*u, asinh(u), acosh(u), atanh(u) and ln(u).
const OF_IMAGINARY: [&str; 6] = [
    "i*sin(u)",
    "cos(u)",
    "i*tan(u)",
    "-i*cot(u)",
    "sec(u)",
    "-i*csc(u)",
];
const OF_ASINH: [&str; 6] = [
    "u",
    "sqrt(1+u^2)",
    "u/sqrt(1+u^2)",
    "sqrt(1+u^2)/u",
    "1/sqrt(1+u^2)",
    "1/u",
];
const OF_ACOSH: [&str; 6] = [
    "sqrt(u-1)*sqrt(u+1)",
    "u",
    "sqrt(u-1)*sqrt(u+1)/u",
    "u/sqrt(u-1)/sqrt(u+1)",
    "1/u",
    "1/sqrt(u-1)/sqrt(u+1)",
];
const OF_ATANH: [&str; 6] = [
    "u/sqrt(1-u^2)",
    "1/sqrt(1-u^2)",
    "u",
    "1/u",
    "sqrt(1-u^2)",
    "sqrt(1-u^2)/u",
];
const OF_LN: [&str; 6] = [
    "(u-1/u)/2",
    "(u+1/u)/2",
    "(u^2-1)/(u^2+1)",
    "(u^2+1)/(u^2-1)",
    "2/(u+1/u)",
    "2/(u-1/u)",
];

pub(crate) fn logarithm(argument: &Expr) -> Option<Expr> {
    if argument.is(Constant::E) {
        return Some(Expr::one());
    }
    if let Some(number) = argument.as_number() {
        return logarithm_of_rational(argument, number);
    }
    if let Some((base, exponent)) = argument.as_power() {
        return (base.is_positive() && base.is_constant() && exponent.is_real())
            .then(|| exponent * ln(base));
    }
    match argument.coefficient_and_factors() {
        (scale, [unit]) if unit.is(Constant::I) => {
            Some(ln(scale.abs()) + unit * Expr::pi() * (scale.sign() as i64) / 2)
        }
        _ if argument.is_constant() && argument.is_negative() => {
            Some(ln(-argument) + Expr::pi() * Expr::i())
        }
        _ => None,
    }
}

fn logarithm_of_rational(argument: &Expr, number: &Number) -> Option<Expr> {
    if number.is_zero() {
        Some(Expr::undefined("the logarithm of zero has no value"))
    } else if number.is_one() {
        Some(Expr::zero())
    } else if number.is_negative() {
        Some(ln(-number) + Expr::pi() * Expr::i())
    } else if number.numerator() == 1 {
        Some(-ln(number.recip()))
    } else if number.is_integer() && number.numerator().is_perfect_power() {
        let parts = radical::split(number.numerator());
        let multiplicities = parts.iter().map(|(_, times)| Number::from(*times));
        let degree = multiplicities.fold(Number::ZERO, |common, times| common.gcd(&times));
        (!degree.is_one()).then(|| Expr::from(&degree) * ln(pow(argument, degree.recip())))
    } else {
        None
    }
}

/// `surd(argument, degree)`, as a power wherever the sign or the degree allows.
pub(crate) fn real_root(argument: &Expr, degree: &Expr) -> Option<Expr> {
    let number = degree.as_number()?;
    if number.is_zero() {
        return Some(Expr::undefined("a root of degree zero has no value"));
    }
    let is_odd_root = number.is_integer() && !number.is_even() && number.abs() != 1;
    if argument.is_nonnegative() || !is_odd_root {
        return Some(pow(argument, number.recip()));
    }
    if argument.is_negative() {
        return Some(-pow(-argument, number.recip()));
    }

    let (base, exponent) = argument.as_power()?;
    (base.is_real() && (exponent / degree).is_integer()).then(|| pow(base, exponent / degree))
}

/// `u`, if the argument is `i*u` with an `i` in every term.
pub(super) fn without_i(argument: &Expr) -> Option<Expr> {
    let has_unit = |term: &Expr| term.factors().iter().any(|factor| factor.is(Constant::I));
    argument
        .terms()
        .iter()
        .all(has_unit)
        .then(|| crate::add(argument.terms().iter().map(|term| -term * Expr::i())))
}

pub(crate) fn hyperbolic(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let argument = &arguments[0];
    if let Some(reflected) = by_parity(function, argument) {
        return Some(reflected);
    }
    if let Some(u) = without_i(argument) {
        return Some(formula(function.select(OF_IMAGINARY), &[("u", &u)]));
    }

    let (inner, [u]) = argument.as_call()? else {
        return None;
    };
    let texts = match inner {
        _ if function.inverse() == Some(inner) => return Some(u.clone()),
        Func::Asinh => OF_ASINH,
        Func::Acosh => OF_ACOSH,
        Func::Atanh => OF_ATANH,
        Func::Ln if u.as_number().is_some() => OF_LN,
        _ => return None,
    };
    Some(formula(function.select(texts), &[("u", u)]))
}

pub(crate) fn inverse_hyperbolic(function: Func, arguments: &[Expr]) -> Option<Expr> {
    if let Some(reflected) = by_parity(function, &arguments[0]) {
        return Some(reflected);
    }

    let inner = arguments[0].argument_of(function.inverse()?)?;
    match function {
        _ if !inner.is_real() => None,
        Func::Acosh | Func::Asech => Some(crate::abs(inner)),
        _ => Some(inner.clone()),
    }
}
