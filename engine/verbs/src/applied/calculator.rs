//! Distributions in the argument orders of TI calculators and of Giac.

use axiom_applied::probability::Family::{
    Binomial, ChiSquare, Fisher, Geometric, Normal, Poisson, StudentT,
};
use axiom_applied::probability::{Distribution, Family};
use axiom_core::{Expr, Func, Result};
use axiom_eval::{Call, Report, Verb, form};

use super::operation::Operation::{Between, Density, LowerTail, Quantile};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["normalpdf", "normpdf"],
        summary: "The normal density",
        example: ("evalf(normalpdf(0))", "0.3989422804"),
        forms: &[
            form!(|call, x: Expr| density(call, Normal, &[], x)?),
            form!(|call, x: Expr, mu: Expr, sigma: Expr| density(call, Normal, &[mu, sigma], x)?),
        ],
    },
    Verb {
        names: &["normcdf", "pnorm"],
        summary: "The normal P(X <= x)",
        example: ("normcdf(1.96)", "0.9750021049"),
        forms: &[
            form!(|call, x: Expr| up_to(call, Normal, &[], x, None)?),
            form!(|call, x: Expr, mu: Expr, sigma: Expr| up_to(
                call,
                Normal,
                &[mu, sigma],
                x,
                None
            )?),
        ],
    },
    Verb {
        names: &["normalcdf"],
        summary: "The normal chance of a range",
        example: ("normalcdf(85, 115, 100, 15)", "0.6826894921"),
        forms: &[
            form!(|call, x: Expr| up_to(call, Normal, &[], x, None)?),
            form!(|call, low: Expr, high: Expr| between(call, Normal, &[], low, high)?),
            form!(
                |call, low: Expr, high: Expr, mu: Expr, sigma: Expr| between(
                    call,
                    Normal,
                    &[mu, sigma],
                    low,
                    high
                )?
            ),
        ],
    },
    Verb {
        names: &["invnorm", "norminv", "qnorm"],
        summary: "The normal quantile",
        example: ("invnorm(0.975)", "1.959963985"),
        forms: &[
            form!(|call, q: Expr| quantile(call, Normal, &[], q)?),
            form!(|call, q: Expr, mu: Expr, sigma: Expr| quantile(call, Normal, &[mu, sigma], q)?),
        ],
    },
    Verb {
        names: &["invt", "qt"],
        summary: "Student's quantile",
        example: ("invt(0.975, 10)", "2.228138852"),
        forms: &[form!(|call, q: Expr, df: Expr| quantile(
            call,
            StudentT,
            &[df],
            q
        )?)],
    },
    Verb {
        names: &["tcdf"],
        summary: "Student's chance of a range",
        example: ("tcdf(-inf, 0, 5)", "1/2"),
        forms: &[form!(|call, low: Expr, high: Expr, df: Expr| between(
            call,
            StudentT,
            &[df],
            low,
            high
        )?)],
    },
    Verb {
        names: &["chi2cdf"],
        summary: "The chi-square chance of a range",
        example: ("chi2cdf(2, inf, 2)", "exp(-1)"),
        forms: &[form!(|call, low: Expr, high: Expr, df: Expr| between(
            call,
            ChiSquare,
            &[df],
            low,
            high
        )?)],
    },
    Verb {
        names: &["fcdf"],
        summary: "The F chance of a range",
        example: ("fcdf(0, 1, 4, 4)", "1/2"),
        forms: &[form!(|call,
                        low: Expr,
                        high: Expr,
                        df1: Expr,
                        df2: Expr| between(
            call,
            Fisher,
            &[df1, df2],
            low,
            high
        )?)],
    },
    Verb {
        names: &["binompdf", "binompmf"],
        summary: "The chance of k successes",
        example: ("binompdf(4, 0.5, 1)", "1/4"),
        forms: &[form!(|call, n: Expr, p: Expr, k: Expr| density(
            call,
            Binomial,
            &[n, p],
            k
        )?)],
    },
    Verb {
        names: &["binomcdf", "binomial_cdf"],
        summary: "The chance of at most k successes, or of k to last",
        example: ("binomial_cdf(4, 0.5, 1, 2)", "5/8"),
        forms: &[form!(|call,
                        n: Expr,
                        p: Expr,
                        k: Expr,
                        last: Option<Expr>| up_to(
            call,
            Binomial,
            &[n, p],
            k,
            last
        )?)],
    },
    Verb {
        names: &["binomial_icdf"],
        summary: "The binomial quantile",
        example: ("binomial_icdf(10, 0.5, 0.5)", "5"),
        forms: &[form!(|call, n: Expr, p: Expr, q: Expr| quantile(
            call,
            Binomial,
            &[n, p],
            q
        )?)],
    },
    Verb {
        names: &["poissonpdf"],
        summary: "The chance of k events",
        example: ("poissonpdf(2, 1)", "2*exp(-2)"),
        forms: &[form!(|call, lambda: Expr, k: Expr| density(
            call,
            Poisson,
            &[lambda],
            k
        )?)],
    },
    Verb {
        names: &["poissoncdf", "poisson_cdf"],
        summary: "The chance of at most k events, or of k to last",
        example: ("poissoncdf(2, 1)", "3*exp(-2)"),
        forms: &[form!(|call, lambda: Expr, k: Expr, last: Option<Expr>| {
            up_to(call, Poisson, &[lambda], k, last)?
        })],
    },
    Verb {
        names: &["poisson_icdf"],
        summary: "The Poisson quantile",
        example: ("poisson_icdf(3, 0.9)", "5"),
        forms: &[form!(|call, lambda: Expr, q: Expr| quantile(
            call,
            Poisson,
            &[lambda],
            q
        )?)],
    },
    Verb {
        names: &["geometpdf"],
        summary: "The chance that trial k is the first success",
        example: ("geometpdf(1/6, 2)", "5/36"),
        forms: &[form!(|call, p: Expr, k: Expr| density(
            call,
            Geometric,
            &[p],
            k
        )?)],
    },
    Verb {
        names: &["geometcdf"],
        summary: "The chance of a success within k trials",
        example: ("geometcdf(1/6, 2)", "11/36"),
        forms: &[form!(|call, p: Expr, k: Expr| up_to(
            call,
            Geometric,
            &[p],
            k,
            None
        )?)],
    },
    Verb {
        names: &["normald"],
        summary: "The normal density",
        example: ("evalf(normald(1, 2, 2.5))", "0.1505687161"),
        forms: &[
            form!(|call, x: Expr| density(call, Normal, &[], x)?),
            form!(|call, mu: Expr, sigma: Expr, x: Expr| density(call, Normal, &[mu, sigma], x)?),
        ],
    },
    Verb {
        names: &["normal_cdf", "normald_cdf"],
        summary: "The normal P(X <= x), or the chance of x to last",
        example: ("normal_cdf(50, 4, 47, 56)", "0.7065654464"),
        forms: &[
            form!(|call, x: Expr, last: Option<Expr>| up_to(call, Normal, &[], x, last)?),
            form!(
                |call, mu: Expr, sigma: Expr, x: Expr, last: Option<Expr>| up_to(
                    call,
                    Normal,
                    &[mu, sigma],
                    x,
                    last
                )?
            ),
        ],
    },
    Verb {
        names: &["normal_icdf", "normald_icdf"],
        summary: "The normal quantile",
        example: ("normal_icdf(0, 1, 0.99)", "2.326347874"),
        forms: &[
            form!(|call, q: Expr| quantile(call, Normal, &[], q)?),
            form!(|call, mu: Expr, sigma: Expr, q: Expr| quantile(call, Normal, &[mu, sigma], q)?),
        ],
    },
    Verb {
        names: &["student_cdf"],
        summary: "Student's P(X <= x), or the chance of x to last",
        example: ("student_cdf(8, 1.7)", "0.9362235651"),
        forms: &[form!(|call, df: Expr, x: Expr, last: Option<Expr>| up_to(
            call,
            StudentT,
            &[df],
            x,
            last
        )?)],
    },
    Verb {
        names: &["student_icdf"],
        summary: "Student's quantile",
        example: ("student_icdf(8, 0.95)", "1.859548038"),
        forms: &[form!(|call, df: Expr, q: Expr| quantile(
            call,
            StudentT,
            &[df],
            q
        )?)],
    },
    Verb {
        names: &["chisquare_cdf"],
        summary: "The chi-square P(X <= x), or the chance of x to last",
        example: ("chisquare_cdf(2, 2)", "1 - exp(-1)"),
        forms: &[form!(|call, df: Expr, x: Expr, last: Option<Expr>| up_to(
            call,
            ChiSquare,
            &[df],
            x,
            last
        )?)],
    },
    Verb {
        names: &["chisquare_icdf"],
        summary: "The chi-square quantile",
        example: ("chisquare_icdf(4, 0.9)", "7.779440340"),
        forms: &[form!(|call, df: Expr, q: Expr| quantile(
            call,
            ChiSquare,
            &[df],
            q
        )?)],
    },
    Verb {
        names: &["fisher_cdf"],
        summary: "The F P(X <= x), or the chance of x to last",
        example: ("fisher_cdf(3, 11, 2.4)", "0.8766988351"),
        forms: &[form!(|call,
                        df1: Expr,
                        df2: Expr,
                        x: Expr,
                        last: Option<Expr>| up_to(
            call,
            Fisher,
            &[df1, df2],
            x,
            last
        )?)],
    },
    Verb {
        names: &["fisher_icdf"],
        summary: "The F quantile",
        example: ("fisher_icdf(3, 10, 0.95)", "3.708264819"),
        forms: &[form!(|call, df1: Expr, df2: Expr, q: Expr| quantile(
            call,
            Fisher,
            &[df1, df2],
            q
        )?)],
    },
];

fn density(call: &Call, family: Family, parameters: &[Expr], x: Expr) -> Result<Report> {
    Density.report(call, &Distribution::of(family, parameters)?, &[x])
}

fn quantile(call: &Call, family: Family, parameters: &[Expr], level: Expr) -> Result<Report> {
    Quantile.report(call, &Distribution::of(family, parameters)?, &[level])
}

fn between(
    call: &Call,
    family: Family,
    parameters: &[Expr],
    low: Expr,
    high: Expr,
) -> Result<Report> {
    Between.report(call, &Distribution::of(family, parameters)?, &[low, high])
}

/// A second point makes a range that includes both ends.
fn up_to(
    call: &Call,
    family: Family,
    parameters: &[Expr],
    x: Expr,
    last: Option<Expr>,
) -> Result<Report> {
    let Some(last) = last else {
        return LowerTail.report(call, &Distribution::of(family, parameters)?, &[x]);
    };
    let low = if family.is_discrete() {
        axiom_core::call(Func::Ceil, [&x]) - 1
    } else {
        x
    };
    between(call, family, parameters, low, last)
}
