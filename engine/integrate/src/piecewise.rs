//! Integrands with `abs`, `sign`, `Heaviside`, `min`, `max` or cases.
//!
//! The integral is found for each sign of one switching expression, and the two are joined with `sign`. Where the
//! switch is a polynomial, constants make the result continuous at its roots (Jeffrey, Labahn, von Mohrenschildt and
//! Rich, "Integration of the signum, piecewise and related functions", 1997).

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
        } else {
            (own == -switch).then_some(-direction)?
        };
        let (function, arguments) = node.as_call()?;
        Some(match function {
            Func::Abs => own * direction,
            Func::Sign => direction.into(),
            Func::Heaviside => i64::from(direction > 0).into(),
            Func::Min | Func::Max => call(
                function,
                [&arguments[usize::from((direction > 0) == (function == Func::Min))]]
                    .into_iter()
                    .chain(&arguments[2..]),
            ),
            Func::Equal | Func::NotEqual => (function == Func::NotEqual).into(),
            _ => (direction < 0).into(),
        })
    })
}

pub(crate) fn integrate(integrator: &mut Integrator, f: &Expr, x: &Expr) -> Option<Expr> {
    if let Some(impulse) = f
        .factors()
        .iter()
        .find(|factor| factor.argument_of(Func::Dirac).is_some())
    {
        let (constant, slope) = linear_coefficients(&impulse.children()[0], x)?;
        let root = -constant / &slope;
        return Some(
            refine(&(f / impulse).subs(x, &root)).ok()? * call(Func::Heaviside, [x - root])
                / abs(slope),
        );
    }
    let switch = f
        .find_all(|node| node.contains(x))
        .iter()
        .find_map(switch_of)
        .filter(|switch| switch.contains(x))?;
    // ln|u| differentiates as ln(u) does, so parts and substitution need no cases for it.
    if f.subs(&ln(abs(&switch)), &Expr::pi())
        .find_all(|node| node.contains(x))
        .iter()
        .all(|node| switch_of(node).is_none())
    {
        return None;
    }
    let [above, below] = [1, -1].map(|direction| on_branch(f, &switch, direction));
    let (above, below) = (
        integrator.integrate(&above, x)?,
        integrator.integrate(&below, x)?,
    );
    let half_gap = collected(&((&above - &below) / 2), x);
    let direction = call(Func::Sign, [&switch]);
    let mean = (above + below) / 2;
    let Some(jumps) = jumps(&switch, &half_gap, x) else {
        notes::warn(format!(
            "this antiderivative may jump where {switch} changes sign; give bounds for a definite integral"
        ));
        return Some(mean + with_abs(&half_gap, &switch, &direction, x));
    };
    if let ([(root, _)], Some(_)) = (jumps.as_slice(), linear_coefficients(&switch, x)) {
        return Some(
            mean + with_abs(
                &(&half_gap - half_gap.subs(x, root)),
                &switch,
                &direction,
                x,
            ),
        );
    }
    Some(
        mean + with_abs(&half_gap, &switch, &direction, x)
            - add(jumps
                .iter()
                .map(|(root, size)| size * call(Func::Sign, [x - root]))),
    )
}

/// The roots where the switch changes sign, with half the jump that `sign(switch)*half_gap` makes there.
fn jumps(switch: &Expr, half_gap: &Expr, x: &Expr) -> Option<Vec<(Expr, Expr)>> {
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
        let Ok(value) = refine(&half_gap.subs(x, &root)) else {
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
fn with_abs(value: &Expr, switch: &Expr, direction: &Expr, x: &Expr) -> Expr {
    let plain = tidy(value, Tidy::In(x)) * direction;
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
