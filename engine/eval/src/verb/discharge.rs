//! What a verb does with the conditions of its arguments on a variable that it lets range.
//!
//! `sum(1, j, 3, k)` is `k - 2` only for `k >= 3`. An outer sum over `k` from 1 must not use that
//! formula, and one from 5 may, and then has no condition left.

use axiom_algebra::is_nonnegative;
use axiom_core::{Condition, Expr, Facts, Result, notes};

use super::Call;
use crate::{Evaluator, found_only_where};

impl Evaluator<'_> {
    /// Fails unless each condition is proved for every `variable` from `low` to `high`. The ends
    /// count only for a variable that is an integer.
    pub fn prove_between(
        &self,
        conditions: &[Condition],
        variable: &Expr,
        low: &Expr,
        high: &Expr,
    ) -> Result<()> {
        if conditions.is_empty() {
            return Ok(());
        }
        let is_closed = variable.is_integer();
        let sign = if low.is_positive() || !is_closed && is_nonnegative(low) {
            Facts::POSITIVE
        } else if is_nonnegative(low) {
            Facts::NONNEGATIVE
        } else {
            Facts::REAL
        };
        let inside = Expr::dummy(&variable.to_string(), variable.facts().and(sign));

        notes::quietly(|| {
            for (lower, upper) in [(low, &inside), (&inside, high)] {
                if !lower.is_infinite() && !upper.is_infinite() {
                    notes::assume(if is_closed {
                        lower.at_most(upper)
                    } else {
                        axiom_core::call(axiom_core::Func::Less, [lower, upper])
                    });
                }
            }
            let values = [(variable.clone(), inside.clone())];
            match conditions
                .iter()
                .find(|condition| self.decide_condition(condition, &values) != Some(true))
            {
                Some(open) => Err(found_only_where(open)),
                None => Ok(()),
            }
        })
    }
}

impl Call<'_, '_> {
    /// Takes out the conditions of the arguments that restrict these variables, and are not proved.
    /// A formal result, such as the quotient of polynomials, stands for real variables.
    pub fn take_conditions_on(&mut self, variables: &[Expr]) -> Vec<Condition> {
        let all = std::mem::take(&mut self.evaluator.conditions);
        let (mut taken, others): (Vec<_>, _) = all.into_iter().partition(|condition| {
            variables
                .iter()
                .any(|variable| condition.restricts(variable))
        });
        self.evaluator.conditions = others;

        let are_real = variables.iter().all(|variable| !variable.is_integer());
        taken.retain(|condition| match condition {
            Condition::Generic { is_formal, .. } => !(*is_formal && are_real),
            _ => self.evaluator.decide_condition(condition, &[]) != Some(true),
        });
        taken
    }

    /// Fails if the arguments hold only for some values of these variables.
    pub fn require_unconditional(&mut self, variables: &[Expr]) -> Result<()> {
        match self.take_conditions_on(variables).first() {
            Some(open) => Err(found_only_where(open).with_hint("state that first with assume")),
            None => Ok(()),
        }
    }

    /// Fails unless the arguments hold from `low` to `high`, but for single points. That is enough
    /// for an integral.
    pub fn require_almost_everywhere(
        &mut self,
        variable: &Expr,
        low: &Expr,
        high: &Expr,
    ) -> Result<()> {
        let mut conditions = self.take_conditions_on(std::slice::from_ref(variable));
        conditions.retain(|condition| !is_isolated(condition));
        let (low, high) = match axiom_algebra::compare(low, high) {
            Some(order) if order.is_gt() => (high, low),
            Some(_) => (low, high),
            None => (&-Expr::infinity(), &Expr::infinity()),
        };
        self.evaluator
            .prove_between(&conditions, variable, low, high)
            .map_err(|error| error.with_hint("state that first with assume"))
    }

    /// Gives the conditions of the arguments these values, as a verb does that uses one point.
    pub fn require_at(&mut self, values: &[(Expr, Expr)]) -> Result<()> {
        let variables: Vec<Expr> = values
            .iter()
            .map(|(variable, _)| variable.clone())
            .collect();
        let conditions = self.take_conditions_on(&variables);
        let left = self.evaluator.conditions_after(&conditions, values)?;
        self.evaluator.keep(left);
        Ok(())
    }
}

/// Whether a condition fails only at the zeros of an expression that vanishes on no interval.
pub fn is_isolated(condition: &Condition) -> bool {
    let has_pieces = |node: &Expr| {
        node.as_call().is_some_and(|(function, arguments)| {
            !function.is_relation() && !function.breakpoints(arguments).is_empty()
        })
    };
    condition.is_exception()
        && condition
            .predicate()
            .is_some_and(|predicate| !predicate.any(&has_pieces))
}
