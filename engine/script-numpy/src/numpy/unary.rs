//! The ufuncs of one argument. Outside its real domain a function gives NaN, and raises nothing.

use std::f64::consts::{LN_2, LN_10, PI};

use axiom_script::{Args, Complex64, Exception, Native, Result, UnaryOp, Value, Vm};
use axiom_script_std::complex;

use super::binary::{self, MAXIMUM, MINIMUM, MULTIPLY};
use crate::argument::Arguments;
use crate::array::{Array, Dtype, Number, float};

macro_rules! real {
    ($name:literal, $real:expr) => {
        Native::function($name, "x", |vm, args| apply(vm, &args[0], $real, None))
    };
    ($name:literal, $real:expr, $complex:expr) => {
        Native::function($name, "x", |vm, args| {
            apply(vm, &args[0], $real, Some($complex))
        })
    };
}

macro_rules! of_array {
    ($name:literal, $function:expr) => {
        Native::function($name, "x", |vm, args| {
            let function: fn(&mut Vm, &Array) -> Result<Array> = $function;
            let array = Array::read(vm, &args[0])?;
            function(vm, &array).map(Array::into_result)
        })
    };
}

pub static FUNCTIONS: &[Native] = &[
    real!("sqrt", f64::sqrt, complex::sqrt),
    real!("exp", f64::exp, Complex64::exp),
    real!("sin", f64::sin, Complex64::sin),
    real!("cos", f64::cos, Complex64::cos),
    real!("log", f64::ln, complex::log),
    of_array!("abs", absolute),
    real!("tan", f64::tan, |z| complex::rotated(z, complex::tanh)),
    real!("log2", f64::log2, |z| complex::log(z) / LN_2),
    real!("log10", f64::log10, |z| complex::log(z) / LN_10),
    real!("arcsin", f64::asin, |z| complex::rotated(z, complex::asinh)),
    real!("arccos", f64::acos, complex::acos),
    real!("arctan", f64::atan, |z| complex::rotated(z, complex::atanh)),
    real!("asin", f64::asin),
    real!("acos", f64::acos),
    real!("atan", f64::atan),
    real!("sinh", f64::sinh, Complex64::sinh),
    real!("cosh", f64::cosh, Complex64::cosh),
    real!("tanh", f64::tanh, complex::tanh),
    real!("arcsinh", libm::asinh, complex::asinh),
    real!("arccosh", |x| if x < 1.0 {
        f64::NAN
    } else {
        libm::acosh(x)
    }),
    real!("arctanh", libm::atanh, complex::atanh),
    real!("radians", |x| x * (PI / 180.0)),
    real!("deg2rad", |x| x * (PI / 180.0)),
    real!("degrees", |x| x * (180.0 / PI)),
    real!("rad2deg", |x| x * (180.0 / PI)),
    real!("cbrt", f64::cbrt),
    real!("exp2", f64::exp2),
    real!("expm1", f64::exp_m1),
    real!("log1p", f64::ln_1p),
    real!("fabs", f64::abs),
    real!("rint", f64::round_ties_even),
    real!("sinc", |x| if x == 0.0 {
        1.0
    } else {
        (PI * x).sin() / (PI * x)
    }),
    of_array!("floor", |vm, x| to_whole(vm, x, f64::floor)),
    of_array!("ceil", |vm, x| to_whole(vm, x, f64::ceil)),
    of_array!("trunc", |vm, x| to_whole(vm, x, f64::trunc)),
    of_array!("fix", |vm, x| to_whole(vm, x, f64::trunc)),
    of_array!("absolute", absolute),
    of_array!("negative", negative),
    of_array!("square", |vm, x| MULTIPLY.apply(vm, x, x)),
    Native::function("real", "val", |vm, args| part(vm, &args[0], "real", real)),
    Native::function("imag", "val", |vm, args| {
        part(vm, &args[0], "imag", imaginary)
    }),
    of_array!("sign", |vm, x| match x.dtype() {
        Dtype::Int => x.map(vm, i64::signum),
        Dtype::Float => x.map(vm, |x: f64| if x == 0.0 { 0.0 } else { x.signum() }),
        _ => Err(lacks(x)),
    }),
    of_array!("reciprocal", |vm, x| match x.dtype() {
        Dtype::Float => x.map(vm, f64::recip),
        _ => Err(lacks(x)),
    }),
    of_array!("nan_to_num", |vm, x| match x.dtype() {
        Dtype::Float => x.map(vm, |x: f64| if x.is_nan() {
            0.0
        } else {
            x.clamp(f64::MIN, f64::MAX)
        }),
        Dtype::Bool | Dtype::Int => Ok(x.copy()),
        _ => Err(lacks(x)),
    }),
    Native::function("angle", "z, deg?", |vm, args| {
        let unit = if vm.flag(args.get(1), false)? {
            180.0 / PI
        } else {
            1.0
        };
        Ok(Array::read(vm, &args[0])?
            .map(vm, |z: Complex64| z.arg() * unit)?
            .into_result())
    }),
    Native::function("real_if_close", "a, tol?", |vm, args| {
        let array = Array::read(vm, &args[0])?;
        let tolerance = vm.real_or(args.get(1), 100.0)?;
        let tolerance = if tolerance > 1.0 {
            tolerance * f64::EPSILON
        } else {
            tolerance
        };
        let is_real = array
            .to_vec::<Complex64>(vm)?
            .iter()
            .all(|z| z.im.abs() < tolerance);
        Ok(if is_real { real(vm, &array)? } else { array }.into())
    }),
    Native::function("around", "a, decimals?", round_argument),
];

