//! Closed real intervals with outward rounding. The ends may be infinite, and are never NaN.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use axiom_core::{Number, budget};
use rug::Float;
use rug::float::{Constant, Round, Special};
use rug::ops::AssignRound;

/// A closed interval of real numbers. Each operation gives one that holds every possible result.
#[derive(Clone, Debug)]
pub struct Interval {
    /// The lower end.
    pub lo: Float,
    /// The upper end.
    pub hi: Float,
}

pub(crate) fn rounded<T>(bits: u32, value: T, round: Round) -> Float
where
    Float: AssignRound<T, Round = Round, Ordering = Ordering>,
{
    Float::with_val_round(bits, value, round).0
}

/// An MPFR function that replaces its argument, rounding as told.
pub(crate) type InPlace = fn(&mut Float, Round) -> Ordering;

/// Whether a width is that of rounding errors, over which a smooth function is all but linear.
fn is_slight(width: &Float) -> bool {
    *width > 0 && *width < 1e-15
}

impl Interval {
    /// Rounds `lo` down and `hi` up. An end that has no value, as `inf - inf`, becomes infinite.
    pub fn between<A, B>(bits: u32, lo: A, hi: B) -> Self
    where
        Float: AssignRound<A, Round = Round, Ordering = Ordering>
            + AssignRound<B, Round = Round, Ordering = Ordering>,
    {
        budget::charge(1 + u64::from(bits) / 256);
        let or_infinite = |end: Float, infinity: Special| {
            if end.is_nan() {
                Float::with_val(bits, infinity)
            } else {
                end
            }
        };
        Self {
            lo: or_infinite(rounded(bits, lo, Round::Down), Special::NegInfinity),
            hi: or_infinite(rounded(bits, hi, Round::Up), Special::Infinity),
        }
    }

    /// Exactly this value, at its own precision.
    pub fn point(value: &Float) -> Self {
        Self {
            lo: value.clone(),
            hi: value.clone(),
        }
    }

    /// An integer, at a precision of `bits` bits.
    pub fn int(bits: u32, value: i64) -> Self {
        Self::between(bits, value, value)
    }

    /// A rational, rounded outward.
    pub fn number(bits: u32, value: &Number) -> Self {
        match value.to_i64() {
            Some(whole) => Self::int(bits, whole),
            None => {
                let value = value.rational();
                Self::between(bits, &*value, &*value)
            }
        }
    }

    /// One of MPFR's constants.
    pub fn constant(bits: u32, constant: Constant) -> Self {
        Self::between(bits, constant, constant)
    }

    /// The constant pi.
    pub fn pi(bits: u32) -> Self {
        Self::constant(bits, Constant::Pi)
    }

    /// All real numbers, which says nothing of a value.
    pub fn whole_line(bits: u32) -> Self {
        Self::between(bits, Special::NegInfinity, Special::Infinity)
    }

    /// The precision of the ends.
    pub fn bits(&self) -> u32 {
        self.lo.prec()
    }

    /// The same interval at another precision, rounded outward.
    pub fn with_bits(&self, bits: u32) -> Self {
        Self::between(bits, &self.lo, &self.hi)
    }

    /// Whether this is exactly the point 0.
    pub fn is_zero(&self) -> bool {
        self.lo.is_zero() && self.hi.is_zero()
    }

    /// Whether every point is above zero.
    pub fn is_positive(&self) -> bool {
        self.lo > 0
    }

    /// Whether every point is below zero.
    pub fn is_negative(&self) -> bool {
        self.hi < 0
    }

    /// Whether the value may be 0.
    pub fn contains_zero(&self) -> bool {
        !self.is_positive() && !self.is_negative()
    }

    /// The sign that every point has.
    pub fn sign(&self) -> Option<Ordering> {
        self.lo.cmp0().filter(|sign| self.hi.cmp0() == Some(*sign))
    }

    /// Whether both ends are finite.
    pub fn is_finite(&self) -> bool {
        self.lo.is_finite() && self.hi.is_finite()
    }

