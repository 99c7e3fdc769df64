//! The one sign test, and the deciding of conditions.
//!
//! A constant is enclosed at rising precision, and put to the zero test if that does not separate
//! it from zero. With variables, three sources are combined: the signs of the parts, one interval
//! evaluation over the ranges of the variables, and the assumed inequalities. Given `a > b`,
//! `2*a - 2*b + 1` is `2*(a - b)` plus 1, so it is positive.

use std::cmp::Ordering;

use axiom_core::{Expr, Facts, Func, Kind, add, call, notes};
use axiom_numeric::{Evaluator, Failure, Interval, enclose_quickly};

use crate::{exact, is_zero};

/// The sign that `expr` has wherever it is defined, under the assumptions. `None` if it varies, is
/// not real, or is not known.
pub fn sign(expr: &Expr) -> Option<Ordering> {
    if let Some(number) = expr.as_number() {
        return Some(number.sign());
    }
    if expr.is_constant() && !expr.is_positive() && !expr.is_negative() {
        return sign_of_constant(&exact(expr));
    }
    match proved_facts(expr) {
        facts if facts.implies(Facts::POSITIVE) => Some(Ordering::Greater),
        facts if facts.implies(Facts::NEGATIVE) => Some(Ordering::Less),
        _ => (is_zero(expr) == Some(true)).then_some(Ordering::Equal),
    }
}

/// The sign of `a - b`. Infinities compare as expected.
pub fn compare(a: &Expr, b: &Expr) -> Option<Ordering> {
    match (a.as_number(), b.as_number()) {
        (Some(a), Some(b)) => Some(a.cmp(b)),
        _ if a == b => Some(Ordering::Equal),
        _ => sign(&(a - b)),
    }
}

/// True only if it is proved that `expr >= 0` wherever it is defined.
pub fn is_nonnegative(expr: &Expr) -> bool {
    proved_facts(expr).implies(Facts::NONNEGATIVE)
}

/// Whether a condition holds for all allowed values of its variables, or for none.
pub fn decide(condition: &Expr) -> Option<bool> {
    let Some((function, parts)) = condition.as_call() else {
        return condition.as_bool();
    };
    if matches!(function, Func::And | Func::Or) {
        return call(
            function,
            parts
                .iter()
                .map(|part| decide(part).map_or_else(|| part.clone(), Expr::from)),
        )
        .as_bool();
    }

    let [left, right] = parts else { return None };
    let difference = if left == right {
        Expr::zero()
    } else {
        right - left
    };

    match function {
        Func::Equal | Func::NotEqual => {
            let equal = is_zero(&difference).filter(|&zero| {
                zero || difference.is_constant()
                    || proved_facts(&difference).implies(Facts::NONZERO)
            })?;
            Some(equal == (function == Func::Equal))
        }
        Func::Less => sign(&difference)
            .map(Ordering::is_gt)
            .or_else(|| is_nonnegative(&-difference).then_some(false)),
        Func::LessOrEqual => sign(&difference)
            .map(Ordering::is_ge)
            .or_else(|| is_nonnegative(&difference).then_some(true)),
        _ => None,
    }
}

fn sign_of_constant(expr: &Expr) -> Option<Ordering> {
    for bits in [64, 256, 2048, 20_000, 200_000] {
        match enclose_quickly(expr, &[], bits) {
            Ok(value) if !value.im.contains_zero() => return None,
            Ok(value) if !value.re.contains_zero() || value.is_zero() => {
                let is_real = value.im.is_zero() || is_zero(&call(Func::Im, [expr])) == Some(true);
                return value.re.sign().filter(|_| is_real);
            }
            Err(Failure::Unsupported) => {
                return (is_zero(expr) == Some(true)).then_some(Ordering::Equal);
            }
            _ if bits == 64 && is_zero(expr)? => return Some(Ordering::Equal),
            _ => {}
        }
    }
    None
}

