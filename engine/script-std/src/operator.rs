//! `operator`.

use axiom_script::{BinaryOp, CompareOp, Module, Native, Result, UnaryOp, Value, Vm};

macro_rules! binary {
    ($name:literal, $method:ident, $op:expr) => {
        Native::function($name, "a, b", |vm, args| {
            vm.$method($op, &args[0], &args[1])
        })
    };
}

pub(crate) static MODULE: Module = Module {
    name: "operator",
    members: &[&[
        binary!("add", binary, BinaryOp::Add),
        binary!("sub", binary, BinaryOp::Subtract),
        binary!("mul", binary, BinaryOp::Multiply),
        binary!("matmul", binary, BinaryOp::MatrixMultiply),
        binary!("truediv", binary, BinaryOp::Divide),
        binary!("floordiv", binary, BinaryOp::FloorDivide),
        binary!("mod", binary, BinaryOp::Modulo),
        binary!("pow", binary, BinaryOp::Power),
        binary!("lshift", binary, BinaryOp::ShiftLeft),
        binary!("rshift", binary, BinaryOp::ShiftRight),
        binary!("and_", binary, BinaryOp::And),
        binary!("or_", binary, BinaryOp::Or),
        binary!("xor", binary, BinaryOp::Xor),
        binary!("lt", compare, CompareOp::Less),
        binary!("le", compare, CompareOp::LessOrEqual),
        binary!("eq", compare, CompareOp::Equal),
        binary!("ne", compare, CompareOp::NotEqual),
        binary!("ge", compare, CompareOp::GreaterOrEqual),
        binary!("gt", compare, CompareOp::Greater),
        Native::function("neg", "a", |vm, args| vm.unary(UnaryOp::Negate, &args[0])),
        Native::function("pos", "a", |vm, args| vm.unary(UnaryOp::Plus, &args[0])),
        Native::function("abs", "a", |vm, args| vm.unary(UnaryOp::Abs, &args[0])),
        Native::function("invert", "a", |vm, args| {
            vm.unary(UnaryOp::Invert, &args[0])
        }),
        Native::function("not_", "a", |vm, args| Ok((!vm.truth(&args[0])?).into())),
        Native::function("truth", "a", |vm, args| Ok(vm.truth(&args[0])?.into())),
        Native::function("index", "a", |vm, args| Ok(vm.to_integer(&args[0])?.into())),
        Native::function("getitem", "a, b", |vm, args| {
            vm.get_item(&args[0], &args[1])
        }),
        Native::function("contains", "a, b", |vm, args| {
            Ok(vm.contains(&args[0], &args[1])?.into())
        }),
        Native::function("itemgetter", "item, *items", |_, args| {
            Ok(Value::method(
                Value::tuple(args.rest(0)),
                Value::Native(&GET_ITEMS),
            ))
        }),
        Native::function("attrgetter", "attr, *attrs", |_, args| {
            Ok(Value::method(
                Value::tuple(args.rest(0)),
                Value::Native(&GET_ATTRIBUTES),
            ))
        }),
    ]],
};

static GET_ITEMS: Native = Native::function("itemgetter", "items, obj", |vm, args| {
    select(vm, &args[0], |vm, index| vm.get_item(&args[1], index))
});

static GET_ATTRIBUTES: Native = Native::function("attrgetter", "attrs, obj", |vm, args| {
    select(vm, &args[0], |vm, path| {
        vm.to_str(path)?
            .split('.')
            .try_fold(args[1].clone(), |owner, name| vm.attribute(&owner, name))
    })
});

/// One key gives one value, and several give a tuple.
fn select(
    vm: &mut Vm,
    keys: &Value,
    get: impl Fn(&mut Vm, &Value) -> Result<Value>,
) -> Result<Value> {
    if let Value::Tuple(keys) = keys
        && let [only] = &keys[..]
    {
        return get(vm, only);
    }
    let values: Result<Vec<_>> = vm.collect(keys)?.iter().map(|key| get(vm, key)).collect();
    values.map(Value::tuple)
}
