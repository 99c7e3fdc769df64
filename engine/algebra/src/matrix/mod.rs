//! Exact and symbolic matrices.
//!
//! Matrices of rationals go to modular and fraction-free integer methods. Others are converted to
//! rational functions once, and every pivot is put to the zero test.

mod checked;
mod decompose;
mod derived;
mod eigen;
mod eliminate;
mod integer;
mod modular;

use std::ops::Index;

use axiom_core::{Error, Expr, Func, Number, Result, add, budget, call, pow, sqrt};

use crate::{Tidy, simplify, tidy};

pub use decompose::{orthogonalize, unit_vector};
pub use derived::vector_norm;
pub use eigen::Eigenspace;

/// A matrix of expressions. It has at least one row, and the rows have one positive length.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix(Vec<Vec<Expr>>);

impl Index<usize> for Matrix {
    type Output = [Expr];
    fn index(&self, row: usize) -> &[Expr] {
        &self.0[row]
    }
}

/// The sum of the products of corresponding entries, with no conjugation.
pub fn dot(a: &[Expr], b: &[Expr]) -> Expr {
    budget::charge(a.len() as u64);
    let is_long_fraction = |entry: &Expr| {
        entry
            .as_number()
            .is_some_and(|number| number.small().is_none() && !number.is_integer())
    };
    // These mostly share a denominator, so one gcd serves the whole sum.
    if a.iter().chain(b).any(is_long_fraction) {
        let pairs = a
            .iter()
            .zip(b)
            .map(|(a, b)| Some([a.as_number()?, b.as_number()?]));
        if let Some(pairs) = pairs.collect::<Option<Vec<_>>>() {
            return Number::sum_of_products(pairs).into();
        }
    }

    let numbers = a.iter().zip(b).try_fold(Number::ZERO, |sum, (a, b)| {
        Some(sum + a.as_number()? * b.as_number()?)
    });
    numbers.map_or_else(
        || tidy(&add(a.iter().zip(b).map(|(a, b)| a * b)), Tidy::Entry),
        Expr::from,
    )
}

/// Takes an entry that has no `i` and no complex variable to be real, as the radicals of a
/// decomposition are.
fn conjugate(entry: &Expr) -> Expr {
    let is_real = entry.is_real()
        || entry.is_constant()
            && axiom_numeric::enclose(entry, 128).is_ok_and(|value| value.im.is_zero());
    if is_real {
        entry.clone()
    } else {
        call(Func::Conj, [entry])
    }
}

/// The Hermitian inner product, conjugating the first vector.
fn inner(a: &[Expr], b: &[Expr]) -> Expr {
    dot(&a.iter().map(conjugate).collect::<Vec<_>>(), b)
}

/// The Euclidean length.
pub fn length(vector: &[Expr]) -> Expr {
    simplify(&sqrt(inner(vector, vector)))
}

impl Matrix {
    /// Fails unless the rows have one length, and there is an entry.
    pub fn new(rows: Vec<Vec<Expr>>) -> Result<Self> {
        match rows.first().map(Vec::len) {
            None | Some(0) => Err(Error::bad_argument("the matrix is empty")),
            Some(width) if rows.iter().any(|row| row.len() != width) => {
                Err(Error::bad_argument("the rows differ in length"))
            }
            Some(_) => Ok(Self(rows)),
        }
    }

    /// The matrix with `entry(row, column)` at each position. Both sizes must be positive.
    pub fn from_fn(
        height: usize,
        width: usize,
        mut entry: impl FnMut(usize, usize) -> Expr,
    ) -> Self {
        Self(
            (0..height)
                .map(|row| (0..width).map(|column| entry(row, column)).collect())
                .collect(),
        )
    }

    /// The square matrix with these entries on its diagonal, and zeros elsewhere.
    pub fn diagonal(entries: &[Expr]) -> Self {
        Self::from_fn(entries.len(), entries.len(), |row, column| {
            if row == column {
                entries[row].clone()
            } else {
                Expr::zero()
            }
        })
    }

    /// The identity matrix with `side` rows.
    pub fn identity(side: usize) -> Self {
        Self::diagonal(&vec![Expr::one(); side])
    }

    /// The rows, from the top.
    pub fn rows(&self) -> &[Vec<Expr>] {
        &self.0
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.0.len()
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.0[0].len()
    }

    /// The number of rows. It fails unless the matrix is square.
    pub fn side(&self) -> Result<usize> {
        let (height, width) = (self.height(), self.width());
        if height != width {
            return Err(Error::bad_argument(format!(
                "the matrix must be square, but is {height} by {width}"
            )));
        }
        Ok(height)
    }

    /// Applies `change` to each entry.
    pub fn map(&self, mut change: impl FnMut(&Expr) -> Expr) -> Self {
        Self::from_fn(self.height(), self.width(), |row, column| {
            change(&self[row][column])
        })
    }

    /// The matrix with its rows as columns.
    pub fn transpose(&self) -> Self {
        Self::from_fn(self.width(), self.height(), |row, column| {
            self[column][row].clone()
        })
    }

    /// The conjugate transpose.
    pub fn adjoint(&self) -> Self {
        self.transpose().map(conjugate)
    }

    /// The sum of the diagonal of a square matrix.
    pub fn trace(&self) -> Result<Expr> {
        Ok(add(
            (0..self.side()?).map(|index| self[index][index].clone())
        ))
    }

    /// The matrix product. It fails unless the sizes fit.
    pub fn times(&self, other: &Self) -> Result<Self> {
        if self.width() != other.height() {
            let [a, b] =
                [self, other].map(|matrix| format!("{} by {}", matrix.height(), matrix.width()));
            return Err(Error::bad_argument(format!(
                "a {a} matrix cannot multiply a {b} one"
            )));
        }
        let columns = other.transpose();
        Ok(Self::from_fn(
            self.height(),
            other.width(),
            |row, column| dot(&self[row], &columns[column]),
        ))
    }

    /// The product with a column vector.
    pub fn apply(&self, vector: &[Expr]) -> Vec<Expr> {
        self.0.iter().map(|row| dot(row, vector)).collect()
    }

    /// `self + value*I`.
    fn shifted(&self, value: &Expr) -> Self {
        Self::from_fn(self.height(), self.width(), |row, column| {
            if row == column {
                &self[row][column] + value
            } else {
                self[row][column].clone()
            }
        })
    }

    /// A power of a square matrix: by squaring for a whole number, and otherwise through the
    /// eigenvalues.
    pub fn pow(&self, exponent: &Expr) -> Result<Self> {
        let side = self.side()?;
        let Some(count) = exponent.as_number().and_then(Number::to_integer) else {
            let t = Expr::dummy("t", axiom_core::Facts::COMPLEX);
            return self.function(&pow(&t, exponent), &t);
        };
        let (base, count) = (
            if count < 0 {
                self.inverse()?
            } else {
                self.clone()
            },
            count.abs(),
        );

        (0..count.significant_bits())
            .rev()
            .try_fold(Self::identity(side), |power, bit| {
                let square = power.times(&power)?;
                if count.get_bit(bit) {
                    square.times(&base)
                } else {
                    Ok(square)
                }
            })
    }

    fn numbers(&self) -> Option<Vec<Vec<Number>>> {
        self.0
            .iter()
            .map(|row| row.iter().map(|entry| entry.as_number().cloned()).collect())
            .collect()
    }

    fn beside(&self, other: &Self) -> Self {
        Self(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(left, right)| [&left[..], right].concat())
                .collect(),
        )
    }
}
