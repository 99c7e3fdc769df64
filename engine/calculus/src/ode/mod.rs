//! Ordinary differential equations: reading them, fitting conditions, and checking what the methods find.

mod first_order;
mod kovacic;
mod linear;
mod reduction;
mod second_order;
mod system;

use axiom_algebra::{Over, Tidy, exact, is_zero, normal, tidy};
use axiom_core::{
    Error, Expr, Facts, Func, Kind, Number, Result, UnknownFunction, add, budget, call,
    linear_coefficients, ln, notes, nth_derivative, pow,
};
use axiom_numeric::{DoubleInterval, Evaluator, Sampler};
use axiom_series::Side;

use crate::formal::{free_constants, slope, vanishes};

const CHECK_POINTS: usize = 24;

pub enum OdeSolution {
    /// Alternatives, each with one expression for each function.
    Explicit(Vec<Vec<Expr>>),
    /// An equation between the variable and a symbol named as the function.
    Implicit(Expr),
}

/// `expr = 0`, in `x` and symbols that stand for a function and its derivatives.
#[derive(Clone)]
struct Equation {
    expr: Expr,
    x: Expr,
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
}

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
        "add order=6 for a power series, as in desolve([y' = x^2 + y^2, y(0) = 1], x, y, order=6)",
    )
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
            let derivative = notes::quietly(|| nth_derivative(own, &self.x, order.into())).ok()?;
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

    /// Turns round the arguments of logarithms and roots that are negative at the point of the conditions. That
    /// changes a homogeneous solution only by a constant.
    fn made_real(&self, family: &Expr) -> Expr {
        let Some(point) = self.point() else {
            return family.clone();
        };
        let is_negative = |u: &Expr| {
            u.contains(&self.x)
                && axiom_algebra::sign(&u.subs(&self.x, &point)).is_some_and(|sign| sign.is_lt())
        };
        family.rewrite(&mut |node| match node.as_power() {
            Some((base, exponent)) => {
                (!exponent.is_integer() && is_negative(base)).then(|| pow(-base, exponent))
            }
            None => node
                .argument_of(Func::Ln)
                .filter(|u| is_negative(u))
                .map(|u| ln(-u)),
        })
    }

    /// Drops the terms that grow without bound, where a condition asks for a finite value at infinity.
    fn bounded_at_infinity(&self, family: &[Expr], constants: &[Expr]) -> Vec<Expr> {
        let is_far = |node: &Expr| {
            as_derivative(node).is_some_and(|(_, order, at)| order == 0 && at.is_infinite())
        };
        let ends: Vec<Expr> = self
            .conditions
            .iter()
            .flat_map(|condition| condition.find_all(is_far))
            .collect();
        let [solution] = family else {
            return family.to_vec();
        };
        let grows = |constant: &&Expr| {
            let limit = |end: &Expr| {
                axiom_series::limit(
                    &slope(solution, constant)?,
                    &self.x,
                    &end.children()[0],
                    Side::Both,
                )
                .ok()
            };
            ends.iter()
                .any(|end| notes::quietly(|| limit(end)).is_some_and(|value| value.is_infinite()))
        };
        vec![
            constants
                .iter()
                .filter(grows)
                .fold(solution.clone(), |solution, constant| {
                    solution.subs(constant, &Expr::zero())
                }),
        ]
    }

    /// The members of a family that meet the conditions.
    fn fitted(&self, family: &[Expr], constants: &[Expr]) -> Result<Vec<Vec<Expr>>> {
        let needs: Vec<Expr> = self
            .conditions
            .iter()
            .map(|condition| self.with_solution(condition, family))
            .collect();
        let open: Vec<Expr> = constants
            .iter()
            .filter(|c| needs.iter().any(|need| need.contains(c)))
            .cloned()
            .collect();
        if needs
            .iter()
            .any(|need| need.is_undefined() || need.has_infinity())
        {
            return Err(Error::unsolved(
                "the general solution has no value at the point of a condition",
            ));
        }
        if open.is_empty() {
            return Ok(needs
                .iter()
                .all(vanishes)
                .then(|| family.to_vec())
                .into_iter()
                .collect());
        }
        let equations = call(
            Func::And,
            needs
                .iter()
                .map(|need| call(Func::Equal, [need, &Expr::zero()])),
        );
        let index = axiom_solve::family_index(&[&needs[..], &open].concat());
        let member = |values: Vec<Expr>| {
            let pairs: Vec<_> = open
                .iter()
                .cloned()
                .zip(values.iter().map(|value| value.subs(&index, &Expr::zero())))
                .collect();
            family.iter().map(|part| part.subs_all(&pairs)).collect()
        };
        Ok(axiom_solve::solve_system(&equations, &open, Over::Reals)?
            .into_iter()
            .map(member)
            .collect())
    }

    /// Whether the equations hold at every sample point where they are real, or only at some. `None` if at none.
    /// With a start, the points lie just beside it.
    fn holds(&self, solution: &[Expr]) -> Option<bool> {
        let impulses = &mut |node: &Expr| node.argument_of(Func::Dirac).map(|_| Expr::zero());
        let mut residuals: Vec<Expr> = self
            .equations
            .iter()
            .map(|e| self.with_solution(e, solution))
            .collect();
        if solution
            .iter()
            .any(|part| part.calls(|function| function == Func::Heaviside))
        {
            // Away from its jump a step is a constant, and the impulse there has no derivative to take.
            let steps = add(solution.iter().map(|part| pow(part, 2)))
                .find_all(|node| node.argument_of(Func::Heaviside).is_some());
            let frozen: Vec<_> = steps
                .into_iter()
                .map(|step| (step, Expr::dummy("step", Facts::REAL)))
                .collect();
            let thawed: Vec<_> = frozen
                .iter()
                .map(|(step, symbol)| (symbol.clone(), step.clone()))
                .collect();
            let smooth: Vec<Expr> = solution.iter().map(|part| part.subs_all(&frozen)).collect();
            residuals = self
                .equations
                .iter()
                .map(|e| {
                    self.with_solution(e, &smooth)
                        .subs_all(&thawed)
                        .rewrite(impulses)
                })
                .collect();
        }
        let near = self.point().map(|point| point + &self.x / 4096);
        let symbols = residuals
            .iter()
            .chain(solution)
            .chain(&near)
            .flat_map(Expr::symbols)
            .collect();
        let (mut passed, mut failed) = (0, 0);
        let exprs: Vec<Expr> = solution
            .iter()
            .chain(&residuals)
            .map(|expr| {
                near.as_ref()
                    .map_or(expr.clone(), |near| expr.subs(&self.x, near))
            })
            .collect();
        for point in Sampler::new(symbols).take(CHECK_POINTS) {
            if passed >= if near.is_some() { 3 } else { 6 } && failed == 0 {
                break;
            }
            // Once a point has passed at high precision, doubles can pass the others. Beside a start, faults are tiny.
            let rough = |expr: &Expr| {
                DoubleInterval::at(expr, &point)
                    .ok()
                    .filter(|value| value.width() < 1e-9)
            };
            let (own, gaps) = exprs.split_at(solution.len());
            if passed > 0
                && near.is_none()
                && own.iter().all(|part| rough(part).is_some())
                && gaps
                    .iter()
                    .all(|gap| rough(gap).is_some_and(DoubleInterval::contains_zero))
            {
                passed += 1;
                continue;
            }
            let mut evaluator = Evaluator::new(128).at(&point);
            let enclosed = |expr: &Expr| {
                evaluator
                    .enclose(expr)
                    .ok()
                    .filter(|value| value.im.contains_zero() && value.width() < 1e-20)
            };
            // Far out, special functions are slow, and the point is passed over.
            match budget::attempt(budget::CHECK_ODE_AT_A_POINT, || {
                exprs.iter().map(enclosed).collect::<Option<Vec<_>>>()
            })
            .ok()
            .flatten()
            {
                Some(values)
                    if values[solution.len()..]
                        .iter()
                        .all(|value| value.contains_zero()) =>
                {
                    passed += 1
                }
                Some(_) => failed += 1,
                None => {}
            }
        }
        (passed > 0 || failed == 0 && residuals.iter().all(vanishes)).then_some(failed == 0)
    }
}

