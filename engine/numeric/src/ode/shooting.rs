//! Boundary conditions, met by varying the start.
//!
//! Newton's method works on the components that no condition gives outright. The precision is high
//! enough for its derivatives to be differences. A step that leaves the residuals larger, or meets a
//! pole, is halved.
//!
//! Source: Stoer and Bulirsch, Introduction to Numerical Analysis, section 7.3.

use axiom_core::Expr;
use nalgebra::{DMatrix, DVector};
use rug::Float;

use super::orbit::{Orbit, Stop};
use super::scalar::Scalar;
use super::tape::System;
use super::{bits_at, constant};
use crate::Interval;

/// The values that the unknown components are given first.
const GUESSES: [f64; 7] = [0.0, 1.0, -1.0, 0.25, 4.0, -4.0, 16.0];

/// The level at which a solution is looked for, before it is refined.
const SEARCH_LEVEL: u32 = 48;

const MAX_NEWTON_STEPS: usize = 30;
const MAX_HALVINGS: usize = 8;

/// Conditions at several times, none of which is before the start.
pub struct Boundary {
    /// The components of the start that are given.
    pub known: Vec<Option<Expr>>,
    /// Each time, with a symbol for each component of the state there.
    pub points: Vec<(Expr, Vec<Expr>)>,
    /// What must vanish, in those symbols: one for each component that is not known.
    pub residuals: Vec<Expr>,
}

struct Shooter<'a> {
    boundary: &'a Boundary,
    system: &'a System,
    level: u32,
}

impl Boundary {
    /// A start that meets the conditions, and is close to the `previous` one if there is one.
    pub(super) fn start(
        &self,
        system: &System,
        level: u32,
        previous: Option<Vec<Interval>>,
    ) -> Result<Vec<Interval>, Stop> {
        let shooter = |level: u32| Shooter {
            boundary: self,
            system,
            level,
        };
        let unknown = |start: Vec<Interval>| -> Vec<Float> {
            let pairs = start.iter().zip(&self.known);
            pairs
                .filter(|(_, known)| known.is_none())
                .map(|(v, _)| v.middle())
                .collect()
        };
        let from_guess = |guess: &f64| {
            let values = vec![Float::with_val(53, guess); self.residuals.len()];
            shooter(level).solve(shooter(SEARCH_LEVEL).solve(values)?)
        };

        let values = match previous {
            Some(start) => shooter(level).solve(unknown(start)),
            None => GUESSES.iter().find_map(from_guess),
        };
        Ok(shooter(level).start(&values.ok_or(Stop::NoStart)?))
    }
}

impl Shooter<'_> {
    fn start(&self, values: &[Float]) -> Vec<Interval> {
        let (bits, mut values) = (bits_at(self.level), values.iter());
        let component = |known: &Option<Expr>| match known {
            Some(value) => Some(constant(value, self.level)),
            None => values
                .next()
                .map(|value| Interval::between(bits, value, value)),
        };
        self.boundary.known.iter().filter_map(component).collect()
    }

    /// The residuals for these values of the unknown components, and the size of the states.
    fn miss(&self, values: &[Float]) -> Option<(Vec<Float>, f64)> {
        let start = self.start(values);
        let mut orbit = Orbit::new(self.system, self.level, &start, 1.0).without_proof();
        let (mut symbols, mut states) = (Vec::new(), Vec::new());
        for (time, names) in &self.boundary.points {
            symbols.extend_from_slice(names);
            if time.is_zero() {
                states.extend_from_slice(&start);
            } else {
                states.extend(
                    orbit
                        .states(self.system, &constant(time, self.level))
                        .ok()?
                        .pop()?
                        .0,
                );
            }
        }

        let scale = states
            .iter()
            .map(|value| value.magnitude().to_f64())
            .fold(0.0, f64::max);
        let states: Vec<&Interval> = states.iter().collect();
        let residual = |formula: &Expr| {
            let value = Interval::of_formula(formula, &symbols, &states);
            value.is_finite().then(|| value.middle())
        };
        Some((
            self.boundary
                .residuals
                .iter()
                .map(residual)
                .collect::<Option<_>>()?,
            scale,
        ))
    }

    fn solve(&self, values: Vec<Float>) -> Option<Vec<Float>> {
        let (bits, tolerance) = (bits_at(self.level), 0.5f64.powi(self.level as i32));
        let doubles =
            |values: &[Float]| DVector::from_vec(values.iter().map(Float::to_f64).collect());
        let mut values: Vec<Float> = values.iter().map(|v| Float::with_val(bits, v)).collect();
        let (mut residuals, mut scale) = self.miss(&values)?;

        for _ in 0..MAX_NEWTON_STEPS {
            let inverse = self.inverse_jacobian(&values, &residuals)?;
            let correction = &inverse * doubles(&residuals);
            let moved = |share: f64| -> Vec<Float> {
                let pairs = values.iter().zip(&correction);
                pairs
                    .map(|(value, change)| value.clone() - share * change)
                    .collect()
            };
            // Residuals below this are the errors of the steps.
            let noise = 1024.0 * tolerance * scale;
            let is_small = correction.amax() <= 1024.0 * tolerance * doubles(&values).amax();
            if doubles(&residuals).amax() <= noise || is_small {
                return Some(moved(1.0));
            }

            let improved = |halvings: usize| {
                let trial = moved(0.5f64.powi(halvings as i32));
                let (missed, scale) = self.miss(&trial)?;
                let is_better = (&inverse * doubles(&missed)).amax() < correction.amax();
                is_better.then_some((trial, missed, scale))
            };
            (values, residuals, scale) = (0..MAX_HALVINGS).find_map(improved)?;
        }
        None
    }

    /// `None` if the conditions do not fix the start, as far as the errors let that be seen.
    fn inverse_jacobian(&self, values: &[Float], residuals: &[Float]) -> Option<DMatrix<f64>> {
        let count = values.len();
        let size = values
            .iter()
            .map(|value| value.to_f64().abs())
            .fold(1.0, f64::max);
        let nudge = size * 0.5f64.powi(self.level as i32 / 2);

        let (mut jacobian, mut noise) = (DMatrix::zeros(count, count), 0.0f64);
        for column in 0..count {
            let mut nudged = values.to_vec();
            nudged[column] += nudge;
            let (missed, scale) = self.miss(&nudged)?;
            for (row, (after, before)) in missed.into_iter().zip(residuals).enumerate() {
                jacobian[(row, column)] = ((after - before) / nudge).to_f64();
            }
            noise = noise.max(scale / nudge * 0.5f64.powi(self.level as i32));
        }
        let inverse = jacobian.try_inverse()?;
        (inverse.amax() * noise < 1e-3).then_some(inverse)
    }
}
