//! Averages, spread and correlation.

use axiom_applied::statistics::{correlation, describe};
use axiom_core::{Error, Expr, Number, Result, add, mul, notes, pow, sqrt};

use super::distributions::{Operation, distribution_argument, lone_distribution};
use super::{hypotheses, numbers, rational, word};
use crate::evaluate::arithmetic;
use crate::value::{Report, Value};
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["describe", "summary"],
        "L...",
        "Every descriptive figure, in `data`",
        (
            "describe([1, 2, 3])",
            "n = 3, mean = 2, std = 1, min = 1, median = 2, max = 3",
        ),
        |call| {
            let figures = describe::describe(&numbers(&call.spread()?.into())?)?;
            let data: Vec<_> = figures
                .into_iter()
                .map(|(name, figure)| (name, call.figure(figure)))
                .collect();
            let report = Report {
                data,
                result_type: Some("description"),
                ..Report::new("a description")
            };
            call.headline(
                report,
                &["n", "mean", "std", "min", "median", "max"].map(|name| (name, name)),
                "",
            )
        },
    ),
    verb(
        &["mean", "average", "avg", "expected_value"],
        "L..., weights= | D",
        "The mean of data, perhaps weighted, or of a distribution",
        ("mean([0.1, 0.2, 0.4])", "7/30"),
        mean,
    ),
    verb(
        &["median"],
        "L... | D",
        "The middle value",
        ("median([7, 1, 4, 2])", "3"),
        |call| {
            if let Some(distribution) = lone_distribution(call)? {
                return Ok(distribution.quantile(&Number::HALF.into())?.into());
            }
            let values = Value::from(call.spread()?);
            let ordered = call.evaluator.call_verb("sort", vec![values])?;
            let items = Some(ordered.items()?)
                .filter(|items| !items.is_empty())
                .ok_or_else(|| call.wrong(0, "a list that is not empty"))?;
            arithmetic::product(vec![
                arithmetic::sum(vec![
                    items[(items.len() - 1) / 2].clone(),
                    items[items.len() / 2].clone(),
                ])?,
                Number::HALF.into(),
            ])
        },
    ),
    verb(
        &["mode", "multimode"],
        "L...",
        "The most frequent values, ascending",
        ("mode([3, 1, 2, 3, 1])", "[1, 3]"),
        |call| Ok(describe::modes(&numbers(&spread(call)?.into())?).into()),
    ),
    verb(
        &["geometric_mean", "gmean"],
        "L...",
        "The nth root of the product",
        ("geometric_mean([4, 6, 9])", "6"),
        |call| {
            positive(call).map(|values| {
                pow(mul(values.clone()), Number::ratio(1, values.len() as i64)).into()
            })
        },
    ),
    verb(
        &["harmonic_mean", "hmean"],
        "L...",
        "The reciprocal of the mean reciprocal",
        ("harmonic_mean([40, 60])", "48"),
        |call| {
            Ok(pow(
                describe::mean(
                    &positive(call)?
                        .iter()
                        .map(|value| pow(value, -1))
                        .collect::<Vec<_>>(),
                )?,
                -1,
            )
            .into())
        },
    ),
    verb(
        &["var", "sample_variance"],
        "L..., ddof= | D",
        "The variance of a sample, which divides by n - 1, or of a distribution",
        ("var([2, 4, 4, 4, 5, 5, 7, 9])", "32/7"),
        |call| Ok(variance(call, true)?.into()),
    ),
    verb(
        &["std", "stdev", "sd", "stddevp"],
        "L..., ddof= | D",
        "The root of var",
        ("std([1, 2, 3])", "1"),
        |call| Ok(sqrt(variance(call, true)?).into()),
    ),
    verb(
        &["pvariance"],
        "L...",
        "The variance of a population, which divides by n",
        ("pvariance([2, 4, 4, 4, 5, 5, 7, 9])", "4"),
        |call| Ok(variance(call, false)?.into()),
    ),
    verb(
        &["pstdev"],
        "L...",
        "The root of pvariance",
        ("pstdev([2, 4, 4, 4, 5, 5, 7, 9])", "2"),
        |call| Ok(sqrt(variance(call, false)?).into()),
    ),
    verb(
        &["variance"],
        "L..., ddof= | D",
        "As pvariance, as in Giac, with a warning; or the variance of a distribution",
        ("variance(binomial(10, 1/2))", "5/2"),
        |call| Ok(giac_variance(call)?.into()),
    ),
    verb(
        &["stddev"],
        "L..., ddof= | D",
        "As pstdev, as in Giac, with a warning",
        ("stddev([1, 3])", "1"),
        |call| Ok(sqrt(giac_variance(call)?).into()),
    ),
    verb(
        &["sem"],
        "L...",
        "The standard error of the mean",
        ("sem([1, 3])", "1"),
        |call| Ok(sqrt(variance(call, true)? / spread(call)?.len() as i64).into()),
    ),
    verb(
        &["cov"],
        "xs, ys",
        "The covariance of a sample, which divides by n - 1",
        ("cov([1, 2, 3], [2, 4, 9])", "7/2"),
        |call| covariance(call, true),
    ),
    verb(
        &["covariance"],
        "xs, ys",
        "The covariance of a population, as in Giac, with a warning",
        ("covariance([1, 2, 3], [2, 4, 9])", "7/3"),
        |call| {
            notes::warn("covariance divides by n, as in Giac; cov divides by n - 1");
            covariance(call, false)
        },
    ),
    verb(
        &["quantile", "ppf", "icdf"],
        "L, q | D, q",
        "Of data, by linear interpolation; of a distribution, the least x with cdf >= q",
        ("quantile([1, 2, 3, 4], 1/4)", "7/4"),
        |call| match distribution_argument(call)? {
            Some(distribution) => call
                .scalar(1)
                .and_then(|level| Operation::Quantile.report(call, &distribution, &[level])),
            None => quantiles(call, 1),
        },
    ),
    verb(
        &["percentile"],
        "L, p",
        "As quantile, from 0 to 100",
        ("percentile([1, 2, 3, 4], 50)", "5/2"),
        |call| quantiles(call, 100),
    ),
    verb(
        &["skewness", "skew"],
        "L...",
        "The biased skewness",
        ("skewness([1, 2, 3])", "0"),
        |call| figure(call, "skewness"),
    ),
    verb(
        &["kurtosis"],
        "L...",
        "The biased excess kurtosis",
        ("kurtosis([1, 2, 3])", "-3/2"),
        |call| figure(call, "kurtosis"),
    ),
    verb(
        &["iqr"],
        "L...",
        "The range between the quartiles",
        ("iqr([1, 2, 3, 4, 5])", "2"),
        |call| figure(call, "iqr"),
    ),
    verb(
        &["correlation", "corr", "pearsonr", "spearmanr", "kendalltau"],
        "xs?, ys?, method?, x=, y=, method=, alternative=",
        "The coefficient of pearson, spearman or kendall, with `data.p_value`",
        (
            "correlation([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])",
            "sqrt(15)/5",
        ),
        correlate,
    ),
];

