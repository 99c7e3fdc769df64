//! The values of a script.

mod class;
mod dict;
mod float;
mod function;
pub mod heap;
mod range;
mod sequence;
mod set;
mod text;

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

pub use class::{Attributes, Class, Instance};
pub use dict::{Dict, DictKind};
pub use float::{ExactFloat, nearest_double};
pub use function::{BoundMethod, Cell, Function};
pub use range::{Range, Slice, Stride};
use rug::{Integer, Rational};
pub use sequence::{List, Tuple};
pub use set::Set;
pub use text::Text;

use self::heap::Counted;
use crate::protocol::SharedIter;
use crate::{Complex64, Module, Native, Object};

/// The name of an attribute or a keyword.
pub type Name = Rc<str>;

/// A Python object. Cloning it makes another reference to the same object.
#[derive(Clone, Default)]
pub enum Value {
    /// What a variable holds before it is assigned. A script never sees it.
    #[default]
    Unbound,
    None,
    Bool(bool),
    Int(i64),
    /// A `float` that is only a double.
    Float(f64),
    Native(&'static Native),
    Module(&'static Module),
    /// An `int` that does not fit [`Value::Int`].
    BigInt(Rc<Counted<Integer>>),
    /// A `float` whose exact value is still known.
    ExactFloat(Rc<ExactFloat>),
    Complex(Rc<Complex64>),
    Fraction(Rc<Counted<Rational>>),
    Str(Rc<Text>),
    List(Rc<List>),
    Tuple(Rc<Tuple>),
    Dict(Rc<Dict>),
    /// A `set` or a `frozenset`.
    Set(Rc<Set>),
    Range(Rc<Range>),
    Iterator(Rc<SharedIter>),
    Function(Rc<Function>),
    Method(Rc<BoundMethod>),
    Class(Rc<Class>),
    Instance(Rc<Instance>),
    /// A value of a type that a library defines.
    Object(Rc<Foreign>),
    /// A variable that a closure shares. A script never sees it.
    Cell(Rc<Cell>),
}

/// An [`Object`] behind a thin pointer, which keeps a [`Value`] at two words.
pub struct Foreign(Option<Box<dyn Object>>);

impl Deref for Foreign {
    type Target = dyn Object;

    #[inline]
    fn deref(&self) -> &dyn Object {
        self.0.as_deref().expect("only `drop` takes the object")
    }
}

impl Drop for Foreign {
    fn drop(&mut self) {
        heap::dispose(self.0.take());
    }
}

impl Value {
    /// A new `list`.
    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Value::List(List::new(items.into_iter().map(Into::into).collect()))
    }

    /// A new `tuple`.
    pub fn tuple<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Value::Tuple(Tuple::new(
            items.into_iter().map(Into::into).collect(),
            None,
        ))
    }

    /// A new value of a library's type.
    pub fn object(object: impl Object) -> Self {
        Value::Object(Rc::new(Foreign(Some(Box::new(object)))))
    }

    /// A new `Fraction`.
    pub fn fraction(value: Rational) -> Self {
        let bytes = (value.numer().capacity() + value.denom().capacity()) / 8;
        Value::Fraction(Rc::new(Counted::new(value, bytes)))
    }

    /// A callable that passes `receiver` to `function` before its own arguments.
    pub fn method(receiver: Value, function: Value) -> Self {
        Value::Method(Rc::new(BoundMethod { receiver, function }))
    }

    /// The library's object, if it has this type.
    #[inline]
    pub fn downcast<T: Object>(&self) -> Option<&T> {
        let Value::Object(object) = self else {
            return None;
        };
        let object: &dyn Any = &***object;
        object.downcast_ref()
    }

    /// Whether it is `None`.
    pub fn is_none(&self) -> bool {
        matches!(self, Value::None)
    }

