//! Global optimisation. Stationary points give the optimum only once it is proved that one exists.

mod line;
mod simplex;

use axiom_algebra::{Domain, Matrix, exact, is_nonnegative, simplify};
use axiom_core::{
    Error, Expr, Facts, Func, Number, Result, add, budget, call, coefficients, linear_coefficients,
    notes,
};
use axiom_solve::order;
use simplex::Outcome;

use crate::several::{CriticalKind, gradient, hessian, kind_of, stationary_points};

const MAX_INEQUALITIES: usize = 10;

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
    let mut best: Option<Optimum> = None;
    for (value, point) in candidates {
        match best
            .as_mut()
            .map(|best| order(&value, &best.value).map(|order| (order, best)))
            .transpose()?
        {
            Some((order, _)) if order.is_gt() => {}
            Some((order, best)) if order.is_eq() => best
                .points
                .extend((!best.points.contains(&point)).then_some(point)),
            _ => {
                best = Some(Optimum {
                    value,
                    points: vec![point],
                })
            }
        }
    }
    Ok(best)
}

fn gap(relation: &Expr) -> Expr {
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
    // Assumptions on the variables are constraints too.
    let plain: Vec<Expr> = variables
        .iter()
        .map(|variable| Expr::dummy(&variable.to_string(), Facts::REAL))
        .collect();
    let pairs: Vec<_> = variables
        .iter()
        .cloned()
        .zip(plain.iter().cloned())
        .collect();
    let assumed = notes::assumptions()
        .into_iter()
        .filter(|known| variables.iter().any(|variable| known.contains(variable)));
    let signs = variables.iter().filter(|v| v.is_nonnegative()).map(|v| {
        call(
            if v.is_positive() {
                Func::Less
            } else {
                Func::LessOrEqual
            },
            [&Expr::zero(), v],
        )
    });
    let upper = variables.iter().filter(|v| v.is_nonpositive()).map(|v| {
        call(
            if v.is_negative() {
                Func::Less
            } else {
                Func::LessOrEqual
            },
            [v, &Expr::zero()],
        )
    });
    let whole = call(
        Func::And,
        assumed
            .chain(signs)
            .chain(upper)
            .chain([constraint.clone()]),
    )
    .subs_all(&pairs);
    let parts: Vec<Expr> = match whole.as_bool() {
        Some(true) => Vec::new(),
        Some(false) => return Err(infeasible()),
        None if is_relation(&whole, Func::And) => whole.children().to_vec(),
        None => vec![whole],
    };
    let f = f.subs_all(&pairs);
    let optimum = linear_program(&f, &parts, &plain)
        .or_else(|| by_elimination(&f, &parts, &plain))
        .or_else(|| by_certificate(&f, &parts, &plain).map(Ok))
        .unwrap_or_else(|| by_multipliers(&f, &parts, &plain))?;
    let back: Vec<_> = pairs
        .into_iter()
        .map(|(variable, dummy)| (dummy, variable))
        .collect();
    Ok(Optimum {
        points: optimum
            .points
            .iter()
            .map(|point| point.iter().map(|part| part.subs_all(&back)).collect())
            .collect(),
        ..optimum
    })
}

/// The rational coefficients and then the constant.
fn as_line(expr: &Expr, variables: &[Expr]) -> Option<Vec<Number>> {
    let origin: Vec<_> = variables
        .iter()
        .map(|variable| (variable.clone(), Expr::zero()))
        .collect();
    variables
        .iter()
        .all(|variable| coefficients(expr, variable).is_some())
        .then_some(())?;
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
    let row = as_line(&gap(relation), variables)?;
    Some(if function == Func::Equal {
        vec![row.iter().map(|entry| -entry).collect(), row]
    } else {
        vec![row]
    })
}

