//! Hypothesis tests. As an operand, a test stands for its p-value.

use axiom_algebra::decimal;
use axiom_applied::statistics::means::{self, Question};
use axiom_applied::statistics::{Alternative, Test, counts, ranks, shapiro};
use axiom_core::{Error, Expr, Number, Result};
use axiom_eval::verb::Spread;
use axiom_eval::{Call, Report, Value, Verb, form};

use super::figures::{figure, figures, with_headline};
use super::test_arguments::{Level, Mean, OtherSample, Sample, TTest, Table, Tails, question};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["t_test", "ttest"],
        summary: "One of the next three, by its arguments or by that name among them",
        example: (
            "t_test([1, 2, 3], 2)",
            "t = 0, df = 2, p = 1: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] sample1: Sample,
             second: Option<Value>,
             #[keyword_only(sample2, y)] sample2: Option<Vec<Value>>,
             #[keyword] mu0: Option<Mean>,
             #[anywhere] test: Option<TTest>,
             #[keyword_only] paired: Option<bool>,
             #[keyword_only] equal_var: Option<bool>,
             #[keyword_only] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| {
                let (second, mu0) = match (second, sample2) {
                    (Some(_), Some(_)) => {
                        return Err(call.wrong(1, "left out, since sample2 is named"));
                    }
                    (second, sample2) => sample_or_mean(second.or(sample2.map(Value::from)), mu0)?,
                };
                let kind = test.or((paired == Some(true)).then_some(TTest::Paired));
                conclude(call, question(mu0, alternative, alpha), |asked| {
                    match (kind, second) {
                        (Some(TTest::Paired), Some(second)) => asked.paired(&sample1.0, &second),
                        (None | Some(TTest::TwoSample), Some(second)) => {
                            asked.two_sample(&sample1.0, &second, equal_var == Some(true))
                        }
                        (None | Some(TTest::OneSample), None) => asked.one_sample(&sample1.0),
                        _ => Err(TTest::refusal()),
                    }
                })?
            }
        )],
    },
    Verb {
        names: &["one_sample_t", "ttest_1samp"],
        summary: "Whether a mean is mu0, with `data.ci`",
        example: (
            "one_sample_t([5, 6, 7, 9], 3)",
            "t = 4.391550328, df = 3, p = 0.02187539878: reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] sample1: Sample,
             #[keyword] mu0: Option<Mean>,
             #[keyword_only] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(mu0, alternative, alpha),
                |asked| asked.one_sample(&sample1.0)
            )?
        )],
    },
    Verb {
        names: &["two_sample_t", "welch_t", "ttest_ind"],
        summary: "Welch's test of two means; equal_var=true pools the variances, as ttest_ind \
            does by default",
        example: (
            "two_sample_t([1, 3], [0, 4], equal_var=true)",
            "t = 0, df = 2, p = 1: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] sample1: Sample,
             #[keyword] sample2: OtherSample,
             #[keyword_only] mu0: Option<Mean>,
             #[keyword_only] equal_var: Option<bool>,
             #[keyword_only] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| {
                // SciPy's function pools the variances unless it is told not to.
                let is_pooled = equal_var.unwrap_or(call.name == "ttest_ind");
                conclude(call, question(mu0, alternative, alpha), |asked| {
                    asked.two_sample(&sample1.0, &sample2.0, is_pooled)
                })?
            }
        )],
    },
    Verb {
        names: &["paired_t", "ttest_rel"],
        summary: "The t-test of sample1 - sample2",
        example: (
            "paired_t([3, 4], [2, 5])",
            "t = 0, df = 1, p = 1: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] sample1: Sample,
             #[keyword] sample2: OtherSample,
             #[keyword_only] mu0: Option<Mean>,
             #[keyword_only] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(mu0, alternative, alpha),
                |asked| asked.paired(&sample1.0, &sample2.0)
            )?
        )],
    },
    Verb {
        names: &["z_test"],
        summary: "Whether a mean is mu0, with a known sigma",
        example: (
            "z_test([6, 8], 5, sigma=2)",
            "z = 1.414213562, p = 0.1572992071: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] sample1: Sample,
             #[keyword] mu0: Option<Mean>,
             #[keyword] sigma: Value,
             #[keyword_only] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(mu0, alternative, alpha),
                |asked| asked.known_spread(&sample1.0, &sigma.rational()?)
            )?
        )],
    },
    Verb {
        names: &["anova", "one_way_anova", "f_oneway"],
        summary: "Whether groups have the same mean",
        example: (
            "anova([1, 3], [2, 4], [6, 8])",
            "F = 7, df = [2, 3], p = 0.07413247504: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             samples: Spread,
             #[keyword_only(groups)] groups: Option<Table>,
             #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(None, None, alpha),
                |_| means::anova(&all_groups(samples, groups)?)
            )?
        )],
    },
    Verb {
        names: &["levene"],
        summary: "Whether groups have the same variance, about their medians",
        example: (
            "levene([1, 2, 4], [5, 6, 8])",
            "W = 0, df = [1, 4], p = 1: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             samples: Spread,
             #[keyword_only(groups)] groups: Option<Table>,
             #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(None, None, alpha),
                |_| means::levene(&all_groups(samples, groups)?)
            )?
        )],
    },
    Verb {
        names: &["kruskal", "kruskal_wallis"],
        summary: "The analysis of variance on ranks",
        example: (
            "kruskal([1, 2], [3, 4], [5, 6])",
            "H = 4.571428571, df = 2, p = 0.1017013923: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             samples: Spread,
             #[keyword_only(groups)] groups: Option<Table>,
             #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(None, None, alpha),
                |_| ranks::kruskal(&all_groups(samples, groups)?)
            )?
        )],
    },
    Verb {
        names: &["chi_square_test", "chi2_contingency"],
        summary: "Whether rows and columns are independent; correction=true applies Yates's, as \
            chi2_contingency does by default",
        example: (
            "chi_square_test([[20, 30], [30, 20]])",
            "chi2 = 4, df = 1, p = 0.04550026390: reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] table: Table,
             #[keyword_only] correction: Option<bool>,
             #[keyword_only] alpha: Option<Level>| {
                let is_corrected = correction.unwrap_or(call.name == "chi2_contingency");
                conclude(call, question(None, None, alpha), |_| {
                    counts::independence(&table.0, is_corrected)
                })?
            }
        )],
    },
    Verb {
        names: &["chi_square_gof"],
        summary: "Whether counts follow expected counts or probabilities, by default equal ones",
        example: (
            "chi_square_gof([10, 20, 30])",
            "chi2 = 10, df = 2, p = 0.006737946999: reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] observed: Vec<Number>,
             #[keyword] expected: Option<Vec<Number>>,
             #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(None, None, alpha),
                |_| counts::goodness_of_fit(&observed, expected)
            )?
        )],
    },
    Verb {
        names: &["fisher_exact"],
        summary: "The exact test of a 2 by 2 table",
        example: (
            "fisher_exact([[3, 1], [1, 3]])",
            "odds ratio = 9, p = 0.4857142857: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] table: Table,
             #[keyword_only] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(None, alternative, alpha),
                |asked| counts::fisher_exact(&table.0, asked.alternative)
            )?
        )],
    },
    Verb {
        names: &["binomial_test", "binomtest"],
        summary: "The exact test of k successes in n trials",
        example: (
            "binomial_test(9, 10)",
            "proportion = 0.9, p = 0.021484375: reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] k: Value,
             #[keyword] n: Value,
             #[keyword] p: Option<Value>,
             #[keyword_only] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| {
                let p = p.map_or(Ok(Number::HALF), |p| p.rational())?;
                conclude(call, question(None, alternative, alpha), |asked| {
                    counts::binomial_test(&k.rational()?, &n.rational()?, &p, asked.alternative)
                })?
            }
        )],
    },
    Verb {
        names: &["mann_whitney", "mannwhitneyu"],
        summary: "The rank-sum test; exact if untied and a sample has at most 8 values",
        example: (
            "mann_whitney([19, 22, 16, 29, 24], [20, 11, 17, 12])",
            "U = 17, p = 0.1111111111: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] sample1: Sample,
             #[keyword] sample2: OtherSample,
             #[keyword_only] correction: Option<bool>,
             #[keyword_only] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(None, alternative, alpha),
                |asked| ranks::mann_whitney(
                    &sample1.0,
                    &sample2.0,
                    asked.alternative,
                    correction != Some(false)
                )
            )?
        )],
    },
    Verb {
        names: &["wilcoxon"],
        summary: "The signed-rank test; exact up to 50 pairs, or 13 with ties or zeros",
        example: (
            "wilcoxon([1, 2, 3, 4, 5, 6])",
            "W = 0, p = 0.03125: reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] sample1: Sample,
             #[keyword] sample2: Option<OtherSample>,
             #[keyword_only] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(None, alternative, alpha),
                |asked| ranks::wilcoxon(&differences(sample1, sample2)?, asked.alternative)
            )?
        )],
    },
    Verb {
        names: &["shapiro", "shapiro_wilk"],
        summary: "Whether a sample is normal",
        example: (
            "shapiro([1, 2, 4])",
            "W = 0.9642857143, p = 0.6368868450: do not reject at 0.05",
        ),
        forms: &[form!(
            |call, #[keyword] sample1: Sample, #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(None, None, alpha),
                |_| shapiro(&sample1.0)
            )?
        )],
    },
    Verb {
        names: &["ks_test", "ks_2samp"],
        summary: "The exact Kolmogorov-Smirnov test of two samples",
        example: (
            "ks_test([1, 2, 3], [4, 5, 6])",
            "D = 1, p = 0.1: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] sample1: Sample,
             #[keyword] sample2: OtherSample,
             #[keyword_only] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| conclude(
                call,
                question(None, alternative, alpha),
                |asked| ranks::kolmogorov_smirnov(&sample1.0, &sample2.0, asked.alternative)
            )?
        )],
    },
];

