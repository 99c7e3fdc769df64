//! Definite, improper and multiple integrals.
//!
//! The range is first cut at every pole, corner and jump of the integrand. A closed form comes from
//! an antiderivative or from a known family, and is compared with quadrature. Failing that, the
//! quadrature is the answer.
//!
//! The cuts are what keeps the fundamental theorem honest. `1/x^2` from -1 to 1 is cut at 0, and
//! each piece gives `inf`; its antiderivative alone would give -2.

mod breaks;
mod families;
mod fundamental;
mod numerical;
mod order;
mod residues;
mod table;
mod transformations;

use std::cmp::Ordering;

use axiom_algebra::{Domain, Tidy, approximate, exact, refine, tidy};
use axiom_core::{Code, Error, Expr, Facts, Func, Result, abs, budget, formula, notes};

use crate::fractions::{is_polynomial, try_sum};
use crate::indefinite::{elementary_antiderivative, special_antiderivative};
use order::compare;

pub(crate) use breaks::zeros;

const MAX_TRANSFORMATIONS: usize = 4;

/// The most numbers and names in a constant that holds elliptic or hypergeometric functions.
const LONGEST_SPECIAL_CONSTANT: usize = 28;

/// The integral of `f` over `x`.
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

/// The integral from `from` to `to`: `inf` or `-inf` if it grows without bound, and an `undefined`
/// error if it has at best a principal value. Where parameters must be positive for the value to
/// hold, the conditions say so.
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

    let value = match within_budget(&f, x, &from, &to) {
        Err(error) if error.code == Code::Unsolved => {
            with_positive_parameters([&f, &from, &to], x).unwrap_or(Err(error))?
        }
        outcome => outcome?,
    };
    if is_inexact && !value.has_inexact() {
        return Ok(approximate(&value, 0));
    }
    Ok(value)
}

/// One whole search. Its conditions and checks are kept only if it succeeds.
fn within_budget(f: &Expr, x: &Expr, from: &Expr, to: &Expr) -> Result<Expr> {
    let (outcome, conditions, checks) = notes::isolated(|| {
        budget::attempt(budget::DEFINITE_INTEGRAL, || oriented(f, x, from, to, 0))
    });
    let value = outcome.map_err(|_| {
        Error::unsolved("no value was found within the work allowed for an integral")
    })??;
    for condition in conditions {
        notes::condition(condition);
    }
    for check in checks {
        notes::checked(check);
    }
    Ok(value)
}

/// Searches again with the parameters taken as positive. `parts` are the integrand and the bounds.
fn with_positive_parameters(parts: [&Expr; 3], x: &Expr) -> Option<Result<Expr>> {
    let mut open: Vec<Expr> = parts.iter().flat_map(|part| part.symbols()).collect();
    open.sort();
    open.dedup();
    open.retain(|symbol| {
        symbol != x && !symbol.is_positive() && !symbol.is_nonpositive() && has_no_dummy(symbol)
    });
    if open.is_empty() {
        return None;
    }

    let stand_in =
        |symbol: &Expr| Expr::dummy(&symbol.to_string(), Facts::POSITIVE.and(symbol.facts()));
    let pairs: Vec<_> = open
        .iter()
        .map(|symbol| (symbol.clone(), stand_in(symbol)))
        .collect();
    let [f, from, to] = parts.map(|part| part.subs_all(&pairs));
    // An infinite value would hide the more useful case that the conditions leave out.
    let value = within_budget(&f, x, &from, &to)
        .ok()
        .filter(|value| !value.has_infinity())?;

    let mut restore = Vec::new();
    for (symbol, dummy) in pairs {
        let is_even = parts
            .iter()
            .all(|part| part.subs(&symbol, &-&symbol) == **part);
        if is_even {
            notes::condition(symbol.nonzero());
            restore.push((dummy, abs(symbol)));
        } else {
            notes::condition(symbol.positive());
            restore.push((dummy, symbol));
        }
    }
    Some(value.subs_all(&restore).defined())
}

