//! SLSQP: a quadratic program at each point, a search on an exact penalty function, and Powell's
//! damped BFGS update of the Hessian of the Lagrangian.
//!
//! Source: Kraft, A software package for sequential quadratic programming (1988).

use axiom_script::{Exception, Result, Vm};

use super::Matrix;
use super::minimize::{Minimum, Problem};
use super::quadratic::{self, Constraint};
use super::quasi_newton::updated;
use crate::scipy::Vector;

/// The problem at one point. The gradient and the normals are empty until they are needed.
struct Iterate {
    x: Vector,
    value: f64,
    gradient: Vector,
    constraints: Vec<Constraint>,
}

impl Iterate {
    fn at(vm: &mut Vm, problem: &Problem, x: Vector, has_slopes: bool) -> Result<Self> {
        let value = problem.value(vm, &x)?;
        let gradient = if has_slopes {
            problem.gradient(vm, &x, value)?
        } else {
            Vector::zeros(0)
        };
        let mut constraints = Vec::new();
        for (k, smooth) in problem
            .equalities
            .iter()
            .chain(&problem.inequalities)
            .enumerate()
        {
            let offsets = smooth.at(vm, &x)?;
            let slopes = if has_slopes {
                problem.slopes(vm, smooth, &x, &offsets)?
            } else {
                Matrix::zeros(offsets.len(), 0)
            };
            constraints.extend(slopes.row_iter().zip(offsets.iter()).map(|(row, &offset)| {
                Constraint {
                    normal: row.transpose(),
                    offset,
                    is_equality: k < problem.equalities.len(),
                }
            }));
        }
        Ok(Self {
            x,
            value,
            gradient,
            constraints,
        })
    }

    fn violation(&self) -> f64 {
        self.constraints.iter().map(Constraint::violation).sum()
    }

    fn penalty(&self, weights: &[f64]) -> f64 {
        self.constraints
            .iter()
            .zip(weights)
            .map(|(constraint, weight)| weight * constraint.violation())
            .sum()
    }

    fn lagrangian_gradient(&self, multipliers: &[f64]) -> Vector {
        let terms = self.constraints.iter().zip(multipliers);
        terms.fold(self.gradient.clone(), |sum, (constraint, multiplier)| {
            sum - &constraint.normal * *multiplier
        })
    }

    /// The step, the multipliers, and the share of the violations that the step removes. If the
    /// linearized constraints conflict, one more variable relaxes them, at a high price.
    fn direction(&self, problem: &Problem, hessian: &Matrix) -> Option<(Vector, Vec<f64>, f64)> {
        let n = self.x.len();
        let mut room: Vec<_> = problem
            .bounds
            .iter()
            .zip(self.x.iter())
            .map(|((low, high), x)| (low - x, high - x))
            .collect();
        if let Some((step, multipliers)) = quadratic::solve(
            hessian,
            &self.gradient,
            &with_bounds(self.constraints.clone(), &room),
        ) {
            return Some((step, multipliers, 1.0));
        }

        room.push((0.0, 1.0));
        let relaxed = self.constraints.iter().map(|constraint| Constraint {
            normal: constraint.normal.push(if constraint.is_equality {
                -constraint.offset
            } else {
                constraint.violation()
            }),
            ..*constraint
        });
        let mut hessian = hessian.clone().resize(n + 1, n + 1, 0.0);
        hessian[(n, n)] = 1e4;
        let (step, multipliers) = quadratic::solve(
            &hessian,
            &self.gradient.push(0.0),
            &with_bounds(relaxed.collect(), &room),
        )?;
        Some((step.rows(0, n).into_owned(), multipliers, 1.0 - step[n]))
    }

    fn into_minimum(self, is_success: bool) -> Minimum {
        Minimum {
            x: self.x,
            value: self.value,
            message: is_success.then_some("Optimization terminated successfully"),
        }
    }
}

