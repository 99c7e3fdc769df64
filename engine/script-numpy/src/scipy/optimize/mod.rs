//! `scipy.optimize`. Each solver takes the steps of the method that SciPy uses, from the same start
//! and with the same defaults, so that it finds the same root or the same local minimum.

pub mod bracketing;
mod least_squares;
mod line_search;
mod linear;
mod minimize;
mod nelder_mead;
mod powell_hybrid;
mod quadratic;
mod quasi_newton;
mod roots;
mod scalar;
mod sequential;

use axiom_script::{Exception, Module, Result, Value, Vm};
use nalgebra::DMatrix;

use super::Vector;
use crate::argument::Arguments;

pub static MODULE: Module = Module {
    name: "scipy.optimize",
    members: &[
        roots::FUNCTIONS,
        minimize::FUNCTIONS,
        scalar::FUNCTIONS,
        least_squares::FUNCTIONS,
        linear::FUNCTIONS,
    ],
};

type Matrix = DMatrix<f64>;

/// A real function of one variable.
type Curve<'a> = &'a mut dyn FnMut(f64) -> Result<f64>;

/// A function from vectors to vectors.
type System<'a> = &'a mut dyn FnMut(&Vector) -> Result<Vector>;

/// The square root of the precision: the best step for a forward difference.
const STEP: f64 = 1.0 / (1 << 26) as f64;

/// The solvers keep dense matrices, and charge for an iteration as a whole.
const MAX_VARIABLES: usize = 300;

fn require_size(start: &Vector) -> Result<()> {
    if (1..=MAX_VARIABLES).contains(&start.len()) {
        return Ok(());
    }
    Err(Exception::unsupported(format!(
        "a problem in {} variables",
        start.len()
    )))
}

/// Charges for factoring a matrix of this order.
fn charge(order: usize) {
    axiom_core::budget::charge(8 + (order as u64).pow(3) / 16);
}

/// MINPACK's forward differences at `x`, where `f` has this `value`.
fn jacobian(f: System, x: &Vector, value: &Vector) -> Result<Matrix> {
    crate::array::reserve(&[value.len(), x.len()], size_of::<f64>());
    let mut columns = Vec::new();
    for k in 0..x.len() {
        let (mut near, step) = (
            x.clone(),
            if x[k] == 0.0 { STEP } else { STEP * x[k].abs() },
        );
        near[k] += step;
        columns.push((f(&near)? - value) / step);
    }
    Ok(Matrix::from_columns(&columns))
}

fn column_norms(matrix: &Matrix) -> Vector {
    Vector::from_fn(matrix.ncols(), |k, _| matrix.column(k).norm())
}

/// Refuses a result whose length is not that of the first one.
fn of_length(vector: Vector, length: usize) -> Result<Vector> {
    if vector.len() == length {
        return Ok(vector);
    }
    Err(Exception::unsupported(
        "a function whose result has the wrong length",
    ))
}

/// The entries of a dictionary argument, which must all be used.
struct Options(Vec<(Value, Value)>);

impl Options {
    fn read(value: Option<&Value>) -> Result<Self> {
        match value {
            None => Ok(Self(Vec::new())),
            Some(Value::Dict(dict)) => Ok(Self(dict.pairs())),
            Some(other) => Err(Exception::unsupported(format!(
                "`{}` in place of this dict",
                other.type_name()
            ))),
        }
    }

    fn take(&mut self, name: &str) -> Option<Value> {
        let position = self
            .0
            .iter()
            .position(|(key, _)| key.as_str() == Some(name))?;
        Some(self.0.swap_remove(position).1).filter(|value| !value.is_none())
    }

    fn number(&mut self, vm: &mut Vm, name: &str, default: f64) -> Result<f64> {
        vm.real_or(self.take(name).as_ref(), default)
    }

    fn finish(mut self, vm: &mut Vm) -> Result<()> {
        if vm.flag(self.take("disp").as_ref(), false)? {
            return Err(Exception::unsupported("the option `disp`"));
        }
        match self.0.first() {
            Some((key, _)) => Err(Exception::unsupported(format!(
                "the option {}",
                vm.repr(key)?
            ))),
            None => Ok(()),
        }
    }
}

/// A lower and an upper bound for each variable. `None` is no bound.
fn read_bounds(vm: &mut Vm, pairs: Option<&Value>, count: usize) -> Result<Vec<(f64, f64)>> {
    let Some(pairs) = pairs else {
        return Ok(vec![(f64::NEG_INFINITY, f64::INFINITY); count]);
    };
    let pairs = match pairs.type_name() {
        "Bounds" => sides(vm, pairs, count)?
            .into_iter()
            .map(|(low, high)| Value::tuple([low, high]))
            .collect(),
        _ => vm.collect(pairs)?,
    };
    let mut bounds = Vec::new();
    for pair in pairs {
        let pair = vm.collect(&pair)?;
        let low = vm.real_or(pair.first(), f64::NEG_INFINITY)?;
        let high = vm.real_or(pair.get(1), f64::INFINITY)?;
        if pair.len() != 2 || low > high || low.is_nan() || high.is_nan() {
            return Err(Exception::unsupported("a bound that is no ascending pair"));
        }
        bounds.push((low, high));
    }
    match bounds[..] {
        [only] => Ok(vec![only; count]),
        _ if bounds.len() == count => Ok(bounds),
        _ => Err(Exception::value_error(
            "The number of bounds is not compatible with the length of `x0`.",
        )),
    }
}

/// The pairs of `lb` and `ub` in a `Bounds` or a `LinearConstraint`.
fn sides(vm: &mut Vm, limits: &Value, count: usize) -> Result<Vec<(f64, f64)>> {
    let mut side = |name: &str| {
        let side = vm.attribute(limits, name)?;
        crate::array::Array::read(vm, &side)?
            .broadcast(&[count])?
            .floats(vm)
    };
    Ok(side("lb")?.into_iter().zip(side("ub")?).collect())
}
