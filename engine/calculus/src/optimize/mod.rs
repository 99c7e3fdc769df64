//! Global optimisation. Stationary points give the optimum only once it is proved that one exists.

mod check;
mod global;
mod integers;
mod line;
mod linear;
mod multipliers;
mod multistart;
mod simplex;

use std::cmp::Ordering;

use axiom_algebra::{Domain, Over, decide, exact, sign, simplify};
use axiom_core::{
    Code, Condition, Error, Expr, Facts, Func, Number, Result, budget, call, expand,
    linear_coefficients, notes,
};
use axiom_numeric::Sampler;
use axiom_solve::{
    Problem, Solutions, assumed_of, conjuncts, family_index, has_complex_part, in_real_terms,
    order, solve_system,
};

use crate::formal::{all_zero, paired};
use crate::several::stationary_points;

pub use multistart::best_found;

/// The result of [`minimize`].
pub struct Optimum {
    /// The greatest lower bound, which may be `-inf`.
    pub value: Expr,
    /// Empty if the bound is not attained. A variable that is free stands for itself.
    pub points: Vec<Vec<Expr>>,
    /// Whether other points are as good.
    pub extent: Extent,
}

/// How the points of an [`Optimum`] relate to all those that have its value.
#[derive(Clone, Debug, PartialEq)]
pub enum Extent {
    /// There are no others.
    Listed,
    /// The others differ from them by multiples of this period.
    Periodic(Expr),
    /// There may be others, such as a whole interval.
    Wider,
}

impl Optimum {
    fn at(value: Expr, points: Vec<Vec<Expr>>) -> Self {
        Self {
            value,
            points,
            extent: Extent::Listed,
        }
    }

    fn approached(value: Expr) -> Self {
        Self::at(value, Vec::new())
    }

    /// Every point at which `f` has the optimal value and the `constraint` holds. The index of a
    /// family and the free variables are noted.
    pub fn all_points(&self, f: &Expr, constraint: &Expr, variables: &[Expr]) -> Solutions {
        let index = family_index(&[&[f.clone(), constraint.clone()], variables].concat());
        let mut points = self.points.clone();
        match &self.extent {
            Extent::Listed => {}
            Extent::Periodic(period) => {
                for coordinate in points.iter_mut().flatten() {
                    *coordinate = &*coordinate + period * &index;
                }
            }
            Extent::Wider => return level_set(f, &self.value, constraint, variables),
        }

        for symbol in points.iter().flatten().flat_map(Expr::symbols) {
            if variables.contains(&symbol) {
                notes::condition(Condition::Free(symbol));
            } else if !f.contains(&symbol) && !constraint.contains(&symbol) {
                notes::condition(Condition::Index(symbol));
            }
        }
        Solutions::Points(points)
    }
}

/// The feasible points where `f` has this value: solved if that can be done, or else as a
/// condition.
fn level_set(f: &Expr, value: &Expr, constraint: &Expr, variables: &[Expr]) -> Solutions {
    let condition = call(Func::And, [&call(Func::Equal, [f, value]), constraint]);
    let problem = Problem {
        condition: condition.clone(),
        domain: Domain::default(),
        unknowns: variables.to_vec(),
        over: Over::Reals,
    };
    let solved = || {
        budget::attempt(budget::EXPLICIT_SOLUTION, || problem.solve())
            .ok()?
            .ok()
    };
    if !problem.is_system()
        && let Some(solutions) = notes::tentatively(solved)
    {
        return solutions;
    }
    for variable in variables.iter().filter(|variable| variable.is_integer()) {
        notes::condition(Condition::Integer(variable.clone()));
    }
    let assumed = variables.iter().flat_map(assumed_of);
    Solutions::Region(call(Func::And, [condition].into_iter().chain(assumed)))
}

fn infeasible() -> Error {
    Error::undefined("no point meets the constraints")
}

fn depends_on_parameters() -> Error {
    Error::unsolved("the optimum depends on the signs of the parameters")
        .with_hint("give them with assume")
}

