//! Quadratic Hensel lifting of a factorisation modulo `p`, down a balanced tree.
//!
//! If `f = g*h` and `s*g + t*h = 1` modulo `m`, one Newton step makes both hold modulo `m^2`. So
//! `x^2 + 1 = (x + 2)*(x + 3)` modulo 5 becomes `(x + 7)*(x + 18)` modulo 25.
//!
//! Source: von zur Gathen and Gerhard, Modern Computer Algebra, section 15.4.

use axiom_core::budget;
use rug::Integer;
use rug::ops::Pow;

use crate::{ZPoly, Zp};

/// The coefficients as their least residues that are not negative.
pub(super) fn reduced(poly: &ZPoly, modulus: &Integer) -> ZPoly {
    poly.map(|coefficient| coefficient.clone().modulo(modulus))
}

/// Division by a monic polynomial, modulo an integer.
fn div_rem(dividend: &ZPoly, divisor: &ZPoly, modulus: &Integer) -> (ZPoly, ZPoly) {
    let lower = &divisor.coefficients()[..divisor.degree()];
    let mut rest = dividend.coefficients().to_vec();
    let mut quotient = vec![Integer::new(); rest.len().saturating_sub(lower.len())];
    for offset in (0..quotient.len()).rev() {
        budget::charge(1 + lower.len() as u64 * (1 + modulus.as_limbs().len() as u64) / 8);
        quotient[offset] = rest.pop().expect("longer than the divisor").modulo(modulus);
        for (target, c) in rest[offset..].iter_mut().zip(lower) {
            *target -= &quotient[offset] * c;
        }
    }
    (ZPoly::new(quotient), reduced(&ZPoly::new(rest), modulus))
}

/// Monic factors modulo `p^exponent` of `target`, which is monic, from its coprime monic `factors`
/// modulo p.
pub(super) fn lift(target: &ZPoly, factors: &[Vec<u64>], field: Zp, exponent: u32) -> Vec<ZPoly> {
    if factors.len() == 1 {
        return vec![target.clone()];
    }

    let (left, right) = factors.split_at(factors.len() / 2);
    let [g, h] = [left, right].map(|half| {
        half.iter()
            .fold(vec![1], |product, factor| field.product(&product, factor))
    });
    let s = field.inverse_modulo(&g, &h);
    let t = field
        .div_rem(&field.difference(&[1], &field.product(&s, &g)), &h)
        .0;
    let [mut g, mut h, mut s, mut t] =
        [g, h, s, t].map(|poly| ZPoly::new(poly.into_iter().map(Integer::from).collect()));

    // The exponents to pass through: each is at most twice the one before.
    let ladder: Vec<u32> =
        std::iter::successors(Some(exponent), |&step| (step > 2).then(|| step.div_ceil(2)))
            .collect();
    for &step in ladder.iter().rev() {
        let modulus = Integer::from(field.p).pow(step);
        let error = reduced(&(target - &(&g * &h)), &modulus);
        let (quotient, remainder) = div_rem(&(&s * &error), &h, &modulus);
        g = reduced(&(&(&g + &(&t * &error)) + &(&quotient * &g)), &modulus);
        h = reduced(&(&h + &remainder), &modulus);

        // The last step needs no cofactors.
        if step < exponent {
            let excess = reduced(
                &(&(&(&s * &g) + &(&t * &h)) - &ZPoly::from_words(&[1])),
                &modulus,
            );
            let (quotient, remainder) = div_rem(&(&s * &excess), &h, &modulus);
            s = reduced(&(&s - &remainder), &modulus);
            t = reduced(&(&(&t - &(&t * &excess)) - &(&quotient * &g)), &modulus);
        }
    }

    [
        lift(&g, left, field, exponent),
        lift(&h, right, field, exponent),
    ]
    .concat()
}
