//! A verb's view of its arguments. They are evaluated only when asked for, so a verb can bind its variable first.

use std::cell::Cell;

use axiom_core::{Error, Expr, Number, Result};
use axiom_grammar::{Node, Span, Syntax};
use rug::Integer;

use super::Verb;
use crate::evaluate::Evaluator;
use crate::value::Value;

pub struct Call<'call, 'request> {
    pub evaluator: &'call mut Evaluator<'request>,
    /// The alias that was typed.
    pub name: &'call str,
    /// The positional arguments.
    pub arguments: Vec<&'call Node>,
    pub span: Span,
    /// Conditions without which the result has no value, though its formula has one.
    pub holes: Vec<Expr>,
    keywords: Vec<(&'call str, &'call Node)>,
    verb: &'static Verb,
    binds_variable: bool,
    /// A positional argument whose place a keyword took, so that nothing read it.
    displaced: Cell<Option<&'call Node>>,
}

/// The keywords of `{"key": value, …}`.
fn json_entries(node: &Node) -> Option<Vec<(&str, &Node)>> {
    let Syntax::Set(entries) = &node.syntax else {
        return None;
    };
    let pairs = entries.iter().map(|entry| match &entry.syntax {
        Syntax::Range(key, value) if let Syntax::Text(key) = &key.syntax => {
            Some((key.as_str(), &**value))
        }
        _ => None,
    });
    pairs
        .collect::<Option<Vec<_>>>()
        .filter(|pairs| !pairs.is_empty())
}

impl<'call, 'request> Call<'call, 'request> {
    pub(super) fn new(
        verb: &'static Verb,
        evaluator: &'call mut Evaluator<'request>,
        name: &'call str,
        nodes: &'call [Node],
        span: Span,
    ) -> Result<Self> {
        let forms = || {
            verb.parameters
                .split(" | ")
                .map(|form| form.split(", ").filter(|parameter| !parameter.is_empty()))
        };
        let is_keyword = |name: &str| {
            forms()
                .flatten()
                .any(|parameter| parameter.strip_suffix('=') == Some(name))
        };
        let (mut arguments, mut keywords) = (Vec::new(), Vec::new());
        for node in nodes {
            if let Some(entries) = json_entries(node).filter(|_| verb.parameters.contains('=')) {
                if let Some((key, value)) = entries.iter().find(|(key, _)| !is_keyword(key)) {
                    return Err(Error::bad_argument(format!(
                        "{} has no parameter `{}`",
                        verb.name(),
                        key.escape_debug()
                    ))
                    .at(value.span));
                }
                keywords.extend(entries);
                continue;
            }
            match node
                .as_equation()
                .and_then(|(key, value)| Some((key.name()?, value)))
            {
                Some(keyword) if is_keyword(keyword.0) => keywords.push(keyword),
                _ => arguments.push(node),
            }
        }
        let accepted = forms().any(|form| {
            let (least, most) = form.fold((0, 0usize), |(least, most), parameter| match parameter
                .chars()
                .last()
            {
                Some('=') => (least, most),
                Some('?') => (least, most.saturating_add(1)),
                Some('.') if parameter.ends_with("...") => (least, usize::MAX),
                _ => (least + 1, most.saturating_add(1)),
            });
            (least..=most).contains(&arguments.len())
        });
        if !accepted {
            return Err(Error::bad_argument(format!(
                "{} does not take {} arguments",
                verb.name(),
                arguments.len()
            )));
        }
        Ok(Self {
            evaluator,
            name,
            arguments,
            span,
            holes: Vec::new(),
            keywords,
            verb,
            binds_variable: false,
            displaced: Cell::new(None),
        })
    }

