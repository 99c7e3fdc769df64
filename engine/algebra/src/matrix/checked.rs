//! Inverses and decompositions that are multiplied back before they are returned.

use axiom_core::{Error, Expr, Result, add, notes};

use super::Matrix;
use crate::agree_at_samples;

/// A product that is only to be enclosed, so its entries are not tidied.
fn raw_product(left: &Matrix, right: &Matrix) -> Matrix {
    Matrix::from_fn(left.height(), right.width(), |row, column| {
        add((0..left.width()).map(|k| &left[row][k] * &right[k][column]))
    })
}

fn require_equal(left: &Matrix, right: &Matrix) -> Result<()> {
    let mut entries = left
        .rows()
        .iter()
        .flatten()
        .zip(right.rows().iter().flatten());
    if !entries.all(|(a, b)| a == b || agree_at_samples(a, b)) {
        return Err(Error::unsolved("the decomposition failed its check"));
    }
    notes::checked("the factors multiply back, by interval arithmetic");
    Ok(())
}

impl Matrix {
    /// [`Matrix::inverse`], tried on a vector.
    pub fn checked_inverse(&self) -> Result<Matrix> {
        let inverse = self.inverse()?;
        let probe: Vec<Expr> = (0..self.width() as i64)
            .map(|index| Expr::int(index * index + 1))
            .collect();
        let returned = inverse.apply(&self.apply(&probe));
        if !returned
            .iter()
            .zip(&probe)
            .all(|(back, own)| agree_at_samples(back, own))
        {
            return Err(Error::unsolved("the inverse failed its check"));
        }
        notes::checked("the inverse undoes the matrix on a test vector");
        Ok(inverse)
    }

    /// [`Matrix::jordan`], multiplied back.
    pub fn checked_jordan(&self) -> Result<(Matrix, Matrix)> {
        let (basis, form) = self.jordan()?;
        require_equal(&raw_product(self, &basis), &raw_product(&basis, &form))?;
        Ok((basis, form))
    }

    /// [`Matrix::lu`], multiplied back.
    pub fn checked_lu(&self) -> Result<(Vec<usize>, Matrix, Matrix)> {
        let (order, lower, upper) = self.lu()?;
        let permuted = Matrix::new(order.iter().map(|&row| self[row].to_vec()).collect())?;
        require_equal(&permuted, &raw_product(&lower, &upper))?;
        Ok((order, lower, upper))
    }

    /// [`Matrix::qr`], multiplied back.
    pub fn checked_qr(&self) -> Result<(Matrix, Matrix)> {
        let (q, r) = self.qr()?;
        require_equal(self, &raw_product(&q, &r))?;
        Ok((q, r))
    }

    /// [`Matrix::cholesky`], multiplied back if the entries are numbers.
    pub fn checked_cholesky(&self) -> Result<Matrix> {
        let lower = self.cholesky()?;
        if self.rows().iter().flatten().all(Expr::is_constant) {
            require_equal(self, &raw_product(&lower, &lower.adjoint()))?;
        }
        Ok(lower)
    }

    /// [`Matrix::svd`], multiplied back.
    pub fn checked_svd(&self) -> Result<(Matrix, Vec<Expr>, Matrix)> {
        let (u, values, v) = self.svd()?;
        require_equal(
            &raw_product(self, &v),
            &raw_product(&u, &Matrix::diagonal(&values)),
        )?;
        Ok((u, values, v))
    }
}
