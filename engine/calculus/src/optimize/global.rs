//! Optima on sets that may be open or unbounded, where a stationary point alone proves nothing.

use axiom_algebra::{Over, simplify};
use axiom_core::{Expr, Func, Number, Result, add, budget, call, expand, notes};
use axiom_poly::solve_linear;
use axiom_prove::{Outcome, find_point};
use axiom_real::{Infimum, infimum};
use axiom_solve::solve_system;

use super::linear::as_line;
use super::{Extent, Optimum, difference, infeasible, is_relation};
use crate::formal::{all_zero, paired};
use crate::several::gradient;

/// The minimum of an algebraic function with no parameters, by cylindrical decomposition.
pub(super) fn by_cells(f: &Expr, feasible: &Expr, variables: &[Expr]) -> Option<Result<Optimum>> {
    let find = || notes::without_assumptions(|| infimum(f, feasible, variables));
    let optimum = match budget::attempt(budget::GLOBAL_OPTIMUM, find).ok()?? {
        Infimum::Infeasible => return Some(Err(infeasible())),
        Infimum::Approached(value) => Optimum::approached(value),
        Infimum::Attained(value, point) => Optimum {
            extent: Extent::Wider,
            ..Optimum::at(value, vec![point])
        },
    };
    notes::checked("a cylindrical decomposition shows that no point does better");
    Some(Ok(optimum))
}

/// The stationary point of a sum of strictly convex functions of one variable each, on a set that
/// linear conditions bound.
pub(super) fn by_convexity(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Option<Optimum> {
    let is_linear = |part: &Expr| {
        let is_side = [Func::Less, Func::LessOrEqual, Func::Equal].map(|r| is_relation(part, r));
        is_side.contains(&true) && as_line(&difference(part), variables).is_some()
    };
    let is_hole = |part: &&Expr| is_relation(part, Func::NotEqual);
    let (holes, sides): (Vec<&Expr>, Vec<&Expr>) = parts.iter().partition(is_hole);
    let has_corner = f.calls(|function| !is_smooth(function));
    if has_corner || !sides.iter().copied().all(is_linear) {
        return None;
    }

    // The function must have no hole in the set, and curve upward along each axis.
    let convex_set = call(Func::And, sides);
    let mut faults: Vec<Expr> = holes.into_iter().map(axiom_core::not).collect();
    for (slope, x) in gradient(f, variables).ok()?.iter().zip(variables) {
        let curvature = axiom_core::derivative(slope, x).ok()?;
        if slope.symbols() != [x.clone()] {
            return None;
        }
        faults.extend(
            axiom_algebra::Domain::of(&curvature)
                .conditions()
                .map(axiom_core::not),
        );
        faults.push(call(Func::LessOrEqual, [curvature, Expr::zero()]));
    }
    let fault = call(Func::And, [convex_set, call(Func::Or, faults)]);
    let Ok(Outcome::Impossible(_)) =
        budget::attempt(budget::CHECK_HYPOTHESES, || find_point(&fault))
    else {
        return None;
    };

    let point = notes::tentatively(|| stationary_point(f, parts, variables))?;
    notes::checked("the function is strictly convex, so its stationary point is the minimum");
    Some(Optimum::at(
        simplify(&f.subs_all(&paired(variables, &point))),
        vec![point],
    ))
}

/// A feasible point at which `f` is level in every direction that the linear equations allow.
fn stationary_point(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Option<Vec<Expr>> {
    let equations = parts.iter().filter(|part| is_relation(part, Func::Equal));
    let rows = equations.map(|equation| as_line(&difference(equation), variables));
    let directions = solve_linear(rows.collect::<Option<_>>()?, variables.len())?.kernel;

    let slopes = gradient(f, variables).ok()?;
    let along = |direction: &Vec<Number>| {
        let terms = direction
            .iter()
            .zip(&slopes)
            .map(|(step, slope)| slope * Expr::from(step));
        expand(&add(terms))
    };
    let level = all_zero(directions.iter().map(along));
    let condition = call(Func::And, parts.iter().chain([&level]));
    let mut points = solve_system(&condition, variables, Over::Reals).ok()?;
    points
        .pop()
        .filter(|point| point.iter().all(Expr::is_constant))
}

fn is_smooth(function: Func) -> bool {
    use Func::{Atan, Cos, Cosh, Ln, Sin, Sinh};
    matches!(function, Ln | Sin | Cos | Sinh | Cosh | Atan)
}
