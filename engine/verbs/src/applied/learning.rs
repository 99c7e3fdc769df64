//! Activations and measures of information.

use axiom_algebra::approximate;
use axiom_applied::information;
use axiom_core::exp;
use axiom_core::{Expr, Func, Result, add, formula};
use axiom_eval::verb::{Argument, Given, Spread};
use axiom_eval::{Call, Domain, Value, Verb, form};

use crate::arithmetic::each;

/// Every entry of a softmax holds the total, so a longer one is given in decimals.
const LONGEST_EXACT_TOTAL: usize = 100;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["sigmoid", "expit", "logistic"],
        summary: "1/(1 + exp(-x))",
        example: ("sigmoid(0)", "1/2"),
        forms: &[form!(
            |call, x: Value| each(&x, |x| call.reciprocal(&(exp(-x) + 1)))?
        )],
    },
    Verb {
        names: &["logit"],
        summary: "ln(p/(1 - p)); of a model, logistic_regression",
        example: ("logit(2/3)", "ln(2)"),
        forms: &[
            super::models::BY_FORMULA,
            form!(|call, p: Value| each(&p, |p| call
                .apply(Func::Ln, [&formula("p/(1 - p)", &[("p", p)])]))?),
        ],
    },
    Verb {
        names: &["relu"],
        summary: "max(x, 0)",
        example: ("relu([-1, 2])", "[0, 2]"),
        forms: &[form!(
            |call, x: Value| each(&x, |x| call.apply(Func::Max, [x, &Expr::zero()]))?
        )],
    },
    Verb {
        names: &["softplus"],
        summary: "ln(1 + exp(x))",
        example: ("softplus(0)", "ln(2)"),
        forms: &[form!(
            |call, x: Value| each(&x, |x| call.apply(Func::Ln, [&(exp(x) + 1)]))?
        )],
    },
    Verb {
        names: &["softmax"],
        summary: "The exponentials, scaled to add up to 1; past 100 different numbers, in decimals",
        example: ("softmax([0, ln(3)])", "[1/4, 3/4]"),
        forms: &[form!(|call, values: Spread| {
            let weights: Vec<Expr> = values.scalars()?.iter().map(exp).collect();
            let total = add(weights.clone());
            let is_long = total.terms().len() > LONGEST_EXACT_TOTAL
                && total.is_constant()
                && call.options().domain != Domain::Exact;
            match is_long.then(|| axiom_matrices::figure_of(&total)).flatten() {
                Some(total) => Value::list(
                    weights
                        .iter()
                        .map(|weight| approximate(&(weight / &total), 0)),
                ),
                None => {
                    let scale = call.reciprocal(&total)?;
                    Value::list(weights.iter().map(|weight| weight * &scale))
                }
            }
        })],
    },
    Verb {
        names: &["entropy"],
        summary: "-sum p*log(p); a zero p adds 0",
        example: ("entropy([1/2, 1/4, 1/4, 0], 2)", "3/2"),
        forms: &[
            form!(|call, f: super::random_formulas::Random| f.entropy(call)?),
            form!(
                |call, p: Probabilities, #[keyword] base: Option<Expr>| cross_entropy(
                    call,
                    &p,
                    &p,
                    base.as_ref()
                )?
            ),
        ],
    },
    Verb {
        names: &["cross_entropy"],
        summary: "-sum p*log(q)",
        example: ("cross_entropy([1, 0], [1/4, 3/4], 2)", "2"),
        forms: &[form!(
            |call, p: Probabilities, q: Probabilities, #[keyword] base: Option<Expr>| {
                cross_entropy(call, &p, &q, base.as_ref())?
            }
        )],
    },
    Verb {
        names: &["kl_divergence"],
        summary: "sum p*log(p/q)",
        example: ("kl_divergence([1, 0], [1/2, 1/2])", "ln(2)"),
        forms: &[form!(
            |call, p: Probabilities, q: Probabilities, #[keyword] base: Option<Expr>| {
                let cross = cross_entropy(call, &p, &q, base.as_ref())?;
                axiom_core::expand(&(cross - cross_entropy(call, &p, &p, base.as_ref())?))
            }
        )],
    },
];

/// A list that adds up to 1.
struct Probabilities(Vec<Expr>);

impl<'a> Argument<'a> for Probabilities {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let weights = Argument::read(call, given)?;
        information::probabilities(weights, &mut call.evaluator.domain).map(Self)
    }
}

fn cross_entropy(
    call: &mut Call,
    p: &Probabilities,
    q: &Probabilities,
    base: Option<&Expr>,
) -> Result<Expr> {
    if p.0.len() != q.0.len() {
        return Err(call.wrong(1, "as long as the first list"));
    }
    information::cross_entropy(
        &p.0,
        &q.0,
        base.unwrap_or(&Expr::e()),
        &mut call.evaluator.domain,
    )
}
