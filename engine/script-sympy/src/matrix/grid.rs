//! The entries of a matrix, and arithmetic on them.

use axiom_script::{Exception, Result, heap};

use crate::bridge::Bridge;
use crate::term::{Term, add};

/// Entries by rows. Either side may be zero.
#[derive(Clone, PartialEq)]
pub struct Grid {
    pub height: usize,
    pub width: usize,
    pub entries: Vec<Term>,
}

/// SymPy's `ShapeError`, which is a `ValueError`.
pub fn shape_error(a: &Grid, operation: &str, b: &Grid) -> Exception {
    Exception::value_error(format!(
        "Matrix size mismatch: ({}, {}) {operation} ({}, {})",
        a.height, a.width, b.height, b.width
    ))
}

impl Grid {
    /// The matrix with `entry(row, column)` at each place.
    pub fn from_fn(
        height: usize,
        width: usize,
        mut entry: impl FnMut(usize, usize) -> Term,
    ) -> Self {
        heap::reserve_items(height.saturating_mul(width).saturating_mul(8));
        Self {
            height,
            width,
            entries: (0..height * width)
                .map(|index| entry(index / width, index % width))
                .collect(),
        }
    }

    /// A column vector.
    pub fn column(entries: Vec<Term>) -> Self {
        Self {
            height: entries.len(),
            width: usize::from(!entries.is_empty()),
            entries,
        }
    }

    /// The square matrix with these entries on its diagonal.
    pub fn diagonal(entries: &[Term]) -> Self {
        Self::from_fn(entries.len(), entries.len(), |row, column| {
            if row == column {
                entries[row].clone()
            } else {
                Term::zero()
            }
        })
    }

    /// The identity matrix.
    pub fn identity(side: usize) -> Self {
        Self::from_fn(side, side, |row, column| Term::int((row == column).into()))
    }

    /// The entry at a place inside the matrix.
    pub fn at(&self, row: usize, column: usize) -> &Term {
        &self.entries[row * self.width + column]
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[Term]> {
        (0..self.height).map(|row| &self.entries[row * self.width..][..self.width])
    }

    /// The entries in these rows and columns.
    pub fn select(&self, rows: &[usize], columns: &[usize]) -> Self {
        Self::from_fn(rows.len(), columns.len(), |row, column| {
            self.at(rows[row], columns[column]).clone()
        })
    }

    /// With `change` applied to each entry.
    pub fn map(&self, change: impl FnMut(&Term) -> Term) -> Self {
        Self {
            entries: self.entries.iter().map(change).collect(),
            ..*self
        }
    }

    /// As [`Grid::map`], stopping at the first failure.
    pub fn try_map(&self, change: impl FnMut(&Term) -> Result<Term>) -> Result<Self> {
        Ok(Self {
            entries: self.entries.iter().map(change).collect::<Result<_>>()?,
            ..*self
        })
    }

    /// Combines the entries at each place of two matrices of one shape.
    pub fn zip(&self, other: &Self, combine: impl Fn(&Term, &Term) -> Term) -> Result<Self> {
        if (self.height, self.width) != (other.height, other.width) {
            return Err(shape_error(self, "+", other));
        }
        Ok(Self {
            entries: self
                .entries
                .iter()
                .zip(&other.entries)
                .map(|(a, b)| combine(a, b))
                .collect(),
            ..*self
        })
    }

    /// With its rows as columns.
    pub fn transpose(&self) -> Self {
        Self::from_fn(self.width, self.height, |row, column| {
            self.at(column, row).clone()
        })
    }

    /// The matrix product.
    pub fn times(&self, other: &Self) -> Result<Self> {
        if self.width != other.height {
            return Err(shape_error(self, "*", other));
        }
        Ok(Self::from_fn(self.height, other.width, |row, column| {
            add((0..self.width).map(|inner| self.at(row, inner) * other.at(inner, column)))
        }))
    }

    /// With the rows of another matrix below its own. An empty matrix fits any other.
    pub fn above(&self, other: &Self) -> Result<Self> {
        match (self.height, other.height) {
            (0, _) => Ok(other.clone()),
            (_, 0) => Ok(self.clone()),
            _ if self.width != other.width => Err(shape_error(self, "with", other)),
            _ => Ok(Self {
                height: self.height + other.height,
                width: self.width,
                entries: [&self.entries[..], &other.entries].concat(),
            }),
        }
    }

    /// With the columns of another matrix after its own.
    pub fn beside(&self, other: &Self) -> Result<Self> {
        Ok(self.transpose().above(&other.transpose())?.transpose())
    }

    /// The number of rows of a square matrix.
    pub fn side(&self) -> Result<usize> {
        match self.height == self.width {
            true => Ok(self.height),
            false => Err(Exception::value_error("the matrix must be square")),
        }
    }

    /// Whether `test` holds for the entry at each place.
    pub fn all(&self, test: impl Fn(usize, usize, &Term) -> bool) -> bool {
        self.entries
            .iter()
            .enumerate()
            .all(|(index, entry)| test(index / self.width, index % self.width, entry))
    }

    /// The engine's matrix.
    pub fn lower(&self, bridge: &mut Bridge) -> Result<axiom_algebra::Matrix> {
        let rows = self.rows().map(|row| {
            bridge
                .lower_all(row)
                .into_iter()
                .map(|entry| entry.defined())
                .collect()
        });
        Ok(axiom_algebra::Matrix::new(
            rows.collect::<axiom_core::Result<_>>()?,
        )?)
    }

    /// The matrix for an answer of the engine.
    pub fn lift(bridge: &Bridge, matrix: &axiom_algebra::Matrix) -> Result<Self> {
        Ok(Self {
            height: matrix.height(),
            width: matrix.width(),
            entries: bridge.answers(&matrix.rows().concat())?,
        })
    }
}
