//! Enclosures of the special functions, to any precision. Formulas and bounds are from the NIST
//! DLMF.

pub(crate) mod appell;
pub(crate) mod bessel;
pub(crate) mod bessel_zeros;
mod carlson;
mod continuation;
pub(crate) mod elliptic;
pub(crate) mod gamma;
pub(crate) mod gauss;
mod hypergeometric;
pub(crate) mod integrals;
pub(crate) mod kummer;
pub(crate) mod lambert;
pub(crate) mod legendre;
pub(crate) mod zeta;

use crate::{Complex, Failure, Interval};

/// The value, if this is exactly one small integer.
pub(crate) fn whole(z: &Complex) -> Option<i64> {
    z.real()?.as_integer()
}

/// Fails if the box may hold zero.
pub(crate) fn nonzero(z: &Complex) -> Result<&Complex, Failure> {
    if z.contains_zero() {
        Err(Failure::Unclear)
    } else {
        Ok(z)
    }
}

/// The precision for a series whose terms grow to about `e^growth` before they cancel.
fn working_bits(z: &Complex, growth: f64) -> Result<u32, Failure> {
    if growth >= 30_000.0 || growth.is_nan() {
        return Err(Failure::Unsupported);
    }
    // Both the number of terms and their length grow with it.
    axiom_core::budget::charge((growth.powi(3) / 2e4) as u64);
    Ok(z.bits() + 16 + (3.0 * growth) as u32)
}

/// An enclosure whose error bound widened both parts, made real again if the value is known to be.
fn real_if(is_real: bool, value: Complex) -> Complex {
    if is_real { value.re.into() } else { value }
}

/// Whether each box is exactly real.
fn are_real<'a>(parts: impl IntoIterator<Item = &'a Complex>) -> bool {
    parts.into_iter().all(|part| part.real().is_some())
}

/// Whether the box holds no integer.
fn avoids_integers(z: &Complex) -> bool {
    !z.im.contains_zero() || z.re.lo.clone().ceil() > z.re.hi
}

/// An upper bound of the modulus, as a short interval that bounds can be computed with.
fn modulus(z: &Complex) -> Interval {
    Interval::point(&z.magnitude())
}

/// About the modulus, for choosing a method.
fn size(z: &Complex) -> f64 {
    z.magnitude().to_f64()
}
