//! Arithmetic on `int`.

use std::borrow::Cow;

use axiom_core::budget;
use rug::ops::{DivRounding, Pow, RemRounding};
use rug::{Integer, Rational};

use crate::{BinaryOp, ExactFloat, Exception, Result, Value, Vm, nearest_double};

/// `a // b`, unless it fails or overflows.
#[inline(always)]
pub fn floor_divide(a: i64, b: i64) -> Option<i64> {
    // Division of 32 bits is several times as fast on many processors.
    if let (Ok(a), Ok(b)) = (u32::try_from(a), u32::try_from(b)) {
        return a.checked_div(b).map(i64::from);
    }
    let quotient = a.checked_div(b)?;
    Some(quotient - i64::from(a % b != 0 && (a < 0) != (b < 0)))
}

/// `a % b`, which has the sign of `b`, unless it fails or overflows.
#[inline(always)]
pub fn modulo(a: i64, b: i64) -> Option<i64> {
    if let (Ok(a), Ok(b)) = (u32::try_from(a), u32::try_from(b)) {
        return a.checked_rem(b).map(i64::from);
    }
    let remainder = a.checked_rem(b)?;
    Some(if remainder != 0 && (remainder < 0) != (b < 0) {
        remainder + b
    } else {
        remainder
    })
}

/// The result, if it fits a machine integer and nothing fails.
#[inline]
pub fn small(op: BinaryOp, a: i64, b: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Subtract => a.checked_sub(b),
        BinaryOp::Multiply => a.checked_mul(b),
        BinaryOp::FloorDivide => floor_divide(a, b),
        BinaryOp::Modulo => modulo(a, b),
        BinaryOp::Power => a.checked_pow(b.try_into().ok()?),
        BinaryOp::ShiftLeft if (0..64).contains(&b) => (i128::from(a) << b).try_into().ok(),
        BinaryOp::ShiftRight if b >= 0 => Some(a >> b.min(63)),
        BinaryOp::And => Some(a & b),
        BinaryOp::Or => Some(a | b),
        _ => None,
    }
}

impl Value {
    /// As [`Value::as_integer`], without a copy of a large one.
    pub(crate) fn integer(&self) -> Option<Cow<'_, Integer>> {
        match self {
            Value::BigInt(big) => Some(Cow::Borrowed(big)),
            _ => self.as_integer().map(Cow::Owned),
        }
    }

    /// An `int` or a `bool` that fits a machine integer.
    #[inline]
    pub(crate) fn small_integer(&self) -> Option<i64> {
        match *self {
            Value::Int(small) => Some(small),
            Value::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    /// Whether it is an `int` or a `bool`.
    #[inline]
    pub(crate) fn is_integer(&self) -> bool {
        matches!(self, Value::Int(_) | Value::Bool(_) | Value::BigInt(_))
    }
}

impl Vm<'_> {
    /// Both operands are integers.
    pub(super) fn integer_operation(
        &mut self,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        const EXACT_IN_A_DOUBLE: u64 = 1 << f64::MANTISSA_DIGITS;
        match (op, left, right) {
            (BinaryOp::And, Value::Bool(a), Value::Bool(b)) => return Ok(Some((a & b).into())),
            (BinaryOp::Or, Value::Bool(a), Value::Bool(b)) => return Ok(Some((a | b).into())),
            (BinaryOp::Xor, Value::Bool(a), Value::Bool(b)) => return Ok(Some((a ^ b).into())),
            (BinaryOp::Xor, Value::Int(a), Value::Int(b)) => return Ok(Some((a ^ b).into())),
            (BinaryOp::Divide, &Value::Int(a), &Value::Int(b))
                if b != 0 && a.unsigned_abs().max(b.unsigned_abs()) <= EXACT_IN_A_DOUBLE =>
            {
                return Ok(Some(ExactFloat::value(
                    a as f64 / b as f64,
                    a.into(),
                    b.into(),
                    0,
                )));
            }
            _ => {}
        }
        if let (Some(a), Some(b)) = (left.small_integer(), right.small_integer())
            && let Some(result) = small(op, a, b)
        {
            return Ok(Some(result.into()));
        }

        let (Some(a), Some(b)) = (left.integer(), right.integer()) else {
            return Ok(None);
        };
        if op == BinaryOp::Power && *b < 0 {
            return self.float_operation(op, left, right);
        }
        large(op, &a, &b)
    }
}

fn large(op: BinaryOp, a: &Integer, b: &Integer) -> Result<Option<Value>> {
    let bits = |whole: &Integer| f64::from(whole.significant_bits());
    budget::reserve_bits(if op == BinaryOp::Multiply {
        bits(a) + bits(b)
    } else {
        bits(a).max(bits(b))
    });

    let result: Integer = match op {
        BinaryOp::Divide if *b == 0 => return Err(Exception::zero_division("division by zero")),
        BinaryOp::FloorDivide if *b == 0 => {
            return Err(Exception::zero_division(
                "integer division or modulo by zero",
            ));
        }
        BinaryOp::Modulo if *b == 0 => {
            return Err(Exception::zero_division("integer modulo by zero"));
        }
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if *b < 0 => {
            return Err(Exception::value_error("negative shift count"));
        }
        BinaryOp::Add => (a + b).into(),
        BinaryOp::Subtract => (a - b).into(),
        BinaryOp::Multiply => (a * b).into(),
        BinaryOp::Divide => return quotient(a, b).map(Some),
        BinaryOp::FloorDivide => a.div_floor(b).into(),
        BinaryOp::Modulo => a.rem_floor(b).into(),
        BinaryOp::Power => power(a, b),
        BinaryOp::ShiftLeft if *a == 0 => Integer::ZERO,
        BinaryOp::ShiftLeft => {
            budget::reserve_bits(bits(a) + b.to_f64());
            (a << b.to_u32_wrapping()).into()
        }
        BinaryOp::ShiftRight => (a >> b.to_u32().unwrap_or(u32::MAX)).into(),
        BinaryOp::And => (a & b).into(),
        BinaryOp::Or => (a | b).into(),
        BinaryOp::Xor => (a ^ b).into(),
        BinaryOp::MatrixMultiply => return Ok(None),
    };
    Ok(Some(result.into()))
}

/// The exponent is not negative.
pub fn power(base: &Integer, exponent: &Integer) -> Integer {
    if *exponent == 0 {
        return 1.into();
    }
    if base.significant_bits() <= 1 {
        return if exponent.is_even() {
            base.clone().abs()
        } else {
            base.clone()
        };
    }
    let (mantissa, scale) = base.to_f64_exp();
    budget::reserve_bits((mantissa.abs().log2() + f64::from(scale)) * exponent.to_f64());
    base.pow(exponent.to_u32_wrapping()).into()
}

fn quotient(a: &Integer, b: &Integer) -> Result<Value> {
    let exact = Rational::from((a, b));
    let double = nearest_double(&exact);
    if double.is_infinite() {
        return Err(Exception::overflow(
            "integer division result too large for a float",
        ));
    }
    let signed = if *a == 0 && *b < 0 { -0.0 } else { double };
    Ok(Value::float_with(&exact, signed))
}
