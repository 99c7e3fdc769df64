//! Integrals that the transforms of this crate can finish.

use axiom_algebra::simplify;
use axiom_core::{Expr, Facts, Result, budget, notes};
use axiom_numeric::enclose;
use axiom_series::{Side, limit};

use crate::transforms::laplace;

/// As [`axiom_integrate::iterated`], with one more way to a closed form over the positive line.
pub fn integral(f: &Expr, ranges: &[(Expr, Option<[Expr; 2]>)]) -> Result<Expr> {
    let value = axiom_integrate::iterated(f, ranges)?;
    if let [(x, Some([from, to]))] = ranges
        && value.has_inexact()
        && !f.has_inexact()
        && from.is_zero()
        && *to == Expr::infinity()
        && let Ok(Some(exact)) = budget::attempt(budget::INTEGRAL_BY_TRANSFORM, || {
            notes::quietly(|| by_transform(f, x, &value))
        })
    {
        return Ok(exact);
    }
    Ok(value)
}

/// A convergent integral over the positive line is the limit at 0 of its Laplace transform.
fn by_transform(f: &Expr, x: &Expr, quadrature: &Expr) -> Option<Expr> {
    let s = Expr::dummy("s", Facts::POSITIVE);
    let value = limit(&laplace(f, x, &s).ok()?, &s, &Expr::zero(), Side::Right).ok()?;
    if value.has_infinity() {
        return None;
    }
    let (exact, found) = (enclose(&value, 32).ok()?, enclose(quadrature, 32).ok()?);
    found
        .widen(&(found.width() * 16u32))
        .overlaps(&exact)
        .then(|| simplify(&value))
}
