//! The ufuncs of two arguments.
//!
//! Where `int64` would wrap around, NumPy prints a number that is not the answer. That is refused.

use axiom_script::{
    Args, BinaryOp, CompareOp, Complex64, Exception, Native, Result, Value, Vm, complex_power,
};

use super::ufunc::{Binary, NONE};
use crate::array::Array;

macro_rules! operator {
    ($op:ident) => {
        Some(|vm, left, right| vm.binary(BinaryOp::$op, left, right))
    };
}

pub static ADD: Binary = Binary {
    identity: Some(0),
    boolean: Some(|a, b| a | b),
    integer: Some(|a, b| a.checked_add(b).ok_or_else(overflow)),
    real: Some(|a, b| a + b),
    complex: Some(|a, b| a + b),
    object: operator!(Add),
};

pub static SUBTRACT: Binary = Binary {
    integer: Some(|a, b| a.checked_sub(b).ok_or_else(overflow)),
    real: Some(|a, b| a - b),
    complex: Some(|a, b| a - b),
    object: operator!(Subtract),
    ..NONE
};

pub static MULTIPLY: Binary = Binary {
    identity: Some(1),
    boolean: Some(|a, b| a & b),
    integer: Some(|a, b| a.checked_mul(b).ok_or_else(overflow)),
    real: Some(|a, b| a * b),
    complex: Some(|a, b| a * b),
    object: operator!(Multiply),
};

pub static DIVIDE: Binary = Binary {
    real: Some(|a, b| a / b),
    complex: Some(complex_quotient),
    object: operator!(Divide),
    ..NONE
};

static FLOOR_DIVIDE: Binary = Binary {
    integer: Some(|a, b| match b {
        0 => Ok(0),
        _ => Ok(
            a.checked_div(b).ok_or_else(overflow)? - i64::from(a % b != 0 && (a < 0) != (b < 0))
        ),
    }),
    real: Some(|a, b| {
        if b == 0.0 {
            a / b
        } else {
            floor_division(a, b).0
        }
    }),
    object: operator!(FloorDivide),
    ..NONE
};

static REMAINDER: Binary = Binary {
    integer: Some(|a, b| {
        let rest = a.checked_rem(b).unwrap_or(0);
        Ok(if rest != 0 && (rest < 0) != (b < 0) {
            rest + b
        } else {
            rest
        })
    }),
    real: Some(|a, b| floor_division(a, b).1),
    object: operator!(Modulo),
    ..NONE
};

pub static POWER: Binary = Binary {
    integer: Some(|base, exponent| match (base, exponent) {
        (_, ..0) => Err(Exception::value_error(
            "Integers to negative integer powers are not allowed.",
        )),
        (-1..=1, 2..) => Ok(base.pow(2 + (exponent % 2) as u32)),
        _ => base
            .checked_pow(exponent.min(64) as u32)
            .ok_or_else(overflow),
    }),
    real: Some(|a, b| if b == 2.0 { a * a } else { a.powf(b) }),
    complex: Some(|a, b| match (b.re, b.im) {
        (2.0, 0.0) => a * a,
        _ if a == Complex64::ZERO && b.re > 0.0 => Complex64::ZERO,
        (0.5, 0.0) => axiom_script_std::complex::sqrt(a),
        _ => complex_power(a, b).unwrap_or(Complex64::new(f64::NAN, f64::NAN)),
    }),
    object: operator!(Power),
    ..NONE
};

pub static MAXIMUM: Binary = Binary {
    boolean: Some(|a, b| a | b),
    integer: Some(|a, b| Ok(a.max(b))),
    real: Some(|a, b| if a > b || a.is_nan() { a } else { b }),
    complex: Some(|a, b| {
        if (a.re, a.im) >= (b.re, b.im) || a.is_nan() {
            a
        } else {
            b
        }
    }),
    object: Some(|vm, a, b| {
        Ok(if vm.holds(CompareOp::GreaterOrEqual, a, b)? {
            a
        } else {
            b
        }
        .clone())
    }),
    ..NONE
};

pub static MINIMUM: Binary = Binary {
    boolean: Some(|a, b| a & b),
    integer: Some(|a, b| Ok(a.min(b))),
    real: Some(|a, b| if a < b || a.is_nan() { a } else { b }),
    complex: Some(|a, b| {
        if (a.re, a.im) <= (b.re, b.im) || a.is_nan() {
            a
        } else {
            b
        }
    }),
    object: Some(|vm, a, b| {
        Ok(if vm.holds(CompareOp::LessOrEqual, a, b)? {
            a
        } else {
            b
        }
        .clone())
    }),
    ..NONE
};

static AND: Binary = Binary {
    boolean: Some(|a, b| a & b),
    integer: Some(|a, b| Ok(a & b)),
    object: operator!(And),
    ..NONE
};
static OR: Binary = Binary {
    boolean: Some(|a, b| a | b),
    integer: Some(|a, b| Ok(a | b)),
    object: operator!(Or),
    ..NONE
};
static XOR: Binary = Binary {
    boolean: Some(|a, b| a ^ b),
    integer: Some(|a, b| Ok(a ^ b)),
    object: operator!(Xor),
    ..NONE
};

static SHIFT_LEFT: Binary = Binary {
    integer: Some(|a, b| match b {
        0..64 if (a << b) >> b == a => Ok(a << b),
        _ => Err(overflow()),
    }),
    object: operator!(ShiftLeft),
    ..NONE
};

static SHIFT_RIGHT: Binary = Binary {
    integer: Some(|a, b| Ok(a >> (b as u64).min(63))),
    object: operator!(ShiftRight),
    ..NONE
};

static GCD: Binary = Binary {
    identity: Some(0),
    integer: Some(gcd),
    ..NONE
};

