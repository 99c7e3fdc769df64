//! Where the functions are analytic. Certified quadrature bounds its error by values off the real line, which is
//! valid only inside a region that holds no branch cut.

use axiom_core::Func;

use crate::{Complex, Enclosure, Failure};

pub(crate) fn touches_negative_axis(z: &Complex) -> bool {
    z.im.contains_zero() && !z.re.is_positive()
}

/// `None` where the usual enclosure is already that of an analytic function on the box.
pub(crate) fn continuation(function: Func, arguments: &[Complex]) -> Option<Enclosure> {
    use Func::*;
    let z = &arguments[arguments.len() - 1];
    let outside_unit =
        |z: &Complex| touches_negative_axis(&(z + 1)) || touches_negative_axis(&(-z + 1));
    let touches_cut = match function {
        Abs | Sign if z.re.contains_zero() => true,
        Abs | Sign => {
            let sign = Complex::int(z.bits(), if z.re.is_positive() { 1 } else { -1 });
            return Some(Ok(if function == Abs { z * sign } else { sign }));
        }
        Ln | Ei | Ci | Chi | UpperGamma | BesselY | BesselK => touches_negative_axis(z),
        BesselJ | BesselI => touches_negative_axis(z) && arguments[0].re.as_integer().is_none(),
        Asin | Acos | Atanh => outside_unit(z),
        Atan | Asinh => outside_unit(&z.times_i()),
        Asec | Acsc | Acoth => z.contains_zero() || outside_unit(&z.recip()),
        Acot | Acsch => z.contains_zero() || outside_unit(&z.recip().times_i()),
        Acosh | Li => touches_negative_axis(&(z - 1)),
        Polylog => touches_negative_axis(&(-z + 1)),
        Gamma | Factorial | Binomial | Digamma | Polygamma | Zeta | Erf | Erfc | Erfi | Si
        | Shi | FresnelS | FresnelC | AiryAi | AiryBi | AiryAiPrime | AiryBiPrime => false,
        _ if function.is_trigonometric() || function.is_hyperbolic() => false,
        _ => return Some(Err(Failure::Unsupported)),
    };
    touches_cut.then_some(Err(Failure::Unclear))
}
