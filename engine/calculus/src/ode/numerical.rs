//! Sets a problem up for the numerical solver, and says what came of it.

use std::sync::Arc;

use axiom_algebra::{approximate, compare, exact};
use axiom_core::{Error, Expr, Facts, Result, notes};
use axiom_numeric::ode::{Boundary, Conditions, Curve, Flow, Stop};

use super::system::FirstOrderForm;
use super::{Problem, as_derivative};
use crate::formal::{paired, slope, vanishes};

/// The variational equations and the implicit steps grow with the square and the cube of this.
const MAX_STATE: usize = 40;

/// The solution of a problem, which is followed as far as it is asked for.
pub struct NumericalSolution {
    problem: Problem,
    flow: Arc<Flow>,
    /// The point from which the solution is followed.
    origin: Expr,
    /// Where each function is in the state.
    places: Vec<usize>,
    /// The components of the state that are zero all along.
    at_rest: Vec<usize>,
    is_boundary_problem: bool,
}

/// Prepares the equations `difference = 0` for the named functions of `x`. Differences free of `x`
/// are the conditions, of which there must be one for each order.
pub fn solve_ode_numerically(
    differences: &[Expr],
    x: &Expr,
    names: &[String],
) -> Result<NumericalSolution> {
    let problem = Problem::new(differences, x, names)?;
    problem.require_numbers()?;
    let form = FirstOrderForm::of(&problem)
        .filter(|form| {
            form.highest
                .iter()
                .all(|top| form.rates.iter().all(|r| r.is_free_of(top)))
        })
        .ok_or_else(|| {
            Error::unsolved("the equations must give each highest derivative in exactly one way")
        })?;

    let points = problem.condition_points()?;
    let origin = points[0].clone();
    let conditions = problem.numerical_conditions(&form, &points)?;
    let time = Expr::dummy("t", Facts::REAL);
    let rates: Vec<Expr> = form
        .rates
        .iter()
        .map(|rate| rate.subs(x, &(&origin + &time)))
        .collect();

    let (at_rest, is_boundary_problem) = match &conditions {
        Conditions::Initial(start) => (resting_components(&form, start), false),
        Conditions::Boundary(boundary) => {
            let states = boundary.points.iter().flat_map(|(_, state)| state.clone());
            let unknowns: Vec<Expr> = states.chain(form.state.clone()).collect();
            let mut parts = form.rates.iter().chain(&boundary.residuals);
            if !parts.all(|part| is_linear(part, &unknowns)) {
                notes::warn("the boundary problem is not linear, so it may have other solutions");
            }
            (Vec::new(), true)
        }
    };

    Ok(NumericalSolution {
        flow: Arc::new(Flow::new(&time, &form.state, &rates, conditions)?),
        places: form.functions,
        problem,
        origin,
        at_rest,
        is_boundary_problem,
    })
}

fn is_linear(expr: &Expr, unknowns: &[Expr]) -> bool {
    let is_known = |part: Expr| unknowns.iter().all(|unknown| part.is_free_of(unknown));
    unknowns
        .iter()
        .all(|unknown| slope(expr, unknown).is_some_and(is_known))
}

/// The greatest set of components that start at zero, and have no rate while they all stay there.
fn resting_components(form: &FirstOrderForm, start: &[Expr]) -> Vec<usize> {
    let mut resting: Vec<usize> = (0..start.len()).filter(|&k| start[k].is_zero()).collect();
    loop {
        let zeros: Vec<_> = resting
            .iter()
            .map(|&k| (form.state[k].clone(), Expr::zero()))
            .collect();
        let count = resting.len();
        resting.retain(|&k| form.rates[k].subs_all(&zeros).is_zero());
        if resting.len() == count {
            return resting;
        }
    }
}

