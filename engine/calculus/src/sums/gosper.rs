//! Gosper's algorithm, with the free weights that Zeilberger's needs.
//! Source: Petkovšek, Wilf and Zeilberger, "A = B", chapters 5 and 6.

use axiom_algebra::Ring;
use axiom_core::{Expr, coefficients, mul};
use axiom_poly::{RatFun, solve_linear};

use super::hypergeometric::{NormalForm, Polynomial, normal_form, term_ratio};

const MAX_DEGREE: i64 = 400;

pub(super) fn antidifference(f: &Expr, k: &Expr) -> Option<Expr> {
    let mut ring = Ring::in_variable(k);
    // A polynomial factor goes to the right side, where it need not be factored.
    let is_polynomial = |factor: &Expr| coefficients(factor, k).is_some();
    let (polynomial, rest): (Vec<_>, Vec<_>) = f.factors().iter().cloned().partition(is_polynomial);
    let (polynomial, rest) = (
        ring.cancelled_to_rational(&mul(polynomial))?.to_poly(0)?,
        mul(rest),
    );
    let (_, certificate) = solve(&term_ratio(&mut ring, &rest, k)?, &[], &polynomial)?;
    Some(ring.factored(&certificate) * rest)
}

/// For a term `t` with this quotient, finds weights and `R` such that `R*t` is an antidifference of
/// `(fixed + the weighted sum of free)*t`.
pub(super) fn solve(
    quotient: &RatFun,
    free: &[Polynomial],
    fixed: &Polynomial,
) -> Option<(Vec<RatFun>, RatFun)> {
    let NormalForm { a, b, c } = normal_form(quotient, false);
    let (b, c) = (b.shift(&(-1).into()), c.to_poly(0)?);
    let target = (c.degree() + free.iter().chain([fixed]).map(Polynomial::degree).max()?) as i64;
    let top = a.degree().max(b.degree());
    let degree = if a.degree() != b.degree() || a.leading() != b.leading() {
        target - top as i64
    } else {
        let cancelling = top.checked_sub(1).and_then(|next| {
            ((b.coefficient(next) - a.coefficient(next)) / a.leading())
                .as_number()?
                .to_i64()
        });
        (target - top as i64 + 1).max(cancelling.unwrap_or(0))
    };
    let image = |degree: i64| {
        let monomial = Polynomial::monomial(RatFun::one(), degree as usize);
        &a * monomial.shift(&RatFun::one()) - &b * monomial
    };
    let mut columns: Vec<Polynomial> = (0..=Some(degree).filter(|&degree| degree <= MAX_DEGREE)?)
        .map(image)
        .collect();
    let count = columns.len();
    columns.extend(free.iter().map(|part| -(&c * part)).chain([&c * fixed]));
    let rows = (0..=columns.iter().map(Polynomial::degree).max()?).map(|power| {
        columns
            .iter()
            .map(|column| column.coefficient(power))
            .collect()
    });
    let mut solution = solve_linear(rows.collect(), columns.len() - 1)?.particular;
    let weights = solution.split_off(count);
    Some((
        weights,
        (b * Polynomial::new(solution)).to_ratfun(0) / c.to_ratfun(0),
    ))
}
