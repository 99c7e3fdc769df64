//! Dense polynomials in one variable over Z.

use std::ops::{Add, Mul, Sub};

use axiom_core::{Number, budget};
use rug::integer::Order;
use rug::ops::Pow;
use rug::{Assign, Integer};

use crate::modular::trimmed;
use crate::{Poly, Remainders, Zp};

/// From this length on, one product of long integers beats the schoolbook method.
const KRONECKER_LENGTH: usize = 16;

/// A polynomial in one variable with integer coefficients.
///
/// Invariant: the last coefficient is not zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ZPoly(Vec<Integer>);

impl ZPoly {
    /// From coefficients, the constant term first.
    pub fn new(mut coefficients: Vec<Integer>) -> Self {
        budget::charge(1 + coefficients.len() as u64 / 2);
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        Self(coefficients)
    }

    /// From small coefficients, the constant term first.
    pub fn from_words(coefficients: &[i64]) -> Self {
        Self::new(
            coefficients
                .iter()
                .map(|&coefficient| coefficient.into())
                .collect(),
        )
    }

    /// The primitive polynomial with the same roots.
    pub fn from_rational(poly: &Poly<Number>) -> Self {
        let unit = poly
            .coefficients()
            .iter()
            .fold(Number::ZERO, |unit, coefficient| unit.gcd(coefficient));
        Self::new(
            poly.coefficients()
                .iter()
                .map(|coefficient| (coefficient / &unit).numerator())
                .collect(),
        )
        .primitive()
    }

    /// The same polynomial over the rationals.
    pub fn to_rational(&self) -> Poly<Number> {
        Poly::new(
            self.0
                .iter()
                .map(|coefficient| coefficient.clone().into())
                .collect(),
        )
    }

    /// The coefficients, the constant term first. The zero polynomial has none.
    pub fn coefficients(&self) -> &[Integer] {
        &self.0
    }

    /// The degree, which is taken as 0 for the zero polynomial.
    pub fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    /// Whether this is the zero polynomial.
    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The coefficient of the highest power.
    pub fn leading(&self) -> &Integer {
        static ZERO: Integer = Integer::ZERO;
        self.0.last().unwrap_or(&ZERO)
    }

    /// The bits in the largest coefficient.
    pub fn bits(&self) -> u32 {
        self.0
            .iter()
            .map(Integer::significant_bits)
            .max()
            .unwrap_or(0)
    }

    /// An upper bound on the base-2 logarithm of the Euclidean norm.
    pub fn norm_bits(&self) -> u32 {
        self.0
            .iter()
            .map(|c| c.clone().square())
            .sum::<Integer>()
            .significant_bits()
            .div_ceil(2)
    }

    /// Applies `change` to each coefficient.
    pub fn map(&self, change: impl FnMut(&Integer) -> Integer) -> Self {
        Self::new(self.0.iter().map(change).collect())
    }

    /// The gcd of the coefficients, with the sign of the leading one.
    pub fn content(&self) -> Integer {
        self.0.iter().fold(Integer::new(), Integer::gcd) * self.leading().cmp0() as i32
    }

    /// Divides by the content, which leaves the leading coefficient positive.
    pub fn primitive(&self) -> Self {
        let content = self.content();
        if content == 1 {
            return self.clone();
        }
        self.map(|coefficient| coefficient.div_exact_ref(&content).into())
    }

    /// The derivative in the variable.
    pub fn derivative(&self) -> Self {
        Self::new(
            self.0
                .iter()
                .zip(0u32..)
                .skip(1)
                .map(|(coefficient, k)| (coefficient * k).into())
                .collect(),
        )
    }

    /// `self(x^step)`.
    pub fn inflate(&self, step: usize) -> Self {
        let mut coefficients = vec![Integer::new(); self.degree() * step + 1];
        for (target, source) in coefficients.iter_mut().step_by(step).zip(&self.0) {
            target.assign(source);
        }
        Self::new(coefficients)
    }

    /// The sign of the value at a rational point.
    pub fn sign_at(&self, point: &Number) -> std::cmp::Ordering {
        self.cleared_value(&point.numerator(), &point.denominator())
            .cmp0()
    }

