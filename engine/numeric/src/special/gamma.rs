//! The gamma function and the upper incomplete gamma function.

use axiom_core::Func;
use rug::Float;

use super::hypergeometric::series;
use super::zeta::bernoulli_over_factorial;
use super::{integrals, nonzero, size, whole, working_bits};
use crate::{Complex, Enclosure, Failure, Interval};

pub(crate) fn gamma(z: &Complex) -> Enclosure {
    if let Some(x) = z.real().filter(|x| x.is_positive()) {
        return Ok(of_positive(x).into());
    }

    let pi = Complex::pi(z.bits());
    if z.re.hi < 1 && z.re.lo < 0.25 {
        // Euler's reflection formula.
        return Ok(&pi / nonzero(&(&pi * z).sin())? / gamma(&(-z + 1))?);
    }
    if z.real().is_some() || z.re.lo <= 0 || !z.is_finite() {
        return Err(Failure::Unclear);
    }
    Ok(stirling(&z.with_bits(z.bits() + 32)))
}

/// Gamma falls to its one minimum, which is above 0.8856 and lies between 1.4616 and 1.4617, and
/// then rises.
fn of_positive(x: &Interval) -> Interval {
    if x.lo > 1.4617 {
        return x.rising(Float::gamma_round);
    }
    if x.hi < 1.4616 {
        return x.falling(Float::gamma_round);
    }
    if x.width() < 0.1 {
        return (x + 1).rising(Float::gamma_round) / x;
    }
    let [left, right] = [&x.lo, &x.hi].map(|end| Interval::point(end).rising(Float::gamma_round));
    left.hull(&right)
        .hull(&Interval::between(x.bits(), 0.8856, 0.8856))
}

/// Stirling's series, after a shift to the right. For `Re z > 0` the error is at most `2^k` times
/// the first term left out (DLMF 5.11(ii)).
fn stirling(z: &Complex) -> Complex {
    let bits = z.bits();
    let shift = i64::from(bits / 2);
    let w = z + shift;
    let mut logarithm = (&w * 2 - 1) / 2 * w.ln() - &w + (Complex::pi(bits) * 2).ln() / 2;
    let (mut power, step) = (w.recip(), w.square().recip());
    for k in 1.. {
        let term = power.scale(&bernoulli_over_factorial(2 * k, bits));
        let error = term.magnitude() << k as u32;
        if error < Float::with_val(32, 1) >> bits || k > shift {
            logarithm = logarithm.widen(&error);
            break;
        }
        logarithm = logarithm + term;
        power = power * &step * ((2 * k - 1) * 2 * k);
    }

    // A sum of logarithms, unlike a product of rectangles, does not widen with each turn.
    (0..shift)
        .fold(logarithm, |logarithm, step| logarithm - (z + step).ln())
        .exp()
}

/// `1/gamma(z)`, which has no poles.
pub(super) fn reciprocal(z: &Complex) -> Enclosure {
    let pi = Complex::pi(z.bits());
    match whole(z) {
        Some(..=0) => Ok(Complex::int(z.bits(), 0)),
        _ if z.re.hi < 0.5 => Ok((&pi * z).sin() * gamma(&(-z + 1))? / pi),
        _ => Ok(nonzero(&gamma(z)?)?.recip()),
    }
}

pub(crate) fn binomial(top: &Complex, bottom: &Complex) -> Enclosure {
    match whole(bottom) {
        Some(count @ 0..=1000) => Ok((0..count)
            .fold(Complex::int(top.bits(), 1), |product, step| {
                product * (top - step) / (step + 1)
            })),
        _ => Ok(gamma(&(top + 1))? * reciprocal(&(bottom + 1))? * reciprocal(&(top - bottom + 1))?),
    }
}

/// The upper incomplete gamma function.
pub(crate) fn upper(order: &Complex, z: &Complex) -> Enclosure {
    if let Some(value) = order
        .real()
        .zip(z.real())
        .and_then(|(order, x)| asymptotic_series(order, x))
    {
        return Ok(value.into());
    }

    let bits = working_bits(z, size(z))?;
    let (order, z) = (order.with_bits(bits), z.with_bits(bits));
    let Some(steps @ -1000..=0) = whole(&order) else {
        let lower = z.pow(&order) * (-&z).exp() / nonzero(&order)?
            * series(&[Complex::int(bits, 1)], &[&order + 1], &z)?;
        return Ok(gamma(&order)? - lower);
    };

    // gamma(0, z) = -Ei(-z), apart from the branch of the logarithm; the recurrence then lowers the
    // order.
    let mirrored = -nonzero(&z)?;
    let branch = if z.real().is_some() {
        Complex::from(z.re.abs().ln())
    } else {
        mirrored.ln()
    } - z.ln();
    let start = if z.real().is_some_and(Interval::is_positive) {
        Complex::int(bits, 0)
    } else {
        branch
    } - integrals::enclose(Func::Ei, &mirrored)?;
    Ok((steps..0).rev().fold(start, |above, a| {
        (above - z.powi(a as i32) * mirrored.exp()) / a
    }))
}

/// The asymptotic series, if it reaches full precision. While terms shrink by half the error is
/// below twice the first term left out (DLMF 8.11(i), with the integral form of the remainder).
fn asymptotic_series(order: &Interval, x: &Interval) -> Option<Interval> {
    let bits = x.bits();
    let (mut sum, mut term) = (Interval::int(bits, 0), Interval::int(bits, 1));
    for k in 1.. {
        let ratio = (order - k) / x;
        if !x.is_positive() || ratio.magnitude() > 0.5 {
            return None;
        }
        if term.magnitude() < Float::with_val(32, 1) >> bits {
            break;
        }
        sum = sum + &term;
        term = term * ratio;
    }
    Some(sum.widen(&(term.magnitude() << 1)) * ((order - 1) * x.ln() - x).exp())
}
