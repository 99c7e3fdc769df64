//! All the real zeros of a smooth function, by interval arithmetic.
//!
//! A box is dropped where the function cannot vanish, and settled where it is monotonic; otherwise
//! it is split. A multiple zero is settled exactly, if it is at a simple point. Infinite ends and
//! the edges of the domain are cut off by a proof that the function keeps its sign there.

mod newton;
mod root;
mod tail;

use axiom_algebra::{is_zero, simplest_in};
use axiom_core::{Expr, Facts, Number, budget, derivative, exp};
use axiom_numeric::{Evaluator, Failure, Interval, enclose};
use rug::Float;

use crate::Span;
use crate::truth::{has_complex_part, is_complex, order, point_between, sorted};

pub(crate) use newton::nearest_solution;
pub use newton::{root_near, system_root_near};
pub(crate) use root::equation_of;

const BITS: u32 = 96;
const MAX_BOXES: usize = 20_000;
const MAX_MULTIPLICITY: usize = 8;

/// A function with its derivative.
#[derive(Clone)]
struct Curve {
    x: Expr,
    value: Expr,
    slope: Expr,
}

fn range(expr: &Expr, x: &Expr, over: &Interval) -> Result<Interval, Failure> {
    Evaluator::real(over.bits())
        .with(x, over.clone())
        .enclose_real(expr)
}

/// `edges` holds every point where the domain of `expr` may end. `None` if no proof of completeness
/// was found.
pub(crate) fn all_zeros(
    expr: &Expr,
    x: &Expr,
    window: &Span,
    edges: Vec<Expr>,
) -> Option<Vec<Expr>> {
    let curve = Curve {
        x: x.clone(),
        value: expr.clone(),
        slope: derivative(expr, x).ok()?,
    };

    // A little room keeps a zero at an end of the window inside a box.
    let (low, high) = (
        &window.low - Expr::ratio(1, 977),
        &window.high + Expr::ratio(1, 977),
    );
    if !edges.iter().all(Expr::is_constant) || has_complex_part(expr) {
        return None;
    }

    let mut inside = Vec::new();
    for edge in edges {
        if !edge.is_undefined()
            && !is_complex(&edge)
            && order(&low, &edge).ok()?.is_lt()
            && order(&edge, &high).ok()?.is_lt()
        {
            inside.push(edge);
        }
    }

    let mut found = sorted(inside).ok()?;
    let ends: Vec<Expr> = [low.clone()]
        .into_iter()
        .chain(found.clone())
        .chain([high.clone()])
        .collect();

    for pair in ends.windows(2) {
        let middle = point_between(&pair[0], &pair[1]);
        if Evaluator::real(BITS)
            .with(x, enclose(&middle, BITS).ok()?)
            .enclose_real(expr)
            .err()
            == Some(Failure::NotReal)
        {
            continue;
        }
        let cut =
            |end: &Expr, direction: i64| match (end.is_infinite(), *end == low || *end == high) {
                (false, true) => Some(enclose(end, BITS).ok()?.re.middle()),
                _ => curve.cut_before(end, direction, &middle),
            };
        let (lo, hi) = (cut(&pair[0], -1)?, cut(&pair[1], 1)?);
        if lo < hi {
            found.extend(
                budget::attempt(budget::ISOLATE_ZEROS, || {
                    curve.zeros_in(Interval { lo, hi })
                })
                .ok()??,
            );
        }
    }
    Some(found)
}

impl Curve {
    /// A point such that no zero lies between it and `end`, which is approached in `direction`.
    fn cut_before(&self, end: &Expr, direction: i64, inside: &Expr) -> Option<Float> {
        let t = Expr::dummy("t", Facts::POSITIVE);
        let paths = if end.is_infinite() {
            vec![&t * direction]
        } else {
            vec![end - (end - inside) * exp(-&t), end - (end - inside) / &t]
        };
        paths.iter().find_map(|path| {
            let start = tail::start_of_constant_sign(&self.value.subs(&self.x, path), &t)?;
            // Twice as far out, so that rounding cannot move the cut back past the proved start.
            Some(
                enclose(&path.subs(&t, &(start * 2).into()), BITS)
                    .ok()?
                    .re
                    .middle(),
            )
        })
    }

