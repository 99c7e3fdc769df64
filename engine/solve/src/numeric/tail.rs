//! Proofs that a function keeps its sign from some point on.
//!
//! Interval arithmetic over `[T, inf]` may show it at once, or after division by the dominant term. Failing that, a
//! function keeps its sign if its derivative keeps the same one.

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
    [0, 2, 4, 6, 9, 13, 20, 40]
        .into_iter()
        .map(|exponent| Number::from(2).pow(exponent))
        .find(|start| {
            let point = Interval::number(BITS, start);
            let tail = Interval {
                lo: point.lo.clone(),
                hi: Interval::whole_line(BITS).hi,
            };
            let sign = |expr: &Expr, over: &Interval| {
                let value = range(expr, t, over).ok();
                let evident = expr.is_positive() || expr.is_negative();
                if evident {
                    Some(expr.is_positive())
                } else {
                    value
                        .filter(|value| !value.contains_zero())
                        .map(|value| value.is_positive())
                }
            };
            // The sign that the current numerator must keep for all the earlier ones to keep theirs.
            let mut wanted = None;
            for depth in 0..MAX_DERIVATIVES {
                if depth == chain.len() {
                    match derivative(&chain[depth - 1].numerator, t) {
                        Ok(slope) if slope.size() < 400 => chain.push(Link::new(&slope, t)),
                        _ => return false,
                    }
                }
                let link = &chain[depth];
                let Some(at_start) = sign(&link.numerator, &point) else {
                    return false;
                };
                if wanted.is_some_and(|wanted| {
                    sign(&link.denominator, &tail) != Some(wanted == at_start)
                }) {
                    return false;
                }
                let is_dominated =
                    |pair: &[Expr; 2]| pair.iter().all(|part| sign(part, &tail).is_some());
                if sign(&link.numerator, &tail).is_some() || link.ratios.iter().any(is_dominated) {
                    return true;
                }
                wanted = Some(at_start);
            }
            false
        })
}
