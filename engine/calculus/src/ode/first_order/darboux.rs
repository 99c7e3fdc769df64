//! Integrating factors of `y' = Q/P`, by undetermined exponents and coefficients.
//!
//! With the derivation `D = P*d/dx + Q*d/dy`, a factor `m` satisfies `D(ln m) = -(P_x + Q_y)`. A
//! curve `g = 0` is invariant if `g` divides `D(g)`, and for a product of powers of such `g` that
//! condition is linear in the exponents. Every invariant line divides `P*D(Q) - Q*D(P)`.
//! `y' = y/(x^2 + y^2 + x)` keeps `x^2 + y^2 = 0`, and has the factor `1/(x^2 + y^2)`.
//!
//! Sources: Prelle and Singer, Transactions of the AMS 279, 1983; Pereira, Annales de l'Institut
//! Fourier 51, 2001.

use axiom_algebra::{factor_list, is_zero, normal, numerator_denominator};
use axiom_core::{Expr, budget, coefficients, expand, ln, mul, pow};

use super::Field;
use crate::formal::{combination, exponential, slope};
use crate::ode::ansatz::{monomials, relations};

/// The greatest degree of a polynomial whose power is tried as a factor.
const MAX_DEGREE: i64 = 7;

/// `P*d/dx + Q*d/dy`.
struct Derivation<'a> {
    p: Expr,
    q: Expr,
    field: &'a Field,
}

impl<'a> Derivation<'a> {
    fn of(field: &'a Field) -> Self {
        let (q, p) = numerator_denominator(&field.f);
        Self { p, q, field }
    }

    fn apply(&self, g: &Expr) -> Option<Expr> {
        Some(&self.p * slope(g, &self.field.x)? + &self.q * slope(g, &self.field.y)?)
    }

    fn divergence(&self) -> Option<Expr> {
        Some(slope(&self.p, &self.field.x)? + slope(&self.q, &self.field.y)?)
    }

    /// The total degree, if both coefficients are polynomials.
    fn degree(&self) -> Option<i64> {
        let Field { x, y, .. } = self.field;
        let degree = |part: &Expr| Some(coefficients(&part.subs(y, &(x * y)), x)?.len() as i64 - 1);
        coefficients(&(&self.p + &self.q * x), y)?;
        Some(degree(&self.p)?.max(degree(&self.q)?))
    }

    /// The invariant curves among the factors of what the equation shows.
    fn invariant_curves(&self) -> Option<Vec<Expr>> {
        let (Self { p, q, .. }, Field { f, x, y }) = (self, self.field);
        let mut products = vec![p.clone(), q.clone(), x * q - y * p, x * y];
        products.extend(f.find_all(|node| node.as_call().is_some()));
        f.walk(&mut |node| products.extend(node.as_power().map(|(base, _)| base.clone())));
        if self.degree().is_some() {
            products.push(p * self.apply(q)? - q * self.apply(p)?);
        }

        let mut curves: Vec<Expr> = products
            .iter()
            .flat_map(|product| factor_list(&expand(product)).1)
            .map(|(factor, _)| factor)
            .filter(|factor| factor.contains(x) || factor.contains(y))
            .collect();
        curves.sort();
        curves.dedup();

        // With radicals and logarithms D has a denominator, and any curve may take part.
        if self.degree().is_some() {
            let divides = |g: &Expr| {
                let below = numerator_denominator(&(self.apply(g)? / g)).1;
                Some(below.is_free_of(x) && below.is_free_of(y))
            };
            curves.retain(|curve| divides(curve) == Some(true));
        }
        Some(curves)
    }

    /// The logarithms of the parts of a factor, and the relations among their derivatives and the
    /// divergence.
    fn logarithmic_relations(&self) -> Option<(Vec<Expr>, Vec<Vec<Expr>>)> {
        let Field { x, y, .. } = self.field;
        let curves = self.invariant_curves()?;
        let mut logarithms: Vec<Expr> = curves.iter().map(ln).collect();
        logarithms.extend(monomials(x, y, 2).into_iter().skip(1));
        if self.degree().is_some() {
            let numerators = monomials(x, y, 1);
            let fractions = |curve: &Expr| {
                let tops = numerators.iter().filter(|top| *top != curve);
                tops.map(|top| top / curve).collect::<Vec<_>>()
            };
            logarithms.extend(curves.iter().flat_map(fractions));
        }

        let rates = logarithms.iter().map(|logarithm| self.apply(logarithm));
        let columns: Vec<Expr> = rates.chain([self.divergence()]).collect::<Option<_>>()?;
        Some((logarithms, relations(&columns, &[x, y])))
    }
}

impl Field {
    pub(super) fn darboux(&self) -> Option<Expr> {
        let derivation = Derivation::of(self);
        let search = || derivation.logarithmic_relations();
        let (logarithms, relations) = budget::attempt(budget::ODE_ANSATZ, search).ok()??;

        // A relation without the divergence is a first integral itself.
        relations.iter().find_map(|weights| {
            let (last, weights) = weights.split_last()?;
            if last.is_zero() {
                let conserved = combination(weights, &logarithms);
                let varies = is_zero(&slope(&conserved, &self.y)?) == Some(false);
                return varies.then_some(conserved);
            }
            let part = |(weight, logarithm): (&Expr, &Expr)| {
                exponential(&(normal(&(weight / last)) * logarithm))
            };
            let factor = mul(weights.iter().zip(&logarithms).map(part));
            self.with_integrating_factor(&(factor * &derivation.p))
        })
    }

    /// `V^(-1/k)` is a factor if `D(V) = k*(P_x + Q_y)*V`, which is linear in a polynomial `V`.
    pub(super) fn polynomial_factor(&self) -> Option<Expr> {
        let derivation = Derivation::of(self);
        let (degree, divergence) = (derivation.degree()?, derivation.divergence()?);
        (1..=3).find_map(|k| {
            let terms = monomials(&self.x, &self.y, MAX_DEGREE.min(k * (degree + 1)));
            let image = |term: &Expr| Some(derivation.apply(term)? - k * &divergence * term);
            let images: Vec<Expr> = terms.iter().map(image).collect::<Option<_>>()?;
            let search = || relations(&images, &[&self.x, &self.y]);
            let found = budget::attempt(budget::ODE_ANSATZ, search).ok()?;

            let inverse = numerator_denominator(&combination(found.first()?, &terms)).0;
            self.with_integrating_factor(&(pow(inverse, Expr::ratio(-1, k)) * &derivation.p))
        })
    }
}
