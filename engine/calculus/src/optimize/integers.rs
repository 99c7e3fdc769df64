//! Integer programs, by branch and bound.
//!
//! The minimum over the reals bounds that over the integers. Where it has a coordinate `v` that is
//! not whole, the problem splits into `x <= floor(v)` and `x >= floor(v) + 1`. The part with the
//! lowest bound is always taken next, so the first whole point is the best.
//!
//! Source: Land and Doig, Econometrica 28, 1960.

use axiom_algebra::{checked_call, is_zero};
use axiom_core::{Code, Error, Expr, Func, Result, budget, call, notes};
use axiom_solve::order;

use super::{Extent, Optimum, infeasible, search};

const MOST_BRANCHES: usize = 2000;

/// A part of the feasible set, with its real minimum and a point that has it.
struct Branch {
    feasible: Expr,
    value: Expr,
    point: Vec<Expr>,
}

/// `a < b` between integers is `a + 1 <= b`, which a real relaxation can attain.
pub(super) fn with_closed_bounds(condition: &Expr) -> Expr {
    condition.replace(&mut |node| match node.as_call()? {
        (Func::Less, [low, high]) if (high - low).is_integer() => {
            Some(call(Func::LessOrEqual, [&(low + 1), high]))
        }
        _ => None,
    })
}

/// The minimum where each variable that `are_whole` marks is an integer.
pub(super) fn minimum(
    f: &Expr,
    feasible: &Expr,
    variables: &[Expr],
    are_whole: &[bool],
) -> Result<Optimum> {
    let run = || branch_and_bound(f, feasible, variables, are_whole);
    budget::attempt(budget::GLOBAL_OPTIMUM, run).unwrap_or_else(|_| Err(too_many_branches()))
}

fn too_many_branches() -> Error {
    Error::unsolved("branch and bound did not end within the budget")
        .with_hint("bound each variable")
}

fn branch_and_bound(
    f: &Expr,
    feasible: &Expr,
    variables: &[Expr],
    are_whole: &[bool],
) -> Result<Optimum> {
    let mut open = Vec::from_iter(relaxed(f, feasible.clone(), variables)?);
    for _ in 0..MOST_BRANCHES {
        let mut lowest = 0;
        for (place, branch) in open.iter().enumerate().skip(1) {
            if order(&branch.value, &open[lowest].value)?.is_le() {
                lowest = place;
            }
        }
        if open.is_empty() {
            return Err(infeasible());
        }
        let branch = open.remove(lowest);

        let Some((variable, floor)) = first_fraction(&branch.point, variables, are_whole)? else {
            notes::checked("branch and bound leaves no part in which a better point could lie");
            return Ok(Optimum {
                extent: Extent::Wider,
                ..Optimum::at(branch.value, vec![branch.point])
            });
        };
        for side in [[variable, &floor], [&(&floor + 1), variable]] {
            let narrower = call(
                Func::And,
                [&branch.feasible, &call(Func::LessOrEqual, side)],
            );
            open.extend(relaxed(f, narrower, variables)?);
        }
    }
    Err(too_many_branches())
}

/// `None` if no real point is feasible.
fn relaxed(f: &Expr, feasible: Expr, variables: &[Expr]) -> Result<Option<Branch>> {
    let optimum = match notes::quietly(|| search(f, &feasible, variables, false)) {
        Err(error) if error.code == Code::Undefined => return Ok(None),
        found => found?,
    };
    let is_fixed = |point: &Vec<Expr>| point.iter().all(Expr::is_constant);
    let point = optimum.points.into_iter().find(is_fixed).ok_or_else(|| {
        Error::unsolved(
            "over the reals no point is best, so nothing bounds the search for integers",
        )
        .with_hint("bound each variable")
    })?;
    let value = optimum.value;
    Ok(Some(Branch {
        feasible,
        value,
        point,
    }))
}

/// An integer variable whose value is not whole, and the floor of that value.
fn first_fraction<'a>(
    point: &[Expr],
    variables: &'a [Expr],
    are_whole: &[bool],
) -> Result<Option<(&'a Expr, Expr)>> {
    for place in (0..point.len()).filter(|&place| are_whole[place]) {
        let floor = checked_call(Func::Floor, &point[place..=place])?;
        if is_zero(&(&point[place] - &floor)) != Some(true) {
            return Ok(Some((&variables[place], floor)));
        }
    }
    Ok(None)
}
