//! `numpy.linalg` and `scipy.linalg`.
//!
//! The order of eigenvalues and the signs of vectors are not fixed by the mathematics, and scripts
//! print them. So the factorizations take the steps that LAPACK takes, which nalgebra's do not.
//! Source: Anderson and others, LAPACK Users' Guide (1999).

mod eigen;
mod functions;
mod lu;
mod norms;
mod orthogonal;
mod schur;
mod scipy;
mod singular;
mod symmetric;

use axiom_core::budget;
use axiom_script::{Complex64, Exception, ExceptionKind, Result, Vm};
pub use functions::{MODULE, eigenvalues, withheld};
pub use lu::solve;
use nalgebra::{ComplexField, DMatrix};
pub use scipy::SCIPY;
pub use singular::{Decomposition, decompose, least_squares};

use crate::array::{Array, Dtype, Element};

/// Half the distance from 1 to the next double.
const UNIT_ROUNDOFF: f64 = f64::EPSILON / 2.0;

/// A real or a complex entry.
pub trait Scalar: ComplexField<RealField = f64> + Element + Copy {}
impl Scalar for f64 {}
impl Scalar for Complex64 {}

/// Evaluates `$body` with `$T` as the [`Scalar`] that holds this type of item.
macro_rules! with_scalar {
    ($dtype:expr, $T:ident => $body:expr) => {
        if $dtype == $crate::array::Dtype::Complex {
            type $T = axiom_script::Complex64;
            $body
        } else {
            type $T = f64;
            $body
        }
    };
}
use with_scalar;

fn error(message: impl Into<String>) -> Exception {
    Exception::new(ExceptionKind::LinAlgError, message)
}

fn no_convergence() -> Exception {
    Exception::unsupported("a matrix on which the QR iteration does not converge")
}

/// Charges for a pass over this many entries.
fn charge(entries: usize) {
    budget::charge(1 + entries as u64 / 16);
}

/// The matrix in an array of two dimensions. Entries whose squares could overflow are refused.
pub fn matrix<T: Scalar>(vm: &mut Vm, array: &Array) -> Result<DMatrix<T>> {
    let (rows, columns) = match *array.shape() {
        _ if array.dtype() == Dtype::Object => {
            let refusal = Exception::unsupported("`linalg` on an array of objects");
            return Err(refusal.with_hint("use astype(float), or sympy.Matrix"));
        }
        [rows, columns] if array.size() > 0 => (rows, columns),
        [_] => {
            return Err(error(
                "1-dimensional array given. Array must be at least two-dimensional",
            ));
        }
        _ => {
            return Err(Exception::unsupported("`linalg` on an array of this shape"));
        }
    };
    let entries = array.to_vec::<T>(vm)?;
    let largest = entries
        .iter()
        .fold(0.0, |largest, x| x.norm1().max(largest));
    if !entries.iter().all(|x| x.is_finite())
        || largest > 1e140
        || largest < 1e-140 && largest > 0.0
    {
        return Err(Exception::unsupported(
            "`linalg` on entries near the limits of floats",
        ));
    }
    Ok(DMatrix::from_row_slice(rows, columns, &entries))
}

fn square<T: Scalar>(vm: &mut Vm, array: &Array) -> Result<DMatrix<T>> {
    match matrix(vm, array)? {
        matrix if matrix.is_square() => Ok(matrix),
        _ => Err(error("Last 2 dimensions of the array must be square")),
    }
}

/// The array of a matrix.
pub fn array<T: Scalar>(matrix: &DMatrix<T>) -> Array {
    Array::new(
        &[matrix.nrows(), matrix.ncols()],
        matrix.transpose().as_slice().to_vec(),
    )
}

/// The product, charged to the budget.
pub fn product<T: Scalar>(left: &DMatrix<T>, right: &DMatrix<T>) -> DMatrix<T> {
    crate::array::reserve(&[left.nrows(), right.ncols()], size_of::<T>());
    let mut product = DMatrix::zeros(left.nrows(), right.ncols());
    for column in 0..right.ncols() {
        charge(left.len());
        product.set_column(column, &(left * right.column(column)));
    }
    product
}
