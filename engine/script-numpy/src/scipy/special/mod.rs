//! `scipy.special`. The functions that no C library has come from the engine's enclosures.

pub mod incomplete;

use std::f64::consts::{PI, SQRT_2};

use axiom_core::{Expr, Func, call};
use axiom_script::{Args, BinaryOp, Exception, Module, Native, Result, Value, Vm};
use axiom_script_std::gaussian;

use self::incomplete::first_double;
use super::exact;
use crate::argument::Arguments;
use crate::array::{Array, Number, float, reserve};

/// A row for a real function, which broadcasts. The second form may refuse.
macro_rules! real {
    ($name:literal, |$($x:ident),*| $body:expr) => {
        real!($name, try |$($x),*| Ok($body))
    };
    ($name:literal, try |$($x:ident),*| $body:expr) => {
        Native::function($name, stringify!($($x),*), |vm, args| {
            Array::map_floats(vm, &args.rest(0).iter().collect::<Vec<_>>(), |values| match *values {
                [$($x),*] if values.iter().all(|value| !value.is_nan()) => $body,
                _ => Ok(f64::NAN),
            })
        })
    };
}

pub static MODULE: Module = Module {
    name: "scipy.special",
    members: &[COUNTING, GAMMA, BESSEL, POLYNOMIALS, OTHERS],
};

static COUNTING: &[Native] = &[
    Native::function("comb", "N, k, *, exact?, repetition?", |vm, args| {
        let mut pool = args[0].clone();
        if vm.flag(args.keyword("repetition"), false)? && vm.truth(&args[1])? {
            let sum = vm.binary(BinaryOp::Add, &pool, &args[1])?;
            pool = vm.binary(BinaryOp::Subtract, &sum, &1.into())?;
        }
        count(vm, "comb", &[&pool, &args[1]], args.keyword("exact"), |x| {
            binomial(x[0], x[1])
        })
    }),
    Native::function("perm", "N, k, exact?", |vm, args| {
        count(vm, "perm", &[&args[0], &args[1]], args.get(2), |x| {
            binomial(x[0], x[1]) * gamma(x[1] + 1.0)
        })
    }),
    Native::function("factorial", "n, exact?", |vm, args| {
        count(vm, "factorial", &[&args[0]], args.get(1), |x| {
            gamma(x[0] + 1.0)
        })
    }),
    real!("binom", |x, y| if x < 0.0 && x.fract() == 0.0 {
        f64::NAN
    } else {
        binomial(x, y)
    }),
];

static GAMMA: &[Native] = &[
    real!("gamma", |z| gamma(z)),
    real!("gammaln", |x| libm::lgamma(x)),
    real!("beta", try |a, b| log_beta(a, b).map(|log| match a + b {
        ..170.0 => gamma(a) / gamma(a + b) * gamma(b),
        _ => log.exp(),
    })),
    real!("betaln", try |a, b| log_beta(a, b)),
    real!("gammainc", |a, x| incomplete::gamma(a, x).lower),
    real!("gammaincc", |a, x| incomplete::gamma(a, x).upper),
    real!("betainc", |a, b, x| incomplete::beta(a, b, x, 1.0 - x)
        .lower),
    real!("digamma", try |z| engine(Func::Digamma, &[z])),
    real!("psi", try |z| engine(Func::Digamma, &[z])),
    Native::function("polygamma", "n, x", |vm, args| {
        let values = Array::map_floats(vm, &[&args[0], &args[1]], |given| {
            engine(Func::Polygamma, given)
        })?;
        Array::read(vm, &values).map(Value::from)
    }),
    Native::function("zeta", "x, q?", |vm, args| {
        Array::map_floats(
            vm,
            &[&args[0], args.optional(1).unwrap_or(&Value::Int(1))],
            |given| match *given {
                [1.0, 1.0] => Ok(f64::INFINITY),
                [x, 1.0] if x > 1.0 || args.optional(1).is_none() => engine(Func::Zeta, &[x]),
                _ => Err(Exception::unsupported("Hurwitz's `zeta`")),
            },
        )
    }),
    real!("erf", |z| libm::erf(z)),
    real!("erfc", |x| libm::erfc(x)),
    real!("erfi", try |z| engine(Func::Erfi, &[z])),
    real!("erfinv", |y| gaussian::inverse_erf(y)),
    real!("erfcinv", |y| 0.0 - gaussian::quantile(y / 2.0) / SQRT_2),
    real!("ndtr", |x| gaussian::cumulative(x)),
    real!("ndtri", |y| gaussian::quantile(y)),
];

