//! Truth values, and conversions to Rust's types.

use rug::Integer;

use super::operators::plain;
use crate::{Complex64, Exception, Result, Value, Vm, nearest_double};

impl Vm<'_> {
    /// `bool(value)`.
    #[inline(always)]
    pub fn truth(&mut self, value: &Value) -> Result<bool> {
        match *value {
            Value::Bool(truth) => Ok(truth),
            Value::Int(small) => Ok(small != 0),
            _ => self.truth_in_general(value),
        }
    }

    #[inline(never)]
    fn truth_in_general(&mut self, value: &Value) -> Result<bool> {
        Ok(match value {
            Value::None => false,
            Value::Float(double) => *double != 0.0,
            Value::ExactFloat(float) => {
                if (float.numerator == 0) != (float.double == 0.0) {
                    self.note_exactness("a comparison");
                }
                float.numerator != 0
            }
            Value::Fraction(fraction) => ***fraction != 0,
            Value::Complex(complex) => **complex != Complex64::ZERO,
            Value::Str(_)
            | Value::List(_)
            | Value::Tuple(_)
            | Value::Dict(_)
            | Value::Set(_)
            | Value::Range(_) => self.length(value)? > 0,
            Value::Object(object) => {
                self.require_definite(&***object)?;
                object.truth(self)?
            }
            Value::Instance(instance) => match self.special(value, "__bool__", &[])? {
                Some(Value::Bool(truth)) => truth,
                Some(_) => return Err(Exception::type_error("__bool__ should return bool")),
                None => instance.class.look_up("__len__").is_none() || self.length(value)? > 0,
            },
            _ => true,
        })
    }

    /// The truth value of an optional argument.
    pub fn flag(&mut self, value: Option<&Value>, default: bool) -> Result<bool> {
        value.map_or(Ok(default), |value| self.truth(value))
    }

    /// A real number as the double that CPython would compute with.
    #[inline]
    pub fn to_f64(&mut self, value: &Value) -> Result<f64> {
        match value {
            Value::Float(double) => Ok(*double),
            Value::ExactFloat(float) => Ok(float.double),
            Value::Int(small) => Ok(*small as f64),
            _ => self.double_in_general(value),
        }
    }

    fn double_in_general(&mut self, value: &Value) -> Result<f64> {
        if let Value::Object(object) = value {
            return object.to_f64(self);
        }
        if let Some(number) = value.as_rational() {
            let double = nearest_double(&number);
            if double.is_infinite() {
                return Err(Exception::overflow(if value.is_integer() {
                    "int too large to convert to float"
                } else {
                    "integer division result too large for a float"
                }));
            }
            return Ok(double);
        }
        let converted = self
            .special(value, "__float__", &[])?
            .and_then(|float| float.as_double());
        converted.ok_or_else(|| {
            Exception::type_error(format!("must be real number, not {}", value.type_name()))
        })
    }

    /// Any number, as a complex one.
    pub fn to_complex(&mut self, value: &Value) -> Result<Complex64> {
        match value {
            Value::Complex(complex) => Ok(**complex),
            Value::Object(object) => object.to_complex(self),
            _ => match self.special(value, "__complex__", &[])? {
                Some(Value::Complex(complex)) => Ok(*complex),
                _ => Ok(self.to_f64(value)?.into()),
            },
        }
    }

    /// `operator.index(value)`: an integer, and not a number that could be rounded to one.
    pub fn to_integer(&mut self, value: &Value) -> Result<Integer> {
        let stand_in = match value {
            Value::Instance(_) => self.special(value, "__index__", &[])?,
            _ => plain(value),
        };
        stand_in
            .as_ref()
            .unwrap_or(value)
            .as_integer()
            .ok_or_else(|| {
                Exception::type_error(format!(
                    "'{}' object cannot be interpreted as an integer",
                    value.type_name()
                ))
            })
    }

    /// As [`Vm::to_integer`], for a count or a size.
    #[inline]
    pub fn to_i64(&mut self, value: &Value) -> Result<i64> {
        match value {
            Value::Int(small) => Ok(*small),
            _ => self
                .to_integer(value)?
                .to_i64()
                .ok_or_else(|| Exception::unsupported("a count of over 63 bits")),
        }
    }

    /// A position in a sequence of this length. A negative index counts from the end.
    pub fn to_index(&mut self, index: &Value, length: usize) -> Result<usize> {
        let position = self.position(index, length)?;
        position.ok_or_else(|| Exception::index_error("index out of range"))
    }

    /// As [`Vm::to_index`], with `None` for an index that is out of range.
    #[inline]
    pub(crate) fn position(&mut self, index: &Value, length: usize) -> Result<Option<usize>> {
        let index = match index {
            Value::Int(small) => Some(*small),
            _ => self.to_integer(index)?.to_i64(),
        };
        Ok(index.and_then(|index| match usize::try_from(index) {
            Ok(position) => (position < length).then_some(position),
            Err(_) => length.checked_add_signed(index as isize),
        }))
    }

    /// The text of an argument that must be a `str`.
    pub fn to_str<'v>(&mut self, value: &'v Value) -> Result<&'v str> {
        value
            .as_str()
            .ok_or_else(|| Exception::type_error(format!("must be str, not {}", value.type_name())))
    }
}
