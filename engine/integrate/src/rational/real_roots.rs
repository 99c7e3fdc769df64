//! Real linear and quadratic factors, in radicals, of the irreducible polynomials that have short
//! ones: binomials, quadratics in a power of the variable, and quartics whose resolvent cubic
//! factors.

use axiom_algebra::{Ring, Tidy, multiplied_out, shorter, tidy};
use axiom_core::{Expr, Func, acos, add, call, coefficients, cos, expand, ln, pow, sin};
use axiom_poly::RatFun;

use super::logarithms::scaled;
use crate::constants::{inverse_square, root, seems_positive};
use crate::fractions::Polynomial;

/// A factor in `y = x + shift`.
pub(super) struct Factor {
    shift: Expr,
    shape: Shape,
}

enum Shape {
    Root(Expr),
    /// The pair of roots with this modulus and angle.
    Polar(Expr, Expr),
    /// `y^2 + p*y + q`.
    Quadratic(Expr, Expr),
}

impl Factor {
    /// The sum over this factor's roots `r` of `W(r)*ln(x - r)`, where `W` has the given
    /// coefficients.
    pub fn contribution(&self, weights: &[Expr], x: &Expr) -> Expr {
        let y = x + &self.shift;
        let in_y = add(weights
            .iter()
            .enumerate()
            .map(|(degree, weight)| weight * pow(x - &self.shift, degree as i64)));
        let weights = coefficients(&in_y, x).unwrap_or_default();
        let total = |value: &dyn Fn(i64) -> Expr| {
            let sum = expand(&add(weights
                .iter()
                .zip(0..)
                .map(|(weight, degree)| weight * value(degree))));
            shorter(tidy(&sum, Tidy::Constant), sum)
        };
        let logarithm = |argument: Expr| ln(cleared(&argument, x));

        match &self.shape {
            Shape::Root(root) => total(&|degree| pow(root, degree)) * logarithm(y - root),
            Shape::Polar(modulus, angle) => {
                let slope = tidy(&((&y / modulus - cos(angle)) / sin(angle)), Tidy::In(x));
                total(&|degree| pow(modulus, degree) * cos(angle * degree))
                    * logarithm(pow(&y, 2) - 2 * modulus * cos(angle) * &y + pow(modulus, 2))
                    - 2 * total(&|degree| pow(modulus, degree) * sin(angle * degree))
                        * call(Func::Atan, [slope])
            }
            Shape::Quadratic(p, q) => {
                // Horner's rule modulo the factor leaves W = alpha*y + beta.
                let (alpha, beta) = weights.iter().rev().fold(
                    (Expr::zero(), Expr::zero()),
                    |(alpha, beta), weight| {
                        (
                            multiplied_out(&(beta - &alpha * p)),
                            multiplied_out(&(weight - alpha * q)),
                        )
                    },
                );

                let height = multiplied_out(&(q - pow(p, 2) / 4));
                tidy(&(beta - &alpha * p / 2), Tidy::Constant) * logarithm(pow(&y, 2) + p * &y + q)
                    + scaled(
                        &(-2 * alpha * &height),
                        &inverse_square(&height, &(y + p / 2), x),
                        x,
                    )
            }
        }
    }
}

/// A constant multiple of a polynomial, without its denominators if that is shorter.
fn cleared(polynomial: &Expr, x: &Expr) -> Expr {
    let expanded = expand(polynomial);
    shorter(
        expanded.clone(),
        multiplied_out(&expanded).split_factors(x).1,
    )
}

/// The real factors of an irreducible `v`, or `None` if they have no short form.
pub(super) fn real_factors(ring: &Ring, v: &Polynomial) -> Option<Vec<Factor>> {
    let shift = v.coefficient(v.degree() - 1) / v.degree() as i64;
    let centred = v.shift(&-&shift);
    let (degree, constant) = (v.degree() as i64, |index: usize| {
        ring.short_factors(&centred.coefficient(index))
    });
    let inner: Vec<usize> = (1..v.degree())
        .filter(|&index| !centred.coefficient(index).is_zero())
        .collect();
    let shapes = match inner[..] {
        [] => binomial(&-constant(0), degree),
        [middle] if 2 * middle == v.degree() => {
            quadratic_in_power(&constant(middle), &constant(0), degree / 2)
        }
        _ if degree == 4 => quartic(ring, &centred)?,
        _ => return None,
    };

    Some(
        shapes
            .into_iter()
            .map(|shape| Factor {
                shift: ring.short_factors(&shift),
                shape,
            })
            .collect(),
    )
}

/// The roots of `y^degree = value`.
fn binomial(value: &Expr, degree: i64) -> Vec<Shape> {
    let is_positive = seems_positive(value);
    let modulus = root(&if is_positive { value.clone() } else { -value }, degree);
    let shape = |turns: i64| match turns {
        0 => Shape::Root(modulus.clone()),
        _ if turns == degree => Shape::Root(-&modulus),
        _ => Shape::Polar(modulus.clone(), Expr::pi() * turns / degree),
    };
    (i64::from(!is_positive)..=degree)
        .step_by(2)
        .map(shape)
        .collect()
}

/// The roots of `y^(2n) + b*y^n + c`.
fn quadratic_in_power(b: &Expr, c: &Expr, n: i64) -> Vec<Shape> {
    let discriminant = tidy(&(pow(b, 2) - 4 * c), Tidy::Constant);
    if axiom_algebra::sign(&discriminant).is_none_or(|sign| sign.is_gt()) {
        let values = [1, -1].map(|direction| {
            tidy(
                &((direction * root(&discriminant, 2) - b) / 2),
                Tidy::Constant,
            )
        });
        return values
            .iter()
            .flat_map(|value| {
                if n == 2 {
                    vec![Shape::Quadratic(Expr::zero(), -value)]
                } else {
                    binomial(value, n)
                }
            })
            .collect();
    }

    let size = root(c, 2);
    if n == 2 {
        let slope = root(&(2 * &size - b), 2);
        return vec![
            Shape::Quadratic(slope.clone(), size.clone()),
            Shape::Quadratic(-slope, size),
        ];
    }
    let angle = acos(-b / (2 * &size));
    (0..n)
        .map(|turn| Shape::Polar(root(&size, n), (&angle + 2 * turn * Expr::pi()) / n))
        .collect()
}

/// Descartes' factors `y^2 + s*y + …` and `y^2 - s*y + …`, where `s^2` is a rational root of the
/// resolvent.
fn quartic(ring: &Ring, centred: &Polynomial) -> Option<Vec<Shape>> {
    let [r, q, p] = [0, 1, 2].map(|index| centred.coefficient(index));
    let resolvent = Polynomial::new(vec![-(&q * &q), &p * &p - r * 4, &p * 2, RatFun::one()]);
    let roots = resolvent
        .factor()
        .into_iter()
        .filter(|(factor, _)| factor.degree() == 1)
        .map(|(factor, _)| -factor.coefficient(0));
    let square = roots.max_by_key(|square| seems_positive(&ring.quotient(square)))?;
    let s = root(&ring.short_factors(&square), 2);
    let (mean, spread) = (
        ring.quotient(&((p + square) / 2)),
        ring.quotient(&q) / (2 * &s),
    );
    Some(vec![
        Shape::Quadratic(s.clone(), &mean - &spread),
        Shape::Quadratic(-s, mean + spread),
    ])
}
