//! Complex rectangles. A part that is exactly zero stays so, which keeps a real value on its side
//! of a branch cut.

use std::ops::{Add, Div, Mul, Neg, Sub};

use axiom_core::{Bounds, Number};
use rug::Float;

use crate::Interval;
use crate::interval::forward_operators;

/// A rectangle in the complex plane. Each operation gives one that holds every possible result.
#[derive(Clone, Debug)]
pub struct Complex {
    /// The range of the real part.
    pub re: Interval,
    /// The range of the imaginary part.
    pub im: Interval,
}

impl From<Interval> for Complex {
    fn from(re: Interval) -> Self {
        Self {
            im: Interval::int(re.bits(), 0),
            re,
        }
    }
}

impl From<Bounds> for Complex {
    fn from(Bounds { re, im }: Bounds) -> Self {
        let [re, im] = [re, im].map(|[lo, hi]| Interval { lo, hi });
        Self { re, im }
    }
}

impl From<Complex> for Bounds {
    fn from(Complex { re, im }: Complex) -> Self {
        Self {
            re: [re.lo, re.hi],
            im: [im.lo, im.hi],
        }
    }
}

impl Complex {
    /// An integer, at a precision of `bits` bits.
    pub fn int(bits: u32, value: i64) -> Self {
        Interval::int(bits, value).into()
    }

    /// A rational, rounded outward.
    pub fn number(bits: u32, value: &Number) -> Self {
        Interval::number(bits, value).into()
    }

    /// The constant pi.
    pub fn pi(bits: u32) -> Self {
        Interval::pi(bits).into()
    }

    /// The precision of the ends.
    pub fn bits(&self) -> u32 {
        self.re.bits()
    }

    /// The same rectangle at another precision, rounded outward.
    pub fn with_bits(&self, bits: u32) -> Self {
        self.map(|part| part.with_bits(bits))
    }

    fn map(&self, change: impl Fn(&Interval) -> Interval) -> Self {
        Self {
            re: change(&self.re),
            im: change(&self.im),
        }
    }

    /// The real part, if the imaginary part is exactly zero.
    pub fn real(&self) -> Option<&Interval> {
        self.im.is_zero().then_some(&self.re)
    }

    /// Whether this is exactly the point 0.
    pub fn is_zero(&self) -> bool {
        self.re.is_zero() && self.im.is_zero()
    }

    /// Whether the value may be 0.
    pub fn contains_zero(&self) -> bool {
        self.re.contains_zero() && self.im.contains_zero()
    }

    /// Whether all four bounds are finite.
    pub fn is_finite(&self) -> bool {
        self.re.is_finite() && self.im.is_finite()
    }

