//! Proofs that an expression is zero, with no sampling.
//!
//! The expression becomes a fraction in standard kernels, and radicals are lowered by their
//! relations. What is left of the numerator is a sum of unrelated monomials, whose coefficients
//! hold algebraic numbers, logarithms and angles. Each coefficient is then proved zero on its own.

use std::collections::BTreeMap;

use axiom_core::{Constant, Expr, Func, call, cos, mul, pow, sin};
use axiom_numeric::enclose;
use axiom_poly::{MPoly, Monomial, RatFun};

use super::algebraic::{self, is_algebraic};
use crate::kernels::{is_at_least_zero, standard_form};
use crate::roots::defining_relation;
use crate::{Ring, exact};

/// True only with a proof that `expr` is zero wherever it is defined. It is bounded only by the
/// caller's budget.
pub fn vanishes_in_normal_form(expr: &Expr) -> bool {
    let expr = &exact(expr);
    if expr.as_number().is_some() || expr.has_infinity() {
        return expr.is_zero();
    }
    if let Some(verdict) = expr
        .is_constant()
        .then(|| algebraic::vanishes(expr))
        .flatten()
    {
        return verdict;
    }

    let Some((mut ring, numerator)) = reduced_numerator(expr) else {
        return false;
    };
    if numerator.is_zero() {
        return true;
    }
    if numerator
        .variables()
        .iter()
        .all(|&index| ring.generators()[index].as_symbol().is_some())
    {
        return false;
    }
    if is_multiple_of_relation(&mut ring, &numerator) {
        return true;
    }
    if let Some(proved) = by_cases(&mut ring, &numerator) {
        return proved;
    }

    // Lowering a radical can bring its radicand's functions to the surface, so a second round may
    // be needed.
    let mut rest = ring.polynomial(&numerator);
    (0..2).any(|_| {
        let Some((ring, numerator)) = reduced_numerator(&standard_form(&rest)) else {
            return false;
        };
        rest = ring.polynomial(&numerator);
        coefficients_vanish(&ring, &numerator)
    })
}

fn reduced_numerator(expr: &Expr) -> Option<(Ring, MPoly)> {
    let mut ring = Ring::fitted(std::slice::from_ref(expr));
    let value = ring.convert(expr)?;
    let numerator = ring
        .reduce(&value.numerator().clone().into())?
        .numerator()
        .clone();
    Some((ring, numerator))
}

/// Whether the polynomial of some `rootof` divides the numerator.
fn is_multiple_of_relation(ring: &mut Ring, numerator: &MPoly) -> bool {
    let relations: Vec<Expr> = ring
        .generators()
        .iter()
        .filter_map(defining_relation)
        .collect();
    relations.iter().any(|relation| {
        ring.convert(relation).is_some_and(|relation| {
            !relation.is_zero()
                && numerator
                    .divide(&relation.numerator().primitive())
                    .is_some()
        })
    })
}

/// Splits on the first `sign`, `Heaviside` or `piecewise`, if there is one.
fn by_cases(ring: &mut Ring, numerator: &MPoly) -> Option<bool> {
    let expr = ring.polynomial(numerator);
    let mut generators = numerator
        .variables()
        .into_iter()
        .map(|index| ring.generators()[index].clone());
    let switch = generators.find(|generator| match generator.as_call() {
        Some((Func::Sign | Func::Heaviside, [argument])) => argument.is_real(),
        other => matches!(other, Some((Func::Piecewise, _))),
    })?;
    let (function, arguments) = switch.as_call()?;
    if function == Func::Piecewise {
        let branches = arguments
            .chunks(2)
            .filter_map(<[Expr]>::last)
            .filter(|value| !value.is_undefined());
        return Some({ branches }.all(|value| vanishes_in_normal_form(&expr.subs(&switch, value))));
    }

    let argument = &arguments[0];
    let case = |sign: i64| {
        let values = [
            (Func::Sign, sign.into()),
            (Func::Heaviside, sign.max(0).into()),
            (Func::Abs, argument * sign),
        ];
        expr.subs_all(&values.map(|(function, value)| (call(function, [argument]), value)))
    };
    let mut at_zero = || {
        let (rest, root): (RatFun, RatFun) = (ring.convert(&case(0))?, ring.convert(argument)?);
        rest.numerator()
            .divide(&Some(root.numerator().primitive()).filter(|root| !root.is_zero())?)
    };
    Some(
        [1, -1]
            .iter()
            .all(|&sign| vanishes_in_normal_form(&case(sign)))
            && (argument.is_nonzero() || at_zero().is_some()),
    )
}