    /// The value at `top/bottom`, times `bottom` to the degree.
    pub(crate) fn cleared_value(&self, top: &Integer, bottom: &Integer) -> Integer {
        let length = self.0.len() as u64;
        let words = 1 + top.as_limbs().len().max(bottom.as_limbs().len()) as u64;
        budget::charge(length * (1 + length * words * words.min(64) / 100));
        let (mut value, mut scale) = (Integer::new(), Integer::from(1));
        for coefficient in self.0.iter().rev() {
            value *= top;
            value += coefficient * &scale;
            scale *= bottom;
        }
        value
    }

    /// The image modulo a prime.
    pub fn reduce(&self, field: Zp) -> Vec<u64> {
        trimmed(
            self.0
                .iter()
                .map(|coefficient| field.reduce(coefficient))
                .collect(),
        )
    }

    /// The quotient, if the division leaves no remainder.
    pub fn divide(&self, divisor: &Self) -> Option<Self> {
        let (leading, lower) = divisor
            .0
            .split_last()
            .expect("callers test for a zero divisor");
        let mut rest = self.0.clone();
        let mut quotient = vec![Integer::new(); rest.len().saturating_sub(lower.len())];

        // Mignotte's bound on a factor stops a failing division before its numbers swell.
        let limit = self.bits() + 2 * self.0.len() as u32;
        for offset in (0..quotient.len()).rev() {
            let top = rest.pop().filter(|top| top.is_divisible(leading))?;
            let factor = top.div_exact(leading);
            if factor.significant_bits() > limit {
                return None;
            }
            if !factor.is_zero() {
                budget::charge(1 + lower.len() as u64 * (1 + factor.as_limbs().len() as u64) / 8);
                for (target, c) in rest[offset..].iter_mut().zip(lower) {
                    *target -= &factor * c;
                }
            }
            quotient[offset] = factor;
        }

        rest.iter()
            .all(Integer::is_zero)
            .then(|| Self::new(quotient))
    }

    /// The greatest common divisor, with a positive leading coefficient. Images modulo primes are
    /// combined until the result divides both.
    pub fn gcd(&self, other: &Self) -> Self {
        let content = self.content().gcd(&other.content());
        let primitive = match (self.is_zero(), other.is_zero()) {
            (true, _) => other.primitive(),
            (_, true) => self.primitive(),
            _ => self.primitive_gcd(other),
        };
        primitive.map(|coefficient| (coefficient * &content).into())
    }

    fn primitive_gcd(&self, other: &Self) -> Self {
        let leading = self.leading().clone().gcd(other.leading());
        let mut lifted = Remainders::new(self.0.len() + 1);
        for field in Zp::large().filter(|field| field.reduce(&leading) != 0) {
            let image = field.gcd(&self.reduce(field), &other.reduce(field));

            // An unlucky prime gives an image of too high a degree.
            if image.len() == 1 {
                break;
            } else if image.len() < lifted.values.len() {
                lifted = Remainders::new(image.len());
            } else if image.len() > lifted.values.len() {
                continue;
            }

            lifted.include(field, &field.scale(&image, field.reduce(&leading)));
            if lifted.look_final() {
                let candidate = Self::new(lifted.values.clone()).primitive();
                if self.divide(&candidate).is_some() && other.divide(&candidate).is_some() {
                    return candidate;
                }
            }
        }
        Self::from_words(&[1])
    }

    /// Primitive, coprime parts of positive degree with their multiplicities. Source: Yun, SYMSAC
    /// 1976.
    pub fn square_free(&self) -> Vec<(Self, u32)> {
        let mut parts = Vec::new();
        let mut rest = self.primitive();
        match &rest.0[..] {
            [_, _] => return vec![(rest, 1)],
            [c, b, a] if b.clone().square() != Integer::from(a * c) * 4u32 => {
                return vec![(rest, 1)];
            }
            _ => {}
        }

        // Most input is square-free, which one image proves.
        let field = Zp::large().next().expect("primes do not end");
        let image = rest.reduce(field);
        if rest.degree() > 0
            && image.len() > rest.degree()
            && field.gcd(&image, &field.derivative(&image)).len() == 1
        {
            return vec![(rest, 1)];
        }

        let mut slope = rest.derivative();
        for multiplicity in 0.. {
            if rest.degree() == 0 {
                break;
            }
            let common = rest.gcd(&slope);
            rest = rest.divide(&common).expect("a gcd divides");
            slope = &slope.divide(&common).expect("a gcd divides") - &rest.derivative();
            if multiplicity > 0 && common.degree() > 0 {
                parts.push((common, multiplicity));
            }
        }
        parts
    }

