//! The simplex method of Nelder and Mead (1965), in the form of Lagarias and others (1998).

use axiom_script::{Result, Vm};

use super::minimize::{Minimum, Problem};
use crate::numpy::sorting::float_order;
use crate::scipy::Vector;

/// It stops when the simplex is within both tolerances, of its points and of their values.
pub fn minimize(
    vm: &mut Vm,
    problem: &Problem,
    start: Vector,
    (width, height): (f64, f64),
    (max_iterations, max_calls): (usize, usize),
) -> Result<Minimum> {
    let (n, calls) = (start.len(), std::cell::Cell::new(0));
    let mut vertex = |x: Vector| -> Result<(Vector, f64)> {
        calls.update(|calls| calls + 1);
        let x = problem.clipped(&x);
        problem.value(vm, &x).map(|value| (x, value))
    };
    let mut simplex = vec![vertex(start.clone())?];
    for k in 0..n {
        let (mut x, high) = (start.clone(), problem.bounds[k].1);
        x[k] = if x[k] == 0.0 { 0.00025 } else { 1.05 * x[k] };
        x[k] = if x[k] > high { 2.0 * high - x[k] } else { x[k] };
        simplex.push(vertex(x)?);
    }

    let mut iteration = 0;
    loop {
        iteration += 1;
        axiom_core::budget::charge((n * n) as u64 / 8);
        simplex.sort_by(|a, b| float_order(&a.1, &b.1));
        let ((best, least), (worst, most)) = (simplex[0].clone(), simplex[n].clone());
        let is_spent = iteration >= max_iterations || calls.get() >= max_calls;
        if is_spent
            || simplex
                .iter()
                .all(|(x, value)| (x - &best).amax() <= width && (value - least).abs() <= height)
        {
            return Ok(Minimum {
                x: best,
                value: least,
                message: (!is_spent).then_some("Optimization terminated successfully."),
            });
        }

        let centre = simplex[..n].iter().map(|(x, _)| x).sum::<Vector>() / n as f64;
        let mut away = |factor: f64| vertex(&centre * (1.0 + factor) - &worst * factor);
        let reflected = away(1.0)?;
        let replacement = match reflected.1 {
            value if value < least => Some(
                Some(away(2.0)?)
                    .filter(|expanded| expanded.1 < value)
                    .unwrap_or(reflected),
            ),
            value if value < simplex[n - 1].1 => Some(reflected),
            value if value < most => Some(away(0.5)?).filter(|contracted| contracted.1 <= value),
            _ => Some(away(-0.5)?).filter(|contracted| contracted.1 < most),
        };
        match replacement {
            // SciPy abandons the iteration in which the calls run out.
            _ if calls.get() > max_calls => {}
            Some(better) => simplex[n] = better,
            None => {
                for other in &mut simplex[1..] {
                    *other = vertex(&best + (&other.0 - &best) * 0.5)?;
                }
            }
        }
    }
}
