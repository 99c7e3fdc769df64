//! Imports.

use axiom_grammar::Vocabulary;

use crate::native::Role;
use crate::{Exception, Module, Native, Result, Value, Vm};

impl Vm<'_> {
    fn modules(&self) -> impl Iterator<Item = &'static Module> + use<> {
        self.libraries.modules.iter().copied().flatten().copied()
    }

    /// The module with this whole name.
    pub fn import(&mut self, name: &str) -> Result<Value> {
        if let Some(module) = self.modules().find(|module| module.name == name) {
            return Ok(Value::Module(module));
        }
        let mut packages: Vec<_> = self.modules().map(|module| module.name).collect();
        packages.retain(|name| !name.contains('.') && !name.starts_with('_'));
        packages.sort_unstable();
        Err(Exception::unsupported(format!("the module `{name}`"))
            .with_hint(format!("scripts can import {}", packages.join(", "))))
    }

    pub(super) fn module_attribute(&mut self, module: &Module, name: &str) -> Result<Value> {
        if let Some(native) = Native::find(module.members, name) {
            return self.member(native, None);
        }
        if name == "__name__" {
            return Ok(module.name.into());
        }
        let path = format!("{}.{name}", module.name);
        match self.modules().find(|inner| inner.name == path) {
            Some(inner) => Ok(Value::Module(inner)),
            None => Err(self.offering_verb(Exception::unsupported(format!("`{path}`")), name)),
        }
    }

    /// Points a refusal to our verb of the same name, if there is one.
    pub(super) fn offering_verb(&self, refusal: Exception, name: &str) -> Exception {
        if !self.evaluator.is_function(name) {
            return refusal;
        }
        refusal.with_hint(format!(
            "formulas have a `{name}` of their own: see help({name})"
        ))
    }

    /// The class of a library that has this name, unless several libraries have one.
    pub(crate) fn library_class(&self, name: &str) -> Option<&'static Native> {
        let package = |module: &Module| module.name.split('.').next();
        let mut found = self.modules().filter_map(|module| {
            let class = Native::find(module.members, name).filter(|row| row.role == Role::Class)?;
            Some((package(module), class))
        });
        let (home, class) = found.next()?;
        found.all(|(other, _)| other == home).then_some(class)
    }
}
