//! Approximate eigenpairs in doubles, from nalgebra.

use axiom_algebra::Matrix;
use axiom_core::{Number, budget};
use nalgebra::{DMatrix, DVector};

pub type Double = nalgebra::Complex<f64>;

/// Eigenvalues, and their vectors in columns.
pub type Start = (Vec<Double>, DMatrix<Double>);

/// nalgebra's iterations have no bound of their own.
const ITERATIONS_FOR_EACH_ROW: usize = 100;

fn doubles(matrix: &Matrix) -> Option<DMatrix<f64>> {
    let (height, width) = (matrix.height(), matrix.width());
    budget::charge((height * width * width) as u64);
    let entry = |j: usize, k: usize| matrix[j][k].as_number().map_or(f64::NAN, Number::to_f64);
    Some(DMatrix::from_fn(height, width, entry)).filter(|all| all.iter().all(|x| x.abs() < 1e100))
}

/// The eigenpairs of a square matrix.
pub fn eigenpairs(matrix: &Matrix) -> Option<Start> {
    let a = doubles(matrix)?;
    let (side, most) = (a.nrows(), ITERATIONS_FOR_EACH_ROW * a.nrows());
    if a == a.transpose() {
        let found = a.try_symmetric_eigen(f64::EPSILON, most)?;
        let values = found.eigenvalues.iter().map(|&x| x.into()).collect();
        return Some((values, found.eigenvectors.map(Double::from)));
    }

    // The QR iteration stalls on some regular matrices, such as cyclic ones. A reflection in an
    // irregular direction changes those, and keeps the eigenvalues.
    let direction =
        DVector::from_fn(side, |k, _| (0.618_034 * (k * k + 1) as f64).fract() - 0.4).normalize();
    let mirror = (DMatrix::identity(side, side) - &direction * direction.transpose() * 2.0)
        .map(Double::from);
    let mixed = &mirror * a.map(Double::from) * &mirror;
    let (unitary, triangle) = mixed.try_schur(f64::EPSILON, most)?.unpack();

    let tiny = 1e-13 * a.amax();
    let mut vectors = DMatrix::<Double>::identity(side, side);
    for column in 0..side {
        for row in (0..column).rev() {
            let known: Double = (row + 1..=column)
                .map(|k| triangle[(row, k)] * vectors[(k, column)])
                .sum();
            let gap = triangle[(column, column)] - triangle[(row, row)];
            if gap.l1_norm() > tiny {
                vectors[(row, column)] = known / gap;
            }
        }
    }
    let mut vectors = mirror * unitary * vectors;
    for mut column in vectors.column_iter_mut() {
        // A real eigenvalue then has a vector that is nearly real.
        let largest = column
            .iter()
            .copied()
            .max_by(|a, b| a.l1_norm().total_cmp(&b.l1_norm()))?;
        column.iter_mut().for_each(|entry| *entry /= largest);
    }
    Some((triangle.diagonal().iter().copied().collect(), vectors))
}

/// The eigenpairs of `A' A`. Those from the singular values of `A` keep twice the digits.
pub fn singular_pairs(matrix: &Matrix) -> Option<Start> {
    let most = ITERATIONS_FOR_EACH_ROW * matrix.width();
    let found = doubles(matrix)?.try_svd(false, true, f64::EPSILON, most)?;
    let values = found
        .singular_values
        .iter()
        .map(|size| (size * size).into())
        .collect();
    Some((values, found.v_t?.transpose().map(Double::from)))
}
