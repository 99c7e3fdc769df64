//! Legendre's elliptic integrals, in Carlson's forms (DLMF 19.25.5, 19.25.9 and 19.25.14).
//!
//! Those hold in the strip `|Re(phi)| <= pi/2`. Each further `pi` of amplitude adds twice the
//! complete integral.

use axiom_core::Func;

use super::carlson::{first_kind, second_kind, third_kind};
use super::{nonzero, whole};
use crate::{Complex, Enclosure, Failure, Interval};

/// A complete integral. The parameter `m` is last, after the characteristic `n` if there is one.
pub(crate) fn complete(function: Func, arguments: &[Complex]) -> Enclosure {
    let m = &arguments[arguments.len() - 1];
    let [zero, one] = [0, 1].map(|value| Complex::int(m.bits(), value));
    in_strip(function, &arguments[0], &one, &zero, m)
}

/// An incomplete integral. The amplitude comes just before the parameter.
pub(crate) fn incomplete(function: Func, arguments: &[Complex]) -> Enclosure {
    let ([n, ..], [.., phi, m]) = (arguments, arguments) else {
        return Err(Failure::Unsupported);
    };
    let bits = phi.bits();
    let is_below_one = |z: &Complex| z.real().is_some_and(|x| x.hi < 1);
    if let Some(range) = phi.real().filter(|range| range.width() > 1e-3)
        && is_below_one(m)
        && (function != Func::IncompletePi || is_below_one(n))
    {
        // The integrand is positive, so the ends of a wide range give the extremes.
        let at = |end| at_amplitude(function, n, &Interval::point(end).with_bits(bits).into(), m);
        return Ok(at(&range.lo)?.hull(&at(&range.hi)?));
    }
    at_amplitude(function, n, phi, m)
}

/// The hull of the values in each strip that the amplitude may lie in.
fn at_amplitude(function: Func, n: &Complex, phi: &Complex, m: &Complex) -> Enclosure {
    let bits = phi.bits();
    let turns = (&phi.re * 2 / Interval::pi(bits) + 1) / 2;
    if !turns.is_finite() || turns.width() >= 1 {
        return Err(Failure::Unclear);
    }

    let in_turn = |turn: &rug::Float| {
        let sign = if (turn.clone() >> 1u32).is_integer() {
            1
        } else {
            -1
        };
        let (sine, mut cosine) = (phi.sin() * sign, phi.cos() * sign);
        cosine.re = cosine.re.clamp_below(0);
        let value = in_strip(function, n, &sine, &cosine, m)?;
        if turn.is_zero() {
            return Ok(value);
        }
        let whole_turn = complete(function, &[n.clone(), m.clone()])? * 2;
        Ok(value + whole_turn.scale(&Interval::point(turn)))
    };
    let [first, last] = [turns.lo, turns.hi].map(rug::Float::floor);
    let value: Complex = in_turn(&first)?;
    if first == last {
        return Ok(value);
    }
    Ok(value.hull(&in_turn(&last)?))
}

/// The integral up to the amplitude that has this sine and cosine. Only the third kind reads `n`.
fn in_strip(
    function: Func,
    n: &Complex,
    sine: &Complex,
    cosine: &Complex,
    m: &Complex,
) -> Enclosure {
    let is_second_kind = matches!(function, Func::EllipticE | Func::IncompleteE);
    if is_second_kind && whole(m) == Some(1) {
        return Ok(sine.clone());
    }
    let one = Complex::int(m.bits(), 1);
    let root = |parameter: &Complex| (&one - parameter * sine.square()).sqrt();
    let delta = root(m);
    // With two arguments at zero, the integrals diverge.
    if cosine.contains_zero() && delta.contains_zero() {
        return Err(Failure::Unclear);
    }

    let first = sine * first_kind([cosine, &delta, &one])?;
    let weight = sine.powi(3) / 3;
    Ok(match function {
        Func::EllipticK | Func::EllipticF => first,
        _ if is_second_kind => first - m * weight * second_kind([cosine, &delta, &one])?,
        _ => first + n * weight * third_kind([cosine, &delta, &one, nonzero(&root(n))?])?,
    })
}
