//! The search: which method is tried when, and what keeps it finite.

use axiom_algebra::{Tidy, is_rational, tidy};
use axiom_core::{Expr, Facts, add, budget, notes};
use rustc_hash::FxHashMap;

use crate::fractions::split_rational;
use crate::{
    algebraic, collect, exponential, inverse, norman, parts, piecewise, polylogarithm,
    product_rule, rational, rules, substitution, trigonometric,
};

pub(crate) type Method = fn(&mut Integrator, &Expr, &Expr) -> Option<Expr>;

const MAX_DEPTH: usize = 14;

/// No other way is tried once an answer has this few numbers and names.
const SHORT_ENOUGH: usize = 6;

/// In order, for an integrand that is not a sum and not rational. Those that give the shortest answers come first.
const METHODS: &[(&str, Method)] = &[
    ("cases of abs, sign or piecewise", piecewise::integrate),
    ("Hermite reduction", exponential::by_reduction),
    ("substitution of a power", substitution::power_of_variable),
    ("trigonometric substitution", trigonometric::integrate),
    ("substitution", substitution::derivative_divides),
    ("rationalising substitution", algebraic::integrate),
    ("exponential substitution", exponential::by_substitution),
    ("products of waves to sums", trigonometric::waves),
    ("integration by parts", parts::integrate),
    ("linear substitution", substitution::linear),
    ("substitution of an inverse function", inverse::integrate),
    ("dilogarithms", polylogarithm::dilogarithms),
    ("expanding", expanded),
    ("Risch-Norman", norman::integrate),
    ("substitution of a root", algebraic::last_resort),
    ("complex exponentials", exponential::from_waves),
];

pub(crate) struct Integrator {
    /// By integrand, written in `placeholder`. One that is still being worked on counts as failed, which ends cycles.
    known: FxHashMap<Expr, Option<Expr>>,
    placeholders: Vec<Expr>,
    pub depth: usize,
    /// Set by a method that has a better name for its step.
    pub rule_name: Option<&'static str>,
}

impl Integrator {
    pub fn new() -> Self {
        Self {
            known: FxHashMap::default(),
            placeholders: Vec::new(),
            depth: 0,
            rule_name: None,
        }
    }

    /// A fresh variable for a substitution.
    pub fn variable(&self, facts: Facts) -> Expr {
        Expr::dummy(["u", "v", "w"][(self.depth + 2) % 3], facts)
    }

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
        self.placeholders
            .iter()
            .find(|known| known.facts() == x.facts())
            .cloned()
            .unwrap_or_else(|| {
                self.placeholders.push(Expr::dummy("x", x.facts()));
                self.placeholders[self.placeholders.len() - 1].clone()
            })
    }

    fn search(&mut self, f: &Expr, x: &Expr) -> Option<Expr> {
        let first: &[(&str, Method)] = match () {
            _ if f.is_sum() => &[
                ("product rule in reverse", product_rule::integrate),
                ("sum rule", by_terms),
            ],
            _ if is_rational(f, x) => &[
                ("table", rules::apply),
                ("partial fractions", rational::integrate),
            ],
            _ => &[("table", rules::apply)],
        };
        let rest = if f.is_sum() || is_rational(f, x) {
            &[]
        } else {
            METHODS
        };
        first.iter().chain(rest).find_map(|(name, method)| {
            let found = self.limited(budget::INTEGRATION_METHOD, |integrator| {
                integrator.depth += 1;
                let found = method(integrator, f, x)?;
                Some(if *name == "table" {
                    found
                } else {
                    collect::collected(&found, x)
                })
            })?;
            notes::step(self.rule_name.take().unwrap_or(name), f, &found);
            Some(found)
        })
    }
}

/// Terms that have no integral of their own may still have one together.
fn by_terms(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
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
    let together = |integrator: &mut Integrator, sum: &Expr| {
        let combined = tidy(sum, Tidy::In(x));
        let whole = if combined.split_factors(x).1.is_sum() {
            None
        } else {
            integrator.integrate(&combined, x)
        };
        whole.or_else(|| norman::integrate(integrator, sum, x))
    };
    let rest = (left.len() > 1)
        .then(|| together(integrator, &add(left)))
        .flatten();
    match rest {
        Some(rest) => Some(add(found) + rest),
        None if found.is_empty() => None,
        None => norman::integrate(integrator, f, x),
    }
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
    sum.is_sum().then(|| integrator.integrate(&sum, x))?
}
