//! The integers among the real solutions.
//!
//! A family with the rational step `p/q` is back on the same places modulo 1 after `q` steps, so
//! `q` of its members decide it: `3*n/2` holds the integers `3*n`, and `6*n + 3/2` holds none.

use axiom_algebra::{checked_call, decide};
use axiom_core::{Error, Expr, Func, Number, Result, linear_coefficients};

use crate::Span;
use crate::truth::is_root;

/// A longer run of integers is not listed.
const MOST_LISTED: i64 = 10_000;

fn floor(value: &Expr) -> Result<Expr> {
    checked_call(Func::Floor, std::slice::from_ref(value))
}

/// Whether a constant is an integer.
pub(crate) fn is_whole(value: &Expr) -> Result<bool> {
    is_root(&(value - floor(value)?))
}

/// The integers in some spans, if they are few.
pub(crate) fn whole_members(spans: &[Span]) -> Option<Vec<Expr>> {
    let mut members = Vec::new();
    for span in spans {
        let [low, high] = [&span.low, &span.high].map(|end| floor(end).ok()?.as_i64());
        let (low, high) = (low?, high?);
        if high.checked_sub(low)? >= MOST_LISTED {
            return None;
        }
        for value in (low..=high).map(Expr::int) {
            if decide(&span.condition(&value))? {
                members.push(value);
            }
        }
    }
    Some(members)
}

/// The integers in spans that repeat with `index`, as numbers and as families in the same index.
pub(crate) fn whole_families(spans: &[Span], index: &Expr) -> Result<Vec<Expr>> {
    let mut members = Vec::new();
    for span in spans {
        members.extend(whole_family(span, index).ok_or_else(|| {
            Error::unsolved("could not decide which of the real solutions are integers")
                .with_hint("bound the unknown")
        })?);
    }
    Ok(members)
}

fn whole_family(span: &Span, index: &Expr) -> Option<Vec<Expr>> {
    if span.low.is_free_of(index) {
        return whole_members(std::slice::from_ref(span));
    }
    let (start, step) = linear_coefficients(&span.low, index)?;
    let Some(step) = step.as_number() else {
        return lone_integer(&start, &step).filter(|_| span.is_point());
    };

    let (stride, count) = step
        .abs()
        .small()
        .filter(|(_, count)| *count < MOST_LISTED)?;
    let copy = |turn: i64| span.map(|end| end.subs(index, &turn.into()));
    let members = whole_members(&(0..count).map(copy).collect::<Vec<_>>())?;
    let family = |member: &Expr| Some(index * stride + member.as_i64()?.rem_euclid(stride));
    members.iter().map(family).collect()
}

/// The integers among `start + step*n` for a step that is known to be irrational. Its multiples
/// must cancel the irrational part of the start, which at most one of them does.
fn lone_integer(start: &Expr, step: &Expr) -> Option<Vec<Expr>> {
    let (_, unit) = step.split_coefficient();
    let (base, exponent) = unit.base_and_exponent();
    // Powers of pi and e are transcendental, and a canonical radical of a number is not rational.
    let is_irrational = exponent.as_number().is_some()
        && (*base == Expr::pi() || *base == Expr::e() || base.as_number().is_some());
    if !is_irrational {
        return None;
    }

    let (mut rational, mut turns) = (Number::ZERO, Number::ZERO);
    for term in axiom_core::distribute(start).terms() {
        match term.as_number() {
            Some(number) => rational = number.clone(),
            None => turns = turns + (term / step).as_number()?,
        }
    }
    if rational.is_integer() && turns.is_integer() {
        Some(vec![rational.into()])
    } else {
        Some(Vec::new())
    }
}
