//! What symbols have been defined to be, and how that passes to and from formulas.

use std::sync::{Arc, OnceLock};

use axiom_core::{Guarded, notes};
use axiom_eval::{Evaluator, ForeignBody, Value};
use rustc_hash::FxHashMap;

use crate::kernel::Kernel;
use crate::pattern::{has_pattern, is_more_general};
use crate::term::{Name, Term};

/// How many earlier results `%%` can reach.
const LONGEST_HISTORY: usize = 10;

/// Whether it has the form that `Module` gives to its variables, as `x$12` has.
pub(crate) fn is_local(name: &str) -> bool {
    name.rsplit_once('$')
        .is_some_and(|(_, serial)| serial.parse::<usize>().is_ok())
}

#[derive(Clone, PartialEq)]
pub struct Rule {
    pub left: Term,
    pub right: Term,
}

impl Rule {
    fn has_condition(&self) -> bool {
        self.right.arguments_of("Condition").is_some()
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Function {
    /// Its values at calls that have no pattern, which are looked at first.
    pub at: FxHashMap<Term, Term>,
    /// The more specific ones first.
    pub rules: Arc<Vec<Rule>>,
}

impl Function {
    pub fn define(&mut self, new: Rule) {
        if !has_pattern(&new.left) && !new.has_condition() {
            self.at.insert(new.left, new.right);
            return;
        }
        let rules = Arc::make_mut(&mut self.rules);
        let covers = |rule: &Rule, other: &Rule| {
            !rule.has_condition() && is_more_general(&rule.left, &other.left)
        };
        rules.retain(|old| {
            !(covers(old, &new) && covers(&new, old))
                && (old.left != new.left || !new.has_condition() || old.right != new.right)
        });
        let place = rules.iter().position(|old| covers(old, &new));
        rules.insert(place.unwrap_or(rules.len()), new);
    }
}

/// The definitions of Wolfram cells. In a notebook they outlive a request.
#[derive(Clone, Default)]
pub struct Definitions {
    /// `None` for a symbol that is local for now, and hides a name of the formulas.
    pub(crate) values: FxHashMap<Name, Option<Term>>,
    pub(crate) functions: FxHashMap<Name, Function>,
    /// What formulas were given for each name. If that has changed, a formula has bound it since.
    exported: FxHashMap<Name, Option<Value>>,
    /// The last results, each with the value that was shown for it.
    pub(crate) history: Vec<(Term, Value)>,
    /// The last number that made a local name unique.
    pub(crate) serial: usize,
    /// How often a local name has become part of a global definition, so that it must be kept.
    pub(crate) escapes: usize,
}

impl Definitions {
    pub(crate) fn defines(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(Option::is_some) || self.functions.contains_key(name)
    }

    /// Whether a Wolfram cell has defined this name, or has any rule for it.
    pub(crate) fn holds(&self, name: &str, evaluator: &Evaluator) -> bool {
        match (self.exported.get(name), evaluator.bound(name)) {
            (Some(Some(exported)), Some(current)) => exported.is_same(current),
            (exported, current) => matches!((exported, current), (Some(None), None)),
        }
    }

    /// The names that are defined.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.exported.keys().map(Name::as_ref)
    }

    /// The names whose value or rules differ. One may come twice.
    pub fn changed_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a str> {
        let differs = |name: &str| {
            self.values.get(name) != earlier.values.get(name)
                || self.functions.get(name) != earlier.functions.get(name)
        };
        // The variable of a `Module` is seen only through the names that hold it.
        let mut known = earlier.values.keys().chain(earlier.functions.keys());
        let has_changed_local = known.any(|name| is_local(name) && differs(name));
        let names = self.names().chain(earlier.names());
        names.filter(move |name| differs(name) || has_changed_local && self.holds_local(name))
    }

    fn holds_local(&self, name: &str) -> bool {
        let rules = self.functions.get(name).into_iter().flat_map(|function| {
            let with_patterns = function.rules.iter().map(|rule| &rule.right);
            function.at.values().chain(with_patterns)
        });
        let mut terms = self.values.get(name).into_iter().flatten().chain(rules);
        terms.any(|term| term.mentions(&is_local))
    }

    /// The same, without what formulas and scripts have replaced.
    pub(crate) fn brought_up_to_date(&self, evaluator: &Evaluator) -> Self {
        let mut current = self.clone();
        // A definition that was made inside `Module` may still use its variables.
        let stays = |name: &str| is_local(name) || self.holds(name, evaluator);
        current.values.retain(|name, _| stays(name));
        current.functions.retain(|name, _| stays(name));

        let last = evaluator.bound("ans");
        if !self
            .history
            .last()
            .zip(last)
            .is_some_and(|((_, shown), last)| shown.is_same(last))
        {
            current.history.clear();
        }
        current
    }

    pub(crate) fn remember(&mut self, result: Term, shown: Value) {
        self.history
            .drain(..self.history.len().saturating_sub(LONGEST_HISTORY - 1));
        self.history.push((result, shown));
    }
}

impl Kernel<'_, '_> {
    /// Binds the defined names for formulas, as far as they have such values.
    pub fn export(&mut self) {
        let mut exported = FxHashMap::default();
        for (name, value) in self
            .definitions
            .values
            .clone()
            .into_iter()
            .filter(|(name, _)| !is_local(name))
        {
            // One that is not evaluated yet, or holds rules, is only for Wolfram cells.
            let is_plain = |value: &Term| {
                !value.any(&|part| part.as_normal().is_some() && part.as_list().is_none())
            };
            let shown = value.filter(is_plain).and_then(|value| {
                self.value(&value)
                    .and_then(|value| self.with_our_variables(&value))
                    .ok()
            });
            exported.insert(name, shown);
        }

        let (shared, moment) = (
            Arc::new(self.definitions.clone()),
            Arc::new(OnceLock::new()),
        );
        for name in shared.functions.keys().filter(|name| !is_local(name)) {
            let body = Exported {
                definitions: shared.clone(),
                name: name.clone(),
                moment: moment.clone(),
            };
            exported.insert(
                name.clone(),
                Some(Value::foreign_function(
                    name,
                    vec!["x".into()],
                    Arc::new(body),
                )),
            );
        }

        exported
            .keys()
            .for_each(|name| self.evaluator.scope.forget(name));
        for (name, value) in exported
            .iter()
            .filter_map(|(name, value)| Some((name, value.clone()?)))
        {
            let when = if value.symbols().is_empty() {
                Vec::new()
            } else {
                self.conditions.clone()
            };
            self.evaluator
                .bind(name, Guarded { value, when }, Default::default());
        }
        moment.get_or_init(|| self.evaluator.scope.moment());

        let is_withheld =
            |name: &&Name| exported[*name].is_none() && self.definitions.defines(name);
        let withheld = exported.keys().filter(is_withheld).map(ToString::to_string);
        self.evaluator.scope.withhold(withheld);
        self.definitions.exported = exported;
    }
}

/// A function of a Wolfram cell, for formulas.
struct Exported {
    definitions: Arc<Definitions>,
    name: Name,
    /// When those definitions had been bound for formulas, which may have replaced some since.
    moment: Arc<OnceLock<usize>>,
}

impl ForeignBody for Exported {
    fn call(&self, evaluator: &mut Evaluator, arguments: Vec<Value>) -> axiom_core::Result<Value> {
        let (mut inner, mut print) = (evaluator.fork(), |_: &str| {});
        let moment = self.moment.get().copied().unwrap_or(usize::MAX);
        let stays =
            |name: &Name| *name == self.name || !evaluator.scope.is_bound_after(name, moment);
        let mut definitions = Definitions::clone(&self.definitions);
        definitions.values.retain(|name, _| stays(name));
        definitions.functions.retain(|name, _| stays(name));

        let mut kernel = Kernel::new(&mut inner, definitions, &mut print);
        kernel.is_generic = true;
        let arguments = arguments
            .iter()
            .map(crate::convert::term_of)
            .collect::<Result<Vec<_>, _>>()?;
        let result = kernel.call(&Term::Symbol(self.name.clone()), &arguments)?;
        let value = kernel.value(&result)?;
        let value = kernel.with_our_variables(&value)?;
        let after = &kernel.definitions.values;
        let is_changed = |(name, value): (&Name, _)| match self
            .definitions
            .values
            .get(name)
            .filter(|_| stays(name))
        {
            Some(earlier) => earlier != value,
            None => !is_local(name),
        };
        if after.iter().any(is_changed) {
            notes::warn(format!(
                "what `{0}` changed is not kept, since a formula called it; {0}[…] keeps it",
                self.name
            ));
        }
        evaluator.keep(kernel.conditions);
        Ok(value)
    }
}
