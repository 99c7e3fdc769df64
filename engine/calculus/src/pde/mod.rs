//! Linear partial differential equations in two variables.
//!
//! One of the first order is solved along its `characteristics`. The heat and wave equations on an
//! interval are solved by their `modes`, and the wave equation on the line by d'Alembert's formula.
//! Whatever is found is put back in the equation.

mod characteristics;
mod modes;

use axiom_algebra::{agree_at_samples, exact, normal};
use axiom_core::{Error, Expr, Func, Kind, Result, linear_coefficients, notes, nth_derivative};

use crate::formal::vanishes;

/// What [`solve_pde`] finds.
pub enum PdeSolution {
    /// A formula, which may hold an arbitrary function.
    Closed(Expr),
    /// `head` plus the sum of `term` for each `index` from `first` on.
    Series {
        /// The steady state, and the modes that the general term does not cover.
        head: Expr,
        /// The general term.
        term: Expr,
        /// A positive integer variable.
        index: Expr,
        /// The first value of the index.
        first: i64,
    },
}

/// How often a derivative is taken in each variable.
type Orders = [u32; 2];

/// The sum of each coefficient times its derivative equals `forcing`.
struct Problem {
    name: String,
    variables: [Expr; 2],
    terms: Vec<(Orders, Expr)>,
    forcing: Expr,
    conditions: Vec<Given>,
}

/// A derivative has this `value` where one variable, the `fixed` one, equals `at`.
struct Given {
    orders: Orders,
    fixed: usize,
    at: Expr,
    value: Expr,
}

fn unsolved() -> Error {
    Error::unsolved("no method solves this partial differential equation").with_hint(
        "pdsolve solves linear equations of the first order, and u_t or u_tt = k*u_xx + f(x) with \
         u or u_x given at both ends",
    )
}

/// Solves the equation `difference = 0` for the function `name` of the `variables`. Differences
/// in which it is taken at other arguments are the conditions.
pub fn solve_pde(differences: &[Expr], name: &str, variables: &[Expr; 2]) -> Result<PdeSolution> {
    let problem = Problem::new(differences, name, variables)?;
    if problem.terms.iter().all(|([a, b], _)| a + b <= 1) {
        let solution = problem.by_characteristics().ok_or_else(unsolved)?;
        return problem.checked(solution);
    }
    notes::tentatively(|| problem.by_modes()).ok_or_else(unsolved)
}

impl Problem {
    fn new(differences: &[Expr], name: &str, variables: &[Expr; 2]) -> Result<Self> {
        let orders_of = |node: &Expr| match node.kind() {
            Kind::Unknown(function, _) if *function.name == *name => {
                Orders::try_from(&function.orders[..]).ok()
            }
            _ => None,
        };
        let calls = |expr: &Expr| expr.find_all(|node| orders_of(node).is_some());
        let is_equation = |d: &Expr| calls(d).iter().all(|call| call.children() == variables);
        let (equations, conditions): (Vec<Expr>, Vec<Expr>) =
            differences.iter().map(exact).partition(is_equation);
        let [equation] = &equations[..] else {
            return Err(Error::bad_argument(format!(
                "there must be exactly one equation for {name}, but there are {}",
                equations.len()
            )));
        };

        let (mut rest, mut terms) = (equation.clone(), Vec::new());
        for call in calls(equation) {
            let (others, coefficient) = linear_coefficients(&rest, &call)
                .filter(|(_, coefficient)| calls(coefficient).is_empty())
                .ok_or_else(unsolved)?;
            terms.extend(orders_of(&call).map(|orders| (orders, coefficient)));
            rest = others;
        }

        let given = |condition: &Expr| {
            let [call] = &calls(condition)[..] else {
                return None;
            };
            let (rest, scale) = linear_coefficients(condition, call)?;
            let free = (0..2).find(|&k| call.children()[k] == variables[k])?;
            let (fixed, value) = (1 - free, -rest / scale);
            let at = call.children()[fixed].clone();
            let is_plain = variables.iter().all(|v| at.is_free_of(v)) && !at.has_infinity();
            (is_plain && value.is_free_of(&variables[fixed])).then_some(Given {
                orders: orders_of(call)?,
                fixed,
                at,
                value,
            })
        };
        Ok(Self {
            conditions: conditions
                .iter()
                .map(given)
                .collect::<Option<_>>()
                .ok_or_else(unsolved)?,
            name: name.to_owned(),
            variables: variables.clone(),
            forcing: -rest,
            terms,
        })
    }

    fn coefficient(&self, orders: Orders) -> Expr {
        let term = self.terms.iter().find(|(known, _)| *known == orders);
        term.map_or_else(Expr::zero, |(_, coefficient)| coefficient.clone())
    }

    fn derivative(&self, u: &Expr, orders: Orders) -> Option<Expr> {
        let mut steps = self.variables.iter().zip(orders);
        notes::quietly(|| {
            steps.try_fold(u.clone(), |u, (v, order)| {
                nth_derivative(&u, v, order.into()).ok()
            })
        })
    }

    /// The left side of the equation at `u`.
    fn image(&self, u: &Expr) -> Option<Expr> {
        crate::formal::try_sum(&self.terms, |(orders, c)| {
            Some(c * self.derivative(u, *orders)?)
        })
    }

    /// What a condition says of `u`, less the value that it asks for.
    fn miss(&self, given: &Given, u: &Expr) -> Option<Expr> {
        let derivative = self.derivative(u, given.orders)?;
        Some(derivative.subs(&self.variables[given.fixed], &given.at) - &given.value)
    }

    /// The `solution`, if it satisfies the equation and the conditions.
    fn checked(&self, solution: Expr) -> Result<PdeSolution> {
        let residual = self.image(&solution).map(|image| image - &self.forcing);
        let misses = self
            .conditions
            .iter()
            .map(|given| self.miss(given, &solution));
        if !misses
            .chain([residual])
            .all(|miss| miss.is_some_and(|miss| is_null(&miss)))
        {
            return Err(unsolved());
        }
        notes::checked("the solution was put back in the equation and its conditions");
        self.note_divisors(&solution);
        Ok(PdeSolution::Closed(solution))
    }
}

/// Whether an expression may jump. The integrator joins the pieces of a corner only where its
/// argument is linear, and `ln(abs(u))` has no corner of its own.
fn may_jump(expr: &Expr, x: &Expr) -> bool {
    let is_curved = |argument: &Expr| linear_coefficients(argument, x).is_none();
    let plain =
        expr.replace(&mut |node| node.argument_of(Func::Ln)?.argument_of(Func::Abs).cloned());
    plain.any(&|node| {
        node.as_call().is_some_and(|(function, arguments)| {
            node.contains(x)
                && (function.is_higher() || function.breakpoints(arguments).iter().any(is_curved))
        })
    })
}

/// An antiderivative whose differences are integrals.
fn continuous_integral(f: &Expr, x: &Expr) -> Option<Expr> {
    crate::formal::integral(f, x).filter(|found| !may_jump(found, x))
}

fn is_null(expr: &Expr) -> bool {
    let is_arbitrary = expr.any(&|node| matches!(node.kind(), Kind::Unknown(..)));
    !expr.is_undefined()
        && (vanishes(&normal(expr)) || !is_arbitrary && agree_at_samples(expr, &Expr::zero()))
}
