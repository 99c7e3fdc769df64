//! Equations with two or three singular points, all regular: Euler's and Riemann's.
//!
//! With the points moved to 0, 1 and infinity, the three differences of exponents fix the
//! parameters of Gauss's function. Legendre's equation has the differences `1/2`, `0` and
//! `n + 1/2` in `t = x^2`, and so the solution `hypergeom([-n/2, (n + 1)/2], [1/2], x^2)`.
//!
//! Source: DLMF 15.10 and 15.11.

use std::cmp::Ordering;

use axiom_algebra::{Tidy, normal, note_nonzero, sign, tidy};
use axiom_core::{Expr, Facts, add, expand, hypergeom, ln, mul, pow};

use super::singular::Point;
use super::{Operator, Solution, is_pole_of_gamma, nonpositive, note_fractional, shorter_basis};
use crate::ode::linear::{as_powers, exponential_basis};

impl Operator {
    /// `None` unless there are two or three singular points, all regular.
    pub(super) fn riemann_basis(&self) -> Option<Vec<Expr>> {
        let points = self.singular_points(3)?;
        if !points.iter().all(Point::is_regular) {
            return None;
        }
        let mut points = points
            .iter()
            .map(|point| Some((point, self.exponent_difference(point)?)))
            .collect::<Option<Vec<_>>>()?;

        // A whole difference brings logarithms, so such a point is the last choice for 0.
        points.sort_by_key(|(point, difference)| {
            let is_origin = point.at.as_ref().is_some_and(Expr::is_zero);
            (point.at.is_none(), difference.is_integer(), !is_origin)
        });
        let x = &self.x;
        match &points[..] {
            [(zero, difference), (far, _)] => {
                self.euler_basis(&(zero.distance(x) / far.distance(x)), difference)
            }
            [(zero, at_zero), (one, at_one), (far, at_far)] => {
                let ratio = zero.distance(x) / far.distance(x);
                let scale = normal(&ratio.subs(x, one.at.as_ref()?));
                note_nonzero(&scale);
                note_nonzero(&pow(&scale, -1));

                let t = tidy(&(ratio / scale), Tidy::In(x));
                let gauge = self.with_rate(&self.regular_part(&[zero, one, far])?)?;
                // The powers are to be real beside the first point, on the side of the second
                // unless the first is 0.
                let (centre, other) = (zero.at.as_ref()?, one.at.as_ref()?);
                let centre = &if centre.is_zero() {
                    Expr::zero()
                } else {
                    (63 * centre + other) / 64
                };
                let multiplier = |at_zero: &Expr, at_one: &Expr| {
                    let exponents = [1 - at_zero, 1 - at_one, at_zero + at_one];
                    let power = |(point, exponent): (&Point, Expr)| {
                        let exponent = tidy(&((exponent - self.residue(point)) / 2), Tidy::Entry);
                        pow(self.positive_distance(point, centre), exponent)
                    };
                    Some(mul([*zero, one, far].into_iter().zip(exponents).map(power)) * &gauge)
                };
                gauss_basis(&t, [at_zero, at_one, at_far], &multiplier)
            }
            _ => None,
        }
    }

    /// The solutions in normal form are `t^((1 + difference)/2)`, for both signs.
    fn euler_basis(&self, t: &Expr, difference: &Expr) -> Option<Vec<Expr>> {
        let logarithm = Expr::dummy("s", Facts::REAL);
        let square = expand(&(difference * difference / 4));
        let basis = exponential_basis(&[-square, Expr::zero(), Expr::one()], &logarithm)?;
        let solution = |solution: &Expr| Solution {
            rate: pow(2 * t, -1),
            function: as_powers(solution, &logarithm, t).subs(&logarithm, &ln(t)),
        };
        self.pulled_back(t, &basis.iter().map(solution).collect::<Vec<_>>())
    }

    /// `-p/2` without its simple poles at the `points`.
    fn regular_part(&self, points: &[&Point]) -> Option<Expr> {
        let pole = |point: &&Point| self.residue(point) / point.distance(&self.x);
        normal(&((add(points.iter().map(pole)) - &self.p) / 2))
            .defined()
            .ok()
    }

    /// The distance to a point, with the sign that makes it positive at `centre` if that is known.
    fn positive_distance(&self, point: &Point, centre: &Expr) -> Expr {
        let distance = point.distance(&self.x);
        match sign(&distance.subs(&self.x, centre)) {
            Some(Ordering::Less) => -distance,
            _ => distance,
        }
    }
}

/// The basis for an equation that is Gauss's in `t`, with these differences of exponents at 0, 1
/// and infinity. `multiplier` gives the factor of a solution, from its differences at 0 and 1.
pub(super) fn gauss_basis(
    t: &Expr,
    [at_zero, at_one, at_far]: [&Expr; 3],
    multiplier: &dyn Fn(&Expr, &Expr) -> Option<Expr>,
) -> Option<Vec<Expr>> {
    let numerators = |at_zero: &Expr, at_one: &Expr| {
        [1, -1].map(|side| tidy(&((1 - at_zero - at_one + at_far * side) / 2), Tidy::Entry))
    };
    let solution = |at_zero: &Expr, at_one: &Expr| {
        let function = hypergeom(&numerators(at_zero, at_one), &[expand(&(1 - at_zero))], t);
        Some(multiplier(at_zero, at_one)? * function)
    };

    if !at_zero.is_integer() {
        note_fractional(at_zero);
        // The other sign at 1 gives the same solutions, by Euler's transformation.
        let pair = |at_one: &Expr| {
            Some(vec![
                solution(at_zero, at_one)?,
                solution(&-at_zero, at_one)?,
            ])
        };
        return shorter_basis([pair(at_one), pair(&-at_one)]);
    }

    // The solutions that are analytic at 0 and at 1 differ, unless they are a polynomial.
    let (at_zero, at_one) = (nonpositive(at_zero), nonpositive(at_one));
    let upper = numerators(&at_zero, &at_one);
    if upper.iter().any(is_pole_of_gamma) {
        return None;
    }
    for parameter in upper.iter().filter(|upper| !upper.is_positive()) {
        note_fractional(parameter);
    }
    let second = hypergeom(&upper, &[1 - &at_one], expand(&(1 - t)));
    Some(vec![
        solution(&at_zero, &at_one)?,
        multiplier(&at_zero, &at_one)? * second,
    ])
}
