//! Named forms of an expression that a user may ask for, as opposed to the shortest one.

use std::collections::BTreeMap;

use axiom_core::{
    Error, Expr, Func, Result, add, coefficients, cos, derivative, expand, linear_coefficients, ln,
    mul, notes, pow, sin, sqrt,
};

use crate::residues::agree_modulo_a_prime;
use crate::{
    Over, Ring, agree_at_samples, checked_call, combine_logarithms, complex_factor, factor,
    factor_list, linearize, normal, numerator_denominator, partial_fractions, polynomial_roots,
    simplify, split_logarithm,
};

fn not_rational(expr: &Expr, x: &Expr) -> Error {
    Error::bad_argument(format!("{expr} is not a quotient of polynomials in {x}"))
}

/// The factors over the rationals or the complex numbers, compared with the input.
pub fn checked_factors(expr: &Expr, is_complex: bool) -> Result<Expr> {
    let factored = if is_complex {
        complex_factor(expr)?
    } else {
        factor(expr)
    };
    if !agree_modulo_a_prime(expr, &factored).unwrap_or_else(|| agree_at_samples(expr, &factored)) {
        return Err(Error::unsolved("the factors failed their check"));
    }
    notes::checked("the product of the factors agrees with the input at sample points");
    Ok(factored)
}

/// Partial fractions with denominators that are irreducible over the rationals.
pub fn rational_partial_fractions(expr: &Expr, x: &Expr) -> Result<Expr> {
    partial_fractions(expr, x).ok_or_else(|| not_rational(expr, x))
}

/// Partial fractions with linear denominators.
pub fn complex_partial_fractions(expr: &Expr, x: &Expr) -> Result<Expr> {
    let split = rational_partial_fractions(expr, x)?;
    let terms = split.terms().iter().map(|term| principal_parts(term, x));
    Ok(add(terms.collect::<Result<Vec<_>>>()?))
}

/// A proper fraction as the sum of its principal parts, each from the Taylor series of the rest.
fn principal_parts(fraction: &Expr, x: &Expr) -> Result<Expr> {
    let (top, bottom) = numerator_denominator(fraction);
    let dense = coefficients(&bottom, x).ok_or_else(|| not_rational(fraction, x))?;
    let poles = polynomial_roots(&dense, Over::Complexes)?;
    if poles.is_empty() {
        return Ok(fraction.clone());
    }

    let mut terms = Vec::new();
    for (pole, multiplicity) in &poles {
        let others = poles
            .iter()
            .filter(|other| other.0 != *pole)
            .map(|(other, count)| pow(x - other, i64::from(*count)));
        let mut rest = &top / &dense[dense.len() - 1] / mul(others);
        for order in 0..i64::from(*multiplicity) {
            terms.push(
                normal(&rest.subs(x, pole)) * pow(x - pole, order - i64::from(*multiplicity)),
            );
            rest = derivative(&rest, x)? / (order + 1);
        }
    }
    Ok(add(terms))
}

/// A polynomial plus a proper fraction.
pub fn proper_fraction(expr: &Expr, x: &Expr) -> Result<Expr> {
    let mut ring = Ring::with_generators([x.clone()]);
    let value = ring.convert(expr).ok_or_else(|| not_rational(expr, x))?;
    let whole = value
        .numerator()
        .to_poly(0)
        .quo(&value.denominator().to_poly(0))
        .to_ratfun(0);
    Ok(ring.expr(&whole) + ring.expr(&(value - whole)))
}

/// Gathers the terms that have the same factors in `x`.
pub fn collect(expr: &Expr, x: &Expr) -> Expr {
    let mut groups = BTreeMap::<Expr, Vec<Expr>>::new();
    for term in expand(expr).terms() {
        let (coefficient, varying) = term.split_factors(x);
        groups.entry(varying).or_default().push(coefficient);
    }
    add(groups
        .into_iter()
        .map(|(varying, coefficients)| varying * add(coefficients)))
}

/// A quadratic as `a*(x + h)^2 + k`.
pub fn complete_square(expr: &Expr, x: &Expr) -> Result<Expr> {
    match coefficients(expr, x).as_deref() {
        Some([c, b, a]) => {
            Ok(a * pow(x + normal(&(b / (2 * a))), 2) + normal(&(c - b * b / (4 * a))))
        }
        _ => Err(Error::bad_argument(format!(
            "{expr} is not a quadratic in {x}"
        ))),
    }
}

/// Writes each `a*cos(t) + b*sin(t)` as one cosine with an amplitude and a phase.
pub fn amplitude_and_phase(expr: &Expr) -> Expr {
    let mut total = linearize(expr);
    for sine in total.find_all(|node| node.argument_of(Func::Sin).is_some()) {
        if let Some(joined) = join_harmonic(&total, &sine.children()[0]) {
            total = joined;
        }
    }
    total
}

fn join_harmonic(total: &Expr, angle: &Expr) -> Option<Expr> {
    let (rest, b) = linear_coefficients(total, &sin(angle))?;
    let (rest, a) = linear_coefficients(&rest, &cos(angle))?;
    if !a.is_real() || !b.is_real() {
        return None;
    }
    let phase = checked_call(Func::Atan2, &[b.clone(), a.clone()]).ok()?;
    Some(rest + simplify(&sqrt(&a * &a + &b * &b)) * cos(angle - phase))
}

fn note_positive(argument: &Expr) {
    if !argument.is_positive() {
        notes::condition(argument.positive());
    }
}

/// Joins logarithms, and notes that their arguments are taken to be positive.
pub fn join_logarithms(expr: &Expr) -> Expr {
    for logarithm in expr.find_all(|node| node.argument_of(Func::Ln).is_some()) {
        note_positive(&logarithm.children()[0]);
    }
    combine_logarithms(expr, true)
}

/// Splits the logarithms of products, and notes that the factors are taken to be positive.
pub fn split_logarithms(expr: &Expr) -> Expr {
    let logarithm = |(factor, times): &(Expr, i64)| {
        let (base, exponent) = factor.base_and_exponent();
        note_positive(base);
        exponent * *times * ln(base)
    };
    expr.rewrite(&mut |node| {
        let (unit, factors) = factor_list(node.argument_of(Func::Ln)?);
        unit.is_positive()
            .then(|| add(factors.iter().map(logarithm)) + split_logarithm(&unit.into()))
    })
}
