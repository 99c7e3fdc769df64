//! Definite, improper and multiple integrals.
//!
//! The range is first cut at every pole, corner and jump of the integrand. A closed form comes from an antiderivative
//! or from a known family, and is compared with quadrature. Failing that, the quadrature is the answer.

mod breaks;
mod families;
mod fundamental;
mod numerical;
mod order;
mod residues;
mod table;
mod transformations;

use std::cmp::Ordering;

use axiom_algebra::{Tidy, approximate, exact, refine, tidy};
use axiom_core::{Code, Error, Expr, Facts, Func, Result, abs, add, budget, formula, notes};

use crate::fractions::is_polynomial;
use order::compare;

pub(crate) use breaks::zeros;

#[derive(Clone)]
pub(crate) struct Problem {
    f: Expr,
    x: Expr,
    /// Less than `to`, unless their order is not known.
    from: Expr,
    to: Expr,
    /// How many transformations led here.
    depth: usize,
}

/// The integral from `from` to `to`: `inf` or `-inf` if it grows without bound, and an `undefined` error if it has at
/// best a principal value. Where parameters must be positive for the value to hold, the conditions say so.
pub fn definite(f: &Expr, x: &Expr, from: &Expr, to: &Expr) -> Result<Expr> {
    if f.has_infinity() {
        return Err(Error::undefined("the integrand is infinite"));
    }
    let is_inexact = [f, from, to].iter().any(|part| part.has_inexact());
    let [f, from, to] = [f, from, to].map(exact);
    if [&from, &to].iter().any(|bound| bound.contains(&Expr::i())) && !is_polynomial(&f, x) {
        return Err(Error::unsolved("the bounds of an integral must be real")
            .with_hint("write the path with a real parameter"));
    }
    let attempt = |f: &Expr, from: &Expr, to: &Expr| {
        let (value, conditions, checks) = notes::isolated(|| {
            budget::attempt(budget::DEFINITE_INTEGRAL, || oriented(f, x, from, to, 0))
        });
        let value = value.unwrap_or_else(|_| {
            Err(Error::unsolved(
                "no value was found within the work allowed for an integral",
            ))
        })?;
        conditions.into_iter().for_each(notes::condition);
        checks.into_iter().for_each(notes::checked);
        Ok::<_, Error>(value)
    };
    let value = match attempt(&f, &from, &to) {
        Err(error) if error.code == Code::Unsolved => {
            with_positive_parameters([&f, &from, &to], x, attempt).unwrap_or(Err(error))
        }
        other => other,
    }?;
    Ok(if is_inexact && !value.has_inexact() {
        approximate(&value, 0)
    } else {
        value
    })
}

fn with_positive_parameters(
    parts: [&Expr; 3],
    x: &Expr,
    attempt: impl Fn(&Expr, &Expr, &Expr) -> Result<Expr>,
) -> Option<Result<Expr>> {
    let mut open: Vec<Expr> = parts.iter().flat_map(|part| part.symbols()).collect();
    open.sort();
    open.dedup();
    open.retain(|symbol| {
        symbol != x
            && !symbol.is_positive()
            && !symbol.is_nonpositive()
            && symbol.as_symbol().is_some_and(|symbol| symbol.serial == 0)
    });
    let pairs: Vec<_> = open
        .iter()
        .map(|symbol| {
            (
                symbol.clone(),
                Expr::dummy(&symbol.to_string(), Facts::POSITIVE.and(symbol.facts())),
            )
        })
        .collect();
    let [f, from, to] = parts.map(|part| part.subs_all(&pairs));
    let value = (!pairs.is_empty()).then(|| attempt(&f, &from, &to).ok())??;
    let restore = |(symbol, dummy): &(Expr, Expr)| {
        let is_even = parts
            .iter()
            .all(|part| part.subs(symbol, &-symbol) == **part);
        notes::condition(format!("{symbol} {} 0", if is_even { "!=" } else { ">" }));
        (
            dummy.clone(),
            if is_even { abs(symbol) } else { symbol.clone() },
        )
    };
    // An infinite value would hide the more useful case that the conditions leave out.
    (!value.has_infinity()).then(|| {
        value
            .subs_all(&pairs.iter().map(restore).collect::<Vec<_>>())
            .defined()
    })
}

/// Integrals one inside another, the first innermost. A variable without bounds gives an antiderivative.
pub fn iterated(f: &Expr, ranges: &[(Expr, Option<[Expr; 2]>)]) -> Result<Expr> {
    let Some(((x, bounds), inner)) = ranges.split_last() else {
        return Ok(f.clone());
    };
    let Some([from, to]) = bounds else {
        return crate::antiderivative(&iterated(f, inner)?, x);
    };
    if inner.is_empty() {
        return definite(f, x, from, to);
    }
    let (value, conditions, _) = notes::isolated(|| {
        let bounded = match compare(from, to) {
            Some(Ordering::Greater) => between(x, to, from),
            Some(_) => between(x, from, to),
            None => x.clone(),
        };
        let moved = |(variable, bounds): &(Expr, Option<[Expr; 2]>)| {
            (
                variable.clone(),
                bounds
                    .clone()
                    .map(|bounds| bounds.map(|bound| bound.subs(x, &bounded))),
            )
        };
        Ok::<_, Error>(
            iterated(
                &f.subs(x, &bounded),
                &inner.iter().map(moved).collect::<Vec<_>>(),
            )?
            .subs(&bounded, x),
        )
    });
    let mentions_variable = |condition: &String| {
        axiom_core::read(condition).map_or(true, |read| {
            read.symbols()
                .iter()
                .any(|symbol| symbol.to_string() == x.to_string())
        })
    };
    if let Some(condition) = conditions
        .iter()
        .find(|condition| mentions_variable(condition) && !condition.contains("!="))
    {
        return Err(Error::unsolved(format!(
            "the inner integral was found only where {condition}"
        )));
    }
    conditions
        .into_iter()
        .filter(|condition| !mentions_variable(condition))
        .for_each(notes::condition);
    definite(&value?, x, from, to)
}

