//! Tests about means: t, z, analysis of variance, and Levene's test, which is one on deviations.

use axiom_core::{Error, Expr, Number, Result, sqrt};

use super::describe::interpolate;
use super::{Alternative, Figure, Test, co_moment, count, mean, sorted, total, upper_tail};
use crate::probability::{Distribution, Family};
use crate::require;

/// What is asked of a test about a mean or a difference of means.
pub struct Question {
    /// The value under the null hypothesis.
    pub centre: Number,
    pub alternative: Alternative,
    pub significance: Number,
}

fn variance(sample: &[Number]) -> Result<Number> {
    require(sample.len() > 1, "a sample needs at least two values")?;
    Ok(co_moment(sample, sample) / (count(sample) - 1))
}

/// What a t-test needs to know of a sample.
pub struct Summary {
    mean: Number,
    variance: Number,
    size: i64,
}

impl Summary {
    /// From the mean, the standard deviation that divides by `n - 1`, and `n`.
    pub fn new(mean: Number, deviation: &Number, size: &Number) -> Result<Self> {
        require(
            !deviation.is_negative(),
            "a standard deviation cannot be negative",
        )?;
        let size = size.to_i64().filter(|size| (2..1 << 60).contains(size));
        let size = size.ok_or_else(|| {
            Error::bad_argument("the size of a sample must be a whole number from 2")
        })?;
        Ok(Self {
            mean,
            variance: deviation.pow(2),
            size,
        })
    }

    fn of(sample: &[Number]) -> Result<Self> {
        Ok(Self {
            variance: variance(sample)?,
            mean: mean(sample),
            size: count(sample),
        })
    }
}

impl Question {
    /// The test of an estimate with this squared standard error: a t-test, or without `freedom` a
    /// z-test.
    pub(super) fn test(
        &self,
        estimate: Number,
        square_error: Number,
        freedom: Option<Number>,
        subject: &str,
    ) -> Result<Test> {
        let distribution = Distribution::of(
            if freedom.is_some() {
                Family::StudentT
            } else {
                Family::Normal
            },
            &Vec::from_iter(freedom.iter().map(Expr::from)),
        )?;
        let statistic = Expr::from(&estimate - &self.centre) / sqrt(&square_error);

        let outside = &self.significance
            / if self.alternative == Alternative::TwoSided {
                2
            } else {
                1
            };
        let margin = distribution.quantile(&(Number::ONE - outside).into())? * sqrt(square_error);
        let end = |sign: i64, open: Alternative| {
            if self.alternative == open {
                Expr::infinity() * sign
            } else {
                &margin * sign + Expr::from(&estimate)
            }
        };

        let (p_value, null) = (
            self.alternative.p_value(&distribution, &statistic)?,
            format!("{subject} is {}", self.centre),
        );
        let mut test = Test::new(
            if freedom.is_some() { "t" } else { "z" },
            statistic,
            p_value,
            null,
        )
        .with(
            "ci",
            Figure::from_iter([end(-1, Alternative::Less), end(1, Alternative::Greater)]),
        )
        .with("mean", estimate);
        test.figures
            .extend(freedom.map(|freedom| ("df", freedom.into())));
        Ok(test)
    }

    fn one_mean(&self, sample: &[Number], subject: &str, flat: &'static str) -> Result<Test> {
        let variance = Some(variance(sample)?)
            .filter(|variance| !variance.is_zero())
            .ok_or_else(|| Error::undefined(flat))?;
        self.test(
            mean(sample),
            variance / count(sample),
            Some((count(sample) - 1).into()),
            subject,
        )
    }

    /// Student's t-test of the mean of one sample.
    pub fn one_sample(&self, sample: &[Number]) -> Result<Test> {
        self.one_mean(
            sample,
            "the mean",
            "the sample has no spread, so t is undefined",
        )
    }

    /// The t-test of the mean difference within pairs.
    pub fn paired(&self, first: &[Number], second: &[Number]) -> Result<Test> {
        require(
            first.len() == second.len(),
            "paired samples must be equally long",
        )?;
        let differences: Vec<Number> = first.iter().zip(second).map(|(a, b)| a - b).collect();
        self.one_mean(
            &differences,
            "the mean difference",
            "the differences have no spread, so t is undefined",
        )
    }

