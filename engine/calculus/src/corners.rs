//! The points at which a formula for a derivative has a value, but the function has no derivative.

use axiom_algebra::{is_zero, refine};
use axiom_core::{
    Condition, Expr, Func, Result, budget, call, derivative, notes, nth_derivative, sin,
};
use axiom_series::{Side, limit};

const MAX_ORDER: u64 = 8;

/// The expressions at whose zeros `f` may bend or jump.
fn edges(f: &Expr, x: &Expr) -> Vec<Expr> {
    let mut found = Vec::new();
    f.walk(
        &mut |node| match node.as_call().filter(|_| node.contains(x)) {
            Some((Func::Abs | Func::Sign, [u])) => found.push(u.clone()),
            Some((Func::Floor | Func::Ceil, [u])) => found.push(sin(Expr::pi() * u)),
            Some((Func::Mod, [u, v])) => found.push(sin(Expr::pi() * u / v)),
            Some((function, parts))
                if function.is_relation() || matches!(function, Func::Min | Func::Max) =>
            {
                found.extend(
                    parts
                        .iter()
                        .enumerate()
                        .flat_map(|(at, a)| parts[..at].iter().map(move |b| b - a)),
                )
            }
            _ => {}
        },
    );
    found.sort();
    found.dedup();
    found
}

/// The zeros of `edge` at which the difference quotient does not tend to `slope`. `None` if that is not decided.
fn corners(f: &Expr, slope: &Expr, x: &Expr, edge: &Expr) -> Option<Vec<Expr>> {
    let mut found = Vec::new();
    for point in axiom_solve::real_zeros(edge, x, &-Expr::infinity(), &Expr::infinity()).ok()? {
        let [Ok(height), Ok(claimed)] = [f, slope].map(|part| refine(&part.subs(x, &point))) else {
            continue;
        };
        for side in [Side::Left, Side::Right] {
            let rate = limit(&((f - &height) / (x - &point)), x, &point, side).ok()?;
            if rate.has_infinity() || !is_zero(&(rate - &claimed))? {
                found.push(point);
                break;
            }
        }
    }
    Some(found)
}

/// The derivative, and the conditions that exclude proved corners. These and the possible corners are noted.
pub fn derivative_with_holes(f: &Expr, x: &Expr, order: u64) -> Result<(Expr, Vec<Expr>)> {
    let (mut current, mut holes) = (f.clone(), Vec::new());
    for done in 0..order {
        let edges = edges(&current, x);
        if edges.is_empty() || done == MAX_ORDER || current.is_condition() {
            return Ok((nth_derivative(&current, x, order - done)?, holes));
        }
        let slope = derivative(&current, x)?;
        for edge in edges {
            match budget::attempt(budget::FIND_CORNERS, || {
                notes::quietly(|| corners(&current, &slope, x, &edge))
            }) {
                Ok(Some(points)) => {
                    holes.extend(points.iter().map(|point| call(Func::NotEqual, [x, point])))
                }
                _ => notes::condition(edge.nonzero()),
            }
        }
        for hole in &holes {
            notes::condition(Condition::Exists(hole.clone()));
        }
        current = slope;
    }
    Ok((current, holes))
}
