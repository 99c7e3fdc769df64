//! Real intervals in double precision: a first pass that settles most signs and comparisons without
//! MPFR.
//!
//! Each operation is rounded outward. The C library's functions are taken to be within 8 units in
//! the last place; a test compares them with MPFR. Whatever is not plainly real and finite is left
//! to the precise evaluator.

use std::f64::consts;
use std::ops::{Add, Mul, Neg, Sub};

use axiom_core::{Constant, Expr, Func, Kind, Number, budget};

use crate::{Enclosure, Evaluator, Failure, Interval};

const LIBRARY_ERROR: f64 = 8.0 * f64::EPSILON;

/// Common parts are evaluated each time that they appear, so larger expressions are left alone.
const MAX_SIZE: usize = 5000;

/// A real interval whose ends are doubles. They are never NaN, though they may overflow.
#[derive(Clone, Copy, Debug)]
pub struct DoubleInterval {
    /// The lower end.
    pub lo: f64,
    /// The upper end.
    pub hi: f64,
}

type Outcome = Result<DoubleInterval, Failure>;

const ONE: DoubleInterval = DoubleInterval::point(1.0);
const HALF: DoubleInterval = DoubleInterval::point(0.5);

impl DoubleInterval {
    /// Exactly this value.
    pub const fn point(value: f64) -> Self {
        Self {
            lo: value,
            hi: value,
        }
    }

    fn outward(lo: f64, hi: f64) -> Self {
        Self {
            lo: lo.next_down().max(f64::NEG_INFINITY),
            hi: hi.next_up().min(f64::INFINITY),
        }
    }

    /// For ends that a few roundings, or one library function, have made.
    fn loose(lo: f64, hi: f64) -> Self {
        Self::outward(
            lo - lo.abs() * LIBRARY_ERROR - f64::MIN_POSITIVE,
            hi + hi.abs() * LIBRARY_ERROR + f64::MIN_POSITIVE,
        )
    }

    fn number(number: &Number) -> Self {
        let value = number.to_f64();
        match number.small() {
            Some((top, bottom)) if top.unsigned_abs() < 1 << 53 && bottom.count_ones() == 1 => {
                Self::point(value)
            }
            _ => Self::loose(value, value),
        }
    }

    /// Whether the value may be 0.
    pub fn contains_zero(self) -> bool {
        self.lo <= 0.0 && 0.0 <= self.hi
    }

    /// About the distance between the ends.
    pub fn width(self) -> f64 {
        self.hi - self.lo
    }

    /// A point near the centre.
    pub fn middle(self) -> f64 {
        self.lo.midpoint(self.hi)
    }

    fn magnitude(self) -> f64 {
        self.hi.max(-self.lo)
    }

    /// Whether about nine digits are fixed.
    fn is_narrow(self) -> bool {
        self.width() <= self.magnitude() * 1e-9
    }

    fn abs(self) -> Self {
        Self {
            lo: self.lo.max(-self.hi).max(0.0),
            hi: self.magnitude(),
        }
    }

    fn recip(self) -> Outcome {
        if self.contains_zero() {
            Err(Failure::Unclear)
        } else {
            Ok(Self::outward(1.0 / self.hi, 1.0 / self.lo))
        }
    }

    fn rising(self, function: fn(f64) -> f64) -> Self {
        Self::loose(function(self.lo), function(self.hi))
    }

    /// A function whose slope is at most 1.
    fn unit_slope(self, function: fn(f64) -> f64) -> Self {
        let (value, width) = (function(self.lo), self.width().next_up());
        Self::loose(value, value)
            + Self {
                lo: -width,
                hi: width,
            }
    }

    /// The argument of a root or a logarithm.
    fn positive(self) -> Outcome {
        if self.lo > 0.0 {
            Ok(self)
        } else if self.hi < 0.0 {
            Err(Failure::NotReal)
        } else {
            Err(Failure::Unclear)
        }
    }

    fn ln(self) -> Outcome {
        Ok(self.positive()?.rising(f64::ln))
    }

    fn sqrt(self) -> Outcome {
        self.positive()
            .map(|value| Self::outward(value.lo.sqrt(), value.hi.sqrt()))
    }

    fn powi(self, exponent: i64) -> Outcome {
        let base = if exponent % 2 == 0 { self.abs() } else { self };
        let count = exponent.unsigned_abs();
        let top_bit = count.checked_ilog2().ok_or(Failure::Unclear)?;
        let mut power = base;
        for bit in (0..top_bit).rev() {
            power = power * power;
            if count >> bit & 1 == 1 {
                power = power * base;
            }
        }
        if exponent < 0 {
            power.recip()
        } else {
            Ok(power)
        }
    }

    /// `enclose_exponent` is called only if the exponent is neither whole nor half of an integer.
    fn pow(self, exponent: &Expr, enclose_exponent: impl FnOnce() -> Outcome) -> Outcome {
        let logarithm = match exponent.as_number().and_then(Number::small) {
            Some((count, 1)) => return self.powi(count),
            Some((count, 2)) => return self.sqrt()?.powi(count),
            Some(_) => self.ln()?,
            // This exponent may be whole, and the power then real.
            None => self.ln().map_err(|_| Failure::Unclear)?,
        };
        Ok((logarithm * enclose_exponent()?).rising(f64::exp))
    }

