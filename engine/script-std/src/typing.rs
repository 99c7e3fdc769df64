//! `typing`, whose names only annotate, and `numbers`, whose names only classify.

use axiom_script::{Args, Dict, Exception, Module, Native, Result, Value, Vm};

macro_rules! abstract_classes {
    ($($name:literal)*) => {
        &[$(Native::class($name, "*args", |_, _| {
            Err(Exception::type_error(concat!("Type ", $name, " cannot be instantiated")))
        })),*]
    };
}

macro_rules! numeric_class {
    ($name:literal, $level:literal) => {
        Native::class($name, "*args", |_, _| {
            Err(Exception::type_error(concat!(
                "Can't instantiate abstract class ",
                $name
            )))
        })
        .with_members(&[&[Native::static_method(
            "__instancecheck__",
            "value",
            |_, args| Ok(matches!(level(&args[0]), Some(0..=$level)).into()),
        )]])
    };
}

pub(crate) static MODULE: Module = Module {
    name: "typing",
    members: &[
        abstract_classes!(
            "Any" "Callable" "DefaultDict" "Deque" "Dict" "Final" "FrozenSet" "Generator" "Iterable"
            "Iterator" "List" "Literal" "Mapping" "Optional" "Sequence" "Set" "Tuple" "Type" "Union"
        ),
        &[
            Native::function("TypeVar", "name, *constraints, **", |_, args| {
                Ok(args[0].clone())
            }),
            Native::function("cast", "typ, val", |_, args| Ok(args[1].clone())),
            Native::class("NamedTuple", "typename, fields", |vm, args| {
                let fields = vm.collect(&args[1])?;
                let names = fields.iter().map(|field| vm.get_item(field, &0.into()));
                let names = names.collect::<Result<Vec<_>>>()?;
                crate::collections::named_tuple(vm, Args::new(&[args[0].clone(), names.into()]))
            })
            .with_members(&[&[Native::static_method(
                "__finish_class__",
                "cls",
                finish_named_tuple,
            )]]),
        ],
    ],
};

pub(crate) static NUMBERS: Module = Module {
    name: "numbers",
    members: &[&[
        numeric_class!("Integral", 0),
        numeric_class!("Rational", 1),
        numeric_class!("Real", 2),
        numeric_class!("Complex", 3),
        numeric_class!("Number", 4),
    ]],
};

/// The place of the narrowest class of `numbers` that has this value.
fn level(value: &Value) -> Option<usize> {
    match value {
        Value::Bool(_) | Value::Int(_) | Value::BigInt(_) => Some(0),
        Value::Fraction(_) => Some(1),
        Value::Float(_) | Value::ExactFloat(_) => Some(2),
        Value::Complex(_) => Some(3),
        Value::Object(object) => {
            let classes = [
                "Integer",
                "Rational",
                "floating",
                "complexfloating",
                "Number",
            ];
            let found = classes.iter().position(|class| object.is_instance(class));
            if object.is_instance("integer") {
                Some(0)
            } else {
                found
            }
        }
        _ => None,
    }
}

fn finish_named_tuple(vm: &mut Vm, args: Args) -> Result<Value> {
    let Value::Class(class) = &args[0] else {
        return Err(Exception::type_error("a named tuple must be a class"));
    };
    let fields = class
        .attributes
        .get("__annotated__")
        .unwrap_or_else(|| Value::tuple::<Value>([]));

    let defaults = Dict::default();
    for field in vm.collect(&fields)? {
        let name = vm.to_str(&field)?;
        if let Some(default) = class.attributes.get(name) {
            class.attributes.remove(name);
            defaults.insert(vm, field, default)?;
        }
    }
    class.attributes.set(&"_fields".into(), fields);
    class
        .attributes
        .set(&"_field_defaults".into(), defaults.into());
    Ok(Value::None)
}
