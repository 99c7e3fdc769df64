//! The one data type of the language.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use axiom_core::{Error, Expr, Func, Number, budget};

/// Dropping and printing a term recurse.
const MAX_DEPTH: u32 = 1024;

pub type Name = Arc<str>;

/// An expression of the Wolfram Language. Cloning one is cheap.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Term {
    Symbol(Name),
    Text(Arc<str>),
    /// A number, a truth value, or a formula in canonical form. It is never a bare symbol.
    Math(Expr),
    /// A function of the engine for which Wolfram has no name, as a head.
    Function(Func),
    Normal(Arc<Normal>),
}

/// `head[arguments]`, which Wolfram calls a normal expression.
pub struct Normal {
    pub head: Term,
    pub arguments: Vec<Term>,
    /// Whether it is a list of constants, which no definition can change.
    is_inert: bool,
    depth: u32,
    hash: u64,
}

impl PartialEq for Normal {
    fn eq(&self, other: &Self) -> bool {
        budget::charge(1);
        self.hash == other.hash && self.head == other.head && self.arguments == other.arguments
    }
}

impl Eq for Normal {}

impl Hash for Normal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

thread_local! {
    static LIST: Term = Term::symbol("List");
}

/// Stops the request if a list would have more than this many items.
pub fn reserve_items(count: usize) {
    if count as u64 > axiom_eval::MAX_LIST_ITEMS as u64 {
        budget::stop(Error::limit(format!(
            "a list has more than the limit of {} items",
            axiom_eval::MAX_LIST_ITEMS
        )));
    }
}

impl Term {
    pub fn symbol(name: &str) -> Self {
        Term::Symbol(name.into())
    }

    pub fn null() -> Self {
        Term::symbol("Null")
    }

    pub fn apply(head: Term, arguments: Vec<Term>) -> Self {
        reserve_items(arguments.len());
        budget::charge(1 + arguments.len() as u64 / 8);
        let depth = 1 + arguments
            .iter()
            .fold(head.depth(), |deepest, part| deepest.max(part.depth()));
        if depth > MAX_DEPTH {
            budget::stop(Error::limit(format!(
                "an expression nests deeper than the limit of {MAX_DEPTH}"
            )));
        }
        Term::Normal(Arc::new(Normal {
            is_inert: head.is("List") && arguments.iter().all(Term::is_inert),
            hash: rustc_hash::FxBuildHasher.hash_one((&head, &arguments)),
            depth,
            head,
            arguments,
        }))
    }

    pub fn call(name: &str, arguments: impl IntoIterator<Item = Term>) -> Self {
        Term::apply(Term::symbol(name), arguments.into_iter().collect())
    }

    pub fn list(items: impl IntoIterator<Item = Term>) -> Self {
        Term::apply(LIST.with(Term::clone), items.into_iter().collect())
    }

    pub fn rule(left: Term, right: Term) -> Self {
        Term::call("Rule", [left, right])
    }

    fn depth(&self) -> u32 {
        self.as_normal().map_or(0, |normal| normal.depth)
    }

    /// Whether evaluating it can only give it back.
    pub fn is_inert(&self) -> bool {
        match self {
            Term::Symbol(_) => false,
            Term::Text(_) | Term::Function(_) => true,
            Term::Math(expr) => {
                expr.as_number().is_some() || expr.is_constant() && !expr.any(&is_unknown)
            }
            Term::Normal(normal) => normal.is_inert,
        }
    }

