//! Systems: linear ones with constant coefficients by the matrix exponential, and triangular ones
//! an equation at a time.

use axiom_algebra::{Matrix, Over};
use axiom_core::{Expr, Facts, Func, expand, notes};
use axiom_solve::solve_system;

use super::{Found, Problem, as_derivative, derivative_of, reduction};
use crate::formal::{all_zero, integral, paired, slope};

pub(super) fn solve(problem: &Problem, constants: &[Expr]) -> Option<Vec<Expr>> {
    by_exponential(problem, constants).or_else(|| in_turn(problem, constants))
}

/// The system as `state' = rates`, where the state holds the derivatives below the highest ones.
pub(super) struct FirstOrderForm {
    pub state: Vec<Expr>,
    pub rates: Vec<Expr>,
    /// The symbols of the highest derivatives, which no rate should hold any more.
    pub highest: Vec<Expr>,
    /// Where each function itself is in the state.
    pub functions: Vec<usize>,
}

impl FirstOrderForm {
    /// `None` unless the equations fix the highest derivatives in one way.
    pub fn of(problem: &Problem) -> Option<Self> {
        let (mut pairs, mut state, mut rates) = (Vec::new(), Vec::new(), Vec::new());
        let (mut highest, mut functions) = (Vec::new(), Vec::new());
        for name in &problem.names {
            let order = problem.order_of(name);
            if order == 0 {
                return None;
            }
            let jets: Vec<Expr> = (0..=order)
                .map(|_| Expr::dummy(name, Facts::REAL))
                .collect();
            pairs.extend(
                (0..)
                    .map(|k| derivative_of(name, k, &problem.x))
                    .zip(jets.clone()),
            );
            functions.push(state.len());
            state.extend_from_slice(&jets[..order]);
            rates.extend_from_slice(&jets[1..]);
            highest.push(jets[order].clone());
        }

        let with_symbols = |equation: &Expr| equation.subs_all(&pairs);
        let equations: Vec<Expr> = problem.equations.iter().map(with_symbols).collect();
        let values = one_by_one(&equations, &highest).or_else(|| {
            let system = all_zero(equations);
            let solutions = notes::quietly(|| solve_system(&system, &highest, Over::Reals)).ok()?;
            <[_; 1]>::try_from(solutions).ok().map(|[only]| only)
        })?;
        let solved = paired(&highest, &values);
        let rates = rates.iter().map(|rate| rate.subs_all(&solved)).collect();
        Some(Self {
            state,
            rates,
            highest,
            functions,
        })
    }
}

/// The values of the `unknowns`, if each is alone in an equation that is linear in it. Unlike the
/// solver, this leaves the steps and corners of the rest as they are.
fn one_by_one(equations: &[Expr], unknowns: &[Expr]) -> Option<Vec<Expr>> {
    let value = |unknown: &Expr| {
        let is_own = |equation: &&Expr| {
            unknowns
                .iter()
                .all(|u| equation.contains(u) == (u == unknown))
        };
        let equation = equations.iter().find(is_own)?;
        if equation.any(&|node| node.as_call().is_some() && node.contains(unknown)) {
            return None;
        }
        let scale = slope(equation, unknown).filter(|scale| scale.is_free_of(unknown))?;
        (-equation.subs(unknown, &Expr::zero()) / scale)
            .defined()
            .ok()
    };
    unknowns.iter().map(value).collect()
}

/// `y' = A*y + b` has the solution `exp(A*x)` times an integral of `exp(-A*x)*b`.
fn by_exponential(problem: &Problem, constants: &[Expr]) -> Option<Vec<Expr>> {
    use Func::{Dirac, Floor, Heaviside, Piecewise, Sign};
    let x = &problem.x;
    let FirstOrderForm {
        state,
        rates,
        highest,
        functions,
    } = FirstOrderForm::of(problem)?;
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
            .collect()
    };
    let matrix = Matrix::new(rates.iter().map(row).collect::<Option<_>>()?).ok()?;

    let at_rest = paired(&state, &vec![Expr::zero(); state.len()]);
    let forcing: Vec<Expr> = rates.iter().map(|rate| rate.subs_all(&at_rest)).collect();
    let may_jump = |function| matches!(function, Heaviside | Dirac | Sign | Piecewise | Floor);
    if forcing.iter().any(|part| part.calls(may_jump)) {
        return None;
    }

    let flow = matrix.exp(x).ok()?;
    let integrands = flow.map(|entry| entry.subs(x, &-x)).apply(&forcing);
    let weight = |(integrand, constant): (&Expr, &Expr)| Some(integral(integrand, x)? + constant);
    let weights: Vec<Expr> = integrands
        .iter()
        .zip(constants)
        .map(weight)
        .collect::<Option<_>>()?;
    let values = flow.apply(&weights);

    let as_sum = if forcing.iter().all(Expr::is_zero) {
        expand
    } else {
        axiom_algebra::linearize
    };
    Some(
        functions
            .iter()
            .map(|&index| as_sum(&values[index]))
            .collect(),
    )
}

/// Solves an equation that holds one function, puts that in the others, and goes on.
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
        let (index, name) = pending
            .iter()
            .enumerate()
            .find_map(|(index, equation)| Some((index, lone_name(equation)?)))?;
        let lone = Problem {
            x: problem.x.clone(),
            names: vec![name.clone()],
            equations: vec![pending.remove(index)],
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
