//! The singular value decomposition: reduction to a real bidiagonal matrix, and QR sweeps that keep
//! small values accurate.
//!
//! Source: Demmel and Kahan, Accurate singular values of bidiagonal matrices (1990).

use axiom_script::Result;
use nalgebra::DMatrix;

use super::orthogonal::{Reflection, Rotation, basis, reflected, triangularize};
use super::{Scalar, UNIT_ROUNDOFF, charge, no_convergence, product};

/// An entry this much smaller than its neighbours is taken for zero: `ε^(7/8)`.
const TOLERANCE: f64 = 98.7 * UNIT_ROUNDOFF;

/// `a = u diag(values) v*`, with the values in descending order.
pub struct Decomposition<T> {
    pub u: DMatrix<T>,
    pub values: Vec<f64>,
    pub v: DMatrix<T>,
}

/// If it is `full`, `u` and `v` are square.
pub fn decompose<T: Scalar>(a: DMatrix<T>, is_full: bool) -> Result<Decomposition<T>> {
    let is_wide = a.nrows() < a.ncols();
    let mut tall = if is_wide { a.adjoint() } else { a };
    let (m, n) = tall.shape();
    let width = if is_full { m } else { n };

    // A matrix that is far from square is made triangular first.
    if m > n && m >= n * 11 / 6 {
        let reflections = triangularize(&mut tall);
        let triangle = tall.rows(0, n).into_owned();
        let mut result = decompose(
            if is_wide {
                triangle.adjoint()
            } else {
                triangle
            },
            false,
        )?;
        let long = if is_wide {
            &mut result.v
        } else {
            &mut result.u
        };
        *long = reflected(&reflections, long, m, width);
        return Ok(result);
    }

    let (mut left, mut right) = (Vec::new(), Vec::new());
    for k in 0..n {
        left.push(Reflection::clearing(&mut tall, k, k));
        if k + 1 < n {
            right.push(Reflection::new(
                k + 1,
                (k + 1..n).map(|column| tall[(k, column)].conjugate()),
            ));
            right[k].reflect_rows(&mut tall, k + 1..m);
        }
    }
    let images = |reflections: &[Reflection<T>]| reflections.iter().map(|h| h.image).collect();
    let mut form = Bidiagonal {
        d: images(&left),
        e: images(&right),
        sides: [basis(&left, m, width), basis(&right, n, n)],
    };
    if is_wide {
        form.transpose();
    }
    form.diagonalize()?;
    let [u, v] = form.sides;
    Ok(Decomposition {
        u,
        values: form.d,
        v,
    })
}

impl<T: Scalar> Decomposition<T> {
    /// The number of values above `cutoff` times the largest.
    pub fn rank(&self, cutoff: f64) -> usize {
        self.values
            .iter()
            .filter(|&&value| value > cutoff * self.values[0])
            .count()
    }

    pub fn pseudoinverse(&self, cutoff: f64) -> DMatrix<T> {
        let rank = self.rank(cutoff);
        let scaled = DMatrix::from_fn(self.v.nrows(), rank, |i, j| {
            self.v[(i, j)].unscale(self.values[j])
        });
        product(&scaled, &self.u.columns(0, rank).adjoint())
    }
}

/// The inverse on the singular values above `cutoff` times the largest.
pub fn pseudoinverse<T: Scalar>(a: DMatrix<T>, cutoff: f64) -> Result<DMatrix<T>> {
    Ok(decompose(a, false)?.pseudoinverse(cutoff))
}

/// The shortest `x` that minimizes `|a x - right|`.
pub fn least_squares<T: Scalar>(
    a: DMatrix<T>,
    right: &DMatrix<T>,
    cutoff: f64,
) -> Result<DMatrix<T>> {
    Ok(product(&pseudoinverse(a, cutoff)?, right))
}

/// An upper bidiagonal matrix, between `u` and `v`.
struct Bidiagonal<T> {
    d: Vec<f64>,
    e: Vec<f64>,
    sides: [DMatrix<T>; 2],
}

