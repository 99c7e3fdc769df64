//! Conditions and piecewise values. Building a relation never decides it: `solve` needs `x/x = 1`
//! as it stands.

use crate::{Expr, Func, Kind, call};

/// `and` or `or`, flat and without repeats or truth values.
pub(super) fn connect(function: Func, arguments: Vec<Expr>) -> Expr {
    let neutral = function == Func::And;
    let mut kept: Vec<Expr> = Vec::new();
    for argument in &arguments {
        let parts = match argument.as_call() {
            Some((inner, parts)) if inner == function => parts,
            _ => std::slice::from_ref(argument),
        };
        for part in parts {
            match part.as_bool() {
                Some(truth) if truth != neutral => return part.clone(),
                None if !kept.contains(part) => kept.push(part.clone()),
                _ => {}
            }
        }
    }
    match kept.len() {
        0 => neutral.into(),
        1 => kept.remove(0),
        _ => Expr::raw(Kind::Call(function, kept)),
    }
}

/// The opposite of a condition on real values.
pub fn not(condition: &Expr) -> Expr {
    match condition.as_call() {
        Some((Func::And, parts)) => call(Func::Or, parts.iter().map(not)),
        Some((Func::Or, parts)) => call(Func::And, parts.iter().map(not)),
        Some((Func::Equal, sides)) => call(Func::NotEqual, sides),
        Some((Func::NotEqual, sides)) => call(Func::Equal, sides),
        Some((Func::Less, sides)) => call(Func::LessOrEqual, sides.iter().rev()),
        Some((Func::LessOrEqual, sides)) => call(Func::Less, sides.iter().rev()),
        _ => condition.as_bool().map_or_else(
            || Expr::undefined("only a condition can be negated"),
            |truth| (!truth).into(),
        ),
    }
}

/// Decides a condition where the structure shows the sign of each difference.
fn evident(condition: &Expr) -> Option<bool> {
    let Some((function, parts)) = condition.as_call() else {
        return condition.as_bool();
    };
    if matches!(function, Func::And | Func::Or) {
        let decided = |part: &Expr| evident(part).map_or_else(|| part.clone(), Expr::from);
        return call(function, parts.iter().map(decided)).as_bool();
    }
    if !function.is_relation() {
        return None;
    }

    let difference = &parts[1] - &parts[0];
    let (holds, fails) = match function {
        Func::Equal => (difference.is_zero(), difference.is_nonzero()),
        Func::NotEqual => (difference.is_nonzero(), difference.is_zero()),
        Func::Less => (difference.is_positive(), difference.is_nonpositive()),
        _ => (difference.is_nonnegative(), difference.is_negative()),
    };
    (holds || fails).then_some(holds)
}

/// A branch with no value stays in place, since the cases after it apply only where its condition
/// fails.
pub(super) fn piecewise(arguments: Vec<Expr>) -> Expr {
    let mut kept = Vec::new();
    for branch in arguments.chunks(2) {
        match branch {
            [condition, _] if condition.is_undefined() => return condition.clone(),
            [condition, _] if evident(condition) == Some(false) => {}
            [condition, _] if evident(condition).is_none() => kept.extend_from_slice(branch),
            _ => {
                // This branch takes all that is left, so the later ones never apply.
                let value = &branch[branch.len() - 1];
                if kept.is_empty() || !value.is_undefined() {
                    kept.push(value.clone());
                }
                break;
            }
        }
    }

    // A last case whose value is that of `otherwise` says nothing.
    while let [.., value, otherwise] = kept.as_slice()
        && kept.len() % 2 == 1
        && value == otherwise
    {
        kept.drain(kept.len() - 3..kept.len() - 1);
    }

    match kept.len() {
        0 => Expr::undefined("no case of the piecewise function applies"),
        1 => kept.remove(0),
        _ => Expr::raw(Kind::Call(Func::Piecewise, kept)),
    }
}
