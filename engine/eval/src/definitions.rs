//! Statements that bind: `a := 1`, `f(x) := …`, and the equations that mean the same.

use std::sync::Arc;

use axiom_algebra::Domain;
use axiom_core::{Error, Func, Guarded, Number, Result};
use axiom_grammar::{Node, Syntax};

use crate::control::unpack;
use crate::program::is_relation;
use crate::scope::parameter_names;
use crate::value::{Function, Pattern};
use crate::{Evaluator, Value};

/// A target and the node that gives its value.
type Binding<'a> = (&'a Node, &'a Node);

/// Reads `n`, `n + 1` or a number.
fn pattern(node: &Node) -> Option<Pattern> {
    let number = |node: &Node| match &node.syntax {
        Syntax::Number(literal) => Some(Number::from(&literal.value)),
        Syntax::Negate(inner) if let Syntax::Number(literal) = &inner.syntax => {
            Some(-Number::from(&literal.value))
        }
        _ => None,
    };
    match &node.syntax {
        Syntax::Name(name) => Some(Pattern::Name(name.clone(), 0)),
        Syntax::Sum(terms) if let [name, shift] = &terms[..] => {
            Some(Pattern::Name(name.name()?.into(), number(shift)?.to_i64()?))
        }
        _ => Some(Pattern::Fixed(number(node)?.into())),
    }
}

fn calls(node: &Node, name: &str) -> bool {
    let mut found = false;
    node.walk(&mut |part| found |= part.arguments_of(name).is_some());
    found
}

/// The fixed argument in each position, which tells one case of a function from another.
fn fixed_arguments(patterns: &[Pattern]) -> Vec<Option<axiom_core::Expr>> {
    let fixed = |pattern: &Pattern| match pattern {
        Pattern::Fixed(value) => Some(value.clone()),
        Pattern::Name(..) => None,
    };
    patterns.iter().map(fixed).collect()
}

