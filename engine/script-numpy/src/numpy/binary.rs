//! The ufuncs of two arguments. Each runs in the first type that it has, from that of its operands on.
//!
//! Where `int64` would wrap around, NumPy prints a number that is not the answer. That is refused.

use axiom_script::{
    Args, BinaryOp, CompareOp, Complex64, Exception, Native, Result, Value, Vm, complex_power,
};

use crate::array::{Array, Dtype, Element, Number, with_type};

/// A function of two items, for each type that has one.
pub struct Binary {
    /// What it makes of no items at all.
    identity: Option<i64>,
    boolean: Option<fn(bool, bool) -> bool>,
    integer: Option<fn(i64, i64) -> Result<i64>>,
    real: Option<fn(f64, f64) -> f64>,
    complex: Option<fn(Complex64, Complex64) -> Complex64>,
    object: Option<ObjectKernel>,
}

type ObjectKernel = fn(&mut Vm, &Value, &Value) -> Result<Value>;

const NONE: Binary = Binary {
    identity: None,
    boolean: None,
    integer: None,
    real: None,
    complex: None,
    object: None,
};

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
    ufunc!("heaviside", real: |x, at_zero| if x == 0.0 { at_zero } else { (x.signum() + 1.0) / 2.0 }),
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

/// The operands as arrays. A large Python integer takes the type of the other, or is `exact`.
pub fn operands(vm: &mut Vm, left: &Value, right: &Value, exact: Dtype) -> Result<(Array, Array)> {
    if let (Value::BigInt(_), false) = (left, matches!(right, Value::BigInt(_))) {
        return operands(vm, right, left, exact).map(|(right, left)| (left, right));
    }
    let left = Array::read(vm, left)?;
    let dtype = if left.dtype() <= Dtype::Int {
        exact
    } else {
        left.dtype()
    };
    let right = Array::read_as(
        vm,
        right,
        matches!(right, Value::BigInt(_)).then_some(dtype),
    )?;
    Ok((left, right))
}

/// An item that a [`Binary`] can combine.
pub trait Operand: Element {
    fn combine(vm: &mut Vm, ufunc: &Binary, left: Self, right: Self) -> Result<Self>;
}

macro_rules! operand {
    ($type:ty, $field:ident, |$vm:pat_param, $kernel:ident, $left:ident, $right:ident| $call:expr) => {
        impl Operand for $type {
            #[inline]
            fn combine($vm: &mut Vm, ufunc: &Binary, $left: Self, $right: Self) -> Result<Self> {
                let $kernel = ufunc.$field.ok_or_else(|| {
                    Exception::unsupported(concat!(
                        "this operation on ",
                        stringify!($field),
                        " arrays"
                    ))
                })?;
                $call
            }
        }
    };
}

operand!(bool, boolean, |_, kernel, left, right| Ok(kernel(
    left, right
)));
operand!(i64, integer, |_, kernel, left, right| kernel(left, right));
operand!(f64, real, |_, kernel, left, right| Ok(kernel(left, right)));
operand!(Complex64, complex, |_, kernel, left, right| Ok(kernel(
    left, right
)));
operand!(Value, object, |vm, kernel, left, right| vm
    .nested(|vm| kernel(vm, &left, &right)));

impl Binary {
    fn working_type(&self, operands: Dtype) -> Dtype {
        match operands {
            Dtype::Bool if self.boolean.is_some() => Dtype::Bool,
            Dtype::Bool | Dtype::Int if self.integer.is_some() => Dtype::Int,
            _ => operands.max(Dtype::Float),
        }
    }

    /// Applies it to anything that converts to arrays.
    pub fn call(&self, vm: &mut Vm, left: &Value, right: &Value) -> Result<Value> {
        if let (Some(a), Some(b)) = (Number::of(left), Number::of(right)) {
            match (self.working_type(a.dtype().max(b.dtype())), a, b) {
                (Dtype::Float, ..) => {
                    return f64::combine(vm, self, a.real(), b.real()).map(crate::array::float);
                }
                (Dtype::Int, Number::Int(a), Number::Int(b)) => {
                    return Ok(Value::object(Number::Int(i64::combine(vm, self, a, b)?)));
                }
                _ => {}
            }
        }
        let (left, right) = operands(vm, left, right, self.working_type(Dtype::Int))?;
        self.apply(vm, &left, &right).map(Array::into_result)
    }

    /// Applies it to each pair of items, after broadcasting.
    pub fn apply(&self, vm: &mut Vm, left: &Array, right: &Array) -> Result<Array> {
        let dtype = left.dtype().max(right.dtype());
        if dtype == Dtype::Bool && std::ptr::eq(self, &SUBTRACT) {
            return Err(Exception::type_error(
                "numpy boolean subtract, the `-` operator, is not supported",
            ));
        }
        with_type!(self.working_type(dtype), T => left.zip(vm, right, |vm, a, b| T::combine(vm, self, a, b)))
    }

    /// Applies it to every item of one array with every item of the other.
    pub fn outer(&self, vm: &mut Vm, left: &Array, right: &Array) -> Result<Array> {
        let column = (0..right.rank()).fold(left.clone(), |view, _| view.expand(view.rank()));
        self.apply(vm, &column, right)
    }

    /// Sums and products of truths are counts.
    fn folding_type(&self, array: &Array) -> Dtype {
        let least = if self.identity.is_some() {
            Dtype::Int
        } else {
            Dtype::Bool
        };
        self.working_type(array.dtype().max(least))
    }

    /// Folds each lane.
    pub fn reduce(
        &self,
        vm: &mut Vm,
        array: &Array,
        axis: Option<&Value>,
        keeps_axes: bool,
    ) -> Result<Array> {
        with_type!(self.folding_type(array), T => array.reduce(vm, axis, keeps_axes, |vm, lane: &[T]| {
            let mut items = lane.iter().map(Clone::clone);
            match (items.next(), self.identity) {
                (Some(first), _) => items.try_fold(first, |total, item| T::combine(vm, self, total, item)),
                (None, Some(identity)) => T::from_number(Number::Int(identity)),
                (None, None) => Err(Exception::value_error(
                    "zero-size array to reduction operation which has no identity",
                )),
            }
        }))
    }

    /// The partial folds of each lane.
    pub fn accumulate(&self, vm: &mut Vm, array: &Array, axis: Option<&Value>) -> Result<Array> {
        with_type!(self.folding_type(array), T => array.map_lanes(vm, axis, |vm, lane| {
            let mut items = lane.to_vec::<T>(vm)?;
            for k in 1..items.len() {
                items[k] = T::combine(vm, self, Clone::clone(&items[k - 1]), Clone::clone(&items[k]))?;
            }
            Ok(Array::vector(items))
        }))
    }
}
