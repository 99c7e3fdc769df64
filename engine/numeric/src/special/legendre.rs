//! Ferrers' functions, from their even and odd parts, which no order makes degenerate
//! (DLMF 14.3.11 and 14.3.12).

use axiom_core::Func;

use super::gamma::{gamma, reciprocal};
use super::gauss::hypergeom;
use super::nonzero;
use crate::{Complex, Enclosure};

/// The function of the first or second kind, of this degree and order.
pub(crate) fn ferrers(function: Func, degree: &Complex, order: &Complex, z: &Complex) -> Enclosure {
    let bits = z.bits();
    let (half, pi) = (Complex::int(bits, 1) / 2, Complex::pi(bits));
    let (plus, minus) = ((degree + order) / 2, (degree - order) / 2);

    let square = z.square();
    let even = hypergeom(
        &[-&plus, &minus + &half],
        std::slice::from_ref(&half),
        &square,
    )?;
    let odd = hypergeom(&[&half - &plus, &minus + 1], &[&half + 1], &square)? * z * 2;
    let even = even * reciprocal(&(&minus + 1))?;
    let odd = odd * reciprocal(&(&minus + &half))?;

    let combined = if function == Func::LegendreP {
        even * reciprocal(&(&half - &plus))? - odd * reciprocal(&-&plus)?
    } else {
        let angle = &pi * &plus;
        (odd * angle.cos() * gamma(&(&plus + 1))? - even * angle.sin() * gamma(&(plus + half))?) / 2
    };
    let quarter = (-square + 1) / 4;
    let scale = match super::whole(&(order / 2)).and_then(|power| i32::try_from(-power).ok()) {
        Some(power) => nonzero(&quarter)?.powi(power),
        None => nonzero(&quarter)?.pow(&(-order / 2)),
    };
    Ok(combined * scale * pi.sqrt())
}
