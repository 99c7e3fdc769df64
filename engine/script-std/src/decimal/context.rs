//! The precision and the rounding that `Decimal` works with.

use std::cell::Cell;
use std::rc::Rc;

use axiom_script::{Exception, Native, Object, Result, Setting, Table, Value, Vm};

use super::number::{Context, Rounding};

macro_rules! roundings {
    ($($name:literal: $rule:ident,)*) => {
        const ROUNDINGS: &[(&str, Rounding)] = &[$(($name, Rounding::$rule)),*];
        pub(super) static CONSTANTS: &[Native] =
            &[$(Native::constant($name, |_, _| Ok($name.into()))),*];
    };
}

roundings! {
    "ROUND_HALF_EVEN": HalfEven,
    "ROUND_HALF_UP": HalfUp,
    "ROUND_HALF_DOWN": HalfDown,
    "ROUND_UP": Up,
    "ROUND_DOWN": Down,
    "ROUND_CEILING": Ceiling,
    "ROUND_FLOOR": Floor,
}

pub(super) static FUNCTIONS: &[Native] = &[
    Native::function("getcontext", "", |vm, _| {
        Ok(Value::object(vm.setting::<Shared>().clone()))
    }),
    Native::function("localcontext", "*, prec?, rounding?", |vm, args| {
        let inner = Shared(Rc::new(Cell::new(current(vm))));
        args.keywords()
            .iter()
            .try_for_each(|(name, value)| inner.set_attribute(vm, name, value))?;
        Ok(Value::object(Local {
            inner,
            outer: vm.setting::<Shared>().clone(),
        }))
    }),
];

pub(super) fn current(vm: &mut Vm) -> Context {
    vm.setting::<Shared>().0.get()
}

/// The rule with this name, or else the current one.
pub(super) fn rounding(vm: &mut Vm, name: Option<&Value>) -> Result<Rounding> {
    let Some(name) = name else {
        return Ok(current(vm).rounding);
    };
    let found = ROUNDINGS
        .iter()
        .find(|(known, _)| Some(*known) == name.as_str());
    found
        .map(|(_, rule)| *rule)
        .ok_or_else(|| Exception::unsupported("this rounding of a `Decimal`"))
}

#[derive(Clone, Default)]
struct Shared(Rc<Cell<Context>>);

impl Setting for Shared {
    const OWNER: &'static str = "decimal";
    type Kept = Context;

    fn kept(&self) -> Option<Context> {
        Some(self.0.get()).filter(|context| *context != Context::default())
    }

    fn resumed(context: &Context) -> Self {
        Self(Rc::new(Cell::new(*context)))
    }
}

impl Object for Shared {
    fn type_name(&self) -> &'static str {
        "Context"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Err(Exception::unsupported("printing a `Context`"))
    }

    fn attribute(&self, _: &mut Vm, name: &str) -> Result<Option<Value>> {
        let context = self.0.get();
        Ok(match name {
            "prec" => Some(context.precision.into()),
            "rounding" => ROUNDINGS
                .iter()
                .find(|row| row.1 == context.rounding)
                .map(|row| row.0.into()),
            _ => None,
        })
    }

    fn set_attribute(&self, vm: &mut Vm, name: &str, value: &Value) -> Result<()> {
        let mut context = self.0.get();
        match name {
            "prec" => context.precision = vm.to_i64(value)?.min(u32::MAX.into()),
            "rounding" => context.rounding = rounding(vm, Some(value))?,
            _ => {
                return Err(Exception::unsupported(format!(
                    "setting `{name}` of a `Context`"
                )));
            }
        }
        if context.precision < 1 {
            return Err(Exception::value_error(
                "valid range for prec is [1, MAX_PREC]",
            ));
        }
        self.0.set(context);
        Ok(())
    }
}

/// What `localcontext` gives to a `with` statement.
struct Local {
    inner: Shared,
    outer: Shared,
}

impl Object for Local {
    fn type_name(&self) -> &'static str {
        "ContextManager"
    }

    fn repr(&self, vm: &mut Vm) -> Result<String> {
        self.inner.repr(vm)
    }

    fn members(&self) -> Table {
        static MEMBERS: Table = &[&[
            Native::function("__enter__", "self", |vm, args| {
                let inner = &args.receiver::<Local>()?.inner;
                *vm.setting() = inner.clone();
                Ok(Value::object(inner.clone()))
            }),
            Native::function("__exit__", "self, *exception", |vm, args| {
                *vm.setting() = args.receiver::<Local>()?.outer.clone();
                Ok(Value::None)
            }),
        ]];
        MEMBERS
    }
}
