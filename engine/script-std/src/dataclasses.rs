//! `dataclasses`. The decorator records the fields in the class, and adds methods that read them.

use axiom_script::{
    Args, Class, CompareOp, Dict, Exception, ExceptionKind, Instance, Module, Name, Native, Object,
    Parts, Result, Value, Vm,
};

use crate::functools::partial;

const FIELDS: &str = "__dataclass_fields__";

pub(crate) static MODULE: Module = Module {
    name: "dataclasses",
    members: &[&[
        Native::function(
            "dataclass",
            "cls?, *, eq?, order?, frozen?, unsafe_hash?, slots?",
            decorate,
        ),
        Native::function(
            "field",
            "*, default?, default_factory?, init?, repr?, compare?",
            |vm, args| {
                Ok(Value::object(Field {
                    name: "".into(),
                    default: args.keyword("default").cloned(),
                    factory: args.keyword("default_factory").cloned(),
                    is_parameter: vm.flag(args.keyword("init"), true)?,
                    is_shown: vm.flag(args.keyword("repr"), true)?,
                    is_compared: vm.flag(args.keyword("compare"), true)?,
                }))
            },
        ),
        Native::function("asdict", "obj", |vm, args| unpack(vm, &args[0], true)),
        Native::function("astuple", "obj", |vm, args| unpack(vm, &args[0], false)),
        Native::function("replace", "obj, **", |vm, args| {
            let mut keywords = entries(vm, &args[0], |field| field.is_parameter)?;
            keywords.retain(|(name, _)| args.keyword(name).is_none());
            keywords.extend_from_slice(args.keywords());
            let class = Value::Class(instance(&args[0])?.class.clone());
            vm.call_with(&class, Args::new(&[]).with_keywords(&keywords))
        }),
    ]],
};

#[derive(Clone)]
struct Field {
    name: Name,
    default: Option<Value>,
    factory: Option<Value>,
    is_parameter: bool,
    is_shown: bool,
    is_compared: bool,
}

impl Object for Field {
    fn type_name(&self) -> &'static str {
        "Field"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a `Field`"))
    }

    fn parts(&self) -> Option<Parts> {
        let Self {
            is_parameter,
            is_shown,
            is_compared,
            ..
        } = *self;
        let name = self.name.to_string();
        let values = [&self.default, &self.factory].map(Value::tuple);
        Some(Parts::new(values.into(), move |parts| {
            let [default, factory] = [0, 1].map(|k| parts[k].as_sequence()?.pop());
            let name = name.as_str().into();
            Value::object(Self {
                name,
                default,
                factory,
                is_parameter,
                is_shown,
                is_compared,
            })
        }))
    }
}

fn fields(class: &Class) -> Vec<Field> {
    let recorded = class
        .look_up(FIELDS)
        .and_then(|fields| fields.as_sequence());
    recorded
        .iter()
        .flatten()
        .filter_map(Value::downcast)
        .cloned()
        .collect()
}

fn instance(value: &Value) -> Result<&Instance> {
    match value {
        Value::Instance(instance) if instance.class.look_up(FIELDS).is_some() => Ok(instance),
        _ => Err(Exception::type_error("expected a dataclass instance")),
    }
}

fn entries(vm: &mut Vm, value: &Value, wanted: fn(&Field) -> bool) -> Result<Vec<(Name, Value)>> {
    let fields = fields(&instance(value)?.class).into_iter().filter(wanted);
    fields
        .map(|field| Ok((field.name.clone(), vm.attribute(value, &field.name)?)))
        .collect()
}

fn decorate(vm: &mut Vm, args: Args) -> Result<Value> {
    static DECORATE: Native = Native::function("dataclass", "cls, **", decorate);
    let class = match args.get(0) {
        None => return Ok(partial(&Value::Native(&DECORATE), &[], args.keywords())),
        Some(Value::Class(class)) => class,
        Some(_) => return Err(Exception::type_error("dataclass() needs a class")),
    };
    record_fields(vm, class)?;

    let mut option = |name, default| vm.flag(args.keyword(name), default);
    let (has_equality, is_frozen) = (option("eq", true)?, option("frozen", false)?);
    let (has_order, has_hash) = (option("order", false)?, option("unsafe_hash", false)?);
    for method in METHODS {
        let is_wanted = match method.name {
            "__init__" | "__repr__" => true,
            "__eq__" => has_equality,
            "__hash__" => has_hash || has_equality && is_frozen,
            "__setattr__" => is_frozen,
            _ => has_order,
        };
        if is_wanted
            && class
                .attributes
                .get(method.name)
                .is_none_or(|own| own.is_none())
        {
            class
                .attributes
                .set(&method.name.into(), Value::Native(method));
        }
    }
    Ok(args[0].clone())
}

