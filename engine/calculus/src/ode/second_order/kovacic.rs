//! Solutions of `z'' = r*z` whose logarithmic derivative is rational or quadratic over the rational
//! functions: the first two cases of Kovacic's algorithm.
//!
//! The Laurent series of `r` at each pole and at infinity allows few exponents there. Each choice
//! of them fixes a rate `w` and the degree of a polynomial `P`, which linear algebra then looks
//! for, such that `P*exp(int(w))` is a solution. For `r = 2/x^2`, the exponents at 0 are 2 and -1,
//! which give `x^2` and `1/x`.
//!
//! Source: Kovacic, J. Symbolic Computation 2, 1986.

use axiom_algebra::{Matrix, Over, normal, numerator_denominator, polynomial_roots};
use axiom_core::{Expr, Number, add, budget, coefficients, notes, pow};

use crate::formal::{polynomial, slope, square_root};

const MAX_DEGREE: i64 = 40;

/// A pole, or infinity, with the first coefficients of the Laurent series of `r` in `local`, from
/// the power `-order`.
struct Singularity {
    local: Expr,
    order: i64,
    series: Vec<Expr>,
}

/// The first `count` coefficients of a quotient of power series.
fn quotient(above: &[Expr], below: &[Expr], count: usize) -> Vec<Expr> {
    let mut series: Vec<Expr> = Vec::new();
    for degree in 0..count {
        let known = add(below[1..]
            .iter()
            .zip(series.iter().rev())
            .map(|(a, b)| a * b));
        series.push(normal(
            &((above.get(degree).cloned().unwrap_or_else(Expr::zero) - known) / &below[0]),
        ));
    }
    series
}

/// The poles, and then infinity.
fn singularities(r: &Expr, x: &Expr) -> Option<Vec<Singularity>> {
    let (above, below) = numerator_denominator(r);
    let dense = [coefficients(&above, x)?, coefficients(&below, x)?];
    let mut singularities = Vec::new();
    for (pole, times) in notes::quietly(|| polynomial_roots(&dense[1], Over::Complexes)).ok()? {
        if pole.has_inexact() {
            return None;
        }
        let moved = |poly: &Expr| coefficients(&poly.subs(x, &(x + &pole)), x);
        let series = quotient(
            &moved(&above)?,
            &moved(&below)?[times as usize..],
            times as usize,
        );
        singularities.push(Singularity {
            local: x - pole,
            order: times.into(),
            series,
        });
    }

    let [above, below] = dense.map(|dense| dense.into_iter().rev().collect::<Vec<_>>());
    let order = above.len() as i64 - below.len() as i64;
    singularities.push(Singularity {
        local: pow(x, -1),
        order,
        series: quotient(&above, &below, order.max(0) as usize + 2),
    });
    Some(singularities)
}

impl Singularity {
    /// The pairs of an exponent and a polar part that a rational logarithmic derivative may have
    /// here.
    fn first_case(&self, is_infinity: bool) -> Option<Vec<(Expr, Expr)>> {
        let plain = |exponents: Vec<Expr>| {
            Some(
                exponents
                    .into_iter()
                    .map(|exponent| (exponent, Expr::zero()))
                    .collect(),
            )
        };

        match (is_infinity, self.order) {
            (false, 1) => plain(vec![Expr::one()]),
            (true, ..-2) => plain(vec![Expr::zero(), Expr::one()]),
            (false, 2) | (true, -2) => plain(
                [1, -1]
                    .map(|sign| (1 + square_root(&(1 + 4 * &self.series[0])) * sign) / 2)
                    .into(),
            ),
            (_, order) if order % 2 != 0 => None,
            (_, order) => {
                let count = (order / 2 + if is_infinity { 1 } else { -1 }) as usize;
                let mut root = vec![square_root(&self.series[0])];
                for degree in 1..=count {
                    let known = add((1..degree).map(|k| &root[k] * &root[degree - k]));
                    root.push(normal(&((&self.series[degree] - known) / (2 * &root[0]))));
                }
                let polar =
                    add((0..count).map(|k| &root[k] * pow(&self.local, k as i64 - order / 2)));
                let shift = Expr::ratio(if is_infinity { -order } else { order }, 4);
                Some(
                    [1, -1]
                        .map(|sign| (&root[count] * sign + &shift, &polar * sign))
                        .into(),
                )
            }
        }
    }

    /// The exponents that the second case allows here, halved. It has no polar parts.
    fn second_case(&self, is_infinity: bool) -> Vec<(Expr, Expr)> {
        let exponents = match (is_infinity, self.order) {
            (false, 1) => vec![4],
            (true, ..-2) => vec![0, 2, 4],
            (false, 2) | (true, -2) => match (2 * square_root(&(1 + 4 * &self.series[0]))).as_i64()
            {
                Some(spread) if spread != 0 => vec![2, 2 + spread, 2 - spread],
                _ => vec![2],
            },
            (_, order) => vec![if is_infinity { -order } else { order }],
        };
        exponents
            .into_iter()
            .map(|exponent| (Expr::ratio(exponent, 2), Expr::zero()))
            .collect()
    }
}

