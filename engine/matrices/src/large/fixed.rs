//! Matrices of integers, whose products are exact. With a power of two that the caller keeps, they
//! are matrices in fixed point.

use axiom_algebra::Matrix;
use axiom_core::{Expr, Number, budget};
use axiom_numeric::Interval;
use rug::Integer;

/// The rows of a matrix of integers.
#[derive(Clone)]
pub struct Fixed(pub Vec<Vec<Integer>>);

impl Fixed {
    pub fn from_fn(height: usize, width: usize, entry: impl Fn(usize, usize) -> Integer) -> Self {
        budget::charge((height * width) as u64);
        let row = |row| (0..width).map(|column| entry(row, column)).collect();
        Self((0..height).map(row).collect())
    }

    /// A matrix of rationals as one of integers, and their common denominator.
    pub fn of_rationals(matrix: &Matrix) -> Option<(Self, Number)> {
        let mut common = Integer::from(1);
        for entry in matrix.rows().iter().flatten() {
            common.lcm_mut(&entry.as_number()?.denominator());
        }
        let common = Number::from(common);
        let whole = |entry: &Expr| (entry.as_number()? * &common).to_integer();
        let rows = matrix
            .rows()
            .iter()
            .map(|row| row.iter().map(whole).collect());
        Some((Self(rows.collect::<Option<_>>()?), common))
    }

    pub fn to_rationals(&self, denominator: &Number) -> Matrix {
        Matrix::from_fn(self.0.len(), self.0[0].len(), |row, column| {
            (Number::from(self.0[row][column].clone()) / denominator).into()
        })
    }

    /// The matrix of `change(row, column, entry)`.
    pub fn map(&self, change: impl Fn(usize, usize, &Integer) -> Integer) -> Self {
        Self::from_fn(self.0.len(), self.0[0].len(), |j, k| {
            change(j, k, &self.0[j][k])
        })
    }

    pub fn transpose(&self) -> Self {
        Self::from_fn(self.0[0].len(), self.0.len(), |row, column| {
            self.0[column][row].clone()
        })
    }

    /// The number of bits of the largest entry.
    pub fn bits(&self) -> u32 {
        self.0
            .iter()
            .flatten()
            .map(Integer::significant_bits)
            .max()
            .unwrap_or(0)
    }

    pub fn times(&self, other: &Self) -> Self {
        let words = u64::from(1 + self.bits() / 64) * u64::from(1 + other.bits() / 64);
        let mut rows = vec![vec![Integer::new(); other.0[0].len()]; self.0.len()];
        if other.bits() == 0 {
            return Self(rows);
        }
        for (totals, row) in rows.iter_mut().zip(&self.0) {
            budget::charge((row.len() * totals.len()) as u64 * (16 + words) / 64);
            for (factor, others) in row.iter().zip(&other.0).filter(|pair| *pair.0 != 0) {
                for (total, entry) in totals.iter_mut().zip(others) {
                    *total += factor * entry;
                }
            }
        }
        Self(rows)
    }

    /// The largest sum of the sizes in a row.
    pub fn norm(&self) -> Integer {
        let sum = |row: &Vec<Integer>| row.iter().map(|entry| entry.clone().abs()).sum();
        self.0.iter().map(sum).max().unwrap_or_default()
    }

    /// The product with a column of intervals.
    pub fn apply(&self, vector: &[Interval]) -> Vec<Interval> {
        let bits = vector[0].bits();
        let unit = dyadic(&Integer::from(1), bits, bits);
        let whole = |entry: &Interval| (entry.middle() << bits).to_integer().unwrap_or_default();
        let centres = Self(vector.iter().map(|entry| vec![whole(entry)]).collect());

        let widest = vector
            .iter()
            .fold(unit.hi.clone(), |most, entry| most.max(&entry.width()));
        let radius = (Interval::point(&widest) * 2 * dyadic(&self.norm(), 0, bits)).hi;
        let products = self.times(&centres).0;
        products
            .iter()
            .map(|row| dyadic(&row[0], bits, bits).widen(&radius))
            .collect()
    }
}

/// `whole/2^shift`, at a precision of `bits` bits.
pub fn dyadic(whole: &Integer, shift: u32, bits: u32) -> Interval {
    let Interval { lo, hi } = Interval::between(bits, whole, whole);
    Interval {
        lo: lo >> shift,
        hi: hi >> shift,
    }
}
