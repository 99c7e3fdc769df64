//! Linear control theory, with MATLAB's conventions. Internal: use `axiom-api` instead.
//!
//! Invariant: a design is exact, or is enclosed and proved to have what defines it. A system that
//! has no such design is refused with the reason.

pub mod frequency;
pub mod lyapunov;
pub mod riccati;
pub mod stability;
pub mod state_space;
mod transfer;

use axiom_algebra::{Matrix, is_zero, normal};
use axiom_core::{Error, Expr, Result};

pub use transfer::Transfer;

/// Whether a system is a differential equation or a recurrence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Time {
    Continuous,
    Discrete,
}

/// `a + factor*b`, for matrices of one shape.
fn combine(a: &Matrix, factor: &Expr, b: &Matrix) -> Matrix {
    Matrix::from_fn(a.height(), a.width(), |j, k| {
        normal(&(&a[j][k] + factor * &b[j][k]))
    })
}

/// A polynomial at a square matrix. The coefficients start with the constant.
fn polynomial_at(coefficients: &[Expr], matrix: &Matrix) -> Result<Matrix> {
    let (identity, zero) = (
        Matrix::identity(matrix.side()?),
        matrix.map(|_| Expr::zero()),
    );
    coefficients
        .iter()
        .rev()
        .try_fold(zero, |total, coefficient| {
            Ok(combine(&total.times(matrix)?, coefficient, &identity))
        })
}

fn is_singular(matrix: &Matrix) -> Result<bool> {
    Ok(is_zero(&matrix.determinant()?) == Some(true))
}

fn are_equal(a: &Matrix, b: &Matrix) -> bool {
    let mut entries = a.rows().iter().flatten().zip(b.rows().iter().flatten());
    entries.all(|(a, b)| is_zero(&(a - b)) == Some(true))
}

fn require_shape(name: &str, matrix: &Matrix, height: usize, width: usize) -> Result<()> {
    if (matrix.height(), matrix.width()) == (height, width) {
        return Ok(());
    }
    Err(Error::bad_argument(format!(
        "{name} must be {height} by {width}, but is {} by {}",
        matrix.height(),
        matrix.width()
    )))
}
