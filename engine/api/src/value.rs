//! What statements and verbs evaluate to.

use std::sync::Arc;

use axiom_applied::units::Quantity;
use axiom_core::{Error, Expr, Number, Result};
use axiom_grammar::Node;

#[derive(Clone, Debug)]
pub enum Value {
    /// A number, a formula, a truth value or a condition.
    Expr(Expr),
    /// A list, a tuple, a vector, or a matrix as a list of rows.
    List(Arc<[Value]>),
    Set(Arc<[Value]>),
    Text(Arc<str>),
    Quantity(Arc<Quantity>),
    Function(Arc<Function>),
    /// Only a whole answer or a binding is a report: as an operand it stands for its value.
    Report(Arc<Report>),
}

/// A function that the user defined.
#[derive(Debug)]
pub struct Function {
    pub parameters: Vec<String>,
    pub body: Node,
    /// The local names that were visible where it was written.
    pub captured: Vec<(String, Value)>,
    /// The forms in the order of trying, if there is more than the one rule: `a(1) := 1; a(n + 1) := 2*a(n)`.
    pub cases: Vec<(Vec<Pattern>, Node)>,
    /// For a function that may recur, the serial under which its results are remembered.
    pub memo: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    /// A name plus a shift.
    Name(String, i64),
    Fixed(Expr),
}

impl Function {
    pub fn all_cases(&self) -> Vec<(Vec<Pattern>, Node)> {
        let rule = || {
            (
                self.parameters
                    .iter()
                    .map(|name| Pattern::Name(name.clone(), 0))
                    .collect(),
                self.body.clone(),
            )
        };
        if self.cases.is_empty() {
            vec![rule()]
        } else {
            self.cases.clone()
        }
    }
}

/// A value with what a verb has to say about it.
#[derive(Clone, Debug)]
pub struct Report {
    pub value: Value,
    /// Entries of the envelope's `data`.
    pub data: Vec<(&'static str, Value)>,
    /// Text and LaTeX for a form that no canonical expression keeps, such as `2^3*5`. The text must parse back.
    pub written: Option<(String, String)>,
    pub result_type: Option<&'static str>,
    /// Whether sums are shown lowest power first.
    pub ascending: bool,
}

impl Report {
    pub fn new(value: impl Into<Value>) -> Self {
        Self {
            value: value.into(),
            data: Vec::new(),
            written: None,
            result_type: None,
            ascending: false,
        }
    }

    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.data.push((key, value.into()));
        self
    }
}

impl Value {
    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Value::List(items.into_iter().map(Into::into).collect())
    }

    /// The caller has removed repeats.
    pub fn set<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Value::Set(items.into_iter().map(Into::into).collect())
    }

    pub fn plain(self) -> Value {
        match self {
            Value::Report(report) => report.value.clone().plain(),
            other => other,
        }
    }

    pub fn describe(&self) -> &'static str {
        match self {
            Value::Expr(expr) if expr.is_condition() => "a condition",
            Value::Expr(expr) if expr.is_constant() => "a number",
            Value::Expr(_) => "an expression",
            Value::List(_) => "a list",
            Value::Set(_) => "a set",
            Value::Text(_) => "text",
            Value::Quantity(_) => "a quantity with a unit",
            Value::Function(_) => "a function",
            Value::Report(report) => report.value.describe(),
        }
    }

    pub fn expected(&self, wanted: &str) -> Error {
        Error::bad_argument(format!("expected {wanted}, but got {}", self.describe()))
    }

    /// A number or a formula, and not a condition.
    pub fn scalar(&self) -> Result<&Expr> {
        match self {
            Value::Expr(expr) if !expr.is_condition() => Ok(expr),
            Value::Report(report) => report.value.scalar(),
            _ => Err(self.expected("a number or an expression")),
        }
    }

    pub fn condition(&self) -> Result<&Expr> {
        match self {
            Value::Expr(expr) if expr.is_condition() => Ok(expr),
            Value::Report(report) => report.value.condition(),
            _ => Err(self.expected("a condition")),
        }
    }

    /// A number is a quantity with no unit.
    pub fn quantity(&self) -> Result<Quantity> {
        match self {
            Value::Quantity(quantity) => Ok(Quantity::clone(quantity)),
            Value::Report(report) => report.value.quantity(),
            _ => Ok(self.scalar()?.clone().into()),
        }
    }

    pub fn items(&self) -> Result<&[Value]> {
        match self {
            Value::List(items) | Value::Set(items) => Ok(items),
            Value::Report(report) => report.value.items(),
            _ => Err(self.expected("a list")),
        }
    }

    pub fn scalars(&self) -> Result<Vec<Expr>> {
        self.items()?
            .iter()
            .map(|item| item.scalar().cloned())
            .collect()
    }

    /// Applies `change` to every expression inside, keeping the shape. A report keeps only its value.
    pub fn try_map(&self, change: &mut impl FnMut(&Expr) -> Result<Expr>) -> Result<Value> {
        let mut all = |items: &[Value]| {
            items
                .iter()
                .map(|item| item.try_map(change))
                .collect::<Result<Arc<[Value]>>>()
        };
        Ok(match self {
            Value::List(items) => Value::List(all(items)?),
            Value::Set(items) => Value::Set(all(items)?),
            Value::Expr(expr) => Value::Expr(change(expr)?),
            Value::Quantity(quantity) => Value::Quantity(Arc::new(Quantity {
                amount: change(&quantity.amount)?,
                unit: quantity.unit.clone(),
            })),
            Value::Report(report) => report.value.try_map(change)?,
            Value::Text(_) | Value::Function(_) => self.clone(),
        })
    }

    pub fn for_each_expr<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        axiom_core::budget::charge(1);
        match self {
            Value::Expr(expr) => visit(expr),
            Value::List(items) | Value::Set(items) => {
                items.iter().for_each(|item| item.for_each_expr(visit))
            }
            Value::Quantity(quantity) => visit(&quantity.amount),
            Value::Report(report) => report.value.for_each_expr(visit),
            Value::Text(_) | Value::Function(_) => {}
        }
    }

    /// The free variables, in canonical order.
    pub fn symbols(&self) -> Vec<Expr> {
        let mut symbols = Vec::new();
        self.for_each_expr(&mut |expr| symbols.extend(expr.symbols()));
        symbols.sort();
        symbols.dedup();
        symbols
    }
}

macro_rules! convert {
    ($($type:ty: |$value:ident| $result:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($value: $type) -> Self {
                $result
            }
        }
    )*};
}

convert! {
    Expr: |expr| Value::Expr(expr);
    &Expr: |expr| Value::Expr(expr.clone());
    Number: |number| Value::Expr(number.into());
    rug::Integer: |whole| Value::Expr(whole.into());
    i64: |whole| Value::Expr(whole.into());
    bool: |truth| Value::Expr(truth.into());
    &str: |text| Value::Text(text.into());
    String: |text| Value::Text(text.into());
    Quantity: |quantity| quantity.plain().map_or_else(|| Value::Quantity(Arc::new(quantity)), Value::Expr);
    Report: |report| Value::Report(Arc::new(report));
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Value::list(items)
    }
}
