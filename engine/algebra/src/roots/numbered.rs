//! `rootof`: the real roots of a polynomial, numbered from the left.
//!
//! With constant coefficients a root is a radical or a real algebraic number. With parameters it
//! stays a call, which is resolved once they have values. A multiple root counts as many times as
//! it is one.

use std::cmp::Ordering;

use axiom_core::{Condition, Error, Expr, Func, Kind, Result, add, notes, pow};

use super::{Over, polynomial_roots, sort_roots};
use crate::{checked_call, compare, is_zero, sign};

/// The real root at this place, counted from 1, of the polynomial with these coefficients, constant
/// term first. Where the parameters decide whether there is one, that is noted.
pub fn real_root(dense: &[Expr], place: usize) -> Result<Expr> {
    if place == 0 || place >= dense.len() {
        return Err(Error::undefined(format!(
            "a polynomial of degree {} has no root number {place}; they count from 1",
            dense.len().saturating_sub(1)
        )));
    }

    let is_odd = dense.len().is_multiple_of(2) && dense[dense.len() - 1].is_nonzero();
    let always_exists = place == 1 && is_odd && dense.iter().all(Expr::is_real);
    if !always_exists && !dense.iter().all(Expr::is_constant) {
        let words = format!("the polynomial is real, and has a real root number {place}");
        notes::condition(Condition::in_words(words, dense));
    }

    let arguments = [&[Expr::int(place as i64)], dense].concat();
    checked_call(Func::RootOf, &arguments)
}

/// The value of a call of [`Func::RootOf`] with no parameters left.
pub(crate) fn with_constant_coefficients(arguments: &[Expr]) -> Result<Expr> {
    let (place, dense) = (&arguments[0], &arguments[1..]);
    if dense.iter().any(|entry| sign(entry).is_none()) {
        return Err(Error::unsolved(
            "rootof needs coefficients that are proved real",
        ));
    }
    if dense.iter().all(|entry| is_zero(entry) == Some(true)) {
        return Err(Error::undefined(
            "every number is a root of the zero polynomial",
        ));
    }

    let found = polynomial_roots(dense, Over::Reals)?.into_iter();
    let roots = rising(
        found
            .flat_map(|(root, times)| vec![root; times as usize])
            .collect(),
    )?;
    let index = place
        .as_i64()
        .and_then(|place| usize::try_from(place - 1).ok());
    let root = index.and_then(|index| roots.get(index)).ok_or_else(|| {
        Error::undefined(format!(
            "there is no real root number {place}: the polynomial has {}",
            roots.len()
        ))
    })?;
    Ok(root.clone())
}

/// Sorts by enclosures, and then by the exact test, which moves only roots that are very close.
fn rising(mut roots: Vec<Expr>) -> Result<Vec<Expr>> {
    sort_roots(&mut roots);
    for end in 1..roots.len() {
        for at in (0..end).rev() {
            match compare(&roots[at], &roots[at + 1]) {
                Some(Ordering::Greater) => roots.swap(at, at + 1),
                Some(_) => break,
                None => return Err(Error::unsolved("the roots could not be put in order")),
            }
        }
    }
    Ok(roots)
}

/// For a root with parameters, its polynomial at that root, which is zero.
pub(crate) fn defining_relation(root: &Expr) -> Option<Expr> {
    let Some((Func::RootOf, [_, dense @ ..])) = root.as_call() else {
        return None;
    };
    Some(add(dense.iter().zip(0i64..).map(|(c, k)| c * pow(root, k))))
}

/// Whether an expression can be written with no decimal: each of its computed numbers is a real
/// algebraic one, and no decimal was asked for.
pub fn has_exact_form(expr: &Expr) -> bool {
    !expr.any(&|node| match node.kind() {
        Kind::Computed(number) => number.real_root_number().is_none(),
        Kind::Call(function, _) => *function == Func::Approx,
        _ => false,
    })
}
