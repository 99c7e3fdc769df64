//! Sparse polynomials in any number of variables over Z.

mod gcd;
mod monomial;
mod product;
mod resultant;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use axiom_core::{Error, Number, budget, forward_operator};
pub use monomial::Monomial;

use crate::{Field, Poly, RatFun, ZPoly};

/// Dense forms hold a coefficient for every degree.
const MAX_DENSE_DEGREE: u32 = 1_000_000;

/// Invariant: the coefficients are whole and not zero, and the terms fall in lexicographic order, variable 0 first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MPoly(Vec<(Monomial, Number)>);

impl MPoly {
    pub fn zero() -> Self {
        Self(Vec::new())
    }

    pub fn one() -> Self {
        Self::constant(Number::ONE)
    }

    /// For a whole number.
    pub fn constant(value: Number) -> Self {
        Self::term(Monomial::default(), value)
    }

    pub fn variable(index: usize) -> Self {
        Self::term(Monomial::power(index, 1), Number::ONE)
    }

    pub fn term(monomial: Monomial, coefficient: Number) -> Self {
        Self(if coefficient.is_zero() {
            Vec::new()
        } else {
            vec![(monomial, coefficient)]
        })
    }

    /// From terms in any order, which may repeat a monomial.
    pub fn from_terms(terms: impl IntoIterator<Item = (Monomial, Number)>) -> Self {
        let mut terms: Vec<_> = terms.into_iter().collect();
        budget::charge(1 + terms.len() as u64);
        terms.sort_by(|a, b| b.0.cmp(&a.0));
        terms.dedup_by(|later, kept| {
            let alike = later.0 == kept.0;
            if alike {
                kept.1 = &kept.1 + &later.1;
            }
            alike
        });
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Self(terms)
    }

    pub fn terms(&self) -> &[(Monomial, Number)] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_one(&self) -> bool {
        self.is_constant() && self.leading_number().is_one()
    }

    pub fn is_constant(&self) -> bool {
        self.0.first().is_none_or(|(monomial, _)| monomial.is_one())
    }

    pub fn as_number(&self) -> Option<Number> {
        self.is_constant().then(|| self.leading_number().clone())
    }

    /// The coefficient of the first term.
    pub fn leading_number(&self) -> &Number {
        static ZERO: Number = Number::ZERO;
        self.0.first().map_or(&ZERO, |(_, coefficient)| coefficient)
    }

    pub fn degree(&self, variable: usize) -> u32 {
        self.0
            .iter()
            .map(|(monomial, _)| monomial.exponent(variable))
            .max()
            .unwrap_or(0)
    }

    pub fn total_degree(&self) -> u64 {
        self.0
            .iter()
            .map(|(monomial, _)| monomial.degree())
            .max()
            .unwrap_or(0)
    }

    /// The degree in every variable.
    pub fn degrees(&self) -> Monomial {
        let mut degrees = Monomial::default();
        self.0
            .iter()
            .for_each(|(monomial, _)| degrees.raise_to(monomial));
        degrees
    }

    /// The variables that appear, in order.
    pub fn variables(&self) -> Vec<usize> {
        self.degrees()
            .powers()
            .map(|(variable, _)| variable)
            .collect()
    }

    /// One more than the last variable that appears.
    pub fn variable_count(&self) -> usize {
        self.0
            .iter()
            .map(|(monomial, _)| monomial.exponents().len())
            .max()
            .unwrap_or(0)
    }

    fn bits(&self) -> u64 {
        self.0
            .iter()
            .map(|(_, coefficient)| coefficient.bits())
            .max()
            .unwrap_or(0)
    }

    /// The gcd of the coefficients, with the sign of the leading one.
    pub fn content(&self) -> Number {
        let mut content = Number::ZERO;
        for (_, coefficient) in &self.0 {
            content = content.gcd(coefficient);
            if content.is_one() {
                break;
            }
        }
        if self.leading_number().is_negative() {
            -content
        } else {
            content
        }
    }

    pub fn primitive(&self) -> Self {
        if self.is_zero() {
            Self::zero()
        } else {
            self.scale(&self.content().recip())
        }
    }

    /// The largest monomial that divides every term.
    pub fn monomial_content(&self) -> Monomial {
        self.0
            .iter()
            .map(|(monomial, _)| monomial.clone())
            .reduce(|a, b| a.gcd(&b))
            .unwrap_or_default()
    }

    /// The products must be whole.
    pub fn scale(&self, factor: &Number) -> Self {
        self.times_term(&Monomial::default(), factor)
    }

    pub fn times_term(&self, monomial: &Monomial, factor: &Number) -> Self {
        budget::charge(1 + self.0.len() as u64 / 2);
        match factor.is_zero() {
            true => Self::zero(),
            false => Self(
                self.0
                    .iter()
                    .map(|(own, coefficient)| (own.times(monomial), coefficient * factor))
                    .collect(),
            ),
        }
    }

    pub fn derivative(&self, variable: usize) -> Self {
        Self::from_terms(self.0.iter().filter_map(|(monomial, coefficient)| {
            let exponent = monomial.exponent(variable);
            Some((
                monomial.with(variable, exponent.checked_sub(1)?),
                coefficient * i64::from(exponent),
            ))
        }))
    }

    /// The coefficients of the powers of `variable` that appear, by degree.
    pub fn sparse_coefficients(&self, variable: usize) -> BTreeMap<u32, MPoly> {
        budget::charge(1 + self.0.len() as u64);
        let mut found = BTreeMap::<u32, MPoly>::new();
        for (monomial, coefficient) in &self.0 {
            found
                .entry(monomial.exponent(variable))
                .or_default()
                .0
                .push((monomial.with(variable, 0), coefficient.clone()));
        }
        found
    }

