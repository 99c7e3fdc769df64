//! Dense polynomials in one variable over a field.

use std::ops::{Add, Mul, Neg, Sub};

use axiom_core::{Number, budget};

use crate::{Field, MPoly, RatFun, ZPoly};

/// A polynomial in one variable over the field `F`.
///
/// Invariant: the last coefficient is not zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Poly<F>(Vec<F>);

impl<F: Field> Poly<F> {
    /// From coefficients, the constant term first.
    pub fn new(mut coefficients: Vec<F>) -> Self {
        budget::charge(1 + coefficients.len() as u64 / 4);
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        Self(coefficients)
    }

    /// The zero polynomial.
    pub fn zero() -> Self {
        Self(Vec::new())
    }

    /// The constant 1.
    pub fn one() -> Self {
        Self::constant(F::one())
    }

    /// The polynomial of degree zero with this value.
    pub fn constant(value: F) -> Self {
        Self::new(vec![value])
    }

    /// The variable itself.
    pub fn x() -> Self {
        Self::monomial(F::one(), 1)
    }

    /// `coefficient*x^degree`.
    pub fn monomial(coefficient: F, degree: usize) -> Self {
        budget::charge(degree as u64);
        let mut coefficients = vec![F::zero(); degree];
        coefficients.push(coefficient);
        Self::new(coefficients)
    }

    /// The coefficients, the constant term first. The zero polynomial has none.
    pub fn coefficients(&self) -> &[F] {
        &self.0
    }

    /// The coefficient of `x^degree`, which is zero past the last term.
    pub fn coefficient(&self, degree: usize) -> F {
        self.0.get(degree).cloned().unwrap_or_else(F::zero)
    }

    /// The degree, which is taken as 0 for the zero polynomial.
    pub fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    /// The coefficient of the highest power.
    pub fn leading(&self) -> F {
        self.coefficient(self.degree())
    }

    /// Whether this is the zero polynomial.
    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the variable does not appear.
    pub fn is_constant(&self) -> bool {
        self.0.len() <= 1
    }

    /// Applies `change` to each coefficient.
    pub fn map<G: Field>(&self, change: impl FnMut(&F) -> G) -> Poly<G> {
        Poly::new(self.0.iter().map(change).collect())
    }

    /// Multiplies each coefficient by `factor`.
    pub fn scale(&self, factor: &F) -> Self {
        self.map(|coefficient| coefficient.times(factor))
    }

    /// Divides by the leading coefficient. Zero stays zero.
    pub fn monic(&self) -> Self {
        if self.is_zero() {
            Self::zero()
        } else {
            self.scale(&self.leading().inverse())
        }
    }

    /// A power, by repeated squaring.
    pub fn pow(&self, exponent: u32) -> Self {
        let Some(top_bit) = exponent.checked_ilog2() else {
            return Self::one();
        };
        (0..top_bit).rev().fold(self.clone(), |power, bit| {
            let square = &power * &power;
            if exponent >> bit & 1 == 1 {
                square * self
            } else {
                square
            }
        })
    }

    /// The quotient and the remainder of long division.
    pub fn div_rem(&self, divisor: &Self) -> (Self, Self) {
        let (inverse, degree) = (divisor.leading().inverse(), divisor.degree());
        if self.0.len() <= degree {
            return (Self::zero(), self.clone());
        }

        let mut rest = self.0.clone();
        let mut quotient = Vec::new();
        while rest.len() > degree {
            budget::charge(1 + degree as u64 / 2);
            let factor = rest.pop().expect("longer than the degree").times(&inverse);
            let offset = rest.len() - degree;
            if !factor.is_zero() {
                for (target, coefficient) in rest[offset..].iter_mut().zip(&divisor.0) {
                    if !coefficient.is_zero() {
                        *target = target.minus(&factor.times(coefficient));
                    }
                }
            }
            quotient.push(factor);
        }

        quotient.reverse();
        (Self::new(quotient), Self::new(rest))
    }

    /// The quotient of long division.
    pub fn quo(&self, divisor: &Self) -> Self {
        self.div_rem(divisor).0
    }

    /// The remainder of long division.
    pub fn rem(&self, divisor: &Self) -> Self {
        self.div_rem(divisor).1
    }

    /// The monic greatest common divisor, or zero if both are zero.
    pub fn gcd(&self, other: &Self) -> Self {
        match (self.0.len(), other.0.len()) {
            (0, _) => other.monic(),
            (_, 0) => self.monic(),
            (1, _) | (_, 1) => Self::one(),
            _ => F::polynomial_gcd(self, other).monic(),
        }
    }

