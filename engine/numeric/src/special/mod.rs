//! Enclosures of the special functions, to any precision. Formulas and bounds are from the NIST DLMF.

mod bessel;
mod gamma;
mod hypergeometric;
mod integrals;
mod lambert;
mod zeta;

use axiom_core::Func;

use crate::{Complex, Enclosure, Failure};

pub(crate) fn enclose(function: Func, arguments: &[Complex]) -> Enclosure {
    use Func::*;
    let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
    // MPFR cannot be interrupted, and these take about the cube of the precision.
    if matches!(
        function,
        Gamma | Factorial | Binomial | Digamma | Zeta | Erf | Erfc
    ) {
        axiom_core::budget::charge(u64::from(first.bits() / 64).pow(3));
    }
    let value = match function {
        Gamma => gamma::gamma(first)?,
        Factorial => gamma::gamma(&(first + 1))?,
        Binomial => gamma::binomial(first, last)?,
        UpperGamma => gamma::upper(first, last)?,
        Digamma => zeta::polygamma(0, first)?,
        Polygamma => zeta::polygamma(
            whole(first)
                .filter(|order| (0..10_000).contains(order))
                .ok_or(Failure::Unsupported)?,
            last,
        )?,
        Zeta => zeta::riemann(first)?,
        Polylog => zeta::polylog(first, last)?,
        Li => integrals::enclose(Ei, &nonzero(first)?.ln())?,
        Erf | Erfc | Erfi | Ei | Si | Ci | Shi | Chi | FresnelS | FresnelC => {
            integrals::enclose(function, first)?
        }
        LambertW => lambert::enclose(
            first,
            if arguments.len() == 2 {
                whole(last)
            } else {
                Some(0)
            },
        )?,
        BesselJ | BesselY | BesselI | BesselK => bessel::bessel(function, first, last)?,
        AiryAi | AiryBi | AiryAiPrime | AiryBiPrime => bessel::airy(function, first)?,
        _ => return Err(Failure::Unsupported),
    };
    Ok(value.with_bits(first.bits()))
}

fn whole(z: &Complex) -> Option<i64> {
    z.real()?.as_integer()
}

fn nonzero(z: &Complex) -> Result<&Complex, Failure> {
    if z.contains_zero() {
        Err(Failure::Unclear)
    } else {
        Ok(z)
    }
}

/// The precision for a series whose terms grow to about `e^growth` before they cancel.
fn working_bits(z: &Complex, growth: f64) -> Result<u32, Failure> {
    (growth < 30_000.0)
        .then_some(())
        .ok_or(Failure::Unsupported)?;
    // Both the number of terms and their length grow with it.
    axiom_core::budget::charge((growth.powi(3) / 2e4) as u64);
    Ok(z.bits() + 16 + (3.0 * growth) as u32)
}

fn size(z: &Complex) -> f64 {
    z.magnitude().to_f64()
}
