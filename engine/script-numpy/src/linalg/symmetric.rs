//! Eigenvalues of a Hermitian matrix: reduction to a real tridiagonal one, and the implicit QL
//! iteration with Wilkinson's shift, run towards whichever end has the smaller entry.
//!
//! Source: Parlett, The Symmetric Eigenvalue Problem, chapters 7 and 8.

use axiom_script::Result;
use nalgebra::DMatrix;

use super::orthogonal::{Reflection, Rotation, pythagoras, reflected};
use super::{Scalar, UNIT_ROUNDOFF, charge, no_convergence};

/// The eigenvalues in ascending order, and the eigenvectors if they are wanted. Only the lower
/// triangle is read.
pub fn decompose<T: Scalar>(
    mut a: DMatrix<T>,
    wants_vectors: bool,
) -> Result<(Vec<f64>, DMatrix<T>)> {
    let n = a.nrows();
    for column in 0..n {
        a[(column, column)] = T::from_real(a[(column, column)].real());
        (0..column).for_each(|row| a[(row, column)] = a[(column, row)].conjugate());
    }
    let reflections: Vec<_> = (1..n)
        .map(|k| {
            let reflection = Reflection::clearing(&mut a, k, k - 1);
            reflection.reflect_rows(&mut a, k..n);
            reflection
        })
        .collect();

    let mut form = Tridiagonal {
        d: a.diagonal().iter().map(|entry| entry.real()).collect(),
        e: reflections
            .iter()
            .map(|reflection| reflection.image)
            .collect(),
        vectors: DMatrix::identity(if wants_vectors { n } else { 0 }, n),
    };
    form.diagonalize()?;
    let columns = if wants_vectors { n } else { 0 };
    let vectors = form.vectors.columns(0, columns).map(T::from_real);
    Ok((form.d, reflected(&reflections, &vectors, n, columns)))
}

/// The ascending eigenvalues of the matrix with the diagonal `d`, and `e` beside it.
pub fn tridiagonal_eigenvalues(d: Vec<f64>, e: Vec<f64>) -> Result<Vec<f64>> {
    let mut form = Tridiagonal {
        vectors: DMatrix::zeros(0, d.len()),
        d,
        e,
    };
    form.diagonalize()?;
    Ok(form.d)
}

struct Tridiagonal {
    d: Vec<f64>,
    /// `e[k]` joins `k` and `k + 1`.
    e: Vec<f64>,
    vectors: DMatrix<f64>,
}

impl Tridiagonal {
    fn is_split(&self, k: usize) -> bool {
        self.e[k].abs()
            <= self.d[k].abs().sqrt() * self.d[k + 1].abs().sqrt() * UNIT_ROUNDOFF + 1e-154
    }

    fn diagonalize(&mut self) -> Result<()> {
        let (n, mut start) = (self.d.len(), 0);
        while start < n {
            let end = (start..n - 1).find(|&k| self.is_split(k)).unwrap_or(n - 1);
            let mut block: Vec<_> = (start..=end).collect();
            if self.d[end].abs() < self.d[start].abs() {
                block.reverse();
            }
            self.deflate(&block)?;
            start = end + 1;
        }

        for k in 0..n {
            charge(n);
            let least = (k..n).fold(
                k,
                |least, j| if self.d[j] < self.d[least] { j } else { least },
            );
            self.d.swap(k, least);
            self.vectors.swap_columns(k, least);
        }
        Ok(())
    }

    /// Finds the eigenvalues of a block, in the order of its indices.
    fn deflate(&mut self, mut block: &[usize]) -> Result<()> {
        for _ in 0..31 * block.len() {
            let split = block
                .windows(2)
                .position(|pair| self.is_split(pair[0].min(pair[1])));
            if let Some(k) = split {
                self.e[block[k].min(block[k + 1])] = 0.0;
            }
            let active = &block[..split.map_or(block.len(), |k| k + 1)];
            match *active {
                [] => return Ok(()),
                [_] => {}
                [first, second] => self.solve_pair(first.min(second)),
                _ => {
                    self.sweep(active);
                    continue;
                }
            }
            block = &block[active.len()..];
        }
        Err(no_convergence())
    }

    /// Chases a bulge from the last of these indices to the first.
    fn sweep(&mut self, active: &[usize]) {
        let (d, e) = (&mut self.d, &mut self.e);
        let (near, edge) = (active[0], active[0].min(active[1]));
        let gap = (d[active[1]] - d[near]) / (2.0 * e[edge]);
        let mut g = d[active[active.len() - 1]] - d[near]
            + e[edge] / (gap + pythagoras(gap, 1.0).copysign(gap));

        let (mut rotation, mut p, mut behind) = (Rotation { cos: 1.0, sin: 1.0 }, 0.0, None);
        for pair in active.windows(2).rev() {
            let (to, from, edge) = (pair[0], pair[1], pair[0].min(pair[1]));
            let b = rotation.cos * e[edge];
            let (next, length) = Rotation::clearing(g, rotation.sin * e[edge]);
            rotation = next;
            if let Some(behind) = behind.replace(edge) {
                e[behind] = length;
            }

            g = d[from] - p;
            let r = (d[to] - g) * rotation.sin + 2.0 * rotation.cos * b;
            p = rotation.sin * r;
            d[from] = g + p;
            g = rotation.cos * r - b;
            rotation.turn_columns(&mut self.vectors, from, to);
        }
        d[near] -= p;
        e[edge] = g;
    }

    /// Diagonalizes the block at `k` and `k + 1`, with the eigenvalue of larger size first.
    fn solve_pair(&mut self, k: usize) {
        let (a, b, c) = (self.d[k], self.e[k], self.d[k + 1]);
        let (sum, root) = (a + c, pythagoras(a - c, 2.0 * b));
        let first = 0.5 * if sum < 0.0 { sum - root } else { sum + root };
        let (larger, smaller) = if a.abs() > c.abs() { (a, c) } else { (c, a) };
        let second = if sum == 0.0 {
            -first
        } else {
            larger / first * smaller - b / first * b
        };

        let leg = if a >= c { a - c + root } else { a - c - root };
        let unit = |ratio: f64| (1.0 + ratio * ratio).sqrt().recip();
        let (cos, sin) = if leg.abs() > 2.0 * b.abs() {
            let cotangent = -2.0 * b / leg;
            (cotangent * unit(cotangent), unit(cotangent))
        } else {
            let tangent = -leg / (2.0 * b);
            (unit(tangent), tangent * unit(tangent))
        };
        let (cos, sin) = if (sum < 0.0) == (a < c) {
            (-sin, cos)
        } else {
            (cos, sin)
        };
        Rotation { cos, sin }.turn_columns(&mut self.vectors, k, k + 1);
        (self.d[k], self.e[k], self.d[k + 1]) = (first, 0.0, second);
    }
}
