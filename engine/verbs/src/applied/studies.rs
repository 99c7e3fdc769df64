//! Proportions, tests from summary figures, power, and adjusted p-values, under the names of SciPy
//! and statsmodels.

use axiom_applied::statistics::Figure;
use axiom_applied::statistics::adjustment::Adjustment;
use axiom_applied::statistics::means::Summary;
use axiom_applied::statistics::power::{Design, Study};
use axiom_applied::statistics::proportions::{Method, Share};
use axiom_core::{Error, Expr, Func, Number, Result, sqrt};
use axiom_eval::verb::{Argument, Form, Given, Word};
use axiom_eval::{Call, Report, Value, Verb, form};

use super::figures::figure;
use super::hypotheses::conclude;
use super::test_arguments::{Level, Mean, Tails, question};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["proportions_ztest", "proportion_test", "prop_test"],
        summary: "The z-test of one proportion against `value`, or of two; the variance is the \
            pooled sample's unless prop_var gives a proportion",
        example: (
            "proportions_ztest([30, 30], [100, 100])",
            "z = 0, p = 1: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] count: Value,
             #[keyword] nobs: Value,
             #[keyword] value: Option<Number>,
             #[keyword] alternative: Option<Tails>,
             #[keyword_only] prop_var: Option<Number>,
             #[keyword_only] alpha: Option<Level>| {
                let shares = shares(&count, &nobs)?;
                if shares.len() == 1 && !value.as_ref().is_some_and(|p| !p.is_negative() && *p <= 1)
                {
                    return Err(Error::bad_argument(
                        "one sample needs `value`, a proportion to test for",
                    ));
                }
                conclude(
                    call,
                    question(value.map(Mean), alternative, alpha),
                    |asked| asked.proportions(&shares, prop_var),
                )?
            }
        )],
    },
    Verb {
        names: &["proportion_confint", "proportion_ci"],
        summary: "The interval of a proportion; methods are normal (the default), wilson, \
            agresti_coull, beta (Clopper-Pearson) and jeffreys",
        example: (
            "proportion_confint(0, 10, method=wilson)",
            "[0, 0.2775327999]",
        ),
        forms: &[form!(
            |call,
             #[keyword] count: Number,
             #[keyword] nobs: Number,
             #[keyword] alpha: Option<Level>,
             #[keyword] method: Option<Word>| {
                let ends = Share::new(count, nobs)?
                    .interval(interval_method(method, Method::Wald)?, &level(alpha))?;
                figure(call.options(), Figure::from_iter(ends))
            }
        )],
    },
    Verb {
        names: &["confint_proportions_2indep"],
        summary: "The interval of the first proportion less the second; methods are newcomb (the \
            default), wald and agresti-caffo",
        example: (
            "confint_proportions_2indep(56, 70, 48, 80)",
            "[0.05243147240, 0.3338726540]",
        ),
        forms: &[form!(
            |call,
             #[keyword] count1: Number,
             #[keyword] nobs1: Number,
             #[keyword] count2: Number,
             #[keyword] nobs2: Number,
             #[keyword] method: Option<Word>,
             #[keyword_only] alpha: Option<Level>| {
                let (first, second) = (Share::new(count1, nobs1)?, Share::new(count2, nobs2)?);
                let ends = first.difference_interval(
                    &second,
                    interval_method(method, Method::Wilson)?,
                    &level(alpha),
                )?;
                figure(call.options(), Figure::from_iter(ends))
            }
        )],
    },
    Verb {
        names: &["proportion_effectsize", "cohens_h"],
        summary: "Cohen's h, the effect size of two proportions",
        example: ("proportion_effectsize(0.5, 0.25)", "0.5235987756"),
        forms: &[form!(|call,
                        #[keyword] prop1: Number,
                        #[keyword] prop2: Number| {
            let mut angle = |p: Number| {
                Share::new(p.clone(), Number::ONE)
                    .map_err(|_| Error::bad_argument("a proportion lies from 0 to 1"))?;
                call.apply(Func::Asin, [&sqrt(p)])
            };
            let difference = (angle(prop1)? - angle(prop2)?) * 2;
            figure(call.options(), difference)
        })],
    },
    Verb {
        names: &["ttest_ind_from_stats"],
        summary: "The t-test of two means from their figures; it pools the variances unless \
            equal_var=false",
        example: (
            "ttest_ind_from_stats(5, 1, 10, 5, 2, 12)",
            "t = 0, df = 20, p = 1: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] mean1: Number,
             #[keyword] std1: Number,
             #[keyword] nobs1: Number,
             #[keyword] mean2: Number,
             #[keyword] std2: Number,
             #[keyword] nobs2: Number,
             #[keyword] equal_var: Option<bool>,
             #[keyword] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| {
                let (first, second) = (
                    Summary::new(mean1, &std1, &nobs1)?,
                    Summary::new(mean2, &std2, &nobs2)?,
                );
                conclude(call, question(None, alternative, alpha), |asked| {
                    asked.two_summaries(&first, &second, equal_var != Some(false))
                })?
            }
        )],
    },
    Verb {
        names: &["ttest_1samp_from_stats", "ttest_from_stats"],
        summary: "The t-test of one mean from its figures, with `data.ci`",
        example: (
            "ttest_1samp_from_stats(5, 2, 16, 5)",
            "t = 0, df = 15, p = 1: do not reject at 0.05",
        ),
        forms: &[form!(
            |call,
             #[keyword] mean: Number,
             #[keyword] std: Number,
             #[keyword(nobs, n)] nobs: Number,
             #[keyword] mu0: Option<Mean>,
             #[keyword_only] alternative: Option<Tails>,
             #[keyword_only] alpha: Option<Level>| {
                let sample = Summary::new(mean, &std, &nobs)?;
                conclude(call, question(mu0, alternative, alpha), |asked| {
                    asked.one_summary(&sample)
                })?
            }
        )],
    },
    Verb {
        names: &["tt_ind_solve_power"],
        summary: "Of a two-sample t-test, whichever is left out of Cohen's d, the first sample's \
            size and the power; `data.sample_size` is rounded up",
        example: (
            "tt_ind_solve_power(effect_size=0.5, alpha=0.05, power=0.8)",
            "63.76561019",
        ),
        forms: &[TWO_SAMPLES],
    },
    Verb {
        names: &["zt_ind_solve_power"],
        summary: "The same for a z-test, as of two proportions; ratio=0 means one sample",
        example: (
            "zt_ind_solve_power(effect_size=0.2, nobs1=400)",
            "0.8074304194",
        ),
        forms: &[TWO_SAMPLES],
    },
    Verb {
        names: &["tt_solve_power"],
        summary: "The same for a t-test of one sample or of pairs",
        example: ("tt_solve_power(effect_size=0.5, power=0.8)", "33.36712895"),
        forms: &[form!(
            |call,
             #[keyword] effect_size: Option<Unknown>,
             #[keyword] nobs: Option<Unknown>,
             #[keyword] alpha: Option<Level>,
             #[keyword] power: Option<Unknown>,
             #[keyword] alternative: Option<Tails>| {
                solve(
                    call,
                    study(Design::OneSampleT, alternative, alpha),
                    [effect_size, nobs, power],
                )?
            }
        )],
    },
    Verb {
        names: &["anova_solve_power"],
        summary: "The same for a one-way ANOVA, with Cohen's f and the size of all groups together",
        example: (
            "anova_solve_power(effect_size=0.25, nobs=180, k_groups=4)",
            "0.8039869129",
        ),
        forms: &[form!(
            |call,
             #[keyword] effect_size: Option<Unknown>,
             #[keyword] nobs: Option<Unknown>,
             #[keyword] alpha: Option<Level>,
             #[keyword] power: Option<Unknown>,
             #[keyword] k_groups: Option<Expr>| {
                let design = Design::Anova {
                    groups: k_groups.unwrap_or_else(|| 2.into()),
                };
                solve(call, study(design, None, alpha), [effect_size, nobs, power])?
            }
        )],
    },
    Verb {
        names: &["chisquare_solve_power"],
        summary: "The same for the χ² test of fit, with Cohen's w",
        example: (
            "chisquare_solve_power(effect_size=0.3, nobs=100, n_bins=4)",
            "0.7112535998",
        ),
        forms: &[form!(
            |call,
             #[keyword] effect_size: Option<Unknown>,
             #[keyword] nobs: Option<Unknown>,
             #[keyword] alpha: Option<Level>,
             #[keyword] power: Option<Unknown>,
             #[keyword] n_bins: Option<Expr>| {
                let design = Design::ChiSquare {
                    bins: n_bins.unwrap_or_else(|| 2.into()),
                };
                solve(call, study(design, None, alpha), [effect_size, nobs, power])?
            }
        )],
    },
    Verb {
        names: &["multipletests", "p_adjust", "false_discovery_control"],
        summary: "Adjusted p-values, with `data.reject`; methods are bonferroni, sidak, holm, \
            holm-sidak, hochberg, fdr_bh and fdr_by, and each name keeps its library's default",
        example: (
            "multipletests([0.01, 0.04, 0.03], method=holm)",
            "[3/100, 3/50, 3/50]",
        ),
        forms: &[form!(
            |call,
             #[keyword(pvals, p, ps)] pvals: Vec<Expr>,
             #[keyword] alpha: Option<Value>,
             #[keyword] method: Option<Word>| {
                adjusted(call, &pvals, alpha, method)?
            }
        )],
    },
];