/// Whether every symbol is one that the user wrote, so that a condition on it can be shown.
fn has_no_dummy(expr: &Expr) -> bool {
    expr.symbols()
        .iter()
        .filter_map(Expr::as_symbol)
        .all(axiom_core::Symbol::is_users)
}

/// Integrals one inside another, the first innermost. A variable without bounds gives an
/// antiderivative.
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

    // The inner integrals may use that x lies between its bounds.
    let (value, conditions, _) = notes::isolated(|| {
        let bounded = match compare(from, to) {
            Some(Ordering::Greater) => between(x, to, from),
            Some(_) => between(x, from, to),
            None => x.clone(),
        };
        let mut inner = inner.to_vec();
        for bound in inner
            .iter_mut()
            .filter_map(|(_, bounds)| bounds.as_mut())
            .flatten()
        {
            *bound = bound.subs(x, &bounded);
        }
        iterated(&f.subs(x, &bounded), &inner).map(|value| value.subs(&bounded, x))
    });

    // An inner value may fail at single points of x, but not on a part of its range.
    let (on_x, others): (Vec<_>, Vec<_>) = conditions
        .into_iter()
        .partition(|condition| condition.restricts(x));
    if let Some(condition) = on_x.iter().find(|condition| !condition.is_exception()) {
        return Err(Error::unsolved(format!(
            "the inner integral was found only where {condition}"
        )));
    }
    for condition in others {
        notes::condition(condition);
    }
    definite(&value?, x, from, to)
}

/// A fresh variable that is assumed to lie strictly between the bounds. The assumptions last as
/// long as the notes do.
fn between(x: &Expr, from: &Expr, to: &Expr) -> Expr {
    let facts = if axiom_algebra::is_nonnegative(from) {
        Facts::POSITIVE
    } else if axiom_algebra::is_nonnegative(&-to) {
        Facts::NEGATIVE
    } else {
        Facts::REAL
    };
    let variable = Expr::dummy(&x.to_string(), facts);
    for (lower, upper) in [(from, &variable), (&variable, to)] {
        if !lower.is_infinite() && !upper.is_infinite() && !lower.is_zero() && !upper.is_zero() {
            notes::assume(formula("a < b", &[("a", lower), ("b", upper)]));
        }
    }
    variable
}

