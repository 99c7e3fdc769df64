//! The bounds that a condition states for one variable.

use axiom_algebra::checked_call;
use axiom_core::{Expr, Func, linear_coefficients};
use axiom_solve::{assumed_of, conjuncts};

use crate::conditions::substituted;

/// A constant bound, and whether it is excluded.
pub(crate) type Bound = (Expr, bool);

/// The lower bounds, and the upper ones.
pub(crate) fn stated_bounds(condition: &Expr, variable: &Expr) -> [Vec<Bound>; 2] {
    let (mut lower, mut upper) = (Vec::new(), Vec::new());
    for part in conjuncts(condition).iter().chain(&assumed_of(variable)) {
        if let Some((function @ (Func::Less | Func::LessOrEqual), [low, high])) = part.as_call()
            && let Some((rest, slope)) = linear_coefficients(&(high - low), variable)
            && slope.as_number().is_some()
            && rest.is_constant()
        {
            let side = if slope.is_positive() {
                &mut lower
            } else {
                &mut upper
            };
            side.push((-rest / slope, function == Func::Less));
        }
    }
    [lower, upper]
}

/// The least and the greatest value of an integer, as far as they are stated.
pub(crate) fn whole_range(condition: &Expr, variable: &Expr) -> (Option<i64>, Option<i64>) {
    let least_above = |bound: &Expr, is_excluded: bool| {
        let rounding = if is_excluded { Func::Floor } else { Func::Ceil };
        let rounded = checked_call(rounding, std::slice::from_ref(bound))
            .ok()?
            .as_i64()?;
        (rounded.unsigned_abs() < 1 << 60).then_some(rounded + i64::from(is_excluded))
    };
    let [mut lower, mut upper] = stated_bounds(condition, variable);
    lower.extend(variable.is_positive().then(|| (Expr::zero(), true)));
    upper.extend(variable.is_negative().then(|| (Expr::zero(), true)));

    let low = lower
        .iter()
        .filter_map(|(bound, is_excluded)| least_above(bound, *is_excluded));
    let high = upper
        .iter()
        .filter_map(|(bound, is_excluded)| least_above(&-bound, *is_excluded));
    (low.max(), high.max().map(|mirrored| -mirrored))
}

/// The variables that are integers.
pub(crate) fn integers_of(condition: &Expr) -> Vec<Expr> {
    let mut variables = condition.symbols();
    variables.retain(Expr::is_integer);
    variables
}

/// The values of an integer that the parts in it alone allow. `None` unless they are stated to lie
/// in a range of 1 to `most` values.
pub fn stated_values(condition: &Expr, variable: &Expr, most: i64) -> Option<Vec<Expr>> {
    let (low, high) = whole_range(condition, variable);
    let (low, high) = low
        .zip(high)
        .filter(|(low, high)| (0..most).contains(&(high - low)))?;
    let is_allowed =
        |value: &Expr| substituted(condition, variable, value).as_bool() != Some(false);
    Some((low..=high).map(Expr::int).filter(is_allowed).collect())
}
