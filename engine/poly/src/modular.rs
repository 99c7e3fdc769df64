//! Arithmetic modulo a prime that fits a word, dense polynomials over it, and Chinese remaindering.

use std::cell::RefCell;

use axiom_core::{Number, budget};
use rug::Integer;

/// The field Z/p for `p` below 2^62. Elements are `u64`s below `p`; polynomials are lists with no
/// trailing zero.
#[derive(Clone, Copy, Debug)]
pub struct Zp {
    /// The prime.
    pub p: u64,
    bits: u32,
    /// `2^(2*bits)/p`, for Barrett's reduction.
    reciprocal: u64,
}

thread_local! {
    static LARGE_PRIMES: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// Drops the trailing zeros.
pub(crate) fn trimmed(mut coefficients: Vec<u64>) -> Vec<u64> {
    while coefficients.pop_if(|last| *last == 0).is_some() {}
    coefficients
}

/// A repeatable stream of pseudo-random words (SplitMix64).
pub(crate) struct SplitMix(pub u64);

impl SplitMix {
    /// The next word, reduced below `bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) % bound
    }
}

impl Zp {
    /// The field of a prime. Panics unless `p` is at least 2 and below 2^62.
    pub fn new(p: u64) -> Self {
        let bits = u64::BITS - p.leading_zeros();
        assert!(
            (2..=62).contains(&bits),
            "callers keep the prime below 2^62"
        );
        Self {
            p,
            bits,
            reciprocal: ((1u128 << (2 * bits)) / u128::from(p)) as u64,
        }
    }

    /// The primes above 2^61, in order. The probable-prime test has no false positive below 2^64.
    pub fn large() -> impl Iterator<Item = Zp> {
        (0..).map(|index| {
            budget::charge(2);
            Self::new(LARGE_PRIMES.with_borrow_mut(|primes| {
                if primes.len() == index {
                    let next =
                        Integer::from(primes.last().copied().unwrap_or(1 << 61)).next_prime();
                    primes.push(next.to_u64_wrapping());
                }
                primes[index]
            }))
        })
    }

