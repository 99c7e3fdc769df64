//! Floats from exact terms, and exact terms from floats.

use axiom_algebra::{is_zero, rational_value, simplest_between};
use axiom_core::{Expr, Number, real_and_imaginary};
use axiom_numeric::{Failure, Interval, enclose};
use axiom_script::Complex64;
use rug::Float;

use super::{Constant, DOUBLE_BITS, Head, Term, add, digits_for_bits, mul, pow};
use crate::bridge::Bridge;

/// The bits beyond those asked for, in successive attempts.
const SPARE_BITS: [u32; 4] = [30, 300, 3000, 30_000];

/// The real and imaginary parts of a constant, each to `bits` bits.
fn digits_of(value: &Expr, bits: u32) -> Option<[Float; 2]> {
    let is_fixed = |part: &Interval| {
        part.is_zero() || part.is_finite() && part.width() << (bits + 4) < part.magnitude()
    };
    for spare in SPARE_BITS {
        let range = match enclose(value, bits + spare) {
            Ok(range) => range,
            Err(Failure::Unclear) => continue,
            Err(_) => return None,
        };
        let part = |own: &Interval, other: &Interval, index: usize| {
            if is_fixed(own) {
                return Some(Float::with_val(bits, own.middle()));
            }
            // A part that is this far below the other changes no digit of the number.
            let is_negligible =
                is_fixed(other) && own.magnitude() << (bits + 200) < other.magnitude();
            let vanishes = || match real_and_imaginary(value) {
                Some(parts) => is_zero(&<[Expr; 2]>::from(parts)[index]) == Some(true),
                None => is_zero(value) == Some(true),
            };
            (is_negligible || spare == SPARE_BITS[1] && vanishes()).then(|| Float::new(bits))
        };
        if let Some(parts) = part(&range.re, &range.im, 0).zip(part(&range.im, &range.re, 1)) {
            return Some(parts.into());
        }
    }
    None
}

impl Term {
    /// The real and imaginary parts of a number, each to `bits` bits.
    pub fn digits(&self, bits: u32) -> Option<[Float; 2]> {
        let real = |value| Some([value, Float::new(bits)]);
        match self.head() {
            Head::Rational(number) => real(Float::with_val(bits, &*number.rational())),
            Head::Float(value, _) => real(Float::with_val(bits, value.as_float())),
            Head::Constant(Constant::Infinity) => real(Float::with_val(bits, f64::INFINITY)),
            Head::Constant(Constant::NegativeInfinity) => {
                real(Float::with_val(bits, f64::NEG_INFINITY))
            }
            Head::Constant(Constant::NaN) => real(Float::with_val(bits, f64::NAN)),
            _ if !self.is_expression() || !self.is_constant() => None,
            _ => digits_of(&Bridge::exact().lower(self), bits),
        }
    }

    /// The nearest doubles to the parts of a number.
    pub fn to_complex(&self) -> Option<Complex64> {
        let [re, im] = self.digits(DOUBLE_BITS)?;
        Some(Complex64::new(re.to_f64(), im.to_f64()))
    }

    /// With floats of `bits` bits for its numbers. The arguments of a function that has symbols
    /// stay.
    pub fn evalf(&self, bits: u32) -> Term {
        if let Some([re, im]) = self.digits(bits) {
            return add([re.into(), Term::from(im) * Term::i()]);
        }
        let each = |part: &Term| part.evalf(bits);
        match self.view() {
            (Head::Mul, [sign, rest @ ..]) if *sign == -1 => -mul(rest.iter().map(each)),
            (Head::Pow, [base, exponent]) if !base.is(Constant::E) => match exponent.as_integer() {
                Some(_) => pow(each(base), exponent),
                None => pow(each(base), each(exponent)),
            },
            (Head::Add | Head::Mul | Head::Relation(_) | Head::Tuple | Head::Piecewise, _)
            | (Head::And | Head::Or | Head::FiniteSet | Head::Interval(_) | Head::Union, _) => {
                self.map_args(each)
            }
            _ => self.clone(),
        }
    }

    /// With floats for all its numbers but exponents, as the answer to a problem that had floats.
    pub fn with_floats(&self, bits: u32) -> Term {
        let each = |part: &Term| part.with_floats(bits);
        match self.view() {
            _ if self.is_constant() && self.is_expression() => self.evalf(bits),
            (Head::Mul, [sign, rest @ ..]) if *sign == -1 => -mul(rest.iter().map(each)),
            (Head::Pow, [base, exponent]) if exponent.is_scalar() => pow(each(base), exponent),
            (Head::Applied(_) | Head::Derivative | Head::Order, _) => self.clone(),
            _ => self.map_args(each),
        }
    }

    /// The rational that a constant in several numbers with no closed form is, as the sum of the
    /// roots of a quartic is. SymPy's radicals cancel there by themselves.
    pub fn or_rational_value(self) -> Term {
        let is_computed = |node: &Term| matches!(node.view(), (Head::Computed(_), []));
        if !self.is_constant() || self.has_float() || self.find_all(is_computed).len() < 2 {
            return self;
        }
        let value = rational_value(&Bridge::exact().lower(&self));
        value
            .as_ref()
            .and_then(Expr::as_number)
            .map_or(self, Term::from)
    }

    /// With each float replaced by the fraction or the decimal that it was meant to be.
    pub fn rationalized(&self) -> Term {
        match self.view() {
            _ if !self.has_float() => self.clone(),
            (Head::Float(_, bits), _) => self
                .scalar_value()
                .map_or_else(|| self.clone(), |value| intended(&value, *bits).into()),
            _ => self.map_args(Term::rationalized),
        }
    }
}

/// A short fraction that agrees with a float to its last bits, or else the decimal that it shows.
fn intended(value: &Number, bits: u32) -> Number {
    let slack = value.abs() / Number::from(2).pow(i64::from(bits) - 2);
    let fraction = simplest_between(&(value - &slack), &(value + &slack));
    let length =
        fraction.numerator().significant_bits() + fraction.denominator().significant_bits();
    if length <= bits * 2 / 3 {
        return fraction;
    }
    let float = Float::with_val(bits, &*value.rational());
    let (is_negative, digits, point) =
        float.to_sign_string_exp(10, Some(digits_for_bits(bits) as usize));
    let Ok(whole) = digits.parse::<rug::Integer>() else {
        return value.clone();
    };
    let scale = Number::from(10).pow(i64::from(point.unwrap_or(0)) - digits.len() as i64);
    Number::from(if is_negative { -whole } else { whole }) * scale
}
