//! Hypothesis tests. As an operand, a test stands for its p-value.

use axiom_algebra::decimal;
use axiom_applied::statistics::means::{self, Question};
use axiom_applied::statistics::{Alternative, Test, counts, ranks, shapiro};
use axiom_core::{Error, Expr, Number, Result};

use super::{numbers, rational, word};
use crate::value::{Report, Value};
use crate::verbs::{Call, Verb, verb};

const FIRST: &str = "sample1 sample data x";
const SECOND: &str = "sample2 y";

pub const VERBS: &[Verb] = &[
    verb(
        &["t_test", "ttest"],
        "sample1?, sample2 or mu0?, kind..., sample1=, sample2=, sample=, data=, mu0=, mu=, paired=, equal_var=, test=, alternative=, alpha=, significance=",
        "One of the next three, by its arguments or by that name among them",
        (
            "t_test([1, 2, 3], 2)",
            "t = 0, df = 2, p = 1: do not reject at 0.05",
        ),
        t_test,
    ),
    verb(
        &["one_sample_t", "ttest_1samp"],
        "sample1?, mu0?, sample1=, sample=, data=, mu0=, mu=, alternative=, alpha=, significance=",
        "Whether a mean is mu0, with `data.ci`",
        (
            "one_sample_t([5, 6, 7, 9], 3)",
            "t = 4.391550328, df = 3, p = 0.02187539878: reject at 0.05",
        ),
        one_sample,
    ),
    verb(
        &["two_sample_t", "welch_t", "ttest_ind"],
        "sample1?, sample2?, sample1=, sample2=, mu0=, equal_var=, alternative=, alpha=, significance=",
        "Welch's test of two means; equal_var=true pools the variances, as ttest_ind does by default",
        (
            "two_sample_t([1, 3], [0, 4], equal_var=true)",
            "t = 0, df = 2, p = 1: do not reject at 0.05",
        ),
        two_sample,
    ),
    verb(
        &["paired_t", "ttest_rel"],
        "sample1?, sample2?, sample1=, sample2=, mu0=, alternative=, alpha=, significance=",
        "The t-test of sample1 - sample2",
        (
            "paired_t([3, 4], [2, 5])",
            "t = 0, df = 1, p = 1: do not reject at 0.05",
        ),
        paired,
    ),
    verb(
        &["z_test"],
        "x?, mu0?, sigma?, x=, sample=, sample1=, data=, mu0=, mu=, sigma=, alternative=, alpha=, significance=",
        "Whether a mean is mu0, with a known sigma",
        (
            "z_test([6, 8], 5, sigma=2)",
            "z = 1.414213562, p = 0.1572992071: do not reject at 0.05",
        ),
        |call| {
            let sigma = rational(&call.required("sigma", 2)?.into())?;
            question(call, 1)?
                .known_spread(&call.sample(FIRST, 0)?, &sigma)
                .and_then(|test| report(call, test))
        },
    ),
    verb(
        &["anova", "one_way_anova", "f_oneway"],
        "groups..., groups=, alpha=, significance=",
        "Whether groups have the same mean",
        (
            "anova([1, 3], [2, 4], [6, 8])",
            "F = 7, df = [2, 3], p = 0.07413247504: do not reject at 0.05",
        ),
        |call| means::anova(&groups(call)?).and_then(|test| report(call, test)),
    ),
    verb(
        &["levene"],
        "groups..., groups=, alpha=, significance=",
        "Whether groups have the same variance, about their medians",
        (
            "levene([1, 2, 4], [5, 6, 8])",
            "W = 0, df = [1, 4], p = 1: do not reject at 0.05",
        ),
        |call| means::levene(&groups(call)?).and_then(|test| report(call, test)),
    ),
    verb(
        &["kruskal", "kruskal_wallis"],
        "groups..., groups=, alpha=, significance=",
        "The analysis of variance on ranks",
        (
            "kruskal([1, 2], [3, 4], [5, 6])",
            "H = 4.571428571, df = 2, p = 0.1017013923: do not reject at 0.05",
        ),
        |call| ranks::kruskal(&groups(call)?).and_then(|test| report(call, test)),
    ),
    verb(
        &["chi_square_test", "chi2_contingency"],
        "table?, contingency_table=, table=, correction=, alpha=, significance=",
        "Whether rows and columns are independent; Yates's correction only on request",
        (
            "chi_square_test([[20, 30], [30, 20]])",
            "chi2 = 4, df = 1, p = 0.04550026390: reject at 0.05",
        ),
        |call| {
            counts::independence(&table(call)?, call.flag("correction", false)?)
                .and_then(|test| report(call, test))
        },
    ),
    verb(
        &["chi_square_gof"],
        "observed?, expected?, observed=, expected=, alpha=, significance=",
        "Whether counts follow expected counts or probabilities, by default equal ones",
        (
            "chi_square_gof([10, 20, 30])",
            "chi2 = 10, df = 2, p = 0.006737946999: reject at 0.05",
        ),
        |call| {
            let expected = call
                .given("expected", 1)
                .map(|_| call.sample("expected", 1))
                .transpose()?;
            counts::goodness_of_fit(&call.sample("observed", 0)?, expected)
                .and_then(|test| report(call, test))
        },
    ),
    verb(
        &["fisher_exact"],
        "table?, contingency_table=, table=, alternative=, alpha=, significance=",
        "The exact test of a 2 by 2 table",
        (
            "fisher_exact([[3, 1], [1, 3]])",
            "odds ratio = 9, p = 0.4857142857: do not reject at 0.05",
        ),
        |call| {
            counts::fisher_exact(&table(call)?, alternative(call)?)
                .and_then(|test| report(call, test))
        },
    ),
    verb(
        &["binomial_test", "binomtest"],
        "k?, n?, p?, k=, n=, p=, alternative=, alpha=, significance=",
        "The exact test of k successes in n trials",
        (
            "binomial_test(9, 10)",
            "proportion = 0.9, p = 0.021484375: reject at 0.05",
        ),
        |call| {
            let [k, n, p] = [
                call.required("k", 0)?,
                call.required("n", 1)?,
                call.optional("p", 2)?
                    .unwrap_or_else(|| Number::HALF.into()),
            ]
            .map(|value| rational(&value.into()));
            counts::binomial_test(&k?, &n?, &p?, alternative(call)?)
                .and_then(|test| report(call, test))
        },
    ),
    verb(
        &["mann_whitney", "mannwhitneyu"],
        "x?, y?, x=, y=, sample1=, sample2=, correction=, alternative=, alpha=, significance=",
        "The rank-sum test; exact if untied and a sample has at most 8 values",
        (
            "mann_whitney([19, 22, 16, 29, 24], [20, 11, 17, 12])",
            "U = 17, p = 0.1111111111: do not reject at 0.05",
        ),
        |call| {
            ranks::mann_whitney(
                &call.sample(FIRST, 0)?,
                &call.sample(SECOND, 1)?,
                alternative(call)?,
                call.flag("correction", true)?,
            )
            .and_then(|test| report(call, test))
        },
    ),
    verb(
        &["wilcoxon"],
        "x?, y?, x=, y=, sample1=, sample2=, alternative=, alpha=, significance=",
        "The signed-rank test; exact up to 50 pairs, or 13 with ties or zeros",
        (
            "wilcoxon([1, 2, 3, 4, 5, 6])",
            "W = 0, p = 0.03125: reject at 0.05",
        ),
        |call| {
            let first = call.sample(FIRST, 0)?;
            let second = call
                .given(SECOND, 1)
                .map_or(Ok(vec![Number::ZERO; first.len()]), |_| {
                    call.sample(SECOND, 1)
                })?;
            if first.len() != second.len() {
                return Err(Error::bad_argument("paired samples must be equally long"));
            }
            ranks::wilcoxon(
                &first
                    .iter()
                    .zip(second)
                    .map(|(a, b)| a - b)
                    .collect::<Vec<_>>(),
                alternative(call)?,
            )
            .and_then(|test| report(call, test))
        },
    ),
    verb(
        &["shapiro", "shapiro_wilk"],
        "x?, x=, sample=, sample1=, data=, alpha=, significance=",
        "Whether a sample is normal",
        (
            "shapiro([1, 2, 4])",
            "W = 0.9642857143, p = 0.6368868450: do not reject at 0.05",
        ),
        |call| shapiro(&call.sample(FIRST, 0)?).and_then(|test| report(call, test)),
    ),
    verb(
        &["ks_test", "ks_2samp"],
        "x?, y?, x=, y=, sample1=, sample2=, alternative=, alpha=, significance=",
        "The exact Kolmogorov-Smirnov test of two samples",
        (
            "ks_test([1, 2, 3], [4, 5, 6])",
            "D = 1, p = 0.1: do not reject at 0.05",
        ),
        |call| {
            ranks::kolmogorov_smirnov(
                &call.sample(FIRST, 0)?,
                &call.sample(SECOND, 1)?,
                alternative(call)?,
            )
            .and_then(|test| report(call, test))
        },
    ),
];

