//! The shape of the graph of a function of one variable.

use axiom_algebra::{Domain, decide, is_zero, simplify};
use axiom_core::{
    Code, Condition, Expr, Func, Guarded, Result, abs, call, derivative, linear_coefficients,
    notes, pow,
};
use axiom_series::{Side, limit};
use axiom_solve::{RealSet, Span, order, period, point_between, solve_real};

use crate::formal::vanishes;

/// The features of a graph. One that was not found with certainty is `None`. Points are `[x, y]`.
pub struct Analysis {
    pub domain: RealSet,
    /// With what the index of a family must satisfy.
    pub zeros: Option<Guarded<RealSet>>,
    pub increasing: Option<RealSet>,
    pub decreasing: Option<RealSet>,
    pub minima: Option<Vec<Vec<Expr>>>,
    pub maxima: Option<Vec<Vec<Expr>>>,
    pub inflections: Option<Vec<Vec<Expr>>>,
    pub vertical_asymptotes: Option<Vec<Expr>>,
    /// Horizontal and slanted ones, as lines in `x`.
    pub asymptotes: Option<Vec<Expr>>,
    /// `even`, `odd` or `none`.
    pub symmetry: Option<&'static str>,
    pub period: Option<Expr>,
}

/// The features of the graph of `f`. `holes` holds what `f` needed before it was made canonical.
pub fn analyze(f: &Expr, holes: &Domain, x: &Expr) -> Result<Analysis> {
    let defined = call(
        Func::And,
        holes.conditions().chain(Domain::of(f).conditions()),
    );
    let domain = solve_real(&defined, x)?;
    let (analysis, when, _) =
        notes::quietly(|| notes::isolated(|| features(f, x, &defined, domain)));
    for condition in when {
        notes::condition(condition);
    }
    analysis
}

/// Solves a condition. What it takes for granted of the parameters is noted, and what it needs of
/// its own index is returned. `None` if only some of the solutions need something.
fn solved(condition: &Expr, x: &Expr) -> Option<Guarded<RealSet>> {
    let found = notes::guarded(|| solve_real(condition, x));
    let set = found.value.ok()?;
    if found
        .when
        .iter()
        .any(|need| matches!(need, Condition::ForSolution { .. }))
    {
        return None;
    }
    let is_on_index = |need: &Condition| {
        set.index
            .as_ref()
            .is_some_and(|index| need.restricts(index))
    };
    let (when, on_parameters): (Vec<_>, Vec<_>) = found.when.into_iter().partition(is_on_index);
    for need in on_parameters {
        notes::condition(need);
    }
    Some(Guarded { value: set, when })
}