impl<T: Scalar> Bidiagonal<T> {
    /// Transposes the whole product, and rotates the lower bidiagonal matrix to an upper one.
    fn transpose(&mut self) {
        self.sides.reverse();
        for k in 0..self.e.len() {
            let (rotation, length) = Rotation::clearing(self.d[k], self.e[k]);
            (self.d[k], self.e[k]) = (length, rotation.sin * self.d[k + 1]);
            self.d[k + 1] *= rotation.cos;
            rotation.turn_columns(&mut self.sides[0], k, k + 1);
        }
    }

    /// Estimates, from below, the least singular value of each leading part of a path.
    fn lower_bounds(&self, path: &[usize]) -> Vec<f64> {
        let mut bounds = vec![self.d[path[0]].abs()];
        for (k, pair) in path.windows(2).enumerate() {
            let share = bounds[k] / (bounds[k] + self.e[pair[0].min(pair[1])].abs());
            bounds.push(self.d[pair[1]].abs() * share.max(0.0));
        }
        bounds
    }

    fn diagonalize(&mut self) -> Result<()> {
        let n = self.d.len();
        let least = self
            .lower_bounds(&(0..n).collect::<Vec<_>>())
            .into_iter()
            .fold(f64::MAX, f64::min);
        let negligible = (TOLERANCE * least / (n as f64).sqrt()).max(1e-300);

        let (mut end, mut previous, mut goes_down) = (n, 0..0, true);
        for _ in 0..60 * n {
            charge(n);
            let Some(last) = end.checked_sub(1) else {
                self.sort();
                return Ok(());
            };
            let start = (1..end)
                .rev()
                .find(|&k| self.e[k - 1].abs() <= negligible)
                .unwrap_or(0);
            if start > 0 {
                self.e[start - 1] = 0.0;
            }
            if end - start <= 2 {
                if start < last {
                    self.solve_pair(start);
                }
                end = start;
                continue;
            }

            if start >= previous.end || end <= previous.start {
                goes_down = self.d[start].abs() >= self.d[last].abs();
            }
            let path: Vec<_> = if goes_down {
                (start..end).collect()
            } else {
                (start..end).rev().collect()
            };
            if self.step(&path) {
                previous = start..end;
            }
        }
        Err(no_convergence())
    }

    /// Either splits the block or sweeps along it, and says whether it swept.
    fn step(&mut self, path: &[usize]) -> bool {
        let edge = |k: usize| path[k].min(path[k + 1]);
        let (last, bounds) = (path.len() - 1, self.lower_bounds(path));
        let far_end = (last - 1, self.d[path[last]].abs());
        let mut tests = [far_end]
            .into_iter()
            .chain(bounds[..last].iter().copied().enumerate());
        if let Some((k, _)) = tests.find(|&(k, size)| self.e[edge(k)].abs() <= TOLERANCE * size) {
            self.e[edge(k)] = 0.0;
            return false;
        }

        let entries = path
            .iter()
            .map(|&k| self.d[k])
            .chain((0..last).map(|k| self.e[edge(k)]));
        let spread = bounds.into_iter().fold(f64::MAX, f64::min)
            / entries.fold(0.0, |most, x| x.abs().max(most));
        let shift = two_by_two(
            self.d[path[last - 1]],
            self.e[edge(last - 1)],
            self.d[path[last]],
        )
        .0[1]
            .abs();
        if self.d.len() as f64 * TOLERANCE * spread <= UNIT_ROUNDOFF
            || (shift / self.d[path[0]]).powi(2) < UNIT_ROUNDOFF
        {
            self.sweep_without_shift(path);
        } else {
            self.sweep(path, shift);
        }
        true
    }

    /// An upward sweep is a downward sweep of the transpose, so the two sides change places.
    fn record(&mut self, from: usize, to: usize, first: Rotation, second: Rotation) {
        first.turn_columns(&mut self.sides[usize::from(from < to)], from, to);
        second.turn_columns(&mut self.sides[usize::from(from > to)], from, to);
    }

