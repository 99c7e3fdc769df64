//! The textbook iterations, run at high precision. Their results are estimates, for the caller to
//! certify.

use axiom_core::{Error, Expr, Number, Result, budget, derivative};
use axiom_numeric::{Evaluator, Interval};
use rug::Float;

use crate::enclosed::{enclosed, real};
use crate::require;

const BITS: u32 = 256;
const MAX_ROMBERG_LEVELS: u32 = 16;

/// A function of one variable, and when to stop a textbook iteration on it.
pub struct Iteration {
    pub function: Expr,
    pub variable: Expr,
    pub tolerance: Number,
    pub max_steps: u64,
}

/// The last value, and the steps that led to it.
pub type Estimate = (Number, u64);

fn point(expr: &Expr) -> Result<Float> {
    real(expr, BITS)
        .filter(Interval::is_finite)
        .map(|value| value.middle())
        .ok_or_else(|| Error::bad_argument(format!("{expr} is not a finite real number")))
}

impl Iteration {
    fn at(&self, function: &Expr, x: &Float) -> Result<Float> {
        budget::charge(function.size() as u64);
        let value = Evaluator::real(BITS)
            .with(&self.variable, Interval::point(x))
            .enclose_real(function)
            .ok()
            .filter(Interval::is_finite);
        value.map(|value| value.middle()).ok_or_else(|| {
            Error::undefined(format!(
                "the method reached {} = {:.6}, where the function has no real value",
                self.variable,
                x.to_f64()
            ))
        })
    }

    /// `step` gives the next value and how far it may still be from the answer.
    fn run(
        &self,
        max_steps: u64,
        mut step: impl FnMut() -> Result<(Float, Float)>,
    ) -> Result<Estimate> {
        let tolerance = point(&(&self.tolerance).into())?;
        for count in 1..=max_steps {
            let (value, change) = step()?;
            let exact = value
                .to_rational()
                .filter(|_| value.get_exp().is_none_or(|size| size.abs() < 100_000));
            let exact = exact
                .ok_or_else(|| Error::undefined("the method met a zero slope, or ran away"))?;
            if change.abs() < tolerance {
                return Ok((exact.into(), count));
            }
        }
        Err(Error::undefined(format!(
            "the method did not converge in {max_steps} steps"
        )))
    }

    /// A root by Newton's method.
    pub fn newton(&self, start: &Expr) -> Result<Estimate> {
        let (slope, mut x) = (derivative(&self.function, &self.variable)?, point(start)?);
        self.run(self.max_steps, || {
            let value = self.at(&self.function, &x)?;
            let change = if value.is_zero() {
                value
            } else {
                value / self.at(&slope, &x)?
            };
            x -= &change;
            Ok((x.clone(), change))
        })
    }

    /// A root by the secant method, from two starting points.
    pub fn secant(&self, first: &Expr, second: &Expr) -> Result<Estimate> {
        let (mut before, mut x) = (point(first)?, point(second)?);
        self.run(self.max_steps, || {
            let value = self.at(&self.function, &x)?;
            let change = if value.is_zero() {
                value
            } else {
                (x.clone() - &before) * &value / (value - self.at(&self.function, &before)?)
            };
            before = x.clone();
            x -= &change;
            Ok((x.clone(), change))
        })
    }

    /// A root by halving an interval over which the function changes sign.
    pub fn bisection(&self, first: &Expr, second: &Expr) -> Result<Estimate> {
        let (mut a, mut b) = (point(first)?, point(second)?);
        let (start, end) = (self.at(&self.function, &a)?, self.at(&self.function, &b)?);
        require(
            start.clone() * &end <= 0,
            "the function has the same sign at both ends",
        )?;
        let is_rising = start < end;
        self.run(self.max_steps, || {
            let middle: Float = (a.clone() + &b) / 2;
            let value = self.at(&self.function, &middle)?;
            *if (value < 0) == is_rising {
                &mut a
            } else {
                &mut b
            } = middle.clone();
            Ok((
                middle,
                if value.is_zero() {
                    value
                } else {
                    b.clone() - &a
                },
            ))
        })
    }

    /// The integral by Romberg's method: the trapezoidal rule, extrapolated.
    pub fn romberg(&self, from: &Expr, to: &Expr) -> Result<Estimate> {
        let (a, b) = (point(from)?, point(to)?);
        let mut width = b.clone() - &a;
        let mut row: Vec<Float> =
            vec![(self.at(&self.function, &a)? + self.at(&self.function, &b)?) * &width / 2];
        self.run(self.max_steps.min(MAX_ROMBERG_LEVELS.into()), || {
            width /= 2;
            let fresh = (0..1u32 << (row.len() - 1)).try_fold(Float::new(BITS), |sum, index| {
                Ok::<_, Error>(
                    sum + self.at(&self.function, &(width.clone() * (2 * index + 1) + &a))?,
                )
            })?;
            let mut next = vec![fresh * &width + row[0].clone() / 2];
            for (order, coarse) in (1..).zip(&row) {
                let fine: &Float = &next[next.len() - 1];
                next.push((fine.clone() - coarse) / ((1u64 << (2 * order)) - 1) + fine);
            }
            // The first levels can agree by accident, as on a periodic function.
            let change = if row.len() < 4 {
                Float::with_val(BITS, f64::INFINITY)
            } else {
                next[row.len()].clone() - &row[row.len() - 1]
            };
            row = next;
            Ok((row[row.len() - 1].clone(), change))
        })
    }
}

/// The value of Simpson's rule itself, on an even number of strips.
pub fn simpson(
    function: &Expr,
    variable: &Expr,
    from: &Expr,
    to: &Expr,
    strips: i64,
) -> Result<Expr> {
    const MOST_EXACT_STRIPS: i64 = 2000;
    point(from).and(point(to))?;
    let (function, variable, from, width) = (
        function.clone(),
        variable.clone(),
        from.clone(),
        (to - from) / strips,
    );
    let weight = move |index: i64| {
        if index == 0 || index == strips {
            1
        } else {
            2 + 2 * (index % 2)
        }
    };

    if strips <= MOST_EXACT_STRIPS {
        let terms = (0..=strips).map(|index| {
            Ok(
                axiom_algebra::refine(&function.subs(&variable, &(&from + &width * index)))?
                    * weight(index),
            )
        });
        return Ok(axiom_core::add(terms.collect::<Result<Vec<_>>>()?) * width / 3);
    }

    Ok(enclosed(None, move |bits| {
        let (from, width) = (real(&from, bits)?, real(&width, bits)?);
        let term = |index: i64| {
            Some(
                Evaluator::real(bits)
                    .with(&variable, &from + &width * index)
                    .enclose_real(&function)
                    .ok()?
                    * weight(index),
            )
        };
        Some(
            (0..=strips).try_fold(Interval::int(bits, 0), |sum, index| {
                Some(sum + term(index)?)
            })? * &width
                / 3,
        )
    }))
}

impl Iteration {
    /// The root that is proved to lie beside an estimate. An iteration can also stall, or close in
    /// on a pole.
    pub fn certified_root(&self, estimate: &Expr) -> Result<Expr> {
        let reach = Expr::from(&self.tolerance * 100);
        let is_near = |root: &Expr| {
            axiom_algebra::compare(&axiom_core::abs(root - estimate), &reach)
                .is_some_and(|order| order.is_lt())
        };
        let root = axiom_solve::root_near(
            &axiom_algebra::exact(&self.function),
            &self.variable,
            estimate,
        );
        root.ok().filter(is_near).ok_or_else(|| {
            Error::unsolved("the method stopped at a point that could not be shown to be a root")
        })
    }
}
