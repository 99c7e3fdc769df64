//! The double-exponential rule in double precision, for the few digits that a check needs. Its
//! error is an estimate.

use std::f64::consts::FRAC_PI_2;

use axiom_core::{Expr, budget};

use crate::{DoubleInterval, Interval};

const FARTHEST_NODE: f64 = 5.0;
const LEVELS: i32 = 7;

/// The node at `t` and its weight.
fn node(t: f64, [from, to]: [f64; 2]) -> (f64, f64) {
    let (u, speed) = (FRAC_PI_2 * t.sinh(), FRAC_PI_2 * t.cosh());
    let (x, weight) = match (from.is_finite(), to.is_finite()) {
        (true, true) => {
            let distance = (to - from) / ((2.0 * u.abs()).exp() + 1.0);
            (
                if u < 0.0 {
                    from + distance
                } else {
                    to - distance
                },
                (to - from) / 2.0 / u.cosh().powi(2),
            )
        }
        (true, false) => (from + u.exp(), u.exp()),
        (false, true) => (to - u.exp(), u.exp()),
        (false, false) => (u.sinh(), u.cosh()),
    };
    (x, weight * speed)
}

/// An end of the range, if a double holds it well enough.
fn end_in_doubles(end: &Expr) -> Option<f64> {
    if end.is_infinite() {
        return Some(if end.is_negative() {
            f64::NEG_INFINITY
        } else {
            f64::INFINITY
        });
    }
    let end = DoubleInterval::at(end, &[]).ok()?;
    (end.width() <= 1e-14 * end.middle().abs()).then(|| end.middle())
}

/// The integrand times the weight at `t`, and the rounding error of that.
fn term(integrand: &Expr, variable: &Expr, ends: [f64; 2], t: f64) -> Option<(f64, f64)> {
    budget::charge(2 + integrand.size() as u64 / 3);
    let (x, weight) = node(t, ends);
    let value_of = |symbol: &Expr| (symbol == variable).then_some(DoubleInterval::point(x));
    let value = DoubleInterval::of(integrand, &value_of).ok()?;
    let (size, noise) = (value.middle() * weight, value.width() * weight);
    (size + noise).is_finite().then_some((size, noise))
}

/// `None` unless the sums settle to `bits` bits, with rounding and the ends that doubles cannot
/// reach counted in.
pub(super) fn integral(
    integrand: &Expr,
    variable: &Expr,
    ends: [&Expr; 2],
    bits: u32,
) -> Option<Interval> {
    let ends = [end_in_doubles(ends[0])?, end_in_doubles(ends[1])?];
    let is_wide_enough = ends[1] - ends[0] >= 1e-3 * ends[0].abs().min(ends[1].abs());
    if !is_wide_enough {
        return None;
    }

    let (mut sum, mut noise) = term(integrand, variable, ends, 0.0)?;
    // The sum of the sizes of the terms; and on each side, the last usable node and its term.
    let (mut mass, mut reach, mut tails) = (sum.abs(), [0.0; 2], [0.0; 2]);
    let (tolerance, mut previous) = (0.5f64.powi(bits as i32), f64::NAN);

    // The first level finds how far the nodes can go, and each later one fills in between them.
    for level in 2..=LEVELS {
        let (step, is_first) = (0.5f64.powi(level), level == 2);
        for (side, direction) in [-1.0, 1.0].into_iter().enumerate() {
            let (stride, end) = if is_first {
                (step, FARTHEST_NODE)
            } else {
                (2.0 * step, reach[side])
            };
            let mut t = step;
            while t <= end {
                let (size, own_noise) = match term(integrand, variable, ends, direction * t) {
                    Some(found) if !is_first || found.1 <= mass * tolerance / 64.0 => found,
                    _ if is_first && t > 1.0 => break,
                    _ => return None,
                };
                (sum, noise, mass) = (sum + size, noise + own_noise, mass + size.abs());
                if is_first {
                    (reach[side], tails[side]) = (t, size.abs());
                }
                t += stride;
            }
        }

        let estimate = sum * step;
        let error = (estimate - previous).abs() + noise * step + tails[0] + tails[1];
        if level > 3 && mass > 1e-200 && error <= mass * step * tolerance {
            let radius = error + mass * step * tolerance / 16.0;
            return Some(Interval::between(64, estimate - radius, estimate + radius));
        }
        previous = estimate;
    }
    None
}
