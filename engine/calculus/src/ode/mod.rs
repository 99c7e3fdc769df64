//! Ordinary differential equations: reading them, and choosing among what the methods find.
//!
//! `reduction` picks a method for one equation, and `system` for several. Each gives families with
//! free constants. `conditions` fits those, `check` puts every member back in the equations, and
//! `validity` finds the interval on which it holds.

mod ansatz;
mod beam;
mod check;
mod conditions;
mod first_order;
mod frobenius;
mod linear;
mod numerical;
mod powers;
mod reduction;
mod relation;
mod second_order;
mod series;
mod system;
mod validity;

pub(crate) use first_order::first_integral;
pub use numerical::{NumericalSolution, solve_ode_numerically};
pub use series::solve_ode_series;

use axiom_algebra::{Tidy, exact, factor_list, note_nonzero, tidy};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Kind, Result, UnknownFunction, add, budget, call,
    linear_coefficients, notes, nth_derivative, pow, sin,
};
use axiom_series::Side;

use crate::formal::{free_constants, paired, slope, vanishes};

/// What [`solve_ode`] finds.
pub enum OdeSolution {
    /// Alternatives, each with one expression for each function.
    Explicit(Vec<Vec<Expr>>),
    /// Alternatives, of which some are not formulas: an equation between the variable and a symbol
    /// named as the function, or two equations that give both in terms of a parameter.
    Implicit(Vec<Expr>),
}

/// `expr = 0`, in `x` and symbols that stand for a function and its derivatives.
#[derive(Clone)]
struct Equation {
    expr: Expr,
    x: Expr,
    /// The symbols for the function, its derivative, and so on up to the order.
    jets: Vec<Expr>,
    /// One for each order.
    constants: Vec<Expr>,
    /// A point, and the values there of all the derivatives below the order.
    start: Option<(Expr, Vec<Expr>)>,
}

/// What a method found.
#[derive(Clone)]
enum Found {
    Explicit(Expr),
    /// This expression in `x` and the function is zero.
    Implicit(Expr),
    /// `x` and the function, in terms of the symbol for its derivative.
    Parametric([Expr; 2]),
}

/// Equations and conditions, each as a difference that must vanish, for the named functions of `x`.
struct Problem {
    x: Expr,
    names: Vec<String>,
    equations: Vec<Expr>,
    conditions: Vec<Expr>,
}

fn derivative_of(name: &str, order: u32, at: &Expr) -> Expr {
    Expr::unknown(
        UnknownFunction {
            name: name.into(),
            orders: vec![order],
        },
        vec![at.clone()],
    )
}

/// The name, the order and the argument.
fn as_derivative(node: &Expr) -> Option<(&str, u32, &Expr)> {
    match node.kind() {
        Kind::Unknown(function, arguments) if arguments.len() == 1 => {
            Some((&function.name, function.orders[0], &arguments[0]))
        }
        _ => None,
    }
}

fn unsolved() -> Error {
    Error::unsolved("no method solves this differential equation in closed form").with_hint(
        "ndsolve([y' = x^2 + y^2, y(0) = 1], x, y, at=1/2) gives a value, and desolve with \
         order=6 a power series",
    )
}

/// Notes that a solution takes for granted that this parameter is not an integer.
pub(crate) fn note_fractional(parameter: &Expr) {
    let varying = add(parameter
        .terms()
        .iter()
        .filter(|term| !term.is_integer())
        .cloned());
    if !varying.is_constant() {
        let turned = if varying.looks_negative() {
            -varying
        } else {
            varying
        };
        notes::condition(sin(Expr::pi() * turned).nonzero());
    }
}

