//! Which of `$Assumptions` and the enclosing `Assuming`s a call sees, and what they say to our verbs.

use axiom_core::{Facts, Func};

use super::verbs::localized;
use crate::kernel::{Kernel, Result, unsupported};
use crate::term::Term;

/// The functions that have no option `Assumptions`, and so search all values of their variables.
#[rustfmt::skip]
const UNASSUMING: &[&str] = &[
    "NSolve", "NSolveValues", "FindRoot", "Reduce", "Resolve", "NIntegrate", "NDSolve", "NDSolveValue",
    "Minimize", "Maximize", "NMinimize", "NMaximize",
];

fn add_conjuncts(assumption: &Term, conjuncts: &mut Vec<Term>) {
    match assumption.as_call() {
        Some(("And" | "List", parts)) => {
            parts.iter().for_each(|part| add_conjuncts(part, conjuncts))
        }
        _ => conjuncts.push(assumption.clone()),
    }
}

impl Kernel<'_, '_> {
    /// Runs a call, with no outer assumptions if it takes none or is given its own.
    pub fn with_assumptions_for(
        &mut self,
        name: &str,
        arguments: Vec<Term>,
        run: impl FnOnce(&mut Self, Vec<Term>) -> Result<Term>,
    ) -> Result<Term> {
        let option = arguments.last().and_then(Term::as_rule);
        if !option.is_some_and(|(keyword, _)| keyword.is("Assumptions"))
            && !UNASSUMING.contains(&name)
        {
            return run(self, arguments);
        }
        let outer = std::mem::take(&mut self.assumptions);
        let had_global = std::mem::replace(&mut self.has_global_assumptions, false);
        let result = run(self, arguments);
        (self.assumptions, self.has_global_assumptions) = (outer, had_global);
        result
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

    pub(super) fn assume(&mut self, assumption: &Term) -> Result<()> {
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
