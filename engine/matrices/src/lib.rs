//! Matrices beyond exact entries: symbols that stand for matrices, and large matrices whose
//! decompositions have no closed form. Internal: use `axiom-api` instead.
//!
//! Invariant: doubles only supply starting values. A figure comes from an enclosure that is proved.

pub mod enclosures;
mod figures;
mod fourier;
pub mod large;
mod pencil;
pub mod symbols;

use axiom_algebra::Matrix;
use axiom_core::budget;

pub use figures::{figure_of, figures, real_figures};
pub use fourier::long_fourier;
pub use pencil::pencil_eigenspaces;

/// The Kronecker product: a block `a[j][k]*b` for each entry of `a`.
pub fn kronecker(a: &Matrix, b: &Matrix) -> Matrix {
    let (height, width) = (a.height() * b.height(), a.width() * b.width());
    budget::reserve_bits(256.0 * height as f64 * width as f64);
    Matrix::from_fn(height, width, |row, column| {
        &a[row / b.height()][column / b.width()] * &b[row % b.height()][column % b.width()]
    })
}
