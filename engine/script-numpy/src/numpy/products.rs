//! Products of vectors and matrices.

use axiom_core::budget;
use axiom_script::{Args, Exception, Native, Result, Value, Vm};

use super::binary::{ADD, MULTIPLY, SUBTRACT};
use super::ufunc::Operand;
use super::{reductions, unary};
use crate::argument::Arguments;
use crate::array::{Array, Dtype, reserve, shape_text, with_type};

macro_rules! of_two {
    ($name:literal, $function:expr) => {
        Native::function($name, "a, b", |vm, args| {
            let function: fn(&mut Vm, &Array, &Array) -> Result<Array> = $function;
            let (left, right) = (Array::read(vm, &args[0])?, Array::read(vm, &args[1])?);
            function(vm, &left, &right).map(Array::into_result)
        })
    };
}

/// Those that are also methods.
pub static METHODS: &[Native] = &[
    of_two!("dot", dot),
    Native::function("trace", "a, offset?", |vm, args| {
        let above = vm.integer_or(args.get(1), 0)?;
        let diagonal = Array::read(vm, &args[0])?.diagonal(above)?;
        reductions::sum(vm, &diagonal, None, false).map(Array::into_result)
    }),
];

pub static FUNCTIONS: &[Native] = &[
    of_two!("cross", cross),
    of_two!("matmul", matmul),
    of_two!("outer", |vm, a, b| MULTIPLY.outer(vm, &a.flat(), &b.flat())),
    of_two!("inner", |vm, a, b| dot(vm, a, &b.transpose())),
    of_two!("vdot", |vm, a, b| unary::conjugate(vm, a)
        .and_then(|a| dot(vm, &a.flat(), &b.flat()))),
    of_two!("kron", kronecker),
    Native::function("convolve", "a, v, mode?", convolution_in_mode),
    Native::function("einsum", "subscripts, *operands", einstein_sum),
];

fn dot(vm: &mut Vm, left: &Array, right: &Array) -> Result<Array> {
    match (left.rank(), right.rank()) {
        (0, _) | (_, 0) => MULTIPLY.apply(vm, left, right),
        (_, 1 | 2) => matmul(vm, left, right),
        _ => Err(Exception::unsupported(
            "`dot` with an array of three dimensions",
        )),
    }
}

/// `left @ right`. A vector is a row on the left, and a column on the right.
pub fn matmul(vm: &mut Vm, left: &Array, right: &Array) -> Result<Array> {
    let mismatch = || {
        let (left, right) = (shape_text(left.shape()), shape_text(right.shape()));
        Exception::value_error(format!("shapes {left} and {right} not aligned"))
    };
    let (inner, columns) = match (left.shape(), right.shape()) {
        ([.., inner], [length]) if inner == length => (*inner, None),
        ([.., inner], [length, columns]) if inner == length => (*inner, Some(*columns)),
        (_, [_, _, _, ..]) => return stacked_product(vm, left, right),
        _ => return Err(mismatch()),
    };
    let shape = [&left.shape()[..left.rank() - 1], columns.as_slice()].concat();
    let (size, columns) = (reserve(&shape, 16), columns.unwrap_or(1));

    let dtype = left.dtype().max(right.dtype());
    if dtype == Dtype::Float {
        let (a, b, mut product) = (left.floats(vm)?, right.floats(vm)?, vec![0.0; size]);
        for (row, sums) in product.chunks_mut(columns.max(1)).enumerate() {
            budget::charge((inner * columns) as u64 / 32);
            for (x, others) in a[row * inner..].iter().zip(b.chunks(columns)) {
                // BLAS fuses these, which decides whether a cancellation leaves a residue.
                sums.iter_mut()
                    .zip(others)
                    .for_each(|(sum, y)| *sum = x.mul_add(*y, *sum));
            }
        }
        return Ok(Array::new(&shape, product));
    }
    with_type!(dtype, T => {
        let (a, b) = (left.to_vec::<T>(vm)?, right.to_vec::<T>(vm)?);
        let entry = |k| {
            let (row, column) = (k / columns, k % columns);
            let pairs = (0..inner).map(|i| (&a[row * inner + i], &b[i * columns + column]));
            sum_of_products(vm, pairs)
        };
        Ok(Array::new(&shape, (0..size).map(entry).collect::<Result<_>>()?))
    })
}

fn sum_of_products<'a, T: Operand + 'a>(
    vm: &mut Vm,
    pairs: impl ExactSizeIterator<Item = (&'a T, &'a T)>,
) -> Result<T> {
    budget::charge(1 + pairs.len() as u64 / 8);
    let mut sum = None;
    for (x, y) in pairs {
        let term = T::combine(vm, &MULTIPLY, x.clone(), y.clone())?;
        sum = Some(match sum {
            Some(sum) => T::combine(vm, &ADD, sum, term)?,
            None => term,
        });
    }
    Ok(sum.unwrap_or_else(T::zero))
}

