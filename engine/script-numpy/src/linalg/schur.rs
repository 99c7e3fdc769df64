//! The Schur form of a general matrix: balancing, reduction to Hessenberg form, and the QR
//! iteration, with Francis's double shift if it is real.
//!
//! Source: Golub and Van Loan, Matrix Computations, sections 7.4 and 7.5; Ahues and Tisseur, A new
//! deflation criterion for the QR algorithm (1997).

use std::ops::Range;

use axiom_script::{Complex64, Result};
use nalgebra::DMatrix;

use super::orthogonal::{Reflection, Rotation, pythagoras};
use super::{Scalar, charge, no_convergence};

/// After this many sweeps with no deflation, an arbitrary shift breaks the cycle.
const STALL: usize = 10;

/// The original matrix is `z t z⁻¹`.
pub struct Schur<T> {
    pub t: DMatrix<T>,
    pub z: DMatrix<T>,
}

/// What differs between the real and the complex iteration.
pub trait Iterate: Scalar {
    /// The largest block that is left on the diagonal.
    const BLOCK: usize;
    fn sweep(schur: &mut Schur<Self>, block: Range<usize>, sweeps: usize);
    fn finish_pair(_schur: &mut Schur<Self>, _start: usize) {}
}

impl<T: Iterate> Schur<T> {
    pub fn new(t: DMatrix<T>) -> Result<Self> {
        let n = t.nrows();
        let mut schur = Self {
            t,
            z: DMatrix::identity(n, n),
        };
        let active = schur.isolate();
        schur.balance(active.clone());
        for column in active.start..active.end.saturating_sub(1) {
            let reflection = Reflection::clearing(&mut schur.t, column + 1, column);
            reflection.reflect_rows(&mut schur.t, 0..n);
            reflection.reflect_rows(&mut schur.z, 0..n);
        }

        let (mut end, mut sweeps) = (active.end, 0);
        while end > active.start {
            let start = (active.start + 1..end)
                .rev()
                .find(|&k| schur.is_split(k))
                .unwrap_or(active.start);
            if start > 0 {
                schur.t[(start, start - 1)] = T::from_real(0.0);
            }
            if end - start <= T::BLOCK {
                if end - start == 2 {
                    T::finish_pair(&mut schur, start);
                }
                (end, sweeps) = (start, 0);
            } else if sweeps < 30 * n.max(10) {
                sweeps += 1;
                T::sweep(&mut schur, start..end, sweeps);
            } else {
                return Err(no_convergence());
            }
        }
        Ok(schur)
    }

    /// Permutes eigenvalues that can be read off to the ends, and gives the part between them.
    fn isolate(&mut self) -> Range<usize> {
        let mut active = 0..self.t.nrows();
        for is_by_rows in [true, false] {
            let mut size = usize::MAX;
            while active.len() < size {
                size = active.len();
                charge(size * size);
                let places: Vec<_> = if is_by_rows {
                    active.clone().rev().collect()
                } else {
                    active.clone().collect()
                };
                for k in places {
                    let entry = |j| self.t[if is_by_rows { (k, j) } else { (j, k) }];
                    if active.clone().all(|j| j == k || entry(j).is_zero())
                        && let Some(end) = if is_by_rows {
                            active.next_back()
                        } else {
                            active.next()
                        }
                    {
                        self.t.swap_columns(k, end);
                        self.t.swap_rows(k, end);
                        self.z.swap_columns(k, end);
                    }
                }
            }
        }
        active
    }