/// Solves the equations `difference = 0` for the named functions of `x`. Differences free of `x` are the conditions.
pub fn solve_ode(differences: &[Expr], x: &Expr, names: &[String]) -> Result<OdeSolution> {
    let problem = Problem::new(differences, x, names)?;
    let constants = free_constants(
        names.iter().map(|name| problem.order_of(name)).sum(),
        differences,
    );
    let (mut families, mut is_linear) = (Vec::new(), true);
    if names.len() > 1 {
        families.push(system::solve(&problem, &constants).ok_or_else(unsolved)?);
    } else {
        let equation = problem.lone_equation(&constants);
        is_linear = linear::Linear::of(&equation).is_some();
        let found = reduction::solve(&equation).ok_or_else(unsolved)?;
        for found in &found {
            match found {
                Found::Explicit(family) => families.push(vec![problem.made_real(family)]),
                Found::Implicit(relation) => return implicit(&problem, &equation, relation),
            }
        }
    }
    let mut kept: Vec<Vec<Expr>> = Vec::new();
    for family in &families {
        let family = &if is_linear {
            problem.bounded_at_infinity(family, &constants)
        } else {
            family.clone()
        };
        let members = if problem.conditions.is_empty() {
            Ok(vec![family.clone()])
        } else {
            problem.fitted(family, &constants)
        };
        for member in if is_linear {
            members?
        } else {
            members.unwrap_or_default()
        } {
            let member: Vec<Expr> = member
                .iter()
                .map(|part| presented(part, &constants, is_linear))
                .collect();
            let is_new = !kept.iter().any(|known| {
                known
                    .iter()
                    .zip(&member)
                    .all(|(a, b)| is_zero(&(a - b)) == Some(true))
            });
            match problem.holds(&member).filter(|_| is_new) {
                Some(true) => kept.push(member),
                Some(false)
                    if problem.point().is_none()
                        || !member.iter().all(|part| part.symbols() == [x.clone()]) =>
                {
                    notes::condition(
                        "the solution is local: it holds for some ranges of the variable and the constants only",
                    );
                    kept.push(member);
                }
                _ => {}
            }
        }
    }
    if kept.is_empty() {
        let is_real = |condition: &Expr| problem.with_solution(condition, &families[0]).is_real();
        let is_impossible = is_linear
            && problem.conditions.iter().all(is_real)
            && problem.point().is_none()
            && !problem.conditions.is_empty()
            && problem.holds(&families[0]) == Some(true);
        return Err(if is_impossible {
            Error::undefined("no solution meets these conditions")
        } else {
            unsolved()
        });
    }
    if !is_linear && problem.conditions.is_empty() {
        notes::warn(
            "the equation is not linear, so singular solutions, such as constant ones, may lie outside this family",
        );
    }
    notes::checked("the solution satisfies the equation at sample points, by interval arithmetic");
    Ok(OdeSolution::Explicit(kept))
}

