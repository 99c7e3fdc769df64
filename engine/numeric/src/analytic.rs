//! Where the functions are analytic. Certified quadrature bounds its error by values off the real
//! line, which is valid only inside a region that holds no branch cut.

use axiom_core::Func;
use axiom_core::function::Cut;

use crate::functions::row_formula;
use crate::{Complex, Enclosure, Failure};

pub(crate) fn touches_negative_axis(z: &Complex) -> bool {
    z.im.contains_zero() && !z.re.is_positive()
}

/// The enclosure of the analytic continuation, or its failure. `None` where the usual enclosure is
/// already that of an analytic function on the box.
pub(crate) fn continuation(function: Func, arguments: &[Complex]) -> Option<Enclosure> {
    let z = &arguments[arguments.len() - 1];
    if matches!(function, Func::Abs | Func::Sign) {
        // From each half of the real line these continue as z or -z, and as 1 or -1.
        if z.re.contains_zero() {
            return Some(Err(Failure::Unclear));
        }
        let sign = Complex::int(z.bits(), if z.re.is_positive() { 1 } else { -1 });
        return Some(Ok(if function == Func::Abs {
            z * sign
        } else {
            sign
        }));
    }

    let touches_cut = match function.row().cut {
        Cut::None => false,
        Cut::Below(0) => touches_negative_axis(z),
        Cut::Below(end) => touches_negative_axis(&(z - end)),
        Cut::Above(end) => touches_negative_axis(&(-z + end)),
        Cut::NegativeUnlessWholeOrder => {
            touches_negative_axis(z) && arguments[0].re.as_integer().is_none()
        }
        Cut::RealOutsideUnit => touches_outside_unit(z),
        Cut::ImaginaryOutsideUnit => touches_outside_unit(&z.times_i()),
        Cut::RealInsideUnit => z.contains_zero() || touches_outside_unit(&z.recip()),
        Cut::ImaginaryInsideUnit => z.contains_zero() || touches_outside_unit(&z.recip().times_i()),
        Cut::NegativeValuesOf(texts) => texts.iter().any(|text| {
            // A value that is exactly real does not vary over the box, so it keeps to its side.
            row_formula(function, text, arguments)
                .ok()
                .is_none_or(|value| value.real().is_none() && touches_negative_axis(&value))
        }),
        Cut::RealOutsideZeroToOne | Cut::BelowMinusInverseE | Cut::NotAnalytic => {
            return Some(Err(Failure::Unsupported));
        }
    };
    touches_cut.then_some(Err(Failure::Unclear))
}

/// Whether the box may hold a real number of size 1 or more.
fn touches_outside_unit(z: &Complex) -> bool {
    touches_negative_axis(&(z + 1)) || touches_negative_axis(&(-z + 1))
}
