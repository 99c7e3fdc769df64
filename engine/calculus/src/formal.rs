//! Formal steps that the methods share. They ignore signs and branches, so results need a check.

use axiom_algebra::{factor_list, is_zero, simplify};
use axiom_core::{Expr, Func, Number, derivative, exp, expand, mul, notes, pow};

pub(crate) fn vanishes(expr: &Expr) -> bool {
    is_zero(expr) == Some(true)
}

pub(crate) fn slope(expr: &Expr, x: &Expr) -> Option<Expr> {
    notes::quietly(|| derivative(expr, x).ok())
}

pub(crate) fn integral(expr: &Expr, x: &Expr) -> Option<Expr> {
    if expr.is_free_of(x) {
        Some(expr * x)
    } else {
        notes::quietly(|| axiom_integrate::antiderivative(expr, x).ok())
    }
}

pub(crate) fn without_bars(expr: &Expr) -> Expr {
    expr.rewrite(&mut |node| node.argument_of(Func::Abs).cloned())
}

/// `exp(exponent)` up to a sign, with logarithms turned into powers.
pub(crate) fn exponential(exponent: &Expr) -> Expr {
    let exponent =
        without_bars(exponent).rewrite(&mut |node| match node.argument_of(Func::Atanh) {
            Some(u) => Some((axiom_core::ln(1 + u) - axiom_core::ln(1 - u)) / 2),
            None => axiom_algebra::as_logarithms(node).map(|form| without_bars(&form)),
        });
    mul(expand(&exponent).terms().iter().map(|term| {
        let mut logarithms = term
            .factors()
            .iter()
            .filter(|factor| factor.argument_of(Func::Ln).is_some());
        let logarithm = logarithms
            .clone()
            .find(|factor| !factor.is_constant())
            .or_else(|| logarithms.next());
        logarithm.map_or_else(
            || exp(term),
            |logarithm| pow(&logarithm.children()[0], term / logarithm),
        )
    }))
}

/// `exp` of an antiderivative.
pub(crate) fn growth(rate: &Expr, x: &Expr) -> Option<Expr> {
    Some(exponential(&integral(rate, x)?))
}

/// The expression without `variables`, if it does not depend on them.
pub(crate) fn independent_of(expr: &Expr, variables: &[&Expr]) -> Option<Expr> {
    let is_free = |form: &Expr| variables.iter().all(|variable| form.is_free_of(variable));
    if is_free(expr) || expr.is_undefined() {
        return expr.clone().defined().ok();
    }
    let is_flat = |variable: &&Expr| slope(expr, variable).is_some_and(|slope| vanishes(&slope));
    variables
        .iter()
        .all(is_flat)
        .then(|| simplify(expr))
        .filter(is_free)
}

/// A square root of either sign, with squares taken out.
pub(crate) fn square_root(expr: &Expr) -> Expr {
    let (unit, factors) = factor_list(expr);
    let inside = mul(factors
        .iter()
        .map(|(factor, times)| pow(factor, times.rem_euclid(2))))
        * unit.sign() as i64;
    let outside = mul(factors
        .iter()
        .map(|(factor, times)| pow(factor, times.div_euclid(2))));
    outside * pow(unit.abs(), Number::HALF) * pow(expand(&inside), Number::HALF)
}

/// Free constants `c1`, `c2`, …, skipping names that `exprs` use.
pub(crate) fn free_constants(count: usize, exprs: &[Expr]) -> Vec<Expr> {
    let taken: Vec<String> = exprs
        .iter()
        .flat_map(Expr::symbols)
        .map(|symbol| symbol.to_string())
        .collect();
    let names = (1..)
        .map(|serial| format!("c{serial}"))
        .filter(|name| !taken.contains(name));
    names.take(count).map(|name| Expr::symbol(&name)).collect()
}

/// The real part of an expression that is known to be real.
pub(crate) fn real_form(expr: &Expr) -> Expr {
    let parts = expr
        .any(&|node| *node == Expr::i())
        .then(|| axiom_core::real_and_imaginary(expr))
        .flatten();
    parts.map_or_else(|| expr.clone(), |(real, _)| expand(&real))
}
