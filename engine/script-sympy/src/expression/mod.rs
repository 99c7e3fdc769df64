//! Expressions as a script meets them: how they are made, and their operators and methods.

pub mod atoms;
pub mod functions;
pub mod lambdify;
pub mod methods;
mod object;
pub mod output;
mod qualities;
mod search;
mod substitution;

pub use atoms::parse;
use axiom_script::Table;
pub use object::{engine_value, operate};
pub use substitution::Substitution;

use crate::{calculus, polys, rewrite, sets, solve};

static MEMBERS: Table = &[
    methods::SHARED,
    rewrite::SHARED,
    calculus::SHARED,
    methods::PARTS,
    methods::METHODS,
    rewrite::METHODS,
    calculus::SERIES,
    calculus::METHODS,
    polys::EXPRESSION_METHODS,
    solve::METHODS,
];

static SET_MEMBERS: Table = &[
    sets::METHODS,
    methods::SHARED,
    methods::PARTS,
    rewrite::SHARED,
];
