//! The Wolfram Language, on our engine. Internal: use `axiom-api` instead.
//!
//! A text is parsed into terms, and the kernel rewrites them until nothing changes, as Wolfram's
//! does. So a result has its owner's shape when it is taken apart: `Solve` gives lists of rules.
//! Formulas among the terms are the engine's expressions, and the mathematics is done by our verbs.
//!
//! A built-in name is a row of `builtins`, or rules in `library`, which is written in the language
//! itself. Invariant: a name with a capital that is in neither is refused, and so is a call that
//! matches no form. Nothing falls through to our verb of the same spelling.

mod builtins;
mod convert;
mod definitions;
mod kernel;
mod lexer;
mod library;
mod notation;
mod parser;
mod pattern;
mod program;
mod substitute;
mod term;

pub use definitions::Definitions;
pub use notation::require_plain_formula;
pub use program::{Finished, Picture, Program, ends_with_plot, is_name};