static BESSEL: &[Native] = &[
    real!("j0", |x| libm::j0(x)),
    real!("j1", |x| libm::j1(x)),
    real!("y0", |x| libm::y0(x)),
    real!("y1", |x| libm::y1(x)),
    real!("jv", try |v, z| bessel(Func::BesselJ, libm::jn, v, z)),
    real!("jn", try |v, z| bessel(Func::BesselJ, libm::jn, v, z)),
    real!("yv", try |v, z| bessel(Func::BesselY, libm::yn, v, z)),
    real!("spherical_jn", try |n, z| match (n, z) {
        (0.0.., 0.0) => Ok(f64::from(n < 1.0)),
        (0.0.., 0.0..) if n.fract() == 0.0 => {
            Ok(engine(Func::BesselJ, &[n + 0.5, z])? * (PI / (2.0 * z)).sqrt())
        }
        _ => Err(Exception::unsupported("`spherical_jn` of these arguments")),
    }),
    real!("iv", try |v, z| engine(Func::BesselI, &[v, z])),
    real!("kv", try |v, z| engine(Func::BesselK, &[v, z])),
    real!("i0", try |x| engine(Func::BesselI, &[0.0, x])),
    real!("i1", try |x| engine(Func::BesselI, &[1.0, x])),
    real!("k0", try |x| engine(Func::BesselK, &[0.0, x])),
    real!("k1", try |x| engine(Func::BesselK, &[1.0, x])),
    Native::function("jn_zeros", "n, nt", bessel_zeros),
    Native::function("airy", "z", |vm, args| {
        several(
            vm,
            args,
            &[
                Func::AiryAi,
                Func::AiryAiPrime,
                Func::AiryBi,
                Func::AiryBiPrime,
            ],
        )
    }),
];

static POLYNOMIALS: &[Native] = &[
    real!("eval_legendre", try |n, x| recurrence(n, |k| [(2.0 * k + 1.0) * x, k, k + 1.0])),
    real!("eval_hermite", try |n, x| recurrence(n, |k| [2.0 * x, 2.0 * k, 1.0])),
    real!("eval_genlaguerre", try |n, alpha, x| {
        recurrence(n, |k| [2.0 * k + 1.0 + alpha - x, k + alpha, k + 1.0])
    }),
    Native::function("legendre", "n", |vm, args| with_degree(vm, args, 0)),
    Native::function("hermite", "n", |vm, args| with_degree(vm, args, 1)),
    Native::function("genlaguerre", "n, alpha", |vm, args| {
        with_degree(vm, args, 2)
    }),
];

