//! Everyday functions that are written in terms of the function table.

use axiom_core::{Expr, Func, Number, Result, pow};

use super::{Call, Verb};
use crate::value::Value;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["sqrt"],
        parameters: "x",
        summary: "The principal square root",
        example: ("sqrt(-8)", "2*sqrt(2)*i"),
        run: |call| each(call, |call, x| call.evaluator.scalar_power(x, &Number::HALF.into())),
    },
    Verb {
        names: &["cbrt"],
        parameters: "x",
        summary: "The real cube root",
        example: ("cbrt(-27)", "-3"),
        run: |call| each(call, |call, x| call.evaluator.apply(Func::Surd, &[x.clone(), 3.into()])),
    },
    Verb {
        names: &["exp"],
        parameters: "x",
        summary: "The exponential function",
        example: ("exp(i*pi)", "-1"),
        run: |call| each(call, |call, x| call.evaluator.scalar_power(&Expr::e(), x)),
    },
    Verb {
        names: &["log", "logb"],
        parameters: "x, base?",
        summary: "The logarithm, natural unless a base is given",
        example: ("log(243, 3)", "5"),
        run: |call| {
            let base = if call.count() > 1 { call.scalar(1)? } else { Expr::e() };
            each(call, |call, x| logarithm(call, x, &base))
        },
    },
    Verb {
        names: &["log2"],
        parameters: "x",
        summary: "The logarithm to base 2",
        example: ("log2(512)", "9"),
        run: |call| each(call, |call, x| logarithm(call, x, &2.into())),
    },
    Verb {
        names: &["log10"],
        parameters: "x",
        summary: "The logarithm to base 10",
        example: ("log10(0.001)", "-3"),
        run: |call| each(call, |call, x| logarithm(call, x, &10.into())),
    },
    Verb {
        names: &["round"],
        parameters: "x, places?",
        summary: "Rounds, halves away from zero; the result is exact",
        example: ("round(2.675, 2)", "67/25"),
        run: round,
    },
    Verb {
        names: &["frac"],
        parameters: "x",
        summary: "The fractional part, x - floor(x)",
        example: ("frac(23/5)", "3/5"),
        run: |call| each(call, |call, x| Ok(x - call.evaluator.apply(Func::Floor, std::slice::from_ref(x))?)),
    },
    Verb {
        names: &["floor_divide"],
        parameters: "a, b",
        summary: "The floor of a quotient, also written a // b",
        example: ("-17 // 5", "-4"),
        run: |call| {
            let (dividend, divisor) = (call.scalar(0)?, call.scalar(1)?);
            let quotient = dividend * call.evaluator.scalar_power(&divisor, &(-1).into())?;
            Ok(call.evaluator.apply(Func::Floor, &[quotient])?.into())
        },
    },
    Verb {
        names: &["min"],
        parameters: "x, more...",
        summary: "The least of the arguments, or of a list",
        example: ("min(3, pi, e)", "e"),
        run: |call| extreme(call, Func::Min),
    },
    Verb {
        names: &["max"],
        parameters: "x, more...",
        summary: "The greatest of the arguments, or of a list",
        example: ("max([3, pi, e])", "pi"),
        run: |call| extreme(call, Func::Max),
    },
];

/// Applies `function` to the first argument, or to each item if that is a list.
fn each(call: &mut Call, mut function: impl FnMut(&mut Call, &Expr) -> Result<Expr>) -> Result<Value> {
    match call.value(0)? {
        list @ Value::List(_) if !crate::render::is_matrix(&list) => {
            list.try_map(&mut |item| function(call, Value::from(item).scalar()?))
        }
        other => Ok(function(call, other.scalar()?)?.into()),
    }
}

fn logarithm(call: &mut Call, x: &Expr, base: &Expr) -> Result<Expr> {
    let [top, bottom] = [x, base].map(|value| call.evaluator.apply(Func::Ln, std::slice::from_ref(value)));
    Ok(top? * call.evaluator.scalar_power(&bottom?, &(-1).into())?)
}

fn round(call: &mut Call) -> Result<Value> {
    let scale = if call.count() > 1 { pow(10, call.integer(1)?) } else { Expr::one() };
    each(call, |call, x| {
        let x = axiom_algebra::exact(x);
        let size = call.evaluator.apply(Func::Abs, std::slice::from_ref(&x))?;
        let rounded = call.evaluator.apply(Func::Floor, &[size * &scale + Expr::ratio(1, 2)])?;
        Ok(call.evaluator.apply(Func::Sign, &[x])? * rounded / &scale)
    })
}

fn extreme(call: &mut Call, function: Func) -> Result<Value> {
    let items = Value::from(call.spread()?).scalars()?;
    if items.is_empty() {
        return Err(call.wrong(0, "a list that is not empty"));
    }
    Ok(call.evaluator.apply(function, &items)?.into())
}
