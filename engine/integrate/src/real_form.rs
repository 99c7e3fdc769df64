//! Makes logarithms real: `ln(u)` becomes `ln(abs(u))` where `u` changes sign on the integrand's
//! domain, and `atanh(u)` becomes `acoth(u)` or a logarithm where `u` leaves `(-1, 1)`. Only a
//! constant changes on each piece.

use axiom_algebra::{Tidy, is_nonnegative, is_rational, multiplied_out, shorter, tidy};
use axiom_core::{Expr, Func, abs, add, call, ln, mul, pow};
use axiom_numeric::Interval;

use crate::check::may_be_free_of;
use crate::collect::terms;
use crate::samples::values_on_domain;

/// `found`, with its logarithms made real wherever the integrand `f` is.
pub(crate) fn real_form(found: &Expr, f: &Expr, x: &Expr) -> Expr {
    // Beside polylogarithms, the imaginary parts of the logarithms are needed to cancel theirs.
    if found.contains(&Expr::i()) || found.calls(|function| function == Func::Polylog) {
        return found.clone();
    }
    add(terms(found, x).iter().map(|term| {
        let rewrite = |factor: &Expr| {
            let is_constant = |rest: Expr| {
                rest.is_free_of(x) || !is_rational(&rest, x) && may_be_free_of(&rest, x)
            };
            real_factor(factor, f, x)
                .filter(|_| is_constant(term / factor))
                .unwrap_or_else(|| factor.clone())
        };
        mul(term.factors().iter().map(rewrite).collect::<Vec<_>>())
    }))
}

fn real_factor(factor: &Expr, f: &Expr, x: &Expr) -> Option<Expr> {
    let (function @ (Func::Ln | Func::Atanh | Func::Ci | Func::Chi), [u]) = factor
        .as_call()
        .filter(|_| factor.contains(x) && !factor.is_real())?
    else {
        return None;
    };
    if function == Func::Atanh
        && matches!(u.as_call(), Some((Func::Sin | Func::Cos | Func::Tanh, _)))
        || f.contains(factor)
    {
        return None;
    }

    // The root of a constant of unknown sign may be imaginary, and abs would then change the
    // derivative.
    let may_be_imaginary = |node: &Expr| {
        node.is_free_of(x)
            && node
                .as_power()
                .is_some_and(|(base, exponent)| !exponent.is_integer() && !is_nonnegative(base))
    };

    let values = values_on_domain(u, f, x).filter(|_| !u.any(&may_be_imaginary))?;
    let all = |test: &dyn Fn(&Interval) -> bool| values.iter().all(test);
    Some(match function {
        Func::Atanh if all(&|value| value.magnitude() < 1) => return None,
        Func::Atanh if all(&|value| value.abs().lo > 1) => shorter(
            call(Func::Atanh, [reciprocal(u, x)]),
            call(Func::Acoth, [u]),
        ),
        Func::Atanh => {
            let ratio = multiplied_out(&((1 + u) / (1 - u)));
            ln(magnitude(
                &shorter(ratio.clone(), tidy(&ratio, Tidy::In(x))),
                x,
            )) / 2
        }
        _ if all(&Interval::is_positive) => return None,
        _ if all(&Interval::is_negative) => call(function, [-u]),
        _ => call(function, [abs(u)]),
    })
}

fn reciprocal(u: &Expr, x: &Expr) -> Expr {
    let partner = |function: Func| {
        [
            (Func::Csc, Func::Sin),
            (Func::Sec, Func::Cos),
            (Func::Coth, Func::Tanh),
        ]
        .into_iter()
        .find(|pair| pair.0 == function)
    };
    tidy(
        &(1 / u.rewrite(&mut |node| {
            node.as_call()
                .and_then(|(function, angle)| Some(1 / call(partner(function)?.1, angle)))
        })),
        Tidy::In(x),
    )
}

/// The absolute value up to a constant factor, with no factor written with a leading minus.
fn magnitude(product: &Expr, x: &Expr) -> Expr {
    let upright = |factor: &Expr| match factor.base_and_exponent() {
        (base, exponent) if base.looks_negative() && exponent.is_integer() => pow(-base, exponent),
        _ => factor.clone(),
    };
    abs(mul(product
        .split_factors(x)
        .1
        .factors()
        .iter()
        .map(upright)
        .collect::<Vec<_>>()))
}
