//! Beside a point, a function with corners or jumps follows one smooth branch.

use std::cmp::Ordering;

use axiom_core::{Expr, Func, atan, floor, pow};

/// Gives the sign that an expression has beside the point.
type SignBeside<'a, E> = &'a mut dyn FnMut(&Expr) -> Result<Ordering, E>;

/// The branch, perhaps in terms of `floor`. `None` for `floor` itself, and for a function that is
/// smooth already.
pub(crate) fn smooth_branch<E>(
    function: Func,
    arguments: &[Expr],
    sign: SignBeside<E>,
) -> Result<Option<Expr>, E> {
    let first = &arguments[0];
    Ok(Some(match function {
        Func::Abs => first * sign(first)? as i64,
        Func::Sign => Expr::int(sign(first)? as i64),
        Func::Heaviside => Expr::int(sign(first)?.is_gt().into()),
        Func::Dirac if sign(first)?.is_ne() => Expr::zero(),
        Func::Surd => {
            let direction = sign(first)? as i64;
            pow(first * direction, 1 / &arguments[1]) * direction
        }
        Func::Ceil => -floor(-first),
        Func::Mod => first - &arguments[1] * floor(first / &arguments[1]),
        Func::Min => extreme(arguments, Ordering::Less, sign)?,
        Func::Max => extreme(arguments, Ordering::Greater, sign)?,
        Func::Atan2 => angle(first, &arguments[1], sign)?,
        Func::Piecewise => case(arguments, sign)?,
        _ => return Ok(None),
    }))
}

/// The argument that compares as `better` with all the others.
fn extreme<E>(arguments: &[Expr], better: Ordering, sign: SignBeside<E>) -> Result<Expr, E> {
    let mut best = &arguments[0];
    for other in &arguments[1..] {
        if sign(&(other - best))? == better {
            best = other;
        }
    }
    Ok(best.clone())
}

fn angle<E>(y: &Expr, x: &Expr, sign: SignBeside<E>) -> Result<Expr, E> {
    let side = Expr::pi() * if sign(y)?.is_lt() { -1 } else { 1 };
    Ok(match sign(x)? {
        Ordering::Greater => atan(y / x),
        Ordering::Less => atan(y / x) + side,
        Ordering::Equal => side / 2,
    })
}

/// The value of the first case of a piecewise function that applies.
fn case<E>(arguments: &[Expr], sign: SignBeside<E>) -> Result<Expr, E> {
    for branch in arguments.chunks(2) {
        if branch.len() == 1 || holds(&branch[0], sign)? {
            return Ok(branch[branch.len() - 1].clone());
        }
    }
    Ok(Expr::undefined(
        "no case of the piecewise function applies beside this point",
    ))
}

/// Whether a condition holds beside the point.
pub(crate) fn holds<E>(condition: &Expr, sign: SignBeside<E>) -> Result<bool, E> {
    let Some((function, parts)) = condition.as_call() else {
        return Ok(condition.as_bool() == Some(true));
    };
    Ok(match function {
        Func::And | Func::Or => {
            let verdicts = parts
                .iter()
                .map(|part| holds(part, sign))
                .collect::<Result<Vec<_>, E>>()?;
            if function == Func::And {
                !verdicts.contains(&false)
            } else {
                verdicts.contains(&true)
            }
        }
        _ => match (function, sign(&(&parts[0] - &parts[1]))?) {
            (Func::Equal, order) => order.is_eq(),
            (Func::NotEqual, order) => order.is_ne(),
            (Func::Less, order) => order.is_lt(),
            (_, order) => order.is_le(),
        },
    })
}
