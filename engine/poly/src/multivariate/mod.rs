//! Sparse polynomials in any number of variables over Z.

mod gcd;
mod interpolation;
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

/// A polynomial in numbered variables with integer coefficients.
///
/// Invariant: the coefficients are whole and not zero, and the terms fall in lexicographic order,
/// variable 0 first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MPoly(Vec<(Monomial, Number)>);

impl MPoly {
    /// The zero polynomial.
    pub fn zero() -> Self {
        Self(Vec::new())
    }

    /// The constant 1.
    pub fn one() -> Self {
        Self::constant(Number::ONE)
    }

    /// A constant, which must be whole.
    pub fn constant(value: Number) -> Self {
        Self::term(Monomial::default(), value)
    }

    /// The variable with this number.
    pub fn variable(index: usize) -> Self {
        Self::term(Monomial::power(index, 1), Number::ONE)
    }

    /// A single term, whose coefficient must be whole.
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

    /// The terms, in falling lexicographic order.
    pub fn terms(&self) -> &[(Monomial, Number)] {
        &self.0
    }

    /// Whether this is the zero polynomial.
    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether this is the constant 1.
    pub fn is_one(&self) -> bool {
        self.is_constant() && self.leading_number().is_one()
    }

    /// Whether no variable appears.
    pub fn is_constant(&self) -> bool {
        self.0.first().is_none_or(|(monomial, _)| monomial.is_one())
    }

    /// The value, if this is a constant.
    pub fn as_number(&self) -> Option<Number> {
        self.is_constant().then(|| self.leading_number().clone())
    }

    /// The coefficient of the first term.
    pub fn leading_number(&self) -> &Number {
        static ZERO: Number = Number::ZERO;
        self.0.first().map_or(&ZERO, |(_, coefficient)| coefficient)
    }

    /// The highest exponent of `variable`.
    pub fn degree(&self, variable: usize) -> u32 {
        self.0
            .iter()
            .map(|(monomial, _)| monomial.exponent(variable))
            .max()
            .unwrap_or(0)
    }

    /// The highest sum of the exponents of a term.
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
        for (monomial, _) in &self.0 {
            degrees.raise_to(monomial);
        }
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

    /// Divides by the content, which leaves the leading coefficient positive.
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

    /// Multiplies each coefficient by `factor`. The products must be whole.
    pub fn scale(&self, factor: &Number) -> Self {
        self.times_term(&Monomial::default(), factor)
    }

    /// Multiplies by `factor*monomial`. The new coefficients must be whole.
    pub fn times_term(&self, monomial: &Monomial, factor: &Number) -> Self {
        budget::charge(1 + self.0.len() as u64 / 2);
        if factor.is_zero() {
            return Self::zero();
        }
        let times =
            |(own, coefficient): &(Monomial, Number)| (own.times(monomial), coefficient * factor);
        Self(self.0.iter().map(times).collect())
    }

    /// The partial derivative in `variable`.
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

    /// The length of a dense list of the coefficients in `variable`. Stops the work if it is too
    /// long.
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

    /// The coefficients of the powers of `variable`, the constant term first.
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

    /// The coefficient of the highest power of `variable`.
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

    /// The inverse of [`MPoly::coefficients`].
    pub fn from_coefficients(coefficients: &[MPoly], variable: usize) -> Self {
        Self::from_terms(coefficients.iter().zip(0..).flat_map(|(part, degree)| {
            let power = Monomial::power(variable, degree);
            part.0
                .iter()
                .map(move |(monomial, coefficient)| (monomial.times(&power), coefficient.clone()))
        }))
    }

    /// The same polynomial in `variable`, over the rational functions of the other variables.
    pub fn to_poly(&self, variable: usize) -> Poly<RatFun> {
        Poly::new(
            self.coefficients(variable)
                .into_iter()
                .map(RatFun::from)
                .collect(),
        )
    }

    /// The same polynomial in dense form, or `None` if a variable other than `variable` appears.
    pub fn to_univariate(&self, variable: usize) -> Option<ZPoly> {
        let mut dense = vec![rug::Integer::new(); self.dense_length(variable)];
        for (monomial, coefficient) in &self.0 {
            let degree = monomial.exponent(variable);
            if u64::from(degree) != monomial.degree() {
                return None;
            }
            dense[degree as usize] = coefficient.numerator();
        }
        Some(ZPoly::new(dense))
    }

    /// A dense polynomial, written in `variable`.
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
        let mut total = F::zero();
        for (monomial, coefficient) in &self.0 {
            budget::charge(monomial.degree());
            let mut product = F::from_number(coefficient.clone());
            for (variable, exponent) in monomial.powers() {
                let value = point(variable);
                for _ in 0..exponent {
                    product = product.times(&value);
                }
            }
            total = total.plus(&product);
        }
        total
    }

    /// The sum, or the difference if `negate` is set, by merging the two sorted lists.
    fn merged(&self, other: &Self, negate: bool) -> Self {
        budget::charge(1 + (self.0.len() + other.0.len()) as u64 / 3);
        let signed = |number: &Number| if negate { -number } else { number.clone() };
        let mut terms = Vec::with_capacity(self.0.len() + other.0.len());
        let (mut left, mut right) = (&self.0[..], &other.0[..]);
        while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
            match a.0.cmp(&b.0) {
                Ordering::Greater => {
                    terms.push(a.clone());
                    left = left_rest;
                }
                Ordering::Less => {
                    terms.push((b.0.clone(), signed(&b.1)));
                    right = right_rest;
                }
                Ordering::Equal => {
                    let sum = &a.1 + signed(&b.1);
                    if !sum.is_zero() {
                        terms.push((a.0.clone(), sum));
                    }
                    (left, right) = (left_rest, right_rest);
                }
            }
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
        for (_, coefficient) in &mut self.0 {
            *coefficient = -&*coefficient;
        }
        self
    }
}