const TWO_SAMPLES: Form =
    form!(|call,
           #[keyword] effect_size: Option<Unknown>,
           #[keyword] nobs1: Option<Unknown>,
           #[keyword] alpha: Option<Level>,
           #[keyword] power: Option<Unknown>,
           #[keyword] ratio: Option<Expr>,
           #[keyword] alternative: Option<Tails>| {
        let ratio = ratio.map_or_else(Expr::one, |ratio| axiom_algebra::exact(&ratio));
        let design = if call.verb_name().starts_with('z') {
            Design::Normal { ratio }
        } else {
            Design::TwoSampleT { ratio }
        };
        solve(
            call,
            study(design, alternative, alpha),
            [effect_size, nobs1, power],
        )?
    });

/// A number, or Python's `None` for the one to solve for.
struct Unknown(Option<Expr>);

impl<'a> Argument<'a> for Unknown {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        if matches!(&given.node.syntax, axiom_grammar::Syntax::Text(word) if word == "None") {
            return Ok(Self(None));
        }
        let value = axiom_algebra::exact(&Expr::read(call, given)?);
        if !value.is_constant() || value.has_infinity() {
            return Err(call.wrong(given.position, "a number"));
        }
        Ok(Self(Some(value)))
    }
}

fn level(alpha: Option<Level>) -> Number {
    question(None, None, alpha).significance
}

