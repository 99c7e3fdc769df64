//! Compares families of solutions `a + p*n` that may have different periods.

use axiom_algebra::{checked_call, is_zero};
use axiom_core::{Expr, Func, Number, abs, linear_coefficients};

const MOST_MEMBERS: i64 = 500;

/// The start and the positive step. A lone value is no family: principal solutions alone are a
/// common way to answer, and are neither right nor wrong.
fn as_family(member: &Expr) -> Option<(Expr, Expr)> {
    let [index] = &member.symbols()[..] else {
        return None;
    };
    let (start, step) = linear_coefficients(member, index)?;
    Some((start, abs(step)))
}

/// The members of two lists of families that lie within one common period from 0.
pub fn within_one_period(first: &[Expr], second: &[Expr]) -> Option<[Vec<Expr>; 2]> {
    let [first, second] =
        [first, second].map(|members| members.iter().map(as_family).collect::<Option<Vec<_>>>());
    let (first, second) = (first?, second?);

    let unit = &first.first()?.1;
    let mut common = Number::ONE;
    for (_, step) in first.iter().chain(&second) {
        let ratio = (step / unit).as_number()?.clone();
        common = &common * &ratio / common.gcd(&ratio);
    }
    let period = unit * Expr::from(common);
    Some([members(&first, &period)?, members(&second, &period)?])
}

fn members(families: &[(Expr, Expr)], period: &Expr) -> Option<Vec<Expr>> {
    let mut members = Vec::new();
    for (start, step) in families {
        let first = checked_call(Func::Mod, &[start.clone(), step.clone()]).ok()?;
        let count = (period / step)
            .as_i64()
            .filter(|count| *count < MOST_MEMBERS)?;
        members.extend((0..count).map(|index| &first + step * index));
    }
    Some(members)
}

/// Whether some whole values of the indices, and some values of the free unknowns, make the formulas
/// equal a constant point. `None` unless they can be found one at a time, from linear formulas.
pub fn has_member(
    formulas: &[Expr],
    indices: &[Expr],
    free: &[Expr],
    point: &[Expr],
) -> Option<bool> {
    if formulas.len() != point.len() {
        return Some(false);
    }
    let mut differences: Vec<Expr> = formulas
        .iter()
        .zip(point)
        .map(|(formula, value)| formula - value)
        .collect();
    for symbol in free.iter().chain(indices) {
        if differences
            .iter()
            .all(|difference| difference.is_free_of(symbol))
        {
            continue;
        }
        let value = differences.iter().find_map(|difference| {
            let (constant, slope) = linear_coefficients(difference, symbol)?;
            let is_fixed =
                constant.is_constant() && slope.is_constant() && is_zero(&slope) == Some(false);
            is_fixed.then(|| -constant / slope)
        })?;
        if !is_allowed(symbol, &value, indices.contains(symbol))? {
            return Some(false);
        }
        differences = differences
            .iter()
            .map(|difference| difference.subs(symbol, &value))
            .collect();
    }

    let vanishes = |difference: &Expr| {
        if difference.is_constant() && !difference.is_undefined() {
            is_zero(difference)
        } else {
            None
        }
    };
    Some(
        differences
            .iter()
            .map(vanishes)
            .collect::<Option<Vec<_>>>()?
            .iter()
            .all(|zero| *zero),
    )
}

fn is_allowed(symbol: &Expr, value: &Expr, is_index: bool) -> Option<bool> {
    let part = |function| checked_call(function, std::slice::from_ref(value)).ok();
    if symbol.is_real() && !is_zero(&part(Func::Im)?)? {
        return Some(false);
    }
    if is_index {
        is_zero(&(value - checked_call(Func::Floor, &[part(Func::Re)?]).ok()?))
    } else {
        Some(true)
    }
}