/// The least of the values, with every point that has it.
fn least(candidates: Vec<(Expr, Vec<Expr>)>) -> Result<Option<Optimum>> {
    let mut candidates = candidates.into_iter();
    let Some((value, point)) = candidates.next() else {
        return Ok(None);
    };
    let mut best = Optimum::at(value, vec![point]);

    for (value, point) in candidates {
        match order(&value, &best.value)? {
            Ordering::Less => best = Optimum::at(value, vec![point]),
            Ordering::Equal if !best.points.contains(&point) => best.points.push(point),
            _ => {}
        }
    }
    Ok(Some(best))
}

/// The left side of a relation less the right.
fn difference(relation: &Expr) -> Expr {
    &relation.children()[0] - &relation.children()[1]
}

fn is_relation(condition: &Expr, wanted: Func) -> bool {
    condition
        .as_call()
        .is_some_and(|(function, _)| function == wanted)
}

/// The global minimum of `f` where the `constraint` holds.
pub fn minimize(f: &Expr, constraint: &Expr, variables: &[Expr]) -> Result<Optimum> {
    // Assumptions on the variables are constraints too, so they move to variables that have none.
    let plain: Vec<Expr> = variables
        .iter()
        .map(|variable| Expr::dummy(&variable.to_string(), Facts::REAL))
        .collect();
    let pairs = paired(variables, &plain);
    let conditions = variables
        .iter()
        .flat_map(assumed_constraints)
        .chain([exact(constraint)]);
    let mut feasible = call(Func::And, conditions);
    let are_whole: Vec<bool> = variables.iter().map(Expr::is_integer).collect();
    let is_whole = are_whole.contains(&true);
    if is_whole && variables.len() > 1 {
        feasible = integers::with_closed_bounds(&feasible);
    }
    let feasible = feasible.subs_all(&pairs);
    let f = in_real_terms(&exact(f).subs_all(&pairs));
    let alternates = |node: &Expr| {
        node.as_power()
            .is_some_and(|(base, n)| !n.is_constant() && sign(base) == Some(Ordering::Less))
    };
    if has_complex_part(&f) || f.any(&alternates) {
        return Err(Error::unsolved(
            "the function is not real on whole intervals, so its optimum is not found this way",
        ));
    }
    let mut parameters = [f.symbols(), feasible.symbols()].concat();
    parameters.retain(|symbol| !plain.contains(symbol));
    parameters.sort();
    parameters.dedup();

    let run = || match plain.len() {
        2.. if is_whole && !parameters.is_empty() => Err(Error::unsolved(
            "an integer program must have no parameters",
        )),
        2.. if is_whole => integers::minimum(&f, &feasible, &plain, &are_whole),
        _ => search(&f, &feasible, &plain, is_whole),
    };
    let (found, when, checks) = notes::quietly(|| notes::isolated(run));
    let mut optimum = match found {
        // The candidates may have been lost for special values of the parameters.
        Err(error)
            if error.code == Code::Undefined && !parameters.is_empty() && !when.is_empty() =>
        {
            return Err(depends_on_parameters());
        }
        found => found?,
    };
    let sample = note_parameters(when, &parameters)?;
    for check in checks {
        notes::checked(check);
    }
    check::Trial {
        f: &f,
        feasible: &feasible,
        variables: &plain,
        parameters: sample,
        is_whole,
    }
    .confirm(&optimum)?;

    let back = paired(&plain, variables);
    for coordinate in optimum.points.iter_mut().flatten() {
        *coordinate = coordinate.subs_all(&back);
    }
    Ok(optimum)
}

