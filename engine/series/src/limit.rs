//! Limits at a point or at infinity, from one side or both.

use axiom_algebra::{compare, decide, is_nonnegative, is_zero, simplify};
use axiom_core::{Code, Error, Expr, Facts, Func, Number, Result, budget, notes};
use axiom_numeric::{Evaluator, Failure, Sampler};

use crate::gruntz::Gruntz;
use crate::{check, plane, sequence};

/// The side from which the variable approaches the point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// From both sides, or from the only one where the expression is real.
    Both,
    /// From below.
    Left,
    /// From above.
    Right,
}

/// The limit along the real line, which may be `inf` or `-inf`. It fails as `undefined` where it is
/// proved that there is none. It is checked, but as a step of other work it reports no check.
pub fn limit(expr: &Expr, variable: &Expr, point: &Expr, side: Side) -> Result<Expr> {
    let (found, conditions, _) = notes::isolated(|| along_real_line(expr, variable, point, side));
    for condition in conditions {
        notes::condition(condition);
    }
    found
}

/// As [`limit`], over the values that the variable may take: an integer gives the limit of a
/// sequence, and a complex variable comes from every direction.
pub fn limit_in_domain(expr: &Expr, variable: &Expr, point: &Expr, side: Side) -> Result<Expr> {
    if variable.is_integer() && !point.is_infinite() {
        return Err(Error::bad_argument(format!(
            "{variable} is an integer, so it can tend only to inf or -inf"
        )));
    }
    if variable.is_integer() {
        return sequence::limit(expr, variable, point);
    }
    if !variable.is_real()
        && side == Side::Both
        && !point.is_infinite()
        && point.is_free_of(variable)
    {
        return plane::limit(expr, variable, point);
    }
    along_real_line(expr, variable, point, side)
}

/// As [`limit`], with a note of the check.
pub(crate) fn along_real_line(
    expr: &Expr,
    variable: &Expr,
    point: &Expr,
    side: Side,
) -> Result<Expr> {
    if point.contains(variable)
        || point.is_infinite() && !point.is_positive() && !point.is_negative()
    {
        return Err(Error::bad_argument(format!(
            "{variable} cannot tend to {point}"
        )));
    }
    if expr.is_free_of(variable) {
        return Ok(expr.clone());
    }

    let from = |direction: i64| checked(expr, variable, point, direction);
    match side {
        _ if point.is_infinite() => from(if point.is_positive() { -1 } else { 1 }),
        Side::Left => from(-1),
        Side::Right => from(1),
        Side::Both => {
            let (direction, name) =
                match [-1, 1].map(|direction| is_excluded(expr, variable, point, direction)) {
                    [true, false] => (1, "right"),
                    [false, true] => (-1, "left"),
                    _ => return two_sided(from(-1), from(1)),
                };
            if side_depends_on_parameters(expr, variable, point, direction) {
                return two_sided(from(-1), from(1)).map_err(|_| {
                    Error::unsolved(
                        "the side on which the function is real depends on its parameters",
                    )
                    .with_hint("assume their signs, or name the side of the limit")
                });
            }
            notes::warn(format!(
                "the limit is taken from the {name}, the only side where it makes sense"
            ));
            from(direction)
        }
    }
}

/// Whether the side opposite to `direction` is real for other values of a parameter, as in
/// `sqrt(a*x)`. A few multiples of each are tried.
fn side_depends_on_parameters(expr: &Expr, variable: &Expr, point: &Expr, direction: i64) -> bool {
    let parameters = expr
        .symbols()
        .into_iter()
        .filter(|symbol| symbol != variable && symbol.is_real());
    parameters.into_iter().any(|parameter| {
        let has_sign = is_nonnegative(&parameter) || is_nonnegative(&-&parameter);
        let scales = [(64, 1), (1, 64), (-1, 1), (-64, 1), (-1, 64)]
            .into_iter()
            .take(if has_sign { 2 } else { 5 });
        scales
            .map(|(top, bottom)| &parameter * Expr::ratio(top, bottom))
            .any(|other| {
                let (expr, point) = (
                    expr.subs(&parameter, &other),
                    point.subs(&parameter, &other),
                );
                !is_excluded(&expr, variable, &point, -direction)
                    && is_excluded(&expr, variable, &point, direction)
            })
    })
}

/// Whether a step function has an argument that parameters may take off the real line. It then
/// jumps with the imaginary part too, however small that is.
fn may_step_sideways(expr: &Expr, x: &Expr) -> bool {
    expr.any(&|node| match node.as_call() {
        Some((Func::Floor | Func::Ceil, [argument])) => {
            argument.contains(x) && !argument.is_real() && argument.symbols().len() > 1
        }
        _ => false,
    })
}

