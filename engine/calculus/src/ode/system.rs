//! Systems: linear ones with constant coefficients by the matrix exponential, and triangular ones an equation at a time.

use axiom_algebra::{Matrix, Over};
use axiom_core::{Expr, Facts, Func, call, expand, notes};

use super::{Found, Problem, as_derivative, derivative_of, reduction};
use crate::formal::{integral, slope};

pub(super) fn solve(problem: &Problem, constants: &[Expr]) -> Option<Vec<Expr>> {
    by_exponential(problem, constants).or_else(|| in_turn(problem, constants))
}

fn by_exponential(problem: &Problem, constants: &[Expr]) -> Option<Vec<Expr>> {
    let x = &problem.x;
    let jets_of = |name: &String| -> Vec<(Expr, Expr)> {
        (0..=problem.order_of(name) as u32)
            .map(|order| {
                (
                    derivative_of(name, order, x),
                    Expr::dummy(name, Facts::REAL),
                )
            })
            .collect()
    };
    let jets: Vec<_> = problem.names.iter().map(jets_of).collect();
    let highest: Vec<Expr> = jets
        .iter()
        .map(|own| own.get(1..)?.last().map(|jet| jet.1.clone()))
        .collect::<Option<_>>()?;
    let equations = problem.equations.iter().map(|equation| {
        call(
            Func::Equal,
            [equation.subs_all(&jets.concat()), Expr::zero()],
        )
    });
    let [rates] = &notes::quietly(|| {
        axiom_solve::solve_system(&call(Func::And, equations), &highest, Over::Reals)
    })
    .ok()?[..] else {
        return None;
    };
    let solved: Vec<_> = highest.iter().cloned().zip(rates.iter().cloned()).collect();
    let (state, rates): (Vec<Expr>, Vec<Expr>) = jets
        .iter()
        .flat_map(|own| own.windows(2))
        .map(|pair| (pair[0].1.clone(), pair[1].1.subs_all(&solved)))
        .unzip();
    let is_constant = |entry: &Expr| {
        state
            .iter()
            .chain(&highest)
            .chain([x])
            .all(|variable| entry.is_free_of(variable))
    };
    let row = |rate: &Expr| {
        state
            .iter()
            .map(|variable| slope(rate, variable).filter(is_constant))
            .collect::<Option<Vec<_>>>()
    };
    let matrix = Matrix::new(rates.iter().map(row).collect::<Option<_>>()?).ok()?;
    let at_rest: Vec<_> = state
        .iter()
        .map(|variable| (variable.clone(), Expr::zero()))
        .collect();
    let forcing: Vec<Expr> = rates.iter().map(|rate| rate.subs_all(&at_rest)).collect();
    (!forcing.iter().any(|part| {
        part.calls(|function| {
            matches!(
                function,
                Func::Heaviside | Func::Dirac | Func::Sign | Func::Piecewise | Func::Floor
            )
        })
    }))
    .then_some(())?;
    let flow = matrix.exp(x).ok()?;
    let pushes = flow.map(|entry| entry.subs(x, &-x)).apply(&forcing);
    let weights: Vec<Expr> = pushes
        .iter()
        .zip(constants)
        .map(|(push, constant)| Some(integral(push, x)? + constant))
        .collect::<Option<_>>()?;
    let values = flow.apply(&weights);
    let tidy = |value: &Expr| {
        if forcing.iter().all(Expr::is_zero) {
            expand(value)
        } else {
            axiom_algebra::linearize(value)
        }
    };
    jets.iter()
        .map(|own| {
            Some(tidy(
                &values[state.iter().position(|variable| *variable == own[0].1)?],
            ))
        })
        .collect()
}

fn in_turn(problem: &Problem, mut constants: &[Expr]) -> Option<Vec<Expr>> {
    let mut solution: Vec<Expr> = problem
        .names
        .iter()
        .map(|name| derivative_of(name, 0, &problem.x))
        .collect();
    let mut pending = problem.equations.clone();
    while !pending.is_empty() {
        let lone_name = |equation: &Expr| {
            let nodes = equation.find_all(|node| as_derivative(node).is_some());
            let mut names = nodes.iter().filter_map(as_derivative).map(|found| found.0);
            names
                .next()
                .filter(|first| names.all(|name| name == *first))
                .map(str::to_owned)
        };
        let (place, name) = pending
            .iter()
            .enumerate()
            .find_map(|(place, equation)| Some((place, lone_name(equation)?)))?;
        let lone = Problem {
            x: problem.x.clone(),
            names: vec![name.clone()],
            equations: vec![pending.remove(place)],
            conditions: Vec::new(),
        };
        let (own, rest) = constants.split_at_checked(lone.order_of(&name))?;
        let [Found::Explicit(found)] = &reduction::solve(&lone.lone_equation(own))?[..] else {
            return None;
        };
        solution[problem.names.iter().position(|known| *known == name)?] = found.clone();
        pending = pending
            .iter()
            .map(|equation| problem.with_solution(equation, &solution))
            .collect();
        constants = rest;
    }
    Some(solution)
}