/// Chooses the method. `is_whole` restricts a lone variable to the integers.
fn search(f: &Expr, feasible: &Expr, variables: &[Expr], is_whole: bool) -> Result<Optimum> {
    let mut outcome = Err(infeasible());
    notes::tentatively(|| {
        outcome = by_stationary_points(f, feasible, variables, is_whole);
        let is_open = outcome
            .as_ref()
            .is_err_and(|error| error.code == Code::Unsolved);
        (!is_open).then_some(())
    });
    match outcome {
        Err(error) if error.code == Code::Unsolved && !is_whole => {
            global::by_convexity(f, conjuncts(feasible), variables)
                .map(Ok)
                .or_else(|| global::by_cells(f, feasible, variables))
                .unwrap_or(Err(error))
        }
        other => other,
    }
}

/// The methods that also list all the best points.
fn by_stationary_points(
    f: &Expr,
    feasible: &Expr,
    variables: &[Expr],
    is_whole: bool,
) -> Result<Optimum> {
    if let [x] = variables {
        return line::minimum(f, feasible, x, is_whole);
    }
    let parts = match feasible.as_bool() {
        Some(true) => &[],
        Some(false) => return Err(infeasible()),
        None => conjuncts(feasible),
    };
    linear::minimum(f, parts, variables)
        .or_else(|| by_elimination(f, parts, variables))
        .or_else(|| by_certificate(f, parts, variables).map(Ok))
        .or_else(|| on_the_closure(f, parts, variables))
        .unwrap_or_else(|| multipliers::minimum(f, parts, variables))
}

