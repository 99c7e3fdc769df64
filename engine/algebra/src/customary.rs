//! The forms in which people write a final answer.

use axiom_core::{Expr, Number, add, budget, expand, mul, pow, real_and_imaginary};

use crate::{Tidy, tidy};

/// How many more leaves than twice its own a number may get by being written in its parts.
const PARTS_ALLOWANCE: usize = 8;

/// A number with a complex sum inside a product or a power, as `a + b*i`. Any other stays as it is.
pub fn in_rectangular_form(number: &Expr) -> Expr {
    let is_complex_sum = |factor: &Expr| {
        let (base, exponent) = factor.base_and_exponent();
        base.is_sum() && exponent.as_i64().is_some() && base.contains(&Expr::i())
    };
    let has_product = |term: &Expr| term.factors().iter().any(is_complex_sum);
    if !number.is_constant()
        || number.has_inexact()
        || number.has_infinity()
        || !number.terms().iter().any(has_product)
    {
        return number.clone();
    }

    let in_parts = || {
        let (re, im) = real_and_imaginary(number)?;
        let [re, im] = [re, im].map(|part| tidy(&expand(&part), Tidy::Constant));
        Some(re + Expr::i() * im)
    };
    let is_short = |form: &Expr| form.leaves() <= 2 * number.leaves() + PARTS_ALLOWANCE;
    match budget::attempt(budget::TIDY_QUICKLY, in_parts) {
        Ok(Some(form)) if !form.is_undefined() && is_short(&form) => form,
        _ => number.clone(),
    }
}

/// Takes the denominators out of the sums in each term that is a fraction itself:
/// `16*(a/4 + 2*b)/65` becomes `4*(a + 8*b)/65`.
pub fn without_nested_fractions(expr: &Expr) -> Expr {
    let is_divisor = |factor: &Expr| factor.base_and_exponent().1.as_i64() == Some(-1);
    let cleared = |term: &Expr| {
        let (coefficient, factors) = term.coefficient_and_factors();
        if coefficient.is_integer() && !factors.iter().any(is_divisor) {
            return term.clone();
        }
        mul(term.factors().iter().flat_map(content_and_rest))
    };
    if !expr.any(&has_fractional_term) {
        return expr.clone();
    }
    add(expr.terms().iter().map(cleared))
}

fn has_fractional_term(sum: &Expr) -> bool {
    sum.is_sum()
        && sum
            .terms()
            .iter()
            .any(|term| !coefficient(term).is_integer())
}

fn coefficient(term: &Expr) -> Number {
    term.coefficient_and_factors().0.clone()
}

/// A sum with fractions, or its reciprocal, as a number and the same with integer coefficients.
fn content_and_rest(factor: &Expr) -> Vec<Expr> {
    let (base, exponent) = factor.base_and_exponent();
    let (Some(exponent @ (1 | -1)), true) = (exponent.as_i64(), has_fractional_term(base)) else {
        return vec![factor.clone()];
    };
    let coefficients: Vec<Number> = base.terms().iter().map(coefficient).collect();
    let size = coefficients
        .iter()
        .fold(Number::ZERO, |gcd, next| gcd.gcd(next));
    let sign = if coefficients.iter().all(Number::is_negative) {
        -1
    } else {
        1
    };
    let content = Expr::from(size) * sign;
    let rest = add(base.terms().iter().map(|term| term / &content));
    vec![pow(content, exponent), pow(rest, exponent)]
}