static LCM: Binary = Binary {
    integer: Some(|a, b| {
        (a / gcd(a, b)?.max(1))
            .checked_mul(b)
            .and_then(i64::checked_abs)
            .ok_or_else(overflow)
    }),
    ..NONE
};

/// A row for a ufunc, with its `reduce`, `accumulate` and `outer`.
macro_rules! ufunc {
    ($name:literal, real: $function:expr) => {
        Native::function($name, "x1, x2", |vm, args| {
            Binary {
                real: Some($function),
                ..NONE
            }
            .call(vm, &args[0], &args[1])
        })
    };
    ($name:literal, $ufunc:ident) => {
        Native::function($name, "x1, x2", |vm, args| {
            $ufunc.call(vm, &args[0], &args[1])
        })
        .with_members(&[&[
            Native::static_method("reduce", "array, axis?", |vm, args| {
                let array = Array::read(vm, &args[0])?;
                Ok($ufunc
                    .reduce(vm, &array, first_axis(args), false)?
                    .into_result())
            }),
            Native::static_method("accumulate", "array, axis?", |vm, args| {
                let array = Array::read(vm, &args[0])?;
                Ok($ufunc.accumulate(vm, &array, first_axis(args))?.into())
            }),
            Native::static_method("outer", "A, B", |vm, args| {
                let (left, right) = (Array::read(vm, &args[0])?, Array::read(vm, &args[1])?);
                Ok($ufunc.outer(vm, &left, &right)?.into_result())
            }),
        ]])
    };
}

pub static FUNCTIONS: &[Native] = &[
    ufunc!("maximum", MAXIMUM),
    ufunc!("minimum", MINIMUM),
    ufunc!("power", POWER),
    ufunc!("add", ADD),
    ufunc!("subtract", SUBTRACT),
    ufunc!("multiply", MULTIPLY),
    ufunc!("divide", DIVIDE),
    ufunc!("gcd", GCD),
    ufunc!("lcm", LCM),
    ufunc!("mod", REMAINDER),
    ufunc!("remainder", REMAINDER),
    ufunc!("floor_divide", FLOOR_DIVIDE),
    ufunc!("true_divide", DIVIDE),
    ufunc!("bitwise_and", AND),
    ufunc!("bitwise_or", OR),
    ufunc!("bitwise_xor", XOR),
    ufunc!("arctan2", real: f64::atan2),
    ufunc!("atan2", real: f64::atan2),
    ufunc!("hypot", real: f64::hypot),
    ufunc!("copysign", real: f64::copysign),
    ufunc!("float_power", real: f64::powf),
    ufunc!("heaviside", real: |x, at_zero| {
        if x == 0.0 { at_zero } else { (x.signum() + 1.0) / 2.0 }
    }),
    ufunc!("logaddexp", real: |a, b| {
        if a == b { a + std::f64::consts::LN_2 } else { a.max(b) + (-(a - b).abs()).exp().ln_1p() }
    }),
];

fn first_axis(args: Args<'_>) -> Option<&Value> {
    args.get(1)
        .map_or(Some(&Value::Int(0)), |_| args.optional(1))
}

/// The refusal of an integer that does not fit.
pub fn overflow() -> Exception {
    Exception::unsupported("an overflow of `int64`, where NumPy wraps around,")
        .with_hint("use dtype=object, or Python's own integers")
}

fn gcd(a: i64, b: i64) -> Result<i64> {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    i64::try_from(a).map_err(|_| overflow())
}

/// The quotient and the remainder, which has the sign of the divisor.
fn floor_division(a: f64, b: f64) -> (f64, f64) {
    let rest = a % b;
    let (quotient, rest) = match ((a - rest) / b).round() {
        quotient if rest == 0.0 => (quotient, 0.0_f64.copysign(b)),
        quotient if (rest < 0.0) != (b < 0.0) => (quotient - 1.0, rest + b),
        quotient => (quotient, rest),
    };
    (
        if quotient == 0.0 {
            0.0_f64.copysign(a / b)
        } else {
            quotient
        },
        rest,
    )
}

/// Smith's method, which does not overflow on the way.
pub fn complex_quotient(a: Complex64, b: Complex64) -> Complex64 {
    if b == Complex64::ZERO {
        return a / 0.0;
    }
    if b.re.abs() >= b.im.abs() {
        let ratio = b.im / b.re;
        return Complex64::new(a.re + a.im * ratio, a.im - a.re * ratio)
            * (b.re + b.im * ratio).recip();
    }
    let ratio = b.re / b.im;
    Complex64::new(a.re * ratio + a.im, a.im * ratio - a.re) * (b.im + b.re * ratio).recip()
}

/// `left op right`.
pub fn operate(vm: &mut Vm, op: BinaryOp, left: &Value, right: &Value) -> Result<Value> {
    let ufunc = match op {
        BinaryOp::Add => &ADD,
        BinaryOp::Subtract => &SUBTRACT,
        BinaryOp::Multiply => &MULTIPLY,
        BinaryOp::Divide => &DIVIDE,
        BinaryOp::FloorDivide => &FLOOR_DIVIDE,
        BinaryOp::Modulo => &REMAINDER,
        BinaryOp::Power => &POWER,
        BinaryOp::ShiftLeft => &SHIFT_LEFT,
        BinaryOp::ShiftRight => &SHIFT_RIGHT,
        BinaryOp::And => &AND,
        BinaryOp::Or => &OR,
        BinaryOp::Xor => &XOR,
        BinaryOp::MatrixMultiply => {
            let (left, right) = (Array::read(vm, left)?, Array::read(vm, right)?);
            return super::products::matmul(vm, &left, &right).map(Array::into_result);
        }
    };
    ufunc.call(vm, left, right)
}
