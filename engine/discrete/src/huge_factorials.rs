//! Factorials too large to hold. They stay as calls of `gamma`, so that their quotients and
//! logarithms can be found.

use axiom_core::{Error, Expr, Func, Number, Result, gamma, mul, pow};

use crate::combinatorics::falling;

const MOST_CANCELLED_FACTORS: i64 = 100_000;

fn huge_argument(expr: &Expr) -> Option<&Number> {
    expr.argument_of(Func::Gamma)?
        .as_number()
        .filter(|number| number.is_integer())
}

/// Writes each such factor of a product in terms of the smallest one near it.
pub fn cancel(product: Expr) -> Expr {
    let mut arguments: Vec<&Number> = product
        .factors()
        .iter()
        .filter_map(|factor| huge_argument(factor.base_and_exponent().0))
        .collect();
    if arguments.len() < 2 {
        return product;
    }
    arguments.sort();

    let reduced = |factor: &Expr| {
        let (base, exponent) = factor.base_and_exponent();
        let argument = huge_argument(base)?;
        let (least, distance) = arguments.iter().find_map(|&least| {
            let distance = (argument - least).to_i64()?;
            (distance <= MOST_CANCELLED_FACTORS).then_some((least, distance))
        })?;
        let steps = falling(&(argument - 1).to_integer()?, distance as u32);
        Some(pow(gamma(least) * Expr::from(steps), exponent))
    };
    mul(product
        .factors()
        .iter()
        .map(|factor| reduced(factor).unwrap_or_else(|| factor.clone())))
}

fn find(expr: &Expr) -> Option<&Number> {
    if matches!(expr.as_call(), Some((Func::Approx, _))) || expr.size() > 100_000 {
        return None;
    }
    huge_argument(expr).or_else(|| expr.children().iter().find_map(find))
}

/// Fails if such a factorial is left in an answer, other than under `evalf`.
pub fn require_absent(expr: &Expr) -> Result<()> {
    let Some(argument) = find(expr) else {
        return Ok(());
    };
    let size = if argument.bits() < 100 {
        (argument - 1).to_string()
    } else {
        "a number of over 30 digits".into()
    };
    Err(Error::limit(format!(
        "the factorial of {size} is past the limit on the size of a number"
    ))
    .with_hint("ask for evalf(log10(n!)), n! mod m, or a quotient of factorials"))
}
