//! Arithmetic modulo an integer: powers, inverses, square roots, orders, logarithms and the Chinese
//! remainder theorem.

use axiom_core::{Error, Result, budget};
use rug::Integer;
use rustc_hash::FxHashMap;

use crate::factor::{carmichael, factor, totient};
use crate::primes::{multiply_mod, power_mod};

const MAX_BABY_STEPS: u64 = 4_000_000;

/// Refuses a modulus that is not positive.
pub fn require_modulus(modulus: &Integer) -> Result<()> {
    if *modulus > 0 {
        Ok(())
    } else {
        Err(Error::bad_argument(
            "the modulus must be a positive integer",
        ))
    }
}

/// In `0..modulus`. A negative exponent inverts.
pub fn power(base: &Integer, exponent: &Integer, modulus: &Integer) -> Result<Integer> {
    require_modulus(modulus)?;
    let words = u64::from(modulus.significant_bits()).div_ceil(64);
    budget::charge(
        u64::from(exponent.significant_bits()).saturating_mul(words * words.min(48)) / 16,
    );
    base.clone().pow_mod(exponent, modulus).map_err(|_| {
        Error::undefined(format!(
            "there is no inverse: the number shares the factor {} with the modulus",
            base.clone().gcd(modulus)
        ))
    })
}

/// The residue and the modulus that meet both congruences, if they agree.
pub fn combine(
    (a, m): (&Integer, &Integer),
    (b, n): (&Integer, &Integer),
) -> Option<(Integer, Integer)> {
    let (common, inverse, _) = m.clone().extended_gcd(n.clone(), Integer::new());
    let (steps, rest) = Integer::from(b - a).div_rem(common.clone());
    let modulus = m.clone() / common * n;
    (rest == 0).then(|| ((steps * inverse * m + a).modulo(&modulus), modulus))
}

/// Tonelli and Shanks's method, for a prime that fits a word.
pub fn square_root_small(square: u64, prime: u64) -> Option<u64> {
    if prime == 2 || square == 0 {
        return Some(square);
    }
    if power_mod(square, prime / 2, prime) != 1 {
        return None;
    }
    let root = match prime % 4 {
        3 => power_mod(square, prime / 4 + 1, prime),
        _ => {
            let twos = (prime - 1).trailing_zeros();
            let odd = prime >> twos;
            let other = (2..prime).find(|&base| power_mod(base, prime / 2, prime) != 1)?;
            let times = |a, b| multiply_mod(a, b, prime);
            // `root^2 = square*error`, and each round halves the bound on the order of `error`.
            let mut root = power_mod(square, odd.div_ceil(2), prime);
            let (mut error, mut unit) =
                (power_mod(square, odd, prime), power_mod(other, odd, prime));
            for round in (0..twos - 1).rev() {
                if power_mod(error, 1 << round, prime) != 1 {
                    (root, error) = (times(root, unit), times(error, times(unit, unit)));
                }
                unit = times(unit, unit);
            }
            root
        }
    };
    (multiply_mod(root, root, prime) == square).then_some(root)
}

/// Cipolla's method, for an odd prime.
pub fn square_root(square: &Integer, prime: &Integer) -> Option<Integer> {
    match square.jacobi(prime) {
        0 => return Some(Integer::new()),
        -1 => return None,
        _ => {}
    }

    let (shift, unit) = (0u64..)
        .map(|shift| (shift, Integer::from(shift * shift) - square))
        .find(|(_, unit)| unit.jacobi(prime) == -1)?;
    let exponent = Integer::from(prime + 1) / 2u32;
    let step = |(a, b): (Integer, Integer), bit: u32| {
        let (a, b): (Integer, Integer) = (
            (a.clone().square() + b.clone().square() * &unit) % prime,
            a * b * 2 % prime,
        );
        if exponent.get_bit(bit) {
            (
                (a.clone() * shift + &b * &unit) % prime,
                (b * shift + a) % prime,
            )
        } else {
            (a, b)
        }
    };

    Some(
        (0..exponent.significant_bits())
            .rev()
            .fold((Integer::from(1), Integer::new()), step)
            .0
            .modulo(prime),
    )
}

/// The least positive exponent that takes `unit` to 1.
pub fn order(unit: &Integer, modulus: &Integer) -> Result<Integer> {
    power(unit, &Integer::from(-1), modulus)?;
    let mut order = carmichael(&factor(modulus)?);
    for (prime, _) in factor(&order)? {
        while order.is_divisible(&prime)
            && power(unit, &Integer::from(&order / &prime), modulus)? == 1
        {
            order /= &prime;
        }
    }
    Ok(order)
}

