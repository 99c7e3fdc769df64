//! Pollard's rho method, with Brent's cycle search and one gcd for a batch of steps.

use axiom_core::budget;
use rug::Integer;

use crate::primes::multiply_mod;

const BATCH: u64 = 64;

/// Stein's binary method.
pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    if a == 0 || b == 0 {
        return a | b;
    }
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}

/// A proper divisor of an odd composite number.
pub fn split_small(n: u64) -> u64 {
    if n.isqrt().pow(2) == n {
        return n.isqrt();
    }
    let search = |shift: u64| {
        // A small number meets all its cycles within one batch.
        let batch = if n >> 40 == 0 || shift > 3 { 1 } else { BATCH };
        let (mut anchor, mut point, mut product) = (2, 2, 1);
        for step in 1u64.. {
            point = multiply_mod(point, point, n).wrapping_add(shift) % n;
            product = multiply_mod(product, point.abs_diff(anchor), n);
            if step % batch == 0 {
                budget::charge(1 + batch / 8);
                if let divisor @ 2.. = gcd(product, n) {
                    return (divisor < n).then_some(divisor);
                }
            }
            if step.is_power_of_two() {
                anchor = point;
            }
        }
        None
    };
    (1..)
        .find_map(search)
        .expect("some shift separates the factors")
}

/// A proper divisor of `n`, if one is found within `steps` steps.
pub fn split(n: &Integer, steps: u64) -> Option<Integer> {
    let (mut anchor, mut point, mut product) =
        (Integer::from(2), Integer::from(2), Integer::from(1));
    for step in 1..=steps {
        point = (point.square() + 1) % n;
        product = product * Integer::from(&point - &anchor) % n;
        if step % BATCH == 0 {
            budget::charge(BATCH * (2 + u64::from(n.significant_bits() / 256).pow(2)));
            let divisor = product.clone().gcd(n);
            if divisor != 1 {
                return (divisor != *n).then_some(divisor);
            }
        }
        if step.is_power_of_two() {
            anchor = point.clone();
        }
    }
    None
}
