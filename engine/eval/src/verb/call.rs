//! One call of a verb while it runs.

use std::sync::Arc;

use axiom_core::{Code, Condition, Error, Expr, Func, Guarded, Result, notes};
use axiom_grammar::{Node, Span, Syntax};

use super::matching::{Matched, no_place};
use super::shadow::Shadow;
use super::{Argument, Binding, Slot, Variable, Verb};
use crate::{Evaluator, Options, Report, Solutions, Value};

/// An argument before it is read.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub node: &'a Node,
    /// Its number in a message, from 0.
    pub position: usize,
}

/// What a verb may need besides its arguments.
pub struct Call<'call, 'request> {
    pub evaluator: &'call mut Evaluator<'request>,
    /// The alias that was typed.
    pub name: &'call str,
    /// Conditions without which the result has no value, though its formula has one.
    pub holes: Vec<Expr>,
    verb: &'static Verb,
    span: Span,
    matched: Matched<'call>,
    parameters_read: usize,
    /// The number of local names from outside the call.
    outer_locals: usize,
    drops_domain: bool,
    /// The variables that it has declared or chosen.
    pub(super) variables: Vec<Expr>,
    /// The variables that it declared, and that stay free in its result.
    pub(super) freed: Vec<Expr>,
    pub(super) shadows: Vec<Shadow>,
}

impl<'call, 'request> Call<'call, 'request> {
    pub(super) fn new(
        verb: &'static Verb,
        matched: Matched<'call>,
        evaluator: &'call mut Evaluator<'request>,
        name: &'call str,
        span: Span,
    ) -> Self {
        let outer_locals = evaluator.locals.len();
        Self {
            evaluator,
            name,
            holes: Vec::new(),
            verb,
            span,
            matched,
            parameters_read: 0,
            outer_locals,
            drops_domain: false,
            variables: Vec::new(),
            freed: Vec::new(),
            shadows: Vec::new(),
        }
    }

    pub(super) fn run(mut self) -> Result<Value> {
        let before = self.evaluator.domain_lengths();

        self.declare_variables()?;
        let outer = std::mem::take(&mut self.evaluator.conditions);
        let Guarded { value, when } = notes::guarded(|| {
            let value = (self.matched.form.run)(&mut self)?;
            for varied in [&self.variables, &self.freed] {
                self.evaluator.require_untied(self.verb_name(), varied)?;
            }
            self.require_consumed(&value).map(|()| value)
        });
        let value = value
            .map_err(|error| self.blame_keyword(error))
            .and_then(|value| {
                let value = as_solutions(value, &when);
                self.evaluator.conditions.extend(when);
                self.at_shadowed_values(value)
            });
        let all = std::mem::replace(&mut self.evaluator.conditions, outer);
        let value = value?;
        self.evaluator.keep(all);

        // The domain of the arguments says nothing about a result in which their variable is bound.
        if self.drops_domain {
            self.evaluator.truncate_domain(before);
        }
        self.evaluator.domain.defined.append(&mut self.holes);
        Ok(value)
    }

    /// The result has a value where the arguments have none, as a denominator does at a pole.
    pub fn forget_domain(&mut self) {
        self.drops_domain = true;
    }

    fn declare_variables(&mut self) -> Result<()> {
        for (index, parameter) in self.matched.form.parameters.iter().enumerate() {
            for slot in 0..self.matched.slots[index].len() {
                let node = self.matched.slots[index][slot].node;
                match parameter.binds {
                    Binding::Nothing => {}
                    Binding::One => drop(self.declare(node)?),
                    Binding::Several => drop(self.declare_all(node)?),
                }
            }
        }
        Ok(())
    }

    /// An unknown keyword is read as an equation, and a complaint about that would not help.
    fn blame_keyword(&self, error: Error) -> Error {
        let is_stray = |given: &&Given| {
            let key = given.node.as_equation().and_then(|(key, _)| key.name());
            given.position > 0
                && key.is_some_and(|key| key.len() > 2 && self.evaluator.bound(key).is_none())
        };
        let slots = self.matched.form.parameters.iter().zip(&self.matched.slots);
        let mut evaluated = slots
            .filter(|(parameter, _)| !parameter.is_syntax)
            .flat_map(|(_, slot)| slot);
        match evaluated.find(is_stray) {
            Some(stray) if error.code == Code::BadArgument => no_place(self.verb, stray.node),
            _ => error,
        }
    }

