//! The table of `numpy.linalg`.

use axiom_script::{
    Args, Exception, ExceptionKind, Module, Native, Object, Result, Tuple, Value, Vm,
};
use axiom_script_std::{Namespace, tuple_class};
use nalgebra::ComplexField;

use super::eigen::Spectrum;
use super::lu::{self, Factors};
use super::norms::{matrix_norm, norm};
use super::orthogonal::{basis, triangularize};
use super::{array, error, matrix, product, singular, square, symmetric, with_scalar};
use crate::argument::Arguments;
use crate::array::{Array, Dtype, float};
use crate::numpy::creation::identity;
use crate::numpy::products::matmul;

/// Past this size LAPACK divides and conquers, and gives vectors other signs.
pub const LARGEST_FOLLOWED: usize = 25;

/// A row whose first argument is an array.
macro_rules! of_matrix {
    ($name:literal, $signature:literal, |$vm:ident, $a:ident, $args:pat_param| $body:expr) => {
        Native::function($name, $signature, |$vm, args| {
            let ($a, $args) = (Array::read($vm, &args[0])?, args);
            Ok($body.into())
        })
    };
}
pub(super) use of_matrix;

pub static MODULE: Module = Module {
    name: "numpy.linalg",
    members: &[SHARED, OWN],
};

/// Those that SciPy has too.
pub static SHARED: &[Native] = &[
    Native::function("norm", "x, ord?, axis?, keepdims?", norm),
    of_matrix!("solve", "a, b", |vm, a, args| solve(vm, &a, &args[1])?),
    of_matrix!("inv", "a", |vm, a, _| inverse(vm, &a)?),
    of_matrix!("pinv", "a, rcond?", |vm, a, args| {
        let cutoff = vm.real_or(args.optional(1), 1e-15)?;
        with_scalar!(a.dtype(), T => array(&singular::pseudoinverse(matrix::<T>(vm, &a)?, cutoff)?))
    }),
    of_matrix!("svd", "a, full_matrices?, compute_uv?", |vm, a, args| {
        decompose(vm, &a, args)?
    }),
    of_matrix!("svdvals", "x", |vm, a, _| Array::vector(singular_values(
        vm, &a
    )?)),
    Native::constant("LinAlgError", |vm, _| {
        Ok(vm.exception_class(ExceptionKind::LinAlgError))
    }),
];

static OWN: &[Native] = &[
    // NumPy goes through the logarithm, which is why its determinants of integers are not whole.
    of_matrix!("det", "a", |vm, a, _| with_scalar!(a.dtype(), T => {
        let (sign, log) = Factors::new(square::<T>(vm, &a)?).log_determinant();
        Array::filled(&[], sign.scale(f64::exp(log))).into_result()
    })),
    of_matrix!("slogdet", "a", |vm, a, _| with_scalar!(a.dtype(), T => {
        let (sign, log) = Factors::new(square::<T>(vm, &a)?).log_determinant();
        let sign = Array::filled(&[], sign).into_result();
        named("SlogdetResult", [("sign", sign), ("logabsdet", float(log))])?
    })),
    of_matrix!("eigvals", "a", |vm, a, _| eigenvalues(vm, &a)?),
    of_matrix!("eig", "a", |vm, a, _| {
        let (values, vectors) = eigensystem(vm, &a)?;
        named(
            "EigResult",
            [
                ("eigenvalues", values.into()),
                ("eigenvectors", vectors.into()),
            ],
        )?
    }),
    of_matrix!("eigvalsh", "a", |vm, a, _| hermitian_eigenvalues(vm, &a)?),
    of_matrix!("eigh", "a", |vm, a, _| with_scalar!(a.dtype(), T => {
        let a = square::<T>(vm, &a)?;
        let is_followed = a.nrows() <= LARGEST_FOLLOWED;
        let (values, vectors) = symmetric::decompose(a, is_followed)?;
        let vectors = if is_followed { array(&vectors).into() } else { vectors_of_large_matrix() };
        let values = Array::vector(values).into();
        named("EighResult", [("eigenvalues", values), ("eigenvectors", vectors)])?
    })),
    of_matrix!("matrix_power", "a, n", |vm, a, args| power(
        vm, a, &args[1]
    )?),
    of_matrix!("matrix_rank", "A, tol?", |vm, a, args| {
        if a.rank() < 2 {
            return Ok(i64::from(a.to_vec(vm)?.contains(&true)).into());
        }
        let values = singular_values(vm, &a)?;
        let default = values[0] * a.shape().iter().max().map_or(1.0, |&n| n as f64) * f64::EPSILON;
        let least = vm.real_or(args.optional(1), default)?;
        Array::filled(
            &[],
            values.iter().filter(|&&value| value > least).count() as i64,
        )
        .into_result()
    }),
    of_matrix!("cond", "x, p?", |vm, a, args| float(condition(
        vm,
        &a,
        args.optional(1)
    )?)),
    of_matrix!("lstsq", "a, b, rcond?", |vm, a, args| least_squares(
        vm, &a, args
    )?),
    of_matrix!("qr", "a, mode?", |vm, a, args| {
        let (q, r) = orthogonalize(vm, &a, has_mode(args.get(1), "reduced", "complete")?)?;
        named("QRResult", [("Q", q.into()), ("R", r.into())])?
    }),
    of_matrix!("cholesky", "a", |vm, a, _| {
        with_scalar!(a.dtype(), T => array(&lu::cholesky(square::<T>(vm, &a)?)?))
    }),
    Native::function("multi_dot", "arrays", |vm, args| {
        let factors = Array::read_each(vm, &args[0])?;
        let [first, rest @ ..] = &factors[..] else {
            return Err(Exception::value_error("Expecting at least two arrays."));
        };
        rest.iter()
            .try_fold(first.clone(), |product, next| matmul(vm, &product, next))
            .map(Array::into_result)
    }),
];

