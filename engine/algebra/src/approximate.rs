//! Numbers that are shown as decimals. They stay exact inside, so later arithmetic loses nothing.

use axiom_core::{Error, Expr, Func, Kind, Result, add, call, mul, pow};
use axiom_numeric::Failure;

use crate::is_zero;

/// Marks the constants of `expr` to be shown with `digits` digits; zero means the request's
/// precision.
pub fn approximate(expr: &Expr, digits: u32) -> Expr {
    let mark = |part: &Expr| approximate(part, digits);
    let split = |parts: &[Expr], join: fn(Vec<Expr>) -> Expr| {
        let (constant, varying): (Vec<_>, Vec<_>) =
            parts.iter().cloned().partition(Expr::is_constant);
        let constant = join(constant);
        let constant = if constant.as_i64().is_some() {
            constant
        } else {
            mark(&constant)
        };
        join(varying.iter().map(mark).chain([constant]).collect())
    };

    match expr.kind() {
        _ if expr.is_constant() => call(Func::Approx, [exact(expr), Expr::int(digits.into())]),
        Kind::Sum(terms) => split(terms, add),
        Kind::Product(factors) => split(factors, mul),
        Kind::Power([base, exponent]) if exponent.as_number().is_some() => {
            pow(mark(base), exponent)
        }
        _ => expr.map_children(|child| {
            if child.as_i64().is_some() || *child == Expr::e() {
                child.clone()
            } else {
                mark(child)
            }
        }),
    }
}

/// Removes the marks of [`approximate`].
pub fn exact(expr: &Expr) -> Expr {
    match expr.as_call() {
        _ if !expr.has_inexact() => expr.clone(),
        Some((Func::Approx, parts)) => exact(&parts[0]),
        _ => expr.map_children(exact),
    }
}

/// A constant to `digits` significant digits, every one right.
pub fn decimal(expr: &Expr, digits: u32) -> Result<String> {
    let expr = exact(expr);
    let attempt = match axiom_numeric::decimal(&expr, digits, 200) {
        Err(Failure::Unclear) if is_zero(&expr) == Some(true) => Ok("0".into()),
        Err(Failure::Unclear) => axiom_numeric::decimal(&expr, digits, 60_000),
        other => other,
    };
    attempt.map_err(|failure| match failure {
        Failure::Unsupported => {
            Error::unsolved(format!("no method reaches {digits} digits of this number"))
        }
        _ => Error::unsolved(
            "the digits of this number could not be fixed: it may be zero, \
             or too large or small to hold",
        ),
    })
}
