//! The global minimum in one variable: between neighbouring critical points the function is monotonic, so the values
//! at those points and the limits at the open ends are all that matter.

use axiom_algebra::{Domain, simplify};
use axiom_core::{Error, Expr, Func, Result, call, derivative, notes};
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
    set.index.is_none().then_some(set.spans).ok_or_else(|| {
        Error::unsolved("there are infinitely many critical points").with_hint("give an interval")
    })
}

pub(super) fn minimum(f: &Expr, constraint: &Expr, x: &Expr) -> Result<Optimum> {
    let f = &f.rewrite(&mut |node| match node.as_call()? {
        (function @ (Func::Min | Func::Max), [first, rest @ ..]) if !rest.is_empty() => {
            let sign = if function == Func::Max { 1 } else { -1 };
            Some(rest.iter().fold(first.clone(), |a, b| {
                (&a + b + axiom_core::abs(&a - b) * sign) / 2
            }))
        }
        _ => None,
    });
    if f.calls(|function| {
        matches!(
            function,
            Func::Acot
                | Func::Atan2
                | Func::Sign
                | Func::Heaviside
                | Func::Floor
                | Func::Ceil
                | Func::Mod
                | Func::Piecewise
        )
    }) {
        return Err(Error::unsolved(
            "the function may jump, so its optimum is not found this way",
        ));
    }
    let mut feasible = call(Func::And, Domain::of(f).conditions().chain([constraint]));
    if let Some(period) = period(f, x).filter(|_| constraint.as_bool().is_some()) {
        notes::condition(format!("the optimum repeats with period {period}"));
        feasible = call(
            Func::And,
            [Span::closed(Expr::zero(), period).condition(x), feasible],
        );
    }
    let (mut attained, mut approached) = (Vec::new(), Vec::new());
    for span in finite(notes::quietly(|| solve_real(&feasible, x))?)? {
        let mut points = if span.is_point() {
            Vec::new()
        } else {
            notes::quietly(|| turning_points(f, x, &span))?
        };
        for (end, is_held, side) in [
            (&span.low, span.has_low, Side::Right),
            (&span.high, span.has_high, Side::Left),
        ] {
            if is_held {
                points.push(end.clone());
            } else {
                let limit = notes::quietly(|| axiom_series::limit(f, x, end, side));
                approached.push(limit.map_err(|_| {
                    Error::unsolved(format!(
                        "could not find how the function behaves near {end}"
                    ))
                })?);
            }
        }
        points.extend(
            f.is_free_of(x)
                .then(|| axiom_solve::point_between(&span.low, &span.high)),
        );
        attained.extend(
            points
                .into_iter()
                .map(|point| (simplify(&f.subs(x, &point)), vec![point])),
        );
    }
    let best = least(attained)?;
    let Some(bound) = least(
        approached
            .into_iter()
            .map(|value| (value, Vec::new()))
            .collect(),
    )?
    else {
        return best.ok_or_else(super::infeasible);
    };
    match best {
        Some(best) if order(&best.value, &bound.value)?.is_le() => Ok(best),
        _ => Ok(Optimum {
            value: bound.value,
            points: Vec::new(),
        }),
    }
}