/// The least generator of the units.
pub fn primitive_root(modulus: &Integer) -> Result<Integer> {
    require_modulus(modulus)?;
    let factors = factor(modulus)?;
    let size = totient(&factors);
    if size != carmichael(&factors) {
        return Err(Error::undefined("this modulus has no primitive root"));
    }
    let cofactors: Vec<Integer> = factor(&size)?
        .into_iter()
        .map(|(prime, _)| &size / prime)
        .collect();
    let generates = |candidate: &Integer| {
        candidate.clone().gcd(modulus) == 1
            && cofactors
                .iter()
                .all(|cofactor| power(candidate, cofactor, modulus).is_ok_and(|value| value != 1))
    };
    Ok((1u64..)
        .map(Integer::from)
        .find(generates)
        .expect("a cyclic group has a generator"))
}

/// The least `x >= 0` with `base^x = value`, for a unit `base`. Pohlig and Hellman's reduction to
/// prime orders.
pub fn logarithm(value: &Integer, base: &Integer, modulus: &Integer) -> Result<Option<Integer>> {
    let order = order(base, modulus)?;
    let (mut known, mut stride) = (Integer::new(), Integer::from(1));
    for (prime, exponent) in factor(&order)? {
        let generator = power(base, &Integer::from(&order / &prime), modulus)?;
        for _ in 0..exponent {
            let rest = power(base, &-known.clone(), modulus)? * value;
            let target = power(&rest, &(Integer::from(&order / &stride) / &prime), modulus)?;
            let Some(digit) = baby_giant(&target, &generator, &prime, modulus)? else {
                return Ok(None);
            };
            known += &stride * Integer::from(digit);
            stride *= &prime;
        }
    }
    Ok(power(base, &known, modulus)?
        .is_congruent(value, modulus)
        .then_some(known))
}

fn baby_giant(
    target: &Integer,
    generator: &Integer,
    order: &Integer,
    modulus: &Integer,
) -> Result<Option<u64>> {
    let steps = (order.clone().sqrt() + 1u32)
        .to_u64()
        .filter(|steps| *steps <= MAX_BABY_STEPS);
    let steps = steps.ok_or_else(|| {
        Error::limit("the order has too large a prime factor for a discrete logarithm")
    })?;
    let walk = |start: Integer, ratio: Integer| {
        std::iter::successors(Some(start), move |value| {
            Some(Integer::from(value * &ratio) % modulus)
        })
        .zip(0..steps)
        .inspect(|_| budget::charge(2))
    };
    let mut babies = FxHashMap::default();
    for (value, index) in walk(1.into(), generator.clone()) {
        babies.entry(value).or_insert(index);
    }
    let back = power(generator, &-Integer::from(steps), modulus)?;
    Ok(walk(target.clone(), back)
        .find_map(|(value, giant)| Some(giant * steps + babies.get(&value)?)))
}

/// The Fibonacci numbers at `index` and after it, by doubling.
pub fn fibonacci(index: &Integer, modulus: &Integer) -> (Integer, Integer) {
    let step = |(a, b): (Integer, Integer), bit: u32| {
        budget::charge(4);
        let even: Integer = ((b.clone() * 2u32 - &a) * &a).modulo(modulus);
        let odd = (a.square() + b.square()) % modulus;
        if index.get_bit(bit) {
            (odd.clone(), (even + odd) % modulus)
        } else {
            (even, odd)
        }
    };
    (0..index.significant_bits())
        .rev()
        .fold((Integer::new(), Integer::from(1)), step)
}

/// `n!` modulo `modulus`, without forming `n!`.
pub fn factorial(n: &Integer, modulus: &Integer) -> Result<Integer> {
    if n >= modulus {
        return Ok(Integer::new());
    }
    let count = n
        .to_u64()
        .filter(|count| *count <= 2_000_000_000)
        .ok_or_else(|| Error::limit("the factorial has too many factors"))?;
    budget::charge(count / 16);
    Ok(match modulus.to_u64() {
        Some(modulus) => (1..=count)
            .fold(1, |product, factor| multiply_mod(product, factor, modulus))
            .into(),
        None => (1..=count)
            .inspect(|_| budget::charge(1))
            .fold(Integer::from(1), |product, factor| {
                product * factor % modulus
            }),
    })
}

/// The least solution from 0 of congruences, each a residue and a modulus, and their common
/// modulus.
pub fn chinese_remainder(congruences: &[(Integer, Integer)]) -> Result<(Integer, Integer)> {
    let (mut solution, mut common) = (Integer::new(), Integer::from(1));
    for (residue, modulus) in congruences {
        require_modulus(modulus)?;
        budget::charge(4 + u64::from(common.significant_bits()) / 256);
        (solution, common) = combine((&solution, &common), (residue, modulus))
            .ok_or_else(|| Error::undefined("the congruences contradict each other"))?;
    }
    Ok((solution, common))
}
