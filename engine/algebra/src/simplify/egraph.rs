//! Equality saturation with egg, which finds identities inside larger expressions that no normal
//! form shortens.
//!
//! Each class carries one canonical expression, which the guards question. The search is bounded by
//! counts, never by time, so that answers repeat.

use std::sync::OnceLock;
use std::time::Duration;

use axiom_core::{Expr, Facts, Func, Kind, Number, budget, call, formula, pow};
use egg::{
    Analysis, ConditionalApplier, CostFunction, DidMerge, EGraph, ENodeOrVar, Extractor, FlatTerm,
    Id, Language, Pattern, PatternAst, RecExpr, Rewrite, Runner, Subst, Var,
};

use super::rules::RULES;

const MAX_INPUT_SIZE: usize = 60;
const MAX_NODES: usize = 600;
const MAX_ITERATIONS: usize = 4;
/// A proof is sought for many claims that have none of this kind, so its search is smaller.
const MAX_PROOF_SIZE: usize = 40;
const MAX_PROOF_NODES: usize = 150;
const MAX_PROOF_ITERATIONS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Head {
    /// A number, a symbol, or anything else that no rule looks into.
    Leaf(Expr),
    Add,
    Multiply,
    Power,
    Call(Func),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Node(Head, Vec<Id>);

impl Language for Node {
    type Discriminant = Head;

    fn discriminant(&self) -> Head {
        self.0.clone()
    }

    fn matches(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1.len() == other.1.len()
    }

    fn children(&self) -> &[Id] {
        &self.1
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.1
    }
}

impl Node {
    fn build(&self, child: impl Fn(Id) -> Expr) -> Expr {
        let children: Vec<Expr> = self.1.iter().map(|&id| child(id)).collect();
        match &self.0 {
            Head::Leaf(leaf) => leaf.clone(),
            Head::Add => axiom_core::add(children),
            Head::Multiply => axiom_core::mul(children),
            Head::Power => pow(&children[0], &children[1]),
            Head::Call(function) => call(*function, children),
        }
    }
}

/// Sums and products become chains of pairs, with a coefficient outermost.
fn flatten(expr: &Expr, add: &mut impl FnMut(Node) -> Id) -> Id {
    let head = match expr.kind() {
        Kind::Sum(_) => Head::Add,
        Kind::Product(_) => Head::Multiply,
        Kind::Power(_) => Head::Power,
        Kind::Call(function, _) if *function < Func::Piecewise => Head::Call(*function),
        _ => return add(Node(Head::Leaf(expr.clone()), Vec::new())),
    };
    let children: Vec<Id> = expr
        .children()
        .iter()
        .map(|child| flatten(child, add))
        .collect();
    match head {
        Head::Add | Head::Multiply => children
            .into_iter()
            .rev()
            .reduce(|rest, first| add(Node(head.clone(), vec![first, rest])))
            .expect("two or more"),
        _ => add(Node(head, children)),
    }
}

struct Canonical;

impl Analysis<Node> for Canonical {
    type Data = Expr;

    fn make(egraph: &mut EGraph<Node, Self>, node: &Node, _: Id) -> Expr {
        budget::charge(10);
        node.build(|id| egraph[id].data.clone())
    }

    fn merge(&mut self, kept: &mut Expr, other: Expr) -> DidMerge {
        DidMerge(false, *kept != other)
    }
}

fn variable(name: char) -> Var {
    format!("?{name}")
        .parse()
        .expect("a question mark and a letter")
}

fn pattern(text: &'static str) -> Pattern<Node> {
    let symbols = ["u", "v", "w"].map(|name| Expr::symbol_with(name, Facts::COMPLEX));
    let bindings: Vec<_> = ["u", "v", "w"].into_iter().zip(&symbols).collect();
    let mut tree = PatternAst::default();
    flatten(&formula(text, &bindings), &mut |node| {
        let name = "uvw"
            .chars()
            .zip(&symbols)
            .find(|(_, symbol)| node.0 == Head::Leaf((*symbol).clone()));
        tree.add(name.map_or(ENodeOrVar::ENode(node), |(name, _)| {
            ENodeOrVar::Var(variable(name))
        }))
    });
    Pattern::new(tree)
}

/// Swaps the two operands, or regroups three.
fn reordering(head: Head, regroups: bool) -> Rewrite<Node, Canonical> {
    let side = |order: [char; 3]| {
        let mut tree = PatternAst::default();
        let names = &order[..2 + usize::from(regroups)];
        let operands: Vec<Id> = names
            .iter()
            .map(|&name| tree.add(ENodeOrVar::Var(variable(name))))
            .collect();
        operands.into_iter().rev().reduce(|rest, first| {
            tree.add(ENodeOrVar::ENode(Node(head.clone(), vec![first, rest])))
        });
        Pattern::new(tree)
    };
    Rewrite::new(
        format!("{head:?}-{regroups}"),
        side(['u', 'v', 'w']),
        side(['v', 'u', 'w']),
    )
    .expect("the same variables")
}

fn rewrites() -> &'static [Rewrite<Node, Canonical>] {
    static REWRITES: OnceLock<Vec<Rewrite<Node, Canonical>>> = OnceLock::new();
    REWRITES.get_or_init(|| {
        let identities = RULES.iter().map(|&(name, left, right, guard)| {
            let condition = move |egraph: &mut EGraph<Node, Canonical>, _: Id, found: &Subst| {
                let (names, test) = guard.parts();
                names
                    .chars()
                    .all(|name| test(&egraph[found[variable(name)]].data))
            };
            Rewrite::new(
                name,
                pattern(left),
                ConditionalApplier {
                    condition,
                    applier: pattern(right),
                },
            )
            .expect("the right side uses only variables of the left")
        });
        let reorderings = [Head::Add, Head::Multiply]
            .into_iter()
            .flat_map(|head| [false, true].map(|regroups| reordering(head.clone(), regroups)));
        identities.chain(reorderings).collect()
    })
}