/// Notes each parameter that the `solution` divides by and the `equation` does not. The `free`
/// symbols are no parameters.
pub(crate) fn note_divisors(solution: &Expr, equation: &Expr, free: &[Expr], x: &Expr) {
    let sums = solution.find_all(|node| matches!(node.as_call(), Some((Func::RootSum, _))));
    let is_bound = |symbol: &Expr| sums.iter().any(|sum| sum.children()[1] == *symbol);
    let is_parameter = |symbol: &Expr| symbol != x && !free.contains(symbol) && !is_bound(symbol);
    let divisors = |expr: &Expr| {
        let mut found = Vec::new();
        expr.walk(&mut |node| {
            if let Some((base, exponent)) = node.as_power()
                && exponent.is_negative()
                && base.symbols().iter().any(is_parameter)
            {
                found.push(base.clone());
            }
        });
        found.sort();
        found.dedup();
        let factors = found.iter().flat_map(|base| factor_list(base).1);
        factors.map(|(factor, _)| factor).collect::<Vec<_>>()
    };

    let given = divisors(equation);
    for divisor in divisors(solution) {
        if divisor.symbols().iter().all(is_parameter) && !given.contains(&divisor) {
            note_nonzero(&divisor);
        }
    }
}

impl Problem {
    fn new(differences: &[Expr], x: &Expr, names: &[String]) -> Result<Self> {
        let (equations, conditions): (Vec<Expr>, Vec<Expr>) = differences
            .iter()
            .map(exact)
            .partition(|difference| difference.contains(x));
        let is_shifted = |node: &Expr| as_derivative(node).is_some_and(|(.., at)| at != x);
        if equations.iter().any(|equation| equation.any(&is_shifted)) {
            return Err(Error::unsolved(format!(
                "in the equations, each function must be taken at {x} itself"
            )));
        }
        if equations.len() != names.len() {
            return Err(Error::bad_argument(format!(
                "there are {} equations for {} functions",
                equations.len(),
                names.len()
            )));
        }

        let is_mentioned = |name: &&String| {
            conditions
                .iter()
                .any(|c| c.any(&|node| as_derivative(node).is_some_and(|d| d.0 == *name)))
        };
        if let Some(name) = names
            .iter()
            .find(|name| !is_mentioned(name))
            .filter(|_| !conditions.is_empty())
        {
            return Err(Error::bad_argument(format!(
                "there is no condition for {name}; give conditions for all the functions, or none"
            )));
        }
        Ok(Self {
            x: x.clone(),
            names: names.to_vec(),
            equations,
            conditions,
        })
    }

    fn order_of(&self, name: &str) -> usize {
        let derivatives = self
            .equations
            .iter()
            .flat_map(|equation| equation.find_all(|node| as_derivative(node).is_some()));
        derivatives
            .filter_map(|node| {
                as_derivative(&node)
                    .filter(|d| d.0 == name)
                    .map(|d| d.1 as usize)
            })
            .max()
            .unwrap_or(0)
    }

    /// Puts the solution for the functions. A value at a pole or at infinity is a limit.
    fn with_solution(&self, expr: &Expr, solution: &[Expr]) -> Expr {
        expr.replace(&mut |node| {
            let (name, order, at) = as_derivative(node)?;
            let own = &solution[self.names.iter().position(|known| known == name)?];
            let derivative = match notes::quietly(|| nth_derivative(own, &self.x, order.into())) {
                Ok(derivative) => derivative,
                Err(_) => return Some(Expr::undefined("the derivative has no formula")),
            };
            let value = derivative.subs(&self.x, at);
            let limit = || {
                notes::quietly(|| axiom_series::limit(&derivative, &self.x, at, Side::Both)).ok()
            };
            Some(if value.is_undefined() {
                limit().unwrap_or(value)
            } else {
                value
            })
        })
    }

    /// The point of the conditions, if they have one.
    fn point(&self) -> Option<Expr> {
        let derivatives = add(self.conditions.iter().map(|condition| pow(condition, 2)))
            .find_all(|node| as_derivative(node).is_some());
        let point = derivatives.first()?.children()[0].clone();
        derivatives
            .iter()
            .all(|node| node.children()[0] == point && !point.is_infinite())
            .then_some(point)
    }

