//! Builds nodes for the grammar, and refuses a tree that is too deep before it exists: dropping one would overflow.

use std::cell::Cell;

use crate::{Node, Problem, Span, Syntax, SyntaxError};

/// One level of brackets can hold a call, a sum, a product and a power.
const NODES_PER_NESTING: usize = 4;

pub(crate) struct TreeBuilder {
    max_nesting: usize,
    too_deep: Cell<Option<Span>>,
}

impl TreeBuilder {
    pub fn new(max_nesting: usize) -> Self {
        Self {
            max_nesting,
            too_deep: Cell::new(None),
        }
    }

    pub fn node(&self, start: usize, syntax: Syntax, end: usize) -> Node {
        let node = Node::new(syntax, Span::new(start, end));
        if node.depth <= self.max_nesting.saturating_mul(NODES_PER_NESTING) {
            return node;
        }
        self.too_deep.set(Some(node.span));
        Node::new(Syntax::List(Vec::new()), node.span)
    }

    pub fn call(&self, start: usize, name: &str, arguments: Vec<Node>, end: usize) -> Node {
        self.node(start, Syntax::Call(name.to_owned(), arguments), end)
    }

    /// A lone item stands for itself.
    pub fn group(&self, mut items: Vec<Node>, make: impl FnOnce(Vec<Node>) -> Syntax) -> Node {
        if items.len() == 1 {
            return items.remove(0);
        }
        let (start, end) = (items[0].span.start, items[items.len() - 1].span.end);
        self.node(start, make(items), end)
    }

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
