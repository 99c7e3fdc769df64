//! One implicit step for a stiff problem: collocation at Radau's points.
//!
//! The polynomial through the state whose slope satisfies the equation at those points damps fast
//! components however long the step. Newton's method finds it, with its matrix in doubles and its
//! residuals at full precision. The size of the highest Chebyshev coefficient estimates the error.
//!
//! Source: Hairer and Wanner, Solving Ordinary Differential Equations II, sections IV.5 and IV.8.

use axiom_core::budget;
use nalgebra::{DMatrix, DVector};
use rug::Float;

use super::lohner::identity;
use super::orbit::{Orbit, Piece, Trial};
use super::scalar::{Scalar, in_doubles, size};
use super::tape::System;
use crate::{DoubleInterval, Interval};

const MAX_NEWTON_STEPS: usize = 24;

/// The part of a forcing term that a step may fail to resolve. It keeps a step from passing over a
/// pulse between its points.
const FORCING_TOLERANCE: f64 = 1e-10;

/// The points of a step, of which the first is 0 and the last 1.
pub(super) struct Collocation {
    points: Vec<Float>,
    /// The slope at each later point of the polynomial that is 1 at one later point, and 0 at all
    /// the others.
    slopes: Vec<Vec<Float>>,
}

/// The zeros of `P_s - P_(s - 1)`, moved to the unit interval. They need not be exact.
fn radau_points(count: usize) -> Vec<f64> {
    let value = |x: f64| {
        let next = |(before, last): (f64, f64), k: f64| {
            (last, ((2.0 * k + 1.0) * x * last - k * before) / (k + 1.0))
        };
        let (before, last) = (0..count).map(|k| k as f64).fold((0.0, 1.0), next);
        last - before
    };
    let angle = |k: f64| std::f64::consts::TAU * k / (2.0 * count as f64 - 1.0);
    let point = |k: usize| {
        // The zero lies within half a spacing of the one of Chebyshev's polynomials.
        let (mut low, mut high) = (angle(k as f64 + 0.5).cos(), angle(k as f64 - 0.25).cos());
        let is_rising = value(high) > 0.0;
        for _ in 0..52 {
            let middle = low.midpoint(high);
            *(if (value(middle) > 0.0) == is_rising {
                &mut high
            } else {
                &mut low
            }) = middle;
        }
        (1.0 + low) / 2.0
    };
    (1..count).rev().map(point).chain([1.0]).collect()
}

impl Collocation {
    pub fn new(level: u32, bits: u32) -> Self {
        let count = level as usize / 5 + 1;
        let points = std::iter::once(0.0).chain(radau_points(count));
        let points: Vec<Float> = points.map(|point| Float::with_val(bits, point)).collect();

        let gap = |i: usize, j: usize| Float::with_val(bits, &points[i] - &points[j]);
        let others = |i: usize| (0..=count).filter(move |k| *k != i);
        let product = |i| others(i).fold(Float::with_val(bits, 1), |all, k| all * gap(i, k));
        let products: Vec<Float> = (0..=count).map(product).collect();
        let slope = |i: usize, j: usize| {
            if i == j {
                others(i).fold(Float::new(bits), |sum, k| sum + gap(i, k).recip())
            } else {
                gap(i, j).recip() * &products[i] / &products[j]
            }
        };
        let slopes = (1..=count).map(|i| (1..=count).map(|j| slope(i, j)).collect());
        let slopes = slopes.collect();
        Self { points, slopes }
    }

    /// The polynomial with these values at the points, by divided differences.
    fn interpolate(&self, mut series: Vec<Float>) -> Vec<Interval> {
        let (bits, last) = (series[0].prec(), series.len() - 1);
        budget::charge((last * last) as u64);
        for round in 1..=last {
            for k in (round..=last).rev() {
                let gap = Float::with_val(bits, &self.points[k] - &self.points[k - round]);
                series[k] = Float::with_val(bits, &series[k] - &series[k - 1]) / gap;
            }
        }
        for round in (0..last).rev() {
            for k in round..last {
                let carried = Float::with_val(bits, &series[k + 1] * &self.points[round]);
                series[k] -= carried;
            }
        }
        series.iter().map(Interval::point).collect()
    }
}