    /// Whether the two have a point in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.lo <= other.hi && other.lo <= self.hi
    }

    /// The value, if this is exactly one small integer.
    pub fn as_integer(&self) -> Option<i64> {
        (self.lo == self.hi && self.lo.is_integer() && *self.lo.as_abs() < 1e15)
            .then(|| self.lo.to_f64() as i64)
    }

    /// The distance between the ends, rounded up.
    pub fn width(&self) -> Float {
        rounded(32, &self.hi - &self.lo, Round::Up)
    }

    /// A point near the centre.
    pub fn middle(&self) -> Float {
        Float::with_val(self.bits(), &self.lo + &self.hi) >> 1
    }

    /// The largest absolute value.
    pub fn magnitude(&self) -> Float {
        self.lo.clone().abs().max(&self.hi.as_abs())
    }

    /// The smallest interval that holds both.
    pub fn hull(&self, other: &Self) -> Self {
        Self {
            lo: self.lo.clone().min(&other.lo),
            hi: self.hi.clone().max(&other.hi),
        }
    }

    /// The common part of two enclosures of the same value.
    pub fn intersect(&self, other: &Self) -> Self {
        Self {
            lo: self.lo.clone().max(&other.lo),
            hi: self.hi.clone().min(&other.hi),
        }
    }

    /// Moves each end outward by `radius`.
    pub fn widen(&self, radius: &Float) -> Self {
        Self::between(self.bits(), &self.lo - radius, &self.hi + radius)
    }

    /// The absolute value.
    pub fn abs(&self) -> Self {
        if self.lo >= 0 {
            self.clone()
        } else if self.hi <= 0 {
            -self
        } else {
            Self::between(self.bits(), 0, &self.magnitude())
        }
    }

    /// The square, which unlike a product with itself is never negative.
    pub fn square(&self) -> Self {
        let size = self.abs();
        Self::between(self.bits(), size.lo.square_ref(), size.hi.square_ref())
    }

    /// The reciprocal, which is the whole line if this contains zero.
    pub fn recip(&self) -> Self {
        if self.contains_zero() {
            return Self::whole_line(self.bits());
        }
        Self::between(self.bits(), self.hi.recip_ref(), self.lo.recip_ref())
    }

    /// A whole power.
    pub fn powi(&self, exponent: i32) -> Self {
        use rug::ops::Pow;
        let count = exponent.unsigned_abs();
        let base = if count.is_multiple_of(2) {
            self.abs()
        } else {
            self.clone()
        };
        let power = Self::between(self.bits(), (&base.lo).pow(count), (&base.hi).pow(count));
        if exponent < 0 { power.recip() } else { power }
    }

    /// The image under an increasing function that is defined on all of this interval.
    pub(crate) fn rising(&self, function: InPlace) -> Self {
        Self::image(&self.lo, &self.hi, function)
    }

    /// The image under a decreasing function that is defined on all of this interval.
    pub(crate) fn falling(&self, function: InPlace) -> Self {
        Self::image(&self.hi, &self.lo, function)
    }

    /// From the value at `at_least` to that at `at_most`. A point needs only one evaluation.
    fn image(at_least: &Float, at_most: &Float, function: InPlace) -> Self {
        let words = u64::from(at_least.prec() / 64);
        budget::charge(20 + words * (4 + words / 8));
        let mut lo = at_least.clone();
        let exact = function(&mut lo, Round::Down).is_eq();
        let mut hi = lo.clone();
        if at_least != at_most {
            hi.clone_from(at_most);
            function(&mut hi, Round::Up);
        } else if !exact {
            hi.next_up();
        }
        if lo.is_nan() || hi.is_nan() {
            Self::whole_line(lo.prec())
        } else {
            Self { lo, hi }
        }
    }

    /// The exponential.
    pub fn exp(&self) -> Self {
        let width = self.width();
        if !is_slight(&width) {
            return self.rising(Float::exp_round);
        }
        // One evaluation is enough, since `e^w <= 1 + w + w^2` for `w <= 1`.
        let start = Self::point(&self.lo).rising(Float::exp_round);
        let growth = rounded(32, width.mul_add_ref(&width, &width), Round::Up);
        let rise = rounded(32, &start.hi * &growth, Round::Up);
        Self::between(self.bits(), &start.lo, &start.hi + &rise)
    }

    /// The logarithm of the part that is not negative.
    pub fn ln(&self) -> Self {
        let rise = rounded(32, &self.width() / &self.lo, Round::Up);
        if !self.is_positive() || !is_slight(&rise) {
            return self.clamp_below(0).rising(Float::ln_round);
        }
        // One evaluation is enough, since the graph lies below its tangent at the lower end.
        let start = Self::point(&self.lo).rising(Float::ln_round);
        Self::between(self.bits(), &start.lo, &start.hi + &rise)
    }

    /// The square root of the part that is not negative.
    pub fn sqrt(&self) -> Self {
        let radicand = self.clamp_below(0);
        Self::between(self.bits(), radicand.lo.sqrt_ref(), radicand.hi.sqrt_ref())
    }

    /// Raises both ends to at least `floor`.
    pub(crate) fn clamp_below(&self, floor: i32) -> Self {
        let floor = Float::with_val(self.bits(), floor);
        Self {
            lo: self.lo.clone().max(&floor),
            hi: self.hi.clone().max(&floor),
        }
    }

    /// The inverse tangent.
    pub fn atan(&self) -> Self {
        self.rising(Float::atan_round)
    }

    /// The hyperbolic sine.
    pub fn sinh(&self) -> Self {
        self.rising(Float::sinh_round)
    }

    /// The hyperbolic cosine.
    pub fn cosh(&self) -> Self {
        self.abs().rising(Float::cosh_round)
    }

    /// The sine.
    pub fn sin(&self) -> Self {
        self.sinusoid(Float::sin_round, 1)
    }

    /// The cosine.
    pub fn cos(&self) -> Self {
        self.sinusoid(Float::cos_round, 0)
    }

    /// A sinusoid that has a crest `crest` quarter turns from zero.
    fn sinusoid(&self, function: InPlace, crest: i64) -> Self {
        let (bits, width) = (self.bits(), self.width());
        let unit = Self::between(bits, -1, 1);
        // Reducing a huge argument needs as many digits of pi as it has.
        if width > 7
            || !self.is_finite()
            || self.lo.get_exp().is_some_and(|exponent| exponent > 1 << 20)
        {
            return unit;
        }

        let mut range = Self::point(&self.lo).rising(function);
        if width < 1e-15 && width < range.magnitude() >> 20u32 {
            // The slope is at most 1, which saves evaluating the other end.
            return range.widen(&width).intersect(&unit);
        }

        // The range is that of the two ends, and of any crest or trough between them.
        range = range.hull(&Self::point(&self.hi).rising(function));
        let turns = (self / &Self::pi(bits) * 2 - crest) / 4;
        for (offset, extreme) in [(0.0, 1), (0.5, -1)] {
            let shifted = &turns - &Self::between(bits, offset, offset);
            if shifted.lo.ceil() <= shifted.hi {
                range = range.hull(&Self::int(bits, extreme));
            }
        }
        range
    }
}

