//! Comparisons, and the functions that give truth values.

use axiom_script::{Args, CompareOp, Complex64, Exception, Native, Result, Value, Vm};

use super::ufunc::operands;
use crate::argument::Arguments;
use crate::array::{Array, Dtype, Number};

macro_rules! comparison {
    ($name:literal, $op:ident) => {
        Native::function($name, "x1, x2", |vm, args| {
            compare(vm, CompareOp::$op, &args[0], &args[1])
        })
    };
}

macro_rules! predicate {
    ($name:literal, $holds:expr) => {
        Native::function($name, "x", |vm, args| {
            Ok(numeric(vm, &args[0])?
                .map::<Complex64, bool>(vm, $holds)?
                .into_result())
        })
    };
}

macro_rules! connective {
    ($name:literal, $op:tt) => {
        Native::function($name, "x1, x2", |vm, args| {
            let (left, right) = (numeric(vm, &args[0])?, numeric(vm, &args[1])?);
            Ok(left.zip(vm, &right, |_, a: bool, b| Ok(a $op b))?.into_result())
        })
    };
}

pub static FUNCTIONS: &[Native] = &[
    Native::function("isclose", "a, b, rtol?, atol?", |vm, args| {
        close(vm, args).map(Array::into_result)
    }),
    Native::function("allclose", "a, b, rtol?, atol?", |vm, args| {
        Ok((!close(vm, args)?.to_vec(vm)?.contains(&false)).into())
    }),
    Native::function("array_equal", "a1, a2", |vm, args| {
        let (left, right) = (Array::read(vm, &args[0])?, Array::read(vm, &args[1])?);
        let is_equal = left.shape() == right.shape()
            && !compare_arrays(vm, CompareOp::Equal, &left, &right)?
                .to_vec(vm)?
                .contains(&false);
        Ok(is_equal.into())
    }),
    Native::function("where", "condition, x?, y?", |vm, args| {
        let condition = Array::read(vm, &args[0])?;
        match (args.get(1), args.get(2)) {
            (None, None) => Ok(Value::tuple(condition.at_least(1).nonzero(vm)?)),
            (Some(yes), Some(no)) => {
                let (yes, no) = (Array::read(vm, yes)?, Array::read(vm, no)?);
                Ok(condition.choose(vm, &yes, &no)?.into())
            }
            _ => Err(Exception::value_error(
                "either both or neither of x and y should be given",
            )),
        }
    }),
    predicate!("isfinite", |z| z.is_finite()),
    predicate!("isnan", |z| z.is_nan()),
    predicate!("isinf", |z| z.re.is_infinite() || z.im.is_infinite()),
    predicate!("iscomplex", |z| z.im != 0.0),
    predicate!("logical_not", |z| z == Complex64::ZERO),
    Native::function("isreal", "x", |vm, args| {
        let holds = numeric(vm, &args[0])?.map(vm, |z: Complex64| z.im == 0.0)?;
        if args[0].is_number() {
            holds.item(vm)
        } else {
            Ok(holds.into_result())
        }
    }),
    Native::function("iscomplexobj", "x", |vm, args| {
        Ok((Array::read(vm, &args[0])?.dtype() == Dtype::Complex).into())
    }),
    Native::function("isscalar", "element", |_, args| {
        let value = &args[0];
        Ok((value.is_number() || Number::of(value).is_some() || value.as_str().is_some()).into())
    }),
    connective!("logical_and", &),
    connective!("logical_or", |),
    connective!("logical_xor", ^),
    comparison!("equal", Equal),
    comparison!("not_equal", NotEqual),
    comparison!("less", Less),
    comparison!("less_equal", LessOrEqual),
    comparison!("greater", Greater),
    comparison!("greater_equal", GreaterOrEqual),
];

/// An array that is not of objects.
pub fn numeric(vm: &mut Vm, value: &Value) -> Result<Array> {
    match Array::read(vm, value)? {
        array if array.dtype() == Dtype::Object => {
            let refusal = Exception::unsupported("this NumPy function on objects");
            Err(refusal.with_hint("convert them with float() or astype(float)"))
        }
        array => Ok(array),
    }
}

/// `left op right`, item by item.
pub fn compare(vm: &mut Vm, op: CompareOp, left: &Value, right: &Value) -> Result<Value> {
    if let (Some(left), Some(right)) = (Number::of(left), Number::of(right)) {
        return Ok(Value::object(Number::Bool(
            op.holds_partially(left.order(right)),
        )));
    }
    let (left, right) = operands(vm, left, right, Dtype::Object)?;
    compare_arrays(vm, op, &left, &right).map(Array::into_result)
}

fn compare_arrays(vm: &mut Vm, op: CompareOp, left: &Array, right: &Array) -> Result<Array> {
    match left.dtype().max(right.dtype()) {
        Dtype::Bool | Dtype::Int => left.zip(vm, right, |_, a: i64, b| Ok(op.holds(a.cmp(&b)))),
        Dtype::Float => left.zip(vm, right, |_, a: f64, b| {
            Ok(op.holds_partially(a.partial_cmp(&b)))
        }),
        Dtype::Complex => left.zip(vm, right, |_, a, b| {
            Ok(op.holds_partially(Number::Complex(a).order(Number::Complex(b))))
        }),
        Dtype::Object => left.zip(vm, right, |vm, a: Value, b| {
            vm.nested(|vm| vm.holds(op, &a, &b))
        }),
    }
}

fn close(vm: &mut Vm, args: Args) -> Result<Array> {
    let relative = vm.real_or(args.get(2), 1e-5)?;
    let absolute = vm.real_or(args.get(3), 1e-8)?;
    let (left, right) = (numeric(vm, &args[0])?, numeric(vm, &args[1])?);
    left.zip(vm, &right, |_, a: Complex64, b| {
        Ok(a == b || b.is_finite() && (a - b).norm() <= absolute + relative * b.norm())
    })
}
