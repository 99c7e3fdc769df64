//! The one zero test. Intervals prove that a value is not zero; normal forms prove that it is.

mod algebraic;
mod cyclotomic;
mod normal_form;

pub use algebraic::is_algebraic;
use axiom_core::{Expr, Kind, budget};
use axiom_numeric::{Failure, Sampler, enclose_quickly};

use crate::exact;

pub use normal_form::vanishes_in_normal_form;

/// `Some(true)`: zero wherever it is defined, under the assumptions. `Some(false)`: not zero at
/// some such point, which for an expression with variables does not mean "nowhere zero". `None`:
/// neither was proved.
pub fn is_zero(expr: &Expr) -> Option<bool> {
    if expr.is_zero() || expr.is_nonzero() {
        return Some(expr.is_zero());
    }
    let expr = &exact(expr);
    if expr.is_undefined() {
        return None;
    }
    if is_nonzero_somewhere(expr, 64, 3) {
        return Some(false);
    }
    if budget::attempt(budget::ZERO_BY_NORMAL_FORM, || {
        vanishes_in_normal_form(expr)
    }) == Ok(true)
    {
        return Some(true);
    }

    let refuted = |bits| {
        budget::attempt(budget::NONZERO_BY_SAMPLES, || {
            is_nonzero_somewhere(expr, bits, 12)
        }) == Ok(true)
    };
    let precisions: &[u32] = if expr.is_constant() {
        &[256, 2048, 20_000, 200_000]
    } else {
        &[256, 2048]
    };
    precisions.iter().copied().any(refuted).then_some(false)
}

fn is_nonzero_somewhere(expr: &Expr, bits: u32, points: usize) -> bool {
    let excludes_zero = |value: Result<axiom_numeric::Complex, Failure>| {
        value.is_ok_and(|value| !value.contains_zero())
    };
    if expr.is_constant() {
        return excludes_zero(enclose_quickly(expr, &[], bits));
    }
    // An unknown function and its derivatives may take any values at one point.
    let mut unknowns = expr.find_all(|node| match node.kind() {
        Kind::Unknown(_, at) => at.iter().all(|part| part.as_symbol().is_some()),
        _ => false,
    });
    unknowns.extend(expr.symbols());
    Sampler::new(unknowns)
        .take(points)
        .any(|point| excludes_zero(enclose_quickly(expr, &point, bits)))
}

/// A quick look, with no normal form: true only if the value is not zero at a sample point.
pub(crate) fn is_visibly_nonzero(expr: &Expr) -> bool {
    expr.is_nonzero() || is_nonzero_somewhere(expr, 192, 2)
}
