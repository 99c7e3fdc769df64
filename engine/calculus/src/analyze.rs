//! The shape of the graph of a function of one variable.

use axiom_algebra::{Domain, simplify};
use axiom_core::{Expr, Func, Result, call, derivative, notes};
use axiom_series::{Side, limit};
use axiom_solve::{RealSet, Span, order, period, solve_real};

use crate::formal::vanishes;

/// A part that could not be found with certainty is `None`. Points are `[x, y]`.
pub struct Analysis {
    pub domain: RealSet,
    pub zeros: Option<RealSet>,
    pub increasing: Option<RealSet>,
    pub decreasing: Option<RealSet>,
    pub minima: Option<Vec<Vec<Expr>>>,
    pub maxima: Option<Vec<Vec<Expr>>>,
    pub inflections: Option<Vec<Vec<Expr>>>,
    pub vertical_asymptotes: Option<Vec<Expr>>,
    /// Horizontal and slanted ones, as lines in `x`.
    pub asymptotes: Vec<Expr>,
    pub symmetry: &'static str,
    pub period: Option<Expr>,
}

pub fn analyze(f: &Expr, holes: &Domain, x: &Expr) -> Result<Analysis> {
    notes::quietly(|| {
        let defined = call(
            Func::And,
            holes.conditions().chain(Domain::of(f).conditions()),
        );
        let domain = solve_real(&defined, x)?;
        let set = |relation: Func, sides: [&Expr; 2]| {
            solve_real(
                &call(Func::And, [defined.clone(), call(relation, sides)]),
                x,
            )
            .ok()
        };
        let (zero, slope) = (Expr::zero(), simplify(&derivative(f, x)?));
        let bend = simplify(&derivative(&slope, x)?);
        let [increasing, decreasing, convex, concave] = [
            [&zero, &slope],
            [&slope, &zero],
            [&zero, &bend],
            [&bend, &zero],
        ]
        .map(|sides| set(Func::Less, sides));
        let is_continuous = !f.calls(|function| {
            matches!(
                function,
                Func::Sign
                    | Func::Heaviside
                    | Func::Floor
                    | Func::Ceil
                    | Func::Mod
                    | Func::Piecewise
            )
        });
        let meetings = |before: &Option<RealSet>, after: &Option<RealSet>| {
            let points = junctions(before.as_ref()?, after.as_ref().filter(|_| is_continuous)?);
            let on_graph = |point: Expr| {
                let is_defined = axiom_algebra::decide(&defined.subs(x, &point)) != Some(false);
                Some(vec![
                    point.clone(),
                    simplify(&f.subs(x, &point))
                        .defined()
                        .ok()
                        .filter(|_| is_defined)?,
                ])
            };
            Some(points.into_iter().filter_map(on_graph).collect::<Vec<_>>())
        };
        let mirrored = f.subs(x, &-x);
        let is_balanced =
            solve_real(&defined.subs(x, &-x), x).is_ok_and(|other| other.spans == domain.spans);
        let symmetry = [("even", f - &mirrored), ("odd", f + &mirrored)]
            .into_iter()
            .find(|(_, gap)| is_balanced && vanishes(gap));
        Ok(Analysis {
            zeros: set(Func::Equal, [f, &zero]),
            minima: meetings(&decreasing, &increasing),
            maxima: meetings(&increasing, &decreasing),
            inflections: meetings(&convex, &concave)
                .zip(meetings(&concave, &convex))
                .map(|(first, second)| [first, second].concat()),
            vertical_asymptotes: poles(f, x, &domain),
            asymptotes: lines(f, x, &domain),
            symmetry: symmetry.map_or("none", |(name, _)| name),
            period: period(f, x),
            domain,
            increasing,
            decreasing,
        })
    })
}

/// The points where a span of `before` ends and one of `after` begins.
fn junctions(before: &RealSet, after: &RealSet) -> Vec<Expr> {
    let begins = |point: &Expr, span: &Span| match &after.index {
        Some(index) => (-2..=2).any(|turn| {
            vanishes(&(point - &span.low.subs(index, &turn.into())).subs(index, &Expr::zero()))
        }),
        None => order(point, &span.low).is_ok_and(|order| order.is_eq()),
    };
    let ends = before.spans.iter().map(|span| span.high.clone());
    ends.filter(|end| !end.is_infinite() && after.spans.iter().any(|span| begins(end, span)))
        .collect()
}

fn poles(f: &Expr, x: &Expr, domain: &RealSet) -> Option<Vec<Expr>> {
    let mut poles = Vec::new();
    for span in &domain.spans {
        for (end, side) in [(&span.low, Side::Right), (&span.high, Side::Left)]
            .into_iter()
            .filter(|(end, _)| !end.is_infinite())
        {
            let member = domain
                .index
                .as_ref()
                .map_or_else(|| end.clone(), |index| end.subs(index, &Expr::zero()));
            if !poles.contains(end) && limit(f, x, &member, side).ok()?.is_infinite() {
                poles.push(end.clone());
            }
        }
    }
    Some(poles)
}

fn lines(f: &Expr, x: &Expr, domain: &RealSet) -> Vec<Expr> {
    let line = |end: &Expr| {
        let finite = |expr: Expr| {
            limit(&expr, x, end, Side::Both)
                .ok()
                .filter(|value| !value.has_infinity())
        };
        let slope = finite(f / x)?;
        Some(finite(f - &slope * x)? + slope * x)
    };
    let ends = domain
        .spans
        .iter()
        .flat_map(|span| [&span.low, &span.high])
        .filter(|end| end.is_infinite());
    let mut lines: Vec<Expr> = ends.filter_map(line).collect();
    lines.dedup();
    lines
}
