//! How a function of two items applies to arrays: pairwise, as an outer product, or as a fold.
//!
//! It runs in the first type that it has, from that of its operands on.

use axiom_script::{Complex64, Exception, Result, Value, Vm};

use super::binary::SUBTRACT;
use crate::array::{Array, Dtype, Element, Number, float, with_type};

/// A function of two items, for each type that has one.
pub struct Binary {
    /// What it makes of no items at all.
    pub(super) identity: Option<i64>,
    pub(super) boolean: Option<fn(bool, bool) -> bool>,
    pub(super) integer: Option<fn(i64, i64) -> Result<i64>>,
    pub(super) real: Option<fn(f64, f64) -> f64>,
    pub(super) complex: Option<fn(Complex64, Complex64) -> Complex64>,
    pub(super) object: Option<ObjectKernel>,
}

type ObjectKernel = fn(&mut Vm, &Value, &Value) -> Result<Value>;

pub(super) const NONE: Binary = Binary {
    identity: None,
    boolean: None,
    integer: None,
    real: None,
    complex: None,
    object: None,
};

/// The operands as arrays. A large Python integer takes the type of the other, or is `exact`.
pub fn operands(vm: &mut Vm, left: &Value, right: &Value, exact: Dtype) -> Result<(Array, Array)> {
    if let (Value::BigInt(_), false) = (left, matches!(right, Value::BigInt(_))) {
        return operands(vm, right, left, exact).map(|(right, left)| (left, right));
    }
    let left = Array::read(vm, left)?;
    let dtype = if left.dtype() <= Dtype::Int {
        exact
    } else {
        left.dtype()
    };
    let right = Array::read_as(
        vm,
        right,
        matches!(right, Value::BigInt(_)).then_some(dtype),
    )?;
    Ok((left, right))
}

/// An item that a [`Binary`] can combine.
pub trait Operand: Element {
    fn combine(vm: &mut Vm, ufunc: &Binary, left: Self, right: Self) -> Result<Self>;
}

macro_rules! operand {
    (
        $type:ty, $field:ident,
        |$vm:pat_param, $kernel:ident, $left:ident, $right:ident| $call:expr
    ) => {
        impl Operand for $type {
            #[inline]
            fn combine($vm: &mut Vm, ufunc: &Binary, $left: Self, $right: Self) -> Result<Self> {
                let $kernel = ufunc.$field.ok_or_else(|| {
                    Exception::unsupported(concat!(
                        "this operation on ",
                        stringify!($field),
                        " arrays"
                    ))
                })?;
                $call
            }
        }
    };
}

operand!(bool, boolean, |_, kernel, left, right| Ok(kernel(
    left, right
)));
operand!(i64, integer, |_, kernel, left, right| kernel(left, right));
operand!(f64, real, |_, kernel, left, right| Ok(kernel(left, right)));
operand!(Complex64, complex, |_, kernel, left, right| Ok(kernel(
    left, right
)));
operand!(Value, object, |vm, kernel, left, right| vm
    .nested(|vm| kernel(vm, &left, &right)));

impl Binary {
    fn working_type(&self, operands: Dtype) -> Dtype {
        match operands {
            Dtype::Bool if self.boolean.is_some() => Dtype::Bool,
            Dtype::Bool | Dtype::Int if self.integer.is_some() => Dtype::Int,
            _ => operands.max(Dtype::Float),
        }
    }

    /// Applies it to anything that converts to arrays.
    pub fn call(&self, vm: &mut Vm, left: &Value, right: &Value) -> Result<Value> {
        if let (Some(a), Some(b)) = (Number::of(left), Number::of(right)) {
            match (self.working_type(a.dtype().max(b.dtype())), a, b) {
                (Dtype::Float, ..) => {
                    return f64::combine(vm, self, a.real(), b.real()).map(float);
                }
                (Dtype::Int, Number::Int(a), Number::Int(b)) => {
                    return Ok(Value::object(Number::Int(i64::combine(vm, self, a, b)?)));
                }
                _ => {}
            }
        }
        let (left, right) = operands(vm, left, right, self.working_type(Dtype::Int))?;
        self.apply(vm, &left, &right).map(Array::into_result)
    }

    /// Applies it to each pair of items, after broadcasting.
    pub fn apply(&self, vm: &mut Vm, left: &Array, right: &Array) -> Result<Array> {
        let dtype = left.dtype().max(right.dtype());
        if dtype == Dtype::Bool && std::ptr::eq(self, &SUBTRACT) {
            return Err(Exception::type_error(
                "numpy boolean subtract, the `-` operator, is not supported",
            ));
        }
        with_type!(self.working_type(dtype), T => {
            left.zip(vm, right, |vm, a, b| T::combine(vm, self, a, b))
        })
    }

    /// Applies it to every item of one array with every item of the other.
    pub fn outer(&self, vm: &mut Vm, left: &Array, right: &Array) -> Result<Array> {
        let column = (0..right.rank()).fold(left.clone(), |view, _| view.expand(view.rank()));
        self.apply(vm, &column, right)
    }

    /// Sums and products of truths are counts.
    fn folding_type(&self, array: &Array) -> Dtype {
        let least = if self.identity.is_some() {
            Dtype::Int
        } else {
            Dtype::Bool
        };
        self.working_type(array.dtype().max(least))
    }

    /// Folds each lane.
    pub fn reduce(
        &self,
        vm: &mut Vm,
        array: &Array,
        axis: Option<&Value>,
        keeps_axes: bool,
    ) -> Result<Array> {
        with_type!(self.folding_type(array), T => {
            array.reduce(vm, axis, keeps_axes, |vm, lane: &[T]| self.fold(vm, lane))
        })
    }

    fn fold<T: Operand>(&self, vm: &mut Vm, lane: &[T]) -> Result<T> {
        let mut items = lane.iter().cloned();
        match (items.next(), self.identity) {
            (Some(first), _) => {
                items.try_fold(first, |total, item| T::combine(vm, self, total, item))
            }
            (None, Some(identity)) => T::from_number(Number::Int(identity)),
            (None, None) => Err(Exception::value_error(
                "zero-size array to reduction operation which has no identity",
            )),
        }
    }

    /// The partial folds of each lane.
    pub fn accumulate(&self, vm: &mut Vm, array: &Array, axis: Option<&Value>) -> Result<Array> {
        with_type!(self.folding_type(array), T => {
            array.map_lanes(vm, axis, |vm, lane| self.partial_folds::<T>(vm, lane))
        })
    }

    fn partial_folds<T: Operand>(&self, vm: &mut Vm, lane: &Array) -> Result<Array> {
        let mut items = lane.to_vec::<T>(vm)?;
        for k in 1..items.len() {
            items[k] = T::combine(vm, self, items[k - 1].clone(), items[k].clone())?;
        }
        Ok(Array::vector(items))
    }
}