    /// Reads the next parameter, for [`form!`](crate::form). A [`Variable`] is in force in the
    /// parameters before it, and not in those after it.
    #[doc(hidden)]
    pub fn next_parameter<T: Slot<'call>>(&mut self) -> Result<T> {
        let (given, hidden) = self.begin_parameter();
        let value = T::fill(self, &given);
        self.evaluator.locals.extend(hidden);
        value
    }

    /// The arguments of the next parameter, and the variables that it must not see.
    fn begin_parameter(&mut self) -> (Vec<Given<'call>>, Vec<(String, Value)>) {
        let index = self.parameters_read;
        self.parameters_read += 1;
        let is_in_scope = self.matched.form.parameters[index..]
            .iter()
            .any(|parameter| parameter.binds != Binding::Nothing);
        let hidden = if is_in_scope {
            Vec::new()
        } else {
            self.evaluator.locals.split_off(self.outer_locals)
        };
        (self.matched.slots[index].clone(), hidden)
    }

    pub(super) fn read<T: Argument<'call>>(&mut self, given: Given<'call>) -> Result<T> {
        T::read(self, given).map_err(|error| error.at(given.node.span))
    }

    /// The options of the request.
    pub fn options(&self) -> &'request Options {
        self.evaluator.options
    }

    /// The verb's own name, whichever alias was typed.
    pub fn verb_name(&self) -> &'static str {
        self.verb.name()
    }

    /// A power, with its domain noted.
    pub fn power(&mut self, base: &Expr, exponent: &Expr) -> Result<Expr> {
        self.evaluator.scalar_power(base, exponent)
    }

    /// `1/divisor`, with its domain noted.
    pub fn reciprocal(&mut self, divisor: &Expr) -> Result<Expr> {
        self.power(divisor, &Expr::int(-1))
    }

    /// A function of the table, with its domain noted.
    pub fn apply<const N: usize>(&mut self, function: Func, arguments: [&Expr; N]) -> Result<Expr> {
        self.evaluator.apply(function, &arguments.map(Expr::clone))
    }

    /// The complaint that the argument at `position`, from 0, is not what is `wanted`.
    pub fn wrong(&self, position: usize, wanted: &str) -> Error {
        let given = self
            .matched
            .slots
            .iter()
            .flatten()
            .find(|given| given.position == position);
        let message = format!(
            "argument {} of {} must be {wanted}",
            position + 1,
            self.verb.name()
        );
        Error::bad_argument(message).at(given.map_or(self.span, |given| given.node.span))
    }

    /// Reads a node as a variable. For the rest of the call the name means that variable, even if
    /// it is bound or is a constant, as in `diff(i^2, i)`.
    pub fn declare(&mut self, node: &Node) -> Result<Expr> {
        let name = node.name().ok_or_else(|| {
            Error::bad_argument(format!("expected a variable, but got {node}")).at(node.span)
        })?;
        let variable = match self.evaluator.bound(name).map(Value::scalar) {
            Some(Ok(passed)) if passed.as_symbol().is_some() => {
                self.evaluator.variable_in(name, passed)
            }
            _ => self.shadowing(name),
        };
        self.evaluator.bind_local(name, variable.clone().into());
        self.drops_domain = true;
        self.variables.push(variable.clone());
        Ok(variable)
    }

    /// Reads a variable, a list of variables, or a name that holds such a list.
    pub fn declare_all(&mut self, node: &Node) -> Result<Vec<Expr>> {
        match &node.syntax {
            Syntax::List(items) | Syntax::Set(items) => {
                items.iter().map(|item| self.declare(item)).collect()
            }
            Syntax::Name(name)
                if let Some(Ok(listed)) = self.evaluator.bound(name).map(Value::scalars) =>
            {
                if listed.iter().any(|item| item.as_symbol().is_none()) {
                    return Err(Error::bad_argument("expected a list of variables").at(node.span));
                }
                let listed = Vec::from_iter(
                    listed
                        .iter()
                        .map(|item| self.evaluator.variable_in(name, item)),
                );
                self.drops_domain = true;
                self.variables.extend(listed.iter().cloned());
                Ok(listed)
            }
            _ => Ok(vec![self.declare(node)?]),
        }
    }

    /// As [`Call::declare_all`], for several arguments.
    pub fn declare_each(&mut self, nodes: &[&Node]) -> Result<Vec<Expr>> {
        let mut variables = Vec::new();
        for node in nodes {
            variables.extend(self.declare_all(node)?);
        }
        Ok(variables)
    }

    /// The names in the arguments, in order.
    pub(super) fn mentioned_names(&self) -> Vec<&'call str> {
        let mut mentioned = Vec::new();
        for argument in &self.matched.positional {
            argument.walk(&mut |node| mentioned.extend(node.name()));
        }
        mentioned
    }

    /// The variables of `value`, in the order of their first mention in the arguments.
    pub fn variables_of(&mut self, value: &Value) -> Vec<Expr> {
        let mentioned = self.mentioned_names();
        let first_mention = |symbol: &Expr| {
            let name = &*symbol.as_symbol()?.name;
            mentioned.iter().position(|known| *known == name)
        };

        let mut symbols = value.symbols();
        symbols.retain(|symbol| !self.evaluator.is_measured(symbol));
        symbols.sort_by_key(|symbol| first_mention(symbol).unwrap_or(usize::MAX));
        self.drops_domain = true;
        symbols
    }

    /// A formula and its variable: the one that is named, else `x` if it appears, else the first.
    /// A function of one parameter stands for its formula.
    pub fn subject(&mut self, mut value: Value, named: Option<Variable>) -> Result<(Value, Expr)> {
        let named = named.map(|variable| variable.0);
        if let Some(function) = self.bare_function(&value, named.as_ref()) {
            let variable = named.clone().unwrap_or_else(|| self.evaluator.symbol("x"));
            notes::warn(format!("`{function}` is read as {function}({variable})"));
            let apply = |evaluator: &mut Evaluator, nodes: &[Node]| {
                evaluator.call(&function, nodes, Span::default())
            };
            value = self.evaluator.with_quoted(vec![variable.into()], apply)?;
        }
        if let Value::Function(function) = &value
            && let [parameter] = &function.parameters[..]
        {
            let variable = named
                .clone()
                .unwrap_or_else(|| self.evaluator.symbol(parameter));
            value = self.evaluator.invoke(function, vec![variable.into()])?;
        }
        if let Some(variable) = named {
            return Ok((value, variable));
        }

        let (variables, x) = (self.variables_of(&value), self.evaluator.symbol("x"));
        let chosen = variables
            .first()
            .filter(|_| !variables.contains(&x))
            .cloned()
            .unwrap_or(x);
        if variables.len() > 1 {
            notes::warn(format!("no variable was named, so {chosen} is used"));
        }
        self.variables.push(chosen.clone());
        Ok((value, chosen))
    }

    /// The function that a subject such as `sin` names. `gamma` and `zeta` are variables as often.
    fn bare_function(&self, subject: &Value, variable: Option<&Expr>) -> Option<String> {
        let subject = subject
            .scalar()
            .ok()
            .filter(|subject| Some(*subject) != variable)?;
        let name = &*subject.as_symbol()?.name;
        let is_letter = name.len() == 1
            || name.starts_with(char::is_uppercase)
            || axiom_core::print::is_greek(name);
        // A call from another language has no place in a text, and its symbols are only symbols.
        let is_typed = self.span != Span::default();
        if is_letter
            || !is_typed
            || self.evaluator.is_declared(subject)
            || self.variables.contains(subject)
        {
            return None;
        }
        // Powers and logarithms to a base are verbs, and no rows of the table.
        let is_function = matches!(name, "exp" | "sqrt" | "cbrt" | "log" | "log2" | "log10")
            || Func::named(name).any(|function| function.accepts(1));
        is_function.then(|| name.to_owned())
    }

    /// As [`Call::subject`], for a verb that has found the variable among its arguments itself.
    pub fn written_subject(
        &mut self,
        formula: &Node,
        variable: Option<&Node>,
    ) -> Result<(Value, Expr)> {
        let named = variable.map(|node| self.declare(node)).transpose()?;
        let value = self.evaluator.value(formula)?;
        self.subject(value, named.map(Variable))
    }
}

impl Evaluator<'_> {
    /// How much has been noted of the domain, for [`Evaluator::truncate_domain`].
    pub(super) fn domain_lengths(&self) -> [usize; 3] {
        let domain = &self.domain;
        [
            domain.defined.len(),
            domain.real.len(),
            domain.always_real.len(),
        ]
    }

    pub(super) fn truncate_domain(&mut self, [defined, real, always_real]: [usize; 3]) {
        self.domain.defined.truncate(defined);
        self.domain.real.truncate(real);
        self.domain.always_real.truncate(always_real);
    }
}

/// A set with an index or a free unknown is never handed on as if it were finite.
fn as_solutions(value: Value, when: &[Condition]) -> Value {
    let typed = |listed: &Value| {
        Solutions::of(listed, when).map(|solutions| Value::Solutions(Arc::new(solutions)))
    };
    match &value {
        Value::Report(report) => typed(&report.value).map(|value| {
            Report {
                value,
                ..Report::clone(report)
            }
            .into()
        }),
        listed => typed(listed),
    }
    .unwrap_or(value)
}
