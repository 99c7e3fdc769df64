//! The shape of the graph of a function of one variable.

use axiom_algebra::{Domain, decide, simplify};
use axiom_core::{Expr, Func, Result, call, derivative, notes};
use axiom_series::{Side, limit};
use axiom_solve::{RealSet, Span, order, period, solve_real};

use crate::formal::vanishes;

/// The features of a graph. One that was not found with certainty is `None`. Points are `[x, y]`.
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
    /// `even`, `odd` or `none`.
    pub symmetry: &'static str,
    pub period: Option<Expr>,
}

/// The features of the graph of `f`. `holes` holds what `f` needed before it was made canonical.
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

        let zero = Expr::zero();
        let slope = simplify(&derivative(f, x)?);
        let curvature = simplify(&derivative(&slope, x)?);
        let increasing = set(Func::Less, [&zero, &slope]);
        let decreasing = set(Func::Less, [&slope, &zero]);
        let convex = set(Func::Less, [&zero, &curvature]);
        let concave = set(Func::Less, [&curvature, &zero]);

        let on_graph = |point: Expr| {
            if decide(&defined.subs(x, &point)) == Some(false) {
                return None;
            }
            let value = simplify(&f.subs(x, &point)).defined().ok()?;
            Some(vec![point, value])
        };
        let changes = |before: &Option<RealSet>, after: &Option<RealSet>| {
            if may_jump(f) {
                return None;
            }
            let points = junctions(before.as_ref()?, after.as_ref()?);
            Some(points.into_iter().filter_map(on_graph).collect::<Vec<_>>())
        };

        Ok(Analysis {
            symmetry: symmetry(f, x, &defined, &domain),
            zeros: set(Func::Equal, [f, &zero]),
            minima: changes(&decreasing, &increasing),
            maxima: changes(&increasing, &decreasing),
            inflections: changes(&convex, &concave)
                .zip(changes(&concave, &convex))
                .map(|(first, second)| [first, second].concat()),
            vertical_asymptotes: poles(f, x, &domain),
            asymptotes: asymptotes(f, x, &domain),
            period: period(f, x),
            domain,
            increasing,
            decreasing,
        })
    })
}

fn may_jump(f: &Expr) -> bool {
    use Func::*;
    f.calls(|function| matches!(function, Sign | Heaviside | Floor | Ceil | Mod | Piecewise))
}

/// `domain` is the set where the condition `defined` holds. It must be symmetric too.
fn symmetry(f: &Expr, x: &Expr, defined: &Expr, domain: &RealSet) -> &'static str {
    let mirrored = f.subs(x, &-x);
    if !solve_real(&defined.subs(x, &-x), x).is_ok_and(|other| other.spans == domain.spans) {
        "none"
    } else if vanishes(&(f - &mirrored)) {
        "even"
    } else if vanishes(&(f + &mirrored)) {
        "odd"
    } else {
        "none"
    }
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

fn asymptotes(f: &Expr, x: &Expr, domain: &RealSet) -> Vec<Expr> {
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
    let mut asymptotes: Vec<Expr> = ends.filter_map(line).collect();
    asymptotes.dedup();
    asymptotes
}
