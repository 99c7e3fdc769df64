//! Rational powers of rationals, as a rational times powers of primes with exponents between 0 and
//! 1.
//!
//! Distinct products of that form are linearly independent over the rationals (Besicovitch, 1940),
//! so sums of them cancel whenever they are zero. A cofactor too large to split is treated as a
//! prime, which is safe but not unique.

use rug::Integer;

use crate::{Expr, Kind, Number, budget, mul};

const TRIAL_DIVISION_BOUND: u32 = 4096;

pub(super) fn power(base: &Number, exponent: &Number) -> Expr {
    if exponent.is_integer() {
        return whole_power(base, exponent).into();
    }
    let mut factors = Vec::new();
    if base.is_negative() {
        factors.push(root_of_minus_one(exponent));
    }
    for (part, direction) in [(base.numerator().abs(), 1), (base.denominator(), -1)] {
        for (prime, multiplicity) in split(part) {
            let (prime, total) = (Number::from(prime), exponent * (multiplicity * direction));
            let fraction = &total - total.floor();
            factors.push(whole_power(&prime, &total.floor()).into());
            if !fraction.is_zero() {
                factors.push(Expr::raw(Kind::Power([prime.into(), fraction.into()])));
            }
        }
    }
    mul(factors)
}

fn whole_power(base: &Number, exponent: &Number) -> Number {
    match exponent.to_i64() {
        Some(small) => base.pow(small),
        None if base.abs() == 1 => base.pow(i64::from(!exponent.is_even())),
        None => {
            budget::reserve_bits(exponent.abs().to_f64() * base.bits() as f64);
            unreachable!("an exponent past 64 bits is past the size limit")
        }
    }
}

fn root_of_minus_one(exponent: &Number) -> Expr {
    let fraction = exponent - exponent.floor();
    let root = if fraction == Number::HALF {
        Expr::i()
    } else {
        Expr::raw(Kind::Power([Expr::int(-1), fraction.into()]))
    };
    if exponent.floor().is_even() {
        root
    } else {
        -root
    }
}

/// Coprime factors of a positive integer with their multiplicities. All but the last are prime.
pub(super) fn split(mut whole: Integer) -> Vec<(Integer, i64)> {
    let mut found = Vec::new();
    let words = u64::from(whole.significant_bits() / 64);
    for divisor in std::iter::once(2).chain((3..TRIAL_DIVISION_BOUND).step_by(2)) {
        if whole < divisor * divisor {
            break;
        }
        budget::charge(words / 8 + u64::from(divisor % 8 == 1));
        if whole.is_divisible_u(divisor) {
            let divisor = Integer::from(divisor);
            let multiplicity = whole.remove_factor_mut(&divisor);
            found.push((divisor, multiplicity.into()));
        }
    }

    // What is left has no small factor, but may be a power.
    let mut multiplicity = 1;
    let mut degree = 2;
    while whole > 1 && whole.is_perfect_power() {
        loop {
            budget::charge(1 + words);
            let (root, remainder) = whole.clone().root_rem(Integer::new(), degree);
            if remainder == 0 {
                whole = root;
                multiplicity *= i64::from(degree);
                break;
            }
            degree += 1;
        }
    }
    if whole > 1 {
        found.push((whole, multiplicity));
    }
    found
}
