//! Norms, and the matrices and spaces that follow from elimination and the characteristic
//! polynomial.

use axiom_core::{Error, Expr, Func, Result, abs, add, call, mul, pow};

use super::Matrix;
use crate::{refine, simplify};

fn largest(sizes: Vec<Expr>) -> Result<Expr> {
    refine(&call(Func::Max, sizes))
}

fn no_such_norm() -> Error {
    Error::bad_argument("p must be positive, and for a matrix 1, 2 or inf")
}

/// The `p`-norm of a vector, for a positive `p` that may be infinite.
pub fn vector_norm(entries: &[Expr], p: &Expr) -> Result<Expr> {
    if entries.is_empty() {
        return Ok(Expr::zero());
    }
    if !p.is_positive() {
        return Err(no_such_norm());
    }
    if p.is_infinite() {
        return largest(entries.iter().map(abs).collect());
    }
    let total = add(entries.iter().map(|entry| pow(abs(entry), p)));
    Ok(simplify(&pow(total, pow(p, -1))))
}

impl Matrix {
    /// The operator norm, for `p` equal to 1, 2 or infinity.
    pub fn norm(&self, p: &Expr) -> Result<Expr> {
        if *p == 1 {
            self.transpose().norm(&Expr::infinity())
        } else if *p == 2 {
            largest(self.singular_values()?)
        } else if p.is_infinite() && p.is_positive() {
            largest(
                self.rows()
                    .iter()
                    .map(|row| add(row.iter().map(abs)))
                    .collect(),
            )
        } else {
            Err(no_such_norm())
        }
    }

    /// The norm times that of the inverse, which is infinite for a singular matrix.
    pub fn condition_number(&self, p: &Expr) -> Result<Expr> {
        if self.rank()? < self.side()? {
            return Ok(Expr::infinity());
        }
        Ok(simplify(&(self.inverse()?.norm(p)? * self.norm(p)?)))
    }

    /// The number of independent rows.
    pub fn rank(&self) -> Result<usize> {
        Ok(self.echelon()?.1.len())
    }

    /// The pivot columns, which are a basis of the column space.
    pub fn image(&self) -> Result<Vec<Vec<Expr>>> {
        let columns = self.transpose();
        let (_, pivots) = self.echelon()?;
        Ok(pivots
            .into_iter()
            .map(|column| columns[column].to_vec())
            .collect())
    }

    /// By the Cayley-Hamilton theorem this is a polynomial in the matrix, even a singular one.
    pub fn adjugate(&self) -> Result<Matrix> {
        let side = self.side()?;
        let mut total = self.map(|_| Expr::zero());
        for coefficient in self.characteristic()?[1..].iter().rev() {
            let product = total.times(self)?;
            total = Matrix::from_fn(side, side, |row, column| {
                &product[row][column] + coefficient * i64::from(row == column)
            });
        }
        Ok(total.map(|entry| simplify(&(entry * pow(-1, side as i64 + 1)))))
    }

    /// The matrix exponential. A variable that multiplies every entry is taken out first, so that
    /// the eigenvalues are numbers.
    pub fn exponential(&self) -> Result<Matrix> {
        let entries = || self.rows().iter().flatten();
        let mut variables: Vec<Expr> = entries().flat_map(Expr::symbols).collect();
        variables.sort();
        variables.dedup();
        variables.retain(|time| {
            time.is_real() && entries().all(|entry| (entry / time).is_free_of(time))
        });

        let time = mul(variables);
        self.map(|entry| entry / &time).exp(&time)
    }
}
