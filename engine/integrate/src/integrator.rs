//! The search for an antiderivative: which method is tried when, and what keeps it finite.
//!
//! A method reduces an integrand to simpler ones, and calls the [`Integrator`] again for those. The
//! first method that succeeds gives the answer. For `x*ln(x)`, every method fails until
//! integration by parts asks for the integral of `x`, which the table has; that leaves
//! `x^2*ln(x)/2` less the integral of `x/2`, which is remembered.
//!
//! The search ends because its depth is bounded, each method has a share of the budget, and an
//! integrand that is met again while it is being worked on counts as failed. Hermite reduction can
//! also show that an integrand is hopeless, which spares the methods after it.
//!
//! Each attempt is reported to `tracing` at the level `TRACE`. The example `trace` prints them.

use axiom_algebra::{Tidy, is_rational, tidy};
use axiom_core::{Expr, Facts, add, budget, notes};
use rustc_hash::FxHashMap;

use crate::fractions::split_rational;
use crate::{
    algebraic, collect, exponential, inverse, norman, parts, piecewise, polylogarithm,
    product_rule, rational, rules, substitution, trigonometric,
};

/// Takes the integrand and the variable. `None` means that it does not apply, or failed.
pub(crate) type Method = fn(&mut Integrator, &Expr, &Expr) -> Option<Expr>;

const MAX_DEPTH: usize = 14;

/// No other way is tried once an answer has this few numbers and names.
const SHORT_ENOUGH: usize = 6;

const METHODS_FOR_SUMS: &[(&str, Method)] = &[
    ("product rule in reverse", product_rule::integrate),
    ("sum rule", by_terms),
];

const METHODS_FOR_RATIONAL_FUNCTIONS: &[(&str, Method)] = &[
    (TABLE, rules::apply),
    ("partial fractions", rational::integrate),
];

/// The one method whose results are left as they are written.
const TABLE: &str = "table";

/// In order, for an integrand that is not a sum and not rational. Those that give the shortest
/// answers come first.
const METHODS: &[(&str, Method)] = &[
    (TABLE, rules::apply),
    ("cases of abs, sign or piecewise", piecewise::integrate),
    ("Hermite reduction", exponential::by_reduction),
    ("substitution of a power", substitution::power_of_variable),
    ("trigonometric substitution", trigonometric::integrate),
    ("substitution", substitution::derivative_divides),
    ("rationalising substitution", algebraic::integrate),
    ("exponential substitution", exponential::by_substitution),
    (
        "products of waves to sums",
        trigonometric::by_product_to_sum,
    ),
    ("integration by parts", parts::integrate),
    ("linear substitution", substitution::linear),
    ("substitution of an inverse function", inverse::integrate),
    ("dilogarithms", polylogarithm::dilogarithms),
    ("expanding", expanded),
    ("Risch-Norman", norman::integrate),
    ("substitution of a root", algebraic::by_root),
    ("complex exponentials", exponential::by_euler_formula),
];

/// The state of one search.
pub(crate) struct Integrator {
    /// By integrand, written in `placeholder`. One that is still being worked on counts as failed,
    /// which ends cycles.
    known: FxHashMap<Expr, Option<Expr>>,
    /// One for each kind of variable, so that an integrand is known again under another name.
    placeholders: Vec<Expr>,
    /// How many methods are waiting for the current one.
    pub depth: usize,
    /// Set by a method that has a better name for its step.
    pub rule_name: Option<&'static str>,
    /// Set by a method, as it fails, if the later ones would only meet the same obstacle.
    pub is_hopeless: bool,
    /// The work that the Risch-Norman ansatz has wasted deep in the search.
    pub spent_on_failed_ansatz: u64,
}

impl Integrator {
    pub fn new() -> Self {
        Self {
            known: FxHashMap::default(),
            placeholders: Vec::new(),
            depth: 0,
            rule_name: None,
            is_hopeless: false,
            spent_on_failed_ansatz: 0,
        }
    }

    /// A fresh variable for a substitution.
    pub fn variable(&self, facts: Facts) -> Expr {
        Expr::dummy(["u", "v", "w"][(self.depth + 2) % 3], facts)
    }

    /// An antiderivative of `f`, not yet checked.
    pub fn integrate(&mut self, f: &Expr, x: &Expr) -> Option<Expr> {
        if f.is_undefined() {
            return None;
        }
        if f.is_free_of(x) {
            return Some(f * x);
        }

        let (constant, varying) = f.split_factors(x);
        let placeholder = self.placeholder(x);
        let key = varying.subs(x, &placeholder);
        if let Some(known) = self.known.get(&key) {
            return known
                .as_ref()
                .map(|known| collect::times(&constant, &known.subs(&placeholder, x), x));
        }
        if self.depth >= MAX_DEPTH {
            return None;
        }
        self.known.insert(key.clone(), None);
        let found = self.search(&varying, x)?;
        self.known.insert(key, Some(found.subs(x, &placeholder)));
        Some(collect::times(&constant, &found, x))
    }

