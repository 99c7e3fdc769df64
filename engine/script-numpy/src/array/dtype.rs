//! The types of items, as a script names them.

use axiom_script::{Args, CompareOp, Exception, Native, Object, Parts, Result, Value, Vm};

use super::Array;

/// In the order of promotion: two types mix to the later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dtype {
    Bool,
    Int,
    Float,
    Complex,
    Object,
}

macro_rules! scalar_type {
    ($name:literal, $dtype:ident) => {
        Native::class($name, "value", |vm, args| convert(vm, args, Dtype::$dtype))
    };
}

macro_rules! abstract_type {
    ($name:literal) => {
        Native::class($name, "*args", |_, _| {
            Err(Exception::unsupported(concat!("calling `", $name, "`")))
        })
    };
}

/// The classes of `numpy`.
pub static TYPES: &[Native] = &[
    scalar_type!("float64", Float),
    scalar_type!("int64", Int),
    scalar_type!("complex128", Complex),
    scalar_type!("bool_", Bool),
    Native::constant("double", |_, _| Ok(Value::Native(&TYPES[0]))),
    Native::constant("int_", |_, _| Ok(Value::Native(&TYPES[1]))),
    // These are here so that their use as a `dtype` gets a hint.
    abstract_type!("int8"),
    abstract_type!("uint8"),
    abstract_type!("int32"),
    abstract_type!("uint64"),
    abstract_type!("float32"),
    abstract_type!("ndarray"),
    abstract_type!("number"),
    abstract_type!("integer"),
    abstract_type!("floating"),
    abstract_type!("complexfloating"),
    Native::class("dtype", "dtype", |_, args| {
        Dtype::read(&args[0]).map(Value::object)
    }),
];

fn convert(vm: &mut Vm, args: Args, dtype: Dtype) -> Result<Value> {
    Array::read_as(vm, &args[0], Some(dtype)).map(Array::into_result)
}

impl Dtype {
    pub fn name(self) -> &'static str {
        ["bool", "int64", "float64", "complex128", "object"][self as usize]
    }

    /// The type that a `dtype` argument names.
    pub fn read(value: &Value) -> Result<Self> {
        let name = match value {
            Value::Native(class) => class.name,
            Value::Class(class) => &class.name,
            Value::Str(name) => name,
            _ => value.downcast().map_or("", |dtype: &Self| dtype.name()),
        };
        Ok(match name {
            "bool" | "bool_" => Self::Bool,
            "int" | "int64" | "i8" => Self::Int,
            "float" | "float64" | "f8" | "d" => Self::Float,
            "complex" | "complex128" => Self::Complex,
            "object" | "O" | "Fraction" => Self::Object,
            _ => {
                let refusal = Exception::unsupported(format!("the dtype `{name}`"));
                return Err(refusal.with_hint("use bool, int, float, complex or object"));
            }
        })
    }

    /// As [`Self::read`], for an argument that may be left out.
    pub fn optional(value: Option<&Value>) -> Result<Option<Self>> {
        value.map(Self::read).transpose()
    }
}

impl Object for Dtype {
    fn type_name(&self) -> &'static str {
        "dtype"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok(format!(
            "dtype('{}')",
            if *self == Self::Object {
                "O"
            } else {
                self.name()
            }
        ))
    }

    fn str(&self, _: &mut Vm) -> Result<String> {
        Ok(self.name().into())
    }

    fn attribute(&self, _: &mut Vm, name: &str) -> Result<Option<Value>> {
        Ok((name == "name").then(|| self.name().into()))
    }

    fn compare(
        &self,
        _: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        Ok(Some(
            op.holds(Self::read(left)?.cmp(&Self::read(right)?)).into(),
        ))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
