//! What is assumed of variables: their facts, and inequalities. Equations are in `hypotheses`.

use axiom_algebra::{decide, sign};
use axiom_core::{Error, Expr, Facts, Func, Result, notes};

use super::Scope;
use crate::Evaluator;

impl Scope {
    /// Makes a name stand for this variable.
    pub(crate) fn declare(&mut self, name: &str, variable: Expr) {
        self.symbols.insert(name.to_owned(), variable);
    }

    /// Drops what is assumed of the real variables that are neither random nor measured, since a
    /// picture takes them over its whole window.
    pub fn forget_assumptions(&mut self) {
        let random: Vec<String> = self.random_names().map(String::from).collect();
        self.symbols.retain(|name, variable| {
            let is_measured = self
                .measurements
                .iter()
                .any(|(known, ..)| known == variable);
            is_measured || random.contains(name) || !variable.facts().implies(Facts::REAL)
        });
        self.assumptions.clear();
    }

    /// Drops what is assumed of one variable.
    pub fn forget_assumptions_on(&mut self, name: &str) {
        self.symbols.remove(name);
        self.assumptions.retain(|relation| !relation.mentions(name));
    }
}

impl Evaluator<'_> {
    /// The variable called `name`, with its assumptions, whatever the name is bound to.
    pub fn symbol(&self, name: &str) -> Expr {
        let facts = if self.options.domain == crate::Domain::Complex {
            Facts::COMPLEX
        } else {
            Facts::REAL
        };
        self.scope
            .symbols
            .get(name)
            .cloned()
            .unwrap_or_else(|| Expr::symbol_with(name, facts))
    }

    /// Whether an assumption, and not the domain, gave a variable its facts.
    pub fn is_declared(&self, variable: &Expr) -> bool {
        self.scope.symbols.values().any(|known| known == variable)
    }

    /// Gives a variable exactly these facts, and returns it.
    pub fn redeclare(&mut self, name: &str, facts: Facts) -> Result<Expr> {
        if facts.is_contradictory() {
            return Err(Error::bad_argument(format!(
                "the assumptions about {name} contradict each other"
            )));
        }
        let (old, new) = (self.symbol(name), Expr::symbol_with(name, facts));
        self.scope.symbols.insert(name.to_owned(), new.clone());
        for assumption in self
            .scope
            .assumptions
            .iter_mut()
            .filter(|assumption| assumption.contains(&old))
        {
            *assumption = assumption.subs(&old, &new);
            notes::assume(assumption.clone());
        }
        Ok(new)
    }

    /// Assumes a condition. What an inequality says about the sign of a variable goes into that
    /// variable.
    pub fn assume(&mut self, relation: &Expr) -> Result<()> {
        let Some((function @ (Func::Less | Func::LessOrEqual | Func::NotEqual), [lower, upper])) =
            relation.as_call()
        else {
            return self.add_hypothesis(relation);
        };
        if decide(relation) == Some(false) {
            return Err(Error::bad_argument(format!(
                "{relation} contradicts what is already known"
            )));
        }

        let (variable, bound, is_above) = if upper.as_symbol().is_some() {
            (upper, lower, true)
        } else {
            (lower, upper, false)
        };
        let mut relation = relation.clone();
        if let Some(symbol) = variable.as_symbol() {
            let outward = sign(&if is_above { bound.clone() } else { -bound });
            let (strict, loose) = if is_above {
                (Facts::POSITIVE, Facts::NONNEGATIVE)
            } else {
                (Facts::NEGATIVE, Facts::NONPOSITIVE)
            };
            let facts = match (function, outward.map(|sign| sign as i8)) {
                (Func::NotEqual, Some(0)) => Facts::NONZERO,
                (Func::NotEqual, _) => Facts::COMPLEX,
                (Func::Less, Some(0)) | (_, Some(1)) => strict,
                (_, Some(0)) => loose,
                _ => Facts::REAL,
            };
            relation = relation.subs(
                variable,
                &self.redeclare(&symbol.name, symbol.facts.and(facts))?,
            );
            if bound.is_zero() {
                return Ok(());
            }
        }

        notes::assume(relation.clone());
        self.scope.assumptions.push(relation);
        Ok(())
    }
}
