//! Sample points of an integrand's real domain. They choose among forms that are all right, and so
//! decide nothing.

use std::cell::OnceCell;

use axiom_core::{Expr, Number};
use axiom_numeric::{enclose_quickly, require_real};

use num_complex::Complex64;

use crate::samples::{Point, parameter_points, points_on_pieces};

/// How many values of the parameters are tried.
const ROUNDS: usize = 8;

/// The points, which are found when they are first wanted.
pub(super) struct Samples {
    f: Expr,
    x: Expr,
    points: OnceCell<Vec<Point>>,
}

impl Samples {
    pub fn of(f: &Expr, x: &Expr) -> Self {
        Self {
            f: f.clone(),
            x: x.clone(),
            points: OnceCell::new(),
        }
    }

    fn points(&self) -> Vec<Point> {
        let Self { f, x, .. } = self;
        // Without parameters there is time for a finer grid, from 1/50 to 12 in size.
        let (rounds, steps) = if f.symbols().len() > 1 {
            (ROUNDS, 3)
        } else {
            (1, 40)
        };
        let size = |step: i64| (Number::ratio(step * 10, steps * 3) + Number::ratio(1, 7)).pow(2);

        let mut points = Vec::new();
        for parameters in parameter_points(&[f], x).take(rounds) {
            points.extend(points_on_pieces(f, x, &parameters));
            let grid = (0..=steps).flat_map(|step| [size(step), -size(step)]);
            let at = |value| [&parameters[..], &[(x.clone(), value)]].concat();
            points.extend(
                grid.filter(|value| value.is_positive() || !x.is_nonnegative())
                    .map(at),
            );
        }
        points.retain(|point| f.is_real() || require_real(f, point).is_ok());
        points
    }

    /// The values of an expression in `x`, with NaN where it has none.
    pub fn values<'a>(&'a self, expr: &'a Expr) -> impl Iterator<Item = Complex64> + 'a {
        let points = self.points.get_or_init(|| self.points());
        points
            .iter()
            .map(|point| match enclose_quickly(expr, point, 53) {
                Ok(value) => Complex64::new(value.re.middle().to_f64(), value.im.middle().to_f64()),
                Err(_) => f64::NAN.into(),
            })
    }

    /// Whether an expression is real and at most 1 at every point.
    pub fn is_at_most_one(&self, expr: &Expr) -> bool {
        self.values(expr)
            .all(|value| value.is_nan() || as_real(value).is_some_and(|real| real <= 1.0))
    }
}

/// The real part, if the rest may be rounding error.
pub(super) fn as_real(value: Complex64) -> Option<f64> {
    (value.im.abs() <= 1e-9 * value.re.abs()).then_some(value.re)
}