    fn dense_length(&self, variable: usize) -> usize {
        let degree = self.degree(variable);
        if degree > MAX_DENSE_DEGREE {
            budget::stop(Error::limit(format!(
                "a polynomial of degree {degree} is past the limit of {MAX_DENSE_DEGREE}"
            )));
        }
        budget::charge(u64::from(degree) / 4);
        degree as usize + usize::from(!self.is_zero())
    }

    /// As a polynomial in `variable`, the constant term first.
    pub fn coefficients(&self, variable: usize) -> Vec<MPoly> {
        let mut dense = vec![Self::zero(); self.dense_length(variable)];
        budget::charge(1 + self.0.len() as u64);
        for (monomial, coefficient) in &self.0 {
            dense[monomial.exponent(variable) as usize]
                .0
                .push((monomial.with(variable, 0), coefficient.clone()));
        }
        dense
    }

    pub fn leading_coefficient(&self, variable: usize) -> Self {
        budget::charge(1 + self.0.len() as u64 / 2);
        let degree = self.degree(variable);
        let top = self
            .0
            .iter()
            .filter(|(monomial, _)| monomial.exponent(variable) == degree);
        Self(
            top.map(|(monomial, coefficient)| (monomial.with(variable, 0), coefficient.clone()))
                .collect(),
        )
    }

    pub fn from_coefficients(coefficients: &[MPoly], variable: usize) -> Self {
        Self::from_terms(coefficients.iter().zip(0..).flat_map(|(part, degree)| {
            let power = Monomial::power(variable, degree);
            part.0
                .iter()
                .map(move |(monomial, coefficient)| (monomial.times(&power), coefficient.clone()))
        }))
    }

    pub fn to_poly(&self, variable: usize) -> Poly<RatFun> {
        Poly::new(
            self.coefficients(variable)
                .into_iter()
                .map(RatFun::from)
                .collect(),
        )
    }

    /// `None` if another variable appears.
    pub fn to_univariate(&self, variable: usize) -> Option<ZPoly> {
        let mut dense = vec![rug::Integer::new(); self.dense_length(variable)];
        for (monomial, coefficient) in &self.0 {
            let degree = Some(monomial.exponent(variable))
                .filter(|&degree| u64::from(degree) == monomial.degree())?;
            dense[degree as usize] = coefficient.numerator();
        }
        Some(ZPoly::new(dense))
    }

    pub fn from_univariate(poly: &ZPoly, variable: usize) -> Self {
        let terms = poly
            .coefficients()
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, coefficient)| !coefficient.is_zero());
        Self(
            terms
                .map(|(degree, c)| (Monomial::power(variable, degree as u32), c.clone().into()))
                .collect(),
        )
    }

    /// Puts a polynomial in the place of a variable.
    pub fn substitute(&self, variable: usize, value: &MPoly) -> Self {
        let mut parts = self.sparse_coefficients(variable);
        let Some((mut degree, mut total)) = parts.pop_last() else {
            return Self::zero();
        };
        for (lower, part) in parts.into_iter().rev() {
            total = total * value.pow(degree - lower) + part;
            degree = lower;
        }
        total * value.pow(degree)
    }

    /// The value at a point, given as a function of the variable's number.
    pub fn evaluate<F: Field>(&self, point: impl Fn(usize) -> F) -> F {
        self.0
            .iter()
            .fold(F::zero(), |total, (monomial, coefficient)| {
                budget::charge(monomial.degree());
                let factors = monomial.powers().flat_map(|(variable, times)| {
                    std::iter::repeat_n(point(variable), times as usize)
                });
                total.plus(
                    &factors.fold(F::from_number(coefficient.clone()), |product, factor| {
                        product.times(&factor)
                    }),
                )
            })
    }

    fn merged(&self, other: &Self, negate: bool) -> Self {
        budget::charge(1 + (self.0.len() + other.0.len()) as u64 / 3);
        let signed = |number: &Number| if negate { -number } else { number.clone() };
        let mut terms = Vec::with_capacity(self.0.len() + other.0.len());
        let (mut left, mut right) = (&self.0[..], &other.0[..]);
        while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
            let order = a.0.cmp(&b.0);
            match order {
                Ordering::Greater => terms.push(a.clone()),
                Ordering::Less => terms.push((b.0.clone(), signed(&b.1))),
                Ordering::Equal => {
                    let sum = &a.1 + signed(&b.1);
                    terms.extend((!sum.is_zero()).then(|| (a.0.clone(), sum)));
                }
            }
            (left, right) = (
                if order.is_ge() { left_rest } else { left },
                if order.is_le() { right_rest } else { right },
            );
        }
        terms.extend_from_slice(left);
        terms.extend(
            right
                .iter()
                .map(|(monomial, coefficient)| (monomial.clone(), signed(coefficient))),
        );
        Self(terms)
    }
}

impl From<i64> for MPoly {
    fn from(value: i64) -> Self {
        Self::constant(value.into())
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $body:expr) => {
        impl $trait<&MPoly> for &MPoly {
            type Output = MPoly;
            fn $method(self, $b: &MPoly) -> MPoly {
                let $a = self;
                $body
            }
        }
        forward_operator!(MPoly, $trait, $method);
    };
}

operator!(Add, add, |a, b| a.merged(b, false));
operator!(Sub, sub, |a, b| a.merged(b, true));
operator!(Mul, mul, |a, b| product::multiply(a, b));

impl Neg for &MPoly {
    type Output = MPoly;
    fn neg(self) -> MPoly {
        -self.clone()
    }
}

impl Neg for MPoly {
    type Output = MPoly;
    fn neg(mut self) -> MPoly {
        self.0
            .iter_mut()
            .for_each(|(_, coefficient)| *coefficient = -&*coefficient);
        self
    }
}
