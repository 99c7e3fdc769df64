//! Distributions in the argument orders of TI calculators and of Giac.

use axiom_applied::probability::{Distribution, Family};
use axiom_core::{Expr, Result};

use super::distributions::Operation::{self, Between, Density, Lower, Quantile};
use crate::value::Value;
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["normalpdf", "normpdf"],
        "x | x, mu, sigma",
        "The normal density",
        ("evalf(normalpdf(0))", "0.3989422804"),
        |call| points_first(call, Family::Normal, Density, 1),
    ),
    verb(
        &["normcdf", "pnorm"],
        "x | x, mu, sigma",
        "The normal P(X <= x)",
        ("normcdf(1.96)", "0.9750021049"),
        |call| points_first(call, Family::Normal, Lower, 1),
    ),
    verb(
        &["normalcdf"],
        "x | low, high | low, high, mu, sigma",
        "The normal chance of a range",
        ("normalcdf(85, 115, 100, 15)", "0.6826894921"),
        |call| match call.count() {
            1 => points_first(call, Family::Normal, Lower, 1),
            _ => points_first(call, Family::Normal, Between, 2),
        },
    ),
    verb(
        &["invnorm", "norminv", "qnorm"],
        "q | q, mu, sigma",
        "The normal quantile",
        ("invnorm(0.975)", "1.959963985"),
        |call| points_first(call, Family::Normal, Quantile, 1),
    ),
    verb(
        &["invt", "qt"],
        "q, df",
        "Student's quantile",
        ("invt(0.975, 10)", "2.228138852"),
        |call| points_first(call, Family::StudentT, Quantile, 1),
    ),
    verb(
        &["tcdf"],
        "low, high, df",
        "Student's chance of a range",
        ("tcdf(-inf, 0, 5)", "1/2"),
        |call| points_first(call, Family::StudentT, Between, 2),
    ),
    verb(
        &["chi2cdf"],
        "low, high, df",
        "The chi-square chance of a range",
        ("chi2cdf(2, inf, 2)", "exp(-1)"),
        |call| points_first(call, Family::ChiSquare, Between, 2),
    ),
    verb(
        &["fcdf"],
        "low, high, df1, df2",
        "The F chance of a range",
        ("fcdf(0, 1, 4, 4)", "1/2"),
        |call| points_first(call, Family::Fisher, Between, 2),
    ),
    verb(
        &["binompdf", "binompmf"],
        "n, p, k",
        "The chance of k successes",
        ("binompdf(4, 0.5, 1)", "1/4"),
        |call| points_last(call, Family::Binomial, Density),
    ),
    verb(
        &["binomcdf", "binomial_cdf"],
        "n, p, k, last?",
        "The chance of at most k successes, or of k to last",
        ("binomial_cdf(4, 0.5, 1, 2)", "5/8"),
        |call| points_last(call, Family::Binomial, Lower),
    ),
    verb(
        &["binomial_icdf"],
        "n, p, q",
        "The binomial quantile",
        ("binomial_icdf(10, 0.5, 0.5)", "5"),
        |call| points_last(call, Family::Binomial, Quantile),
    ),
    verb(
        &["poissonpdf"],
        "lambda, k",
        "The chance of k events",
        ("poissonpdf(2, 1)", "2*exp(-2)"),
        |call| points_last(call, Family::Poisson, Density),
    ),
    verb(
        &["poissoncdf", "poisson_cdf"],
        "lambda, k, last?",
        "The chance of at most k events, or of k to last",
        ("poissoncdf(2, 1)", "3*exp(-2)"),
        |call| points_last(call, Family::Poisson, Lower),
    ),
    verb(
        &["poisson_icdf"],
        "lambda, q",
        "The Poisson quantile",
        ("poisson_icdf(3, 0.9)", "5"),
        |call| points_last(call, Family::Poisson, Quantile),
    ),
    verb(
        &["geometpdf"],
        "p, k",
        "The chance that trial k is the first success",
        ("geometpdf(1/6, 2)", "5/36"),
        |call| points_last(call, Family::Geometric, Density),
    ),
    verb(
        &["geometcdf"],
        "p, k",
        "The chance of a success within k trials",
        ("geometcdf(1/6, 2)", "11/36"),
        |call| points_last(call, Family::Geometric, Lower),
    ),
    verb(
        &["normald"],
        "x | mu, sigma, x",
        "The normal density",
        ("evalf(normald(1, 2, 2.5))", "0.1505687161"),
        |call| points_last(call, Family::Normal, Density),
    ),
    verb(
        &["normal_cdf", "normald_cdf"],
        "x, last? | mu, sigma, x, last?",
        "The normal P(X <= x), or the chance of x to last",
        ("normal_cdf(50, 4, 47, 56)", "0.7065654464"),
        |call| points_last(call, Family::Normal, Lower),
    ),
    verb(
        &["normal_icdf", "normald_icdf"],
        "q | mu, sigma, q",
        "The normal quantile",
        ("normal_icdf(0, 1, 0.99)", "2.326347874"),
        |call| points_last(call, Family::Normal, Quantile),
    ),
    verb(
        &["student_cdf"],
        "df, x, last?",
        "Student's P(X <= x), or the chance of x to last",
        ("student_cdf(8, 1.7)", "0.9362235651"),
        |call| points_last(call, Family::StudentT, Lower),
    ),
    verb(
        &["student_icdf"],
        "df, q",
        "Student's quantile",
        ("student_icdf(8, 0.95)", "1.859548038"),
        |call| points_last(call, Family::StudentT, Quantile),
    ),
    verb(
        &["chisquare_cdf"],
        "df, x, last?",
        "The chi-square P(X <= x), or the chance of x to last",
        ("chisquare_cdf(2, 2)", "1 - exp(-1)"),
        |call| points_last(call, Family::ChiSquare, Lower),
    ),
    verb(
        &["chisquare_icdf"],
        "df, q",
        "The chi-square quantile",
        ("chisquare_icdf(4, 0.9)", "7.779440340"),
        |call| points_last(call, Family::ChiSquare, Quantile),
    ),
    verb(
        &["fisher_cdf"],
        "df1, df2, x, last?",
        "The F P(X <= x), or the chance of x to last",
        ("fisher_cdf(3, 11, 2.4)", "0.8766988351"),
        |call| points_last(call, Family::Fisher, Lower),
    ),
    verb(
        &["fisher_icdf"],
        "df1, df2, q",
        "The F quantile",
        ("fisher_icdf(3, 10, 0.95)", "3.708264819"),
        |call| points_last(call, Family::Fisher, Quantile),
    ),
];

fn values(call: &mut Call) -> Result<Vec<Expr>> {
    (0..call.count()).map(|index| call.scalar(index)).collect()
}

fn points_first(
    call: &mut Call,
    family: Family,
    operation: Operation,
    count: usize,
) -> Result<Value> {
    let values = values(call)?;
    operation.report(
        call,
        &Distribution::of(family, &values[count..])?,
        &values[..count],
    )
}

/// A second point makes a range that includes both ends.
fn points_last(call: &mut Call, family: Family, operation: Operation) -> Result<Value> {
    let values = values(call)?;
    let (parameters, points) = values.split_at(if family == Family::Normal && values.len() < 3 {
        0
    } else {
        family.row().parameters.len()
    });
    let distribution = Distribution::of(family, parameters)?;
    match points {
        [first, last] => {
            let low = if family.is_discrete() {
                axiom_core::call(axiom_core::Func::Ceil, [first]) - 1
            } else {
                first.clone()
            };
            Between.report(call, &distribution, &[low, last.clone()])
        }
        _ => operation.report(call, &distribution, points),
    }
}
