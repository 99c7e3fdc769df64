//! Which of `$Assumptions` and the enclosing `Assuming`s a call sees, and what they say to our verbs.

use axiom_core::{Expr, Facts, Func, notes};
use axiom_eval::Value;

use super::verbs::localized;
use crate::kernel::{Kernel, Result, unsupported};
use crate::term::Term;

/// The functions that have no option `Assumptions`, and so search all values of their variables.
#[rustfmt::skip]
const UNASSUMING: &[&str] = &[
    "NSolve", "NSolveValues", "FindRoot", "Reduce", "Resolve", "NIntegrate", "NDSolve", "NDSolveValue",
    "Minimize", "Maximize", "NMinimize", "NMaximize",
];

/// The index that a verb makes anew, so that it cannot tell what was assumed of it.
pub(super) fn own_variables(verb: &str, values: &[Value]) -> Vec<String> {
    match (verb, values) {
        ("sum" | "product", [_, index, ..]) => {
            index.symbols().iter().map(Expr::to_string).collect()
        }
        _ => Vec::new(),
    }
}

fn add_conjuncts(assumption: &Term, conjuncts: &mut Vec<Term>) {
    match assumption.as_call() {
        Some(("And" | "List", parts)) => {
            parts.iter().for_each(|part| add_conjuncts(part, conjuncts))
        }
        _ => conjuncts.push(assumption.clone()),
    }
}

impl Kernel<'_, '_> {
    /// Runs a call without the outer assumptions that are not meant for it: all if it is given its
    /// own, and those on its unknowns if it takes none.
    pub fn with_assumptions_for(
        &mut self,
        name: &str,
        arguments: Vec<Term>,
        run: impl FnOnce(&mut Self, Vec<Term>) -> Result<Term>,
    ) -> Result<Term> {
        let option = arguments.last().and_then(Term::as_rule);
        let has_own = option.is_some_and(|(keyword, _)| keyword.is("Assumptions"));
        if !has_own && !UNASSUMING.contains(&name) {
            return run(self, arguments);
        }

        let mut kept = Vec::new();
        if let [_, unknowns @ ..] = &arguments[..]
            && let Some(first) = unknowns.first()
            && !has_own
            && !first.is("Reals")
        {
            let is_unknown = |name: &str| {
                !crate::is_name(name)
                    && unknowns
                        .iter()
                        .any(|term| term.mentions(&|known| known == name))
            };
            kept = self.assumptions_in_force();
            kept.retain(|assumption| !assumption.mentions(&is_unknown));
        }
        let outer = std::mem::replace(&mut self.assumptions, kept);
        let had_global = std::mem::replace(&mut self.has_global_assumptions, false);
        let result = run(self, arguments);
        (self.assumptions, self.has_global_assumptions) = (outer, had_global);
        result
    }

    /// Runs `work` under these assumptions and those of formulas, except on the names that are `free`.
    pub(super) fn assuming<T>(
        &mut self,
        assumptions: &[Term],
        free: &[String],
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let is_plain = assumptions.is_empty() && free.is_empty();
        let outer = (!is_plain).then(|| self.evaluator.scope.clone());
        let (found, _, checks) = notes::isolated(|| {
            assumptions
                .iter()
                .try_for_each(|assumption| self.assume(assumption))?;
            free.iter()
                .for_each(|name| self.evaluator.scope.forget_assumptions_on(name));
            let is_kept = |relation: &Expr| !free.iter().any(|name| relation.mentions(name));
            notes::assuming_only(is_kept, || work(self))
        });
        checks.into_iter().for_each(notes::checked);
        if let Some(outer) = outer {
            self.evaluator.scope = outer;
        }
        found
    }

    /// Each part of a conjunction comes by itself.
    pub(super) fn assumptions_in_force(&self) -> Vec<Term> {
        let global = self.definitions.values.get("$Assumptions");
        let global = global
            .filter(|_| self.has_global_assumptions)
            .into_iter()
            .flatten();
        let mut conjuncts = Vec::new();
        for assumption in self.assumptions.iter().chain(global) {
            add_conjuncts(assumption, &mut conjuncts);
        }
        conjuncts
    }

    fn assume(&mut self, assumption: &Term) -> Result<()> {
        match assumption.as_call() {
            _ if assumption.is_true() => {}
            Some(("Element", [members, domain])) => {
                let facts = match domain.name() {
                    Some("Reals") => Facts::REAL,
                    Some("Integers") => Facts::INTEGER,
                    Some("PositiveReals") => Facts::POSITIVE,
                    Some("PositiveIntegers") => Facts::INTEGER.and(Facts::POSITIVE),
                    Some("NonNegativeIntegers") => Facts::INTEGER.and(Facts::NONNEGATIVE),
                    _ => return Err(unsupported(format!("the assumption {assumption}"))),
                };
                for member in members
                    .arguments_of("Alternatives")
                    .unwrap_or(members.as_items())
                {
                    let name = member
                        .name()
                        .ok_or_else(|| unsupported(format!("the assumption {assumption}")))?;
                    let known = self.evaluator.symbol(name).facts();
                    self.evaluator.redeclare(name, known.and(facts))?;
                }
            }
            _ => {
                let condition = self.condition(assumption)?;
                let links = condition
                    .as_call()
                    .filter(|(function, _)| *function == Func::And)
                    .map_or(std::slice::from_ref(&condition), |(_, links)| links);
                for link in links {
                    let link = localized(self.evaluator, link, |_| true);
                    if link.as_bool() != Some(true) {
                        self.evaluator.assume(&link)?;
                    }
                }
            }
        }
        Ok(())
    }
}