/// Puts the bounds in rising order, where they have one, and solves the problem.
fn oriented(f: &Expr, x: &Expr, from: &Expr, to: &Expr, depth: usize) -> Result<Expr> {
    if f.is_zero() || from == to {
        return Ok(Expr::zero());
    }
    if is_polynomial(f, x)
        && !from.is_infinite()
        && !to.is_infinite()
        && let Some(integral) = crate::integrator::Integrator::new().integrate(f, x)
    {
        // The power rule divides by the slope, as for (a*x + 1)^2.
        let own = Domain::of(f).defined;
        for condition in Domain::of(&integral).defined {
            if !own.contains(&condition) {
                notes::condition(condition);
            }
        }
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
        if let Some(value) = self.tabulated_logarithm(&pieces) {
            return Ok(tidy(&value, Tidy::Value));
        }

        let mut values = Vec::new();
        let mut known = fundamental::Antiderivatives::found_by(elementary_antiderivative);
        for piece in &pieces {
            let value = fundamental::by_antiderivative(piece, &mut known)
                .or_else(|| fundamental::divergence(piece));
            values.push(value.transpose()?);
        }
        if values.iter().flatten().any(Expr::has_infinity) {
            return fundamental::divergent_total(&pieces, values);
        }

        if let Some(value) = try_sum(values, |value| value)
            && self.passes_check(&value, &pieces, known.are_real())
        {
            let value = tidy(&value, Tidy::Value);
            // Complex terms of a real integral cancel, and a family may give what is left.
            let has_complex_terms = value.contains(&Expr::i()) && self.f.is_free_of(&Expr::i());
            if has_complex_terms
                && let Some(real) = families::closed_form(self)
                && self.passes_check(&real, &pieces, false)
            {
                return Ok(tidy(&real, Tidy::Value));
            }
            return Ok(value);
        }
        // No transformation makes an elliptic integral elementary, but the table may have it.
        let special =
            notes::guarded(|| (self.depth == 0).then(|| self.by_special_functions(&pieces))?);
        let is_elliptic = special
            .value
            .as_ref()
            .is_some_and(|value| !value.calls(Func::is_hypergeometric));
        let search = if is_elliptic {
            families::tabulated
        } else {
            families::closed_form
        };
        if let Some(value) = search(self)
            && self.passes_check(&value, &pieces, true)
        {
            return Ok(tidy(&value, Tidy::Value));
        }
        if let Some(value) = special.value {
            special.when.into_iter().for_each(notes::condition);
            return Ok(value);
        }
        if self.depth == 0
            && let Some(value) = numerical::value(&pieces)
        {
            return Ok(value);
        }
        Err(Error::unsolved(
            "no closed form was found for this integral, and quadrature does not apply",
        )
        .with_hint("give every parameter a value, or assume its sign"))
    }

    /// The value from an elliptic or hypergeometric antiderivative. A long constant says less than
    /// its decimal does, so it is not given.
    fn by_special_functions(&self, pieces: &[Problem]) -> Option<Expr> {
        notes::tentatively(|| {
            let mut known = fundamental::Antiderivatives::found_by(special_antiderivative);
            let value = try_sum(pieces, |piece| {
                fundamental::by_antiderivative(piece, &mut known)?.ok()
            })?;
            let value = tidy(
                &value.rewrite(&mut crate::special::at_turning_point),
                Tidy::Value,
            );
            let is_readable = !value.is_constant() || value.leaves() <= LONGEST_SPECIAL_CONSTANT;
            let is_real = value.is_free_of(&Expr::i()) || self.f.contains(&Expr::i());
            (is_readable
                && is_real
                && !value.has_infinity()
                && self.passes_check(&value, pieces, false))
            .then_some(value)
        })
    }

    /// The table goes first for integrands whose antiderivatives are polylogarithms, since the
    /// limits of those are slow to find and long to read.
    fn tabulated_logarithm(&self, pieces: &[Problem]) -> Option<Expr> {
        let f = &self.f;
        let applies = f.is_product()
            && f.calls(|function| matches!(function, Func::Ln | Func::Atan))
            || f.calls(|function| function == Func::Ln) && f.calls(Func::is_trigonometric);
        if !applies {
            return None;
        }

        let value = families::tabulated(self)?;
        if value.calls(|function| matches!(function, Func::Digamma | Func::Polygamma))
            || numerical::agrees(&value, pieces, self.depth) != Some(true)
        {
            return None;
        }
        notes::checked("a known family of integrals; the value agrees with quadrature");
        Some(value)
    }

    /// Compares a value with quadrature. One that `is_sure` passes also if that does not converge.
    fn passes_check(&self, value: &Expr, pieces: &[Problem], is_sure: bool) -> bool {
        let check = match numerical::agrees(value, pieces, self.depth) {
            Some(true) => {
                "poles and jumps were located first, and the value agrees with quadrature"
            }
            None if is_sure => {
                "poles and jumps were located first; quadrature could not confirm the value"
            }
            _ => return false,
        };
        notes::checked(check);
        true
    }

    /// Another integral over the same variable, reached by a transformation. Only an exact, finite
    /// value is returned.
    fn related(&self, f: &Expr, from: &Expr, to: &Expr) -> Option<Expr> {
        if self.depth >= MAX_TRANSFORMATIONS || f.is_undefined() {
            return None;
        }
        let search = || oriented(f, &self.x, from, to, self.depth + 1).ok();
        notes::tentatively(|| {
            let value = budget::attempt(budget::DEFINITE_INTEGRAL / 6, search).ok()??;
            (!value.has_infinity()).then_some(value)
        })
    }
}