/// Whether a power has a varying exponent that is not real for a large `x`. Its phase may then turn
/// without end, so that it grows in no one direction.
fn may_turn(expr: &Expr, x: &Expr) -> bool {
    let w = Expr::dummy("w", Facts::REAL);
    expr.any(&|node| {
        node.as_power().is_some_and(|(_, exponent)| {
            exponent.contains(x)
                && !exponent.is_real()
                && is_excluded(&exponent.subs(x, &(1 / &w)), &w, &Expr::zero(), 1)
        })
    })
}

/// The value of the first method that the function itself does not contradict.
fn checked(expr: &Expr, variable: &Expr, point: &Expr, direction: i64) -> Result<Expr> {
    let x = Expr::dummy("x", Facts::POSITIVE);
    let on_path = expr.subs(variable, &path(&x, point, direction));
    if may_step_sideways(&on_path, &x) {
        return Err(Error::unsolved("the argument of a floor may not be real")
            .with_hint("assume the signs of the parameters"));
    }
    let confirmed = |method: &mut dyn FnMut() -> Option<Expr>| {
        notes::tentatively(|| {
            let found = notes::guarded(method);
            let value = found.value?;
            if value.has_infinity() && may_turn(&on_path, &x) {
                return None;
            }
            match check::approaches(&on_path, &x, &value, 2, &found.when) {
                Some(false) => return None,
                Some(true) => notes::checked("the function nears the limit at sample points"),
                None => {}
            }
            for condition in found.when {
                notes::condition(condition);
            }
            Some(value)
        })
    };

    let mut failure = Error::unsolved("no limit was found that agrees with the function's values");
    let by_gruntz = confirmed(&mut || {
        one_sided(expr, variable, point, direction)
            .map_err(|error| failure = error)
            .ok()
    });
    if by_gruntz.is_none() && failure.code != Code::Unsolved {
        return Err(failure);
    }
    by_gruntz
        .or_else(|| confirmed(&mut || part_by_part(expr, variable, point, direction)))
        .or_else(|| confirmed(&mut || by_signs(expr, variable, point, direction)))
        .ok_or(failure)
}

/// The position that tends to the point, from the side `direction`, as `x` grows.
fn path(x: &Expr, point: &Expr, direction: i64) -> Expr {
    if point.is_infinite() {
        x * -direction
    } else {
        point + direction / x
    }
}

/// Terms that cannot be ranked, as `exp(-a*x)` and `exp(-b*x)`, may still have limits of their own.
fn part_by_part(expr: &Expr, variable: &Expr, point: &Expr, direction: i64) -> Option<Expr> {
    if !expr.is_sum() && !expr.is_product() {
        return None;
    }

    let part = |part: &Expr| {
        one_sided(part, variable, point, direction)
            .ok()
            .or_else(|| part_by_part(part, variable, point, direction))
    };
    let limits = || {
        expr.try_map_children(part).filter(|value| {
            !value.is_undefined()
                && (!value.has_infinity() || value.is_positive() || value.is_negative())
        })
    };
    notes::tentatively(limits)
}

/// The way to a limit may depend on the sign of a parameter while its value does not.
fn by_signs(expr: &Expr, variable: &Expr, point: &Expr, direction: i64) -> Option<Expr> {
    let is_open = |symbol: &Expr| {
        symbol != variable && symbol.facts() == Facts::REAL && point.is_free_of(symbol)
    };
    let [parameter] = &expr
        .symbols()
        .into_iter()
        .filter(is_open)
        .collect::<Vec<_>>()[..]
    else {
        return None;
    };

    let size = Expr::dummy(&parameter.to_string(), Facts::POSITIVE);
    let case = |value: &Expr| {
        let fixed = expr.subs(parameter, value).defined().ok()?;
        if fixed.is_free_of(variable) {
            Some(fixed)
        } else {
            let found = notes::guarded(|| one_sided(&fixed, variable, point, direction));
            found.value.ok().filter(|_| found.when.is_empty())
        }
    };
    let general = case(&size)?.subs(&size, parameter);
    let agrees =
        |value: Expr| case(&value).is_some_and(|own| own == general.subs(parameter, &value));
    (agrees(-&size) && agrees(Expr::zero())).then_some(general)
}

/// The common value of the two limits, if they are proved equal.
fn two_sided(left: Result<Expr>, right: Result<Expr>) -> Result<Expr> {
    let (left, right) = match (left, right) {
        (_, Err(error)) if error.code == Code::Undefined => return Err(error),
        (left, right) => (left?, right?),
    };
    let same = if left.has_infinity() || right.has_infinity() {
        Some(left == right)
    } else {
        is_zero(&(&left - &right))
    };
    match same {
        Some(true) => Ok(right),
        Some(false) if !differ(&left, &right) => Err(Error::unsolved(format!(
            "there is a limit only where {left}, from the left, equals {right}, from the right"
        ))),
        Some(false) => Err(Error::undefined(format!(
            "the limit does not exist: it is {left} from the left and {right} from the right"
        ))
        .with_hint("ask for one side, as in limit(f, x, a, +)")),
        None => Err(Error::unsolved(format!(
            "could not compare the limits from the left, {left}, and from the right, {right}"
        ))),
    }
}

