//! The integral of `a/v` for an irreducible `v`: the sum over its roots `r` of
//! `(a/v')(r)*ln(x - r)`.
//!
//! As in Lazard, Rioboo and Trager's method, no root is needed beyond those of the residues' own
//! minimal polynomial when that has degree one or two. Rioboo's conversion keeps the arctangents
//! continuous. Source: Bronstein, "Symbolic Integration I", sections 2.5 and 2.8.

use axiom_algebra::{Ring, Tidy, multiplied_out, tidy};
use axiom_core::{Expr, Facts, Func, add, atan, call, ln};
use axiom_poly::RatFun;

use super::real_roots::real_factors;
use crate::constants::{inverse_square, root, seems_positive};
use crate::fractions::Polynomial;

/// The integral of `a/v`, in real form where the roots of `v` allow it.
pub(super) fn of_pole(ring: &Ring, a: &Polynomial, v: &Polynomial) -> Option<Expr> {
    let x = ring.variable();
    let residue = (a * v.derivative().inverse_modulo(v)?).rem(v);
    // The mean of the residues multiplies ln(v).
    let mean = a.coefficient(v.degree() - 1) / v.degree() as i64;
    let logarithm = ring.short_factors(&mean) * ln(ring.primitive(v).1);
    let deviation = &residue - Polynomial::constant(mean);
    if deviation.is_zero() {
        return Some(logarithm);
    }

    if v.degree() == 2 {
        // Completing the square gives v = (x + half)^2 + k.
        let half = v.coefficient(1) / 2;
        let weight = ring.short_factors(&(a.coefficient(0) - a.coefficient(1) * &half));
        let k = ring.short_factors(&(v.coefficient(0) - &half * &half));
        let arctangent = inverse_square(&k, &(x + ring.quotient(&half)), x);
        return Some(logarithm + scaled(&weight, &arctangent, x));
    }

    let square = (&deviation * &deviation).rem(v);
    if square.is_constant() {
        return Some(logarithm + conjugate_residues(ring, &deviation, &square.coefficient(0), v));
    }
    if let Some(factors) = real_factors(ring, v) {
        let weights: Vec<Expr> = deviation
            .coefficients()
            .iter()
            .map(|c| ring.quotient(c))
            .collect();
        return Some(
            logarithm
                + add(factors
                    .iter()
                    .map(|factor| factor.contribution(&weights, x))),
        );
    }
    as_root_sum(ring, a, v)
}

/// The sum over the roots, left as it is.
fn as_root_sum(ring: &Ring, a: &Polynomial, v: &Polynomial) -> Option<Expr> {
    let x = ring.variable();
    let name = if x.as_symbol()?.name.as_ref() == "t" {
        "r"
    } else {
        "t"
    };
    let t = Expr::symbol_with(name, Facts::COMPLEX);
    let residue =
        ring.short_factors(&a.to_ratfun(0)) / ring.short_factors(&v.derivative().to_ratfun(0));
    let term = residue.subs(x, &t) * ln(x - &t);
    Some(call(
        Func::RootSum,
        [ring.primitive(v).1.subs(x, &t), t, term],
    ))
}

/// `weight*term`, with the constant factors joined and shortened.
pub(super) fn scaled(weight: &Expr, term: &Expr, x: &Expr) -> Expr {
    let (constant, varying) = term.split_factors(x);
    tidy(&(weight * constant), Tidy::Constant) * varying
}

/// For residues `sqrt(square)` and `-sqrt(square)`. The roots of each are those of `u + w*residue`,
/// where `u/w` is the rational reconstruction of `-deviation` modulo `v`.
fn conjugate_residues(
    ring: &Ring,
    deviation: &Polynomial,
    square: &RatFun,
    v: &Polynomial,
) -> Expr {
    let (mut above, mut u) = (v.clone(), -deviation);
    let (mut earlier, mut w) = (Polynomial::zero(), Polynomial::one());
    while 2 * u.degree() > v.degree() {
        let (quotient, remainder) = above.div_rem(&u);
        (above, u) = (u, remainder);
        (earlier, w) = (w.clone(), earlier - quotient * w);
    }
    let (x, constant) = (ring.variable(), ring.short_factors(square));
    let quotient = |top: &Polynomial, bottom: &Polynomial| {
        ring.short_factors(&(top.to_ratfun(0) / bottom.to_ratfun(0)))
    };
    if seems_positive(&constant) {
        let size = root(&constant, 2);
        return 2
            * &size
            * call(
                Func::Atanh,
                [tidy(&(&size * quotient(&w, &u)), Tidy::In(x))],
            );
    }

    // With s^2 = -square the result is 2*s*atan(u/(s*w)), which Rioboo splits into arctangents of
    // polynomials.
    let size = root(&-constant, 2);
    let mut angles = Vec::new();
    loop {
        if u.rem(&w).is_zero() {
            angles.push(quotient(&u, &w) / &size);
            break;
        }
        let (_, c, d) = (-&u).extended_gcd(&w);
        let common = &w * &d - &u * &c;
        angles.push(quotient(&(&u * &d - (&w * &c).scale(square)), &common) / &size);
        (u, w) = (d, c);
        if w.is_zero() {
            break;
        }
    }
    add(angles
        .iter()
        .map(|angle| 2 * &size * atan(tidy(&multiplied_out(angle), Tidy::In(x)))))
}
