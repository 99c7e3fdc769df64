//! The simplifier: several normal forms are computed, and the one that a person would write is
//! kept.
//!
//! Arguments go first, then each function on its own, then the whole. Every strategy has a share of
//! the budget, and one that runs out simply offers nothing.

mod constants;
mod egraph;
mod exponential;
mod fraction;
mod radical;
mod rules;
mod trigonometric;

use axiom_core::{Expr, Func, Kind, budget, notes};
use axiom_numeric::{Evaluator, Sampler, agree_in_doubles};

use crate::rational::map_kernel_arguments;
use crate::{checked_call, checked_power};

pub use constants::rational_value;
pub use egraph::rewrites_between;
pub use exponential::combine_logarithms;

/// Past this size the terms and factors are not simplified one by one as well.
const MAX_SIZE_BY_PARTS: usize = 300;

/// Each gives forms equal to its argument, or none.
const STRATEGIES: &[fn(&Expr) -> Vec<Expr>] = &[
    fraction::forms,
    constants::forms,
    exponential::gamma_forms,
    exponential::power_forms,
    exponential::logarithm_forms,
    trigonometric::forms,
];

/// How long an expression looks. Functions, above all of inverse functions, nested radicals and
/// long numbers count extra.
pub(crate) fn cost(expr: &Expr) -> (usize, usize) {
    let mut extra = 0;
    expr.walk(&mut |node| {
        extra += match node.kind() {
            Kind::Number(number) => number.bits() as usize / 24,
            Kind::Call(function, arguments)
                if function.is_trigonometric() || function.is_hyperbolic() =>
            {
                1 + 4 * usize::from(arguments[0].calls(|inner| {
                    inner.is_inverse_trigonometric() || inner.is_inverse_hyperbolic()
                }))
            }
            Kind::Call(..) => 1,
            // A bare reciprocal shows a 1 that is no leaf.
            Kind::Sum(terms) => terms
                .iter()
                .filter(|term| term.as_power().is_some_and(|(_, n)| n.is_negative()))
                .count(),
            Kind::Power([base, exponent]) if base.is_constant() && base.is_sum() => {
                1 + usize::from(exponent.is_negative())
            }
            Kind::Power([base, exponent]) => {
                usize::from(!exponent.is_integer() && base.as_number().is_none())
            }
            _ => 0,
        }
    });
    (expr.leaves() + extra, expr.size())
}

/// The first of the cheapest.
pub(crate) fn cheapest(forms: impl IntoIterator<Item = Expr>) -> Expr {
    let key = |form: &Expr| {
        if form.is_undefined() {
            (usize::MAX, 0)
        } else {
            cost(form)
        }
    };
    forms
        .into_iter()
        .min_by_key(key)
        .expect("callers offer at least one form")
}

/// A short form that equals `expr` wherever that is defined. It does not search with the e-graph,
/// so it is quick.
pub fn simplify(expr: &Expr) -> Expr {
    if expr.children().is_empty()
        || expr.has_infinity()
        || matches!(expr.as_call(), Some((Func::Approx | Func::RootSum, _)))
    {
        return expr.clone();
    }
    if expr.is_condition() {
        return expr.map_children(simplify);
    }
    let inner = map_kernel_arguments(expr, &mut simplify);
    let resolved = with_simple_kernels(&inner);

    // Resolved kernels may merge, which makes new exponents.
    let has_long_exponent = |node: &Expr| {
        node.as_power()
            .is_some_and(|(_, exponent)| exponent.is_sum())
    };
    by_strategies(
        &if resolved == inner && (inner == *expr || !inner.any(&has_long_exponent)) {
            inner
        } else {
            map_kernel_arguments(&resolved, &mut fraction::cheapest_form)
        },
    )
}

/// Resolves signs and denests radicals, in the kernels at the surface.
fn with_simple_kernels(expr: &Expr) -> Expr {
    let checked = match expr.kind() {
        Kind::Sum(_) | Kind::Product(_) => return expr.map_children(with_simple_kernels),
        Kind::Power([_, exponent]) if exponent.as_i64().is_some() => {
            return expr.map_children(with_simple_kernels);
        }
        Kind::Power([base, _]) if base.children().is_empty() => return expr.clone(),
        Kind::Power([base, exponent]) => checked_power(base, exponent),
        Kind::Call(function, arguments) if !function.is_trigonometric() => {
            checked_call(*function, arguments)
        }
        _ => return expr.clone(),
    };
    let offered =
        budget::attempt(budget::SIMPLIFY_STRATEGY, || radical::forms(expr)).unwrap_or_default();
    cheapest(
        [checked.unwrap_or_else(|_| expr.clone())]
            .into_iter()
            .chain(offered),
    )
}

fn is_monomial(expr: &Expr) -> bool {
    let is_plain = |factor: &Expr| match factor.as_power() {
        Some((base, exponent)) => base.children().is_empty() && exponent.as_number().is_some(),
        None => factor.children().is_empty(),
    };
    expr.factors().iter().all(is_plain)
}

fn by_strategies(expr: &Expr) -> Expr {
    if is_monomial(expr) {
        return expr.clone();
    }
    let mut best = expr.clone();
    for _ in 0..3 {
        let start = best.clone();
        for strategy in STRATEGIES {
            let offered =
                budget::attempt(budget::SIMPLIFY_STRATEGY + 200 * best.size() as u64, || {
                    strategy(&best)
                })
                .unwrap_or_default();
            best = cheapest([best].into_iter().chain(offered));
        }
        if best == start || is_monomial(&best) || !best.any(&|node| node.as_call().is_some()) {
            break;
        }
    }

    let has_parts = |form: &Expr| {
        form.is_sum()
            || form.is_product()
            || form.as_power().is_some_and(|(_, n)| n.as_i64().is_some())
    };
    if has_parts(&best) && best == *expr && best.size() <= MAX_SIZE_BY_PARTS {
        best = cheapest([best.clone(), best.map_children(by_strategies)]);
    }
    best
}

/// False only if the two certainly differ at a sample point. A fault in a rule must not reach the
/// user.
pub fn agree_at_samples(a: &Expr, b: &Expr) -> bool {
    let symbols = [a.symbols(), b.symbols()].concat();
    let count = if symbols.is_empty() { 1 } else { 4 };
    Sampler::new(symbols).take(count).all(|point| {
        if agree_in_doubles(a, b, &point) {
            return true;
        }
        let mut evaluator = Evaluator::new(96).at(&point);
        evaluator
            .enclose(a)
            .ok()
            .zip(evaluator.enclose(b).ok())
            .is_none_or(|(a, b)| a.overlaps(&b))
    })
}

/// [`simplify`], then a search among the identities of the e-graph, then a check at sample points.
pub fn simplify_fully(expr: &Expr) -> Expr {
    let quick = simplify(expr);
    let searched = budget::attempt(budget::SIMPLIFY_STRATEGY, || egraph::search(&quick))
        .ok()
        .flatten();
    let best = cheapest([quick.clone()].into_iter().chain(searched));
    match [best, quick]
        .into_iter()
        .find(|form| form == expr || agree_at_samples(expr, form))
    {
        Some(form) if form != *expr => {
            notes::step("simplify", expr, &form);
            notes::checked("the two forms agree at sample points, by interval arithmetic");
            form
        }
        _ => expr.clone(),
    }
}
