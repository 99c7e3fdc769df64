//! The items of a list or a set, with bounds on how deep and how large they nest.
//!
//! Lists share their parts, so forty doublings make one of `2^40` items in no time. The depth and
//! the weight are kept with each list, and one past a limit is never made: nothing could walk,
//! print or drop it.

use std::ops::Deref;
use std::sync::Arc;

use axiom_core::{Error, Expr, budget};

use crate::Value;

const MAX_DEPTH: u32 = 1024;

/// A unit is an item, a node of an expression, or 16 bytes of a number or a text.
const MAX_WEIGHT: u64 = 30_000_000;

/// Beyond this size an expression is not searched for large numbers.
const MOST_WEIGHED_NODES: usize = 1000;

/// How far a value nests, and how much there is of it with nothing shared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    depth: u32,
    weight: u64,
}

impl Extent {
    /// The extent of something that holds these values. It stops the request past a limit.
    pub(crate) fn around<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut extent = Self {
            depth: 1,
            weight: 1,
        };
        for value in values {
            extent.include(value);
        }
        extent
    }

    pub(crate) fn include(&mut self, value: &Value) {
        let inner = Self::of(value);
        self.depth = self.depth.max(inner.depth + 1);
        self.weight += inner.weight;
        if self.depth > MAX_DEPTH {
            budget::stop(Error::limit(format!(
                "a value nests deeper than the limit of {MAX_DEPTH}"
            )));
        }
        if self.weight > MAX_WEIGHT {
            budget::stop(Error::limit(
                "a list grew past the limit on the size of a value",
            ));
        }
    }

    fn of(value: &Value) -> Self {
        let flat = |weight| Self { depth: 0, weight };
        match value {
            Value::Expr(expr) => flat(weight_of(expr)),
            Value::Quantity(quantity) => flat(weight_of(&quantity.amount)),
            Value::Text(text) => flat(1 + text.len() as u64 / 16),
            Value::List(items) | Value::Set(items) => items.extent,
            // What a function has captured is dropped with it, but never walked.
            Value::Function(function) => Self {
                weight: 1,
                ..function.captured_extent
            },
            Value::Solutions(solutions) => Self::of(&solutions.listed),
            Value::Report(report) => Self::of(&report.value),
        }
    }
}

fn weight_of(expr: &Expr) -> u64 {
    match expr.as_number() {
        Some(number) => 1 + number.bits() / 128,
        None if expr.size() > MOST_WEIGHED_NODES => expr.size() as u64,
        None => 1 + expr.children().iter().map(weight_of).sum::<u64>(),
    }
}

/// Values that are shared, not copied. It dereferences to a slice.
#[derive(Clone, Debug)]
pub struct Items {
    values: Arc<[Value]>,
    extent: Extent,
}

impl Items {
    /// Changes one item, in place if nothing else holds the list.
    pub(crate) fn update<T>(&mut self, index: usize, change: impl FnOnce(&mut Value) -> T) -> T {
        let is_shared = Arc::get_mut(&mut self.values).is_none();
        budget::charge(if is_shared { self.len() as u64 / 8 } else { 1 });

        let item = &mut Arc::make_mut(&mut self.values)[index];
        self.extent.weight -= Extent::of(item).weight;
        let outcome = change(item);
        self.extent.include(item);
        outcome
    }
}

impl Deref for Items {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}

impl FromIterator<Value> for Items {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        // The limit is met before the rest of the items are made.
        let mut extent = Extent::around([]);
        let values = values
            .into_iter()
            .inspect(|value| extent.include(value))
            .collect();
        Self { values, extent }
    }
}

impl From<Vec<Value>> for Items {
    fn from(values: Vec<Value>) -> Self {
        Self {
            extent: Extent::around(&values),
            values: values.into(),
        }
    }
}
