//! A simple zero with no closed form, as a number that can be enclosed to any precision.

use std::sync::{Mutex, PoisonError};

use axiom_algebra::vanishes_in_normal_form;
use axiom_core::{Bounds, Computable, Expr, budget};
use axiom_numeric::{Complex, Interval};

use super::{Curve, range};
use crate::implicit::computed_as;

struct Zero {
    curve: Curve,
    /// Holds the zero, and the slope does not vanish on it.
    cell: Mutex<Interval>,
    identity: String,
}

/// The function of `t` that a number was found as a zero of, if it was found here.
pub(crate) fn equation_of(root: &Expr, t: &Expr) -> Option<Expr> {
    let curve = &computed_as::<Zero>(root)?.curve;
    Some(curve.value.subs(&curve.x, t))
}

/// The interval Newton method, which at least halves the cell while the sign at its middle is
/// clear.
fn narrowed(curve: &Curve, cell: &Interval, bits: u32) -> Option<Interval> {
    let (mut cell, mut spare) = (cell.clone(), 32);
    for _ in 0..5000 {
        // A zero at the origin is found exactly, so the floor only ends the loop for it.
        if cell.width()
            <= cell
                .magnitude()
                .max(&(rug::Float::with_val(8, 1) >> 2000u32))
                >> bits
        {
            return Some(cell);
        }
        cell = cell.with_bits((bits + spare).max(cell.bits()));
        let middle = Interval::point(&cell.middle()).with_bits(cell.bits());
        let step = range(&curve.value, &curve.x, &middle).ok()?
            / range(&curve.slope, &curve.x, &cell).ok()?;
        let next = cell.intersect(&(middle - step));
        if next.width() * 1.5 > cell.width() {
            spare *= 2;
            if spare >= 20_000 {
                return None;
            }
        }
        cell = next;
    }
    None
}

impl Computable for Zero {
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        let mut cell = self.cell.lock().unwrap_or_else(PoisonError::into_inner);
        *cell = narrowed(&self.curve, &cell, bits)?;
        Some(Complex::from(cell.clone()).into())
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn is_real(&self) -> bool {
        true
    }
}

/// The one zero in a cell where the curve is monotonic and changes its sign: exact if it is a
/// simple number.
pub(super) fn between(curve: &Curve, cell: Interval) -> Expr {
    let is_root = |point: &Expr| {
        let value = curve.value.subs(&curve.x, point);
        let is_small = axiom_numeric::enclose(&value, 192).is_ok_and(|value| value.contains_zero());
        is_small
            && budget::attempt(budget::QUICK_NORMAL_FORM, || {
                vanishes_in_normal_form(&value)
            }) == Ok(true)
    };
    if cell.contains_zero() && is_root(&Expr::zero()) {
        return Expr::zero();
    }

    let cell = narrowed(curve, &cell, 72).unwrap_or(cell);
    let identity = format!(
        "zero of {} from {} to {}",
        Expr::identity(&curve.value),
        cell.lo,
        cell.hi
    );
    let exact = Curve::simple_points(&cell).find(is_root);
    exact.unwrap_or_else(|| {
        Expr::computed(Zero {
            curve: curve.clone(),
            cell: Mutex::new(cell),
            identity,
        })
    })
}
