//! A `float` that is exact for as long as that is cheap.
//!
//! It carries two values: a ratio of machine words, and the double that CPython would hold. So
//! `0.1 + 0.2` is 3/10 beside 0.30000000000000004. The ratio decides comparisons and roundings and
//! is what gets printed. The double tells when that differs from Python, and takes over when the
//! ratio outgrows its words, so that from then on the script computes exactly as CPython does.

use std::cmp::Ordering;
use std::rc::Rc;

use rug::Rational;

use crate::Value;

/// A value that has been through more operations than this is the state of a long loop.
const MAX_STEPS: u32 = 2000;

/// The exact value of a `float`, and Python's double for it.
#[derive(Clone, Copy)]
pub struct ExactFloat {
    /// What CPython would hold.
    pub double: f64,
    /// The ratio is reduced only when it would not fit otherwise. The denominator is positive.
    pub(crate) numerator: i64,
    pub(crate) denominator: i64,
    pub(crate) steps: u32,
}

impl ExactFloat {
    pub(crate) fn whole(value: i64) -> Self {
        Self {
            double: value as f64,
            numerator: value,
            denominator: 1,
            steps: 0,
        }
    }

    /// The `float` with this exact value and this double, or the double alone if that is too costly.
    #[inline]
    pub(crate) fn value(double: f64, numerator: i128, denominator: i128, steps: u32) -> Value {
        if steps > MAX_STEPS || denominator == 0 || !double.is_finite() {
            return Value::Float(double);
        }
        let sign = denominator.signum();
        let (mut numerator, mut denominator) = (numerator * sign, denominator * sign);
        if numerator.unsigned_abs().max(denominator.unsigned_abs()) > i64::MAX as u128 {
            let divisor = gcd(numerator.unsigned_abs(), denominator.unsigned_abs()) as i128;
            (numerator, denominator) = (numerator / divisor, denominator / divisor);
        }

        match (i64::try_from(numerator), i64::try_from(denominator)) {
            (Ok(numerator), Ok(denominator)) if numerator != i64::MIN => {
                Value::ExactFloat(Rc::new(Self {
                    double,
                    numerator,
                    denominator,
                    steps,
                }))
            }
            _ => Value::Float(double),
        }
    }

    /// The exact value.
    pub fn rational(&self) -> Rational {
        Rational::from((self.numerator, self.denominator))
    }

    /// The exact value as a numerator and a positive denominator, which may share a factor.
    pub fn ratio(&self) -> (i64, i64) {
        (self.numerator, self.denominator)
    }

    /// The double that is nearest to the exact value, which is the one that is printed.
    pub fn nearest(&self) -> f64 {
        const EXACT_IN_A_DOUBLE: u64 = 1 << f64::MANTISSA_DIGITS;
        if self.numerator == 0 && self.double == 0.0 {
            // Zero keeps its sign.
            return self.double;
        }
        if self.numerator.unsigned_abs().max(self.denominator as u64) <= EXACT_IN_A_DOUBLE {
            return self.numerator as f64 / self.denominator as f64;
        }
        nearest_double(&self.rational())
    }

    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let left = i128::from(self.numerator) * i128::from(other.denominator);
        left.cmp(&(i128::from(other.numerator) * i128::from(self.denominator)))
    }
}

/// Stein's binary algorithm, which needs no division of 128 bits. `b` is not zero. It gives up with 1
/// once the divisor is known to be too small to bring the ratio back into machine words.
fn gcd(mut a: u128, mut b: u128) -> u128 {
    if a == 0 {
        return b;
    }
    let twos = (a | b).trailing_zeros();
    let least_useful = a.max(b) >> 63 >> twos;
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
        if a < least_useful {
            return 1;
        }
    }
    a << twos
}

/// The nearest double, with ties to even. It is infinite if the number is too large.
pub fn nearest_double(number: &Rational) -> f64 {
    rug::Float::with_val(f64::MANTISSA_DIGITS, number).to_f64()
}

impl Value {
    /// The `float` nearest to a number, which stays exact if it is a ratio of machine words.
    pub fn exact_float(number: &Rational) -> Value {
        Value::float_with(number, nearest_double(number))
    }

    /// As [`Value::exact_float`], where CPython would have computed `double`.
    pub fn float_with(number: &Rational, double: f64) -> Value {
        match (number.numer().to_i64(), number.denom().to_i64()) {
            (Some(top), Some(bottom)) => ExactFloat::value(double, top.into(), bottom.into(), 0),
            _ => Value::Float(double),
        }
    }

    /// As [`Value::float_with`], for a ratio of machine words.
    pub fn float_of_ratio(numerator: i64, denominator: i64, double: f64) -> Value {
        ExactFloat::value(double, numerator.into(), denominator.into(), 0)
    }

    /// The `float` that a literal such as `1.5e-3` stands for.
    pub fn parse_float(text: &str) -> Option<Value> {
        let text = text.replace('_', "");
        let double: f64 = text.parse().ok()?;
        let exact = || {
            let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
            let places = mantissa.split_once('.').map_or(0, |(_, part)| part.len());
            let shift = exponent.parse::<i64>().ok()?.checked_sub(places as i64)?;
            let digits: i128 = mantissa.replace('.', "").parse().ok()?;
            let scale = 10_i128.checked_pow(shift.unsigned_abs().try_into().ok()?)?;
            Some(match shift {
                0.. => ExactFloat::value(double, digits.checked_mul(scale)?, 1, 0),
                _ => ExactFloat::value(double, digits.checked_abs()? * digits.signum(), scale, 0),
            })
        };
        Some(exact().unwrap_or(Value::Float(double)))
    }
}