/// For each choice at every place whose exponents leave a natural degree: that degree, and the
/// rate.
fn trials(singularities: &[Singularity], choices: &[Vec<(Expr, Expr)>]) -> Vec<(i64, Expr)> {
    let mut partial = vec![(Expr::zero(), Expr::zero())];
    for (index, (singularity, options)) in singularities.iter().zip(choices).enumerate() {
        let is_infinity = index + 1 == singularities.len();
        let extended = |(degree, rate): &(Expr, Expr), (exponent, polar): &(Expr, Expr)| {
            if is_infinity {
                (degree + exponent, rate + polar)
            } else {
                (
                    degree - exponent,
                    rate + polar + exponent / &singularity.local,
                )
            }
        };
        budget::charge(partial.len() as u64 * 10);
        partial = partial
            .iter()
            .flat_map(|so_far| options.iter().map(|option| extended(so_far, option)))
            .collect();
    }

    let natural = |(degree, rate): (Expr, Expr)| {
        Some((
            normal(&degree)
                .as_i64()
                .filter(|degree| (0..=MAX_DEGREE).contains(degree))?,
            normal(&rate),
        ))
    };
    let mut trials: Vec<_> = partial.into_iter().filter_map(natural).collect();
    trials.sort();
    trials.dedup();
    trials
}

/// A polynomial up to `degree` that the operator with these coefficients sends to zero.
fn polynomial_solution(operator: &[Expr], degree: i64, x: &Expr) -> Option<Expr> {
    let common = operator.iter().fold(Expr::one(), |common, c| {
        &common * numerator_denominator(&(c * &common)).1
    });
    let cleared: Vec<Expr> = operator
        .iter()
        .map(|coefficient| normal(&(coefficient * &common)))
        .collect();
    let image = |power: i64| {
        let derivatives = std::iter::successors(Some(pow(x, power)), |last| slope(last, x));
        coefficients(
            &add(cleared
                .iter()
                .zip(derivatives)
                .map(|(coefficient, derivative)| coefficient * derivative)),
            x,
        )
    };

    let columns: Vec<Vec<Expr>> = (0..=degree).map(image).collect::<Option<_>>()?;
    let height = columns.iter().map(Vec::len).max()?.max(1);
    let matrix = Matrix::from_fn(height, columns.len(), |row, column| {
        columns[column].get(row).cloned().unwrap_or_else(Expr::zero)
    });
    let vector = notes::quietly(|| matrix.kernel()).ok()?.pop()?;
    Some(numerator_denominator(&polynomial(&vector, x)).0)
}

/// Pairs `(P, w)` such that `P*exp(int(w))` is a solution. `None` if `r` is not rational.
pub(super) fn solutions(r: &Expr, x: &Expr) -> Option<Vec<(Expr, Expr)>> {
    let points = singularities(r, x)?;
    let with_kind = || points.iter().zip((1..).map(|count| count == points.len()));

    let choices = with_kind().map(|(point, is_infinity)| point.first_case(is_infinity));
    if let Some(choices) = choices.collect::<Option<Vec<_>>>() {
        let solution = |(degree, w): (i64, Expr)| {
            let operator = [slope(&w, x)? + &w * &w - r, 2 * &w, Expr::one()];
            Some((polynomial_solution(&operator, degree, x)?, w))
        };
        let found: Vec<_> = trials(&points, &choices)
            .into_iter()
            .filter_map(solution)
            .take(4)
            .collect();
        if !found.is_empty() {
            return Some(found);
        }
    }

    let choices: Vec<_> = with_kind()
        .map(|(point, is_infinity)| point.second_case(is_infinity))
        .collect();
    trials(&points, &choices)
        .iter()
        .find_map(|(degree, t)| quadratic_rates(r, x, *degree, t))
}

/// The second case. The product of two solutions is `P*exp(int(t))`, and their rates are the roots
/// of a quadratic.
fn quadratic_rates(r: &Expr, x: &Expr, degree: i64, t: &Expr) -> Option<Vec<(Expr, Expr)>> {
    let rate = slope(t, x)?;
    let lowest = slope(&rate, x)? + 3 * t * &rate + pow(t, 3) - 4 * r * t - 2 * slope(r, x)?;
    let operator = [lowest, 3 * t * t + 3 * rate - 4 * r, 3 * t, Expr::one()];
    let poly = polynomial_solution(&operator, degree, x)?;

    let phi = normal(&(t + slope(&poly, x)? / poly));
    let root = square_root(&normal(&(4 * r - 2 * slope(&phi, x)? - &phi * &phi)));
    Some(
        [1, -1]
            .map(|sign| {
                (
                    Expr::one(),
                    (&phi + &root * sign) * Expr::from(Number::HALF),
                )
            })
            .into(),
    )
}
