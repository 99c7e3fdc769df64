//! Kummer's function of the second kind, `U(a, b, z)`.

use axiom_core::Number;
use rug::Float;
use rug::float::Constant;

use super::gamma::{gamma, reciprocal};
use super::hypergeometric::{series, terms_shrink};
use super::zeta::polygamma;
use super::{are_real, modulus, nonzero, real_if, size, whole, working_bits};
use crate::{Complex, Enclosure, Failure, Interval};

pub(crate) fn second_kind(a: &Complex, b: &Complex, z: &Complex) -> Enclosure {
    let z = nonzero(z)?;
    let reflected = a - b + 1;
    if [a, &reflected]
        .iter()
        .any(|upper| whole(upper).is_some_and(|upper| upper <= 0))
    {
        // The asymptotic series ends, and is exact.
        let power = whole(a).and_then(|a| i32::try_from(-a).ok());
        let power = power.map_or_else(|| z.pow(&-a), |power| z.powi(power));
        return Ok(power * series(&[a.clone(), reflected], &[], &-z.recip())?);
    }
    if let (Some(a), Some(b), Some(x)) = (a.real(), b.real(), z.real())
        && let Some(value) = asymptotic_series(a, b, x)
    {
        return Ok(value.into());
    }

    let bits = working_bits(z, size(z))?;
    let [a, b, z, reflected] = [a, b, z, &reflected].map(|part| part.with_bits(bits));
    match whole(&b) {
        Some(b @ 1..=1000) => logarithmic(&a, b - 1, &z),
        Some(b @ -1000..=0) => Ok(z.powi(1 - b as i32) * logarithmic(&reflected, 1 - b, &z)?),
        Some(_) => Err(Failure::Unsupported),
        // DLMF 13.2.42.
        None => {
            let regular = series(std::slice::from_ref(&a), std::slice::from_ref(&b), &z)?;
            let other = series(std::slice::from_ref(&reflected), &[-&b + 2], &z)?;
            Ok(gamma(&(-&b + 1))? * reciprocal(&reflected)? * regular
                + gamma(&(&b - 1))? * reciprocal(&a)? * z.pow(&(-&b + 1)) * other)
        }
    }
}

/// The series in `1/x`, if it reaches full precision. It comes from the binomial series of
/// `(1 + t)^(b - a - 1)` in DLMF 13.4.4, so once both `a + k` and `a - b + 1 + k` are positive, the
/// error is below the first term left out.
fn asymptotic_series(a: &Interval, b: &Interval, x: &Interval) -> Option<Interval> {
    let bits = x.bits();
    if x.lo < bits / 2 {
        return None;
    }
    let (mut sum, mut term) = (Interval::int(bits, 0), Interval::int(bits, 1));
    for k in 0..i64::from(bits) * 2 {
        let (first, second) = (a + k, a - b + (k + 1));
        let is_negligible = term.magnitude() < Float::with_val(32, 1) >> bits;
        if is_negligible && first.is_positive() && second.is_positive() {
            return Some(sum.widen(&term.magnitude()) * (-(a * x.ln())).exp());
        }
        sum = sum + &term;
        term = -(term * first * second) / x / (k + 1);
    }
    None
}

/// `U(a, n + 1, z)`, which has a logarithm (DLMF 13.2.9).
fn logarithmic(a: &Complex, n: i64, z: &Complex) -> Enclosure {
    let bits = z.bits();
    let int = |value| Complex::int(bits, value);
    let factorial = |count: i64| Complex::number(bits, &Number::factorial(count as u64));
    let euler = Complex::from(Interval::constant(bits, Constant::Euler));
    let harmonic = (1..=n).fold(int(0), |sum, j| sum + int(j).recip());

    let mut weight = z.ln() + polygamma(0, a)? + euler * 2 - harmonic;
    let is_real = are_real([a, z, &weight]);
    let (mut sum, mut term) = (int(0), int(1));
    for k in 0.. {
        if !term.is_finite() || !weight.is_finite() {
            return Err(Failure::Unclear);
        }
        // From here each term is below half the last, and each weight is within 3 of the last.
        let tail = modulus(&term) * (modulus(&weight) * 2 + 6);
        if tail.hi <= (sum.magnitude() >> bits).max(&(sum.width() >> 4u32))
            && (&a.re + k).lo >= 1
            && terms_shrink(std::slice::from_ref(a), &[int(n + 1)], z, k, 0.5)
        {
            sum = real_if(is_real, sum.widen(&tail.hi));
            break;
        }
        sum = sum + &term * &weight;
        term = term * z * (a + k) / ((n + 1 + k) * (k + 1));
        weight = weight + nonzero(&(a + k))?.recip() - int(k + 1).recip() - int(n + k + 1).recip();
    }

    let mut polar = int(0);
    for k in 1..=n {
        let rising = (0..n - k).fold(int(1), |product, step| product * (-a + (1 + k + step)));
        polar = polar + factorial(k - 1) * rising / factorial(n - k) * z.powi(-k as i32);
    }
    let sign = if n % 2 == 0 { -1 } else { 1 };
    Ok(sum * reciprocal(&(a - n))? / factorial(n) * sign + polar * reciprocal(a)?)
}
