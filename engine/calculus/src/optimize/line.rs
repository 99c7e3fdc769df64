//! The global minimum in one variable: between neighbouring critical points the function is monotonic, so the values
//! at those points and the limits at the open ends are all that matter.

use axiom_algebra::{Domain, simplify};
use axiom_core::{Condition, Error, Expr, Func, Result, abs, call, derivative, notes};
use axiom_series::Side;
use axiom_solve::{RealSet, Span, order, period, solve_real, solve_real_within};

use super::{Optimum, least};

/// The points in `window` where the slope of `f` is zero, or where `f` may have a corner.
fn turning_points(f: &Expr, x: &Expr, window: &Span) -> Result<Vec<Expr>> {
    let slope = derivative(f, x)?;
    let corners = f.find_all(|node| {
        matches!(node.as_call(), Some((Func::Abs | Func::Surd, _)))
            || node.as_power().is_some_and(|(_, n)| !n.is_integer())
    });
    let mut zeros: Vec<Expr> = corners
        .iter()
        .map(|corner| corner.children()[0].clone())
        .filter(|u| u.contains(x) && !u.is_nonzero())
        .collect();
    zeros.push(slope);

    let mut points = Vec::new();
    for expr in zeros {
        let set = finite(solve_real_within(
            &call(Func::Equal, [expr, Expr::zero()]),
            x,
            window,
        )?)?;
        points.extend(
            set.into_iter()
                .flat_map(|span| [span.low, span.high])
                .filter(|point| !point.is_infinite()),
        );
    }
    Ok(points)
}

fn finite(set: RealSet) -> Result<Vec<Span>> {
    if set.index.is_some() {
        return Err(Error::unsolved("there are infinitely many critical points")
            .with_hint("give an interval"));
    }
    Ok(set.spans)
}

/// Writes `min` and `max` with `abs`, whose corners are easier to find.
fn without_min_and_max(f: &Expr) -> Expr {
    f.rewrite(&mut |node| match node.as_call()? {
        (function @ (Func::Min | Func::Max), [first, rest @ ..]) if !rest.is_empty() => {
            let sign = if function == Func::Max { 1 } else { -1 };
            Some(
                rest.iter()
                    .fold(first.clone(), |a, b| (&a + b + abs(&a - b) * sign) / 2),
            )
        }
        _ => None,
    })
}

fn may_jump(function: Func) -> bool {
    use Func::*;
    matches!(
        function,
        Acot | Atan2 | Sign | Heaviside | Floor | Ceil | Mod | Piecewise
    )
}

pub(super) fn minimum(f: &Expr, constraint: &Expr, x: &Expr) -> Result<Optimum> {
    let f = &without_min_and_max(f);
    if f.calls(may_jump) {
        return Err(Error::unsolved(
            "the function may jump, so its optimum is not found this way",
        ));
    }
    let mut feasible = call(Func::And, Domain::of(f).conditions().chain([constraint]));
    if constraint.as_bool().is_some()
        && let Some(period) = period(f, x)
    {
        notes::condition(Condition::remark(format!(
            "the optimum repeats with period {period}"
        )));
        feasible = call(
            Func::And,
            [Span::closed(Expr::zero(), period).condition(x), feasible],
        );
    }

    let (mut attained, mut approached) = (Vec::new(), Vec::new());
    for span in finite(notes::quietly(|| solve_real(&feasible, x))?)? {
        let mut points = Vec::new();
        if !span.is_point() {
            points = notes::quietly(|| turning_points(f, x, &span))?;
        }
        for (end, is_held, side) in [
            (&span.low, span.has_low, Side::Right),
            (&span.high, span.has_high, Side::Left),
        ] {
            if is_held {
                points.push(end.clone());
            } else {
                approached.push((limit_at(f, x, end, side)?, Vec::new()));
            }
        }
        if f.is_free_of(x) {
            points.push(axiom_solve::point_between(&span.low, &span.high));
        }
        attained.extend(
            points
                .into_iter()
                .map(|point| (simplify(&f.subs(x, &point)), vec![point])),
        );
    }

    match (least(attained)?, least(approached)?) {
        (Some(best), Some(bound)) if order(&best.value, &bound.value)?.is_le() => Ok(best),
        (_, Some(bound)) => Ok(Optimum {
            value: bound.value,
            points: Vec::new(),
        }),
        (best, None) => best.ok_or_else(super::infeasible),
    }
}

fn limit_at(f: &Expr, x: &Expr, end: &Expr, side: Side) -> Result<Expr> {
    notes::quietly(|| axiom_series::limit(f, x, end, side)).map_err(|_| {
        Error::unsolved(format!(
            "could not find how the function behaves near {end}"
        ))
    })
}
