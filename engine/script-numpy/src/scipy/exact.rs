//! Between doubles and the engine's exact numbers, for the work that the engine does.

use axiom_core::{Expr, Number};
use axiom_script::{Complex64, Exception, Result, Value};
use rug::Rational;

/// The shortest decimal that rounds to a double, which is what the script wrote. So 0.1 is 1/10.
pub fn number(double: f64) -> Result<Number> {
    let decimal = Value::parse_float(&format!("{double:e}")).and_then(|float| float.as_rational());
    decimal.map(Number::from).ok_or_else(not_finite)
}

/// The very value of a double.
pub fn binary(double: f64) -> Result<Expr> {
    Rational::from_f64(double)
        .map(|exact| Number::from(exact).into())
        .ok_or_else(not_finite)
}

fn not_finite() -> Exception {
    Exception::unsupported("this SciPy function of an infinity or a NaN")
}

/// A constant to the precision of a double, from the first enclosure that is narrow enough.
pub fn complex(constant: &Expr) -> Result<Complex64> {
    let enclosures = [96, 384, 1536]
        .into_iter()
        .filter_map(|bits| axiom_numeric::enclose(constant, bits).ok());
    let mut narrow =
        enclosures.filter(|value| value.is_finite() && value.width() <= value.magnitude() >> 56);
    let value = narrow
        .next()
        .ok_or_else(|| Exception::unsupported(format!("the value of `{constant}`")))?;
    Ok(Complex64::new(
        value.re.middle().to_f64(),
        value.im.middle().to_f64(),
    ))
}

/// As [`complex`]. A value that is not real is NaN.
pub fn real(constant: &Expr) -> Result<f64> {
    complex(constant).map(|z| {
        if z.im.abs() <= f64::EPSILON * z.re.abs() {
            z.re
        } else {
            f64::NAN
        }
    })
}