    /// The domain of the arguments says nothing about a result in which their variable is bound or changed.
    pub(super) fn run(mut self) -> Result<Value> {
        let domain = &self.evaluator.domain;
        let before = (
            domain.defined.len(),
            domain.real.len(),
            domain.always_real.len(),
        );
        let value = (self.verb.run)(&mut self)?;
        if let Some(node) = self.displaced.get() {
            return Err(Error::bad_argument(format!(
                "{} has no place for {node}",
                self.verb.name()
            ))
            .at(node.span));
        }
        if self.binds_variable {
            self.evaluator.domain.defined.truncate(before.0);
            self.evaluator.domain.real.truncate(before.1);
            self.evaluator.domain.always_real.truncate(before.2);
        }
        self.evaluator.domain.defined.append(&mut self.holes);
        Ok(value)
    }

    /// The number of positional arguments.
    pub fn count(&self) -> usize {
        self.arguments.len()
    }

    pub fn node(&self, index: usize) -> Result<&'call Node> {
        let missing = || {
            Error::bad_argument(format!("{} needs more arguments", self.verb.name())).at(self.span)
        };
        self.arguments.get(index).copied().ok_or_else(missing)
    }

    pub fn keyword(&self, name: &str) -> Option<&'call Node> {
        self.keywords
            .iter()
            .find(|(key, _)| *key == name)
            .map(|(_, node)| *node)
    }

    pub fn value(&mut self, index: usize) -> Result<Value> {
        self.evaluator.value(self.node(index)?)
    }

    pub fn scalar(&mut self, index: usize) -> Result<Expr> {
        self.evaluator.scalar(self.node(index)?)
    }

    pub fn number(&mut self, index: usize) -> Result<Number> {
        let value = axiom_algebra::exact(&self.scalar(index)?);
        let number = value
            .as_number()
            .cloned()
            .or_else(|| axiom_core::expand(&value).as_number().cloned());
        number.ok_or_else(|| self.wrong(index, "a rational number"))
    }

    pub fn integer(&mut self, index: usize) -> Result<Integer> {
        self.number(index).map_or_else(Err, |number| {
            number
                .to_integer()
                .ok_or_else(|| self.wrong(index, "an integer"))
        })
    }

    /// An integer from 0 to `limit`.
    pub fn natural(&mut self, index: usize, limit: u64) -> Result<u64> {
        match self.integer(index)? {
            whole if whole < 0 => Err(self.wrong(index, "an integer that is not negative")),
            whole => whole
                .to_u64()
                .filter(|&count| count <= limit)
                .ok_or_else(|| {
                    Error::limit(format!(
                        "argument {} of {} is past the limit of {limit}",
                        index + 1,
                        self.verb.name()
                    ))
                }),
        }
    }

    /// All the arguments, or the items of a lone list: `max(1, 2)` and `max([1, 2])` are alike.
    pub fn spread(&mut self) -> Result<Vec<Value>> {
        let values = (0..self.count())
            .map(|index| self.value(index))
            .collect::<Result<Vec<_>>>()?;
        match values.as_slice() {
            [only] if let Ok(items) = only.items() => Ok(items.to_vec()),
            _ => Ok(values),
        }
    }

    /// The items of an argument, which may be a lazy list or a text.
    pub fn items(&mut self, index: usize) -> Result<Vec<Value>> {
        self.evaluator.collect(self.node(index)?)
    }

    /// An argument that is given by one of its keywords, which spaces separate, or else by position.
    pub fn given(&self, keywords: &str, index: usize) -> Option<&'call Node> {
        let (named, placed) = (
            keywords.split(' ').find_map(|name| self.keyword(name)),
            self.arguments.get(index).copied(),
        );
        self.displaced
            .set(named.and(placed).or(self.displaced.get()));
        named.or(placed)
    }

    /// The value of an argument as [`Call::given`] finds it.
    pub fn optional(&mut self, keywords: &str, index: usize) -> Result<Option<Expr>> {
        self.given(keywords, index)
            .map(|node| self.evaluator.scalar(node))
            .transpose()
    }

    pub fn required(&mut self, keywords: &str, index: usize) -> Result<Expr> {
        let missing = Error::bad_argument(format!(
            "{} needs `{}`",
            self.verb.name(),
            keywords.split(' ').next().unwrap_or_default()
        ));
        self.optional(keywords, index)?.ok_or(missing)
    }

    /// Applies an argument that is a function, or the name of a verb, to values.
    pub fn apply(&mut self, function: &Node, values: Vec<Value>) -> Result<Value> {
        if let Some(name) = function
            .name()
            .filter(|name| self.evaluator.bound(name).is_none())
        {
            return self.evaluator.scoped(|evaluator| {
                let arguments = values
                    .into_iter()
                    .map(|value| evaluator.quote(value))
                    .collect();
                evaluator.value(&Node::new(
                    Syntax::Call(name.into(), arguments),
                    function.span,
                ))
            });
        }
        match self.evaluator.value(function)? {
            Value::Function(function) => self.evaluator.invoke(&function, values),
            other => Err(other
                .expected("a function, such as k -> k^2")
                .at(function.span)),
        }
    }

    pub fn wrong(&self, index: usize, wanted: &str) -> Error {
        let span = self
            .arguments
            .get(index)
            .map_or(self.span, |node| node.span);
        Error::bad_argument(format!(
            "argument {} of {} must be {wanted}",
            index + 1,
            self.verb.name()
        ))
        .at(span)
    }

    /// Reads a node as a variable. For the rest of the call the name means that variable, even if it is bound or is a
    /// constant (`sum(i, i, 1, n)`), so call this before evaluating what depends on it.
    pub fn declare(&mut self, node: &Node) -> Result<Expr> {
        let name = node.name().ok_or_else(|| {
            Error::bad_argument(format!("expected a variable, but got {node}")).at(node.span)
        })?;
        let passed = self
            .evaluator
            .bound(name)
            .and_then(|value| value.scalar().ok())
            .filter(|value| value.as_symbol().is_some());
        let variable = passed
            .cloned()
            .unwrap_or_else(|| self.evaluator.symbol(name));
        self.evaluator.bind_local(name, variable.clone().into());
        self.binds_variable = true;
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
                self.binds_variable = true;
                let all_symbols = listed.iter().all(|item| item.as_symbol().is_some());
                all_symbols.then_some(listed).ok_or_else(|| {
                    Error::bad_argument("expected a list of variables").at(node.span)
                })
            }
            _ => Ok(vec![self.declare(node)?]),
        }
    }

    /// The variables of `value`, in the order of their first mention in the arguments.
    pub fn variables_of(&mut self, value: &Value) -> Vec<Expr> {
        let mut mentioned = Vec::new();
        self.arguments
            .iter()
            .for_each(|argument| argument.walk(&mut |node| mentioned.extend(node.name())));
        let position = |symbol: &Expr| {
            mentioned.iter().position(|name| {
                symbol
                    .as_symbol()
                    .is_some_and(|symbol| *symbol.name == **name)
            })
        };
        let mut symbols = value.symbols();
        symbols.sort_by_key(|symbol| position(symbol).unwrap_or(usize::MAX));
        self.binds_variable = true;
        symbols
    }

    /// The first argument and its variable: the one that `variable` names, else `x` if it appears, else the first.
    pub fn subject(&mut self, variable: Option<&Node>) -> Result<(Value, Expr)> {
        let named = variable.map(|node| self.declare(node)).transpose()?;
        let mut value = self.value(0)?;
        if let Value::Function(function) = &value
            && let [parameter] = function.parameters.as_slice()
        {
            let variable = named
                .clone()
                .unwrap_or_else(|| self.evaluator.symbol(parameter));
            value = self.evaluator.invoke(function, vec![variable.into()])?;
        }
        let variable = named.unwrap_or_else(|| {
            let (variables, x) = (self.variables_of(&value), self.evaluator.symbol("x"));
            let chosen = variables
                .first()
                .filter(|_| !variables.contains(&x))
                .cloned()
                .unwrap_or(x);
            if variables.len() > 1 {
                axiom_core::notes::warn(format!("no variable was named, so {chosen} is used"));
            }
            chosen
        });
        Ok((value, variable))
    }
}