/// Groups the terms by their part in the generators for which `is_inner` fails.
fn grouped(poly: &MPoly, is_inner: impl Fn(usize) -> bool) -> impl Iterator<Item = MPoly> {
    let mut groups = BTreeMap::<Monomial, Vec<_>>::new();
    for (monomial, coefficient) in poly.terms() {
        let part = |inner: bool| {
            Monomial::new(
                monomial
                    .exponents()
                    .iter()
                    .enumerate()
                    .map(|(at, &n)| if n > 0 && is_inner(at) == inner { n } else { 0 }),
            )
        };
        groups
            .entry(part(false))
            .or_default()
            .push((part(true), coefficient.clone()));
    }
    groups.into_values().map(MPoly::from_terms)
}

fn coefficients_vanish(ring: &Ring, numerator: &MPoly) -> bool {
    let generators = ring.generators();
    let algebraic: Vec<bool> = generators.iter().map(is_algebraic).collect();
    let is_logarithm = |index: usize| match generators[index].as_call() {
        Some((Func::Ln, [argument])) => argument.is_constant() || is_at_least_zero(argument),
        Some((Func::Asin | Func::Atan, [argument])) => argument.is_constant(),
        _ => generators[index].is(Constant::Pi),
    };
    let is_zero_number = |part: MPoly| algebraic::vanishes(&ring.polynomial(&part)) == Some(true);
    let logarithms: Vec<bool> = (0..generators.len()).map(is_logarithm).collect();
    grouped(numerator, |index| algebraic[index] || logarithms[index]).all(|group| {
        let is_linear = |index: usize| logarithms[index] || generators[index].is(Constant::I);
        grouped(&group, |index| algebraic[index]).all(is_zero_number)
            || grouped(&group, is_linear).all(|part| logarithms_cancel(ring, &part))
    })
}

/// A whole combination of logarithms and angles is zero if its exponential is 1 and it is real or
/// small.
fn logarithms_cancel(ring: &Ring, poly: &MPoly) -> bool {
    let sum = ring.polynomial(&poly.quo(&MPoly::term(poly.monomial_content(), poly.content())));
    sum.as_number().is_none()
        && [Expr::one(), Expr::i()].iter().any(|turn| {
            let sum = axiom_core::distribute(&(&sum * turn));
            let exponential = |term: &Expr| {
                let (multiple, factors) = term.coefficient_and_factors();
                let base = match factors {
                    [] => Expr::e(),
                    [logarithm] => logarithm.argument_of(Func::Ln)?.clone(),
                    [pi, unit] if pi.is(Constant::Pi) && unit.is(Constant::I) => Expr::int(-1),
                    [unit, angle]
                        if unit.is(Constant::I) && angle.argument_of(Func::Ln).is_none() =>
                    {
                        cos(angle) + unit * sin(angle)
                    }
                    _ => return None,
                };
                (multiple.abs() <= 10_000).then(|| pow(base, multiple))
            };

            let Some(factors) = sum
                .terms()
                .iter()
                .map(exponential)
                .collect::<Option<Vec<_>>>()
            else {
                return false;
            };
            let is_real = sum.terms().iter().all(|term| {
                term.as_number().is_some()
                    || term
                        .split_coefficient()
                        .1
                        .argument_of(Func::Ln)
                        .is_some_and(is_at_least_zero)
            });
            (is_real || enclose(&sum, 128).is_ok_and(|value| value.magnitude() < 1))
                && vanishes_in_normal_form(&(mul(factors) - 1))
        })
}