    /// Welch's test, unless the variances are pooled.
    pub fn two_sample(&self, first: &[Number], second: &[Number], is_pooled: bool) -> Result<Test> {
        self.two_summaries(&Summary::of(first)?, &Summary::of(second)?, is_pooled)
    }

    /// The t-test of one mean, from the figures of its sample.
    pub fn one_summary(&self, sample: &Summary) -> Result<Test> {
        if sample.variance.is_zero() {
            return Err(Error::undefined(
                "the sample has no spread, so t is undefined",
            ));
        }
        let freedom = Some((sample.size - 1).into());
        self.test(
            sample.mean.clone(),
            &sample.variance / sample.size,
            freedom,
            "the mean",
        )
    }

    /// As [`Question::two_sample`], from the figures of the samples.
    pub fn two_summaries(
        &self,
        first: &Summary,
        second: &Summary,
        is_pooled: bool,
    ) -> Result<Test> {
        let (m, n) = (first.size, second.size);
        let (u, v) = (first.variance.clone(), second.variance.clone());
        if u.is_zero() && v.is_zero() {
            return Err(Error::undefined(
                "neither sample has any spread, so t is undefined",
            ));
        }
        let (square_error, freedom) = if is_pooled {
            (
                (u * (m - 1) + v * (n - 1)) / (m + n - 2)
                    * (Number::ratio(1, m) + Number::ratio(1, n)),
                (m + n - 2).into(),
            )
        } else {
            (
                &u / m + &v / n,
                (&u / m + &v / n).pow(2) / ((u / m).pow(2) / (m - 1) + (v / n).pow(2) / (n - 1)),
            )
        };
        self.test(
            &first.mean - &second.mean,
            square_error,
            Some(freedom),
            "the difference of the means",
        )
    }

    /// The z-test of a mean, for a known standard deviation `sigma`.
    pub fn known_spread(&self, sample: &[Number], sigma: &Number) -> Result<Test> {
        require(
            !sample.is_empty() && sigma.is_positive(),
            "a z-test needs a sample and a positive sigma",
        )?;
        self.test(mean(sample), sigma.pow(2) / count(sample), None, "the mean")
    }
}

pub(super) fn check_groups(groups: &[Vec<Number>]) -> Result<()> {
    require(
        groups.len() > 1 && groups.iter().all(|group| !group.is_empty()),
        "the test needs at least two groups, none of them empty",
    )
}

/// One-way analysis of variance: the F-test that all groups have the same mean.
pub fn anova(groups: &[Vec<Number>]) -> Result<Test> {
    check_groups(groups)?;
    let all = groups.concat();
    let (df_between, df_within) = (count(groups) - 1, count(&all) - count(groups));
    require(df_within > 0, "there must be more values than groups")?;
    let within = total(groups.iter().map(|group| co_moment(group, group)));
    if within.is_zero() {
        return Err(Error::undefined(
            "there is no spread within the groups, so F is undefined",
        ));
    }

    let between = co_moment(&all, &all) - &within;
    let statistic = Expr::from(&between / df_between / (&within / df_within));
    let p_value = upper_tail(
        Family::Fisher,
        &[df_between.into(), df_within.into()],
        &statistic,
    )?;
    Ok(
        Test::new("F", statistic, p_value, "the groups have the same mean")
            .with("df", Figure::from_iter([df_between, df_within]))
            .with("df_between", df_between)
            .with("df_within", df_within)
            .with("ms_between", &between / df_between)
            .with("ms_within", &within / df_within)
            .with("r_squared", &between / (&between + &within))
            .with("residual_std", sqrt(&within / df_within))
            .with("ss_between", between)
            .with("ss_within", within),
    )
}

/// Centred on medians, as Brown and Forsythe's variant is.
pub fn levene(groups: &[Vec<Number>]) -> Result<Test> {
    check_groups(groups)?;
    let deviations = |group: &Vec<Number>| {
        let median = interpolate(&sorted(group), &Number::HALF);
        group.iter().map(|value| (value - &median).abs()).collect()
    };
    let mut test = anova(&groups.iter().map(deviations).collect::<Vec<_>>())?;
    test.figures.truncate(3);
    Ok(Test {
        symbol: "W",
        null: "the groups have the same variance".into(),
        ..test
    })
}
