//! Names: bindings and local variables.

mod assumptions;
mod changes;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axiom_algebra::{Domain, refine};
use axiom_applied::units;
use axiom_core::{Condition, Error, Expr, Guarded, Result, constant_named, notes};
use axiom_grammar::{Node, Syntax, Vocabulary};
use rustc_hash::FxHashMap;

use crate::items::Extent;
use crate::value::Value;
use crate::{Evaluator, tables};

/// The definitions and assumptions in force. In a notebook it outlives a request.
#[derive(Clone, Default)]
pub struct Scope {
    bindings: FxHashMap<String, Binding>,
    /// The variables that have assumptions.
    pub(crate) symbols: FxHashMap<String, Expr>,
    pub(crate) assumptions: Vec<Expr>,
    /// The assumed equations and alternatives.
    pub(crate) hypotheses: Vec<Expr>,
    /// The names in them, which stay tied to each other after a caller has taken the hypotheses.
    pub(crate) tied: Vec<String>,
    withheld: Vec<String>,
    bindings_made: usize,
    pub(crate) tables: FxHashMap<String, Arc<axiom_table::Table>>,
    last_answer_was_read: Option<Arc<AtomicBool>>,
    /// Whether a random variable has been declared.
    pub(crate) has_random: bool,
    pub(crate) measurements: Vec<crate::measurements::Measurement>,
    pub(crate) matrices: crate::MatrixSymbols,
}

#[derive(Clone)]
struct Binding {
    value: Value,
    /// The free variables of the value and of its conditions.
    symbols: Vec<Expr>,
    domain: Domain,
    /// What had been taken for granted when the value was found.
    conditions: Vec<Condition>,
    serial: usize,
}

impl Scope {
    pub(crate) fn next_serial(&mut self) -> usize {
        self.bindings_made += 1;
        self.bindings_made
    }

    /// The same assumptions, and no definitions.
    pub(crate) fn without_bindings(&self) -> Self {
        Self {
            symbols: self.symbols.clone(),
            assumptions: self.assumptions.clone(),
            hypotheses: self.hypotheses.clone(),
            tied: self.tied.clone(),
            bindings_made: self.bindings_made,
            ..Self::default()
        }
    }

    fn binding(&self, name: &str) -> Option<&Binding> {
        if let Some(flag) = &self.last_answer_was_read
            && name == "ans"
        {
            flag.store(true, Ordering::Relaxed);
        }
        self.bindings.get(name)
    }

    /// Says which names have a value in another language that formulas cannot hold. Reading one is
    /// an error, since it is no variable.
    pub fn withhold(&mut self, names: impl IntoIterator<Item = String>) {
        self.withheld = names.into_iter().collect();
    }

    /// Takes the binding of a name away.
    pub fn forget(&mut self, name: &str) {
        self.bindings.remove(name);
        self.withheld.retain(|known| known != name);
        self.matrices.names.remove(name);
    }

    /// The names that are bound, in no order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let names = self.bindings.keys().map(String::as_str);
        names.filter(|name| !name.starts_with(crate::random::LAW_MARK))
    }

    /// The names that have a law, in no order.
    pub(crate) fn random_names(&self) -> impl Iterator<Item = &str> {
        let names = self.bindings.keys();
        names.filter_map(|name| name.strip_prefix(crate::random::LAW_MARK))
    }
}

impl Vocabulary for Evaluator<'_> {
    fn is_function(&self, name: &str) -> bool {
        matches!(self.bound(name), Some(Value::Function(_))) || self.is_built_in(name)
    }

    fn is_value(&self, name: &str) -> bool {
        self.bound(name)
            .is_some_and(|value| !matches!(value, Value::Function(_)))
            || self.has_table(tables::split(name).0)
            || self.is_matrix_name(name)
    }

    fn is_table(&self, name: &str) -> bool {
        self.has_table(name)
    }

    fn is_random(&self, name: &str) -> bool {
        self.is_random_name(name)
    }

    fn has_dialects(&self) -> bool {
        true
    }

    fn is_unit(&self, name: &str) -> bool {
        units::is_unit(name)
            || name.len() > 3 && !self.is_function(name) && units::is_rare_unit(name)
    }

    fn takes_keywords(&self, name: &str) -> bool {
        self.verbs.heads_keyword_form(name)
    }

    fn has_keyword(&self, function: &str, keyword: &str) -> bool {
        self.verbs.has_keyword(function, keyword)
    }

    fn max_nesting(&self) -> usize {
        self.options.limits.nesting
    }
}

