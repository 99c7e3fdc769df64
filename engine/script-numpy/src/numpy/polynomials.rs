//! Polynomials as vectors of coefficients, with the highest power first.

use axiom_script::{Args, BinaryOp, Complex64, Exception, Native, Result, Value, Vm};
use nalgebra::DMatrix;

use super::binary::{ADD, DIVIDE, MULTIPLY, SUBTRACT};
use super::poly1d::Polynomial;
use super::products::convolution;
use super::ufunc::Binary;
use super::{logic, unary};
use crate::array::{Array, Dtype, reserve};
use crate::linalg;

pub static FUNCTIONS: &[Native] = &[
    Native::function("roots", "p", |vm, args| {
        let coefficients = coefficients(vm, &args[0])?;
        Ok(roots(vm, &coefficients)?.into())
    }),
    Native::function("polyval", "p, x", |vm, args| {
        let coefficients = coefficients(vm, &args[0])?;
        evaluate(vm, &coefficients, &args[1])
    }),
    Native::function("polyfit", "x, y, deg, *, w?", fit),
    Native::function("poly", "seq_of_zeros", |vm, args| {
        let zeros = Array::read(vm, &args[0])?;
        from_roots(vm, &zeros).map(Value::from)
    }),
    Native::function("polyder", "p, m?", derivative),
    Native::function("polyint", "p, m?", integral),
    Native::function("polyadd", "a1, a2", |vm, args| {
        of_two(vm, args, |vm, a, b| aligned(vm, &ADD, a, b))
    }),
    Native::function("polysub", "a1, a2", |vm, args| {
        of_two(vm, args, |vm, a, b| aligned(vm, &SUBTRACT, a, b))
    }),
    Native::function("polymul", "a1, a2", |vm, args| {
        of_two(vm, args, |vm, a, b| {
            let (a, b) = (trimmed(vm, a)?, trimmed(vm, b)?);
            convolution(vm, &a, &b)
        })
    }),
    Native::function("polydiv", "u, v", divide),
];

pub fn coefficients(vm: &mut Vm, value: &Value) -> Result<Array> {
    if let Some(Polynomial(coefficients)) = value.downcast() {
        return Ok(coefficients.clone());
    }
    match Array::read(vm, value)?.at_least(1) {
        array if array.rank() == 1 => Ok(array),
        _ => Err(Exception::unsupported("a matrix of coefficients")),
    }
}

/// Without leading zeros, but for the polynomial 0.
pub fn trimmed(vm: &mut Vm, coefficients: &Array) -> Result<Array> {
    Ok(
        match coefficients
            .to_vec::<bool>(vm)?
            .iter()
            .position(|nonzero| *nonzero)
        {
            Some(first) => coefficients.slice(0, first, 1, coefficients.size() - first),
            None => Array::zeros(&[1], coefficients.dtype()),
        },
    )
}

/// The result is a `poly1d` if an argument is.
fn like_arguments(vm: &mut Vm, args: Args, result: Array) -> Result<Value> {
    if args
        .rest(0)
        .iter()
        .any(|value| value.downcast::<Polynomial>().is_some())
    {
        return Polynomial::of(vm, &result);
    }
    Ok(result.into())
}

fn of_two(
    vm: &mut Vm,
    args: Args,
    combine: fn(&mut Vm, &Array, &Array) -> Result<Array>,
) -> Result<Value> {
    let (left, right) = (coefficients(vm, &args[0])?, coefficients(vm, &args[1])?);
    let result = combine(vm, &left, &right)?;
    like_arguments(vm, args, result)
}

/// Combines the coefficients of equal powers.
pub fn aligned(vm: &mut Vm, ufunc: &Binary, left: &Array, right: &Array) -> Result<Array> {
    let length = left.size().max(right.size());
    let mut padded = |array: &Array| {
        Array::concatenate(
            vm,
            &[
                Array::zeros(&[length - array.size()], array.dtype()),
                array.clone(),
            ],
            0,
        )
    };
    let (left, right) = (padded(left)?, padded(right)?);
    ufunc.apply(vm, &left, &right)
}

/// Horner's rule.
pub fn evaluate(vm: &mut Vm, coefficients: &Array, x: &Value) -> Result<Value> {
    let (x, mut sum) = match x.downcast::<Polynomial>() {
        Some(_) => (x.clone(), Value::Int(0)),
        None => {
            let x = Array::read(vm, x)?;
            (
                x.clone().into(),
                Array::zeros(x.shape(), x.dtype()).into_result(),
            )
        }
    };
    for coefficient in coefficients.scalars() {
        let scaled = vm.binary(BinaryOp::Multiply, &sum, &x)?;
        sum = vm.binary(BinaryOp::Add, &scaled, &coefficient)?;
    }
    Ok(sum)
}