/// `domain` is the set where the condition `defined` holds.
fn features(f: &Expr, x: &Expr, defined: &Expr, domain: RealSet) -> Result<Analysis> {
    let holding = |relation: Expr| solved(&call(Func::And, [defined, &relation]), x);
    // Across a jump, the sign of a derivative says nothing.
    let positive = |expr: Expr| {
        if f.calls(Func::may_jump) {
            return None;
        }
        let set = holding(expr.positive())?;
        set.when.is_empty().then_some(set.value)
    };
    let slope = simplify(&derivative(f, x)?);
    let curvature = simplify(&derivative(&slope, x)?);
    let (decreasing, increasing) = (positive(-&slope), positive(slope));
    let (concave, convex) = (positive(-&curvature), positive(curvature));

    let changes = |before: &Option<RealSet>, after: &Option<RealSet>| {
        let mut points = Vec::new();
        for point in junctions(before.as_ref()?, after.as_ref()?) {
            let is_defined = decide(&defined.subs(x, &point));
            let value = simplify(&f.subs(x, &point));
            if is_defined != Some(false) && !value.is_undefined() {
                points.push(is_defined.map(|_| vec![point, value])?);
            }
        }
        Some(points)
    };

    Ok(Analysis {
        symmetry: notes::quietly(|| symmetry(f, x, defined, &domain)),
        zeros: holding(call(Func::Equal, [f, &Expr::zero()])),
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
}

/// Whether the domain is its own mirror image.
fn is_symmetric(defined: &Expr, x: &Expr, domain: &RealSet) -> Option<bool> {
    let shared = solve_real(&call(Func::And, [defined, &defined.subs(x, &-x)]), x).ok()?;
    if shared.spans == domain.spans {
        return Some(true);
    }
    // Families may be written in more than one way.
    if domain.index.is_some() && !shared.is_empty() {
        return None;
    }
    if shared.spans.len() != domain.spans.len() {
        return Some(false);
    }
    for (a, b) in shared.spans.iter().zip(&domain.spans) {
        if (a.has_low, a.has_high) != (b.has_low, b.has_high)
            || order(&a.low, &b.low).ok()?.is_ne()
            || order(&a.high, &b.high).ok()?.is_ne()
        {
            return Some(false);
        }
    }
    Some(true)
}

/// `none` needs a proof too: a point of the domain at which each symmetry fails.
fn symmetry(f: &Expr, x: &Expr, defined: &Expr, domain: &RealSet) -> Option<&'static str> {
    let has_symmetric_domain = is_symmetric(defined, x, domain);
    if has_symmetric_domain == Some(false) {
        return Some("none");
    }
    let mut points = vec![Expr::zero(), Expr::ratio(3, 7), Expr::ratio(-23, 9)];
    points.extend(
        domain
            .spans
            .iter()
            .map(|span| point_between(&span.low, &span.high)),
    );
    points.retain(|point| point.is_constant() && decide(&defined.subs(x, point)) == Some(true));

    let has_parity = |sign: i64| {
        let differs =
            |point: &Expr| is_zero(&(f.subs(x, point) - f.subs(x, &-point) * sign)) == Some(false);
        if points.iter().any(differs) {
            return Some(false);
        }
        let excess = with_signed_roots(&(f - f.subs(x, &-x) * sign));
        if vanishes(&excess) {
            return has_symmetric_domain;
        }
        let failures = solve_real(&call(Func::And, [defined, &excess.nonzero()]), x).ok()?;
        if failures.is_empty() {
            has_symmetric_domain
        } else {
            Some(false)
        }
    };
    if has_parity(1)? {
        Some("even")
    } else if has_parity(-1)? {
        Some("odd")
    } else {
        Some("none")
    }
}

/// Writes each real root with `sign` and `abs`, whose parity the constructors know.
fn with_signed_roots(expr: &Expr) -> Expr {
    expr.rewrite(&mut |node| match node.as_call()? {
        (Func::Surd, [u, n]) if n.as_i64()? % 2 != 0 => {
            Some(call(Func::Sign, [u]) * pow(abs(u), pow(n, -1)))
        }
        _ => None,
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
            if !poles.contains(end) && is_pole(f, x, end, side, domain.index.as_ref())? {
                poles.push(end.clone());
            }
        }
    }
    Some(poles)
}

/// Whether `f` is infinite at an end of its domain. For a family of ends, `None` unless the answer
/// is the same for all: `x/sin(x)` is finite at just one of them.
fn is_pole(f: &Expr, x: &Expr, end: &Expr, side: Side, index: Option<&Expr>) -> Option<bool> {
    let is_infinite_at = |point: &Expr| Some(limit(f, x, point, side).ok()?.is_infinite());
    let Some(index) = index else {
        return is_infinite_at(end);
    };
    let (start, step) = linear_coefficients(end, index)?;

    // A term or a factor that does not repeat may be set aside if it is regular at every end.
    let repeats = |part: &Expr| part.is_free_of(x) || period(part, x).is_some();
    let is_regular = |part: &Expr| Domain::of(part).is_empty();
    let core = axiom_core::add(
        f.terms()
            .iter()
            .filter(|term| repeats(term) || !is_regular(term))
            .cloned(),
    );
    let is_needless = |factor: &Expr| {
        let there = factor.subs(x, end);
        let is_off_the_origin = factor == x
            && (&start / &step)
                .as_number()
                .is_some_and(|turns| !turns.is_integer());
        !repeats(factor) && is_regular(factor) && (there.is_nonzero() || is_off_the_origin)
    };
    let core = axiom_core::mul(
        core.factors()
            .iter()
            .filter(|factor| !is_needless(factor))
            .cloned(),
    );

    let (count, _) = (period(&core, x)? / &step)
        .as_number()?
        .abs()
        .small()
        .filter(|(count, _)| *count <= 12)?;
    let first = is_infinite_at(&start)?;
    (1..count)
        .all(|turn| is_infinite_at(&(&start + &step * turn)) == Some(first))
        .then_some(first)
}

fn asymptotes(f: &Expr, x: &Expr, domain: &RealSet) -> Option<Vec<Expr>> {
    // The inner `None` is a limit that is infinite, or is proved not to exist.
    let finite_limit = |expr: Expr, end: &Expr| match limit(&expr, x, end, Side::Both) {
        Ok(value) => Some((!value.has_infinity()).then_some(value)),
        Err(error) => (error.code == Code::Undefined).then_some(None),
    };
    let ends = domain.spans.iter().flat_map(|span| [&span.low, &span.high]);

    let mut lines = Vec::new();
    for end in ends.filter(|end| end.is_infinite()) {
        if let Some(slope) = finite_limit(f / x, end)?
            && let Some(offset) = finite_limit(f - &slope * x, end)?
        {
            lines.push(offset + slope * x);
        }
    }
    lines.dedup();
    Some(lines)
}
