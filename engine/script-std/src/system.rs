//! The small modules: `sys`, `string`, `copy`, `warnings` and `__future__`.

use axiom_script::{
    Args, Exception, ExceptionKind, Module, Native, Object, Result, Table, Value, Vm,
};

macro_rules! constant {
    ($name:literal, $value:expr) => {
        Native::constant($name, |_, _| Ok($value.into()))
    };
}

pub(crate) static SYS: Module = Module {
    name: "sys",
    members: &[&[
        // The interpreter has limits of its own, which a script cannot move.
        Native::function("setrecursionlimit", "limit", |_, _| Ok(Value::None)),
        Native::function("set_int_max_str_digits", "maxdigits", |_, _| {
            Ok(Value::None)
        }),
        Native::function("exit", "status?", |vm, args| {
            let status = args
                .optional(0)
                .map_or(Ok(String::new()), |status| vm.str(status))?;
            Err(Exception::new(ExceptionKind::SystemExit, status))
        }),
        constant!("maxsize", i64::MAX),
        constant!(
            "float_info",
            Value::object(Namespace("float_info", FLOAT_INFO))
        ),
        constant!(
            "stdout",
            Value::object(Namespace("TextIOWrapper", STANDARD_OUTPUT))
        ),
    ]],
};

static FLOAT_INFO: Table = &[&[
    constant!("epsilon", f64::EPSILON),
    constant!("max", f64::MAX),
    constant!("min", f64::MIN_POSITIVE),
    constant!("dig", 15),
    constant!("mant_dig", 53),
]];

static STANDARD_OUTPUT: Table = &[&[
    Native::function("write", "self, text", |vm, args| {
        let text = vm.to_str(&args[1])?;
        vm.print(text)?;
        Ok(text.chars().count().into())
    }),
    Native::function("flush", "self", |_, _| Ok(Value::None)),
]];

/// An object that is nothing but its type's name and its members.
#[derive(Clone)]
pub struct Namespace(pub &'static str, pub Table);

impl Object for Namespace {
    fn type_name(&self) -> &'static str {
        self.0
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported(format!("printing `{}`", self.0)))
    }

    fn members(&self) -> Table {
        self.1
    }
}

/// A context manager that does nothing, for one that would only hide warnings.
pub fn idle_context(_: &mut Vm, _: Args) -> Result<Value> {
    static METHODS: Table = &[&[
        Native::function("__enter__", "self", |_, _| Ok(Value::None)),
        Native::function("__exit__", "self, *exception", |_, _| Ok(Value::None)),
    ]];
    Ok(Value::object(Namespace("context", METHODS)))
}

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";

pub(crate) static STRING: Module = Module {
    name: "string",
    members: &[&[
        constant!("ascii_lowercase", LOWER),
        constant!("ascii_uppercase", LOWER.to_uppercase()),
        constant!("ascii_letters", format!("{LOWER}{}", LOWER.to_uppercase())),
        constant!("digits", "0123456789"),
        constant!("hexdigits", "0123456789abcdefABCDEF"),
        constant!("octdigits", "01234567"),
        constant!(
            "punctuation",
            ('!'..='~')
                .filter(char::is_ascii_punctuation)
                .collect::<String>()
        ),
        constant!("whitespace", " \t\n\r\x0b\x0c"),
    ]],
};

pub(crate) static COPY: Module = Module {
    name: "copy",
    members: &[&[
        Native::function("copy", "x", |vm, args| vm.shallow_copy(&args[0])),
        Native::function("deepcopy", "x", |vm, args| vm.deep_copy(&args[0])),
    ]],
};

pub(crate) static WARNINGS: Module = Module {
    name: "warnings",
    members: &[&[
        Native::function(
            "filterwarnings",
            "action, message?, category?, module?",
            filter,
        ),
        Native::function("simplefilter", "action, category?", filter),
        Native::function("catch_warnings", "", idle_context),
        Native::function("warn", "message, category?, stacklevel?", |vm, args| {
            let message = vm.str(&args[0])?;
            vm.warn(&message);
            Ok(Value::None)
        }),
    ]],
};

/// Python's warnings are not printed output, so only the filter that raises them has an effect.
fn filter(vm: &mut Vm, args: Args) -> Result<Value> {
    match vm.to_str(&args[0])? {
        "error" => Err(Exception::unsupported("turning warnings into errors")),
        _ => Ok(Value::None),
    }
}

pub(crate) static FUTURE: Module = Module {
    name: "__future__",
    members: &[&[
        constant!("annotations", Value::None),
        constant!("division", Value::None),
        constant!("print_function", Value::None),
        constant!("absolute_import", Value::None),
        constant!("unicode_literals", Value::None),
    ]],
};
