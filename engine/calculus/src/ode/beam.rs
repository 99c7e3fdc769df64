//! Boundary conditions for a solution with steps, as that of a beam with point loads.
//!
//! A condition is taken away from the jumps, so a step is a constant in it. A load whose place is a
//! parameter is taken to lie between the ends, and the conditions of the answer say so. A point
//! load at an end acts on the beam: the condition there holds just beyond it.

use std::cmp::Ordering;

use axiom_algebra::{normal, sign};
use axiom_core::{Expr, Func, linear_coefficients, notes};

use super::check::with_frozen_steps;
use super::{Problem, as_derivative};

impl Problem {
    /// A condition, with the `family` in place of the functions.
    pub(super) fn at_boundary(&self, condition: &Expr, family: &[Expr]) -> Expr {
        let (smooth, steps) = with_frozen_steps(family);
        let span = if steps.is_empty() { None } else { self.span() };
        condition.replace(&mut |node| {
            let (.., at) = as_derivative(node)?;
            let height = |(stand_in, step): &(Expr, Expr)| {
                let height = span
                    .as_ref()
                    .and_then(|span| self.step_at_end(step, at, span));
                (
                    stand_in.clone(),
                    height.unwrap_or_else(|| step.subs(&self.x, at)),
                )
            };
            let heights: Vec<_> = steps.iter().map(height).collect();
            Some(self.with_solution(node, &smooth).subs_all(&heights))
        })
    }

    /// The lower and the upper end, if the conditions are at two finite points.
    fn span(&self) -> Option<[Expr; 2]> {
        let mut ends = Vec::new();
        for condition in &self.conditions {
            condition.walk(&mut |node| ends.extend(as_derivative(node).map(|d| d.2.clone())));
        }
        ends.sort();
        ends.dedup();
        let [first, second] = <[Expr; 2]>::try_from(ends).ok()?;

        let length = &second - &first;
        if length.has_infinity() {
            return None;
        }
        let is_rising = sign(&length).map_or_else(|| !length.looks_negative(), Ordering::is_gt);
        let [low, high] = if is_rising {
            [first, second]
        } else {
            [second, first]
        };
        note_positive(&(&high - &low));
        Some([low, high])
    }

    /// The height of a step at one of the ends. `None` where its own formula gives that.
    fn step_at_end(&self, step: &Expr, at: &Expr, [low, high]: &[Expr; 2]) -> Option<Expr> {
        let (offset, rate) = linear_coefficients(&step.children()[0], &self.x)?;
        let rises = sign(&rate)?.is_gt();
        let place = -offset / rate;
        let inward = if at == low {
            &place - low
        } else {
            high - &place
        };

        let is_inside = match sign(&inward).or_else(|| sign(&normal(&(&inward / (high - low))))) {
            Some(Ordering::Equal) => {
                let is_load = |node: &Expr| {
                    let impulse = node.argument_of(Func::Dirac);
                    impulse.is_some_and(|inner| normal(&inner.subs(&self.x, at)).is_zero())
                };
                if self.equations.iter().any(|equation| equation.any(&is_load)) {
                    notes::warn(format!(
                        "the condition at {at} is taken to hold just beyond the impulse there"
                    ));
                }
                true
            }
            Some(side) => side.is_gt(),
            None => {
                note_positive(&inward);
                true
            }
        };
        let is_past = is_inside == (at == high);
        Some(Expr::int((is_past == rises).into()))
    }
}

fn note_positive(expr: &Expr) {
    if sign(expr).is_none() {
        notes::condition(expr.positive());
    }
}
