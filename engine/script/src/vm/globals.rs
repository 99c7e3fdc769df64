//! The global names, and what a name means when the script has not bound it.

use axiom_grammar::Vocabulary;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::Index;
use crate::{Exception, ExceptionKind, Module, Name, Native, Result, Value, Vm, bridge, builtins};

#[rustfmt::skip]
const GREEK_LETTERS: &[&str] = &[
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lamda",
    "mu", "nu", "xi", "pi", "rho", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
];

/// The modules that a script may use without importing them, by their usual names.
#[rustfmt::skip]
const USUAL_IMPORTS: &[(&str, &str)] = &[
    ("sp", "sympy"), ("sympy", "sympy"), ("np", "numpy"), ("numpy", "numpy"), ("scipy", "scipy"),
    ("math", "math"), ("cmath", "cmath"), ("itertools", "itertools"), ("functools", "functools"),
    ("statistics", "statistics"), ("fractions", "fractions"),
];

/// Each name that the code mentions has a slot.
#[derive(Default)]
pub struct Globals {
    slots: FxHashMap<Name, Index>,
    names: Vec<Name>,
    pub(super) values: Vec<Value>,
    /// What a name with no value was found to mean.
    pub(super) fallbacks: Vec<Value>,
    assigned: FxHashSet<Name>,
    /// The names that are called, and never bound.
    pub(crate) called: FxHashSet<Name>,
    /// The modules of `import *`, in order.
    pub starred: Vec<&'static Module>,
}

impl Globals {
    pub fn slot(&mut self, name: &str) -> Index {
        if let Some(slot) = self.slots.get(name) {
            return *slot;
        }
        let (name, slot) = (Name::from(name), self.names.len() as Index);
        self.slots.insert(name.clone(), slot);
        self.names.push(name);
        self.values.push(Value::Unbound);
        self.fallbacks.push(Value::Unbound);
        slot
    }

    /// Records that some statement gives this name a value.
    pub fn note_assigned(&mut self, name: &Name) {
        self.assigned.insert(name.clone());
    }

    pub fn is_assigned(&self, slot: Index) -> bool {
        self.assigned.contains(&self.names[slot as usize])
    }

    pub fn is_name_assigned(&self, name: &str) -> bool {
        self.assigned.contains(name)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        let value = &self.values[*self.slots.get(name)? as usize];
        (!matches!(value, Value::Unbound)).then_some(value)
    }

    pub fn set(&mut self, name: &str, value: Value) {
        let slot = self.slot(name) as usize;
        self.assigned.insert(self.names[slot].clone());
        self.values[slot] = value;
    }

    /// Every name with its value, which may be [`Value::Unbound`].
    pub fn entries(&self) -> Vec<(Name, Value)> {
        self.names
            .iter()
            .cloned()
            .zip(self.values.iter().cloned())
            .collect()
    }

    /// `from module import *`. The members are fetched when they are first used.
    pub fn import_all(&mut self, module: &'static Module) {
        self.starred.retain(|known| !std::ptr::eq(*known, module));
        self.starred.push(module);
        for (slot, name) in self.names.iter().enumerate() {
            if exports(module, name) {
                self.values[slot] = Value::Unbound;
                self.fallbacks[slot] = Value::Unbound;
            }
        }
    }
}

fn exports(module: &Module, name: &str) -> bool {
    !name.starts_with('_') && Native::find(module.members, name).is_some()
}

impl Vm<'_> {
    /// The value of a global name.
    #[inline]
    pub(crate) fn global(&mut self, slot: Index) -> Result<Value> {
        let known = match &self.globals.values[slot as usize] {
            Value::Unbound => &self.globals.fallbacks[slot as usize],
            value => value,
        };
        match known {
            Value::Unbound => self.find_fallback(slot),
            value => Ok(value.share()),
        }
    }

    #[cold]
    fn find_fallback(&mut self, slot: Index) -> Result<Value> {
        let name = self.globals.names[slot as usize].clone();
        let value = self.meaning_of(&name, self.globals.is_assigned(slot))?;
        self.globals.fallbacks[slot as usize] = value.clone();
        Ok(value)
    }

    fn meaning_of(&mut self, name: &str, is_assigned: bool) -> Result<Value> {
        let mut starred = self.globals.starred.iter().rev();
        if let Some(&module) = starred.find(|module| exports(module, name)) {
            return self.attribute(&Value::Module(module), name);
        }
        if self.evaluator.has_table(name) {
            return Ok(bridge::table_named(name));
        }
        if self.evaluator.bound(name).is_some() {
            return self.formula_name(name);
        }
        if let Some(value) = self.find_builtin(name)? {
            return Ok(value);
        }

        let has_star = !self.globals.starred.is_empty();
        if self.is_lenient && !is_assigned {
            if !has_star && self.evaluator.is_function(name) {
                return Ok(bridge::verb_named(name));
            }
            if let Some((_, module)) = USUAL_IMPORTS.iter().find(|(alias, _)| *alias == name) {
                return self.import(module);
            }
            let is_called = self.globals.called.contains(name);
            if !self.has_import
                && let Some(value) = self.borrowed_name(name, is_called)?
            {
                return Ok(value);
            }
            let is_letter = name.chars().count() == 1 || GREEK_LETTERS.contains(&name);
            if is_letter || !self.has_import {
                return self.formula_name(name);
            }
        }

        let message = format!("name '{name}' is not defined");
        if has_star && !is_assigned {
            // It may be a member that the module has in Python.
            let absent =
                format!("NameError: {message}, or is a part of its library that scripts lack");
            return Err(self.offering_verb(axiom_core::Error::unsolved(absent).into(), name));
        }
        Err(Exception::new(ExceptionKind::NameError, message))
    }

    fn find_builtin(&mut self, name: &str) -> Result<Option<Value>> {
        if let Some(native) = builtins::find(name) {
            return self.member(native, None).map(Some);
        }
        let kind = ExceptionKind::ALL.iter().find(|kind| kind.name() == name);
        if let Some(kind) = kind.filter(|kind| kind.is_built_in()) {
            return Ok(Some(self.exception_class(*kind)));
        }
        if builtins::is_absent(name) {
            return Err(Exception::unsupported(format!("`{name}`")));
        }
        Ok(None)
    }

    /// One of Python's built-in names, whatever the script has bound it to.
    pub fn builtin(&mut self, name: &str) -> Result<Value> {
        let found = self.find_builtin(name)?;
        found.ok_or_else(|| Exception::unsupported(format!("`{name}`")))
    }
}
