//! A verb's variable whose name is a parameter or an index that has a value.
//!
//! After `f(x) := diff(x^2, x)`, `f(3)` is 6. The verb works with the variable `x`, as it does
//! anywhere, and the value takes its place in the result.

use axiom_algebra::{decide, refine};
use axiom_core::{Error, Expr, Result};

use super::{Call, Reach};
use crate::Value;

/// A variable that hides the value of a local name.
pub(super) struct Shadow {
    variable: Expr,
    value: Value,
    /// Whether another argument has brought the variable in from outside.
    is_passed_in: bool,
}

/// Whether a formula has a piece, such as `abs(x)`, that was found for a real variable.
fn has_corners(expr: &Expr) -> bool {
    expr.any(&|part| {
        part.as_call()
            .is_some_and(|(function, arguments)| !function.breakpoints(arguments).is_empty())
    })
}

impl Call<'_, '_> {
    /// The variable for a name that holds no variable. It notes the value that this hides.
    pub(super) fn shadowing(&mut self, name: &str) -> Expr {
        let variable = self.evaluator.symbol(name);
        if let Some(value) = self.evaluator.local(name).cloned() {
            let holds_it = |other: &str| {
                let held = self.evaluator.local(other).filter(|_| other != name);
                held.is_some_and(|held| held.symbols().contains(&variable))
            };
            let is_passed_in = self.mentioned_names().into_iter().any(holds_it);
            self.shadows.push(Shadow {
                variable: variable.clone(),
                value,
                is_passed_in,
            });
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

    /// Says that the verb uses up this variable, as a definite integral does. If the result has one
    /// of that name, it is from a bound, and stays.
    pub fn use_up(&mut self, variable: &Expr) {
        self.shadows
            .retain(|shadow| shadow.variable.to_string() != variable.to_string());
    }

    /// The result at the hidden values, with its conditions and holes tested there.
    pub(super) fn at_shadowed_values(&mut self, result: Value) -> Result<Value> {
        if self.shadows.is_empty() {
            return Ok(result);
        }
        let pairs = self.shadowed_values_in(&result)?;
        if pairs.is_empty() {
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
        result.try_map(&mut |expr| refine(&expr.subs_all(&pairs))?.defined())
    }

    /// Each variable of which the result is a function, with its value. An inequality that has been
    /// solved keeps its unknown.
    fn shadowed_values_in(&mut self, result: &Value) -> Result<Vec<(Expr, Expr)>> {
        let mut is_solved = matches!(result.clone().plain(), Value::Solutions(_));
        let mut is_for_reals = false;
        result.for_each_expr(&mut |expr| {
            is_solved |= expr.is_condition();
            is_for_reals |= has_corners(expr);
        });

        let (symbols, mut pairs) = (result.symbols(), Vec::new());
        for Shadow {
            variable,
            value,
            is_passed_in,
        } in std::mem::take(&mut self.shadows)
        {
            if !self.freed.contains(&variable) && (is_solved || !symbols.contains(&variable)) {
                continue;
            }
            let fits = |value: &&Expr| !is_passed_in && (value.is_real() || !is_for_reals);
            let Some(value) = value.scalar().ok().filter(fits) else {
                return Err(Error::unsolved(format!(
                    "{variable} is the variable of {}, and also has a value that cannot be put in",
                    self.verb_name()
                ))
                .with_hint("give the parameter another name, and use subst"));
            };
            self.require_assumed(&variable, Reach::At(value))?;
            pairs.push((variable, value.clone()));
        }
        Ok(pairs)
    }
}
