//! Power series with a proved bound on the tail.

use axiom_core::Number;

use super::real_if;
use crate::{Complex, Enclosure, Failure, Interval};

/// The generalised hypergeometric series, for no more upper parameters than lower ones.
///
/// From term `k` on, the ratio of terms is at most `|z|/(k+1)` times `(k+|a|)/(k+Re b)` for each
/// pair and `1/(k+Re b)` for each other lower parameter. Once that is below 1/2, the tail is at
/// most twice its first term.
pub(super) fn series(upper: &[Complex], lower: &[Complex], z: &Complex) -> Enclosure {
    let bits = z.bits();
    let is_real = upper
        .iter()
        .chain(lower)
        .chain([z])
        .all(|part| part.real().is_some());

    let (mut sum, mut term) = (Complex::int(bits, 0), Complex::int(bits, 1));
    for k in 0.. {
        if !term.is_finite() {
            break;
        }
        if term.magnitude() <= (sum.magnitude() >> bits).max(&(sum.width() >> 4u32))
            && ratios_are_below_half(upper, lower, z, k)
        {
            let bounded = sum.widen(&(term.magnitude() << 1));
            return Ok(real_if(is_real, bounded));
        }
        sum = sum + &term;
        term = upper.iter().fold(term * z, |term, a| term * (a + k))
            / lower
                .iter()
                .fold(Complex::int(bits, k + 1), |divisor, b| divisor * (b + k));
    }
    Err(Failure::Unclear)
}

fn ratios_are_below_half(upper: &[Complex], lower: &[Complex], z: &Complex, k: i64) -> bool {
    let modulus = |part: &Complex| Interval::point(&part.magnitude());
    let mut ratio = modulus(z) / (k + 1);
    for (index, b) in lower.iter().enumerate() {
        let below = b.re.with_bits(32) + k;
        if !below.is_positive() {
            return false;
        }
        // (k + |a|)/(k + Re b) tends to 1 monotonically, so it never exceeds the larger of 1 and
        // its value now.
        ratio = ratio
            * upper.get(index).map_or_else(
                || below.recip(),
                |a| ((modulus(a) + k) / &below).clamp_below(1),
            );
    }
    ratio.hi < 0.5
}

/// [`series`] with parameters that are multiples of 1/12.
pub(super) fn twelfths(upper: &[i64], lower: &[i64], z: &Complex) -> Enclosure {
    let all = |parameters: &[i64]| {
        parameters
            .iter()
            .map(|&count| Complex::number(z.bits(), &Number::ratio(count, 12)))
            .collect::<Vec<_>>()
    };
    series(&all(upper), &all(lower), z)
}
