//! Appell's function `F1`, as a function `F(t)` of the point `(t*x, t*y)`.
//!
//! With `P = x*dF/dx` and `Q = y*dF/dy`, the terms of degree `k` satisfy `k*F[k] = P[k] + Q[k]` and
//! `(c + k - 1)*P[k] = x*(a + k - 1)*(P[k - 1] + b1*F[k - 1])`, and likewise for `Q`. That gives
//! both the series and a system of differential equations that continues it.

use super::continuation::{Detour, System, starting_point};
use super::gauss::{SERIES_REACH, reach};
use super::hypergeometric::terms_shrink;
use super::{are_real, modulus, nonzero, real_if};
use crate::{Complex, Enclosure, Failure, Interval};

/// `appellf1(a, b1, b2, c, x, y)`.
pub(crate) fn first(arguments: &[Complex]) -> Enclosure {
    let [a, b1, b2, c, x, y] = arguments else {
        return Err(Failure::Unsupported);
    };
    if reach(x).max(reach(y)) <= SERIES_REACH * 0.75 {
        return Ok(series(a, c, [(b1, x), (b2, y)])?.swap_remove(0));
    }

    let int = |value| Complex::int(x.bits(), value);
    let at_zero = vec![
        (0, 1, int(1)),
        (0, 2, int(1)),
        (1, 1, -c + 1),
        (2, 2, -c + 1),
    ];
    let mut poles = vec![(int(0), at_zero)];
    for (own, other, b, z) in [(1, 2, b1, x), (2, 1, b2, y)] {
        if !z.is_zero() {
            let residue = vec![
                (own, 0, -(a * b)),
                (own, own, c - a - b - 1),
                (own, other, -b),
            ];
            poles.push((nonzero(z)?.recip(), residue));
        }
    }

    let start = starting_point(&[x, y])?;
    let values = series(a, c, [(b1, &(&start * x)), (b2, &(&start * y))])?;
    let system = System {
        poles,
        constant: Vec::new(),
    };
    Ok(system.at_one(&start, values, Detour::Below)?.swap_remove(0))
}

/// `F`, `P` and `Q`, for small variables.
///
/// With `r` the larger variable and `B = |b1| + |b2|`, the terms of all three are at most those of
/// `hypergeom([a, B, 2], [c, 1], r)` in modulus.
fn series(
    a: &Complex,
    c: &Complex,
    variables: [(&Complex, &Complex); 2],
) -> Result<Vec<Complex>, Failure> {
    let [(b1, x), (b2, y)] = variables;
    let int = |value| Complex::int(x.bits(), value);
    let is_real = are_real([a, b1, b2, c, x, y]);
    let (total, largest) = (modulus(b1) + modulus(b2), modulus(x).hull(&modulus(y)));
    let (upper, lower) = (
        [a.clone(), total.clone().into(), int(2)],
        [c.clone(), int(1)],
    );

    let mut terms = vec![int(1), int(0), int(0)];
    let (mut sums, mut bound) = (terms.clone(), Interval::int(32, 1));
    for k in 0.. {
        let is_small = bound
            .hi
            .get_exp()
            .is_none_or(|exponent| exponent < -(x.bits() as i32));
        if is_small && terms_shrink(&upper, &lower, &largest.clone().into(), k, 0.875) {
            break;
        }

        let ratio = (a + k) / nonzero(&(c + k))?;
        for (index, (b, z)) in variables.into_iter().enumerate() {
            terms[index + 1] = (&terms[index + 1] + b * &terms[0]) * (z * &ratio);
        }
        terms[0] = (&terms[1] + &terms[2]) / (k + 1);
        for (sum, term) in sums.iter_mut().zip(&terms) {
            *sum = &*sum + term;
        }
        bound = bound * modulus(&ratio) * &largest * (&total + k) * (k + 2) / (k + 1).pow(2);
        if !bound.is_finite() {
            return Err(Failure::Unclear);
        }
    }
    let tail = bound.hi << 3u32;
    Ok(sums
        .iter()
        .map(|sum| real_if(is_real, sum.widen(&tail)))
        .collect())
}