impl Orbit {
    pub(super) fn radau_step(&self, system: &System, method: &Collocation) -> Trial {
        let degree = method.slopes.len();
        // A power has this coefficient in its highest Chebyshev polynomial on the unit interval.
        let damping = 2.0 * 0.25f64.powi(degree as i32);
        if !self.resolves_forcing(system, degree, damping) {
            return Trial::Rejected(0.5);
        }
        let Some(stages) = self.stages(system, method) else {
            return Trial::Rejected(0.3);
        };

        let states: Vec<&Vec<Float>> = [&self.state].into_iter().chain(&stages).collect();
        let component =
            |i: usize| method.interpolate(states.iter().map(|s| s[i].clone()).collect());
        let polynomials: Vec<_> = (0..system.size()).map(component).collect();
        let argument = |&at: &usize| {
            let value = |(state, point): (&&Vec<Float>, &Float)| {
                self.values_at(system, point, state)[at][0].middle()
            };
            method.interpolate(states.iter().zip(&method.points).map(value).collect())
        };
        let switches: Vec<_> = system.plain.switches.iter().map(argument).collect();

        let excess = |series: &[Vec<Interval>]| {
            let term = |k: usize| {
                series
                    .iter()
                    .map(|s| size(in_doubles(&s[k])))
                    .fold(0.0, f64::max)
            };
            let allowed = term(0).max(term(1)).max(1e-280) * self.tolerance();
            (term(degree) * damping / allowed).min(f64::MAX)
        };
        let all = switches.chunks(1).chain([&polynomials[..]]);
        let excess = all.map(excess).fold(0.0, f64::max);
        let factor = 0.85 * excess.powf(-1.0 / degree as f64);
        if excess > 1.0 {
            return Trial::Rejected(factor.clamp(0.25, 0.75));
        }
        Trial::Accepted {
            piece: Piece::new(self, polynomials),
            switches: switches.into_iter().map(Some).collect(),
            growth: factor.clamp(0.5, 3.0),
        }
    }

    fn resolves_forcing(&self, system: &System, degree: usize, damping: f64) -> bool {
        let tape = &system.plain;
        if tape.forcing.is_empty() {
            return true;
        }
        let (mut setting, state) = (self.setting_in_doubles(false), self.state_in_doubles());
        let start = tape.values(&setting, &state).operations;
        Self::widen_to_step(&mut setting);
        let wide = tape.solution(&setting, &state, degree).operations;

        tape.forcing.iter().all(|&at| {
            // A term that has no value at the start belongs to a branch that does not apply.
            let allowed = FORCING_TOLERANCE * (1.0 + size(start[at][0]));
            wide[at]
                .get(degree)
                .is_none_or(|term| size(*term) * damping <= allowed)
        })
    }

    /// The value of each operation at a point of the step.
    fn values_at(&self, system: &System, point: &Float, state: &[Float]) -> Vec<Vec<Interval>> {
        let mut setting = self.setting();
        setting.time = &setting.time + &setting.step * Interval::point(point);
        let state: Vec<Interval> = state.iter().map(Interval::point).collect();
        system.plain.values(&setting, &state).operations
    }

    /// The states at the later points. `None` if Newton's method does not converge.
    fn stages(&self, system: &System, method: &Collocation) -> Option<Vec<Vec<Float>>> {
        let (side, count) = (system.size(), method.slopes.len());
        let mut stages = vec![self.state.clone(); count];
        let (mut last_change, mut matrix) = (f64::INFINITY, None);
        for round in 0..MAX_NEWTON_STEPS {
            let scale = stages
                .iter()
                .flatten()
                .map(|v| v.to_f64().abs())
                .fold(1e-280, f64::max);
            if last_change > 1e-9 * scale {
                budget::charge((side * count).pow(3) as u64 / 100);
                matrix = Some(self.newton_matrix(system, method, &stages).lu());
            }
            let residuals = self.residuals(system, method, &stages);
            let correction = matrix.as_ref()?.solve(&residuals)?;
            if !correction.iter().all(|entry| entry.is_finite()) {
                return None;
            }
            for (value, change) in stages.iter_mut().flatten().zip(&correction) {
                *value -= change;
            }

            let change = correction.amax();
            if change <= scale * self.tolerance() / 256.0 {
                return Some(stages);
            }
            if round > 1 && change > last_change {
                return None;
            }
            last_change = change;
        }
        None
    }