fn record_fields(vm: &mut Vm, class: &Class) -> Result<()> {
    let mut fields = fields(class);
    let annotated = class
        .attributes
        .get("__annotated__")
        .and_then(|names| names.as_sequence());
    for name in annotated.unwrap_or_default() {
        let name = Name::from(vm.to_str(&name)?);
        let default = class.look_up(&name);
        let mut field = default
            .as_ref()
            .and_then(Value::downcast)
            .cloned()
            .unwrap_or(Field {
                name: name.clone(),
                default,
                factory: None,
                is_parameter: true,
                is_shown: true,
                is_compared: true,
            });
        field.name = name.clone();

        class.attributes.remove(&name);
        if let Some(default) = &field.default {
            class.attributes.set(&name, default.clone());
        }
        match fields.iter_mut().find(|inherited| inherited.name == name) {
            Some(inherited) => *inherited = field,
            None => fields.push(field),
        }
    }
    class.attributes.set(
        &FIELDS.into(),
        Value::tuple(fields.into_iter().map(Value::object)),
    );
    Ok(())
}

static METHODS: &[Native] = &[
    Native::function("__init__", "self, *values, **", initialize),
    Native::function("__repr__", "self", |vm, args| {
        let shown = entries(vm, &args[0], |field| field.is_shown)?;
        let parts = shown
            .iter()
            .map(|(name, value)| Ok(format!("{name}={}", vm.repr(value)?)));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        Ok(format!("{}({})", args[0].type_name(), parts.join(", ")).into())
    }),
    Native::function("__hash__", "self", |vm, args| {
        let key = compared(vm, &args[0])?;
        Ok(vm.hash(&key)?.into())
    }),
    Native::function("__setattr__", "self, name, value", |vm, args| {
        let message = format!("cannot assign to field {}", vm.repr(&args[1])?);
        Err(Exception::new(ExceptionKind::AttributeError, message))
    }),
    Native::function("__eq__", "self, other", |vm, args| {
        compare(vm, args, CompareOp::Equal)
    }),
    Native::function("__lt__", "self, other", |vm, args| {
        compare(vm, args, CompareOp::Less)
    }),
    Native::function("__le__", "self, other", |vm, args| {
        compare(vm, args, CompareOp::LessOrEqual)
    }),
    Native::function("__gt__", "self, other", |vm, args| {
        compare(vm, args, CompareOp::Greater)
    }),
    Native::function("__ge__", "self, other", |vm, args| {
        compare(vm, args, CompareOp::GreaterOrEqual)
    }),
];

fn initialize(vm: &mut Vm, args: Args) -> Result<Value> {
    let this = instance(&args[0])?;
    let (mut positional, mut keywords_used) = (args.rest(1).iter(), 0);
    for field in fields(&this.class) {
        let mut given = None;
        if field.is_parameter {
            let by_name = || args.keyword(&field.name).inspect(|_| keywords_used += 1);
            given = positional.next().or_else(by_name);
        }
        let value = match (given.or(field.default.as_ref()), &field.factory) {
            (Some(value), _) => value.clone(),
            (None, Some(factory)) => vm.call(factory, &[])?,
            (None, None) if !field.is_parameter => continue,
            (None, None) => {
                let message = format!("__init__() missing a required argument: '{}'", field.name);
                return Err(Exception::type_error(message));
            }
        };
        this.attributes.set(&field.name, value);
    }

    if positional.next().is_some() || keywords_used < args.keywords().len() {
        return Err(Exception::type_error(
            "__init__() got an unexpected argument",
        ));
    }
    if this.class.look_up("__post_init__").is_some() {
        vm.call_method(&args[0], "__post_init__", &[])?;
    }
    Ok(Value::None)
}

fn compared(vm: &mut Vm, value: &Value) -> Result<Value> {
    let entries = entries(vm, value, |field| field.is_compared)?;
    Ok(Value::tuple(entries.into_iter().map(|(_, value)| value)))
}

fn compare(vm: &mut Vm, args: Args, op: CompareOp) -> Result<Value> {
    let class = &instance(&args[0])?.class;
    if !instance(&args[1]).is_ok_and(|other| std::rc::Rc::ptr_eq(class, &other.class)) {
        return vm.builtin("NotImplemented");
    }
    let (left, right) = (compared(vm, &args[0])?, compared(vm, &args[1])?);
    vm.compare(op, &left, &right)
}

/// A copy in which each instance of a dataclass is a dictionary or a tuple.
fn unpack(vm: &mut Vm, value: &Value, as_dict: bool) -> Result<Value> {
    vm.nested(|vm| {
        let pairs = match value {
            Value::Dict(dict) => dict.pairs(),
            Value::List(list) => list
                .to_vec()
                .into_iter()
                .map(|item| (Value::None, item))
                .collect(),
            _ if instance(value).is_ok() => {
                let entries = entries(vm, value, |_| true)?;
                entries
                    .into_iter()
                    .map(|(name, item)| (Value::from(&*name), item))
                    .collect()
            }
            Value::Tuple(items) if items.iter().any(|item| instance(item).is_ok()) => {
                return Err(Exception::unsupported("unpacking a tuple of dataclasses"));
            }
            _ => return vm.deep_copy(value),
        };
        let items = pairs.iter().map(|(_, item)| unpack(vm, item, as_dict));
        let items = items.collect::<Result<Vec<_>>>()?;
        Ok(match value {
            Value::List(_) => items.into(),
            Value::Instance(_) if !as_dict => Value::tuple(items),
            _ => Dict::from_pairs(vm, pairs.into_iter().map(|(key, _)| key).zip(items))?.into(),
        })
    })
}
