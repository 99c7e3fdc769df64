//! What an expression or a condition is at one point.

use axiom_algebra::{decide, exact, refine};
use axiom_core::{Expr, Func, Kind, budget};
use axiom_numeric::{Evaluator, enclose};

use super::Point;

/// An evaluator with the point's values, or `None` if one has no enclosure.
pub fn evaluator_at(point: &Point, bits: u32) -> Option<Evaluator> {
    point
        .iter()
        .try_fold(Evaluator::new(bits), |evaluator, (variable, value)| {
            Some(evaluator.with(variable, axiom_numeric::enclose(value, bits).ok()?))
        })
}

/// Decides a condition at a point: by intervals, then exactly.
pub fn holds_at(condition: &Expr, point: &Point) -> Option<bool> {
    let by_intervals = || evaluator_at(point, 128)?.holds(condition);
    let exactly = || decide(&value_at(condition, point)?);
    budget::attempt(budget::EVALUATE_AT_A_POINT, || {
        by_intervals().or_else(exactly)
    })
    .ok()?
}

/// The exact value at a point, or `None` if it is undefined there or costs too much.
pub fn value_at(expr: &Expr, point: &Point) -> Option<Expr> {
    budget::attempt(budget::EVALUATE_AT_A_POINT, || {
        refine(&exact(expr).subs_all(point)).ok()
    })
    .ok()?
}

/// Whether an expression calls a function with no definition, such as `f(x)`.
pub fn has_unknown_function(expr: &Expr) -> bool {
    expr.any(&|part| matches!(part.kind(), Kind::Unknown(..)))
}

/// About 300 digits: far below any term that a mistake leaves behind.
const SAMPLE_BITS: u32 = 1024;

/// What one point says about a difference.
pub enum Sample {
    /// It is zero to many digits, which proves nothing.
    Agrees,
    /// It is proved not to be zero.
    Differs,
    /// Neither could be shown.
    Unclear,
}

/// Encloses a difference at a point, to about 150 digits.
pub fn sample(difference: &Expr, point: &Point) -> Sample {
    let mut scale = 0;
    difference.walk(&mut |part| {
        scale = scale.max(
            part.as_number()
                .map_or(0, |number| number.bits().min(20_000) as u32),
        )
    });

    let by_intervals = || {
        let value = evaluator_at(point, SAMPLE_BITS + 4 * scale)?
            .enclose(difference)
            .ok()?;
        let is_narrow = value
            .width()
            .get_exp()
            .is_none_or(|exponent| exponent < -(SAMPLE_BITS as i32) / 2);
        if !value.contains_zero() {
            return Some(Sample::Differs);
        }
        (value.is_finite() && is_narrow).then_some(Sample::Agrees)
    };

    let exactly = || {
        let value = value_at(difference, point)?;
        let differs = value.is_nonzero()
            || enclose(&value, SAMPLE_BITS).is_ok_and(|value| !value.contains_zero());
        if differs {
            return Some(Sample::Differs);
        }
        value.is_zero().then_some(Sample::Agrees)
    };

    // A term such as exp(-10^12) is below every enclosure, but its structure shows that it is not
    // zero.
    let outcome = || {
        if difference.is_nonzero() {
            Some(Sample::Differs)
        } else {
            by_intervals().or_else(exactly)
        }
    };
    budget::attempt(budget::SAMPLE_IDENTITY, outcome)
        .ok()
        .flatten()
        .unwrap_or(Sample::Unclear)
}

/// Past this size of its argument a function may be within 150 digits of its limit.
const SATURATING_ARGUMENT: i32 = 12;

/// Whether agreement at a point may only mean that a function is close to its limit there, as
/// `erf(100)` is to 1, or that a power is too small to be seen.
pub fn is_saturated(expr: &Expr, point: &Point) -> bool {
    let Some(mut evaluator) = evaluator_at(point, 64) else {
        return true;
    };
    let arguments = |node: &Expr| match (node.as_power(), node.as_call()) {
        (Some((_, exponent)), _) if exponent.as_number().is_none() => vec![exponent.clone()],
        (_, Some((function, arguments))) if may_saturate(function, arguments) => arguments.to_vec(),
        _ => Vec::new(),
    };
    let mut found = Vec::new();
    expr.walk(&mut |node| found.extend(arguments(node)));
    let mut size = |part: &Expr| Some(evaluator.enclose(part).ok()?.magnitude());
    let powers = expr.find_all(|node| node.as_power().is_some());

    found
        .iter()
        .filter_map(&mut size)
        .any(|size| size > SATURATING_ARGUMENT)
        || powers
            .iter()
            .filter_map(size)
            .any(|size| size.get_exp().is_some_and(|bits| bits < -200))
}

/// False for the functions that approach no limit quickly.
fn may_saturate(function: Func, arguments: &[Expr]) -> bool {
    !(function == Func::Ln
        || function.is_construct()
        || function.is_trigonometric()
        || function.is_inverse_trigonometric()
        || function.is_inverse_hyperbolic()
        || !function.breakpoints(arguments).is_empty())
}
