//! The distributions, and the verbs that take one.

use axiom_applied::probability::{Distribution, Family};
use axiom_core::{Expr, Func, Result};
use axiom_eval::{Call, Report, Value, Verb, form};

use super::laws::{Law, held};
use super::operation::Operation::{Between, Density, LowerTail, UpperQuantile, UpperTail};
use super::random_formulas::Random;
use crate::algebra::rewrite_each;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["pdf", "pmf"],
        summary: "The density, or the probability of one outcome",
        example: ("pmf(poisson(3), 2)", "9*exp(-3)/2"),
        forms: &[
            form!(|call, f: Random, x: Expr| f.density(call, &x)?),
            form!(|call, distribution: Law, x: Expr| Density.report(
                call,
                &distribution.0,
                &[x]
            )?),
        ],
    },
    Verb {
        names: &["cdf"],
        summary: "P(X <= x)",
        example: ("cdf(beta(2, 3), 0.4)", "328/625"),
        forms: &[
            form!(|call, f: Random, x: Expr| f.tail(call, &x, false)?),
            form!(|call, distribution: Law, x: Expr| LowerTail.report(
                call,
                &distribution.0,
                &[x]
            )?),
        ],
    },
    Verb {
        names: &["sf"],
        summary: "P(X > x)",
        example: ("sf(normal(0, 1), 40)", "3.655893541e-350"),
        forms: &[
            form!(|call, f: Random, x: Expr| f.tail(call, &x, true)?),
            form!(|call, distribution: Law, x: Expr| UpperTail.report(
                call,
                &distribution.0,
                &[x]
            )?),
        ],
    },
    Verb {
        names: &["isf"],
        summary: "The least x with P(X > x) <= q",
        example: ("isf(normal(0, 1), 0.025)", "1.959963985"),
        forms: &[form!(
            |call, distribution: Law, q: Expr| UpperQuantile.report(call, &distribution.0, &[q])?
        )],
    },
    Verb {
        names: &["interval"],
        summary: "P(a < X <= b)",
        example: ("interval(binomial(10, 0.5), 3, 6)", "21/32"),
        forms: &[form!(|call, distribution: Law, a: Expr, b: Expr| Between
            .report(
            call,
            &distribution.0,
            &[a, b]
        )?)],
    },
    Verb {
        names: &["probability"],
        summary: "cdf or pdf, as a spreadsheet's last argument chooses",
        example: ("probability(binomial(4, 0.5), 1, true)", "5/16"),
        forms: &[form!(|call,
                        distribution: Law,
                        x: Expr,
                        cumulative: bool| {
            let operation = if cumulative { LowerTail } else { Density };
            operation.report(call, &distribution.0, &[x])?
        })],
    },
    Verb {
        names: &["binomial"],
        summary: "The binomial coefficient, or the chance of k successes; as D, binomial(n, p)",
        example: ("binomial cdf n=10 k=3 p=0.5", "11/64"),
        forms: &[
            form!(|call, n: Expr, k: Expr| call.apply(Func::Binomial, [&n, &k])?),
            form!(|call, n: Expr, k: Expr, p: Expr| density(
                call,
                Family::Binomial,
                &[n, p],
                Some(k)
            )?),
        ],
    },
    Verb {
        names: &["normal", "gaussian"],
        summary: "One reduced fraction; as D, normal(mu, sigma)",
        example: ("normal quantile mu=100 sigma=15 p=0.9", "119.2232735"),
        forms: &[form!(|f: Value| rewrite_each(&f, axiom_algebra::normal)?)],
    },
    Verb {
        names: &["beta", "beta_dist"],
        summary: "Euler's beta function; as D, beta(alpha, beta)",
        example: ("Beta(3, 5)", "1/105"),
        forms: &[form!(|call, a: Expr, b: Expr| {
            let mut gamma = |x: &Expr| call.apply(Func::Gamma, [x]);
            gamma(&a)? * gamma(&b)? / gamma(&(a + b))?
        })],
    },
    Verb {
        names: &["poisson"],
        summary: "As D, or the chance of k events",
        example: ("poisson(2, 0)", "exp(-2)"),
        forms: &[form!(|call, lambda: Expr, k: Option<Expr>| density(
            call,
            Family::Poisson,
            &[lambda],
            k
        )?)],
    },
    Verb {
        names: &["student_t", "student"],
        summary: "As D, or the density at x",
        example: ("student_t cdf df=8 x=1.7", "0.9362235651"),
        forms: &[form!(|call, df: Expr, x: Option<Expr>| density(
            call,
            Family::StudentT,
            &[df],
            x
        )?)],
    },
    Verb {
        names: &["chi_square", "chisquare", "chi2", "chi_squared"],
        summary: "As D, or the density at x",
        example: ("chi_square quantile df=10 p=0.95", "18.30703805"),
        forms: &[form!(|call, df: Expr, x: Option<Expr>| density(
            call,
            Family::ChiSquare,
            &[df],
            x
        )?)],
    },
    Verb {
        names: &["f_distribution", "fisher", "f_dist"],
        summary: "As D, or the density at x",
        example: ("quantile(f_distribution(3, 10), 0.95)", "3.708264819"),
        forms: &[form!(|call, df1: Expr, df2: Expr, x: Option<Expr>| {
            density(call, Family::Fisher, &[df1, df2], x)?
        })],
    },
    Verb {
        names: &["noncentral_t", "nct"],
        summary: "As D, or the density at x",
        example: ("cdf(noncentral_t(10, 1), 2)", "0.8076115625"),
        forms: &[form!(|call, df: Expr, nc: Expr, x: Option<Expr>| density(
            call,
            Family::NoncentralT,
            &[df, nc],
            x
        )?)],
    },
    Verb {
        names: &["noncentral_chi_square", "ncx2"],
        summary: "As D, or the density at x",
        example: ("mean(noncentral_chi_square(3, 2))", "5"),
        forms: &[form!(|call, df: Expr, nc: Expr, x: Option<Expr>| density(
            call,
            Family::NoncentralChiSquare,
            &[df, nc],
            x
        )?)],
    },
    Verb {
        names: &["noncentral_f", "ncf"],
        summary: "As D, or the density at x",
        example: ("mean(noncentral_f(2, 6, 4))", "9/2"),
        forms: &[form!(|call,
                        df1: Expr,
                        df2: Expr,
                        nc: Expr,
                        x: Option<Expr>| density(
            call,
            Family::NoncentralFisher,
            &[df1, df2, nc],
            x
        )?)],
    },
    Verb {
        names: &["exponential", "exponential_dist"],
        summary: "As D, with a rate, or the density at x",
        example: ("quantile(exponential(0.5), 0.75)", "4*ln(2)"),
        forms: &[form!(|call, lambda: Expr, x: Option<Expr>| density(
            call,
            Family::Exponential,
            &[lambda],
            x
        )?)],
    },
    Verb {
        names: &["uniform"],
        summary: "As D, or the density at x",
        example: ("cdf(uniform(2, 10), 5)", "3/8"),
        forms: &[form!(|call, a: Expr, b: Expr, x: Option<Expr>| density(
            call,
            Family::Uniform,
            &[a, b],
            x
        )?)],
    },
    Verb {
        names: &["gamma_dist"],
        summary: "As D, also written gamma(shape, scale), or the density at x",
        example: ("cdf(gamma(2.5, 2), 4)", "0.4505840486"),
        forms: &[form!(|call, shape: Expr, scale: Expr, x: Option<Expr>| {
            density(call, Family::Gamma, &[shape, scale], x)?
        })],
    },
    Verb {
        names: &["lognormal"],
        summary: "As D, or the density at x",
        example: ("cdf(lognormal(0, 1), 1)", "1/2"),
        forms: &[form!(|call, mu: Expr, sigma: Expr, x: Option<Expr>| {
            density(call, Family::Lognormal, &[mu, sigma], x)?
        })],
    },
    Verb {
        names: &["weibull"],
        summary: "As D, or the density at x",
        example: ("sf(weibull(2, 10), 10)", "exp(-1)"),
        forms: &[form!(|call, shape: Expr, scale: Expr, x: Option<Expr>| {
            density(call, Family::Weibull, &[shape, scale], x)?
        })],
    },
    Verb {
        names: &["cauchy"],
        summary: "As D, or the density at x",
        example: ("cdf(cauchy(0, 1), 1)", "3/4"),
        forms: &[form!(|call, loc: Expr, scale: Expr, x: Option<Expr>| {
            density(call, Family::Cauchy, &[loc, scale], x)?
        })],
    },
    Verb {
        names: &["geometric"],
        summary: "As D, counting trials from 1, or the chance of k",
        example: ("cdf(geometric(1/6), 4)", "671/1296"),
        forms: &[form!(|call, p: Expr, k: Option<Expr>| density(
            call,
            Family::Geometric,
            &[p],
            k
        )?)],
    },
    Verb {
        names: &["hypergeometric"],
        summary: "As D, of a population, its marked members and the draws, or the chance of k",
        example: ("hypergeometric pmf N=49 K=6 n=6 k=3", "8815/499422"),
        forms: &[form!(|call,
                        population: Expr,
                        marked: Expr,
                        draws: Expr,
                        k: Option<Expr>| density(
            call,
            Family::Hypergeometric,
            &[population, marked, draws],
            k
        )?)],
    },
    Verb {
        names: &["discrete_uniform"],
        summary: "As D, or the chance of k",
        example: ("mean(discrete_uniform(1, 6))", "7/2"),
        forms: &[form!(|call, a: Expr, b: Expr, k: Option<Expr>| density(
            call,
            Family::DiscreteUniform,
            &[a, b],
            k
        )?)],
    },
    Verb {
        names: &["negative_binomial"],
        summary: "As D, counting failures, or the chance of k",
        example: ("pmf(negative_binomial(3, 0.4), 5)", "40824/390625"),
        forms: &[form!(|call, r: Expr, p: Expr, k: Option<Expr>| density(
            call,
            Family::NegativeBinomial,
            &[r, p],
            k
        )?)],
    },
];

/// The parameters and then a point give the density, as in Giac. Without the point, the
/// distribution can be bound to a name.
fn density(
    call: &Call,
    family: Family,
    parameters: &[Expr],
    point: Option<Expr>,
) -> Result<Report> {
    let distribution = Distribution::of(family, parameters)?;
    match point {
        Some(point) => Density.report(call, &distribution, &[point]),
        None => Ok(held(call.verb_name(), parameters)),
    }
}
