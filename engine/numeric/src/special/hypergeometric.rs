//! Power series with a proved bound on the tail.

use axiom_core::Number;

use super::{are_real, modulus, real_if};
use crate::{Complex, Enclosure, Failure, Interval};

/// The generalised hypergeometric series. With more upper parameters than lower ones it must end,
/// or else there is just one more and `z` is well inside the unit disc.
///
/// From term `k` on, the ratio of terms is at most `|z|` times `(k+|a|)/(k+Re b)` for each pair of
/// parameters and `1/(k+Re b)` for each other lower one, where `k!` counts as the lower parameter 1.
/// Once that is below 7/8, the tail is at most eight times its first term.
pub(super) fn series(upper: &[Complex], lower: &[Complex], z: &Complex) -> Enclosure {
    let bits = z.bits();
    let is_real = are_real(upper.iter().chain(lower).chain([z]));

    let (mut sum, mut term) = (Complex::int(bits, 0), Complex::int(bits, 1));
    for k in 0.. {
        if term.is_zero() {
            return Ok(sum);
        }
        if !term.is_finite() {
            break;
        }
        if term.magnitude() <= (sum.magnitude() >> bits).max(&(sum.width() >> 4u32))
            && terms_shrink(upper, lower, z, k, 0.875)
        {
            let bounded = sum.widen(&(term.magnitude() << 3));
            return Ok(real_if(is_real, bounded));
        }
        sum = sum + &term;
        term = upper.iter().fold(term * z, |term, a| term * (a + k));
        if !term.is_zero() {
            let factorial = Complex::int(bits, k + 1);
            term = term / lower.iter().fold(factorial, |divisor, b| divisor * (b + k));
        }
    }
    Err(Failure::Unclear)
}

/// Whether, from term `k` on, the ratio of each term to the one before is below `bound`.
pub(super) fn terms_shrink(
    upper: &[Complex],
    lower: &[Complex],
    z: &Complex,
    k: i64,
    bound: f64,
) -> bool {
    let real_parts = lower.iter().map(|b| b.re.with_bits(32));
    let mut ratio = modulus(z);
    for (index, b) in real_parts.chain([Interval::int(32, 1)]).enumerate() {
        let below = b + k;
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
    upper.len() <= lower.len() + 1 && ratio.hi < bound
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
