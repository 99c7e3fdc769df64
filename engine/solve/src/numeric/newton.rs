//! One root near a starting point. Newton's method finds it, and intervals prove it.

use std::sync::Arc;

use axiom_algebra::{guess_rational, is_zero};
use axiom_core::{Bounds, Computable, Error, Expr, Number, Result, budget, derivative};
use axiom_numeric::{Complex, Evaluator, Interval, enclose};
use axiom_poly::row_reduce;
use rug::Float;

use crate::{Span, real_zeros};

/// The real zero that Newton's method reaches from `start`, or else the nearest one in a widening
/// search.
pub fn root_near(expr: &Expr, x: &Expr, start: &Expr) -> Result<Expr> {
    if let Ok(mut root) = system_root_near(
        std::slice::from_ref(expr),
        std::slice::from_ref(x),
        std::slice::from_ref(start),
    ) {
        return Ok(root.remove(0));
    }
    nearest_solution(start, |range| real_zeros(expr, x, &range.low, &range.high))
}

/// The solution nearest to `start`, in ranges that widen. `solutions_in` lists those in a range.
pub(crate) fn nearest_solution(
    start: &Expr,
    solutions_in: impl Fn(Span) -> Result<Vec<Expr>>,
) -> Result<Expr> {
    for reach in [1, 10, 1000, 1_000_000] {
        let zeros = solutions_in(Span::closed(start - reach, start + reach))?;
        let distance = |zero: &Expr| {
            enclose(&(zero - start), 64)
                .ok()
                .map(|offset| rug::float::OrdFloat::from(offset.magnitude()))
        };
        if let Some(nearest) = zeros.into_iter().min_by_key(distance) {
            return Ok(nearest);
        }
    }
    Err(Error::unsolved(format!(
        "there is no real root within a million of {start}"
    )))
}

struct System {
    unknowns: Vec<Expr>,
    values: Vec<Expr>,
    jacobian: Vec<Vec<Expr>>,
}

impl System {
    fn at(&self, exprs: &[Expr], point: &[Interval]) -> Option<Vec<Interval>> {
        let start = Evaluator::real(point[0].bits());
        let mut evaluator = self
            .unknowns
            .iter()
            .zip(point)
            .fold(start, |all, (unknown, value)| {
                all.with(unknown, value.clone())
            });
        exprs
            .iter()
            .map(|expr| {
                evaluator
                    .enclose_real(expr)
                    .ok()
                    .filter(Interval::is_finite)
            })
            .collect()
    }

    /// An approximate inverse of the Jacobian. It need not be accurate, since Krawczyk's test holds
    /// for any matrix.
    fn inverse_at(&self, point: &[Interval]) -> Option<Vec<Vec<Interval>>> {
        let count = point.len();
        let exact = |entry: &Interval| {
            entry
                .middle()
                .get_exp()
                .is_none_or(|size| size.abs() < 5000)
                .then(|| entry.middle().to_rational())?
        };

        let mut rows = Vec::new();
        for (index, row) in self.jacobian.iter().enumerate() {
            let entries = self
                .at(row, point)?
                .iter()
                .map(|entry| exact(entry).map(Number::from))
                .collect::<Option<Vec<_>>>()?;
            rows.push(
                entries
                    .into_iter()
                    .chain((0..count).map(|column| i64::from(column == index).into()))
                    .collect::<Vec<_>>(),
            );
        }
        if row_reduce(&mut rows, count).len() != count {
            return None;
        }

        Some(
            rows.iter()
                .map(|row| {
                    row[count..]
                        .iter()
                        .map(|entry| Interval::number(point[0].bits(), entry))
                        .collect()
                })
                .collect(),
        )
    }

    /// A box of relative size `2^-bits` that holds exactly one root, reached from `start` by damped
    /// Newton steps.
    fn converge(&self, start: &[Interval], bits: u32) -> Option<Vec<Interval>> {
        let work = 2 * bits + 64;
        let centre = |value: &Interval| Interval::point(&value.middle()).with_bits(work);
        let largest = |values: &[Interval]| {
            values
                .iter()
                .map(Interval::magnitude)
                .fold(Float::new(work), |a, b| a.max(&b))
        };

        let mut point: Vec<Interval> = start.iter().map(centre).collect();
        for _ in 0..200 {
            budget::charge(100);
            let (values, inverse) = (self.at(&self.values, &point)?, self.inverse_at(&point)?);
            let steps: Vec<Interval> = inverse.iter().map(|row| dot(row, &values)).collect();
            let radius = largest(&point).max(&(Float::with_val(8, 1) >> 40u32)) >> (bits + 16);
            if largest(&steps) * 8u32 < radius {
                return self.certified(&point, &steps, &inverse, &radius);
            }
            point = (0..30).find_map(|halvings| {
                let moved: Vec<Interval> = point
                    .iter()
                    .zip(&steps)
                    .map(|(at, step)| centre(&(at - step / (1i64 << halvings))))
                    .collect();
                (largest(&self.at(&self.values, &moved)?) < largest(&values)).then_some(moved)
            })?;
        }
        None
    }