/// The second argument of `t_test` is a sample, or else the mean to test for.
fn sample_or_mean(
    second: Option<Value>,
    mean: Option<Mean>,
) -> Result<(Option<Vec<Number>>, Option<Mean>)> {
    match (second, mean) {
        (None, mean) => Ok((None, mean)),
        (Some(sample), mean) if sample.items().is_ok() => Ok((Some(sample.rationals()?), mean)),
        (Some(mean), None) => Ok((None, Some(Mean(mean.rational()?)))),
        (Some(_), Some(_)) => Err(Error::bad_argument("the mean to test for is given twice")),
    }
}

fn all_groups(samples: Spread, named: Option<Table>) -> Result<Vec<Vec<Number>>> {
    match named {
        None => samples.0.iter().map(Value::rationals).collect(),
        Some(groups) if samples.0.is_empty() => Ok(groups.0),
        Some(_) => Err(Error::bad_argument("the groups are given twice")),
    }
}

fn differences(first: Sample, second: Option<OtherSample>) -> Result<Vec<Number>> {
    let Some(second) = second else {
        return Ok(first.0);
    };
    if first.0.len() != second.0.len() {
        return Err(Error::bad_argument("paired samples must be equally long"));
    }
    Ok(first.0.iter().zip(second.0).map(|(a, b)| a - b).collect())
}

