//! Integration. Internal: use `axiom-api` instead.
//!
//! The methods work formally, with parameters taken as positive. Nothing that they find is returned
//! until it has been differentiated back on every piece of the integrand's real domain.
//!
//! | To find | read |
//! | --- | --- |
//! | how an antiderivative is prepared, searched for and checked | `indefinite`, then `check` |
//! | which method is tried when | `integrator` |
//! | the standard forms | `rules/table.rs` |
//! | elliptic and hypergeometric antiderivatives | `special` |
//! | definite integrals, and their known families | `definite`, `definite/table.rs` |
//!
//! To watch a search, with the methods that fail:
//!
//! ```text
//! cargo run -p axiom-integrate --example trace 'x*ln(x)'
//! ```

mod algebraic;
mod check;
mod collect;
mod conjugate;
mod constants;
mod definite;
mod exponential;
mod fractions;
mod images;
mod indefinite;
mod integrator;
mod inverse;
mod nonelementary;
mod norman;
mod parts;
mod piecewise;
mod polylogarithm;
mod product_rule;
mod rational;
mod real_form;
mod reduction;
mod risch;
mod rules;
mod samples;
mod special;
mod substitution;
mod tower;
mod trigonometric;

pub use definite::{definite, iterated};
pub use indefinite::antiderivative;
pub use rules::bindings;