struct Length;

impl CostFunction<Node> for Length {
    type Cost = usize;

    fn cost<C: FnMut(Id) -> usize>(&mut self, node: &Node, mut costs: C) -> usize {
        let own = match &node.0 {
            Head::Leaf(leaf)
                if leaf
                    .as_number()
                    .is_some_and(|number| number.abs() == Number::ONE) =>
            {
                2
            }
            Head::Leaf(_) | Head::Call(_) => 8,
            _ => 1,
        };
        node.fold(own, |total, child| total.saturating_add(costs(child)))
    }
}

/// The shortest form found. `None` for an expression that is too large, or that has nothing for a
/// rule to join.
pub(super) fn search(expr: &Expr) -> Option<Expr> {
    let is_kernel = |node: &Expr| {
        node.as_call().is_some() || node.as_power().is_some_and(|(_, n)| !n.is_integer())
    };
    if expr.is_constant()
        || expr.leaves() <= 1
        || expr.size() > MAX_INPUT_SIZE
        || !expr.any(&is_kernel)
    {
        return None;
    }

    let mut tree = RecExpr::default();
    flatten(expr, &mut |node| tree.add(node));
    let runner = Runner::<Node, Canonical>::new(Canonical)
        .with_expr(&tree)
        .with_node_limit(MAX_NODES);
    let runner = runner
        .with_iter_limit(MAX_ITERATIONS)
        .with_time_limit(Duration::MAX)
        .run(rewrites());
    let (_, best) = Extractor::new(&runner.egraph, Length).find_best(runner.roots[0]);
    rebuilt(&best)
}

/// The names of identities that turn `left` into `right` one after another, if a short search
/// finds such a chain. Each holds wherever its left side is defined.
pub fn rewrites_between(left: &Expr, right: &Expr) -> Option<Vec<String>> {
    if left.size() + right.size() > MAX_PROOF_SIZE {
        return None;
    }
    let [from, to] = [left, right].map(|side| {
        let mut tree = RecExpr::default();
        flatten(side, &mut |node| tree.add(node));
        tree
    });
    let mut runner = Runner::<Node, Canonical>::new(Canonical)
        .with_explanations_enabled()
        .with_expr(&from)
        .with_expr(&to)
        .with_node_limit(MAX_PROOF_NODES)
        .with_iter_limit(MAX_PROOF_ITERATIONS)
        .with_time_limit(Duration::MAX)
        .run(rewrites());
    if runner.egraph.find(runner.roots[0]) != runner.egraph.find(runner.roots[1]) {
        return None;
    }

    let mut names = Vec::new();
    let mut explanation = runner.explain_equivalence(&from, &to);
    for term in explanation.make_flat_explanation() {
        rules_used(term, &mut names);
    }
    names.retain(|name| RULES.iter().any(|rule| rule.0 == name));
    (!names.is_empty()).then_some(names)
}

fn rules_used(term: &FlatTerm<Node>, names: &mut Vec<String>) {
    names.extend(
        term.forward_rule
            .or(term.backward_rule)
            .map(|rule| rule.to_string()),
    );
    term.children
        .iter()
        .for_each(|child| rules_used(child, names));
}

fn rebuilt(best: &RecExpr<Node>) -> Option<Expr> {
    let mut built: Vec<Expr> = Vec::new();
    for node in best.as_ref() {
        built.push(node.build(|id| built[usize::from(id)].clone()));
    }
    built.pop()
}
