//! Rational functions in any number of variables. Sums and products take gcds of the smallest parts
//! (Henrici, 1956).

use std::borrow::Cow;
use std::ops::{Add, Deref, Div, Mul, Neg, Sub};
use std::sync::LazyLock;

use axiom_core::{Number, budget, forward_operator};

use crate::{MPoly, Monomial, Poly};

/// A quotient of two polynomials, in lowest terms.
///
/// Invariant: the two parts are coprime over Z, and the denominator's leading coefficient is
/// positive.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RatFun {
    numerator: MPoly,
    denominator: Denominator,
}

/// Most denominators are 1, which is held as `None` and so costs no allocation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Denominator(Option<MPoly>);

impl Denominator {
    const ONE: Self = Self(None);

    fn is_one(&self) -> bool {
        self.0.is_none()
    }
}

impl From<MPoly> for Denominator {
    fn from(poly: MPoly) -> Self {
        Self((!poly.is_one()).then_some(poly))
    }
}

impl Deref for Denominator {
    type Target = MPoly;
    fn deref(&self) -> &MPoly {
        static ONE: LazyLock<MPoly> = LazyLock::new(MPoly::one);
        self.0.as_ref().unwrap_or_else(|| &ONE)
    }
}

/// The two with their gcd divided out.
fn cancelled<'a>(a: &'a MPoly, b: &'a MPoly) -> [Cow<'a, MPoly>; 2] {
    let common = (!a.is_one() && !b.is_one()).then(|| a.gcd(b));
    match common {
        Some(common) if !common.is_one() => [a, b].map(|poly| Cow::Owned(poly.quo(&common))),
        _ => [a, b].map(Cow::Borrowed),
    }
}

impl RatFun {
    /// The quotient in lowest terms. Panics if the denominator is zero.
    pub fn new(numerator: MPoly, denominator: MPoly) -> Self {
        match cancelled(&numerator, &denominator) {
            [Cow::Owned(above), Cow::Owned(below)] => Self::coprime(above, below),
            _ => Self::coprime(numerator, denominator),
        }
    }

    fn coprime(numerator: MPoly, denominator: MPoly) -> Self {
        assert!(!denominator.is_zero(), "callers test for a zero divisor");
        let (numerator, denominator) = if denominator.leading_number().is_negative() {
            (-numerator, -denominator)
        } else {
            (numerator, denominator)
        };
        Self {
            numerator,
            denominator: denominator.into(),
        }
    }

    /// A polynomial from terms in any order, whose coefficients may be fractions.
    pub fn from_terms(mut terms: Vec<(Monomial, Number)>) -> Self {
        if terms.iter().all(|(_, number)| number.is_integer()) {
            return MPoly::from_terms(terms).into();
        }
        let unit = terms
            .iter()
            .fold(Number::ONE, |unit, (_, number)| unit.gcd(number));
        for (_, number) in &mut terms {
            *number = &*number / &unit;
        }
        Self::new(MPoly::from_terms(terms), MPoly::constant(unit.recip()))
    }

    /// The constant 0.
    pub fn zero() -> Self {
        MPoly::zero().into()
    }

    /// The constant 1.
    pub fn one() -> Self {
        MPoly::one().into()
    }

    /// The variable with this number.
    pub fn variable(index: usize) -> Self {
        MPoly::variable(index).into()
    }

    /// The numerator, which carries the sign.
    pub fn numerator(&self) -> &MPoly {
        &self.numerator
    }

    /// The denominator, whose leading coefficient is positive.
    pub fn denominator(&self) -> &MPoly {
        &self.denominator
    }

    /// Whether this is 0.
    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    /// Whether this is 1.
    pub fn is_one(&self) -> bool {
        self.numerator.is_one() && self.denominator.is_one()
    }

    /// Whether this is a polynomial with rational coefficients.
    pub fn is_polynomial(&self) -> bool {
        self.denominator.is_constant()
    }

    /// The value, if no variable appears.
    pub fn as_number(&self) -> Option<Number> {
        let top = self.numerator.as_number()?;
        match &self.denominator.0 {
            None => Some(top),
            Some(bottom) => Some(top / bottom.as_number()?),
        }
    }

    /// Whether `variable` appears.
    pub fn contains(&self, variable: usize) -> bool {
        self.numerator.degree(variable) > 0 || self.denominator.degree(variable) > 0
    }

    /// The variables that appear, in order.
    pub fn variables(&self) -> Vec<usize> {
        self.numerator
            .degrees()
            .lcm(&self.denominator.degrees())
            .powers()
            .map(|(variable, _)| variable)
            .collect()
    }

    /// One more than the last variable that appears.
    pub fn variable_count(&self) -> usize {
        self.numerator
            .variable_count()
            .max(self.denominator.variable_count())
    }

    /// The reciprocal. Panics at zero.
    pub fn recip(&self) -> Self {
        Self::coprime(self.denominator().clone(), self.numerator.clone())
    }

    /// A whole power. Panics for a negative power of zero.
    pub fn pow(&self, exponent: i64) -> Self {
        // An exponent that is cut here is refused as too large, unless the base is 0, 1 or -1,
        // where parity is kept.
        let size = exponent.unsigned_abs();
        let size = u32::try_from(size).unwrap_or(u32::MAX - 1 + (size % 2) as u32);
        let power = Self {
            numerator: self.numerator.pow(size),
            denominator: match &self.denominator.0 {
                None => Denominator::ONE,
                Some(poly) => poly.pow(size).into(),
            },
        };
        if exponent < 0 { power.recip() } else { power }
    }

