//! Tries to refute an optimum, by means that share nothing with the search for it.
//!
//! The function is enclosed around each optimal point, at scattered points, and along a compass
//! search from the best of those. A feasible point that is certainly lower refutes the answer.

use axiom_core::{Error, Expr, Func, Number, Result, notes};
use axiom_numeric::{DoubleInterval, Interval, Sampler, enclose_quickly};

use super::Optimum;
use crate::formal::paired;

const SCATTERED_POINTS: usize = 12;
const COMPASS_STEPS: usize = 10;
/// The distances at which the neighbours of an optimal point are tried, as fractions.
const DISTANCES: [(i64, i64); 5] = [(3, 1), (1, 1), (3, 8), (1, 16), (1, 1024)];

type Values = Vec<(Expr, Number)>;

/// A problem, with one choice of values for its parameters.
pub(super) struct Trial<'a> {
    pub f: &'a Expr,
    pub feasible: &'a Expr,
    pub variables: &'a [Expr],
    pub parameters: Values,
    /// Whether the variables are integers.
    pub is_whole: bool,
}

/// The truth of a condition, where enclosures show it.
fn holds(condition: &Expr, values: &Values) -> Option<bool> {
    let Some((function, parts)) = condition.as_call() else {
        return condition.as_bool();
    };
    if matches!(function, Func::And | Func::Or) {
        let (decisive, mut is_known) = (function == Func::Or, true);
        for part in parts {
            match holds(part, values) {
                Some(truth) if truth == decisive => return Some(decisive),
                verdict => is_known &= verdict.is_some(),
            }
        }
        return is_known.then_some(!decisive);
    }

    let [left, right] = parts else { return None };
    let room = DoubleInterval::at(right, values).ok()? - DoubleInterval::at(left, values).ok()?;
    if room.contains_zero() {
        return None;
    }
    Some(match function {
        Func::Equal | Func::NotEqual => function == Func::NotEqual,
        _ => room.middle() > 0.0,
    })
}

impl Trial<'_> {
    /// Fails if an optimal point is infeasible, or a better point is found.
    pub fn confirm(&self, optimum: &Optimum) -> Result<()> {
        let refuted = || Error::unsolved("the optimum that was found failed its check");
        let Some(bound) = self.enclosure(&optimum.value).filter(Interval::is_finite) else {
            return Ok(());
        };

        let mut heights = Vec::new();
        for point in optimum.points.iter().take(4) {
            let there = self.feasible.subs_all(&paired(self.variables, point));
            if there.is_undefined() || holds(&there, &self.parameters) == Some(false) {
                return Err(refuted());
            }
            let Some(centre) = self.rounded(point) else {
                continue;
            };
            for (numerator, denominator) in DISTANCES {
                let distance = Number::ratio(numerator, denominator);
                let around = self.neighbours(&centre, &distance);
                heights.extend(around.filter_map(|neighbour| self.height(&neighbour)));
            }
        }
        heights.extend(self.lowest_found());

        if heights
            .iter()
            .any(|height| Interval::from(*height).hi < bound.lo)
        {
            return Err(refuted());
        }
        if !heights.is_empty() {
            notes::checked("no sampled or locally improved point is better");
        }
        Ok(())
    }

    fn enclosure(&self, value: &Expr) -> Option<Interval> {
        enclose_quickly(value, &self.parameters, 64)
            .ok()?
            .real()
            .cloned()
    }

    /// A nearby point whose coordinates are short fractions.
    fn rounded(&self, point: &[Expr]) -> Option<Vec<Number>> {
        let coordinate = |value: &Expr| {
            let middle = Number::from(self.enclosure(value)?.middle().to_rational()?);
            Some((middle * 65_536).floor() / 65_536)
        };
        point.iter().map(coordinate).collect()
    }

    /// The points at this distance along each axis.
    fn neighbours(
        &self,
        centre: &[Number],
        distance: &Number,
    ) -> impl Iterator<Item = Vec<Number>> {
        (0..centre.len()).flat_map(move |axis| {
            [distance.clone(), -distance].map(|offset| {
                let mut point = centre.to_vec();
                point[axis] = &point[axis] + offset;
                point
            })
        })
    }

    /// The value of the function, if the point is certainly feasible.
    fn height(&self, point: &[Number]) -> Option<DoubleInterval> {
        let coordinates = point.iter().map(|value| {
            if self.is_whole {
                value.floor()
            } else {
                value.clone()
            }
        });
        let mut values: Values = self.variables.iter().cloned().zip(coordinates).collect();
        values.extend(self.parameters.iter().cloned());
        if !holds(self.feasible, &values)? {
            return None;
        }
        DoubleInterval::at(self.f, &values).ok()
    }

    fn lowest_of(
        &self,
        points: impl Iterator<Item = Vec<Number>>,
    ) -> Option<(DoubleInterval, Vec<Number>)> {
        points
            .filter_map(|point| Some((self.height(&point)?, point)))
            .filter(|(height, _)| height.width().is_finite())
            .min_by(|a, b| a.0.middle().total_cmp(&b.0.middle()))
    }

    /// The value that a compass search reaches from the best of some scattered points.
    fn lowest_found(&self) -> Option<DoubleInterval> {
        let coordinates = |sample: Values| {
            let value_of =
                |variable: &Expr| Some(sample.iter().find(|pair| pair.0 == *variable)?.1.clone());
            self.variables
                .iter()
                .map(value_of)
                .collect::<Option<Vec<_>>>()
        };
        let scattered = Sampler::new(self.variables.to_vec()).take(SCATTERED_POINTS);
        let (mut height, mut point) = self.lowest_of(scattered.filter_map(coordinates))?;

        let mut step = Number::ONE;
        for _ in 0..COMPASS_STEPS {
            match self.lowest_of(self.neighbours(&point, &step)) {
                Some(next) if next.0.middle() < height.middle() => (height, point) = next,
                _ => step = step / 4,
            }
        }
        Some(height)
    }
}
