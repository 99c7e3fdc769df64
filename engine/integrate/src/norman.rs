//! The parallel method of Risch and Norman: guesses the denominator, the degrees and the logarithms
//! of the integral, and solves for the constants. A failure proves nothing.
//!
//! For `x*exp(x)/(x + 1)^2`, with `t = exp(x)`, the guess is a polynomial in `x` and `t` over
//! `x + 1`, plus a multiple of `ln(x + 1)`. Its derivative is linear in the unknown weights, and
//! comparing coefficients leaves `t/(x + 1)`.
//!
//! Source: Bronstein, "Symbolic Integration I", chapter 10.

use std::collections::{BTreeMap, BTreeSet};

use axiom_core::{Expr, Func, add, budget, ln};
use axiom_poly::{MPoly, Monomial, RatFun, solve_linear};
use rustc_hash::FxHashMap;

use crate::images;
use crate::integrator::Integrator;
use crate::tower::Tower;

const MAX_UNKNOWNS: usize = 320;

/// Tries the steps of the Risch algorithm first, and then the ansatz.
pub(crate) fn integrate(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    // Deep in a search the integrand is rarely one that only this method can do, and a failure is
    // costly.
    let is_nested = integrator.depth > 2;
    let tower = Tower::of(f, x)?;
    if let Some(found) = crate::risch::integrate(integrator, &tower) {
        return Some(found);
    }

    let share = if is_nested {
        budget::RISCH_NORMAN_NESTED.saturating_sub(integrator.spent_on_failed_ansatz)
    } else {
        budget::RISCH_NORMAN
    };
    let start = budget::spent();
    let ansatz = || by_ansatz(&tower, false).or_else(|| by_ansatz(&tower, true));
    let found = budget::attempt(share, ansatz).ok().flatten();
    if is_nested && found.is_none() {
        integrator.spent_on_failed_ansatz += budget::spent() - start;
    }
    found
}

/// A generous ansatz has higher degrees, and costs more.
fn by_ansatz(tower: &Tower, is_generous: bool) -> Option<Expr> {
    let (denominator, logarithms) = denominator_and_logarithms(tower, is_generous);
    let mut monomials = vec![Monomial::default()];
    for index in 0..tower.values.len() {
        let bound = degree_bound(tower, &denominator, index, is_generous);
        monomials = monomials
            .iter()
            .flat_map(|monomial| (0..=bound).map(|degree| monomial.with(index, degree)))
            .collect();
        if monomials.len() > MAX_UNKNOWNS {
            return None;
        }
    }

    let weights = solve(tower, &monomials, &denominator, &logarithms)?;
    let numerator =
        monomials
            .iter()
            .zip(&weights)
            .fold(RatFun::zero(), |sum, (monomial, weight)| {
                sum + weight * RatFun::from(MPoly::term(monomial.clone(), 1.into()))
            });
    let logarithms = logarithms
        .into_iter()
        .zip(&weights[monomials.len()..])
        .map(|(argument, weight)| tower.expr(weight) * ln(tower.expr(&argument.into())));
    Some(tower.expr(&(numerator / RatFun::from(denominator))) + add(logarithms))
}

/// The denominator of the ansatz, and the arguments of its logarithms.
fn denominator_and_logarithms(tower: &Tower, is_generous: bool) -> (MPoly, Vec<MPoly>) {
    let varies = |part: &MPoly| {
        part.variables()
            .iter()
            .any(|&index| index < tower.values.len())
    };
    let poles = tower.integrand.denominator();

    // Differentiation raises the order of a pole, unless the factor is special: one that divides
    // its own derivative, as exp(x) does.
    let (mut denominator, mut logarithms) = (MPoly::one(), Vec::new());
    for (factor, order) in poles
        .factor()
        .1
        .into_iter()
        .filter(|(factor, _)| varies(factor))
    {
        let slope = tower.derivative(&factor.clone().into());
        let is_special = slope.numerator().divide(&factor).is_some();
        let keeps_order = is_special || is_generous && !tower.relations.is_empty();
        denominator = denominator * factor.pow(if keeps_order { order } else { order - 1 });
        if !is_special {
            logarithms.push(factor);
        }
    }

    let of_derivatives: BTreeSet<MPoly> = tower
        .derivatives
        .iter()
        .flat_map(|slope| slope.denominator().factor().1)
        .map(|(factor, _)| factor)
        .filter(|factor| varies(factor) && poles.divide(factor).is_none())
        .collect();
    logarithms.extend(of_derivatives);
    (denominator, logarithms)
}