    /// The values that the conditions give outright.
    fn given(&self, name: &str, order: u32, point: &Expr) -> Option<Expr> {
        let node = derivative_of(name, order, point);
        let mut lines = self
            .conditions
            .iter()
            .filter_map(|condition| linear_coefficients(condition, &node));
        lines.find_map(|(constant, slope)| {
            Some(-constant / slope)
                .filter(|value| !value.any(&|node| as_derivative(node).is_some()))
        })
    }

    /// The first equation, with a symbol for each derivative of the first function.
    fn lone_equation(&self, constants: &[Expr]) -> Equation {
        let (name, order) = (&self.names[0], constants.len() as u32);
        let jets: Vec<Expr> = (0..=order)
            .map(|_| Expr::dummy(name, Facts::REAL))
            .collect();
        let pairs: Vec<_> = jets
            .iter()
            .zip(0..)
            .map(|(jet, k)| (derivative_of(name, k, &self.x), jet.clone()))
            .collect();
        let start = self.point().and_then(|point| {
            Some((
                point.clone(),
                (0..order)
                    .map(|k| self.given(name, k, &point))
                    .collect::<Option<_>>()?,
            ))
        });

        Equation {
            expr: self.equations[0].subs_all(&pairs),
            x: self.x.clone(),
            jets,
            constants: constants.to_vec(),
            start,
        }
    }
}

impl Equation {
    /// Whether the theorem of Picard and Lindelöf applies at the start of each solution, if there
    /// is a start: the equation is smooth there, and fixes the highest derivative.
    fn has_unique_solution(&self, solutions: &[Vec<Expr>]) -> bool {
        let Some((point, values)) = &self.start else {
            return true;
        };
        let is_regular = |solution: &Vec<Expr>| {
            let highest = nth_derivative(&solution[0], &self.x, values.len() as u64).ok()?;
            let mut at_start = paired(
                &self.jets,
                &[&values[..], &[highest.subs(&self.x, point)]].concat(),
            );
            at_start.push((self.x.clone(), point.clone()));
            let partial = |jet: &Expr| slope(&self.expr, jet)?.subs_all(&at_start).defined().ok();
            let partials: Vec<Expr> = self.jets.iter().map(partial).collect::<Option<_>>()?;
            Some(!vanishes(partials.last()?))
        };
        notes::quietly(|| {
            solutions
                .iter()
                .all(|solution| is_regular(solution) == Some(true))
        })
    }
}

impl Problem {
    /// Solves the equations in the form that they have just after the start, with each `abs` and
    /// `sign` of the variable resolved. The result holds up to the next corner.
    fn solve_after_start(&self) -> Option<OdeSolution> {
        let start = self.point()?;
        let resolved = |node: &Expr| {
            let (function @ (Func::Abs | Func::Sign), [inner]) = node.as_call()? else {
                return None;
            };
            if inner.symbols() != [self.x.clone()]
                || inner.any(&|part| as_derivative(part).is_some())
            {
                return None;
            }
            let sign =
                axiom_series::limit(&call(Func::Sign, [inner]), &self.x, &start, Side::Right)
                    .ok()?;
            Some(if function == Func::Abs {
                sign * inner
            } else {
                sign
            })
        };
        let smooth: Vec<Expr> = notes::quietly(|| {
            self.equations
                .iter()
                .map(|equation| equation.rewrite(&mut |node| resolved(node)))
                .collect()
        });
        if smooth == self.equations {
            return None;
        }

        let differences = [&smooth[..], &self.conditions].concat();
        let OdeSolution::Explicit(solutions) =
            solve_ode(&differences, &self.x, &self.names).ok()?
        else {
            return None;
        };
        let are_valid = solutions
            .iter()
            .all(|solution| self.note_validity(solution));
        are_valid.then_some(OdeSolution::Explicit(solutions))
    }

