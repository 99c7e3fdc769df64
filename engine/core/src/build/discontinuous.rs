//! Absolute values, signs, rounding, remainders and extremes.

use crate::{Expr, Func, Kind, Number, abs, add, call, mul, pow, real_and_imaginary, sqrt};

pub(crate) fn remainder(dividend: &Expr, modulus: &Expr) -> Option<Expr> {
    if modulus.is_zero() {
        return Some(Expr::undefined("the modulus is zero"));
    }
    Some(dividend.as_number()?.modulo(modulus.as_number()?).into())
}

pub(crate) fn step(argument: &Expr) -> Option<Expr> {
    if argument.is_positive() {
        return Some(Expr::one());
    }
    argument.is_nonpositive().then(Expr::zero)
}

pub(crate) fn impulse(argument: &Expr) -> Option<Expr> {
    (argument.is_positive() || argument.is_negative()).then(Expr::zero)
}

pub(crate) fn absolute(argument: &Expr) -> Option<Expr> {
    match argument.kind() {
        _ if argument.is_nonnegative() => Some(argument.clone()),
        _ if argument.is_nonpositive() => Some(-argument),
        Kind::Product(factors) => {
            let is_known = |factor: &Expr| {
                factor.is_constant() || factor.is_nonnegative() || factor.is_nonpositive()
            };
            let (known, open): (Vec<_>, Vec<_>) = factors.iter().cloned().partition(is_known);
            (!known.is_empty())
                .then(|| mul(known.iter().map(abs).collect::<Vec<_>>()) * abs(mul(open)))
        }
        Kind::Power([base, exponent]) if exponent.is_real() => Some(pow(abs(base), exponent)),
        Kind::Power([base, exponent]) if base.is_positive() => {
            Some(pow(base, real_and_imaginary(exponent)?.0))
        }
        _ if argument.looks_negative() => Some(abs(-argument)),
        // The root of the square of a real value would lead back here.
        _ if argument.contains(&Expr::i()) && !argument.is_real() => {
            let (re, im) = real_and_imaginary(argument)?;
            Some(sqrt(crate::expand(&(pow(re, 2) + pow(im, 2)))))
        }
        _ => None,
    }
}

pub(crate) fn sign(argument: &Expr) -> Option<Expr> {
    if argument.is_zero() {
        Some(Expr::zero())
    } else if argument.is_positive() {
        Some(Expr::one())
    } else if argument.is_negative() {
        Some(Expr::int(-1))
    } else if argument.looks_negative() {
        Some(-call(Func::Sign, [-argument]))
    } else if argument.argument_of(Func::Sign).is_some() {
        Some(argument.clone())
    } else if argument.is_product() && argument.factors().iter().any(Expr::is_positive) {
        let others = argument
            .factors()
            .iter()
            .filter(|factor| !factor.is_positive());
        Some(call(Func::Sign, [mul(others.cloned())]))
    } else {
        None
    }
}

/// `floor` or `ceil`, with the whole terms taken out.
pub(crate) fn rounded(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let argument = &arguments[0];
    if let Some(number) = argument.as_number() {
        let whole = if function == Func::Floor {
            number.floor()
        } else {
            number.ceil()
        };
        return Some(whole.into());
    }
    let (whole, rest): (Vec<_>, Vec<_>) =
        argument.terms().iter().cloned().partition(Expr::is_integer);
    (!whole.is_empty()).then(|| add(whole) + call(function, [add(rest)]))
}

/// Drops every argument that another is known to beat.
pub(super) fn extreme(function: Func, arguments: Vec<Expr>) -> Expr {
    let nested = |argument: &Expr| match argument.as_call() {
        Some((inner, parts)) if inner == function => parts.to_vec(),
        _ => vec![argument.clone()],
    };
    let beats = |a: &Expr, b: &Expr| {
        let (high, low) = if function == Func::Max {
            (a, b)
        } else {
            (b, a)
        };
        let by_value = high
            .as_number()
            .zip(low.as_number())
            .map(|(high, low)| Number::ge(high, low));
        a == b || by_value.unwrap_or_else(|| (high - low).is_nonnegative())
    };

    let mut kept: Vec<Expr> = Vec::new();
    for candidate in arguments.iter().flat_map(nested) {
        if !kept.iter().any(|other| beats(other, &candidate)) {
            kept.retain(|other| !beats(&candidate, other));
            kept.push(candidate);
        }
    }
    kept.sort();
    if kept.len() == 1 {
        kept.remove(0)
    } else {
        Expr::raw(Kind::Call(function, kept))
    }
}
