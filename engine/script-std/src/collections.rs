//! `collections`. The interpreter has the methods of the dictionaries and of named tuples.

use std::rc::Rc;

use axiom_script::{Args, Class, Dict, DictKind, Exception, Module, Native, Result, Value, Vm};

pub(crate) static MODULE: Module = Module {
    name: "collections",
    members: &[&[
        Native::class("Counter", "*iterable, **", |vm, args| {
            fill(vm, DictKind::Counter, args, 0)
        }),
        Native::class("defaultdict", "*default_factory, **", |vm, args| {
            let factory = args.get(0).cloned().unwrap_or(Value::None);
            if !factory.is_none() && !vm.is_callable(&factory) {
                return Err(Exception::type_error(
                    "first argument must be callable or None",
                ));
            }
            fill(vm, DictKind::Default(factory), args, 1)
        }),
        Native::class("OrderedDict", "*items, **", |vm, args| {
            fill(vm, DictKind::Ordered, args, 0)
        }),
        Native::class("deque", "iterable?, maxlen?", crate::deque::construct),
        Native::function(
            "namedtuple",
            "typename, field_names, *, defaults?",
            named_tuple,
        ),
    ]],
};

/// A new dictionary, updated with the arguments from `start` on.
fn fill(vm: &mut Vm, kind: DictKind, args: Args, start: usize) -> Result<Value> {
    let dict = Value::from(Dict::new(kind));
    if args.optional(start).is_some() || !args.keywords().is_empty() {
        let update = vm.attribute(&dict, "update")?;
        vm.call_with(
            &update,
            Args::new(args.rest(start)).with_keywords(args.keywords()),
        )?;
    }
    Ok(dict)
}

/// A class of named tuples.
pub fn tuple_class(name: &str, fields: &[&str]) -> Result<Rc<Class>> {
    let class = Class::new(name.into(), &[])?;
    class
        .attributes
        .set(&"_fields".into(), Value::tuple(fields.iter().copied()));
    Ok(class)
}

pub(crate) fn named_tuple(vm: &mut Vm, args: Args) -> Result<Value> {
    let names = match args[1].as_str() {
        Some(text) => text
            .replace(',', " ")
            .split_whitespace()
            .map(Value::from)
            .collect(),
        None => vm.collect(&args[1])?,
    };
    let fields = names
        .iter()
        .map(|name| vm.to_str(name))
        .collect::<Result<Vec<_>>>()?;
    for (position, field) in fields.iter().enumerate() {
        axiom_core::budget::charge(position as u64);
        if fields[..position].contains(field) {
            return Err(Exception::value_error(format!(
                "Encountered duplicate field name: '{field}'"
            )));
        }
    }

    let defaults = args
        .optional_keyword("defaults")
        .map_or(Ok(Vec::new()), |x| vm.collect(x))?;
    let required = names.len().checked_sub(defaults.len());
    let required = required
        .ok_or_else(|| Exception::type_error("Got more default values than field names"))?;
    let defaults = Dict::from_pairs(vm, names[required..].iter().cloned().zip(defaults))?;

    let class = tuple_class(vm.to_str(&args[0])?, &fields)?;
    class
        .attributes
        .set(&"_field_defaults".into(), defaults.into());
    Ok(Value::Class(class))
}
