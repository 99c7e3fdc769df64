//! Primality, and finding and counting primes.
//!
//! Below 3.3e24 the strong test to the first 13 prime bases is a proof (Sorenson and Webster,
//! 2017). Above, Mersenne numbers get the Lucas-Lehmer proof and others the Baillie-PSW test, to
//! which no exception is known.

use axiom_core::{Error, Result, budget, notes};
use rug::Integer;
use rug::integer::IsPrime;

const BASES: [u64; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
const PROVED_BELOW: u128 = 3_317_044_064_679_887_385_961_981;
/// GMP cannot be interrupted, and one test of this size takes seconds.
const MAX_TESTED_BITS: u32 = 20_000;
const MAX_COUNTED: u64 = 10_000_000_000_000;

/// `a*b` modulo `modulus`, without overflow.
pub fn multiply_mod(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

/// `base^exponent` modulo `modulus`, by repeated squaring.
pub fn power_mod(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let mut result = 1 % modulus;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = multiply_mod(result, base, modulus);
        }
        base = multiply_mod(base, base, modulus);
        exponent >>= 1;
    }
    result
}

/// Whether a 64-bit number is prime.
pub fn is_small_prime(n: u64) -> bool {
    if let Some(divisor) = BASES.into_iter().find(|base| n.is_multiple_of(*base)) {
        return n == divisor;
    }
    if n < 43 * 43 {
        return n > 1;
    }
    let twos = (n - 1).trailing_zeros();
    let passes = |base: &u64| {
        let first = power_mod(*base, (n - 1) >> twos, n);
        let mut squares = std::iter::successors(Some(first), |x| Some(multiply_mod(*x, *x, n)))
            .take(twos as usize);
        first == 1 || squares.any(|square| square == n - 1)
    };
    // Jaeschke, 1993.
    let bases: &[u64] = if n < 4_759_123_141 {
        &[2, 7, 61]
    } else {
        &BASES[..12]
    };
    bases.iter().all(passes)
}

/// Whether an integer is prime. No negative number is.
pub fn is_prime(n: &Integer) -> Result<bool> {
    if *n < 0 || n.to_u64().is_some() {
        return Ok(n.to_u64().is_some_and(is_small_prime));
    }

    let bits = n.significant_bits();
    let trial = if bits > MAX_TESTED_BITS { 10_000 } else { 100 };
    if up_to(trial)
        .into_iter()
        .any(|prime| n.is_divisible_u(prime as u32))
    {
        return Ok(false);
    }

    if n.count_ones() == Some(bits) {
        return Ok(is_small_prime(bits.into()) && lucas_lehmer(n, bits));
    }
    if bits > MAX_TESTED_BITS {
        return Err(Error::limit(format!(
            "a primality test is limited to numbers of {MAX_TESTED_BITS} bits"
        )));
    }

    budget::charge(20 + u64::from(bits / 64).pow(3) / 4);
    if *n < PROVED_BELOW {
        return Ok(BASES
            .into_iter()
            .all(|base| is_strong_probable_prime(n, base)));
    }
    let is_probable = n.is_probably_prime(25) != IsPrime::No;
    if is_probable {
        notes::warn(
            "primality above 3.3e24 is probable, not proved: it rests on the Baillie-PSW test",
        );
    }
    Ok(is_probable)
}

fn is_strong_probable_prime(n: &Integer, base: u64) -> bool {
    let last = Integer::from(n - 1);
    let twos = last.find_one(0).unwrap_or(0);
    let first = Integer::from(base)
        .pow_mod(&Integer::from(&last >> twos), n)
        .expect("the exponent is positive");
    first == 1
        || std::iter::successors(Some(first), |x| Some(x.clone().square() % n))
            .take(twos as usize)
            .any(|x| x == last)
}

fn lucas_lehmer(mersenne: &Integer, exponent: u32) -> bool {
    let step = |term: Integer, _| {
        budget::charge(u64::from(exponent) / 64);
        let square: Integer = term.square() + mersenne - 2;
        (Integer::from(&square >> exponent) + square.keep_bits(exponent)) % mersenne
    };
    (2..exponent).fold(Integer::from(4), step) == 0
}

/// The sieve of Eratosthenes.
pub fn up_to(limit: u64) -> Vec<u64> {
    budget::charge(limit / 32);
    let mut is_composite = vec![false; (limit as usize).div_ceil(2)];
    for prime in (3..=limit.isqrt() as usize).step_by(2) {
        if !is_composite[prime / 2] {
            (prime * prime / 2..is_composite.len())
                .step_by(prime)
                .for_each(|index| is_composite[index] = true);
        }
    }
    let odd = (1..is_composite.len())
        .filter(|index| !is_composite[*index])
        .map(|index| 2 * index as u64 + 1);
    (limit >= 2).then_some(2).into_iter().chain(odd).collect()
}

/// The nearest prime strictly above `n` if `step` is 1, or below it if `step` is -1.
pub fn neighbour(n: &Integer, step: i32) -> Result<Integer> {
    if step < 0 && *n <= 2 {
        return Err(Error::undefined("there is no prime below 2"));
    }
    if n.significant_bits() > MAX_TESTED_BITS / 2 && *n > 0 {
        return Err(Error::limit(format!(
            "a search for primes is limited to {} bits",
            MAX_TESTED_BITS / 2
        )));
    }
    let mut candidate = n.clone().max(Integer::from(1)) + step;
    while !is_prime(&candidate)? {
        candidate += step;
    }
    Ok(candidate)
}

/// The number of primes up to `limit`, by Legendre's recurrence over the values of `limit/k`.
pub fn count(limit: u64) -> Result<u64> {
    if limit > MAX_COUNTED {
        return Err(Error::limit(format!(
            "primes are counted up to {MAX_COUNTED} at most"
        )));
    }
    if limit < 2 {
        return Ok(0);
    }
    let root = limit.isqrt();
    let mut small: Vec<u64> = (0..=root).map(|value| value.saturating_sub(1)).collect();
    let mut large: Vec<u64> = (0..=root).map(|k| limit / k.max(1) - 1).collect();
    for (smaller, prime) in (0..).zip(up_to(root)) {
        let reach = root.min(limit / (prime * prime));
        budget::charge(1 + reach / 16);
        for k in 1..=reach {
            let below = if k * prime <= root {
                large[(k * prime) as usize]
            } else {
                small[(limit / (k * prime)) as usize]
            };
            large[k as usize] -= below - smaller;
        }
        for value in (prime * prime..=root).rev() {
            small[value as usize] -= small[(value / prime) as usize] - smaller;
        }
    }
    Ok(large[1])
}

/// The prime at a position counted from 1.
pub fn nth(position: u64) -> Result<u64> {
    if position == 0 {
        return Err(Error::bad_argument("primes are counted from 1"));
    }
    // The estimate only chooses where to start; the walk from there is exact.
    let (n, log) = (position as f64, (position.max(3) as f64).ln());
    let mut candidate = (n * (log + log.ln() - 1.0 + (log.ln() - 2.0) / log)).max(2.0) as u64;
    let mut below = count(candidate)?;
    while below >= position {
        budget::charge(2);
        below -= u64::from(is_small_prime(candidate));
        candidate -= 1;
    }
    while below < position {
        budget::charge(2);
        candidate += 1;
        below += u64::from(is_small_prime(candidate));
    }
    Ok(candidate)
}
