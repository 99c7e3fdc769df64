//! Reads plain formulas, with no verbs or statements. Rule tables and tests are written in them.

use std::cell::RefCell;
use std::rc::Rc;

use axiom_syntax::{Comparison, Node, Syntax, Vocabulary};
use rustc_hash::FxHashMap;

use crate::{Constant, Error, Expr, Func, Number, Result, add, call, exp, mul, pow, sqrt};

struct Functions;

impl Vocabulary for Functions {
    fn is_function(&self, name: &str) -> bool {
        matches!(name, "sqrt" | "exp") || Func::named(name).next().is_some()
    }
}

pub fn constant_named(name: &str) -> Option<Constant> {
    Some(match name {
        "pi" | "Pi" | "PI" => Constant::Pi,
        "e" => Constant::E,
        "i" => Constant::I,
        "inf" | "oo" | "infinity" | "Infinity" | "Inf" => Constant::Infinity,
        "euler_gamma" | "EulerGamma" => Constant::EulerGamma,
        "catalan" | "Catalan" => Constant::Catalan,
        "true" | "True" => Constant::True,
        "false" | "False" => Constant::False,
        _ => return None,
    })
}

/// Reads a formula in real variables.
pub fn read(text: &str) -> Result<Expr> {
    lower(&tree(text)?, &[])
}

/// Builds a formula of the source code, with `bindings` put for its names:
/// `formula("u*ln(u) - u", &[("u", &u)])`. Each text is parsed once for each thread.
pub fn formula(text: &'static str, bindings: &[(&str, &Expr)]) -> Expr {
    thread_local! {
        static TREES: RefCell<FxHashMap<&'static str, Rc<Node>>> = RefCell::default();
    }
    let parse = || Rc::new(tree(text).expect("a formula in the source is well formed"));
    let node = TREES.with_borrow_mut(|trees| Rc::clone(trees.entry(text).or_insert_with(parse)));
    lower(&node, bindings).expect("a formula in the source uses known functions")
}

fn tree(text: &str) -> Result<Node> {
    Ok(axiom_syntax::parse(text, &Functions)?.statements.remove(0))
}

fn lower(node: &Node, bindings: &[(&str, &Expr)]) -> Result<Expr> {
    let one = |node: &Node| lower(node, bindings);
    let all = |nodes: &[Node]| nodes.iter().map(one).collect::<Result<Vec<_>>>();
    Ok(match &node.syntax {
        Syntax::Number(literal) => Number::from(&literal.value).into(),
        Syntax::Name(name) => match bindings.iter().find(|(bound, _)| bound == name) {
            Some((_, value)) => (*value).clone(),
            None => constant_named(name).map_or_else(|| Expr::symbol(name), Expr::from),
        },
        Syntax::Sum(terms) => add(all(terms)?),
        Syntax::Product(factors) => mul(all(factors)?),
        Syntax::Negate(inner) => -one(inner)?,
        Syntax::Reciprocal(inner) => pow(one(inner)?, -1),
        Syntax::Power(base, exponent) => pow(one(base)?, one(exponent)?),
        Syntax::Call(name, arguments)
            if name == Func::Hypergeom.name()
                && let [upper, lower, z] = &arguments[..]
                && let (Syntax::List(upper), Syntax::List(lower)) =
                    (&upper.syntax, &lower.syntax) =>
        {
            crate::hypergeom(&all(upper)?, &all(lower)?, one(z)?)
        }
        Syntax::Call(name, arguments) => match (name.as_str(), all(arguments)?.as_slice()) {
            ("sqrt", [argument]) => sqrt(argument),
            ("exp", [argument]) => exp(argument),
            (_, arguments) => {
                match Func::named(name).find(|function| function.accepts(arguments.len())) {
                    Some(function) => call(function, arguments),
                    None => {
                        return Err(Error::bad_argument(format!(
                            "`{name}` is not a function of these arguments"
                        )));
                    }
                }
            }
        },
        Syntax::Compare(first, rest) => {
            let mut left = one(first)?;
            let mut links = Vec::new();
            for (comparison, side) in rest {
                let right = one(side)?;
                links.push(Expr::compare(&left, *comparison, &right));
                left = right;
            }
            call(Func::And, links)
        }
        _ => return Err(Error::bad_argument("this is not a plain formula").at(node.span)),
    })
}

impl Expr {
    /// The relation `left comparison right`, not decided. `≈` is read as `=`.
    pub fn compare(left: &Expr, comparison: Comparison, right: &Expr) -> Expr {
        match comparison {
            Comparison::Equal | Comparison::About => call(Func::Equal, [left, right]),
            Comparison::NotEqual => call(Func::NotEqual, [left, right]),
            Comparison::Less => call(Func::Less, [left, right]),
            Comparison::LessOrEqual => call(Func::LessOrEqual, [left, right]),
            Comparison::Greater => call(Func::Less, [right, left]),
            Comparison::GreaterOrEqual => call(Func::LessOrEqual, [right, left]),
        }
    }
}