/// The highest power of one generator in the numerator of the ansatz.
fn degree_bound(tower: &Tower, denominator: &MPoly, index: usize, is_generous: bool) -> u32 {
    if let Some((_, degree, _)) = tower.relations.iter().find(|relation| relation.0 == index) {
        return degree - 1;
    }
    let (f, value) = (&tower.integrand, &tower.values[index]);
    let excess = f
        .numerator()
        .degree(index)
        .saturating_sub(f.denominator().degree(index));
    let is_raised =
        value.as_power().is_none() && (is_generous || value.argument_of(Func::Sin).is_none());

    // Powers of an algebraic generator hide powers of those in its relation.
    let hidden_by = |(other, degree, power): &(usize, u32, RatFun)| {
        let highest = f.numerator().degree(*other).max(denominator.degree(*other));
        highest.div_ceil(*degree) * power.numerator().degree(index)
    };
    let hidden: u32 = tower
        .relations
        .iter()
        .filter(|relation| relation.2.contains(index))
        .map(hidden_by)
        .sum();
    let spare = if is_generous {
        hidden + u32::from(index == 0)
    } else {
        hidden.saturating_sub(1)
    };

    denominator.degree(index) + excess + u32::from(is_raised) + spare
}

/// The weights of the monomials over `denominator`, then those of the logarithms.
fn solve(
    tower: &Tower,
    monomials: &[Monomial],
    denominator: &MPoly,
    logarithms: &[MPoly],
) -> Option<Vec<RatFun>> {
    let count = tower.values.len();
    let base = RatFun::from(denominator.clone()).recip();
    // The derivative of m/d is m*(1/d)' plus, for each generator, dm/dt times t'/d.
    let mut pieces: Vec<RatFun> = tower
        .derivatives
        .iter()
        .map(|slope| slope * &base)
        .collect();
    pieces.push(tower.derivative(&base));
    pieces.extend(logarithms.iter().map(|argument| {
        tower.derivative(&argument.clone().into()) / RatFun::from(argument.clone())
    }));
    pieces.push(tower.integrand.clone());
    let common = pieces.iter().fold(MPoly::one(), |common, piece| {
        common.lcm(piece.denominator())
    });

    let pieces: Vec<MPoly> = pieces
        .iter()
        .map(|piece| piece.numerator() * common.quo(piece.denominator()))
        .collect();
    let column = |monomial: &Monomial| {
        let term = MPoly::term(monomial.clone(), 1.into());
        (0..count).fold(&term * &pieces[count], |sum, index| {
            sum + term.derivative(index) * &pieces[index]
        })
    };
    let columns = tower.reduced(
        monomials
            .iter()
            .map(column)
            .chain(pieces[count + 1..].iter().cloned())
            .collect(),
    );

    let unknowns = columns.len() - 1;
    let support = support_in_image(&columns, count)?;
    let needed: Vec<&MPoly> = support
        .iter()
        .chain([&unknowns])
        .map(|&index| &columns[index])
        .collect();
    let solution = solve_linear(equations(&needed, count)?, support.len())?;

    let mut weights = vec![RatFun::zero(); unknowns];
    for (index, weight) in support.into_iter().zip(solution.particular) {
        weights[index] = weight;
    }
    Some(weights)
}

/// The part of a monomial in the first `count` generators, which are those that vary.
fn varying_part(monomial: &Monomial, count: usize) -> Monomial {
    Monomial::new(monomial.exponents().iter().copied().take(count))
}

/// The columns that a solution needs, by the image of the system. Most systems have no solution,
/// and the others need few of their columns.
fn support_in_image(columns: &[MPoly], count: usize) -> Option<Vec<usize>> {
    let field = images::field();
    let mut rows: FxHashMap<Monomial, Vec<u64>> = FxHashMap::default();
    for (index, column) in columns.iter().enumerate() {
        budget::charge(column.terms().len() as u64);
        for term in column.terms() {
            let row = rows.entry(varying_part(&term.0, count)).or_insert_with(|| {
                budget::charge(columns.len() as u64 / 32);
                vec![0; columns.len()]
            });
            row[index] = field.add(row[index], images::constant_of_term(field, term, count));
        }
    }
    images::support_of_solution(field, rows.into_values().collect(), columns.len() - 1)
}

/// One equation for each monomial in the generators that vary.
fn equations(columns: &[&MPoly], count: usize) -> Option<Vec<Vec<RatFun>>> {
    let mut rows: BTreeMap<Monomial, Vec<RatFun>> = BTreeMap::new();
    for (index, column) in columns.iter().enumerate() {
        for (monomial, coefficient) in column.terms() {
            let varying = varying_part(monomial, count);
            let constant = MPoly::term(monomial.divide(&varying)?, coefficient.clone());
            let row = rows.entry(varying).or_insert_with(|| {
                budget::charge(columns.len() as u64);
                vec![RatFun::zero(); columns.len()]
            });
            row[index] = &row[index] + RatFun::from(constant);
        }
    }
    Some(rows.into_values().collect())
}