    /// By how much the slope of the polynomial misses the equation at each point.
    fn residuals(
        &self,
        system: &System,
        method: &Collocation,
        stages: &[Vec<Float>],
    ) -> DVector<f64> {
        let bits = self.bits();
        let rise = |stage: &Vec<Float>| -> Vec<Float> {
            let pairs = stage.iter().zip(&self.state);
            pairs
                .map(|(value, start)| Float::with_val(bits, value - start))
                .collect()
        };
        let rises: Vec<_> = stages.iter().map(rise).collect();

        let mut residuals = Vec::new();
        for (row, (stage, point)) in method
            .slopes
            .iter()
            .zip(stages.iter().zip(&method.points[1..]))
        {
            budget::charge((row.len() * stage.len()) as u64);
            let values = self.values_at(system, point, stage);
            for (i, &rate) in system.plain.rates.iter().enumerate() {
                let mut residual = values[rate][0].middle() * -self.step;
                for (weight, rise) in row.iter().zip(&rises) {
                    residual += weight * &rise[i];
                }
                residuals.push(residual.to_f64());
            }
        }
        DVector::from_vec(residuals)
    }

    /// The Jacobian matrix of the rates, by rows, at a point of the step.
    fn jacobian(&self, system: &System, state: &[Float], point: f64) -> Vec<f64> {
        let (side, tape) = (system.size(), system.tape(true));
        let mut setting = self.setting_in_doubles(true);
        setting.time = setting.time.plus(&DoubleInterval::point(self.step * point));
        let state = state
            .iter()
            .map(|value| DoubleInterval::point(value.to_f64()));
        let state: Vec<_> = state.chain(identity(side)).collect();
        let values = tape.values(&setting, &state).operations;
        tape.rates[side..]
            .iter()
            .map(|&at| values[at][0].middle())
            .collect()
    }

    /// About the logarithm of the factor by which the fastest growing mode grows over the step.
    pub(super) fn growth(&self, system: &System) -> f64 {
        let side = system.size();
        let matrix = DMatrix::from_row_slice(side, side, &self.jacobian(system, &self.state, 0.0));
        // Rounding moves an eigenvalue that is zero, as that of a conserved quantity is.
        let noise = 1e-13 * matrix.amax() * self.step.abs();
        let Some(schur) = matrix.try_schur(f64::EPSILON, 1000) else {
            return 0.0;
        };
        let rates = schur.complex_eigenvalues();
        rates
            .iter()
            .map(|rate| rate.re * self.step - noise)
            .fold(f64::MIN, f64::max)
    }

    fn newton_matrix(
        &self,
        system: &System,
        method: &Collocation,
        stages: &[Vec<Float>],
    ) -> DMatrix<f64> {
        let side = system.size();
        let jacobian =
            |(stage, point): (&Vec<Float>, &Float)| self.jacobian(system, stage, point.to_f64());
        let jacobians: Vec<_> = stages
            .iter()
            .zip(&method.points[1..])
            .map(jacobian)
            .collect();

        let total = side * stages.len();
        let mut matrix = DMatrix::zeros(total, total);
        for (i, row) in method.slopes.iter().enumerate() {
            for (j, slope) in row.iter().map(Float::to_f64).enumerate() {
                (0..side).for_each(|k| matrix[(i * side + k, j * side + k)] = slope);
            }
            for (at, entry) in jacobians[i].iter().enumerate() {
                matrix[(i * side + at / side, i * side + at % side)] -= self.step * entry;
            }
        }
        matrix
    }
}