    /// Scales by powers of 2 until each row and its column have about the same norm. Each scaling
    /// shrinks the matrix by a fixed share of their norms, so this ends.
    fn balance(&mut self, active: Range<usize>) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            charge(self.t.len());
            for k in active.clone() {
                let mut column = self.t.view((active.start, k), (active.len(), 1)).norm();
                let mut row = self.t.view((k, active.start), (1, active.len())).norm();
                if !column.is_normal() || !row.is_normal() {
                    continue;
                }
                let (before, mut factor) = (column + row, 1.0);
                while column < row / 2.0 {
                    (factor, column, row) = (factor * 2.0, column * 2.0, row / 2.0);
                }
                while column / 2.0 >= row {
                    (factor, column, row) = (factor / 2.0, column / 2.0, row * 2.0);
                }
                if column + row < 0.95 * before {
                    has_changed = true;
                    self.t.row_mut(k).unscale_mut(factor);
                    self.t.column_mut(k).scale_mut(factor);
                    self.z.column_mut(k).scale_mut(factor);
                }
            }
        }
    }

    /// Whether the entry left of the diagonal in row `k` is negligible.
    fn is_split(&self, k: usize) -> bool {
        const TINY: f64 = f64::MIN_POSITIVE / f64::EPSILON;
        let size = |i: usize, j: usize| self.t.get((i, j)).map_or(0.0, |entry| entry.norm1());
        let (below, above) = (size(k, k - 1), size(k - 1, k));
        let mut scale = size(k - 1, k - 1) + size(k, k);
        if scale == 0.0 {
            scale = size(k - 1, k.wrapping_sub(2)) + size(k + 1, k);
        }

        let (corner, gap) = (
            size(k, k),
            (self.t[(k - 1, k - 1)] - self.t[(k, k)]).norm1(),
        );
        let sum = below.max(above) + corner.max(gap);
        let allowed = f64::EPSILON * (corner.min(gap) * (corner.max(gap) / sum));
        below <= TINY
            || below <= f64::EPSILON * scale
                && below.min(above) * (below.max(above) / sum) <= allowed.max(TINY)
    }

    /// Chases the bulge that `first` starts at the row `top` down and out of the block.
    fn chase(&mut self, block: Range<usize>, top: usize, first: &[T]) {
        let n = self.t.nrows();
        for k in top..block.end - 1 {
            let rows = k..block.end.min(k + first.len());
            let reflection = if k == top {
                Reflection::new(k, first.iter().copied())
            } else {
                Reflection::new(k, rows.clone().map(|row| self.t[(row, k - 1)]))
            };
            if k > block.start {
                reflection.reflect_columns(&mut self.t, k - 1..k);
                rows.clone()
                    .skip(1)
                    .for_each(|row| self.t[(row, k - 1)] = T::from_real(0.0));
            }
            if k > top {
                self.t[(k, k - 1)] = T::from_real(reflection.image);
            }
            reflection.reflect_columns(&mut self.t, k..n);
            reflection.reflect_rows(&mut self.t, 0..block.end.min(rows.end + 1));
            reflection.reflect_rows(&mut self.z, 0..n);
        }
    }
}

impl Iterate for Complex64 {
    const BLOCK: usize = 1;

    /// Shifts by the eigenvalue of the last block of two that is nearer to its corner.
    fn sweep(schur: &mut Schur<Self>, block: Range<usize>, sweeps: usize) {
        let (t, top, last) = (&schur.t, block.start, block.end - 1);
        let (mut shift, coupling) = (t[(last, last)], t[(last - 1, last)] * t[(last, last - 1)]);
        if sweeps.is_multiple_of(STALL) {
            shift += 0.75 * t[(last, last - 1)].norm();
        } else if coupling != Self::ZERO {
            let half_gap = 0.5 * (t[(last - 1, last - 1)] - shift);
            let root = axiom_script_std::complex::sqrt(half_gap * half_gap + coupling);
            shift -= coupling
                / (half_gap
                    + if (half_gap * root.conj()).re < 0.0 {
                        -root
                    } else {
                        root
                    });
        }
        let first = [t[(top, top)] - shift, t[(top + 1, top)]];
        schur.chase(block, top, &first);
    }
}

/// The shifts `re ± i im`. Of two real eigenvalues, the one nearer to the corner is used twice.
fn double_shift(t: &DMatrix<f64>, block: &Range<usize>, sweeps: usize) -> (f64, f64) {
    let (top, last) = (block.start, block.end - 1);
    let arbitrary =
        |size: f64, near: f64| [0.75 * size + near, -0.4375 * size, size, 0.75 * size + near];
    let corner = match sweeps % (2 * STALL) {
        0 => arbitrary(
            t[(last, last - 1)].abs() + t[(last - 1, last - 2)].abs(),
            t[(last, last)],
        ),
        STALL => arbitrary(
            t[(top + 1, top)].abs() + t[(top + 2, top + 1)].abs(),
            t[(top, top)],
        ),
        _ => [
            t[(last - 1, last - 1)],
            t[(last - 1, last)],
            t[(last, last - 1)],
            t[(last, last)],
        ],
    };
    let scale = corner[0].abs() + corner[1].abs() + corner[2].abs() + corner[3].abs();
    let [a, b, c, d] = corner.map(|entry| entry / scale);

    let mean = (a + d) / 2.0;
    let determinant = (a - mean) * (d - mean) - b * c;
    let root = determinant.abs().sqrt();
    if determinant >= 0.0 {
        return (mean * scale, root * scale);
    }
    let is_upper_nearer = (mean + root - d).abs() <= (mean - root - d).abs();
    (
        if is_upper_nearer {
            mean + root
        } else {
            mean - root
        } * scale,
        0.0,
    )
}

