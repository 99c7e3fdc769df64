//! Averages, spread and correlation.

use axiom_applied::statistics::{correlation, describe};
use axiom_core::sqrt;
use axiom_core::{Error, Expr, Number, Result, add, notes};
use axiom_eval::verb::{Argument, Given, Rest, Spread, Word};
use axiom_eval::{Call, Options, Report, Value, Verb, form, operators};

use super::figures::{figure, figures, short, with_headline};
use super::laws::Law;
use super::operation::Operation;
use super::random_formulas::{Event, Random};
use super::test_arguments::Tails;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["describe", "summary"],
        summary: "Every descriptive figure, in `data`",
        example: (
            "describe([1, 2, 3])",
            "n = 3, mean = 2, std = 1, min = 1, median = 2, max = 3",
        ),
        forms: &[form!(|call, values: Spread| description(
            call.options(),
            &values.rationals()?
        )?)],
    },
    Verb {
        names: &["mean", "average", "avg", "expected_value"],
        summary: "The mean of data, perhaps weighted, or of a distribution",
        example: ("mean([0.1, 0.2, 0.4])", "7/30"),
        forms: &[
            form!(|call, f: Random| f.mean(call)?),
            form!(|distribution: Law| distribution.0.mean()?),
            form!(
                |call, values: Rest<Value>, #[keyword_only] weights: Option<Vec<Expr>>| mean(
                    call, values.0, weights
                )?
            ),
        ],
    },
    Verb {
        names: &["median"],
        summary: "The middle value",
        example: ("median([7, 1, 4, 2])", "3"),
        forms: &[
            form!(|call, f: Random| f.quantile(call, &Number::HALF.into())?),
            form!(|distribution: Law| distribution.0.quantile(&Number::HALF.into())?),
            form!(|call, values: Spread| median(&sample(call, values)?.0)?),
        ],
    },
    Verb {
        names: &["mode", "multimode"],
        summary: "The most frequent values, ascending",
        example: ("mode([3, 1, 2, 3, 1])", "[1, 3]"),
        forms: &[form!(|call, values: Spread| describe::modes(
            &values.not_empty(call)?.rationals()?
        ))],
    },
    Verb {
        names: &["geometric_mean", "gmean"],
        summary: "The nth root of the product",
        example: ("geometric_mean([4, 6, 9])", "6"),
        forms: &[form!(|call, values: Spread| describe::geometric_mean(
            &sample(call, values)?.scalars()?
        )?)],
    },
    Verb {
        names: &["harmonic_mean", "hmean"],
        summary: "The reciprocal of the mean reciprocal",
        example: ("harmonic_mean([40, 60])", "48"),
        forms: &[form!(|call, values: Spread| describe::harmonic_mean(
            &sample(call, values)?.scalars()?
        )?)],
    },
    Verb {
        names: &["var", "sample_variance"],
        summary: "The variance of a sample, which divides by n - 1, or of a distribution",
        example: ("var([2, 4, 4, 4, 5, 5, 7, 9])", "32/7"),
        forms: &[
            form!(|call, f: Random, given: Option<Event>| f.variance(call, given)?),
            form!(
                |distribution: Law, #[keyword_only(ddof)] _moot: Option<Divisor>| distribution
                    .0
                    .variance()?
            ),
            form!(
                |call, values: Spread, #[keyword_only] ddof: Option<Divisor>| variance(
                    call,
                    values,
                    ddof.unwrap_or(Divisor::Sample)
                )?
            ),
        ],
    },
    Verb {
        names: &["std", "stdev", "sd", "stddevp"],
        summary: "The root of var",
        example: ("std([1, 2, 3])", "1"),
        forms: &[
            form!(|call, f: Random, given: Option<Event>| f.deviation(call, given)?),
            form!(
                |distribution: Law, #[keyword_only(ddof)] _moot: Option<Divisor>| sqrt(
                    distribution.0.variance()?
                )
            ),
            form!(
                |call, values: Spread, #[keyword_only] ddof: Option<Divisor>| sqrt(variance(
                    call,
                    values,
                    ddof.unwrap_or(Divisor::Sample)
                )?)
            ),
        ],
    },
    Verb {
        names: &["pvariance"],
        summary: "The variance of a population, which divides by n",
        example: ("pvariance([2, 4, 4, 4, 5, 5, 7, 9])", "4"),
        forms: &[
            form!(|call, f: Random| f.variance(call, None)?),
            form!(|distribution: Law| distribution.0.variance()?),
            form!(|call, values: Spread| variance(call, values, Divisor::Population)?),
        ],
    },
    Verb {
        names: &["pstdev"],
        summary: "The root of pvariance",
        example: ("pstdev([2, 4, 4, 4, 5, 5, 7, 9])", "2"),
        forms: &[
            form!(|call, f: Random| f.deviation(call, None)?),
            form!(|distribution: Law| sqrt(distribution.0.variance()?)),
            form!(|call, values: Spread| sqrt(variance(call, values, Divisor::Population)?)),
        ],
    },
    Verb {
        names: &["variance"],
        summary: "As pvariance, as in Giac, with a warning; or the variance of a distribution",
        example: ("variance(binomial(10, 1/2))", "5/2"),
        forms: &[
            form!(|call, f: Random, given: Option<Event>| f.variance(call, given)?),
            form!(
                |distribution: Law, #[keyword_only(ddof)] _moot: Option<Divisor>| distribution
                    .0
                    .variance()?
            ),
            form!(
                |call, values: Spread, #[keyword_only] ddof: Option<Divisor>| variance(
                    call,
                    values,
                    ddof.unwrap_or_else(as_in_giac)
                )?
            ),
        ],
    },
    Verb {
        names: &["stddev"],
        summary: "As pstdev, as in Giac, with a warning",
        example: ("stddev([1, 3])", "1"),
        forms: &[
            form!(|call, f: Random, given: Option<Event>| f.deviation(call, given)?),
            form!(
                |distribution: Law, #[keyword_only(ddof)] _moot: Option<Divisor>| sqrt(
                    distribution.0.variance()?
                )
            ),
            form!(
                |call, values: Spread, #[keyword_only] ddof: Option<Divisor>| sqrt(variance(
                    call,
                    values,
                    ddof.unwrap_or_else(as_in_giac)
                )?)
            ),
        ],
    },
    Verb {
        names: &["sem"],
        summary: "The standard error of the mean",
        example: ("sem([1, 3])", "1"),
        forms: &[form!(|call, values: Spread| {
            let count = values.0.len() as i64;
            sqrt(variance(call, values, Divisor::Sample)? / count)
        })],
    },
    Verb {
        names: &["cov"],
        summary: "The covariance of a sample, which divides by n - 1",
        example: ("cov([1, 2, 3], [2, 4, 9])", "7/2"),
        forms: &[
            form!(|call, f: Random, g: Random| f.covariance(call, &g, false)?),
            form!(|xs: Vec<Expr>, ys: Vec<Expr>| describe::covariance(&xs, &ys, true)?),
        ],
    },
    Verb {
        names: &["covariance"],
        summary: "The covariance of a population, as in Giac, with a warning",
        example: ("covariance([1, 2, 3], [2, 4, 9])", "7/3"),
        forms: &[
            form!(|call, f: Random, g: Random| f.covariance(call, &g, false)?),
            form!(|xs: Vec<Expr>, ys: Vec<Expr>| {
                notes::warn("covariance divides by n, as in Giac; cov divides by n - 1");
                describe::covariance(&xs, &ys, false)?
            }),
        ],
    },
    Verb {
        names: &["quantile", "ppf", "icdf"],
        summary: "Of data, by linear interpolation; of a distribution, the least x with cdf >= q",
        example: ("quantile([1, 2, 3, 4], 1/4)", "7/4"),
        forms: &[
            form!(|call, f: Random, q: Expr| f.quantile(call, &q)?),
            form!(
                |call, distribution: Law, q: Expr| Operation::Quantile.report(
                    call,
                    &distribution.0,
                    &[q]
                )?
            ),
            form!(|values: Vec<Number>, q: Value| quantiles(&values, &q, 1)?),
        ],
    },
    Verb {
        names: &["percentile"],
        summary: "As quantile, from 0 to 100",
        example: ("percentile([1, 2, 3, 4], 50)", "5/2"),
        forms: &[form!(|values: Vec<Number>, p: Value| quantiles(
            &values, &p, 100
        )?)],
    },
    Verb {
        names: &["skewness", "skew"],
        summary: "The biased skewness",
        example: ("skewness([1, 2, 3])", "0"),
        forms: &[
            form!(|call, f: Random| f.standard_moment(call, 3)?),
            form!(|call, values: Spread| one_figure(call.options(), &values, "skewness")?),
        ],
    },
    Verb {
        names: &["kurtosis"],
        summary: "The biased excess kurtosis",
        example: ("kurtosis([1, 2, 3])", "-3/2"),
        forms: &[
            form!(|call, f: Random| {
                notes::warn("this is the excess kurtosis, which is 0 for a normal variable");
                f.standard_moment(call, 4)? - 3
            }),
            form!(|call, values: Spread| one_figure(call.options(), &values, "kurtosis")?),
        ],
    },
    Verb {
        names: &["iqr"],
        summary: "The range between the quartiles",
        example: ("iqr([1, 2, 3, 4, 5])", "2"),
        forms: &[form!(|call, values: Spread| one_figure(
            call.options(),
            &values,
            "iqr"
        )?)],
    },
    Verb {
        names: &["correlation", "corr", "pearsonr", "spearmanr", "kendalltau"],
        summary: "The coefficient of pearson, spearman or kendall, with `data.p_value`",
        example: (
            "correlation([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])",
            "sqrt(15)/5",
        ),
        forms: &[
            form!(|call, f: Random, g: Random| f.covariance(call, &g, true)?),
            form!(|call,
                   #[keyword] x: Vec<Number>,
                   #[keyword] y: Vec<Number>,
                   #[keyword] method: Option<Word>,
                   #[keyword_only] alternative: Option<Tails>| correlate(
                call,
                &x,
                &y,
                method,
                alternative
            )?),
        ],
    },
];