impl Neg for &Interval {
    type Output = Interval;
    fn neg(self) -> Interval {
        Interval {
            lo: -self.hi.clone(),
            hi: -self.lo.clone(),
        }
    }
}

impl Neg for Interval {
    type Output = Interval;
    fn neg(self) -> Interval {
        Interval {
            lo: -self.hi,
            hi: -self.lo,
        }
    }
}

impl Add for &Interval {
    type Output = Interval;
    fn add(self, other: &Interval) -> Interval {
        Interval::between(self.bits(), &self.lo + &other.lo, &self.hi + &other.hi)
    }
}

impl Sub for &Interval {
    type Output = Interval;
    fn sub(self, other: &Interval) -> Interval {
        Interval::between(self.bits(), &self.lo - &other.hi, &self.hi - &other.lo)
    }
}

impl Mul for &Interval {
    type Output = Interval;
    fn mul(self, other: &Interval) -> Interval {
        let (bits, [a, b, c, d]) = (self.bits(), [&self.lo, &self.hi, &other.lo, &other.hi]);
        budget::charge(u64::from(bits / 256).pow(2) / 16);
        // The signs of the ends say which two of the four products are the extremes.
        match (*a >= 0, *b <= 0, *c >= 0, *d <= 0) {
            (true, true, ..) | (.., true, true) => Interval::int(bits, 0),
            (true, _, true, _) => Interval::between(bits, a * c, b * d),
            (true, _, _, true) => Interval::between(bits, b * c, a * d),
            (true, ..) => Interval::between(bits, b * c, b * d),
            (_, true, true, _) => Interval::between(bits, a * d, b * c),
            (_, true, _, true) => Interval::between(bits, b * d, a * c),
            (_, true, ..) => Interval::between(bits, a * d, a * c),
            (.., true, _) => Interval::between(bits, a * d, b * d),
            (.., true) => Interval::between(bits, b * c, a * c),
            _ => Interval::between(bits, a * d, a * c).hull(&Interval::between(bits, b * c, b * d)),
        }
    }
}

impl std::ops::Div for &Interval {
    type Output = Interval;
    fn div(self, other: &Interval) -> Interval {
        if other.contains_zero() {
            Interval::whole_line(self.bits())
        } else {
            Mul::mul(self, &other.recip())
        }
    }
}

/// Given `&T op &T`, adds the forms that take a side by value, or an `i64` on the right.
macro_rules! forward_operators {
    ($type:ident) => {
        $crate::interval::forward_operators!($type, Add add, Sub sub, Mul mul, Div div);
    };
    ($type:ident, $($trait:ident $method:ident),*) => {$(
        $crate::interval::forward_operators! {
            @each $type, $trait $method;
            $type, $type: |a, b| (&a).$method(&b);
            $type, &$type: |a, b| (&a).$method(b);
            &$type, $type: |a, b| a.$method(&b);
            $type, i64: |a, b| (&a).$method(&$type::int(a.bits(), b));
            &$type, i64: |a, b| a.$method(&$type::int(a.bits(), b));
        }
    )*};
    (
        @each $type:ident, $trait:ident $method:ident;
        $($left:ty, $right:ty: |$a:ident, $b:ident| $body:expr;)*
    ) => {$(
        impl std::ops::$trait<$right> for $left {
            type Output = $type;
            fn $method(self, $b: $right) -> $type {
                let $a = self;
                $body
            }
        }
    )*};
}

pub(crate) use forward_operators;

forward_operators!(Interval);
