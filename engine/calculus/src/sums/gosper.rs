//! Gosper's algorithm, with the free weights that Zeilberger's needs.
//!
//! Write the ratio of consecutive terms `t` as `a(k)/b(k)*c(k + 1)/c(k)`. Then `t` has a
//! hypergeometric antidifference just if `a(k)*y(k + 1) - b(k - 1)*y(k) = c(k)` has a polynomial
//! solution `y`, and it is `b(k - 1)*y(k)/c(k)*t`. For `t = k*k!`, `a = k + 1`, `b = 1` and
//! `c = k`. So `y = 1`, and the antidifference is `k!`.
//!
//! Source: Petkovšek, Wilf and Zeilberger, "A = B", chapters 5 and 6.

use axiom_algebra::Ring;
use axiom_core::{Expr, coefficients};
use axiom_poly::{RatFun, solve_linear};

use super::hypergeometric::{NormalForm, Polynomial, normal_form, term_ratio};

const MAX_DEGREE: i64 = 400;

pub(super) fn antidifference(f: &Expr, k: &Expr) -> Option<Expr> {
    let mut ring = Ring::in_variable(k);
    // A polynomial factor goes to the right side, where it need not be factored.
    let (polynomial, rest) = f.partition_factors(|factor| coefficients(factor, k).is_some());
    let polynomial = ring.cancelled_to_rational(&polynomial)?.to_poly(0)?;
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

    // The degree of y follows from the right side, unless the leading terms on the left cancel.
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
    if degree > MAX_DEGREE {
        return None;
    }

    let image = |degree: i64| {
        let monomial = Polynomial::monomial(RatFun::one(), degree as usize);
        &a * monomial.shift(&RatFun::one()) - &b * monomial
    };
    let mut columns: Vec<Polynomial> = (0..=degree).map(image).collect();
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
