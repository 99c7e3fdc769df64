//! The table of `scipy.linalg`.

use axiom_script::{Exception, Module, Native, Result, Value, Vm};
use nalgebra::DMatrix;

use super::functions::{self, SHARED, has_mode, of_matrix, withheld};
use super::lu::{self, Factors};
use super::{Scalar, array, matrix, product, singular, square, symmetric, with_scalar};
use crate::argument::Arguments;
use crate::array::{Array, Dtype};

pub static SCIPY: Module = Module {
    name: "scipy.linalg",
    members: &[OWN, SHARED, crate::verbs::EQUATIONS],
};

static OWN: &[Native] = &[
    // The length of a vector comes straight from BLAS, as a built-in float.
    of_matrix!("norm", "a, ord?, axis?, keepdims?", |vm, a, args| {
        let size = super::norms::norm(vm, args)?;
        let is_length = a.rank() == 1 && matches!(args.rest(1), [] | [Value::Int(2)]);
        if is_length && a.dtype() >= Dtype::Float {
            vm.to_f64(&size)?.into()
        } else {
            size
        }
    }),
    of_matrix!("svd", "a, full_matrices?, compute_uv?", |vm, a, args| {
        let result = functions::decompose(vm, &a, args)?;
        result.as_sequence().map_or(result, Value::tuple)
    }),
    of_matrix!("expm", "A", |vm, a, _| {
        with_scalar!(a.dtype(), T => array(&exponential(square::<T>(vm, &a)?)))
    }),
    of_matrix!("det", "a", |vm, a, _| with_scalar!(a.dtype(), T => {
        Array::filled(&[], Factors::new(square::<T>(vm, &a)?).determinant()).into_result()
    })),
    of_matrix!("eigvals", "a", |vm, a, _| {
        let values = functions::eigenvalues(vm, &a)?;
        values.cast(vm, Dtype::Complex)?
    }),
    of_matrix!("eig", "a", |vm, a, _| {
        let (values, vectors) = functions::eigensystem(vm, &a)?;
        Value::tuple([values.cast(vm, Dtype::Complex)?, vectors])
    }),
    of_matrix!("eigvalsh", "a, b?", |vm, a, args| {
        let (values, _) = pencil(vm, &a, args.optional(1))?;
        values
    }),
    of_matrix!("eigh", "a, b?, *, eigvals_only?", |vm, a, args| {
        let (values, vectors) = pencil(vm, &a, args.optional(1))?;
        if vm.flag(args.keyword("eigvals_only"), false)? {
            values
        } else {
            Value::tuple([values, vectors])
        }
    }),
    of_matrix!("eigh_tridiagonal", "d, e, eigvals_only?", |vm, d, args| {
        let (d, e) = (d.floats(vm)?, Array::read_vector(vm, &args[1])?);
        if d.len() != e.len() + 1 {
            return Err(Exception::value_error(
                "d must have one more element than e",
            ));
        }
        let values = Value::from(Array::vector(symmetric::tridiagonal_eigenvalues(d, e)?));
        if vm.flag(args.get(2), false)? {
            values
        } else {
            Value::tuple([values, other_vectors()])
        }
    }),
    of_matrix!(
        "null_space",
        "A, rcond?",
        |vm, a, args| with_scalar!(a.dtype(), T => {
            let a = matrix::<T>(vm, &a)?;
            let default = a.nrows().max(a.ncols()) as f64 * f64::EPSILON;
            let cutoff = vm.real_or(args.optional(1), default)?;
            let parts = singular::decompose(a, true)?;
            array(&parts.v.columns_range(parts.rank(cutoff)..).into_owned())
        })
    ),
    of_matrix!("lu", "a", |vm, a, _| with_scalar!(a.dtype(), T => {
        if a.shape().first() != a.shape().last() {
            return Err(Exception::unsupported("`lu` of a matrix that is not square"));
        }
        let Factors { entries, rows, .. } = Factors::new(square::<T>(vm, &a)?);
        let permutation = DMatrix::from_fn(rows.len(), rows.len(), |i, j| f64::from(rows[j] == i));
        let mut lower = entries.lower_triangle();
        lower.fill_diagonal(T::from(1.0));
        Value::tuple([array(&permutation), array(&lower), array(&entries.upper_triangle())])
    })),
    of_matrix!("qr", "a, *, mode?", |vm, a, args| {
        let (q, r) =
            functions::orthogonalize(vm, &a, !has_mode(args.keyword("mode"), "full", "economic")?)?;
        Value::tuple([q, r])
    }),
    of_matrix!(
        "cholesky",
        "a, lower?",
        |vm, a, args| with_scalar!(a.dtype(), T => {
            let a = square::<T>(vm, &a)?;
            if vm.flag(args.get(1), false)? {
                array(&lu::cholesky(a)?)
            } else {
                array(&lu::cholesky(a.adjoint())?.adjoint())
            }
        })
    ),
];

/// For one matrix SciPy has another method than NumPy, which gives other signs.
fn other_vectors() -> Value {
    withheld("eigenvectors from SciPy (use numpy.linalg.eigh)")
}

/// The `λ` and `x` with `a x = λ b x`, where `b` is positive definite.
fn pencil(vm: &mut Vm, a: &Array, b: Option<&Value>) -> Result<(Value, Value)> {
    let Some(b) = b else {
        return Ok((
            functions::hermitian_eigenvalues(vm, a)?.into(),
            other_vectors(),
        ));
    };
    let b = Array::read(vm, b)?;
    if a.shape() != b.shape() {
        return Err(Exception::value_error("wrong b dimensions"));
    }
    with_scalar!(a.dtype().max(b.dtype()), T => {
        let whitening = lu::inverse(lu::cholesky(square::<T>(vm, &b)?)?)?;
        let lower = square::<T>(vm, a)?.lower_triangle();
        let hermitian = &lower + lower.adjoint() - DMatrix::from_diagonal(&lower.diagonal());
        let reduced = product(&product(&whitening, &hermitian), &whitening.adjoint());

        let is_followed = reduced.nrows() <= functions::LARGEST_FOLLOWED;
        let (values, vectors) = symmetric::decompose(reduced, is_followed)?;
        let vectors = array(&product(&whitening.adjoint(), &vectors));
        let vectors = if is_followed { vectors.into() } else { other_vectors() };
        Ok((Array::vector(values).into(), vectors))
    })
}

/// Scaling and squaring. At a norm of 1/2, 18 terms of the series leave less than a rounding error.
fn exponential<T: Scalar>(a: DMatrix<T>) -> DMatrix<T> {
    let identity = DMatrix::<T>::identity(a.nrows(), a.ncols());
    let squarings = (a.norm().log2().ceil() + 1.0).max(0.0) as i32;
    let scaled = a.unscale(2.0_f64.powi(squarings));
    let horner = |tail: DMatrix<T>, k: i32| product(&scaled, &(tail + &identity)).unscale(k.into());
    let series = (1..=18).rev().fold(identity.scale(0.0), horner) + &identity;
    (0..squarings).fold(series, |power, _| product(&power, &power))
}