    /// Whether the value is positive. `None` if an enclosure cannot tell.
    fn sign_at(&self, point: &Float) -> Option<bool> {
        let at = |bits| {
            range(
                &self.value,
                &self.x,
                &Interval::point(point).with_bits(bits),
            )
            .ok()
            .filter(|value| !value.contains_zero())
        };
        [BITS, 8 * BITS]
            .into_iter()
            .find_map(at)
            .map(|value| value.is_positive())
    }

    /// Bisects until every cell is settled. `None` if the cells become too many or too small.
    fn zeros_in(&self, whole: Interval) -> Option<Vec<Expr>> {
        let (mut pending, mut found) = (vec![whole], Vec::new());
        for _ in 0..MAX_BOXES {
            let Some(cell) = pending.pop() else {
                return Some(found);
            };
            let value = range(&self.value, &self.x, &cell);
            if value.as_ref().is_ok_and(|value| !value.contains_zero()) {
                continue;
            }

            let middle = Interval::point(&cell.middle());
            if let (Ok(_), Ok(slope)) = (value, range(&self.slope, &self.x, &cell)) {
                if !slope.contains_zero() {
                    if self.sign_at(&cell.lo)? != self.sign_at(&cell.hi)? {
                        found.push(root::between(self, cell));
                    }
                    continue;
                }
                // The mean value form is tighter than the plain enclosure on a small cell.
                let centred =
                    range(&self.value, &self.x, &middle).ok()? + slope * (&cell - &middle);
                if !centred.contains_zero() {
                    continue;
                }
                if let Some(zero) = self.lone_multiple_zero(&cell) {
                    found.push(zero);
                    continue;
                }
            }

            // Slightly off centre, so that a simple number is not an end.
            let split = Float::with_val(BITS, &middle.lo + cell.width() * 0.013_719_f64);
            let is_inside = cell.lo < split && split < cell.hi;
            if !is_inside {
                return None;
            }
            pending.extend([
                Interval {
                    lo: split.clone(),
                    hi: cell.hi,
                },
                Interval {
                    lo: cell.lo,
                    hi: split,
                },
            ]);
        }
        None
    }

    /// The simplest rational in the cell, and the simplest rational multiples of pi and e.
    fn simple_points(cell: &Interval) -> impl Iterator<Item = Expr> {
        [Expr::one(), Expr::pi(), Expr::e()]
            .into_iter()
            .filter_map(move |unit| {
                let multiple: Number = simplest_in(&(cell / enclose(&unit, cell.bits()).ok()?.re))?;
                (multiple.bits() < 24).then(|| unit * Expr::from(multiple))
            })
    }

    /// A zero of order m is the only one in a cell where the m-th derivative does not vanish
    /// (Rolle).
    fn lone_multiple_zero(&self, cell: &Interval) -> Option<Expr> {
        if cell.width() >= 1 {
            return None;
        }
        Self::simple_points(cell).find(|point| {
            let Some(at) = enclose(point, BITS)
                .ok()
                .map(|at| at.re)
                .filter(|at| cell.lo < at.lo && at.hi < cell.hi)
            else {
                return false;
            };

            let mut current = self.value.clone();
            for _ in 0..MAX_MULTIPLICITY {
                let may_vanish =
                    range(&current, &self.x, &at).is_ok_and(|value| value.contains_zero());
                match derivative(&current, &self.x) {
                    Ok(next)
                        if may_vanish && is_zero(&current.subs(&self.x, point)) == Some(true) =>
                    {
                        current = next
                    }
                    _ => return false,
                }
                if range(&current, &self.x, cell).is_ok_and(|value| !value.contains_zero()) {
                    return true;
                }
            }
            false
        })
    }
}
