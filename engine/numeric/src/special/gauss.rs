//! The generalised hypergeometric function on its principal branch.
//!
//! The series serves near zero. Gauss's function has transformations that bring most of the plane
//! there (DLMF 15.8). Where those fail, as near `exp(i*pi/3)` or when parameters differ by whole
//! numbers, and for more parameters, the differential equation continues it.

use super::continuation::{Detour, System, starting_point};
use super::gamma::{gamma, reciprocal};
use super::hypergeometric::series;
use super::{are_real, avoids_integers, nonzero, size, whole, working_bits};
use crate::{Complex, Enclosure, Failure};

/// The largest variable for which a series is summed.
pub(super) const SERIES_REACH: f64 = 0.8;

/// Rectangles that are multiplied by `z` again and again grow by this, and not by its modulus.
pub(super) fn reach(z: &Complex) -> f64 {
    z.re.magnitude().to_f64() + z.im.magnitude().to_f64()
}

pub(crate) fn hypergeom(upper: &[Complex], lower: &[Complex], z: &Complex) -> Enclosure {
    let ends = upper.iter().any(|a| whole(a).is_some_and(|a| a <= 0));
    if upper.len() <= lower.len() {
        return entire(upper, lower, z);
    }
    if ends || upper.len() == lower.len() + 1 && reach(z) <= 0.5 {
        return series(upper, lower, z);
    }
    if upper.len() > lower.len() + 1 || whole(z) == Some(1) {
        return Err(Failure::Unsupported);
    }

    if let ([a, b], [c]) = (upper, lower)
        && let Some(value) = transformed(a, b, c, z)
    {
        return value;
    }
    if reach(z) <= SERIES_REACH {
        return series(upper, lower, z);
    }
    continued(upper, lower, z)
}

/// The terms grow to about `exp(d*|z|^(1/d))`, where `d - 1` lower parameters have no partner.
fn entire(upper: &[Complex], lower: &[Complex], z: &Complex) -> Enclosure {
    if let ([a], [b]) = (upper, lower)
        && z.re.is_negative()
        && whole(a).is_none_or(|a| a > 0)
    {
        // After Kummer's transformation, the terms of a real series do not cancel.
        return Ok(z.exp() * entire(&[b - a], lower, &-z)?);
    }
    let excess = (lower.len() + 1 - upper.len()) as f64;
    let bits = working_bits(z, excess * size(z).powf(excess.recip()))?;
    let widened = |all: &[Complex]| all.iter().map(|p| p.with_bits(bits)).collect::<Vec<_>>();
    series(&widened(upper), &widened(lower), &z.with_bits(bits))
}

/// Gauss's function by a series in `z/(z - 1)`, `1 - z` or `1/(1 - z)`, if one of those is small.
fn transformed(a: &Complex, b: &Complex, c: &Complex, z: &Complex) -> Option<Enclosure> {
    let complement = -z + 1;
    if complement.contains_zero() {
        return Some(Err(Failure::Unclear));
    }
    let inverse = complement.recip();
    let pfaff = -&inverse + 1;
    let gauss = |a: Complex, b: Complex, c: Complex, z: &Complex| series(&[a, b], &[c], z);
    let by_pfaff = || Ok(complement.pow(&-a) * gauss(a.clone(), c - b, c.clone(), &pfaff)?);
    if reach(&pfaff) <= 0.6 {
        return Some(by_pfaff());
    }

    let weight = |top: &Complex, first: &Complex, second: &Complex| {
        Ok(gamma(c)? * gamma(top)? * reciprocal(first)? * reciprocal(second)?)
    };
    let excess = c - a - b;
    if reach(&complement) <= SERIES_REACH && reach(z) > 0.7 && avoids_integers(&excess) {
        let near_one = || {
            let regular = gauss(a.clone(), b.clone(), -&excess + 1, &complement)?;
            let singular = gauss(c - a, c - b, &excess + 1, &complement)?;
            Ok(weight(&excess, &(c - a), &(c - b))? * regular
                + weight(&-&excess, a, b)? * complement.pow(&excess) * singular)
        };
        return Some(near_one());
    }
    if reach(&inverse) <= SERIES_REACH && avoids_integers(&(a - b)) {
        let half = |a: &Complex, b: &Complex| {
            let sum = gauss(a.clone(), c - b, a - b + 1, &inverse)?;
            Ok(weight(&(b - a), b, &(c - a))? * complement.pow(&-a) * sum)
        };
        return Some(half(a, b).and_then(|first: Complex| Ok(first + half(b, a)?)));
    }
    (reach(&pfaff) <= SERIES_REACH).then(by_pfaff)
}

/// Follows `F(t*z)` from a small `t` to 1.
///
/// With `D = 1 + t*d/dt`, the equation is `L(D)*F = t*z*U(D)*F`, where `L` has the roots 1 and
/// `2 - b`, and `U` the roots `1 - a` (DLMF 16.8.3). The unknowns are `F`, `D*F`, `D^2*F` and so on.
fn continued(upper: &[Complex], lower: &[Complex], z: &Complex) -> Enclosure {
    let (bits, last) = (z.bits(), lower.len());
    let int = |value| Complex::int(bits, value);
    let left = with_roots(lower.iter().map(|b| -b + 2).chain([int(1)]), bits);
    let right = with_roots(upper.iter().map(|a| -a + 1), bits);

    let mut at_zero: Vec<_> = (0..=last).map(|j| (j, j, int(-1))).collect();
    at_zero.extend((0..last).map(|j| (j, j + 1, int(1))));
    at_zero.extend((0..=last).map(|j| (last, j, -&left[j])));
    let at_pole = (0..=last)
        .map(|j| (last, j, &left[j] - &right[j]))
        .collect();
    let system = System {
        poles: vec![(int(0), at_zero), (nonzero(z)?.recip(), at_pole)],
        constant: Vec::new(),
    };

    // D multiplies term k by k + 1, as one more upper parameter 2 and lower parameter 1 do.
    let start = starting_point(&[z])?;
    let initial = |power: usize| {
        let with = |all: &[Complex], extra| [all, &vec![int(extra); power]].concat();
        series(&with(upper, 2), &with(lower, 1), &(&start * z))
    };
    let values = (0..=last).map(initial).collect::<Result<_, _>>()?;
    let value = system.at_one(&start, values, Detour::Below)?.swap_remove(0);
    let is_real = z.re.hi < 1 && are_real(upper.iter().chain(lower).chain([z]));
    Ok(super::real_if(is_real, value))
}

/// The coefficients of the monic polynomial with these roots, the constant one first.
fn with_roots(roots: impl Iterator<Item = Complex>, bits: u32) -> Vec<Complex> {
    let mut coefficients = vec![Complex::int(bits, 1)];
    for root in roots {
        coefficients.insert(0, Complex::int(bits, 0));
        for index in 0..coefficients.len() - 1 {
            coefficients[index] = &coefficients[index] - &coefficients[index + 1] * &root;
        }
    }
    coefficients
}
