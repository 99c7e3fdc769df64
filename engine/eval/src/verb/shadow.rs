//! A verb's variable whose name is a parameter or an index that has a value.
//!
//! After `f(x) := diff(x^2, x)`, `f(3)` is 6. The verb works with a variable, and the value takes its
//! place in the result.

use axiom_algebra::{decide, refine};
use axiom_core::{Error, Expr, Result, notes};

use super::Call;
use crate::Value;

impl Call<'_, '_> {
    /// The variable for a name that holds no variable. It notes the value that this hides.
    pub(super) fn shadowing(&mut self, name: &str) -> Expr {
        let variable = self.evaluator.symbol(name);
        let local = self.evaluator.local(name);
        let Some(value) = local.and_then(|value| value.scalar().ok()).cloned() else {
            return variable;
        };

        // The value must not be mistaken for the variable, nor break what is assumed of it.
        let is_bounded = notes::assumptions()
            .iter()
            .any(|one| one.contains(&variable));
        if value.contains(&variable) || is_bounded || !value.facts().implies(variable.facts()) {
            let own = Expr::bound_variable(name, variable.facts().or(value.facts()));
            self.shadowed.push((own.clone(), value));
            return own;
        }
        // Another parameter may have brought the variable in from outside, and then it stays.
        let locals = &self.evaluator.locals[self.evaluator.frame..];
        if !locals
            .iter()
            .any(|(_, other)| other.symbols().contains(&variable))
        {
            self.shadowed.push((variable.clone(), value));
        }
        variable
    }

    /// Declares a name that the verb has found inside its arguments, as the index of a recurrence.
    pub fn declare_name(&mut self, name: &str) -> Expr {
        let local = self
            .evaluator
            .local(name)
            .and_then(|value| value.scalar().ok());
        let variable = match local {
            Some(passed) if passed.as_symbol().is_some() => passed.clone(),
            _ => self.shadowing(name),
        };
        self.evaluator.bind_local(name, variable.clone().into());
        variable
    }

    /// The result at the hidden values, with its conditions and holes tested there. An inequality
    /// that has been solved keeps its unknown.
    pub(super) fn at_shadowed_values(&mut self, result: Value) -> Result<Value> {
        let pairs = std::mem::take(&mut self.shadowed);
        let is_solved = || {
            let mut has_condition = false;
            result.for_each_expr(&mut |expr| has_condition |= expr.is_condition());
            has_condition || matches!(result.clone().plain(), Value::Solutions(_))
        };
        if pairs.is_empty() || is_solved() {
            return Ok(result);
        }

        let when = std::mem::take(&mut self.evaluator.conditions);
        self.evaluator.conditions = self.evaluator.conditions_after(&when, &pairs)?;
        for hole in &mut self.holes {
            let there = hole.subs_all(&pairs);
            if decide(&there) == Some(false) {
                return Err(Error::undefined(format!(
                    "the result is defined only where {hole}"
                )));
            }
            *hole = there;
        }
        let symbols = result.symbols();
        if !pairs.iter().any(|(variable, _)| symbols.contains(variable)) {
            return Ok(result);
        }
        result.try_map(&mut |expr| refine(&expr.subs_all(&pairs))?.defined())
    }
}
