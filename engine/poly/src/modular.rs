//! Arithmetic modulo a prime that fits a word, and dense polynomials over it.

use std::cell::RefCell;

use axiom_core::{Number, budget};
use rug::Integer;

/// The field Z/p for `p` below 2^62. Elements are `u64`s below `p`; polynomials are lists with no
/// trailing zero. What takes no inverse also works modulo a power of a prime.
#[derive(Clone, Copy, Debug)]
pub struct Zp {
    /// The prime.
    pub p: u64,
    bits: u32,
    /// `2^(2*bits)/p`, for Barrett's reduction.
    reciprocal: u64,
    /// `(2^64 - 1)/p`, for reducing any word.
    word_reciprocal: u64,
}

/// With no more bits than this in `p`, a word holds the sum of 2^32 products, so sums are reduced
/// only at the end.
const SMALL_BITS: u32 = 16;

fn wide(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

/// `target += factor*source` with no reduction. Factors of 32 bits let the loop use vectors.
fn add_small_multiple(target: &mut [u64], factor: u64, source: &[u64]) {
    budget::charge(1 + source.len() as u64 / 128);
    for (entry, &value) in target.iter_mut().zip(source) {
        *entry += u64::from(factor as u32) * u64::from(value as u32);
    }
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
            word_reciprocal: u64::MAX / p,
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

    /// The residue of any word.
    #[inline]
    pub fn reduce_word(self, word: u64) -> u64 {
        let rest = word - (wide(word, self.word_reciprocal) >> 64) as u64 * self.p;
        rest.min(rest.wrapping_sub(self.p))
    }

    /// The residue of `high*2^64 + low`, for an element `high`.
    #[inline]
    fn reduce_pair(self, high: u64, low: u64) -> u64 {
        let radix = (self.word_reciprocal * self.p).wrapping_neg();
        self.add(self.mul(high, radix), self.reduce_word(low))
    }

    #[inline]
    fn reduce_signed(self, word: i64) -> u64 {
        let size = self.reduce_word(word.unsigned_abs());
        self.add(if word < 0 { self.p - size } else { size }, 0)
    }

    /// The sum of the products of corresponding elements. It is gathered in three words, and
    /// reduced once.
    #[inline]
    pub fn dot(self, a: &[u64], b: &[u64]) -> u64 {
        let length = a.len().min(b.len());
        let [(a, a_rest), (b, b_rest)] = [a, b].map(|side| side[..length].as_chunks::<8>());
        // So few products cannot overflow two words.
        let few = |a: &[u64], b: &[u64]| a.iter().zip(b).map(|(&a, &b)| wide(a, b)).sum::<u128>();
        let (mut sum, mut carries) = (few(a_rest, b_rest), 0);
        for (a, b) in a.iter().zip(b) {
            let (next, has_carry) = sum.overflowing_add(few(a, b));
            (sum, carries) = (next, carries + u64::from(has_carry));
        }
        let high = match carries {
            0 => self.reduce_word((sum >> 64) as u64),
            _ => self.reduce_pair(self.reduce_word(carries), (sum >> 64) as u64),
        };
        self.reduce_pair(high, sum as u64)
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
            return self.reduce_signed(word);
        }
        let fold = |rest: u64, limb: &_| {
            let both = (u128::from(rest) << (8 * size_of_val(limb))) | u128::from(*limb);
            self.reduce_pair((both >> 64) as u64, both as u64)
        };
        let size = whole.as_limbs().iter().rev().fold(0, fold);
        if whole.is_negative() {
            self.sub(0, size)
        } else {
            size
        }
    }

    /// The residue of a number, which must be whole.
    #[inline]
    pub fn reduce_number(self, whole: &Number) -> u64 {
        whole.to_i64().map_or_else(
            || self.reduce(whole.rational().numer()),
            |word| self.reduce_signed(word),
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

    /// `target += factor*source`. An entry is an element again only after [`Zp::settled`].
    pub(crate) fn accumulate(self, target: &mut [u64], factor: u64, source: &[u64]) {
        if factor == 0 {
            return;
        }
        if self.bits <= SMALL_BITS {
            add_small_multiple(target, factor, source);
        } else {
            self.subtract_multiple(target, self.p - factor, source);
        }
    }

    /// The polynomial of the sums that [`Zp::accumulate`] has left.
    pub(crate) fn settled(self, mut sums: Vec<u64>) -> Vec<u64> {
        if self.bits <= SMALL_BITS {
            for sum in &mut sums {
                *sum = self.reduce_word(*sum);
            }
        }
        trimmed(sums)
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
            self.accumulate(&mut product[offset..], coefficient, b);
        }
        self.settled(product)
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
            let top = self.reduce_word(rest.pop().expect("longer than the divisor"));
            quotient[offset] = self.mul(top, inverse);
            self.accumulate(&mut rest[offset..], self.sub(0, quotient[offset]), lower);
        }
        (quotient, self.settled(rest))
    }

    /// The usual step of Euclid's algorithm, with no inverse: `a` is of one degree more than `b`,
    /// which is not constant. It becomes its remainder times the unit that is returned.
    fn pseudo_remainder(self, a: &mut Vec<u64>, b: &[u64]) -> u64 {
        let degree = b.len() - 1;
        budget::charge(1 + degree as u64 / 48);
        let (leading, top) = (b[degree], a[degree + 1]);
        let scale = self.mul(leading, leading);
        // The quotient, negated, is `slope*x + constant`.
        let slope = self.sub(0, self.mul(leading, top));
        let constant = self.sub(self.mul(top, b[degree - 1]), self.mul(leading, a[degree]));
        a.truncate(degree);

        let mut below = 0;
        if self.bits <= SMALL_BITS {
            for (entry, &own) in a.iter_mut().zip(b) {
                *entry = self.reduce_word(scale * *entry + slope * below + constant * own);
                below = own;
            }
            *a = trimmed(std::mem::take(a));
            return scale;
        }

        // Montgomery's reduction also divides by 2^64. Each of Newton's steps doubles the bits of
        // `1/p` modulo 2^64 that are right, from 3.
        let inverse = (0..5).fold(self.p, |x, _| {
            x.wrapping_mul(2u64.wrapping_sub(self.p.wrapping_mul(x)))
        });
        let reduce = |sum: u128| {
            let multiple = wide((sum as u64).wrapping_mul(inverse), self.p);
            self.sub((sum >> 64) as u64, (multiple >> 64) as u64)
        };
        for (entry, &own) in a.iter_mut().zip(b) {
            *entry = reduce(wide(scale, *entry) + wide(slope, below) + wide(constant, own));
            below = own;
        }
        *a = trimmed(std::mem::take(a));
        reduce(scale.into())
    }

    /// The monic greatest common divisor of two polynomials.
    pub fn gcd(self, a: &[u64], b: &[u64]) -> Vec<u64> {
        let (mut a, mut b) = (a.to_vec(), b.to_vec());
        while let [lower @ .., leading] = &b[..]
            && !lower.is_empty()
        {
            if a.len() == b.len() + 1 {
                self.pseudo_remainder(&mut a, &b);
            } else if b.len() > 24 || a.len() > b.len() + 8 {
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
        let (mut a, mut b, mut product, mut divisor) = (a.to_vec(), b.to_vec(), 1, 1);
        while let Some(&leading) = b.last() {
            let length = a.len();
            if length == b.len() + 1 && b.len() > 1 {
                let unit = self.pseudo_remainder(&mut a, &b);
                divisor = self.mul(divisor, self.pow(unit, b.len() as u64 - 1));
            } else {
                a = self.div_rem(&a, &b).1;
            }
            product = self.mul(product, self.pow(leading, (length - a.len().max(1)) as u64));
            if b.len() == 1 {
                return self.mul(product, self.inverse(divisor));
            }
            if (length - 1) * (b.len() - 1) % 2 == 1 {
                product = self.sub(0, product);
            }
            std::mem::swap(&mut a, &mut b);
        }
        0
    }
}