pub fn alternative(call: &Call) -> Result<Alternative> {
    match call.keyword("alternative").map(word).as_deref() {
        None | Some("two_sided" | "two_tailed") => Ok(Alternative::TwoSided),
        Some("less") => Ok(Alternative::Less),
        Some("greater") => Ok(Alternative::Greater),
        _ => Err(Error::bad_argument(
            "the alternative must be two_sided, less or greater",
        )),
    }
}

fn significance(call: &mut Call) -> Result<Number> {
    let level = call
        .optional("significance alpha", usize::MAX)?
        .map_or(Ok(Number::ratio(1, 20)), |level| rational(&level.into()))?;
    Some(level)
        .filter(|level| level.is_positive() && *level < Number::ONE)
        .ok_or_else(|| Error::bad_argument("the significance must be between 0 and 1"))
}

fn question(call: &mut Call, centre: usize) -> Result<Question> {
    let centre = rational(
        &call
            .optional("mu0 mu", centre)?
            .unwrap_or_else(Expr::zero)
            .into(),
    )?;
    Ok(Question {
        centre,
        alternative: alternative(call)?,
        significance: significance(call)?,
    })
}

fn table(call: &mut Call) -> Result<Vec<Vec<Number>>> {
    call.data("contingency_table table", 0)?
        .items()?
        .iter()
        .map(numbers)
        .collect()
}

