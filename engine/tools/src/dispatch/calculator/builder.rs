//! Turns a calculator tool's arguments into syntax trees, and a form into a call on them.

use axiom_core::{Error, Result, constant_named};
use axiom_grammar::{Comparison, Node, Span, Syntax};
use serde_json::Value as Json;

use crate::dispatch::arguments::Arguments;
use axiom_eval::Evaluator;

/// Each operation, and its form: a verb and then its arguments. `x?` is optional, `x=` is an
/// optional keyword, and `x...` is a list whose items are passed one by one.
pub type Forms = [(&'static str, &'static str)];

/// The names of the operations, as the choices of a parameter.
pub const fn operations<const N: usize>(
    forms: &[(&'static str, &'static str); N],
) -> [&'static str; N] {
    let (mut names, mut index) = ([""; N], 0);
    while index < N {
        names[index] = forms[index].0;
        index += 1;
    }
    names
}

/// A node that stands for no source text.
pub fn node(syntax: Syntax) -> Node {
    Node::new(syntax, Span::default())
}

pub fn call(verb: &str, arguments: Vec<Node>) -> Node {
    node(Syntax::Call(verb.into(), arguments))
}

pub fn name(name: &str) -> Node {
    node(Syntax::Name(name.into()))
}

fn equation(left: Node, right: Node) -> Node {
    node(Syntax::Compare(
        left.into(),
        vec![(Comparison::Equal, right)],
    ))
}

pub fn keyword(key: &str, value: Node) -> Node {
    node(Syntax::Keyword(key.into(), value.into()))
}

/// The items of a list, or else the node alone.
pub fn items(node: Node) -> Vec<Node> {
    match node.syntax {
        Syntax::List(items) | Syntax::Set(items) => items,
        _ => vec![node],
    }
}

/// Reads a request's arguments as syntax trees, and keeps track of which were read.
pub struct Builder<'a> {
    evaluator: Evaluator<'a>,
    arguments: &'a Arguments,
    /// The arguments that have been read. One that nothing reads is an error, not something to
    /// drop.
    used: Vec<&'a str>,
}

impl<'a> Builder<'a> {
    /// Here `E` and `I` are constants, as in SymPy, unless they are named as variables.
    pub fn new(evaluator: Evaluator<'a>, arguments: &'a Arguments) -> Result<Self> {
        let mut builder = Self {
            evaluator,
            arguments,
            used: vec!["precision", "domain", "numeric", "numeric_only"],
        };
        let declared = ["variable", "variables", "function", "substitutions"]
            .map(|key| arguments.get(key).map(Json::to_string).unwrap_or_default());
        for (letter, constant) in [("E", "e"), ("I", "i")] {
            if !declared.iter().any(|text| {
                text.split(|character: char| !character.is_alphanumeric())
                    .any(|word| word == letter)
            }) {
                builder.define(name(letter), name(constant))?;
            }
        }
        Ok(builder)
    }

