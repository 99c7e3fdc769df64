//! Which variables are random. The law of `X` is bound to the name `~X`, which cannot be typed, so
//! that its parameters see later bindings as any other value does.

use axiom_core::{Expr, Facts, Guarded, Result};

use crate::{Evaluator, Value};

/// What starts the name of a law.
pub(crate) const LAW_MARK: char = '~';

impl Evaluator<'_> {
    /// Makes `name` a random variable with these facts, and returns it. The verbs give `law` its
    /// meaning.
    pub fn declare_random(
        &mut self,
        name: &str,
        facts: Facts,
        law: Guarded<Value>,
    ) -> Result<Expr> {
        self.scope.forget(name);
        self.scope.has_random = true;
        self.bind(&format!("{LAW_MARK}{name}"), law, Default::default());
        self.redeclare(name, facts)
    }

    /// The law of a variable, if it is random.
    pub fn law_of(&mut self, variable: &Expr) -> Result<Option<Value>> {
        if !self.is_random_variable(variable) {
            return Ok(None);
        }
        self.look_up(&format!("{LAW_MARK}{variable}")).map(Some)
    }

    fn is_random_variable(&self, variable: &Expr) -> bool {
        variable
            .as_symbol()
            .is_some_and(|symbol| self.global(&format!("{LAW_MARK}{}", symbol.name)).is_some())
    }

    /// The random variables that a name is, or on which its formula rests.
    pub fn random_variables_of(&self, name: &str) -> Vec<Expr> {
        if !self.scope.has_random {
            return Vec::new();
        }
        let mut variables = match self.bound(name) {
            Some(Value::Expr(_)) => self.free_variables_of(name),
            Some(_) => Vec::new(),
            None => vec![self.symbol(name)],
        };
        variables.retain(|x| self.is_random_variable(x));
        variables
    }

    /// Every random variable that has been declared.
    pub fn random_variables(&self) -> Vec<Expr> {
        let mut names: Vec<_> = self.scope.random_names().collect();
        names.sort_unstable();
        names.into_iter().map(|name| self.symbol(name)).collect()
    }

    /// Whether a name is a random variable, or holds a formula in one.
    pub fn is_random_name(&self, name: &str) -> bool {
        !self.random_variables_of(name).is_empty()
    }
}
