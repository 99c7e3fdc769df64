//! The Rust types of an array's items, and the conversions between them.

use axiom_script::{Complex64, Exception, Result, Value, Vm};

use super::{Array, Dtype, Number};

/// The items of a buffer.
pub enum Data {
    Bool(Vec<bool>),
    Int(Vec<i64>),
    Float(Vec<f64>),
    Complex(Vec<Complex64>),
    Object(Vec<Value>),
}

/// Evaluates `$body` with `$items` bound to the vector inside a [`Data`].
macro_rules! each_variant {
    ($data:expr, $items:ident => $body:expr) => {
        match $data {
            Data::Bool($items) => $body,
            Data::Int($items) => $body,
            Data::Float($items) => $body,
            Data::Complex($items) => $body,
            Data::Object($items) => $body,
        }
    };
}
pub(super) use each_variant;

/// Evaluates `$body` with `$T` as the [`Element`] of a [`Dtype`].
macro_rules! with_type {
    ($dtype:expr, $T:ident => $body:expr) => {
        with_type!($dtype, $T, $body, Bool: bool, Int: i64, Float: f64,
            Complex: axiom_script::Complex64, Object: axiom_script::Value)
    };
    ($dtype:expr, $T:ident, $body:expr, $($variant:ident: $type:ty),*) => {
        match $dtype {
            $($crate::array::Dtype::$variant => {
                type $T = $type;
                $body
            })*
        }
    };
}
pub(crate) use with_type;

impl Data {
    pub fn dtype(&self) -> Dtype {
        match self {
            Self::Bool(_) => Dtype::Bool,
            Self::Int(_) => Dtype::Int,
            Self::Float(_) => Dtype::Float,
            Self::Complex(_) => Dtype::Complex,
            Self::Object(_) => Dtype::Object,
        }
    }

    /// The item at a position, unless these are objects.
    #[inline]
    pub fn number(&self, position: usize) -> Option<Number> {
        Some(match self {
            Self::Bool(items) => Number::Bool(items[position]),
            Self::Int(items) => Number::Int(items[position]),
            Self::Float(items) => Number::Float(items[position]),
            Self::Complex(items) => Number::Complex(items[position]),
            Self::Object(_) => return None,
        })
    }
}

/// A type of item.
pub trait Element: Clone {
    fn wrap(items: Vec<Self>) -> Data;
    fn slice(data: &Data) -> Option<&[Self]>;
    fn slice_mut(data: &mut Data) -> Option<&mut [Self]>;

    /// Converts as `astype` does, dropping a fraction or an imaginary part.
    fn from_number(number: Number) -> Result<Self>;

    /// Converts as an assignment to an item does.
    fn from_value(vm: &mut Vm, value: &Value) -> Result<Self>;

    fn zero() -> Self {
        Self::from_number(Number::Int(0))
            .ok()
            .expect("each type has a zero")
    }
}

macro_rules! storage {
    ($variant:ident) => {
        fn wrap(items: Vec<Self>) -> Data {
            Data::$variant(items)
        }

        fn slice(data: &Data) -> Option<&[Self]> {
            if let Data::$variant(items) = data {
                Some(items)
            } else {
                None
            }
        }

        fn slice_mut(data: &mut Data) -> Option<&mut [Self]> {
            if let Data::$variant(items) = data {
                Some(items)
            } else {
                None
            }
        }
    };
}

fn require_scalar(value: &Value) -> Result<()> {
    let is_array = value
        .downcast::<Array>()
        .is_some_and(|array| array.rank() > 0);
    if is_array || matches!(value, Value::List(_) | Value::Tuple(_)) {
        return Err(Exception::value_error(
            "setting an array element with a sequence.",
        ));
    }
    if matches!(value, Value::None | Value::Str(_)) {
        return Err(Exception::unsupported(format!(
            "`{}` in a numeric array",
            value.type_name()
        )));
    }
    Ok(())
}

impl Element for bool {
    storage!(Bool);

    fn from_number(number: Number) -> Result<Self> {
        Ok(number.complex() != Complex64::ZERO)
    }

    fn from_value(vm: &mut Vm, value: &Value) -> Result<Self> {
        vm.truth(value)
    }
}

impl Element for i64 {
    storage!(Int);

    #[inline]
    fn from_number(number: Number) -> Result<Self> {
        match number {
            Number::Int(whole) => Ok(whole),
            _ if number.real().abs() < i64::MAX as f64 => Ok(number.real() as i64),
            _ => Err(Exception::unsupported(
                "converting a float past the range of `int64`",
            )),
        }
    }

    fn from_value(vm: &mut Vm, value: &Value) -> Result<Self> {
        if let Some(number) = Number::of(value) {
            return Self::from_number(number);
        }
        require_scalar(value)?;
        match vm.unary(axiom_script::UnaryOp::Truncate, value)? {
            Value::BigInt(_) => Err(Exception::overflow(
                "Python int too large to convert to C long",
            )),
            whole => vm.to_i64(&whole),
        }
    }
}

impl Element for f64 {
    storage!(Float);

    #[inline]
    fn from_number(number: Number) -> Result<Self> {
        Ok(number.real())
    }

    fn from_value(vm: &mut Vm, value: &Value) -> Result<Self> {
        if let Some(number) = value.downcast::<Number>() {
            return Ok(number.real());
        }
        require_scalar(value)?;
        vm.to_f64(value)
    }
}

impl Element for Complex64 {
    storage!(Complex);

    fn from_number(number: Number) -> Result<Self> {
        Ok(number.complex())
    }

    fn from_value(vm: &mut Vm, value: &Value) -> Result<Self> {
        require_scalar(value)?;
        vm.to_complex(value)
    }
}

impl Element for Value {
    storage!(Object);

    fn from_number(number: Number) -> Result<Self> {
        Ok(number.built_in())
    }

    fn from_value(_: &mut Vm, value: &Value) -> Result<Self> {
        Ok(value.clone())
    }
}
