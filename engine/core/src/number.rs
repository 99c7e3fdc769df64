//! Exact rationals that stay in machine words while they can.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::{BigInt, Sign};
use num_rational::BigRational;
use rug::integer::Order;
use rug::ops::Pow;
use rug::{Integer, Rational};

use crate::budget;

/// A rational in lowest terms. Division by zero panics, as for integers: test first, or divide
/// `Expr`s.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Number(Repr);

/// A value that fits `Small` is never `Big`, so derived equality is right. `i64::MIN` is `Big`, so
/// negation is safe.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64, i64),
    Big(Arc<Rational>),
}

fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        if let (Ok(mut a), Ok(mut b)) = (u64::try_from(a), u64::try_from(b)) {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            return a.into();
        }
        (a, b) = (b, a % b);
    }
    a
}

impl Number {
    /// The number 0.
    pub const ZERO: Number = Number(Repr::Small(0, 1));
    /// The number 1.
    pub const ONE: Number = Number(Repr::Small(1, 1));
    /// The number -1.
    pub const MINUS_ONE: Number = Number(Repr::Small(-1, 1));
    /// The number 1/2.
    pub const HALF: Number = Number(Repr::Small(1, 2));

    /// A fraction. Panics if the denominator is zero.
    pub fn ratio(numerator: i64, denominator: i64) -> Self {
        Self::reduced(numerator.into(), denominator.into())
    }

    fn reduced(mut numerator: i128, mut denominator: i128) -> Self {
        assert!(denominator != 0, "callers test for a zero divisor");
        if let (Ok(top), Ok(bottom @ 1..)) = (i64::try_from(numerator), i64::try_from(denominator))
            && top != i64::MIN
        {
            let common = match bottom {
                1 => 1,
                _ => gcd(top.unsigned_abs().into(), bottom as u128) as i64,
            };
            return Self(if common == 1 {
                Repr::Small(top, bottom)
            } else {
                Repr::Small(top / common, bottom / common)
            });
        }

        if denominator != 1 {
            let common = gcd(numerator.unsigned_abs(), denominator.unsigned_abs()) as i128
                * denominator.signum();
            if common != 1 {
                (numerator, denominator) = (numerator / common, denominator / common);
            }
        }
        match (i64::try_from(numerator), i64::try_from(denominator)) {
            (Ok(top), Ok(bottom)) if top != i64::MIN => Self(Repr::Small(top, bottom)),
            _ => Self(Repr::Big(Arc::new(Rational::from((
                numerator,
                denominator,
            ))))),
        }
    }

