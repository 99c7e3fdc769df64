//! Global optimisation. Stationary points give the optimum only once it is proved that one exists.

mod line;
mod simplex;

use std::cmp::Ordering;

use axiom_algebra::{Domain, Matrix, Over, decide, exact, is_nonnegative, simplify};
use axiom_core::{
    Code, Error, Expr, Facts, Func, Number, Result, add, budget, call, coefficients, expand,
    linear_coefficients, notes, pow,
};
use axiom_solve::{order, solve_system};

use crate::formal::{all_zero, paired};
use crate::several::{CriticalKind, gradient, hessian, kind_of, stationary_points};
use simplex::Outcome;

const MAX_INEQUALITIES: usize = 10;

/// The result of [`minimize`].
pub struct Optimum {
    /// The greatest lower bound, which may be `-inf`.
    pub value: Expr,
    /// Empty if the bound is not attained.
    pub points: Vec<Vec<Expr>>,
}

fn infeasible() -> Error {
    Error::undefined("no point meets the constraints")
}

/// The least of the values, with every point that has it.
fn least(candidates: Vec<(Expr, Vec<Expr>)>) -> Result<Option<Optimum>> {
    let mut candidates = candidates.into_iter();
    let Some((value, point)) = candidates.next() else {
        return Ok(None);
    };
    let mut best = Optimum {
        value,
        points: vec![point],
    };

    for (value, point) in candidates {
        match order(&value, &best.value)? {
            Ordering::Less => {
                best = Optimum {
                    value,
                    points: vec![point],
                }
            }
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
    let (f, constraint) = (&exact(f), &exact(constraint));
    if variables.iter().any(Expr::is_integer) {
        return Err(Error::unsolved("the variables must be real")
            .with_hint("over integers, search a finite range: min([f for n in a..b if …])"));
    }
    if let [x] = variables {
        let optimum = line::minimum(f, constraint, x)?;
        notes::checked(
            "the values at all critical points and the limits at all open ends were compared",
        );
        return Ok(optimum);
    }

    // Assumptions on the variables are constraints too, so they move to variables that have none.
    let plain: Vec<Expr> = variables
        .iter()
        .map(|variable| Expr::dummy(&variable.to_string(), Facts::REAL))
        .collect();
    let pairs = paired(variables, &plain);
    let mut conditions = assumed_constraints(variables);
    conditions.push(constraint.clone());
    let whole = call(Func::And, conditions).subs_all(&pairs);
    let parts: Vec<Expr> = match whole.as_bool() {
        Some(true) => Vec::new(),
        Some(false) => return Err(infeasible()),
        None if is_relation(&whole, Func::And) => whole.children().to_vec(),
        None => vec![whole],
    };

    let f = f.subs_all(&pairs);
    let mut optimum = linear_program(&f, &parts, &plain)
        .or_else(|| by_elimination(&f, &parts, &plain))
        .or_else(|| by_certificate(&f, &parts, &plain).map(Ok))
        .unwrap_or_else(|| by_multipliers(&f, &parts, &plain))?;
    let back = paired(&plain, variables);
    for coordinate in optimum.points.iter_mut().flatten() {
        *coordinate = coordinate.subs_all(&back);
    }
    Ok(optimum)
}

fn assumed_constraints(variables: &[Expr]) -> Vec<Expr> {
    let mut constraints = notes::assumptions();
    constraints.retain(|known| variables.iter().any(|variable| known.contains(variable)));

    let zero = Expr::zero();
    let less = |is_strict: bool| {
        if is_strict {
            Func::Less
        } else {
            Func::LessOrEqual
        }
    };
    for variable in variables
        .iter()
        .filter(|variable| variable.is_nonnegative())
    {
        constraints.push(call(less(variable.is_positive()), [&zero, variable]));
    }

    for variable in variables
        .iter()
        .filter(|variable| variable.is_nonpositive())
    {
        constraints.push(call(less(variable.is_negative()), [variable, &zero]));
    }
    constraints
}

/// The rational coefficients and then the constant.
fn as_line(expr: &Expr, variables: &[Expr]) -> Option<Vec<Number>> {
    let origin: Vec<_> = variables
        .iter()
        .map(|variable| (variable.clone(), Expr::zero()))
        .collect();
    if !variables
        .iter()
        .all(|variable| coefficients(expr, variable).is_some())
    {
        return None;
    }
    gradient(expr, variables)
        .ok()?
        .iter()
        .chain([&expr.subs_all(&origin)])
        .map(|entry| entry.as_number().cloned())
        .collect()
}

/// Rows for the closure of a linear constraint.
fn as_rows(relation: &Expr, variables: &[Expr]) -> Option<Vec<Vec<Number>>> {
    let (function, _) = relation
        .as_call()
        .filter(|(function, _)| function.is_relation() && *function != Func::NotEqual)?;
    let row = as_line(&difference(relation), variables)?;
    Some(if function == Func::Equal {
        vec![row.iter().map(|entry| -entry).collect(), row]
    } else {
        vec![row]
    })
}

/// `None` unless the function and all the constraints are linear, with rational coefficients.
fn linear_program(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Option<Result<Optimum>> {
    let rows = parts
        .iter()
        .map(|part| as_rows(part, variables))
        .collect::<Option<Vec<_>>>()?;
    let costs = as_line(f, variables)?;
    let point: Vec<Expr> = match simplex::minimise(&costs[..variables.len()], &rows.concat()) {
        Outcome::Infeasible => return Some(Err(infeasible())),
        Outcome::Unbounded => {
            return Some(Ok(Optimum {
                value: -Expr::infinity(),
                points: Vec::new(),
            }));
        }
        Outcome::Optimal(point) => point.into_iter().map(Expr::from).collect(),
    };

    let values = paired(variables, &point);
    if parts
        .iter()
        .any(|part| decide(&part.subs_all(&values)) != Some(true))
    {
        let error = Error::unsolved("the best point lies on the edge of a strict inequality");
        return Some(Err(error.with_hint("write <= and >=")));
    }
    notes::checked(
        "the simplex method ended with no improving direction; other points may be as good",
    );
    Some(Ok(Optimum {
        value: f.subs_all(&values),
        points: vec![point],
    }))
}

/// Solves an equation for a variable that it holds linearly, where the coefficient cannot vanish on it.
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

        let guard = (!slope.is_nonzero()).then(|| call(Func::NotEqual, [slope, Expr::zero()]));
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

/// Points that the form of `f` shows to be optimal: where every square of a sum of squares vanishes,
/// or where a posynomial is stationary, since that is convex in the logarithms of the variables.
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
        let is_positive =
            |variable: &Expr| parts.contains(&call(Func::Less, [&Expr::zero(), variable]));
        if !is_posynomial(f, variables) || !variables.iter().all(is_positive) {
            return None;
        }
        stationary_points(f, &[], &feasible, variables).ok()
    };

    let is_usable = |points: &Vec<Vec<Expr>>| {
        !points.is_empty() && points.iter().flatten().all(Expr::is_constant)
    };
    let points = notes::quietly(|| {
        where_terms_vanish()
            .filter(is_usable)
            .or_else(where_stationary)
            .filter(is_usable)
    })?;
    notes::checked("the form of the function shows that no point does better");
    let value = simplify(&f.subs_all(&paired(variables, &points[0])));
    Some(Optimum { value, points })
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

/// Whether a polynomial tends to infinity in every direction: its form of highest degree is positive definite.
fn is_coercive(f: &Expr, variables: &[Expr]) -> bool {
    let t = Expr::dummy("t", Facts::POSITIVE);
    let scaled = f.subs_all(
        &variables
            .iter()
            .map(|variable| (variable.clone(), variable * &t))
            .collect::<Vec<_>>(),
    );
    let Some(mut forms) = coefficients(&expand(&scaled), &t).filter(|forms| forms.len() > 2) else {
        return false;
    };
    let (degree, top) = (
        forms.len() as i64 - 1,
        forms.pop().expect("there are three or more"),
    );
    let has_pure_power = |variable: &Expr| {
        top.terms()
            .iter()
            .any(|term| (term / pow(variable, degree)).is_constant())
    };

    match degree {
        2 => {
            hessian(&top, variables).ok().as_ref().and_then(kind_of) == Some(CriticalKind::Minimum)
        }
        _ => top.terms().iter().all(Expr::is_nonnegative) && variables.iter().all(has_pure_power),
    }
}

/// True only if the constraints are proved to keep every variable bounded.
fn is_bounded(parts: &[Expr], variables: &[Expr]) -> bool {
    let rows: Vec<Vec<Number>> = parts
        .iter()
        .filter_map(|part| as_rows(part, variables))
        .flatten()
        .collect();
    let bounds = |part: &Expr, own: &[Expr]| {
        is_coercive(&difference(part), own)
            || is_relation(part, Func::Equal) && is_coercive(&-difference(part), own)
    };

    let is_held = |index: usize| {
        let is_limited = |direction: i64| {
            let costs: Vec<Number> = (0..variables.len())
                .map(|other| (direction * i64::from(other == index)).into())
                .collect();
            !matches!(simplex::minimise(&costs, &rows), Outcome::Unbounded)
        };
        let own = |part: &Expr| {
            variables
                .iter()
                .filter(|variable| part.contains(variable))
                .cloned()
                .collect::<Vec<_>>()
        };
        parts
            .iter()
            .any(|part| part.contains(&variables[index]) && bounds(part, &own(part)))
            || is_limited(1) && is_limited(-1)
    };
    (0..variables.len()).all(is_held)
}

/// Whether all the principal minors of the Hessian are proved not negative.
fn is_convex(f: &Expr, variables: &[Expr]) -> bool {
    let sums = hessian(f, variables)
        .and_then(|matrix| notes::quietly(|| matrix.map(|entry| -entry).characteristic()));
    sums.is_ok_and(|sums| sums.iter().all(|sum| is_nonnegative(&simplify(sum))))
}

/// Compares the stationary points on every face, and the points where a face is not smooth.
fn by_multipliers(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Result<Optimum> {
    let (equations, inequalities): (Vec<&Expr>, Vec<&Expr>) = parts
        .iter()
        .partition(|part| is_relation(part, Func::Equal));
    let is_closed = inequalities
        .iter()
        .all(|part| is_relation(part, Func::LessOrEqual));
    let exists = is_closed && (is_coercive(f, variables) || is_bounded(parts, variables));
    let applies = is_smooth(f)
        && parts.iter().all(is_smooth)
        && inequalities.len() <= MAX_INEQUALITIES
        && (exists || parts.is_empty() && is_convex(f, variables));
    if !applies {
        return Err(unproved());
    }

    // A face is a set of inequalities that hold with equality, as a bit mask.
    let faces = (0u32..1 << inequalities.len())
        .filter(|face| face.count_ones() as usize <= variables.len());
    let (feasible, mut candidates) = (call(Func::And, parts), Vec::new());
    for face in faces {
        budget::charge(100);
        let tight = (0..inequalities.len())
            .filter(|bit| face >> bit & 1 == 1)
            .map(|bit| inequalities[bit]);
        let active: Vec<Expr> = equations
            .iter()
            .copied()
            .chain(tight)
            .map(difference)
            .collect();
        let mut points = notes::quietly(|| stationary_points(f, &active, &feasible, variables))?;
        points.extend(singular_points(&active, &feasible, variables)?);

        for point in points {
            let value = simplify(&f.subs_all(&paired(variables, &point)));
            // A whole curve of stationary points counts only if nothing may cut it away.
            let varies = |expr: &Expr| variables.iter().any(|variable| expr.contains(variable));
            let is_curve = varies(&add(point.iter().map(|part| part * part)));
            let may_be_cut =
                || !inequalities.is_empty() && !has_feasible_member(&point, &feasible, variables);
            if is_curve && (may_be_cut() || varies(&value)) {
                return Err(unproved());
            }
            candidates.push((value, point));
        }
    }

    notes::checked("an optimum exists, and the stationary points of every face were compared");
    least(candidates)?.ok_or_else(|| if exists { infeasible() } else { unproved() })
}

fn unproved() -> Error {
    Error::unsolved("could not prove that a global optimum exists")
        .with_hint("critical_points and lagrange list the stationary points")
}

fn is_smooth(expr: &Expr) -> bool {
    let has_corners =
        |function| (Func::Surd..=Func::Arg).contains(&function) || function == Func::Piecewise;
    let may_branch = |node: &Expr| {
        node.as_power()
            .is_some_and(|(base, n)| !n.is_integer() && !base.is_positive())
    };
    Domain::of(expr).is_empty() && !expr.calls(has_corners) && !expr.any(&may_branch)
}

/// The feasible points where the gradients of the `active` constraints are dependent. Lagrange's
/// condition need not hold there.
fn singular_points(active: &[Expr], feasible: &Expr, variables: &[Expr]) -> Result<Vec<Vec<Expr>>> {
    if active
        .iter()
        .all(|constraint| as_line(constraint, variables).is_some())
    {
        return Ok(Vec::new());
    }
    let gradients = active
        .iter()
        .map(|constraint| gradient(constraint, variables));
    let normals = Matrix::new(gradients.collect::<Result<_>>()?)?;
    let gram = normals.times(&normals.transpose())?.determinant()?;
    let condition = call(
        Func::And,
        [
            all_zero(active.iter().cloned().chain([gram])),
            feasible.clone(),
        ],
    );
    notes::quietly(|| solve_system(&condition, variables, Over::Reals))
}

/// True only if some member of the family is proved to meet `filter`.
fn has_feasible_member(family: &[Expr], filter: &Expr, variables: &[Expr]) -> bool {
    let condition = filter.subs_all(&paired(variables, family));
    match &condition.symbols()[..] {
        [free] => notes::quietly(|| axiom_solve::solve_real(&condition, free))
            .is_ok_and(|set| !set.is_empty()),
        _ => decide(&condition) == Some(true),
    }
}
