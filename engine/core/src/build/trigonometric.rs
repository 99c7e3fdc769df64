//! Exact values and symmetries of the trigonometric functions and their inverses.

use super::elementary::without_i;
use super::{by_parity, pole};
use crate::function::Parity;
use crate::{Constant, Expr, Func, Number, add, atan, call, formula, pow};

/// An angle as a fraction of pi, its sine, and its tangent where that has a short form.
const KNOWN_ANGLES: &[((i64, i64), &str, &str)] = &[
    ((0, 1), "0", "0"),
    ((1, 6), "1/2", "sqrt(3)/3"),
    ((1, 4), "sqrt(2)/2", "1"),
    ((1, 3), "sqrt(3)/2", "sqrt(3)"),
    ((1, 2), "1", "1/0"),
    ((1, 12), "sqrt(6)/4 - sqrt(2)/4", "2 - sqrt(3)"),
    ((5, 12), "sqrt(6)/4 + sqrt(2)/4", "2 + sqrt(3)"),
    ((1, 10), "sqrt(5)/4 - 1/4", ""),
    ((3, 10), "sqrt(5)/4 + 1/4", ""),
    ((1, 8), "", "sqrt(2) - 1"),
    ((3, 8), "", "sqrt(2) + 1"),
];

// sin, cos, tan, cot, sec and csc of i*u, asin(u), acos(u) and atan(u).
const OF_IMAGINARY: [&str; 6] = [
    "i*sinh(u)",
    "cosh(u)",
    "i*tanh(u)",
    "-i*coth(u)",
    "sech(u)",
    "-i*csch(u)",
];
const OF_ASIN: [&str; 6] = [
    "u",
    "sqrt(1-u^2)",
    "u/sqrt(1-u^2)",
    "sqrt(1-u^2)/u",
    "1/sqrt(1-u^2)",
    "1/u",
];
const OF_ACOS: [&str; 6] = [
    "sqrt(1-u^2)",
    "u",
    "sqrt(1-u^2)/u",
    "u/sqrt(1-u^2)",
    "1/u",
    "1/sqrt(1-u^2)",
];
const OF_ATAN: [&str; 6] = [
    "u/sqrt(1+u^2)",
    "1/sqrt(1+u^2)",
    "u",
    "1/u",
    "sqrt(1+u^2)",
    "sqrt(1+u^2)/u",
];

/// The function of the complementary angle.
fn cofunction(function: Func) -> Func {
    use Func::*;
    function.select([Cos, Sin, Cot, Tan, Csc, Sec])
}

fn times_pi(fraction: &Number) -> Expr {
    Expr::pi() * Expr::from(fraction)
}

/// The value at `fraction*pi`, for `fraction` from 0 to 1/2.
fn known_value(function: Func, fraction: &Number) -> Option<Expr> {
    if matches!(function, Func::Cos | Func::Cot | Func::Sec) {
        return known_value(cofunction(function), &(Number::HALF - fraction));
    }
    let (_, sine, tangent) = KNOWN_ANGLES
        .iter()
        .find(|(angle, ..)| fraction.small() == Some(*angle))?;
    let text = *if function == Func::Tan { tangent } else { sine };
    if text.is_empty() {
        return None;
    }

    let value = formula(text, &[]);
    let value = if function == Func::Csc {
        pow(value, -1)
    } else {
        value
    };
    Some(if value.is_undefined() { pole() } else { value })
}

/// An angle as `fraction*pi`, the whole multipliers of its other terms in pi (`n` for `n*pi`), and
/// the remaining terms.
fn split_angle(angle: &Expr) -> (Number, Vec<Expr>, Vec<Expr>) {
    let mut fraction = Number::ZERO;
    let (mut whole_multiples, mut rest) = (Vec::new(), Vec::new());
    for term in angle.terms().iter().filter(|term| !term.is_zero()) {
        match term.coefficient_and_factors() {
            (multiple, [pi]) if pi.is(Constant::Pi) => fraction = multiple.clone(),
            (_, [pi, ..]) if pi.is(Constant::Pi) && (term / pi).is_integer() => {
                whole_multiples.push(term / pi)
            }
            _ => rest.push(term.clone()),
        }
    }
    (fraction, whole_multiples, rest)
}

