//! Functions that a script defines, and what they close over.

use std::cell::RefCell;
use std::rc::Rc;

use super::class::Attributes;
use super::heap::{self, Container, Footprint};
use crate::Value;
use crate::code::Code;

/// A `def` or a `lambda` that has been executed.
pub struct Function {
    pub(crate) code: Rc<Code>,
    /// One for each named parameter, or none at all. [`Value::Unbound`] means that it has none.
    pub(crate) defaults: Vec<Value>,
    /// The [`Cell`]s of the enclosing functions that it uses.
    pub(crate) captured: Vec<Value>,
    pub(crate) attributes: Attributes,
    _footprint: Footprint,
}

impl Function {
    pub(crate) fn new(code: Rc<Code>, defaults: Vec<Value>, captured: Vec<Value>) -> Rc<Self> {
        Rc::new(Self {
            _footprint: Footprint::new((4 + defaults.len() + captured.len()) * size_of::<Value>()),
            code,
            defaults,
            captured,
            attributes: Attributes::default(),
        })
    }
}

impl Value {
    /// How many parameters a `def` or a `lambda` names that can be given by position.
    pub fn positional_parameters(&self) -> Option<usize> {
        match self {
            Value::Function(function) => Some(function.code.parameters.positional),
            _ => None,
        }
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        heap::dispose((
            std::mem::take(&mut self.defaults),
            std::mem::take(&mut self.captured),
        ));
    }
}

/// A variable that an inner function shares with the one that defined it.
pub struct Cell(pub(crate) RefCell<Value>);

impl Cell {
    pub(crate) fn new(value: Value) -> Rc<Self> {
        heap::tracked(Self(RefCell::new(value)))
    }

    pub(crate) fn set(&self, value: Value) {
        self.0.borrow_mut().assign(value);
    }
}

impl Container for Cell {
    fn empty(&self) {
        heap::dispose(self.0.take());
    }
}

/// A function with its first argument.
pub struct BoundMethod {
    pub(crate) receiver: Value,
    pub(crate) function: Value,
}

impl Drop for BoundMethod {
    fn drop(&mut self) {
        heap::dispose((
            std::mem::take(&mut self.receiver),
            std::mem::take(&mut self.function),
        ));
    }
}
