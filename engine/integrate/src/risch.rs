//! The Risch algorithm's steps in the top generator of a tower of exponentials and logarithms.
//!
//! Hermite reduction removes repeated poles, and the residues of the simple ones must be constants.
//! What is left is a polynomial in the generator, whose coefficients are integrated in the field
//! below by the whole search.
//!
//! With `t = ln(x)`, the integrand `1/(x*t)` has the residue 1 at `t = 0`, so its integral is
//! `ln(t)`. The residue of `1/t` is `x`, which proves that it has no elementary integral.
//!
//! Source: Bronstein, "Symbolic Integration I", sections 5.3 to 5.9.

use axiom_algebra::{Tidy, tidy};
use axiom_core::{Expr, Func, add, ln, pow};
use axiom_poly::RatFun;

use crate::collect::terms;
use crate::fractions::Polynomial;
use crate::integrator::Integrator;
use crate::tower::Tower;

/// The outermost generator of a tower, which is an exponential or a logarithm.
struct Top<'a> {
    tower: &'a Tower,
    index: usize,
    is_exponential: bool,
}

/// The integrand as a derivative, logarithms with constant weights, and a polynomial in the
/// generator and its reciprocal.
struct Reduction {
    integrated: RatFun,
    logarithms: Vec<(RatFun, RatFun)>,
    rest: RatFun,
}

enum Obstacle {
    /// A residue is not constant, so there is no elementary integral.
    VaryingResidue,
    Unsupported,
}

impl<'a> Top<'a> {
    fn of(tower: &'a Tower) -> Option<Self> {
        let is_monomial =
            |value: &Expr| value.as_exp().is_some() || value.argument_of(Func::Ln).is_some();
        let index = tower.values.len() - 1;
        (index > 0 && tower.values[1..].iter().all(is_monomial)).then(|| Self {
            tower,
            index,
            is_exponential: tower.values[index].as_exp().is_some(),
        })
    }

    fn derivative(&self, polynomial: &Polynomial) -> Option<Polynomial> {
        self.tower
            .derivative(&polynomial.to_ratfun(self.index))
            .to_poly(self.index)
    }

    fn reduce(&self) -> Result<Reduction, Obstacle> {
        let mut reduction = Reduction {
            integrated: RatFun::zero(),
            logarithms: Vec::new(),
            rest: self.tower.integrand.clone(),
        };

        for (v, multiplicity) in reduction.rest.to_fraction(self.index).1.factor() {
            if self.is_exponential && v == Polynomial::x() {
                continue;
            }

            let (whole, slope) = (
                v.to_ratfun(self.index),
                self.derivative(&v).ok_or(Obstacle::Unsupported)?,
            );

            for order in (1..=i64::from(multiplicity)).rev() {
                let (numerator, denominator) =
                    (&reduction.rest * whole.pow(order)).to_fraction(self.index);
                let residue = (numerator
                    * (denominator * &slope)
                        .inverse_modulo(&v)
                        .ok_or(Obstacle::Unsupported)?)
                .rem(&v);
                if order > 1 {
                    let part = residue.to_ratfun(self.index) / whole.pow(order - 1) / (1 - order);
                    reduction.rest = &reduction.rest - self.tower.derivative(&part);
                    reduction.integrated = &reduction.integrated + part;
                } else if !residue.is_constant() {
                    return Err(Obstacle::Unsupported);
                } else if !self.tower.derivative(&residue.coefficient(0)).is_zero() {
                    return Err(Obstacle::VaryingResidue);
                } else {
                    reduction.rest = &reduction.rest
                        - residue.coefficient(0) * slope.to_ratfun(self.index) / &whole;
                    reduction
                        .logarithms
                        .push((residue.coefficient(0), whole.clone()));
                }
            }
        }
        Ok(reduction)
    }
}

/// `None` if the tower has other generators, or if the steps make no progress.
pub(crate) fn integrate(integrator: &mut Integrator, tower: &Tower) -> Option<Expr> {
    let top = Top::of(tower)?;
    let Reduction {
        integrated,
        logarithms,
        rest,
    } = top.reduce().ok()?;
    let logarithm = |(weight, u): &(RatFun, RatFun)| tower.expr(weight) * ln(tower.expr(u));
    let found = tower.expr(&integrated) + add(logarithms.iter().map(logarithm));

    let (x, generator) = (&tower.values[0], &tower.values[top.index]);
    let (numerator, denominator) = rest.to_fraction(top.index);
    if !top.is_exponential
        && numerator.degree() > 0
        && let Some(polynomial) = primitive_polynomial(integrator, tower, &numerator, generator)
    {
        return Some(found + polynomial);
    }
    if found.is_zero() {
        return None;
    }

    let monomials = numerator
        .coefficients()
        .iter()
        .zip(-(denominator.degree() as i64)..)
        .filter(|(coefficient, _)| !coefficient.is_zero())
        .map(|(coefficient, degree)| tower.expr(coefficient) * pow(generator, degree));
    Some(found + integrator.integrate(&add(monomials), x)?)
}

/// A polynomial in a logarithm `t`, from its highest term down. Each coefficient must integrate to
/// `b + c*t`, with `c` constant and `b` free of `t`.
fn primitive_polynomial(
    integrator: &mut Integrator,
    tower: &Tower,
    polynomial: &Polynomial,
    t: &Expr,
) -> Option<Expr> {
    let x = &tower.values[0];
    let slope = tower.expr(tower.derivatives.last()?);
    let (mut found, mut carried) = (Vec::new(), Expr::zero());
    for (degree, coefficient) in polynomial.coefficients().iter().enumerate().rev() {
        let degree = degree as i64;
        let integral =
            integrator.integrate(&tidy(&(tower.expr(coefficient) - carried), Tidy::In(x)), x)?;
        let (with_t, b): (Vec<_>, Vec<_>) = terms(&integral, x)
            .into_iter()
            .partition(|term| degree > 0 && term.contains(t));
        let (c, b) = (add(with_t.iter().map(|term| term / t)), add(b));
        if c.contains(x) {
            return None;
        }
        carried = degree * &b * &slope;
        found.push(c * pow(t, degree + 1) / (degree + 1) + b * pow(t, degree));
    }
    Some(add(found))
}

/// A reason why there is no elementary integral. With one generator over the rational functions, it
/// is certainly transcendental, which the criterion needs.
pub(crate) fn obstruction(f: &Expr, x: &Expr) -> Option<&'static str> {
    let tower = Tower::of(f, x).filter(|tower| {
        tower.values.len() == 2
            && tower
                .ring
                .generators()
                .iter()
                .all(|generator| generator.as_symbol().is_some())
    })?;
    matches!(Top::of(&tower)?.reduce(), Err(Obstacle::VaryingResidue))
        .then_some("by the Risch algorithm: a residue is not constant")
}
