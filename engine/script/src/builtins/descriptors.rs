//! `property`, `staticmethod`, `classmethod` and `super`.

use std::rc::Rc;

use crate::vm::class_of;
use crate::{Args, Class, Exception, Native, Object, Parts, Result, Table, Value, Vm};

pub const CLASSES: &[Native] = &[
    Native::class("property", "fget, fset?", |_, args| {
        Ok(property(&args[0], args.get(1).into()))
    }),
    Native::class("staticmethod", "function", |_, args| {
        Ok(Value::object(Descriptor::Static(args[0].clone())))
    }),
    Native::class("classmethod", "function", |_, args| {
        Ok(Value::object(Descriptor::OfClass(args[0].clone())))
    }),
    Native::class("super", "class, object", |_, args| match &args[0] {
        Value::Class(after) => Ok(Value::object(Super {
            after: after.clone(),
            object: args[1].clone(),
        })),
        _ => Err(Exception::type_error("super() argument 1 must be a type")),
    }),
];

/// An attribute of a class that decides what looking it up gives.
pub enum Descriptor {
    /// The setter may be `None`.
    Property {
        getter: Value,
        setter: Value,
    },
    Static(Value),
    OfClass(Value),
}

fn property(getter: &Value, setter: Value) -> Value {
    Value::object(Descriptor::Property {
        getter: getter.clone(),
        setter,
    })
}

impl Object for Descriptor {
    fn type_name(&self) -> &'static str {
        match self {
            Self::Property { .. } => "property",
            Self::Static(_) => "staticmethod",
            Self::OfClass(_) => "classmethod",
        }
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok(format!("<{} object>", self.type_name()))
    }

    fn members(&self) -> Table {
        static MEMBERS: Table =
            &[&[Native::function(
                "setter",
                "self, function",
                |_, args| match args.receiver()? {
                    Descriptor::Property { getter, .. } => Ok(property(getter, args[1].clone())),
                    _ => Err(Exception::unsupported("`setter` of a method")),
                },
            )]];
        MEMBERS
    }

    fn parts(&self) -> Option<Parts> {
        Some(match self {
            Self::Property { getter, setter } => {
                Parts::new(vec![getter.clone(), setter.clone()], |parts| {
                    property(&parts[0], parts[1].clone())
                })
            }
            Self::Static(function) => Parts::new(vec![function.clone()], |parts| {
                Value::object(Self::Static(parts[0].clone()))
            }),
            Self::OfClass(function) => Parts::new(vec![function.clone()], |parts| {
                Value::object(Self::OfClass(parts[0].clone()))
            }),
        })
    }
}

/// An object, with the attributes of the classes that come after one in its lineage.
struct Super {
    after: Rc<Class>,
    object: Value,
}

/// The `__init__` of `object` and of the exceptions.
static INITIALIZER: Native = Native::function("__init__", "self, *args", initialize);

fn initialize(vm: &mut Vm, args: Args) -> Result<Value> {
    if class_of(&args[0]).is_some_and(|class| class.exception_kind().is_some()) {
        vm.set_attribute(&args[0], &"args".into(), Value::tuple(args.rest(1)))?;
    } else if args.get(1).is_some() {
        return Err(Exception::type_error(
            "object.__init__() takes exactly one argument",
        ));
    }
    Ok(Value::None)
}

impl Object for Super {
    fn type_name(&self) -> &'static str {
        "super"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok("<super object>".into())
    }

    fn attribute(&self, vm: &mut Vm, name: &str) -> Result<Option<Value>> {
        let (class, instance) = match (&self.object, class_of(&self.object)) {
            (Value::Class(class), _) => (class, None),
            (instance, Some(class)) => (class, Some(instance)),
            _ => return Ok(None),
        };
        let mut later = class
            .lineage()
            .skip_while(|known| !std::ptr::eq(*known, &*self.after))
            .skip(1);
        let found = later.find_map(|class| class.attributes.get(name));
        let found = found.or_else(|| (name == "__init__").then_some(Value::Native(&INITIALIZER)));
        found
            .map(|found| vm.bound_to(found, class, instance))
            .transpose()
    }
}
