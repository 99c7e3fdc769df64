//! Absolute values, signs, rounding, remainders and extremes.

use crate::{Expr, Func, Kind, Number, abs, add, call, mul, pow, real_and_imaginary, sqrt};

pub(super) fn evaluate(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let first = &arguments[0];
    match function {
        Func::Abs => absolute(first),
        Func::Sign => sign(first),
        Func::Floor | Func::Ceil => rounded(function, first),
        Func::Mod if arguments[1].is_zero() => Some(Expr::undefined("the modulus is zero")),
        Func::Mod => Some(first.as_number()?.modulo(arguments[1].as_number()?).into()),
        Func::Heaviside if first.is_positive() => Some(Expr::one()),
        Func::Heaviside => first.is_nonpositive().then(Expr::zero),
        _ => (first.is_positive() || first.is_negative()).then(Expr::zero),
    }
}

fn absolute(argument: &Expr) -> Option<Expr> {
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
        _ if argument.contains(&Expr::i()) => {
            let (re, im) = real_and_imaginary(argument)?;
            Some(sqrt(crate::expand(&(pow(re, 2) + pow(im, 2)))))
        }
        _ => None,
    }
}

fn sign(argument: &Expr) -> Option<Expr> {
    match argument {
        _ if argument.is_zero() => Some(Expr::zero()),
        _ if argument.is_positive() => Some(Expr::one()),
        _ if argument.is_negative() => Some(Expr::int(-1)),
        _ if argument.looks_negative() => Some(-call(Func::Sign, [-argument])),
        _ if argument.argument_of(Func::Sign).is_some() => Some(argument.clone()),
        _ if argument.is_product() && argument.factors().iter().any(Expr::is_positive) => {
            Some(call(
                Func::Sign,
                [mul(argument
                    .factors()
                    .iter()
                    .filter(|factor| !factor.is_positive())
                    .cloned())],
            ))
        }
        _ => None,
    }
}

fn rounded(function: Func, argument: &Expr) -> Option<Expr> {
    if let Some(number) = argument.as_number() {
        return Some(
            if function == Func::Floor {
                number.floor()
            } else {
                number.ceil()
            }
            .into(),
        );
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
