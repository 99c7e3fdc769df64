//! Series at a regular singular point of a linear equation of the second order.
//!
//! The operator `x^2*y'' + x*P(x)*y' + Q(x)*y` takes `x^s` to the sum of `f_j(s)*x^(s + j)`.
//! The roots of `f_0` are the exponents with which a solution can begin, and each further
//! coefficient follows from those before it. Where the exponents differ by a whole number, the
//! lower one may need the other solution times `ln(x)`. Bessel's equation of order 0 has the
//! double exponent 0, and the solutions `1 - x^2/4 + …` and `(1 - x^2/4 + …)*ln(x) + x^2/4 + …`.
//!
//! Source: Frobenius, Journal für die reine und angewandte Mathematik 76, 1873; DLMF 2.7(i).

use axiom_algebra::normal;
use axiom_core::{Error, Expr, Result, add, expand, ln, notes, pow};

use super::linear::Linear;
use super::note_fractional;
use crate::formal::{polynomial, square_root};

/// The greatest whole difference of the exponents for which the logarithm is looked for.
const MAX_GAP: i64 = 200;

/// The Taylor coefficients of `P` and `Q`.
struct Recursion {
    p: Vec<Expr>,
    q: Vec<Expr>,
}

impl Recursion {
    /// `f_j(s)`.
    fn weight(&self, j: usize, s: &Expr) -> Expr {
        i64::from(j == 0) * s * (s - 1) + &self.p[j] * s + &self.q[j]
    }

    /// The coefficient of `x^(exponent + n)` in the image of the series, up to its last term.
    fn image(&self, exponent: &Expr, series: &[Expr], n: usize) -> Expr {
        let term = |(k, a): (usize, &Expr)| self.weight(n - k, &(exponent + k as i64)) * a;
        add(series.iter().enumerate().map(term))
    }

    /// The same for the series times `ln(x)`, where the series itself is a solution.
    fn logarithmic_image(&self, exponent: &Expr, series: &[Expr], n: usize) -> Expr {
        let own = (2 * (exponent + n as i64) - 1) * &series[n];
        own + add((0..=n).map(|k| &self.p[n - k] * &series[k]))
    }

    /// Appends the coefficient that cancels the image, together with `extra`.
    fn extend(&self, exponent: &Expr, series: &mut Vec<Expr>, extra: Expr) {
        let n = series.len();
        let known = self.image(exponent, series, n) + extra;
        series.push(normal(&(-known / self.weight(0, &(exponent + n as i64)))));
    }

    fn plain_series(&self, exponent: &Expr, count: usize) -> Vec<Expr> {
        let mut series = vec![Expr::one()];
        while series.len() < count {
            self.extend(exponent, &mut series, Expr::zero());
        }
        series
    }

    /// The weight of `ln(x)` times the `first` solution, and the series of the `lower` exponent.
    fn second_series(&self, lower: &Expr, gap: usize, first: &[Expr]) -> (Expr, Vec<Expr>) {
        let upper = lower + gap as i64;
        let logarithmic = |n: usize| self.logarithmic_image(&upper, first, n - gap);
        let (weight, mut series) = if gap == 0 {
            (Expr::one(), Vec::new())
        } else {
            let series = self.plain_series(lower, gap);
            (
                normal(&(-self.image(lower, &series, gap) / logarithmic(gap))),
                series,
            )
        };

        series.push(Expr::zero());
        while series.len() < first.len() {
            let extra = &weight * logarithmic(series.len());
            self.extend(lower, &mut series, extra);
        }
        (weight, series)
    }
}

/// Two solutions about `point`, each a power times a polynomial of this `degree`.
pub(super) fn basis(equation: &Linear, point: &Expr, degree: usize) -> Result<Vec<Expr>> {
    let (x, distance) = (&equation.x, &equation.x - point);
    let ([q, p, _], true) = (&equation.coefficients[..], equation.forcing.is_zero()) else {
        return Err(Error::unsolved(
            "the equation is singular at this point, and only a homogeneous one of the second \
             order has its series there",
        ));
    };
    let recursion = |count: usize| -> Result<Recursion> {
        Ok(Recursion {
            p: taylor_coefficients(&(p * &distance), x, point, count)?,
            q: taylor_coefficients(&(q * pow(&distance, 2)), x, point, count)?,
        })
    };

    let Recursion { p: p0, q: q0 } = recursion(1)?;
    let root = square_root(&normal(&(pow(1 - &p0[0], 2) - 4 * &q0[0])));
    let difference = if root.looks_negative() { -root } else { root };
    let [upper, lower] = [1, -1].map(|side| expand(&((1 - &p0[0] + &difference * side) / 2)));
    let written = |exponent: &Expr, series: &[Expr]| {
        pow(&distance, exponent) * polynomial(&series[..=degree], &distance)
    };

    if !difference.is_integer() {
        note_fractional(&difference);
        let recursion = recursion(degree + 1)?;
        let solution = |e: &Expr| written(e, &recursion.plain_series(e, degree + 1));
        return Ok(vec![solution(&upper), solution(&lower)]);
    }
    let Some(gap @ 0..=MAX_GAP) = difference.as_i64() else {
        return Err(Error::unsolved(format!(
            "the exponents differ by {difference}, and the limit for a whole difference is {MAX_GAP}"
        )));
    };

    let count = degree.max(gap as usize) + 1;
    let recursion = recursion(count)?;
    let series = recursion.plain_series(&upper, count);
    let (weight, second) = recursion.second_series(&lower, gap as usize, &series);
    let first = written(&upper, &series);
    let second = weight * &first * ln(&distance) + written(&lower, &second);
    Ok(vec![first, second])
}

/// The first `count` coefficients of a function that must be analytic at the point.
fn taylor_coefficients(f: &Expr, x: &Expr, point: &Expr, count: usize) -> Result<Vec<Expr>> {
    let irregular = || {
        Error::unsolved(format!(
            "{x} = {point} is an irregular singular point, where series do not converge"
        ))
    };
    let highest = count as i64 - 1;
    let series = notes::quietly(|| axiom_series::taylor(&normal(f), x, point, highest))?;

    let mut dense = vec![Expr::zero(); count];
    for (exponent, coefficient) in &series.terms {
        match exponent.as_i64() {
            Some(power @ 0..) if coefficient.is_free_of(x) => {
                if let Some(entry) = dense.get_mut(power as usize) {
                    *entry = coefficient.clone();
                }
            }
            _ => return Err(irregular()),
        }
    }
    Ok(dense)
}