fn stacked_product(vm: &mut Vm, left: &Array, right: &Array) -> Result<Array> {
    if left.rank() < 2 || left.shape()[left.rank() - 1] != right.shape()[right.rank() - 2] {
        return Err(Exception::unsupported(
            "this product with a stack of matrices",
        ));
    }
    let terms = MULTIPLY.apply(
        vm,
        &left.expand(left.rank()),
        &right.expand(right.rank() - 2),
    )?;
    ADD.reduce(vm, &terms, Some(&Value::Int(-2)), false)
}

fn cross(vm: &mut Vm, left: &Array, right: &Array) -> Result<Array> {
    let minor = |vm: &mut Vm, i, j| {
        let at = |array: &Array, k| array.at(array.rank() - 1, k);
        let first = MULTIPLY.apply(vm, &at(left, i), &at(right, j))?;
        let second = MULTIPLY.apply(vm, &at(left, j), &at(right, i))?;
        SUBTRACT.apply(vm, &first, &second)
    };
    match (left.shape().last(), right.shape().last()) {
        (Some(2), Some(2)) => minor(vm, 0, 1),
        (Some(3), Some(3)) => {
            let parts = [minor(vm, 1, 2)?, minor(vm, 2, 0)?, minor(vm, 0, 1)?];
            let last = parts[0].rank();
            Array::concatenate(vm, &parts.map(|part| part.expand(last)), last)
        }
        _ => Err(Exception::unsupported(
            "`cross` of vectors of these lengths",
        )),
    }
}

fn kronecker(vm: &mut Vm, left: &Array, right: &Array) -> Result<Array> {
    let rank = left.rank().max(right.rank());
    let (left, right) = (left.at_least(rank), right.at_least(rank));
    let interleaved: Vec<_> = (0..rank).flat_map(|axis| [axis, rank + axis]).collect();
    let product = MULTIPLY.outer(vm, &left, &right)?.permute(&interleaved);
    Ok(product.reshape(
        &left
            .shape()
            .iter()
            .zip(right.shape())
            .map(|(m, n)| m * n)
            .collect::<Vec<_>>(),
    ))
}

/// The coefficients of the product of two polynomials.
pub fn convolution(vm: &mut Vm, left: &Array, right: &Array) -> Result<Array> {
    if left.size() == 0 || right.size() == 0 || left.rank() > 1 || right.rank() > 1 {
        return Err(Exception::value_error(
            "a convolution needs two vectors that are not empty",
        ));
    }
    with_type!(left.dtype().max(right.dtype()), T => {
        let (a, b) = (left.to_vec::<T>(vm)?, right.to_vec::<T>(vm)?);
        let coefficient = |k: usize| {
            let range = (k + 1).saturating_sub(b.len())..a.len().min(k + 1);
            sum_of_products(vm, range.map(|i| (&a[i], &b[k - i])))
        };
        (0..a.len() + b.len() - 1).map(coefficient).collect::<Result<Vec<_>>>().map(Array::vector)
    })
}

fn convolution_in_mode(vm: &mut Vm, args: Args) -> Result<Value> {
    let (left, right) = (Array::read(vm, &args[0])?, Array::read(vm, &args[1])?);
    let full = convolution(vm, &left, &right)?;
    let overhang = left.size().min(right.size()) - 1;
    let (start, dropped) = match args.get(2).map_or(Ok("full"), |mode| vm.to_str(mode))? {
        "full" => (0, 0),
        "same" => (overhang / 2, overhang),
        "valid" => (overhang, 2 * overhang),
        _ => {
            return Err(Exception::value_error(
                "mode must be one of 'valid', 'same', or 'full'",
            ));
        }
    };
    Ok(full.slice(0, start, 1, full.size() - dropped).into())
}

/// Multiplies the operands over all the letters, and sums over those that the result lacks.
fn einstein_sum(vm: &mut Vm, args: Args) -> Result<Value> {
    let subscripts = vm.to_str(&args[0])?.replace(' ', "");
    let refusal = || Exception::unsupported(format!("`einsum` with `{subscripts}`"));
    let (inputs, output) = subscripts.split_once("->").ok_or_else(refusal)?;
    let mut letters: Vec<char> = output.chars().collect();
    for letter in inputs.chars().filter(|letter| *letter != ',') {
        if !letters.contains(&letter) {
            letters.push(letter);
        }
    }
    let is_bound = |letter| inputs.contains(letter) && output.matches(letter).count() == 1;
    if inputs.split(',').count() != args.rest(1).len()
        || !letters.iter().all(char::is_ascii_alphabetic)
        || !output.chars().all(is_bound)
    {
        return Err(refusal());
    }

    let mut product = Array::filled(&[], true);
    for (own, operand) in inputs.split(',').zip(args.rest(1)) {
        let operand = Array::read(vm, operand)?;
        let axes: Vec<_> = letters
            .iter()
            .filter_map(|&letter| own.find(letter))
            .collect();
        if axes.len() != own.len() || own.len() != operand.rank() {
            return Err(refusal());
        }
        let absent = (0..letters.len()).filter(|&axis| !own.contains(letters[axis]));
        let spread = absent.fold(operand.permute(&axes), |view, axis| view.expand(axis));
        product = MULTIPLY.apply(vm, &product, &spread)?;
    }
    let summed = Value::tuple(output.len()..letters.len());
    reductions::sum(vm, &product, Some(&summed), false).map(Array::into_result)
}
