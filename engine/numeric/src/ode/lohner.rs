//! The error of a solution, as a box in a frame that turns with the flow.
//!
//! A box with fixed axes must be wrapped in a larger one at each rotation, and grows exponentially.
//! Here the axes follow the Jacobian of each step, and are made orthogonal again, the longest first.
//!
//! Source: Lohner, in Computer Arithmetic, Teubner 1987; Nedialkov, Jackson and Corliss, Applied
//! Mathematics and Computation 105, 1999.

use nalgebra::DMatrix;

use super::scalar::{Scalar, size, within};
use crate::DoubleInterval;

/// A square matrix, row after row.
type Entries = [DoubleInterval];

/// The error is `axes` times a vector that is within the `radii`.
pub(super) struct Parallelepiped {
    axes: Vec<DoubleInterval>,
    radii: Vec<f64>,
}

/// The identity matrix of this side, row after row.
pub(super) fn identity(side: usize) -> Vec<DoubleInterval> {
    let entry = |index: usize| DoubleInterval::point(f64::from(index / side == index % side));
    (0..side * side).map(entry).collect()
}

fn dot(terms: impl Iterator<Item = (DoubleInterval, DoubleInterval)>) -> DoubleInterval {
    terms.fold(within(0.0), |sum, (a, b)| sum.plus(&a.times(&b)))
}

fn product(a: &Entries, b: &Entries, side: usize) -> Vec<DoubleInterval> {
    let entry =
        |at: usize| dot((0..side).map(|k| (a[at / side * side + k], b[k * side + at % side])));
    (0..side * side).map(entry).collect()
}

/// Bounds for the image of a box about zero, to which a box of the radii `added` is added.
pub(super) fn image(matrix: &Entries, radii: &[f64], added: &[f64]) -> Vec<f64> {
    let bound = |(row, added): (&Entries, &f64)| {
        let sum = dot(row
            .iter()
            .zip(radii)
            .map(|(entry, radius)| (*entry, within(*radius))));
        size(sum.plus(&within(*added)))
    };
    matrix.chunks(radii.len()).zip(added).map(bound).collect()
}

impl Parallelepiped {
    pub fn new(radii: Vec<f64>) -> Self {
        let axes = identity(radii.len());
        Self { axes, radii }
    }

    /// A bound for the error of each component.
    pub fn bounds(&self) -> Vec<f64> {
        image(&self.axes, &self.radii, &vec![0.0; self.radii.len()])
    }

    /// The error after a step with this Jacobian, which itself errs by up to `local`.
    pub fn moved(&self, jacobian: &Entries, local: &[f64]) -> Self {
        let side = self.radii.len();
        let turned = product(jacobian, &self.axes, side);
        let length = |column: usize| {
            let entries = (0..side).map(|row| size(turned[row * side + column]));
            entries.fold(0.0, f64::max) * self.radii[column]
        };
        let mut order: Vec<usize> = (0..side).collect();
        order.sort_by(|a, b| length(*b).total_cmp(&length(*a)));

        let centre = |row: usize, column: usize| turned[row * side + order[column]].middle();
        let frame = DMatrix::from_fn(side, side, centre).qr().q();
        let entries = |entry: &dyn Fn(usize, usize) -> f64| -> Vec<DoubleInterval> {
            let all = (0..side * side).map(|at| entry(at / side, at % side));
            all.map(DoubleInterval::point).collect()
        };
        let axes = entries(&|row, column| frame[(row, column)]);
        let transpose = entries(&|row, column| frame[(column, row)]);

        // With Q^T*Q = I - E, the inverse of Q is Q^T + E*Q^T + …, by Neumann's series.
        let gram = product(&transpose, &axes, side);
        let defects = gram.iter().zip(identity(side)).map(|(a, b)| size(*a - b));
        let defect: f64 = defects.sum();
        let slack = within(if defect < 0.25 {
            4.0 * defect
        } else {
            f64::INFINITY
        });
        let inverse: Vec<_> = transpose.iter().map(|entry| entry.plus(&slack)).collect();

        let added = image(&inverse, local, &vec![0.0; side]);
        let radii = image(&product(&inverse, &turned, side), &self.radii, &added);
        Self { axes, radii }
    }
}
