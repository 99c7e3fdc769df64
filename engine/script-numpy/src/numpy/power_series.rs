//! `numpy.polynomial`, whose coefficients have the lowest power first.

use std::f64::consts::PI;

use axiom_script::{
    Args, BinaryOp, CompareOp, Exception, Module, Native, Object, Parts, Result, Table, UnaryOp,
    Value, Vm,
};

use super::binary::{ADD, DIVIDE, MULTIPLY, SUBTRACT};
use super::polynomials::{self, aligned, trimmed};
use super::products::convolution;
use crate::array::{Array, Dtype, Number, reserve};

pub static MODULE: Module = Module {
    name: "numpy.polynomial",
    members: &[CLASSES],
};

pub static FUNCTIONS: Module = Module {
    name: "numpy.polynomial.polynomial",
    members: &[
        CLASSES,
        &[
            Native::function("polyroots", "c", roots),
            Native::function("polyval", "x, c", |vm, args| {
                let coefficients = descending(vm, &args[1])?;
                polynomials::evaluate(vm, &coefficients, &args[0])
            }),
            Native::function("polymul", "c1, c2", |vm, args| {
                let (left, right) = (descending(vm, &args[0])?, descending(vm, &args[1])?);
                let product = convolution(vm, &left, &right)?;
                Ok(trimmed(vm, &product)?.flip(0).into())
            }),
        ],
    ],
};

pub static LEGENDRE: Module = Module {
    name: "numpy.polynomial.legendre",
    members: &[&[Native::function("leggauss", "deg", gauss_rule)]],
};

static CLASSES: &[Native] = &[Native::class("Polynomial", "coef", |vm, args| {
    descending(vm, &args[0]).map(|coefficients| Value::object(Series(coefficients)))
})];

/// A copy of the coefficients as floats, with the highest power first.
fn descending(vm: &mut Vm, value: &Value) -> Result<Array> {
    if let Some(Series(coefficients)) = value.downcast() {
        return Ok(coefficients.clone());
    }
    match super::logic::numeric(vm, value)?.at_least(1) {
        array if array.rank() == 1 && array.size() > 0 => {
            array.flip(0).cast(vm, array.dtype().max(Dtype::Float))
        }
        _ => Err(Exception::unsupported("coefficients that are no vector")),
    }
}

/// The roots in ascending order.
fn roots(vm: &mut Vm, args: Args) -> Result<Value> {
    let coefficients = descending(vm, &args[0])?;
    let roots = polynomials::roots(vm, &coefficients)?;
    super::sorting::sort(vm, Args::new(&[roots.into()])).map(Value::from)
}

/// The nodes and weights of Gauss-Legendre quadrature, by Newton's method from Tricomi's estimates.
fn gauss_rule(vm: &mut Vm, args: Args) -> Result<Value> {
    let count = reserve(&[Array::read_count(vm, &args[0])?], 64);
    if count == 0 {
        return Err(Exception::value_error("deg must be a positive integer"));
    }
    let n = count as f64;
    let value_and_slope = |x: f64| {
        axiom_core::budget::charge(count as u64 / 8);
        let step = |(before, last): (f64, f64), k: f64| {
            (last, ((2.0 * k + 1.0) * x * last - k * before) / (k + 1.0))
        };
        let (before, last) = (0..count).map(|k| k as f64).fold((0.0, 1.0), step);
        (last, n * (before - x * last) / (1.0 - x * x))
    };
    let node = |k: usize| {
        let estimate = (PI * (2.0 * k as f64 + 1.0 - n) / (2.0 * n + 1.0)).sin();
        let x = (0..6).fold(estimate, |x, _| {
            let (value, slope) = value_and_slope(x);
            x - value / slope
        });
        (x, 2.0 / ((1.0 - x * x) * value_and_slope(x).1.powi(2)))
    };
    let (nodes, weights): (Vec<_>, Vec<_>) = (0..count).map(node).unzip();
    Ok(Value::tuple([Array::vector(nodes), Array::vector(weights)]))
}

/// A `Polynomial` on the default domain. It keeps the highest power first, as `poly1d` does.
struct Series(Array);

impl Series {
    fn of(vm: &mut Vm, coefficients: &Array) -> Result<Value> {
        Ok(Value::object(Self(trimmed(vm, coefficients)?)))
    }
}

fn transformed(
    vm: &mut Vm,
    args: Args,
    function: fn(&mut Vm, Args) -> Result<Value>,
) -> Result<Value> {
    let arguments = [&[args.receiver::<Series>()?.0.clone().into()], args.rest(1)].concat();
    let result = function(vm, Args::new(&arguments))?;
    let result = Array::read(vm, &result)?;
    Series::of(vm, &result)
}

impl Object for Series {
    fn type_name(&self) -> &'static str {
        "Polynomial"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a `Polynomial`").with_hint("print its `coef`"))
    }

    fn members(&self) -> Table {
        static MEMBERS: Table = &[&[
            Native::function("roots", "self", roots),
            Native::function("deriv", "self, m?", |vm, args| {
                transformed(vm, args, polynomials::derivative)
            }),
            Native::function("integ", "self, m?", |vm, args| {
                transformed(vm, args, polynomials::integral)
            }),
            Native::function("degree", "self", |_, args| {
                Ok((args.receiver::<Series>()?.0.size() - 1).into())
            }),
            Native::property("coef", |_, args| {
                Ok(args.receiver::<Series>()?.0.flip(0).into())
            }),
        ]];
        MEMBERS
    }

    fn priority(&self) -> u8 {
        3
    }

    fn binary(
        &self,
        vm: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let (a, b) = (descending(vm, left)?, descending(vm, right)?);
        let result = match (op, Number::of(right)) {
            (BinaryOp::Add, _) => aligned(vm, &ADD, &a, &b)?,
            (BinaryOp::Subtract, _) => aligned(vm, &SUBTRACT, &a, &b)?,
            (BinaryOp::Multiply, _) => convolution(vm, &a, &b)?,
            (BinaryOp::Divide, Some(divisor)) if divisor.real() != 0.0 => {
                DIVIDE.apply(vm, &a, &b)?
            }
            (BinaryOp::Power, Some(Number::Int(count @ 0..=100))) => (0..count)
                .try_fold(Array::filled(&[1], 1.0), |power, _| {
                    convolution(vm, &power, &a)
                })?,
            _ => return Err(Exception::unsupported("this operation on a `Polynomial`")),
        };
        Self::of(vm, &result).map(Some)
    }

    fn unary(&self, vm: &mut Vm, op: UnaryOp) -> Result<Option<Value>> {
        let negated = MULTIPLY.apply(vm, &self.0, &Array::filled(&[], -1.0))?;
        Ok((op == UnaryOp::Negate).then(|| Value::object(Self(negated))))
    }

    fn compare(&self, _: &mut Vm, _: CompareOp, _: &Value, _: &Value) -> Result<Option<Value>> {
        Err(Exception::unsupported("comparing a `Polynomial`"))
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call(&self, vm: &mut Vm, _: &Value, args: Args) -> Result<Value> {
        match (args.rest(0), args.keywords()) {
            ([x], []) => polynomials::evaluate(vm, &self.0, x),
            _ => Err(Exception::type_error("a Polynomial takes one argument")),
        }
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::new(vec![self.0.clone().into()], |parts| {
            parts[0]
                .downcast()
                .cloned()
                .map(|array| Value::object(Self(array)))
                .into()
        }))
    }
}
