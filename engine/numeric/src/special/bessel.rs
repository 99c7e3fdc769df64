//! Bessel and Airy functions, from their power series.

use axiom_core::{Func, Number};
use rug::float::Constant;

use super::gamma::reciprocal;
use super::hypergeometric::{series, twelfths};
use super::{nonzero, size, whole, working_bits};
use crate::{Complex, Enclosure, Failure, Interval};

pub(crate) fn bessel(function: Func, order: &Complex, z: &Complex) -> Enclosure {
    use Func::*;
    // On the real line J of a whole order has slope at most 1, which is far tighter than a series over a wide box.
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
        .and_then(|(order, x)| far_out(function, order, x))
    {
        return Ok(value.into());
    }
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
        (_, Some(n)) => {
            let bracket = logarithmic_series(n, &quarter_square)? * half.powi(n as i32)
                - nonzero(&half)?.ln() * bessel(first_kind, order, z)? * 2;
            let weight = |k: i64| {
                Complex::number(
                    bits,
                    &(Number::factorial((n - k - 1) as u64) / Number::factorial(k as u64)),
                )
            };
            let polar = (0..n).fold(Complex::int(bits, 0), |sum, k| {
                sum + weight(k) * (-&quarter_square).powi(k as i32)
            }) * half.powi(-n as i32);
            Ok(if is_modified {
                (polar + bracket * if n % 2 == 0 { 1 } else { -1 }) / 2
            } else {
                -(polar + bracket) / pi
            })
        }
        _ => {
            let (up, down, angle) = (
                bessel(first_kind, order, z)?,
                bessel(first_kind, &-order, z)?,
                &pi * order,
            );
            Ok(if is_modified {
                (down - up) * pi / 2
            } else {
                up * angle.cos() - down
            } / nonzero(&angle.sin())?)
        }
    }
}

/// Hankel's expansions, where they reach full precision. Past `|order|` terms, each error is below the first term left
/// out (DLMF 10.17(iii), 10.40(ii)).
fn far_out(function: Func, order: &Interval, x: &Interval) -> Option<Interval> {
    let (bits, reach) = (x.bits(), order.magnitude().to_f64());
    if function == Func::BesselI || x.lo < f64::from(bits) + reach * reach + 4.0 {
        return None;
    }
    let mut sums = [0; 2].map(|_| Interval::int(bits, 0));
    let mut term = Interval::int(bits, 1);
    for k in 0i64.. {
        if k as f64 > reach + 2.0
            && term
                .magnitude()
                .get_exp()
                .is_none_or(|exponent| exponent < -(bits as i32))
        {
            break;
        }
        sums[k as usize % 2] = &sums[k as usize % 2]
            + if function != Func::BesselK && k % 4 > 1 {
                -&term
            } else {
                term.clone()
            };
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
        // From here terms shrink fourfold while the weight, which is below 2*(n + k), less than doubles.
        if size(w) * 5.0 < (k * k) as f64
            && term.magnitude() <= (sum.magnitude() >> bits).max(&(sum.width() >> 8u32))
        {
            let bounded = sum.widen(&(Interval::point(&term.magnitude()) * (4 * (n + k))).hi);
            return Ok(if w.real().is_some() {
                bounded.re.into()
            } else {
                bounded
            });
        }
        sum = sum + term.scale(&weight);
        term = term * w / (k * (n + k));
        weight = weight + Interval::int(bits, k).recip() + Interval::int(bits, n + k).recip();
    }
    Err(Failure::Unclear)
}

/// DLMF 9.4.
pub(crate) fn airy(function: Func, z: &Complex) -> Enclosure {
    let decaying = z
        .real()
        .filter(|x| function == Func::AiryAi && x.is_positive())
        .and_then(|x| {
            let third = Interval::int(x.bits(), 3).recip();
            Some(
                far_out(Func::BesselK, &third, &(x * x.sqrt() * &third * 2))? * (x * third).sqrt()
                    / Interval::pi(x.bits()),
            )
        });
    if let Some(value) = decaying {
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
