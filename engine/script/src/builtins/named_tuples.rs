//! Tuples whose class names their fields in `_fields`.

use std::rc::Rc;

use super::{lists, wrong_receiver};
use crate::{Args, Class, Dict, Exception, Native, Result, Table, Tuple, Value, Vm};

pub static NAMED_TUPLE: Table = &[
    &[
        Native::function("_replace", "self, **", |_, args| {
            let (class, fields, mut items) = parts(args)?;
            for (name, value) in args.keywords() {
                let position = position_of(&fields, name);
                let position = position.ok_or_else(|| {
                    Exception::value_error(format!("Got unexpected field names: ['{name}']"))
                })?;
                items[position] = value.clone();
            }
            Ok(Tuple::named(class, items))
        }),
        Native::function("_asdict", "self", |vm, args| {
            let (_, fields, items) = parts(args)?;
            Ok(Dict::from_pairs(vm, fields.into_iter().zip(items))?.into())
        }),
    ],
    lists::SEQUENCE,
];

static MAKE: Native = Native::function("_make", "cls, iterable", |vm, args| {
    let items = vm.collect(&args[1])?;
    vm.call(&args[0], &items)
});

/// The names of the fields, if it is the class of a named tuple.
pub fn fields_of(class: &Class) -> Option<Vec<Value>> {
    class.look_up("_fields")?.as_sequence()
}

fn position_of(fields: &[Value], name: &str) -> Option<usize> {
    fields.iter().position(|field| field.as_str() == Some(name))
}

pub fn field_of(tuple: &Tuple, name: &str) -> Option<Value> {
    tuple
        .get(position_of(&fields_of(tuple.class()?)?, name)?)
        .cloned()
}

/// The class method `_make`.
pub fn named_tuple_maker(class: &Rc<Class>, name: &str) -> Option<Value> {
    (name == MAKE.name && fields_of(class).is_some())
        .then(|| Value::method(Value::Class(class.clone()), Value::Native(&MAKE)))
}

fn parts(args: Args) -> Result<(Rc<Class>, Vec<Value>, Vec<Value>)> {
    if let Value::Tuple(tuple) = &args[0]
        && let Some(class) = tuple.class()
        && let Some(fields) = fields_of(class).filter(|fields| fields.len() == tuple.len())
    {
        return Ok((class.clone(), fields, tuple.to_vec()));
    }
    Err(wrong_receiver("namedtuple", &args[0]))
}

pub fn new_named_tuple(vm: &mut Vm, class: &Rc<Class>, args: Args) -> Result<Value> {
    let fields = fields_of(class).unwrap_or_default();
    let mismatch = || {
        Exception::type_error(format!(
            "the arguments do not match the fields of {}",
            class.name
        ))
    };
    let later = fields.get(args.values.len()..).ok_or_else(mismatch)?;
    if args
        .keywords
        .iter()
        .any(|(name, _)| position_of(later, name).is_none())
    {
        return Err(mismatch());
    }

    let mut items = args.values.to_vec();
    for field in later {
        let value = match (
            field.as_str().and_then(|name| args.keyword(name)),
            class.look_up("_field_defaults"),
        ) {
            (None, Some(Value::Dict(defaults))) => defaults.get(vm, field)?,
            (given, _) => given.cloned(),
        };
        items.push(value.ok_or_else(mismatch)?);
    }
    Ok(Tuple::named(class.clone(), items))
}