/// A trigonometric function, with multiples of pi and a minus sign taken out of its argument.
pub(crate) fn direct(function: Func, arguments: &[Expr]) -> Option<Expr> {
    use Func::*;
    let argument = &arguments[0];
    let is_even = function.row().parity == Parity::Even;

    let (fraction, whole_multiples, rest) = split_angle(argument);

    if !whole_multiples.is_empty() {
        let reduced = call(function, [add(rest) + times_pi(&fraction)]);
        return Some(if matches!(function, Tan | Cot) {
            reduced
        } else {
            pow(-1, add(whole_multiples)) * reduced
        });
    }

    let is_pure_angle = rest.is_empty();
    let rest = if fraction.is_zero() {
        argument.clone()
    } else {
        add(rest)
    };
    if rest.looks_negative() {
        let mirrored = call(function, [-argument]);
        return Some(if is_even { mirrored } else { -mirrored });
    }

    // Brings the fraction into [-1/2, 1/2). Each pi that is taken off may change the sign.
    let nearest = (&fraction + Number::HALF).floor();
    let offset = &fraction - &nearest;
    let signed = |value: Expr| {
        if nearest.is_even() || matches!(function, Tan | Cot) {
            value
        } else {
            -value
        }
    };

    if is_pure_angle {
        let value = known_value(function, &offset.abs()).or_else(|| {
            (offset != fraction || offset.is_negative())
                .then(|| call(function, [times_pi(&offset.abs())]))
        })?;
        return Some(signed(if offset.is_negative() && !is_even {
            -value
        } else {
            value
        }));
    }

    if offset == -Number::HALF {
        let shifted = call(cofunction(function), [rest]);
        return Some(signed(if is_even { shifted } else { -shifted }));
    }
    if !nearest.is_zero() {
        return Some(signed(call(function, [rest + times_pi(&offset)])));
    }
    of_composition(function, argument)
}

/// The function of an imaginary argument, or of an inverse function.
fn of_composition(function: Func, argument: &Expr) -> Option<Expr> {
    use Func::*;
    if let Some(u) = without_i(argument) {
        return Some(formula(function.select(OF_IMAGINARY), &[("u", &u)]));
    }

    let (inner, [u]) = argument.as_call()? else {
        return None;
    };
    let (texts, u) = match inner {
        Asin => (OF_ASIN, u.clone()),
        Acos => (OF_ACOS, u.clone()),
        Atan => (OF_ATAN, u.clone()),
        Acsc => (OF_ASIN, pow(u, -1)),
        Asec => (OF_ACOS, pow(u, -1)),
        Acot => (OF_ATAN, pow(u, -1)),
        _ => return None,
    };
    Some(formula(function.select(texts), &[("u", &u)]))
}

pub(crate) fn inverse(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let argument = &arguments[0];
    if argument.is_constant()
        && argument.size() <= 16
        && let Some(angle) = known_angle(function, argument)
    {
        return Some(angle);
    }
    by_parity(function, argument)
}

/// Looks the argument of an inverse function up in [`KNOWN_ANGLES`].
fn known_angle(function: Func, argument: &Expr) -> Option<Expr> {
    use Func::*;
    let value = match function {
        Asin | Acos | Atan => add([argument.clone()]),
        _ => add([pow(argument, -1)]),
    };
    let is_tangent = matches!(function, Atan | Acot);
    if value.is_undefined() || is_tangent && pow(&value, 2) == -1 {
        return Some(pole());
    }

    let negated = -&value;
    for &((top, bottom), sine, tangent) in KNOWN_ANGLES {
        let text = if is_tangent { tangent } else { sine };
        // Only the first five can equal a number or a single radical.
        if text.is_empty() || (bottom > 6) != value.is_sum() {
            continue;
        }
        let known = formula(text, &[]);
        if known == value || known == negated {
            let top = if known == value { top } else { -top };
            let angle = times_pi(&Number::ratio(top, bottom));
            return Some(match function {
                Acos | Asec => Expr::pi() / 2 - angle,
                _ => angle,
            });
        }
    }
    None
}

/// `atan2(y, x)`, where the signs are known.
pub(crate) fn angle(y: &Expr, x: &Expr) -> Option<Expr> {
    let side = if y.is_nonnegative() {
        Some(Expr::pi())
    } else {
        y.is_negative().then(|| -Expr::pi())
    };

    if x.is_zero() && y.is_zero() {
        Some(Expr::undefined("the angle of zero has no value"))
    } else if x.is_positive() && y.is_real() {
        Some(atan(y / x))
    } else if x.is_negative() {
        Some(atan(y / x) + side?)
    } else if x.is_zero() && y.is_nonzero() {
        Some(side? / 2)
    } else {
        None
    }
}
