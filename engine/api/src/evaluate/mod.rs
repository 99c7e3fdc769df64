//! The evaluator: syntax trees to values.

mod arithmetic;
mod calls;
mod scope;
mod statements;

use std::sync::Arc;

use axiom_algebra::{Domain, checked_call, decide};
use axiom_core::{Error, Expr, Func, Number, Result, budget, notes};
use axiom_grammar::{Comparison, Node, Syntax};

pub use scope::Scope;
pub use statements::Answer;

use crate::Options;
use crate::value::{Function, Value};

/// The most items that a list may hold.
pub const MAX_LIST_ITEMS: i64 = 5_000_000;

pub struct Evaluator<'a> {
    pub options: &'a Options,
    pub scope: Scope,
    /// Parameters and bound variables, innermost last. Those before `frame` belong to callers, and are hidden.
    locals: Vec<(String, Value)>,
    frame: usize,
    call_depth: usize,
    /// Where what has been evaluated so far is defined, noted before cancellation can hide it.
    pub domain: Domain,
    /// Whether a call to an unknown name is an unknown function, as in a differential equation.
    pub allows_unknown_functions: bool,
    pub read_decimals: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(scope: Scope, options: &'a Options) -> Self {
        scope.assumptions.iter().cloned().for_each(notes::assume);
        Self {
            options,
            scope,
            locals: Vec::new(),
            frame: 0,
            call_depth: 0,
            domain: Domain::default(),
            allows_unknown_functions: false,
            read_decimals: false,
        }
    }

    /// The value of a node, without any report around it.
    pub fn value(&mut self, node: &Node) -> Result<Value> {
        Ok(self.report(node)?.plain())
    }

    /// The value of a node, with the report of the verb that made it.
    pub fn report(&mut self, node: &Node) -> Result<Value> {
        budget::charge(1);
        self.evaluate(node).map_err(|error| error.at(node.span))
    }

    pub fn values(&mut self, nodes: &[Node]) -> Result<Vec<Value>> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    pub fn scalar(&mut self, node: &Node) -> Result<Expr> {
        self.value(node)?.scalar().cloned().map_err(|error| error.at(node.span))
    }

    pub fn condition(&mut self, node: &Node) -> Result<Expr> {
        self.value(node)?.condition().cloned().map_err(|error| error.at(node.span))
    }

    /// Runs `work`, and returns with its result the domain of just what it evaluated.
    pub fn with_domain<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Domain)> {
        let outer = std::mem::take(&mut self.domain);
        let result = work(self);
        let domain = std::mem::replace(&mut self.domain, outer);
        Ok((result?, domain))
    }

    fn evaluate(&mut self, node: &Node) -> Result<Value> {
        Ok(match &node.syntax {
            Syntax::Number(literal) => {
                self.read_decimals |= literal.places.is_some();
                Number::from(&literal.value).into()
            }
            Syntax::Name(name) => self.look_up(name)?,
            Syntax::Text(text) => text.as_str().into(),
            Syntax::Sum(terms) => arithmetic::sum(self.values(terms)?)?,
            Syntax::Product(factors) => arithmetic::product(self.values(factors)?)?,
            Syntax::Negate(inner) => arithmetic::product(vec![Value::from(-1), self.value(inner)?])?,
            Syntax::Reciprocal(inner) => {
                let divisor = self.value(inner)?;
                self.power(&divisor, &Value::from(-1))?
            }
            Syntax::Power(base, exponent) => {
                let (base, exponent) = (self.value(base)?, self.value(exponent)?);
                self.power(&base, &exponent)?
            }
            Syntax::Call(name, arguments) => self.call(name, arguments, node.span)?,
            Syntax::List(items) | Syntax::Sequence(items) => self.values(items)?.into(),
            Syntax::Set(items) => Value::Set(arithmetic::distinct(self.values(items)?)?.into()),
            Syntax::Compare(first, rest) => self.chain(first, rest)?.into(),
            Syntax::Range(from, to) => self.range(from, to)?,
            Syntax::Arrow(parameters, body) => self.function(scope::parameter_names(parameters)?, body),
            Syntax::Conditional(parts) => self.branch(&parts[..])?,
            Syntax::Index(list, indices) => {
                indices.iter().try_fold(self.value(list)?, |list, index| self.item(&list, index))?
            }
            Syntax::Comprehension(..) => return Err(Error::unsolved("comprehensions are not supported")),
            Syntax::Define(..) => return Err(Error::bad_argument("`:=` must be a statement of its own")),
        })
    }

    fn function(&self, parameters: Vec<String>, body: &Node) -> Value {
        Value::Function(Arc::new(Function {
            parameters,
            body: body.clone(),
            captured: self.locals[self.frame..].to_vec(),
        }))
    }

    /// A chain of relations. Those between constants are decided where they can be.
    fn chain(&mut self, first: &Node, rest: &[(Comparison, Node)]) -> Result<Expr> {
        let mut left = self.value(first)?;
        let mut links = Vec::new();
        for (comparison, side) in rest {
            let right = self.value(side)?;
            links.push(arithmetic::relation(&left, *comparison, &right)?);
            left = right;
        }
        checked_call(Func::And, &links)
    }

    /// `condition, value, …, otherwise?`. A value is not evaluated where its condition is known to fail.
    pub fn branch(&mut self, parts: &[Node]) -> Result<Value> {
        let mut open = Vec::new();
        for branch in parts.chunks(2) {
            let value = &branch[branch.len() - 1];
            let condition = if branch.len() == 2 { self.condition(&branch[0])? } else { true.into() };
            match decide(&condition) {
                Some(false) => {}
                Some(true) if open.is_empty() => return self.value(value),
                None if condition.is_constant() => {
                    return Err(Error::unsolved(format!("could not decide {condition}")));
                }
                verdict => {
                    open.extend(verdict.is_none().then_some(condition));
                    open.push(self.with_domain(|evaluator| evaluator.scalar(value))?.0);
                    if verdict.is_some() {
                        break;
                    }
                }
            }
        }
        if open.is_empty() {
            return Err(Error::undefined("no case applies"));
        }
        Ok(axiom_core::call(Func::Piecewise, open).defined()?.into())
    }

    fn range(&mut self, from: &Node, to: &Node) -> Result<Value> {
        let whole = |end: Expr| end.as_i64().ok_or_else(|| Error::bad_argument("the ends of a range must be integers"));
        let (from, to) = (whole(self.scalar(from)?)?, whole(self.scalar(to)?)?);
        if to.saturating_sub(from) >= MAX_LIST_ITEMS {
            return Err(Error::limit(format!("a list may hold at most {MAX_LIST_ITEMS} items")));
        }
        Ok(Value::list(from..=to))
    }

    /// Indices start at 0, and negative ones count from the end.
    fn item(&mut self, list: &Value, index: &Node) -> Result<Value> {
        let items = list.items()?;
        let position = self
            .scalar(index)?
            .as_i64()
            .map(|position| if position < 0 { position + items.len() as i64 } else { position });
        position.and_then(|position| items.get(usize::try_from(position).ok()?)).cloned().ok_or_else(|| {
            Error::bad_argument(format!("the index must be an integer from 0 to {}", items.len() as i64 - 1))
                .at(index.span)
        })
    }
}
