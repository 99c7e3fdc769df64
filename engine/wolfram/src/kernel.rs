//! The evaluator of terms.
//!
//! It follows Wolfram's "standard evaluation sequence": the head, then the arguments that are not
//! held, then threading over lists, then the user's rules, then the built-in ones.

use axiom_core::{Code, Condition, Constant, Error, Expr, budget};
use axiom_eval::{Evaluator, Value};
use axiom_grammar::Vocabulary;

use crate::builtins::{self, Hold};
use crate::convert::{opened, term_of};
use crate::definitions::{Definitions, Rule};
use crate::library;
use crate::term::{Normal, Term};

/// The deepest nesting of evaluations. A level of a user's recursion takes a few.
const MAX_DEPTH: usize = 40_000;

/// What ends an evaluation early.
pub enum Stop {
    Error(Box<Error>),
    Return(Term),
    Throw(Term),
    Break,
    Continue,
}

pub type Result<T> = std::result::Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Error(error.into())
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Error::bad_argument(match stop {
            Stop::Error(error) => return *error,
            Stop::Return(_) => "Return is outside any function",
            Stop::Throw(_) => "Throw is outside any Catch",
            Stop::Break | Stop::Continue => "Break or Continue is outside any loop",
        })
    }
}

/// Refuses something that Wolfram has and we lack.
pub fn unsupported(feature: impl AsRef<str>) -> Stop {
    Error::unsolved(format!("{} is not supported", feature.as_ref())).into()
}

/// A result, with the form that it takes when it is the whole answer.
#[derive(Clone)]
pub struct Shown {
    pub term: Term,
    pub value: Value,
    pub method: &'static str,
}

pub struct Kernel<'a, 'e> {
    pub evaluator: &'a mut Evaluator<'e>,
    pub definitions: Definitions,
    /// What the verbs have taken for granted.
    pub conditions: Vec<Condition>,
    /// The assumptions of the enclosing `Assuming`s.
    pub assumptions: Vec<Term>,
    /// Whether `$Assumptions` is in force.
    pub has_global_assumptions: bool,
    /// The result of the last verb.
    pub shown: Option<Shown>,
    pub print: &'a mut dyn FnMut(&str),
    /// Whether symbols stand for the values of a range, so that a test of their form would mislead.
    pub is_generic: bool,
    depth: usize,
}

impl<'a, 'e> Kernel<'a, 'e> {
    pub fn new(
        evaluator: &'a mut Evaluator<'e>,
        definitions: Definitions,
        print: &'a mut dyn FnMut(&str),
    ) -> Self {
        Self {
            evaluator,
            definitions,
            conditions: Vec::new(),
            assumptions: Vec::new(),
            has_global_assumptions: true,
            shown: None,
            print,
            is_generic: false,
            depth: 0,
        }
    }

    pub fn evaluate(&mut self, term: &Term) -> Result<Term> {
        budget::charge(1);
        if term.is_inert() {
            return Ok(term.clone());
        }
        if self.depth >= MAX_DEPTH {
            return Err(Error::limit(format!(
                "evaluations nest deeper than the limit of {MAX_DEPTH}"
            ))
            .with_hint("a recursion needs a start, and a name cannot be defined by itself")
            .into());
        }

        self.depth += 1;
        let result = stacker::maybe_grow(16 << 20, 48 << 20, || match term {
            Term::Symbol(name) => self.symbol(term, name),
            Term::Math(expr) => self.formula(term, expr),
            Term::Normal(normal) => self.normal(normal),
            _ => Ok(term.clone()),
        });
        self.depth -= 1;
        result
    }

    pub fn evaluate_all(&mut self, terms: &[Term]) -> Result<Vec<Term>> {
        let mut values = Vec::with_capacity(terms.len());
        for term in terms {
            let value = self.evaluate(term)?;
            match value.arguments_of("Sequence") {
                Some(spliced) => values.extend_from_slice(spliced),
                None => values.push(value),
            }
        }
        Ok(values)
    }

    /// `function[arguments]`.
    pub fn call(&mut self, function: &Term, arguments: &[Term]) -> Result<Term> {
        self.evaluate(&Term::apply(function.clone(), arguments.to_vec()))
    }

    /// A call of a built-in function.
    pub fn call_named(&mut self, name: &str, arguments: &[Term]) -> Result<Term> {
        self.call(&Term::symbol(name), arguments)
    }

    fn symbol(&mut self, symbol: &Term, name: &str) -> Result<Term> {
        match self.definitions.values.get(name).cloned() {
            Some(Some(value)) if value != *symbol => self.evaluate(&value),
            Some(_) => Ok(symbol.clone()),
            None if name.starts_with(char::is_uppercase)
                && let Some(constant) = constant(name) =>
            {
                Ok(Term::Math(constant))
            }
            None if self.evaluator.is_value(name) => {
                let found = self
                    .evaluator
                    .guarded(|evaluator| evaluator.look_up(name))?;
                self.keep(found.when);
                term_of(&found.value)
            }
            None => Ok(symbol.clone()),
        }
    }

