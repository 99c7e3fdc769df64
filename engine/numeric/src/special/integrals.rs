//! Functions whose derivative is elementary: the error, exponential, sine, cosine and Fresnel
//! integrals.
//!
//! The series is summed at the centre of the box, and the derivative over the box bounds the rest.

use axiom_core::Func;
use rug::Float;
use rug::float::Constant;

use super::hypergeometric::twelfths;
use super::{nonzero, real_if, size, working_bits};
use crate::{Complex, Enclosure, Failure, Interval};

pub(crate) fn enclose(function: Func, z: &Complex) -> Enclosure {
    use Func::*;
    if matches!(function, Ei | Ci | Chi) {
        let straddles_cut = z.real().is_none() && z.im.contains_zero() && !z.re.is_positive();
        if z.contains_zero() || straddles_cut {
            return Err(Failure::Unclear);
        }
    }
    if let Some(value) = z.real().and_then(|x| on_real_line(function, x)) {
        return Ok(value.into());
    }
    if !z.is_finite() {
        return Err(Failure::Unclear);
    }

    let growth = match function {
        Erf | Erfc | Erfi => size(z).powi(2),
        FresnelS | FresnelC => 1.6 * size(z).powi(2),
        _ => size(z),
    };
    let centre = z.middle();
    let value = at_point(function, &centre.with_bits(working_bits(z, growth)?))?;
    Ok(value.with_bits(z.bits()) + slope(function, z) * (z - centre))
}

/// Where MPFR has the function, or an asymptotic series reaches full precision.
fn on_real_line(function: Func, x: &Interval) -> Option<Interval> {
    let far = |least: f64| x.abs().lo > least && (x.is_positive() || function != Func::Ci);
    let odd = |value: Interval| if x.is_positive() { value } else { -value };
    let (t, pi) = (x.abs(), || Interval::pi(x.bits()));

    Some(match function {
        Func::Erf => x.rising(Float::erf_round),
        Func::Erfc => x.falling(Float::erfc_round),
        Func::Ei if x.is_positive() => x.rising(Float::eint_round),
        Func::Ei => x.falling(Float::eint_round),

        Func::Si | Func::Ci if far(f64::from(x.bits()) + 10.0) => {
            let [f, g] = [0, 1].map(|first| {
                alternating(t.powi(-1 - first as i32), &t.square().recip(), |k| {
                    (2 * k + first + 1) * (2 * k + first + 2)
                })
            });
            if function == Func::Si {
                odd(pi() / 2 - f * t.cos() - g * t.sin())
            } else {
                f * t.sin() - g * t.cos()
            }
        }

        Func::FresnelS | Func::FresnelC if far((f64::from(x.bits()) + 10.0).sqrt()) => {
            let (angle, step) = (pi() * t.square() / 2, (pi() * t.square()).square().recip());
            let f = alternating((pi() * &t).recip(), &step, |k| (4 * k + 1) * (4 * k + 3));
            let g = alternating((pi().square() * t.powi(3)).recip(), &step, |k| {
                (4 * k + 3) * (4 * k + 5)
            });
            let oscillation = if function == Func::FresnelC {
                f * angle.sin() - g * angle.cos()
            } else {
                -(f * angle.cos() + g * angle.sin())
            };
            odd(oscillation + Interval::int(x.bits(), 1) / 2)
        }
        _ => return None,
    })
}

/// An asymptotic series whose error is less than the first term left out (DLMF 6.12(ii), 7.12(ii)).
fn alternating(mut term: Interval, step: &Interval, growth: impl Fn(i64) -> i64) -> Interval {
    let mut sum = Interval::int(term.bits(), 0);
    for k in 0.. {
        let next = -(&term * step * growth(k));
        if next.magnitude() >= term.magnitude() || term.magnitude() < sum.magnitude() >> term.bits()
        {
            break;
        }
        sum = sum + std::mem::replace(&mut term, next);
    }
    sum.widen(&term.magnitude())
}

/// The power series, for a box of no width.
fn at_point(function: Func, z: &Complex) -> Enclosure {
    use Func::*;
    let (bits, pi) = (z.bits(), Complex::pi(z.bits()));
    let euler = || Complex::from(Interval::constant(bits, Constant::Euler));
    let signed_square = if matches!(function, Erf | Si | Ci) {
        -z.square()
    } else {
        z.square()
    };
    let fresnel = || -(&pi * z.square() / 4).square();
    Ok(match function {
        Erf | Erfi => z * 2 / pi.sqrt() * twelfths(&[6], &[18], &signed_square)?,
        Erfc => -at_point(Erf, z)? + 1,
        Ei => z * twelfths(&[12, 12], &[24, 24], z)? + euler() + nonzero(z)?.ln(),
        Si | Shi => z * twelfths(&[6], &[18, 18], &(signed_square / 4))?,
        Ci | Chi => {
            &signed_square / 4 * twelfths(&[12, 12], &[24, 24, 18], &(&signed_square / 4))?
                + euler()
                + nonzero(z)?.ln()
        }
        FresnelS => &pi * z.powi(3) / 6 * twelfths(&[9], &[18, 21], &fresnel())?,
        _ => z * twelfths(&[3], &[6, 15], &fresnel())?,
    })
}

/// The derivative over a box.
fn slope(function: Func, z: &Complex) -> Complex {
    use Func::*;
    let pi = Complex::pi(z.bits());
    match function {
        Erf => (-z.square()).exp() * 2 / pi.sqrt(),
        Erfc => -slope(Erf, z),
        Erfi => z.square().exp() * 2 / pi.sqrt(),
        Ei => z.exp() / z,
        Si | Shi if z.contains_zero() => {
            // |sin(z)/z| and |sinh(z)/z| are at most cosh|z|.
            let disc = Complex::int(z.bits(), 0).widen(&z.abs().cosh().hi);
            real_if(z.real().is_some(), disc)
        }
        Si => z.sin() / z,
        Shi => z.sinh() / z,
        Ci => z.cos() / z,
        Chi => z.cosh() / z,
        FresnelS => (pi * z.square() / 2).sin(),
        _ => (pi * z.square() / 2).cos(),
    }
}
