//! Signs, order and the truth of conditions at candidate solutions.

use std::cmp::Ordering;

use axiom_algebra::{
    Domain, decide, is_algebraic, is_zero, refine, sign, simplest_between, simplify,
    vanishes_in_normal_form,
};
use axiom_core::{Code, Condition, Error, Expr, Func, Kind, Number, Result, budget, call, notes};
use axiom_numeric::{Failure, enclose, enclose_quickly};

/// Whether a constant is zero.
///
/// A root with no closed form has no normal form either. It was found as a zero of this very expression or of a
/// product of its variants (other signs of radicals, other branches), so the only question is which variant vanishes.
/// Digits far beyond those of the input settle that, and the reply says that they did.
pub(crate) fn is_root(value: &Expr) -> Result<bool> {
    let undecided = || Error::unsolved(format!("could not decide whether {value} is zero"));
    if value.as_number().is_some() {
        return Ok(value.is_zero());
    }
    if enclose_quickly(value, &[], 128).is_ok_and(|value| !value.contains_zero()) {
        return Ok(false);
    }

    let is_implicit = value.any(&|node| {
        matches!(
            node.kind(),
            Kind::Computed(_) | Kind::Call(Func::LambertW, _)
        )
    });
    if !is_implicit {
        return is_zero(value).ok_or_else(undecided);
    }
    let is_exact = is_algebraic(value) || value.calls(|function| function == Func::LambertW);
    if is_exact
        && budget::attempt(budget::QUICK_NORMAL_FORM, || vanishes_in_normal_form(value)) == Ok(true)
    {
        return Ok(true);
    }

    let mut bits = 700;
    value.walk(&mut |node| {
        bits += node
            .as_number()
            .map_or(0, |number| 4 * number.bits() as u32)
    });
    match enclose(value, 2 * bits) {
        Ok(value) if !value.contains_zero() => Ok(false),
        Ok(value) if value.magnitude() << (bits / 2) < 1 => {
            notes::checked(
                "roots with no closed form are isolated by intervals, \
                 and substitute to 0 within 100 digits",
            );
            Ok(true)
        }
        _ => Err(undecided()),
    }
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
        Err(Failure::Unsupported) if !value.is_constant() => {}
        _ if is_root(value)? => return Ok(Some(Ordering::Equal)),
        // A radical of a disguised zero leaves a trace of an imaginary part.
        _ => {
            let real = enclose(value, 2048)
                .ok()
                .filter(|range| range.im.contains_zero() && !range.re.contains_zero());
            if let Some(range) = real {
                return Ok(range.re.sign());
            }
        }
    }
    sign(value)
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

