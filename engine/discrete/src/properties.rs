//! Valuations, membership of the named sequences, and congruences that always hold.

use axiom_core::{Error, Expr, Func, Number, Result, budget, coefficients};
use rug::Integer;

use crate::factor::factor;

/// The exponent of `base`, which is above 1, in a rational number.
pub fn valuation(number: &Number, base: &Integer) -> Result<i64> {
    if number.is_zero() {
        return Err(Error::undefined("every power divides 0"));
    }
    let exponent = |whole: Integer| i64::from(whole.remove_factor(base).1);
    Ok(exponent(number.numerator()) - exponent(number.denominator()))
}

/// The exponent of `base` in `n!`. By Legendre's formula, that of a prime is the sum of the floors
/// of `n/p`, `n/p^2` and so on.
pub fn factorial_valuation(n: &Integer, base: &Integer) -> Result<Integer> {
    let allowed_by = |(prime, exponent): (Integer, u32)| {
        let (mut total, mut quotient) = (Integer::new(), Integer::from(n / &prime));
        while quotient > 0 {
            budget::charge(2);
            total += &quotient;
            quotient /= &prime;
        }
        total / exponent
    };
    Ok(factor(base)?
        .into_iter()
        .map(allowed_by)
        .min()
        .unwrap_or_default())
}

/// Whether `n` is `k*(k + 1)/2` for some `k`.
pub fn is_triangular(n: &Integer) -> bool {
    (n.clone() * 8u32 + 1u32).is_perfect_square()
}

/// Whether a positive `n` is a Fibonacci number: exactly then is `5*n^2 ± 4` a square.
pub fn is_fibonacci(n: &Integer) -> bool {
    let five_squares = n.clone().square() * 5u32;
    (five_squares.clone() + 4u32).is_perfect_square() || (five_squares - 4u32).is_perfect_square()
}

/// The modulus, if `mod(p(n), m) = r` is proved for every integer `n`. A polynomial with whole
/// coefficients repeats its remainders, so one period decides.
pub fn holds_for_every_residue(condition: &Expr, n: &Expr) -> Option<i64> {
    let (Func::Equal, [remainder, rest]) = condition.as_call()? else {
        return None;
    };
    let (Func::Mod, [dividend, modulus]) = remainder.as_call()? else {
        return None;
    };
    let is_whole = |coefficient: &Expr| coefficient.as_number().is_some_and(Number::is_integer);
    if !n.is_integer() || !rest.is_constant() || !coefficients(dividend, n)?.iter().all(is_whole) {
        return None;
    }

    let modulus = modulus
        .as_i64()
        .filter(|modulus| (1..100_000).contains(modulus))?;
    let holds = |value: i64| axiom_algebra::decide(&condition.subs(n, &value.into())) == Some(true);
    (0..modulus).all(holds).then_some(modulus)
}
