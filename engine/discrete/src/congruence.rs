//! The roots of a polynomial modulo an integer: modulo each prime, lifted by Hensel's lemma, then
//! combined.

use axiom_core::{Error, Expr, Number, Result, budget, coefficients};
use rug::Integer;

use crate::factor::factor;
use crate::modular::{combine, power, require_modulus, square_root};
use crate::primes::multiply_mod;

const MAX_SEARCHED_PRIME: u64 = 20_000_000;
const MAX_ROOTS: usize = 200_000;

/// Residues in ascending order, and their modulus.
pub struct Residues {
    pub values: Vec<Integer>,
    pub modulus: Integer,
}

fn too_many() -> Error {
    Error::limit(format!(
        "the congruence has more than {MAX_ROOTS} solutions"
    ))
}

impl Residues {
    /// All integers: the one residue modulo 1.
    pub fn everything() -> Self {
        Self {
            values: vec![Integer::new()],
            modulus: Integer::from(1),
        }
    }

    /// The integers in both sets, by the Chinese remainder theorem.
    pub fn intersect(&self, other: &Residues) -> Result<Residues> {
        budget::charge(3 * (self.values.len() * other.values.len()) as u64);
        let pairs = self
            .values
            .iter()
            .flat_map(|a| other.values.iter().map(move |b| (a, b)));
        let met = pairs.filter_map(|(a, b)| combine((a, &self.modulus), (b, &other.modulus)));
        let mut values: Vec<Integer> = met.map(|(value, _)| value).take(MAX_ROOTS + 1).collect();
        values.sort();
        (values.len() <= MAX_ROOTS)
            .then(|| Residues {
                values,
                modulus: self.modulus.clone().lcm(&other.modulus),
            })
            .ok_or_else(too_many)
    }
}

/// The coefficients, constant first, if they are all rational.
pub fn rational_coefficients(polynomial: &Expr, variable: &Expr) -> Option<Vec<Number>> {
    coefficients(polynomial, variable)?
        .iter()
        .map(|coefficient| axiom_core::expand(coefficient).as_number().cloned())
        .collect()
}

/// Evaluates a polynomial, given from its constant term up, by Horner's rule.
pub fn value_at(polynomial: &[Integer], point: &Integer) -> Integer {
    budget::charge(polynomial.len() as u64);
    polynomial
        .iter()
        .rev()
        .fold(Integer::new(), |value, coefficient| {
            value * point + coefficient
        })
}

/// `polynomial` has its constant first.
pub fn roots(polynomial: &[Integer], modulus: &Integer) -> Result<Residues> {
    require_modulus(modulus)?;
    let derivative: Vec<Integer> = polynomial
        .iter()
        .zip(0u32..)
        .skip(1)
        .map(|(coefficient, degree)| coefficient.clone() * degree)
        .collect();

    let mut all = Residues::everything();
    for (prime, exponent) in factor(modulus)? {
        let mut found = Residues {
            values: roots_modulo_prime(polynomial, &prime)?,
            modulus: prime.clone(),
        };
        for _ in 1..exponent {
            let mut lifted = Vec::new();
            for root in &found.values {
                let line = [
                    value_at(polynomial, root) / &found.modulus,
                    value_at(&derivative, root),
                ];
                lifted.extend(
                    roots_modulo_prime(&line, &prime)?
                        .into_iter()
                        .map(|step| step * &found.modulus + root),
                );
                if lifted.len() > MAX_ROOTS {
                    return Err(too_many());
                }
            }
            found = Residues {
                values: lifted,
                modulus: found.modulus * &prime,
            };
        }
        all = all.intersect(&found)?;
    }
    Ok(all)
}

fn roots_modulo_prime(polynomial: &[Integer], prime: &Integer) -> Result<Vec<Integer>> {
    let mut reduced: Vec<Integer> = polynomial
        .iter()
        .map(|coefficient| coefficient.clone().modulo(prime))
        .collect();
    while reduced.pop_if(|leading| *leading == 0).is_some() {}
    let divide = |top: Integer, bottom: &Integer| {
        Ok((top * power(bottom, &Integer::from(-1), prime)?).modulo(prime))
    };

    match &reduced[..] {
        [] if *prime > MAX_ROOTS => Err(too_many()),
        [_] => Ok(Vec::new()),
        [constant, slope] => Ok(vec![divide(-constant.clone(), slope)?]),
        [c, b, a] if *prime > 2 => {
            let root = square_root(
                &(b.clone().square() - a.clone() * c * 4u32).modulo(prime),
                prime,
            );
            let signed = root.into_iter().flat_map(|root| [-root.clone(), root]);
            let mut found = signed
                .map(|root| divide(root - b, &(a.clone() * 2u32)))
                .collect::<Result<Vec<_>>>()?;
            found.dedup();
            Ok(found)
        }
        _ => {
            let prime = prime.to_u64().filter(|prime| *prime <= MAX_SEARCHED_PRIME);
            let prime = prime.ok_or_else(|| {
                Error::unsolved(
                    "only linear and quadratic congruences are solved modulo so large a prime",
                )
            })?;
            let small: Vec<u64> = reduced.iter().rev().filter_map(Integer::to_u64).collect();
            let is_root = |point: &u64| {
                budget::charge(small.len() as u64 / 8);
                small.iter().fold(0, |value, coefficient| {
                    (multiply_mod(value, *point, prime) + coefficient) % prime
                }) == 0
            };
            Ok((0..prime).filter(is_root).map(Integer::from).collect())
        }
    }
}
