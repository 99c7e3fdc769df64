//! What a request did to a scope, found by comparing the scope with its earlier self.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use axiom_core::Expr;

use super::{Binding, Scope};
use crate::random::LAW_MARK;
use crate::value::{Function, Value};

impl Scope {
    /// A flag that is set as soon as `ans` is read, in this scope or in a copy of it.
    pub fn watch_last_answer(&mut self) -> Arc<AtomicBool> {
        self.last_answer_was_read.insert(Arc::default()).clone()
    }

    /// A number for [`Scope::is_bound_after`] that stands for now.
    pub fn moment(&self) -> usize {
        self.bindings_made
    }

    /// Whether the name has a value that it was given after that moment.
    pub fn is_bound_after(&self, name: &str, moment: usize) -> bool {
        self.bindings
            .get(name)
            .is_some_and(|binding| binding.serial > moment)
    }

    /// The names that have been bound since, even to the value that they had.
    pub fn bound_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a str> {
        self.bindings
            .iter()
            .filter(|(_, binding)| binding.serial > earlier.bindings_made)
            .map(|(name, _)| name.trim_start_matches(LAW_MARK))
    }

    /// The names whose value or assumptions differ. One may come twice. The body of a foreign
    /// function is not compared, since only its own language can read it.
    pub fn changed_since(&self, earlier: &Self) -> Vec<String> {
        let mut changed = Vec::new();
        for (one, other) in [(self, earlier), (earlier, self)] {
            for (name, binding) in &one.bindings {
                let twin = other.bindings.get(name);
                if !twin.is_some_and(|twin| binding.equals(twin)) {
                    changed.push(name.trim_start_matches(LAW_MARK).to_owned());
                }
            }
            for (name, operand) in &one.matrices.names {
                if other.matrices.names.get(name) != Some(operand) {
                    changed.push(name.clone());
                }
            }
            for (name, symbol) in &one.symbols {
                if other.symbols.get(name) != Some(symbol) {
                    changed.push(name.clone());
                }
            }
            for fact in one.facts() {
                if !other.facts().any(|known| known == fact) {
                    changed.extend(fact.symbols().iter().map(Expr::to_string));
                }
            }
        }
        changed
    }

    /// Whether a name holds a value that no later definition can alter. A function or a formula
    /// sees later definitions.
    pub fn is_constant(&self, name: &str) -> bool {
        let binding = self.bindings.get(name);
        binding.is_some_and(|binding| binding.symbols.is_empty() && !has_function(&binding.value))
    }

    fn facts(&self) -> impl Iterator<Item = &Expr> {
        self.assumptions.iter().chain(&self.hypotheses)
    }
}

impl Binding {
    fn equals(&self, other: &Self) -> bool {
        self.conditions == other.conditions
            && self.domain.defined == other.domain.defined
            && self.domain.real == other.domain.real
            && are_equal(&self.value, &other.value)
    }
}

fn has_function(value: &Value) -> bool {
    match value {
        Value::List(items) | Value::Set(items) => items.iter().any(has_function),
        _ => matches!(value, Value::Function(_)),
    }
}

/// As [`Value::is_same`], but values that were computed apart can be equal too.
fn are_equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::List(left), Value::List(right)) | (Value::Set(left), Value::Set(right)) => {
            let mut pairs = left.iter().zip(right.iter());
            left.len() == right.len() && pairs.all(|(left, right)| are_equal(left, right))
        }
        (Value::Quantity(left), Value::Quantity(right)) => left == right,
        (Value::Report(left), Value::Report(right)) => are_equal(&left.value, &right.value),
        (Value::Solutions(left), Value::Solutions(right)) => {
            left.is_complete == right.is_complete && are_equal(&left.listed, &right.listed)
        }
        (Value::Function(left), Value::Function(right)) => are_equal_functions(left, right),
        _ => left.is_same(right),
    }
}

fn are_equal_functions(left: &Function, right: &Function) -> bool {
    if left.foreign.is_some() || right.foreign.is_some() {
        return left.foreign.is_some() == right.foreign.is_some();
    }
    let mut captured = left.captured.iter().zip(&right.captured);
    left.all_cases() == right.all_cases()
        && left.captured.len() == right.captured.len()
        && captured.all(|(left, right)| left.0 == right.0 && are_equal(&left.1, &right.1))
}
