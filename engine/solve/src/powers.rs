//! Equal powers of a base that varies: `u^v = 1` and `u^v = u^w`, where the base may be negative.
//!
//! The sizes of the two sides agree only if the exponents are equal, or the base is -1, 0 or 1.

use axiom_algebra::{Domain, decide, is_zero, refine, simplify};
use axiom_core::{Expr, Func, Result, pow};

use crate::truth::{is_complex, is_root, sorted};

/// All real solutions, or `None` for an equation of another form.
pub fn solve_equal_powers(equation: &Expr, x: &Expr) -> Result<Option<Vec<Expr>>> {
    let Some((Func::Equal, [a, b])) = equation
        .as_call()
        .filter(|_| equation.symbols() == [x.clone()])
    else {
        return Ok(None);
    };
    let varies = |side: &Expr| {
        side.as_power().is_some_and(|(base, exponent)| {
            base.contains(x) && exponent.contains(x) && !base.is_positive()
        })
    };

    let (power, other) = if varies(a) { (a, b) } else { (b, a) };
    let Some((base, first)) = power.as_power().filter(|_| varies(power)) else {
        return Ok(None);
    };
    let second = match other.base_and_exponent() {
        _ if other.is_one() => Expr::zero(),
        (same, exponent) if same == base && is_zero(&(first - &exponent)) == Some(false) => {
            exponent
        }
        _ => return Ok(None),
    };
    let mut domain = Domain::default();
    for part in [base, first, &second] {
        domain.add_all_of(part);
    }

    let mut found = Vec::new();
    for expr in [first - &second, base - 1, base + 1, base.clone()] {
        let Ok(candidates) = crate::real_zeros(&expr, x, &-Expr::infinity(), &Expr::infinity())
        else {
            return Ok(None);
        };

        for point in candidates {
            if domain
                .conditions()
                .any(|condition| decide(&condition.subs(x, &point)) == Some(false))
            {
                continue;
            }
            let at = |part: &Expr| simplify(&part.subs(x, &point));
            let (u, exponents) = (at(base), [at(first), at(&second)]);
            let is_defined = !is_root(&u)?
                || exponents
                    .iter()
                    .all(|exponent| axiom_algebra::sign(exponent).is_some_and(|sign| sign.is_gt()));
            let [Ok(left), Ok(right)] = exponents.map(|exponent| refine(&pow(&u, exponent))) else {
                continue;
            };
            if is_defined && !is_complex(&left) && is_root(&(left - right))? {
                found.push(point);
            }
        }
    }
    sorted(found).map(Some)
}
