//! Builds nodes for the grammar, and refuses a tree that is too deep before it exists: dropping one
//! would overflow.

use std::cell::Cell;

use crate::{Comparison, Control, Node, Problem, Span, Syntax, SyntaxError, Vocabulary};

/// One level of brackets can hold a call, a sum, a product and a power.
const NODES_PER_NESTING: usize = 4;

pub(crate) struct TreeBuilder<'a> {
    vocabulary: &'a dyn Vocabulary,
    max_nesting: usize,
    too_deep: Cell<Option<Span>>,
}

impl<'a> TreeBuilder<'a> {
    /// A builder for input whose brackets nest at most this deep.
    pub fn new(vocabulary: &'a dyn Vocabulary) -> Self {
        Self {
            vocabulary,
            max_nesting: vocabulary.max_nesting(),
            too_deep: Cell::new(None),
        }
    }

    /// A node. One that is too deep is noted for `finish`, and an empty list stands in for it.
    pub fn node(&self, start: usize, syntax: Syntax, end: usize) -> Node {
        let node = Node::new(syntax, Span::new(start, end));
        if node.depth <= self.max_nesting.saturating_mul(NODES_PER_NESTING) {
            return node;
        }
        self.too_deep.set(Some(node.span));
        Node::new(Syntax::List(Vec::new()), node.span)
    }

    /// A node that calls `name`.
    pub fn call(&self, start: usize, name: &str, arguments: Vec<Node>, end: usize) -> Node {
        self.node(start, Syntax::Call(name.to_owned(), arguments), end)
    }

    /// `name(…)`. The passes write loops, branches and jumps in this shape too.
    pub fn application(&self, start: usize, name: String, parts: Vec<Node>, end: usize) -> Node {
        let syntax = match control(&name, &parts) {
            Some(control) => Syntax::Control(Box::new(control)),
            None => {
                let arguments = self.with_keywords(&name, parts);
                Syntax::Call(name, arguments)
            }
        };
        self.node(start, syntax, end)
    }

    /// `receiver.name(…)`.
    pub fn method(&self, receiver: Node, name: String, arguments: Vec<Node>, span: Span) -> Node {
        let mut parts = self.with_keywords(&name, arguments);
        parts.insert(0, receiver);
        self.node(span.start, Syntax::Method(name, parts), span.end)
    }

    /// Makes a keyword of each `name=value`, and of Wolfram's `Name -> value`, that `function` has.
    fn with_keywords(&self, function: &str, mut arguments: Vec<Node>) -> Vec<Node> {
        for argument in &mut arguments {
            let (name, value) = match &argument.syntax {
                Syntax::Compare(key, rest)
                    if let (Some(name), [(Comparison::Equal, value)]) = (key.name(), &rest[..]) =>
                {
                    (name, value)
                }
                Syntax::Arrow(key, value)
                    if let Some(name) = key.name()
                        && name.len() > 1
                        && name.starts_with(char::is_uppercase) =>
                {
                    (name, &**value)
                }
                _ => continue,
            };
            if self.vocabulary.has_keyword(function, name) {
                argument.syntax = Syntax::Keyword(name.to_owned(), Box::new(value.clone()));
            }
        }
        arguments
    }

    /// The node that `make` gives for several items. A lone item stands for itself.
    pub fn group(&self, mut items: Vec<Node>, make: impl FnOnce(Vec<Node>) -> Syntax) -> Node {
        if items.len() == 1 {
            return items.remove(0);
        }
        let (start, end) = (items[0].span.start, items[items.len() - 1].span.end);
        self.node(start, make(items), end)
    }

    /// Fails if a node was too deep.
    pub fn finish(self) -> Result<(), SyntaxError> {
        self.too_deep.get().map_or(Ok(()), |span| {
            let message = format!(
                "the expression nests deeper than the limit of {}",
                self.max_nesting
            );
            Err(SyntaxError::new(Problem::TooLarge, message, span))
        })
    }
}

fn control(word: &str, parts: &[Node]) -> Option<Control> {
    Some(match (word, parts) {
        ("for", [names, source, body]) => Control::For {
            names: names.clone(),
            source: source.clone(),
            body: body.clone(),
        },
        ("while", [condition, body]) => Control::While {
            condition: condition.clone(),
            body: body.clone(),
        },
        ("if", [condition, then] | [condition, then, _]) => Control::If {
            condition: condition.clone(),
            then: then.clone(),
            otherwise: parts.get(2).cloned(),
        },
        ("return", [value]) => Control::Return(value.clone()),
        ("break", []) => Control::Break,
        ("continue", []) => Control::Continue,
        _ => return None,
    })
}
