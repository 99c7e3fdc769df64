//! The Laplace, Fourier and z transforms.

use axiom_calculus::transforms::{self, fourier_coefficient};
use axiom_core::{Code, Error, Expr, Result, notes};
use axiom_eval::verb::{Argument, Binding, Given, Reach, Spread, Variable, WithUnknowns};
use axiom_eval::{Call, Domain, Evaluator, Report, Value, Verb, form};
use axiom_grammar::Node;
use axiom_series::Side;

/// Up to this length, each entry of a discrete Fourier transform is an exact sum.
const LONGEST_BY_SUMS: usize = 64;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["laplace", "laplace_transform", "LaplaceTransform"],
        summary: "The Laplace transform, for large s; without s the variable is reused",
        example: ("laplace(t*exp(-3*t), t, s)", "1/(s + 3)^2"),
        forms: &[form!(|call,
                        f: WithUnknowns,
                        t: Option<Variable>,
                        s: Option<Expr>,
                        #[keyword_only(noconds)] _shape_only: Option<
            bool,
        >| transform(
            call,
            transforms::laplace,
            Support::Future,
            f,
            t,
            s
        )?)],
    },
    Verb {
        names: &[
            "ilaplace",
            "invlaplace",
            "inverse_laplace",
            "inverse_laplace_transform",
            "InverseLaplaceTransform",
        ],
        summary: "The inverse Laplace transform, for t > 0",
        example: ("ilaplace(exp(-2*s)/s, s, t)", "Heaviside(t - 2)"),
        forms: &[form!(|call,
                        f: WithUnknowns,
                        s: Option<Variable>,
                        t: Option<Expr>| {
            transform(call, transforms::inverse_laplace, Support::Far, f, s, t)?
        })],
    },
    Verb {
        names: &["fourier"],
        summary: "The Fourier transform with kernel exp(-i*s*x); of numbers, the same as fft",
        example: ("fourier(exp(-abs(x)), x, s)", "2/(s^2 + 1)"),
        forms: &[
            form!(
                |call, f: WithUnknowns, x: NoConstant, s: Option<Expr>| transform(
                    call,
                    transforms::fourier_transform,
                    Support::Line,
                    f,
                    Some(x.0),
                    s
                )?
            ),
            form!(|call, values: Spread| discrete(call, &values, false)?),
        ],
    },
    Verb {
        names: &["fourier_transform", "inverse_fourier_transform"],
        summary: "The Fourier transform with SymPy's kernel exp(-2*pi*i*k*x), or its inverse",
        example: ("fourier_transform(exp(-pi*x^2), x, k)", "exp(-pi*k^2)"),
        forms: &[form!(|call, f: WithUnknowns, x: Variable, k: Expr| {
            // The name folds onto Wolfram's, which has another kernel.
            if !call.name.contains('_') {
                return Err(Error::new(
                    Code::UnknownName,
                    format!("unknown function `{}`", call.name),
                )
                .with_hint(
                    "write fourier_transform or fourier, or Wolfram's name with square brackets",
                ));
            }
            let method = if call.name.to_lowercase().starts_with('i') {
                in_cycles::<{ -1 }>
            } else {
                in_cycles::<1>
            };
            transform(call, method, Support::Line, f, Some(x), Some(k))?
        })],
    },
    Verb {
        names: &["fourier_an"],
        summary: "The Fourier cosine coefficient over one period from start (default 0); for \
            n = 0, the mean",
        example: ("fourier_an(x^2, x, 2*pi, 3, -pi)", "-4/9"),
        forms: &[form!(|call,
                        f: Value,
                        x: Variable,
                        period: Expr,
                        n: Expr,
                        start: Option<Expr>| {
            let (f, x, start) = over_period(call, f, x, &period, start)?;
            fourier_coefficient(f.scalar()?, &x, &period, &n, &start, false)?
        })],
    },
    Verb {
        names: &["fourier_bn"],
        summary: "The Fourier sine coefficient over one period from start (default 0)",
        example: ("fourier_bn(x, x, 2*pi, 4, -pi)", "-1/2"),
        forms: &[form!(|call,
                        f: Value,
                        x: Variable,
                        period: Expr,
                        n: Expr,
                        start: Option<Expr>| {
            let (f, x, start) = over_period(call, f, x, &period, start)?;
            fourier_coefficient(f.scalar()?, &x, &period, &n, &start, true)?
        })],
    },
    Verb {
        names: &["fft", "dft"],
        summary: "The discrete Fourier transform, with kernel exp(-2*pi*i*j*k/n); \
            data.magnitudes holds the moduli",
        example: ("fft(1, 0, 2, 0)", "[3, -1, 3, -1]"),
        forms: &[form!(|call, values: Spread| discrete(
            call, &values, false
        )?)],
    },
    Verb {
        names: &["ifft", "idft"],
        summary: "The inverse discrete Fourier transform, with its factor 1/n",
        example: ("ifft([3, -1, 3, -1])", "[1, 0, 2, 0]"),
        forms: &[form!(|call, values: Spread| discrete(call, &values, true)?)],
    },
    Verb {
        names: &["ztrans", "ZTransform"],
        summary: "The one-sided z-transform",
        example: ("ztrans(3^n, n, z)", "z/(z - 3)"),
        forms: &[form!(|call,
                        f: WithUnknowns,
                        n: Option<Variable>,
                        z: Option<Expr>| {
            transform(call, transforms::z_transform, Support::Naturals, f, n, z)?
        })],
    },
    Verb {
        names: &["invztrans", "iztrans", "InverseZTransform"],
        summary: "The sequence, from n = 0, whose z-transform is the rational function F",
        example: ("invztrans(z/(z - 3), z, n)", "3^n"),
        forms: &[form!(|call,
                        f: WithUnknowns,
                        z: Option<Variable>,
                        n: Option<Expr>| {
            transform(call, transforms::inverse_z_transform, Support::Far, f, z, n)?
        })],
    },
];

