//! Encloses all complex roots of a square-free polynomial whose coefficients are intervals.
//!
//! The Weierstrass (Durand-Kerner) iteration finds them. Each disc of `degree` times its last
//! correction then holds exactly one root if the discs are disjoint (Braess and Hadeler, 1973).
//!
//! The correction of `z_k` is `p(z_k)` over the product of `z_k - z_j` for the other `j`. For
//! `z^2 - 2`, from 1.5 and -1.5, that of 1.5 is `0.25/3`, which leads to 1.4167.

use axiom_core::Number;

use crate::{Complex, Interval};

/// `coefficients` start at the constant term. `None` if the roots could not be told apart at this
/// precision.
pub fn complex_roots(coefficients: &[Complex]) -> Option<Vec<Complex>> {
    let (leading, lower) = coefficients.split_last()?;
    if leading.contains_zero() {
        return None;
    }
    let (bits, degree) = (leading.bits(), lower.len());
    let monic: Vec<Complex> = lower.iter().map(|c| c / leading).collect();

    let mut roots = starting_points(&monic, bits)?;
    for _ in 0..60 + 10 * degree {
        let mut has_moved = false;
        for index in 0..degree {
            let step = correction(&monic, &roots, index, bits);
            if !step.is_finite() {
                return None;
            }
            let noise = (step.width() << 2u32).max(&(roots[index].magnitude() >> (bits - 2)));
            has_moved |= step.magnitude() > noise;
            roots[index] = (&roots[index] - step).middle();
        }
        if !has_moved {
            break;
        }
    }

    let radius =
        |index: usize| (correction(&monic, &roots, index, bits) * degree as i64).magnitude();
    let discs: Vec<_> = (0..degree)
        .map(|index| roots[index].widen(&radius(index)))
        .collect();
    let meetings = |disc: &Complex| discs.iter().filter(|other| disc.overlaps(other)).count();
    if discs.iter().any(|disc| meetings(disc) != 1) {
        return None;
    }

    // A root whose conjugate can be no other root is real.
    let is_real_polynomial = monic.iter().all(|c| c.real().is_some());
    let tidy = |disc: &Complex| {
        if is_real_polynomial && disc.im.contains_zero() && meetings(&disc.conj()) == 1 {
            disc.re.clone().into()
        } else {
            disc.clone()
        }
    };
    Some(discs.iter().map(tidy).collect())
}

/// The real root at this place from the left, counted from 1. `None` unless there is one, and each
/// root is seen to be real or not real.
pub(crate) fn real_root(coefficients: &[Complex], place: i64) -> Option<Complex> {
    let mut roots = complex_roots(coefficients)?;
    roots.retain(|root| root.im.contains_zero());
    if roots.iter().any(|root| root.real().is_none()) {
        return None;
    }
    roots.sort_by(|a, b| a.re.lo.total_cmp(&b.re.lo));
    roots.into_iter().nth(usize::try_from(place - 1).ok()?)
}

/// Points around a circle about as large as the largest root, turned off the real axis.
fn starting_points(monic: &[Complex], bits: u32) -> Option<Vec<Complex>> {
    let degree = monic.len();
    let reach = |(index, c): (usize, &Complex)| c.magnitude().root((degree - index) as u32);
    let largest = monic
        .iter()
        .enumerate()
        .map(reach)
        .reduce(|a, b| a.max(&b))?;
    let radius = Interval::point(&largest).with_bits(bits);

    let point = |index: i64| {
        // 44/7 is about a full turn.
        let angle = Complex::number(bits, &Number::ratio(44 * index + 5, 7 * degree as i64));
        angle.times_i().exp().scale(&radius).middle()
    };
    Some((0..degree as i64).map(point).collect())
}

/// The Weierstrass correction of one root. `monic` leaves out the leading 1.
fn correction(monic: &[Complex], roots: &[Complex], index: usize, bits: u32) -> Complex {
    let root = &roots[index];
    let value = monic
        .iter()
        .rev()
        .fold(Complex::int(bits, 1), |value, c| value * root + c);
    let mut product = Complex::int(bits, 1);
    for other in roots[..index].iter().chain(&roots[index + 1..]) {
        product = product * (root - other);
    }
    value / product
}