/// The eigenvalues of the companion matrix, and then the roots at zero.
pub fn roots(vm: &mut Vm, coefficients: &Array) -> Result<Array> {
    let trimmed = trimmed(vm, coefficients)?;
    let trimmed = trimmed.cast(
        vm,
        if trimmed.dtype() == Dtype::Complex {
            Dtype::Complex
        } else {
            Dtype::Float
        },
    )?;
    let degree = trimmed
        .to_vec::<bool>(vm)?
        .iter()
        .rposition(|nonzero| *nonzero)
        .unwrap_or(0);
    let zeros = Array::zeros(&[trimmed.size() - 1 - degree], Dtype::Float);
    if degree == 0 {
        return Ok(zeros);
    }

    let companion = super::creation::identity(vm, degree, degree, -1, trimmed.dtype())?;
    let negated = MULTIPLY.apply(
        vm,
        &trimmed.slice(0, 1, 1, degree),
        &Array::filled(&[], -1_i64),
    )?;
    let row = DIVIDE.apply(vm, &negated, &trimmed.at(0, 0))?;
    companion.at(0, 0).assign(vm, &row)?;
    let others = linalg::eigenvalues(vm, &companion)?;
    Array::concatenate(vm, &[others, zeros], 0)
}

/// The monic polynomial with these roots, or the characteristic polynomial of a matrix.
pub fn from_roots(vm: &mut Vm, zeros: &Array) -> Result<Array> {
    let zeros = if zeros.rank() == 2 {
        linalg::eigenvalues(vm, zeros)?
    } else {
        zeros.flat()
    };
    let one = Array::filled(&[1], 1_i64).cast(vm, zeros.dtype().max(Dtype::Float))?;
    let mut product = one.clone();
    for zero in zeros.rows() {
        let constant = MULTIPLY.apply(vm, &zero.at_least(1), &Array::filled(&[], -1_i64))?;
        let factor = Array::concatenate(vm, &[one.clone(), constant], 0)?;
        product = convolution(vm, &product, &factor)?;
    }

    if zeros.dtype() == Dtype::Complex {
        let roots = zeros.to_vec::<Complex64>(vm)?;
        let count = |z: Complex64| roots.iter().filter(|root| **root == z).count();
        if roots.iter().all(|z| count(*z) == count(z.conj())) {
            return unary::real(vm, &product);
        }
    }
    Ok(product)
}

fn order(vm: &mut Vm, args: Args) -> Result<usize> {
    args.get(1)
        .map_or(Ok(1), |order| Array::read_count(vm, order))
}

pub fn derivative(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut result = coefficients(vm, &args[0])?;
    for degree in (0..result.size()).rev().take(order(vm, args)?) {
        let powers = Array::vector((1..=degree as i64).rev());
        result = MULTIPLY.apply(vm, &result.slice(0, 0, 1, degree), &powers)?;
    }
    like_arguments(vm, args, result)
}

pub fn integral(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut result = coefficients(vm, &args[0])?;
    for _ in 0..order(vm, args)? {
        let raised = DIVIDE.apply(
            vm,
            &result,
            &Array::vector((1..=result.size() as i64).rev()),
        )?;
        result = Array::concatenate(vm, &[raised, Array::zeros(&[1], Dtype::Float)], 0)?;
    }
    like_arguments(vm, args, result)
}

pub fn divide(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut rest = coefficients(vm, &args[0])?.floats(vm)?;
    let divisor = coefficients(vm, &args[1])?.floats(vm)?;
    if rest.is_empty() || divisor.is_empty() {
        return Err(Exception::unsupported("`polydiv` with no coefficients"));
    }
    let steps = (rest.len() + 1).saturating_sub(divisor.len());
    let mut quotient = vec![0.0; steps.max(1)];
    for k in 0..steps {
        axiom_core::budget::charge(divisor.len() as u64);
        quotient[k] = divisor[0].recip() * rest[k];
        rest[k..]
            .iter_mut()
            .zip(&divisor)
            .for_each(|(term, factor)| *term -= quotient[k] * factor);
    }

    // NumPy drops the leading terms that `allclose` takes for zero.
    let negligible = rest
        .iter()
        .take(rest.len() - 1)
        .take_while(|term| term.abs() <= 1e-8)
        .count();
    let quotient = like_arguments(vm, args, Array::vector(quotient))?;
    Ok(Value::tuple([
        quotient,
        like_arguments(vm, args, Array::vector(rest.drain(negligible..)))?,
    ]))
}

/// Least squares on the Vandermonde matrix, with its columns scaled to length 1.
fn fit(vm: &mut Vm, args: Args) -> Result<Value> {
    let (x, y) = (
        logic::numeric(vm, &args[0])?.floats(vm)?,
        Array::read_vector(vm, &args[1])?,
    );
    let weights = args
        .optional_keyword("w")
        .map_or(Ok(vec![1.0; x.len()]), |w| Array::read_vector(vm, w))?;
    let degree = Array::read_count(vm, &args[2])?;
    if x.is_empty() || x.len() != y.len() || x.len() != weights.len() {
        return Err(Exception::type_error(
            "expected x and y to have same length",
        ));
    }
    reserve(&[x.len(), degree + 1], 8);

    let mut design = DMatrix::from_fn(x.len(), degree + 1, |i, j| {
        weights[i] * x[i].powi((degree - j) as i32)
    });
    let scales: Vec<f64> = design.column_iter().map(|column| column.norm()).collect();
    design
        .column_iter_mut()
        .zip(&scales)
        .for_each(|(mut column, scale)| column /= *scale);
    let targets = DMatrix::from_fn(y.len(), 1, |i, _| weights[i] * y[i]);
    let solution = linalg::least_squares(design, &targets, x.len() as f64 * f64::EPSILON)?;
    Ok(Array::vector(solution.iter().zip(scales).map(|(c, scale)| c / scale)).into())
}
