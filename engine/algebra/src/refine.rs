//! Constructors that use the zero and sign test: they find poles in disguise, and resolve `abs`,
//! `floor` and the like.

use std::cmp::Ordering;

use axiom_core::function::Poles;
use axiom_core::{Error, Expr, Func, Kind, Result, call, floor, pow};
use axiom_numeric::{Failure, enclose};

use crate::{compare, decide, is_nonnegative, is_zero, sign};

/// Rebuilds an expression through the checked constructors. Use it after a substitution.
pub fn refine(expr: &Expr) -> Result<Expr> {
    if let Some((Func::Piecewise, arguments)) = expr.as_call() {
        let part = |part: &Expr| {
            if part.is_condition() {
                decide(part).map_or_else(|| part.clone(), Expr::from)
            } else {
                refine(part).unwrap_or_else(|_| part.clone())
            }
        };
        return call(Func::Piecewise, arguments.iter().map(part)).defined();
    }
    let children = expr
        .children()
        .iter()
        .map(refine)
        .collect::<Result<Vec<_>>>()?;
    match expr.kind() {
        Kind::Power(_) => checked_power(&children[0], &children[1]),
        Kind::Call(function, _) => checked_call(*function, &children),
        _ if children == expr.children() => expr.clone().defined(),
        _ => expr.with_children(children).defined(),
    }
}

/// Fails unless it is proved that `divisor` is not zero, or for a divisor with variables, when it
/// is proved that it is.
fn require_nonzero(divisor: &Expr, reason: &'static str) -> Result<()> {
    if divisor.is_nonzero() || divisor.as_symbol().is_some() {
        return Ok(());
    }
    match is_zero(divisor) {
        Some(true) => Err(Error::undefined(reason)),
        None if divisor.is_constant()
            && !matches!(enclose(divisor, 64), Err(Failure::Unsupported)) =>
        {
            Err(Error::unsolved(format!(
                "could not decide whether {divisor} is zero, so this may be undefined"
            )))
        }
        _ => Ok(()),
    }
}

/// A power, with a zero divisor in disguise refused and the sign of a constant base taken out.
pub fn checked_power(base: &Expr, exponent: &Expr) -> Result<Expr> {
    if exponent.is_negative()
        || !base.is_nonzero() && exponent.is_constant() && sign(exponent) == Some(Ordering::Less)
    {
        require_nonzero(base, "division by zero")?;
    }
    if base.is_constant()
        && base.is_sum()
        && !exponent.is_integer()
        && sign(base) == Some(Ordering::Less)
    {
        return (pow(-1, exponent) * pow(-base, exponent)).defined();
    }
    let power = pow(base, exponent).defined()?;
    // sqrt(u^2) has become abs(u), which the sign test may resolve.
    if base.as_power().is_some()
        && !exponent.is_integer()
        && power.calls(|function| function == Func::Abs)
    {
        return Ok(
            power.rewrite(&mut |node| resolved(Func::Abs, &[node.argument_of(Func::Abs)?.clone()]))
        );
    }
    Ok(power)
}

/// A call, with a pole in disguise refused and with the cases of `abs`, `floor` and the like
/// decided where the sign test can.
pub fn checked_call(function: Func, arguments: &[Expr]) -> Result<Expr> {
    let value = call(function, arguments).defined()?;
    if function.is_condition() {
        let verdict = if value.is_constant() {
            decide(&value)
        } else {
            None
        };
        return Ok(verdict.map_or(value, Expr::from));
    }
    if function == Func::RootOf && value.is_constant() {
        return crate::roots::with_constant_coefficients(arguments);
    }
    if value.as_number().is_some() || value.has_infinity() {
        return Ok(value);
    }

    if function.has_several_variables() {
        let needs = function.defined_where(arguments);
        if needs
            .iter()
            .any(|need| need.is_constant() && decide(need) == Some(false))
        {
            return Err(Error::undefined(format!(
                "{} has no value here",
                function.name()
            )));
        }
    }
    let is_constant = arguments[arguments.len() - 1].is_constant();
    if is_constant {
        require_in_domain(function, arguments)?;
    }
    match resolved(function, arguments) {
        Some(value) => value.defined(),
        None if matches!(function, Func::Floor | Func::Ceil) && is_constant => Err(
            Error::unsolved("could not place this number between two integers"),
        ),
        None => Ok(value),
    }
}

/// Fails if the last argument, which is constant, is outside the domain of the function.
fn require_in_domain(function: Func, arguments: &[Expr]) -> Result<()> {
    use Func::*;
    let last = &arguments[arguments.len() - 1];
    let is_complex = |part: &Expr| {
        !part.is_real() && enclose(part, 64).is_ok_and(|value| !value.im.contains_zero())
    };

    let divisor = match (function, function.row().poles) {
        (Min | Max, _) if arguments.iter().any(is_complex) => {
            return Err(Error::undefined("numbers that are not real have no order"));
        }
        (Mod, _) => Some(last.clone()),
        // The poles of these are found only where the constructors see them.
        (Asech | Acsch | Factorial | Polygamma | BesselY | BesselK, _) => None,
        (_, Poles::NonpositiveIntegers) if sign(last) == Some(Ordering::Greater) => None,
        _ => function.pole_divisor(arguments),
    };
    match divisor {
        Some(divisor) => require_nonzero(&divisor, "the function has a pole here"),
        None => Ok(()),
    }
}

