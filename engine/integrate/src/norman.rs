//! The parallel method of Risch and Norman: guesses the denominator, the degrees and the logarithms of the integral,
//! and solves for the constants. A failure proves nothing.
//! Source: Bronstein, "Symbolic Integration I", chapter 10.

use std::collections::BTreeMap;

use axiom_core::{Expr, Func, add, budget, ln};
use axiom_poly::{MPoly, Monomial, RatFun, solve_linear};

use crate::integrator::Integrator;
use crate::tower::Tower;

const MAX_UNKNOWNS: usize = 320;

pub(crate) fn integrate(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    // Deep in a search the integrand is rarely one that only this method can do, and a failure is costly.
    let share = if integrator.depth <= 2 {
        budget::RISCH_NORMAN
    } else {
        budget::RISCH_NORMAN_NESTED
    };
    let tower = Tower::of(f, x)?;
    crate::risch::integrate(integrator, &tower).or_else(|| {
        budget::attempt(share, || {
            [0, 1].into_iter().find_map(|slack| guess(&tower, slack))
        })
        .ok()?
    })
}

fn guess(tower: &Tower, slack: u32) -> Option<Expr> {
    let count = tower.values.len();
    let varies = |part: &MPoly| part.variables().iter().any(|&index| index < count);
    let f = &tower.integrand;
    let mut denominator = MPoly::one();
    let mut logarithms: Vec<MPoly> = Vec::new();
    for (factor, multiplicity) in f
        .denominator()
        .factor()
        .1
        .into_iter()
        .filter(|(factor, _)| varies(factor))
    {
        let is_special = tower
            .derivative(&factor.clone().into())
            .numerator()
            .divide(&factor)
            .is_some();
        denominator = denominator
            * factor.pow(if is_special || slack > 0 && !tower.relations.is_empty() {
                multiplicity
            } else {
                multiplicity - 1
            });
        logarithms.extend((!is_special).then_some(factor));
    }
    let more = tower
        .derivatives
        .iter()
        .flat_map(|slope| slope.denominator().factor().1)
        .map(|(factor, _)| factor);
    logarithms.extend(
        more.filter(|factor| varies(factor) && f.denominator().divide(factor).is_none())
            .collect::<std::collections::BTreeSet<_>>(),
    );
    let bound = |index: usize| match tower.relations.iter().find(|relation| relation.0 == index) {
        Some((_, degree, _)) => degree - 1,
        None => {
            let is_raised = tower.values[index].as_power().is_none()
                && (slack > 0 || tower.values[index].argument_of(Func::Sin).is_none());
            let partner = tower
                .relations
                .iter()
                .filter(|relation| relation.2.contains(index));
            let hidden: u32 = partner
                .map(|(other, degree, power)| {
                    f.numerator()
                        .degree(*other)
                        .max(denominator.degree(*other))
                        .div_ceil(*degree)
                        * power.numerator().degree(index)
                })
                .sum();
            denominator.degree(index)
                + f.numerator()
                    .degree(index)
                    .saturating_sub(f.denominator().degree(index))
                + u32::from(is_raised)
                + if slack > 0 {
                    hidden + u32::from(index == 0)
                } else {
                    hidden.saturating_sub(1)
                }
        }
    };
    let mut monomials = vec![Monomial::default()];
    for index in 0..count {
        monomials = monomials
            .iter()
            .flat_map(|monomial| (0..=bound(index)).map(|degree| monomial.with(index, degree)))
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
    let mut rows: BTreeMap<Monomial, Vec<RatFun>> = BTreeMap::new();
    for (index, column) in columns.iter().enumerate() {
        for (monomial, coefficient) in column.terms() {
            let varying = Monomial::new((0..count).map(|generator| monomial.exponent(generator)));
            let constant = MPoly::term(monomial.divide(&varying)?, coefficient.clone());
            let row = rows.entry(varying).or_insert_with(|| {
                budget::charge(columns.len() as u64);
                vec![RatFun::zero(); columns.len()]
            });
            row[index] = &row[index] + RatFun::from(constant);
        }
    }
    Some(solve_linear(rows.into_values().collect(), columns.len() - 1)?.particular)
}