fn named<const N: usize>(class: &str, fields: [(&str, Value); N]) -> Result<Value> {
    let (names, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
    Ok(Tuple::named(tuple_class(class, &names)?, values))
}

/// A result that can be unpacked and ignored. Any use of it is refused under this name.
pub fn withheld(name: &'static str) -> Value {
    Value::object(Namespace(name, &[]))
}

fn vectors_of_large_matrix() -> Value {
    withheld("the vectors of a matrix larger than 25 by 25")
}

/// Whether the mode is the `other` one.
pub fn has_mode(mode: Option<&Value>, default: &str, other: &str) -> Result<bool> {
    match mode.map(Value::as_str) {
        None => Ok(false),
        Some(Some(mode)) if mode == default || mode == other => Ok(mode == other),
        _ => Err(Exception::unsupported("this `mode`")),
    }
}

/// The right-hand side as columns, and the shape of the solution.
fn right_side(vm: &mut Vm, a: &Array, value: &Value) -> Result<(Array, Vec<usize>)> {
    let right = Array::read(vm, value)?;
    match (a.shape(), right.shape()) {
        ([rows, columns], [length, rest @ ..]) if rows == length => {
            let shape = [&[*columns], rest].concat();
            Ok((
                if rest.is_empty() {
                    right.expand(1)
                } else {
                    right
                },
                shape,
            ))
        }
        _ => Err(Exception::value_error(
            "the matrix and the right-hand side have incompatible dimensions",
        )),
    }
}

fn solve(vm: &mut Vm, a: &Array, right: &Value) -> Result<Array> {
    with_scalar!(a.dtype().max(Array::read(vm, right)?.dtype()), T => {
        let square = square::<T>(vm, a)?;
        let (right, shape) = right_side(vm, a, right)?;
        Ok(array(&lu::solve(square, &matrix(vm, &right)?)?).reshape(&shape))
    })
}

fn inverse(vm: &mut Vm, a: &Array) -> Result<Array> {
    with_scalar!(a.dtype(), T => Ok(array(&lu::inverse(square::<T>(vm, a)?)?)))
}

fn least_squares(vm: &mut Vm, a: &Array, args: Args) -> Result<Value> {
    let (right, shape) = right_side(vm, a, &args[1])?;
    with_scalar!(a.dtype().max(right.dtype()), T => {
        let (a, right) = (matrix::<T>(vm, a)?, matrix::<T>(vm, &right)?);
        let default = a.nrows().max(a.ncols()) as f64 * f64::EPSILON;
        let cutoff = vm.real_or(args.optional(2), default)?;
        let cutoff = if 0.0 < cutoff && cutoff < 1.0 { cutoff } else { super::UNIT_ROUNDOFF };
        let parts = singular::decompose(a.clone(), false)?;
        let (solution, rank) = (product(&parts.pseudoinverse(cutoff), &right), parts.rank(cutoff));

        let errors = product(&a, &solution) - right;
        let is_overdetermined = rank == a.ncols() && rank < a.nrows();
        let columns = errors.column_iter().filter(|_| is_overdetermined);
        Ok(Value::tuple([
            Value::from(array(&solution).reshape(&shape)),
            Array::vector(columns.map(|column| column.norm_squared())).into(),
            Value::object(Rank(rank)),
            Array::vector(parts.values).into(),
        ]))
    })
}

/// The only `int32` that we have.
struct Rank(usize);

impl Object for Rank {
    fn type_name(&self) -> &'static str {
        "int32"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok(format!("np.int32({})", self.0))
    }

    fn str(&self, _: &mut Vm) -> Result<String> {
        Ok(self.0.to_string())
    }

    fn plain(&self) -> Option<Value> {
        Some(self.0.into())
    }
}

