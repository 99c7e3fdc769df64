//! Nonlinear least squares in doubles, by the method of Levenberg and Marquardt.
//!
//! The parameters in which the model is linear are not damped, and are solved for anew at each
//! trial point. That is variable projection (Golub and Pereyra, 1973; Kaufman, 1975), which makes
//! short work of the long curved valleys of sums of exponentials.

use nalgebra::{DMatrix, DVector};

const MAX_STEPS: usize = 400;
const MAX_DAMPING: f64 = 1e14;

pub type Vector = DVector<f64>;

/// A sum of squares to make least.
pub struct Squares<'a> {
    /// The residuals at a point.
    pub residuals: &'a dyn Fn(&Vector) -> Vector,
    /// Their derivatives by one parameter.
    pub slopes: &'a dyn Fn(&Vector, usize) -> Vector,
    /// The parameters in which the residuals are linear, all at once.
    pub linear: &'a [usize],
}

/// The step `d` that makes `|r + J d|^2 + sum(damping*d^2)` least.
fn step(columns: &[Vector], residuals: &Vector, damping: impl Fn(usize) -> f64) -> Option<Vector> {
    let (height, width) = (residuals.len(), columns.len());
    let lengths: Vec<_> = columns
        .iter()
        .map(|column| column.norm().max(1e-300))
        .collect();
    let system = DMatrix::from_fn(height + width, width, |row, k| {
        match row.checked_sub(height) {
            None => columns[k][row] / lengths[k],
            Some(own) if own == k => (damping(k) / lengths[k]).clamp(1e-13, 1e100),
            Some(_) => 0.0,
        }
    });
    let mut sides = Vector::from_fn(height + width, |row, _| {
        residuals.get(row).map_or(0.0, |r| -r)
    });
    let factors = system.qr();
    factors.q_tr_mul(&mut sides);
    let scaled = factors
        .r()
        .solve_upper_triangular(&sides.rows(0, width).into_owned())?;
    Some(Vector::from_fn(width, |k, _| scaled[k] / lengths[k]))
        .filter(|step| step.iter().all(|x| x.is_finite()))
}

impl Squares<'_> {
    /// The point with the best linear parameters for its other ones, and its residuals.
    fn projected(&self, mut point: Vector) -> Option<(Vector, Vector)> {
        if !self.linear.is_empty() {
            self.linear.iter().for_each(|&k| point[k] = 0.0);
            let columns: Vec<_> = self
                .linear
                .iter()
                .map(|&k| (self.slopes)(&point, k))
                .collect();
            let best = step(&columns, &(self.residuals)(&point), |_| 0.0)?;
            self.linear
                .iter()
                .zip(&best)
                .for_each(|(&k, value)| point[k] = *value);
        }
        let residuals = (self.residuals)(&point);
        residuals
            .norm_squared()
            .is_finite()
            .then_some((point, residuals))
    }

    /// The point at which the descent from `start` stops, and its sum of squares.
    pub fn descend(&self, start: Vector) -> Option<(Vector, f64)> {
        let (mut point, mut residuals) = self.projected(start)?;
        let (mut damping, mut scales) = (1e-2f64, vec![0f64; point.len()]);
        'descent: for _ in 0..MAX_STEPS {
            let columns: Vec<_> = (0..point.len()).map(|k| (self.slopes)(&point, k)).collect();
            // Moré's scaling, which does not let a parameter run off where it has lost its effect.
            for (scale, column) in scales.iter_mut().zip(&columns) {
                *scale = (0.5 * *scale).max(column.norm());
            }

            let before = residuals.norm_squared();
            (point, residuals) = loop {
                let weight = |k: usize| {
                    if self.linear.contains(&k) {
                        0.0
                    } else {
                        damping.sqrt() * scales[k]
                    }
                };
                let trial = step(&columns, &residuals, weight)
                    .and_then(|step| self.projected(&point + step));
                match trial {
                    Some(better) if better.1.norm_squared() < before => break better,
                    _ if damping > MAX_DAMPING => break 'descent,
                    _ => damping *= 4.0,
                }
            };
            damping = (damping / 5.0).max(1e-24);
            if before - residuals.norm_squared() < 1e-15 * before {
                break;
            }
        }
        Some((point, residuals.norm_squared()))
    }
}