/// A fresh variable that is assumed to lie strictly between the bounds. The assumptions last as long as the notes do.
fn between(x: &Expr, from: &Expr, to: &Expr) -> Expr {
    let facts = match () {
        _ if axiom_algebra::is_nonnegative(from) => Facts::POSITIVE,
        _ if axiom_algebra::is_nonnegative(&-to) => Facts::NEGATIVE,
        _ => Facts::REAL,
    };
    let variable = Expr::dummy(&x.to_string(), facts);
    for (lower, upper) in [(from, &variable), (&variable, to)] {
        if !lower.is_infinite() && !upper.is_infinite() && !lower.is_zero() && !upper.is_zero() {
            notes::assume(formula("a < b", &[("a", lower), ("b", upper)]));
        }
    }
    variable
}

fn oriented(f: &Expr, x: &Expr, from: &Expr, to: &Expr, depth: usize) -> Result<Expr> {
    if f.is_zero() || from == to {
        return Ok(Expr::zero());
    }
    if is_polynomial(f, x)
        && !from.is_infinite()
        && !to.is_infinite()
        && let Some(integral) = crate::integrator::Integrator::new().integrate(f, x)
    {
        return Ok(tidy(
            &refine(&(integral.subs(x, to) - integral.subs(x, from)))?,
            Tidy::Value,
        ));
    }
    let variable = Expr::dummy(&x.to_string(), Facts::REAL);
    let problem = |from: &Expr, to: &Expr| Problem {
        f: f.subs(x, &variable),
        x: variable.clone(),
        from: from.clone(),
        to: to.clone(),
        depth,
    };
    match compare(from, to) {
        Some(Ordering::Equal) => Ok(Expr::zero()),
        Some(Ordering::Greater) => Ok(-problem(to, from).solve()?),
        _ => problem(from, to).solve(),
    }
}

impl Problem {
    fn solve(&self) -> Result<Expr> {
        let (impulses, smooth) = breaks::impulses(self)?;
        if smooth != self.f {
            return Ok(impulses + oriented(&smooth, &self.x, &self.from, &self.to, self.depth)?);
        }
        if let Some(value) =
            fundamental::across_corners(self).or_else(|| transformations::by_period(self))
        {
            return Ok(tidy(&value, Tidy::Value));
        }
        let pieces = breaks::pieces(self)?;
        // These have polylogarithms for antiderivatives, whose limits are slow to find and long to read.
        let has_logarithm = self
            .f
            .calls(|function| matches!(function, Func::Ln | Func::Atan))
            && self.f.is_product()
            || self.f.calls(|function| function == Func::Ln)
                && self.f.calls(Func::is_trigonometric);
        if let Some(value) = has_logarithm
            .then(|| families::tabulated(self))
            .flatten()
            .filter(|value| {
                !value.calls(|function| matches!(function, Func::Digamma | Func::Polygamma))
            })
            .filter(|value| numerical::agrees(value, &pieces, self.depth) == Some(true))
        {
            notes::checked("a known family of integrals; the value agrees with quadrature");
            return Ok(tidy(&value, Tidy::Value));
        }
        let mut values = Vec::new();
        let mut known = fundamental::Antiderivatives::default();
        for piece in &pieces {
            values.push(
                fundamental::by_antiderivative(piece, &mut known)
                    .or_else(|| fundamental::divergence(piece))
                    .transpose()?,
            );
        }
        if values.iter().flatten().any(Expr::has_infinity) {
            return fundamental::divergent_total(&pieces, values);
        }
        let direct = values.iter().cloned().collect::<Option<Vec<_>>>().map(add);
        let is_sure = direct.as_ref().is_some_and(|_| known.are_real());
        let candidates = direct
            .into_iter()
            .map(|value| (value, is_sure))
            .chain(std::iter::once_with(|| Some((families::closed_form(self)?, true))).flatten());
        for (value, is_sure) in candidates {
            match numerical::agrees(&value, &pieces, self.depth) {
                Some(true) => notes::checked(
                    "poles and jumps were located first, and the value agrees with quadrature",
                ),
                None if is_sure => notes::checked(
                    "poles and jumps were located first; quadrature could not confirm the value",
                ),
                _ => continue,
            }
            return Ok(tidy(&value, Tidy::Value));
        }
        let unsolved = || {
            Error::unsolved(
                "no closed form was found for this integral, and quadrature does not apply",
            )
            .with_hint("give every parameter a value, or assume its sign")
        };
        (self.depth == 0)
            .then(|| numerical::value(&pieces))
            .flatten()
            .ok_or_else(unsolved)
    }

    /// Another integral over the same variable, reached by a transformation. Only an exact, finite value is returned.
    fn related(&self, f: &Expr, from: &Expr, to: &Expr) -> Option<Expr> {
        let work = || {
            oriented(f, &self.x, from, to, self.depth + 1)
                .ok()
                .filter(|value| !value.has_infinity())
        };
        (self.depth < 4 && !f.is_undefined()).then(|| {
            notes::tentatively(|| budget::attempt(budget::DEFINITE_INTEGRAL / 6, work).ok()?)
        })?
    }
}
