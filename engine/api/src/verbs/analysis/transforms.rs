//! The Laplace, Fourier and z transforms.

use axiom_calculus::transforms;
use axiom_core::{Expr, Result, abs};

use crate::value::{Report, Value};
use crate::verbs::{Call, Verb, verb};

pub const VERBS: &[Verb] = &[
    verb(
        &["laplace", "laplace_transform", "LaplaceTransform"],
        "f, t?, s?, noconds=",
        "The Laplace transform, for large s; without s the variable is reused",
        ("laplace(t*exp(-3*t), t, s)", "1/(s + 3)^2"),
        |call| transform(call, transforms::laplace),
    ),
    verb(
        &[
            "ilaplace",
            "invlaplace",
            "inverse_laplace",
            "inverse_laplace_transform",
            "InverseLaplaceTransform",
        ],
        "F, s?, t?",
        "The inverse Laplace transform, for t > 0",
        ("ilaplace(exp(-2*s)/s, s, t)", "Heaviside(t - 2)"),
        |call| transform(call, transforms::inverse_laplace),
    ),
    verb(
        &["fourier"],
        "f, x, s | values...",
        "The Fourier transform with kernel exp(-i*s*x); of numbers, the same as fft",
        ("fourier(exp(-abs(x)), x, s)", "2/(s^2 + 1)"),
        |call| match call.arguments[..] {
            [_, variable, _] | [_, variable] if super::is_variable(variable) => {
                transform(call, transforms::fourier_transform)
            }
            _ => discrete(call, false),
        },
    ),
    verb(
        &["fourier_an"],
        "f, x, period, n, start?",
        "The Fourier cosine coefficient over one period from start (default 0); for n = 0, the mean",
        ("fourier_an(x^2, x, 2*pi, 3, -pi)", "-4/9"),
        |call| coefficient(call, false),
    ),
    verb(
        &["fourier_bn"],
        "f, x, period, n, start?",
        "The Fourier sine coefficient over one period from start (default 0)",
        ("fourier_bn(x, x, 2*pi, 4, -pi)", "-1/2"),
        |call| coefficient(call, true),
    ),
    verb(
        &["fft", "dft"],
        "values...",
        "The discrete Fourier transform, with kernel exp(-2*pi*i*j*k/n); data.magnitudes holds the moduli",
        ("fft(1, 0, 2, 0)", "[3, -1, 3, -1]"),
        |call| discrete(call, false),
    ),
    verb(
        &["ifft", "idft"],
        "values...",
        "The inverse discrete Fourier transform, with its factor 1/n",
        ("ifft([3, -1, 3, -1])", "[1, 0, 2, 0]"),
        |call| discrete(call, true),
    ),
    verb(
        &["ztrans", "ZTransform"],
        "f, n?, z?",
        "The one-sided z-transform",
        ("ztrans(3^n, n, z)", "z/(z - 3)"),
        |call| transform(call, transforms::z_transform),
    ),
    verb(
        &["invztrans", "InverseZTransform"],
        "F, z?, n?",
        "The sequence, from n = 0, whose z-transform is the rational function F",
        ("invztrans(z/(z - 3), z, n)", "3^n"),
        |call| transform(call, transforms::inverse_z_transform),
    ),
];

fn transform(call: &mut Call, method: fn(&Expr, &Expr, &Expr) -> Result<Expr>) -> Result<Value> {
    call.evaluator.allows_unknown_functions = true;
    let (subject, from) = call.subject(call.arguments.get(1).copied())?;
    let to = if call.count() > 2 {
        call.scalar(2)?
    } else {
        from.clone()
    };
    subject.try_map(&mut |expr| {
        if to.as_symbol().is_some() && (to == from || expr.is_free_of(&to)) {
            return method(Value::from(expr).scalar()?, &from, &to);
        }
        Err(call.wrong(2, "a variable that the function does not already hold"))
    })
}

fn coefficient(call: &mut Call, is_sine: bool) -> Result<Value> {
    let (subject, x) = call.subject(Some(call.node(1)?))?;
    let start = if call.count() > 4 {
        call.scalar(4)?
    } else {
        Expr::zero()
    };
    Ok(transforms::fourier_coefficient(
        subject.scalar()?,
        &x,
        &call.scalar(2)?,
        &call.scalar(3)?,
        &start,
        is_sine,
    )?
    .into())
}

fn discrete(call: &mut Call, is_inverse: bool) -> Result<Value> {
    let values = transforms::discrete_fourier(&Value::from(call.spread()?).scalars()?, is_inverse)?;
    let magnitudes: Vec<Expr> = values.iter().map(abs).collect();
    Ok(Report::new(values).with("magnitudes", magnitudes).into())
}