    /// Whether it is the symbol with this name.
    pub fn is(&self, name: &str) -> bool {
        self.name() == Some(name)
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Term::Symbol(name) => Some(name),
            _ => None,
        }
    }

    pub fn as_normal(&self) -> Option<&Normal> {
        match self {
            Term::Normal(normal) => Some(normal),
            _ => None,
        }
    }

    /// The name of its head and its arguments, if its head is a symbol.
    pub fn as_call(&self) -> Option<(&str, &[Term])> {
        let normal = self.as_normal()?;
        Some((normal.head.name()?, &normal.arguments))
    }

    pub fn arguments_of(&self, name: &str) -> Option<&[Term]> {
        self.as_call()
            .filter(|(head, _)| *head == name)
            .map(|(_, arguments)| arguments)
    }

    pub fn as_list(&self) -> Option<&[Term]> {
        self.arguments_of("List")
    }

    /// The items of a list, and anything else as one item.
    pub fn as_items(&self) -> &[Term] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    /// The sides of `left -> right` or `left :> right`.
    pub fn as_rule(&self) -> Option<(&Term, &Term)> {
        match self.as_call()? {
            ("Rule" | "RuleDelayed", [left, right]) => Some((left, right)),
            _ => None,
        }
    }

    pub fn as_expr(&self) -> Option<&Expr> {
        match self {
            Term::Math(expr) => Some(expr),
            _ => None,
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.as_expr()?.as_i64()
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.as_expr()?.as_bool()
    }

    pub fn is_true(&self) -> bool {
        self.as_bool() == Some(true)
    }

    /// Whether it or a part of it passes the test. It does not look inside a formula.
    pub fn any(&self, test: &impl Fn(&Term) -> bool) -> bool {
        budget::charge(1);
        test(self)
            || self
                .as_normal()
                .is_some_and(|normal| normal.parts().any(|part| part.any(test)))
    }

    /// Visits it and each part, outside in.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Term)) {
        budget::charge(1);
        visit(self);
        self.as_normal()
            .into_iter()
            .flat_map(Normal::parts)
            .for_each(|part| part.walk(visit));
    }

    /// Whether a symbol whose name passes the test is anywhere in it.
    pub fn mentions(&self, test: &impl Fn(&str) -> bool) -> bool {
        if self.is_inert() {
            return false;
        }
        self.any(&|part| match part {
            Term::Symbol(name) => test(name),
            Term::Math(expr) => expr.any(&|node| match node.kind() {
                axiom_core::Kind::Symbol(symbol) => symbol.serial == 0 && test(&symbol.name),
                axiom_core::Kind::Unknown(function, _) => test(&function.name),
                _ => false,
            }),
            _ => false,
        })
    }
}

fn is_unknown(expr: &Expr) -> bool {
    matches!(expr.kind(), axiom_core::Kind::Unknown(..))
}

impl Normal {
    /// The head, then the arguments.
    pub fn parts(&self) -> impl Iterator<Item = &Term> {
        std::iter::once(&self.head).chain(&self.arguments)
    }

    /// The same head on other arguments.
    pub fn with(&self, arguments: impl IntoIterator<Item = Term>) -> Term {
        Term::apply(self.head.clone(), arguments.into_iter().collect())
    }
}

impl From<i64> for Term {
    fn from(whole: i64) -> Self {
        Term::Math(Expr::int(whole))
    }
}

impl From<usize> for Term {
    fn from(count: usize) -> Self {
        Term::from(count as i64)
    }
}

impl From<bool> for Term {
    fn from(truth: bool) -> Self {
        Term::Math(truth.into())
    }
}

impl From<Number> for Term {
    fn from(number: Number) -> Self {
        Term::Math(number.into())
    }
}

/// Wolfram's `FullForm`, but with braces for lists and our own syntax for formulas.
impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        budget::charge(1);
        match self {
            Term::Symbol(name) => formatter.write_str(name),
            Term::Text(text) => write!(formatter, "{text:?}"),
            Term::Math(expr) => write!(formatter, "{}", axiom_algebra::exact(expr)),
            Term::Function(function) => formatter.write_str(function.name()),
            Term::Normal(normal) => {
                let is_list = normal.head.is("List");
                if is_list {
                    formatter.write_str("{")?
                } else {
                    write!(formatter, "{}[", normal.head)?
                }
                for (index, argument) in normal.arguments.iter().enumerate() {
                    write!(formatter, "{}{argument}", if index > 0 { ", " } else { "" })?;
                }
                formatter.write_str(if is_list { "}" } else { "]" })
            }
        }
    }
}
