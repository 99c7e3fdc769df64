//! Definite sums whose recurrence in the upper end `n` has order 2 or more.
//!
//! Creative telescoping finds weights with which `f(n, k)`, `f(n + 1, k)`, … add up to a difference
//! in `k`. Where the term vanishes past the ends, the sum satisfies the same recurrence. A shorter
//! one is then read from the first sums: it has constant weights, or else the first order. It holds
//! for ever once it has held for as many steps as the orders and degrees of the two allow.
//!
//! Source: Petkovšek, Wilf and Zeilberger, "A = B", chapters 6 and 8.

use axiom_algebra::Ring;
use axiom_core::{
    Expr, Facts, Func, Number, UnknownFunction, add, linear_coefficients, notes, pow,
};
use axiom_poly::{RatFun, solve_linear};

use super::hypergeometric::{Polynomial, term_ratio};
use super::{Range, gosper, products};
use crate::formal::largest_number;

const MAX_ORDER: usize = 4;

/// The highest degree in the ratio of a first-order recurrence that is looked for.
const MAX_RATIO_DEGREE: usize = 4;

/// No more sums than this are added up to confirm a recurrence.
const MAX_SUMS: usize = 80;

/// From this `n` on, the term must keep its behaviour at the ends. Many more sums are compared.
const SETTLED_BY: i64 = 8;

/// The sum of `weights[j]*S(n + j)` is zero.
struct Recurrence {
    n: Expr,
    /// Polynomials in `n`.
    weights: Vec<Expr>,
    /// The sums from `n = 0`, enough to confirm a shorter recurrence.
    sums: Vec<Number>,
}

/// The left side of a recurrence that the sum `S` satisfies.
pub(super) fn recurrence(range: &Range) -> Option<Expr> {
    let Recurrence { n, weights, .. } = Recurrence::of(range)?;
    Some(add(weights
        .iter()
        .zip(0..)
        .map(|(weight, j): (_, i64)| weight * member(&n + j))))
}

pub(super) fn closed_form(range: &Range) -> Option<Expr> {
    let recurrence = Recurrence::of(range)?;
    // The first sums may be exceptions, as that of binomial(n, 2*k) is.
    (0..=2).find_map(|start| {
        let found = recurrence
            .with_constant_weights(start)
            .or_else(|| recurrence.of_first_order(start))?;
        if start > 0 {
            notes::condition(Expr::int(start as i64).at_most(&recurrence.n));
        }
        Some(found)
    })
}

fn member(index: Expr) -> Expr {
    Expr::unknown(
        UnknownFunction {
            name: "S".into(),
            orders: vec![0],
        },
        vec![index],
    )
}

/// Weights for the shifts of `f` in `n`, of the least order above 1 that has any.
fn telescoper(ring: &mut Ring, f: &Expr, n: &Expr) -> Option<Vec<RatFun>> {
    let k = ring.variable().clone();
    let (in_k, in_n) = (term_ratio(ring, f, &k)?, term_ratio(ring, f, n)?);
    let index = ring.index_of(n)?;

    let mut ratios = vec![RatFun::one(), in_n.clone()];
    (2..=MAX_ORDER).find_map(|order| {
        let step = in_n.substitute(index, &(RatFun::variable(index) + (order as i64 - 1)))?;
        ratios.push(&ratios[order - 1] * step);
        let denominators = ratios.iter().map(|ratio| ratio.to_fraction(0).1);
        let common =
            denominators.fold(Polynomial::one(), |all, own| &all * own.quo(&own.gcd(&all)));

        let divisor = common.to_ratfun(0);
        let cleared = ratios.iter().map(|ratio| (ratio * &divisor).to_poly(0));
        let cleared = cleared.collect::<Option<Vec<_>>>()?;
        let quotient = &in_k * &divisor / common.shift(&RatFun::one()).to_ratfun(0);
        let (mut weights, _) = gosper::solve(&quotient, &cleared[..order], &cleared[order])?;
        weights.push(RatFun::one());
        Some(weights)
    })
}

/// Whether the first sums show how the term behaves at the ends for every `n`. They do if the upper
/// end grows linearly, and no gamma function has an argument that changes its sign there later on.
fn has_settled_ends(Range { f, k, from, to }: &Range, n: &Expr) -> bool {
    let line = to.argument_of(Func::Floor).unwrap_or(to);
    let grows = linear_coefficients(line, n).is_some_and(|(_, slope)| slope.is_positive());

    let mut arguments = Vec::new();
    f.walk(&mut |node| match node.as_call() {
        Some((Func::Binomial, [top, bottom])) => {
            arguments.extend([top.clone(), bottom.clone(), top - bottom])
        }
        Some((_, others)) => arguments.extend_from_slice(others),
        None => {}
    });
    let is_settled = |argument: &Expr| {
        [from, line].into_iter().all(|end| {
            let at_end = argument.subs(k, end);
            let is_past_zero =
                |(offset, slope): (Expr, Expr)| (offset / slope + SETTLED_BY).is_positive();
            at_end.is_free_of(n) || linear_coefficients(&at_end, n).is_some_and(is_past_zero)
        })
    };
    grows && largest_number(f) <= SETTLED_BY && arguments.iter().all(is_settled)
}