    /// The text of a `str`.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::Str(text) => Some(text),
            _ => None,
        }
    }

    /// The value of an `int` or a `bool`.
    pub fn as_integer(&self) -> Option<Integer> {
        match self {
            Value::Bool(truth) => Some((*truth).into()),
            Value::Int(small) => Some((*small).into()),
            Value::BigInt(big) => Some(Integer::clone(big)),
            _ => None,
        }
    }

    /// The double that CPython would hold for a `float`.
    #[inline]
    pub fn as_double(&self) -> Option<f64> {
        match self {
            Value::Float(double) => Some(*double),
            Value::ExactFloat(float) => Some(float.double),
            _ => None,
        }
    }

    /// The value of a finite real number: for a `float`, its exact value where that is known.
    pub fn as_rational(&self) -> Option<Rational> {
        match self {
            Value::Float(double) => Rational::from_f64(*double),
            Value::ExactFloat(float) => Some(float.rational()),
            Value::Fraction(fraction) => Some(Rational::clone(fraction)),
            _ => self.as_integer().map(Rational::from),
        }
    }

    /// The items of a `list` or a `tuple`.
    pub fn as_sequence(&self) -> Option<Vec<Value>> {
        match self {
            Value::List(list) => Some(list.to_vec()),
            Value::Tuple(tuple) => Some(tuple.to_vec()),
            _ => None,
        }
    }

    /// Whether it is a `bool`, an `int`, a `float`, a `Fraction` or a `complex`.
    pub fn is_number(&self) -> bool {
        use Value::*;
        matches!(
            self,
            Bool(_) | Int(_) | BigInt(_) | Float(_) | ExactFloat(_) | Fraction(_) | Complex(_)
        )
    }

    /// The address of an object that has an identity apart from its value.
    pub fn address(&self) -> Option<usize> {
        Some(match self {
            Value::Native(native) => std::ptr::from_ref(*native).addr(),
            Value::Module(module) => std::ptr::from_ref(*module).addr(),
            Value::Complex(shared) => Rc::as_ptr(shared).addr(),
            Value::Fraction(shared) => Rc::as_ptr(shared).addr(),
            Value::List(shared) => Rc::as_ptr(shared).addr(),
            Value::Tuple(shared) => Rc::as_ptr(shared).addr(),
            Value::Dict(shared) => Rc::as_ptr(shared).addr(),
            Value::Set(shared) => Rc::as_ptr(shared).addr(),
            Value::Range(shared) => Rc::as_ptr(shared).addr(),
            Value::Iterator(shared) => Rc::as_ptr(shared).addr(),
            Value::Function(shared) => Rc::as_ptr(shared).addr(),
            Value::Method(shared) => Rc::as_ptr(shared).addr(),
            Value::Class(shared) => Rc::as_ptr(shared).addr(),
            Value::Instance(shared) => Rc::as_ptr(shared).addr(),
            Value::Object(shared) => Rc::as_ptr(shared).addr(),
            Value::Cell(shared) => Rc::as_ptr(shared).addr(),
            _ => return None,
        })
    }

    /// `self is other`. Equal numbers and strings are one object, as Python allows.
    pub fn is(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::None, Value::None) => true,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Int(left), Value::Int(right)) => left == right,
            (Value::BigInt(left), Value::BigInt(right)) => ***left == ***right,
            (Value::Float(left), Value::Float(right)) => left.to_bits() == right.to_bits(),
            (Value::ExactFloat(left), Value::ExactFloat(right)) => Rc::ptr_eq(left, right),
            (Value::Str(left), Value::Str(right)) => ***left == ***right,
            (Value::Native(left), Value::Native(right))
                if left.role == crate::native::Role::Class =>
            {
                left.role == right.role && left.name == right.name
            }
            _ => self.address().is_some() && self.address() == other.address(),
        }
    }

    /// `type(self).__name__`.
    pub fn type_name(&self) -> &str {
        match self {
            Value::None | Value::Unbound | Value::Cell(_) => "NoneType",
            Value::Bool(_) => "bool",
            Value::Int(_) | Value::BigInt(_) => "int",
            Value::Float(_) | Value::ExactFloat(_) => "float",
            Value::Complex(_) => "complex",
            Value::Fraction(_) => "Fraction",
            Value::Str(_) => "str",
            Value::List(_) => "list",
            Value::Tuple(tuple) => tuple.class().map_or("tuple", |class| &class.name),
            Value::Dict(dict) => dict.kind.type_name(),
            Value::Set(set) if set.is_frozen => "frozenset",
            Value::Set(_) => "set",
            Value::Range(_) => "range",
            Value::Iterator(iterator) => iterator.type_name,
            Value::Function(_) => "function",
            Value::Method(_) => "method",
            Value::Native(native) if native.role == crate::native::Role::Class => "type",
            Value::Native(_) => "builtin_function_or_method",
            Value::Module(_) => "module",
            Value::Class(_) => "type",
            Value::Instance(instance) => &instance.class.name,
            Value::Object(object) => object.type_name(),
        }
    }

    /// Whether dropping it does nothing.
    #[inline]
    pub(crate) fn is_immediate(&self) -> bool {
        use Value::*;
        matches!(
            self,
            Unbound | None | Bool(_) | Int(_) | Float(_) | Native(_) | Module(_)
        )
    }

    /// As `clone`, with the commonest cases inline.
    #[inline(always)]
    pub(crate) fn share(&self) -> Value {
        match *self {
            Value::Int(small) => Value::Int(small),
            Value::Float(double) => Value::Float(double),
            _ => self.clone(),
        }
    }

    /// As an assignment, without the call to drop a value that owns nothing.
    #[inline(always)]
    pub(crate) fn assign(&mut self, value: Value) {
        if self.is_immediate() {
            std::mem::forget(std::mem::replace(self, value));
        } else {
            *self = value;
        }
    }
}

macro_rules! convert {
    ($($type:ty: |$value:ident| $result:expr;)*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from($value: $type) -> Self {
                $result
            }
        }
    )*};
}

convert! {
    &Value: |value| value.share();
    bool: |truth| Value::Bool(truth);
    i32: |small| Value::Int(small.into());
    i64: |small| Value::Int(small);
    usize: |count| i64::try_from(count).map_or_else(|_| Integer::from(count).into(), Value::Int);
    Integer: |whole| match whole.to_i64() {
        Some(small) => Value::Int(small),
        None => {
            let bytes = whole.capacity() / 8;
            Value::BigInt(Rc::new(Counted::new(whole, bytes)))
        }
    };
    f64: |double| Value::Float(double);
    Complex64: |number| Value::Complex(Rc::new(number));
    &str: |text| text.to_owned().into();
    String: |text| Value::Str(Rc::new(Text::new(text)));
    char: |character| Value::Str(Text::of_character(character));
    Vec<Value>: |items| Value::List(List::new(items));
    Dict: |dict| Value::Dict(heap::tracked(dict));
    Set: |set| Value::Set(Rc::new(set));
}

/// An absent value is `None`.
impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Value::None, Into::into)
    }
}
