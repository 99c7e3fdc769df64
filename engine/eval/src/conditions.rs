//! The conditions of the value that is being evaluated.
//!
//! They gather in the evaluator as verbs return, and so travel outwards with the value. Whatever
//! gives a variable a value, or lets it range, first takes out the conditions on that variable.

use axiom_algebra::{checked_call, decide, is_zero, refine};
use axiom_core::{Code, Condition, Error, Expr, Func, Guarded, Result, notes};
use rustc_hash::FxHashSet;

use crate::{Evaluator, Value};

/// Why a formula cannot be used where it is wanted.
pub fn found_only_where(condition: &Condition) -> Error {
    Error::unsolved(format!("the formula was found only where {condition}"))
        .with_hint("put the value in before computing")
}

fn is_integer(expr: &Expr) -> Option<bool> {
    if expr.is_integer() {
        return Some(true);
    }
    if !expr.is_constant() {
        return None;
    }
    is_zero(&(expr - checked_call(Func::Floor, std::slice::from_ref(expr)).ok()?))
}

impl Evaluator<'_> {
    /// Runs `work`, and takes out the conditions of what it evaluated.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Guarded<T>> {
        let outer = std::mem::take(&mut self.conditions);
        let noted = notes::guarded(|| work(self));
        let mut when = std::mem::replace(&mut self.conditions, outer);
        when.extend(noted.when);
        Ok(Guarded {
            value: noted.value?,
            when,
        })
    }

    /// The conditions of what has been evaluated so far.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The variables that those conditions restrict. A formula may have lost them: `gcd(k, 6)` is
    /// 1.
    pub fn restricted_variables(&self) -> Vec<Expr> {
        let mut variables = Vec::new();
        for condition in &self.conditions {
            self.condition_at(condition, &[]).map(|expr| {
                variables.extend(
                    expr.symbols()
                        .into_iter()
                        .filter(|symbol| condition.restricts(symbol)),
                );
                expr.clone()
            });
        }
        variables.sort();
        variables.dedup();
        variables
    }

    /// Adds conditions to those of the value that is being evaluated.
    pub fn keep(&mut self, conditions: impl IntoIterator<Item = Condition>) {
        self.conditions.extend(conditions);
        // A search may repeat a verb a million times.
        if self.conditions.len() >= self.conditions_before_pruning {
            drop_repeats(&mut self.conditions);
            self.conditions_before_pruning = 64.max(2 * self.conditions.len());
        }
    }

    /// Adds the conditions of a branch, which do not matter where it `is_skipped`.
    pub(crate) fn keep_unless(&mut self, is_skipped: &Expr, conditions: Vec<Condition>) {
        self.keep(conditions.into_iter().map(|condition| match condition {
            Condition::Exists(_) | Condition::Holds(_) | Condition::Tacit(_) => {
                condition.map(|predicate| axiom_core::call(Func::Or, [is_skipped, predicate]))
            }
            other => other,
        }));
    }

    /// Runs an algorithm outside any verb, and keeps the conditions that it notes.
    pub(crate) fn keeping<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let noted = notes::guarded(work);
        self.keep(noted.when);
        noted.value
    }

    /// The condition with these values, and with what is assumed of its other variables.
    pub fn condition_at(&self, condition: &Condition, values: &[(Expr, Expr)]) -> Condition {
        let name_of = |variable: &Expr| variable.as_symbol().map(|symbol| symbol.name.clone());
        let meaning = |node: &Expr| {
            let name = name_of(node)?;
            let given = values
                .iter()
                .find(|(variable, _)| name_of(variable).as_ref() == Some(&name));
            Some(given.map_or_else(|| self.visible_symbol(&name), |(_, value)| value.clone()))
        };
        condition.map(|expr| expr.replace(&mut |node| meaning(node)))
    }

    /// The variable that a name means here, which a verb may have given more facts.
    fn visible_symbol(&self, name: &str) -> Expr {
        match self.bound(name).map(Value::scalar) {
            Some(Ok(local))
                if local
                    .as_symbol()
                    .is_some_and(|symbol| *symbol.name == *name) =>
            {
                local.clone()
            }
            _ => self.symbol(name),
        }
    }

    /// Whether a condition is proved or refuted at these values.
    pub fn decide_condition(&self, condition: &Condition, values: &[(Expr, Expr)]) -> Option<bool> {
        match self.condition_at(condition, values) {
            Condition::Integer(expr) => is_integer(&expr),
            other => match refine(other.predicate()?) {
                Ok(predicate) => decide(&predicate),
                Err(error) => (error.code == Code::Undefined).then_some(false),
            },
        }
    }

    /// The conditions that are left once variables have values. It fails unless each that restricts
    /// one of them is proved, or is still a condition on other variables.
    pub fn conditions_after(
        &self,
        when: &[Condition],
        values: &[(Expr, Expr)],
    ) -> Result<Vec<Condition>> {
        let mut left = Vec::new();
        for condition in when {
            if !values
                .iter()
                .any(|(variable, _)| condition.restricts(variable))
            {
                left.push(condition.clone());
                continue;
            }
            let changed = condition.at(values);
            let is_open = match &changed {
                Condition::Integer(expr) => !expr.is_constant(),
                other => other
                    .predicate()
                    .is_some_and(|predicate| !predicate.is_constant()),
            };

            match self.decide_condition(condition, values) {
                Some(true) => {}
                None if is_open => left.push(changed),
                Some(false) if matches!(condition, Condition::Exists(_)) => {
                    return Err(Error::undefined(format!(
                        "there is a value only where {condition}"
                    )));
                }
                _ => return Err(found_only_where(condition)),
            }
        }
        Ok(left)
    }

    /// Runs `work` with the variables bound to their values, for where its general formula does not
    /// hold. A verb inside may still bind one of them, and give a formula in it.
    pub fn values_first(
        &mut self,
        pairs: &[(Expr, Expr)],
        work: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let is_replaced = |symbol: &Expr| {
            pairs
                .iter()
                .any(|(variable, _)| symbol.to_string() == variable.to_string())
        };
        if pairs
            .iter()
            .any(|(_, value)| value.symbols().iter().any(is_replaced))
        {
            return Err(Error::unsolved(
                "the values hold the variables that they replace",
            ));
        }

        let Guarded { value, when } = self.scoped(|evaluator| {
            for (variable, value) in pairs {
                if let Some(symbol) = variable.as_symbol() {
                    evaluator.bind_local(&symbol.name, value.into());
                }
            }
            evaluator.guarded(work)
        })?;
        let left = self.conditions_after(&when, pairs)?;
        self.keep(left);

        let rebound = pairs.iter().filter_map(|(variable, value)| {
            Some((self.symbol(&variable.as_symbol()?.name), value.clone()))
        });
        let pairs: Vec<_> = pairs.iter().cloned().chain(rebound).collect();
        value.try_map(&mut |expr| refine(&expr.subs_all(&pairs)))
    }

    /// The conditions that a reply lists for a value, each once.
    pub fn shown_conditions(&self, mut when: Vec<Condition>, value: &Value) -> Vec<String> {
        drop_repeats(&mut when);
        let mut names = Vec::new();
        if !when.is_empty() {
            names.extend(value.symbols().iter().map(Expr::to_string));
        }
        when.retain(|condition| match condition {
            Condition::Index(symbol) | Condition::Free(symbol) => {
                names.contains(&symbol.to_string()) || matches!(value, Value::Report(_))
            }
            _ => condition.is_shown(),
        });

        let mut seen = FxHashSet::default();
        when.iter()
            .map(Condition::to_string)
            .filter(|text| seen.insert(text.clone()))
            .collect()
    }
}

fn drop_repeats(conditions: &mut Vec<Condition>) {
    let mut seen = FxHashSet::default();
    conditions.retain(|condition| seen.insert(condition.clone()));
}
