//! NumPy's scalars: `bool`, `int64`, `float64` and `complex128`.

use std::cmp::Ordering;

use axiom_script::{
    BinaryOp, CompareOp, Complex64, Exception, Native, Object, Parts, Result, Table, UnaryOp,
    Value, Vm,
};

use super::{Array, Dtype};
use crate::numpy::{binary, logic, unary};

/// A scalar. Its floats are doubles, and are never exact.
#[derive(Clone, Copy)]
pub enum Number {
    Bool(bool),
    Int(i64),
    Float(f64),
    Complex(Complex64),
}

/// A `float64`.
pub fn float(double: f64) -> Value {
    Value::object(Number::Float(double))
}

impl Number {
    /// A scalar, or a built-in number that fits one.
    #[inline]
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(truth) => Some(Self::Bool(*truth)),
            Value::Int(whole) => Some(Self::Int(*whole)),
            Value::Complex(number) => Some(Self::Complex(**number)),
            Value::Object(_) => value.downcast().copied(),
            _ => value.as_double().map(Self::Float),
        }
    }

    pub fn dtype(self) -> Dtype {
        match self {
            Self::Bool(_) => Dtype::Bool,
            Self::Int(_) => Dtype::Int,
            Self::Float(_) => Dtype::Float,
            Self::Complex(_) => Dtype::Complex,
        }
    }

    #[inline]
    pub fn real(self) -> f64 {
        self.complex().re
    }

    #[inline]
    pub fn complex(self) -> Complex64 {
        match self {
            Self::Bool(truth) => f64::from(truth).into(),
            Self::Int(whole) => (whole as f64).into(),
            Self::Float(double) => double.into(),
            Self::Complex(number) => number,
        }
    }

    /// The `bool`, `int`, `float` or `complex` with the same value.
    pub fn built_in(self) -> Value {
        match self {
            Self::Bool(truth) => truth.into(),
            Self::Int(whole) => whole.into(),
            Self::Float(double) => double.into(),
            Self::Complex(number) => number.into(),
        }
    }

    /// Complex numbers are ordered by their real parts, and then by their imaginary parts.
    pub fn order(self, other: Self) -> Option<Ordering> {
        if let (Self::Int(left), Self::Int(right)) = (self, other) {
            return Some(left.cmp(&right));
        }
        let (left, right) = (self.complex(), other.complex());
        (left.re, left.im).partial_cmp(&(right.re, right.im))
    }

    pub(super) fn to_array(self) -> Array {
        match self {
            Self::Bool(truth) => Array::new(&[], vec![truth]),
            Self::Int(whole) => Array::new(&[], vec![whole]),
            Self::Float(double) => Array::new(&[], vec![double]),
            Self::Complex(number) => Array::new(&[], vec![number]),
        }
    }
}

/// Whether NumPy handles an operation with a scalar, and does not leave it to Python.
fn is_for_numpy(value: &Value) -> bool {
    Number::of(value).is_some()
        || matches!(value, Value::List(_) | Value::Tuple(_) | Value::BigInt(_))
}

impl Object for Number {
    fn type_name(&self) -> &'static str {
        self.dtype().name()
    }

    fn is_instance(&self, class: &str) -> bool {
        let classes: &[&str] = match self {
            Self::Bool(_) => return class == "bool_",
            Self::Int(_) => &["int64", "integer"],
            Self::Float(_) => &["float64", "float", "floating"],
            Self::Complex(_) => &["complex128", "complex", "complexfloating"],
        };
        classes.contains(&class) || class == "number"
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        let text = self.str(vm)?;
        Ok(match self {
            Self::Bool(_) => format!("np.{text}_"),
            _ => format!("np.{}({})", self.type_name(), text.trim_matches(['(', ')'])),
        })
    }

    fn str(&self, vm: &mut Vm) -> Result<String> {
        vm.repr(&self.built_in())
    }

    fn plain(&self) -> Option<Value> {
        Some(self.built_in())
    }

    fn members(&self) -> Table {
        static OWN: &[Native] = &[Native::function("is_integer", "self", |_, args| {
            Ok((args.receiver::<Number>()?.real().fract() == 0.0).into())
        })];
        static MEMBERS: Table = &[
            super::object::PROPERTIES,
            unary::METHODS,
            crate::numpy::reductions::METHODS,
            crate::numpy::shapes::METHODS,
            OWN,
        ];
        MEMBERS
    }

    fn priority(&self) -> u8 {
        1
    }

    fn binary(
        &self,
        vm: &mut Vm,
        op: BinaryOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        // A `Fraction` turns into a float, and passes the operation on.
        if let (Value::Fraction(_), Self::Float(_) | Self::Complex(_)) = (left, self) {
            let left = vm.to_f64(left)?.into();
            return binary::operate(vm, op, &left, right).map(Some);
        }
        // A `float64` is a `float`, which a built-in `complex` takes before NumPy is asked.
        let is_taken = matches!((left, self), (Value::Complex(_), Self::Float(_)));
        let is_sequence = |value: &Value| matches!(value, Value::List(_) | Value::Tuple(_));
        let is_repetition = op == BinaryOp::Multiply && (is_sequence(left) || is_sequence(right));
        if is_taken || is_repetition || !is_for_numpy(left) || !is_for_numpy(right) {
            return Ok(None);
        }
        binary::operate(vm, op, left, right).map(Some)
    }

    fn unary(&self, vm: &mut Vm, op: UnaryOp) -> Result<Option<Value>> {
        unary::operate(vm, op, &Value::object(*self))
    }

    fn round(&self, vm: &mut Vm, digits: Option<i64>) -> Result<Option<Value>> {
        match (self, digits) {
            (Self::Complex(_) | Self::Bool(_), _) => Err(Exception::type_error(format!(
                "type numpy.{} doesn't define __round__ method",
                self.type_name()
            ))),
            (_, None) => vm.round(&self.built_in(), None).map(Some),
            (_, Some(digits)) => Ok(Some(
                unary::round(vm, &self.to_array(), digits)?.into_result(),
            )),
        }
    }

    fn compare(
        &self,
        vm: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        if !is_for_numpy(left) || !is_for_numpy(right) {
            return Ok(None);
        }
        logic::compare(vm, op, left, right).map(Some)
    }

    /// NumPy drops an imaginary part, with a warning.
    fn to_f64(&self, _: &mut Vm) -> Result<f64> {
        Ok(self.real())
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
