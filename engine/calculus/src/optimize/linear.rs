//! Linear programs: strict inequalities, and whether the best point is the only one.
//!
//! The simplex method works on the closure of the feasible set. That has the same infimum, unless
//! the set itself is empty, as `y < 0 and y > 0` is.

use axiom_core::{Expr, Func, Number, Result, coefficients, notes};
use axiom_poly::row_reduce;

use super::simplex::{self, Outcome};
use super::{Extent, Optimum, difference, infeasible, is_relation};
use crate::formal::paired;
use crate::several::gradient;

/// The rational coefficients and then the constant.
pub(super) fn as_line(expr: &Expr, variables: &[Expr]) -> Option<Vec<Number>> {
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
pub(super) fn as_rows(relation: &Expr, variables: &[Expr]) -> Option<Vec<Vec<Number>>> {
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

/// The value of a row at a point.
fn value_at(row: &[Number], point: &[Number]) -> Number {
    let terms = row.iter().zip(point);
    terms.fold(row[point.len()].clone(), |sum, (a, b)| sum + a * b)
}

/// A point that meets the `rows`, and the `strict` ones strictly. It makes their least slack large.
fn strictly_feasible(
    count: usize,
    rows: &[Vec<Number>],
    strict: &[Vec<Number>],
) -> Option<Vec<Number>> {
    let with_slack =
        |row: &Vec<Number>, weight: i64| [&row[..count], &[weight.into()], &row[count..]].concat();
    let zeros = vec![Number::ZERO; count];
    let mut extended = vec![[&zeros[..], &[Number::ONE, Number::MINUS_ONE]].concat()];
    extended.extend(rows.iter().map(|row| with_slack(row, 0)));
    extended.extend(strict.iter().map(|row| with_slack(row, 1)));

    let costs = [&zeros[..], &[Number::MINUS_ONE]].concat();
    let Outcome::Optimal(mut point) = simplex::minimise(&costs, &extended) else {
        return None;
    };
    point.pop()?.is_positive().then_some(point)
}

/// Whether no other point meets the rows: those that are tight at this one fix it, and none of them
/// can be given slack.
fn is_only_point(point: &[Number], rows: &[Vec<Number>]) -> bool {
    let count = point.len();
    let tight: Vec<Vec<Number>> = rows
        .iter()
        .filter(|row| value_at(row, point).is_zero())
        .cloned()
        .collect();
    let total: Vec<Number> = (0..=count)
        .map(|column| {
            tight
                .iter()
                .fold(Number::ZERO, |sum, row| sum + &row[column])
        })
        .collect();
    row_reduce(&mut tight.clone(), count).len() == count
        && matches!(simplex::minimise(&total[..count], &tight), Outcome::Optimal(other) if value_at(&total, &other).is_zero())
}

/// `None` unless the function and all the constraints are linear, with rational coefficients.
pub(super) fn minimum(f: &Expr, parts: &[Expr], variables: &[Expr]) -> Option<Result<Optimum>> {
    let (count, mut costs) = (variables.len(), as_line(f, variables)?);
    let (mut rows, mut strict) = (Vec::new(), Vec::new());
    for part in parts {
        let own = as_rows(part, variables)?;
        if is_relation(part, Func::Less) {
            strict.extend(own.clone());
        }
        rows.extend(own);
    }
    if !strict.is_empty() && strictly_feasible(count, &rows, &strict).is_none() {
        return Some(Err(infeasible()));
    }

    let mut point = match simplex::minimise(&costs[..count], &rows) {
        Outcome::Infeasible => return Some(Err(infeasible())),
        Outcome::Unbounded => return Some(Ok(Optimum::approached(-Expr::infinity()))),
        Outcome::Optimal(point) => point,
    };
    notes::checked("the simplex method ended with no improving direction");
    let as_exprs = |point: &[Number]| point.iter().map(Expr::from).collect::<Vec<_>>();
    let value = f.subs_all(&paired(variables, &as_exprs(&point)));

    // One more row leaves only the optimal face.
    costs[count] = &costs[count] - value_at(&costs, &point);
    rows.push(costs);
    if !strict.is_empty() {
        let Some(inside) = strictly_feasible(count, &rows, &strict) else {
            return Some(Ok(Optimum::approached(value)));
        };
        point = inside;
    }
    let extent = if is_only_point(&point, &rows) {
        Extent::Listed
    } else {
        Extent::Wider
    };
    Some(Ok(Optimum {
        value,
        points: vec![as_exprs(&point)],
        extent,
    }))
}