    /// A formula is evaluated again if one of its names has been defined since.
    fn formula(&mut self, term: &Term, expr: &Expr) -> Result<Term> {
        if !term.mentions(&|name| self.definitions.defines(name)) {
            return Ok(term.clone());
        }
        if !self.conditions.is_empty() {
            let names = expr.symbols().into_iter().map(Term::from);
            let values = names
                .map(|name| Ok((self.evaluate(&name)?, name)))
                .collect::<Result<Vec<_>>>()?;
            self.check_conditions(values.iter().map(|(value, name)| (name, value)))?;
        }
        match opened(expr) {
            Term::Math(_) => Ok(term.clone()),
            parts => self.evaluate(&parts),
        }
    }

    fn normal(&mut self, normal: &Normal) -> Result<Term> {
        let head = match normal.head.name() {
            Some(table)
                if let [Term::Text(heading)] = &normal.arguments[..]
                    && self.evaluator.has_table(table) =>
            {
                return term_of(&self.evaluator.column(table, Some(heading))?);
            }
            Some(name) if builtins::find(name).is_some() => normal.head.clone(),
            _ => self.evaluate(&normal.head)?,
        };
        let builtin = head.name().and_then(builtins::find);
        let arguments = match (builtin.map(|row| row.hold), &normal.arguments[..]) {
            (Some(Hold::All), arguments) => arguments.to_vec(),
            (Some(Hold::First), [first, rest @ ..]) => {
                [vec![first.clone()], self.evaluate_all(rest)?].concat()
            }
            (Some(Hold::Rest), [first, rest @ ..]) => [&[self.evaluate(first)?], rest].concat(),
            (_, arguments) => self.evaluate_all(arguments)?,
        };

        let Some(name) = head.name() else {
            return self.compound_head(head, arguments);
        };
        if arguments
            .iter()
            .any(|argument| argument.as_list().is_some())
            && library::is_listable(name)
        {
            return self.thread(&head, &arguments);
        }
        // The left side of a rule such as `Sin[x_] -> x`.
        if library::is_listable(name) && arguments.iter().any(crate::pattern::has_pattern) {
            return Ok(Term::apply(head, arguments));
        }
        self.with_assumptions_for(name, arguments, |kernel, arguments| {
            if let Some(builtin) = builtin
                && let Some(result) = (builtin.body)(kernel, name, &arguments)?
            {
                return Ok(result);
            }
            kernel.by_rules(name, Term::apply(head.clone(), arguments))
        })
    }

    /// A call that no built-in function written in Rust has answered.
    fn by_rules(&mut self, name: &str, call: Term) -> Result<Term> {
        if let Some(definition) = self.definitions.functions.get(name) {
            if let Some(value) = definition.at.get(&call).cloned() {
                return self.evaluate(&value);
            }
            let is_open = |parts: &[Term]| !parts.iter().all(Term::is_inert);
            if self.is_generic && call.arguments_of(name).is_some_and(is_open) {
                for case in definition.at.keys() {
                    self.are_same(case, &call)?;
                }
            }
            let rules = definition.rules.clone();
            return Ok(self.first_rule(&rules, &call)?.unwrap_or(call));
        }

        let arguments = call.as_call().map_or(&[][..], |(_, arguments)| arguments);
        if let Some(Value::Function(function)) = self.evaluator.bound(name).cloned() {
            let values = arguments
                .iter()
                .map(|argument| self.value(argument))
                .collect::<Result<_>>()?;
            let found = self
                .evaluator
                .guarded(|evaluator| evaluator.invoke(&function, values))?;
            self.keep(found.when);
            return term_of(&found.value);
        }

        if !name.starts_with(char::is_uppercase) {
            return Ok(call);
        }
        match self.first_rule(library::rules(name), &call)? {
            Some(result) => Ok(result),
            None if library::is_inert(name, arguments.len()) => Ok(call),
            None if crate::is_name(name) => Err(library::no_such_form(name, arguments)),
            None if name.trim_end_matches(char::is_numeric).chars().count() == 1
                || name.contains('$') =>
            {
                Ok(call)
            }
            None => Err(self.unknown_name(name)),
        }
    }

    fn unknown_name(&self, name: &str) -> Stop {
        let error = Error::new(
            Code::UnknownName,
            format!("`{name}` is not among the functions of the Wolfram Language that we have"),
        );
        let ours = self.evaluator.nearest_verbs(name);
        error
            .with_hint(match (library::nearest(name), ours.first()) {
                (Some(theirs), _) => format!("did you mean {theirs}?"),
                (None, Some(verb)) => {
                    format!("the nearest verb of our own formulas is {verb}: see help({verb})")
                }
                (None, None) => {
                    format!("if it is your own, define it first, as in {name}[x_] := …")
                }
            })
            .into()
    }