/// What is left of a condition once values are put in: a truth value, or a condition on the parameters. A relation
/// with a part that has no value is false. The parts of a conjunction are tested in order, so the domain goes first.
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
pub(crate) fn conjuncts(condition: &Expr) -> &[Expr] {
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

/// Tests candidate solutions, and notes what the parameters must satisfy. Repeats are dropped.
pub(crate) fn check_candidates(
    candidates: Vec<Vec<Expr>>,
    unknowns: &[Expr],
    condition: &Expr,
    real: bool,
) -> Result<Vec<Vec<Expr>>> {
    let mut kept: Vec<(Vec<Expr>, Expr)> = Vec::new();
    for candidate in candidates {
        if candidate.iter().any(Expr::is_undefined) {
            continue;
        }
        let exists = existence(&candidate, real)?;
        if real && candidate.iter().any(is_complex) || exists.as_bool() == Some(false) {
            continue;
        }

        let values: Vec<_> = unknowns
            .iter()
            .cloned()
            .zip(candidate.iter().cloned())
            .collect();
        let needs = call(Func::And, [exists, residual(condition, &values)?]);
        let needs = solved(plain_conditions(&needs));
        if needs.as_bool() == Some(false) {
            let rule = "reject a candidate that fails the original problem";
            notes::step(rule, condition, &equalities(unknowns, &candidate));
        } else if !kept
            .iter()
            .any(|(known, _)| is_same_point(known, &candidate))
        {
            kept.push((candidate, needs));
        }
    }

    note_conditions(&kept, unknowns);
    Ok(kept.into_iter().map(|(solution, _)| solution).collect())
}

/// The condition under which a candidate is defined, and if asked real.
fn existence(candidate: &[Expr], real: bool) -> Result<Expr> {
    let mut domain = Domain::default();
    for value in candidate {
        domain.add_all_of(value);
    }
    let conditions = domain
        .defined
        .iter()
        .chain(domain.real.iter().filter(|_| real));
    residual(&call(Func::And, conditions), &[])
}

fn is_same_point(first: &[Expr], second: &[Expr]) -> bool {
    first
        .iter()
        .zip(second)
        .map(|(a, b)| a - b)
        .all(|difference| {
            if difference.is_constant() {
                is_root(&difference) == Ok(true)
            } else {
                is_zero(&difference) == Some(true)
            }
        })
}

/// Notes what each solution needs. A condition that only some need says which.
fn note_conditions(solutions: &[(Vec<Expr>, Expr)], unknowns: &[Expr]) {
    for (solution, needs) in solutions {
        for need in conjuncts(needs)
            .iter()
            .filter(|need| need.as_bool().is_none())
        {
            if solutions
                .iter()
                .all(|(_, other)| conjuncts(other).contains(need))
            {
                notes::condition(need);
            } else {
                notes::condition(Condition::ForSolution {
                    need: need.clone(),
                    solution: equalities(unknowns, solution),
                });
            }
        }
    }
}

/// Conditions on one real parameter are solved in their turn, since they may never hold.
fn solved(needs: Expr) -> Expr {
    let is_generic = |part: &Expr| matches!(part.as_call(), Some((Func::NotEqual, _)));
    let [parameter] = &needs.symbols()[..] else {
        return needs;
    };
    if !parameter.is_real()
        || parameter.is_integer()
        || needs.size() < 4
        || conjuncts(&needs).iter().all(is_generic)
    {
        return needs;
    }

    let solve = || {
        notes::quietly(|| crate::solve_real(&needs, parameter))
            .ok()
            .filter(|set| set.index.is_none())
    };
    let Ok(Some(set)) = budget::attempt(budget::SOLVE_CONDITION, solve) else {
        return needs;
    };
    let plain = set.condition(parameter);
    match decide(&plain) {
        Some(verdict) => verdict.into(),
        None if plain.size() <= needs.size() && !plain.has_inexact() => plain,
        None => needs,
    }
}

/// Splits each `!=` by factors, and drops the alternatives that the other parts settle.
fn plain_conditions(condition: &Expr) -> Expr {
    let split = condition.replace(&mut |node| {
        matches!(node.as_call(), Some((Func::NotEqual, _))).then(|| {
            call(
                Func::And,
                axiom_algebra::nonzero_conditions(&difference(node)),
            )
        })
    });
    let parts = conjuncts(&split);
    let is_known = |option: &Expr| conjuncts(option).iter().all(|part| parts.contains(part));
    let is_settled = |part: &&Expr| match part.as_call() {
        Some((Func::Or, options)) => options.iter().any(is_known),
        _ => false,
    };
    call(Func::And, parts.iter().filter(|part| !is_settled(part)))
}

fn equalities(unknowns: &[Expr], values: &[Expr]) -> Expr {
    let pairs = unknowns.iter().zip(values);
    call(
        Func::And,
        pairs.map(|(unknown, value)| call(Func::Equal, [unknown, value])),
    )
}

/// The assumptions on an unknown, as conditions. They are tested on the candidates, and hidden while searching.
pub(crate) fn assumed_of(unknown: &Expr) -> Vec<Expr> {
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