    fn sweep(&mut self, path: &[usize], shift: f64) {
        let edge = |k: usize| path[k].min(path[k + 1]);
        let lead = self.d[path[0]];
        let (mut f, mut g) = (
            (lead.abs() - shift) * (lead.signum() + shift / lead),
            self.e[edge(0)],
        );
        for k in 0..path.len() - 1 {
            let (d, e, from, to) = (&mut self.d, &mut self.e, path[k], path[k + 1]);
            let (first, length) = Rotation::clearing(f, g);
            if k > 0 {
                e[edge(k - 1)] = length;
            }
            (f, e[edge(k)]) = first.turn(d[from], e[edge(k)]);
            (g, d[to]) = first.turn(0.0, d[to]);

            let (second, length) = Rotation::clearing(f, g);
            d[from] = length;
            (f, d[to]) = second.turn(e[edge(k)], d[to]);
            if k + 2 < path.len() {
                (g, e[edge(k + 1)]) = second.turn(0.0, e[edge(k + 1)]);
            }
            self.record(from, to, first, second);
        }
        self.e[edge(path.len() - 2)] = f;
    }

    fn sweep_without_shift(&mut self, path: &[usize]) {
        let edge = |k: usize| path[k].min(path[k + 1]);
        let (mut first, mut second, last) =
            (Rotation::IDENTITY, Rotation::IDENTITY, path.len() - 1);
        for k in 0..last {
            let (from, to) = (path[k], path[k + 1]);
            let (rotation, length) = Rotation::clearing(self.d[from] * first.cos, self.e[edge(k)]);
            first = rotation;
            if k > 0 {
                self.e[edge(k - 1)] = second.sin * length;
            }
            (second, self.d[from]) =
                Rotation::clearing(second.cos * length, self.d[to] * first.sin);
            self.record(from, to, first, second);
        }
        let rest = self.d[path[last]] * first.cos;
        (self.d[path[last]], self.e[edge(last - 1)]) = (rest * second.cos, rest * second.sin);
    }

    fn solve_pair(&mut self, k: usize) {
        let (values, left, right) = two_by_two(self.d[k], self.e[k], self.d[k + 1]);
        (self.d[k], self.e[k], self.d[k + 1]) = (values[0], 0.0, values[1]);
        self.record(k, k + 1, right, left);
    }

    fn sort(&mut self) {
        let signed_side = usize::from(self.d.len() > 1);
        for (k, value) in self.d.iter_mut().enumerate() {
            if *value < 0.0 {
                self.sides[signed_side].column_mut(k).neg_mut();
            }
            *value = value.abs();
        }
        for last in (1..self.d.len()).rev() {
            let least = (0..=last).fold(
                0,
                |least, k| if self.d[k] <= self.d[least] { k } else { least },
            );
            self.d.swap(least, last);
            self.sides
                .iter_mut()
                .for_each(|side| side.swap_columns(least, last));
        }
    }
}

/// The signed singular values of `[[f, g], [0, h]]`, and its left and right rotations. `g` is not
/// 0.
fn two_by_two(f: f64, g: f64, h: f64) -> ([f64; 2], Rotation, Rotation) {
    if h.abs() > f.abs() {
        let (values, left, right) = two_by_two(h, g, f);
        let mirrored = |rotation: Rotation| Rotation {
            cos: rotation.sin,
            sin: rotation.cos,
        };
        return (values, mirrored(right), mirrored(left));
    }

    let (sizes, left, right);
    if (f / g).abs() < UNIT_ROUNDOFF {
        sizes = [g.abs(), (f / g * h).abs()];
        (left, right) = (
            Rotation {
                cos: 1.0,
                sin: h / g,
            },
            Rotation {
                cos: f / g,
                sin: 1.0,
            },
        );
    } else {
        let (l, m) = ((f.abs() - h.abs()) / f.abs(), g / f);
        let (s, r) = (((2.0 - l).powi(2) + m * m).sqrt(), l.hypot(m));
        let a = 0.5 * (s + r);
        let t = (m / (s + (2.0 - l)) + m / (r + l)) * (1.0 + a);
        let length = (t * t + 4.0).sqrt();
        sizes = [f.abs() * a, h.abs() / a];
        right = Rotation {
            cos: 2.0 / length,
            sin: t / length,
        };
        left = Rotation {
            cos: (right.cos + right.sin * m) / a,
            sin: h / f * right.sin / a,
        };
    }
    let sign = left.cos.signum()
        * if g.abs() > f.abs() {
            right.sin.signum() * g
        } else {
            right.cos.signum() * f
        };
    (
        [
            sizes[0].copysign(sign),
            sizes[1].copysign(sign * f.signum() * h.signum()),
        ],
        left,
        right,
    )
}
