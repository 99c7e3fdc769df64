//! Integer factoring, and the arithmetic functions that come from it.
//!
//! Trial division and Pollard's rho find small factors, elliptic curves find middling ones, and the
//! quadratic sieve splits what is left, up to about 70 digits.

mod curves;
mod rho;
mod sieve;

use std::collections::BTreeMap;

use axiom_core::{Error, Result, budget};
use rug::Integer;
use rug::ops::Pow;

use crate::primes::{self, is_prime};

pub use rho::gcd;

const MAX_SIEVED_BITS: u32 = 235;
const MAX_DIVISORS: u64 = 2_000_000;

/// Primes in ascending order, with their exponents.
pub type Factors = Vec<(Integer, u32)>;

/// The factors of `|n|`.
pub fn factor(n: &Integer) -> Result<Factors> {
    if *n == 0 {
        return Err(Error::undefined("0 has no prime factorization"));
    }
    let mut rest = n.clone().abs();
    if let Some(small) = rest.to_u64() {
        return Ok(factor_small(small)
            .into_iter()
            .map(|(prime, exponent)| (prime.into(), exponent))
            .collect());
    }

    let mut found = BTreeMap::new();
    for prime in primes::up_to(u64::from(rest.significant_bits()).max(1 << 12)) {
        budget::charge(u64::from(rest.significant_bits()) / 2048);
        if rest.is_divisible_u(prime as u32) {
            found.insert(Integer::from(prime), rest.remove_factor_mut(&prime.into()));
        }
    }

    let mut pending = vec![(rest, 1)];
    while let Some((part, multiplicity)) = pending.pop() {
        if let Some(small) = part.to_u64() {
            factor_small(small)
                .into_iter()
                .for_each(|(prime, exponent)| {
                    *found.entry(prime.into()).or_default() += exponent * multiplicity
                });
        } else if let Some((root, degree)) = perfect_power(&part) {
            pending.push((root, multiplicity * degree));
        } else if is_prime(&part)? {
            *found.entry(part).or_default() += multiplicity;
        } else {
            let divisor = split(&part)?;
            pending.extend([(part / &divisor, multiplicity), (divisor, multiplicity)]);
        }
    }
    Ok(found.into_iter().collect())
}

/// The prime factors of a 64-bit number, each with its exponent.
pub fn factor_small(mut n: u64) -> Vec<(u64, u32)> {
    let mut primes = Vec::new();
    let mut divisor = 2;
    while divisor < 256 && divisor * divisor <= n {
        while n.is_multiple_of(divisor) {
            primes.push(divisor);
            n /= divisor;
        }
        divisor += 1 + divisor % 2;
    }
    let mut pending = Vec::from_iter((n > 1).then_some(n));
    while let Some(part) = pending.pop() {
        if primes::is_small_prime(part) {
            primes.push(part);
        } else {
            let divisor = rho::split_small(part);
            pending.extend([divisor, part / divisor]);
        }
    }
    primes.sort_unstable();
    primes
        .chunk_by(|a, b| a == b)
        .map(|run| (run[0], run.len() as u32))
        .collect()
}

fn perfect_power(n: &Integer) -> Option<(Integer, u32)> {
    let root = |degree: u32| {
        Some(n.clone().root_rem(Integer::new(), degree))
            .filter(|(_, rest)| *rest == 0)
            .map(|(root, _)| (root, degree))
    };
    n.is_perfect_power()
        .then(|| (2..n.significant_bits()).find_map(root))
        .flatten()
}

/// A proper divisor of a composite number that is no perfect power.
fn split(n: &Integer) -> Result<Integer> {
    let bits = n.significant_bits();
    // The first bound and the number of curves that suit factors of about 12, 15, 20 and 25 digits.
    let rounds = [
        (400, 10, 120),
        (2_000, 25, 170),
        (11_000, 90, 210),
        (50_000, 300, MAX_SIEVED_BITS),
    ];

    let by_curves = || {
        let mut worthwhile = rounds
            .iter()
            .filter(|(bound, _, least)| bits > *least && (bits < 1000 || *bound < 3000));
        worthwhile.find_map(|(bound, count, _)| curves::split(n, *bound, *count))
    };
    let bounded = || {
        budget::attempt(budget::ELLIPTIC_CURVE_FACTORING, by_curves)
            .ok()
            .flatten()
    };
    let by_sieve = || {
        (bits <= MAX_SIEVED_BITS)
            .then(|| sieve::split(n))
            .flatten()
            .or_else(|| {
                (bits < 128)
                    .then(|| curves::split(n, 11_000, 1000))
                    .flatten()
            })
    };

    rho::split(n, if bits < 80 { 20_000 } else { 4_000 })
        .or_else(bounded)
        .or_else(by_sieve)
        .ok_or_else(|| {
            let digits = n.to_string().len();
            Error::limit(format!(
                "a composite factor of {digits} digits is past what can be split within the limit"
            ))
        })
}

/// The number of positive divisors.
pub fn divisor_count(factors: &Factors) -> Integer {
    factors
        .iter()
        .map(|(_, exponent)| Integer::from(exponent + 1))
        .product()
}

/// In ascending order.
pub fn divisors(factors: &Factors) -> Result<Vec<Integer>> {
    if divisor_count(factors) > MAX_DIVISORS {
        return Err(
            Error::limit(format!("the number has more than {MAX_DIVISORS} divisors"))
                .with_hint("use divisor_count"),
        );
    }
    let mut all = vec![Integer::from(1)];
    for (prime, exponent) in factors {
        for index in 0..all.len() * *exponent as usize {
            budget::charge(1);
            all.push(Integer::from(&all[index] * prime));
        }
    }
    all.sort();
    Ok(all)
}

/// The sum of the divisors, each to a power.
pub fn divisor_sigma(factors: &Factors, power: u32) -> Integer {
    let geometric = |(prime, exponent): &(Integer, u32)| {
        budget::reserve_bits(
            f64::from(prime.significant_bits()) * f64::from(power) * f64::from(exponent + 1),
        );
        let ratio = prime.clone().pow(power);
        (ratio.clone().pow(exponent + 1) - 1) / (ratio - 1)
    };
    if power == 0 {
        divisor_count(factors)
    } else {
        factors.iter().map(geometric).product()
    }
}

/// Euler's totient: how many of `1..=n` are coprime to `n`.
pub fn totient(factors: &Factors) -> Integer {
    factors
        .iter()
        .map(|(prime, exponent)| prime.clone().pow(exponent - 1) * Integer::from(prime - 1))
        .product()
}

/// The least exponent that takes every unit to 1.
pub fn carmichael(factors: &Factors) -> Integer {
    let local = |part: &(Integer, u32)| {
        totient(&vec![part.clone()]) / if part.0 == 2 && part.1 > 2 { 2 } else { 1 }
    };
    factors
        .iter()
        .map(local)
        .fold(Integer::from(1), |all, part: Integer| all.lcm(&part))
}

/// The Möbius function: 0 if a prime is repeated, else -1 to the number of primes.
pub fn mobius(factors: &Factors) -> i64 {
    factors
        .iter()
        .map(|(_, exponent)| if *exponent > 1 { 0 } else { -1 })
        .product()
}
