//! Whether a series converges: the term, root, comparison and alternating series tests.

use axiom_algebra::{compare, decide, is_zero, sign, simplify};
use axiom_core::{Condition, Error, Expr, Func, Result, abs, call, ln, mul, notes, pow};

use super::{Range, attempt};

/// How a series converges, which also decides how its tail is estimated.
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
    // The term is `signs*size`, where `signs` is a product of powers of -1.
    let (signed, rest) = f.partition_factors(|factor| is_power_of_negative(factor, k));
    let powers = || signed.factors().iter().filter_map(Expr::as_power);
    let size = mul(powers()
        .map(|(base, exponent)| pow(-base, exponent))
        .chain([rest]));
    let signs = mul(powers().map(|(_, exponent)| pow(-1, exponent)));
    let flips = super::hypergeometric::quotient(&signs, k).and_then(|ratio| ratio.as_i64());
    let oscillates = size.any(&|node| may_oscillate(node, range));
    let unbounded = |direction: Expr| {
        let direction = sign(&(direction * signs.subs(k, &Expr::zero())))?;
        Some(Verdict::Diverges(Ok(Expr::infinity() * direction as i64)))
    };

    // The term test.
    match limit(range, &size)? {
        end if is_zero(&end) == Some(true) => {}
        end if flips == Some(1) && sign(&end).is_some() => return unbounded(end),
        end if end.is_constant() && (end.has_infinity() || is_zero(&end) == Some(false)) => {
            let reason = "the series does not converge: its terms do not tend to zero";
            return Some(Verdict::Diverges(Err(Error::undefined(reason))));
        }
        _ => return None,
    }

    // Comparison with a geometric series. A sine or cosine that is a factor counts as 1.
    let tends_to_zero = |expr: Expr| limit(range, &expr).is_some_and(|end| end.is_zero());
    let bound = size.replace(&mut |node| {
        let is_sinusoid = matches!(node.as_call(), Some((Func::Sin | Func::Cos, _)));
        (oscillates && is_sinusoid && node.contains(k) && size.factors().contains(node))
            .then(Expr::one)
    });
    if tends_to_zero(bound * pow(Expr::ratio(17, 16), k)) {
        return Some(Verdict::Geometric);
    }
    if oscillates {
        return None;
    }
    if flips? == -1 {
        return Some(Verdict::Alternating);
    }

    // Comparison with 1/(k*ln(k)^p), which converges just if p > 1.
    if tends_to_zero(&size * k * pow(ln(k), Expr::ratio(65, 64))) {
        return Some(Verdict::Smooth);
    }
    let end = limit(range, &(&size * k * ln(k)))?;
    if sign(&end)?.is_eq() {
        return None;
    }
    unbounded(end)
}

fn limit(range: &Range, expr: &Expr) -> Option<Expr> {
    attempt(|| range.at_infinity(expr).ok())
}

fn is_power_of_negative(node: &Expr, k: &Expr) -> bool {
    node.as_power()
        .is_some_and(|(base, exponent)| base.is_negative() && exponent.contains(k))
}

fn may_oscillate(node: &Expr, range: &Range) -> bool {
    if node.is_free_of(&range.k) {
        return false;
    }
    if is_power_of_negative(node, &range.k) || node.contains(&Expr::i()) {
        return true;
    }
    let Some((function, [.., argument])) = node.as_call() else {
        return false;
    };
    let repeats = function.is_trigonometric()
        || matches!(
            function,
            Func::Floor | Func::Ceil | Func::Mod | Func::BesselJ
        );
    repeats && limit(range, argument).is_none_or(|end| end.has_infinity())
}

/// True if two conditions of convergence exclude each other, as `abs(r) < 1` and `1/abs(r) < 1` do.
pub(super) fn are_disjoint(when: &[Condition]) -> bool {
    let below_one = |condition: &Condition| match condition {
        Condition::Exists(predicate) => match predicate.as_call()? {
            (Func::Less, [size, bound]) if size.is_nonnegative() && bound.is_one() => {
                Some(size.clone())
            }
            _ => None,
        },
        _ => None,
    };
    let sizes: Vec<Expr> = when.iter().filter_map(below_one).collect();
    let exclude = |a: &Expr, b: &Expr| compare(&(a * b), &Expr::one()).is_some_and(|o| o.is_ge());
    sizes.iter().any(|a| sizes.iter().any(|b| exclude(a, b)))
}

/// Whether a power series converges at `z`. On its circle that needs `at_one` for `z = radius`, and
/// `elsewhere` for other points. If `z` has parameters, the condition is noted.
pub(super) fn is_within_radius(z: &Expr, radius: &Expr, at_one: bool, elsewhere: bool) -> bool {
    let size = simplify(&abs(z));
    match compare(&size, radius) {
        Some(std::cmp::Ordering::Equal) if is_zero(&(z - radius)) == Some(true) => at_one,
        Some(std::cmp::Ordering::Equal) => {
            if !at_one && !z.is_constant() {
                notes::condition(call(Func::NotEqual, [z, radius]));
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
            match verdict {
                // The series also converges on most of the circle, which the condition leaves out.
                None if elsewhere && !at_one => notes::condition(condition),
                None => notes::condition(Condition::Exists(condition)),
                Some(_) => {}
            }
            verdict.unwrap_or(!z.is_constant())
        }
    }
}