static OTHERS: &[Native] = &[
    real!("ellipk", |m| complete_elliptic(m).0),
    real!("ellipe", |m| complete_elliptic(m).1),
    real!("ellipkinc", try |phi, m| within(m <= 1.0, Func::EllipticF, &[phi, m])),
    real!("ellipeinc", try |phi, m| within(m <= 1.0, Func::IncompleteE, &[phi, m])),
    real!("hyperu", try |a, b, x| within(x > 0.0, Func::HyperU, &[a, b, x])),
    real!("hyp0f1", try |v, z| within(is_no_pole(v), Func::EntireHypergeom, &[0.0, v, z])),
    real!("hyp1f1", try |a, b, x| within(is_no_pole(b), Func::EntireHypergeom, &[1.0, a, b, x])),
    real!("hyp2f1", try |a, b, c, z| {
        within(is_no_pole(c) && z < 1.0, Func::Hypergeom, &[2.0, a, b, c, z])
    }),
    real!("expi", try |x| engine(Func::Ei, &[x])),
    real!("exp1", try |z| {
        if z < 0.0 { Ok(f64::NAN) } else { engine(Func::Ei, &[-z]).map(|value| -value) }
    }),
    real!("expit", |x| 1.0 / (1.0 + (-x).exp())),
    real!("logit", |x| (x / (1.0 - x)).ln()),
    real!("xlogy", |x, y| if x == 0.0 { 0.0 } else { x * y.ln() }),
    real!("rel_entr", |x, y| relative_entropy(x, y)),
    Native::function("fresnel", "z", |vm, args| {
        several(vm, args, &[Func::FresnelS, Func::FresnelC])
    }),
    Native::function("sici", "x", |vm, args| {
        let sine = Array::map_floats(vm, &[&args[0]], |x| engine(Func::Si, x))?;
        Ok(Value::tuple([
            sine,
            Array::map_floats(vm, &[&args[0]], |x| engine(Func::Ci, &[x[0].abs()]))?,
        ]))
    }),
    Native::function("lambertw", "z, k?", |vm, args| {
        let (z, branch) = (vm.to_complex(&args[0])?, vm.integer_or(args.get(1), 0)?);
        let z = exact::binary(z.re)? + exact::binary(z.im)? * Expr::i();
        let arguments = [z, Expr::int(branch)]
            .into_iter()
            .take(if branch == 0 { 1 } else { 2 });
        Ok(Value::object(Number::Complex(exact::complex(&call(
            Func::LambertW,
            arguments,
        ))?)))
    }),
    Native::function("logsumexp", "a", |vm, args| {
        let terms = Array::read_floats(vm, &args[0])?;
        let most = terms.iter().copied().fold(f64::MIN, f64::max).min(f64::MAX);
        Ok(float(
            most + terms
                .iter()
                .map(|term| (term - most).exp())
                .sum::<f64>()
                .ln(),
        ))
    }),
];

fn engine(function: Func, arguments: &[f64]) -> Result<f64> {
    let arguments = arguments
        .iter()
        .map(|&x| exact::binary(x))
        .collect::<Result<Vec<_>>>()?;
    exact::real(&call(function, arguments))
}

/// The engine's value inside a function's usual domain. Outside it, SciPy has conventions of its own.
fn within(is_usual: bool, function: Func, arguments: &[f64]) -> Result<f64> {
    if !is_usual {
        return Err(Exception::unsupported(format!(
            "`{}` outside its usual domain",
            function.name()
        )));
    }
    engine(function, arguments)
}

fn is_no_pole(lower: f64) -> bool {
    lower > 0.0 || lower.fract() != 0.0
}

fn several(vm: &mut Vm, args: Args, functions: &[Func]) -> Result<Value> {
    let values = functions
        .iter()
        .map(|&function| Array::map_floats(vm, &[&args[0]], |x| engine(function, x)));
    values.collect::<Result<Vec<_>>>().map(Value::tuple)
}

/// A count that is 0 for arguments out of order or below zero. The exact one is that of `math`.
fn count(
    vm: &mut Vm,
    name: &str,
    arguments: &[&Value],
    exact: Option<&Value>,
    inexact: fn(&[f64]) -> f64,
) -> Result<Value> {
    if !vm.flag(exact, false)? {
        let is_in_range = |x: &[f64]| x[0].is_nan() || (0.0..=x[0]).contains(&x[x.len() - 1]);
        return Array::map_floats(vm, arguments, |x| {
            Ok(if is_in_range(x) { inexact(x) } else { 0.0 })
        });
    }
    let mut integers = Vec::new();
    for argument in arguments {
        let integer = vm.to_integer(argument);
        let integer = integer
            .map_err(|_| Exception::unsupported(format!("an exact `{name}` of these arguments")))?;
        if integer < 0 {
            return Ok(0.into());
        }
        integers.push(integer.into());
    }
    let math = vm.import("math")?;
    vm.call_method(&math, name, &integers)
}

/// Factorials are correctly rounded.
pub fn gamma(x: f64) -> f64 {
    if x.fract() == 0.0 && (1.0..=171.0).contains(&x) {
        return rug::Float::with_val(f64::MANTISSA_DIGITS, rug::Float::factorial(x as u32 - 1))
            .to_f64();
    }
    libm::tgamma(x)
}

