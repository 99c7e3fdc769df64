//! BFGS, and its variant for bounds, L-BFGS-B. The latter's matrix is formed in full from the pairs
//! that it remembers.
//!
//! Sources: Nocedal and Wright, Numerical Optimization, chapter 6; Byrd, Lu, Nocedal and Zhu, A
//! limited memory algorithm for bound constrained optimization (1995); Morales and Nocedal (2011).

use axiom_script::{Exception, Result, Vm};

use super::line_search::{Outcome, Sample, Search};
use super::minimize::{Minimum, Problem};
use super::{Matrix, charge};
use crate::scipy::Vector;

/// How many pairs of a step and a change of gradient L-BFGS-B keeps.
const MEMORY: usize = 10;

#[derive(Clone)]
struct Iterate {
    x: Vector,
    value: f64,
    gradient: Vector,
}

impl Iterate {
    fn at(vm: &mut Vm, problem: &Problem, x: Vector) -> Result<Self> {
        let value = problem.value(vm, &x)?;
        Ok(Self {
            gradient: problem.gradient(vm, &x, value)?,
            x,
            value,
        })
    }

    /// The last point that the search tried, and how good it is.
    fn search(
        &self,
        vm: &mut Vm,
        problem: &Problem,
        search: &Search,
        direction: &Vector,
        step: f64,
    ) -> Result<(Self, Outcome)> {
        let origin = Sample {
            step: 0.0,
            value: self.value,
            slope: self.gradient.dot(direction),
        };
        let mut last = self.clone();
        let mut along = |step: f64| {
            last = Self::at(vm, problem, problem.clipped(&(&self.x + direction * step)))?;
            Ok(Sample {
                step,
                value: last.value,
                slope: last.gradient.dot(direction),
            })
        };
        let outcome = if origin.slope < 0.0 {
            search.run(&mut along, origin, step)?
        } else {
            Outcome::Failed
        };
        Ok((last, outcome))
    }

    fn into_minimum(self, message: Option<&'static str>) -> Result<Minimum> {
        if !self.value.is_finite() || self.gradient.iter().any(|slope| slope.is_nan()) {
            return Err(Exception::unsupported(
                "minimizing a function that is not finite at a point",
            ));
        }
        Ok(Minimum {
            x: self.x,
            value: self.value,
            message,
        })
    }
}

/// BFGS. It ends when no component of the gradient is above `flatness`.
pub fn free(
    vm: &mut Vm,
    problem: &Problem,
    start: Vector,
    flatness: f64,
    iterations: usize,
) -> Result<Minimum> {
    const SEARCH: Search = Search {
        decrease: 1e-4,
        resolution: 1e-14,
        max_step: 1e100,
        max_trials: 99,
    };
    let identity = Matrix::identity(start.len(), start.len());
    let (mut current, mut inverse) = (Iterate::at(vm, problem, start)?, identity.clone());
    let mut previous_value = current.value + current.gradient.norm() / 2.0;

    for _ in 0..iterations {
        if current.gradient.amax() <= flatness {
            return current.into_minimum(Some("Optimization terminated successfully."));
        }
        charge(identity.nrows());
        let direction = -(&inverse * &current.gradient);
        let slope = current.gradient.dot(&direction);
        let step =
            Some(1.01 * 2.0 * (current.value - previous_value) / slope).filter(|step| *step > 0.0);
        let (next, outcome) = current.search(
            vm,
            problem,
            &SEARCH,
            &direction,
            step.unwrap_or(1.0).min(1.0),
        )?;
        if outcome != Outcome::Accepted {
            // SciPy tries a second search, which finds no more once only rounding errors are left.
            if slope.abs() <= 1e-10 * (1.0 + current.value.abs()) {
                break;
            }
            return Err(Exception::unsupported("a BFGS whose line search fails")
                .with_hint("try method='Nelder-Mead'"));
        }

        let (moved, change) = (&next.x - &current.x, &next.gradient - &current.gradient);
        let scale = Some(change.dot(&moved))
            .filter(|curvature| *curvature != 0.0)
            .map_or(1000.0, f64::recip);
        let projection = &identity - &moved * change.transpose() * scale;
        inverse =
            &projection * (inverse * projection.transpose()) + &moved * scale * moved.transpose();
        previous_value = std::mem::replace(&mut current, next).value;
    }
    current.into_minimum(None)
}