fn shares(counts: &Value, trials: &Value) -> Result<Vec<Share>> {
    let all = |value: &Value| {
        value
            .rationals()
            .or_else(|_| Ok::<_, Error>(vec![value.rational()?]))
    };
    let (counts, mut trials) = (all(counts)?, all(trials)?);
    if let [common] = &trials[..] {
        trials = vec![common.clone(); counts.len()];
    }
    if counts.len() != trials.len() {
        return Err(Error::bad_argument(
            "there must be one number of trials for each count",
        ));
    }
    counts
        .into_iter()
        .zip(trials)
        .map(|(count, trials)| Share::new(count, trials))
        .collect()
}

fn interval_method(word: Option<Word>, usual: Method) -> Result<Method> {
    Ok(match word.as_ref().map(|word| word.0.as_str()) {
        None => usual,
        Some("normal" | "wald") => Method::Wald,
        Some("wilson" | "newcomb" | "newcombe") => Method::Wilson,
        Some("agresti_coull" | "agresti_caffo") => Method::AgrestiCoull,
        Some("beta" | "exact" | "clopper_pearson") => Method::ClopperPearson,
        Some("jeffreys") => Method::Jeffreys,
        Some(other) => {
            return Err(Error::bad_argument(format!(
                "there is no method `{}` here",
                other.escape_debug()
            )));
        }
    })
}

