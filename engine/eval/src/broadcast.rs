//! The arithmetic of arrays: an operator acts on each entry, and the operand with fewer dimensions
//! is repeated.

use axiom_core::{Error, Result, notes};
use axiom_grammar::Lists;

use crate::Evaluator;
use crate::value::Value;

type Operator<'a> = &'a mut dyn FnMut(&Value, &Value) -> Result<Value>;

fn dimensions(value: &Value) -> usize {
    match value {
        Value::List(items) => 1 + items.first().map_or(0, dimensions),
        _ => 0,
    }
}

fn broadcast(left: &Value, right: &Value, lists: Lists, operator: Operator) -> Result<Value> {
    axiom_core::budget::charge(1);
    let depth = dimensions(left).max(dimensions(right));
    if depth == 0 {
        return operator(left, right);
    }
    let [left, right] = [left, right].map(|value| match value {
        Value::List(items) if dimensions(value) == depth || lists == Lists::Wolfram => &items[..],
        _ => std::slice::from_ref(value),
    });
    let length = match (left.len(), right.len()) {
        (1, length) | (length, 1) => length,
        (a, b) if a == b => a,
        (a, b) => {
            return Err(Error::bad_argument(format!(
                "the arrays differ in length: {a} and {b}"
            )));
        }
    };
    let entry = |at: usize| {
        broadcast(
            &left[at % left.len()],
            &right[at % right.len()],
            lists,
            operator,
        )
    };
    Ok((0..length).map(entry).collect::<Result<Vec<_>>>()?.into())
}

impl Evaluator<'_> {
    pub(crate) fn has_arrays(&self) -> bool {
        matches!(self.lists, Lists::NumPy | Lists::Wolfram)
    }

    /// `join` is the ordinary sum or product.
    pub(crate) fn joined(
        &self,
        values: Vec<Value>,
        join: fn(Vec<Value>) -> Result<Value>,
    ) -> Result<Value> {
        if self.lists == Lists::VectorsInPython && values.iter().any(|value| dimensions(value) > 0)
        {
            notes::warn(
                "arithmetic treats lists as vectors; to join or repeat them, use concat or repeat_list",
            );
        }
        if !self.has_arrays() || values.iter().all(|value| dimensions(value) == 0) {
            return join(values);
        }
        let mut operator = |a: &Value, b: &Value| join(vec![a.clone(), b.clone()]);
        values[1..]
            .iter()
            .try_fold(values[0].clone(), |left, right| {
                broadcast(&left, right, self.lists, &mut operator)
            })
    }

    pub(crate) fn raised(&mut self, base: &Value, exponent: &Value) -> Result<Value> {
        if !self.has_arrays() {
            return self.power(base, exponent);
        }
        broadcast(base, exponent, self.lists, &mut |base, exponent| {
            self.power(base, exponent)
        })
    }
}