/// Where the value may lie, from the structure, the signs of the parts, and the assumptions.
fn proved_facts(expr: &Expr) -> Facts {
    let facts = expr.facts();
    if expr.is_positive() || expr.is_negative() || expr.is_zero() || expr.is_undefined() {
        return facts;
    }
    if expr.is_constant() {
        return sign(expr).map_or(facts, |sign| {
            Expr::int(sign as i64)
                .facts()
                .or(Facts::POSITIVE.and(Facts::NEGATIVE))
        });
    }

    let from_parts = match expr.kind() {
        Kind::Symbol(_) | Kind::Unknown(..) | Kind::Call(Func::Piecewise | Func::RootSum, _) => {
            facts
        }
        _ => {
            let (constant, varying): (Vec<_>, Vec<_>) =
                expr.terms().iter().cloned().partition(Expr::is_constant);
            let stand_in = |part: &Expr| {
                if part.as_number().is_some() {
                    part.clone()
                } else {
                    Expr::dummy("part", proved_facts(part))
                }
            };
            if expr.is_sum() {
                add(varying.iter().chain([&add(constant)]).map(stand_in)).facts()
            } else {
                expr.map_children(stand_in).facts()
            }
        }
    };

    let facts = facts.and(from_parts);
    if facts.implies(Facts::POSITIVE) || facts.implies(Facts::NEGATIVE) {
        return facts;
    }

    let assumptions = notes::assumptions();
    facts
        .and(over_box(expr, &assumptions))
        .and(from_assumptions(expr, &assumptions))
}

/// `(upper - lower, strict)` for an assumed inequality.
fn assumed_difference(assumption: &Expr) -> Option<(Expr, bool)> {
    match assumption.as_call()? {
        (function @ (Func::Less | Func::LessOrEqual), [lower, upper]) => {
            Some((upper - lower, function == Func::Less))
        }
        _ => None,
    }
}

/// Subtracts a multiple of a difference that is assumed positive, and looks at what is left.
fn from_assumptions(expr: &Expr, assumptions: &[Expr]) -> Facts {
    let mut facts = Facts::COMPLEX;
    for (index, assumption) in assumptions.iter().enumerate() {
        let Some((difference, strict)) = assumed_difference(assumption) else {
            continue;
        };
        let Some((unit, shape)) = difference
            .terms()
            .iter()
            .find(|term| !term.is_constant())
            .map(Expr::split_coefficient)
        else {
            continue;
        };
        let Some((multiple, _)) = expr
            .terms()
            .iter()
            .map(Expr::split_coefficient)
            .find(|(_, rest)| *rest == shape)
        else {
            continue;
        };

        let scale = Expr::from(multiple / unit);
        let rest = expr - &scale * difference;
        let rest_facts = if rest.is_constant() {
            proved_facts(&rest)
        } else {
            rest.facts()
                .and(from_assumptions(&rest, &assumptions[index + 1..]))
        };
        let difference_facts = if strict {
            Facts::POSITIVE
        } else {
            Facts::NONNEGATIVE
        };
        facts = facts.and(
            (scale * Expr::dummy("difference", difference_facts) + Expr::dummy("rest", rest_facts))
                .facts(),
        );
    }
    facts
}

/// One interval evaluation over the ranges of the variables.
fn over_box(expr: &Expr, assumptions: &[Expr]) -> Facts {
    const BITS: u32 = 64;
    let mut evaluator = Evaluator::real(BITS);
    for symbol in expr.symbols() {
        if !symbol.is_real() {
            return Facts::COMPLEX;
        }
        let mut range = Interval::whole_line(BITS);
        let least = Interval::int(BITS, i64::from(symbol.is_integer() && symbol.is_nonzero()));
        if symbol.is_nonnegative() {
            range.lo = least.lo;
        } else if symbol.is_nonpositive() {
            range.hi = -least.lo;
        }

        for (function, sides) in assumptions.iter().filter_map(Expr::as_call) {
            let bound = |side: &Expr| Evaluator::real(BITS).enclose_real(side).ok();
            match (function, sides) {
                (Func::Less | Func::LessOrEqual, [lower, upper])
                    if *upper == symbol
                        && let Some(bound) = bound(lower) =>
                {
                    range.lo.max_mut(&bound.lo)
                }
                (Func::Less | Func::LessOrEqual, [lower, upper])
                    if *lower == symbol
                        && let Some(bound) = bound(upper) =>
                {
                    range.hi.min_mut(&bound.hi)
                }
                _ => {}
            }
        }
        evaluator = evaluator.with(&symbol, range);
    }

    match evaluator.enclose_real(expr) {
        Ok(range) if range.is_positive() => Facts::POSITIVE,
        Ok(range) if range.is_negative() => Facts::NEGATIVE,
        Ok(range) if range.lo >= 0 => Facts::NONNEGATIVE,
        Ok(range) if range.hi <= 0 => Facts::NONPOSITIVE,
        Ok(_) => Facts::REAL,
        Err(_) => Facts::COMPLEX,
    }
}
