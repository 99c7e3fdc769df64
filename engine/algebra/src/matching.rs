//! Gives a sum or an integral the closed form that its digits match, and says that it did.
//!
//! Two different numbers can share hundreds of digits: the sum of `exp(-k^2/100)` and
//! `5*sqrt(pi) - 1/2` share over 400. That takes a part that is very small or changes very slowly,
//! so only problems whose parts are all of ordinary size are matched.

use axiom_core::{Expr, Func, Kind, linear_coefficients, ln, mul, notes};
use axiom_numeric::{Complex, Evaluator, enclose};

use crate::matched_form;

/// No part may be larger than 2 to this power, or smaller than its reciprocal.
const MODERATE_BITS: i32 = 32;

/// The sizes that the constant factor of a term, an argument or an exponent may have.
const MODERATE_FACTORS: std::ops::RangeInclusive<f64> = 0.24..=16.5;

/// Puts a closed form for each computed number that matches one. If `is_derived`, a long constant
/// with polylogarithms is matched too. A number that is marked as a decimal stays one.
pub fn with_matched_forms(expr: &Expr, is_derived: bool) -> Expr {
    if !expr.has_inexact() {
        let is_long = is_derived && expr.is_constant() && expr.leaves() > 8;
        let applies =
            is_long && expr.calls(|called| called == Func::Polylog) && !expr.has_infinity();
        let shorter = || matched(expr, |form| form.leaves() < expr.leaves());
        return applies
            .then(shorter)
            .flatten()
            .unwrap_or_else(|| expr.clone());
    }
    expr.replace(&mut |node| match node.kind() {
        Kind::Call(Func::Approx, _) => Some(node.clone()),
        Kind::Computed(number) => matched(&number.for_matching()?, |form| {
            let [own, claimed] = [node, form].map(|value| enclose(value, 30).ok());
            own.zip(claimed)
                .is_some_and(|(own, claimed)| own.overlaps(&claimed))
        }),
        _ => None,
    })
}

fn matched(value: &Expr, accepts: impl Fn(&Expr) -> bool) -> Option<Expr> {
    let (form, digits) = notes::quietly(|| matched_form(value, &[]))?;
    if !accepts(&form) {
        return None;
    }
    notes::checked(format!(
        "the form was matched, not derived: an integer relation found it, and it agrees with \
         {digits} digits of the value, twice as many as that used"
    ));
    Some(form)
}

/// Whether `f` is smooth, and has only parts of ordinary size at these values of `x`.
pub fn has_moderate_parts(f: &Expr, x: &Expr, points: &[Expr]) -> bool {
    let parts = f.find_all(|_| true);
    let values_at = |point: &Expr| -> Option<Vec<Complex>> {
        let mut evaluator = Evaluator::new(96).with(x, enclose(point, 96).ok()?);
        parts
            .iter()
            .map(|part| evaluator.enclose(part).ok())
            .collect()
    };
    let Some(table) = points.iter().map(values_at).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let has_moderate_size = |value: &Complex| {
        let size = value.magnitude().get_exp();
        value.contains_zero() || size.is_some_and(|size| size.abs() <= MODERATE_BITS)
    };
    // A part that has all but stopped changing, as erf(x) has at 15, hides a tiny one.
    let keeps_changing = |rows: &[Vec<Complex>]| {
        let mut pairs = parts.iter().zip(rows[0].iter().zip(&rows[1]));
        pairs.all(|(part, (a, b))| {
            part.is_free_of(x) || (a - b).magnitude() > a.magnitude() >> MODERATE_BITS
        })
    };

    // The Fourier transform of a Gaussian is tiny already at moderate frequencies.
    let is_gaussian = |node: &Expr| {
        node.as_exp()
            .is_some_and(|u| linear_coefficients(u, x).is_none() && crate::is_rational(u, x))
    };
    let is_damped_wave = f.any(&is_gaussian) && f.calls(Func::is_trigonometric);
    let mut varying = parts.iter().filter(|part| part.contains(x));
    !f.calls(Func::may_jump)
        && !is_damped_wave
        && varying.all(|part| has_moderate_scales(part, x))
        && table.iter().flatten().all(has_moderate_size)
        && table.windows(2).all(keeps_changing)
}

/// Whether the constants that set the scales of this node are of ordinary size.
fn has_moderate_scales(node: &Expr, x: &Expr) -> bool {
    let is_moderate = |part: &Expr| {
        let constant = mul(part
            .factors()
            .iter()
            .filter(|factor| factor.is_free_of(x))
            .cloned());
        let size = enclose(&constant, 32).map(|value| value.magnitude().to_f64());
        constant.is_zero() || size.is_ok_and(|size| MODERATE_FACTORS.contains(&size))
    };
    match node.kind() {
        Kind::Sum(parts) | Kind::Call(_, parts) => parts.iter().all(is_moderate),
        Kind::Power([base, exponent]) if base.is_free_of(x) => {
            is_moderate(exponent) && is_moderate(&ln(axiom_core::abs(base)))
        }
        Kind::Power([_, exponent]) => is_moderate(exponent),
        _ => true,
    }
}