/// NumPy's `ddof`: whether a variance divides by `n` or by `n - 1`.
#[derive(PartialEq)]
enum Divisor {
    Population,
    Sample,
}

impl<'a> Argument<'a> for Divisor {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        match Expr::read(call, given)?.as_i64() {
            Some(0) => Ok(Self::Population),
            Some(1) => Ok(Self::Sample),
            _ => Err(Error::bad_argument("ddof must be 0 or 1")),
        }
    }
}

fn as_in_giac() -> Divisor {
    notes::warn("variance and stddev divide by n, as in Giac; var and std divide by n - 1");
    Divisor::Population
}

/// The values as data. A lone random variable is no sample of one.
fn sample(call: &Call, values: Spread) -> Result<Spread> {
    let is_random = |symbol: &Expr| call.evaluator.is_random_name(&symbol.to_string());
    if let [only] = &values.0[..]
        && only.symbols().iter().any(is_random)
    {
        return Err(call
            .wrong(0, "data, and not one random variable")
            .with_hint("give its formula a name, and ask for E, var or median of that"));
    }
    values.not_empty(call)
}

fn variance(call: &Call, values: Spread, divisor: Divisor) -> Result<Expr> {
    let values = sample(call, values)?.scalars()?;
    describe::covariance(&values, &values, divisor == Divisor::Sample)
}

