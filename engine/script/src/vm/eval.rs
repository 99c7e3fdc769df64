//! Expressions that a script holds as text: `eval`, and SymPy's `sympify`.

use axiom_core::{Code as ErrorCode, Error};

use super::Globals;
use crate::compile::{Parsed, Settings, compile};
use crate::{Exception, ExceptionKind, Name, Result, Value, Vm};

/// Such a text is not among the machine's sources.
const SETTINGS: Settings = Settings {
    source: usize::MAX,
    shares_globals: true,
    has_verbs: false,
    exact_integers: None,
};

fn as_syntax_error(error: Error) -> Exception {
    match error.code {
        ErrorCode::Syntax => Exception::new(ExceptionKind::SyntaxError, "invalid syntax"),
        _ => error.into(),
    }
}

impl Vm<'_> {
    fn parse_expression(&mut self, text: &str) -> Result<Parsed> {
        let limits = &self.evaluator.options.limits;
        if text.len() > limits.input_bytes {
            return Err(Error::limit(format!(
                "a text of over {} bytes cannot be evaluated",
                limits.input_bytes
            ))
            .into());
        }
        let parsed =
            Parsed::new(text.trim().to_owned(), limits.nesting).map_err(as_syntax_error)?;
        if !parsed.is_expression() {
            return Err(Exception::new(ExceptionKind::SyntaxError, "invalid syntax"));
        }
        Ok(parsed)
    }

    /// Compiles it as the body of a function, whose parameters are its free names.
    fn evaluate_with(
        &mut self,
        parsed: &Parsed,
        settings: Settings,
        resolve: &mut dyn FnMut(&mut Self, &str) -> Result<Value>,
    ) -> Result<Value> {
        let mut free = Globals::default();
        let compiled = compile(parsed, settings, &mut free).map_err(as_syntax_error)?;
        let names: Vec<Name> = free.entries().into_iter().map(|(name, _)| name).collect();
        if names.is_empty() {
            return self.run_code(compiled.top_level);
        }
        if names.iter().any(|name| free.is_name_assigned(name)) {
            return Err(Exception::unsupported("`:=` in a text"));
        }

        let values = names
            .iter()
            .map(|name| resolve(self, name))
            .collect::<Result<Vec<_>>>()?;
        let lambda =
            self.parse_expression(&format!("lambda {}: ({}\n)", names.join(", "), parsed.text))?;
        let function =
            self.run_code(compile(&lambda, settings, &mut Globals::default())?.top_level)?;
        self.call(&function, &values)
    }

    /// `eval(text, …)`. The namespaces are searched in order.
    pub(crate) fn eval(&mut self, text: &str, namespaces: &[&Value]) -> Result<Value> {
        let parsed = self.parse_expression(text)?;
        self.evaluate_with(&parsed, SETTINGS, &mut |vm, name| {
            for namespace in namespaces {
                if vm.contains(namespace, &name.into())? {
                    return vm.get_item(namespace, &name.into());
                }
            }
            if !namespaces.is_empty() {
                return vm.builtin(name);
            }
            // The caller's local variables are in registers, which have no names at run time.
            if vm.local_names.contains(name) {
                return Err(Exception::unsupported(format!(
                    "`eval` of the local variable `{name}`"
                ))
                .with_hint(format!(
                    "pass it along, as in eval(text, {{'{name}': {name}}})"
                )));
            }
            let slot = vm.globals.slot(name);
            vm.global(slot)
        })
    }

    /// The value of a Python expression in which `^` is a power and integers are symbolic, so that
    /// `1/3` is exact. `resolve` gives the value of each name.
    pub fn evaluate_symbolic(
        &mut self,
        text: &str,
        resolve: &mut dyn FnMut(&mut Vm, &str) -> Result<Value>,
    ) -> Result<Value> {
        let with_powers = self.parse_expression(text)?.with_carets_as_powers();
        let (parsed, exact_integers) = (
            self.parse_expression(&with_powers)?,
            Some(self.libraries.symbolic),
        );
        self.evaluate_with(
            &parsed,
            Settings {
                exact_integers,
                ..SETTINGS
            },
            &mut |vm, name| resolve(vm, name),
        )
    }
}
