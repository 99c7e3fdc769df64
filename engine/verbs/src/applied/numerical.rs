//! Named numerical methods. The method runs as asked, and the digits shown are then certified by
//! other means.

use axiom_algebra::approximate;
use axiom_applied::numerical::{Estimate, Iteration, simpson};
use axiom_core::{Error, Expr, Number, Result, notes};
use axiom_eval::verb::{Reach, Variable};
use axiom_eval::{Call, Report, Value, Verb, form};

const MOST_STRIPS: i64 = 1_000_000;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["newton", "newton_raphson"],
        summary: "The root that Newton's method reaches, with `data.iterations`",
        example: ("newton(x^2 - 2, x, 1)", "1.414213562"),
        forms: &[form!(
            |call,
             f: Value,
             x: Variable,
             x0: Expr,
             #[keyword_only] tolerance: Option<Value>,
             #[keyword_only] max_iterations: Option<Expr>| {
                let method = iteration(call, f, x, tolerance, max_iterations)?;
                root(&method, method.newton(&x0)?)?
            }
        )],
    },
    Verb {
        names: &["bisection", "bisect"],
        summary: "The root that halving a sign change reaches",
        example: ("bisection(cos(x) - x^3, x, 0, 2)", "0.8654740331"),
        forms: &[form!(
            |call,
             f: Value,
             x: Variable,
             a: Expr,
             b: Expr,
             #[keyword_only] tolerance: Option<Value>,
             #[keyword_only] max_iterations: Option<Expr>| {
                let method = iteration(call, f, x, tolerance, max_iterations)?;
                root(&method, method.bisection(&a, &b)?)?
            }
        )],
    },
    Verb {
        names: &["secant"],
        summary: "The root that the secant method reaches",
        example: ("secant(ln(x) + x - 3, x, 2, 3)", "2.207940032"),
        forms: &[form!(
            |call,
             f: Value,
             x: Variable,
             a: Expr,
             b: Expr,
             #[keyword_only] tolerance: Option<Value>,
             #[keyword_only] max_iterations: Option<Expr>| {
                let method = iteration(call, f, x, tolerance, max_iterations)?;
                root(&method, method.secant(&a, &b)?)?
            }
        )],
    },
    Verb {
        names: &["romberg"],
        summary: "A definite integral as a decimal, with Romberg's own value in `data.estimate`",
        example: ("romberg(exp(-x^2), x, 0, 1)", "0.7468241328"),
        forms: &[form!(
            |call,
             f: Value,
             x: Variable,
             a: Expr,
             b: Expr,
             #[keyword_only] tolerance: Option<Value>,
             #[keyword_only] max_iterations: Option<Expr>| romberg(
                &iteration(call, f, x, tolerance, max_iterations)?,
                &a,
                &b
            )?
        )],
    },
    Verb {
        names: &["simpson", "numerical_integration"],
        summary: "The value of Simpson's rule on n strips, by default 1000; an odd n is \
            rounded up",
        example: ("simpson(x^4, x, 0, 2, 2)", "6.666666667"),
        forms: &[form!(|call,
                        f: Value,
                        x: Variable,
                        a: Expr,
                        b: Expr,
                        #[keyword] n: Option<Expr>| {
            let strips = even_strips(call, n)?;
            let (f, x) = function_of_one(call, f, x)?;
            notes::warn(format!(
                "this is the value of Simpson's rule on {strips} strips, which only estimates \
         the integral"
            ));
            Report::new(approximate(&simpson(&f, &x, &a, &b, strips)?, 0)).with("n", strips)
        })],
    },
];

fn function_of_one(call: &mut Call, f: Value, x: Variable) -> Result<(Expr, Expr)> {
    let (f, x) = call.subject(f, Some(x))?;
    call.require_assumed(&x, Reach::Anywhere)?;
    call.require_unconditional(std::slice::from_ref(&x))?;
    let f = f.difference()?;
    if f.symbols() != [x.clone()] {
        return Err(call.wrong(0, &format!("a function of {x} and of no other variable")));
    }
    Ok((f, x))
}

fn iteration(
    call: &mut Call,
    f: Value,
    x: Variable,
    tolerance: Option<Value>,
    max_steps: Option<Expr>,
) -> Result<Iteration> {
    let (function, variable) = function_of_one(call, f, x)?;
    let tolerance = tolerance.map_or(Ok(Number::from(10).pow(-10)), |tolerance| {
        tolerance.rational()
    })?;
    match max_steps.map_or(Some(100), |steps| steps.as_i64()) {
        Some(steps @ 1..) if tolerance >= Number::from(10).pow(-60) => Ok(Iteration {
            function,
            variable,
            tolerance,
            max_steps: steps as u64,
        }),
        _ => Err(Error::bad_argument(
            "the tolerance must be at least 1e-60, and max_iterations a positive integer",
        )),
    }
}

fn even_strips(call: &Call, strips: Option<Expr>) -> Result<i64> {
    match strips.map_or(Some(1000), |strips| strips.as_i64()) {
        Some(strips @ 1..=MOST_STRIPS) => Ok(strips + strips % 2),
        _ => Err(call.wrong(4, &format!("an integer from 1 to {MOST_STRIPS}"))),
    }
}

fn root(method: &Iteration, (estimate, steps): Estimate) -> Result<Report> {
    let estimate = Expr::from(estimate);
    let root = approximate(&method.certified_root(&estimate)?, 0);
    Ok(Report::new(&root)
        .with("root", root)
        .with("iterations", steps as i64)
        .with("estimate", approximate(&estimate, 0)))
}

fn romberg(method: &Iteration, from: &Expr, to: &Expr) -> Result<Report> {
    let range = (method.variable.clone(), Some([from.clone(), to.clone()]));
    let report = Report::new(approximate(
        &axiom_calculus::integral(&method.function, &[range])?,
        0,
    ));
    Ok(match method.romberg(from, to) {
        Ok((estimate, levels)) => report
            .with("estimate", approximate(&estimate.into(), 0))
            .with("iterations", levels as i64),
        Err(error) => {
            notes::warn(format!("{error}; the value comes from another quadrature"));
            report
        }
    })
}
