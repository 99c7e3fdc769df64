//! Lagrange's method on every face of the feasible set, once an optimum is proved to exist.

use axiom_algebra::{Domain, Matrix, Over, decide, is_nonnegative, simplify};
use axiom_core::{
    Error, Expr, Facts, Func, Number, Result, budget, call, coefficients, expand, notes, pow,
};
use axiom_solve::solve_system;

use super::linear::{as_line, as_rows};
use super::simplex::{self, Outcome};
use super::{Extent, Optimum, difference, infeasible, is_relation, least};
use crate::formal::{all_zero, paired};
use crate::several::{CriticalKind, corner_loci, gradient, hessian, kind_of, stationary_points};

const MAX_INEQUALITIES: usize = 10;

/// Whether a polynomial tends to infinity in every direction: its form of highest degree is
/// positive definite.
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
pub(super) fn minimum(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Result<Optimum> {
    let (equations, inequalities): (Vec<&Expr>, Vec<&Expr>) = parts
        .iter()
        .partition(|part| is_relation(part, Func::Equal));
    let is_closed = inequalities
        .iter()
        .all(|part| is_relation(part, Func::LessOrEqual));
    let exists = is_closed && (is_coercive(f, variables) || is_bounded(parts, variables));
    let applies = is_smooth(f, variables)
        && parts.iter().all(|part| {
            part.children()
                .iter()
                .all(|side| is_smooth(side, variables))
        })
        && inequalities.len() <= MAX_INEQUALITIES
        && (exists || parts.is_empty() && is_convex(f, variables));
    if !applies {
        return Err(unproved());
    }

    // A face is a set of inequalities that hold with equality, as a bit mask.
    let faces = (0u32..1 << inequalities.len())
        .filter(|face| face.count_ones() as usize <= variables.len());
    let (feasible, mut candidates) = (call(Func::And, parts), Vec::new());
    let runs_through = |expr: &Expr| {
        let mut symbols = expr.symbols();
        symbols.retain(|symbol| {
            variables.contains(symbol) || !f.contains(symbol) && !feasible.contains(symbol)
        });
        symbols
    };
    let is_restricted = |family: &[Expr]| {
        family.iter().any(|part| {
            !runs_through(part).is_empty()
                && (!inequalities.is_empty() || !Domain::of(part).is_empty())
        })
    };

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
        let mut points = stationary_points(f, &active, &feasible, variables)?;
        points.extend(singular_points(&active, &feasible, variables)?);

        for point in points {
            let value = simplify(&f.subs_all(&paired(variables, &point)));
            // A whole family of stationary points counts only if something is left of it.
            let free: Vec<Expr> = point.iter().flat_map(runs_through).collect();
            if !runs_through(&value).is_empty()
                || is_restricted(&point)
                    && !has_feasible_member(&point, &free, &feasible, variables)
            {
                return Err(unproved());
            }
            candidates.push((value, point));
        }
    }

    notes::checked("an optimum exists, and the stationary points of every face were compared");
    let mut best =
        least(candidates)?.ok_or_else(|| if exists { infeasible() } else { unproved() })?;
    let is_multiplier = |symbol: &Expr| !variables.contains(symbol) && !symbol.is_integer();
    let shows_multiplier = best
        .points
        .iter()
        .flatten()
        .flat_map(runs_through)
        .any(|symbol| is_multiplier(&symbol));
    if shows_multiplier || best.points.iter().any(|point| is_restricted(point)) {
        best.extent = Extent::Wider;
    }
    Ok(best)
}

fn unproved() -> Error {
    Error::unsolved("could not prove that a global optimum exists")
        .with_hint("critical_points and lagrange list the stationary points")
}

fn is_smooth(expr: &Expr, variables: &[Expr]) -> bool {
    Domain::of(expr).is_empty() && corner_loci(expr, variables).is_empty()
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
    solve_system(&condition, variables, Over::Reals)
}

/// True only if some values of the `free` symbols are proved to give a real point that meets
/// `filter`.
fn has_feasible_member(family: &[Expr], free: &[Expr], filter: &Expr, variables: &[Expr]) -> bool {
    let mut domain = Domain::default();
    for coordinate in family {
        domain.add_all_of(coordinate);
    }
    let inside = filter.subs_all(&paired(variables, family));
    let condition = call(Func::And, domain.conditions().chain([&inside]));
    let holds_at = |value: i64| {
        let values: Vec<_> = free
            .iter()
            .map(|symbol| (symbol.clone(), value.into()))
            .collect();
        decide(&condition.subs_all(&values)) == Some(true)
    };

    [0, 1, -1].into_iter().any(holds_at)
        || match &condition.symbols()[..] {
            [only] if free.contains(only) && !only.is_integer() => {
                notes::quietly(|| axiom_solve::solve_real(&condition, only))
                    .is_ok_and(|set| !set.is_empty())
            }
            _ => false,
        }
}