fn with_bounds(mut constraints: Vec<Constraint>, bounds: &[(f64, f64)]) -> Vec<Constraint> {
    for (k, &(low, high)) in bounds.iter().enumerate() {
        for (sign, offset) in [(1.0, -low), (-1.0, high)]
            .into_iter()
            .filter(|(_, offset)| offset.is_finite())
        {
            let normal = Vector::from_fn(bounds.len(), |j, _| if j == k { sign } else { 0.0 });
            constraints.push(Constraint {
                normal,
                offset,
                is_equality: false,
            });
        }
    }
    constraints
}

pub fn minimize(
    vm: &mut Vm,
    problem: &Problem,
    start: Vector,
    accuracy: f64,
    iterations: usize,
) -> Result<Minimum> {
    let identity = Matrix::identity(start.len(), start.len());
    let (mut current, mut hessian) = (Iterate::at(vm, problem, start, true)?, identity.clone());
    let (mut weights, mut resets) = (vec![0.0; current.constraints.len()], 1);

    for _ in 0..iterations {
        let Some((step, multipliers, share)) = current.direction(problem, &hessian) else {
            // Later on, rounding errors in the Hessian may be the cause, and SciPy's are others.
            if hessian == identity {
                return Ok(current.into_minimum(false));
            }
            return Err(Exception::unsupported(
                "an SLSQP step that is too ill-conditioned",
            ));
        };
        if !step.iter().all(|component| component.is_finite()) {
            return Err(Exception::unsupported(
                "minimizing a function that is not finite at a point",
            ));
        }
        weights
            .iter_mut()
            .zip(&multipliers)
            .for_each(|(weight, m)| *weight = m.abs().max((*weight + m.abs()) / 2.0));
        let slack: f64 = current
            .constraints
            .iter()
            .zip(&multipliers)
            .map(|(c, m)| (m * c.offset).abs())
            .sum();
        let slope = current.gradient.dot(&step);
        if slope.abs() + slack < accuracy && current.violation() < accuracy && share == 1.0 {
            return Ok(current.into_minimum(true));
        }

        let descent = slope - current.penalty(&weights) * share;
        if descent >= 0.0 {
            (hessian, resets) = (identity.clone(), resets + 1);
            if resets > 5 {
                let is_feasible = current.violation() < 10.0 * accuracy;
                return Ok(current.into_minimum(is_feasible && share == 1.0));
            }
            continue;
        }
        let (next, moved) = search(vm, problem, &current, step, descent, &weights)?;
        let has_settled = (next.value - current.value).abs() < accuracy || moved.norm() < accuracy;
        if has_settled && next.violation() < accuracy && share == 1.0 {
            return Ok(next.into_minimum(true));
        }

        let next = Iterate::at(vm, problem, next.x, true)?;
        let change =
            next.lagrangian_gradient(&multipliers) - current.lagrangian_gradient(&multipliers);
        let image = &hessian * &moved;
        let (curvature, modelled) = (moved.dot(&change), moved.dot(&image));
        let trust = if curvature < 0.2 * modelled {
            0.8 * modelled / (modelled - curvature)
        } else {
            1.0
        };
        hessian = if modelled > 0.0 {
            updated(hessian, &moved, &(change * trust + image * (1.0 - trust)))
        } else {
            identity.clone()
        };
        current = next;
    }
    Ok(current.into_minimum(false))
}

/// Shortens the step until the penalty function falls by a tenth of the predicted `descent`.
fn search(
    vm: &mut Vm,
    problem: &Problem,
    from: &Iterate,
    mut step: Vector,
    mut descent: f64,
    weights: &[f64],
) -> Result<(Iterate, Vector)> {
    let (merit, mut trials) = (from.value + from.penalty(weights), 0);
    loop {
        let next = Iterate::at(vm, problem, problem.clipped(&(&from.x + &step)), false)?;
        let change = next.value + next.penalty(weights) - merit;
        trials += 1;
        if change <= descent / 10.0 || trials > 10 {
            return Ok((next, step));
        }
        let share = (descent / (2.0 * (descent - change))).max(0.1);
        (step, descent) = (step * share, descent * share);
    }
}
