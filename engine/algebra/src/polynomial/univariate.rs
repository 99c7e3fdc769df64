//! Polynomials in one variable, whose coefficients may hold anything that is free of it.

use axiom_core::{Error, Expr, Facts, Number, Result, coefficients, mul, pow};
use axiom_poly::{Poly, RatFun};

use super::not_polynomial;
use crate::{Ring, exact, is_algebraic, is_zero, normal, numerator_denominator};

/// One polynomial. Its variable is generator 0 of its ring.
pub struct Polynomial {
    ring: Ring,
    value: RatFun,
}

/// Two polynomials in the same variable.
pub struct PolynomialPair {
    ring: Ring,
    p: RatFun,
    q: RatFun,
}

fn convert(ring: &mut Ring, expr: &Expr, x: &Expr) -> Result<RatFun> {
    let expr = exact(expr);
    let value = ring.convert(&expr).and_then(|value| ring.reduce(&value));
    let is_hidden = ring.generators()[1..]
        .iter()
        .any(|generator| generator.contains(x));
    value
        .filter(|value| value.denominator().degree(0) == 0 && !is_hidden)
        .ok_or_else(|| not_polynomial(&expr, x))
}

fn dense(value: &RatFun) -> Poly<RatFun> {
    value.to_fraction(0).0
}

fn to_expr(ring: &mut Ring, poly: &Poly<RatFun>) -> Expr {
    let value = poly.to_ratfun(0);
    let value = ring.reduce(&value).unwrap_or(value);
    ring.expr(&value)
}

impl Polynomial {
    /// Fails unless `expr` is a polynomial in `x`.
    pub fn new(expr: &Expr, x: &Expr) -> Result<Self> {
        let mut ring = Ring::with_generators([x.clone()]);
        let value = convert(&mut ring, expr, x)?;
        Ok(Self { ring, value })
    }

    /// The coefficients, constant term first. The zero polynomial has none.
    pub fn coefficients(&self) -> Vec<Expr> {
        let mut all: Vec<Expr> = dense(&self.value)
            .coefficients()
            .iter()
            .map(|coefficient| self.ring.expr(coefficient))
            .collect();
        while all.pop_if(|last| is_zero(last) == Some(true)).is_some() {}
        all
    }

    /// `None` for a constant.
    pub fn discriminant(mut self) -> Option<Expr> {
        let (top, bottom) = (self.value.numerator(), self.value.denominator());
        let lower_degree = top.degree(0).checked_sub(1)?;
        let value = RatFun::new(top.discriminant(0), bottom.pow(2 * lower_degree));
        Some(to_expr(&mut self.ring, &Poly::constant(value)))
    }

    /// The gcd of the coefficients, and the polynomial over it.
    pub fn content_and_primitive_part(&self) -> (Expr, Expr) {
        let content = RatFun::new(
            self.value.numerator().content_in(0),
            self.value.denominator().clone(),
        );
        if content.is_zero() {
            return (Expr::zero(), Expr::zero());
        }
        (
            self.ring.expr(&content),
            self.ring.expr(&(&self.value / content)),
        )
    }

    /// The product of powers of coprime factors that have no repeated roots.
    pub fn square_free(&self) -> Expr {
        let (top, bottom) = (self.value.numerator(), self.value.denominator());
        let parts = if top.is_zero() {
            Vec::new()
        } else {
            top.square_free()
        };
        let powers = parts
            .iter()
            .map(|(part, times)| pow(self.ring.polynomial(part), i64::from(*times)));
        mul(powers) * Expr::from(top.content()) / self.ring.polynomial(bottom)
    }
}

impl PolynomialPair {
    /// The variable of both.
    pub fn variable(&self) -> &Expr {
        &self.ring.generators()[0]
    }

    /// Fails unless both are polynomials in `x`.
    pub fn new(p: &Expr, q: &Expr, x: &Expr) -> Result<Self> {
        let mut ring = Ring::with_generators([x.clone()]);
        let (p, q) = (convert(&mut ring, p, x)?, convert(&mut ring, q, x)?);
        Ok(Self { ring, p, q })
    }

    /// The two as rational numbers, if that is what they are.
    pub fn as_numbers(&self) -> Option<(Number, Number)> {
        self.p.as_number().zip(self.q.as_number())
    }

    /// The quotient and the remainder of long division.
    pub fn divide(mut self) -> Result<[Expr; 2]> {
        if self.q.is_zero() {
            return Err(Error::undefined("division by zero"));
        }
        let (quotient, remainder) = dense(&self.p).div_rem(&dense(&self.q));
        Ok([quotient, remainder].map(|part| to_expr(&mut self.ring, &part)))
    }

    /// `[u, v, d]` with `u*p + v*q = d`, the monic gcd.
    pub fn extended_gcd(mut self) -> Result<[Expr; 3]> {
        if self.ring.generators().iter().any(is_algebraic) {
            return Err(Error::unsolved("the coefficients must be free of radicals"));
        }
        let (gcd, u, v) = dense(&self.p).extended_gcd(&dense(&self.q));
        Ok([u, v, gcd].map(|part| to_expr(&mut self.ring, &part)))
    }

    /// The resultant, which vanishes where the two have a common root.
    pub fn resultant(mut self) -> Expr {
        let (p, q) = (&self.p, &self.q);
        let scale = p.denominator().pow(q.numerator().degree(0))
            * q.denominator().pow(p.numerator().degree(0));
        let value = RatFun::new(p.numerator().resultant(q.numerator(), 0), scale);
        to_expr(&mut self.ring, &Poly::constant(value))
    }
}

/// The sum of a rational function of `x` over the roots of a polynomial, without finding them.
pub fn sum_over_roots(term: &Expr, polynomial: &Expr, x: &Expr) -> Option<Expr> {
    let [.., next, leading] = &polynomial_of_values(term, polynomial, x)?[..] else {
        return None;
    };
    Some(normal(&(-next / leading)))
}

/// As [`sum_over_roots`], for the product.
pub fn product_over_roots(term: &Expr, polynomial: &Expr, x: &Expr) -> Option<Expr> {
    let row = polynomial_of_values(term, polynomial, x)?;
    let degree = row.len() - 1;
    Some(normal(&(pow(-1, degree as i64) * &row[0] / &row[degree])))
}

/// The coefficients of the polynomial whose roots are the values of `term` at the roots of
/// `polynomial`. It is the resultant in `x` with `t*denominator - numerator`.
fn polynomial_of_values(term: &Expr, polynomial: &Expr, x: &Expr) -> Option<Vec<Expr>> {
    let (top, bottom) = numerator_denominator(term);
    let degree = coefficients(polynomial, x)?
        .len()
        .checked_sub(1)
        .filter(|degree| *degree > 0)?;
    coefficients(&top, x)?;
    coefficients(&bottom, x)?;

    let value = Expr::dummy("t", Facts::COMPLEX);
    let eliminated = PolynomialPair::new(polynomial, &(&value * bottom - top), x)
        .ok()?
        .resultant();
    coefficients(&eliminated, &value).filter(|row| row.len() == degree + 1)
}
