//! Arithmetic on `Fraction`.

use std::borrow::Cow;

use axiom_core::budget;
use rug::Rational;

use super::integers;
use crate::{BinaryOp, Exception, Result, Value, Vm};

fn rational(value: &Value) -> Option<Cow<'_, Rational>> {
    match value {
        Value::Fraction(fraction) => Some(Cow::Borrowed(fraction)),
        _ => value.as_rational().map(Cow::Owned),
    }
}

impl Vm<'_> {
    /// One operand is a fraction, and the other a fraction or an integer.
    pub(super) fn fraction_operation(
        &mut self,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let (Some(a), Some(b)) = (rational(left), rational(right)) else {
            return Ok(None);
        };
        let (a, b) = (&*a, &*b);
        let parts = [a.numer(), a.denom(), b.numer(), b.denom()];
        budget::reserve_bits(
            parts
                .iter()
                .map(|part| f64::from(part.significant_bits()))
                .sum(),
        );

        let result: Rational = match op {
            BinaryOp::Add => (a + b).into(),
            BinaryOp::Subtract => (a - b).into(),
            BinaryOp::Multiply => (a * b).into(),
            BinaryOp::Divide | BinaryOp::FloorDivide | BinaryOp::Modulo if *b == 0 => {
                return Err(Exception::zero_division(format!(
                    "Fraction({}, 0)",
                    a.numer().clone().signum()
                )));
            }
            BinaryOp::Divide => (a / b).into(),
            BinaryOp::FloorDivide => {
                return Ok(Some(
                    Rational::from(a / b).floor().into_numer_denom().0.into(),
                ));
            }
            BinaryOp::Modulo => a - Rational::from(a / b).floor() * b,
            BinaryOp::Power if !b.is_integer() => return self.float_operation(op, left, right),
            BinaryOp::Power if left.is_integer() && *b >= 0 => {
                return Ok(Some(integers::power(a.numer(), b.numer()).into()));
            }
            BinaryOp::Power if *a == 0 && *b < 0 => {
                return Err(Exception::zero_division("Fraction(1, 0)"));
            }
            BinaryOp::Power => {
                let times = b.numer().as_abs();
                let power = Rational::from((
                    integers::power(a.numer(), &times),
                    integers::power(a.denom(), &times),
                ));
                if *b < 0 { power.recip() } else { power }
            }
            _ => return Ok(None),
        };
        Ok(Some(Value::fraction(result)))
    }
}