    /// The resultant, from its images modulo enough primes to pass Hadamard's bound.
    pub fn resultant(&self, other: &Self) -> Integer {
        if self.is_zero() || other.is_zero() {
            return Integer::new();
        }
        let bound = f64::from(self.norm_bits()) * other.degree() as f64
            + f64::from(other.norm_bits()) * self.degree() as f64;
        budget::reserve_bits(bound);
        if self.degree() == 0 || other.degree() == 0 {
            return self.leading().clone().pow(other.degree() as u32)
                * other.leading().clone().pow(self.degree() as u32);
        }

        let mut lifted = Remainders::new(1);
        for field in Zp::large()
            .filter(|field| field.reduce(self.leading()) != 0 && field.reduce(other.leading()) != 0)
        {
            lifted.include(
                field,
                &[field.resultant(&self.reduce(field), &other.reduce(field))],
            );
            if lifted.modulus.significant_bits() > bound as u32 + 2 {
                break;
            }
        }
        lifted.values.remove(0)
    }

    /// The value at `2^(64*words)`, where every coefficient is smaller than that.
    fn packed(&self, words: usize) -> Integer {
        let mut parts = [
            vec![0u64; self.0.len() * words],
            vec![0u64; self.0.len() * words],
        ];
        for (index, coefficient) in self.0.iter().enumerate() {
            let part = &mut parts[usize::from(coefficient.is_negative())];
            coefficient.write_digits(&mut part[index * words..][..words], Order::Lsf);
        }
        Integer::from_digits(&parts[0], Order::Lsf) - Integer::from_digits(&parts[1], Order::Lsf)
    }

    /// Kronecker substitution: the product is read from the digits of one product of integers.
    fn long_product(&self, other: &Self) -> Self {
        let words = (self.bits() + other.bits() + self.0.len().ilog2() + 2).div_ceil(64) as usize;
        let length = self.0.len() + other.0.len() - 1;
        budget::reserve_bits((64 * words * length) as f64);
        let product = self.packed(words) * other.packed(words);
        let mut digits = vec![0u64; length * words];
        product.write_digits(&mut digits, Order::Lsf);

        // A digit in the upper half stands for a negative coefficient, which borrowed from the
        // next.
        let base = Integer::from(1) << (64 * words as u32);
        let mut carry = false;
        let coefficients = digits.chunks(words).map(|chunk| {
            let mut value = Integer::from_digits(chunk, Order::Lsf) + u32::from(carry);
            carry = value.significant_bits() >= 64 * words as u32;
            if carry {
                value -= &base;
            }
            if product.is_negative() { -value } else { value }
        });
        Self::new(coefficients.collect())
    }

    fn combined(&self, other: &Self, sign: i32) -> Self {
        let mut sum = self.0.clone();
        sum.resize(sum.len().max(other.0.len()), Integer::new());
        for (target, source) in sum.iter_mut().zip(&other.0) {
            *target += source * sign;
        }
        Self::new(sum)
    }
}

impl Add for &ZPoly {
    type Output = ZPoly;
    fn add(self, other: &ZPoly) -> ZPoly {
        self.combined(other, 1)
    }
}

impl Sub for &ZPoly {
    type Output = ZPoly;
    fn sub(self, other: &ZPoly) -> ZPoly {
        self.combined(other, -1)
    }
}

impl Mul for &ZPoly {
    type Output = ZPoly;
    fn mul(self, other: &ZPoly) -> ZPoly {
        if self.0.len().min(other.0.len()) >= KRONECKER_LENGTH {
            return self.long_product(other);
        }
        budget::reserve_bits(f64::from(self.bits() + other.bits()));
        let mut product = vec![Integer::new(); self.0.len() + other.0.len()];
        for (offset, a) in self.0.iter().enumerate() {
            budget::charge(other.0.len() as u64 * (1 + a.as_limbs().len() as u64) / 8);
            for (target, b) in product[offset..].iter_mut().zip(&other.0) {
                *target += a * b;
            }
        }
        ZPoly::new(product)
    }
}
