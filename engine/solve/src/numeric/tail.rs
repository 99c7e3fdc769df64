//! Proofs that a function keeps its sign from some point on.
//!
//! Interval arithmetic over `[T, inf]` may show it at once, or after division by the dominant term.
//! Failing that, a function keeps its sign if its derivative keeps the same one.

use axiom_algebra::numerator_denominator;
use axiom_core::{Expr, Number, add, derivative, exp, expand, ln};
use axiom_numeric::Interval;

use super::{BITS, range};

const MAX_DERIVATIVES: usize = 12;

/// One function of the chain, as a fraction. The next is the derivative of this numerator.
struct Link {
    numerator: Expr,
    denominator: Expr,
    /// Each term of the numerator, with the numerator divided by it.
    ratios: Vec<[Expr; 2]>,
}

impl Link {
    fn new(expr: &Expr, t: &Expr) -> Self {
        let (numerator, denominator) = numerator_denominator(expr);
        // With one base, quotients of exponentials merge.
        let one_base = numerator.rewrite(&mut |node| {
            let (base, exponent) = node
                .as_power()
                .filter(|(base, exponent)| base.is_positive() && exponent.contains(t))?;
            Some(exp(exponent * ln(base)))
        });
        let collect = |ratio: Expr| {
            ratio.rewrite(&mut |node| Some(exp(axiom_algebra::factor(node.as_exp()?))))
        };

        let ratio = |term: &Expr| {
            [
                term.clone(),
                collect(add(one_base.terms().iter().map(|other| other / term))),
            ]
        };
        Self {
            ratios: one_base.terms().iter().take(12).map(ratio).collect(),
            numerator,
            denominator,
        }
    }
}

/// A start from which `expr` is never zero as the positive `t` grows.
pub(super) fn start_of_constant_sign(expr: &Expr, t: &Expr) -> Option<Number> {
    let mut chain = vec![Link::new(&expand(expr).defined().ok()?, t)];
    let mut starts = [0, 2, 4, 6, 9, 13, 20, 40]
        .map(|exponent| Number::from(2).pow(exponent))
        .into_iter();
    starts.find(|start| keeps_sign(&mut chain, t, start))
}

/// Whether the first function of the chain is proved to keep its sign from `start` on. The chain
/// grows as it is needed.
fn keeps_sign(chain: &mut Vec<Link>, t: &Expr, start: &Number) -> bool {
    let point = Interval::number(BITS, start);
    let tail = Interval {
        lo: point.lo.clone(),
        hi: Interval::whole_line(BITS).hi,
    };
    let has_sign = |expr: &Expr| is_positive_on(expr, t, &tail).is_some();

    // The sign that the current function must keep for all the earlier ones to keep theirs.
    let mut wanted = None;
    for depth in 0..MAX_DERIVATIVES {
        if depth == chain.len() {
            match derivative(&chain[depth - 1].numerator, t) {
                Ok(slope) if slope.size() < 400 => chain.push(Link::new(&slope, t)),
                _ => return false,
            }
        }
        let link = &chain[depth];
        let Some(at_start) = is_positive_on(&link.numerator, t, &point) else {
            return false;
        };
        if let Some(wanted) = wanted
            && is_positive_on(&link.denominator, t, &tail) != Some(wanted == at_start)
        {
            return false;
        }
        if has_sign(&link.numerator) || link.ratios.iter().any(|pair| pair.iter().all(has_sign)) {
            return true;
        }
        wanted = Some(at_start);
    }
    false
}

/// `None` unless `expr` is proved to have one strict sign on the interval.
fn is_positive_on(expr: &Expr, t: &Expr, over: &Interval) -> Option<bool> {
    if expr.is_positive() || expr.is_negative() {
        return Some(expr.is_positive());
    }
    let value = range(expr, t, over).ok()?;
    (!value.contains_zero()).then(|| value.is_positive())
}