impl Iterate for f64 {
    const BLOCK: usize = 2;

    /// Starts at the lowest row where two small subdiagonal entries in a row allow it.
    fn sweep(schur: &mut Schur<Self>, block: Range<usize>, sweeps: usize) {
        let t = &schur.t;
        let (re, im) = double_shift(t, &block, sweeps);
        let first_column = |m: usize| {
            let gap = t[(m, m)] - re;
            let scale = gap.abs() + im + t[(m + 1, m)].abs();
            let below = t[(m + 1, m)] / scale;
            let v = [
                below * t[(m, m + 1)] + gap * (gap / scale) + im * (im / scale),
                below * (t[(m, m)] + t[(m + 1, m + 1)] - re - re),
                below * t[(m + 2, m + 1)],
            ];
            v.map(|entry| entry / (v[0].abs() + v[1].abs() + v[2].abs()))
        };
        let can_start = |&m: &usize| {
            let v = first_column(m).map(f64::abs);
            let diagonal = t[(m - 1, m - 1)].abs() + t[(m, m)].abs() + t[(m + 1, m + 1)].abs();
            t[(m, m - 1)].abs() * (v[1] + v[2]) <= f64::EPSILON * v[0] * diagonal
        };
        let top = (block.start + 1..block.end - 2)
            .rev()
            .find(can_start)
            .unwrap_or(block.start);
        let first = first_column(top);
        schur.chase(block, top, &first);
    }

    fn finish_pair(schur: &mut Schur<Self>, k: usize) {
        let places = [(k, k), (k, k + 1), (k + 1, k), (k + 1, k + 1)];
        let (entries, rotation) = standard_pair(places.map(|place| schur.t[place]));
        for column in k + 2..schur.t.ncols() {
            let (upper, lower) = ((k, column), (k + 1, column));
            (schur.t[upper], schur.t[lower]) = rotation.turn(schur.t[upper], schur.t[lower]);
        }
        rotation.turn_columns(&mut schur.t, k, k + 1);
        rotation.turn_columns(&mut schur.z, k, k + 1);
        places
            .into_iter()
            .zip(entries)
            .for_each(|(place, entry)| schur.t[place] = entry);
    }
}

/// Rotates `[[a, b], [c, d]]` until it is triangular, or else has equal diagonal entries.
fn standard_pair([a, b, c, d]: [f64; 4]) -> ([f64; 4], Rotation) {
    if c == 0.0 || a == d && b != 0.0 && b.signum() != c.signum() {
        return ([a, b, c, d], Rotation::IDENTITY);
    }
    if b == 0.0 {
        return ([d, -c, 0.0, a], Rotation { cos: 0.0, sin: 1.0 });
    }

    let half_gap = 0.5 * (a - d);
    let (larger, smaller) = (
        b.abs().max(c.abs()),
        b.abs().min(c.abs()) * b.signum() * c.signum(),
    );
    let scale = half_gap.abs().max(larger);
    let discriminant = half_gap / scale * half_gap + larger / scale * smaller;
    if discriminant >= 4.0 * f64::EPSILON {
        let z = half_gap + (scale.sqrt() * discriminant.sqrt()).copysign(half_gap);
        let length = pythagoras(c, z);
        return (
            [d + z, b - c, 0.0, d - larger / z * smaller],
            Rotation {
                cos: z / length,
                sin: c / length,
            },
        );
    }

    // The eigenvalues are complex, or nearly equal.
    let length = pythagoras(b + c, a - d);
    let cos = (0.5 * (1.0 + (b + c).abs() / length)).sqrt();
    let equalizing = Rotation {
        cos,
        sin: -(half_gap / (length * cos)) * (b + c).signum(),
    };
    let ((a, b), (c, d)) = (equalizing.turn(a, b), equalizing.turn(c, d));
    let ((a, c), (b, d)) = (equalizing.turn(a, c), equalizing.turn(b, d));
    let mean = 0.5 * (a + d);
    if c == 0.0 || b != 0.0 && b.signum() != c.signum() {
        return ([mean, b, c, mean], equalizing);
    }

    let (root_b, root_c) = (b.abs().sqrt(), c.abs().sqrt());
    let (offset, scale) = ((root_b * root_c).copysign(c), (b + c).abs().sqrt().recip());
    let (cos, sin) = Rotation {
        cos: equalizing.cos,
        sin: -equalizing.sin,
    }
    .turn(root_b * scale, root_c * scale);
    (
        [mean + offset, b - c, 0.0, mean - offset],
        Rotation { cos, sin },
    )
}