fn linear_program(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Option<Result<Optimum>> {
    let rows = parts
        .iter()
        .map(|part| as_rows(part, variables))
        .collect::<Option<Vec<_>>>()?
        .concat();
    Some(
        match simplex::minimise(&as_line(f, variables)?[..variables.len()], &rows) {
            Outcome::Infeasible => Err(infeasible()),
            Outcome::Unbounded => Ok(Optimum {
                value: -Expr::infinity(),
                points: Vec::new(),
            }),
            Outcome::Optimal(point) => {
                let values: Vec<_> = variables
                    .iter()
                    .cloned()
                    .zip(point.into_iter().map(Expr::from))
                    .collect();
                if parts
                    .iter()
                    .any(|part| axiom_algebra::decide(&part.subs_all(&values)) != Some(true))
                {
                    return Some(Err(Error::unsolved(
                        "the best point lies on the edge of a strict inequality",
                    )
                    .with_hint("write <= and >=")));
                }
                notes::checked(
                    "the simplex method ended with no improving direction; other points may be as good",
                );
                Ok(Optimum {
                    value: f.subs_all(&values),
                    points: vec![values.into_iter().map(|(_, value)| value).collect()],
                })
            }
        },
    )
}

/// Solves an equation for a variable that it holds linearly, where the coefficient cannot vanish on it.
fn by_elimination(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Option<Result<Optimum>> {
    let pairs = parts
        .iter()
        .filter(|part| is_relation(part, Func::Equal))
        .flat_map(|part| (0..variables.len()).rev().map(move |place| (part, place)));
    { pairs }.find_map(|(equation, place)| {
        let (rest, slope) = linear_coefficients(&gap(equation), &variables[place])?;
        (slope.is_nonzero() || rest.is_nonzero()).then_some(())?;
        let (variable, value, mut others) = (&variables[place], -rest / &slope, variables.to_vec());
        others.remove(place);
        let kept = parts
            .iter()
            .filter(|part| *part != equation)
            .map(|part| part.subs(variable, &value));
        let guard = (!slope.is_nonzero()).then(|| call(Func::NotEqual, [slope, Expr::zero()]));
        let mut optimum = match minimize(
            &f.subs(variable, &value),
            &call(Func::And, guard.into_iter().chain(kept)),
            &others,
        ) {
            Err(error) if error.code == axiom_core::Code::Unsolved => return None,
            Err(error) => return Some(Err(error)),
            Ok(optimum) => optimum,
        };
        for point in &mut optimum.points {
            let own = simplify(
                &value.subs_all(
                    &others
                        .iter()
                        .cloned()
                        .zip(point.iter().cloned())
                        .collect::<Vec<_>>(),
                ),
            );
            point.insert(place, own);
        }
        Some(Ok(optimum))
    })
}

/// Points that are optimal on their face: where every square of a sum of squares vanishes, or where a sum of positive
/// monomials is stationary, since that is convex in the logarithms of the variables.
fn by_certificate(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Option<Optimum> {
    let filter = call(Func::And, parts);
    let varying: Vec<&Expr> = f
        .terms()
        .iter()
        .filter(|term| !term.is_constant())
        .collect();
    let all_vanish = || {
        let equations = varying
            .iter()
            .map(|term| call(Func::Equal, [*term, &Expr::zero()]))
            .chain([filter.clone()]);
        varying
            .iter()
            .all(|term| term.is_nonnegative())
            .then_some(())?;
        axiom_solve::solve_system(
            &call(Func::And, equations),
            variables,
            axiom_algebra::Over::Reals,
        )
        .ok()
    };
    let stationary = || {
        let is_power = |factor: &Expr| {
            let (base, exponent) = factor.base_and_exponent();
            factor.is_positive() && factor.is_constant()
                || variables.contains(base) && exponent.as_number().is_some()
        };
        let is_bounded_below =
            |variable: &Expr| parts.contains(&call(Func::Less, [&Expr::zero(), variable]));
        let is_posynomial = axiom_core::expand(f)
            .terms()
            .iter()
            .all(|term| term.factors().iter().all(is_power));
        (is_posynomial && variables.iter().all(is_bounded_below))
            .then(|| stationary_points(f, &[], &filter, variables).ok())?
    };
    let is_usable = |points: &Vec<Vec<Expr>>| {
        !points.is_empty() && points.concat().iter().all(Expr::is_constant)
    };
    let points = notes::quietly(|| {
        all_vanish()
            .filter(is_usable)
            .or_else(stationary)
            .filter(is_usable)
    })?;
    let values: Vec<_> = variables
        .iter()
        .cloned()
        .zip(points[0].iter().cloned())
        .collect();
    notes::checked("the form of the function shows that no point does better");
    Some(Optimum {
        value: simplify(&f.subs_all(&values)),
        points,
    })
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
    let Some(mut forms) =
        coefficients(&axiom_core::expand(&scaled), &t).filter(|forms| forms.len() > 2)
    else {
        return false;
    };
    let (degree, top) = (
        forms.len() as i64 - 1,
        forms.pop().expect("there are three or more"),
    );
    let has_pure_power = |variable: &Expr| {
        top.terms()
            .iter()
            .any(|term| (term / axiom_core::pow(variable, degree)).is_constant())
    };
    match degree {
        2 => {
            hessian(&top, variables).ok().as_ref().and_then(kind_of) == Some(CriticalKind::Minimum)
        }
        _ => top.terms().iter().all(Expr::is_nonnegative) && variables.iter().all(has_pure_power),
    }
}

fn is_bounded(parts: &[Expr], variables: &[Expr]) -> bool {
    let rows: Vec<Vec<Number>> = parts
        .iter()
        .filter_map(|part| as_rows(part, variables))
        .flatten()
        .collect();
    let bounds = |part: &Expr, own: &[Expr]| {
        is_coercive(&gap(part), own)
            || is_relation(part, Func::Equal) && is_coercive(&-gap(part), own)
    };
    let is_held = |place: usize| {
        let is_limited = |direction: i64| {
            let costs: Vec<Number> = (0..variables.len())
                .map(|other| (direction * i64::from(other == place)).into())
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
            .any(|part| part.contains(&variables[place]) && bounds(part, &own(part)))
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
    let unproved = || {
        Error::unsolved("could not prove that a global optimum exists")
            .with_hint("critical_points and lagrange list the stationary points")
    };
    let is_smooth = |expr: &Expr| {
        Domain::of(expr).is_empty()
            && !expr.calls(|function| {
                (Func::Surd..=Func::Arg).contains(&function) || function == Func::Piecewise
            })
            && !expr.any(&|node| {
                node.as_power()
                    .is_some_and(|(base, n)| !n.is_integer() && !base.is_positive())
            })
    };
    let is_closed = parts
        .iter()
        .all(|part| is_relation(part, Func::Equal) || is_relation(part, Func::LessOrEqual));
    let (equations, inequalities): (Vec<&Expr>, Vec<&Expr>) = parts
        .iter()
        .partition(|part| is_relation(part, Func::Equal));
    let exists = is_closed && (is_coercive(f, variables) || is_bounded(parts, variables));
    if !(is_smooth(f)
        && parts.iter().all(is_smooth)
        && inequalities.len() <= MAX_INEQUALITIES
        && (exists || parts.is_empty() && is_convex(f, variables)))
    {
        return Err(unproved());
    }
    let (filter, mut candidates) = (call(Func::And, parts), Vec::new());
    for face in
        (0u32..1 << inequalities.len()).filter(|face| face.count_ones() as usize <= variables.len())
    {
        budget::charge(100);
        let chosen = inequalities
            .iter()
            .enumerate()
            .filter(|(place, _)| face >> place & 1 == 1)
            .map(|(_, part)| part);
        let active: Vec<Expr> = equations
            .iter()
            .chain(chosen)
            .map(|part| gap(part))
            .collect();
        let mut points = notes::quietly(|| stationary_points(f, &active, &filter, variables))?;
        if active
            .iter()
            .any(|constraint| as_line(constraint, variables).is_none())
        {
            let normals = Matrix::new(
                active
                    .iter()
                    .map(|constraint| gradient(constraint, variables))
                    .collect::<Result<_>>()?,
            )?;
            let gram = normals.times(&normals.transpose())?.determinant()?;
            let singular = active
                .iter()
                .chain([&gram])
                .map(|expr| call(Func::Equal, [expr, &Expr::zero()]))
                .chain([filter.clone()]);
            points.extend(notes::quietly(|| {
                axiom_solve::solve_system(
                    &call(Func::And, singular),
                    variables,
                    axiom_algebra::Over::Reals,
                )
            })?);
        }
        for point in points {
            let value = simplify(
                &f.subs_all(
                    &variables
                        .iter()
                        .cloned()
                        .zip(point.iter().cloned())
                        .collect::<Vec<_>>(),
                ),
            );
            // A whole curve of stationary points counts only if nothing may cut it away.
            let is_curve = variables
                .iter()
                .any(|variable| add(point.iter().map(|part| part * part)).contains(variable));
            if is_curve
                && (!inequalities.is_empty() && !has_feasible_member(&point, &filter, variables)
                    || variables.iter().any(|v| value.contains(v)))
            {
                return Err(unproved());
            }
            candidates.push((value, point));
        }
    }
    notes::checked("an optimum exists, and the stationary points of every face were compared");
    least(candidates)?.ok_or_else(|| if exists { infeasible() } else { unproved() })
}

/// For a family with one free variable.
fn has_feasible_member(family: &[Expr], filter: &Expr, variables: &[Expr]) -> bool {
    let condition = filter.subs_all(
        &variables
            .iter()
            .cloned()
            .zip(family.iter().cloned())
            .collect::<Vec<_>>(),
    );
    match &condition.symbols()[..] {
        [free] => notes::quietly(|| axiom_solve::solve_real(&condition, free))
            .is_ok_and(|set| !set.is_empty()),
        _ => axiom_algebra::decide(&condition) == Some(true),
    }
}