/// Relaxes the strict inequalities. The best points of the larger set are still best, if they are
/// in the smaller one.
fn on_the_closure(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Option<Result<Optimum>> {
    let (strict, others): (Vec<&Expr>, Vec<&Expr>) =
        parts.iter().partition(|part| is_relation(part, Func::Less));
    if strict.is_empty() {
        return None;
    }
    let relaxed = strict
        .iter()
        .map(|part| call(Func::LessOrEqual, part.children()));
    let relaxed: Vec<Expr> = relaxed.chain(others.into_iter().cloned()).collect();
    let mut optimum = match multipliers::minimum(f, &relaxed, variables) {
        Ok(optimum) => optimum,
        failure => return Some(failure),
    };

    let (inside, mut kept) = (call(Func::And, strict), Vec::new());
    for point in optimum.points {
        if decide(&inside.subs_all(&paired(variables, &point)))? {
            kept.push(point);
        }
    }
    optimum.points = kept;
    (!optimum.points.is_empty()).then_some(Ok(optimum))
}

/// What is assumed of a variable. A sign that excludes zero is one strict inequality.
fn assumed_constraints(variable: &Expr) -> Vec<Expr> {
    let mut constraints = notes::assumptions();
    constraints.retain(|known| known.contains(variable));
    if variable.is_positive() {
        constraints.push(variable.positive());
    } else if variable.is_negative() {
        constraints.push(call(Func::Less, [variable, &Expr::zero()]));
    } else {
        return assumed_of(variable);
    }
    constraints
}

/// Notes all that the candidates need of the parameters, and returns values of those that meet it.
/// Candidates that never exist together would have been compared in vain.
fn note_parameters(when: Vec<Condition>, parameters: &[Expr]) -> Result<Vec<(Expr, Number)>> {
    if parameters.is_empty() {
        return Ok(Vec::new());
    }
    let mut needs = Vec::new();
    for condition in when {
        let condition = condition.at(&paired(parameters, parameters));
        match condition.predicate() {
            Some(need)
                if need
                    .symbols()
                    .iter()
                    .all(|symbol| parameters.contains(symbol)) =>
            {
                needs.push(need.clone())
            }
            None if parameters
                .iter()
                .any(|parameter| condition.restricts(parameter)) =>
            {
                notes::condition(condition)
            }
            _ => {}
        }
    }

    let is_allowed = |point: &Vec<(Expr, Number)>| {
        let values: Vec<_> = point
            .iter()
            .map(|(symbol, value)| (symbol.clone(), value.into()))
            .collect();
        needs
            .iter()
            .all(|need| decide(&need.subs_all(&values)) == Some(true))
    };
    let sample = Sampler::new(parameters.to_vec()).take(64).find(is_allowed);
    if sample.is_none() && !needs.is_empty() {
        return Err(depends_on_parameters());
    }
    for need in needs {
        notes::condition(need);
    }
    Ok(sample.unwrap_or_default())
}

/// Solves an equation for a variable that it holds linearly, where the coefficient cannot vanish on
/// it.
fn by_elimination(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Option<Result<Optimum>> {
    let eliminate = |equation: &Expr, index: usize| {
        let variable = &variables[index];
        let (rest, slope) = linear_coefficients(&difference(equation), variable)?;
        if !slope.is_nonzero() && !rest.is_nonzero() {
            return None;
        }
        let value = -rest / &slope;
        let mut others = variables.to_vec();
        others.remove(index);

        let guard = (!slope.is_nonzero()).then(|| call(Func::NotEqual, [&slope, &Expr::zero()]));
        let kept = parts
            .iter()
            .filter(|part| *part != equation)
            .map(|part| part.subs(variable, &value));
        let constraint = call(Func::And, guard.into_iter().chain(kept));
        let mut optimum = match minimize(&f.subs(variable, &value), &constraint, &others) {
            Err(error) if error.code == Code::Unsolved => return None,
            Err(error) => return Some(Err(error)),
            Ok(optimum) => optimum,
        };
        let is_family = |point: &Vec<Expr>| {
            point
                .iter()
                .any(|part| others.iter().any(|other| part.contains(other)))
        };
        if optimum.extent != Extent::Listed
            || !slope.is_constant() && optimum.points.iter().any(is_family)
        {
            optimum.extent = Extent::Wider;
        }
        for point in &mut optimum.points {
            point.insert(index, simplify(&value.subs_all(&paired(&others, point))));
        }
        Some(Ok(optimum))
    };

    let mut equations = parts.iter().filter(|part| is_relation(part, Func::Equal));
    equations.find_map(|equation| {
        (0..variables.len())
            .rev()
            .find_map(|index| eliminate(equation, index))
    })
}

/// Points that the form of `f` shows to be optimal: where every square of a sum of squares
/// vanishes, or where a posynomial is stationary, since that is convex in the logarithms of the
/// variables.
fn by_certificate(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Option<Optimum> {
    let feasible = call(Func::And, parts);
    let where_terms_vanish = || {
        let varying = || f.terms().iter().filter(|term| !term.is_constant());
        if !varying().all(Expr::is_nonnegative) {
            return None;
        }
        let condition = call(Func::And, [all_zero(varying().cloned()), feasible.clone()]);
        solve_system(&condition, variables, Over::Reals).ok()
    };
    let where_stationary = || {
        let is_positive = |variable: &Expr| parts.contains(&variable.positive());
        if !is_posynomial(f, variables) || !variables.iter().all(is_positive) {
            return None;
        }
        stationary_points(f, &[], &feasible, variables).ok()
    };

    let is_usable = |points: &Vec<Vec<Expr>>| {
        !points.is_empty() && points.iter().flatten().all(Expr::is_constant)
    };
    let points = notes::tentatively(|| where_terms_vanish().filter(is_usable))
        .or_else(|| notes::tentatively(|| where_stationary().filter(is_usable)))?;
    notes::checked("the form of the function shows that no point does better");
    let value = simplify(&f.subs_all(&paired(variables, &points[0])));
    Some(Optimum::at(value, points))
}

/// Whether `f` is a sum of positive multiples of products of powers of the variables.
fn is_posynomial(f: &Expr, variables: &[Expr]) -> bool {
    let is_allowed = |factor: &Expr| {
        let (base, exponent) = factor.base_and_exponent();
        factor.is_positive() && factor.is_constant()
            || variables.contains(base) && exponent.as_number().is_some()
    };
    expand(f)
        .terms()
        .iter()
        .flat_map(Expr::factors)
        .all(is_allowed)
}
