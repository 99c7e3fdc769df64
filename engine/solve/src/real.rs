//! Conditions in one real unknown.
//!
//! No relation changes its truth between neighbouring candidates, since those hold its zeros and
//! every place where it may jump. So testing each candidate, and one point between each two,
//! decides the whole line. `1/x < 1` has the candidates 0 and 1. It fails at both and between them,
//! and holds on the two rays.

use std::cmp::Ordering;

use axiom_algebra::{Domain, Over, decide, exact, sign, simplify};
use axiom_core::{
    Error, Expr, Facts, Func, Guarded, Kind, Result, abs, call, expand, linear_coefficients, mul,
    notes, pow, real_and_imaginary, sqrt,
};

use crate::candidates::Search;
use crate::check::{check_candidates, searched};
use crate::periodic::{fold, period};
use crate::truth::{
    assumed_of, conjuncts, difference, has_complex_part, is_complex, is_equation, order,
    point_between, residual, sorted,
};
use crate::{RealSet, Span, family_index};

/// Where a condition holds, with every part of it defined and real. Assumptions on `x` count as
/// part of it.
pub fn solve_real(condition: &Expr, x: &Expr) -> Result<RealSet> {
    solve_real_within(condition, x, &Span::whole_line())
}

/// All the real zeros from `low` to `high`, rising, the ends included. Fails unless they are
/// finitely many and it is proved that none is missing.
pub fn real_zeros(expr: &Expr, x: &Expr, low: &Expr, high: &Expr) -> Result<Vec<Expr>> {
    let equation = call(Func::Equal, [expr, &Expr::zero()]);
    let set = solve_real_within(&equation, x, &Span::closed(low.clone(), high.clone()))?;
    let finite = set.points().filter(|_| set.index.is_none());
    finite.ok_or_else(|| Error::unsolved(format!("{expr} has infinitely many zeros")))
}

/// As [`solve_real`], inside `window`.
pub fn solve_real_within(condition: &Expr, x: &Expr, window: &Span) -> Result<RealSet> {
    let index = family_index(&[condition.clone(), x.clone()]);
    let parts = [window.condition(x)]
        .into_iter()
        .chain(assumed_of(x))
        .chain([exact(condition)]);

    // A fresh unknown has no facts that would decide the very conditions that express them.
    let is_plain = x.facts() == Facts::REAL && assumed_of(x).is_empty();
    let unknown = if is_plain {
        x.clone()
    } else {
        Expr::dummy(x.as_symbol().map_or("x", |x| &x.name), Facts::REAL)
    };
    let condition = in_real_terms(&call(Func::And, parts).subs(x, &unknown)).defined()?;
    let window = window_of(&condition, &unknown);

    match period(&condition, &unknown).filter(|_| condition.symbols().len() == 1) {
        Some(period) => {
            let window = Span::closed(Expr::zero(), period.clone());
            let set = decide_line(
                &call(Func::And, [window.condition(&unknown), condition]),
                &unknown,
                &window,
                &index,
            )?;
            fold(set.spans, &period, &index)
        }
        None => decide_line(&condition, &unknown, &window, &index),
    }
}

/// Rewrites what the rules for real unknowns would misread: the modulus of a complex expression,
/// which is not one of two signs, and a power of zero, which has no logarithm.
pub fn in_real_terms(expr: &Expr) -> Expr {
    expr.rewrite(&mut |node| match node.kind() {
        Kind::Call(Func::Abs, parts) if has_complex_part(&parts[0]) => modulus(&parts[0]),
        Kind::Power([base, exponent]) if base.is_zero() => {
            let is_zero = call(Func::Equal, [exponent, base]);
            Some(call(
                Func::Piecewise,
                [is_zero, Expr::one(), exponent.positive(), Expr::zero()],
            ))
        }
        _ => None,
    })
}

fn modulus(value: &Expr) -> Option<Expr> {
    match value.kind() {
        _ if !has_complex_part(value) => Some(abs(value)),
        Kind::Product(factors) => factors
            .iter()
            .map(modulus)
            .collect::<Option<Vec<_>>>()
            .map(mul),
        Kind::Power([base, exponent]) if exponent.is_real() => Some(pow(modulus(base)?, exponent)),
        _ => {
            let (re, im) = real_and_imaginary(value)?;
            Some(sqrt(expand(&(pow(re, 2) + pow(im, 2)))))
        }
    }
}

/// The closed interval that the linear bounds among the conjuncts leave.
fn window_of(condition: &Expr, x: &Expr) -> Span {
    let mut window = Span::whole_line();
    let bounds = conjuncts(condition)
        .iter()
        .filter(|part| matches!(part.as_call(), Some((Func::Less | Func::LessOrEqual, _))));
    for (constant, slope) in bounds.filter_map(|bound| linear_coefficients(&difference(bound), x)) {
        let end = -constant / &slope;
        if end.is_constant()
            && slope.is_positive()
            && order(&end, &window.high).is_ok_and(|order| order.is_lt())
        {
            window.high = end;
        } else if end.is_constant()
            && slope.is_negative()
            && order(&end, &window.low).is_ok_and(|order| order.is_gt())
        {
            window.low = end;
        }
    }
    Span::closed(window.low, window.high)
}