    /// `(g, s)` with `g` the monic gcd and `s*self = g` modulo `other`.
    fn half_extended_gcd(&self, other: &Self) -> (Self, Self) {
        // Monic remainders keep the coefficients small.
        let normalised = |(remainder, cofactor): (Self, Self)| {
            if remainder.is_zero() {
                return (remainder, cofactor);
            }
            (
                remainder.monic(),
                cofactor.scale(&remainder.leading().inverse()),
            )
        };

        let mut current = normalised((self.clone(), Self::one()));
        let mut next = (other.clone(), Self::zero());
        while !next.0.is_zero() {
            let (quotient, remainder) = current.0.div_rem(&next.0);
            let following = if remainder.is_zero() {
                Self::zero()
            } else {
                &current.1 - quotient * &next.1
            };
            current = std::mem::replace(&mut next, normalised((remainder, following)));
        }
        normalised(current)
    }

    /// `(g, s, t)` with `g` the monic gcd and `s*self + t*other = g`.
    pub fn extended_gcd(&self, other: &Self) -> (Self, Self, Self) {
        let (gcd, s) = self.half_extended_gcd(other);
        let t = if other.is_zero() {
            Self::zero()
        } else {
            (&gcd - &s * self).quo(other)
        };
        (gcd, s, t)
    }

    /// The inverse modulo a polynomial, or `None` if the two have a common factor.
    pub fn inverse_modulo(&self, modulus: &Self) -> Option<Self> {
        let residue = self.rem(modulus);
        if let [unit] = &residue.0[..] {
            return Some(Self::constant(unit.inverse()));
        }
        let (gcd, inverse) = residue.half_extended_gcd(modulus);
        gcd.is_constant().then_some(inverse)
    }

    /// `(s, t)` with `s*self + t*other = target` and `s` of lower degree than `other`, if the gcd
    /// divides the target.
    pub fn diophantine(&self, other: &Self, target: &Self) -> Option<(Self, Self)> {
        let (gcd, s) = self.half_extended_gcd(other);
        let (multiple, remainder) = target.div_rem(&gcd);
        if !remainder.is_zero() {
            return None;
        }
        let s = (s * multiple.rem(other)).rem(other);
        let t = (target - &s * self).quo(other);
        Some((s, t))
    }

    /// The derivative in the variable.
    pub fn derivative(&self) -> Self {
        Self::new(
            self.0
                .iter()
                .zip(0..)
                .skip(1)
                .map(|(c, k)| c.times(&F::from_number(Number::from(k))))
                .collect(),
        )
    }

    /// The value at a point, by Horner's rule.
    pub fn evaluate(&self, point: &F) -> F {
        budget::charge(self.0.len() as u64 / 2);
        self.0.iter().rev().fold(F::zero(), |value, coefficient| {
            value.times(point).plus(coefficient)
        })
    }

    /// `self(inner(x))`.
    pub fn compose(&self, inner: &Self) -> Self {
        self.0
            .iter()
            .rev()
            .fold(Self::zero(), |value, coefficient| {
                value * inner + Self::constant(coefficient.clone())
            })
    }

    /// `self(x + offset)`.
    pub fn shift(&self, offset: &F) -> Self {
        self.compose(&Self::new(vec![offset.clone(), F::one()]))
    }

    /// The square-free decomposition: monic, coprime parts of positive degree, by rising
    /// multiplicity. A factor that is repeated `k` times is repeated `k - 1` times in the
    /// derivative, so successive gcds peel the parts off. Source: Yun, SYMSAC 1976.
    pub fn square_free(&self) -> Vec<(Self, u32)> {
        let mut parts = Vec::new();
        let (mut rest, mut slope) = (self.clone(), self.derivative());
        for multiplicity in 0.. {
            if rest.is_constant() {
                break;
            }
            let common = rest.gcd(&slope);
            rest = rest.quo(&common);
            slope = slope.quo(&common) - rest.derivative();
            if multiplicity > 0 && !common.is_constant() {
                parts.push((common, multiplicity));
            }
        }
        parts
    }

    /// The resultant, by Euclid's algorithm. [`ZPoly::resultant`] and [`MPoly::resultant`] are
    /// faster on large input.
    pub fn resultant(&self, other: &Self) -> F {
        let (mut a, mut b, mut product) = (self.clone(), other.clone(), F::one());
        while !a.is_zero() && !b.is_zero() {
            let remainder = a.rem(&b);
            for _ in remainder.degree()..a.degree() {
                product = product.times(&b.leading());
            }
            if b.is_constant() {
                return product;
            }
            if a.degree() * b.degree() % 2 == 1 {
                product = product.negated();
            }
            (a, b) = (b, remainder);
        }
        F::zero()
    }

