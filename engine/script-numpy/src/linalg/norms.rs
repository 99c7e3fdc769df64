//! Norms of vectors and of matrices.

use axiom_script::{Args, Exception, Result, Value, Vm};

use super::functions::singular_values;
use crate::argument::Arguments;
use crate::array::{Array, Dtype, float};
use crate::numpy::reductions::total;
use crate::numpy::{logic, unary};

/// `norm(x, ord, axis, keepdims)`.
pub fn norm(vm: &mut Vm, args: Args) -> Result<Value> {
    let array = logic::numeric(vm, &args[0])?;
    let (order, axis) = (args.optional(1), args.optional(2));
    let keeps_axes = vm.flag(args.get(3), false)?;
    match (order, array.rank(), axis) {
        (Some(order), 2, None) if !keeps_axes => return matrix_norm(vm, &array, order).map(float),
        (Some(_), 2.., None) | (Some(_), _, Some(Value::Tuple(_))) => {
            return Err(Exception::unsupported("`norm` with these arguments"));
        }
        _ => {}
    }

    let order = order.map_or(Ok(2.0), |order| vm.real(order))?;
    let sizes = sizes(vm, &array)?;
    let norms = sizes.reduce_floats(vm, axis, keeps_axes, |_, lane| Ok(vector_norm(lane, order)));
    norms.map(Array::into_result)
}

fn sizes(vm: &mut Vm, array: &Array) -> Result<Array> {
    let inexact = array.cast(vm, array.dtype().max(Dtype::Float))?;
    unary::absolute(vm, &inexact)
}

fn vector_norm(sizes: &[f64], order: f64) -> f64 {
    let sizes = || sizes.iter().copied();
    match order {
        2.0 => sizes().fold(0.0, |sum, x| x.mul_add(x, sum)).sqrt(),
        0.0 => sizes().filter(|&x| x != 0.0).count() as f64,
        _ if sizes().any(f64::is_nan) => f64::NAN,
        f64::INFINITY => sizes().fold(0.0, f64::max),
        f64::NEG_INFINITY => sizes().fold(f64::INFINITY, f64::min),
        _ => total(&sizes().map(|x| x.powf(order)).collect::<Vec<_>>()).powf(order.recip()),
    }
}

pub fn matrix_norm(vm: &mut Vm, array: &Array, order: &Value) -> Result<f64> {
    match order.as_str() {
        Some("fro" | "f") => return Ok(vector_norm(&sizes(vm, array)?.floats(vm)?, 2.0)),
        Some("nuc") => return Ok(total(&singular_values(vm, array)?)),
        _ => {}
    }
    let order = vm.real(order)?;
    let candidates = match order.abs() {
        2.0 => singular_values(vm, array)?,
        1.0 | f64::INFINITY => {
            let axis = Value::from(i64::from(order.is_infinite()));
            let sums =
                sizes(vm, array)?.reduce_floats(vm, Some(&axis), false, |_, lane| Ok(total(lane)));
            sums?.floats(vm)?
        }
        _ => return Err(Exception::value_error("Invalid norm order for matrices.")),
    };
    Ok(vector_norm(&candidates, f64::INFINITY.copysign(order)))
}