    /// The distinct members of the `families` that meet the conditions and pass the check, and
    /// whether any met the conditions.
    fn accepted_members(
        &self,
        families: &[Vec<Expr>],
        constants: &[Expr],
        is_linear: bool,
    ) -> Result<(Vec<Vec<Expr>>, bool)> {
        let (mut kept, mut has_candidates) = (Vec::new(), false);
        for family in families {
            for member in self.members(family, constants, is_linear)? {
                has_candidates = true;
                let member: Vec<Expr> = member
                    .iter()
                    .map(|part| presented(part, constants, is_linear))
                    .collect();
                let is_known =
                    |known: &Vec<Expr>| known.iter().zip(&member).all(|(a, b)| vanishes(&(a - b)));
                if !kept.iter().any(is_known) && self.accepts(&member) {
                    kept.push(member);
                }
            }
        }
        Ok((kept, has_candidates))
    }
}

/// Solves the equations `difference = 0` for the named functions of `x`. Differences free of `x`
/// are the conditions.
pub fn solve_ode(differences: &[Expr], x: &Expr, names: &[String]) -> Result<OdeSolution> {
    let problem = Problem::new(differences, x, names)?;
    let order = names.iter().map(|name| problem.order_of(name)).sum();
    let constants = free_constants(order, differences);

    let (mut families, mut relations, mut is_linear) = (Vec::new(), Vec::new(), true);
    if names.len() > 1 {
        families.push(system::solve(&problem, &constants).ok_or_else(unsolved)?);
    } else {
        let equation = problem.lone_equation(&constants);
        is_linear = linear::Linear::of(&equation).is_some();
        for found in reduction::solve(&equation).ok_or_else(unsolved)? {
            match found {
                Found::Explicit(family) => families.push(vec![problem.made_real(&family)]),
                other => {
                    let relation = notes::tentatively(|| problem.relation(&equation, &other));
                    relations.extend(relation.filter(|new| !relations.contains(new)));
                }
            }
        }
    }

    // On a branch cut, hypergeometric functions are slow to enclose, and may never decide a pivot.
    let select = || problem.accepted_members(&families, &constants, is_linear);
    let (kept, has_candidates) = if families.iter().flatten().any(check::is_hypergeometric) {
        let selected = budget::attempt(budget::FIT_HYPERGEOMETRIC, select);
        selected.ok().and_then(Result::ok).ok_or_else(unsolved)?
    } else {
        select()?
    };
    for part in kept.iter().flatten() {
        note_divisors(part, &add(problem.equations.clone()), &constants, x);
    }
    if !relations.is_empty() {
        return Ok(OdeSolution::Implicit([kept.concat(), relations].concat()));
    }
    if kept.is_empty() {
        if is_linear && !has_candidates && problem.is_unsolvable_boundary_problem(&families[0]) {
            return Err(Error::undefined("no solution meets these conditions"));
        }
        return notes::tentatively(|| problem.solve_after_start()).ok_or_else(unsolved);
    }
    if !is_linear
        && names.len() == 1
        && !problem.lone_equation(&constants).has_unique_solution(&kept)
    {
        notes::warn("the equation is singular at the start, so there may be other solutions");
        notes::condition(Condition::Partial);
    }

    if !is_linear && problem.conditions.is_empty() {
        notes::warn(
            "the equation is not linear, so singular solutions, such as constant ones, \
             may lie outside this family",
        );
    }
    if problem.conditions.is_empty() && kept.iter().flatten().any(|part| part.contains(&Expr::i()))
    {
        notes::warn("the solution is written with i, so real solutions may need complex constants");
    }
    notes::checked("the solution satisfies the equation at sample points, by interval arithmetic");
    Ok(OdeSolution::Explicit(kept))
}

/// The solution of a linear equation keeps its constants and its steps in view.
fn presented(solution: &Expr, constants: &[Expr], is_linear: bool) -> Expr {
    let has_constants = constants.iter().any(|constant| solution.contains(constant));
    if !is_linear && !check::may_be_complex(solution) {
        tidy(solution, Tidy::Within(budget::TIDY_ODE_SOLUTION))
    } else if has_constants
        || check::may_be_complex(solution)
        || solution.calls(|function| function == Func::Heaviside)
    {
        solution.clone()
    } else {
        tidy(solution, Tidy::Expanded)
    }
}
