//! Polynomials modulo a prime, and the fields GF(p^k) of their remainders.
//!
//! A polynomial is its coefficients from the constant on, with no zero at the end.

use axiom_core::{Error, Expr, Result, add, budget, coefficients, expand, pow};
use axiom_poly::{Zp, factor_modulo};
use rug::Integer;

use crate::factor::{factor, factor_small};
use crate::residue_matrix::residue;

/// The coefficients of a polynomial modulo a prime.
pub type Dense = Vec<u64>;

/// A polynomial in `x` with rational coefficients, modulo the prime.
pub fn dense(field: Zp, polynomial: &Expr, x: &Expr) -> Result<Dense> {
    let all = coefficients(&expand(polynomial), x)
        .ok_or_else(|| Error::bad_argument(format!("{polynomial} is not a polynomial in {x}")))?;
    let reduce = |c| Ok(field.reduce(&residue(c, &Integer::from(field.p))?));
    let mut dense = all.iter().map(reduce).collect::<Result<Dense>>()?;
    while dense.pop_if(|last| *last == 0).is_some() {}
    Ok(dense)
}

/// The polynomial with these coefficients.
pub fn written(dense: &[u64], x: &Expr) -> Expr {
    add(dense
        .iter()
        .zip(0i64..)
        .map(|(&c, degree)| pow(x, degree) * c as i64))
}

/// Whether a polynomial is no constant and has no proper factor.
pub fn is_irreducible(field: Zp, polynomial: &[u64]) -> bool {
    polynomial.len() > 1 && matches!(factor_modulo(field, polynomial)[..], [(_, 1)])
}

/// `[u, v, d]` with `u a + v b = d`, the monic greatest common divisor.
pub fn extended_gcd(field: Zp, a: &[u64], b: &[u64]) -> [Dense; 3] {
    let (mut old, mut new) = ([vec![1], vec![], a.to_vec()], [vec![], vec![1], b.to_vec()]);
    while !new[2].is_empty() {
        let quotient = field.div_rem(&old[2], &new[2]).0;
        let next = [0, 1, 2].map(|k| field.difference(&old[k], &field.product(&quotient, &new[k])));
        old = std::mem::replace(&mut new, next);
    }
    let scale = old[2].last().map_or(1, |&leading| field.inverse(leading));
    old.map(|part| field.scale(&part, scale))
}

/// The remainders by a polynomial. They are a field if it is irreducible.
pub struct Remainders {
    pub field: Zp,
    pub modulus: Dense,
}

impl Remainders {
    /// Fails if the modulus is a constant.
    pub fn new(field: Zp, modulus: Dense) -> Result<Self> {
        if modulus.len() < 2 {
            return Err(Error::bad_argument(
                "the polynomial to reduce by must not be a constant",
            ));
        }
        Ok(Self { field, modulus })
    }

    /// The prime and the degree of the field with `order` elements.
    pub fn prime_and_degree(order: &Integer) -> Result<(Zp, usize)> {
        let factors = if *order > 1 {
            factor(order)?.into_iter().collect()
        } else {
            Vec::new()
        };
        match &factors[..] {
            [(prime, degree)] if let Some(p @ ..0x4000_0000_0000_0000) = prime.to_u64() => {
                Ok((Zp::new(p), *degree as usize))
            }
            [_] => Err(Error::limit(
                "the characteristic of a field must be below 2^62",
            )),
            _ => Err(Error::bad_argument(format!(
                "no field has {order} elements, since that is no power of a prime"
            ))),
        }
    }

    /// The field whose modulus is the first monic irreducible polynomial of this degree, in the
    /// order of their numbers, or the first primitive one.
    pub fn first(field: Zp, degree: usize, is_primitive: bool) -> Result<Self> {
        let mut number = Integer::from(1);
        loop {
            budget::charge(10);
            let mut modulus = digits(field, &number);
            modulus.resize(degree, 0);
            modulus.push(1);
            let ring = Self::new(field, modulus)?;
            if if is_primitive {
                ring.is_primitive()?
            } else {
                is_irreducible(field, &ring.modulus)
            } {
                return Ok(ring);
            }
            number += 1;
        }
    }

    /// The number of remainders.
    pub fn size(&self) -> Integer {
        (1..self.modulus.len()).fold(Integer::from(1), |size, _| size * self.field.p)
    }

    /// Whether the modulus is irreducible, and the powers of `x` are all the remainders but 0.
    pub fn is_primitive(&self) -> Result<bool> {
        if self.modulus[0] == 0 || !is_irreducible(self.field, &self.modulus) {
            return Ok(false);
        }
        let units: Integer = self.size() - 1;
        let primes: Vec<Integer> = match units.to_u64() {
            Some(small) => factor_small(small)
                .into_iter()
                .map(|(prime, _)| prime.into())
                .collect(),
            None => factor(&units)?
                .into_iter()
                .map(|(prime, _)| prime)
                .collect(),
        };
        for prime in primes {
            if self.power(&[0, 1], &(units.clone() / prime))? == [1] {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The remainder of a polynomial.
    pub fn reduce(&self, a: &[u64]) -> Dense {
        self.field.div_rem(a, &self.modulus).1
    }

    /// The remainder of a product.
    pub fn times(&self, a: &[u64], b: &[u64]) -> Dense {
        self.reduce(&self.field.product(a, b))
    }

    /// A power, which may be negative where there is an inverse.
    pub fn power(&self, base: &[u64], exponent: &Integer) -> Result<Dense> {
        let mut base = self.reduce(base);
        if *exponent < 0 {
            let [inverse, _, common] = extended_gcd(self.field, &base, &self.modulus);
            if common != [1] {
                return Err(Error::undefined(
                    "there is no inverse: the element is 0, or shares a factor with the modulus",
                ));
            }
            base = inverse;
        }
        let size = exponent.clone().abs();
        Ok((0..size.significant_bits())
            .rev()
            .fold(vec![1], |power, bit| {
                budget::charge(1);
                let square = self.times(&power, &power);
                if size.get_bit(bit) {
                    self.times(&square, &base)
                } else {
                    square
                }
            }))
    }
}

/// The polynomial whose coefficients are the digits of a number that is not negative, in base `p`.
pub fn digits(field: Zp, number: &Integer) -> Dense {
    let (mut rest, mut digits) = (number.clone(), Dense::new());
    while rest > 0 {
        budget::charge(1 + u64::from(rest.significant_bits()) / 1024);
        digits.push(field.reduce(&rest));
        rest /= field.p;
    }
    digits
}

/// The inverse of [`digits`].
pub fn number(field: Zp, digits: &[u64]) -> Integer {
    digits
        .iter()
        .rev()
        .fold(Integer::new(), |number, &digit| number * field.p + digit)
}
