//! Arithmetic on `complex`, with the formulas whose rounding CPython's results have.

use crate::{BinaryOp, Complex64, Exception, Result};

/// Up to this exponent, a power is found by multiplying.
const MAX_MULTIPLIED: f64 = 100.0;

pub fn operation(op: BinaryOp, a: Complex64, b: Complex64) -> Result<Option<Complex64>> {
    Ok(Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide if b == Complex64::ZERO => {
            return Err(Exception::zero_division("complex division by zero"));
        }
        BinaryOp::Divide => quotient(a, b),
        BinaryOp::Power => complex_power(a, b)?,
        _ => return Ok(None),
    }))
}

/// Smith's method (CACM 1962), which scales by the larger part of the divisor to avoid overflow.
fn quotient(a: Complex64, b: Complex64) -> Complex64 {
    if b.re.abs() >= b.im.abs() {
        let ratio = b.im / b.re;
        Complex64::new(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio)
    } else {
        let ratio = b.re / b.im;
        Complex64::new(a.re * ratio + a.im, a.im * ratio - a.re) / (b.re * ratio + b.im)
    }
}

/// `base ** exponent`.
pub fn complex_power(base: Complex64, exponent: Complex64) -> Result<Complex64> {
    if base == Complex64::ZERO && (exponent.im != 0.0 || exponent.re < 0.0) {
        return Err(Exception::zero_division(
            "0.0 to a negative or complex power",
        ));
    }

    let result = if exponent.im == 0.0
        && exponent.re.fract() == 0.0
        && exponent.re.abs() <= MAX_MULTIPLIED
    {
        let (mut power, mut square, mut times) = (Complex64::ONE, base, exponent.re.abs() as u32);
        while times > 0 {
            if times % 2 == 1 {
                power *= square;
            }
            (square, times) = (square * square, times / 2);
        }
        if exponent.re > 0.0 {
            power
        } else {
            quotient(Complex64::ONE, power)
        }
    } else if base == Complex64::ZERO {
        Complex64::ZERO
    } else {
        let (modulus, angle) = base.to_polar();
        let (mut length, mut phase) = (modulus.powf(exponent.re), angle * exponent.re);
        if exponent.im != 0.0 {
            length /= (angle * exponent.im).exp();
            phase += exponent.im * modulus.ln();
        }
        Complex64::from_polar(length, phase)
    };

    if result.is_infinite() {
        return Err(Exception::overflow("complex exponentiation"));
    }
    Ok(result)
}
