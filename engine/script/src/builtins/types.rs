//! The classes of containers, `type`, and the singletons.

use super::{DICT, FROZEN_SET, LIST, RANGE, SET, STR, TUPLE, find};
use crate::native::Role;
use crate::vm::class_of;
use crate::{
    Args, Class, CompareOp, Dict, Exception, Instance, Native, Object, Parts, Range, Result, Set,
    Slice, Value, Vm,
};

pub const NAMES: &[Native] = &[
    Native::class("str", "object?", |vm, args| match args.get(0) {
        Some(text @ Value::Str(_)) => Ok(text.clone()),
        Some(value) => Ok(vm.str(value)?.into()),
        None => Ok("".into()),
    })
    .with_members(STR),
    Native::class("list", "iterable?", |vm, args| Ok(items(vm, args)?.into())).with_members(LIST),
    Native::class("tuple", "iterable?", |vm, args| {
        Ok(Value::tuple(items(vm, args)?))
    })
    .with_members(TUPLE),
    Native::class("set", "iterable?", |vm, args| set(vm, args, false)).with_members(SET),
    Native::class("frozenset", "iterable?", |vm, args| set(vm, args, true))
        .with_members(FROZEN_SET),
    Native::class("dict", "*source, **", |vm, args| {
        let dict = Dict::default();
        vm.update_dict_with(&dict, args.rest(0), args)?;
        Ok(dict.into())
    })
    .with_members(DICT),
    Native::class("range", "start, stop?, step?", range).with_members(RANGE),
    Native::class("slice", "start, stop?, step?", |_, args| {
        let part = |position| args.get(position).into();
        Ok(Value::object(match args.get(1) {
            None => Slice {
                start: Value::None,
                stop: part(0),
                step: Value::None,
            },
            Some(_) => Slice {
                start: part(0),
                stop: part(1),
                step: part(2),
            },
        }))
    }),
    Native::class("object", "", |_, _| {
        Ok(Value::Instance(Instance::new(Class::new(
            "object".into(),
            &[],
        )?)))
    }),
    Native::class("type", "value", |vm, args| vm.type_of(&args[0])),
    Native::constant("NotImplemented", |_, _| Ok(Value::Native(&NOT_IMPLEMENTED))),
];

// Each is one object, with nothing to it but its name.
static NOT_IMPLEMENTED: Native = Native::constant("NotImplemented", |_, _| Err(not_callable()));
static ELLIPSIS: Native = Native::constant("Ellipsis", |_, _| Err(not_callable()));

fn not_callable() -> Exception {
    Exception::type_error("object is not callable")
}

pub fn ellipsis() -> Value {
    Value::Native(&ELLIPSIS)
}

pub fn is_not_implemented(value: &Value) -> bool {
    value.is(&Value::Native(&NOT_IMPLEMENTED))
}

fn items(vm: &mut Vm, args: Args) -> Result<Vec<Value>> {
    args.get(0)
        .map_or(Ok(Vec::new()), |iterable| vm.collect(iterable))
}

fn set(vm: &mut Vm, args: Args, is_frozen: bool) -> Result<Value> {
    let set = Set::new(is_frozen);
    args.get(0)
        .map_or(Ok(()), |iterable| vm.update_set(&set, iterable))?;
    Ok(set.into())
}

fn range(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut part = |position| args.get(position).map(|part| vm.to_i64(part)).transpose();
    let (first, second, step) = (part(0)?.unwrap_or(0), part(1)?, part(2)?.unwrap_or(1));
    if step == 0 {
        return Err(Exception::value_error("range() arg 3 must not be zero"));
    }
    let (start, stop) = second.map_or((0, first), |stop| (first, stop));
    Ok(Value::Range(Range { start, stop, step }.into()))
}

/// `repr` of the type with this name.
pub fn type_repr(name: &str) -> Result<String> {
    let module = match name {
        "NoneType" | "function" | "generator" => "",
        "Fraction" => "fractions.",
        "Decimal" => "decimal.",
        "ndarray" | "float64" | "int64" => "numpy.",
        "Counter" | "defaultdict" | "OrderedDict" | "deque" => "collections.",
        _ if find(name).is_some() => "",
        _ => {
            return Err(Exception::unsupported(format!(
                "printing the type `{name}`"
            )));
        }
    };
    Ok(format!("<class '{module}{name}'>"))
}

/// A type that no name stands for, such as that of `None`.
#[derive(Clone)]
pub struct OtherType(pub String);

impl Object for OtherType {
    fn type_name(&self) -> &'static str {
        "type"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        type_repr(&self.0)
    }

    fn attribute(&self, _: &mut Vm, name: &str) -> Result<Option<Value>> {
        Ok((name == "__name__").then(|| self.0.as_str().into()))
    }

    fn compare(
        &self,
        _: &mut Vm,
        op: CompareOp,
        left: &Value,
        right: &Value,
    ) -> Result<Option<Value>> {
        let is_this = |value: &Value| match value {
            Value::Native(native) => native.name == self.0,
            _ => value
                .downcast::<Self>()
                .is_some_and(|other| other.0 == self.0),
        };
        let are_equal = is_this(left) && is_this(right);
        Ok(op
            .is_equality()
            .then(|| (are_equal == (op == CompareOp::Equal)).into()))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}

impl Vm<'_> {
    /// `type(value)`.
    pub fn type_of(&mut self, value: &Value) -> Result<Value> {
        if let Some(class) = class_of(value) {
            return Ok(Value::Class(class.clone()));
        }
        let name = value.type_name();
        let class = find(name)
            .filter(|row| row.role == Role::Class)
            .or_else(|| self.library_class(name));
        Ok(class.map_or_else(|| Value::object(OtherType(name.to_owned())), Value::Native))
    }
}