/// Runs a test, and reports its figures and what follows from them.
pub(super) fn conclude(
    call: &Call,
    asked: Question,
    run: impl FnOnce(&Question) -> Result<Test>,
) -> Result<Report> {
    let (test, options) = (run(&asked)?, call.options());
    let level = Expr::from(asked.significance);
    let rejects = axiom_applied::order(&test.p_value, &level)?.is_lt();
    let level = decimal(&level, 10)?;
    let conclusion = conclusion(&test, &level, rejects, asked.alternative)?;

    let p_value = figure(options, test.p_value);
    let mut report = Report::new(p_value.clone())
        .with("statistic", figure(options, test.statistic))
        .with("p_value", p_value);
    report.data.extend(figures(options, test.figures));
    report.result_type = Some("test_result");
    let report = report
        .with("reject", rejects)
        .with("summary", conclusion.clone())
        .with("conclusion", conclusion);

    let ending = format!(
        ": {} at {level}",
        if rejects { "reject" } else { "do not reject" }
    );
    with_headline(
        options,
        report,
        &[(test.symbol, "statistic"), ("df", "df"), ("p", "p_value")],
        &ending,
    )
}

fn conclusion(test: &Test, level: &str, rejects: bool, alternative: Alternative) -> Result<String> {
    let (p, null) = (decimal(&test.p_value, 4)?, &test.null);
    if !rejects {
        return Ok(format!(
            "p = {p} is not below {level}: the data do not rule out that {null}, which does not \
             prove it."
        ));
    }
    let side = match alternative {
        Alternative::TwoSided => "",
        Alternative::Less => ", in favour of a smaller value",
        Alternative::Greater => ", in favour of a greater value",
    };
    Ok(format!(
        "p = {p} is below {level}: reject the null hypothesis that {null}{side}."
    ))
}