fn description(options: &Options, values: &[Number]) -> Result<Report> {
    let data = figures(options, describe::describe(values)?);
    let report = Report {
        data,
        result_type: Some("description"),
        ..Report::new("a description")
    };
    with_headline(
        options,
        report,
        &["n", "mean", "std", "min", "median", "max"].map(|name| (name, name)),
        "",
    )
}

/// The values may be quantities or lists, so this uses their operators.
fn average(values: Vec<Value>) -> Result<Value> {
    let share = Number::ratio(1, values.len() as i64);
    operators::product(vec![operators::sum(values)?, share.into()])
}

fn mean(call: &mut Call, arguments: Vec<Value>, weights: Option<Vec<Expr>>) -> Result<Value> {
    if let ([values @ Value::List(_), weights @ Value::List(_)], None) = (&arguments[..], &weights)
    {
        notes::warn("the second list is read as weights");
        return weighted_mean(call, values.items()?, &weights.scalars()?);
    }
    let values = sample(call, Spread::new(arguments))?.0;
    match weights {
        Some(weights) => weighted_mean(call, &values, &weights),
        None => average(values),
    }
}

fn weighted_mean(call: &mut Call, values: &[Value], weights: &[Expr]) -> Result<Value> {
    if weights.len() != values.len() || values.is_empty() {
        return Err(Error::bad_argument(
            "there must be one weight for each value",
        ));
    }
    let scale = call.reciprocal(&add(weights.to_vec()))?;
    let term = |(value, weight): (&Value, &Expr)| {
        operators::product(vec![value.clone(), (weight * &scale).into()])
    };
    operators::sum(
        values
            .iter()
            .zip(weights)
            .map(term)
            .collect::<Result<_>>()?,
    )
}

fn median(values: &[Value]) -> Result<Value> {
    let order = operators::sorted_positions(values, false)?;
    let middle = [(values.len() - 1) / 2, values.len() / 2];
    average(middle.map(|rank| values[order[rank]].clone()).into())
}

/// Each level is a share of `whole`.
fn quantiles(values: &[Number], levels: &Value, whole: i64) -> Result<Value> {
    levels.try_map(&mut |level| {
        Ok(describe::quantile(values, &(Value::from(level).rational()? / whole))?.into())
    })
}

fn one_figure(options: &Options, values: &Spread, name: &str) -> Result<Value> {
    let found = describe::describe(&values.rationals()?)?
        .into_iter()
        .find(|(known, _)| *known == name);
    let (_, shown) = found.ok_or_else(|| Error::undefined("the values have no spread"))?;
    Ok(figure(options, shown))
}

fn correlate(
    call: &Call,
    xs: &[Number],
    ys: &[Number],
    method: Option<Word>,
    tails: Option<Tails>,
) -> Result<Report> {
    let method = match method
        .map_or_else(|| call.name.to_lowercase(), |word| word.0)
        .as_str()
    {
        "pearson" | "pearsonr" | "correlation" | "corr" => correlation::pearson,
        "spearman" | "spearmanr" => correlation::spearman,
        "kendall" | "kendalltau" => correlation::kendall,
        _ => {
            return Err(Error::bad_argument(
                "the method must be pearson, spearman or kendall",
            ));
        }
    };
    let (test, options) = (method(xs, ys, Tails::or_both(tails))?, call.options());
    Ok(Report::new(short(options, test.statistic.clone()))
        .with("r", figure(options, test.statistic))
        .with("p_value", figure(options, test.p_value))
        .with("n", xs.len()))
}
