//! The points at which a formula for a derivative has a value, but the function has no derivative.

use axiom_algebra::{is_zero, refine};
use axiom_core::{Condition, Expr, Func, Result, budget, call, derivative, notes, nth_derivative};
use axiom_series::{Side, limit};

const MAX_ORDER: u64 = 8;

/// The expressions at whose zeros `f` may bend or jump.
pub(crate) fn edges(f: &Expr, x: &Expr) -> Vec<Expr> {
    let mut found = Vec::new();
    f.walk(
        &mut |node| match node.as_call().filter(|_| node.contains(x)) {
            Some((function, [a, b])) if function.is_relation() => found.push(a - b),
            Some((function, arguments)) => found.extend(function.breakpoints(arguments)),
            None => {}
        },
    );
    found.sort();
    found.dedup();
    found
}

/// What a function does at a point where the formula of its derivative fails.
enum Exception {
    /// It has this derivative, as where a hole has been filled.
    Slope(Expr),
    /// It has no derivative.
    Corner,
    /// That depends on other variables.
    Possible,
}

/// The zeros of `edge` at which the difference quotient does not tend to `slope`. `None` if that
/// is not decided.
fn exceptions(f: &Expr, slope: &Expr, x: &Expr, edge: &Expr) -> Option<Vec<(Expr, Exception)>> {
    let mut found = Vec::new();
    for point in axiom_solve::real_zeros(edge, x, &-Expr::infinity(), &Expr::infinity()).ok()? {
        let [Ok(height), Ok(claimed)] = [f, slope].map(|part| refine(&part.subs(x, &point))) else {
            continue;
        };
        let quotient = (f - &height) / (x - &point);
        let [left, right] = [Side::Left, Side::Right].map(|side| limit(&quotient, x, &point, side));

        let (left, right) = (left.ok()?, right.ok()?);

        let bend = &right - &left;
        let exception = if left.has_infinity() || right.has_infinity() {
            Exception::Corner
        } else if !is_zero(&bend)? {
            if bend.is_constant() || bend.is_nonzero() {
                Exception::Corner
            } else {
                Exception::Possible
            }
        } else if !is_zero(&(&right - claimed))? {
            Exception::Slope(right)
        } else {
            continue;
        };
        found.push((point, exception));
    }
    Some(found)
}

/// The derivative, and the conditions that exclude proved corners. These and the possible corners
/// are noted.
pub fn derivative_with_holes(f: &Expr, x: &Expr, order: u64) -> Result<(Expr, Vec<Expr>)> {
    let (mut current, mut holes) = (f.clone(), Vec::new());
    for done in 0..order {
        let edges = edges(&current, x);
        if edges.is_empty() || done == MAX_ORDER || current.is_condition() {
            for edge in edges.iter().filter(|_| done == MAX_ORDER) {
                notes::condition(edge.nonzero());
            }
            return Ok((nth_derivative(&current, x, order - done)?, holes));
        }
        let mut slope = derivative(&current, x)?;
        for edge in edges {
            let search = || notes::quietly(|| exceptions(&current, &slope, x, &edge));
            let Ok(Some(found)) = budget::attempt(budget::FIND_CORNERS, search) else {
                notes::condition(edge.nonzero());
                continue;
            };
            for (point, exception) in found {
                let elsewhere = call(Func::NotEqual, [x, &point]);
                match exception {
                    Exception::Slope(own) => slope = call(Func::Piecewise, [elsewhere, slope, own]),
                    Exception::Corner => holes.push(elsewhere),
                    Exception::Possible => notes::condition(elsewhere),
                }
            }
        }
        for hole in &holes {
            notes::condition(Condition::Exists(hole.clone()));
        }
        current = slope;
    }
    Ok((current, holes))
}
