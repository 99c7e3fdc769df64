//! Limits of sequences, where the function of a real variable has none.
//!
//! The integers are split into classes of residues, on each of which the whole turns of every angle
//! drop out. The angle of `sin(pi*sqrt(n^2 + n))` is `pi*n + pi/2 + o(1)`. For even `n` the term
//! `pi*n` is left out, and for odd `n` it becomes `pi`. The limits of the two classes are 1 and -1.

use axiom_algebra::is_zero;
use axiom_core::{
    Code, Error, Expr, Facts, Func, Number, Result, add, call, cos, distribute, exp, floor,
    linear_coefficients, notes, pow, sin,
};

use crate::cuts::complex_parts;
use crate::limit::{Side, along_real_line};
use crate::taylor;

const MAX_CLASSES: i64 = 120;

/// The limit as the integer `n` tends to `point`, which is infinite.
pub(crate) fn limit(expr: &Expr, n: &Expr, point: &Expr) -> Result<Expr> {
    let failure = match along_real_line(expr, n, point, Side::Both) {
        Err(error) if matches!(error.code, Code::Undefined | Code::Unsolved) => error,
        found => return found,
    };

    let x = Expr::dummy(&n.to_string(), Facts::POSITIVE);
    let smooth = expr
        .subs(n, &(&x * if point.is_negative() { -1 } else { 1 }))
        .rewrite(&mut |node| match node.as_call()? {
            (Func::Mod, [u, v]) => Some(u - v * floor(u / v)),
            _ => None,
        });
    let periodic = smooth.find_all(|node| phase(node, &x).is_some());
    let phases: Vec<Expr> = periodic.iter().filter_map(|node| phase(node, &x)).collect();

    // An angle with a rational slope comes arbitrarily close to every direction (Kronecker).
    let is_dense = |phase: &Expr| {
        linear_coefficients(&distribute(&(phase * Expr::pi())), &x)
            .is_some_and(|(_, slope)| slope.as_number().is_some())
    };
    if phases.iter().all(is_dense) {
        return Err(failure);
    }

    let unsolved = || Error::unsolved("no limit was found for this sequence");
    let slopes = phases.iter().flat_map(|phase| polynomial_part(phase, &x));
    let unit = slopes.fold(Number::ONE, |unit, (_, slope)| unit.gcd(&slope));
    let period = (unit.recip() * 2)
        .to_i64()
        .filter(|period| *period <= MAX_CLASSES)
        .ok_or_else(unsolved)?;

    let mut values: Vec<Expr> = Vec::new();
    for residue in 0..period {
        let class = smooth.rewrite(&mut |node| in_class(node, &x, residue, period));
        let value = along_real_line(&class, &x, &Expr::infinity(), Side::Both)
            .and_then(Expr::defined)
            .map_err(|_| unsolved())?;
        if let Some(first) = values.first().filter(|first| **first != value) {
            let gap = first - &value;
            match is_zero(&gap) {
                Some(true) if !gap.has_infinity() => {}
                Some(false) if gap.is_constant() => return Err(two_limits(first, &value)),
                _ if first.is_infinite() || value.is_infinite() => {
                    return Err(two_limits(first, &value));
                }
                _ => return Err(unsolved()),
            }
        }
        values.push(value);
    }
    Ok(values.swap_remove(0))
}

fn two_limits(first: &Expr, second: &Expr) -> Error {
    Error::undefined(format!(
        "the limit does not exist: one subsequence tends to {first}, and another to {second}"
    ))
}

/// The quantity in which a node repeats with period 2, or for `floor` and `ceil` their argument.
fn phase(node: &Expr, x: &Expr) -> Option<Expr> {
    let phase = match (node.as_call(), node.as_power()) {
        (Some((Func::Floor | Func::Ceil, [u])), _) => u.clone(),
        (Some((function, [angle])), _) if function.is_trigonometric() => angle / Expr::pi(),
        (_, Some((base, exponent))) if base.is_negative() => exponent.clone(),
        _ => complex_parts(node.as_exp()?)?.1 / Expr::pi(),
    };
    phase.contains(x).then_some(phase)
}

/// The degrees and the rational coefficients of the growing terms of `phase` at infinity.
fn polynomial_part(phase: &Expr, x: &Expr) -> Vec<(i64, Number)> {
    let Ok(series) = notes::quietly(|| taylor(phase, x, &Expr::infinity(), -1)) else {
        return Vec::new();
    };
    let monomial = |(exponent, coefficient): &(Expr, Expr)| {
        Some((-exponent.as_i64()?, coefficient.as_number()?.clone()))
    };
    series.terms.iter().filter_map(monomial).collect()
}

/// A periodic node without its whole turns, where `x` is `residue` modulo `period`.
fn in_class(node: &Expr, x: &Expr, residue: i64, period: i64) -> Option<Expr> {
    let phase = phase(node, x)?;
    // The period divides x^degree - residue^degree, so each of these terms is an even integer.
    let turns = add(polynomial_part(&phase, x)
        .into_iter()
        .filter(|(_, slope)| (slope * period).is_even())
        .map(|(degree, slope)| (pow(x, degree) - pow(residue, degree)) * Expr::from(slope)));
    let reduced = distribute(&(phase - &turns));
    let angle = distribute(&(&reduced * Expr::pi()));

    let size = match (node.as_call(), node.as_power()) {
        (Some((function @ (Func::Floor | Func::Ceil), _)), _) => {
            return Some(call(function, [reduced]) + turns);
        }
        (Some((function, _)), _) => return Some(call(function, [angle])),
        (_, Some((base, exponent))) if base.is_negative() => pow(-base, exponent),
        _ => exp(complex_parts(node.as_exp()?)?.0),
    };
    Some(size * (cos(&angle) + Expr::i() * sin(&angle)))
}
