//! Assumed equations and alternatives.
//!
//! The sign test and the samplers use only inequalities. Any other assumption goes with each value
//! that holds one of its variables, as the condition under which that value exists. So `solve` and
//! `minimize` take it as a constraint, and a substitution is tested against it.

use axiom_algebra::polynomial::reduced_by;
use axiom_algebra::{decide, shorter};
use axiom_core::{Condition, Error, Expr, Func, Result, budget, call};
use axiom_grammar::Node;
use axiom_prove::{Outcome, find_point};

use crate::{Evaluator, Value};

/// The verbs that take the hypotheses on their variables as constraints.
const USE_HYPOTHESES: &str = "subst given solve csolve linsolve zeros minimize maximize argmin argmax \
    nminimize nmaximize forall exists";

impl Evaluator<'_> {
    pub(crate) fn add_hypothesis(&mut self, relation: &Expr) -> Result<()> {
        match decide(relation) {
            Some(false) => Err(Error::bad_argument(
                "the hypotheses contradict each other: this one is false, given those before it",
            )),
            Some(true) => Ok(()),
            None if self.hypotheses().any(|known| known == *relation) => Ok(()),
            None => {
                self.scope
                    .tied
                    .extend(relation.symbols().iter().map(Expr::to_string));
                self.scope.hypotheses.push(relation.clone());
                Ok(())
            }
        }
    }

    /// All the assumed inequalities, if one of them holds one of these variables.
    pub fn assumptions_on(&self, variables: &[Expr]) -> Vec<Expr> {
        let all = &self.scope.assumptions;
        let is_relevant = all
            .iter()
            .any(|known| variables.iter().any(|x| known.contains(x)));
        if is_relevant { all.clone() } else { Vec::new() }
    }

    /// Fails unless it is shown that the hypotheses leave room for what a value takes for granted.
    /// Under `a = b`, the generic rank of `[[a, b], [1, 1]]` is right nowhere.
    pub(crate) fn require_room_for(&self, taken: &[Condition]) -> Result<()> {
        if self.scope.hypotheses.is_empty() {
            return Ok(());
        }
        let mut parts: Vec<Expr> = self
            .hypotheses()
            .chain(self.scope.assumptions.clone())
            .collect();
        let search = |parts: &[Expr]| {
            let condition = call(Func::And, parts);
            budget::attempt(budget::CHECK_HYPOTHESES, || find_point(&condition))
        };
        if let Ok(Outcome::Impossible(_)) = search(&parts) {
            return Err(Error::bad_argument(
                "the hypotheses contradict each other: no point meets them all",
            ));
        }

        let stated = parts.len();
        for condition in taken {
            let condition = self.condition_at(condition, &[]);
            match condition.predicate() {
                Some(predicate) if parts.contains(predicate) => {}
                Some(predicate) => parts.push(predicate.clone()),
                None if matches!(condition, Condition::Generic { .. }) => parts.push(false.into()),
                None => {}
            }
        }
        if parts.len() > stated && !matches!(search(&parts), Ok(Outcome::Witness(_))) {
            return Err(Error::unsolved(
                "the answer is a generic one, which the assumed equations may rule out",
            )
            .with_hint("put the equation in by a definition, as in b := 1 - a"));
        }
        Ok(())
    }

    /// Fails if a verb moves a variable while the others of its equation stand still. Under
    /// `y = x^2`, the derivative of `y` in `x` is not 0.
    pub(crate) fn require_untied(&self, verb: &str, variables: &[Expr]) -> Result<()> {
        if self.scope.tied.is_empty() || USE_HYPOTHESES.split_whitespace().any(|name| name == verb)
        {
            return Ok(());
        }
        match variables
            .iter()
            .find(|x| self.scope.tied.contains(&x.to_string()))
        {
            Some(x) => Err(Error::unsolved(format!(
                "{x} is tied by an assumed equation, so {verb} cannot vary it"
            ))
            .with_hint("write the equation as a definition, as in y := x^2")),
            None => Ok(()),
        }
    }

    /// Hands the hypotheses to a caller that uses them itself.
    pub fn take_hypotheses(&mut self) -> Vec<Expr> {
        std::mem::take(&mut self.scope.hypotheses)
    }

    /// The hypotheses, with what is now assumed of their variables.
    fn hypotheses(&self) -> impl Iterator<Item = Expr> {
        self.scope.hypotheses.iter().map(|relation| {
            relation.replace(&mut |part| Some(self.symbol(&part.as_symbol()?.name)))
        })
    }

    /// Adds the hypotheses to the conditions of a value that holds one of their variables. Fails if
    /// another of those has since been given a value, which the first would have to follow.
    pub(crate) fn keep_hypotheses_on(&mut self, value: &Value) -> Result<()> {
        let is_tied = |x: &Expr| {
            *x == self.symbol(&x.to_string()) && self.scope.tied.contains(&x.to_string())
        };
        if self.scope.tied.is_empty() || !value.symbols().iter().any(is_tied) {
            return Ok(());
        }
        let has_value = |name: &&String| {
            self.bound(name)
                .is_some_and(|value| value.scalar() != Ok(&self.symbol(name)))
        };
        if let Some(name) = self.scope.tied.iter().find(has_value) {
            return Err(Error::unsolved(format!(
                "{name} is tied by an assumed equation, and is then given a value"
            ))
            .with_hint("write the equation as a definition, as in y := x^2"));
        }
        let hypotheses = Vec::from_iter(self.hypotheses().map(Condition::Exists));
        self.keep(hypotheses);
        Ok(())
    }

    /// A formula in the shortest form that the assumed equations give it, unless a verb chose its
    /// form.
    pub(crate) fn reduced_by_hypotheses(&self, value: Value, question: &Node) -> Result<Value> {
        let verb = question
            .as_call()
            .and_then(|(name, _)| self.verbs.find(name));
        let is_free_form = verb.is_none_or(|verb| verb.name() == "simplify");
        let Value::Expr(formula) = &value else {
            return Ok(value);
        };
        if self.scope.hypotheses.is_empty() || !is_free_form || formula.is_condition() {
            return Ok(value);
        }
        self.require_room_for(&[])?;

        let difference = |relation: Expr| match relation.as_call()? {
            (Func::Equal, [left, right]) => Some(left - right),
            _ => None,
        };
        let zeros: Vec<Expr> = self.hypotheses().filter_map(difference).collect();
        match budget::attempt(budget::TIDY_RESULT, || reduced_by(formula, &zeros)) {
            Ok(Some(reduced)) => Ok(shorter(formula.clone(), reduced.defined()?).into()),
            _ => Ok(value),
        }
    }
}
