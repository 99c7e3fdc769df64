//! The zeta function and its kin: polygamma functions and polylogarithms.

use std::cell::RefCell;

use axiom_core::{Number, bernoulli};
use rug::Float;

use super::{nonzero, real_if, size, whole};
use crate::{Complex, Enclosure, Failure, Interval};

/// `B(index)/index!`. Small ones are exact and kept; others come from `zeta(index)`.
pub(super) fn bernoulli_over_factorial(index: i64, bits: u32) -> Interval {
    thread_local! {
        static KNOWN: RefCell<Vec<Number>> = RefCell::default();
    }
    if index > 128 {
        let size = Interval::int(bits, index).falling(Float::zeta_round) * 2
            / (Interval::pi(bits) * 2).powi(index as i32);
        return size * [-1, 0, 1, 0][index as usize % 4];
    }
    KNOWN.with_borrow_mut(|known| {
        while known.len() <= index as usize {
            known.push(bernoulli(known.len() as u64) / Number::factorial(known.len() as u64));
        }
        Interval::number(bits, &known[index as usize])
    })
}

/// The sum of `(a + k)^-s` over `k >= 0` by Euler-Maclaurin summation, for real `a` or whole `s`;
/// at `s = 1` it is `-digamma(a)`. The remainder bound is that of Johansson, "Rigorous
/// high-precision computation of the Hurwitz zeta function and its derivatives" (2015).
fn hurwitz(s: &Complex, a: &Complex) -> Enclosure {
    let reach = size(s) + (-a.re.lo.to_f64()).max(0.0);
    if reach > 1e5 || !a.is_finite() {
        return Err(Failure::Unsupported);
    }
    let bits = a.bits() + 24 + (8.0 * (-s.re.lo.to_f64()).max(0.0)) as u32;
    let (s, a) = (s.with_bits(bits), a.with_bits(bits));
    let count = i64::from(bits / 4) + reach as i64 + 2;
    let power = |base: &Complex| {
        whole(&s).map_or_else(|| base.pow(&-&s), |exponent| base.powi(-exponent as i32))
    };

    // The first terms, and the integral of the rest.
    let mut sum = (0..count).try_fold(Complex::int(bits, 0), |sum, k| {
        Ok(sum + power(nonzero(&(&a + k))?))
    })?;
    let edge = &a + count;
    sum = sum
        + power(&edge) / 2
        + if whole(&s) == Some(1) {
            -edge.ln()
        } else {
            power(&edge) * &edge / nonzero(&(&s - 1))?
        };

    // The Bernoulli corrections.
    let (mut factor, mut rising) = (&s * power(&edge) / &edge, Interval::int(bits, 1));
    for k in 1..=count {
        sum = sum + factor.scale(&bernoulli_over_factorial(2 * k, bits));
        factor = factor * (&s + (2 * k - 1)) * (&s + 2 * k) / edge.square();
        rising = rising * (&s + (2 * k - 2)).abs() * (&s + (2 * k - 1)).abs();
    }

    let decay = &s.re + (2 * count - 1);
    let error = rising * 4
        / (Interval::pi(bits) * 2).powi(2 * count as i32)
        / (edge.re.ln() * &decay).exp()
        / decay;
    let bounded = sum.widen(&error.magnitude());
    Ok(real_if(sum.real().is_some(), bounded))
}

pub(crate) fn riemann(s: &Complex) -> Enclosure {
    match s.real() {
        Some(x) if x.lo > 1 || x.lo > -2 && x.hi < 1 || x.lo == x.hi && x.lo != 1 => {
            Ok(x.falling(Float::zeta_round).into())
        }
        _ => hurwitz(nonzero(&(s - 1)).map(|_| s)?, &Complex::int(s.bits(), 1)),
    }
}

pub(crate) fn polygamma(order: i64, z: &Complex) -> Enclosure {
    if order == 0
        && let Some(x) = z.real()
    {
        let has_pole = !x.is_positive() && x.lo.clone().ceil() <= x.hi;
        return if has_pole {
            Err(Failure::Unclear)
        } else {
            Ok(x.rising(Float::digamma_round).into())
        };
    }
    let scale = Number::factorial(order as u64) * if order % 2 == 0 { -1 } else { 1 };
    Ok(hurwitz(&Complex::int(z.bits(), order + 1), z)? * Complex::number(z.bits(), &scale))
}