    /// The partial derivative in `variable`.
    pub fn derivative(&self, variable: usize) -> Self {
        if self.denominator.is_one() {
            return self.numerator.derivative(variable).into();
        }
        let slope = self.denominator.derivative(variable);
        let [reduced, slope] = cancelled(&self.denominator, &slope);
        Self::new(
            self.numerator.derivative(variable) * &*reduced - &self.numerator * &*slope,
            self.denominator() * &*reduced,
        )
    }

    /// Puts `value` in the place of a variable. `None` if the denominator becomes zero.
    pub fn substitute(&self, variable: usize, value: &RatFun) -> Option<Self> {
        let degree = self
            .numerator
            .degree(variable)
            .max(self.denominator.degree(variable));
        let cleared = |poly: &MPoly| {
            let mut total = MPoly::zero();
            for (power, coefficient) in poly.sparse_coefficients(variable) {
                let above = coefficient * value.numerator.pow(power);
                total = total + above * value.denominator.pow(degree - power);
            }
            total
        };
        let denominator = cleared(&self.denominator);
        (!denominator.is_zero()).then(|| Self::new(cleared(&self.numerator), denominator))
    }

    /// The numerator and the monic denominator, as polynomials in `variable` over the other
    /// variables.
    pub fn to_fraction(&self, variable: usize) -> (Poly<RatFun>, Poly<RatFun>) {
        let leading = self.denominator.leading_coefficient(variable);
        let scaled = |poly: &MPoly| {
            Poly::new(
                poly.coefficients(variable)
                    .into_iter()
                    .map(|part| Self::new(part, leading.clone()))
                    .collect(),
            )
        };
        (scaled(&self.numerator), scaled(&self.denominator))
    }

    /// The same function as a polynomial in `variable`, or `None` if that is in the denominator.
    pub fn to_poly(&self, variable: usize) -> Option<Poly<RatFun>> {
        (self.denominator.degree(variable) == 0).then(|| self.to_fraction(variable).0)
    }

    /// Most coefficients are plain numbers, which need no polynomial gcd.
    fn between_numbers(
        &self,
        other: &Self,
        join: impl Fn(Number, Number) -> Number,
    ) -> Option<Self> {
        let joined = join(self.as_number()?, other.as_number()?);
        budget::charge(2);
        Some(joined.into())
    }

    fn sum(&self, other: &Self) -> Self {
        if self.is_zero() {
            return other.clone();
        }
        if other.is_zero() {
            return self.clone();
        }
        if let Some(sum) = self.between_numbers(other, |a, b| a + b) {
            return sum;
        }
        if self.denominator == other.denominator {
            let numerator = &self.numerator + &other.numerator;
            return if self.denominator.is_one() {
                numerator.into()
            } else {
                Self::new(numerator, self.denominator().clone())
            };
        }

        // Only a factor that both denominators have can cancel.
        let common = self.denominator.gcd(&other.denominator);
        let (left, right) = (
            self.denominator.quo(&common),
            other.denominator.quo(&common),
        );
        let numerator = &self.numerator * &right + &other.numerator * &left;
        let [numerator, common] = cancelled(&numerator, &common);
        Self {
            numerator: numerator.into_owned(),
            denominator: (left * right * &*common).into(),
        }
    }

    fn product(&self, other: &Self) -> Self {
        if self.is_zero()
            || other.is_zero()
            || self.denominator.is_one() && other.denominator.is_one()
        {
            return (&self.numerator * &other.numerator).into();
        }
        if self.is_one() {
            return other.clone();
        }
        if other.is_one() {
            return self.clone();
        }
        if let Some(product) = self.between_numbers(other, |a, b| a * b) {
            return product;
        }

        let [a, d] = cancelled(&self.numerator, &other.denominator);
        let [c, b] = cancelled(&other.numerator, &self.denominator);
        Self {
            numerator: &*a * &*c,
            denominator: (&*b * &*d).into(),
        }
    }
}

impl From<MPoly> for RatFun {
    fn from(numerator: MPoly) -> Self {
        Self {
            numerator,
            denominator: Denominator::ONE,
        }
    }
}

impl From<Number> for RatFun {
    fn from(number: Number) -> Self {
        if number.is_integer() {
            return MPoly::constant(number).into();
        }
        let (top, bottom) = match number.small() {
            Some((top, bottom)) => (top.into(), bottom.into()),
            None => (number.numerator().into(), number.denominator().into()),
        };
        Self {
            numerator: MPoly::constant(top),
            denominator: MPoly::constant(bottom).into(),
        }
    }
}

impl From<i64> for RatFun {
    fn from(value: i64) -> Self {
        MPoly::from(value).into()
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $body:expr) => {
        impl $trait<&RatFun> for &RatFun {
            type Output = RatFun;
            fn $method(self, $b: &RatFun) -> RatFun {
                let $a = self;
                $body
            }
        }
        forward_operator!(RatFun, $trait, $method);
    };
}

operator!(Add, add, |a, b| a.sum(b));
operator!(Sub, sub, |a, b| a
    .between_numbers(b, |a, b| a - b)
    .unwrap_or_else(|| a.sum(&b.neg())));
operator!(Mul, mul, |a, b| a.product(b));
operator!(Div, div, |a, b| a.product(&b.recip()));

impl Neg for &RatFun {
    type Output = RatFun;
    fn neg(self) -> RatFun {
        -self.clone()
    }
}

impl Neg for RatFun {
    type Output = RatFun;
    fn neg(self) -> RatFun {
        RatFun {
            numerator: -self.numerator,
            denominator: self.denominator,
        }
    }
}
