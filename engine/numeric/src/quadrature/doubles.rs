//! The double-exponential rule in double precision, for the few digits that a check needs. Its error is an estimate.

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
            let gap = (to - from) / ((2.0 * u.abs()).exp() + 1.0);
            (
                if u < 0.0 { from + gap } else { to - gap },
                (to - from) / 2.0 / u.cosh().powi(2),
            )
        }
        (true, false) => (from + u.exp(), u.exp()),
        (false, true) => (to - u.exp(), u.exp()),
        (false, false) => (u.sinh(), u.cosh()),
    };
    (x, weight * speed)
}

/// `None` unless the sums settle to `bits` bits, with rounding and the ends that doubles cannot reach counted in.
pub(super) fn integral(
    integrand: &Expr,
    variable: &Expr,
    ends: [&Expr; 2],
    bits: u32,
) -> Option<Interval> {
    let place = |end: &Expr| match end.is_infinite() {
        true => Some(if end.is_negative() {
            f64::NEG_INFINITY
        } else {
            f64::INFINITY
        }),
        false => DoubleInterval::at(end, &[])
            .ok()
            .filter(|end| end.width() <= 1e-14 * end.middle().abs())
            .map(DoubleInterval::middle),
    };
    let ends = [place(ends[0])?, place(ends[1])?];
    (ends[1] - ends[0] >= 1e-3 * ends[0].abs().min(ends[1].abs())).then_some(())?;
    let term = |t: f64| {
        budget::charge(2 + integrand.size() as u64 / 3);
        let (x, weight) = node(t, ends);
        let value = DoubleInterval::of(integrand, &|symbol| {
            (symbol == variable).then_some(DoubleInterval::point(x))
        })
        .ok()?;
        Some((value.middle() * weight, value.width() * weight))
            .filter(|(size, noise)| (size + noise).is_finite())
    };
    let (mut sum, mut noise) = term(0.0)?;
    let (mut mass, mut reach, mut tails) = (sum.abs(), [0.0; 2], [0.0; 2]);
    let (tolerance, mut previous) = (0.5f64.powi(bits as i32), f64::NAN);
    for level in 2..=LEVELS {
        let step = 0.5f64.powi(level);
        for (side, direction) in [-1.0, 1.0].into_iter().enumerate() {
            let (stride, end) = if level == 2 {
                (step, FARTHEST_NODE)
            } else {
                (2.0 * step, reach[side])
            };
            for t in
                std::iter::successors(Some(step), |t| Some(t + stride)).take_while(|t| *t <= end)
            {
                let found = term(direction * t)
                    .filter(|(_, own)| level > 2 || *own <= mass * tolerance / 64.0);
                let Some((size, own_noise)) = found else {
                    (level == 2 && t > 1.0).then_some(())?;
                    break;
                };
                (sum, noise, mass) = (sum + size, noise + own_noise, mass + size.abs());
                if level == 2 {
                    (reach[side], tails[side]) = (t, size.abs());
                }
            }
        }
        let error = (sum * step - previous).abs() + noise * step + tails[0] + tails[1];
        if level > 3 && mass > 1e-200 && error <= mass * step * tolerance {
            let radius = error + mass * step * tolerance / 16.0;
            return Some(Interval::between(
                64,
                sum * step - radius,
                sum * step + radius,
            ));
        }
        previous = sum * step;
    }
    None
}
