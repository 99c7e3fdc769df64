//! Arithmetic on `float`: on the double always, and on the exact value while there is one.

use crate::{BinaryOp, Complex64, ExactFloat, Exception, Result, Value, Vm, complex_power};

/// The highest root that is looked for in `x ** (p/q)`.
const MAX_ROOT: i64 = 64;

impl Value {
    /// A real number as an exact float, if it is a ratio of machine words.
    #[inline]
    pub(crate) fn exact(&self) -> Option<ExactFloat> {
        match self {
            Value::ExactFloat(float) => Some(**float),
            Value::Fraction(fraction) => Value::exact_float(fraction).exact(),
            _ => self.small_integer().map(ExactFloat::whole),
        }
    }
}

impl Vm<'_> {
    /// Both operands are real numbers.
    pub(super) fn float_operation(
        &mut self,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let (a, b) = (self.to_f64(left)?, self.to_f64(right)?);
        let double = match op {
            BinaryOp::Add => a + b,
            BinaryOp::Subtract => a - b,
            BinaryOp::Multiply => a * b,
            BinaryOp::Divide | BinaryOp::FloorDivide | BinaryOp::Modulo if b == 0.0 => {
                return Err(division_by_zero(op));
            }
            BinaryOp::Divide => a / b,
            BinaryOp::FloorDivide => divmod(a, b).0,
            BinaryOp::Modulo => divmod(a, b).1,
            BinaryOp::Power if a < 0.0 && a.is_finite() && b.is_finite() && b.fract() != 0.0 => {
                return Ok(Some(complex_power(Complex64::from(a), b.into())?.into()));
            }
            BinaryOp::Power => power(a, b)?,
            _ => return Ok(None),
        };
        Ok(Some(match (left.exact(), right.exact()) {
            (Some(left), Some(right)) => self.exact_operation(op, &left, &right, double)?,
            _ => Value::Float(double),
        }))
    }

    fn exact_operation(
        &mut self,
        op: BinaryOp,
        left: &ExactFloat,
        right: &ExactFloat,
        double: f64,
    ) -> Result<Value> {
        let [a, b, c, d] = [
            left.numerator,
            left.denominator,
            right.numerator,
            right.denominator,
        ]
        .map(i128::from);
        let steps = left.steps.max(right.steps) + 1;
        let (top, bottom) = match op {
            BinaryOp::Add if b == d => (a + c, b),
            BinaryOp::Add => (a * d + c * b, b * d),
            BinaryOp::Subtract if b == d => (a - c, b),
            BinaryOp::Subtract => (a * d - c * b, b * d),
            BinaryOp::Multiply => (a * c, b * d),
            BinaryOp::Power => exact_power(left, right).unwrap_or((0, 0)),
            _ if c == 0 => {
                self.note_exactness("a division");
                return Err(division_by_zero(op));
            }
            BinaryOp::Divide => (a * d, b * c),
            _ => {
                let (dividend, divisor) = (a * d, b * c);
                let quotient = (dividend * divisor.signum()).div_euclid(divisor.abs());
                let (top, bottom) = match op {
                    BinaryOp::FloorDivide => (quotient, 1),
                    _ => (dividend - quotient * divisor, b * d),
                };
                if quotient as f64 != divmod(left.double, right.double).0 {
                    self.note_exactness("`//` or `%`");
                    return Ok(ExactFloat::value(
                        top as f64 / bottom as f64,
                        top,
                        bottom,
                        steps,
                    ));
                }
                (top, bottom)
            }
        };
        Ok(ExactFloat::value(double, top, bottom, steps))
    }
}

fn division_by_zero(op: BinaryOp) -> Exception {
    Exception::zero_division(match op {
        BinaryOp::FloorDivide => "float floor division by zero",
        BinaryOp::Modulo => "float modulo",
        _ => "float division by zero",
    })
}

/// The remainder has the sign of `b`, and the quotient is the integer that goes with it.
fn divmod(a: f64, b: f64) -> (f64, f64) {
    let mut remainder = a % b;
    let mut quotient = (a - remainder) / b;
    if remainder == 0.0 {
        remainder = 0.0_f64.copysign(b);
    } else if (remainder < 0.0) != (b < 0.0) {
        remainder += b;
        quotient -= 1.0;
    }
    if quotient == 0.0 {
        return (0.0_f64.copysign(a / b), remainder);
    }
    let floor = quotient.floor();
    (
        if quotient - floor > 0.5 {
            floor + 1.0
        } else {
            floor
        },
        remainder,
    )
}

fn power(base: f64, exponent: f64) -> Result<f64> {
    if base == 0.0 && exponent < 0.0 && exponent.is_finite() {
        return Err(Exception::zero_division(
            "0.0 cannot be raised to a negative power",
        ));
    }
    let result = base.powf(exponent);
    if result.is_infinite() && base.is_finite() && exponent.is_finite() {
        return Err(Exception::overflow("(34, 'Numerical result out of range')"));
    }
    Ok(result)
}

fn lowest_terms(ratio: &ExactFloat) -> (i64, i64) {
    let (mut a, mut b) = (ratio.numerator.unsigned_abs(), ratio.denominator as u64);
    while b > 1 {
        (a, b) = (b, a % b);
    }
    let divisor = if b == 1 { 1 } else { a as i64 };
    (ratio.numerator / divisor, ratio.denominator / divisor)
}

/// The power as a ratio, if it is one that fits.
fn exact_power(base: &ExactFloat, exponent: &ExactFloat) -> Option<(i128, i128)> {
    let ((top, bottom), (times, degree)) = (lowest_terms(base), lowest_terms(exponent));
    if degree > MAX_ROOT || degree > 1 && top < 0 {
        return None;
    }
    let raised = |whole: i64| {
        let root = match degree {
            1 => whole,
            2 => whole.isqrt(),
            _ => (whole as f64).powf(1.0 / degree as f64).round() as i64,
        };
        if root.checked_pow(degree as u32) != Some(whole) {
            return None;
        }
        root.checked_pow(times.unsigned_abs().try_into().ok()?)
            .map(i128::from)
    };
    let (top, bottom) = (raised(top)?, raised(bottom)?);
    Some(if times < 0 {
        (bottom, top)
    } else {
        (top, bottom)
    })
}
