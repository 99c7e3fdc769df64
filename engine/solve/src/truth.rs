//! Signs, order and the truth of conditions at candidate solutions.

use std::cmp::Ordering;

use axiom_algebra::{decide, is_zero, refine, sign, simplest_between, simplify};
use axiom_core::{Code, Error, Expr, Func, Number, Result, budget, call, distribute, notes, pow};
use axiom_numeric::{enclose, enclose_quickly};

use crate::implicit;

/// Whether a constant is zero. It fails if that is neither proved nor refuted.
pub(crate) fn is_root(value: &Expr) -> Result<bool> {
    if value.as_number().is_some() {
        return Ok(value.is_zero());
    }
    if enclose_quickly(value, &[], 128).is_ok_and(|value| !value.contains_zero()) {
        return Ok(false);
    }

    let plain = at_exact_branch_points(value);
    if plain.any(&|node| implicit::is_implicit(node) || implicit::is_inverse(node))
        && budget::attempt(budget::ZERO_BY_NORMAL_FORM, || implicit::vanishes(&plain)) == Ok(true)
    {
        return Ok(true);
    }
    is_zero(&plain)
        .ok_or_else(|| Error::unsolved(format!("could not decide whether {value} is zero")))
}

/// Writes out each argument that is a branch point or a corner in disguise. An enclosure would
/// straddle it, and could not even show that `sqrt(0)` is real.
fn at_exact_branch_points(value: &Expr) -> Expr {
    let is_zero_in_disguise =
        |part: &Expr| part.is_constant() && !part.is_nonzero() && is_root(part) == Ok(true);
    value.rewrite(&mut |node| {
        if let Some((base, exponent)) = node.as_power() {
            return (!exponent.is_integer() && is_zero_in_disguise(base)).then(|| pow(0, exponent));
        }
        let (function, arguments) = node
            .as_call()
            .filter(|(function, _)| !function.is_construct())?;
        let [argument] = arguments else { return None };
        function.singularities(arguments).iter().find_map(|offset| {
            let point = distribute(&(argument - offset));
            (point.as_number().is_some() && is_zero_in_disguise(offset))
                .then(|| call(function, [point]))
        })
    })
}

/// Whether a constant is real. It fails if that is neither proved nor refuted.
pub(crate) fn is_real_number(value: &Expr) -> Result<bool> {
    let visibly = |value: &Expr| {
        let imaginary = enclose_quickly(value, &[], 128).ok()?.im;
        (imaginary.is_zero() || !imaginary.contains_zero()).then(|| imaginary.is_zero())
    };
    if value.is_real() {
        return Ok(true);
    }
    if let Some(verdict) = visibly(value) {
        return Ok(verdict);
    }
    let plain = at_exact_branch_points(value);
    visibly(&plain).map_or_else(|| is_root(&call(Func::Im, [&plain])), Ok)
}

/// Whether some constant inside is certainly not real.
pub fn has_complex_part(expr: &Expr) -> bool {
    expr.any(&|node| !node.is_sum() && !node.is_product() && is_complex(node))
}

/// True only for a constant that is certainly not real.
pub(crate) fn is_complex(value: &Expr) -> bool {
    !value.is_real()
        && value.is_constant()
        && enclose_quickly(value, &[], 128).is_ok_and(|value| !value.im.contains_zero())
}

/// The sign of a constant, or `None` if it is not real.
fn sign_of(value: &Expr) -> Result<Option<Ordering>> {
    if let Some(number) = value.as_number() {
        return Ok(Some(number.sign()));
    }
    match enclose_quickly(value, &[], 96) {
        Ok(range) if !range.im.contains_zero() => return Ok(None),
        Ok(range) if range.im.is_zero() && !range.re.contains_zero() => return Ok(range.re.sign()),
        _ if !value.is_constant() => {}
        _ if is_root(value)? => return Ok(Some(Ordering::Equal)),
        _ if !is_real_number(value)? => return Ok(None),
        _ => {}
    }
    sign(&at_exact_branch_points(value))
        .map(Some)
        .ok_or_else(|| Error::unsolved(format!("could not find the sign of {value}")))
}

/// The sign of `expr` where `x` is `point`, or `None` if it is not defined and real there.
pub fn sign_at(expr: &Expr, x: &Expr, point: &Expr) -> Result<Option<Ordering>> {
    let value = expr.subs(x, point);
    if value.is_undefined() {
        Ok(None)
    } else {
        sign_of(&value)
    }
}

/// The order of two real points, which may be infinite.
pub fn order(a: &Expr, b: &Expr) -> Result<Ordering> {
    let infinity = |point: &Expr| {
        if point.is_infinite() {
            1 - 2 * i8::from(point.is_negative())
        } else {
            0
        }
    };
    if a == b || a.is_infinite() || b.is_infinite() {
        return Ok(infinity(a).cmp(&infinity(b)));
    }
    let unordered = || {
        Error::unsolved(format!("could not order {a} and {b}"))
            .with_hint("say how the parameters compare, with assume")
    };
    sign_of(&(a - b)).ok().flatten().ok_or_else(unordered)
}

