//! Arithmetic on coefficients, which are rationals or floats of any precision.

use std::cmp::Ordering;
use std::f64::consts::LOG2_10;

use axiom_core::{Number, budget};
use rug::Float;

use super::{Constant, Head, Term};

/// The precision of a Python float, which SymPy shows with 15 digits.
pub const DOUBLE_BITS: u32 = 53;

/// The precision that SymPy gives a float of this many digits.
pub fn bits_for_digits(digits: u32) -> u32 {
    ((f64::from(digits) + 1.0) * LOG2_10).round() as u32
}

/// The digits that SymPy shows of a float with this precision.
pub fn digits_for_bits(bits: u32) -> u32 {
    (f64::from(bits) / LOG2_10 - 1.0).round().max(1.0) as u32
}

/// A coefficient. An operation on two floats has the greater of their precisions.
#[derive(Clone)]
pub(super) enum Scalar {
    Exact(Number),
    Float(Float),
}

impl Scalar {
    pub const ZERO: Self = Self::Exact(Number::ZERO);
    pub const ONE: Self = Self::Exact(Number::ONE);

    pub fn of(term: &Term) -> Option<Self> {
        match term.head() {
            Head::Rational(number) => Some(Self::Exact(number.clone())),
            Head::Float(value, _) => Some(Self::Float(value.as_float().clone())),
            _ => None,
        }
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a + b, |a, b| a + b)
    }

    pub fn times(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a * b, |a, b| a * b)
    }

    /// `other` is not zero.
    pub fn over(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a / b, |a, b| a / b)
    }

    fn combine(
        &self,
        other: &Self,
        exact: fn(&Number, &Number) -> Number,
        rounded: fn(Float, Float) -> Float,
    ) -> Self {
        if let (Self::Exact(a), Self::Exact(b)) = (self, other) {
            return Self::Exact(exact(a, b));
        }
        let bits = self.bits().max(other.bits());
        budget::charge(u64::from(bits / 256));
        let value = rounded(self.rounded(bits), other.rounded(bits));
        if value.is_zero() {
            Self::ZERO
        } else {
            Self::Float(value)
        }
    }

    pub fn bits(&self) -> u32 {
        match self {
            Self::Exact(_) => 0,
            Self::Float(value) => value.prec(),
        }
    }

    pub fn rounded(&self, bits: u32) -> Float {
        match self {
            Self::Exact(number) => Float::with_val(bits, &*number.rational()),
            Self::Float(value) => Float::with_val(bits, value),
        }
    }

    pub fn sign(&self) -> Ordering {
        match self {
            Self::Exact(number) => number.sign(),
            Self::Float(value) => value.cmp0().unwrap_or(Ordering::Equal),
        }
    }

    pub fn is_one(&self) -> bool {
        matches!(self, Self::Exact(number) if number.is_one())
    }
}

impl From<Scalar> for Term {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Exact(number) => number.into(),
            Scalar::Float(value) => value.into(),
        }
    }
}

impl From<Float> for Term {
    fn from(value: Float) -> Self {
        match (
            value.is_nan(),
            value.is_infinite(),
            value.is_sign_negative(),
        ) {
            (true, ..) => Constant::NaN.into(),
            (_, true, false) => Constant::Infinity.into(),
            (_, true, true) => Constant::NegativeInfinity.into(),
            _ => {
                let bits = value.prec();
                let value = if value.is_zero() { value.abs() } else { value };
                Term::raw(Head::Float(value.into(), bits), Vec::new())
            }
        }
    }
}

impl Term {
    /// The float with the value and the precision of a double.
    pub fn double(value: f64) -> Self {
        Float::with_val(DOUBLE_BITS, value).into()
    }

    /// The exact value of a rational or a float.
    pub fn scalar_value(&self) -> Option<Number> {
        match self.as_float() {
            Some(value) => {
                budget::reserve_bits(f64::from(value.get_exp().unwrap_or(0)).abs());
                value.to_rational().map(Number::from)
            }
            None => self.as_rational().cloned(),
        }
    }

    /// Whether this is a negative rational or float, or `-oo`.
    pub fn is_negative_number(&self) -> bool {
        match self.head() {
            Head::Rational(number) => number.is_negative(),
            Head::Float(value, _) => *value.as_float() < 0,
            _ => self.is(Constant::NegativeInfinity),
        }
    }

    /// The greatest precision of the floats inside, if there are any.
    pub fn float_bits(&self) -> Option<u32> {
        match self.head() {
            _ if !self.has_float() => None,
            Head::Float(_, bits) => Some(*bits),
            _ => self.args().iter().filter_map(Term::float_bits).max(),
        }
    }
}
