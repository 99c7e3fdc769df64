//! Signs and roots of constants. Either choice gives a correct antiderivative; the right one keeps it real and short.

use axiom_algebra::{Tidy, multiplied_out, shorter, sign, simplify, tidy};
use axiom_core::{Expr, Func, Number, atan, call, mul, pow};

use crate::fractions::ring_in;

/// The sign, where it is known; otherwise whichever of `c` and `-c` is written without a leading minus.
pub(crate) fn seems_positive(constant: &Expr) -> bool {
    let signs = tidy(constant, Tidy::Constant)
        .factors()
        .iter()
        .map(|factor| {
            let (base, exponent) = factor.base_and_exponent();
            let is_odd_power = exponent.as_i64().is_some_and(|power| power % 2 != 0);
            let part = if is_odd_power { base } else { factor };
            sign(part).map_or_else(|| !part.looks_negative(), |sign| sign.is_ge())
        })
        .collect::<Vec<_>>();
    signs.iter().filter(|positive| !**positive).count() % 2 == 0
}

/// Some `degree`-th root, with whole powers taken out of the radical.
pub(crate) fn root(constant: &Expr, degree: i64) -> Expr {
    let exponent = Expr::ratio(1, degree);
    if constant.is_constant() {
        let plain = pow(multiplied_out(constant), &exponent);
        let is_nested = plain
            .factors()
            .iter()
            .any(|factor| factor.as_power().is_some_and(|(base, _)| base.is_sum()));
        return if is_nested {
            shorter(plain.clone(), simplify(&plain))
        } else {
            plain
        };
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
        inside.push(pow(base, power - whole * degree));
    }
    let (positive, others): (Vec<_>, Vec<_>) = inside
        .into_iter()
        .flat_map(|part| part.factors().to_vec())
        .partition(Expr::is_positive);
    let rest = mul(others);
    let (scale, rest) = rest.split_coefficient();
    let rest = rest * scale.sign() as i64;
    mul(outside)
        * pow(mul(positive) * Expr::from(Number::abs(&scale)), &exponent)
        * match rest.as_power() {
            Some((base, power)) if *power == -1 => pow(base, -exponent),
            _ => pow(shorter(rest.clone(), multiplied_out(&rest)), &exponent),
        }
}

/// An antiderivative of `1/(z^2 + k)` in `z`.
pub(crate) fn inverse_square(k: &Expr, z: &Expr, x: &Expr) -> Expr {
    if k.is_zero() {
        return -1 / z;
    }
    let is_circular = seems_positive(k);
    let size = root(&if is_circular { k.clone() } else { -k }, 2);
    let argument = tidy(&(z / &size), Tidy::In(x));
    (if is_circular {
        atan(argument)
    } else {
        -call(Func::Atanh, [argument])
    }) / size
}
