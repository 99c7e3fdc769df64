//! Named numerical methods. The method runs as asked, and the digits shown are then certified by other means.

use axiom_algebra::{approximate, compare};
use axiom_applied::numerical::{Estimate, Iteration, simpson};
use axiom_core::{Error, Expr, Number, Result, abs, notes};

use super::rational;
use crate::value::{Report, Value};
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["newton", "newton_raphson"],
        "f, x, x0, tolerance=, max_iterations=",
        "The root that Newton's method reaches, with `data.iterations`",
        ("newton(x^2 - 2, x, 1)", "1.414213562"),
        |call| {
            let (start, method) = (call.scalar(2)?, iteration(call)?);
            method
                .newton(&start)
                .and_then(|estimate| root(call, &method, estimate))
        },
    ),
    verb(
        &["bisection", "bisect"],
        "f, x, a, b, tolerance=, max_iterations=",
        "The root that halving a sign change reaches",
        ("bisection(cos(x) - x^3, x, 0, 2)", "0.8654740331"),
        |call| {
            let (a, b, method) = (call.scalar(2)?, call.scalar(3)?, iteration(call)?);
            method
                .bisection(&a, &b)
                .and_then(|estimate| root(call, &method, estimate))
        },
    ),
    verb(
        &["secant"],
        "f, x, a, b, tolerance=, max_iterations=",
        "The root that the secant method reaches",
        ("secant(ln(x) + x - 3, x, 2, 3)", "2.207940032"),
        |call| {
            let (a, b, method) = (call.scalar(2)?, call.scalar(3)?, iteration(call)?);
            method
                .secant(&a, &b)
                .and_then(|estimate| root(call, &method, estimate))
        },
    ),
    verb(
        &["romberg"],
        "f, x, a, b, tolerance=, max_iterations=",
        "A definite integral as a decimal, with Romberg's own value in `data.estimate`",
        ("romberg(exp(-x^2), x, 0, 1)", "0.7468241328"),
        |call| {
            let (a, b, method) = (call.scalar(2)?, call.scalar(3)?, iteration(call)?);
            let integral = call.evaluator.call_verb(
                "nintegrate",
                [&method.function, &method.variable, &a, &b]
                    .map(Value::from)
                    .into(),
            )?;
            let report = Report::new(integral.plain());
            Ok(match method.romberg(&a, &b) {
                Ok((estimate, levels)) => report
                    .with("estimate", approximate(&estimate.into(), 0))
                    .with("iterations", levels as i64),
                Err(error) => {
                    notes::warn(format!("{error}; the value comes from another quadrature"));
                    report
                }
            }
            .into())
        },
    ),
    verb(
        &["simpson", "numerical_integration"],
        "f, x, a, b, n?, n=",
        "The value of Simpson's rule on n strips, by default 1000; an odd n is rounded up",
        ("simpson(x^4, x, 0, 2, 2)", "6.666666667"),
        |call| {
            let strips = call
                .optional("n", 4)?
                .map_or(Some(1000), |strips| strips.as_i64())
                .filter(|strips| (1..=1_000_000).contains(strips));
            let strips = strips
                .map(|strips| strips + strips % 2)
                .ok_or_else(|| call.wrong(4, "an integer from 1 to 1000000"))?;
            let (a, b, method) = (call.scalar(2)?, call.scalar(3)?, iteration(call)?);
            notes::warn(format!(
                "this is the value of Simpson's rule on {strips} strips, which only estimates the integral"
            ));
            Ok(Report::new(approximate(
                &simpson(&method.function, &method.variable, &a, &b, strips)?,
                0,
            ))
            .with("n", strips)
            .into())
        },
    ),
];

fn iteration(call: &mut Call) -> Result<Iteration> {
    let (value, variable) = call.subject(Some(call.node(1)?))?;
    let function = match value.condition().ok().and_then(Expr::as_call) {
        Some((axiom_core::Func::Equal, [left, right])) => left - right,
        _ => value.scalar()?.clone(),
    };
    if function.symbols() != [variable.clone()] {
        return Err(call.wrong(
            0,
            &format!("a function of {variable} and of no other variable"),
        ));
    }
    let tolerance = call
        .optional("tolerance", usize::MAX)?
        .map_or(Ok(Number::from(10).pow(-10)), |tolerance| {
            rational(&tolerance.into())
        })?;
    let max_steps = call
        .optional("max_iterations", usize::MAX)?
        .map_or(Some(100), |steps| steps.as_i64())
        .filter(|steps| *steps > 0 && tolerance >= Number::from(10).pow(-60));
    let max_steps = max_steps.ok_or_else(|| {
        Error::bad_argument(
            "the tolerance must be at least 1e-60, and max_iterations a positive integer",
        )
    })? as u64;
    Ok(Iteration {
        function,
        variable,
        tolerance,
        max_steps,
    })
}

/// An iteration can also stall, or close in on a pole. Only a root that is proved to lie beside its end is returned.
fn root(call: &mut Call, method: &Iteration, (estimate, steps): Estimate) -> Result<Value> {
    let estimate = Expr::from(estimate);
    let found = call.evaluator.call_verb(
        "fsolve",
        [&method.function, &method.variable, &estimate]
            .map(Value::from)
            .into(),
    );
    let is_near = |root: &Expr| {
        compare(&abs(root - &estimate), &(&method.tolerance * 100).into())
            .is_some_and(|order| order.is_lt())
    };
    let root = found
        .ok()
        .and_then(|found| found.scalar().ok().cloned())
        .filter(is_near);
    let root = root.ok_or_else(|| {
        Error::unsolved("the method stopped at a point that could not be shown to be a root")
    })?;
    Ok(Report::new(&root)
        .with("root", root)
        .with("iterations", steps as i64)
        .with("estimate", approximate(&estimate, 0))
        .into())
}