    /// Integrates `g` in `t`, and puts `value` for `t`.
    pub fn substituted(&mut self, g: &Expr, t: &Expr, value: &Expr) -> Option<Expr> {
        let found = self.integrate(g, t)?;
        notes::step("substitute", t, value);
        found.subs(t, value).defined().ok()
    }

    /// The shortest result of several ways. Once one has succeeded, the others get little work.
    pub fn best_of<T>(
        &mut self,
        ways: impl IntoIterator<Item = T>,
        mut attempt: impl FnMut(&mut Self, T) -> Option<Expr>,
    ) -> Option<Expr> {
        let mut best: Option<Expr> = None;
        for way in ways {
            if best
                .as_ref()
                .is_some_and(|best| best.leaves() <= SHORT_ENOUGH)
            {
                break;
            }
            let share = if best.is_some() {
                budget::INTEGRATION_METHOD / 10
            } else {
                budget::INTEGRATION_METHOD
            };
            let to_beat = best.as_ref().map_or(usize::MAX, Expr::leaves);
            best = self
                .limited(share, |integrator| {
                    attempt(integrator, way).filter(|found| found.leaves() < to_beat)
                })
                .or(best);
        }
        best
    }

    /// Runs `work` within a share of the budget. If it fails, its notes are dropped.
    fn limited(
        &mut self,
        units: u64,
        work: impl FnOnce(&mut Self) -> Option<Expr>,
    ) -> Option<Expr> {
        let depth = self.depth;
        let found = notes::tentatively(|| {
            budget::attempt(units, || work(self))
                .ok()?
                .filter(|found| !found.is_undefined())
        });
        self.depth = depth;
        found
    }

    fn placeholder(&mut self, x: &Expr) -> Expr {
        if let Some(known) = self
            .placeholders
            .iter()
            .find(|known| known.facts() == x.facts())
        {
            return known.clone();
        }
        let placeholder = Expr::dummy("x", x.facts());
        self.placeholders.push(placeholder.clone());
        placeholder
    }

    fn search(&mut self, f: &Expr, x: &Expr) -> Option<Expr> {
        let methods = if f.is_sum() {
            METHODS_FOR_SUMS
        } else if is_rational(f, x) {
            METHODS_FOR_RATIONAL_FUNCTIONS
        } else {
            METHODS
        };
        for &(name, method) in methods {
            let found = self.try_method(name, method, f, x);
            if std::mem::take(&mut self.is_hopeless) || found.is_some() {
                return found;
            }
        }
        None
    }

    fn try_method(&mut self, name: &str, method: Method, f: &Expr, x: &Expr) -> Option<Expr> {
        let (depth, start) = (self.depth, budget::spent());
        let found = self.limited(budget::INTEGRATION_METHOD, |integrator| {
            integrator.depth += 1;
            let found = method(integrator, f, x)?;
            Some(if name == TABLE {
                found
            } else {
                collect::collected(&found, x)
            })
        });

        let work = budget::spent() - start;
        let Some(found) = found else {
            tracing::trace!(depth, work, "{name} fails on {f}");
            return None;
        };
        let name = self.rule_name.take().unwrap_or(name);
        tracing::trace!(depth, work, "{name} integrates {f} to {found}");
        notes::step(name, f, &found);
        Some(found)
    }
}

/// The sum rule. Terms that have no integral of their own may still have one together.
fn by_terms(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    // Splitting a sum does not count towards the depth.
    integrator.depth -= 1;
    let (mut found, mut left) = (Vec::new(), Vec::new());
    for term in f.terms() {
        match integrator.integrate(term, x) {
            Some(integral) => found.push(integral),
            None => left.push(term.clone()),
        }
    }
    if left.is_empty() {
        return Some(add(found));
    }

    if left.len() > 1
        && let Some(rest) = as_one_term(integrator, &add(left), x)
    {
        return Some(add(found) + rest);
    }
    if found.is_empty() {
        return None;
    }
    norman::integrate(integrator, f, x)
}

/// Integrates a sum over its common denominator, or else by the Risch-Norman method.
fn as_one_term(integrator: &mut Integrator, sum: &Expr, x: &Expr) -> Option<Expr> {
    let combined = tidy(sum, Tidy::In(x));
    if !combined.split_factors(x).1.is_sum()
        && let Some(found) = integrator.integrate(&combined, x)
    {
        return Some(found);
    }
    norman::integrate(integrator, sum, x)
}

/// Multiplies out, keeping rational factors whole at first.
fn expanded(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let sum = collect::multiplied_over_kernels(f, x);
    if sum.is_sum() {
        return integrator.integrate(&sum, x);
    }
    let (rational, rest) = split_rational(f, x);
    let parts = if rational.is_free_of(x) {
        rational
    } else {
        axiom_algebra::partial_fractions(&rational, x)?
    };
    let sum = add(parts.terms().iter().map(|term| term * &rest));
    if !sum.is_sum() {
        return None;
    }
    integrator.integrate(&sum, x)
}
