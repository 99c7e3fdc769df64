//! The verbs of series, limits and integrals.

mod integrals;
mod limits;
mod transforms;

use axiom_grammar::{Node, Syntax};

use crate::Topic;

pub(crate) const TOPICS: &[Topic] = &[
    ("Limits and series", limits::VERBS),
    ("Integrals", integrals::VERBS),
    ("Transforms", transforms::VERBS),
];

/// The arguments with `(x, a, b)`, `x = a`, `x -> a` and `x = a..b` opened up into `x, a, b`.
pub(crate) fn flattened<'a>(nodes: &[&'a Node]) -> Vec<&'a Node> {
    let open = |&node: &&'a Node| match &node.syntax {
        Syntax::List(items) | Syntax::Set(items) => flattened(&items.iter().collect::<Vec<_>>()),
        Syntax::Arrow(left, right) | Syntax::Range(left, right) => flattened(&[left, right]),
        _ if let Some((left, right)) = node.as_equation() => flattened(&[left, right]),
        _ => vec![node],
    };
    nodes.iter().flat_map(open).collect()
}

/// Whether a node is a name that could be the variable, and not a constant such as `inf`.
fn is_variable(node: &Node) -> bool {
    node.name()
        .is_some_and(|name| name.len() == 1 || axiom_core::constant_named(name).is_none())
}
