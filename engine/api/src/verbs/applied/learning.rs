//! Activations and measures of information.

use axiom_algebra::{is_zero, sign};
use axiom_core::{Error, Expr, Func, Result, add, exp, formula, notes};

use crate::value::Value;
use crate::verbs::arithmetic::each;
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["sigmoid", "expit", "logistic"],
        "x",
        "1/(1 + exp(-x))",
        ("sigmoid(0)", "1/2"),
        |call| {
            each(call, |call, x| {
                call.evaluator.scalar_power(&(exp(-x) + 1), &(-1).into())
            })
        },
    ),
    verb(
        &["logit"],
        "p",
        "ln(p/(1 - p))",
        ("logit(2/3)", "ln(2)"),
        |call| {
            each(call, |call, p| {
                call.evaluator
                    .apply(Func::Ln, &[formula("p/(1 - p)", &[("p", p)])])
            })
        },
    ),
    verb(
        &["relu"],
        "x",
        "max(x, 0)",
        ("relu([-1, 2])", "[0, 2]"),
        |call| {
            each(call, |call, x| {
                call.evaluator.apply(Func::Max, &[x.clone(), Expr::zero()])
            })
        },
    ),
    verb(
        &["softplus"],
        "x",
        "ln(1 + exp(x))",
        ("softplus(0)", "ln(2)"),
        |call| {
            each(call, |call, x| {
                call.evaluator.apply(Func::Ln, &[exp(x) + 1])
            })
        },
    ),
    verb(
        &["softmax"],
        "L...",
        "The exponentials, scaled to add up to 1",
        ("softmax([0, ln(3)])", "[1/4, 3/4]"),
        |call| {
            let weights: Vec<Expr> = Value::from(call.spread()?)
                .scalars()?
                .iter()
                .map(exp)
                .collect();
            let scale = call
                .evaluator
                .scalar_power(&add(weights.clone()), &(-1).into())?;
            Ok(Value::list(weights.iter().map(|weight| weight * &scale)))
        },
    ),
    verb(
        &["entropy"],
        "p, base?, base=",
        "-sum p*log(p); a zero p adds 0",
        ("entropy([1/2, 1/4, 1/4, 0], 2)", "3/2"),
        |call| Ok(cross_entropy(call, 0, 1)?.into()),
    ),
    verb(
        &["cross_entropy"],
        "p, q, base?, base=",
        "-sum p*log(q)",
        ("cross_entropy([1, 0], [1/4, 3/4], 2)", "2"),
        |call| Ok(cross_entropy(call, 1, 2)?.into()),
    ),
    verb(
        &["kl_divergence"],
        "p, q, base?, base=",
        "sum p*log(p/q)",
        ("kl_divergence([1, 0], [1/2, 1/2])", "ln(2)"),
        |call| {
            Ok(
                axiom_core::expand(&(cross_entropy(call, 1, 2)? - cross_entropy(call, 0, 2)?))
                    .into(),
            )
        },
    ),
];

fn probabilities(call: &mut Call, index: usize) -> Result<Vec<Expr>> {
    let values = call.value(index)?.scalars()?;
    if values
        .iter()
        .any(|value| sign(value).is_some_and(|sign| sign.is_lt()))
    {
        return Err(Error::bad_argument("a probability cannot be negative"));
    }
    let total = add(values.clone());
    if !total.is_constant() || is_zero(&(&total - 1)) == Some(true) {
        return Ok(values);
    }
    notes::warn("the values do not add up to 1, so they were scaled to");
    let scale = call.evaluator.scalar_power(&total, &(-1).into())?;
    Ok(values.iter().map(|value| value * &scale).collect())
}

/// Of the first list against the list at `other`.
fn cross_entropy(call: &mut Call, other: usize, base: usize) -> Result<Expr> {
    let (ps, qs) = (probabilities(call, 0)?, probabilities(call, other)?);
    if ps.len() != qs.len() {
        return Err(call.wrong(other, "as long as the first list"));
    }
    let base = call.optional("base", base)?.unwrap_or_else(Expr::e);
    let unit = call
        .evaluator
        .apply(Func::Ln, &[base])
        .and_then(|unit| call.evaluator.scalar_power(&unit, &(-1).into()))?;
    let term = |(p, q): (&Expr, Expr)| {
        Ok(if q.is_zero() {
            Expr::infinity()
        } else {
            -p * call.evaluator.apply(Func::Ln, &[q])?
        })
    };
    Ok(add(ps
        .iter()
        .zip(qs)
        .filter(|(p, _)| !p.is_zero())
        .map(term)
        .collect::<Result<Vec<_>>>()?)
        * unit)
}
