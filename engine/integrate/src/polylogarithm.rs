//! Integrals that end in polylogarithms: a polynomial times a rational function of an exponential,
//! and a logarithm times a rational function.
//!
//! Both are split at their simple poles. `exp(x)/(1 - exp(x))` is `polylog(0, exp(x))`, and each
//! integration raises the order by one, so by parts `x` times it has the integral
//! `x*polylog(1, exp(x)) - polylog(2, exp(x))`.

use axiom_algebra::{Ring, Tidy, multiplied_out, tidy};
use axiom_core::{
    Expr, Facts, Func, add, call, derivative, distribute, exp, linear_coefficients, ln, pow, sqrt,
};

use crate::constants::{root, seems_positive};
use crate::exponential::{as_exponentials, in_exponential};
use crate::fractions::{Polynomial, cancels, ring_in, split_rational};
use crate::integrator::Integrator;
use crate::parts::primitive_in;

/// The roots of an irreducible polynomial of degree one or two, or of a binomial.
pub(crate) fn roots(ring: &Ring, v: &Polynomial) -> Option<Vec<Expr>> {
    let coefficient = |degree: usize| ring.short_factors(&v.coefficient(degree));
    match v.degree() as i64 {
        1 => Some(vec![-coefficient(0)]),
        2 => {
            let discriminant = multiplied_out(&(pow(coefficient(1), 2) / 4 - coefficient(0)));
            let spread = if seems_positive(&discriminant) {
                root(&discriminant, 2)
            } else {
                Expr::i() * root(&-discriminant, 2)
            };

            (!spread.is_zero()).then(|| {
                [1, -1]
                    .map(|direction| {
                        tidy(&(direction * &spread - coefficient(1) / 2), Tidy::Constant)
                    })
                    .to_vec()
            })
        }
        degree if (1..v.degree()).all(|index| v.coefficient(index).is_zero()) => {
            let offset = i64::from(seems_positive(&coefficient(0)));
            let size = root(&(coefficient(0) * (2 * offset - 1)), degree);
            Some(
                (0..degree)
                    .map(|turn| &size * exp(Expr::i() * Expr::pi() * (2 * turn + offset) / degree))
                    .collect(),
            )
        }
        _ => None,
    }
}

/// A rational function with simple poles, as a polynomial and the pairs `(residue, pole)`.
pub(crate) fn simple_poles(rational: &Expr, x: &Expr) -> Option<(Expr, Vec<(Expr, Expr)>)> {
    let mut ring = ring_in(x);
    let (numerator, denominator) = ring.rational(&multiplied_out(rational))?.to_fraction(0);
    let mut poles = Vec::new();
    for (v, multiplicity) in denominator.factor() {
        let residue = (&numerator
            * denominator
                .derivative()
                .inverse_modulo(&v)
                .filter(|_| multiplicity == 1)?)
        .rem(&v);
        poles.extend(roots(&ring, &v)?.into_iter().map(|root| {
            (
                tidy(
                    &multiplied_out(&ring.poly_quotient(&residue).subs(x, &root)),
                    Tidy::Constant,
                ),
                root,
            )
        }));
    }
    poles.retain(|(residue, _)| !residue.is_zero());
    Some((ring.poly_quotient(&numerator.quo(&denominator)), poles))
}

/// The integral of `polynomial*g`, where `g` is a rational function of `z = e^theta` with simple
/// poles. A pole `r` gives `polylog(0, z/r)`, and each integration raises that order by one.
pub(crate) fn polynomial_times(polynomial: &Expr, g: &Expr, x: &Expr) -> Option<Expr> {
    let z = Expr::dummy("z", Facts::COMPLEX);
    let (mut theta, mut in_z) = in_exponential(&as_exponentials(g, x, true), x, &z)
        .filter(|(_, in_z)| in_z.is_free_of(x))?;
    in_z = multiplied_out(&multiplied_out(&in_z));
    if cancels(&(&in_z - in_z.subs(&z, &-&z))) {
        let square = Expr::dummy("z", Facts::POSITIVE);
        (theta, in_z) = (2 * theta, in_z.subs(&z, &sqrt(&square)).subs(&square, &z));
    }

    let theta = distribute(&theta);
    let slope = linear_coefficients(&theta, x)?.1;
    let (whole, poles) = simple_poles(&in_z, &z).filter(|(whole, poles)| {
        whole.is_free_of(&z) && poles.iter().all(|(_, root)| !root.is_zero())
    })?;
    let constant = tidy(
        &(whole - add(poles.iter().map(|(residue, root)| residue / root))),
        Tidy::Constant,
    );

    let mut found = vec![constant * crate::rational::directly(polynomial, x)?];
    for (residue, root) in poles {
        let (mut weight, argument) = (
            tidy(&(-residue / &root), Tidy::Constant) * polynomial / &slope,
            tidy(&(1 / root), Tidy::Constant) * exp(&theta),
        );
        let mut order = 0;
        while !weight.is_zero() {
            order += 1;
            found.push(&weight * call(Func::Polylog, [&Expr::int(order), &argument]));
            weight = -derivative(&weight, x).ok()? / &slope;
        }
    }
    Some(add(found))
}

/// `L*R`, where both `L'` and `R` are rational with simple poles.
pub(crate) fn dilogarithms(_: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let (rational, logarithm) = split_rational(f, x);
    primitive_in(&logarithm, x).filter(|_| logarithm.as_power().is_none())?;
    let only_poles = |rational: &Expr| {
        simple_poles(rational, x)
            .filter(|(whole, _)| whole.is_zero())
            .map(|(_, poles)| poles)
    };
    let (outer, inner) = (
        only_poles(&rational)?,
        only_poles(&derivative(&logarithm, x).ok()?)?,
    );

    let mut found = Vec::new();
    for (c, r) in &outer {
        let distance = ln(x - r);
        found.push(c * &logarithm * &distance);
        for (m, s) in &inner {
            let separation = tidy(&(r - s), Tidy::Constant);
            let integral = if cancels(&separation) {
                pow(&distance, 2) / 2
            } else {
                let [u, complement] =
                    [x - s, r - x].map(|part| tidy(&(part / &separation), Tidy::In(x)));
                &distance * ln(u) + call(Func::Polylog, [Expr::int(2), complement])
            };
            found.extend(
                integral
                    .terms()
                    .iter()
                    .map(|term| tidy(&(-c * m), Tidy::Constant) * term),
            );
        }
    }
    Some(add(found))
}
