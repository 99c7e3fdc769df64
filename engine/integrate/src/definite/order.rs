//! The sign test, tried on the forms in which bounds and poles usually show their order.

use std::cmp::Ordering;

use axiom_algebra::factor;
use axiom_core::{Expr, Facts, Func, expand, notes};

/// The expression as it is, factored, and with each variable that has a lower bound written as that
/// plus a positive excess.
fn forms(expr: &Expr) -> impl Iterator<Item = Expr> {
    let shifted = |expr: Expr, assumption: &Expr| match assumption.as_call() {
        Some((Func::Less, [lower, variable]))
            if variable.as_symbol().is_some() && lower.is_free_of(variable) =>
        {
            expr.subs(variable, &(lower + Expr::dummy("excess", Facts::POSITIVE)))
        }
        _ => expr,
    };
    let count = if expr.is_constant() || expr.has_infinity() {
        1
    } else {
        3
    };
    (0..count).map(move |form| match form {
        0 => expr.clone(),
        1 => factor(expr),
        _ => expand(&notes::assumptions().iter().fold(expr.clone(), shifted)),
    })
}

pub(super) fn sign(expr: &Expr) -> Option<Ordering> {
    forms(expr).find_map(|form| axiom_algebra::sign(&form))
}

pub(super) fn is_nonnegative(expr: &Expr) -> bool {
    forms(expr).any(|form| axiom_algebra::is_nonnegative(&form))
}

pub(super) fn compare(a: &Expr, b: &Expr) -> Option<Ordering> {
    if a == b {
        Some(Ordering::Equal)
    } else {
        sign(&(a - b))
    }
}
