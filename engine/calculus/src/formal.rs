//! Formal steps that the methods share. They ignore signs and branches, so results need a check.

use axiom_algebra::{factor_list, is_zero, simplify};
use axiom_core::{
    Expr, Func, Number, add, call, derivative, exp, expand, ln, mul, notes, pow, real_and_imaginary,
};

/// True only if `expr` is proved to be zero.
pub(crate) fn vanishes(expr: &Expr) -> bool {
    is_zero(expr) == Some(true)
}

/// The derivative, with no notes.
pub(crate) fn slope(expr: &Expr, x: &Expr) -> Option<Expr> {
    notes::quietly(|| derivative(expr, x).ok())
}

/// An antiderivative, with no notes.
pub(crate) fn integral(expr: &Expr, x: &Expr) -> Option<Expr> {
    if expr.is_free_of(x) {
        Some(expr * x)
    } else {
        notes::quietly(|| axiom_integrate::antiderivative(expr, x).ok())
    }
}

/// Drops every `abs`, which changes a solution only by a sign on each interval.
pub(crate) fn without_abs(expr: &Expr) -> Expr {
    expr.rewrite(&mut |node| node.argument_of(Func::Abs).cloned())
}

/// `exp(exponent)` up to a sign, with logarithms turned into powers.
pub(crate) fn exponential(exponent: &Expr) -> Expr {
    let exponent = without_abs(exponent).rewrite(&mut |node| match node.argument_of(Func::Atanh) {
        Some(u) => Some((ln(1 + u) - ln(1 - u)) / 2),
        None => axiom_algebra::as_logarithms(node).map(|form| without_abs(&form)),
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
pub(crate) fn exp_of_integral(rate: &Expr, x: &Expr) -> Option<Expr> {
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
    if expr.contains(&Expr::i())
        && let Some((real, _)) = real_and_imaginary(expr)
    {
        return expand(&real);
    }
    expr.clone()
}

/// The condition that all of `exprs` are zero.
pub(crate) fn all_zero(exprs: impl IntoIterator<Item = Expr>) -> Expr {
    call(
        Func::And,
        exprs
            .into_iter()
            .map(|expr| call(Func::Equal, [expr, Expr::zero()])),
    )
}

/// Each variable with its value, as `subs_all` takes them.
pub(crate) fn paired(variables: &[Expr], values: &[Expr]) -> Vec<(Expr, Expr)> {
    variables
        .iter()
        .cloned()
        .zip(values.iter().cloned())
        .collect()
}

/// The sum of the products of corresponding members.
pub(crate) fn combination(weights: &[Expr], parts: &[Expr]) -> Expr {
    add(weights
        .iter()
        .zip(parts)
        .map(|(weight, part)| weight * part))
}

/// The polynomial in `x` with these coefficients, the constant term first.
pub(crate) fn polynomial(coefficients: &[Expr], x: &Expr) -> Expr {
    add(coefficients
        .iter()
        .zip(0i64..)
        .map(|(coefficient, degree)| coefficient * pow(x, degree)))
}

/// The sum of what `method` gives for each part, unless it fails on one.
pub(crate) fn try_sum<T>(
    parts: impl IntoIterator<Item = T>,
    method: impl FnMut(T) -> Option<Expr>,
) -> Option<Expr> {
    parts
        .into_iter()
        .map(method)
        .collect::<Option<Vec<_>>>()
        .map(add)
}

/// The largest size of a number in `expr`, rounded up. It is at least 1.
pub(crate) fn largest_number(expr: &Expr) -> Number {
    let mut largest = Number::ONE;
    expr.walk(&mut |node| {
        if let Some(number) = node.as_number() {
            largest = largest.clone().max(number.abs().ceil());
        }
    });
    largest
}