    /// The elementary functions. The others are left to the precise evaluator.
    fn call(self, function: Func) -> Outcome {
        use Func::*;
        Ok(match function {
            Ln => self.ln()?,
            Abs => self.abs(),
            Sign if !self.contains_zero() => Self::point(self.lo.signum()),

            Sin => self.unit_slope(f64::sin),
            Cos => self.unit_slope(f64::cos),
            Sinh => self.rising(f64::sinh),
            Cosh => self.abs().rising(f64::cosh),
            Tanh => self.rising(f64::tanh),

            Tan => self.call(Sin)? * self.call(Sec)?,
            Cot => self.call(Cos)? * self.call(Csc)?,
            Sec => self.call(Cos)?.recip()?,
            Csc => self.call(Sin)?.recip()?,
            Sech => self.call(Cosh)?.recip()?,
            Csch => self.call(Sinh)?.recip()?,
            Coth => self.call(Tanh)?.recip()?,

            Atan => self.rising(f64::atan),
            Asin => (ONE - self.abs())
                .positive()
                .map(|_| self.rising(f64::asin))?,
            Acos => (ONE - self.abs())
                .positive()
                .map(|_| Self::loose(self.hi.acos(), self.lo.acos()))?,
            Asinh if self.hi < 0.0 => -(-self).call(Asinh)?,
            Asinh => (self + (self.powi(2)? + ONE).sqrt()?).ln()?,
            Acosh => (self + (self - ONE).sqrt()? * (self + ONE).sqrt()?).ln()?,
            Atanh => ((ONE + self).ln()? - (ONE - self).ln()?) * HALF,
            Acoth => self.recip()?.call(Atanh)?,
            _ => return Err(Failure::Unsupported),
        })
    }

    /// Encloses an expression. `value_of` gives the values of the symbols.
    pub(crate) fn of(expr: &Expr, value_of: &impl Fn(&Expr) -> Option<DoubleInterval>) -> Outcome {
        let part = |part: &Expr| Self::of(part, value_of);
        let value = match expr.kind() {
            Kind::Number(number) => Ok(Self::number(number)),
            Kind::Constant(Constant::Pi) => Ok(Self::outward(consts::PI, consts::PI)),
            Kind::Constant(Constant::E) => Ok(Self::outward(consts::E, consts::E)),
            Kind::Symbol(_) => value_of(expr).ok_or(Failure::Unsupported),
            Kind::Sum(terms) => terms[1..]
                .iter()
                .try_fold(part(&terms[0])?, |sum, term| Ok(sum + part(term)?)),
            Kind::Product(factors) => factors[1..]
                .iter()
                .try_fold(part(&factors[0])?, |product, factor| {
                    Ok(product * part(factor)?)
                }),
            Kind::Power([base, exponent]) if base.is(Constant::E) => {
                Ok(part(exponent)?.rising(f64::exp))
            }
            Kind::Power([base, exponent]) => part(base)?.pow(exponent, || part(exponent)),
            Kind::Call(function, arguments) if let [argument] = &arguments[..] => {
                part(argument)?.call(*function)
            }
            _ => Err(Failure::Unsupported),
        };

        match value {
            Ok(value) if !value.width().is_finite() => Err(Failure::Unclear),
            Err(Failure::NotReal) if expr.is_constant() => Err(Failure::Unclear),
            other => other,
        }
    }

    /// Encloses an expression at a point. Success proves that every part is defined and real there,
    /// and `NotReal` that a part with a variable is not.
    pub fn at(expr: &Expr, point: &[(Expr, Number)]) -> Outcome {
        if expr.size() > MAX_SIZE {
            return Err(Failure::Unsupported);
        }
        budget::charge(1 + expr.size() as u64 / 3);
        Self::of(expr, &|symbol| {
            point
                .iter()
                .find(|(known, _)| known == symbol)
                .map(|(_, value)| Self::number(value))
        })
    }
}

impl From<DoubleInterval> for Interval {
    fn from(value: DoubleInterval) -> Self {
        Self::between(64, value.lo, value.hi)
    }
}

impl Neg for DoubleInterval {
    type Output = Self;
    fn neg(self) -> Self {
        Self {
            lo: -self.hi,
            hi: -self.lo,
        }
    }
}

impl Add for DoubleInterval {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::outward(self.lo + other.lo, self.hi + other.hi)
    }
}

impl Sub for DoubleInterval {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::outward(self.lo - other.hi, self.hi - other.lo)
    }
}

impl Mul for DoubleInterval {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let [a, b, c, d] = [
            self.lo * other.lo,
            self.lo * other.hi,
            self.hi * other.lo,
            self.hi * other.hi,
        ];
        Self::outward(a.min(b).min(c.min(d)), a.max(b).max(c.max(d)))
    }
}

/// An enclosure for a caller that wants a sign or a few digits: doubles if they give nine, and else
/// `bits` bits.
pub fn enclose_quickly(expr: &Expr, point: &[(Expr, Number)], bits: u32) -> Enclosure {
    match DoubleInterval::at(expr, point) {
        Ok(value) if value.is_narrow() => Ok(Interval::from(value).into()),
        _ => Evaluator::new(bits).at(point).enclose(expr),
    }
}

/// Whether every part that has a variable is defined and real at the point.
pub fn require_real(expr: &Expr, point: &[(Expr, Number)]) -> Result<(), Failure> {
    match DoubleInterval::at(expr, point) {
        Err(Failure::Unclear | Failure::Unsupported) => {
            Evaluator::real(64).at(point).enclose(expr).map(drop)
        }
        settled => settled.map(drop),
    }
}

/// Whether doubles show the two to be real and to agree to nine digits. `false` shows nothing.
pub fn agree_in_doubles(a: &Expr, b: &Expr, point: &[(Expr, Number)]) -> bool {
    let [a, b] = [a, b].map(|side| {
        DoubleInterval::at(side, point)
            .ok()
            .filter(|value| value.is_narrow())
    });
    a.zip(b).is_some_and(|(a, b)| (a - b).contains_zero())
}