pub(crate) fn parameter_names(node: &Node) -> Result<Vec<String>> {
    let nodes = match &node.syntax {
        Syntax::List(items) | Syntax::Sequence(items) | Syntax::Call(_, items) => items,
        _ => std::slice::from_ref(node),
    };
    let name = |node: &Node| {
        node.name()
            .map(str::to_owned)
            .ok_or_else(|| Error::bad_argument("expected a name").at(node.span))
    };
    nodes.iter().map(name).collect()
}

impl Evaluator<'_> {
    pub(crate) fn local(&self, name: &str) -> Option<&Value> {
        self.locals[self.frame..]
            .iter()
            .rev()
            .find(|(known, _)| known == name)
            .map(|(_, value)| value)
    }

    pub(crate) fn extent_of_locals(&self) -> Extent {
        Extent::around(self.locals[self.frame..].iter().map(|(_, value)| value))
    }

    /// What a name holds, if anything.
    pub fn bound(&self, name: &str) -> Option<&Value> {
        self.local(name).or_else(|| self.global(name))
    }

    /// The variables of a bound value, with those that only its conditions have kept.
    pub(crate) fn free_variables_of(&self, name: &str) -> Vec<Expr> {
        match (self.local(name), self.scope.binding(name)) {
            (Some(value), _) => value.symbols(),
            (None, Some(binding)) => binding.symbols.clone(),
            (None, None) => Vec::new(),
        }
    }

    pub(crate) fn global(&self, name: &str) -> Option<&Value> {
        self.scope.binding(name).map(|binding| &binding.value)
    }

    /// The value of a name, so that `item` can be put into it.
    pub(crate) fn holder(
        &mut self,
        name: &str,
        item: &Value,
        when: &[Condition],
    ) -> Option<&mut Value> {
        self.memo.clear();
        if self.local(name).is_some() {
            self.keep(when.to_vec());
        }
        if let Some((_, value)) = self.locals[self.frame..]
            .iter_mut()
            .rev()
            .find(|(known, _)| known == name)
        {
            return Some(value);
        }
        let binding = self.scope.bindings.get_mut(name)?;
        binding.symbols.extend(item.symbols());
        binding.symbols.extend(restricted_symbols(when));
        binding.conditions.extend_from_slice(when);
        binding.value = std::mem::replace(&mut binding.value, true.into()).plain();
        Some(&mut binding.value)
    }

    /// A variable that `name` holds, with the assumptions made since it was stored.
    pub(crate) fn variable_in(&self, name: &str, held: &Expr) -> Expr {
        match held.as_symbol() {
            Some(symbol) if symbol.serial == 0 && self.local(name).is_none() => {
                self.symbol(&symbol.name)
            }
            _ => held.clone(),
        }
    }

    /// What a name stands for: a binding, a constant, or else a variable.
    pub fn look_up(&mut self, name: &str) -> Result<Value> {
        if let Some(value) = self.local(name) {
            return Ok(value.clone());
        }
        if !self.scope.tables.is_empty()
            && let (table, heading) = tables::split(name)
            && self.has_table(table)
        {
            return self.column(table, heading);
        }
        let stem = name.trim_end_matches('\'');
        if let Some((_, variable, solution)) = self.trials.iter().find(|trial| trial.0 == stem) {
            return Ok(axiom_core::nth_derivative(
                solution,
                variable,
                (name.len() - stem.len()) as u64,
            )?
            .into());
        }

        match self.scope.binding(name).cloned() {
            Some(binding) => self.refreshed(binding),
            None if stem != name
                && self.bound(stem).is_some_and(|value| {
                    value.scalar().is_ok_and(|expr| expr.symbols().len() == 1)
                }) =>
            {
                let subject = self.look_up(stem)?;
                let order = (name.len() - stem.len()) as u64;
                subject.try_map(&mut |expr| {
                    axiom_core::nth_derivative(
                        expr,
                        expr.symbols().first().unwrap_or(&self.symbol("x")),
                        order,
                    )
                })
            }

            None if self.scope.withheld.iter().any(|known| known == stem) => {
                Err(Error::bad_argument(format!(
                    "`{stem}` has a value that only the Wolfram Language can use"
                ))
                .with_hint("write the whole cell in that language, with square brackets"))
            }
            None if self.is_matrix_name(name) => {
                Err(crate::matrix_symbols::not_for_symbols("this"))
            }
            None if let Some(constant) = units::constant(name) => {
                self.read_decimals = true;
                Ok(constant.into())
            }
            None if matches!(name, "TRUE" | "FALSE") => Ok((name == "TRUE").into()),
            None if self.scope.symbols.contains_key(name) => Ok(self.symbol(name).into()),
            None if name == "ans" => {
                notes::warn("there is no earlier answer, so `ans` is read as a variable");
                Ok(self.symbol(name).into())
            }
            None => Ok(constant_named(name)
                .map_or_else(|| self.symbol(name), Expr::from)
                .into()),
        }
    }

    /// A stored value sees the bindings and assumptions made after it: `y := x^2; x := 3; y` is 9.
    /// Looking only at later bindings rules out cycles.
    fn refreshed(&mut self, binding: Binding) -> Result<Value> {
        let (mut changes, mut values) = (Vec::new(), Vec::new());
        for symbol in &binding.symbols {
            let name = &*symbol
                .as_symbol()
                .expect("a free variable is a symbol")
                .name;
            let is_rebound = self.local(name).is_some()
                || self
                    .scope
                    .binding(name)
                    .is_some_and(|later| later.serial > binding.serial);
            let current = if is_rebound {
                self.look_up(name)?.scalar()?.clone()
            } else {
                self.symbol(name)
            };
            if current
                .as_symbol()
                .is_none_or(|current| *current.name != *name)
            {
                values.push((symbol.clone(), current.clone()));
            }
            if current != *symbol {
                changes.push((symbol.clone(), current));
            }
        }

        self.domain
            .extend(&binding.domain.map(|condition| condition.subs_all(&changes)));
        let left = self.conditions_after(&binding.conditions, &values)?;
        self.keep(left);
        if changes.is_empty() {
            return Ok(binding.value);
        }
        binding
            .value
            .try_map(&mut |expr| refine(&expr.subs_all(&changes)))
    }

    /// Binds a name for the rest of the program. `domain` says where its value is defined.
    pub fn bind(
        &mut self,
        name: &str,
        Guarded { value, mut when }: Guarded<Value>,
        domain: Domain,
    ) {
        if !self.memo.is_empty() {
            self.memo = FxHashMap::default();
        }
        // A polynomial that has been given a name is that polynomial. A result with none of its
        // variables left, such as the degree of a gcd, is still only the generic one.
        let mut symbols = value.symbols();
        when.retain(|condition| match condition {
            Condition::Generic {
                is_formal: true, ..
            } => !symbols.iter().any(|symbol| condition.restricts(symbol)),
            _ => true,
        });

        for restricted in restricted_symbols(&when) {
            let name = restricted.to_string();
            if !symbols.iter().any(|known| known.to_string() == name) {
                symbols.push(self.symbol(&name));
            }
        }
        let binding = Binding {
            symbols,
            value,
            domain,
            conditions: when,
            serial: self.scope.next_serial(),
        };
        self.scope.bindings.insert(name.to_owned(), binding);
    }

    /// Binds names at one time, so that no value sees the bindings of the others. They take for
    /// granted all that has been evaluated so far.
    pub fn bind_together<'name>(&mut self, pairs: impl Iterator<Item = (&'name str, Value)>) {
        let serial = self.scope.bindings_made;
        for (name, value) in pairs {
            self.scope.bindings_made = serial;
            let when = self.conditions.clone();
            self.bind(name, Guarded { value, when }, Domain::default());
        }
    }

    /// Binds a name until the enclosing [`Evaluator::scoped`] ends.
    pub fn bind_local(&mut self, name: &str, value: Value) {
        self.locals.push((name.to_owned(), value));
    }

    /// Runs `work`, and then drops the local names that it bound.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.locals.len(), self.frame, self.allows_unknown_functions);
        let result = work(self);
        self.locals.truncate(outer.0);
        (self.frame, self.allows_unknown_functions) = (outer.1, outer.2);
        result
    }
}

/// A value may depend on a variable that it does not show, as `rank([[a]])` does.
fn restricted_symbols(when: &[Condition]) -> Vec<Expr> {
    let mut symbols = Vec::new();
    for condition in when {
        condition.map(|expr| {
            symbols.extend(
                expr.symbols()
                    .into_iter()
                    .filter(|symbol| condition.restricts(symbol)),
            );
            expr.clone()
        });
    }
    symbols
}
