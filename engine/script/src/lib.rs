//! An interpreter for Python scripts. Internal: use `axiom-api` instead.
//!
//! A script prints what CPython would print, or is refused by name. Ruff's parser reads it,
//! `compile` resolves its names to registers and emits instructions, and the [`Vm`] runs them on
//! [`Value`]s with Python's object model. This crate has the language and its built-in names. The
//! modules that a script can import are handed to it as [`Libraries`]: tables of [`Native`]
//! functions, whose own types implement [`Object`].
//!
//! Invariant: a feature that is absent raises [`Exception::unsupported`], which no `except` catches.
//! Otherwise a script could handle an error that CPython never raises, and print a wrong answer.

mod borrowed;
mod bridge;
mod builtins;
mod code;
mod compile;
mod exception;
mod native;
mod object;
mod operator;
mod protocol;
mod script;
mod setting;
mod snapshot;
mod value;
mod vm;

/// A value of the formula evaluator.
pub use axiom_eval::Value as EngineValue;
pub use exception::{Exception, ExceptionKind, Result};
pub use native::{Args, Libraries, Module, Native, Table};
pub use num_complex::Complex64;
pub use object::{Object, Parts};
pub use operator::{BinaryOp, CompareOp, UnaryOp};
pub use protocol::{Iter, complex_power, complex_repr, float_repr, hash_of_rational};
pub use script::{Finished, Output, Reading, Script};
pub use setting::{Setting, take_used_settings};
pub use snapshot::Snapshot;
pub use value::{
    Class, Dict, DictKind, ExactFloat, Instance, List, Name, Range, Set, Slice, Stride, Text,
    Tuple, Value, heap, nearest_double,
};
pub use vm::Vm;
