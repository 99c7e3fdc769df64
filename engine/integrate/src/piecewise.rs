//! Integrands with `abs`, `sign`, `Heaviside`, `min`, `max` or cases.
//!
//! The integral is found for each sign of one switching expression, and the two are joined with
//! `sign`. Where the roots of the switch are found, constants make the result continuous there. For
//! `abs(x)` the branches give `x^2/2` and `-x^2/2`, which join as `x*abs(x)/2`.
//!
//! Source: Jeffrey, Labahn, von Mohrenschildt and Rich, "Integration of the signum, piecewise and
//! related functions", 1997.

use axiom_algebra::{Tidy, refine, sign, tidy};
use axiom_core::{Expr, Func, abs, add, call, derivative, linear_coefficients, ln, notes};

use crate::collect::collected;
use crate::integrator::Integrator;

/// The expression whose sign decides this node's branch.
pub(crate) fn switch_of(node: &Expr) -> Option<Expr> {
    match node.as_call()? {
        (Func::Abs | Func::Sign | Func::Heaviside, [u]) if u.is_free_of(&Expr::i()) => {
            Some(u.clone())
        }
        (Func::Min | Func::Max, [a, b, ..]) => Some(a - b),
        (function, [a, b]) if function.is_relation() => Some(a - b),
        _ => None,
    }
}

/// The expression where `switch` has the sign `direction`.
pub(crate) fn on_branch(f: &Expr, switch: &Expr, direction: i64) -> Expr {
    f.rewrite(&mut |node| {
        let own = switch_of(node)?;
        let direction = if own == *switch {
            direction
        } else if own == -switch {
            -direction
        } else {
            return None;
        };

        let (function, arguments) = node.as_call()?;
        Some(match function {
            Func::Abs => own * direction,
            Func::Sign => direction.into(),
            Func::Heaviside => i64::from(direction > 0).into(),
            Func::Min | Func::Max => {
                let winner = &arguments[usize::from((direction > 0) == (function == Func::Min))];
                call(function, [winner].into_iter().chain(&arguments[2..]))
            }
            Func::Equal | Func::NotEqual => (function == Func::NotEqual).into(),
            _ => (direction < 0).into(),
        })
    })
}

pub(crate) fn integrate(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    let is_impulse = |factor: &&Expr| factor.argument_of(Func::Dirac).is_some();
    if let Some(impulse) = f.factors().iter().find(is_impulse) {
        let (constant, slope) = linear_coefficients(&impulse.children()[0], x)?;
        let root = -constant / &slope;
        let weight = refine(&(f / impulse).subs(x, &root)).ok()?;
        return Some(weight * call(Func::Heaviside, [x - root]) / abs(slope));
    }

    let first_switch = |g: &Expr| {
        g.find_all(|node| node.contains(x))
            .iter()
            .find_map(switch_of)
    };
    let switch = first_switch(f).filter(|switch| switch.contains(x))?;
    // ln|u| differentiates as ln(u) does, so parts and substitution need no cases for it.
    first_switch(&f.subs(&ln(abs(&switch)), &Expr::pi()))?;

    let [above, below] = [1, -1].map(|direction| on_branch(f, &switch, direction));
    let above = integrator.integrate(&above, x)?;
    let below = integrator.integrate(&below, x)?;
    Some(joined(above, below, &switch, x))
}

/// One expression that is `above` where the switch is positive and `below` where it is negative, up
/// to constants that make it continuous.
fn joined(above: Expr, below: Expr, switch: &Expr, x: &Expr) -> Expr {
    let half_difference = collected(&((&above - &below) / 2), x);
    let mean = (above + below) / 2;
    let Some(jumps) = jumps(switch, &half_difference, x) else {
        notes::warn(format!(
            "this antiderivative may jump where {switch} changes sign; \
             give bounds for a definite integral"
        ));
        return mean + times_sign(&half_difference, switch, x);
    };

    if let [(root, _)] = &jumps[..]
        && linear_coefficients(switch, x).is_some()
    {
        return mean
            + times_sign(
                &(&half_difference - half_difference.subs(x, root)),
                switch,
                x,
            );
    }
    let steps = jumps
        .iter()
        .map(|(root, size)| size * call(Func::Sign, [x - root]));
    mean + times_sign(&half_difference, switch, x) - add(steps)
}

/// The roots where the switch changes sign, with half the jump that `sign(switch)*factor` makes
/// there.
fn jumps(switch: &Expr, factor: &Expr, x: &Expr) -> Option<Vec<(Expr, Expr)>> {
    let roots = match linear_coefficients(switch, x) {
        Some((constant, slope)) => vec![-constant / slope],
        None => notes::quietly(|| {
            crate::definite::zeros(switch, x, &-Expr::infinity(), &Expr::infinity())
        })
        .ok()?,
    };

    let mut found = Vec::new();
    for root in roots {
        // A root where the integral is infinite needs no constant.
        let Ok(value) = refine(&factor.subs(x, &root)) else {
            continue;
        };
        let (mut slope, mut order) = (derivative(switch, x).ok()?, 1);
        while sign(&slope.subs(x, &root)) == Some(std::cmp::Ordering::Equal) && order < 16 {
            (slope, order) = (derivative(&slope, x).ok()?, order + 1);
        }
        if order % 2 == 1 {
            found.push((
                root.clone(),
                value * call(Func::Sign, [slope.subs(x, &root).defined().ok()?]),
            ));
        }
    }
    Some(found)
}

/// `value*sign(switch)`, with `abs` where the switch is a factor of the value.
fn times_sign(value: &Expr, switch: &Expr, x: &Expr) -> Expr {
    let plain = tidy(value, Tidy::In(x)) * call(Func::Sign, [switch]);
    let divided = tidy(&(value / switch), Tidy::In(x));
    let divides_by = |expr: &Expr| {
        expr.factors()
            .iter()
            .any(|factor| factor.contains(x) && factor.base_and_exponent().1.is_negative())
    };
    if divides_by(&divided) || divided.is_sum() && divided.terms().iter().any(divides_by) {
        plain
    } else {
        divided * abs(switch)
    }
}
