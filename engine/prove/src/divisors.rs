//! An equation in integers that sets a product equal to a number.
//!
//! Each factor must divide the number, so `x^2 - y^2 = 5` splits into `x - y = d, x + y = 5/d` for
//! `d = 1, 5, -1, -5`.

use axiom_algebra::factor_list;
use axiom_core::{Expr, Func, Number, budget, call, expand, mul, pow};
use axiom_solve::{conjuncts, is_equation};

use crate::{Outcome, Reasons, lifted, search};

const LARGEST_PRODUCT: i64 = 1_000_000_000_000;

/// Two factors with whole values, and their product.
type Product = (Expr, Expr, i64);

pub(crate) fn by_divisors(condition: &Expr) -> Option<Outcome> {
    let parts = conjuncts(condition);
    let mut equations = parts.iter().filter(|part| is_equation(part));
    let (equation, (first, second, product)) = equations.find_map(|e| Some((e, as_product(e)?)))?;

    let mut uses_intervals = false;
    for divisor in divisors(product) {
        let values = [(&first, divisor), (&second, product / divisor)];
        let values = values.map(|(factor, value)| call(Func::Equal, [factor, &value.into()]));
        let others = parts.iter().filter(|part| *part != equation);
        match lifted(
            search(&call(Func::And, others.chain(&values))),
            &[],
            condition,
        )? {
            Outcome::Impossible(reasons) => uses_intervals |= reasons.uses_intervals,
            witness => return Some(witness),
        }
    }
    let steps = vec![format!(
        "{first} must divide {product}, and each divisor was tried"
    )];
    Some(Outcome::Impossible(Reasons {
        steps,
        uses_intervals,
    }))
}

fn as_product(equation: &Expr) -> Option<Product> {
    let difference = expand(&(&equation.children()[0] - &equation.children()[1]));
    let constant: &Number = difference.terms()[0].as_number()?;
    let (unit, factors) = factor_list(&(&difference - Expr::from(constant)));
    let ((first, times), others) = factors.split_first()?;
    if others.is_empty()
        || factors
            .iter()
            .any(|(factor, times)| !factor.is_integer() || *times < 1)
    {
        return None;
    }
    let product = (-constant / unit)
        .to_i64()
        .filter(|n| (1..=LARGEST_PRODUCT as u64).contains(&n.unsigned_abs()))?;
    let second = mul(others.iter().map(|(factor, times)| pow(factor, *times)));
    Some((pow(first, *times), second, product))
}

/// The divisors of both signs.
fn divisors(number: i64) -> Vec<i64> {
    let size = number.abs();
    budget::charge(size.isqrt() as u64 / 16);
    let small = (1..=size.isqrt()).filter(|divisor| size % divisor == 0);
    let mut all: Vec<i64> = small.flat_map(|d| [d, size / d, -d, -size / d]).collect();
    all.sort_by_key(|divisor| (divisor.abs(), *divisor < 0));
    all.dedup();
    all
}
