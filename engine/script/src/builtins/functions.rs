//! The built-in functions on any value.

use crate::{Args, Exception, ExceptionKind, Native, Result, Value, Vm, builtins};

pub const FUNCTIONS: &[Native] = &[
    Native::function("print", "*values, sep?, end?, flush?", print),
    Native::function("len", "value", |vm, args| Ok(vm.length(&args[0])?.into())),
    Native::function("repr", "value", |vm, args| Ok(vm.repr(&args[0])?.into())),
    Native::function("format", "value, spec?", |vm, args| {
        let spec = args.get(1).map_or(Ok(""), |spec| vm.to_str(spec))?;
        Ok(vm.format(&args[0], spec)?.into())
    }),
    Native::function("chr", "code", |vm, args| {
        let code = vm.to_i64(&args[0])?;
        match u32::try_from(code).ok().and_then(char::from_u32) {
            Some(character) => Ok(character.into()),
            None if (0..0x11_0000).contains(&code) => Err(Exception::unsupported("a surrogate")),
            None => Err(Exception::value_error("chr() arg not in range(0x110000)")),
        }
    }),
    Native::function("ord", "character", |vm, args| {
        let mut characters = vm.to_str(&args[0])?.chars();
        match (characters.next(), characters.next()) {
            (Some(character), None) => Ok(Value::Int(u32::from(character).into())),
            _ => Err(Exception::type_error("ord() expected a character")),
        }
    }),
    Native::function("hash", "value", |vm, args| Ok(vm.hash(&args[0])?.into())),
    Native::function("id", "value", |vm, args| match args[0].address() {
        Some(address) => Ok(address.into()),
        None => Ok(vm.hash(&args[0])?.into()),
    }),
    Native::function("callable", "value", |vm, args| {
        Ok(vm.is_callable(&args[0]).into())
    }),
    Native::function("isinstance", "value, classes", |vm, args| {
        Ok(vm.is_instance(&args[0], &args[1])?.into())
    }),
    Native::function("issubclass", "class, classes", |vm, args| {
        Ok(is_subclass(vm, &args[0], &args[1])?.into())
    }),
    Native::function("getattr", "value, name, default?", |vm, args| {
        match args.get(2) {
            Some(default) => Ok(attribute_if_any(vm, args)?.unwrap_or_else(|| default.clone())),
            None => {
                let name = vm.to_str(&args[1])?;
                vm.attribute(&args[0], name)
            }
        }
    }),
    Native::function("hasattr", "value, name", has_attribute),
    Native::function("setattr", "value, name, new", |vm, args| {
        let name = vm.to_str(&args[1])?.into();
        vm.set_attribute(&args[0], &name, args[2].clone())
            .map(|()| Value::None)
    }),
    Native::function("vars", "value", |vm, args| {
        vm.attribute(&args[0], "__dict__")
    }),
    Native::function("eval", "text, globals?, locals?", |vm, args| {
        let text = vm.to_str(&args[0])?;
        let namespaces: Vec<_> = [args.optional(2), args.optional(1)]
            .into_iter()
            .flatten()
            .collect();
        vm.eval(text, &namespaces)
    }),
    Native::function("exit", "status?", exit),
    Native::function("quit", "status?", exit),
    Native::constant("__name__", |_, _| Ok("__main__".into())),
    Native::constant("Ellipsis", |_, _| Ok(builtins::ellipsis())),
];

fn print(vm: &mut Vm, args: Args) -> Result<Value> {
    let mut option = |name, default| {
        args.optional_keyword(name)
            .map_or(Ok(default), |text| vm.to_str(text))
    };
    let (separator, end) = (option("sep", " ")?, option("end", "\n")?);

    let mut line = String::new();
    for (index, value) in args.rest(0).iter().enumerate() {
        let text = if index > 0 {
            separator.to_owned() + &vm.str(value)?
        } else {
            vm.str(value)?
        };
        vm.print(&text)?;
        crate::heap::reserve_bytes(line.len() + text.len());
        line += &text;
    }
    vm.print(end)?;
    if !line.trim().is_empty() {
        vm.last_printed = Some((args.rest(0).to_vec(), line));
    }
    Ok(Value::None)
}

fn exit(_: &mut Vm, args: Args) -> Result<Value> {
    Err(Exception::with_arguments(
        ExceptionKind::SystemExit,
        args.rest(0).to_vec(),
    ))
}

fn attribute_if_any(vm: &mut Vm, args: Args) -> Result<Option<Value>> {
    let name = vm.to_str(&args[1])?;
    match vm.attribute(&args[0], name) {
        Err(exception) if exception.is(ExceptionKind::AttributeError) => Ok(None),
        found => found.map(Some),
    }
}

fn has_attribute(vm: &mut Vm, args: Args) -> Result<Value> {
    use Value::*;
    let has = match (&args[0], vm.to_str(&args[1])?) {
        (List(_) | Tuple(_) | Str(_) | Dict(_) | Set(_) | Range(_), "__iter__" | "__len__") => true,
        (Iterator(_), name @ ("__iter__" | "__len__")) => name == "__iter__",
        (value, "__iter__" | "__len__") if value.is_number() || value.is_none() => false,
        (Instance(instance), name @ ("__iter__" | "__len__")) => {
            instance.class.look_up(name).is_some()
        }
        (value, "__call__") => vm.is_callable(value),
        _ => attribute_if_any(vm, args)?.is_some(),
    };
    Ok(has.into())
}

fn is_subclass(vm: &mut Vm, class: &Value, classes: &Value) -> Result<bool> {
    match (class, classes) {
        (Value::Class(class), Value::Class(other)) => Ok(class.derives_from(other)),
        (Value::Class(_) | Value::Native(_), Value::Native(other)) if other.name == "object" => {
            Ok(true)
        }
        (_, Value::Tuple(alternatives)) => {
            for other in alternatives.iter() {
                if vm.nested(|vm| is_subclass(vm, class, other))? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
        _ => Err(Exception::unsupported("`issubclass` of a built-in type")),
    }
}