pub(crate) fn polylog(order: &Complex, z: &Complex) -> Enclosure {
    let on_real_domain = z.real().filter(|x| x.hi <= 1);
    let z = &z.with_bits(z.bits() + 16);
    let value = match (whole(order), on_real_domain) {
        (Some(2), Some(x)) => return Ok(x.rising(Float::li2_round).into()),
        (Some(1), _) => -nonzero(&(-z + 1))?.ln(),
        _ if size(z) < 0.65 => near_zero(order, z)?,
        (Some(n @ 2..=200), _) if z.abs().lo > 1.6 => inverted(n, z)?,
        (Some(n @ 2..=200), _) => near_circle(n, z)?,
        _ => return Err(Failure::Unsupported),
    };
    Ok(real_if(
        on_real_domain.is_some() && order.real().is_some(),
        value,
    ))
}

/// With `|z| < 0.65`, and `k` past five times the growth of `k^-s`, each term is under 0.8 of the
/// one before.
fn near_zero(order: &Complex, z: &Complex) -> Enclosure {
    let bits = z.bits();
    let least_terms = 5.0 * (-order.re.lo.to_f64()).max(0.0);
    let (mut sum, mut power) = (Complex::int(bits, 0), Complex::int(bits, 1));
    for k in 1..1_000_000_i32 {
        // A product widens a rectangle by at most `sqrt(2)*|z|`, which is below 1.
        power = power * z;
        let index = Complex::int(bits, k.into());
        let term =
            &power * whole(order).map_or_else(|| index.pow(&-order), |n| index.powi(-n as i32));
        if f64::from(k) > least_terms
            && term.magnitude() <= (sum.magnitude() >> bits).max(&(sum.width() >> 4u32))
        {
            return Ok(sum.widen(&(term.magnitude() << 3)));
        }
        sum = sum + term;
    }
    Err(Failure::Unsupported)
}

/// The inversion formula, with the Bernoulli polynomial written out (DLMF 25.12.13).
fn inverted(order: i64, z: &Complex) -> Enclosure {
    let bits = z.bits();
    let turn = (Complex::pi(bits) * 2).times_i();
    let point = (-z).ln() + &turn / 2;
    let term = |k: i64| {
        let weight = bernoulli_over_factorial(order - k, bits)
            / Interval::number(bits, &Number::factorial(k as u64));
        (point.powi(k as i32) * turn.powi((order - k) as i32)).scale(&weight)
    };
    let mirrored =
        near_zero(&Complex::int(bits, order), &z.recip())? * if order % 2 == 0 { -1 } else { 1 };
    Ok((0..=order).fold(mirrored, |sum, k| sum - term(k)))
}

/// The series in `mu = ln(z)` (DLMF 25.12.12). Past `k = n` a term is at most
/// `4*|mu|^n*(|mu|/(2*pi))^(k - n)`.
fn near_circle(order: i64, z: &Complex) -> Enclosure {
    // Any logarithm below 2*pi in size will do, and this one does not jump across the negative
    // axis.
    let across = z.re.is_negative() && z.im.contains_zero();
    let mu = &if across {
        (-z).ln() + Complex::pi(z.bits()).times_i()
    } else {
        nonzero(z)?.ln()
    };
    let bits = mu.bits();
    let ratio = Interval::point(&mu.magnitude()) / (Interval::pi(32) * 2);
    if ratio.hi > 0.6 {
        return Err(Failure::Unclear);
    }

    let mut sum = Complex::int(bits, 0);
    let mut tail = Interval::point(&mu.magnitude()).powi(order as i32) * 10;
    // `mu^k/k!`, whose rectangle widens by at most `sqrt(2)` at each step, while the terms fall by 0.6.
    let mut term = Complex::int(bits, 1);
    for k in 0.. {
        let coefficient = match order - k {
            2.. => Interval::int(bits, order - k)
                .falling(Float::zeta_round)
                .into(),
            1 => (1..order).fold(-nonzero(&-mu)?.ln(), |sum, j| {
                sum + Complex::int(bits, j).recip()
            }),
            0 => Complex::int(bits, -1) / 2,
            _ if tail.hi < Float::with_val(32, 1) >> bits => break,
            negative => {
                tail = tail * &ratio;
                let index = 1 - negative;
                (-bernoulli_over_factorial(index, bits)
                    * Interval::number(bits, &Number::factorial(index as u64 - 1)))
                .into()
            }
        };
        sum = sum + &term * coefficient;
        term = term * mu / (k + 1);
    }
    Ok(sum.widen(&tail.hi))
}
