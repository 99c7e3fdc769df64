//! Euler sums: harmonic numbers times a rational function times `z^k`.
//!
//! Each product of harmonic numbers in the table has a known generating function, to which the
//! rational weight is applied as for any power series. At `z = 1` the sums of `H(k)/k^s` have
//! Euler's own formula.
//! Source: Flajolet and Salvy, "Euler sums and contour integral representations", 1998.

use axiom_algebra::Ring;
use axiom_core::{Expr, Facts, Func, add, call, expand, formula, mul, pow};

use axiom_poly::RatFun;

use super::hypergeometric::quotient;
use super::power_series::{Known, known, weighted};
use super::{Range, closed_series, convergence};
use crate::formal::try_sum;

/// The highest order of a harmonic number that is recognised.
const MAX_ORDER: usize = 3;

/// The powers of the harmonic numbers of orders 1, 2 and 3, with the series whose term `k` is that
/// product at `k + 1`.
#[rustfmt::skip]
const SERIES: &[([i64; MAX_ORDER], Known)] = &[
    ([1, 0, 0], known("digamma(k + 2) + euler_gamma", 1, "-ln(1 - w)/(w*(1 - w))")),
    ([2, 0, 0], known("(digamma(k + 2) + euler_gamma)^2", 1, "(ln(1 - w)^2 + polylog(2, w))/(w*(1 - w))")),
    ([0, 1, 0], known("zeta(2) - polygamma(1, k + 2)", 1, "polylog(2, w)/(w*(1 - w))")),
    ([0, 0, 1], known("zeta(3) + polygamma(2, k + 2)/2", 1, "polylog(3, w)/(w*(1 - w))")),
];

/// The same for `H(k)/k`, which saves an integral.
const OVER_INDEX: Known = known(
    "(digamma(k + 2) + euler_gamma)/(k + 1)",
    1,
    "(polylog(2, w) + ln(1 - w)^2/2)/w",
);

pub(super) fn series(range: &Range) -> Option<Expr> {
    let Range { f, k, from, .. } = range;
    let start = from.as_i64().filter(|start| (0..=100).contains(start))?;
    let names: Vec<Expr> = (0..MAX_ORDER)
        .map(|_| Expr::dummy("H", Facts::REAL))
        .collect();
    let named = f.replace(&mut |node| in_harmonic_numbers(node, k, &names));
    if named == *f {
        return None;
    }

    // The terms that share a product of harmonic numbers are summed together.
    let mut groups: Vec<(Expr, Expr)> = Vec::new();
    let (varying, rest) =
        named.partition_factors(|factor| names.iter().any(|name| factor.contains(name)));
    for term in expand(&varying).terms() {
        let (product, weight) =
            term.partition_factors(|factor| names.contains(factor.base_and_exponent().0));
        match groups.iter_mut().find(|(known, _)| *known == product) {
            Some((_, total)) => *total = &*total + weight,
            None => groups.push((product, weight)),
        }
    }

    let head = if start == 0 {
        range.term(0).ok()?
    } else {
        Expr::zero()
    };
    let tail = Range {
        from: start.max(1).into(),
        ..range.clone()
    };
    let one = |(product, weight): &(Expr, Expr)| {
        let tail = tail.with(weight * &rest);
        if product.is_one() {
            return closed_series(&tail).filter(|value| !value.has_infinity());
        }
        let is_product = |powers: &[i64]| {
            mul(names.iter().zip(powers).map(|(name, &n)| pow(name, n))) == *product
        };
        let (powers, known) = SERIES.iter().find(|(powers, _)| is_product(powers))?;
        times_harmonic(&tail, known, *powers == [1, 0, 0])
    };
    Some(head + try_sum(&groups, one)?)
}

/// A polygamma function of `k` plus a whole number, through the harmonic number of `k`.
fn in_harmonic_numbers(node: &Expr, k: &Expr, names: &[Expr]) -> Option<Expr> {
    let (order, argument) = match node.as_call()? {
        (Func::Digamma, [argument]) => (1, argument),
        (Func::Polygamma, [order, argument]) => (order.as_i64()? + 1, argument),
        _ => return None,
    };
    let shift = (argument - k - 1)
        .as_i64()
        .filter(|shift| (-1..=8).contains(shift))?;
    let steps = (shift.min(0)..shift.max(0)).map(|step| pow(k + step + 1, -order));
    let harmonic = names.get(order as usize - 1)? + shift.signum() * add(steps);
    let text = if order == 1 {
        "H - euler_gamma"
    } else {
        "(-1)^r*factorial(r - 1)*(zeta(r) - H)"
    };
    Some(formula(text, &[("H", &harmonic), ("r", &order.into())]))
}

/// The sum of the range's term times the known series' term at `k - 1`.
fn times_harmonic(range: &Range, known: &'static Known, is_plain: bool) -> Option<Expr> {
    let Range { f, k, from, .. } = range;
    let (geometric, rest) = f.partition_factors(|factor| {
        factor
            .as_power()
            .is_some_and(|(_, exponent)| exponent.contains(k))
    });
    let (z, scale) = (quotient(&geometric, k)?, geometric.subs(k, &Expr::zero()));
    let mut ring = Ring::in_variable(k);
    let weight = ring
        .cancelled_to_rational(&rest)
        .filter(|weight| !weight.is_zero())?;
    let decay = i64::from(weight.denominator().degree(0)) - i64::from(weight.numerator().degree(0));
    if !convergence::is_within_radius(&z, &Expr::one(), decay >= 2, decay >= 1) {
        return None;
    }

    let constant = ring.factored(&weight) * pow(k, decay);
    if is_plain && z.is_one() && from.is_one() && constant.is_free_of(k) && decay <= 100 {
        return Some(scale * constant * by_euler(decay));
    }
    // There the integrals that poles need diverge one by one, or lead to polylogarithms at 1.
    if z.is_one() {
        return None;
    }
    let times_index = &weight * RatFun::variable(0);
    let (known, weight) =
        if is_plain && times_index.denominator().degree(0) < weight.denominator().degree(0) {
            (&OVER_INDEX, times_index)
        } else {
            (known, weight)
        };
    Some(scale * weighted(known, &ring, &weight, &z, from.as_i64()?)?)
}

/// The sum of `H(k)/k^s` from 1.
fn by_euler(s: i64) -> Expr {
    let zeta = |n: i64| call(Func::Zeta, [n]);
    let products = add((2..s).map(|j| zeta(j) * zeta(s + 1 - j)));
    ((s + 2) * zeta(s + 1) - products) / 2
}
