//! The integrals that remain over `y`, the square root of a quadratic: `1/y`, and `a/(v*y)` for an
//! irreducible `v`.

use axiom_algebra::{Ring, Tidy, multiplied_out, sign, tidy};
use axiom_core::{Expr, Func, add, asin, call, ln, pow, sqrt};

use crate::constants::{inverse_square, root, seems_positive};
use crate::fractions::{Polynomial, cancels};
use crate::integrator::Integrator;
use crate::reduction::Reduced;

/// The reduction has left `(polynomial + poles)*y/q`, where `q` is the square made monic.
pub(super) fn integrate(
    integrator: &mut Integrator,
    ring: &mut Ring,
    square: &Polynomial,
    y: &Expr,
    reduced: &Reduced,
) -> Option<Expr> {
    let scale = square.leading();
    let mut found = vec![
        ring.short_factors(&(reduced.polynomial.coefficient(0) * &scale))
            * reciprocal(ring, square, y),
    ];
    for (a, v) in &reduced.poles {
        let a = a.scale(&scale);
        let general = |integrator: &mut Integrator| {
            let g = ring.short_factors(&(a.to_ratfun(0) / v.to_ratfun(0))) / y;
            super::radical_substitution::integrate(integrator, &g, ring.variable())
                .or_else(|| super::euler(integrator, &g, ring.variable()))
        };
        found.push(match v.degree() {
            1 => ring.short_factors(&a.coefficient(0)) * over_linear(ring, square, y, v),
            2 => over_quadratic(ring, square, y, &a, v).or_else(|| general(integrator))?,
            _ => general(integrator)?,
        });
    }
    reduced.polynomial.is_constant().then(|| add(found))
}

/// The integral of `1/y`: an arcsine, its hyperbolic kin, a logarithm or an arctangent.
fn reciprocal(ring: &Ring, square: &Polynomial, y: &Expr) -> Expr {
    let x = ring.variable();
    let leading = ring.short_factors(&square.leading());
    let slope = ring.poly_quotient(&square.derivative());
    let discriminant = ring.short_factors(
        &(square.coefficient(1).pow(2) - square.leading() * square.coefficient(0) * 4),
    );
    let scaled_slope = |size: &Expr| {
        let size = root(size, 2);
        tidy(
            &(&slope / &size * sign(&size).map_or(1, |sign| sign as i64)),
            Tidy::In(x),
        )
    };

    let has_known_root =
        |size: &Expr| sign(size).is_some_and(|sign| sign.is_gt()) && sign(&root(size, 2)).is_some();
    match sign(&leading).map(|sign| sign.is_gt()) {
        Some(false) if has_known_root(&discriminant) => {
            -asin(scaled_slope(&discriminant)) / sqrt(-leading)
        }
        Some(true) if has_known_root(&-&discriminant) => {
            call(Func::Asinh, [scaled_slope(&-discriminant)]) / sqrt(leading)
        }
        _ if seems_positive(&leading) => {
            let size = root(&leading, 2);
            ln(tidy(&(slope / (2 * &size)), Tidy::In(x)) + y) / size
        }
        _ => -inverse_square(&-&leading, &(slope / (2 * y)), x),
    }
}

/// With `r` the root of `v`, the substitution `z = (2*Q(r) + Q'(r)*(x - r))/(2*y)` leaves
/// `1/(z^2 - Q(r))`.
fn over_linear(ring: &Ring, square: &Polynomial, y: &Expr, v: &Polynomial) -> Expr {
    let root = -v.coefficient(0);
    let height = square.evaluate(&root);
    let tangent =
        Polynomial::constant(height.clone()) + v.scale(&(square.derivative().evaluate(&root) / 2));
    inverse_square(
        &ring.short_factors(&-height),
        &(ring.short_factors(&tangent.to_ratfun(0)) / y),
        ring.variable(),
    )
}

/// Two members `v - lambda*Q` of the pencil are squares `mu*L^2`. For each, `z = L/y` turns
/// `(2*L'*Q - L*Q')/(v*y)` into `2/(lambda + mu*z^2)`, and those two numerators span all linear
/// ones.
fn over_quadratic(
    ring: &Ring,
    square: &Polynomial,
    y: &Expr,
    a: &Polynomial,
    v: &Polynomial,
) -> Option<Expr> {
    let x = ring.variable();
    let ([q0, q1, q2], [v0, v1, v2]) = (
        [0, 1, 2].map(|degree| square.coefficient(degree)),
        [0, 1, 2].map(|degree| v.coefficient(degree)),
    );
    let leading = &q1 * &q1 - &q2 * &q0 * 4;
    let middle = (&v1 * &q1 - (&v2 * &q0 + &v0 * &q2) * 2) / &leading;
    let spread = root(
        &ring.short_factors(&(&middle * &middle - (&v1 * &v1 - &v2 * &v0 * 4) / &leading)),
        2,
    );
    let [q0, q1, q2, v0, v1, v2] =
        [q0, q1, q2, v0, v1, v2].map(|coefficient| ring.quotient(&coefficient));

    let [first, second] = [1, -1].map(|direction| {
        let lambda = tidy(
            &(ring.quotient(&middle) + direction * &spread),
            Tidy::Constant,
        );
        let [p0, p1, p2] = [(&v0, &q0), (&v1, &q1), (&v2, &q2)]
            .map(|(v, q)| tidy(&(v - &lambda * q), Tidy::Constant));
        let (slope, offset, mu) = if cancels(&p2) {
            (Expr::zero(), Expr::one(), p0)
        } else {
            (Expr::one(), tidy(&(p1 / (2 * &p2)), Tidy::Constant), p2)
        };
        let numerator = [
            2 * &slope * &q0 - &offset * &q1,
            &slope * &q1 - 2 * &offset * &q2,
        ];
        (
            numerator,
            2 * inverse_square(
                &tidy(&(lambda / &mu), Tidy::Constant),
                &((slope * x + offset) / y),
                x,
            ) / mu,
        )
    });

    // Cramer's rule writes the numerator in those two.
    let wanted = [0, 1].map(|degree| ring.quotient(&a.coefficient(degree)));
    let cross = |p: &[Expr; 2], q: &[Expr; 2]| multiplied_out(&(&p[0] * &q[1] - &p[1] * &q[0]));
    let determinant = cross(&first.0, &second.0);
    if cancels(&determinant) {
        return None;
    }
    let term = |weight: Expr, integral: &Expr| {
        let (constant, varying) = integral.split_factors(x);
        tidy(&(weight * constant * pow(&determinant, -1)), Tidy::Constant) * varying
    };
    (term(cross(&wanted, &second.0), &first.1) + term(cross(&first.0, &wanted), &second.1))
        .defined()
        .ok()
}
