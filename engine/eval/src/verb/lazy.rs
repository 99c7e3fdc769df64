//! Parameters whose value is made only as far as the verb needs it. Their syntax stays hidden.

use std::sync::Arc;

use axiom_core::Result;
use axiom_grammar::{Node, Span, Syntax};
use rug::Integer;

use super::{Argument, Call, Given};
use crate::{Evaluator, Function, Value};

/// A list that may be too long to hold, such as `1..inf` or a comprehension.
#[derive(Clone, Copy)]
pub struct Stream<'a>(&'a Node);

impl<'a> Argument<'a> for Stream<'a> {
    fn read(_: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Ok(Self(given.node))
    }
}

impl Stream<'_> {
    /// Feeds the items to `sink` while it returns `true`, and tells whether it came to the end.
    pub fn for_each(
        self,
        call: &mut Call,
        mut sink: impl FnMut(Value) -> Result<bool>,
    ) -> Result<bool> {
        call.evaluator.for_each(self.0, &mut |_, item| sink(item))
    }

    /// Whether the items are made one at a time.
    pub fn is_lazy(self, call: &Call) -> bool {
        call.evaluator.is_lazy(self.0)
    }

    /// The whole value, which need not be a list.
    pub fn value(self, call: &mut Call) -> Result<Value> {
        call.evaluator.value(self.0)
    }

    /// The number of items, if the list is already held under a name.
    pub fn held_length(self, call: &Call) -> Option<usize> {
        match call.evaluator.bound(self.0.name()?)? {
            Value::List(items) => Some(items.len()),
            _ => None,
        }
    }

    /// The ends of `a..b`, which may be symbolic. `None` for any other list.
    pub fn ends(self, call: &mut Call) -> Result<Option<Vec<Value>>> {
        let Syntax::Range(low, high) = &self.0.syntax else {
            return Ok(None);
        };
        Ok(Some(vec![
            call.evaluator.value(low)?,
            call.evaluator.value(high)?,
        ]))
    }
}

/// A function: one that the user wrote, or the name of a verb or of a function of the table.
pub enum Callable<'a> {
    Defined(Arc<Function>),
    Named(&'a str, Span),
}

impl<'a> Argument<'a> for Callable<'a> {
    fn fits(evaluator: &Evaluator, node: &Node) -> bool {
        match &node.syntax {
            Syntax::Name(name) => evaluator
                .bound(name)
                .is_none_or(|value| matches!(value, Value::Function(_))),
            syntax => matches!(syntax, Syntax::Arrow(..)),
        }
    }

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        if let Some(name) = given.node.name()
            && call.evaluator.bound(name).is_none()
        {
            return Ok(Self::Named(name, given.node.span));
        }
        match call.evaluator.value(given.node)? {
            Value::Function(function) => Ok(Self::Defined(function)),
            other => Err(other.expected("a function, such as k -> k^2")),
        }
    }
}

impl Callable<'_> {
    /// Its value at these arguments.
    pub fn apply(&self, call: &mut Call, arguments: Vec<Value>) -> Result<Value> {
        match self {
            Self::Defined(function) => call.evaluator.invoke(function, arguments),
            Self::Named(name, span) => {
                axiom_core::budget::charge(1);
                let value = call.evaluator.with_quoted(arguments, |evaluator, nodes| {
                    evaluator.call(name, nodes, *span)
                });
                value.map(Value::plain).map_err(|error| error.at(*span))
            }
        }
    }
}

/// A value that may be an integer too large to write out, such as `9^9^9`, but has residues.
#[derive(Clone, Copy)]
pub struct LazyInteger<'a>(&'a Node);

impl<'a> Argument<'a> for LazyInteger<'a> {
    fn read(_: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Ok(Self::new(given.node))
    }
}

impl<'a> LazyInteger<'a> {
    /// Stands for the value of `node`.
    pub fn new(node: &'a Node) -> Self {
        Self(node)
    }

    /// Whether it has a power, a factorial or another part that grows fast.
    pub fn may_be_huge(self) -> bool {
        crate::modular::may_be_huge(self.0)
    }

    /// The value in full, which need not be an integer.
    pub fn value(self, evaluator: &mut Evaluator) -> Result<Value> {
        evaluator.value(self.0)
    }

    /// The value in full, as the argument at `position` would be read for a parameter of type `T`.
    pub fn read_as<T: Argument<'a>>(self, call: &mut Call<'a, '_>, position: usize) -> Result<T> {
        call.read(Given {
            node: self.0,
            position,
        })
    }

    /// The residue modulo a positive integer, or `None` if a part is no integer.
    pub fn residue(self, evaluator: &mut Evaluator, modulus: &Integer) -> Result<Option<Integer>> {
        evaluator.residue(self.0, modulus)
    }

    /// `base` to this power, modulo a positive integer. `None` if this is no integer.
    pub fn as_exponent(
        self,
        evaluator: &mut Evaluator,
        base: &Integer,
        modulus: &Integer,
    ) -> Result<Option<Integer>> {
        evaluator.modular_power(base, self.0, modulus)
    }

    /// `n`, if this is written as `n!` for an integer that is not negative.
    pub fn factorial_of(self, evaluator: &mut Evaluator) -> Result<Option<Integer>> {
        let Some([inner]) = self.0.arguments_of("factorial") else {
            return Ok(None);
        };
        Ok(evaluator.whole(inner)?.filter(|n| *n >= 0))
    }
}