fn binomial(n: f64, k: f64) -> f64 {
    let k = if n.fract() == 0.0 && k.fract() == 0.0 {
        k.min(n - k)
    } else {
        k
    };
    if k.fract() != 0.0 {
        let (top, left, right) = (
            libm::lgamma_r(n + 1.0),
            libm::lgamma_r(k + 1.0),
            libm::lgamma_r(n - k + 1.0),
        );
        return f64::from(top.1 * left.1 * right.1) * (top.0 - left.0 - right.0).exp();
    }
    let mut product = f64::from(k >= 0.0);
    for i in (0..k as u64).map(|i| i as f64) {
        axiom_core::budget::charge(1);
        product = if product < 1e290 {
            product * (n - i) / (i + 1.0)
        } else {
            product * ((n - i) / (i + 1.0))
        };
    }
    product
}

fn log_beta(a: f64, b: f64) -> Result<f64> {
    if a <= 0.0 || b <= 0.0 || a + b > 1e12 {
        return Err(Exception::unsupported(
            "the beta function outside (0, 10^12)",
        ));
    }
    let (p, q) = (a / (a + b), b / (a + b));
    Ok(a * (-q).ln_1p() + b * (-p).ln_1p() - (incomplete::binomial_term(a, b, p, q) * a * q).ln())
}

pub fn relative_entropy(x: f64, y: f64) -> f64 {
    match (x, y) {
        (0.0, 0.0..) => 0.0,
        (0.0.., 0.0..) => x * (x / y).ln(),
        _ => f64::INFINITY,
    }
}

fn bessel(function: Func, of_whole_order: fn(i32, f64) -> f64, order: f64, x: f64) -> Result<f64> {
    if order.fract() == 0.0 && order.abs() <= 1000.0 {
        return Ok(of_whole_order(order as i32, x));
    }
    engine(function, &[order, x])
}

/// The zeros of `J_n` lie beyond `n` and are over 3 apart, so steps of 1 pass none unseen.
fn bessel_zeros(vm: &mut Vm, args: Args) -> Result<Value> {
    let order = vm.integer(&args[0])?.unsigned_abs();
    if order > 1000 {
        return Err(Exception::unsupported("`jn_zeros` of an order above 1000"));
    }
    let is_positive = |x: f64| {
        axiom_core::budget::charge(1 + order / 16);
        libm::jn(order as i32, x) > 0.0
    };
    let crossings = (order..)
        .map(|x| x as f64)
        .filter(|&x| is_positive(x) != is_positive(x + 1.0));
    let zeros = crossings.map(|x| first_double(x, x + 1.0, |y| is_positive(y) != is_positive(x)));
    Ok(Array::vector(zeros.take(reserve(&[Array::read_count(vm, &args[1])?], 8))).into())
}

/// `K(m)` and `E(m)`, by the arithmetic-geometric mean (DLMF 19.8).
fn complete_elliptic(m: f64) -> (f64, f64) {
    if m == 1.0 {
        return (f64::INFINITY, 1.0);
    }
    let (mut a, mut b, mut sum, mut weight) = (1.0_f64, (1.0 - m).sqrt(), m / 2.0, 1.0);
    while (a - b).abs() > 2.0 * f64::EPSILON * a {
        sum += weight * ((a - b) / 2.0).powi(2);
        (a, b, weight) = ((a + b) / 2.0, (a * b).sqrt(), 2.0 * weight);
    }
    let first = PI / (a + b);
    (first, first * (1.0 - sum))
}

/// The orthogonal polynomial of a degree, where `c p[k + 1] = a p[k] - b p[k - 1]` and `p[0] = 1`.
fn recurrence(degree: f64, factors: impl Fn(f64) -> [f64; 3]) -> Result<f64> {
    if degree < 0.0 || degree.fract() != 0.0 || degree > 1e6 {
        return Err(Exception::unsupported("a polynomial of this degree"));
    }
    axiom_core::budget::charge(degree as u64 / 8);
    let step =
        |(before, last): (f64, f64), [a, b, c]: [f64; 3]| (last, (a * last - b * before) / c);
    Ok((0..degree as u32)
        .map(|k| factors(k.into()))
        .fold((0.0, 1.0), step)
        .1)
}

/// One of [`POLYNOMIALS`] as a function of `x` alone. It can only be called.
fn with_degree(vm: &mut Vm, args: Args, row: usize) -> Result<Value> {
    let functools = vm.import("functools")?;
    vm.call_method(
        &functools,
        "partial",
        &[&[Value::Native(&POLYNOMIALS[row])], args.rest(0)].concat(),
    )
}
