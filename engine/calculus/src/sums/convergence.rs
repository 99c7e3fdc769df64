//! Whether a series converges: the term, root, comparison and alternating series tests.

use axiom_algebra::{compare, decide, is_zero, sign};
use axiom_core::{Error, Expr, Func, Result, abs, call, ln, mul, notes, pow};

use super::{Range, attempt};

#[derive(Clone)]
pub(super) enum Verdict {
    /// The terms shrink at least like a geometric series.
    Geometric,
    /// The terms are a sign `(-1)^k` times a smooth function that tends to zero.
    Alternating,
    /// The terms are smooth, and below a convergent power or logarithm.
    Smooth,
    /// To an infinity, or to no value.
    Diverges(Result<Expr>),
}

/// `None` if no test decides.
pub(super) fn test(range: &Range) -> Option<Verdict> {
    let Range { f, k, .. } = range;
    let limit = |expr: Expr| attempt(|| Some(range.at_infinity(&expr)));
    let value = |expr: Expr| limit(expr)?.ok();
    let is_sign = |factor: &Expr| {
        factor
            .as_power()
            .is_some_and(|(base, exponent)| base.is_negative() && exponent.contains(k))
    };
    let size = mul(f.factors().iter().map(|factor| {
        if is_sign(factor) {
            pow(-&factor.children()[0], &factor.children()[1])
        } else {
            factor.clone()
        }
    }));
    let signs = mul(f
        .factors()
        .iter()
        .filter(|factor| is_sign(factor))
        .map(|factor| pow(-1, &factor.children()[1])));
    let flips = super::hypergeometric::quotient(&signs, k).and_then(|quotient| quotient.as_i64());
    let oscillates = size.any(&|node| {
        node.contains(k)
            && (is_sign(node)
                || node.contains(&Expr::i())
                || node.as_call().is_some_and(|(function, parts)| {
                    (function.is_trigonometric()
                        || matches!(
                            function,
                            Func::Floor | Func::Ceil | Func::Mod | Func::BesselJ
                        ))
                        && value(parts[parts.len() - 1].clone())
                            .is_none_or(|end| end.has_infinity())
                }))
    });
    let no_sum = || {
        Verdict::Diverges(Err(Error::undefined(
            "the series does not converge: its terms do not tend to zero",
        )))
    };
    let unbounded = |direction: Expr| {
        Some(Verdict::Diverges(Ok(
            Expr::infinity() * sign(&(direction * signs.subs(k, &Expr::zero())))? as i64
        )))
    };
    match limit(size.clone())? {
        Ok(end) if is_zero(&end) == Some(true) => {}
        Ok(end) if flips == Some(1) && sign(&end).is_some() => return unbounded(end),
        Ok(end) if end.is_constant() && (end.has_infinity() || is_zero(&end) == Some(false)) => {
            return Some(no_sum());
        }
        _ => return None,
    }
    let bound = if oscillates {
        size.replace(&mut |node| {
            (node.contains(k)
                && matches!(node.as_call(), Some((Func::Sin | Func::Cos, _)))
                && size.factors().contains(node))
            .then(Expr::one)
        })
    } else {
        size.clone()
    };
    if value(&bound * pow(Expr::ratio(17, 16), k)).is_some_and(|end| end.is_zero()) {
        return Some(Verdict::Geometric);
    }
    if oscillates {
        return None;
    }
    if flips? == -1 {
        return Some(Verdict::Alternating);
    }
    if value(&size * k * pow(ln(k), Expr::ratio(65, 64))).is_some_and(|end| end.is_zero()) {
        return Some(Verdict::Smooth);
    }
    value(&size * k * ln(k))
        .filter(|end| sign(end).is_some_and(|sign| sign.is_ne()))
        .and_then(unbounded)
}

/// Whether a power series converges at `z`. On its circle that needs `at_one` for `z = radius`, and `elsewhere` for
/// other points. If `z` has parameters, the condition is noted.
pub(super) fn is_within_radius(z: &Expr, radius: &Expr, at_one: bool, elsewhere: bool) -> bool {
    let size = axiom_algebra::simplify(&abs(z));
    match compare(&size, radius) {
        Some(std::cmp::Ordering::Equal) if is_zero(&(z - radius)) == Some(true) => at_one,
        Some(std::cmp::Ordering::Equal) => {
            if !at_one && !z.is_constant() {
                notes::condition(format!("{z} != {radius}"));
            }
            elsewhere
        }
        Some(order) => order.is_lt(),
        None => {
            let condition = call(
                if at_one {
                    Func::LessOrEqual
                } else {
                    Func::Less
                },
                [&size, radius],
            );
            let verdict = decide(&condition);
            if verdict.is_none() {
                notes::condition(condition);
            }
            verdict.unwrap_or(!z.is_constant())
        }
    }
}
