//! Periods, and the folding of one period's solutions into families.

use axiom_algebra::{normal, refine, sign, simplify};
use axiom_core::{Expr, Func, Number, Result, abs, distribute, linear_coefficients};

use crate::truth::order;
use crate::{RealSet, Span};

/// The largest `g` of which all the `values` are whole multiples.
pub(crate) fn common_measure(values: &[Expr]) -> Option<Expr> {
    let first = values.first()?;
    let ratio = |value: &Expr| normal(&(value / first)).as_number().cloned();
    let measure = values.iter().try_fold(Number::ZERO, |measure, value| {
        Some(measure.gcd(&ratio(value)?))
    })?;
    Some(first * Expr::from(measure))
}

/// Gathers the slopes of the angles, and fails if `x` appears in any other way.
fn slopes(expr: &Expr, x: &Expr, found: &mut Vec<Expr>) -> Option<()> {
    if let Some((function, [angle])) = expr.as_call()
        && function.is_trigonometric()
        && let Some((_, slope)) = linear_coefficients(angle, x)
    {
        found.push(if matches!(function, Func::Tan | Func::Cot) {
            slope * 2
        } else {
            slope
        });
        return Some(());
    }
    if expr == x {
        return None;
    }
    expr.children()
        .iter()
        .filter(|child| child.contains(x))
        .try_for_each(|child| slopes(child, x, found))
}

/// A positive period of an expression or condition in `x`, not always the least.
pub fn period(expr: &Expr, x: &Expr) -> Option<Expr> {
    let mut found = Vec::new();
    slopes(expr, x, &mut found)?;
    let measure =
        common_measure(&found).filter(|measure| sign(measure).is_some_and(|sign| sign.is_ne()))?;
    refine(&(2 * Expr::pi() / abs(measure))).ok()
}

/// The solutions from 0 to `period`, both included, as families in `index`.
pub(crate) fn fold(mut spans: Vec<Span>, period: &Expr, index: &Expr) -> Result<RealSet> {
    let is_same = |a: &Expr, b: &Expr| order(a, b).is_ok_and(|order| order.is_eq());
    if let Some(last) = spans.pop_if(|last| last.has_high && is_same(&last.high, period)) {
        match spans.first_mut() {
            Some(first) if !last.is_point() => {
                (first.low, first.has_low) = (simplify(&(&last.low - period)), last.has_low)
            }
            Some(_) => {}
            None => {
                return Ok(RealSet {
                    spans: vec![Span::whole_line()],
                    index: None,
                });
            }
        }
    }

    // Spans that repeat `count` times in the period are one family with a shorter step.
    let mut families = Vec::new();
    for count in (1..=spans.len()).rev() {
        let step = period / count as i64;

        let mut start = 0;
        while start + count <= spans.len() {
            let copy = |turn: usize| {
                let wanted = spans[start].map(|end| end + &step * turn as i64);
                spans.iter().position(|span| {
                    (span.has_low, span.has_high) == (wanted.has_low, wanted.has_high)
                        && is_same(&span.low, &wanted.low)
                        && is_same(&span.high, &wanted.high)
                })
            };
            let Some(copies) = (0..count).map(copy).collect::<Option<Vec<_>>>() else {
                start += 1;
                continue;
            };

            let (own, earlier) = (spans[start].clone(), spans[start].map(|end| end - &step));
            let length =
                |span: &Span| [&span.low, &span.high].map(|end| distribute(end).terms().len());
            families.push(
                if length(&earlier) < length(&own) {
                    earlier
                } else {
                    own
                }
                .map(|end| end + &step * index),
            );
            for &position in copies.iter().rev() {
                spans.remove(position);
            }
        }
    }

    Ok(RealSet {
        index: (!families.is_empty()).then(|| index.clone()),
        spans: families,
    })
}
