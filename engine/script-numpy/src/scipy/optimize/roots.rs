//! The functions that find roots.

use axiom_script::{Args, Exception, ExceptionKind, Native, Result, Value, Vm};

use super::bracketing::{Method, bisect, brent, not_converged};
use super::powell_hybrid::{self, Ending};
use super::{of_length, require_size};
use crate::argument::Arguments;
use crate::array::{Array, Dtype, Number, float};
use crate::linalg::withheld;
use crate::scipy::record::Record;
use crate::scipy::{Callback, Vector, array_of, read_vector, text_or};

const BRACKETED: &str = "f, a, b, args?, xtol?, rtol?, maxiter?";

pub static FUNCTIONS: &[Native] = &[
    Native::function(
        "fsolve",
        "func, x0, args?, *, full_output?, xtol?, maxfev?",
        system_as_tuple,
    ),
    Native::function("brentq", BRACKETED, |vm, args| bracketed(vm, args, brent)),
    Native::function("bisect", BRACKETED, |vm, args| bracketed(vm, args, bisect)),
    Native::function(
        "newton",
        "func, x0, fprime?, args?, tol?, maxiter?, *, x1?",
        open,
    ),
    Native::function("root", "fun, x0, args?, method?, *, tol?", |vm, args| {
        if text_or(vm, args.get(3), "hybr")? != "hybr" {
            return Err(Exception::unsupported(
                "`root` with another method than `hybr`",
            ));
        }
        let (x, value, ending) = system(vm, args, "tol")?;
        let success = (ending == Ending::Converged).into();
        let fields = [
            ("x", x),
            ("fun", value),
            ("success", success),
            ("status", (ending as i64).into()),
        ];
        Ok(Record::new("OptimizeResult", fields)
            .with("message", message(ending))
            .into())
    }),
    Native::function(
        "root_scalar",
        "f, args?, method?, bracket?, fprime?, *, x0?, x1?, xtol?, rtol?, maxiter?",
        scalar,
    ),
];

fn system(vm: &mut Vm, args: Args, tolerance: &str) -> Result<(Value, Value, Ending)> {
    let (function, start) = (
        Callback::new(&args[0], args.get(2)),
        read_vector(vm, &args[1])?,
    );
    require_size(&start)?;
    let (size, tolerance) = (
        start.len(),
        vm.real_or(args.keyword(tolerance), 1.49012e-8)?,
    );
    let max_calls = match vm.real_or(args.keyword("maxfev"), 0.0)? as usize {
        0 => 200 * (size + 1),
        given => given,
    };
    let mut f = |x: &Vector| of_length(function.vector(vm, &[array_of(x)])?, size);
    let (x, value, ending) = powell_hybrid::solve(&mut f, start, tolerance, max_calls)?;
    Ok((array_of(&x), array_of(&value), ending))
}

fn message(ending: Ending) -> Value {
    match ending {
        Ending::Converged => "The solution converged.".into(),
        _ => withheld("the message of a solver that failed"),
    }
}

fn system_as_tuple(vm: &mut Vm, args: Args) -> Result<Value> {
    let (x, value, ending) = system(vm, args, "xtol")?;
    if vm.flag(args.keyword("full_output"), false)? {
        let details = Record::new("infodict", [("fvec", value)]);
        return Ok(Value::tuple([
            x,
            details.into(),
            (ending as i64).into(),
            message(ending),
        ]));
    }
    if ending != Ending::Converged {
        vm.warn("RuntimeWarning: `fsolve` did not converge, so what it returned may be no root");
    }
    Ok(x)
}

fn bracketed(vm: &mut Vm, args: Args, method: Method) -> Result<Value> {
    let (function, a, b) = (
        Callback::new(&args[0], args.optional(3)),
        vm.real(&args[1])?,
        vm.real(&args[2])?,
    );
    let (absolute, relative) = (
        vm.real_or(args.get(4), 2e-12)?,
        vm.real_or(args.get(5), 4.0 * f64::EPSILON)?,
    );
    if absolute <= 0.0 || relative < 4.0 * f64::EPSILON {
        return Err(Exception::value_error("xtol or rtol too small"));
    }
    let iterations = vm.real_or(args.get(6), 100.0)? as usize;
    method(
        &mut |x| function.number(vm, &[x.into()]),
        a,
        b,
        absolute,
        relative,
        iterations,
    )
    .map(Value::from)
}