    fn first_rule(&mut self, rules: &[Rule], call: &Term) -> Result<Option<Term>> {
        for rule in rules {
            match self
                .rewrite(&rule.left, &rule.right, call)?
                .map(|body| self.evaluate(&body))
            {
                None => {}
                Some(Err(Stop::Return(value))) => return Ok(Some(value)),
                Some(result) => return result.map(Some),
            }
        }
        Ok(None)
    }

    /// A call of a pure function, a derivative, or an operator form such as `Select[EvenQ][list]`.
    fn compound_head(&mut self, head: Term, arguments: Vec<Term>) -> Result<Term> {
        if let Term::Function(function) = head {
            return builtins::apply_function(self, function, &arguments);
        }
        match (head.as_call(), head.as_normal()) {
            (Some(("Function", parts)), _) => {
                let body = self.instantiate(parts, &arguments)?;
                self.evaluate(&body)
            }
            (Some(("Derivative", _)), _) => Ok(Term::apply(head, arguments)),
            (Some((name, [operand])), _)
                if let [subject] = &arguments[..]
                    && library::is_inert(name, 1)
                    && library::has_operator_form(name) =>
            {
                let order = if matches!(name, "Map" | "Apply") {
                    [operand, subject]
                } else {
                    [subject, operand]
                };
                self.call_named(name, &order.map(Term::clone))
            }
            (Some((name, _)), _) if !crate::is_name(name) => {
                let name = name.to_owned();
                self.by_rules(&name, Term::apply(head, arguments))
            }
            (_, Some(normal))
                if let (Some(orders), [function]) = (
                    normal.head.arguments_of("Derivative"),
                    &normal.arguments[..],
                ) =>
            {
                let found = builtins::derivative_at(self, orders, function, &arguments)?;
                Ok(found.unwrap_or_else(|| Term::apply(head.clone(), arguments)))
            }
            _ => Err(Error::bad_argument(format!(
                "only a function can be called, and this is {}",
                crate::convert::head_of(&head)
            ))
            .with_hint("an item of a list is list[[k]], counted from 1")
            .into()),
        }
    }

    /// Applies a function to the items of its lists in step.
    pub fn thread(&mut self, function: &Term, arguments: &[Term]) -> Result<Term> {
        let mut lengths = arguments
            .iter()
            .filter_map(|argument| Some(argument.as_list()?.len()));
        let length = lengths.next().unwrap_or(0);
        if lengths.any(|other| other != length) {
            return Err(Error::bad_argument(format!(
                "{function} cannot combine lists of unequal length"
            ))
            .into());
        }
        let row = |index: usize| {
            arguments
                .iter()
                .map(|argument| {
                    argument
                        .as_list()
                        .map_or(argument, |items| &items[index])
                        .clone()
                })
                .collect()
        };
        let items =
            (0..length).map(|index| self.evaluate(&Term::apply(function.clone(), row(index))));
        Ok(Term::list(items.collect::<Result<Vec<_>>>()?))
    }

    pub fn keep(&mut self, conditions: Vec<Condition>) {
        for condition in conditions {
            budget::charge(self.conditions.len() as u64 / 8);
            if !self.conditions.contains(&condition) {
                self.conditions.push(condition);
            }
        }
    }

    /// Refuses to give symbols values that a verb has ruled out, such as -1 for the n of an
    /// antiderivative of x^n.
    pub fn check_conditions<'t>(
        &mut self,
        values: impl Iterator<Item = (&'t Term, &'t Term)>,
    ) -> Result<()> {
        let mut pairs = Vec::new();
        for (name, value) in values.filter(|(name, value)| {
            name != value && matches!(value, Term::Math(_) | Term::Symbol(_))
        }) {
            if let (Some(name), Ok(value)) = (name.name(), self.expr(value)) {
                pairs.push((crate::convert::variable(name), value));
            }
        }
        let is_concerned = |condition: &&Condition| {
            condition.predicate().is_some()
                && pairs.iter().any(|(name, _)| condition.restricts(name))
        };
        let concerned: Vec<_> = self
            .conditions
            .iter()
            .filter(is_concerned)
            .cloned()
            .collect();
        let left = self.evaluator.conditions_after(&concerned, &pairs)?;
        self.keep(left);
        Ok(())
    }
}

pub fn constant(name: &str) -> Option<Expr> {
    Some(match name {
        "Pi" => Expr::pi(),
        "E" => Expr::e(),
        "I" => Expr::i(),
        "Infinity" => Expr::infinity(),
        "True" => true.into(),
        "False" => false.into(),
        "Degree" => Expr::pi() / Expr::int(180),
        "GoldenRatio" => {
            (Expr::one() + axiom_core::pow(Expr::int(5), Expr::ratio(1, 2))) / Expr::int(2)
        }
        "EulerGamma" => Constant::EulerGamma.into(),
        "Catalan" => Constant::Catalan.into(),
        _ => return None,
    })
}
