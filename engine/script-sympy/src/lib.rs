//! SymPy for scripts. Internal: use `axiom-api` instead.

use axiom_core::Expr;
use axiom_script::{EngineValue, Module, Object, Parts, Result, Value, Vm};

/// The modules that a script can import.
pub static MODULES: &[&Module] = &[];

/// The object that stands for an expression of the engine.
pub fn symbolic(expr: Expr) -> Value {
    Value::object(Symbolic(expr))
}

#[derive(Clone)]
struct Symbolic(Expr);

impl Object for Symbolic {
    fn type_name(&self) -> &'static str {
        "Expr"
    }

    fn repr(&self, _: &mut Vm) -> Result<String> {
        Ok(self.0.to_string())
    }

    fn to_engine(&self, _: &mut Vm) -> Result<Option<EngineValue>> {
        Ok(Some(self.0.clone().into()))
    }

    fn parts(&self) -> Option<Parts> {
        Some(Parts::of(self))
    }
}
