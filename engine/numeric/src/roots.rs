//! Encloses all complex roots of a square-free polynomial whose coefficients are intervals.
//!
//! The Weierstrass (Durand-Kerner) iteration finds them. Each disc of `degree` times its last correction then holds
//! exactly one root if the discs are disjoint (Braess and Hadeler, 1973).

use axiom_core::Number;

use crate::{Complex, Interval};

/// `coefficients` start at the constant term. `None` if the roots could not be told apart at this precision.
pub fn complex_roots(coefficients: &[Complex]) -> Option<Vec<Complex>> {
    let (leading, lower) = coefficients
        .split_last()
        .filter(|(leading, _)| !leading.contains_zero())?;
    let (bits, degree) = (leading.bits(), lower.len());
    let monic: Vec<Complex> = lower
        .iter()
        .map(|coefficient| coefficient / leading)
        .collect();
    let reach = |(index, coefficient): (usize, &Complex)| {
        coefficient.magnitude().root((degree - index) as u32)
    };
    let radius = Interval::point(
        &monic
            .iter()
            .enumerate()
            .map(reach)
            .reduce(|a, b| a.max(&b))?,
    )
    .with_bits(bits);
    let direction = |index: usize| {
        Complex::number(
            bits,
            &Number::ratio(44 * index as i64 + 5, 7 * degree as i64),
        )
        .times_i()
        .exp()
    };
    let mut roots: Vec<Complex> = (0..degree)
        .map(|index| direction(index).scale(&radius).middle())
        .collect();
    let correction = |roots: &[Complex], index: usize| {
        let value = monic
            .iter()
            .rev()
            .fold(Complex::int(bits, 1), |value, coefficient| {
                value * &roots[index] + coefficient
            });
        let others = roots
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != index);
        value
            / others.fold(Complex::int(bits, 1), |product, (_, other)| {
                product * (&roots[index] - other)
            })
    };
    for _ in 0..60 + 10 * degree {
        let mut has_moved = false;
        for index in 0..degree {
            let step = Some(correction(&roots, index)).filter(Complex::is_finite)?;
            has_moved |= step.magnitude()
                > (step.width() << 2u32).max(&(roots[index].magnitude() >> (bits - 2)));
            roots[index] = (&roots[index] - step).middle();
        }
        if !has_moved {
            break;
        }
    }
    let disc =
        |index: usize| roots[index].widen(&(correction(&roots, index) * degree as i64).magnitude());
    let discs: Vec<Complex> = (0..degree).map(disc).collect();
    let meetings = |disc: &Complex| discs.iter().filter(|other| disc.overlaps(other)).count();
    let is_real_polynomial = monic.iter().all(|coefficient| coefficient.real().is_some());
    // A root whose conjugate can be no other root is real.
    let tidy = |disc: &Complex| match is_real_polynomial
        && disc.im.contains_zero()
        && meetings(&disc.conj()) == 1
    {
        true => disc.re.clone().into(),
        false => disc.clone(),
    };
    discs
        .iter()
        .all(|disc| meetings(disc) == 1)
        .then(|| discs.iter().map(tidy).collect())
}
