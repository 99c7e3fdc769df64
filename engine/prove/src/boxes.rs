//! Interval branch and bound, for a condition whose variables all have stated bounds.
//!
//! A box on which enclosures show that the condition fails is dropped, and any other is halved
//! along its longest side. This cannot end where a claim is tight, as `sin(x) <= x` is at 0.
//!
//! Source: Moore, Interval Analysis, 1966.

use std::collections::VecDeque;

use axiom_algebra::simplest_between;
use axiom_core::{Expr, Number, budget};
use axiom_numeric::{Evaluator, Interval};

use crate::conditions::confirmed;
use crate::ranges::stated_bounds;
use crate::{Outcome, Reasons};

const BITS: u32 = 53;
const MOST_VARIABLES: usize = 5;

/// The two ends of each variable.
type Sides = Vec<(Number, Number)>;

pub(crate) fn by_bisection(condition: &Expr) -> Option<Outcome> {
    let variables = condition.symbols();
    if variables.len() > MOST_VARIABLES || !variables.iter().all(Expr::is_real) {
        return None;
    }
    let whole: Sides = variables
        .iter()
        .map(|x| side(condition, x))
        .collect::<Option<_>>()?;

    let (mut pending, mut dropped) = (VecDeque::from([whole]), 0);
    while let Some(sides) = pending.pop_front() {
        budget::charge(10 * condition.size() as u64);
        match holds_on(condition, &variables, &sides) {
            Some(false) => dropped += 1,
            Some(true) => {
                let values = sides
                    .iter()
                    .map(|(low, high)| simplest_between(low, high).into());
                return confirmed(variables.into_iter().zip(values).collect(), condition);
            }
            None => pending.extend(halves(sides)?),
        }
    }
    Some(Outcome::Impossible(Reasons {
        steps: vec![format!(
            "interval arithmetic settles each of {dropped} boxes that cover the region"
        )],
        uses_intervals: true,
    }))
}

fn side(condition: &Expr, variable: &Expr) -> Option<(Number, Number)> {
    let [lower, upper] = stated_bounds(condition, variable).map(|bounds| {
        let enclosures = bounds
            .into_iter()
            .map(|(bound, _)| Evaluator::real(BITS).enclose_real(&bound));
        enclosures.filter_map(Result::ok)
    });
    let low = lower.filter_map(|bound| bound.lo.to_rational()).max()?;
    let high = upper.filter_map(|bound| bound.hi.to_rational()).min()?;
    (low <= high).then(|| (low.into(), high.into()))
}

fn holds_on(condition: &Expr, variables: &[Expr], sides: &Sides) -> Option<bool> {
    let mut evaluator = Evaluator::real(BITS);
    for (variable, (low, high)) in variables.iter().zip(sides) {
        let range = Interval::number(BITS, low).hull(&Interval::number(BITS, high));
        evaluator = evaluator.with(variable, range);
    }
    evaluator.holds(condition)
}

/// `None` once the box is too small for its precision.
fn halves(sides: Sides) -> Option<[Sides; 2]> {
    let length = |axis: &usize| &sides[*axis].1 - &sides[*axis].0;
    let axis = (0..sides.len()).max_by_key(length)?;
    if length(&axis) < Number::from(2).pow(-40) {
        return None;
    }
    let middle = (&sides[axis].0 + &sides[axis].1) / 2;
    let (mut left, mut right) = (sides.clone(), sides);
    (left[axis].1, right[axis].0) = (middle.clone(), middle);
    Some([left, right])
}