/// The value of a function that is defined by cases, if the sign test decides the case.
fn resolved(function: Func, arguments: &[Expr]) -> Option<Expr> {
    let first = &arguments[0];
    match function {
        Func::Abs if first.is_constant() && first.contains(&Expr::i()) => modulus(first),
        Func::Abs if is_nonnegative(first) => Some(first.clone()),
        Func::Abs => is_nonnegative(&-first).then(|| -first),
        Func::Sign => Some(Expr::int(sign(first)? as i64)),
        Func::Heaviside => Some(Expr::int(sign(first)?.is_gt().into())),
        Func::Floor => floor_of_constant(first),
        Func::Ceil => Some(-floor_of_constant(&-first)?),
        Func::Mod => Some(first - &arguments[1] * floor_of_constant(&(first / &arguments[1]))?),
        Func::Surd if sign(first)?.is_lt() && arguments[1].as_i64()? % 2 != 0 => {
            Some(-pow(-first, pow(&arguments[1], -1)))
        }
        Func::Surd => Some(pow(first, pow(&arguments[1], -1))),
        Func::Min | Func::Max => {
            let better = if function == Func::Min {
                Ordering::Less
            } else {
                Ordering::Greater
            };
            let pick = |best: Expr, other: &Expr| {
                Some(if compare(other, &best)? == better {
                    other.clone()
                } else {
                    best
                })
            };
            arguments[1..].iter().try_fold(first.clone(), pick)
        }
        Func::Atan2 => angle(first, &arguments[1]),
        Func::Arg => axiom_core::real_and_imaginary(first).and_then(|(re, im)| angle(&im, &re)),
        Func::Ln if first.is_constant() => principal_logarithm(first),
        Func::Asin | Func::Acos | Func::Atan if first.is_constant() => {
            principal_angle(function, first)
        }
        _ => None,
    }
}

/// The modulus of a constant `a + b*i` whose parts are proved real.
fn modulus(value: &Expr) -> Option<Expr> {
    let split = value
        .terms()
        .iter()
        .map(|term| term.split_factors(&Expr::i()));
    let (re, im): (Vec<_>, Vec<_>) = split.partition(|(_, unit)| unit.is_one());
    if im.iter().any(|(_, unit)| *unit != Expr::i()) {
        return None;
    }

    let [re, im] = [re, im].map(|terms| axiom_core::add(terms.into_iter().map(|(size, _)| size)));
    // Only a real number has a sign.
    sign(&re).and(sign(&im))?;
    Some(axiom_core::sqrt(axiom_core::expand(
        &(pow(re, 2) + pow(im, 2)),
    )))
}

/// The floor of a real constant.
fn floor_of_constant(value: &Expr) -> Option<Expr> {
    if !value.is_constant() {
        return None;
    }
    let mut bits = 64;
    while bits < 1 << 20 {
        if let Some(range) = enclose(value, bits)
            .ok()
            .filter(|range| range.im.contains_zero() && range.is_finite())
        {
            if range.re.width() < 1 {
                let candidate = Expr::from(range.re.hi.clone().floor().to_integer()?);
                return Some(if compare(value, &candidate)?.is_lt() {
                    candidate - 1
                } else {
                    candidate
                });
            }
            bits = bits.max(range.re.magnitude().get_exp()?.max(0) as u32);
        }
        bits *= 2;
    }
    None
}

/// `atan2(y, x)`, if both signs are decided.
fn angle(y: &Expr, x: &Expr) -> Option<Expr> {
    let side = Expr::pi() * if sign(y)?.is_lt() { -1 } else { 1 };
    Some(match sign(x)? {
        Ordering::Greater => axiom_core::atan(y / x),
        Ordering::Less => axiom_core::atan(y / x) + side,
        Ordering::Equal if sign(y)?.is_eq() => Expr::undefined("the angle of zero has no value"),
        Ordering::Equal => side / 2,
    })
}

/// `angle` less the multiple of `period` that brings it into `(-period/2, period/2]`.
fn centred(angle: &Expr, period: &Expr) -> Option<Expr> {
    let turns = Expr::ratio(1, 2) - angle / period;
    Some(
        angle
            + period
                * turns
                    .as_number()
                    .map(floor)
                    .or_else(|| floor_of_constant(&turns))?,
    )
}

fn principal_logarithm(argument: &Expr) -> Option<Expr> {
    if let Some(exponent) = argument.as_exp() {
        let (re, im) = axiom_core::real_and_imaginary(exponent)?;
        return Some(re + Expr::i() * centred(&im, &(2 * Expr::pi()))?);
    }
    (argument.is_sum() && sign(argument)?.is_lt())
        .then(|| axiom_core::ln(-argument) + Expr::i() * Expr::pi())
}

/// `asin(sin(10))` and its kin, for a real constant angle.
fn principal_angle(function: Func, argument: &Expr) -> Option<Expr> {
    let half_pi = Expr::pi() / 2;
    if argument.looks_negative() {
        let mirrored = principal_angle(function, &-argument)?;
        return Some(if function == Func::Acos {
            Expr::pi() - mirrored
        } else {
            -mirrored
        });
    }
    let (inner, [angle]) = argument.as_call().filter(|_| argument.is_real())? else {
        return None;
    };
    let from_cosine =
        |angle: Expr| checked_call(Func::Abs, &[centred(&angle, &(2 * Expr::pi()))?]).ok();
    match (function, inner) {
        (Func::Atan, Func::Tan) => centred(angle, &Expr::pi()),
        (Func::Atan, Func::Cot) => centred(&(half_pi - angle), &Expr::pi()),
        (Func::Acos, Func::Cos) => from_cosine(angle.clone()),
        (Func::Acos, Func::Sin) => from_cosine(half_pi - angle),
        (Func::Asin, Func::Cos) => Some(half_pi - from_cosine(angle.clone())?),
        (Func::Asin, Func::Sin) => Some(&half_pi - from_cosine(&half_pi - angle)?),
        _ => None,
    }
}