    fn product(&self, other: &Self) -> Self {
        let mut product = vec![F::zero(); (self.0.len() + other.0.len()).saturating_sub(1)];
        for (offset, a) in self.0.iter().enumerate().filter(|(_, a)| !a.is_zero()) {
            budget::charge(other.0.len() as u64 / 2);
            for (target, b) in product[offset..].iter_mut().zip(&other.0) {
                if !b.is_zero() {
                    *target = target.plus(&a.times(b));
                }
            }
        }
        Self::new(product)
    }

    fn zip(&self, other: &Self, join: fn(&F, &F) -> F) -> Self {
        let zero = F::zero();
        let at = |degree| {
            join(
                self.0.get(degree).unwrap_or(&zero),
                other.0.get(degree).unwrap_or(&zero),
            )
        };
        Self::new((0..self.0.len().max(other.0.len())).map(at).collect())
    }
}

impl Poly<Number> {
    /// The monic irreducible factors over the rationals, with their multiplicities.
    pub fn factor(&self) -> Vec<(Self, u32)> {
        let factors = ZPoly::from_rational(self).factor().1;
        factors
            .into_iter()
            .map(|(factor, times)| (factor.to_rational().monic(), times))
            .collect()
    }
}

impl Poly<RatFun> {
    /// A variable that no coefficient uses.
    pub fn fresh_variable(&self) -> usize {
        self.0.iter().map(RatFun::variable_count).max().unwrap_or(0)
    }

    /// The polynomial, written in `variable`, as a numerator and a common denominator.
    pub fn cleared(&self, variable: usize) -> (MPoly, MPoly) {
        let common = self
            .0
            .iter()
            .fold(MPoly::one(), |common, c| common.lcm(c.denominator()));
        let scaled: Vec<_> = self
            .0
            .iter()
            .map(|c| c.numerator() * common.quo(c.denominator()))
            .collect();
        (MPoly::from_coefficients(&scaled, variable), common)
    }

    /// The polynomial, written in `variable`, as a rational function.
    pub fn to_ratfun(&self, variable: usize) -> RatFun {
        let (numerator, denominator) = self.cleared(variable);
        RatFun::new(numerator, denominator)
    }

    /// The monic irreducible factors over the field of the coefficients' variables, with their
    /// multiplicities.
    pub fn factor(&self) -> Vec<(Self, u32)> {
        match self.degree() {
            0 => return Vec::new(),
            1 => return vec![(self.monic(), 1)],
            _ => {}
        }

        let fresh = self.fresh_variable();
        let (_, factors) = self.cleared(fresh).0.factor();
        factors
            .into_iter()
            .filter(|(factor, _)| factor.degree(fresh) > 0)
            .map(|(factor, times)| (factor.to_poly(fresh).monic(), times))
            .collect()
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $body:expr) => {
        operator!(@one $trait, $method, &Poly<F>, &Poly<F>, |$a, $b| $body);
        operator!(@one $trait, $method, &Poly<F>, Poly<F>, |a, b| a.$method(&b));
        operator!(@one $trait, $method, Poly<F>, &Poly<F>, |a, b| (&a).$method(b));
        operator!(@one $trait, $method, Poly<F>, Poly<F>, |a, b| (&a).$method(&b));
    };
    (@one $trait:ident, $method:ident, $left:ty, $right:ty, |$a:ident, $b:ident| $body:expr) => {
        impl<F: Field> $trait<$right> for $left {
            type Output = Poly<F>;
            fn $method(self, $b: $right) -> Poly<F> {
                let $a = self;
                $body
            }
        }
    };
}

operator!(Add, add, |a, b| a.zip(b, F::plus));
operator!(Sub, sub, |a, b| a.zip(b, F::minus));
operator!(Mul, mul, |a, b| if b.is_zero() {
    Poly::zero()
} else {
    a.product(b)
});

impl<F: Field> Neg for &Poly<F> {
    type Output = Poly<F>;
    fn neg(self) -> Poly<F> {
        self.map(F::negated)
    }
}

impl<F: Field> Neg for Poly<F> {
    type Output = Poly<F>;
    fn neg(self) -> Poly<F> {
        -&self
    }
}