/// Those that are also methods.
pub static METHODS: &[Native] = &[
    Native::function("round", "a, decimals?", round_argument),
    of_array!("conj", conjugate),
    of_array!("conjugate", conjugate),
    Native::function("clip", "a, a_min?, a_max?, *, min?, max?", |vm, args| {
        let mut result = args[0].clone();
        for (position, keyword, ufunc) in [(1, "min", &MAXIMUM), (2, "max", &MINIMUM)] {
            let bound = args.optional(position).or(args.optional_keyword(keyword));
            result = ufunc.call(vm, &result, bound.unwrap_or(&result))?;
        }
        Ok(result)
    }),
];

fn lacks(array: &Array) -> Exception {
    Exception::unsupported(format!("this NumPy function on `{}`", array.dtype().name()))
}

/// Applies a function that makes floats of integers.
pub fn apply(
    vm: &mut Vm,
    value: &Value,
    real: fn(f64) -> f64,
    complex: Option<fn(Complex64) -> Complex64>,
) -> Result<Value> {
    if let Some(number @ (Number::Int(_) | Number::Float(_))) = Number::of(value) {
        return Ok(float(real(number.real())));
    }
    let array = Array::read(vm, value)?;
    let result = match (array.dtype(), complex) {
        (Dtype::Int | Dtype::Float, _) => array.map(vm, real),
        (Dtype::Complex, Some(complex)) => array.map(vm, complex),
        _ => Err(lacks(&array).with_hint("convert it with float() or astype(float)")),
    };
    result.map(Array::into_result)
}

/// `-x`, `+x`, `~x` and `abs(x)`. The other operators are for built-in numbers.
pub fn operate(vm: &mut Vm, op: UnaryOp, value: &Value) -> Result<Option<Value>> {
    match (op, Number::of(value)) {
        (UnaryOp::Negate, Some(Number::Float(x))) => return Ok(Some(float(-x))),
        (UnaryOp::Abs, Some(Number::Float(x))) => return Ok(Some(float(x.abs()))),
        (UnaryOp::Floor | UnaryOp::Ceil | UnaryOp::Truncate, _) => return Ok(None),
        _ => {}
    }
    let array = Array::read(vm, value)?;
    let result = match (op, array.dtype()) {
        (UnaryOp::Negate, _) => negative(vm, &array)?,
        (UnaryOp::Abs, _) => absolute(vm, &array)?,
        (UnaryOp::Invert, Dtype::Bool) => array.map(vm, |truth: bool| !truth)?,
        (UnaryOp::Invert, Dtype::Int) => array.map(vm, |whole: i64| !whole)?,
        (UnaryOp::Invert, _) => return Err(lacks(&array)),
        _ => array.copy(),
    };
    Ok(Some(result.into_result()))
}

