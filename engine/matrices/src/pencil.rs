//! The generalised eigenvalue problem `A v = λ B v`.

use axiom_algebra::{Eigenspace, Matrix, is_zero};
use axiom_core::{Error, Expr, Result, notes};

/// The finite eigenvalues, each with its multiplicity and a basis of its vectors.
///
/// For a singular `B`, a shift `s` with `A - s B` invertible gives the matrix `(A - s B)^-1 B`. It
/// has the same vectors, and the eigenvalues `1/(λ - s)`.
pub fn pencil_eigenspaces(a: &Matrix, b: &Matrix) -> Result<Vec<Eigenspace>> {
    let side = a.side()?;
    if b.side()? != side {
        return Err(Error::bad_argument(
            "the two matrices must have the same size",
        ));
    }
    let is_singular =
        |matrix: &Matrix| Ok::<_, Error>(is_zero(&matrix.determinant()?) == Some(true));
    if !is_singular(b)? {
        return b.inverse()?.times(a)?.eigenspaces();
    }

    // The determinant has degree at most `side` in the shift.
    for shift in 0..=side as i64 {
        let shifted = Matrix::from_fn(side, side, |j, k| &a[j][k] - &b[j][k] * shift);
        if is_singular(&shifted)? {
            continue;
        }
        notes::warn("the second matrix is singular, and the infinite eigenvalues are left out");
        let mut spaces = shifted.inverse()?.times(b)?.eigenspaces()?;
        spaces.retain(|(value, ..)| !value.is_zero());
        for (value, ..) in &mut spaces {
            *value = axiom_algebra::simplify(&(1 / &*value + shift));
        }

        let mut order: Vec<Expr> = spaces.iter().map(|space| space.0.clone()).collect();
        axiom_algebra::sort_roots(&mut order);
        spaces.sort_by_key(|space| order.iter().position(|value| *value == space.0));
        return Ok(spaces);
    }
    Err(Error::undefined(
        "det(A - x*B) is 0 for every x, so every number is an eigenvalue",
    ))
}
