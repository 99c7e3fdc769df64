//! `object.name`.

use std::rc::Rc;

use crate::builtins::{self, Descriptor};
use crate::native::Role;
use crate::value::Attributes;
use crate::{Class, DictKind, Exception, ExceptionKind, Name, Native, Result, Table, Value, Vm};

/// The methods and properties of a value's type.
#[inline]
pub fn members_of(value: &Value) -> Table {
    match value {
        Value::List(_) => builtins::LIST,
        Value::Str(_) => builtins::STR,
        Value::Dict(dict) => match dict.kind {
            DictKind::Counter => builtins::COUNTER,
            DictKind::Ordered => builtins::ORDERED_DICT,
            DictKind::Plain | DictKind::Default(_) => builtins::DICT,
        },
        Value::Set(set) if set.is_frozen => builtins::FROZEN_SET,
        Value::Set(_) => builtins::SET,
        Value::Tuple(tuple) if tuple.class().is_none() => builtins::TUPLE,
        Value::Bool(_) | Value::Int(_) | Value::BigInt(_) => builtins::INT,
        Value::Float(_) | Value::ExactFloat(_) => builtins::FLOAT,
        Value::Fraction(_) => builtins::FRACTION,
        Value::Complex(_) => builtins::COMPLEX,
        Value::Range(_) => builtins::RANGE,
        Value::Object(object) => object.members(),
        _ => &[],
    }
}

/// The attributes that a script may set.
fn own_attributes(value: &Value) -> Option<&Attributes> {
    match value {
        Value::Instance(instance) => Some(&instance.attributes),
        Value::Class(class) => Some(&class.attributes),
        Value::Function(function) => Some(&function.attributes),
        _ => None,
    }
}

/// It is an `AttributeError` only if Python surely has no such attribute either.
#[cold]
fn missing(object: &Value, name: &str) -> Exception {
    let is_ours_in_full = match object {
        Value::Object(_) | Value::Native(_) | Value::Method(_) | Value::Iterator(_) => false,
        _ => !name.contains("__") && !builtins::is_absent_member(name),
    };
    let message = match object {
        Value::Native(native) => {
            return Exception::unsupported(format!("`{}.{name}`", native.name));
        }
        _ if !is_ours_in_full => {
            return Exception::unsupported(format!("`{}.{name}`", object.type_name()));
        }
        Value::Class(class) => format!("type object '{}' has no attribute '{name}'", class.name),
        _ => format!("'{}' object has no attribute '{name}'", object.type_name()),
    };
    Exception::new(ExceptionKind::AttributeError, message)
}

