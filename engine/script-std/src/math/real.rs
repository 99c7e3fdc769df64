//! The functions of `math` that give floats.

use std::f64::consts::{E, LN_2, PI, TAU};

use axiom_script::{
    Args, BinaryOp, CompareOp, Exception, Native, Result, UnaryOp, Value, Vm, nearest_double,
};
use rug::Rational;

macro_rules! total {
    ($name:literal, $function:expr) => {
        Native::function($name, "x", |vm, args| {
            let x = vm.to_f64(&args[0])?;
            checked($function(x), x.is_nan(), x.is_finite())
        })
    };
}

pub(super) static FUNCTIONS: &[Native] = &[
    Native::function("sqrt", "x", |vm, args| square_root(vm, &args[0])),
    Native::function("floor", "x", |vm, args| vm.unary(UnaryOp::Floor, &args[0])),
    Native::function("ceil", "x", |vm, args| vm.unary(UnaryOp::Ceil, &args[0])),
    Native::constant("pi", |_, _| Ok(PI.into())),
    Native::constant("e", |_, _| Ok(E.into())),
    Native::constant("inf", |_, _| Ok(f64::INFINITY.into())),
    total!("sin", f64::sin),
    total!("cos", f64::cos),
    total!("exp", f64::exp),
    Native::function("log", "x, base?", |vm, args| {
        let natural = logarithm(vm, &args[0], f64::ln)?;
        let Some(base) = args.get(1) else {
            return Ok(natural.into());
        };
        let divisor = logarithm(vm, base, f64::ln)?;
        vm.binary(BinaryOp::Divide, &natural.into(), &divisor.into())
    }),
    Native::function("log2", "x", |vm, args| {
        Ok(logarithm(vm, &args[0], f64::log2)?.into())
    }),
    Native::function("log10", "x", |vm, args| {
        Ok(logarithm(vm, &args[0], f64::log10)?.into())
    }),
    total!("tan", f64::tan),
    total!("asin", f64::asin),
    total!("acos", f64::acos),
    total!("atan", f64::atan),
    total!("sinh", f64::sinh),
    total!("cosh", f64::cosh),
    total!("tanh", f64::tanh),
    total!("asinh", libm::asinh),
    total!("acosh", |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
    total!("atanh", |x: f64| if x.abs() == 1.0 {
        f64::NAN
    } else {
        libm::atanh(x)
    }),
    total!("log1p", |x: f64| if x == -1.0 {
        f64::NAN
    } else {
        x.ln_1p()
    }),
    total!("expm1", f64::exp_m1),
    total!("exp2", f64::exp2),
    total!("cbrt", f64::cbrt),
    total!("erf", libm::erf),
    total!("erfc", libm::erfc),
    total!("gamma", |x| if is_pole_of_gamma(x) {
        f64::NAN
    } else {
        gamma(x)
    }),
    total!("lgamma", |x| if is_pole_of_gamma(x) {
        f64::NAN
    } else {
        libm::lgamma(x)
    }),
    Native::function("degrees", "x", |vm, args| {
        Ok((vm.to_f64(&args[0])? * (180.0 / PI)).into())
    }),
    Native::function("radians", "x", |vm, args| {
        Ok((vm.to_f64(&args[0])? * (PI / 180.0)).into())
    }),
    Native::function("atan2", "y, x", |vm, args| {
        Ok(vm.to_f64(&args[0])?.atan2(vm.to_f64(&args[1])?).into())
    }),
    Native::function("hypot", "*coordinates", |vm, args| {
        let coordinates = args.rest(0).iter().map(|value| vm.to_f64(value));
        Ok(norm(&coordinates.collect::<Result<Vec<_>>>()?).into())
    }),
    Native::function("dist", "p, q", distance),
    Native::function("pow", "x, y", power),
    Native::function("trunc", "x", |vm, args| {
        vm.unary(UnaryOp::Truncate, &args[0])
    }),
    Native::function("fabs", "x", |vm, args| {
        let x = as_float(vm, &args[0])?;
        vm.unary(UnaryOp::Abs, &x)
    }),
    Native::function("copysign", "x, y", |vm, args| {
        let x = as_float(vm, &args[0])?;
        if vm.to_f64(&x)?.is_sign_negative() == vm.to_f64(&args[1])?.is_sign_negative() {
            return Ok(x);
        }
        vm.unary(UnaryOp::Negate, &x)
    }),
    Native::function("fmod", "x, y", |vm, args| remainder(vm, args, libm::fmod)),
    Native::function("remainder", "x, y", |vm, args| {
        remainder(vm, args, libm::remainder)
    }),
    Native::function("modf", "x", |vm, args| {
        let (fraction, whole) = libm::modf(vm.to_f64(&args[0])?);
        Ok(Value::tuple([fraction, whole]))
    }),
    Native::function("frexp", "x", |vm, args| {
        let (mantissa, exponent) = libm::frexp(vm.to_f64(&args[0])?);
        Ok(Value::tuple([Value::from(mantissa), exponent.into()]))
    }),
    Native::function("ldexp", "x, i", |vm, args| {
        let (x, exponent) = (vm.to_f64(&args[0])?, vm.to_i64(&args[1])?);
        checked(
            libm::ldexp(x, exponent.clamp(-9999, 9999) as i32),
            x.is_nan(),
            x.is_finite(),
        )
    }),
    Native::function("nextafter", "x, y", |vm, args| {
        Ok(libm::nextafter(vm.to_f64(&args[0])?, vm.to_f64(&args[1])?).into())
    }),
    Native::function("fsum", "seq", |vm, args| {
        let terms = vm.collect(&args[0])?;
        float_sum(vm, &terms)
    }),
    Native::function("isclose", "a, b, *, rel_tol?, abs_tol?", |vm, args| {
        let (a, b) = (as_float(vm, &args[0])?, as_float(vm, &args[1])?);
        let (x, y) = (vm.to_f64(&a)?, vm.to_f64(&b)?);
        let is_close = within_tolerance(vm, args, (x - y).abs(), x.abs().max(y.abs()))?;
        Ok((is_close || vm.holds(CompareOp::Equal, &a, &b)?).into())
    }),
    Native::function("isfinite", "x", |vm, args| {
        Ok(vm.to_f64(&args[0])?.is_finite().into())
    }),
    Native::function("isinf", "x", |vm, args| {
        Ok(vm.to_f64(&args[0])?.is_infinite().into())
    }),
    Native::function("isnan", "x", |vm, args| {
        Ok(vm.to_f64(&args[0])?.is_nan().into())
    }),
    Native::constant("tau", |_, _| Ok(TAU.into())),
    Native::constant("nan", |_, _| Ok(f64::NAN.into())),
];

pub(super) fn domain_error() -> Exception {
    Exception::value_error("math domain error")
}

/// Python raises where C would make a NaN or an infinity out of ordinary arguments.
#[inline]
fn checked(result: f64, had_nan: bool, was_finite: bool) -> Result<Value> {
    if result.is_nan() && !had_nan {
        return Err(domain_error());
    }
    if result.is_infinite() && was_finite {
        return Err(Exception::overflow("math range error"));
    }
    Ok(result.into())
}

/// The `float` of a real number, which stays exact where it can.
fn as_float(vm: &mut Vm, number: &Value) -> Result<Value> {
    if number.as_double().is_some() {
        return Ok(number.clone());
    }
    let double = vm.to_f64(number)?;
    Ok(number
        .as_rational()
        .map_or(double.into(), |exact| Value::float_with(&exact, double)))
}

/// `math.sqrt`, which is exact for the square of a rational.
fn square_root(vm: &mut Vm, number: &Value) -> Result<Value> {
    let double = vm.to_f64(number)?;
    let root = double.sqrt();
    let ratio = match number {
        Value::Int(whole) if root.fract() == 0.0 => Some((*whole, 1)),
        Value::ExactFloat(float) => Some(float.ratio()),
        Value::Fraction(fraction) => fraction.numer().to_i64().zip(fraction.denom().to_i64()),
        _ => None,
    };

    // The ratio need not be reduced, and sqrt(n/d) = sqrt(n d)/d.
    if let Some((numerator @ 0.., denominator)) = ratio {
        let product = i128::from(numerator) * i128::from(denominator);
        let whole = (product as f64).sqrt().round() as i64;
        if i128::from(whole).pow(2) == product {
            let root = if root.is_nan() { 0.0 } else { root };
            return Ok(Value::float_of_ratio(whole, denominator, root));
        }
    }
    checked(root, double.is_nan(), false)
}

/// An integer may be too large for a double, and still has a logarithm.
fn logarithm(vm: &mut Vm, number: &Value, log: fn(f64) -> f64) -> Result<f64> {
    if let Value::BigInt(big) = number
        && big.significant_bits() >= 1024
    {
        let (mantissa, exponent) = big.to_f64_exp();
        if mantissa < 0.0 {
            return Err(domain_error());
        }
        return Ok(log(mantissa) + log(2.0) * f64::from(exponent));
    }
    let x = vm.to_f64(number)?;
    if x <= 0.0 {
        Err(domain_error())
    } else {
        Ok(log(x))
    }
}

fn is_pole_of_gamma(x: f64) -> bool {
    x <= 0.0 && x.fract() == 0.0
}

/// The factorials that a double holds are exact.
fn gamma(x: f64) -> f64 {
    if x.fract() == 0.0 && x <= 23.0 {
        return (2..x as u32).map(f64::from).product();
    }
    libm::tgamma(x)
}

fn power(vm: &mut Vm, args: Args) -> Result<Value> {
    let (base, exponent) = (as_float(vm, &args[0])?, as_float(vm, &args[1])?);
    let (x, y) = (vm.to_f64(&base)?, vm.to_f64(&exponent)?);
    if x == 0.0 && y < 0.0 && y.is_finite() {
        return Err(domain_error());
    }
    let double = checked(
        x.powf(y),
        x.is_nan() || y.is_nan(),
        x.is_finite() && y.is_finite(),
    )?;
    let result = vm.binary(BinaryOp::Power, &base, &exponent)?;
    Ok(if result.as_double().is_some() {
        result
    } else {
        double
    })
}

fn remainder(vm: &mut Vm, args: Args, function: fn(f64, f64) -> f64) -> Result<Value> {
    let (x, y) = (vm.to_f64(&args[0])?, vm.to_f64(&args[1])?);
    checked(function(x, y), x.is_nan() || y.is_nan(), false)
}

/// The Euclidean norm, almost always correctly rounded: the squares are summed with their rounding
/// errors, and the root takes one Newton step. Source: Borges, ACM TOMS 47 (2021).
fn norm(coordinates: &[f64]) -> f64 {
    let largest = coordinates
        .iter()
        .fold(0.0, |largest, x| x.abs().max(largest));
    if largest.is_finite() && coordinates.iter().any(|x| x.is_nan()) {
        return f64::NAN;
    }
    if largest == 0.0 || largest.is_infinite() {
        return largest;
    }

    let exponent = (largest.ln() / LN_2) as i32;
    let (mut sum, mut error) = (0.0_f64, 0.0);
    for x in coordinates.iter().map(|&x| libm::ldexp(x, -exponent)) {
        let square = x * x;
        let next = sum + square;
        error += x.mul_add(x, -square) + (sum.max(square) - next + sum.min(square));
        sum = next;
    }
    let root = sum.sqrt();
    libm::ldexp(
        root + (root.mul_add(-root, sum) + error) / (2.0 * root),
        exponent,
    )
}

fn distance(vm: &mut Vm, args: Args) -> Result<Value> {
    let (p, q) = (vm.collect(&args[0])?, vm.collect(&args[1])?);
    if p.len() != q.len() {
        return Err(Exception::value_error(
            "both points must have the same number of dimensions",
        ));
    }
    let differences = p
        .iter()
        .zip(&q)
        .map(|(a, b)| Ok(vm.to_f64(a)? - vm.to_f64(b)?));
    Ok(norm(&differences.collect::<Result<Vec<_>>>()?).into())
}

/// `math.fsum`: the sum of the doubles, rounded once.
pub(crate) fn float_sum(vm: &mut Vm, terms: &[Value]) -> Result<Value> {
    let (mut sum, mut infinite, mut had_nan) = (Rational::new(), 0.0, false);
    for term in terms {
        vm.tick();
        let double = vm.to_f64(term)?;
        had_nan |= double.is_nan();
        match Rational::from_f64(double) {
            Some(finite) => sum += finite,
            None => infinite += double,
        }
    }
    if infinite != 0.0 {
        return checked(infinite, had_nan, false);
    }

    let double = nearest_double(&sum);
    if terms.len() <= 100
        && terms
            .iter()
            .all(|x| matches!(x, Value::Int(_) | Value::ExactFloat(_)))
    {
        return Ok(Value::float_with(
            &terms.iter().filter_map(Value::as_rational).sum(),
            double,
        ));
    }
    checked(double, false, true)
}

/// The test of `isclose`, for two numbers `distance` apart, of which the larger has this `size`.
pub(super) fn within_tolerance(vm: &mut Vm, args: Args, distance: f64, size: f64) -> Result<bool> {
    let relative = args
        .keyword("rel_tol")
        .map_or(Ok(1e-9), |value| vm.to_f64(value))?;
    let absolute = args
        .keyword("abs_tol")
        .map_or(Ok(0.0), |value| vm.to_f64(value))?;
    if relative < 0.0 || absolute < 0.0 {
        return Err(Exception::value_error("tolerances must be non-negative"));
    }
    Ok(size.is_finite() && distance <= absolute.max(relative * size))
}