/// The subject of a Fourier coefficient, its variable, and the start of the period.
fn over_period(
    call: &mut Call,
    f: Value,
    x: Variable,
    period: &Expr,
    start: Option<Expr>,
) -> Result<(Value, Expr, Expr)> {
    let (f, x) = call.subject(f, Some(x))?;
    let start = start.unwrap_or_else(Expr::zero);
    call.use_up(&x);
    call.require_almost_everywhere(&x, &start, &(&start + period))?;
    Ok((f, x, start))
}

/// A variable that cannot be a constant such as `pi`, which would be one of several values.
struct NoConstant(Variable);

impl<'a> Argument<'a> for NoConstant {
    const BINDS: Binding = Binding::One;

    fn fits(_: &Evaluator, node: &Node) -> bool {
        super::is_variable(node)
    }

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Variable::read(call, given).map(Self)
    }
}

/// The values of its variable at which a transform uses the function.
enum Support {
    Future,
    Line,
    Naturals,
    /// All that are large enough.
    Far,
}

fn transform(
    call: &mut Call,
    method: fn(&Expr, &Expr, &Expr) -> Result<Expr>,
    support: Support,
    f: WithUnknowns,
    from: Option<Variable>,
    to: Option<Expr>,
) -> Result<Value> {
    let (subject, from) = call.subject(f.0, from)?;
    let (zero, infinity) = (Expr::zero(), Expr::infinity());
    match support {
        Support::Future => {
            // An impulse at 0 counts.
            call.require_assumed(&from, Reach::FromZero)?;
            call.require_almost_everywhere(&from, &zero, &infinity)?;
        }
        Support::Line => call.require_almost_everywhere(&from, &-&infinity, &infinity)?,
        Support::Naturals => {
            call.require_assumed(&from, Reach::IntegersFrom(&zero))?;
            call.require_at_integers(&from, &zero, &infinity)?;
        }
        Support::Far => call.require_near(&from, &infinity, Side::Both)?,
    }

    let to = to.unwrap_or_else(|| from.clone());
    subject.without_readings()?.try_map(&mut |expr| {
        if to.as_symbol().is_none() || to != from && expr.contains(&to) {
            return Err(call.wrong(2, "a variable that the function does not already hold"));
        }
        method(Value::from(expr).scalar()?, &from, &to)
    })
}

/// The transform with the kernel `exp(-SIGN*2*pi*i*k*x)`.
fn in_cycles<const SIGN: i64>(f: &Expr, x: &Expr, k: &Expr) -> Result<Expr> {
    let found = notes::guarded(|| transforms::fourier_transform(f, x, k));
    let angular = [(k.clone(), Expr::pi() * k * (2 * SIGN))];
    found
        .when
        .iter()
        .for_each(|condition| notes::condition(condition.at(&angular)));
    Ok(axiom_algebra::simplify(&found.value?.subs_all(&angular)))
}

fn discrete(call: &Call, values: &Spread, is_inverse: bool) -> Result<Report> {
    let values = values.scalars()?;
    let is_long = values.len() > LONGEST_BY_SUMS
        && values.iter().all(Expr::is_constant)
        && call.options().domain != Domain::Exact;
    let values = is_long
        .then(|| notes::tentatively(|| axiom_matrices::long_fourier(&values, is_inverse)))
        .flatten()
        .map_or_else(|| transforms::discrete_fourier(&values, is_inverse), Ok)?;
    let magnitudes: Vec<Expr> = values.iter().map(axiom_core::abs).collect();
    Ok(Report::new(values).with("magnitudes", magnitudes))
}
