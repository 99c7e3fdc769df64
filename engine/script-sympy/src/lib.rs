//! SymPy for scripts. Internal: use `axiom-api` instead.
//!
//! The modules are tables of SymPy's names, with its arguments, result shapes and orders. An
//! expression is a `Term`, which has the form that SymPy would give it. The mathematics is the
//! engine's, and `bridge` takes a problem there and brings the answer back.
//!
//! Invariant: a result has the value that SymPy's has, or the call is refused. Its form may differ
//! where SymPy's comes from a search, as that of `simplify` or of an antiderivative does.

mod bridge;
mod calculus;
mod convert;
mod expression;
mod geometry;
mod matrix;
mod modules;
mod ntheory;
mod permutations;
mod polys;
mod print;
mod rewrite;
mod sets;
mod solve;
mod stats;
mod term;

use axiom_core::{Expr, Func, budget};
use axiom_script::Value;
pub use modules::MODULES;
use modules::{member, row};

/// The object that stands for an expression or a condition of the engine. One that is shown with
/// decimals gets floats, and one that SymPy cannot hold stops the script.
pub fn symbolic(expr: Expr) -> Value {
    let term = bridge::Bridge::new()
        .lift(&expr)
        .unwrap_or_else(|error| budget::stop(error));
    let marks = expr.find_all(|node| matches!(node.as_call(), Some((Func::Approx, _))));
    match marks
        .iter()
        .filter_map(|mark| mark.children()[1].as_i64())
        .max()
    {
        Some(0) => term.with_floats(term::DOUBLE_BITS),
        Some(digits) => term.with_floats(term::bits_for_digits(digits as u32)),
        None => term,
    }
    .into()
}
