//! Limits, series and residues.

use axiom_algebra::compare;
use axiom_core::{Condition, Error, Expr, Facts, Result};
use axiom_series::{Side, checked_taylor, isolated_residue, limit_in_domain};

use super::doit;
use crate::bridge::{Bridge, generic, guarded};
use crate::rewrite::{factor, shortest};
use crate::term::{Constant, Head, Term, add, pow};

/// The limit from the side that `direction` names: `+`, `-` or `+-`.
pub fn limit(body: &Term, x: &Term, point: &Term, direction: &str) -> axiom_script::Result<Term> {
    let one_sided =
        |side| -> axiom_script::Result<Term> { Ok(one_sided(&doit(body)?, x, point, side)?) };
    match direction {
        "+" => one_sided(Side::Right),
        "-" => one_sided(Side::Left),
        "+-" => match (one_sided(Side::Left)?, one_sided(Side::Right)?) {
            (left, right) if left == right || (&left - &right).vanishes() == Some(true) => {
                Ok(right)
            }
            (left, right) if left.is_infinity() && right.is_infinity() => {
                Ok(Constant::ComplexInfinity.into())
            }
            (left, right) => Err(axiom_script::Exception::value_error(format!(
                "The limit does not exist since left hand limit = {left} \
                 and right hand limit = {right}"
            ))),
        },
        _ => Err(axiom_script::Exception::value_error(
            "direction must be one of '+', '-' or '+-'",
        )),
    }
}

/// The limit from one side, which must not depend on the signs of the symbols.
pub fn one_sided(body: &Term, x: &Term, point: &Term, side: Side) -> Result<Term> {
    if !body.has(x) {
        return Ok(body.clone());
    }
    let mut bridge = Bridge::analytic();
    let is_sequence = x.is_integer() && point.is_infinity();
    let variable = bridge.assume(
        x,
        if is_sequence {
            Facts::INTEGER
        } else {
            Facts::REAL
        },
    );
    let (expr, point) = (
        bridge.lower(body).defined()?,
        bridge.lower(point).defined()?,
    );
    bridge.require_visible(std::slice::from_ref(x))?;

    let (value, when) = guarded(|| limit_in_domain(&expr, &variable, &point, side))?;
    let value = bridge.answer(&value)?;
    if value.any(&Term::is_infinity) || point.is_infinite() {
        require_generic(&when)?;
    }
    super::integrals::warn_of(
        &when
            .into_iter()
            .filter(|condition| !condition.is_exception())
            .collect::<Vec<_>>(),
    );
    Ok(value)
}

fn require_generic(when: &[Condition]) -> Result<()> {
    match when
        .iter()
        .find(|condition| condition.is_shown() && !condition.is_exception())
    {
        Some(condition) => Err(Error::unsolved(format!(
            "the result depends on whether {condition}"
        ))
        .with_hint("declare the symbols with assumptions, such as positive=True")),
        None => Ok(()),
    }
}

/// The terms of the series below the power `order`, then its remainder.
pub fn series(body: &Term, x: &Term, point: &Term, order: i64, is_from_left: bool) -> Result<Term> {
    if !body.has(x) {
        return Ok(body.clone());
    }
    // The engine expands in a small positive `t`, which is `sign*base`.
    let (base, sign) = match point.is_infinity() {
        true => (pow(x, -1), if point.is_negative_number() { -1 } else { 1 }),
        false => (x - point, if is_from_left { -1 } else { 1 }),
    };
    let t = Term::dummy("t", Facts::POSITIVE);
    let near = if point.is_infinity() {
        pow(&t * sign, -1)
    } else {
        point + &t * sign
    };
    let mut bridge = Bridge::analytic();
    let (variable, expr) = (
        bridge.lower(&t),
        bridge.lower(&body.subs(x, &near)).defined()?,
    );
    bridge.require_visible(std::slice::from_ref(&t))?;
    // At zero the engine needs both sides to agree. At infinity there is only one.
    let inverted = || expr.subs(&variable, &axiom_core::pow(&variable, -1));
    let found =
        generic(|| checked_taylor(&expr, &variable, &0.into(), order)).or_else(|error| {
            generic(|| checked_taylor(&inverted(), &variable, &Expr::infinity(), order))
                .ok()
                .filter(|found| {
                    found
                        .terms
                        .iter()
                        .all(|(_, coefficient)| coefficient.is_free_of(&variable))
                })
                .ok_or(error)
        })?;

    let mut terms = Vec::new();
    let mut is_exact = found.order.is_none();
    for (exponent, coefficient) in &found.terms {
        match compare(exponent, &order.into()) {
            Some(place) if place.is_lt() => {
                let coefficient = bridge.answer(coefficient)?;
                let term = shortest(
                    coefficient.clone(),
                    factor(&coefficient, &[])
                        .ok()
                        .filter(|_| !coefficient.is_constant()),
                ) * pow(&t, bridge.lift(exponent)?);
                terms.push(term.subs(&t, &(&base * sign)));
            }
            Some(_) => is_exact = false,
            None => {
                return Err(Error::unsolved(
                    "the order of a term of the series is not known",
                ));
            }
        }
    }
    if !is_exact {
        terms.push(Term::raw(
            Head::Order,
            vec![pow(base, order), x.clone(), point.clone()],
        ));
    }
    Ok(add(terms))
}

/// The coefficient of `1/(z - point)`.
pub fn residue(body: &Term, z: &Term, point: &Term) -> Result<Term> {
    let mut bridge = Bridge::new();
    let (variable, expr, point) = (
        bridge.assume(z, Facts::COMPLEX),
        bridge.lower(body),
        bridge.lower(point),
    );
    bridge.require_visible(std::slice::from_ref(z))?;
    bridge.answer(&generic(|| isolated_residue(&expr, &variable, &point))?)
}
