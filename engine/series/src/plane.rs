//! Limits and residues in the complex plane, where one path to the point is not enough.
//!
//! A function made of analytic pieces that has a series on a ray behaves uniformly in the sector
//! around it. So it is expanded along several rays, which must agree. With `abs`, `conj` and their
//! kin no number of rays proves anything, and only continuity is used.

use axiom_algebra::{decide, is_zero, refine};
use axiom_core::function::Cut;
use axiom_core::{Error, Expr, Facts, Func, Result, notes};

use crate::limit::{Side, along_real_line};
use crate::taylor::{residue, taylor};

/// The directions of the rays, besides 1.
fn directions() -> [Expr; 4] {
    let i = Expr::i();
    [Expr::int(-1), i.clone(), -&i, 1 + i]
}

fn is_not_analytic(node: &Expr, z: &Expr) -> bool {
    node.as_call()
        .is_some_and(|(function, _)| function.row().cut == Cut::NotAnalytic && node.contains(z))
}

fn has_cut(node: &Expr, z: &Expr) -> bool {
    match (node.as_call(), node.as_power()) {
        (Some((function, _)), _) => function.row().cut != Cut::None && node.contains(z),
        (_, Some((base, exponent))) => !exponent.is_integer() && base.contains(z),
        _ => false,
    }
}

/// The limit as the complex `z` tends to a finite point from every direction.
pub(crate) fn limit(expr: &Expr, z: &Expr, point: &Expr) -> Result<Expr> {
    let r = Expr::dummy("r", Facts::POSITIVE);
    let on_ray = |direction: &Expr| expr.subs(z, &(point + direction * &r));
    let along = |ray: &Expr| along_real_line(ray, &r, &Expr::zero(), Side::Right);
    let unsolved = || Error::unsolved("no limit was found that holds from every direction");

    let first = on_ray(&Expr::one());
    let value = along(&first)?;
    let is_analytic = !expr.any(&|node| is_not_analytic(node, z));
    let has_series = is_analytic && notes::quietly(|| taylor(&first, &r, &Expr::zero(), 0)).is_ok();
    if has_series && !value.has_infinity() && !expr.any(&|node| has_cut(node, z)) {
        return Ok(value);
    }

    for direction in directions() {
        let other = along(&on_ray(&direction))?;
        let is_same = if other.has_infinity() || value.has_infinity() {
            Some(other == value)
        } else {
            is_zero(&(&other - &value))
        };
        if !is_same.ok_or_else(unsolved)? {
            return Err(Error::undefined(format!(
                "the limit does not exist: it is {value} along the direction 1, and {other} along \
                {direction}"
            ))
            .with_hint("ask for one side, as in limit(f, z, a, +)"));
        }
    }

    let may_jump = |node: &Expr| {
        is_not_analytic(node, z)
            && !matches!(
                node.as_call(),
                Some((Func::Abs | Func::Re | Func::Im | Func::Conj, _))
            )
    };
    let is_continuous = || !expr.any(&may_jump) && refine(&expr.subs(z, point)).is_ok();
    if has_series || is_continuous() {
        Ok(value)
    } else {
        Err(unsolved())
    }
}

/// As [`residue`], but it fails unless the function is analytic all round the point.
pub fn isolated_residue(expr: &Expr, z: &Expr, point: &Expr) -> Result<Expr> {
    let is_analytic = !expr.any(&|node| is_not_analytic(node, z));
    let unsolved =
        || Error::unsolved("a residue needs a function that is analytic around the point");
    let value =
        residue(expr, z, point).map_err(|error| if is_analytic { error } else { unsolved() })?;
    if is_analytic && !expr.any(&|node| has_cut(node, z)) {
        return Ok(value);
    }

    // Turning the plane about the point keeps the integral round it.
    let centre = if point.is_infinite() {
        Expr::zero()
    } else {
        point.clone()
    };
    for direction in &directions()[..3] {
        let turned = expr.subs(z, &(&centre + direction * (z - &centre))) * direction;
        let gap = residue(&turned, z, point)? - &value;
        match decide(&gap.nonzero()) {
            Some(false) => {}
            Some(true) => {
                return Err(Error::undefined(
                    "there is no residue: the point lies on a branch cut, or the function is not \
                    analytic around it",
                ));
            }
            None => return Err(unsolved()),
        }
    }
    if is_analytic {
        Ok(value)
    } else {
        Err(unsolved())
    }
}
