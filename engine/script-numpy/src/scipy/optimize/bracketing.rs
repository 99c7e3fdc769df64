//! Roots between two points at which a function has opposite signs.
//!
//! Source: Brent, Algorithms for Minimization without Derivatives (1973), chapter 4, with the
//! hyperbolic extrapolation of Bus and Dekker (1975).

use axiom_script::{Exception, ExceptionKind, Result};

use super::Curve;

/// It takes the ends, the absolute and the relative tolerance, and the most iterations.
pub type Method = fn(Curve, f64, f64, f64, f64, usize) -> Result<f64>;

#[derive(Clone, Copy)]
struct Point {
    x: f64,
    y: f64,
}

fn point(f: Curve, x: f64) -> Result<Point> {
    match f(x)? {
        y if y.is_nan() => Err(Exception::value_error(format!(
            "The function value at x={} is NaN; solver cannot continue.",
            axiom_script::float_repr(x)
        ))),
        y => Ok(Point { x, y }),
    }
}

fn ends(f: Curve, a: f64, b: f64) -> Result<(Point, Point)> {
    let (a, b) = (point(f, a)?, point(f, b)?);
    if a.y != 0.0 && b.y != 0.0 && (a.y < 0.0) == (b.y < 0.0) {
        return Err(Exception::value_error(
            "f(a) and f(b) must have different signs",
        ));
    }
    Ok((a, b))
}

pub fn not_converged(iterations: usize) -> Exception {
    Exception::new(
        ExceptionKind::RuntimeError,
        format!("Failed to converge after {iterations} iterations."),
    )
}

pub fn brent(
    f: Curve,
    a: f64,
    b: f64,
    absolute: f64,
    relative: f64,
    iterations: usize,
) -> Result<f64> {
    let (mut previous, mut best) = ends(f, a, b)?;
    if previous.y == 0.0 {
        return Ok(a);
    }
    let (mut opposite, mut step, mut earlier_step) = (previous, 0.0, 0.0);
    for _ in 0..iterations {
        if (previous.y < 0.0) != (best.y < 0.0) && best.y != 0.0 {
            (opposite, step, earlier_step) = (previous, best.x - previous.x, best.x - previous.x);
        }
        if opposite.y.abs() < best.y.abs() {
            (previous, best, opposite) = (best, opposite, best);
        }
        let (least, half) = (
            (absolute + relative * best.x.abs()) / 2.0,
            (opposite.x - best.x) / 2.0,
        );
        if best.y == 0.0 || half.abs() < least {
            return Ok(best.x);
        }

        let slope = |other: Point| (other.y - best.y) / (other.x - best.x);
        let guess = if previous.x == opposite.x {
            -best.y * (best.x - previous.x) / (best.y - previous.y)
        } else {
            let (near, far) = (slope(previous), slope(opposite));
            -best.y * (opposite.y * far - previous.y * near)
                / (far * near * (opposite.y - previous.y))
        };
        let is_progressing = f64::abs(earlier_step) > least && best.y.abs() < previous.y.abs();
        let is_short = 2.0 * guess.abs() < f64::abs(earlier_step).min(3.0 * half.abs() - least);
        (earlier_step, step) = if is_progressing && is_short {
            (step, guess)
        } else {
            (half, half)
        };

        previous = best;
        best = point(
            f,
            best.x
                + if step.abs() > least {
                    step
                } else {
                    least.copysign(half)
                },
        )?;
    }
    Err(not_converged(iterations))
}

pub fn bisect(
    f: Curve,
    a: f64,
    b: f64,
    absolute: f64,
    relative: f64,
    iterations: usize,
) -> Result<f64> {
    let (mut near, far) = ends(f, a, b)?;
    if let Some(root) = [near, far].iter().find(|end| end.y == 0.0) {
        return Ok(root.x);
    }
    let mut width = b - a;
    for _ in 0..iterations {
        width *= 0.5;
        let middle = point(f, near.x + width)?;
        if middle.y == 0.0 || width.abs() < absolute + relative * middle.x.abs() {
            return Ok(middle.x);
        }
        if (middle.y < 0.0) == (near.y < 0.0) {
            near = middle;
        }
    }
    Err(not_converged(iterations))
}
