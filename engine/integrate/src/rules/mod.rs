//! Named rules, each for a family of integrands. They are indexed by the functions that they call.
//!
//! To add one, add a row to `table.rs`. The tests below differentiate every row back.

mod matcher;
mod table;

use std::cell::OnceCell;

use axiom_core::{Expr, Func, formula};
use rustc_hash::FxHashMap;

use crate::constants::seems_positive;
use crate::fractions::cancels;
use crate::integrator::Integrator;

pub use matcher::bindings;

/// A standard form.
///
/// In the pattern, names other than `x` stand for constants. A constant term may be absent from a
/// sum, and a constant factor or exponent from a product: `sin(a + b*x)` matches `sin(x)`.
pub(crate) struct Rule {
    pub name: &'static str,
    pub matches: &'static str,
    pub when: &'static [Guard],
    pub gives: &'static str,
}

/// A condition on the constants of a rule.
pub(crate) enum Guard {
    /// Chooses the real form; the other sign has its own rule.
    Positive(&'static str),
    Nonzero(&'static str),
    NotInteger(&'static str),
    Zero(&'static str),
}

/// The functions that an expression applies to the variable, and whether it has it in an exponent.
type Signature = (Vec<Func>, bool);

fn sorted(mut functions: Vec<Func>) -> Vec<Func> {
    functions.sort();
    functions.dedup();
    functions
}

fn signature(expr: &Expr, x: &Expr) -> Signature {
    let calls = expr.find_all(|node| node.as_call().is_some() && node.contains(x));
    let functions = sorted(
        calls
            .iter()
            .filter_map(|node| Some(node.as_call()?.0))
            .collect(),
    );
    (
        functions,
        expr.any(&|node| {
            node.as_power()
                .is_some_and(|(_, exponent)| exponent.contains(x))
        }),
    )
}

impl Rule {
    /// Read from the text, so that a pattern is parsed only when an integrand may match it.
    fn signature(&self) -> Signature {
        let words = || {
            self.matches
                .split(|character: char| !character.is_ascii_alphabetic())
        };
        let functions = words()
            .filter(|word| word.len() > 1)
            .filter_map(|word| Func::named(word).next());
        (
            sorted(functions.collect()),
            words().any(|word| word == "exp"),
        )
    }
}

/// The rules by signature, each with its pattern once that has been parsed.
type Index = FxHashMap<Signature, Vec<(&'static Rule, OnceCell<Expr>)>>;

fn index() -> Index {
    let mut index = Index::default();
    for rule in table::RULES {
        index
            .entry(rule.signature())
            .or_default()
            .push((rule, OnceCell::new()));
    }
    index
}

/// The result of the first rule that matches `f` and whose guards hold.
pub(crate) fn apply(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    thread_local! {
        static INDEX: Index = index();
    }
    let apply_rule = |(rule, pattern): &(&Rule, OnceCell<Expr>)| {
        let pattern = pattern.get_or_init(|| formula(rule.matches, &[]));
        let found = matcher::bindings(pattern, f, x)?;
        let values: Vec<(&str, &Expr)> = found
            .iter()
            .map(|(name, value)| (&**name, value))
            .chain([("x", x)])
            .collect();
        if !rule.when.iter().all(|guard| guard.holds(&values)) {
            return None;
        }
        integrator.rule_name = Some(rule.name);
        formula(rule.gives, &values).defined().ok()
    };
    INDEX.with(|index| index.get(&signature(f, x))?.iter().find_map(apply_rule))
}

impl Guard {
    fn holds(&self, bindings: &[(&str, &Expr)]) -> bool {
        match *self {
            Guard::Positive(text) => seems_positive(&formula(text, bindings)),
            Guard::Nonzero(text) => !cancels(&formula(text, bindings)),
            Guard::Zero(text) => cancels(&formula(text, bindings)),
            Guard::NotInteger(text) => formula(text, bindings).as_i64().is_none(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_is_indexed_as_its_pattern_is() {
        for rule in table::RULES {
            assert_eq!(
                rule.signature(),
                signature(&formula(rule.matches, &[]), &Expr::symbol("x")),
                "{}",
                rule.name
            );
        }
    }

    /// Tries sets of constants until each rule's guards have held a few times.
    #[test]
    fn every_rule_differentiates_back() {
        let x = Expr::symbol("x");
        let values = [(2, 1), (3, 1), (-1, 2), (1, 1), (5, 3), (-2, 1), (0, 1)]
            .map(|(top, bottom)| Expr::ratio(top, bottom));
        for rule in table::RULES {
            let names: Vec<_> = formula(rule.matches, &[])
                .symbols()
                .iter()
                .map(|symbol| symbol.to_string())
                .filter(|name| name != "x")
                .collect();

            let mut checked = 0;
            for choice in (0..400).map(|round: usize| round * 7919 + 1) {
                let value = |index: usize| &values[choice / 7usize.pow(index as u32) % 7];
                let bindings: Vec<_> = names
                    .iter()
                    .enumerate()
                    .map(|(index, name)| (name.as_str(), value(index)))
                    .collect();
                let (integrand, result) = (
                    formula(rule.matches, &bindings),
                    formula(rule.gives, &bindings),
                );

                let is_matched =
                    matcher::bindings(&formula(rule.matches, &[]), &integrand, &x).is_some();
                if checked < 4
                    && is_matched
                    && !result.is_undefined()
                    && rule.when.iter().all(|guard| guard.holds(&bindings))
                {
                    let verdict = crate::check::differentiates_to(&result, &integrand, &x);
                    assert_ne!(
                        verdict,
                        Some(false),
                        "{}: {result} for {integrand}",
                        rule.name
                    );
                    checked += usize::from(verdict.is_some());
                }
            }
            assert!(checked > 0, "{} was never checked", rule.name);
        }
    }
}