/// Rising, without repeats. Of equal points the shorter form is kept.
pub(crate) fn sorted(points: impl IntoIterator<Item = Expr>) -> Result<Vec<Expr>> {
    let mut kept: Vec<Expr> = Vec::new();
    'points: for point in points {
        let (mut low, mut high) = (0, kept.len());
        while low < high {
            let middle = (low + high) / 2;
            match order(&point, &kept[middle])? {
                Ordering::Less => high = middle,
                Ordering::Greater => low = middle + 1,
                Ordering::Equal => {
                    let length = |form: &Expr| (form.has_inexact(), form.leaves());
                    if length(&point) < length(&kept[middle]) {
                        kept[middle] = point;
                    }
                    continue 'points;
                }
            }
        }
        kept.insert(low, point);
    }
    Ok(kept)
}

/// A simple point strictly between two, which may be infinite.
pub fn point_between(low: &Expr, high: &Expr) -> Expr {
    let (low, high) = match (low.is_infinite(), high.is_infinite()) {
        (true, true) => return Expr::zero(),
        (true, _) => (high - 3, high.clone()),
        (_, true) => (low.clone(), low + 3),
        _ => (low.clone(), high.clone()),
    };
    let rational = || {
        let below = Number::from(enclose(&low, 128).ok()?.re.hi.to_rational()?);
        let above = Number::from(enclose(&high, 128).ok()?.re.lo.to_rational()?);
        let margin = Some((&above - &below) / 4).filter(Number::is_positive)?;
        Some(simplest_between(&(below + &margin), &(above - margin)))
    };
    rational().map_or_else(|| (&low + &high) / 2, Expr::from)
}

/// What is left of a condition once values are put in: a truth value, or a condition on the
/// parameters. A relation with a part that has no value is false. The parts of a conjunction are
/// tested in order, so the domain goes first.
pub(crate) fn residual(condition: &Expr, values: &[(Expr, Expr)]) -> Result<Expr> {
    let Some((function, parts)) = condition.as_call() else {
        return Ok(condition.clone());
    };
    if matches!(function, Func::And | Func::Or) {
        let mut left = Vec::new();
        for part in parts {
            left.push(residual(part, values)?);
            if left[left.len() - 1].as_bool() == Some(function == Func::Or) {
                break;
            }
        }
        return Ok(call(function, left));
    }

    let sides = [0, 1].map(|side| parts[side].subs_all(values));
    if sides.iter().any(Expr::is_undefined) {
        return Ok(false.into());
    }
    if sides.iter().any(Expr::is_infinite) {
        let relation = call(function, &sides);
        return Ok(decide(&relation).map_or(relation, Expr::from));
    }
    let difference = &sides[1] - &sides[0];
    if !difference.is_constant() {
        let relation = call(function, sides.iter().map(simplify));
        return Ok(if relation.is_undefined() {
            false.into()
        } else {
            decide(&relation).map_or(relation, Expr::from)
        });
    }

    // Steps and corners inside must be resolved exactly, since an enclosure straddles them.
    let has_steps = difference.calls(|function| {
        matches!(
            function,
            Func::Floor | Func::Ceil | Func::Sign | Func::Heaviside | Func::Piecewise | Func::Mod
        )
    });
    let difference = match has_steps.then(|| refine(&difference)) {
        Some(Err(error)) if error.code == Code::Undefined => return Ok(false.into()),
        Some(refined) => refined?,
        None => difference,
    };
    Ok(Expr::from(match function {
        Func::Equal => is_root(&difference)?,
        Func::NotEqual => !is_root(&difference)?,
        Func::Less => sign_of(&difference)?.is_some_and(Ordering::is_gt),
        _ => sign_of(&difference)?.is_some_and(Ordering::is_ge),
    }))
}

/// The parts of a conjunction; anything else is its own one part.
pub fn conjuncts(condition: &Expr) -> &[Expr] {
    match condition.as_call() {
        Some((Func::And, parts)) => parts,
        _ => std::slice::from_ref(condition),
    }
}

/// The left side of a relation less the right.
pub(crate) fn difference(relation: &Expr) -> Expr {
    &relation.children()[0] - &relation.children()[1]
}

pub(crate) fn is_equation(condition: &Expr) -> bool {
    matches!(condition.as_call(), Some((Func::Equal, _)))
}

/// The assumptions on an unknown, as conditions. They are tested on the candidates, and hidden
/// while searching.
pub fn assumed_of(unknown: &Expr) -> Vec<Expr> {
    let zero = Expr::zero();
    let mut conditions: Vec<Expr> = notes::assumptions()
        .into_iter()
        .filter(|known| known.contains(unknown))
        .collect();
    let facts = [
        (
            unknown.is_nonnegative(),
            Func::LessOrEqual,
            [&zero, unknown],
        ),
        (
            unknown.is_nonpositive(),
            Func::LessOrEqual,
            [unknown, &zero],
        ),
        (unknown.is_nonzero(), Func::NotEqual, [unknown, &zero]),
    ];

    conditions.extend(
        facts
            .iter()
            .filter(|fact| fact.0)
            .map(|(_, relation, sides)| call(*relation, *sides)),
    );
    conditions
}
