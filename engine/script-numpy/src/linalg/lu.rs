//! Gaussian elimination with partial pivoting, and Cholesky's factorization.

use axiom_script::Result;
use nalgebra::DMatrix;

use super::{Scalar, charge, error};

/// `L` below the diagonal and `U` on and above it, for the rows in the order `rows`.
pub struct Factors<T> {
    pub entries: DMatrix<T>,
    pub rows: Vec<usize>,
    is_odd: bool,
}

impl<T: Scalar> Factors<T> {
    /// Each column is brought up to date by inner products, with OpenBLAS's roundings.
    pub fn new(mut a: DMatrix<T>) -> Self {
        let n = a.nrows();
        let (mut rows, mut is_odd): (Vec<_>, _) = ((0..n).collect(), false);
        for j in 0..n {
            charge(n * j);
            for i in 1..n {
                let sum =
                    (0..i.min(j)).fold(T::from_real(0.0), |sum, k| sum + a[(i, k)] * a[(k, j)]);
                a[(i, j)] -= sum;
            }

            let pivot = (j..n).fold(j, |best, i| {
                if a[(i, j)].norm1() > a[(best, j)].norm1() {
                    i
                } else {
                    best
                }
            });
            a.swap_rows(j, pivot);
            rows.swap(j, pivot);
            is_odd ^= pivot != j;
            if !a[(j, j)].is_zero() {
                let scale = a[(j, j)].recip();
                (j + 1..n).for_each(|i| a[(i, j)] *= scale);
            }
        }
        Self {
            entries: a,
            rows,
            is_odd,
        }
    }

    /// The sign of the determinant, and the logarithm of its size.
    pub fn log_determinant(&self) -> (T, f64) {
        let first = if self.is_odd { -T::one() } else { T::one() };
        let pivots = self.entries.diagonal();
        if pivots.iter().any(T::is_zero) {
            return (T::from_real(0.0), f64::NEG_INFINITY);
        }
        pivots.iter().fold((first, 0.0), |(sign, log), pivot| {
            (
                sign * pivot.unscale(pivot.modulus()),
                log + f64::ln(pivot.modulus()),
            )
        })
    }

    pub fn determinant(&self) -> T {
        let product = self.entries.diagonal().product();
        if self.is_odd { -product } else { product }
    }

    pub fn solve(&self, right: &DMatrix<T>) -> Result<DMatrix<T>> {
        let (a, n) = (&self.entries, self.rows.len());
        if a.diagonal().iter().any(T::is_zero) {
            return Err(error("Singular matrix"));
        }
        let mut solution = right.select_rows(&self.rows);
        for x in solution.as_mut_slice().chunks_mut(n) {
            charge(n * n);
            for k in 0..n {
                let known = x[k];
                (k + 1..n).for_each(|i| x[i] -= known * a[(i, k)]);
            }
            for k in (0..n).rev() {
                x[k] = if right.ncols() == 1 {
                    x[k] / a[(k, k)]
                } else {
                    x[k] * a[(k, k)].recip()
                };
                let known = x[k];
                (0..k).for_each(|i| x[i] -= known * a[(i, k)]);
            }
        }
        Ok(solution)
    }
}

/// The `x` with `a x = right`, for a square `a`.
pub fn solve<T: Scalar>(a: DMatrix<T>, right: &DMatrix<T>) -> Result<DMatrix<T>> {
    Factors::new(a).solve(right)
}

pub fn inverse<T: Scalar>(a: DMatrix<T>) -> Result<DMatrix<T>> {
    let identity = DMatrix::identity(a.nrows(), a.nrows());
    solve(a, &identity)
}

/// The lower factor, from the lower triangle.
pub fn cholesky<T: Scalar>(a: DMatrix<T>) -> Result<DMatrix<T>> {
    charge(a.len() * a.nrows());
    let is_positive = |lower: &DMatrix<T>| {
        lower
            .diagonal()
            .iter()
            .all(|pivot| pivot.real() > pivot.imaginary().abs())
    };
    let lower = a.cholesky().map(|factors| factors.l()).filter(is_positive);
    lower.ok_or_else(|| error("Matrix is not positive definite"))
}