    /// The same value as one of rug's rationals.
    pub fn rational(&self) -> Cow<'_, Rational> {
        match &self.0 {
            Repr::Small(top, 1) => Cow::Owned(Rational::from(*top)),
            Repr::Small(top, bottom) => Cow::Owned(Rational::from((*top, *bottom))),
            Repr::Big(big) => Cow::Borrowed(big),
        }
    }

    /// The numerator, which carries the sign.
    pub fn numerator(&self) -> Integer {
        match &self.0 {
            Repr::Small(top, _) => Integer::from(*top),
            Repr::Big(big) => big.numer().clone(),
        }
    }

    /// The denominator, which is positive.
    pub fn denominator(&self) -> Integer {
        match &self.0 {
            Repr::Small(_, bottom) => Integer::from(*bottom),
            Repr::Big(big) => big.denom().clone(),
        }
    }

    /// The numerator and denominator, when both fit a word.
    pub fn small(&self) -> Option<(i64, i64)> {
        match self.0 {
            Repr::Small(top, bottom) => Some((top, bottom)),
            Repr::Big(_) => None,
        }
    }

    /// The value, if it is an integer that fits a word.
    pub fn to_i64(&self) -> Option<i64> {
        self.small()
            .filter(|&(_, bottom)| bottom == 1)
            .map(|(top, _)| top)
    }

    /// The value, if it is an integer.
    pub fn to_integer(&self) -> Option<Integer> {
        self.is_integer().then(|| self.numerator())
    }

    /// A nearby double. It is for estimates only: nothing may be decided by it.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small(top, bottom) => *top as f64 / *bottom as f64,
            Repr::Big(big) => big.to_f64(),
        }
    }

    /// Whether the denominator is 1.
    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Small(_, bottom) => *bottom == 1,
            Repr::Big(big) => big.is_integer(),
        }
    }

    /// Whether this is an even integer.
    pub fn is_even(&self) -> bool {
        match &self.0 {
            Repr::Small(top, bottom) => *bottom == 1 && top % 2 == 0,
            Repr::Big(big) => big.is_integer() && big.numer().is_even(),
        }
    }

    /// Whether this is 0.
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Repr::Small(0, _))
    }

    /// Whether this is 1.
    pub fn is_one(&self) -> bool {
        matches!(self.0, Repr::Small(1, 1))
    }

    /// How this compares with zero.
    pub fn sign(&self) -> Ordering {
        match &self.0 {
            Repr::Small(top, _) => top.cmp(&0),
            Repr::Big(big) => big.cmp0(),
        }
    }

    /// Whether this is below zero.
    pub fn is_negative(&self) -> bool {
        self.sign().is_lt()
    }

    /// Whether this is above zero.
    pub fn is_positive(&self) -> bool {
        self.sign().is_gt()
    }

    /// The absolute value.
    pub fn abs(&self) -> Self {
        if self.is_negative() {
            -self
        } else {
            self.clone()
        }
    }

    /// The reciprocal. Panics at zero.
    pub fn recip(&self) -> Self {
        match self.0 {
            Repr::Small(top, bottom) if top != 0 => {
                Self(Repr::Small(bottom * top.signum(), top.abs()))
            }
            _ => &Self::ONE / self,
        }
    }

    /// The greatest integer that is not above this.
    pub fn floor(&self) -> Self {
        match &self.0 {
            Repr::Small(top, bottom) => Self(Repr::Small(top.div_euclid(*bottom), 1)),
            Repr::Big(big) => Integer::from(big.floor_ref()).into(),
        }
    }

    /// The least integer that is not below this.
    pub fn ceil(&self) -> Self {
        -(-self).floor()
    }

    /// The remainder that has the sign of `modulus`.
    pub fn modulo(&self, modulus: &Self) -> Self {
        self - modulus * (self / modulus).floor()
    }

    /// The largest rational of which both are whole multiples; never negative.
    pub fn gcd(&self, other: &Self) -> Self {
        if let (Some(a), Some(b)) = (self.to_i64(), other.to_i64()) {
            let common = gcd(a.unsigned_abs().into(), b.unsigned_abs().into());
            return Self(Repr::Small(common as i64, 1));
        }
        if let (Some((a, b)), Some((c, d))) = (self.small(), other.small()) {
            let multiple = i128::from(b) / gcd(b as u128, d as u128) as i128 * i128::from(d);
            return Self::reduced(
                gcd(a.unsigned_abs().into(), c.unsigned_abs().into()) as i128,
                multiple,
            );
        }
        Rational::from((
            self.numerator().gcd(&other.numerator()),
            self.denominator().lcm(&other.denominator()),
        ))
        .into()
    }

    /// The bits in the larger of the numerator and the denominator.
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Repr::Small(top, bottom) => {
                u64::from(64 - (top.unsigned_abs() | *bottom as u64).leading_zeros())
            }
            Repr::Big(big) => big
                .numer()
                .significant_bits()
                .max(big.denom().significant_bits())
                .into(),
        }
    }

    /// A whole power. Stops the work if the result would be too large.
    pub fn pow(&self, exponent: i64) -> Self {
        let base = if exponent < 0 {
            self.recip()
        } else {
            self.clone()
        };
        if base.bits() <= 1 {
            return if exponent == 0 || exponent % 2 == 0 && !base.is_zero() {
                Self::ONE
            } else {
                base
            };
        }

        if let (Some((top, bottom)), Ok(power)) =
            (base.small(), u32::try_from(exponent.unsigned_abs()))
            && let (Some(top), Some(bottom)) = (top.checked_pow(power), bottom.checked_pow(power))
        {
            return Self::ratio(top, bottom);
        }

        budget::reserve_bits((base.bits() as f64 - 0.5) * exponent.unsigned_abs() as f64);
        base.rational()
            .into_owned()
            .pow(exponent.unsigned_abs() as u32)
            .into()
    }

    /// `n!`. Stops the work if the result would be too large.
    pub fn factorial(n: u64) -> Self {
        budget::reserve_bits(n as f64 * (n as f64 + 1.0).log2());
        Integer::from(Integer::factorial(n as u32)).into()
    }

    /// The sum of the products of the rows. Only the total is put in lowest terms.
    pub fn sum_of_products<'a, Row: IntoIterator<Item = &'a Number>>(
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let (mut total, mut common) = (Integer::new(), Integer::from(1));
        for row in rows {
            let (mut top, mut bottom) = (Integer::from(1), Integer::from(1));
            for factor in row {
                match &factor.0 {
                    Repr::Small(above, below) => (top, bottom) = (top * above, bottom * below),
                    Repr::Big(big) => (top, bottom) = (top * big.numer(), bottom * big.denom()),
                }
            }
            budget::charge(4);
            budget::reserve_bits(
                f64::from(top.significant_bits())
                    + f64::from(common.significant_bits() + bottom.significant_bits()),
            );

            if !common.is_divisible(&bottom) {
                let missing = bottom.clone().div_exact(&bottom.clone().gcd(&common));
                (total, common) = (total * &missing, common * missing);
            }
            total += top * Integer::from(common.div_exact_ref(&bottom));
        }
        Rational::from((total, common)).into()
    }

    fn combine(
        &self,
        other: &Self,
        operation: impl FnOnce(&Rational, &Rational) -> Rational,
    ) -> Self {
        budget::charge(3);
        budget::reserve_bits((self.bits() + other.bits()) as f64);
        operation(&self.rational(), &other.rational()).into()
    }

    /// Both numerators and denominators, widened so that their products cannot overflow.
    fn wide_pair(&self, other: &Self) -> Option<[i128; 4]> {
        let ((a, b), (c, d)) = (self.small()?, other.small()?);
        Some([a, b, c, d].map(i128::from))
    }
}

