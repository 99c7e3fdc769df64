//! LU, QR, Cholesky and singular value decompositions, all exact.

use std::cmp::Ordering;

use axiom_core::{Error, Expr, Result, sqrt};

use super::eliminate::vanishes;
use super::{Matrix, conjugate, inner, length};
use crate::{Tidy, is_zero, normal, sign, simplify, tidy};

/// Gram-Schmidt without square roots. Vectors that depend on earlier ones are dropped.
pub fn orthogonalize(vectors: impl IntoIterator<Item = Vec<Expr>>) -> Result<Vec<Vec<Expr>>> {
    let mut basis: Vec<Vec<Expr>> = Vec::new();
    for mut vector in vectors {
        for known in &basis {
            let share = inner(known, &vector) / inner(known, known);
            vector = vector
                .iter()
                .zip(known)
                .map(|(own, other)| normal(&(own - &share * other)))
                .collect();
        }
        if !vanishes(&inner(&vector, &vector))? {
            basis.push(vector);
        }
    }
    Ok(basis)
}

/// The vector scaled to length 1.
pub fn unit_vector(vector: &[Expr]) -> Result<Vec<Expr>> {
    let size = length(vector);
    if is_zero(&size) == Some(true) {
        return Err(Error::undefined("the zero vector has no direction"));
    }
    Ok(vector
        .iter()
        .map(|entry| simplify(&(entry / &size)))
        .collect())
}

impl Matrix {
    /// `(p, L, U)`: row `k` of `L*U` is row `p[k]` of the matrix, and `L` has a unit diagonal.
    pub fn lu(&self) -> Result<(Vec<usize>, Matrix, Matrix)> {
        let height = self.height();
        let (mut order, mut upper): (Vec<usize>, _) = ((0..height).collect(), self.0.clone());
        let (mut lower, mut rank) = (vec![vec![Expr::zero(); height]; height], 0);
        for column in 0..self.width() {
            let zeros = (rank..height)
                .map(|row| vanishes(&upper[row][column]))
                .collect::<Result<Vec<_>>>()?;
            let Some(offset) = zeros.iter().position(|is_zero| !is_zero) else {
                continue;
            };
            order.swap(rank, rank + offset);
            upper.swap(rank, rank + offset);
            lower.swap(rank, rank + offset);
            for row in rank + 1..height {
                let factor = normal(&(&upper[row][column] / &upper[rank][column]));
                upper[row] = upper[row]
                    .iter()
                    .zip(&upper[rank])
                    .map(|(own, above)| normal(&(own - &factor * above)))
                    .collect();
                lower[row][rank] = factor;
            }
            rank += 1;
        }
        Ok((order, Self(lower).shifted(&Expr::one()), Self(upper)))
    }

    /// `(Q, R)`, where `Q` has as many orthonormal columns as the rank, and `R` is in echelon form.
    pub fn qr(&self) -> Result<(Matrix, Matrix)> {
        let columns = orthogonalize(self.transpose().0)?
            .iter()
            .map(|column| unit_vector(column))
            .collect::<Result<_>>()?;
        let q = Self::new(columns)
            .map_err(|_| Error::undefined("the zero matrix has no orthonormal columns"))?
            .transpose();
        Ok((q.clone(), q.adjoint().times(self)?.map(simplify)))
    }

    /// The lower triangular `L` with `A = L*L'`.
    pub fn cholesky(&self) -> Result<Matrix> {
        let side = self.side()?;
        let refusal = |reason: &str| {
            Error::undefined(format!(
                "the matrix is not {reason}, so it has no Cholesky factor"
            ))
        };
        if (0..side).any(|row| {
            (0..=row).any(|column| {
                is_zero(&(&self[row][column] - conjugate(&self[column][row]))) != Some(true)
            })
        }) {
            return Err(refusal("symmetric"));
        }

        let (order, lower, upper) = self.lu()?;
        for index in 0..side {
            match sign(&upper[index][index]) {
                Some(Ordering::Greater) if order[index] == index => {}
                None if order[index] == index => {
                    axiom_core::notes::condition(upper[index][index].positive())
                }
                _ => return Err(refusal("positive definite")),
            }
        }
        Ok(Self::from_fn(side, side, |row, column| {
            simplify(&(&lower[row][column] * sqrt(&upper[column][column])))
        }))
    }

    /// The singular values, falling. There are as many as the shorter side.
    pub fn singular_values(&self) -> Result<Vec<Expr>> {
        let gram = if self.height() < self.width() {
            self.times(&self.adjoint())?
        } else {
            self.adjoint().times(self)?
        };
        let roots = gram.eigenvalues()?.into_iter().rev();
        let values: Vec<Expr> = roots
            .flat_map(|(value, times)| vec![simplify(&sqrt(value)); times as usize])
            .collect();
        note_falling(&values);
        Ok(values)
    }

    /// `(U, s, V)` with `A = U*diag(s)*V'`. `U` and `V` have as many orthonormal columns as the
    /// shorter side.
    pub fn svd(&self) -> Result<(Matrix, Vec<Expr>, Matrix)> {
        if self.height() < self.width() {
            return self.adjoint().svd().map(|(u, values, v)| (v, values, u));
        }
        let (mut left, mut values, mut right) = (Vec::new(), Vec::new(), Vec::new());
        for (value, _, vectors) in self.adjoint().times(self)?.eigenspaces()?.into_iter().rev() {
            let size = simplify(&sqrt(&value));
            for vector in if vectors.len() == 1 {
                vectors
            } else {
                orthogonalize(vectors)?
            } {
                if !value.is_zero() {
                    left.push(unit_vector(&self.apply(&vector))?);
                }
                values.push(size.clone());
                right.push(unit_vector(&vector)?);
            }
        }

        if left.len() < right.len() {
            let spare = orthogonalize(self.adjoint().kernel()?)?;
            for vector in spare.iter().take(right.len() - left.len()) {
                left.push(unit_vector(vector)?);
            }
        }

        Ok((
            Self::new(left)?
                .transpose()
                .map(|entry| tidy(entry, Tidy::Entry)),
            values,
            Self::new(right)?.transpose(),
        ))
    }
}

/// Values with parameters are in order only for some values of those.
fn note_falling(values: &[Expr]) {
    for pair in values.windows(2) {
        let is_in_order = pair[1].at_most(&pair[0]);
        if !is_in_order.is_constant() && crate::decide(&is_in_order) != Some(true) {
            axiom_core::notes::condition(is_in_order);
        }
    }
}
