//! Eliminates a variable that appears linearly.
//!
//! An equation `c*x + d = 0` gives `x = -d/c`, or else `c = d = 0`. If `x` is only in inequalities,
//! with numbers as coefficients, it has a value just if each lower bound is below each upper bound
//! (Fourier and Motzkin).

use std::cmp::Ordering;

use axiom_poly::MPoly;

use super::system::System;
use super::{Search, give_up};
use crate::formula::{Atom, Formula, Signs};
use crate::point::Point;
use crate::polynomials::reductum;
use crate::record::Step;

const MOST_PAIRS_OF_BOUNDS: usize = 400;

/// An equation, and a variable that it holds linearly.
#[derive(Clone, Copy)]
pub(super) struct Substitution<'a> {
    equation: &'a MPoly,
    variable: usize,
}

impl Substitution<'_> {
    pub fn fixes_a_number(&self) -> bool {
        self.equation.variables().len() == 1
    }
}

fn has_constant_slope(poly: &MPoly, variable: usize) -> bool {
    match poly.degree(variable) {
        0 => true,
        1 => poly.leading_coefficient(variable).is_constant(),
        _ => false,
    }
}

impl Search {
    /// The cheapest substitution. The equation of a radical is better kept, unless solving it
    /// leaves the other equations as simple as they are.
    pub(super) fn substitution<'a>(&self, system: &'a System) -> Option<Substitution<'a>> {
        let equations = system.equations();
        let mut candidates = Vec::new();
        for &equation in &equations {
            let others = || equations.iter().filter(|other| **other != equation);
            let is_private = |x: usize| others().all(|other| other.degree(x) == 0);
            let variables = equation.variables();
            let is_radical = (variables.iter()).any(|&x| equation.degree(x) > 1 && is_private(x));

            for variable in variables {
                let is_harmless = !is_radical
                    || is_private(variable)
                    || equations.iter().all(|p| has_constant_slope(p, variable));
                if equation.degree(variable) == 1 && is_harmless && !self.is_parameter(variable) {
                    candidates.push(Substitution { equation, variable });
                }
            }
        }

        let polys = system.formula.polynomials();
        candidates.into_iter().min_by_key(|candidate| {
            let Substitution { equation, variable } = *candidate;
            let degree = polys.iter().map(|poly| poly.degree(variable)).max();
            (
                !candidate.fixes_a_number(),
                equation.leading_coefficient(variable).total_degree(),
                equation.total_degree(),
                degree,
                usize::MAX - variable,
            )
        })
    }

    pub(super) fn substitute(&mut self, system: &System, found: Substitution) -> Option<Point> {
        let Substitution { equation, variable } = found;
        let slope = equation.leading_coefficient(variable);
        let rest = reductum(equation, variable);
        if !found.fixes_a_number() {
            self.record.add(Step::Substitution(variable));
        }

        let others = system.replacing(equation, Formula::TRUE);
        let generic = others.substitute(variable, &-&rest, &slope);
        if let Some(point) = self.solve(generic.and(Formula::sign(&slope, Signs::NONZERO))) {
            return Some(extended(
                point,
                variable,
                Formula::sign(equation, Signs::ZERO),
            ));
        }
        if slope.is_constant() {
            return None;
        }
        let vanishing = [slope, rest].map(|part| Formula::sign(&part, Signs::ZERO));
        self.solve(others.and(Formula::all(vanishing)))
    }

    /// The variable that is cheapest to eliminate by comparing its bounds.
    pub(super) fn bounded_linearly(&self, system: &System) -> Option<usize> {
        let pairs = |variable: usize| {
            let mut counts = [0, 0];
            for atom in system.atoms.iter().filter(|atom| atom.contains(variable)) {
                let [poly] = &atom.factors[..] else {
                    return None;
                };
                if atom.signs == Signs::ZERO || !has_constant_slope(poly, variable) {
                    return None;
                }
                let rises = poly
                    .leading_coefficient(variable)
                    .leading_number()
                    .is_positive();
                counts[usize::from(rises == atom.signs.has(Ordering::Greater))] += 1;
            }
            Some((counts[0] * counts[1], variable))
        };
        let variables = system.formula.variables().into_iter();
        let cheapest = variables
            .filter(|&x| !self.is_parameter(x))
            .filter_map(pairs)
            .min()?;
        (cheapest.0 <= MOST_PAIRS_OF_BOUNDS).then_some(cheapest.1)
    }

    pub(super) fn compare_bounds(&mut self, system: &System, variable: usize) -> Option<Point> {
        let bounds = system.atoms.iter().filter(|atom| atom.contains(variable));
        let bounds: Vec<&Atom> = bounds.collect();
        if let Some(hole) = bounds.iter().find(|atom| atom.signs == Signs::NONZERO) {
            let side = |signs| system.formula.and(Formula::sign(&hole.factors[0], signs));
            return self.solve_any([Signs::POSITIVE, Signs::NEGATIVE].map(side));
        }

        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        for atom in &bounds {
            let poly = atom.upper_side().expect("an inequality");
            let slope = poly.leading_coefficient(variable).leading_number().clone();
            let side = if slope.is_positive() {
                &mut lower
            } else {
                &mut upper
            };
            side.push((poly, slope.abs(), atom.signs.is_strict()));
        }
        let is_bound =
            |part: &Formula| matches!(part, Formula::Atom(atom) if atom.contains(variable));
        let mut parts = vec![system.without(is_bound)];
        for (low, low_slope, is_low_strict) in &lower {
            for (high, high_slope, is_high_strict) in &upper {
                let room = low.scale(high_slope) + high.scale(low_slope);
                let is_strict = *is_low_strict || *is_high_strict;
                let signs = if is_strict {
                    Signs::POSITIVE
                } else {
                    Signs::NONNEGATIVE
                };
                parts.push(Formula::sign(&room, signs));
            }
        }

        self.record.add(Step::Bounds(variable));
        let point = self.solve(Formula::all(parts))?;
        let bounds = bounds.into_iter().cloned().map(Formula::Atom);
        Some(extended(point, variable, Formula::all(bounds)))
    }
}

/// Gives an eliminated variable a value that meets its conditions.
fn extended(mut point: Point, variable: usize, conditions: Formula) -> Point {
    point.fill(
        conditions
            .variables()
            .into_iter()
            .filter(|&x| x != variable),
    );
    if !point.extend(variable, &conditions) {
        give_up("an eliminated variable has no value");
    }
    point
}
