//! `cmath`, on finite numbers. The sign of a zero chooses the side of a branch cut.
//!
//! Source: Kahan, Branch cuts for complex elementary functions (1987).

use std::f64::consts::{E, LN_10, PI, TAU};

use axiom_script::{BinaryOp, Complex64, Exception, Native, Result, Value, Vm};

use super::real::{domain_error, within_tolerance};

macro_rules! analytic {
    ($name:literal, $function:expr) => {
        Native::function($name, "z", |vm, args| apply(vm, &args[0], $function))
    };
}

pub(super) static FUNCTIONS: &[Native] = &[
    analytic!("sqrt", sqrt),
    analytic!("exp", Complex64::exp),
    analytic!("sin", Complex64::sin),
    analytic!("cos", Complex64::cos),
    analytic!("tan", |z| rotated(z, tanh)),
    analytic!("sinh", Complex64::sinh),
    analytic!("cosh", Complex64::cosh),
    analytic!("tanh", tanh),
    analytic!("asin", |z| rotated(z, asinh)),
    analytic!("acos", acos),
    analytic!("atan", |z| rotated(z, atanh)),
    analytic!("asinh", asinh),
    analytic!("acosh", acosh),
    analytic!("atanh", atanh),
    analytic!("log10", |z| log(z) / LN_10),
    Native::function("log", "z, base?", |vm, args| {
        let natural = apply(vm, &args[0], log)?;
        let Some(base) = args.get(1) else {
            return Ok(natural);
        };
        let divisor = apply(vm, base, log)?;
        vm.binary(BinaryOp::Divide, &natural, &divisor)
            .map_err(|_| domain_error())
    }),
    Native::function("phase", "z", |vm, args| {
        Ok(vm.to_complex(&args[0])?.arg().into())
    }),
    Native::function("polar", "z", |vm, args| {
        let z = vm.to_complex(&args[0])?;
        Ok(Value::tuple([z.norm(), z.arg()]))
    }),
    Native::function("rect", "r, phi", |vm, args| {
        let z = Complex64::from_polar(vm.to_f64(&args[0])?, vm.to_f64(&args[1])?);
        apply(vm, &z.into(), |z| z)
    }),
    Native::function("isclose", "a, b, *, rel_tol?, abs_tol?", |vm, args| {
        let (a, b) = (vm.to_complex(&args[0])?, vm.to_complex(&args[1])?);
        Ok((within_tolerance(vm, args, (a - b).norm(), a.norm().max(b.norm()))? || a == b).into())
    }),
    Native::function("isfinite", "z", |vm, args| {
        Ok(vm.to_complex(&args[0])?.is_finite().into())
    }),
    Native::function("isnan", "z", |vm, args| {
        Ok(vm.to_complex(&args[0])?.is_nan().into())
    }),
    Native::function("isinf", "z", |vm, args| {
        let z = vm.to_complex(&args[0])?;
        Ok((z.re.is_infinite() || z.im.is_infinite()).into())
    }),
    Native::constant("pi", |_, _| Ok(PI.into())),
    Native::constant("e", |_, _| Ok(E.into())),
    Native::constant("tau", |_, _| Ok(TAU.into())),
    Native::constant("inf", |_, _| Ok(f64::INFINITY.into())),
    Native::constant("nan", |_, _| Ok(f64::NAN.into())),
];

fn apply(vm: &mut Vm, z: &Value, function: fn(Complex64) -> Complex64) -> Result<Value> {
    let z = vm.to_complex(z)?;
    let result = function(z);
    if z.is_finite() && result.is_finite() {
        return Ok(result.into());
    }
    // The logarithmic singularities are at 0, ±1 and ±i.
    if z.norm() <= 1.0 {
        return Err(domain_error());
    }
    Err(Exception::unsupported("`cmath` past the range of floats"))
}

/// `f(iz)/i`, which makes a circular function of a hyperbolic one.
pub fn rotated(z: Complex64, function: fn(Complex64) -> Complex64) -> Complex64 {
    let result = function(Complex64::new(-z.im, z.re));
    Complex64::new(result.im, -result.re)
}

/// The principal square root.
pub fn sqrt(z: Complex64) -> Complex64 {
    if z.re == 0.0 && z.im == 0.0 {
        return Complex64::new(0.0, z.im);
    }
    let x = z.re.abs() / 8.0;
    let larger = 2.0 * (x + x.hypot(z.im / 8.0)).sqrt();
    let smaller = z.im.abs() / (2.0 * larger);
    let (re, im) = if z.re >= 0.0 {
        (larger, smaller)
    } else {
        (smaller, larger)
    };
    Complex64::new(re, im.copysign(z.im))
}

/// The principal logarithm.
pub fn log(z: Complex64) -> Complex64 {
    let (larger, smaller) = (z.re.abs().max(z.im.abs()), z.re.abs().min(z.im.abs()));
    if (0.71..=1.73).contains(&z.norm()) {
        let excess = (larger - 1.0) * (larger + 1.0) + smaller * smaller;
        return Complex64::new(excess.ln_1p() / 2.0, z.arg());
    }
    z.ln()
}

/// The hyperbolic tangent.
pub fn tanh(z: Complex64) -> Complex64 {
    let (tanh, tan, sech) = (z.re.tanh(), z.im.tan(), z.re.cosh().recip());
    let divisor = 1.0 + (tanh * tan).powi(2);
    Complex64::new(
        tanh * (1.0 + tan * tan) / divisor,
        tan / divisor * sech * sech,
    )
}

/// The principal inverse cosine.
pub fn acos(z: Complex64) -> Complex64 {
    let (a, b) = (sqrt(Complex64::new(1.0 - z.re, -z.im)), sqrt(z + 1.0));
    Complex64::new(
        2.0 * a.re.atan2(b.re),
        libm::asinh(b.re * a.im - b.im * a.re),
    )
}

fn acosh(z: Complex64) -> Complex64 {
    let (a, b) = (sqrt(z - 1.0), sqrt(z + 1.0));
    Complex64::new(
        libm::asinh(a.re * b.re + a.im * b.im),
        2.0 * a.im.atan2(b.re),
    )
}

/// The principal inverse hyperbolic sine.
pub fn asinh(z: Complex64) -> Complex64 {
    let a = sqrt(Complex64::new(1.0 + z.im, -z.re));
    let b = sqrt(Complex64::new(1.0 - z.im, z.re));
    Complex64::new(
        libm::asinh(a.re * b.im - b.re * a.im),
        z.im.atan2(a.re * b.re - a.im * b.im),
    )
}

/// The principal inverse hyperbolic tangent.
pub fn atanh(z: Complex64) -> Complex64 {
    if z.re < 0.0 {
        return -atanh(-z);
    }
    let re = (4.0 * z.re / ((1.0 - z.re).powi(2) + z.im * z.im)).ln_1p() / 4.0;
    Complex64::new(
        re,
        -(-2.0 * z.im).atan2((1.0 - z.re) * (1.0 + z.re) - z.im * z.im) / 2.0,
    )
}