    /// The sum of two elements.
    #[inline]
    pub fn add(self, a: u64, b: u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.p))
    }

    /// The difference of two elements.
    #[inline]
    pub fn sub(self, a: u64, b: u64) -> u64 {
        self.add(a, self.p - b)
    }

    /// The product of two elements, by Barrett's reduction.
    #[inline]
    pub fn mul(self, a: u64, b: u64) -> u64 {
        let product = u128::from(a) * u128::from(b);
        let high = (product >> ((self.bits - 1) & 63)) as u64;
        let quotient =
            ((u128::from(high) * u128::from(self.reciprocal)) >> ((self.bits + 1) & 63)) as u64;
        let rest = (product as u64).wrapping_sub(quotient.wrapping_mul(self.p));
        let rest = rest.min(rest.wrapping_sub(self.p));
        rest.min(rest.wrapping_sub(self.p))
    }

    /// A power of an element, by repeated squaring.
    pub fn pow(self, base: u64, exponent: u64) -> u64 {
        (0..u64::BITS - exponent.leading_zeros())
            .rev()
            .fold(1, |power, bit| {
                let square = self.mul(power, power);
                if exponent >> bit & 1 == 1 {
                    self.mul(square, base)
                } else {
                    square
                }
            })
    }

    /// The inverse of an element that is not zero, by Euclid's algorithm.
    pub fn inverse(self, value: u64) -> u64 {
        let (mut a, mut b, mut s, mut t) = (value as i64, self.p as i64, 1i64, 0i64);
        while b != 0 {
            (a, b, s, t) = (b, a % b, t, s - a / b * t);
        }
        s.rem_euclid(self.p as i64) as u64
    }

    /// The residue of an integer.
    pub fn reduce(self, whole: &Integer) -> u64 {
        if let Some(word) = whole.to_i64() {
            return word.rem_euclid(self.p as i64) as u64;
        }
        let p = u128::from(self.p);
        let fold =
            |rest: u128, limb: &_| ((rest << (8 * size_of_val(limb))) | u128::from(*limb)) % p;
        let size = whole.as_limbs().iter().rev().fold(0, fold) as u64;
        if whole.is_negative() {
            self.sub(0, size)
        } else {
            size
        }
    }

    /// The residue of a number, which must be whole.
    pub fn reduce_number(self, whole: &Number) -> u64 {
        whole.to_i64().map_or_else(
            || self.reduce(whole.rational().numer()),
            |n| n.rem_euclid(self.p as i64) as u64,
        )
    }

    /// `target -= factor*source`, entry by entry. The quotient of `factor` by `p` is found once
    /// (Shoup).
    pub fn subtract_multiple(self, target: &mut [u64], factor: u64, source: &[u64]) {
        budget::charge(1 + source.len() as u64 / 48);
        let scaled = ((u128::from(factor) << 64) / u128::from(self.p)) as u64;
        for (entry, &value) in target.iter_mut().zip(source) {
            let quotient = ((u128::from(scaled) * u128::from(value)) >> 64) as u64;
            let product = factor
                .wrapping_mul(value)
                .wrapping_sub(quotient.wrapping_mul(self.p));
            *entry = self.sub(*entry, product.min(product.wrapping_sub(self.p)));
        }
    }

    /// A polynomial times an element.
    pub fn scale(self, a: &[u64], factor: u64) -> Vec<u64> {
        trimmed(
            a.iter()
                .map(|&coefficient| self.mul(coefficient, factor))
                .collect(),
        )
    }

    /// A polynomial divided by its leading coefficient. Zero stays zero.
    pub fn monic(self, a: &[u64]) -> Vec<u64> {
        a.last()
            .map_or_else(Vec::new, |&leading| self.scale(a, self.inverse(leading)))
    }

    /// The difference of two polynomials.
    pub fn difference(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let at = |list: &[u64], degree: usize| list.get(degree).copied().unwrap_or(0);
        trimmed(
            (0..a.len().max(b.len()))
                .map(|degree| self.sub(at(a, degree), at(b, degree)))
                .collect(),
        )
    }

    /// The product of two polynomials.
    pub fn product(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let mut product = vec![0; a.len() + b.len()];
        for (offset, &coefficient) in a.iter().enumerate() {
            if coefficient != 0 {
                self.subtract_multiple(&mut product[offset..], self.p - coefficient, b);
            }
        }
        trimmed(product)
    }

    /// The quotient and the remainder of two polynomials.
    pub fn div_rem(self, a: &[u64], divisor: &[u64]) -> (Vec<u64>, Vec<u64>) {
        let (&leading, lower) = divisor
            .split_last()
            .expect("callers test for a zero divisor");
        let inverse = if leading == 1 {
            1
        } else {
            self.inverse(leading)
        };

        let mut rest = a.to_vec();
        let mut quotient = vec![0; a.len().saturating_sub(lower.len())];
        for offset in (0..quotient.len()).rev() {
            quotient[offset] = self.mul(rest.pop().expect("longer than the divisor"), inverse);
            if quotient[offset] != 0 {
                self.subtract_multiple(&mut rest[offset..], quotient[offset], lower);
            }
        }
        (quotient, trimmed(rest))
    }

    /// The monic greatest common divisor of two polynomials.
    pub fn gcd(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let (mut a, mut b) = (a.to_vec(), b.to_vec());
        while let [lower @ .., leading] = &b[..]
            && !lower.is_empty()
        {
            if b.len() > 24 || a.len() > b.len() + 8 {
                a = self.div_rem(&a, &b).1;
            }

            // For short polynomials, scaling the dividend is cheaper than an inverse.
            while a.len() >= b.len()
                && let Some(top) = a.pop()
            {
                let offset = a.len() - lower.len();
                for entry in &mut a {
                    *entry = self.mul(*entry, *leading);
                }
                for (entry, &c) in a[offset..].iter_mut().zip(lower) {
                    *entry = self.sub(*entry, self.mul(top, c));
                }
            }
            budget::charge(1 + b.len() as u64 / 8);
            (a, b) = (b, trimmed(a));
        }
        if b.is_empty() {
            self.monic(&a)
        } else {
            vec![1]
        }
    }

    /// The inverse of `a` modulo a polynomial that is coprime to it.
    pub fn inverse_modulo(self, a: &[u64], modulus: &[u64]) -> Vec<u64> {
        let (mut a, mut b, mut s, mut t) = (a.to_vec(), modulus.to_vec(), vec![1], Vec::new());
        while !b.is_empty() {
            let (quotient, remainder) = self.div_rem(&a, &b);
            let following = self.difference(&s, &self.product(&quotient, &t));
            (a, b, s, t) = (b, remainder, t, following);
        }
        self.scale(&s, self.inverse(a[0]))
    }

    /// The value of a polynomial at a point.
    pub fn evaluate(self, a: &[u64], point: u64) -> u64 {
        a.iter().rev().fold(0, |value, &coefficient| {
            self.add(self.mul(value, point), coefficient)
        })
    }

    /// The derivative of a polynomial.
    pub fn derivative(self, a: &[u64]) -> Vec<u64> {
        trimmed(
            a.iter()
                .zip(0..)
                .skip(1)
                .map(|(&coefficient, k)| self.mul(coefficient, k % self.p))
                .collect(),
        )
    }

    /// A power of a polynomial, modulo another.
    pub fn power_modulo(self, base: &[u64], exponent: u64, modulus: &[u64]) -> Vec<u64> {
        let times = |a: &[u64], b: &[u64]| self.div_rem(&self.product(a, b), modulus).1;
        (0..u64::BITS - exponent.leading_zeros())
            .rev()
            .fold(vec![1], |power, bit| {
                let square = times(&power, &power);
                if exponent >> bit & 1 == 1 {
                    times(base, &square)
                } else {
                    square
                }
            })
    }

    /// The resultant of two polynomials, by Euclid's algorithm.
    pub fn resultant(self, a: &[u64], b: &[u64]) -> u64 {
        let (mut a, mut b, mut product) = (a.to_vec(), b.to_vec(), 1);
        while let Some(&leading) = b.last() {
            let remainder = self.div_rem(&a, &b).1;
            product = self.mul(
                product,
                self.pow(leading, (a.len() - remainder.len().max(1)) as u64),
            );
            if b.len() == 1 {
                return product;
            }
            if (a.len() - 1) * (b.len() - 1) % 2 == 1 {
                product = self.sub(0, product);
            }
            (a, b) = (b, remainder);
        }
        0
    }
}

