//! The global minimum in one variable: between neighbouring critical points the function is
//! monotonic, so the values at those points and the limits at the open ends are all that matter.

use axiom_algebra::{Domain, checked_call, simplify};
use axiom_core::{Error, Expr, Func, Result, abs, call, derivative, notes};
use axiom_series::Side;
use axiom_solve::{
    RealSet, Span, conjuncts, order, period, point_between, solve_real, solve_real_within,
};

use super::{Extent, Optimum, least};
use crate::several::corner_loci;

/// A range of more periods than this is searched in one period only.
const MOST_PERIODS: i64 = 16;

/// What the optimum is chosen from.
#[derive(Default)]
struct Candidates {
    /// Feasible points.
    points: Vec<Expr>,
    /// One point of each interval on which the function is constant.
    plateaus: Vec<Expr>,
    /// The limits at open ends.
    limits: Vec<Expr>,
}

impl Candidates {
    /// The points of a span where `f` may have a corner or is level, and its ends.
    fn of(f: &Expr, x: &Expr, span: &Span, is_whole: bool) -> Result<Self> {
        let mut found = Self::default();
        let zeros = |expr: Expr| {
            finite(solve_real_within(
                &call(Func::Equal, [expr, Expr::zero()]),
                x,
                span,
            )?)
        };
        if !span.is_point() {
            for locus in corner_loci(f, std::slice::from_ref(x)) {
                found
                    .points
                    .extend(zeros(locus)?.iter().flat_map(closed_ends));
            }
            for level in zeros(derivative(f, x)?)? {
                found.points.extend(closed_ends(&level));
                if !level.is_point() {
                    found.plateaus.push(point_between(&level.low, &level.high));
                }
            }
        }

        for (end, is_held, side) in [
            (&span.low, span.has_low, Side::Right),
            (&span.high, span.has_high, Side::Left),
        ] {
            if is_held || is_whole && !end.is_infinite() {
                found.points.push(end.clone());
            } else {
                found.limits.push(limit_at(f, x, end, side)?);
            }
        }
        if is_whole {
            found.points = integers_beside(&found.points, span)?;
            found.plateaus = integers_beside(&found.plateaus, span)?;
        }
        Ok(found)
    }
}

fn closed_ends(span: &Span) -> Vec<Expr> {
    let ends = [(&span.low, span.has_low), (&span.high, span.has_high)];
    ends.iter()
        .filter(|end| end.1)
        .map(|end| end.0.clone())
        .collect()
}

/// The integers of the span that are next to the points. Between them the function is monotonic.
fn integers_beside(points: &[Expr], span: &Span) -> Result<Vec<Expr>> {
    let mut found = Vec::new();
    for point in points {
        let floor = checked_call(Func::Floor, std::slice::from_ref(point))?;
        for whole in [&floor - 1, floor.clone(), floor + 1] {
            let (above, below) = (order(&span.low, &whole)?, order(&whole, &span.high)?);
            if (above.is_lt() || above.is_eq() && span.has_low)
                && (below.is_lt() || below.is_eq() && span.has_high)
            {
                found.push(whole);
            }
        }
    }
    Ok(found)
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

/// Spans of the feasible set on which a periodic function takes all its values, and how the rest of
/// the set relates to them. `None` if the function is not periodic.
fn one_period(f: &Expr, feasible: &Expr, x: &Expr) -> Result<Option<(Vec<Span>, Extent)>> {
    let (repeating, others): (Vec<&Expr>, Vec<&Expr>) = conjuncts(feasible)
        .iter()
        .partition(|part| period(part, x).is_some());
    let Some(period) = period(
        &call(Func::And, repeating.into_iter().chain([&f.nonzero()])),
        x,
    ) else {
        return Ok(None);
    };

    let (mut spans, mut extent) = (Vec::new(), Extent::Listed);
    for range in finite(solve_real(&call(Func::And, others), x)?)? {
        let is_long = || {
            order(&(&range.high - &range.low), &(&period * MOST_PERIODS))
                .is_ok_and(|order| order.is_gt())
        };
        let window = if range == Span::whole_line() {
            extent = Extent::Periodic(period.clone());
            Span {
                has_high: false,
                ..Span::closed(Expr::zero(), period.clone())
            }
        } else if range.low.is_infinite() {
            extent = Extent::Wider;
            Span::closed(&range.high - &period, range.high)
        } else if range.high.is_infinite() || is_long() {
            extent = Extent::Wider;
            Span::closed(range.low.clone(), &range.low + &period)
        } else {
            range
        };
        spans.extend(finite(solve_real_within(feasible, x, &window)?)?);
    }
    Ok(Some((spans, extent)))
}

/// `is_whole` restricts `x` to the integers.
pub(super) fn minimum(f: &Expr, constraint: &Expr, x: &Expr, is_whole: bool) -> Result<Optimum> {
    let f = &without_min_and_max(f);
    let may_jump = |node: &Expr| {
        node.as_call()
            .is_some_and(|(function, _)| function.may_jump() || function == Func::Dirac)
            && node.contains(x)
    };
    if f.any(&may_jump) {
        return Err(Error::unsolved(
            "the function may jump, so its optimum is not found this way",
        ));
    }
    let feasible = call(Func::And, Domain::of(f).conditions().chain([constraint]));
    let folded = if is_whole {
        None
    } else {
        one_period(f, &feasible, x)?
    };
    let (spans, mut extent) = match folded {
        Some(folded) => folded,
        None => (finite(solve_real(&feasible, x)?)?, Extent::Listed),
    };

    let (mut attained, mut plateaus, mut approached) = (Vec::new(), Vec::new(), Vec::new());
    let with_value = |point: Expr| (simplify(&f.subs(x, &point)), vec![point]);
    for span in spans {
        let found = Candidates::of(f, x, &span, is_whole)?;
        attained.extend(found.points.into_iter().map(with_value));
        plateaus.extend(found.plateaus.into_iter().map(with_value));
        approached.extend(found.limits.into_iter().map(|limit| (limit, Vec::new())));
    }

    let mut best = least(attained)?;
    if let Some(level) = least(plateaus)? {
        let place = best.as_ref().map_or(Ok(std::cmp::Ordering::Less), |best| {
            order(&level.value, &best.value)
        })?;
        if place.is_le() {
            extent = Extent::Wider;
        }
        if place.is_lt() {
            best = Some(level);
        }
    }
    notes::checked(
        "the values at all critical points and the limits at all open ends were compared",
    );
    match (best, least(approached)?) {
        (Some(best), Some(bound)) if order(&best.value, &bound.value)?.is_le() => {
            Ok(Optimum { extent, ..best })
        }
        (_, Some(bound)) => Ok(Optimum::approached(bound.value)),
        (Some(best), None) => Ok(Optimum { extent, ..best }),
        (None, None) => Err(super::infeasible()),
    }
}

fn limit_at(f: &Expr, x: &Expr, end: &Expr, side: Side) -> Result<Expr> {
    // What the limit takes for granted is kept, but its check is not one of the optimum.
    let (limit, when, _) = notes::isolated(|| axiom_series::limit(f, x, end, side));
    for condition in when {
        notes::condition(condition);
    }
    limit.map_err(|_| {
        Error::unsolved(format!(
            "could not find how the function behaves near {end}"
        ))
    })
}