/// Each relation preceded by its domain, so that it is false wherever a part of it is not defined
/// and real.
pub(crate) fn guarded(condition: &Expr) -> Expr {
    match condition.as_call() {
        Some((Func::And | Func::Or, _)) => condition.map_children(guarded),
        _ => call(
            Func::And,
            Domain::of(condition).conditions().chain([condition]),
        ),
    }
}

fn decide_line(condition: &Expr, x: &Expr, window: &Span, index: &Expr) -> Result<RealSet> {
    let condition = guarded(condition);
    let mut search = Search::new(x, Over::Reals, window, index);

    // A power of a negative number is real only at isolated points.
    let alternating = condition.find_all(|node| {
        node.as_power().is_some_and(|(base, exponent)| {
            exponent.contains(x) && base.is_free_of(x) && sign(base) == Some(Ordering::Less)
        })
    });

    // An equation that vanishes on no interval leaves only its own candidates to test.
    let equations = conjuncts(&condition)
        .iter()
        .filter(|part| is_equation(part) && part.contains(x));
    if let Some(equation) = equations.min_by_key(|equation| equation.size()) {
        let candidates = searched(|| search.zeros(&difference(equation)))?;
        if !search.has_plateau {
            let is_real = |power| call(Func::Equal, [call(Func::Im, [power]), Expr::zero()]);
            let needs = alternating.iter().map(is_real).chain([condition.clone()]);
            return true_points(&call(Func::And, needs), x, &candidates, index);
        }
    }
    if let Some(power) = alternating.first() {
        return Err(Error::unsolved(format!(
            "{power} is real only at isolated points"
        )));
    }

    let mut points = Vec::new();
    let is_relation = |node: &Expr| {
        node.as_call()
            .is_some_and(|(function, _)| function.is_relation())
    };
    for relation in condition.find_all(|node| is_relation(node) && node.contains(x)) {
        points.extend(search.zeros(&difference(&relation))?);
        points.extend(search.jumps(&difference(&relation))?);
    }
    if points.iter().any(|point| point.contains(index)) {
        let error = Error::unsolved("the solution has infinitely many pieces, and does not repeat");
        return Err(error.with_hint(format!(
            "bound the unknown, as in solve([…, 0 <= {x} <= 10], {x})"
        )));
    }

    let spans = true_spans(&condition, x, boundaries(&points, window)?)?;
    Ok(RealSet { spans, index: None })
}

fn may_be_real(point: &Expr) -> bool {
    !is_complex(point) && !point.is_undefined()
}

/// The candidates at which the condition holds.
fn true_points(
    condition: &Expr,
    x: &Expr,
    found: &Guarded<Vec<Expr>>,
    index: &Expr,
) -> Result<RealSet> {
    let candidates = found.value.iter().filter(|point| may_be_real(point));
    let candidates = candidates.map(|point| vec![simplify(point)]).collect();
    let mut points = check_candidates(
        candidates,
        &found.when,
        std::slice::from_ref(x),
        condition,
        true,
    )?
    .concat();
    if points.iter().all(Expr::is_constant) {
        points = sorted(points)?;
    }
    Ok(RealSet {
        index: points
            .iter()
            .any(|point| point.contains(index))
            .then(|| index.clone()),
        spans: points.into_iter().map(Span::point).collect(),
    })
}

/// The real candidates in the window, rising. It fails if being real depends on a parameter.
fn boundaries(candidates: &[Expr], window: &Span) -> Result<Vec<Expr>> {
    let is_inside = |point: &Expr| {
        !order(point, &window.low).is_ok_and(Ordering::is_lt)
            && !order(point, &window.high).is_ok_and(Ordering::is_gt)
    };
    let points: Vec<Expr> = candidates
        .iter()
        .filter(|point| may_be_real(point) && is_inside(point))
        .map(simplify)
        .collect();

    for need in points.iter().flat_map(|point| Domain::of(point).real) {
        if decide(&need) != Some(true) {
            return Err(
                Error::unsolved(format!("the answer depends on whether {need}"))
                    .with_hint("say so with assume"),
            );
        }
    }
    sorted(points)
}

/// Tests the rising `points`, and one point between each two.
fn true_spans(condition: &Expr, x: &Expr, points: Vec<Expr>) -> Result<Vec<Span>> {
    let holds =
        |point: &Expr| match notes::quietly(|| residual(condition, &[(x.clone(), point.clone())]))?
        {
            verdict if let Some(truth) = verdict.as_bool() => Ok(truth),
            _ => Err(
                Error::unsolved("the answer depends on the signs of the parameters")
                    .with_hint("give them with assume"),
            ),
        };

    let ends: Vec<Expr> = [-Expr::infinity()]
        .into_iter()
        .chain(points)
        .chain([Expr::infinity()])
        .collect();
    let mut spans: Vec<Span> = Vec::new();
    let mut include = |piece: Span| match spans.last_mut() {
        Some(last) if last.high == piece.low && (last.has_high || piece.has_low) => {
            (last.high, last.has_high) = (piece.high, piece.has_high)
        }
        _ => spans.push(piece),
    };

    for pair in ends.windows(2) {
        if !pair[0].is_infinite() && holds(&pair[0])? {
            include(Span::point(pair[0].clone()));
        }
        if holds(&point_between(&pair[0], &pair[1]))? {
            include(Span {
                low: pair[0].clone(),
                high: pair[1].clone(),
                has_low: false,
                has_high: false,
            });
        }
    }
    Ok(spans)
}