/// Newton's method, or the secant method if there is no derivative.
fn open(vm: &mut Vm, args: Args) -> Result<Value> {
    let start = Number::of(&args[1]).filter(|start| start.dtype() != Dtype::Complex);
    let start = start
        .ok_or_else(|| Exception::unsupported("`newton` from anything but a real number"))?
        .real();
    let (tolerance, iterations) = (
        vm.real_or(args.get(4), 1.48e-8)?,
        vm.real_or(args.get(5), 50.0)? as usize,
    );
    let function = Callback::new(&args[0], args.optional(3));
    let Some(derivative) = args
        .optional(2)
        .map(|derivative| Callback::new(derivative, args.optional(3)))
    else {
        let near = start * (1.0 + 1e-4);
        let near = vm.real_or(
            args.keyword("x1"),
            near + if near >= 0.0 { 1e-4 } else { -1e-4 },
        )?;
        return secant(
            &mut |x| function.number(vm, &[float(x)]),
            [start, near],
            tolerance,
            iterations,
        )
        .map(float);
    };

    let mut x = start;
    for _ in 0..iterations {
        let value = function.number(vm, &[float(x)])?;
        let step = match value {
            0.0 => 0.0,
            _ => match derivative.number(vm, &[float(x)])? {
                0.0 => {
                    return Err(Exception::new(
                        ExceptionKind::RuntimeError,
                        "Derivative was zero.",
                    ));
                }
                slope => value / slope,
            },
        };
        let before = x;
        x -= step;
        if (x - before).abs() <= tolerance {
            return Ok(float(x));
        }
    }
    Err(not_converged(iterations))
}

fn secant(f: super::Curve, starts: [f64; 2], tolerance: f64, iterations: usize) -> Result<f64> {
    let mut points = [(starts[0], f(starts[0])?), (starts[1], f(starts[1])?)];
    if points[1].1.abs() < points[0].1.abs() {
        points.reverse();
    }
    for _ in 0..iterations {
        let [older, newer] = points;
        if older.1 == newer.1 {
            return Err(not_converged(iterations));
        }
        let (high, low) = if newer.1.abs() > older.1.abs() {
            (newer, older)
        } else {
            (older, newer)
        };
        let x = (-low.1 / high.1 * high.0 + low.0) / (1.0 - low.1 / high.1);
        if (x - newer.0).abs() <= tolerance {
            return Ok(x);
        }
        points = [newer, (x, f(x)?)];
    }
    Err(not_converged(iterations))
}

/// `root_scalar` chooses a method by what it is given.
fn scalar(vm: &mut Vm, args: Args) -> Result<Value> {
    let given = |value: Option<&Value>| Value::from(value.cloned());
    let [start, second, absolute, relative, iterations] =
        ["x0", "x1", "xtol", "rtol", "maxiter"].map(|name| given(args.keyword(name)));
    let (function, extra, derivative) = (args[0].clone(), given(args.get(1)), given(args.get(4)));
    let default = match (args.optional(3), derivative.is_none()) {
        (Some(_), _) => "brentq",
        (None, true) if !second.is_none() => "secant",
        (None, _) => "newton",
    };

    let root = match (text_or(vm, args.get(2), default)?, args.optional(3)) {
        (name @ ("brentq" | "bisect"), Some(bracket)) => {
            let ends = Array::read_vector(vm, bracket)?;
            let (a, b) = (ends.first().copied().into(), ends.get(1).copied().into());
            let method = if name == "bisect" { bisect } else { brent };
            bracketed(
                vm,
                Args::new(&[function, a, b, extra, absolute, relative, iterations]),
                method,
            )
        }
        (name @ ("newton" | "secant"), _) if relative.is_none() => {
            let derivative = match (name, derivative) {
                ("secant", _) => Value::None,
                (_, Value::None) => {
                    Value::method(function.clone(), Value::Native(&FORWARD_DIFFERENCE))
                }
                (_, derivative) => derivative,
            };
            let (values, keywords) = (
                [function, start, derivative, extra, absolute, iterations],
                [("x1".into(), second)],
            );
            open(vm, Args::new(&values).with_keywords(&keywords))
        }
        (name, _) => {
            return Err(Exception::unsupported(format!(
                "this `root_scalar` by `{name}`"
            )));
        }
    };

    // SciPy would not raise here, but give its last iterate.
    let root = root.map_err(|error| match error.is(ExceptionKind::RuntimeError) {
        true => Exception::unsupported("a `root_scalar` that does not converge"),
        false => error,
    })?;
    Ok(Record::new(
        "RootResults",
        [
            ("root", root),
            ("converged", true.into()),
            ("flag", "converged".into()),
        ],
    )
    .into())
}

static FORWARD_DIFFERENCE: Native = Native::function("fprime", "f, x, *args", |vm, args| {
    let (function, x) = (
        Callback::new(&args[0], Some(&Value::tuple(args.rest(2)))),
        vm.real(&args[1])?,
    );
    let near = x + super::STEP * x.abs().max(1.0) * if x >= 0.0 { 1.0 } else { -1.0 };
    Ok(
        ((function.number(vm, &[float(near)])? - function.number(vm, &[float(x)])?) / (near - x))
            .into(),
    )
});
