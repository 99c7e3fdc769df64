//! Finite decimal floating point.
//!
//! Each operation is exact, and is then rounded once to the precision of the context. An exact
//! result keeps its ideal exponent, so `1.10 + 2.20` is `3.30`.
//! Source: Cowlishaw, General Decimal Arithmetic Specification 1.70.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::OnceLock;

use axiom_core::{Error, budget};
use rug::{Float, Integer, Rational};

/// Past this, CPython's default context overflows.
const MAX_EXPONENT: i64 = 999_999;

/// Which way to go from a value between two others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rounding {
    HalfEven,
    HalfUp,
    HalfDown,
    Up,
    Down,
    Ceiling,
    Floor,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Context {
    pub precision: i64,
    pub rounding: Rounding,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            precision: 28,
            rounding: Rounding::HalfEven,
        }
    }
}

/// `±coefficient × 10^exponent`. Zero has a sign.
#[derive(Clone)]
pub(crate) struct Decimal {
    pub is_negative: bool,
    pub coefficient: Integer,
    pub exponent: i64,
}

/// Every operation needs a few of these, so the small ones are kept.
fn power_of_ten(exponent: i64) -> Cow<'static, Integer> {
    static SMALL: [OnceLock<Integer>; 512] = [const { OnceLock::new() }; 512];
    let power = || Integer::from(Integer::u_pow_u(10, exponent as u32));
    if let Some(kept) = SMALL.get(exponent as usize) {
        return Cow::Borrowed(kept.get_or_init(power));
    }
    budget::reserve_bits(exponent as f64 * std::f64::consts::LOG2_10);
    Cow::Owned(power())
}

impl Decimal {
    pub fn new(signed: Integer, exponent: i64) -> Self {
        Self {
            is_negative: signed < 0,
            coefficient: signed.abs(),
            exponent,
        }
    }

