//! Bessel and Airy functions, from their power series.

use axiom_core::{Func, Number};
use rug::float::Constant;

use super::gamma::reciprocal;
use super::hypergeometric::{series, twelfths};
use super::{nonzero, real_if, size, whole, working_bits};
use crate::{Complex, Enclosure, Failure, Interval};

/// Any of the four Bessel functions.
pub(crate) fn bessel(function: Func, order: &Complex, z: &Complex) -> Enclosure {
    use Func::*;
    // On the real line J of a whole order has slope at most 1, which is far tighter than a series
    // over a wide box.
    if let (BesselJ, Some(_), Some(x)) = (function, whole(order), z.real().filter(|x| x.lo != x.hi))
    {
        let unit = Interval::between(x.bits(), -1, 1);
        let near = if x.width() < 2 {
            bessel(function, order, &z.middle())?.re.widen(&x.width())
        } else {
            unit.clone()
        };
        return Ok(near.intersect(&unit).into());
    }

    if let Some(value) = order
        .real()
        .zip(z.real())
        .and_then(|(order, x)| hankel_expansion(function, order, x))
    {
        return Ok(value.into());
    }
    by_series(function, order, z)
}

/// The first kind is a hypergeometric series, and the second is made from the first.
fn by_series(function: Func, order: &Complex, z: &Complex) -> Enclosure {
    use Func::*;
    let bits = working_bits(z, size(z))?;
    let (order, z) = (&order.with_bits(bits), &z.with_bits(bits));
    let (is_modified, pi) = (matches!(function, BesselI | BesselK), Complex::pi(bits));
    let first_kind = if is_modified { BesselI } else { BesselJ };
    let (half, quarter_square) = (z / 2, z.square() / if is_modified { 4 } else { -4 });

    match (function, whole(order)) {
        (_, Some(n)) if n.abs() > 10_000 => Err(Failure::Unsupported),
        (_, Some(n @ ..0)) => {
            Ok(bessel(function, &-order, z)? * if is_modified || n % 2 == 0 { 1 } else { -1 })
        }

        (BesselJ | BesselI, n) => {
            let power = match n {
                Some(n) => half.powi(n as i32),
                None if order.re.is_positive() => half.pow(order),
                None => nonzero(&half)?.pow(order),
            };
            Ok(power * reciprocal(&(order + 1))? * series(&[], &[order + 1], &quarter_square)?)
        }

        // At a whole order, the second kind has a logarithm.
        (_, Some(n)) => {
            let bracket = logarithmic_series(n, &quarter_square)? * half.powi(n as i32)
                - nonzero(&half)?.ln() * bessel(first_kind, order, z)? * 2;
            let polar = polar_sum(n, &quarter_square) * half.powi(-n as i32);
            Ok(if is_modified {
                (polar + bracket * if n % 2 == 0 { 1 } else { -1 }) / 2
            } else {
                -(polar + bracket) / pi
            })
        }

        // At any other, it is a combination of the first kind of opposite orders.
        _ => {
            let up = bessel(first_kind, order, z)?;
            let down = bessel(first_kind, &-order, z)?;
            let angle = &pi * order;
            let numerator = if is_modified {
                (down - up) * pi / 2
            } else {
                up * angle.cos() - down
            };
            Ok(numerator / nonzero(&angle.sin())?)
        }
    }
}

/// Hankel's expansions, where they reach full precision. Past `|order|` terms, each error is below
/// the first term left out (DLMF 10.17(iii), 10.40(ii)).
fn hankel_expansion(function: Func, order: &Interval, x: &Interval) -> Option<Interval> {
    let (bits, reach) = (x.bits(), order.magnitude().to_f64());
    if function == Func::BesselI || x.lo < f64::from(bits) + reach * reach + 4.0 {
        return None;
    }

    let mut sums = [0; 2].map(|_| Interval::int(bits, 0));
    let mut term = Interval::int(bits, 1);
    for k in 0i64.. {
        let is_negligible = term
            .magnitude()
            .get_exp()
            .is_none_or(|exponent| exponent < -(bits as i32));
        if k as f64 > reach + 2.0 && is_negligible {
            break;
        }
        let signed = if function != Func::BesselK && k % 4 > 1 {
            -&term
        } else {
            term.clone()
        };
        sums[k as usize % 2] = &sums[k as usize % 2] + signed;
        term = term * (order.square() * 4 - (2 * k + 1).pow(2)) / x / (8 * (k + 1));
    }

    let [even, odd] = sums.map(|sum| sum.widen(&term.magnitude()));
    let pi = Interval::pi(bits);
    let phase = x - &pi * (order * 2 + 1) / 4;
    Some(match function {
        Func::BesselK => (pi / x / 2).sqrt() * (-x).exp() * (even + odd),
        Func::BesselJ => (even * phase.cos() - odd * phase.sin()) / (pi * x / 2).sqrt(),
        _ => (even * phase.sin() + odd * phase.cos()) / (pi * x / 2).sqrt(),
    })
}

