//! The third case of Kovacic's algorithm: every solution is algebraic.
//!
//! The group of the equation is then that of the tetrahedron, the octahedron or the icosahedron,
//! and some form of degree 4, 6 or 12 in two solutions has a rational logarithmic derivative.
//! Kovacic's recursion finds it. Its Hessian and their Jacobian then give the variable in which
//! the equation is Gauss's, with the differences of exponents `1/2`, `1/m` and `1/3`.
//!
//! Sources: Kovacic, J. Symbolic Computation 2, 1986; van Hoeij and Weil, MEGA 2005.

use axiom_algebra::{factor, normal};
use axiom_core::{Expr, Number, budget, coefficients, expand, mul, pow};

use super::gauss::gauss_basis;
use super::{Operator, Solution};
use crate::formal::{polynomial, slope};
use crate::ode::ansatz::relations;

const MAX_POINTS: usize = 10;
const MAX_DEGREE: i64 = 12;

/// For each solid: the degree of its form, and the order `m` of the rotation about a vertex.
const SOLIDS: [(i64, i64); 3] = [(4, 3), (6, 4), (12, 5)];

impl Operator {
    /// `None` unless the group of the equation is finite and that of a regular solid.
    pub(super) fn klein_basis(&self) -> Option<Vec<Expr>> {
        let x = &self.x;
        let (mut finite, mut at_infinity) = (Vec::new(), Number::ONE);
        for point in self.singular_points(MAX_POINTS)? {
            if !point.is_regular() {
                return None;
            }
            let difference = self.exponent_difference(&point)?.as_number()?.clone();
            match point.at {
                Some(at) => finite.push((x - at, difference)),
                None => at_infinity = difference,
            }
        }

        SOLIDS.into_iter().find_map(|(n, m)| {
            let is_rotation = |difference: &Number| {
                let turns = [2, 3, m].map(|order| difference * Number::from(order));
                turns.iter().any(Number::is_integer)
            };
            let mut differences = finite.iter().map(|(_, difference)| difference);
            if !differences.all(is_rotation) || !is_rotation(&at_infinity) {
                return None;
            }

            let form = self.invariant_form(n, &finite, &at_infinity)?;
            let hessian = normal(&(n * slope(&form, x)? + &form * &form - n * n * &self.r));
            let jacobian = n * slope(&hessian, x)? + 4 * form * &hessian;
            // The constant makes t equal to 1 at a simple zero of the form.
            let scale = Expr::ratio(1 - n, (2 * n - 4).pow(2));
            let t = factor(&normal(&(scale * pow(jacobian, 2) / pow(hessian, 3))));
            if t.is_free_of(x) {
                return None;
            }
            let differences = [2, m, 3].map(|order| Expr::ratio(1, order));
            let multiplier = |at_zero: &Expr, at_one: &Expr| {
                let rate = ((1 - at_zero) / &t + (1 - at_one) / (&t - 1)) / 2;
                let function = Expr::one();
                self.pulled_back(&t, &[Solution { rate, function }])?.pop()
            };
            gauss_basis(&t, differences.each_ref(), &multiplier)
        })
    }

    /// The logarithmic derivative of a form of degree `n` in two solutions, if one is rational.
    fn invariant_form(
        &self,
        n: i64,
        finite: &[(Expr, Number)],
        at_infinity: &Number,
    ) -> Option<Expr> {
        // The form is a power with the exponent n/2 + k*difference, whose 12/n-th power has no
        // branch point.
        let exponents = |difference: &Number| {
            let exponent = |k: i64| Number::from(n / 2) + difference * Number::from(k);
            let is_whole = |exponent: &Number| (exponent * Number::from(12 / n)).is_integer();
            let all = (-n / 2..=n / 2).map(exponent);
            all.filter(is_whole).collect::<Vec<_>>()
        };

        // A greater exponent in the same class is left to the polynomial factor.
        let mut choices = vec![(Number::ZERO, Expr::zero())];
        for (distance, difference) in finite {
            let mut least = exponents(&difference.abs());
            let all = least.clone();
            least.retain(|e| {
                !all.iter()
                    .any(|lower| lower < e && (e - lower).is_integer())
            });
            budget::charge((choices.len() * least.len()) as u64);
            let extended = |(sum, rate): &(Number, Expr)| {
                let next = |e: &Number| (sum + e, rate + Expr::from(e) / distance);
                least.iter().map(next).collect::<Vec<_>>()
            };
            choices = choices.iter().flat_map(extended).collect();
        }

        let denominator = normal(&mul(finite.iter().map(|(distance, _)| distance.clone())));
        choices.iter().find_map(|(sum, rate)| {
            let degrees = exponents(at_infinity).into_iter();
            let degree = degrees.filter_map(|e| (e - sum).to_i64()).max()?;
            if !(0..=MAX_DEGREE).contains(&degree) {
                return None;
            }
            let rate = normal(rate);
            let poly = self.form_factor(n, degree, &denominator, &rate)?;
            Some(normal(&(rate + slope(&poly, &self.x)? / poly)))
        })
    }

    /// A polynomial `P` such that `P*exp(int(rate))` is a form of degree `n` in two solutions. `s`
    /// has a simple zero at each pole of `r`.
    fn form_factor(&self, n: i64, degree: i64, s: &Expr, rate: &Expr) -> Option<Expr> {
        let x = &self.x;
        let (speed, drift, pull) = (
            slope(s, x)?,
            normal(&(s * rate)),
            normal(&(s * s * &self.r)),
        );
        coefficients(&pull, x)?;
        let image = |power: i64| {
            let (mut previous, mut current) = (Expr::zero(), -pow(x, power));
            for i in (0..=n).rev() {
                let next = -s * slope(&current, x)? + ((n - i) * &speed - &drift) * &current
                    - (n - i) * (i + 1) * &pull * previous;
                (previous, current) = (current, expand(&next));
            }
            Some(current)
        };
        let images: Vec<Expr> = (0..=degree).map(image).collect::<Option<_>>()?;
        Some(polynomial(relations(&images, &[x]).first()?, x))
    }
}
