//! What the generic algorithms need of their coefficients.

use std::fmt::Debug;

use axiom_core::Number;

use crate::{MPoly, Poly, RatFun, ZPoly};

/// A field of characteristic zero whose elements have one form each, so that `is_zero` is a
/// decision.
pub trait Field: Clone + PartialEq + Debug {
    /// The element that a rational number stands for.
    fn from_number(number: Number) -> Self;
    /// Whether this is zero.
    fn is_zero(&self) -> bool;
    /// The sum.
    fn plus(&self, other: &Self) -> Self;
    /// The product.
    fn times(&self, other: &Self) -> Self;
    /// The additive inverse.
    fn negated(&self) -> Self;
    /// The multiplicative inverse. Panics at zero.
    fn inverse(&self) -> Self;
    /// A rough measure of the cost of computing with this element, for choosing pivots.
    fn weight(&self) -> usize;

    /// The element 0.
    fn zero() -> Self {
        Self::from_number(Number::ZERO)
    }

    /// The element 1.
    fn one() -> Self {
        Self::from_number(Number::ONE)
    }

    /// The difference.
    fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    /// The quotient. Panics if `other` is zero.
    fn over(&self, other: &Self) -> Self {
        self.times(&other.inverse())
    }

    /// A gcd up to a unit. Euclid's remainders swell, so fields that have a modular method override
    /// this.
    fn polynomial_gcd(a: &Poly<Self>, b: &Poly<Self>) -> Poly<Self> {
        let (mut a, mut b) = (a.clone(), b.clone());
        while !b.is_zero() {
            (a, b) = (b.clone(), a.rem(&b).monic());
        }
        a
    }
}

impl Field for Number {
    fn from_number(number: Number) -> Self {
        number
    }

    fn is_zero(&self) -> bool {
        Number::is_zero(self)
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn negated(&self) -> Self {
        -self
    }

    fn inverse(&self) -> Self {
        self.recip()
    }

    fn weight(&self) -> usize {
        self.bits() as usize
    }

    fn polynomial_gcd(a: &Poly<Self>, b: &Poly<Self>) -> Poly<Self> {
        ZPoly::from_rational(a)
            .gcd(&ZPoly::from_rational(b))
            .to_rational()
    }
}

impl Field for RatFun {
    fn from_number(number: Number) -> Self {
        number.into()
    }

    fn is_zero(&self) -> bool {
        RatFun::is_zero(self)
    }

    fn plus(&self, other: &Self) -> Self {
        self + other
    }

    fn minus(&self, other: &Self) -> Self {
        self - other
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn negated(&self) -> Self {
        -self
    }

    fn inverse(&self) -> Self {
        self.recip()
    }

    fn weight(&self) -> usize {
        4 * (self.numerator().terms().len() + self.denominator().terms().len())
            + self.variables().len()
    }

    fn polynomial_gcd(a: &Poly<Self>, b: &Poly<Self>) -> Poly<Self> {
        let fresh = a.fresh_variable().max(b.fresh_variable());
        let common: MPoly = a.cleared(fresh).0.gcd(&b.cleared(fresh).0);
        common.to_poly(fresh)
    }
}