/// The sum of `(n - k - 1)!*(-w)^k/k!` for `k < n`, which gives the second kind its pole.
fn polar_sum(n: i64, w: &Complex) -> Complex {
    let mut sum = Complex::int(w.bits(), 0);
    for k in 0..n {
        let weight = Number::factorial((n - k - 1) as u64) / Number::factorial(k as u64);
        sum = sum + Complex::number(w.bits(), &weight) * (-w).powi(k as i32);
    }
    sum
}

/// The sum of `(digamma(k + 1) + digamma(n + k + 1))*w^k/(k!*(n + k)!)` (DLMF 10.8.1, 10.31.1).
fn logarithmic_series(n: i64, w: &Complex) -> Enclosure {
    let bits = w.bits();
    let harmonic = (1..=n).fold(Interval::int(bits, 0), |sum, j| {
        sum + Interval::int(bits, j).recip()
    });
    let mut weight = harmonic - Interval::constant(bits, Constant::Euler) * 2;
    let (mut sum, mut term) = (
        Complex::int(bits, 0),
        Complex::number(bits, &Number::factorial(n as u64).recip()),
    );

    for k in 1.. {
        if !term.is_finite() {
            break;
        }
        // From here terms shrink fourfold while the weight, which is below 2*(n + k), less than
        // doubles.
        if size(w) * 5.0 < (k * k) as f64
            && term.magnitude() <= (sum.magnitude() >> bits).max(&(sum.width() >> 8u32))
        {
            let bounded = sum.widen(&(Interval::point(&term.magnitude()) * (4 * (n + k))).hi);
            return Ok(real_if(w.real().is_some(), bounded));
        }
        sum = sum + term.scale(&weight);
        term = term * w / (k * (n + k));
        weight = weight + Interval::int(bits, k).recip() + Interval::int(bits, n + k).recip();
    }
    Err(Failure::Unclear)
}

/// The two Airy functions and their derivatives, from their power series (DLMF 9.4).
pub(crate) fn airy(function: Func, z: &Complex) -> Enclosure {
    if function == Func::AiryAi
        && let Some(value) = z.real().and_then(decaying_airy)
    {
        return Ok(value.into());
    }

    let z = &z.with_bits(working_bits(z, size(z).powf(1.5))?);
    let thirds = |count: i64| Complex::number(z.bits(), &Number::ratio(count, 3));
    let at_zero = |count: i64| Ok(thirds(9).pow(&thirds(-count)) * reciprocal(&thirds(count))?);
    let part = |lower: i64| twelfths(&[], &[4 * lower], &(z.powi(3) / 9));
    let (even, odd) = match function {
        Func::AiryAi | Func::AiryBi => (part(2)?, z * part(4)?),
        _ => (z.square() / 2 * part(5)?, part(1)?),
    };
    let (even, odd) = (even * at_zero(2)?, odd * at_zero(1)?);
    Ok(if matches!(function, Func::AiryAi | Func::AiryAiPrime) {
        even - odd
    } else {
        (even + odd) * thirds(9).sqrt()
    })
}

/// `airyai` of a large positive argument, through `besselk(1/3, …)` (DLMF 9.6.1).
fn decaying_airy(x: &Interval) -> Option<Interval> {
    if !x.is_positive() {
        return None;
    }
    let third = Interval::int(x.bits(), 3).recip();
    let bessel = hankel_expansion(Func::BesselK, &third, &(x * x.sqrt() * &third * 2))?;
    Some(bessel * (x * third).sqrt() / Interval::pi(x.bits()))
}
