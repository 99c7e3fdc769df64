//! Writes a polynomial as a sum of squares.
//!
//! `p` is a sum of squares just if `p = z^T*G*z` for a positive semidefinite matrix `G`, where `z`
//! lists the monomials of up to half its degree. Each square is zero where `p` is, so `z` is first
//! cut down to the polynomials that vanish at the small zeros of `p`. The matrices that give `p`
//! form an affine space with exact coordinates. Doubles find a point of it inside the cone, by
//! projecting on each in turn; the point is rounded, and an exact `L*D*L^T` gives the squares.
//!
//! For `a^2 + b^2 + c^2 - a*b - b*c - c*a` they are `(2*a - b - c)^2/4 + 3*(b - c)^2/4`.
//!
//! Source: Peyrl and Parrilo, Theoretical Computer Science 409, 2008.

use std::collections::{BTreeMap, BTreeSet};

use axiom_core::{Number, budget};
use axiom_poly::{LinearSolution, MPoly, Monomial, solve_linear};
use nalgebra::{DMatrix, DVector};

use super::orthant::largest_strict;
use super::system::System;
use crate::record::Step;

const MOST_MONOMIALS: usize = 36;
const LARGEST_MATRIX: usize = 16;
const MOST_POINTS: usize = 729;
const PROJECTIONS: usize = 60;

/// Weights that are positive, each with the polynomial whose square it multiplies.
type Squares = Vec<(Number, MPoly)>;

/// Refutes the largest strict inequality, whatever the values of the variables.
pub(super) fn by_squares(system: &System) -> Option<Step> {
    let goal = -largest_strict(system)?;
    let squares = find(&goal)?;
    is_certificate(&squares, &goal).then_some(Step::Squares(goal, squares))
}

/// Multiplies the squares out, with no part of the search.
fn is_certificate(squares: &Squares, goal: &MPoly) -> bool {
    let unit = (squares.iter()).fold(Number::ONE, |unit, (weight, _)| unit.gcd(weight));
    let scaled = squares
        .iter()
        .map(|(weight, base)| base.pow(2).scale(&(weight / &unit)));
    squares.iter().all(|(weight, _)| weight.is_positive())
        && scaled.fold(MPoly::zero(), |sum, next| sum + next) == goal.scale(&unit.recip())
}

fn find(goal: &MPoly) -> Option<Squares> {
    let basis = vanishing_basis(goal, &half_monomials(goal)?)?;
    if basis.is_empty() || basis.len() > LARGEST_MATRIX {
        return None;
    }
    let space = gram_matrices(goal, &basis)?;
    let decomposed = |coordinates: &[Number]| {
        let mut entries = space.particular.clone();
        for (coordinate, direction) in coordinates.iter().zip(&space.kernel) {
            for (entry, step) in entries.iter_mut().zip(direction) {
                *entry = &*entry + coordinate * step;
            }
        }
        decompose(&entries, &basis)
    };
    if space.kernel.is_empty() {
        return decomposed(&[]);
    }

    let inside = interior_point(&space, basis.len())?;
    [2, 12, 120, 5040].into_iter().find_map(|grid| {
        let rounded = |x: &f64| Number::ratio((x * grid as f64).round() as i64, grid);
        decomposed(&Vec::from_iter(inside.iter().map(rounded)))
    })
}

/// The monomials that may appear in the squares.
fn half_monomials(goal: &MPoly) -> Option<Vec<Monomial>> {
    let present: BTreeSet<&Monomial> = goal.terms().iter().map(|term| &term.0).collect();
    let (least, most) = (
        present.iter().map(|m| m.degree()).min()?,
        goal.total_degree(),
    );
    let mut monomials = vec![Monomial::default()];
    for (variable, degree) in goal.degrees().powers() {
        let multiples =
            |m: &Monomial| Vec::from_iter((0..=degree / 2).map(|k| m.with(variable, k)));
        monomials = monomials.iter().flat_map(multiples).collect();
        monomials.retain(|monomial| 2 * monomial.degree() <= most);
        budget::charge(monomials.len() as u64);
    }
    monomials.retain(|monomial| 2 * monomial.degree() >= least);

    // A square that is not in the goal must be cancelled by a product of two other monomials.
    loop {
        budget::charge(monomials.len().pow(2) as u64);
        let all: BTreeSet<Monomial> = monomials.iter().cloned().collect();
        monomials.retain(|monomial| {
            let square = monomial.times(monomial);
            let cancels = |other| square.divide(other).is_some_and(|m| all.contains(&m));
            present.contains(&square) || all.iter().any(|m| m != monomial && cancels(m))
        });
        if monomials.len() == all.len() {
            return (all.len() <= MOST_MONOMIALS).then(|| all.into_iter().rev().collect());
        }
    }
}