fn study(design: Design, alternative: Option<Tails>, alpha: Option<Level>) -> Study {
    Study {
        design,
        alternative: Tails::or_both(alternative),
        significance: level(alpha),
    }
}

fn solve(call: &Call, study: Study, given: [Option<Unknown>; 3]) -> Result<Report> {
    let chance = |power: Expr| Value::from(power).rational();
    let (name, found) = match given.map(|figure| figure.and_then(|figure| figure.0)) {
        [Some(effect), Some(size), None] => ("power", study.power(&effect, &size)?),
        [Some(effect), None, Some(power)] => ("nobs", study.sample_size(&effect, &chance(power)?)?),
        [None, Some(size), Some(power)] => {
            ("effect_size", study.effect_size(&size, &chance(power)?)?)
        }
        _ => {
            return Err(Error::bad_argument(
                "give two of the effect size, the sample size and the power",
            ));
        }
    };
    let shown = figure(call.options(), found.clone());
    let report = Report::new(shown.clone()).with(name, shown);
    if name != "nobs" {
        return Ok(report);
    }
    Ok(report.with(
        "sample_size",
        axiom_algebra::checked_call(Func::Ceil, &[found])?,
    ))
}

fn adjusted(
    call: &Call,
    p_values: &[Expr],
    alpha: Option<Value>,
    method: Option<Word>,
) -> Result<Report> {
    // R's `p.adjust` takes the method second.
    let (alpha, method) = match (alpha, method) {
        (Some(Value::Text(word)), None) => (None, Some(word.to_lowercase().replace('-', "_"))),
        (alpha, method) => (alpha, method.map(|word| word.0)),
    };
    let usual = match call.name {
        "p_adjust" => "holm",
        "false_discovery_control" => "bh",
        _ => "hs",
    };
    let method = match method.as_deref().unwrap_or(usual) {
        "bonferroni" | "b" => Adjustment::Bonferroni,
        "sidak" | "s" => Adjustment::Sidak,
        "holm" | "h" => Adjustment::Holm,
        "holm_sidak" | "hs" => Adjustment::HolmSidak,
        "hochberg" | "simes_hochberg" | "sh" => Adjustment::Hochberg,
        "fdr_bh" | "bh" | "fdr" => Adjustment::BenjaminiHochberg,
        "fdr_by" | "by" => Adjustment::BenjaminiYekutieli,
        _ => {
            return Err(Error::bad_argument(
                "the method must be bonferroni, sidak, holm, holm-sidak, hochberg, \
                 fdr_bh or fdr_by",
            ));
        }
    };
    let alpha = alpha.map_or(Ok(Number::ratio(1, 20)), |alpha| alpha.rational())?;
    if !alpha.is_positive() || alpha >= Number::ONE {
        return Err(Error::bad_argument(
            "the significance must be between 0 and 1",
        ));
    }

    let values = method.apply(p_values)?;
    let rejects = values
        .iter()
        .map(|p| Ok(axiom_applied::order(p, &(&alpha).into())?.is_le()));
    let rejects = rejects.collect::<Result<Vec<_>>>()?;
    let shown = figure(call.options(), Figure::from_iter(values));
    Ok(Report::new(shown.clone())
        .with("p_values", shown)
        .with("reject", rejects))
}
