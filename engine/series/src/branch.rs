//! Beside a point, a function with corners or jumps follows one smooth branch.

use std::cmp::Ordering;

use axiom_core::{Expr, Func, atan, floor, pow};

/// Gives the sign that an expression has beside the point.
type SignBeside<'a, E> = &'a mut dyn FnMut(&Expr) -> Result<Ordering, E>;

/// The branch, perhaps in terms of `floor`. `None` for `floor` itself, and for a function that is smooth already.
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
        Func::Min | Func::Max => {
            let better = if function == Func::Min {
                Ordering::Less
            } else {
                Ordering::Greater
            };
            let pick = |best: Expr, other: &Expr| {
                Ok(if sign(&(other - &best))? == better {
                    other.clone()
                } else {
                    best
                })
            };
            arguments[1..].iter().try_fold(first.clone(), pick)?
        }
        Func::Atan2 => {
            let side = Expr::pi() * if sign(first)?.is_lt() { -1 } else { 1 };
            match sign(&arguments[1])? {
                Ordering::Greater => atan(first / &arguments[1]),
                Ordering::Less => atan(first / &arguments[1]) + side,
                Ordering::Equal => side / 2,
            }
        }
        Func::Piecewise => {
            for branch in arguments.chunks(2) {
                if branch.len() == 1 || holds(&branch[0], sign)? {
                    return Ok(branch.last().cloned());
                }
            }
            Expr::undefined("no case of the piecewise function applies beside this point")
        }
        _ => return Ok(None),
    }))
}

fn holds<E>(condition: &Expr, sign: SignBeside<E>) -> Result<bool, E> {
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
