//! Proves inequalities by factoring and by completing squares.
//!
//! As a quadratic in `x`, `x^2 - x*y + y^2` has the coefficients `1`, `-y` and `y^2`. The outer two
//! are not negative, and neither is `4*y^2 - y^2`, so the whole is not.

use axiom_algebra::{Domain, factor, is_nonnegative, numerator_denominator, refine, sign};
use axiom_core::{Expr, Facts, Func, call, coefficients, expand, pow};

use crate::region::{Region, members, narrowed};

const MAX_COMPLETED_SQUARES: u32 = 4;
/// Each one doubles the number of cases.
const MAX_ABSOLUTE_VALUES: usize = 4;

/// Whether an inequality, or several joined by `and`, is proved to hold on the region.
pub fn is_sum_of_squares(condition: &Expr, region: &Region) -> bool {
    let (is_strict, difference) = match condition.as_call() {
        Some((Func::And, parts)) => {
            return parts.iter().all(|part| is_sum_of_squares(part, region));
        }
        Some((function @ (Func::Less | Func::LessOrEqual), [low, high])) => {
            (function == Func::Less, high - low)
        }
        _ => return false,
    };

    let difference = narrowed(&difference, region);
    if holds_without_abs(&difference, is_strict, region) {
        return true;
    }

    // Writing a variable that is not negative as a square removes its roots.
    let squares: Vec<(Expr, Expr)> = difference
        .symbols()
        .into_iter()
        .filter(|variable| variable.is_nonnegative())
        .map(|variable| {
            let root = Expr::dummy("t", variable.facts().or(Facts::POSITIVE));
            (variable, pow(root, 2))
        })
        .collect();
    let without_roots = refine(&difference.subs_all(&squares));

    [Ok(difference), without_roots]
        .into_iter()
        .flatten()
        .any(|form| {
            let (top, bottom) = numerator_denominator(&form);
            let same_sign = if bottom.is_positive() {
                top
            } else {
                top * bottom
            };
            has_sign(&same_sign, is_strict, MAX_COMPLETED_SQUARES)
        })
}

/// Proves `difference > 0` (or `>= 0`) by replacing one `abs(u)` with `u` and with `-u`.
///
/// `abs(u)` is the larger of the two. So with a positive weight either case is enough, and
/// otherwise both are needed.
fn holds_without_abs(difference: &Expr, is_strict: bool, region: &Region) -> bool {
    let calls = difference.find_all(|node| node.argument_of(Func::Abs).is_some_and(Expr::is_real));
    if calls.len() > MAX_ABSOLUTE_VALUES {
        return false;
    }
    let Some(abs) = calls.last() else {
        return false;
    };
    let Some((_, weight)) = axiom_core::linear_coefficients(difference, abs) else {
        return false;
    };
    let Some(direction) = sign(&weight) else {
        return false;
    };

    let relation = if is_strict {
        Func::Less
    } else {
        Func::LessOrEqual
    };
    let holds = |side: i64| {
        let case = difference.subs(abs, &(&abs.children()[0] * side));
        is_sum_of_squares(&call(relation, [Expr::zero(), case]), region)
    };
    if direction.is_gt() {
        holds(1) || holds(-1)
    } else {
        holds(1) && holds(-1)
    }
}

/// Whether `value > 0`, or without `is_strict` whether `value >= 0`, is proved.
fn has_sign(value: &Expr, is_strict: bool, depth: u32) -> bool {
    let is_evident = |value: &Expr| {
        if is_strict {
            sign(value).is_some_and(|sign| sign.is_gt())
        } else {
            is_nonnegative(value)
        }
    };
    let factored = factor(value);
    if is_evident(value) || is_evident(&factored) || is_evident(&expand(value)) {
        return true;
    }

    let variables = value.symbols();
    if depth == 0 || variables.iter().any(|variable| !variable.is_real()) {
        return false;
    }

    // Factors that are evidently positive do not change the sign.
    let open: Vec<&Expr> = factored
        .factors()
        .iter()
        .filter(|part| !is_evident(part))
        .collect();
    if open.len() < factored.factors().len()
        && has_sign(
            &axiom_core::mul(open.into_iter().cloned()),
            is_strict,
            depth - 1,
        )
    {
        return true;
    }

    // In one variable, solve for the points at which the inequality fails.
    if let [x] = &variables[..] {
        let fails = call(
            if is_strict {
                Func::LessOrEqual
            } else {
                Func::Less
            },
            [value.clone(), Expr::zero()],
        );
        return Region::new(&[value], &Domain::default())
            .solve(&fails, x)
            .is_some_and(|failures| members(&failures, x).is_none());
    }

    // a*x^2 + b*x + c with 4*a*c >= b^2 has the sign of a and c.
    variables
        .iter()
        .any(|x| match coefficients(value, x).as_deref() {
            Some([c, b, a]) => [a.clone(), c.clone(), expand(&(a * c * 4 - pow(b, 2)))]
                .iter()
                .all(|part| has_sign(part, is_strict, depth - 1)),
            _ => false,
        })
}