impl From<i64> for Number {
    #[inline]
    fn from(value: i64) -> Self {
        if value == i64::MIN {
            Self::reduced(value.into(), 1)
        } else {
            Self(Repr::Small(value, 1))
        }
    }
}

impl From<Integer> for Number {
    fn from(value: Integer) -> Self {
        value
            .to_i64()
            .map_or_else(|| Self(Repr::Big(Arc::new(value.into()))), Self::from)
    }
}

impl From<Rational> for Number {
    fn from(value: Rational) -> Self {
        match (value.numer().to_i64(), value.denom().to_i64()) {
            (Some(top), Some(bottom)) if top != i64::MIN => Self(Repr::Small(top, bottom)),
            _ => Self(Repr::Big(Arc::new(value))),
        }
    }
}

impl From<&BigRational> for Number {
    fn from(value: &BigRational) -> Self {
        if let (Ok(top), Ok(bottom)) = (i64::try_from(value.numer()), i64::try_from(value.denom()))
        {
            return Self::ratio(top, bottom);
        }
        let convert = |whole: &BigInt| {
            let (sign, digits) = whole.to_u64_digits();
            Integer::from_digits(&digits, Order::Lsf) * if sign == Sign::Minus { -1 } else { 1 }
        };
        Rational::from((convert(value.numer()), convert(value.denom()))).into()
    }
}