/// The combinations of the monomials that are zero at the small zeros of the goal. `None` if the
/// goal is negative at such a point.
fn vanishing_basis(goal: &MPoly, monomials: &[Monomial]) -> Option<Vec<MPoly>> {
    let variables = goal.variables();
    let count = u32::try_from(variables.len()).ok()?;
    let fits = |side: &usize| {
        side.checked_pow(count)
            .is_some_and(|all| all <= MOST_POINTS)
    };
    let side = [4, 3, 2].into_iter().find(fits).unwrap_or(1);

    let mut rows = BTreeSet::new();
    for code in 0..side.pow(count) {
        let point = |variable: usize| {
            let place = variables.partition_point(|&other| other < variable) as u32;
            Number::from([1, 0, -1, 2][code / side.pow(place) % side])
        };
        let height: Number = goal.evaluate(point);
        if height.is_negative() {
            return None;
        }
        if height.is_zero() {
            let value = |m: &Monomial| MPoly::term(m.clone(), Number::ONE).evaluate(point);
            rows.insert(Vec::from_iter(
                monomials.iter().map(value).chain([Number::ZERO]),
            ));
        }
    }

    let terms: Vec<_> = monomials
        .iter()
        .map(|m| MPoly::term(m.clone(), Number::ONE))
        .collect();
    let kernel = solve_linear(rows.into_iter().collect(), monomials.len())?.kernel;
    Some(
        kernel
            .iter()
            .map(|weights| combination(weights, &terms).1)
            .collect(),
    )
}

/// A sum of multiples of polynomials, as a number times a polynomial over the integers.
fn combination(weights: &[Number], polys: &[MPoly]) -> (Number, MPoly) {
    let unit = weights
        .iter()
        .fold(Number::ZERO, |unit, next| unit.gcd(next));
    let parts = weights
        .iter()
        .zip(polys)
        .map(|(weight, poly)| poly.scale(&(weight / &unit)));
    let sum = parts.fold(MPoly::zero(), |sum, next| sum + next);
    (unit * sum.content(), sum.primitive())
}

/// Where entry `(row, column)` of a symmetric matrix is kept.
fn place(row: usize, column: usize) -> usize {
    let (low, high) = (row.min(column), row.max(column));
    high * (high + 1) / 2 + low
}

/// The symmetric matrices `G` with `goal = basis^T*G*basis`.
fn gram_matrices(goal: &MPoly, basis: &[MPoly]) -> Option<LinearSolution<Number>> {
    let unknowns = place(0, basis.len());
    let mut rows = BTreeMap::<Monomial, Vec<Number>>::new();
    let mut enter = |poly: &MPoly, column: usize| {
        for (monomial, coefficient) in poly.terms() {
            let row = rows.entry(monomial.clone());
            row.or_insert_with(|| vec![Number::ZERO; unknowns + 1])[column] = coefficient.clone();
        }
    };
    for (row, left) in basis.iter().enumerate() {
        for (column, right) in basis[..=row].iter().enumerate() {
            let copies = Number::from(if row == column { 1 } else { 2 });
            enter(&(left * right).scale(&copies), place(row, column));
        }
    }
    enter(goal, unknowns);
    solve_linear(rows.into_values().collect(), unknowns)
}

/// The coordinates of a matrix in the space that is positive definite, or as near to it as was
/// found.
fn interior_point(space: &LinearSolution<Number>, side: usize) -> Option<DVector<f64>> {
    let entry = |entries: &[Number], at: usize| entries[place(at / side, at % side)].to_f64();
    let (area, count) = (side * side, space.kernel.len());
    let origin = DVector::from_fn(area, |at, _| entry(&space.particular, at));
    let directions = DMatrix::from_fn(area, count, |at, k| entry(&space.kernel[k], at));
    budget::charge((area * count * count) as u64 / 32);
    let normal = (directions.transpose() * &directions).cholesky()?;
    let nearest = |matrix: &DVector<f64>| normal.solve(&directions.tr_mul(&(matrix - &origin)));

    let mut point = nearest(&DVector::zeros(area));
    let mut margin = (&origin + &directions * &point).amax() / 8.0;
    for round in 1..=PROJECTIONS {
        budget::charge((area * (side + count)) as u64 / 16);
        let entries = &origin + &directions * &point;
        let matrix = DMatrix::from_column_slice(side, side, entries.as_slice());
        let mut eigen = matrix.try_symmetric_eigen(f64::EPSILON, 200)?;
        if eigen.eigenvalues.min() > margin / 4.0 {
            break;
        }
        eigen.eigenvalues.apply(|value| *value = value.max(margin));
        let target = nearest(&DVector::from_column_slice(eigen.recompose().as_slice()));
        // Stepping past the projection converges sooner.
        point = &target * 1.8 - point * 0.8;
        if round % 10 == 0 {
            margin /= 3.0;
        }
    }
    Some(point)
}

/// The squares of `L*D*L^T`, or `None` unless the matrix is positive semidefinite.
fn decompose(entries: &[Number], basis: &[MPoly]) -> Option<Squares> {
    let (side, mut entries, mut squares) = (basis.len(), entries.to_vec(), Vec::new());
    for step in 0..side {
        budget::charge((side * side) as u64 * 2);
        let row: Vec<Number> = (step..side)
            .map(|at| entries[place(step, at)].clone())
            .collect();
        if row.iter().all(Number::is_zero) {
            continue;
        }
        if !row[0].is_positive() {
            return None;
        }
        for i in step..side {
            for j in step..=i {
                let correction = &row[i - step] * &row[j - step] / &row[0];
                entries[place(i, j)] = &entries[place(i, j)] - correction;
            }
        }
        let (scale, base) = combination(&row, &basis[step..]);
        squares.push((scale.pow(2) / &row[0], base));
    }
    Some(squares)
}