    /// Whether the two have a point in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.re.overlaps(&other.re) && self.im.overlaps(&other.im)
    }

    /// The smallest rectangle that holds both.
    pub fn hull(&self, other: &Self) -> Self {
        Self {
            re: self.re.hull(&other.re),
            im: self.im.hull(&other.im),
        }
    }

    /// Moves each side outward by `radius`.
    pub fn widen(&self, radius: &Float) -> Self {
        self.map(|part| part.widen(radius))
    }

    /// The length of the longer side, rounded up.
    pub fn width(&self) -> Float {
        self.re.width().max(&self.im.width())
    }

    /// An upper bound of the modulus.
    pub fn magnitude(&self) -> Float {
        self.with_bits(32).abs().hi
    }

    /// A point near the centre.
    pub fn middle(&self) -> Self {
        self.map(|part| Interval::point(&part.middle()))
    }

    /// The product with a real interval.
    pub fn scale(&self, factor: &Interval) -> Self {
        self.map(|part| part * factor)
    }

    /// The product with `i`, which is exact.
    pub fn times_i(&self) -> Self {
        Self {
            re: -&self.im,
            im: self.re.clone(),
        }
    }

    /// The complex conjugate.
    pub fn conj(&self) -> Self {
        Self {
            re: self.re.clone(),
            im: -&self.im,
        }
    }

    /// The modulus.
    pub fn abs(&self) -> Interval {
        self.real().map_or_else(
            || (self.re.square() + self.im.square()).sqrt(),
            Interval::abs,
        )
    }

    /// The angle, in `(-pi, pi]`. A rectangle across the cut gets that whole range.
    pub fn arg(&self) -> Interval {
        let Self { re, im } = self;
        let pi = || Interval::pi(self.bits());
        if re.is_positive() {
            (im / re).atan()
        } else if im.is_positive() {
            pi() / 2 - (re / im).atan()
        } else if im.is_negative() {
            -pi() / 2 - (re / im).atan()
        } else if re.is_negative() && im.lo >= 0 {
            pi() + (im / re).atan()
        } else {
            pi().hull(&-pi())
        }
    }

    /// The reciprocal, which is unbounded if this contains zero.
    pub fn recip(&self) -> Self {
        match self.real() {
            Some(real) => real.recip().into(),
            None => self
                .conj()
                .scale(&(self.re.square() + self.im.square()).recip()),
        }
    }

    /// The square, which is tighter than a product with itself.
    pub fn square(&self) -> Self {
        Self {
            re: self.re.square() - self.im.square(),
            im: &self.re * &self.im * 2,
        }
    }

    /// A whole power.
    pub fn powi(&self, exponent: i32) -> Self {
        match (self.real(), exponent) {
            (Some(real), _) => real.powi(exponent).into(),
            (_, ..0) => self.recip().powi(exponent.saturating_neg()),
            (_, 0) => Self::int(self.bits(), 1),
            (_, 1) => self.clone(),
            _ if exponent % 2 == 0 => self.powi(exponent / 2).square(),
            _ => self.powi(exponent - 1) * self,
        }
    }

    /// The exponential.
    pub fn exp(&self) -> Self {
        let size = self.re.exp();
        if self.im.is_zero() {
            size.into()
        } else {
            Self {
                re: &size * self.im.cos(),
                im: size * self.im.sin(),
            }
        }
    }

    /// The principal logarithm.
    pub fn ln(&self) -> Self {
        match self.real().filter(|real| real.lo >= 0) {
            Some(real) => real.ln().into(),
            None => Self {
                re: self.abs().ln(),
                im: self.arg(),
            },
        }
    }

    /// The principal square root.
    pub fn sqrt(&self) -> Self {
        if let Some(real) = self.real() {
            if real.lo >= 0 {
                return real.sqrt().into();
            }
            return Self {
                re: real.sqrt(),
                im: (-real).sqrt(),
            };
        }
        let (size, half_angle) = (self.abs().sqrt(), self.arg() / 2);
        Self {
            re: &size * half_angle.cos(),
            im: size * half_angle.sin(),
        }
    }

    /// The principal value of a power.
    pub fn pow(&self, exponent: &Self) -> Self {
        if self.contains_zero() && exponent.real().is_some_and(Interval::is_positive) {
            let largest = (Interval::point(&self.abs().hi).ln() * &exponent.re)
                .exp()
                .hi;
            let disc = Self::int(self.bits(), 0).widen(&largest);
            return if self.real().is_some_and(|real| real.lo >= 0) {
                disc.re.clamp_below(0).into()
            } else {
                disc
            };
        }
        (self.ln() * exponent).exp()
    }

    /// The sine.
    pub fn sin(&self) -> Self {
        match self.real() {
            Some(real) => real.sin().into(),
            None => Self {
                re: self.re.sin() * self.im.cosh(),
                im: self.re.cos() * self.im.sinh(),
            },
        }
    }

    /// The cosine.
    pub fn cos(&self) -> Self {
        match self.real() {
            Some(real) => real.cos().into(),
            None => Self {
                re: self.re.cos() * self.im.cosh(),
                im: -(self.re.sin() * self.im.sinh()),
            },
        }
    }

    /// The hyperbolic sine.
    pub fn sinh(&self) -> Self {
        self.real().map_or_else(
            || -self.times_i().sin().times_i(),
            |real| real.sinh().into(),
        )
    }

    /// The hyperbolic cosine.
    pub fn cosh(&self) -> Self {
        self.real()
            .map_or_else(|| self.times_i().cos(), |real| real.cosh().into())
    }
}

impl Neg for &Complex {
    type Output = Complex;
    fn neg(self) -> Complex {
        self.map(|part| -part)
    }
}

impl Neg for Complex {
    type Output = Complex;
    fn neg(self) -> Complex {
        Complex {
            re: -self.re,
            im: -self.im,
        }
    }
}

impl Add for &Complex {
    type Output = Complex;
    fn add(self, other: &Complex) -> Complex {
        Complex {
            re: &self.re + &other.re,
            im: &self.im + &other.im,
        }
    }
}

impl Sub for &Complex {
    type Output = Complex;
    fn sub(self, other: &Complex) -> Complex {
        Complex {
            re: &self.re - &other.re,
            im: &self.im - &other.im,
        }
    }
}

impl Mul for &Complex {
    type Output = Complex;
    fn mul(self, other: &Complex) -> Complex {
        if let Some(real) = other.real() {
            return self.scale(real);
        }
        Complex {
            re: &self.re * &other.re - &self.im * &other.im,
            im: &self.re * &other.im + &self.im * &other.re,
        }
    }
}

impl Div for &Complex {
    type Output = Complex;
    fn div(self, other: &Complex) -> Complex {
        if other.contains_zero() {
            return self.map(|part| Interval::whole_line(part.bits()));
        }
        Mul::mul(self, &other.recip())
    }
}

forward_operators!(Complex);