    /// Hands back the evaluator, or refuses an argument that nothing has read.
    pub fn finish(self) -> Result<Evaluator<'a>> {
        match self
            .arguments
            .entries()
            .find(|(name, _)| !self.used.contains(&name.as_str()))
        {
            Some((name, _)) => Err(Error::bad_argument(format!(
                "`{name}` has no use in this operation"
            ))),
            None => Ok(self.evaluator),
        }
    }

    /// Makes the definition `target := value`.
    pub fn define(&mut self, target: Node, value: Node) -> Result<()> {
        self.evaluator
            .prepare(&[node(Syntax::Define(target.into(), value.into()))])
            .map(drop)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.arguments.flag(key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.arguments.get(key).is_some()
    }

    /// An argument as it was sent, which now counts as read.
    pub fn raw(&mut self, key: &'a str) -> Option<&'a Json> {
        self.used.push(key);
        self.arguments.get(key)
    }

    /// A string argument, unparsed.
    pub fn word(&mut self, key: &'a str) -> Option<&'a str> {
        self.raw(key)?.as_str()
    }

    /// Parses one expression. Several with commas between them become a list.
    pub fn parse(&self, text: &str) -> Result<Node> {
        let mut statements = self.evaluator.read(text)?.statements;
        match statements
            .pop()
            .map(|only| (only.syntax, statements.is_empty()))
        {
            Some((Syntax::Sequence(items), true)) => Ok(node(Syntax::List(items))),
            Some((syntax, true)) if !matches!(syntax, Syntax::Define(..)) => Ok(node(syntax)),
            _ => Err(Error::bad_argument(
                "it must be one expression; put several in a list",
            )),
        }
    }

    /// An object becomes a list of equations.
    fn tree(&self, value: &Json) -> Result<Node> {
        let pair =
            |(key, value): (&String, &Json)| Ok(equation(self.parse(key)?, self.tree(value)?));
        match value {
            Json::String(text) => self.parse(text),
            Json::Array(items) => Ok(node(Syntax::List(
                items
                    .iter()
                    .map(|item| self.tree(item))
                    .collect::<Result<_>>()?,
            ))),
            Json::Object(entries) => Ok(node(Syntax::List(
                entries.iter().map(pair).collect::<Result<_>>()?,
            ))),
            Json::Null => Err(Error::bad_argument("it holds a null")),
            other => self.parse(&other.to_string()),
        }
    }

    /// The syntax tree of an argument, if it was given.
    pub fn optional(&mut self, key: &'a str) -> Result<Option<Node>> {
        let named = |error: Error| Error {
            message: format!("`{key}`: {}", error.message),
            ..error
        };
        self.raw(key)
            .map(|value| self.tree(value).map_err(named))
            .transpose()
    }

    /// The syntax tree of an argument. Only `variable` has a default.
    pub fn required(&mut self, key: &'a str) -> Result<Node> {
        match self.optional(key)? {
            None if key == "variable" => self.usual_variable(),
            found => {
                found.ok_or_else(|| Error::bad_argument(format!("this operation needs `{key}`")))
            }
        }
    }

    /// The free names of the expression, in alphabetical order.
    pub fn free_names(&mut self) -> Result<Vec<Node>> {
        let (expression, mut names) = (self.required("expression")?, Vec::new());
        expression.walk(&mut |part| names.extend(part.name()));
        names.retain(|name| constant_named(name).is_none() && self.evaluator.bound(name).is_none());
        names.sort_unstable();
        names.dedup();
        Ok(names.into_iter().map(name).collect())
    }

    /// The only free name of the expression, or else `x`.
    fn usual_variable(&mut self) -> Result<Node> {
        let mut names = self.free_names()?;
        if names.len() > 1 && !names.iter().any(|found| found.name() == Some("x")) {
            return Err(Error::bad_argument(
                "the expression has several variables, so `variable` must name one",
            ));
        }
        Ok(if names.len() == 1 {
            names.remove(0)
        } else {
            name("x")
        })
    }

    /// Builds the call that a form describes; see [`Forms`].
    pub fn form(&mut self, form: &'a str) -> Result<Node> {
        let mut words = form.split(' ');
        let (verb, mut arguments, mut skipped) =
            (words.next().unwrap_or_default(), Vec::new(), None);
        for word in words {
            if let Some(key) = word.strip_suffix('=') {
                // A choice such as `two_sided` is a name, whatever the reader would make of its
                // letters.
                let is_word = |text: &&str| {
                    text.len() > 3
                        && text
                            .chars()
                            .all(|letter| letter.is_ascii_lowercase() || letter == '_')
                };
                let value = match self.word(key).filter(is_word) {
                    Some(choice) => Some(name(choice)),
                    None => self.optional(key)?,
                };
                arguments.extend(value.map(|value| keyword(key, value)));
            } else if let Some(key) = word.strip_suffix("...") {
                arguments.extend(items(self.required(key)?));
            } else if let Some(key) = word.strip_suffix('?').filter(|key| !self.has(key)) {
                skipped = Some(key);
            } else {
                arguments.push(self.required(skipped.unwrap_or(word.trim_end_matches('?')))?);
            }
        }
        Ok(call(verb, arguments))
    }

    /// The call for the operation that the argument `key` names, or else for the first.
    pub fn chosen(&mut self, key: &'a str, forms: &'static Forms) -> Result<Node> {
        let operation = self.word(key);
        let (_, form) = forms
            .iter()
            .find(|(name, _)| Some(*name) == operation)
            .unwrap_or(&forms[0]);
        self.form(form)
    }
}
