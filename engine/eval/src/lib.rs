//! Values, scopes and statements: what a syntax tree means. Internal: use `axiom-api` instead.
//!
//! The [`Evaluator`] walks a tree and gives a [`Value`]. It notes where each part is defined before
//! cancellation can hide it, so that `x/x` keeps its hole. This crate says what a [`Verb`] is, but
//! holds none: the evaluator is handed a [`VerbTable`].

mod broadcast;
mod calls;
mod compiled;
mod conditions;
mod control;
mod decimals;
mod definitions;
mod evaluator;
mod hypotheses;
mod items;
mod lists;
mod matrix_letters;
mod matrix_symbols;
mod measurements;
mod modular;
pub mod operators;
mod options;
mod program;
mod random;
mod render;
mod scope;
mod solutions;
mod streams;
mod tables;
mod value;
pub mod verb;
mod written;

pub use conditions::found_only_where;
pub use control::{position, truth_of};
pub use evaluator::{Evaluator, MAX_LIST_ITEMS};
pub use items::Items;
pub use lists::{BoundedList, Progression, Selections, bounded};
pub use matrix_letters::MatrixLetters;
pub use matrix_symbols::{MatrixSymbols, Operand};
pub use options::{Domain, Language, Limits, Options};
pub use program::Outcome;
pub use render::{Renderer, latex_text};
pub use scope::Scope;
pub use solutions::Solutions;
pub use value::{ForeignBody, Function, Report, Value};
pub use verb::{Call, Verb, VerbTable};
pub use written::Request;