fn on_objects(vm: &mut Vm, array: &Array, op: UnaryOp) -> Result<Array> {
    let results = array
        .scalars()
        .into_iter()
        .map(|value| vm.nested(|vm| vm.unary(op, &value)));
    Ok(Array::new(array.shape(), results.collect::<Result<_>>()?))
}

fn on_integers(vm: &mut Vm, array: &Array, function: fn(i64) -> Option<i64>) -> Result<Array> {
    let results: Option<_> = array.to_vec(vm)?.into_iter().map(function).collect();
    Ok(Array::new(
        array.shape(),
        results.ok_or_else(binary::overflow)?,
    ))
}

fn negative(vm: &mut Vm, array: &Array) -> Result<Array> {
    match array.dtype() {
        Dtype::Bool => Err(lacks(array)),
        Dtype::Int => on_integers(vm, array, i64::checked_neg),
        Dtype::Float => array.map(vm, |x: f64| -x),
        Dtype::Complex => array.map(vm, |z: Complex64| -z),
        Dtype::Object => on_objects(vm, array, UnaryOp::Negate),
    }
}

pub fn absolute(vm: &mut Vm, array: &Array) -> Result<Array> {
    match array.dtype() {
        Dtype::Bool => Ok(array.copy()),
        Dtype::Int => on_integers(vm, array, i64::checked_abs),
        Dtype::Float => array.map(vm, f64::abs),
        Dtype::Complex => array.map(vm, Complex64::norm),
        Dtype::Object => on_objects(vm, array, UnaryOp::Abs),
    }
}

fn to_whole(vm: &mut Vm, array: &Array, function: fn(f64) -> f64) -> Result<Array> {
    match array.dtype() {
        Dtype::Bool | Dtype::Int => Ok(array.copy()),
        Dtype::Float => array.map(vm, function),
        _ => Err(lacks(array)),
    }
}

/// A built-in number gives its own attribute, which is built-in too.
fn part(
    vm: &mut Vm,
    value: &Value,
    name: &str,
    of_array: fn(&mut Vm, &Array) -> Result<Array>,
) -> Result<Value> {
    if value.is_number() {
        return vm.attribute(value, name);
    }
    let array = super::logic::numeric(vm, value)?;
    of_array(vm, &array).map(Array::into_result)
}

pub fn real(vm: &mut Vm, array: &Array) -> Result<Array> {
    match array.dtype() {
        Dtype::Complex => array.component(vm, |z| &mut z.re),
        _ => Ok(array.clone()),
    }
}

pub fn imaginary(vm: &mut Vm, array: &Array) -> Result<Array> {
    match array.dtype() {
        Dtype::Complex => array.component(vm, |z| &mut z.im),
        dtype => Ok(Array::zeros(array.shape(), dtype)),
    }
}

pub fn conjugate(vm: &mut Vm, array: &Array) -> Result<Array> {
    match array.dtype() {
        Dtype::Complex => array.map(vm, |z: Complex64| z.conj()),
        Dtype::Object => Err(lacks(array)),
        _ => Ok(array.copy()),
    }
}

fn round_argument(vm: &mut Vm, args: Args) -> Result<Value> {
    let digits = vm.integer_or(args.get(1), 0)?;
    let array = Array::read(vm, &args[0])?;
    round(vm, &array, digits).map(Array::into_result)
}

/// NumPy scales, rounds and scales back, so it can differ from Python's correct rounding.
pub fn round(vm: &mut Vm, array: &Array, digits: i64) -> Result<Array> {
    let scale = 10.0_f64.powf(digits.unsigned_abs() as f64);
    let round = |x: f64| match digits {
        0.. => (x * scale).round_ties_even() / scale,
        _ => (x / scale).round_ties_even() * scale,
    };
    match array.dtype() {
        Dtype::Int if digits >= 0 => Ok(array.copy()),
        Dtype::Int => array.map(vm, round)?.cast(vm, Dtype::Int),
        Dtype::Float => array.map(vm, round),
        Dtype::Complex => array.map(vm, |z: Complex64| Complex64::new(round(z.re), round(z.im))),
        _ => Err(lacks(array)),
    }
}
