//! Canonical products: flat, sorted by base, with the exponents of each base added (valid for
//! principal values).

use smallvec::SmallVec;

use super::sum::{add, difference, scaled};
use crate::{Constant, Expr, Kind, Number, budget, pow};

type Factors = SmallVec<[Expr; 8]>;

/// The canonical product. That of no factors is 1.
pub fn mul(factors: impl IntoIterator<Item = Expr>) -> Expr {
    scaled_product(Number::ONE, factors)
}

/// The canonical product of a number and the factors.
pub fn scaled_product(mut coefficient: Number, factors: impl IntoIterator<Item = Expr>) -> Expr {
    let mut found = Factors::new();
    for factor in factors {
        if factor.is_undefined() {
            return factor;
        }
        let (number, others) = factor.coefficient_and_factors();
        if !number.is_one() {
            coefficient = coefficient * number;
        }
        found.extend(others.iter().cloned());
    }
    collect(coefficient, found)
}

/// `number*expr`. The factors of `expr` are canonical already, so only its coefficient changes.
pub(super) fn multiple(number: &Number, expr: &Expr) -> Expr {
    if number.is_zero() || expr.has_infinity() || expr.is_undefined() {
        return scaled_product(number.clone(), [expr.clone()]);
    }
    let (own, factors) = expr.coefficient_and_factors();
    with_coefficient(number * own, factors)
}

/// The product of some of the factors of a canonical product, in their order.
pub(crate) fn of_sorted(factors: Vec<Expr>) -> Expr {
    match &factors[..] {
        [] => Expr::one(),
        [only] => only.clone(),
        [number, _] if *number == -1 => with_coefficient(Number::MINUS_ONE, &factors[1..]),
        _ => Expr::raw(Kind::Product(factors)),
    }
}

/// The negative of a sum is a sum.
fn with_coefficient(coefficient: Number, factors: &[Expr]) -> Expr {
    match factors {
        [sum] if sum.is_sum() && coefficient == -1 => difference(&Expr::zero(), sum),
        _ => scaled(coefficient, factors),
    }
}

fn base(factor: &Expr) -> &Expr {
    factor.as_power().map_or(factor, |(base, _)| base)
}

fn collect(mut coefficient: Number, mut found: Factors) -> Expr {
    budget::charge(1 + found.len() as u64);
    let infinite = found.iter().any(|factor| factor.is(Constant::Infinity));
    if coefficient.is_zero() {
        return if infinite {
            Expr::undefined("zero times infinity has no value")
        } else {
            Expr::zero()
        };
    }

    found.sort_by(|a, b| base(a).cmp(base(b)));
    if found
        .windows(2)
        .any(|pair| base(&pair[0]) == base(&pair[1]))
    {
        // A merged power may be a number, a product or a power of another base, so the whole is
        // collected again.
        let merged = found
            .chunk_by(|a, b| base(a) == base(b))
            .map(|like| match like {
                [only] => only.clone(),
                _ => pow(
                    base(&like[0]),
                    add(like.iter().map(|factor| factor.base_and_exponent().1)),
                ),
            });
        return scaled_product(coefficient, merged.collect::<Vec<_>>());
    }

    // Beside infinity, a factor of known sign counts only for that sign.
    if infinite {
        let flips = found.iter().filter(|factor| factor.is_negative()).count() as i64;
        coefficient = Number::from(coefficient.sign() as i64) * Number::MINUS_ONE.pow(flips);
        found.retain(|factor| {
            factor.is(Constant::Infinity) || !(factor.is_positive() || factor.is_negative())
        });
    }

    with_coefficient(coefficient, &found)
}