    pub fn with_sign(self, is_negative: bool) -> Self {
        Self {
            is_negative,
            ..self
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().replace('_', "");
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
        Some(Self::new(digits.parse().ok()?, exponent).with_sign(text.starts_with('-')))
    }

    /// The exact value of a finite double: m/2^k is m 5^k/10^k.
    pub fn from_double(double: f64) -> Option<Self> {
        let (top, bottom) = Rational::from_f64(double)?.into_numer_denom();
        let twos = bottom.significant_bits() - 1;
        let scaled = top * Integer::from(Integer::u_pow_u(5, twos));
        Some(Self::new(scaled, -i64::from(twos)).with_sign(double.is_sign_negative()))
    }

    pub fn signed(&self) -> Integer {
        if self.is_negative {
            -self.coefficient.clone()
        } else {
            self.coefficient.clone()
        }
    }

    pub fn rational(&self) -> Rational {
        let scale = power_of_ten(self.exponent.abs()).into_owned();
        if self.exponent < 0 {
            (self.signed(), scale).into()
        } else {
            (self.signed() * scale).into()
        }
    }

    pub fn is_zero(&self) -> bool {
        self.coefficient == 0
    }

    pub fn digits(&self) -> i64 {
        if let Some(small) = self.coefficient.to_u128() {
            return small.checked_ilog10().map_or(1, |log| i64::from(log) + 1);
        }
        let least =
            (f64::from(self.coefficient.significant_bits() - 1) * std::f64::consts::LOG10_2) as i64;
        least + 1 + i64::from(self.coefficient >= *power_of_ten(least + 1))
    }

    /// The exponent of the leading digit.
    pub fn adjusted(&self) -> i64 {
        self.exponent + self.digits() - 1
    }

    /// The same number with this exponent, rounded if it has to be.
    pub fn rescale(&self, exponent: i64, rounding: Rounding) -> Self {
        let scale = power_of_ten((self.exponent - exponent).abs());
        if exponent <= self.exponent {
            return Self {
                coefficient: (&*scale * &self.coefficient).into(),
                exponent,
                ..*self
            };
        }

        let (kept, dropped): (Integer, Integer) = self.coefficient.div_rem_ref(&scale).into();
        let (is_inexact, half) = (dropped != 0, (dropped * 2_u32).cmp(&scale));
        let goes_up = match rounding {
            Rounding::HalfEven => half.is_gt() || half.is_eq() && kept.is_odd(),
            Rounding::HalfUp => half.is_ge(),
            Rounding::HalfDown => half.is_gt(),
            Rounding::Up => is_inexact,
            Rounding::Down => false,
            Rounding::Ceiling => is_inexact && !self.is_negative,
            Rounding::Floor => is_inexact && self.is_negative,
        };
        Self {
            coefficient: kept + u32::from(goes_up),
            exponent,
            ..*self
        }
    }

    pub fn round(self, context: Context) -> Self {
        let digits = self.digits();
        if (self.exponent + digits).abs() > MAX_EXPONENT {
            budget::stop(Error::limit(
                "a `Decimal` is past the range of its exponent",
            ));
        }
        if digits <= context.precision {
            return self;
        }
        // A carry out of 99…9 adds a digit, which the second rounding drops exactly.
        self.rescale(self.exponent + digits - context.precision, context.rounding)
            .round(context)
    }

    /// Drops trailing zeros until the exponent reaches `ideal`.
    pub fn reduce(self, ideal: i64) -> Self {
        if self.is_zero() {
            return Self {
                exponent: ideal,
                ..self
            };
        }
        let (_, zeros) = self.coefficient.clone().remove_factor(&10.into());
        let exponent = (self.exponent + i64::from(zeros)).min(ideal.max(self.exponent));
        self.rescale(exponent, Rounding::Down)
    }

    /// The signed coefficients at the smaller of the two exponents.
    pub fn align(&self, other: &Self) -> (Integer, Integer, i64) {
        let exponent = self.exponent.min(other.exponent);
        let at = |number: &Self| {
            let size = number.rescale(exponent, Rounding::Down).coefficient;
            if number.is_negative { -size } else { size }
        };
        (at(self), at(other), exponent)
    }

    pub fn order(&self, other: &Self) -> Ordering {
        let (left, right, _) = self.align(other);
        left.cmp(&right)
    }

    pub fn add(&self, other: &Self, context: Context) -> Self {
        let (left, right, exponent) = self.align(other);
        let mut sum = Self::new(left + right, exponent);
        if sum.is_zero() {
            let is_mixed = self.is_negative != other.is_negative;
            sum.is_negative = if is_mixed {
                context.rounding == Rounding::Floor
            } else {
                self.is_negative
            };
        }
        sum.round(context)
    }

    pub fn multiply(&self, other: &Self, context: Context) -> Self {
        budget::reserve_bits(self.coefficient.significant_bits().into());
        let product = Self::new(
            (&self.coefficient * &other.coefficient).into(),
            self.exponent + other.exponent,
        );
        product
            .with_sign(self.is_negative != other.is_negative)
            .round(context)
    }

    /// A truncated result. If it is inexact, a last digit of 1 stands for what was cut off.
    fn truncated(digits: Integer, exponent: i64, is_exact: bool, ideal: i64) -> Self {
        if is_exact {
            return Self::new(digits, exponent).reduce(ideal);
        }
        Self::new(digits * 10 + 1, exponent - 1)
    }

    /// The divisor is not zero.
    pub fn divide(&self, other: &Self, context: Context) -> Self {
        let shift = (context.precision + other.digits() - self.digits() + 1).max(0);
        let (quotient, rest) = Integer::from(&*power_of_ten(shift) * &self.coefficient)
            .div_rem(other.coefficient.clone());
        let ideal = self.exponent - other.exponent;
        let quotient = Self::truncated(quotient, ideal - shift, rest == 0, ideal);
        quotient
            .with_sign(self.is_negative != other.is_negative)
            .round(context)
    }

    /// The number is not below zero.
    pub fn square_root(&self, context: Context) -> Self {
        let ideal = self.exponent.div_euclid(2);
        let exponent = ideal - context.precision - 1;
        let (root, rest) = self
            .rescale(2 * exponent, Rounding::Down)
            .coefficient
            .sqrt_rem(Integer::new());
        let context = Context {
            rounding: Rounding::HalfEven,
            ..context
        };
        Self::truncated(root, exponent, rest == 0, ideal)
            .with_sign(self.is_negative)
            .round(context)
    }

    /// A transcendental function, by MPFR with 40 guard digits. It is `None` if it is not finite.
    pub fn through(&self, context: Context, function: impl Fn(Float) -> Float) -> Option<Self> {
        let digits = context.precision + 40;
        let bits = (digits + self.digits()) as f64 * std::f64::consts::LOG2_10 + 64.0;
        budget::reserve_bits(bits * 64.0);
        let result = function(Float::with_val(bits as u32, self.rational()));
        let (is_negative, text, exponent) = result.to_sign_string_exp(10, Some(digits as usize));
        let exponent = i64::from(exponent?) - digits;
        Some(
            Self::new(text.parse().ok()?, exponent)
                .with_sign(is_negative)
                .round(context),
        )
    }

    /// The digits with a point `whole` places from their start, and no exponent.
    pub fn positional(&self, whole: i64) -> String {
        let digits = self.coefficient.to_string();
        axiom_script::heap::reserve_bytes(whole.unsigned_abs() as usize);
        match usize::try_from(whole) {
            Ok(whole) if whole >= digits.len() => {
                digits.clone() + &"0".repeat(whole - digits.len())
            }
            Ok(whole @ 1..) => format!("{}.{}", &digits[..whole], &digits[whole..]),
            _ => format!("0.{}{digits}", "0".repeat(whole.unsigned_abs() as usize)),
        }
    }

    /// The specification's scientific string, without the sign.
    pub fn unsigned_text(&self) -> String {
        match self.adjusted() {
            adjusted @ -6.. if self.exponent <= 0 => self.positional(adjusted + 1),
            adjusted => format!("{}E{adjusted:+}", self.positional(1)),
        }
    }
}
