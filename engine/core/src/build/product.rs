//! Canonical products: flat, sorted by base, with the exponents of each base added (valid for
//! principal values).

use smallvec::SmallVec;

use super::sum::{add, scaled};
use crate::{Constant, Expr, Number, budget, pow};

type Factors = SmallVec<[Expr; 8]>;

/// The canonical product. That of no factors is 1.
pub fn mul(factors: impl IntoIterator<Item = Expr>) -> Expr {
    let mut coefficient = Number::ONE;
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
        return mul(merged.chain([coefficient.into()]).collect::<Vec<_>>());
    }

    // Beside infinity, a factor of known sign counts only for that sign.
    if infinite {
        let flips = found.iter().filter(|factor| factor.is_negative()).count() as i64;
        coefficient = Number::from(coefficient.sign() as i64) * Number::MINUS_ONE.pow(flips);
        found.retain(|factor| {
            factor.is(Constant::Infinity) || !(factor.is_positive() || factor.is_negative())
        });
    }

    match found.as_slice() {
        [sum] if sum.is_sum() && coefficient == -1 => add([scaled(coefficient, &found)]),
        _ => scaled(coefficient, &found),
    }
}
