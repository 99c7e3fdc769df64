//! Tests on ranks: Mann and Whitney's, Wilcoxon's, Kruskal and Wallis's, and Kolmogorov and
//! Smirnov's.

use axiom_core::{Error, Expr, Number, Result, budget, sqrt};
use rug::Integer;

use super::means::check_groups;
use super::{Alternative, Test, co_moment, count, sorted, total, upper_tail};
use crate::probability::{Distribution, Family};
use crate::require;

const SAME: &str = "the samples come from the same distribution";

/// From 1. Ties share their mean rank.
pub(super) fn ranks(values: &[Number]) -> Vec<Number> {
    let ordered = sorted(values);
    let rank = |value: &Number| {
        ordered.partition_point(|other| other < value)
            + ordered.partition_point(|other| other <= value)
            + 1
    };
    values
        .iter()
        .map(|value| Number::ratio(rank(value) as i64, 2))
        .collect()
}

/// The sizes of the groups of equal values, where there is more than one.
pub(super) fn tie_sizes(values: &[Number]) -> Vec<i64> {
    sorted(values)
        .chunk_by(|a, b| a == b)
        .map(count)
        .filter(|size| *size > 1)
        .collect()
}

/// `counts[k]` arrangements give the statistic `k`.
pub(super) fn discrete_p_value(
    counts: &[Integer],
    observed: usize,
    alternative: Alternative,
) -> Result<Expr> {
    let share = |part: &[Integer]| {
        Expr::from(part.iter().sum::<Integer>()) / Expr::from(counts.iter().sum::<Integer>())
    };
    alternative.choose(share(&counts[..=observed]), share(&counts[observed..]))
}

fn normal_p_value(
    excess: Number,
    variance: Number,
    correction: Number,
    alternative: Alternative,
) -> Result<Expr> {
    if variance.is_zero() {
        return Err(Error::undefined(
            "all the values are equal, so their ranks say nothing",
        ));
    }
    let corrected = match alternative {
        Alternative::Less => excess + correction,
        Alternative::Greater => excess - correction,
        Alternative::TwoSided => (excess.abs() - correction).max(Number::ZERO),
    };
    alternative.p_value(
        &Distribution::of(Family::Normal, &[])?,
        &(Expr::from(corrected) / sqrt(variance)),
    )
}

fn index(value: &Number) -> usize {
    value.to_i64().unwrap_or(0) as usize
}

/// The Mann-Whitney U test of two independent samples. `is_corrected` asks for the continuity
/// correction.
pub fn mann_whitney(
    xs: &[Number],
    ys: &[Number],
    alternative: Alternative,
    is_corrected: bool,
) -> Result<Test> {
    require(!xs.is_empty() && !ys.is_empty(), "a sample is empty")?;
    let (m, n, ranks) = (count(xs), count(ys), ranks(&[xs, ys].concat()));
    let statistic = total(ranks[..xs.len()].iter().cloned()) - m * (m + 1) / 2;

    let p_value = if m.min(n) <= 8 && tie_sizes(&ranks).is_empty() {
        // The coefficients of a Gaussian binomial.
        let mut counts: Vec<Integer> = (0..=m * n).map(|sum| u32::from(sum == 0).into()).collect();
        for size in 1..=m.min(n) as usize {
            budget::charge(2 * counts.len() as u64);
            let far = m.max(n) as usize + size;
            (far..counts.len())
                .rev()
                .for_each(|sum| counts[sum] = Integer::from(&counts[sum] - &counts[sum - far]));
            (size..counts.len())
                .for_each(|sum| counts[sum] = Integer::from(&counts[sum] + &counts[sum - size]));
        }
        discrete_p_value(&counts, index(&statistic), alternative)?
    } else {
        let variance = co_moment(&ranks, &ranks) * Number::ratio(m * n, (m + n) * (m + n - 1));
        normal_p_value(
            &statistic - Number::ratio(m * n, 2),
            variance,
            Number::ratio(is_corrected.into(), 2),
            alternative,
        )?
    };
    Ok(Test::new("U", statistic, p_value, SAME))
}