/// True only if two limits are proved to differ for all values of their parameters.
fn differ(a: &Expr, b: &Expr) -> bool {
    if a.is_infinite() || b.is_infinite() {
        return a != b;
    }
    compare(a, b).is_some_and(|order| order.is_ne()) || decide(&(a - b).nonzero()) == Some(true)
}

/// Whether one side of the point is outside the assumptions, or outside the real domain. Leaving a
/// side out only changes which limit is meant, and is announced, so a point very close by is enough
/// to go on.
pub(crate) fn is_excluded(expr: &Expr, variable: &Expr, point: &Expr, direction: i64) -> bool {
    if is_nonnegative(&((point - variable) * direction)) {
        return true;
    }
    if expr.is_real() {
        return false;
    }

    let nearby = point + Expr::from(Number::from(2).pow(-100) * direction);
    let mut parameters = [expr.symbols(), point.symbols()].concat();
    parameters.retain(|symbol| symbol != variable);
    let Some(sample) = Sampler::new(parameters).next() else {
        return false;
    };
    Evaluator::new(320)
        .at(&sample)
        .enclose_real(&nearby)
        .is_ok_and(|position| {
            Evaluator::real(320)
                .at(&sample)
                .with(variable, position)
                .enclose(expr)
                .is_err_and(|failure| failure == Failure::NotReal)
        })
}

/// The limit from the right if `direction` is 1, and from the left if it is -1.
fn one_sided(expr: &Expr, variable: &Expr, point: &Expr, direction: i64) -> Result<Expr> {
    // The assumptions on the stand-ins end here, and only a success keeps its conditions.
    let (found, conditions, _) = notes::isolated(|| {
        let mut gruntz = Gruntz::new();
        let path = path(&gruntz.x, point, direction);
        budget::attempt(budget::LIMIT, || {
            at_infinity(&mut gruntz, &expr.subs(variable, &path))
        })?
    });
    let found = found?;
    for condition in conditions {
        notes::condition(condition);
    }

    if found.has_infinity() || found.as_number().is_some() {
        return Ok(found);
    }
    let short = simplify(&found);
    Ok(if short.leaves() <= found.leaves() {
        short
    } else {
        found
    })
}

/// The limit as the variable of `gruntz` grows, which must not depend on any oscillation.
fn at_infinity(gruntz: &mut Gruntz, expr: &Expr) -> Result<Expr> {
    let prepared = match gruntz.prepare(expr) {
        Err(_) if !gruntz.bounded.is_empty() => return Err(oscillates()),
        prepared => prepared?,
    };
    let value = match gruntz.limit(&prepared) {
        Ok(value) if gruntz.oscillates(&value) => on_unit_circle(gruntz, &value),
        Err(_) if gruntz.oscillates(&prepared) => {
            return Err(explain_oscillation(gruntz, &prepared));
        }
        outcome => return outcome,
    };
    if gruntz.oscillates(&value) {
        return Err(explain_oscillation(gruntz, &prepared));
    }
    Ok(value)
}

/// Uses `sin^2 + cos^2 = 1` on the stand-ins.
fn on_unit_circle(gruntz: &Gruntz, value: &Expr) -> Expr {
    let restore = |value: Expr, pair: &crate::prepare::Oscillation| {
        let angle = Expr::dummy("angle", axiom_core::Facts::REAL);
        let restored = simplify(&value.subs_all(&[
            (pair.sine.clone(), axiom_core::sin(&angle)),
            (pair.cosine.clone(), axiom_core::cos(&angle)),
        ]));
        if restored.contains(&angle) {
            value
        } else {
            restored
        }
    };
    gruntz.oscillations.iter().fold(value.clone(), restore)
}

/// A lone growing angle passes through every direction again and again. Two directions with
/// different limits prove that there is none.
fn explain_oscillation(gruntz: &mut Gruntz, prepared: &Expr) -> Error {
    if let [pair] = gruntz.oscillations.as_slice() {
        let (sine, cosine) = (pair.sine.clone(), pair.cosine.clone());
        let directions = [(3, 4), (-3, 4), (4, -3), (0, 5), (5, 0)];
        let along = |(up, across)| {
            let fixed = prepared.subs_all(&[
                (sine.clone(), Expr::ratio(up, 5)),
                (cosine.clone(), Expr::ratio(across, 5)),
            ]);
            gruntz
                .limit(&fixed.defined().ok()?)
                .ok()
                .filter(|value| !gruntz.oscillates(value))
        };
        let values: Vec<Expr> = directions.into_iter().filter_map(along).collect();
        if values.iter().any(|other| differ(other, &values[0])) {
            return Error::undefined("the limit does not exist: the expression keeps oscillating");
        }
    }
    oscillates()
}

fn oscillates() -> Error {
    Error::unsolved("the expression oscillates, and no limit was found")
}
