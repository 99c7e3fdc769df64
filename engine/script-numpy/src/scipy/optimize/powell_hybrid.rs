//! Powell's hybrid method for a square system: dogleg steps in a trust region, on a Jacobian that
//! Broyden's formula keeps up to date until it fails twice in a row.
//!
//! Source: Moré, Garbow and Hillstrom, User Guide for MINPACK-1 (1980).

use axiom_script::Result;

use super::{Matrix, System, charge, column_norms, jacobian};
use crate::scipy::Vector;

/// Why the iteration ended. The numbers are MINPACK's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Converged = 1,
    TooManyCalls = 2,
    ToleranceTooSmall = 3,
    SlowJacobians = 4,
    SlowIterations = 5,
}

/// The last point, the function's value there, and why it is the last.
pub fn solve(
    f: System,
    mut x: Vector,
    tolerance: f64,
    max_calls: usize,
) -> Result<(Vector, Vector, Ending)> {
    let (mut value, mut calls) = (f(&x)?, 1);
    let (mut scales, mut radius, mut has_moved) = (x.clone(), 0.0, false);
    let (mut successes, mut failures, mut slow_steps, mut slow_jacobians) = (0, 0, 0, 0);
    loop {
        let mut slopes = jacobian(f, &x, &value)?;
        calls += x.len();
        if !has_moved {
            scales = column_norms(&slopes).map(|norm| if norm == 0.0 { 1.0 } else { norm });
            radius = 100.0
                * Some(scales.component_mul(&x).norm())
                    .filter(|size| *size != 0.0)
                    .unwrap_or(1.0);
        }
        scales = scales.sup(&column_norms(&slopes));
        slow_jacobians += 1;

        loop {
            let step = -dogleg(&slopes, &scales, &value, radius);
            let (length, size) = (scales.component_mul(&step).norm(), value.norm());
            radius = if has_moved {
                radius
            } else {
                radius.min(length)
            };
            let (trial, predicted) = (f(&(&x + &step))?, &value + &slopes * &step);
            calls += 1;

            let gain = |other: &Vector, otherwise| {
                if other.norm() < size {
                    1.0 - (other.norm() / size).powi(2)
                } else {
                    otherwise
                }
            };
            let (actual, expected) = (gain(&trial, -1.0), gain(&predicted, 0.0));
            let ratio = if expected > 0.0 {
                actual / expected
            } else {
                0.0
            };
            (successes, failures) = if ratio < 0.1 {
                (0, failures + 1)
            } else {
                (successes + 1, 0)
            };
            radius = match ratio {
                ..0.1 => radius / 2.0,
                _ if (ratio - 1.0).abs() <= 0.1 => 2.0 * length,
                _ if ratio >= 0.5 || successes > 1 => radius.max(2.0 * length),
                _ => radius,
            };
            let surprise = &trial - predicted;
            if ratio >= 1e-4 {
                (x, value, has_moved) = (x + &step, trial, true);
            }
            slow_steps = if actual >= 0.001 { 0 } else { slow_steps + 1 };
            slow_jacobians = if actual >= 0.1 { 0 } else { slow_jacobians };

            let extent = scales.component_mul(&x).norm();
            let endings = [
                (
                    radius <= tolerance * extent || value.norm() == 0.0,
                    Ending::Converged,
                ),
                (slow_steps == 10, Ending::SlowIterations),
                (slow_jacobians == 5, Ending::SlowJacobians),
                (
                    0.1 * (0.1 * radius).max(length) <= f64::EPSILON * extent,
                    Ending::ToleranceTooSmall,
                ),
                (calls >= max_calls, Ending::TooManyCalls),
            ];
            if let Some((_, ending)) = endings.into_iter().find(|(holds, _)| *holds) {
                return Ok((x, value, ending));
            }
            if failures == 2 {
                break;
            }
            slopes += surprise / length
                * (scales.component_mul(&scales.component_mul(&step)) / length).transpose();
        }
    }
}

/// The point within the region, on the path from the steepest descent to Newton's step, that comes
/// nearest to solving `slopes x = value`.
fn dogleg(slopes: &Matrix, scales: &Vector, value: &Vector, radius: f64) -> Vector {
    charge(scales.len());
    let (q, r) = slopes.clone().qr().unpack();
    let (target, mut regular) = (q.transpose() * value, r.clone());
    for k in (0..r.ncols()).filter(|&k| r[(k, k)] == 0.0) {
        regular[(k, k)] = f64::EPSILON
            * Some(r.column(k).amax())
                .filter(|size| *size != 0.0)
                .unwrap_or(1.0);
    }
    let newton = regular.solve_upper_triangular_unchecked(&target);
    let newton_length = scales.component_mul(&newton).norm();
    if newton_length <= radius {
        return newton;
    }

    let gradient = (r.transpose() * &target).component_div(scales);
    let steepness = gradient.norm();
    if steepness == 0.0 {
        return newton * (radius / newton_length);
    }
    let descent = (gradient / steepness).component_div(scales);
    let descent_length = steepness / (&r * &descent).norm_squared();
    if descent_length >= radius {
        return descent * radius;
    }

    let (near, far) = (descent_length / radius, radius / newton_length);
    let t = target.norm() / steepness * (target.norm() / newton_length) * near;
    let root = ((t - far).powi(2) + (1.0 - far * far) * (1.0 - near * near)).sqrt();
    let share = far * (1.0 - near * near) / (t - far * near * near + root);
    descent * ((1.0 - share) * descent_length) + newton * share
}