fn spread(call: &mut Call) -> Result<Vec<Expr>> {
    Some(Value::from(call.spread()?).scalars()?)
        .filter(|values| !values.is_empty())
        .ok_or_else(|| call.wrong(0, "a list that is not empty"))
}

fn positive(call: &mut Call) -> Result<Vec<Expr>> {
    let is_allowed = |value: &Expr| axiom_algebra::sign(value).is_none_or(|sign| sign.is_gt());
    Some(spread(call)?)
        .filter(|values| values.iter().all(is_allowed))
        .ok_or_else(|| Error::undefined("this mean needs positive values"))
}

fn mean(call: &mut Call) -> Result<Value> {
    if let Some(distribution) = lone_distribution(call)? {
        return Ok(distribution.mean()?.into());
    }
    let (values, weights) = match (&call.spread()?[..], call.keyword("weights")) {
        ([], _) => return Err(call.wrong(0, "a list that is not empty")),
        (values, Some(weights)) => (values.to_vec(), call.evaluator.value(weights)?.scalars()?),
        ([values @ Value::List(_), weights @ Value::List(_)], None) if call.count() == 2 => {
            notes::warn("the second list is read as weights");
            (values.items()?.to_vec(), weights.scalars()?)
        }
        (values, None) => {
            return arithmetic::product(vec![
                arithmetic::sum(values.to_vec())?,
                Number::ratio(1, values.len() as i64).into(),
            ]);
        }
    };
    if weights.len() != values.len() || values.is_empty() {
        return Err(Error::bad_argument(
            "there must be one weight for each value",
        ));
    }
    let scale = call
        .evaluator
        .scalar_power(&add(weights.clone()), &(-1).into())?;
    arithmetic::sum(
        values
            .into_iter()
            .zip(weights)
            .map(|(value, weight)| arithmetic::product(vec![value, (weight * &scale).into()]))
            .collect::<Result<_>>()?,
    )
}

