//! Chooses the method for one equation, and lowers the order where the function or the variable is
//! absent.

use axiom_algebra::simplify;
use axiom_core::{Expr, Facts, budget, linear_coefficients, notes};

use super::linear::Linear;
use super::{Equation, Found, first_order};
use crate::formal::{exp_of_integral, independent_of, integral};

pub(super) fn solve(equation: &Equation) -> Option<Vec<Found>> {
    let general = || {
        Some(vec![Found::Explicit(
            Linear::of(equation)?.general(&equation.constants)?,
        )])
    };
    match equation.jets.len() {
        1 => Some(
            axiom_solve::untested_zeros(&equation.expr, &equation.jets[0], &[0])
                .ok()?
                .into_iter()
                .map(Found::Explicit)
                .collect(),
        ),
        2 if Linear::of(equation).is_some() => general(),
        2 => {
            let search = || first_order::solve(equation);
            budget::attempt(budget::FIRST_ORDER_EQUATION, search).ok()?
        }
        _ => general()
            .or_else(|| without_function(equation))
            .or_else(|| without_variable(equation))
            .or_else(|| scale_free(equation)),
    }
}

/// The explicit solutions, with a lone constant fitted to the start.
fn explicit(equation: &Equation) -> Option<Vec<Expr>> {
    let fitted = |found: Found| {
        let Found::Explicit(family) = found else {
            return None;
        };
        let (Some((point, values)), [constant]) = (&equation.start, &equation.constants[..]) else {
            return Some(vec![family]);
        };
        if family.is_free_of(constant) {
            return Some(vec![family]);
        }
        let choices = axiom_solve::untested_zeros(
            &(family.subs(&equation.x, point) - &values[0]),
            constant,
            &[0],
        )
        .ok()?;
        Some(
            choices
                .iter()
                .map(|choice| simplify(&family.subs(constant, choice)))
                .collect(),
        )
    };

    Some(
        solve(equation)?
            .into_iter()
            .map(fitted)
            .collect::<Option<Vec<_>>>()?
            .concat(),
    )
}

fn nonempty(found: Vec<Found>) -> Option<Vec<Found>> {
    (!found.is_empty()).then_some(found)
}

/// If `y` itself is absent, `y'` satisfies an equation of lower order.
fn without_function(equation: &Equation) -> Option<Vec<Found>> {
    if equation.expr.contains(&equation.jets[0]) {
        return None;
    }
    let start = equation
        .start
        .clone()
        .map(|(point, values)| (point, values[1..].to_vec()));
    let (last, constants) = equation.constants.split_last()?;
    let lower = Equation {
        jets: equation.jets[1..].to_vec(),
        constants: constants.to_vec(),
        start,
        ..equation.clone()
    };
    let integrated = |rate: &Expr| Some(Found::Explicit(integral(rate, &equation.x)? + last));
    nonempty(explicit(&lower)?.iter().filter_map(integrated).collect())
}

/// With `p = y'` as a function of `y`, `y''` is `p*p'`.
fn without_variable(equation: &Equation) -> Option<Vec<Found>> {
    let ([y, p, second], [first, last]) = (&equation.jets[..], &equation.constants[..]) else {
        return None;
    };
    if equation.expr.contains(&equation.x) {
        return None;
    }

    let rate = Expr::dummy("p", Facts::REAL);
    let (expr, jets) = (
        equation.expr.subs(second, &(p * &rate)),
        vec![p.clone(), rate],
    );
    let start = equation
        .start
        .clone()
        .map(|(_, values)| (values[0].clone(), vec![values[1].clone()]));
    let speeds = explicit(&Equation {
        expr,
        x: y.clone(),
        jets,
        constants: vec![first.clone()],
        start,
    })?;

    let motion = |speed: &Expr| {
        notes::step(
            "take the first derivative as a function of the value",
            &equation.expr,
            &(p - speed),
        );
        let start = equation
            .start
            .clone()
            .map(|(point, values)| (point, vec![values[0].clone()]));
        solve(&Equation {
            expr: p - speed,
            x: equation.x.clone(),
            jets: vec![y.clone(), p.clone()],
            constants: vec![last.clone()],
            start,
        })
    };

    nonempty(
        speeds
            .iter()
            .filter_map(motion)
            .flatten()
            .filter(|found| matches!(found, Found::Explicit(_)))
            .collect(),
    )
}

/// Where a multiple of a solution is one too, `u = y'/y` satisfies an equation of the first order.
fn scale_free(equation: &Equation) -> Option<Vec<Found>> {
    let ([y, first, second], [inner, outer]) = (&equation.jets[..], &equation.constants[..]) else {
        return None;
    };
    let [u, rate] = [(); 2].map(|_| Expr::dummy("u", Facts::REAL));
    let (rest, leading) = linear_coefficients(&equation.expr, second)?;
    let forced = independent_of(&(-rest / leading / y).subs(first, &(&u * y)), &[y])?;
    let lower = Equation {
        expr: &rate + &u * &u - forced,
        x: equation.x.clone(),
        jets: vec![u, rate],
        constants: vec![inner.clone()],
        start: None,
    };
    if Linear::of(equation).is_some() {
        return None;
    }

    nonempty(
        explicit(&lower)?
            .iter()
            .filter_map(|u| Some(Found::Explicit(outer * exp_of_integral(u, &equation.x)?)))
            .collect(),
    )
}