impl Problem {
    fn require_numbers(&self) -> Result<()> {
        let all = self.equations.iter().chain(&self.conditions);
        if let Some(parameter) = all.clone().flat_map(Expr::symbols).find(|s| *s != self.x) {
            return Err(Error::bad_argument(format!(
                "ndsolve needs a number for {parameter}"
            )));
        }
        if all
            .clone()
            .any(|part| part.contains(&Expr::i()) || part.has_infinity())
        {
            return Err(Error::bad_argument("ndsolve needs real and finite numbers"));
        }

        let order: usize = self.names.iter().map(|name| self.order_of(name)).sum();
        if order > MAX_STATE {
            return Err(Error::limit(format!(
                "the orders add up to {order}, and the limit is {MAX_STATE}"
            )));
        }
        if self.conditions.len() != order {
            return Err(Error::bad_argument(format!(
                "the equations need {order} conditions, such as y(0) = 1, but there are {}",
                self.conditions.len()
            )));
        }
        Ok(())
    }

    /// The points of the conditions, rising. There is at least one.
    fn condition_points(&self) -> Result<Vec<Expr>> {
        let mut points: Vec<Expr> = Vec::new();
        for condition in &self.conditions {
            condition.walk(&mut |node| points.extend(as_derivative(node).map(|d| d.2.clone())));
        }
        points.sort();
        points.dedup();
        if points.is_empty()
            || !points
                .iter()
                .all(|point| point.is_constant() && point.is_real())
        {
            return Err(Error::bad_argument(
                "each condition must be at a real number",
            ));
        }
        let all = points.clone();
        points.sort_by_cached_key(|point| {
            let is_below = |other: &&Expr| compare(other, point).is_some_and(|side| side.is_lt());
            all.iter().filter(is_below).count()
        });
        Ok(points)
    }

    fn numerical_conditions(&self, form: &FirstOrderForm, points: &[Expr]) -> Result<Conditions> {
        // The derivative that each component of the state is.
        let orders = |name| (0..self.order_of(name) as u32).map(move |order| (name, order));
        let components: Vec<(&str, u32)> = self.names.iter().flat_map(|n| orders(&n[..])).collect();
        let given = |(name, order): &(&str, u32)| self.given(name, *order, &points[0]);
        let known: Vec<Option<Expr>> = components.iter().map(given).collect();
        if let Some(start) = known.iter().cloned().collect() {
            return Ok(Conditions::Initial(start));
        }

        let mut residuals = self.conditions.clone();
        let mut states = Vec::new();
        for point in points {
            let symbols: Vec<Expr> = known
                .iter()
                .map(|_| Expr::dummy("y", Facts::REAL))
                .collect();
            let mut values = symbols.clone();
            for (value, known) in values
                .iter_mut()
                .zip(&known)
                .filter(|_| *point == points[0])
            {
                *value = known.clone().unwrap_or_else(|| value.clone());
            }

            // A condition may also be on a highest derivative, which the equations give.
            let mut at_point = paired(&form.state, &values);
            at_point.push((self.x.clone(), point.clone()));
            let value = &mut |node: &Expr| {
                let (name, order, _) = as_derivative(node).filter(|d| d.2 == point)?;
                let place = |order| components.iter().position(|known| *known == (name, order));
                match place(order) {
                    Some(place) => Some(values[place].clone()),
                    None => Some(form.rates[place(order.checked_sub(1)?)?].subs_all(&at_point)),
                }
            };
            residuals = residuals
                .iter()
                .map(|residual| residual.replace(value))
                .collect();
            states.push((point - &points[0], symbols));
        }

        residuals.retain(|residual| !residual.is_constant() || !vanishes(residual));
        let is_usable = |r: &Expr| !r.is_constant() && !r.any(&|n| as_derivative(n).is_some());
        let open = known.iter().filter(|value| value.is_none()).count();
        if residuals.len() != open || !residuals.iter().all(is_usable) {
            return Err(Error::bad_argument(
                "the conditions must be independent, and on the functions and their derivatives \
                 up to the order",
            ));
        }
        Ok(Conditions::Boundary(Boundary {
            known,
            points: states,
            residuals,
        }))
    }
}

