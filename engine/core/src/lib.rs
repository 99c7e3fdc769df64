//! Exact numbers and canonical expressions. Internal: use `axiom-api` instead.
//!
//! An [`Expr`] is immutable and is built only by constructors ([`add`], [`mul`], [`pow`], [`call`]
//! and the operators), which keep it canonical and apply a rewrite only where its condition is
//! known from the structure. They never fail: `1/0` gives an undefined node that spreads through
//! every constructor, and work past the [`budget`] unwinds.

pub mod budget;
mod build;
mod condition;
mod derivative;
mod error;
mod expand;
mod expr;
mod facts;
pub mod function;
mod inspect;
pub mod memo;
pub mod notes;
mod number;
mod order;
pub mod print;
mod read;
mod traverse;

pub use build::*;
pub use condition::{Condition, Guarded};
pub use derivative::{derivative, nth_derivative};
pub use error::{Code, Error, Result};
pub use expand::{coefficients, distribute, expand, linear_coefficients};
pub use expr::{Bounds, Computable, Constant, Expr, Kind, Symbol, UnknownFunction};
pub use facts::Facts;
pub use function::Func;
pub use number::Number;
pub use read::{constant_named, formula, read};