fn variance(call: &mut Call, is_sample: bool) -> Result<Expr> {
    if let Some(distribution) = lone_distribution(call)? {
        return distribution.variance();
    }
    let is_sample = match call.optional("ddof", usize::MAX)? {
        Some(lost) if !lost.is_zero() && !lost.is_one() => {
            return Err(Error::bad_argument("ddof must be 0 or 1"));
        }
        lost => lost.map_or(is_sample, |lost| lost.is_one()),
    };
    spread(call).and_then(|values| describe::covariance(&values, &values, is_sample))
}

fn giac_variance(call: &mut Call) -> Result<Expr> {
    if lone_distribution(call)?.is_none() && call.keyword("ddof").is_none() {
        notes::warn("variance and stddev divide by n, as in Giac; var and std divide by n - 1");
    }
    variance(call, false)
}

fn covariance(call: &mut Call, is_sample: bool) -> Result<Value> {
    Ok(describe::covariance(
        &call.value(0)?.scalars()?,
        &call.value(1)?.scalars()?,
        is_sample,
    )?
    .into())
}

fn quantiles(call: &mut Call, whole: i64) -> Result<Value> {
    let values = call.sample("", 0)?;
    call.value(1)?.try_map(&mut |level| {
        Ok(describe::quantile(&values, &(rational(&level.into())? / whole))?.into())
    })
}

fn figure(call: &mut Call, name: &str) -> Result<Value> {
    let found = describe::describe(&numbers(&call.spread()?.into())?)?
        .into_iter()
        .find(|(known, _)| *known == name);
    found
        .map(|(_, figure)| call.figure(figure))
        .ok_or_else(|| Error::undefined("the values have no spread"))
}

fn correlate(call: &mut Call) -> Result<Value> {
    let (xs, ys, alternative) = (
        call.sample("x", 0)?,
        call.sample("y", 1)?,
        hypotheses::alternative(call)?,
    );
    let test = match call
        .given("method", 2)
        .map_or(call.name.to_lowercase(), word)
        .as_str()
    {
        "pearson" | "pearsonr" | "correlation" | "corr" => {
            correlation::pearson(&xs, &ys, alternative)?
        }
        "spearman" | "spearmanr" => correlation::spearman(&xs, &ys, alternative)?,
        "kendall" | "kendalltau" => correlation::kendall(&xs, &ys, alternative)?,
        _ => {
            return Err(Error::bad_argument(
                "the method must be pearson, spearman or kendall",
            ));
        }
    };
    let report = Report::new(call.short(test.statistic.clone()))
        .with("r", call.figure(test.statistic.into()));
    Ok(report
        .with("p_value", call.figure(test.p_value.into()))
        .with("n", xs.len() as i64)
        .into())
}
