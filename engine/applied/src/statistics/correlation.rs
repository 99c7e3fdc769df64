//! Pearson's, Spearman's and Kendall's coefficients, each with its test.

use axiom_core::{Error, Expr, Number, Result, budget, sqrt};
use rug::Integer;

use super::ranks::{discrete_p_value, ranks, tie_sizes};
use super::{Alternative, Test, co_moment, count, total};
use crate::probability::{Distribution, Family};
use crate::require;

const MOST_EXACT_KENDALL: i64 = 33;
const NULL: &str = "the two variables are not correlated";

fn check(xs: &[Number], ys: &[Number]) -> Result<()> {
    require(xs.len() == ys.len(), "the lists differ in length")?;
    require(xs.len() > 1, "a correlation needs at least two pairs")?;
    let is_constant = |values: &[Number]| values.iter().all(|value| *value == values[0]);
    if is_constant(xs) || is_constant(ys) {
        return Err(Error::undefined("a list with no spread has no correlation"));
    }
    Ok(())
}

/// Pearson's linear correlation, with its t-test.
pub fn pearson(xs: &[Number], ys: &[Number], alternative: Alternative) -> Result<Test> {
    check(xs, ys)?;
    let (shared, freedom) = (co_moment(xs, ys), count(xs) - 2);
    let square = shared.pow(2) / (co_moment(xs, xs) * co_moment(ys, ys));
    let sign = shared.sign() as i64;
    let t = if square.is_one() {
        Expr::infinity()
    } else {
        sqrt(&square * freedom / (Number::ONE - &square))
    } * sign;
    let p_value = if freedom == 0 {
        Expr::one()
    } else {
        alternative.p_value(&Distribution::of(Family::StudentT, &[freedom.into()])?, &t)?
    };
    Ok(Test::new("r", sqrt(square) * sign, p_value, NULL).with("df", freedom))
}

/// Spearman's correlation: Pearson's, of the ranks.
pub fn spearman(xs: &[Number], ys: &[Number], alternative: Alternative) -> Result<Test> {
    pearson(&ranks(xs), &ranks(ys), alternative)
}

/// Kendall's rank correlation tau-b, which allows for ties.
pub fn kendall(xs: &[Number], ys: &[Number], alternative: Alternative) -> Result<Test> {
    check(xs, ys)?;
    let n = count(xs);
    let doubled = |values| {
        ranks(values)
            .iter()
            .filter_map(|rank| (rank * 2).to_i64())
            .collect::<Vec<_>>()
    };
    let points: Vec<(i64, i64)> = doubled(xs).into_iter().zip(doubled(ys)).collect();
    let against_earlier = |(index, (x, y)): (usize, &(i64, i64))| {
        budget::charge(index as u64 / 64);
        points[..index]
            .iter()
            .map(|(u, v)| ((x - u) * (y - v)).signum())
            .sum::<i64>()
    };
    let score: i64 = points.iter().enumerate().map(against_earlier).sum();

    let tie_sums = |values| {
        let sizes = tie_sizes(values);
        [|_| 1, |t| t - 2, |t| 2 * t + 5].map(|factor: fn(i64) -> i64| {
            total(sizes.iter().map(|&t| Number::from(t * (t - 1)) * factor(t)))
        })
    };
    let (pairs, [x0, x1, x2], [y0, y1, y2]) =
        (Number::from(n * (n - 1)), tie_sums(xs), tie_sums(ys));
    let tau = Expr::int(2 * score) / sqrt((&pairs - &x0) * (&pairs - &y0));

    let p_value = if x0.is_zero() && y0.is_zero() && n <= MOST_EXACT_KENDALL {
        let spread = |counts: Vec<Integer>, size: usize| {
            (0..counts.len() + size)
                .map(|sum| {
                    counts[sum.saturating_sub(size)..counts.len().min(sum + 1)]
                        .iter()
                        .sum()
                })
                .collect()
        };
        discrete_p_value(
            &(1..n as usize).fold(vec![Integer::from(1)], spread),
            ((n * (n - 1) / 2 + score) / 2) as usize,
            alternative,
        )?
    } else {
        let variance = (&pairs * (2 * n + 5) - x2 - y2) / 18
            + x0 * y0 / (&pairs * 2)
            + x1 * y1 / (pairs * (9 * (n - 2)));
        alternative.p_value(
            &Distribution::of(Family::Normal, &[])?,
            &(Expr::int(score) / sqrt(variance)),
        )?
    };
    Ok(Test::new("tau", tau, p_value, NULL))
}