/// Chinese remaindering: the integers of least size that have the given residues modulo every prime
/// so far.
pub struct Remainders {
    /// The integers, centred on zero.
    pub values: Vec<Integer>,
    /// The product of the primes so far.
    pub modulus: Integer,
}

impl Remainders {
    /// `count` integers of which nothing is known yet.
    pub fn new(count: usize) -> Self {
        Self {
            values: vec![Integer::new(); count],
            modulus: 1.into(),
        }
    }

    /// Takes in the residues modulo one more prime, and returns whether any value changed.
    pub fn include(&mut self, field: Zp, residues: &[u64]) -> bool {
        budget::charge(residues.len() as u64 * (1 + self.modulus.as_limbs().len() as u64 / 4));
        let inverse = field.inverse(field.reduce(&self.modulus));
        let mut changed = false;
        for (value, &residue) in self.values.iter_mut().zip(residues) {
            let step = field.mul(field.sub(residue, field.reduce(value)), inverse);
            let excess = if step > field.p / 2 { field.p } else { 0 };
            *value += &self.modulus * (step as i64 - excess as i64);
            changed |= step != 0;
        }
        self.modulus *= field.p;
        changed
    }

    /// Whether the values are so much smaller than the modulus that they are probably final.
    pub fn look_final(&self) -> bool {
        self.values
            .iter()
            .all(|value| value.significant_bits() + 12 < self.modulus.significant_bits())
    }
}
