//! Strictly convex quadratic programs, by the dual method of Goldfarb and Idnani (1983).
//!
//! It starts at the free minimum and enforces one violated constraint at a time, dropping those
//! whose multipliers would turn negative.

use super::{Matrix, charge};
use crate::scipy::Vector;

/// `normal · x + offset` must be zero, or else not negative.
#[derive(Clone)]
pub struct Constraint {
    pub normal: Vector,
    pub offset: f64,
    pub is_equality: bool,
}

impl Constraint {
    pub fn violation(&self) -> f64 {
        if self.is_equality {
            self.offset.abs()
        } else {
            (-self.offset).max(0.0)
        }
    }
}

/// Minimizes `x·hessian·x/2 + gradient·x`. It gives the point and a multiplier for each constraint,
/// or `None` if they cannot all be met. The equalities come first.
pub fn solve(
    hessian: &Matrix,
    gradient: &Vector,
    constraints: &[Constraint],
) -> Option<(Vector, Vec<f64>)> {
    // In the variables y = Lᵀx, the problem is to find the nearest feasible point.
    let lower = hessian.clone().cholesky()?.l();
    let whitened = |vector: &Vector| lower.solve_lower_triangular_unchecked(vector);
    let normals: Vec<_> = constraints
        .iter()
        .map(|constraint| whitened(&constraint.normal))
        .collect();
    let mut y = -whitened(gradient);
    let (mut active, mut multipliers, start) =
        (Vec::<usize>::new(), vec![0.0; constraints.len()], y.norm());

    for turn in 0..20 * constraints.len() + 1 {
        let slack = |k: usize, y: &Vector| normals[k].dot(y) + constraints[k].offset;
        let noise = |k: usize| {
            1e-13 * (normals[k].norm() * (y.norm() + start) + constraints[k].offset.abs())
        };
        let violated =
            (0..constraints.len()).filter(|&k| !active.contains(&k) && slack(k, &y) < -noise(k));
        let worst = violated.min_by(|&a, &b| slack(a, &y).total_cmp(&slack(b, &y)));
        let Some(added) = constraints
            .get(turn)
            .filter(|next| next.is_equality)
            .map(|_| turn)
            .or(worst)
        else {
            return Some((lower.tr_solve_lower_triangular_unchecked(&y), multipliers));
        };

        // Each turn that does not finish drops a constraint.
        loop {
            charge(y.len());
            let (across, along) = split(&normals, &active, &normals[added]);
            let is_independent = across.norm() > 1e-11 * normals[added].norm();
            let full = if is_independent {
                -slack(added, &y) / across.norm_squared()
            } else {
                f64::INFINITY
            };
            let limits = active
                .iter()
                .zip(&along)
                .filter(|&(&k, &rate)| !constraints[k].is_equality && rate > 0.0);
            let limit = limits
                .map(|(&k, rate)| (k, multipliers[k] / rate))
                .min_by(|a, b| a.1.total_cmp(&b.1));
            let dropped = limit.filter(|(_, step)| *step < full);
            let step =
                Some(dropped.map_or(full, |(_, step)| step)).filter(|step| step.is_finite())?;

            y += across * step;
            multipliers[added] += step;
            active
                .iter()
                .zip(along)
                .for_each(|(&k, rate)| multipliers[k] -= step * rate);
            match dropped {
                Some((k, _)) => active.retain(|&other| other != k),
                None => break active.push(added),
            }
        }
    }
    None
}

/// The part of a vector that is across the active normals, and its coordinates along them.
fn split(normals: &[Vector], active: &[usize], vector: &Vector) -> (Vector, Vec<f64>) {
    if active.is_empty() {
        return (vector.clone(), Vec::new());
    }
    let columns: Vec<_> = active.iter().map(|&k| normals[k].clone()).collect();
    let (q, r) = Matrix::from_columns(&columns).qr().unpack();
    let inside = q.transpose() * vector;
    let across = if active.len() < vector.len() {
        vector - q * &inside
    } else {
        vector * 0.0
    };
    (
        across,
        r.solve_upper_triangular_unchecked(&inside)
            .as_slice()
            .to_vec(),
    )
}