/// A real matrix whose eigenvalues are all real has real results.
fn narrowed(vm: &mut Vm, a: &Array, spectrum: &Spectrum, result: Array) -> Result<Array> {
    if a.dtype() != Dtype::Complex && spectrum.values.iter().all(|value| value.im == 0.0) {
        return result.cast(vm, Dtype::Float);
    }
    Ok(result)
}

pub fn eigenvalues(vm: &mut Vm, a: &Array) -> Result<Array> {
    let spectrum = with_scalar!(a.dtype(), T => Spectrum::new(square::<T>(vm, a)?)?);
    narrowed(vm, a, &spectrum, Array::vector(spectrum.values.clone()))
}

pub fn eigensystem(vm: &mut Vm, a: &Array) -> Result<(Array, Array)> {
    let spectrum = with_scalar!(a.dtype(), T => Spectrum::new(square::<T>(vm, a)?)?);
    let values = narrowed(vm, a, &spectrum, Array::vector(spectrum.values.clone()))?;
    Ok((
        values,
        narrowed(vm, a, &spectrum, array(&spectrum.vectors()))?,
    ))
}

pub fn hermitian_eigenvalues(vm: &mut Vm, a: &Array) -> Result<Array> {
    with_scalar!(a.dtype(), T => {
        Ok(Array::vector(symmetric::decompose(square::<T>(vm, a)?, false)?.0))
    })
}

pub fn singular_values(vm: &mut Vm, a: &Array) -> Result<Vec<f64>> {
    with_scalar!(a.dtype(), T => Ok(singular::decompose(matrix::<T>(vm, a)?, false)?.values))
}

pub fn decompose(vm: &mut Vm, a: &Array, args: Args) -> Result<Value> {
    if !vm.flag(args.get(2), true)? {
        return Ok(Array::vector(singular_values(vm, a)?).into());
    }
    let is_full = vm.flag(args.get(1), true)?;
    with_scalar!(a.dtype(), T => {
        let parts = singular::decompose(matrix::<T>(vm, a)?, is_full)?;
        let [u, v] = [parts.u, parts.v.adjoint()].map(|side| match parts.values.len() {
            ..=LARGEST_FOLLOWED => array(&side).into(),
            _ => vectors_of_large_matrix(),
        });
        named("SVDResult", [("U", u), ("S", Array::vector(parts.values).into()), ("Vh", v)])
    })
}

pub fn orthogonalize(vm: &mut Vm, a: &Array, is_full: bool) -> Result<(Array, Array)> {
    with_scalar!(a.dtype(), T => {
        let mut r = matrix::<T>(vm, a)?;
        let reflections = triangularize(&mut r);
        let width = if is_full { r.nrows() } else { reflections.len() };
        Ok((array(&basis(&reflections, r.nrows(), width)), array(&r.rows(0, width).into_owned())))
    })
}

fn condition(vm: &mut Vm, a: &Array, order: Option<&Value>) -> Result<f64> {
    let Some(order) = order.filter(|order| !matches!(order, Value::Int(2))) else {
        let values = singular_values(vm, a)?;
        return Ok(if values[0] == 0.0 {
            f64::INFINITY
        } else {
            values[0] / values[values.len() - 1]
        });
    };
    if a.rank() != 2 || a.shape()[0] != a.shape()[1] {
        return Err(Exception::unsupported(
            "this `cond` of a matrix that is not square",
        ));
    }
    match inverse(vm, a) {
        Err(error) if error.is(ExceptionKind::LinAlgError) => Ok(f64::INFINITY),
        inverse => Ok(matrix_norm(vm, a, order)? * matrix_norm(vm, &inverse?, order)?),
    }
}

/// By repeated squaring, in the matrix's own type.
fn power(vm: &mut Vm, a: Array, exponent: &Value) -> Result<Array> {
    let size = match *a.shape() {
        [rows, columns] if rows == columns => rows,
        _ => return Err(error("Last 2 dimensions of the array must be square")),
    };
    let exponent = vm.to_integer(exponent)?;
    let mut square = if exponent < 0 { inverse(vm, &a)? } else { a };
    let (exponent, mut result) = (exponent.abs(), None);
    for bit in 0..exponent.significant_bits() {
        if bit > 0 {
            square = matmul(vm, &square, &square)?;
        }
        if exponent.get_bit(bit) {
            result = Some(
                result.map_or_else(|| Ok(square.clone()), |result| matmul(vm, &result, &square))?,
            );
        }
    }
    result.map_or_else(|| identity(vm, size, size, 0, square.dtype()), Ok)
}
