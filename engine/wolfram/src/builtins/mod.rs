//! The built-in functions that are written in Rust.

mod arithmetic;
mod assignment;
mod assumptions;
mod calculus;
mod control;
mod functional;
mod iteration;
mod lists;
mod logic;
mod parts;
mod plots;
mod solving;
mod verbs;

use std::sync::LazyLock;

pub use arithmetic::{FUNCTIONS, apply_function};
use axiom_core::Error;
pub use calculus::derivative_at;
pub use plots::picture;
use rustc_hash::FxHashMap;

use crate::kernel::{Kernel, Result, unsupported};
use crate::term::{Normal, Term};

/// The arguments that a function gets as they were written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    None,
    First,
    Rest,
    All,
}

/// It gets its own name and its arguments. `None` leaves the call to the rules of the library.
type Body = fn(&mut Kernel, &str, &[Term]) -> Result<Option<Term>>;

#[derive(Clone, Copy)]
pub struct Builtin {
    pub hold: Hold,
    pub body: Body,
}

/// Names with spaces between, what they hold, and their body.
type Row = (&'static str, Hold, Body);

static TABLE: LazyLock<FxHashMap<&str, Builtin>> = LazyLock::new(|| {
    let tables = [
        arithmetic::ROWS,
        assignment::ROWS,
        calculus::ROWS,
        control::ROWS,
        functional::ROWS,
        iteration::ROWS,
        lists::ROWS,
        logic::ROWS,
        parts::ROWS,
        solving::ROWS,
        verbs::ROWS,
    ];
    let functions = FUNCTIONS
        .iter()
        .map(|(name, ..)| (*name, Hold::None, arithmetic::function as Body));
    let rows = functions.chain(tables.into_iter().flatten().copied());
    rows.flat_map(|(names, hold, body)| {
        names
            .split(' ')
            .map(move |name| (name, Builtin { hold, body }))
    })
    .collect()
});

pub fn find(name: &str) -> Option<Builtin> {
    TABLE.get(name).copied()
}

pub fn names() -> impl Iterator<Item = &'static str> {
    TABLE.keys().copied()
}

/// A term whose parts are the same as in Wolfram. The terms of a sum are in another order here.
fn with_parts<'t>(function: &str, term: &'t Term) -> Result<&'t Normal> {
    match (term, term.as_call()) {
        (_, Some(("SolutionFamilies", _))) => Err(unsupported(format!(
            "`{function}` of infinitely many solutions, or of only some,"
        ))),
        (_, Some(("SeriesData", _))) => Err(unsupported(format!("`{function}` of a series"))),
        (Term::Normal(normal), _) => Ok(normal),
        (Term::Math(expr), _)
            if !expr.children().is_empty() && !crate::convert::is_number(expr) =>
        {
            Err(unsupported(format!(
                "`{function}` of the parts of a formula"
            )))
        }
        _ => Err(Error::bad_argument(format!("`{function}` needs a list, but got {term}")).into()),
    }
}

fn count(term: &Term) -> Option<usize> {
    term.as_i64()?.try_into().ok()
}