fn exact_quotient(dividend: i64, divisor: i64) -> Option<i64> {
    (dividend.checked_rem(divisor)? == 0).then(|| dividend / divisor)
}

macro_rules! arithmetic {
    (
        $trait:ident, $method:ident, $checked:expr,
        |$a:ident, $b:ident, $c:ident, $d:ident| $small:expr
    ) => {
        impl $trait<&Number> for &Number {
            type Output = Number;
            #[inline]
            fn $method(self, other: &Number) -> Number {
                if let (&Repr::Small(left, 1), &Repr::Small(right, 1)) = (&self.0, &other.0)
                    && let Some(whole) = $checked(left, right).filter(|&whole| whole != i64::MIN)
                {
                    return Number(Repr::Small(whole, 1));
                }
                match self.wide_pair(other) {
                    Some([$a, $b, $c, $d]) => $small,
                    None => self.combine(other, |left, right| left.$method(right).into()),
                }
            }
        }
        crate::forward_operator!(Number, $trait, $method);
    };
}

/// Given `&T op &T`, adds the forms that take either side by value or as an `i64`.
#[macro_export]
#[doc(hidden)]
macro_rules! forward_operator {
    ($type:ty, $trait:ident, $method:ident) => {
        $crate::forward_operator! {
            @each $type, $trait, $method;
            $type, $type: |a, b| (&a).$method(&b);
            $type, &$type: |a, b| (&a).$method(b);
            &$type, $type: |a, b| a.$method(&b);
            $type, i64: |a, b| (&a).$method(&<$type>::from(b));
            &$type, i64: |a, b| a.$method(&<$type>::from(b));
            i64, $type: |a, b| (&<$type>::from(a)).$method(&b);
            i64, &$type: |a, b| (&<$type>::from(a)).$method(b);
        }
    };
    (
        @each $type:ty, $trait:ident, $method:ident;
        $($left:ty, $right:ty: |$a:ident, $b:ident| $body:expr;)*
    ) => {$(
        impl $trait<$right> for $left {
            type Output = $type;
            fn $method(self, $b: $right) -> $type {
                let $a = self;
                $body
            }
        }
    )*};
}

// The closures give the result for a/b and c/d.
arithmetic! { Add, add, i64::checked_add, |a, b, c, d| Number::reduced(a * d + c * b, b * d) }
arithmetic! { Sub, sub, i64::checked_sub, |a, b, c, d| Number::reduced(a * d - c * b, b * d) }
arithmetic! { Mul, mul, i64::checked_mul, |a, b, c, d| Number::reduced(a * c, b * d) }
arithmetic! { Div, div, exact_quotient, |a, b, c, d| Number::reduced(a * d, b * c) }

impl Neg for &Number {
    type Output = Number;
    fn neg(self) -> Number {
        match &self.0 {
            Repr::Small(top, bottom) => Number(Repr::Small(-top, *bottom)),
            Repr::Big(big) => Rational::from(-&**big).into(),
        }
    }
}

impl Neg for Number {
    type Output = Number;
    fn neg(self) -> Number {
        -&self
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match self.wide_pair(other) {
            Some([a, b, c, d]) => (a * d).cmp(&(c * b)),
            None => self.rational().cmp(&other.rational()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Number {
    #[inline]
    fn eq(&self, other: &i64) -> bool {
        self.to_i64().map_or_else(
            || *other == i64::MIN && self.cmp(&Number::from(*other)).is_eq(),
            |own| own == *other,
        )
    }
}

impl PartialOrd<i64> for Number {
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.cmp(&Number::from(*other)))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Repr::Small(top, 1) => write!(formatter, "{top}"),
            Repr::Small(top, bottom) => write!(formatter, "{top}/{bottom}"),
            Repr::Big(big) => write!(formatter, "{big}"),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