impl NumericalSolution {
    /// The derivative of this order of the function `name`, at a number or as a formula.
    pub fn value(&self, name: &str, order: usize, at: &Expr) -> Result<Expr> {
        let Problem { x, names, .. } = &self.problem;
        let index = names.iter().position(|known| known == name);
        let index = index.ok_or_else(|| Error::bad_argument(format!("{name} has no equation")))?;
        let within_state = order.min(self.problem.order_of(name) - 1);
        let (component, beyond) = (self.places[index] + within_state, order - within_state);

        let all = self
            .problem
            .equations
            .iter()
            .chain(&self.problem.conditions);
        let equations: Vec<String> = all.map(Expr::identity).collect();
        let curve = Curve {
            flow: self.flow.clone(),
            component,
            origin: self.origin.clone(),
            text: format!(
                "[{}], {x}, {name}{}",
                equations.join(", "),
                "'".repeat(within_state)
            ),
        };
        let at = exact(at);
        if !at.is_constant() {
            return Ok(curve.applied(beyond, &at));
        }
        if !at.is_real() || at.has_infinity() {
            return Err(Error::bad_argument(format!(
                "{x} = {at} is not a real number"
            )));
        }

        let (number, estimate) = curve.at(beyond, &at).map_err(|stop| self.explain(stop))?;
        notes::checked(match (estimate.is_proved, self.is_boundary_problem) {
            (true, _) => "Taylor's method, with a proved enclosure of the error",
            (false, true) => "shooting, at two tolerances",
            (false, false) => "the solution was followed at two tolerances",
        });
        if let Some(given) = self.problem.given(name, order as u32, &at) {
            return Ok(approximate(&given, 0));
        }
        if self.at_rest.contains(&component) || estimate.value.is_zero() {
            return Ok(Expr::zero());
        }
        if !estimate.value.is_finite() {
            return Err(Error::undefined(format!(
                "this derivative has no value at {x} = {at}"
            )));
        }
        Ok(number)
    }

    fn explain(&self, stop: Stop) -> Error {
        let origin = axiom_numeric::enclose(&self.origin, 64);
        let origin = origin.map_or(f64::NAN, |value| value.re.middle().to_f64());
        // Rounding to ten digits hides that the steps end just short of the point.
        let place = |time: f64| {
            let is_zero = (origin + time).abs() < 1e-10 * time.abs();
            let rounded = format!("{:.9e}", if is_zero { 0.0 } else { origin + time });
            match rounded.parse().unwrap_or(f64::NAN) {
                huge if huge.abs() > 1e15 => format!("{} = {huge:e}", self.problem.x),
                value => format!("{} = {value}", self.problem.x),
            }
        };

        match stop {
            Stop::BlowUp(time) => {
                Error::undefined(format!("the solution blows up near {}", place(time)))
            }
            Stop::Singular(0.0) => Error::unsolved(format!(
                "the equation is singular at the start, {}",
                place(0.0)
            ))
            .with_hint("start just beside that point"),
            Stop::Singular(time) => Error::unsolved(format!(
                "the solution cannot be followed past {}, where the equation is singular",
                place(time)
            )),
            Stop::Sliding(time) => Error::unsolved(format!(
                "the solution is caught on a jump of the equation at {}",
                place(time)
            )),
            Stop::Overflow(time) => Error::limit(format!(
                "the numbers pass the limit of 1e250 near {}",
                place(time)
            )),
            Stop::Lost(time) => Error::limit(format!(
                "the solution is too sensitive to errors to be followed past {}",
                place(time)
            )),
            Stop::TooManySteps(time, limit) => Error::limit(format!(
                "the solution needs more than the limit of {limit} steps; it was followed to {}",
                place(time)
            )),
            Stop::NoStart => Error::unsolved(
                "no solution was found that the boundary conditions fix; there may be none, or many",
            ),
        }
    }
}
