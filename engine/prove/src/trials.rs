//! Tries small values, one variable at a time.

use axiom_core::Expr;
use axiom_solve::region::Point;
use axiom_solve::{equation_differences, untested_zeros};

use crate::Outcome;
use crate::conditions::{confirmed, substituted};
use crate::ranges::{stated_bounds, whole_range};

/// Numerators and denominators, in the order in which they make the best counterexamples.
#[rustfmt::skip]
const FRACTIONS: [(i64, i64); 16] = [
    (1, 1), (0, 1), (2, 1), (-1, 1), (1, 2), (3, 1), (-2, 1), (-1, 2), (4, 1), (3, 2), (-3, 1),
    (1, 10), (10, 1), (-1, 10), (-10, 1), (100, 1),
];

pub(crate) fn few_points(condition: &Expr) -> Option<Outcome> {
    among(condition, 60.0)
}

pub(crate) fn many_points(condition: &Expr) -> Option<Outcome> {
    among(condition, 1000.0).or_else(|| among(condition, 20_000.0))
}

/// Searches a grid of about this many points.
fn among(condition: &Expr, count: f64) -> Option<Outcome> {
    let width = count.powf(1.0 / condition.symbols().len() as f64).ceil() as usize;
    let mut point = Point::new();
    assign(condition, width, &mut point).then(|| confirmed(point, condition))?
}

fn assign(condition: &Expr, width: usize, point: &mut Point) -> bool {
    let variables = condition.symbols();
    let Some(variable) = variables.iter().min_by_key(|x| !x.is_integer()) else {
        return condition.as_bool() == Some(true);
    };
    let mut candidates = values(condition, variable, width);
    if variables.len() == 1 && !variable.is_integer() {
        for difference in equation_differences(condition) {
            let zeros = untested_zeros(&difference, variable, &[0, 1]).unwrap_or_default();
            candidates.extend(zeros.into_iter().filter(Expr::is_real));
        }
    }

    for value in candidates {
        let rest = substituted(condition, variable, &value);
        point.push((variable.clone(), value));
        if assign(&rest, width, point) {
            return true;
        }
        point.pop();
    }
    false
}

fn values(condition: &Expr, variable: &Expr, width: usize) -> Vec<Expr> {
    if !variable.is_integer() {
        let ends = stated_bounds(condition, variable)
            .concat()
            .into_iter()
            .map(|bound| bound.0);
        let fractions = FRACTIONS
            .iter()
            .take(width)
            .map(|&(p, q)| Expr::ratio(p, q));
        return fractions.chain(ends).collect();
    }
    let steps = 0..width as i64;
    let whole: Vec<i64> = match whole_range(condition, variable) {
        (Some(low), high) => steps
            .map(|k| low + k)
            .filter(|&n| high.is_none_or(|h| n <= h))
            .collect(),
        (None, Some(high)) => steps.map(|k| high - k).collect(),
        (None, None) => steps
            .map(|k| if k % 2 == 1 { k / 2 + 1 } else { -k / 2 })
            .collect(),
    };
    whole.into_iter().map(Expr::int).collect()
}
