//! `typing`, whose names only annotate, and `numbers`, whose names only classify.

use axiom_script::{Args, Dict, Exception, Module, Native, Result, Value, Vm};

macro_rules! abstract_classes {
    ($($name:literal)*) => {
        &[$(Native::class($name, "*args", |_, _| {
            Err(Exception::type_error(concat!("Type ", $name, " cannot be instantiated")))
        })),*]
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
            Native::function("TypeVar", "name, *constraints, **", |_, args| Ok(args[0].clone())),
            Native::function("cast", "typ, val", |_, args| Ok(args[1].clone())),
            Native::class("NamedTuple", "typename, fields", |vm, args| {
                let fields = vm.collect(&args[1])?;
                let names = fields.iter().map(|field| vm.get_item(field, &0.into()));
                let names = names.collect::<Result<Vec<_>>>()?;
                crate::collections::named_tuple(vm, Args::new(&[args[0].clone(), names.into()]))
            })
            .with_members(&[&[Native::static_method("__finish_class__", "cls", finish_named_tuple)]]),
        ],
    ],
};

pub(crate) static NUMBERS: Module = Module {
    name: "numbers",
    members: &[abstract_classes!("Number" "Complex" "Real" "Rational" "Integral")],
};

fn finish_named_tuple(vm: &mut Vm, args: Args) -> Result<Value> {
    let Value::Class(class) = &args[0] else {
        return Err(Exception::type_error("a named tuple must be a class"));
    };
    let fields = class.attributes.get("__annotated__").unwrap_or_else(|| Value::tuple::<Value>([]));

    let defaults = Dict::default();
    for field in vm.collect(&fields)? {
        let name = vm.to_str(&field)?;
        if let Some(default) = class.attributes.get(name) {
            class.attributes.remove(name);
            defaults.insert(vm, field, default)?;
        }
    }
    class.attributes.set(&"_fields".into(), fields);
    class.attributes.set(&"_field_defaults".into(), defaults.into());
    Ok(Value::None)
}
