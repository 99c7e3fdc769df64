//! Quadratic Hensel lifting of a factorisation modulo `p`, down a balanced tree.
//!
//! If `f = g*h` and `s*g + t*h = 1` modulo `m`, one Newton step makes both hold modulo `m^2`. So
//! `x^2 + 1 = (x + 2)*(x + 3)` modulo 5 becomes `(x + 7)*(x + 18)` modulo 25. The steps whose
//! modulus fits a word are taken in words.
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

/// Polynomials modulo an integer. Only `reduce` and `div_rem` must give least residues.
trait Residues {
    type Poly;
    fn one(&self) -> Self::Poly;
    fn plus(&self, a: &Self::Poly, b: &Self::Poly) -> Self::Poly;
    fn minus(&self, a: &Self::Poly, b: &Self::Poly) -> Self::Poly;
    fn times(&self, a: &Self::Poly, b: &Self::Poly) -> Self::Poly;
    fn reduce(&self, a: Self::Poly) -> Self::Poly;
    /// The divisor must be monic.
    fn div_rem(&self, a: &Self::Poly, divisor: &Self::Poly) -> (Self::Poly, Self::Poly);
}

impl Residues for Zp {
    type Poly = Vec<u64>;

    fn one(&self) -> Vec<u64> {
        vec![1]
    }

    fn plus(&self, a: &Vec<u64>, b: &Vec<u64>) -> Vec<u64> {
        self.difference(a, &self.difference(&[], b))
    }

    fn minus(&self, a: &Vec<u64>, b: &Vec<u64>) -> Vec<u64> {
        self.difference(a, b)
    }

    fn times(&self, a: &Vec<u64>, b: &Vec<u64>) -> Vec<u64> {
        self.product(a, b)
    }

    fn reduce(&self, a: Vec<u64>) -> Vec<u64> {
        a
    }

    fn div_rem(&self, a: &Vec<u64>, divisor: &Vec<u64>) -> (Vec<u64>, Vec<u64>) {
        Zp::div_rem(*self, a, divisor)
    }
}

impl Residues for Integer {
    type Poly = ZPoly;

    fn one(&self) -> ZPoly {
        ZPoly::from_words(&[1])
    }

    fn plus(&self, a: &ZPoly, b: &ZPoly) -> ZPoly {
        a + b
    }

    fn minus(&self, a: &ZPoly, b: &ZPoly) -> ZPoly {
        a - b
    }

    fn times(&self, a: &ZPoly, b: &ZPoly) -> ZPoly {
        a * b
    }

    fn reduce(&self, a: ZPoly) -> ZPoly {
        reduced(&a, self)
    }

    fn div_rem(&self, a: &ZPoly, divisor: &ZPoly) -> (ZPoly, ZPoly) {
        let lower = &divisor.coefficients()[..divisor.degree()];
        let mut rest = a.coefficients().to_vec();
        let mut quotient = vec![Integer::new(); rest.len().saturating_sub(lower.len())];
        for offset in (0..quotient.len()).rev() {
            budget::charge(1 + lower.len() as u64 * (1 + self.as_limbs().len() as u64) / 8);
            quotient[offset] = rest.pop().expect("longer than the divisor").modulo(self);
            for (target, c) in rest[offset..].iter_mut().zip(lower) {
                *target -= &quotient[offset] * c;
            }
        }
        (ZPoly::new(quotient), reduced(&ZPoly::new(rest), self))
    }
}

/// From `[g, h, s, t]` modulo `m`, the same in a `ring` whose modulus divides `m^2`. The last step
/// needs no cofactors, and leaves them as they are.
fn newton_step<R: Residues>(
    ring: &R,
    target: &R::Poly,
    [g, h, s, t]: [R::Poly; 4],
    is_last: bool,
) -> [R::Poly; 4] {
    let sum_of_products =
        |[a, b, c, d]: [&R::Poly; 4]| ring.plus(&ring.times(a, b), &ring.times(c, d));
    let error = ring.reduce(ring.minus(target, &ring.times(&g, &h)));
    let (quotient, remainder) = ring.div_rem(&ring.times(&s, &error), &h);
    let g = ring.reduce(ring.plus(&g, &sum_of_products([&t, &error, &quotient, &g])));
    let h = ring.reduce(ring.plus(&h, &remainder));
    if is_last {
        return [g, h, s, t];
    }

    let excess = ring.reduce(ring.minus(&sum_of_products([&s, &g, &t, &h]), &ring.one()));
    let (quotient, remainder) = ring.div_rem(&ring.times(&s, &excess), &h);
    let s = ring.reduce(ring.minus(&s, &remainder));
    let t = ring.reduce(ring.minus(&t, &sum_of_products([&t, &excess, &quotient, &g])));
    [g, h, s, t]
}

/// The highest power of `p` for which [`Zp`] can do the arithmetic.
pub(super) fn word_exponent(field: Zp) -> u32 {
    ((1u64 << 62) - 1).ilog(field.p)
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

    // The exponents to pass through: each is at most twice the one before.
    let mut ladder: Vec<u32> =
        std::iter::successors(Some(exponent), |&step| (step > 2).then(|| step.div_ceil(2)))
            .collect();
    let mut words = [g, h, s, t];
    while let Some(step) = ladder.pop_if(|step| *step <= word_exponent(field)) {
        let ring = Zp::new(field.p.pow(step));
        words = newton_step(&ring, &target.reduce(ring), words, step == exponent);
    }
    let mut parts = words.map(|poly| ZPoly::new(poly.into_iter().map(Integer::from).collect()));
    while let Some(step) = ladder.pop() {
        let modulus = Integer::from(field.p).pow(step);
        parts = newton_step(&modulus, target, parts, step == exponent);
    }

    let mut lifted = lift(&parts[0], left, field, exponent);
    lifted.extend(lift(&parts[1], right, field, exponent));
    lifted
}