impl Recurrence {
    fn of(range: &Range) -> Option<Self> {
        let Range { f, k, from, to } = range;
        let [n] = &to.symbols()[..] else { return None };
        if f.symbols().iter().any(|symbol| symbol != n && symbol != k) || f.is_free_of(n) {
            return None;
        }
        if !has_settled_ends(range, n) {
            return None;
        }
        let mut ring = Ring::in_variable(k);
        let weights = Polynomial::new(telescoper(&mut ring, f, n)?);
        let weights = weights.cleared(0).0.to_poly(0);
        let index = ring.index_of(n)?;
        let degree = weights
            .coefficients()
            .iter()
            .map(|w| w.numerator().degree(index))
            .max()?;

        // Put in the recurrence, a solution with constant weights leaves a sequence of order at most
        // `order*(degree + 1)`, and one of the first order leaves a polynomial.
        let (order, degree) = (weights.degree(), degree as usize);
        let needed = (order + 1) * (degree + 1).max(MAX_RATIO_DEGREE) + degree + order + 12;
        let sum_at = |value: usize| {
            let at = |expr: &Expr| expr.subs(n, &(value as i64).into());
            let (term, indices) = (at(f), from.as_i64()?..=at(to).as_i64()?);
            add(indices.map(|index| term.subs(k, &index.into())))
                .as_number()
                .cloned()
        };
        let found = Self {
            n: n.clone(),
            weights: weights
                .coefficients()
                .iter()
                .map(|weight| ring.factored(weight))
                .collect(),
            sums: (0..Some(needed).filter(|needed| *needed <= MAX_SUMS)?)
                .map(sum_at)
                .collect::<Option<_>>()?,
        };
        found.holds().then_some(found)
    }

    /// Whether the sums satisfy it from `n = 2`. They do not if terms are left at the ends.
    fn holds(&self) -> bool {
        let windows = self.sums.windows(self.weights.len()).zip(0i64..).skip(2);
        windows.into_iter().all(|(sums, n)| {
            let term =
                |(weight, sum): (&Expr, &Number)| weight.subs(&self.n, &n.into()) * Expr::from(sum);
            add(self.weights.iter().zip(sums).map(term)).is_zero()
        })
    }

    fn with_constant_weights(&self, start: usize) -> Option<Expr> {
        let sums = &self.sums[start..];
        let weights = (1..=self.weights.len()).find_map(|order| {
            let rows = sums.windows(order + 1).map(<[Number]>::to_vec);
            Some(solve_linear(rows.collect(), order)?.particular)
        })?;
        // A first weight of zero means that the first sum is an exception.
        if weights[0].is_zero() {
            return None;
        }

        let (n, order) = (Expr::dummy("n", Facts::INTEGER), weights.len());
        let earlier = weights
            .iter()
            .zip(0i64..)
            .map(|(weight, j)| Expr::from(weight) * member(&n + j));
        let mut equations = vec![member(&n + order as i64) - add(earlier)];
        let given = |j: usize| member(((start + j) as i64).into()) - Expr::from(&sums[j]);
        equations.extend((0..order).map(given));
        let solutions = notes::quietly(|| crate::solve_recurrence(&equations, "S", &n)).ok()?;
        Some(solutions.first()?.subs(&n, &self.n))
    }

    /// The closed form, if `S(n + 1)*q(n) = S(n)*p(n)` for polynomials of a small degree.
    fn of_first_order(&self, start: usize) -> Option<Expr> {
        let j = Expr::dummy("j", Facts::INTEGER.and(Facts::NONNEGATIVE));
        let ratio = (1..=MAX_RATIO_DEGREE).find_map(|degree| {
            let row = |(pair, n): (&[Number], i64)| {
                let powers = || (0..=degree as i64).map(|power| Number::from(n).pow(power));
                let above = powers().map(|power| power * &pair[0]);
                above
                    .chain(powers().map(|power| -power * &pair[1]))
                    .chain([Number::ZERO])
                    .collect()
            };
            let rows = self.sums.windows(2).zip(0i64..).skip(start).map(row);
            let kernel = solve_linear(rows.collect(), 2 * degree + 2)?.kernel;
            let [p, q] = [0, degree + 1].map(|offset| {
                let coefficients = kernel.first()?[offset..=offset + degree].iter().zip(0i64..);
                Some(add(
                    coefficients.map(|(c, power)| Expr::from(c) * pow(&j, power))
                ))
            });
            axiom_algebra::factor(&(p? / q?)).defined().ok()
        })?;

        let ratios = Range {
            f: ratio,
            k: j,
            from: (start as i64).into(),
            to: &self.n - 1,
        };
        // A factor that both sides share may have hidden a step that fails.
        let follows = |(pair, n): (&[Number], i64)| {
            ratios.f.subs(&ratios.k, &n.into()) * Expr::from(&pair[0]) == Expr::from(&pair[1])
        };
        if !self.sums.windows(2).zip(0..).skip(start).all(follows) {
            return None;
        }
        Some(products::closed_form(&ratios)? * Expr::from(&self.sums[start]))
    }
}
