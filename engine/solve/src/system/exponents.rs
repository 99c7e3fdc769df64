//! Systems in which some of the equations fix the exponents of the others.
//!
//! A power whose exponent varies has no negative base. But in `x^y = 4` and `y = 2` the exponent
//! does not vary: each of its values is put in first, and `x^2 = 4` keeps both roots.

use axiom_algebra::{Domain, Over, is_nonnegative};
use axiom_core::{Expr, Func, Result, call, notes};

use super::{Found, assign, solve_system, solve_system_fully, sort_points};
use crate::truth::{conjuncts, is_equation};

/// The real solutions. `None` unless a base may be negative, and the equations without such a
/// power leave its exponent finitely many values.
pub(crate) fn by_exponents(
    condition: &Expr,
    domain: &Domain,
    unknowns: &[Expr],
) -> Option<Result<Found>> {
    let varies = |expr: &Expr| unknowns.iter().any(|unknown| expr.contains(unknown));
    let is_varying_power = |node: &Expr| {
        node.as_power().is_some_and(|(base, exponent)| {
            varies(base) && varies(exponent) && !exponent.is_integer() && !is_nonnegative(base)
        })
    };
    let powers = condition.find_all(is_varying_power);
    if powers.is_empty() {
        return None;
    }

    let is_plain = |part: &&Expr| is_equation(part) && !part.any(&is_varying_power);
    let plain = call(Func::And, conjuncts(condition).iter().filter(is_plain));
    let mut fixed = unknowns.to_vec();
    fixed.retain(|unknown| plain.contains(unknown));
    let is_fixed = |power: &Expr| {
        let exponent = power.base_and_exponent().1;
        exponent
            .symbols()
            .iter()
            .all(|symbol| fixed.contains(symbol))
    };
    if !powers.iter().all(is_fixed) {
        return None;
    }
    let cases = notes::tentatively(|| {
        let cases = solve_system(&plain, &fixed, Over::Reals).ok()?;
        cases
            .iter()
            .flatten()
            .all(Expr::is_constant)
            .then_some(cases)
    })?;

    let needs = domain.defined.iter().chain(&domain.always_real);
    let whole = call(
        Func::And,
        needs.filter(|need| varies(need)).chain([condition]),
    );
    Some(in_each_case(&whole, unknowns, &fixed, &cases))
}

fn in_each_case(
    condition: &Expr,
    unknowns: &[Expr],
    fixed: &[Expr],
    cases: &[Vec<Expr>],
) -> Result<Found> {
    let mut all = Found {
        points: Vec::new(),
        omits_complex: false,
    };
    for case in cases {
        let values = assign(fixed, case);
        let given = condition.subs_all(&values);
        if given.is_undefined() {
            continue;
        }
        let equations = values
            .iter()
            .map(|(unknown, value)| call(Func::Equal, [unknown, value]));
        let system = call(Func::And, equations.chain([given]));
        let found = solve_system_fully(&system, unknowns, Over::Reals)?;
        all.points.extend(found.points);
        all.omits_complex |= found.omits_complex;
    }
    sort_points(&mut all.points);
    Ok(all)
}
