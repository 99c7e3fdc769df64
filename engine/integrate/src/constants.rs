//! Signs and roots of constants. Either choice gives a correct antiderivative; the right one keeps
//! it real and short.

use std::cmp::Ordering;

use axiom_algebra::{Tidy, multiplied_out, shorter, sign, simplify, tidy};
use axiom_core::{Expr, Func, atan, call, mul, pow};

use crate::fractions::ring_in;

/// Whether a constant is positive, where its sign is known. Otherwise, whether it is written
/// without a leading minus: `a - b` seems positive, and `-a` does not.
pub(crate) fn seems_positive(constant: &Expr) -> bool {
    let seems_negative = |factor: &&Expr| {
        let (base, exponent) = factor.base_and_exponent();
        let is_odd_power = exponent.as_i64().is_some_and(|power| power % 2 != 0);
        let part = if is_odd_power { base } else { *factor };
        sign(part).map_or_else(|| part.looks_negative(), Ordering::is_lt)
    };
    tidy(constant, Tidy::Constant)
        .factors()
        .iter()
        .filter(seems_negative)
        .count()
        % 2
        == 0
}

/// Some `degree`-th root, with whole powers taken out of the radical.
pub(crate) fn root(constant: &Expr, degree: i64) -> Expr {
    let exponent = Expr::ratio(1, degree);
    if constant.is_constant() {
        let plain = pow(multiplied_out(constant), &exponent);
        let is_nested = |factor: &Expr| factor.as_power().is_some_and(|(base, _)| base.is_sum());
        if plain.factors().iter().any(is_nested) {
            return shorter(plain.clone(), simplify(&plain));
        }
        return plain;
    }

    let mut ring = ring_in(&Expr::pi());
    let Some(fraction) = ring.convert(&multiplied_out(constant)) else {
        return pow(constant, exponent);
    };
    let (mut outside, mut inside) = (Vec::new(), Vec::new());
    for factor in ring.short_factors(&fraction).factors() {
        let (base, power) = factor.base_and_exponent();
        let whole = power.as_i64().map_or(0, |power| power / degree);
        outside.push(pow(base, whole));
        inside.extend_from_slice(pow(base, power - whole * degree).factors());
    }

    // Positive factors may have a root of their own. The others stay under one.
    let (positive, others): (Vec<_>, Vec<_>) = inside.into_iter().partition(Expr::is_positive);
    let (scale, rest) = mul(others).split_coefficient();
    let rest = rest * scale.sign() as i64;
    let root_of_positive = pow(mul(positive) * Expr::from(scale.abs()), &exponent);
    let root_of_rest = match rest.as_power() {
        Some((base, power)) if *power == -1 => pow(base, -exponent),
        _ => pow(shorter(rest.clone(), multiplied_out(&rest)), &exponent),
    };
    mul(outside) * root_of_positive * root_of_rest
}

/// An antiderivative of `1/(z^2 + k)` in `z`.
pub(crate) fn inverse_square(k: &Expr, z: &Expr, x: &Expr) -> Expr {
    if k.is_zero() {
        return -1 / z;
    }
    if seems_positive(k) {
        let size = root(k, 2);
        return atan(tidy(&(z / &size), Tidy::In(x))) / size;
    }
    let size = root(&-k, 2);
    -call(Func::Atanh, [tidy(&(z / &size), Tidy::In(x))]) / size
}
