//! Rational normal forms: one fraction, irreducible factors, partial fractions.

use axiom_core::{Expr, Func, Kind, Number, add, budget, call, mul, notes, pow};
use axiom_poly::{MPoly, Poly, RatFun};

use crate::Ring;

fn division_by_zero() -> Expr {
    Expr::undefined("division by zero")
}

/// Applies `change` to the arguments of the functions and radicals that are the generators of
/// `expr`.
pub(crate) fn map_kernel_arguments(expr: &Expr, change: &mut impl FnMut(&Expr) -> Expr) -> Expr {
    match expr.kind() {
        Kind::Sum(_) | Kind::Product(_) => {
            expr.map_children(|child| map_kernel_arguments(child, change))
        }
        Kind::Power([_, exponent]) if exponent.as_i64().is_some() => {
            expr.map_children(|child| map_kernel_arguments(child, change))
        }
        _ => expr.map_children(change),
    }
}

/// In lowest terms, with constant radicals reduced and out of the denominator.
fn reduced(expr: &Expr) -> Option<(Ring, RatFun)> {
    let mut ring = Ring::fitted(std::slice::from_ref(expr));
    let value = ring.convert(expr)?;
    let rationalized = budget::attempt(budget::RATIONALIZE, || {
        ring.rationalize(&value, Expr::is_constant)
    });
    let value = rationalized.unwrap_or_else(|_| ring.reduce(&value))?;
    Some((ring, value))
}

fn is_opaque(expr: &Expr) -> bool {
    expr.has_infinity() || expr.is_condition() || expr.is_undefined()
}

/// One fraction in lowest terms, with both parts multiplied out. Arguments of functions are left as
/// they are.
pub fn normal(expr: &Expr) -> Expr {
    match expr.kind() {
        Kind::Sum(_) | Kind::Product(_) | Kind::Power(_) if !is_opaque(expr) => {
            reduced(expr).map_or_else(division_by_zero, |(ring, value)| ring.expr(&value))
        }
        _ => expr.clone(),
    }
}

/// The parts of the fraction in lowest terms, multiplied out. Radicals stay in the part that has
/// them.
pub fn numerator_denominator(expr: &Expr) -> (Expr, Expr) {
    let mut ring = Ring::fitted(std::slice::from_ref(expr));
    match ring.convert(expr) {
        Some(value) => (
            ring.polynomial(value.numerator()),
            ring.polynomial(value.denominator()),
        ),
        None => (
            if is_opaque(expr) {
                expr.clone()
            } else {
                division_by_zero()
            },
            Expr::one(),
        ),
    }
}

/// The rational unit and the irreducible factors over the rationals. Those of the denominator have
/// negative multiplicities. Functions, radicals and `i` count as variables.
pub fn factor_list(expr: &Expr) -> (Number, Vec<(Expr, i64)>) {
    let mut ring = Ring::fitted(std::slice::from_ref(expr));
    let (mut unit, mut found) = (Number::ONE, Vec::<(Expr, i64)>::new());
    // A product is factored piece by piece, so that (x + 1)^1000 is never multiplied out.
    for piece in expr.factors() {
        let whole_power = piece
            .as_power()
            .and_then(|(base, exponent)| Some((base, exponent.as_i64()?)));
        let (base, count) = whole_power.unwrap_or((piece, 1));
        let value = ring.convert(base).and_then(|value| ring.reduce(&value));
        let Some(value) = value.filter(|value| count > 0 || !value.is_zero()) else {
            return (
                Number::ONE,
                vec![(
                    if is_opaque(expr) {
                        expr.clone()
                    } else {
                        division_by_zero()
                    },
                    1,
                )],
            );
        };

        let (own_unit, factors) = ring.factor_list(&value);
        unit = unit * own_unit.pow(count);
        for (factor, times) in factors {
            match found.iter_mut().find(|(known, _)| *known == factor) {
                Some((_, total)) => *total = total.saturating_add(times.saturating_mul(count)),
                None => found.push((factor, times.saturating_mul(count))),
            }
        }
    }
    found.retain(|(_, times)| *times != 0 && !unit.is_zero());
    (unit, found)
}

