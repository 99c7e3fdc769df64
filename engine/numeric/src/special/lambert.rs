//! The two real branches of Lambert's W. Newton's method proposes a value, and `w*e^w` on intervals
//! proves it.

use axiom_core::budget;
use rug::Float;

use crate::{Complex, Enclosure, Failure, Interval};

pub(crate) fn enclose(z: &Complex, branch: Option<i64>) -> Enclosure {
    let (Some(x), Some(branch @ (0 | -1))) = (z.real(), branch) else {
        return Err(Failure::Unsupported);
    };
    let is_lower = branch == -1;
    let above_branch_point = x + Interval::int(x.bits() + 16, -1).exp();
    if above_branch_point.is_negative() || is_lower && x.is_positive() {
        return Err(Failure::NotReal);
    }
    if !above_branch_point.is_positive() || is_lower && !x.is_negative() {
        return Err(Failure::Unclear);
    }

    // Each branch is monotone.
    let [left, right] = [&x.lo, &x.hi].map(|end| at_point(end, is_lower).ok_or(Failure::Unclear));
    Ok(left?.hull(&right?).into())
}

fn at_point(x: &Float, is_lower: bool) -> Option<Interval> {
    if x.is_zero() || x.is_infinite() {
        return Some(Interval::point(x));
    }
    let bits = 2 * x.prec() + 32;
    let x = Float::with_val(bits, x);
    let mut w = start_in_doubles(x.to_f64(), is_lower)
        .map_or_else(|| start(&x, is_lower), |w| Float::with_val(bits, w));
    for _ in 0..64 {
        budget::charge(20 + u64::from(bits / 8));
        let step = (w.clone() - x.clone() / w.clone().exp()) / (w.clone() + 1u32);
        w -= &step;
        if step.abs() < w.clone().abs() >> (bits / 2 + 8) {
            break;
        }
    }

    let range = Interval::point(&w).widen(&(w.clone().abs() >> (bits / 2 - 8)));
    let [low, high] =
        [&range.lo, &range.hi].map(|end| Interval::point(end) * Interval::point(end).exp());
    let is_proved = if is_lower {
        range.hi < -1 && high.hi < x && x < low.lo
    } else {
        range.lo > -1 && low.hi < x && x < high.lo
    };
    is_proved.then_some(range)
}

/// A start that has most of the digits of a double, away from the branch point and from overflow.
fn start_in_doubles(x: f64, is_lower: bool) -> Option<f64> {
    if x < -0.25 || !(1e-100..1e100).contains(&x.abs()) {
        return None;
    }
    let first = start(&Float::with_val(24, x), is_lower).to_f64();
    Some((0..8).fold(first, |w, _| w - (w - x / w.exp()) / (w + 1.0)))
}

/// The expansions at the branch point and at infinity (Corless and others, 1996).
fn start(x: &Float, is_lower: bool) -> Float {
    if *x < -0.25 {
        let p: Float = ((x.clone() * Float::with_val(x.prec(), 1).exp() + 1u32) * 2u32).sqrt()
            * if is_lower { -1 } else { 1 };
        let square = p.clone().square();
        return p - square / 3u32 - 1u32;
    }
    if is_lower || *x > 3 {
        let logarithm = x.clone().abs().ln();
        return logarithm.clone() - logarithm.abs().ln();
    }
    x.clone().ln_1p()
}
