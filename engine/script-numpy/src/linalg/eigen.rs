//! Eigenvalues and eigenvectors from the Schur form, by back substitution.

use axiom_script::{Complex64, Result};
use nalgebra::{DMatrix, DVector};

use super::charge;
use super::schur::{Iterate, Schur};

pub struct Spectrum {
    t: DMatrix<Complex64>,
    z: DMatrix<Complex64>,
    is_real: bool,
    /// In the order of the diagonal. Of a conjugate pair, the upper comes first.
    pub values: Vec<Complex64>,
}

impl Spectrum {
    pub fn new<T: Iterate>(a: DMatrix<T>) -> Result<Self> {
        let schur = Schur::new(a)?;
        let [t, z] = [schur.t, schur.z].map(|m| m.map(|x| Complex64::new(x.real(), x.imaginary())));
        let mut values: Vec<_> = t.diagonal().iter().copied().collect();
        for k in (1..values.len()).filter(|&k| t[(k, k - 1)] != Complex64::ZERO) {
            values[k - 1].im = t[(k - 1, k)].norm().sqrt() * t[(k, k - 1)].norm().sqrt();
            values[k].im = -values[k - 1].im;
        }
        Ok(Self {
            t,
            z,
            is_real: T::BLOCK == 2,
            values,
        })
    }

    /// Whether the rows `k - 1` and `k` hold a conjugate pair.
    fn ends_pair(&self, k: usize) -> bool {
        0 < k && k < self.values.len() && self.t[(k, k - 1)] != Complex64::ZERO
    }

    /// Columns of length 1. In a complex one, the largest entry is real.
    pub fn vectors(&self) -> DMatrix<Complex64> {
        let mut columns: Vec<DVector<Complex64>> = Vec::new();
        for k in 0..self.values.len() {
            if self.ends_pair(k) {
                columns.push(columns[k - 1].conjugate());
                continue;
            }
            let mut vector = (&self.z * self.triangular_vector(k)).normalize();
            if !self.is_real || self.ends_pair(k + 1) {
                let is_larger = |i: usize, j: usize| {
                    vector[i].norm_sqr() > vector[j].norm_sqr() * (1.0 + 1e-15)
                };
                let largest =
                    (0..vector.len()).fold(0, |best, i| if is_larger(i, best) { i } else { best });
                let entry = vector[largest];
                let image = if self.is_real && entry.re < 0.0 {
                    -entry.norm()
                } else {
                    entry.norm()
                };
                vector *= entry.conj() / image;
                vector[largest].im = 0.0;
            }
            columns.push(vector);
        }
        DMatrix::from_columns(&columns)
    }

    /// An eigenvector of `t`. A pivot that vanishes, as for a repeated eigenvalue, is made tiny.
    fn triangular_vector(&self, k: usize) -> DVector<Complex64> {
        let (t, value, n) = (&self.t, self.values[k], self.values.len());
        charge(n * n);
        let mut x = DVector::zeros(n);
        if !self.ends_pair(k + 1) {
            x[k] = Complex64::ONE;
        } else if t[(k, k + 1)].norm() >= t[(k + 1, k)].norm() {
            (x[k], x[k + 1]) = (Complex64::ONE, Complex64::I * value.im / t[(k, k + 1)].re);
        } else {
            (x[k], x[k + 1]) = ((-value.im / t[(k + 1, k)].re).into(), Complex64::I);
        }

        let least = (f64::EPSILON * value.l1_norm()).max(1e-140);
        let pivot = |entry: Complex64| {
            if entry.l1_norm() < least {
                least.into()
            } else {
                entry
            }
        };
        for j in (0..k).rev().filter(|&j| !self.ends_pair(j + 1)) {
            let right = |row: usize| {
                -(j + 1..n)
                    .map(|column| t[(row, column)] * x[column])
                    .sum::<Complex64>()
            };
            if self.ends_pair(j) {
                let (a, b, c, d) = (
                    t[(j - 1, j - 1)] - value,
                    t[(j - 1, j)],
                    t[(j, j - 1)],
                    t[(j, j)] - value,
                );
                let determinant = pivot((a * d - b * c) / b) * b;
                let (upper, lower) = (right(j - 1), right(j));
                (x[j - 1], x[j]) = (
                    (d * upper - b * lower) / determinant,
                    (a * lower - c * upper) / determinant,
                );
            } else {
                x[j] = right(j) / pivot(t[(j, j)] - value);
            }
            if x[j].l1_norm() > 1e10 {
                x.unscale_mut(x[j].l1_norm());
            }
        }
        x
    }
}