/// The product of the irreducible factors over the rationals.
pub fn factor(expr: &Expr) -> Expr {
    let (unit, factors) = factor_list(expr);
    mul(factors
        .iter()
        .map(|(factor, times)| pow(factor, *times))
        .chain([unit.into()]))
}

/// The polynomial part, and for each irreducible factor `q` of the denominator the numerators over
/// `q`, `q^2`, …
pub type Decomposition = (Poly<RatFun>, Vec<(MPoly, Vec<Poly<RatFun>>)>);

/// Partial fractions in `variable` over the field of the other variables.
pub fn decompose(value: &RatFun, variable: usize) -> Decomposition {
    let (numerator, denominator) = (
        value.numerator().to_poly(variable),
        value.denominator().to_poly(variable),
    );
    let (whole, proper) = numerator.div_rem(&denominator);
    let factors = value
        .denominator()
        .factor()
        .1
        .into_iter()
        .filter(|(factor, _)| factor.degree(variable) > 0);

    let parts = factors.map(|(factor, times)| {
        let (base, cofactor) = (
            factor.to_poly(variable),
            value
                .denominator()
                .quo(&factor.pow(times))
                .to_poly(variable),
        );
        let inverse = cofactor
            .inverse_modulo(&base)
            .expect("different irreducible factors are coprime");
        // The digits of proper/cofactor in base q, lowest first.
        let mut rest = proper.clone();
        let digits = (0..times).map(|_| {
            let digit = (rest.rem(&base) * &inverse).rem(&base);
            rest = (&rest - &digit * &cofactor).quo(&base);
            digit
        });
        let mut numerators: Vec<_> = digits.collect();
        numerators.reverse();
        (factor, numerators)
    });
    (whole, parts.collect())
}

/// Partial fractions over the rationals and the other variables. `None` if `expr` is not rational
/// in `variable`.
pub fn partial_fractions(expr: &Expr, variable: &Expr) -> Option<Expr> {
    let mut ring = Ring::in_variable(variable);
    let value = ring.rational(expr)?;
    // Reducing could spoil the factors that the input shows, as in (x - sqrt(2))^2, so only the
    // results are reduced.
    let (whole, parts) = decompose(&value, 0);
    let mut terms = vec![ring.expr(&whole.to_ratfun(0))];
    for (factor, numerators) in parts {
        for (numerator, power) in numerators.iter().zip(1i64..) {
            let numerator = ring.rationalize(&numerator.to_ratfun(0), Expr::is_constant)?;
            let content =
                numerator.numerator().content_in(0) * numerator.numerator().content().sign() as i64;
            if !content.is_zero() {
                let rest = ring.polynomial(&numerator.numerator().quo(&content));
                let scale = ring.factored(&RatFun::new(content, numerator.denominator().clone()));
                terms.push(mul([scale, rest, pow(ring.polynomial(&factor), -power)]));
            }
        }
    }
    Some(add(terms))
}

/// What must not vanish for `expr` not to, as one condition for each irreducible factor that may.
pub fn nonzero_conditions(expr: &Expr) -> Vec<Expr> {
    let factors = factor_list(expr)
        .1
        .into_iter()
        .filter(|(factor, times)| *times > 0 && !factor.is_constant());
    let conditions = factors.map(|(factor, _)| call(Func::NotEqual, [factor, Expr::zero()]));
    conditions
        .filter(|condition| crate::decide(condition).is_none())
        .collect()
}

/// Notes that an answer is the generic one, which takes for granted that `expr` is not zero.
pub fn note_nonzero(expr: &Expr) {
    for condition in nonzero_conditions(expr) {
        notes::condition(condition);
    }
}
