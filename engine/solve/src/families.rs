//! Compares families of solutions `a + p*n` that may have different periods.

use axiom_algebra::checked_call;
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