impl Vm<'_> {
    /// `object.name`.
    pub fn attribute(&mut self, object: &Value, name: &str) -> Result<Value> {
        match self.find_attribute(object, name)? {
            Some(value) => Ok(value),
            None if name == "__class__" => self.type_of(object),
            None => (self.borrowed_attribute(object, name)?)
                .ok_or_else(|| self.offering_verb(missing(object, name), name)),
        }
    }

    fn find_attribute(&mut self, object: &Value, name: &str) -> Result<Option<Value>> {
        if let Some(native) = Native::find(members_of(object), name) {
            return self.member(native, Some(object)).map(Some);
        }
        Ok(match object {
            Value::Instance(instance) => match instance.attributes.get(name) {
                Some(value) => Some(value),
                None if name == "__dict__" => Some(self.dict_of(&instance.attributes)?),
                None => self.class_attribute(&instance.class, Some(object), name)?,
            },
            Value::Class(class) if name == "__name__" => Some((&*class.name).into()),
            Value::Class(class) => match self.class_attribute(class, None, name)? {
                None => builtins::named_tuple_maker(class, name),
                found => found,
            },
            Value::Tuple(tuple) if let Some(class) = tuple.class() => {
                if let Some(field) = builtins::field_of(tuple, name) {
                    Some(field)
                } else if let Some(found) = self.class_attribute(class, Some(object), name)? {
                    Some(found)
                } else {
                    let native = Native::find(builtins::NAMED_TUPLE, name);
                    native
                        .map(|native| self.member(native, Some(object)))
                        .transpose()?
                }
            }
            Value::Function(function) => function.attributes.get(name).or_else(|| match name {
                "__name__" => Some((&*function.code.name).into()),
                "__doc__" => Some(function.code.doc.clone().into()),
                _ => None,
            }),
            Value::Native(native) => match Native::find(native.members, name) {
                Some(member) => Some(self.member(member, None)?),
                None => (name == "__name__").then(|| native.name.into()),
            },
            Value::Method(method) => self.find_attribute(&method.function, name)?,
            Value::Module(module) => Some(self.module_attribute(module, name)?),
            Value::Object(foreign) => foreign.attribute(self, name)?,
            _ => None,
        })
    }

    /// What a row of a table gives when it is looked up.
    pub(crate) fn member(
        &mut self,
        native: &'static Native,
        receiver: Option<&Value>,
    ) -> Result<Value> {
        match (native.role, receiver) {
            (Role::Computed, Some(receiver)) => {
                native.compute(self, std::slice::from_ref(receiver))
            }
            (Role::Computed, None) => native.compute(self, &[]),
            (Role::Function, Some(receiver)) => {
                Ok(Value::method(receiver.clone(), Value::Native(native)))
            }
            _ => Ok(Value::Native(native)),
        }
    }

    fn class_attribute(
        &mut self,
        class: &Rc<Class>,
        instance: Option<&Value>,
        name: &str,
    ) -> Result<Option<Value>> {
        let found = class.look_up(name);
        found
            .map(|found| self.bound_to(found, class, instance))
            .transpose()
    }

    /// What an attribute of a class gives, when it is looked up on the class or on an instance.
    pub(crate) fn bound_to(
        &mut self,
        found: Value,
        class: &Rc<Class>,
        instance: Option<&Value>,
    ) -> Result<Value> {
        let takes_instance = match (&found, found.downcast(), instance) {
            (_, Some(Descriptor::Static(function)), _) => return Ok(function.clone()),
            (_, Some(Descriptor::OfClass(function)), _) => {
                return Ok(Value::method(Value::Class(class.clone()), function.clone()));
            }
            (_, Some(Descriptor::Property { getter, .. }), Some(instance)) => {
                return self.call(getter, std::slice::from_ref(instance));
            }
            (Value::Function(_), ..) => true,
            (Value::Native(native), ..) => native.takes_self(),
            (Value::Object(object), ..) => object.is_method(),
            _ => false,
        };
        Ok(match instance {
            Some(instance) if takes_instance => Value::method(instance.clone(), found),
            _ => found,
        })
    }

    pub(crate) fn dict_of(&mut self, attributes: &Attributes) -> Result<Value> {
        let pairs = attributes
            .entries()
            .into_iter()
            .map(|(name, value)| (Value::from(&*name), value));
        Ok(builtins::read_only(crate::Dict::from_pairs(self, pairs)?))
    }

    /// `object.name = value`.
    pub fn set_attribute(&mut self, object: &Value, name: &Name, value: Value) -> Result<()> {
        if let Value::Instance(instance) = object {
            let found = instance.class.look_up(name);
            if let Some(Descriptor::Property { setter, .. }) =
                found.as_ref().and_then(Value::downcast)
            {
                if setter.is_none() {
                    let message = format!(
                        "property '{name}' of '{}' object has no setter",
                        instance.class.name
                    );
                    return Err(Exception::new(ExceptionKind::AttributeError, message));
                }
                return self.call(setter, &[object.clone(), value]).map(drop);
            }
            // A frozen data class has one.
            if let Some(guard @ Value::Native(_)) = instance.class.look_up("__setattr__") {
                return self
                    .call(&guard, &[object.clone(), (&**name).into(), value])
                    .map(drop);
            }
        }

        match (own_attributes(object), object) {
            (Some(attributes), _) => attributes.set(name, value),
            (_, Value::Object(foreign)) => foreign.set_attribute(self, name, &value)?,
            (_, Value::Tuple(tuple)) if builtins::field_of(tuple, name).is_some() => {
                return Err(Exception::new(
                    ExceptionKind::AttributeError,
                    "can't set attribute",
                ));
            }
            _ => {
                return Err(Exception::unsupported(format!(
                    "setting `{}.{name}`",
                    object.type_name()
                )));
            }
        }
        Ok(())
    }

    pub(super) fn delete_attribute(&mut self, object: &Value, name: &str) -> Result<()> {
        match own_attributes(object) {
            Some(attributes) if attributes.remove(name) => Ok(()),
            _ => Err(Exception::unsupported(format!(
                "deleting `{}.{name}`",
                object.type_name()
            ))),
        }
    }
}