/// L-BFGS-B. It also ends when a step lowers the value by less than the share `progress`.
pub fn bounded(
    vm: &mut Vm,
    problem: &Problem,
    start: Vector,
    flatness: f64,
    progress: f64,
    iterations: usize,
) -> Result<Minimum> {
    let ends = || problem.bounds.iter().flat_map(|&(low, high)| [low, high]);
    let (is_boxed, is_constrained) = (ends().all(f64::is_finite), ends().any(f64::is_finite));
    let (mut current, mut pairs) = (Iterate::at(vm, problem, start)?, Vec::new());
    let mut has_stalled = false;

    for iteration in 0..iterations {
        if (problem.clipped(&(&current.x - &current.gradient)) - &current.x).amax() <= flatness {
            return current.into_minimum(Some("CONVERGENCE: NORM OF PROJECTED GRADIENT <= PGTOL"));
        }
        if has_stalled {
            return current
                .into_minimum(Some("CONVERGENCE: RELATIVE REDUCTION OF F <= FACTR*EPSMCH"));
        }
        let direction =
            model_minimum(problem, &current, &hessian(&pairs, current.x.len())) - &current.x;
        let max_step = if iteration == 0 && is_constrained {
            1.0
        } else {
            room(problem, &current.x, &direction).min(1e10)
        };
        let step = if iteration == 0 && !is_boxed {
            direction.norm().recip()
        } else {
            1.0
        };
        let search = Search {
            decrease: 1e-3,
            resolution: 0.1,
            max_step,
            max_trials: 20,
        };
        let (next, outcome) =
            current.search(vm, problem, &search, &direction, step.min(max_step))?;
        if outcome == Outcome::Failed {
            if std::mem::take(&mut pairs).is_empty() {
                break;
            }
            continue;
        }

        let (moved, change) = (&next.x - &current.x, &next.gradient - &current.gradient);
        if change.dot(&moved) > -f64::EPSILON * current.gradient.dot(&moved) {
            pairs.drain(..pairs.len().saturating_sub(MEMORY - 1));
            pairs.push((moved, change));
        }
        has_stalled = current.value - next.value
            <= progress * current.value.abs().max(next.value.abs()).max(1.0);
        current = next;
    }
    current.into_minimum(None)
}

fn hessian(pairs: &[(Vector, Vector)], size: usize) -> Matrix {
    charge(size);
    let scale = pairs.last().map_or(1.0, |(moved, change)| {
        change.norm_squared() / change.dot(moved)
    });
    pairs.iter().fold(
        Matrix::identity(size, size) * scale,
        |hessian, (moved, change)| updated(hessian, moved, change),
    )
}

/// The BFGS update, after which `hessian moved = change`.
pub fn updated(hessian: Matrix, moved: &Vector, change: &Vector) -> Matrix {
    let image = &hessian * moved;
    hessian + change * change.transpose() / change.dot(moved)
        - &image * image.transpose() / image.dot(moved)
}

/// How far a variable can go before it meets a bound.
fn distance((low, high): (f64, f64), x: f64, speed: f64) -> f64 {
    if speed == 0.0 {
        f64::INFINITY
    } else {
        ((if speed < 0.0 { low } else { high } - x) / speed).max(0.0)
    }
}

fn room(problem: &Problem, x: &Vector, direction: &Vector) -> f64 {
    (0..x.len())
        .map(|k| distance(problem.bounds[k], x[k], direction[k]))
        .fold(f64::INFINITY, f64::min)
}

/// Follows the projected gradient to the model's first minimum, the Cauchy point. Then it minimizes
/// over the variables that are still free.
fn model_minimum(problem: &Problem, current: &Iterate, hessian: &Matrix) -> Vector {
    let model_gradient = |x: &Vector| &current.gradient + hessian * (x - &current.x);
    let (mut x, mut direction) = (current.x.clone(), -&current.gradient);
    let mut free: Vec<_> = (0..x.len()).collect();
    free.retain(|&k| {
        direction[k] != 0.0 || problem.bounds[k].0 < x[k] && x[k] < problem.bounds[k].1
    });
    loop {
        let best_step =
            -model_gradient(&x).dot(&direction) / direction.dot(&(hessian * &direction));
        let distances = free
            .iter()
            .map(|&k| (k, distance(problem.bounds[k], x[k], direction[k])));
        let blocked = distances
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .filter(|(_, room)| *room <= best_step.max(0.0));
        let Some((k, room)) = blocked else {
            x += direction * best_step.max(0.0);
            break;
        };
        x += &direction * room;
        x[k] = if direction[k] < 0.0 {
            problem.bounds[k].0
        } else {
            problem.bounds[k].1
        };
        direction[k] = 0.0;
        free.retain(|&other| other != k);
    }

    let reduced = (!free.is_empty()).then(|| hessian.select_rows(&free).select_columns(&free).lu());
    let Some(newton) =
        reduced.and_then(|factors| factors.solve(&-model_gradient(&x).select_rows(&free)))
    else {
        return x;
    };
    let mut step = Vector::zeros(x.len());
    free.iter()
        .zip(newton.iter())
        .for_each(|(&k, component)| step[k] = *component);
    let projected = problem.clipped(&(&x + &step));
    if (&projected - &current.x).dot(&current.gradient) <= 0.0 {
        return projected;
    }
    let share = room(problem, &x, &step).min(1.0);
    problem.clipped(&(x + step * share))
}