fn groups(call: &mut Call) -> Result<Vec<Vec<Number>>> {
    let groups = if call.keyword("groups").is_some() {
        call.data("groups", 0)?.items()?.to_vec()
    } else {
        call.spread()?
    };
    groups.iter().map(numbers).collect()
}

fn one_sample(call: &mut Call) -> Result<Value> {
    question(call, 1)?
        .one_sample(&call.sample(FIRST, 0)?)
        .and_then(|test| report(call, test))
}

fn two_sample(call: &mut Call) -> Result<Value> {
    let (first, second) = (call.sample(FIRST, 0)?, call.sample(SECOND, 1)?);
    // SciPy's function pools the variances unless it is told not to.
    let is_pooled = call.flag("equal_var", call.name == "ttest_ind")?;
    question(call, 2)?
        .two_sample(&first, &second, is_pooled)
        .and_then(|test| report(call, test))
}

fn paired(call: &mut Call) -> Result<Value> {
    question(call, 2)?
        .paired(&call.sample(FIRST, 0)?, &call.sample(SECOND, 1)?)
        .and_then(|test| report(call, test))
}

fn t_test(call: &mut Call) -> Result<Value> {
    let is_kind = |node: &&axiom_grammar::Node| {
        node.depth == 1
            && matches!(
                word(node).trim_end_matches("_t"),
                "one_sample" | "two_sample" | "paired"
            )
    };
    let named = call
        .arguments
        .iter()
        .position(is_kind)
        .map(|index| call.arguments.remove(index));
    let kind = named.or(call.keyword("test")).map(word);
    let has_second = call
        .given(SECOND, 1)
        .map(|node| call.evaluator.value(node))
        .transpose()?
        .is_some_and(|second| second.items().is_ok());
    match kind.as_deref().map(|kind| kind.trim_end_matches("_t")) {
        _ if call.count() > 2 + usize::from(has_second) => {
            Err(call.wrong(call.count() - 1, "one_sample_t, two_sample_t or paired_t"))
        }
        Some("paired") => paired(call),
        None if call.flag("paired", false)? => paired(call),
        None | Some("two_sample") if has_second => two_sample(call),
        None | Some("one_sample") => one_sample(call),
        _ => Err(Error::bad_argument(
            "the test must be one_sample_t, or with a second sample two_sample_t or paired_t",
        )),
    }
}

fn report(call: &mut Call, test: Test) -> Result<Value> {
    let level = Expr::from(significance(call)?);
    let rejects = axiom_applied::order(&test.p_value, &level)?.is_lt();
    let (level, p) = (decimal(&level, 10)?, decimal(&test.p_value, 4)?);
    let side = match alternative(call)? {
        Alternative::TwoSided => "",
        Alternative::Less => ", in favour of a smaller value",
        Alternative::Greater => ", in favour of a greater value",
    };
    let conclusion = match rejects {
        true => format!(
            "p = {p} is below {level}: reject the null hypothesis that {}{side}.",
            test.null
        ),
        false => format!(
            "p = {p} is not below {level}: the data do not rule out that {}, which does not prove it.",
            test.null
        ),
    };
    let p_value = call.figure(test.p_value.into());
    let mut report = Report::new(p_value.clone())
        .with("statistic", call.figure(test.statistic.into()))
        .with("p_value", p_value);
    report.data.extend(
        test.figures
            .into_iter()
            .map(|(name, figure)| (name, call.figure(figure))),
    );
    let report = Report {
        result_type: Some("test_result"),
        ..report
            .with("reject", rejects)
            .with("summary", conclusion.clone())
            .with("conclusion", conclusion)
    };
    let ending = format!(
        ": {} at {level}",
        if rejects { "reject" } else { "do not reject" }
    );
    call.headline(
        report,
        &[(test.symbol, "statistic"), ("df", "df"), ("p", "p_value")],
        &ending,
    )
}