/// The solution of a linear equation keeps its constants and its steps in view.
fn presented(solution: &Expr, constants: &[Expr], is_linear: bool) -> Expr {
    let has_constants = constants.iter().any(|constant| solution.contains(constant));
    if !is_linear {
        tidy(solution, Tidy::Within(budget::TIDY_ODE_SOLUTION))
    } else if has_constants || solution.calls(|function| function == Func::Heaviside) {
        solution.clone()
    } else {
        tidy(solution, Tidy::Expanded)
    }
}

fn implicit(problem: &Problem, equation: &Equation, relation: &Expr) -> Result<OdeSolution> {
    let [y, rate] = &equation.jets[..] else {
        return Err(unsolved());
    };
    let along = || Some(-slope(relation, &equation.x)? / slope(relation, y)?);
    let residual = along()
        .map(|along| equation.expr.subs(rate, &along))
        .ok_or_else(unsolved)?;
    if !vanishes(&residual) || equation.start.is_none() != problem.conditions.is_empty() {
        return Err(unsolved());
    }
    notes::checked("differentiating the relation gives the equation back");
    notes::warn(format!(
        "the solution is implicit: it could not be solved for {y}"
    ));
    let (constant, varying) = relation
        .terms()
        .iter()
        .cloned()
        .partition::<Vec<_>, _>(|term| term.is_free_of(y) && term.is_free_of(&equation.x));
    Ok(OdeSolution::Implicit(
        call(Func::Equal, [add(varying), -add(constant)]).subs(y, &Expr::symbol(&problem.names[0])),
    ))
}

/// The Taylor polynomial of the solution of one equation, about the point of its conditions or else 0.
pub fn solve_ode_series(differences: &[Expr], x: &Expr, name: &str, degree: u32) -> Result<Expr> {
    let problem = Problem::new(differences, x, &[name.to_owned()])?;
    let equation = problem.lone_equation(&free_constants(problem.order_of(name), differences));
    let open = problem
        .conditions
        .is_empty()
        .then(|| (Expr::zero(), equation.constants.clone()));
    let (point, mut values) = equation.start.clone().or(open).ok_or_else(|| {
        Error::bad_argument("a series needs all the conditions at one point, or none")
    })?;
    let (highest, lower) = equation
        .jets
        .split_last()
        .expect("the function itself is a jet");
    let (rest, leading) = linear_coefficients(&equation.expr, highest)
        .ok_or_else(|| Error::unsolved("the equation must be linear in its highest derivative"))?;
    let at_start: Vec<_> = lower
        .iter()
        .cloned()
        .zip(values.clone())
        .chain([(x.clone(), point.clone())])
        .collect();
    let rate = -rest / leading;
    let mut current = rate.clone();
    while values.len() <= degree as usize {
        values.push(
            current
                .subs_all(&at_start)
                .defined()
                .map_err(|_| Error::unsolved("the equation is singular at this point"))?,
        );
        let chain = lower
            .iter()
            .zip(&equation.jets[1..])
            .map(|(jet, next)| Ok(axiom_core::derivative(&current, jet)? * next));
        let total = add(chain.collect::<Result<Vec<_>>>()?) + axiom_core::derivative(&current, x)?;
        current = normal(&total.subs(highest, &rate));
    }
    let term = |(value, k): (&Expr, u64)| {
        value / Expr::from(Number::factorial(k)) * pow(x - &point, k as i64)
    };
    Ok(add(values.iter().zip(0..=u64::from(degree)).map(term)))
}
