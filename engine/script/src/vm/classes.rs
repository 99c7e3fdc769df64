//! Defining classes, making instances, and special methods.

use std::rc::Rc;

use crate::native::Role;
use crate::{Args, Class, Exception, Instance, Name, Native, Result, Value, Vm, builtins};

/// Special methods that Python would call and we do not.
#[rustfmt::skip]
pub(super) const IGNORED_METHODS: &[&str] = &[
    "__new__", "__del__", "__getattr__", "__getattribute__", "__setattr__", "__delattr__",
    "__get__", "__set__", "__set_name__", "__init_subclass__", "__class_getitem__", "__copy__",
    "__deepcopy__", "__getstate__", "__reduce__",
];

/// The class of a value, if the script defined it.
pub fn class_of(value: &Value) -> Option<&Rc<Class>> {
    match value {
        Value::Instance(instance) => Some(&instance.class),
        Value::Tuple(tuple) => tuple.class(),
        _ => None,
    }
}

/// The classes of two operands, if that of the right one is derived from the other. Python then
/// asks the right operand first.
pub fn base_and_derived<'v>(left: &'v Value, right: &'v Value) -> Option<[&'v Rc<Class>; 2]> {
    let (base, derived) = (class_of(left)?, class_of(right)?);
    (!Rc::ptr_eq(base, derived) && derived.derives_from(base)).then_some([base, derived])
}

fn finisher(base: &Value) -> Option<&'static Native> {
    match base {
        Value::Native(native) => Native::find(native.members, "__finish_class__"),
        _ => None,
    }
}

impl Vm<'_> {
    pub(super) fn new_class(&mut self, name: &Name, bases: &[Value]) -> Result<Value> {
        let mut classes = Vec::new();
        for base in bases {
            match base {
                Value::Class(class) => classes.push(class.clone()),
                Value::Native(native) if native.name == "object" || finisher(base).is_some() => {}
                Value::Native(native) => {
                    return Err(Exception::unsupported(format!(
                        "a class derived from `{}`",
                        native.name
                    )));
                }
                _ => return Err(Exception::unsupported("a class derived from this value")),
            }
        }
        Class::new(name.clone(), &classes).map(Value::Class)
    }

    pub(super) fn finish_class(&mut self, class: &Value, bases: &[Value]) -> Result<()> {
        for finish in bases.iter().filter_map(finisher) {
            finish.call(self, Args::new(std::slice::from_ref(class)))?;
        }
        Ok(())
    }

    pub(super) fn instantiate(&mut self, class: &Rc<Class>, args: Args) -> Result<Value> {
        if builtins::fields_of(class).is_some() {
            return builtins::new_named_tuple(self, class, args);
        }
        let instance = Instance::new(class.clone());
        if class.exception_kind().is_some() {
            instance
                .attributes
                .set(&"args".into(), Value::tuple(args.values));
        }

        let instance = Value::Instance(instance);
        match class.look_up("__init__") {
            Some(initializer) => {
                let result = self.nested(|vm| vm.call_on(&instance, &initializer, args))?;
                if !result.is_none() {
                    return Err(Exception::type_error(format!(
                        "__init__() should return None, not '{}'",
                        result.type_name()
                    )));
                }
            }
            None if args.keywords.is_empty()
                && (args.values.is_empty() || class.exception_kind().is_some()) => {}
            None => {
                return Err(Exception::type_error(format!(
                    "{}() takes no arguments",
                    class.name
                )));
            }
        }
        Ok(instance)
    }

    /// Calls a special method of the script's own, if the value's class has it.
    pub(crate) fn special(
        &mut self,
        value: &Value,
        name: &str,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        let Some(method) = class_of(value).and_then(|class| class.look_up(name)) else {
            return Ok(None);
        };
        self.nested(|vm| vm.call_on(value, &method, Args::new(arguments)))
            .map(Some)
    }

    /// As [`Vm::special`], for an operator, which may decline.
    pub(crate) fn special_operator(
        &mut self,
        value: &Value,
        name: &str,
        other: &Value,
    ) -> Result<Option<Value>> {
        let answer = self.special(value, name, std::slice::from_ref(other))?;
        Ok(answer.filter(|answer| !builtins::is_not_implemented(answer)))
    }

    /// `isinstance(value, classes)`.
    pub fn is_instance(&mut self, value: &Value, classes: &Value) -> Result<bool> {
        match classes {
            Value::Class(class) => Ok(class_of(value).is_some_and(|own| own.derives_from(class))),
            Value::Native(native)
                if let Some(check) = Native::find(native.members, "__instancecheck__") =>
            {
                let answer = check.call(self, Args::new(std::slice::from_ref(value)))?;
                self.truth(&answer)
            }
            Value::Native(native) if native.role == Role::Class => Ok(has_type(value, native.name)),
            Value::Tuple(alternatives) => {
                for class in alternatives.iter() {
                    if self.nested(|vm| vm.is_instance(value, class))? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ if let Some(other) = classes.downcast::<builtins::OtherType>() => {
                Ok(has_type(value, &other.0))
            }
            Value::Native(native) => Err(Exception::unsupported(format!(
                "`isinstance` with `{}`",
                native.name
            ))),
            _ => Err(Exception::unsupported(format!(
                "`isinstance` with a `{}`",
                classes.type_name()
            ))),
        }
    }
}

/// Whether a value is of the built-in type, or the library's type, that has this name.
fn has_type(value: &Value, name: &str) -> bool {
    match (value, name) {
        (_, "object")
        | (Value::Bool(_), "int")
        | (Value::Dict(_), "dict")
        | (Value::Tuple(_), "tuple") => true,
        (Value::Object(object), _) => object.is_instance(name),
        _ => class_of(value).is_none() && value.type_name() == name,
    }
}
