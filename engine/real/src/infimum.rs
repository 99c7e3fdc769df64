//! The greatest lower bound of an algebraic function on a semialgebraic set.
//!
//! Whether `f < k` somewhere changes at one value of `k`. Projecting all the other variables leaves
//! polynomials in `k` that have it among their roots, and bisecting the roots finds it. For
//! `x + 1/x` with `x > 0` they include `k^2 - 4`; `f < 1` has no solution and `f < 3` has one, so the
//! bound is 2. The set need not be closed or bounded.

use axiom_core::{Expr, Facts, Func, call};

use crate::formula::Formula;
use crate::lemmas::Lemmas;
use crate::point::{Point, Root, sector_samples};
use crate::search::{Search, boundaries};
use crate::translate::Translator;

/// How low a function goes.
#[derive(Clone, Debug)]
pub enum Infimum {
    /// The set is empty.
    Infeasible,
    /// The bound, which may be `-inf`, is not a value of the function.
    Approached(Expr),
    /// The least value, and one point that has it.
    Attained(Expr, Vec<Expr>),
}

/// The infimum of `f` where the constraint holds. `None` unless both are algebraic, and hold only
/// the real `variables`.
pub fn infimum(f: &Expr, constraint: &Expr, variables: &[Expr]) -> Option<Infimum> {
    let (level, k) = (Expr::dummy("k", Facts::REAL), variables.len());
    let symbols = [variables, std::slice::from_ref(&level)].concat();
    let (mut translator, feasible) = Translator::translate(constraint, &symbols, Lemmas::Basic)?;
    let below = feasible.and(translator.condition(&call(Func::Less, [f, &level]))?);
    let reaching = feasible.and(translator.condition(&call(Func::Equal, [f, &level]))?);
    if !translator.is_exact || !translator.integers.is_empty() {
        return None;
    }

    let solve = |formula: &Formula, at: &Root| Search::default().solve(formula.and(at.condition()));
    let mut line = Point::default();
    let sections = line.sections(&boundaries(below.clone(), k), k);
    let samples = sector_samples(&sections);
    let first =
        samples.partition_point(|at| solve(&below, &Root::rational(k, at.clone())).is_none());
    if first == 0 {
        return Some(Infimum::Approached(-Expr::infinity()));
    }
    let Some(bound) = sections.get(first - 1).map(|section| &section.root) else {
        return Search::default()
            .solve(below)
            .is_none()
            .then_some(Infimum::Infeasible);
    };

    // This search shares nothing with the projection that proposed the bound.
    if solve(&below, bound).is_some() {
        return None;
    }
    line.push(bound.clone());
    let value = line.value(k)?;
    let Some(mut point) = solve(&reaching, bound) else {
        return Some(Infimum::Approached(value));
    };
    point.fill(0..k);
    let coordinates = (0..k).map(|variable| point.value(variable));
    Some(Infimum::Attained(
        value,
        coordinates.collect::<Option<_>>()?,
    ))
}
