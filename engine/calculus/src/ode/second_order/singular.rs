//! The singular points of `z'' = r*z` with rational `r`, on the Riemann sphere.
//!
//! A point is regular if `r` has a pole of order at most 2 there. Solutions then behave as two
//! powers of the distance, whose exponents differ by `sqrt(1 + 4*lim (x - s)^2*r)`. A Möbius map
//! keeps those differences, and moves any three points to 0, 1 and infinity.
//!
//! Source: Ince, Ordinary Differential Equations, chapters 15 and 20.

use axiom_algebra::{
    Over, factor_list, is_rational, normal, numerator_denominator, polynomial_roots,
};
use axiom_core::{Expr, coefficients, notes, pow};

use super::Operator;
use crate::formal::{slope, square_root};

/// A singular point.
pub(super) struct Point {
    /// `None` for infinity.
    pub at: Option<Expr>,
    /// The irreducible polynomial that it is a root of, or 1 for infinity.
    factor: Expr,
    /// The order of the pole of `r`, in a local coordinate.
    pub order: i64,
}

impl Point {
    pub fn is_regular(&self) -> bool {
        self.order <= 2
    }

    /// A factor that vanishes at the point; at infinity, 1.
    pub fn distance(&self, x: &Expr) -> Expr {
        self.at.as_ref().map_or_else(Expr::one, |at| x - at)
    }
}

impl Operator {
    /// The irreducible factors of the denominator of `r`, with their multiplicities.
    pub(super) fn pole_factors(&self) -> Option<Vec<(Expr, i64)>> {
        if !is_rational(&self.r, &self.x) {
            return None;
        }
        let mut factors = factor_list(&numerator_denominator(&self.r).1).1;
        factors.retain(|(factor, _)| factor.contains(&self.x));
        Some(factors)
    }

    /// The singular points, with infinity last. `None` if there are more than `most`.
    pub(super) fn singular_points(&self, most: usize) -> Option<Vec<Point>> {
        let x = &self.x;
        let mut points = Vec::new();
        for (factor, order) in self.pole_factors()? {
            let dense = coefficients(&factor, x)?;
            if points.len() + dense.len() - 1 > most {
                return None;
            }
            for (root, _) in notes::quietly(|| polynomial_roots(&dense, Over::Complexes)).ok()? {
                if root.has_inexact() {
                    return None;
                }
                let (at, factor) = (Some(root), factor.clone());
                points.push(Point { at, factor, order });
            }
        }

        let (above, below) = numerator_denominator(&self.r);
        let [above, below] = [coefficients(&above, x)?, coefficients(&below, x)?];
        let order = 4 + above.len() as i64 - below.len() as i64;
        if order > 0 {
            let (at, factor) = (None, Expr::one());
            points.push(Point { at, factor, order });
        }
        (points.len() <= most).then_some(points)
    }

    /// The difference of the exponents at a regular point, with either sign.
    pub(super) fn exponent_difference(&self, point: &Point) -> Option<Expr> {
        let x = &self.x;
        if point.at.is_none() {
            let inverted = normal(&(self.r.subs(x, &pow(x, -1)) / pow(x, 2)));
            let limit = inverted.subs(x, &Expr::zero()).defined().ok()?;
            return Some(square_root(&normal(&(1 + 4 * limit))));
        }

        // Where one exponent is 0 no root is taken, which might hide a square among radicals.
        if self
            .limit(&self.q, point, 2)
            .is_some_and(|value| value.is_zero())
            && let Some(residue) = self.limit(&self.p, point, 1)
        {
            return Some(normal(&(1 - residue)));
        }
        Some(square_root(&normal(
            &(1 + 4 * self.limit(&self.r, point, 2)?),
        )))
    }

    /// The residue of `p` where it has a simple pole at a finite point, and otherwise 0.
    pub(super) fn residue(&self, point: &Point) -> Expr {
        self.limit(&self.p, point, 1).unwrap_or_else(Expr::zero)
    }

    /// The limit of a rational function times a power of the distance to a finite point.
    fn limit(&self, expr: &Expr, point: &Point, order: i64) -> Option<Expr> {
        let (x, at) = (&self.x, point.at.as_ref()?);
        if !is_rational(expr, x) {
            return None;
        }
        let (above, below) = numerator_denominator(&(expr * pow(&point.factor, order)));
        let below = below * pow(slope(&point.factor, x)?, order);
        normal(&(above.subs(x, at) / normal(&below.subs(x, at))))
            .defined()
            .ok()
    }
}