/// Wilcoxon's signed-rank test. Differences of zero are dropped.
pub fn wilcoxon(differences: &[Number], alternative: Alternative) -> Result<Test> {
    let kept: Vec<&Number> = differences
        .iter()
        .filter(|difference| !difference.is_zero())
        .collect();
    if kept.is_empty() {
        return Err(Error::undefined("every difference is zero"));
    }

    let ranks = ranks(
        &kept
            .iter()
            .map(|difference| difference.abs())
            .collect::<Vec<_>>(),
    );
    let (all, positive) = (
        total(ranks.iter().cloned()),
        total(
            ranks
                .iter()
                .zip(&kept)
                .filter(|(_, difference)| difference.is_positive())
                .map(|(rank, _)| rank.clone()),
        ),
    );

    let is_clean = kept.len() == differences.len() && tie_sizes(&ranks).is_empty();
    let p_value = if differences.len() <= if is_clean { 50 } else { 13 } {
        let mut counts: Vec<Integer> = (0..=index(&(&all * 2)))
            .map(|sum| u32::from(sum == 0).into())
            .collect();
        for step in ranks.iter().map(|rank| index(&(rank * 2))) {
            (step..counts.len())
                .rev()
                .for_each(|sum| counts[sum] = Integer::from(&counts[sum] + &counts[sum - step]));
        }
        discrete_p_value(&counts, index(&(&positive * 2)), alternative)?
    } else {
        normal_p_value(
            &positive - &all / 2,
            total(ranks.iter().map(|rank| rank.pow(2))) / 4,
            Number::ZERO,
            alternative,
        )?
    };

    let statistic = if alternative == Alternative::TwoSided {
        (all - &positive).min(positive)
    } else {
        positive
    };
    Ok(Test::new(
        "W",
        statistic,
        p_value,
        "the differences are symmetric about zero",
    ))
}

/// The Kruskal-Wallis test: analysis of variance on ranks.
pub fn kruskal(groups: &[Vec<Number>]) -> Result<Test> {
    check_groups(groups)?;
    let ranks = ranks(&groups.concat());
    let spread = co_moment(&ranks, &ranks);
    if spread.is_zero() {
        return Err(Error::undefined("all the values are equal"));
    }

    let mut rest = &ranks[..];
    let within = total(
        groups
            .iter()
            .filter_map(|group| rest.split_off(..group.len()))
            .map(|own| co_moment(own, own)),
    );
    let (statistic, freedom) = (
        Expr::from((Number::ONE - within / spread) * (count(&ranks) - 1)),
        count(groups) - 1,
    );
    let p_value = upper_tail(Family::ChiSquare, &[freedom.into()], &statistic)?;
    Ok(Test::new("H", statistic, p_value, SAME).with("df", freedom))
}

/// The exact p-value counts the lattice paths that stay nearer the diagonal than the observed one
/// (Hodges, 1958).
pub fn kolmogorov_smirnov(xs: &[Number], ys: &[Number], alternative: Alternative) -> Result<Test> {
    require(!xs.is_empty() && !ys.is_empty(), "a sample is empty")?;
    let (m, n, xs, ys) = (count(xs), count(ys), sorted(xs), sorted(ys));
    let gap = |i: usize, j: usize| match (alternative, i as i64 * n - j as i64 * m) {
        (Alternative::TwoSided, gap) => gap.abs(),
        (Alternative::Greater, gap) => gap,
        (Alternative::Less, gap) => -gap,
    };
    let widest = xs
        .iter()
        .chain(&ys)
        .map(|value| {
            gap(
                xs.partition_point(|x| x <= value),
                ys.partition_point(|y| y <= value),
            )
        })
        .max()
        .unwrap_or(0);

    let mut paths: Vec<Integer> = (0..=n).map(|j| u32::from(j == 0).into()).collect();
    for i in 0..=xs.len() {
        budget::charge(n as u64 / 4);
        for j in 0..paths.len() {
            let (before, rest) = paths.split_at_mut(j);
            match before.last() {
                _ if gap(i, j) >= widest => rest[0] = Integer::new(),
                Some(left) => rest[0] += left,
                None => {}
            }
        }
    }

    let inside = Expr::from(paths.swap_remove(ys.len()))
        / Expr::from(Integer::from(m + n).binomial(m as u32));
    Ok(Test::new(
        "D",
        Number::ratio(widest, m * n),
        Expr::one() - inside,
        SAME,
    ))
}