impl Evaluator<'_> {
    /// Whether a name is that of a verb or of a function of the table.
    pub(crate) fn is_built_in(&self, name: &str) -> bool {
        self.verbs.find(name).is_some() || Func::named(name).next().is_some()
    }

    /// What a statement before the last binds: one name or function, or `a = 1, b = 2`. There `=`
    /// binds as `:=` does, unless the statement can only be an equation.
    pub(crate) fn as_bindings<'a>(
        &self,
        statement: &'a Node,
        later: &[&Node],
    ) -> Option<Vec<Binding<'a>>> {
        let Syntax::Sequence(parts) = &statement.syntax else {
            return Some(vec![self.as_binding(statement, later)?]);
        };
        parts
            .iter()
            .map(|part| {
                self.as_binding(part, &[])
                    .filter(|(target, _)| target.name().is_some())
            })
            .collect()
    }

    fn as_binding<'a>(&self, statement: &'a Node, later: &[&Node]) -> Option<Binding<'a>> {
        if let Syntax::Define(target, value) = &statement.syntax {
            return Some((target, value));
        }
        let (target, value) = statement.as_equation()?;
        let binds = match &target.syntax {
            Syntax::Name(name) => {
                !name.ends_with('\'') && (self.bound(name).is_some() || !value.mentions(name))
            }
            Syntax::Index(..) => true,
            Syntax::Call(name, parameters) => self.defines_function(name, parameters, value, later),
            _ => false,
        };
        binds.then_some((target, value))
    }

    /// Whether `name(parameters) = value` is a rule or a start of a recurrence, and not an equation
    /// or an initial condition.
    fn defines_function(
        &self,
        name: &str,
        parameters: &[Node],
        value: &Node,
        later: &[&Node],
    ) -> bool {
        let is_rule = parameters.iter().all(|node| node.name().is_some());
        let is_free = name.len() == 1 || !self.is_built_in(name) || name.len() > 5 && is_rule;
        if !is_free
            || name.ends_with('\'')
            || !parameters.iter().all(|node| pattern(node).is_some())
        {
            return false;
        }
        if is_rule {
            return true;
        }

        let is_its_differential_equation =
            |node: &&Node| is_relation(node) && calls(node, name) && self.is_differential(node);
        let is_its_recurrence = |node: &&Node| {
            node.as_equation()
                .is_some_and(|(head, body)| calls(head, name) && calls(body, name))
        };
        let has_rule =
            matches!(self.bound(name), Some(Value::Function(function)) if function.memo.is_some());
        let is_start = has_rule
            || calls(value, name)
            || later.iter().any(is_its_recurrence)
            || !later.last().is_some_and(|last| is_relation(last));
        is_start && !later.iter().any(is_its_differential_equation)
    }

    /// Binds a name, several names, an item of a list or a function, and returns the value.
    pub(crate) fn define(&mut self, target: &Node, source: &Node) -> Result<Guarded<Value>> {
        if let Syntax::Call(name, parameters) = &target.syntax {
            let value = self.define_function(name, parameters, source)?;
            return Ok(Guarded {
                value,
                when: Vec::new(),
            });
        }
        if let Some(name) = target.name().filter(|_| self.has_matrix_symbols(source)) {
            let value = self.define_matrix(name, source)?;
            return Ok(Guarded {
                value,
                when: Vec::new(),
            });
        }
        let (defined, domain) =
            self.with_domain(|evaluator| evaluator.guarded(|evaluator| evaluator.report(source)))?;
        if matches!(target.syntax, Syntax::Index(..)) {
            self.assign_item(target, defined.value.clone().plain(), &defined.when)?;
            return Ok(defined);
        }

        let names = parameter_names(target)?;
        for (name, item) in
            unpack(&names, defined.value.clone()).map_err(|error| error.at(source.span))?
        {
            self.assign(name, item, domain.clone(), &defined.when);
        }
        Ok(defined)
    }

    fn define_function(&mut self, name: &str, parameters: &[Node], body: &Node) -> Result<Value> {
        let read = |node: &Node| {
            pattern(node)
                .ok_or_else(|| Error::bad_argument("expected a name or a number").at(node.span))
        };
        let patterns = parameters.iter().map(read).collect::<Result<Vec<_>>>()?;
        let mut cases = self.cases_with(name, patterns, body);
        let may_recur = cases.iter().any(|(_, body)| self.may_call(body, name));

        let (patterns, body) = cases[cases.len() - 1].clone();
        if cases.len() == 1
            && patterns
                .iter()
                .all(|pattern| matches!(pattern, Pattern::Name(_, 0)))
        {
            cases.clear();
        }
        let parameter = |pattern: Pattern| match pattern {
            Pattern::Name(name, _) => name,
            Pattern::Fixed(value) => value.to_string(),
        };

        let function = Value::Function(Arc::new(Function {
            foreign: None,
            parameters: patterns.into_iter().map(parameter).collect(),
            body,
            captured: self.locals[self.frame..].to_vec(),
            captured_extent: self.extent_of_locals(),
            cases,
            memo: may_recur.then(|| self.scope.next_serial()),
        }));
        self.bind(
            name,
            Guarded {
                value: function.clone(),
                when: Vec::new(),
            },
            Domain::default(),
        );
        Ok(function)
    }

    /// The function's cases so far and a new one. Those with fixed arguments come first, and so
    /// win.
    fn cases_with(
        &self,
        name: &str,
        patterns: Vec<Pattern>,
        body: &Node,
    ) -> Vec<(Vec<Pattern>, Node)> {
        let mut cases = match self.bound(name) {
            Some(Value::Function(old))
                if old.foreign.is_none() && old.parameters.len() == patterns.len() =>
            {
                old.all_cases()
            }
            _ => Vec::new(),
        };
        cases.retain(|(known, _)| fixed_arguments(known) != fixed_arguments(&patterns));
        cases.push((patterns, body.clone()));
        cases.sort_by_key(|(patterns, _)| {
            patterns
                .iter()
                .filter(|pattern| matches!(pattern, Pattern::Name(..)))
                .count()
        });
        cases
    }

    /// Whether a body calls `name`, or another function of the user's that might.
    fn may_call(&self, body: &Node, name: &str) -> bool {
        let mut found = false;
        body.walk(&mut |node| {
            found |= node
                .as_call()
                .is_some_and(|(called, _)| called == name || !self.is_built_in(called))
        });
        found
    }
}