    /// Krawczyk's test (Computing 4, 1969): if the operator maps the box into its interior, the box
    /// holds one root.
    fn certified(
        &self,
        point: &[Interval],
        steps: &[Interval],
        inverse: &[Vec<Interval>],
        radius: &Float,
    ) -> Option<Vec<Interval>> {
        let cell: Vec<Interval> = point.iter().map(|value| value.widen(radius)).collect();
        let offsets: Vec<Interval> = cell
            .iter()
            .zip(point)
            .map(|(range, value)| range - value)
            .collect();
        let slopes = self
            .jacobian
            .iter()
            .map(|row| self.at(row, &cell))
            .collect::<Option<Vec<_>>>()?;
        let column = |index: usize| {
            slopes
                .iter()
                .map(|row| row[index].clone())
                .collect::<Vec<_>>()
        };

        let image = |row: usize| {
            let contraction: Vec<Interval> = (0..point.len())
                .map(|at| -dot(&inverse[row], &column(at)) + i64::from(at == row))
                .collect();
            let image = &point[row] - &steps[row] + dot(&contraction, &offsets);
            (cell[row].lo < image.lo && image.hi < cell[row].hi).then_some(image)
        };
        (0..point.len()).map(image).collect()
    }
}

fn dot(a: &[Interval], b: &[Interval]) -> Interval {
    a.iter()
        .zip(b)
        .fold(Interval::int(a[0].bits(), 0), |sum, (a, b)| sum + a * b)
}

struct Coordinate {
    system: Arc<(System, Vec<Interval>)>,
    index: usize,
    identity: String,
}

impl Computable for Coordinate {
    fn enclose(&self, bits: u32) -> Option<Bounds> {
        let (system, cell) = &*self.system;
        let narrow = if bits <= 64 {
            cell.clone()
        } else {
            system.converge(cell, bits)?
        };
        narrow
            .iter()
            .zip(cell)
            .all(|(new, old)| new.overlaps(old))
            .then(|| Complex::from(narrow[self.index].clone()).into())
    }

    fn identity(&self) -> &str {
        &self.identity
    }

    fn is_real(&self) -> bool {
        true
    }
}

/// A real solution of as many equations `expr = 0` as there are unknowns.
pub fn system_root_near(exprs: &[Expr], unknowns: &[Expr], start: &[Expr]) -> Result<Vec<Expr>> {
    let gradient = |expr: &Expr| {
        unknowns
            .iter()
            .map(|unknown| derivative(expr, unknown))
            .collect()
    };
    let system = System {
        unknowns: unknowns.to_vec(),
        values: exprs.to_vec(),
        jacobian: exprs.iter().map(gradient).collect::<Result<_>>()?,
    };
    let start: Option<Vec<Interval>> = start
        .iter()
        .map(|value| Some(enclose(value, 64).ok()?.re))
        .collect();
    let failure = || {
        Error::unsolved("Newton's method reached no simple root from this start")
            .with_hint("try another start")
    };

    let cell = start
        .filter(|start| !start.is_empty())
        .and_then(|start| system.converge(&start, 64))
        .ok_or_else(failure)?;
    let name = format!(
        "{:?} near {cell:?}",
        exprs.iter().map(Expr::identity).collect::<Vec<_>>()
    );
    let system = Arc::new((system, cell));
    let coordinate = |index| {
        Expr::computed(Coordinate {
            system: system.clone(),
            index,
            identity: format!("{index} of {name}"),
        })
    };

    let root: Vec<Expr> = (0..unknowns.len()).map(coordinate).collect();
    let guess = root
        .iter()
        .zip(unknowns)
        .map(|(value, unknown)| Some((unknown.clone(), guess_rational(value)?.into())));
    let is_exact = |values: &Vec<(Expr, Expr)>| {
        exprs
            .iter()
            .all(|expr| is_zero(&expr.subs_all(values)) == Some(true))
    };
    let exact = guess.collect::<Option<Vec<_>>>().filter(is_exact);
    Ok(exact.map_or(root, |values| {
        values.into_iter().map(|(_, value)| value).collect()
    }))
}
