//! What statements and verbs evaluate to.

use std::sync::Arc;

use axiom_algebra::{Matrix, exact};
use axiom_applied::units::Quantity;
use axiom_core::{Error, Expr, Func, Number, Result, call};
use axiom_grammar::{Node, Span, Syntax};

use crate::items::Extent;
use crate::{Evaluator, Items, Solutions};

/// The result of evaluating a node. Cloning one is cheap.
#[derive(Clone, Debug)]
pub enum Value {
    /// A number, a formula, a truth value or a condition.
    Expr(Expr),
    /// A list, a tuple, a vector, or a matrix as a list of rows.
    List(Items),
    /// A finite set.
    Set(Items),
    /// A set that is more than the members that it lists.
    Solutions(Arc<Solutions>),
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
    pub(crate) captured_extent: Extent,
    /// The forms in the order of trying, if there is more than the one rule:
    /// `a(1) := 1; a(n + 1) := 2*a(n)`.
    pub cases: Vec<(Vec<Pattern>, Node)>,
    /// For a function that may recur, the serial under which its results are remembered.
    pub memo: Option<usize>,
    /// For a function of a script, what runs in place of the body.
    pub foreign: Option<Arc<dyn ForeignBody>>,
}

/// The body of a function that is not a formula.
pub trait ForeignBody: Send + Sync {
    /// Its value at these arguments.
    fn call(&self, evaluator: &mut Evaluator, arguments: Vec<Value>) -> Result<Value>;
}

impl std::fmt::Debug for dyn ForeignBody {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("ForeignBody")
    }
}

/// What one argument must look like for a case of a function to apply.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// A name plus a shift.
    Name(String, i64),
    Fixed(Expr),
}

impl Function {
    /// The cases, or the one rule as a case.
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
    /// Text and LaTeX for a form that no canonical expression keeps, such as `2^3*5`. The text must
    /// parse back.
    pub written: Option<(String, String)>,
    /// Replaces the `result_type` that the kind of value would give.
    pub result_type: Option<&'static str>,
    /// Whether sums are shown lowest power first.
    pub ascending: bool,
}

impl Report {
    /// A report with nothing to say yet.
    pub fn new(value: impl Into<Value>) -> Self {
        Self {
            value: value.into(),
            data: Vec::new(),
            written: None,
            result_type: None,
            ascending: false,
        }
    }

    /// Adds an entry of `data`.
    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.data.push((key, value.into()));
        self
    }
}

impl Value {
    /// A list of anything that converts to values.
    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Value::List(items.into_iter().map(Into::into).collect())
    }

    /// The caller has removed repeats.
    pub fn set<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Value::Set(items.into_iter().map(Into::into).collect())
    }

    /// A function whose body is not a formula. It is shown as a call of `name`.
    pub fn foreign_function(
        name: &str,
        parameters: Vec<String>,
        body: Arc<dyn ForeignBody>,
    ) -> Self {
        let node = |syntax| Node::new(syntax, Span::default());
        let arguments = parameters
            .iter()
            .cloned()
            .map(Syntax::Name)
            .map(node)
            .collect();
        Value::Function(Arc::new(Function {
            body: node(Syntax::Call(name.to_owned(), arguments)),
            parameters,
            captured: Vec::new(),
            captured_extent: Extent::around(std::iter::empty()),
            cases: Vec::new(),
            memo: None,
            foreign: Some(body),
        }))
    }

    /// Whether it is a clone of `other`, or is written just like it.
    pub fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Expr(left), Value::Expr(right)) => left == right,
            (Value::List(left), Value::List(right)) | (Value::Set(left), Value::Set(right)) => {
                left.len() == right.len()
                    && left
                        .iter()
                        .zip(right.iter())
                        .all(|(left, right)| left.is_same(right))
            }
            (Value::Text(left), Value::Text(right)) => left == right,
            (Value::Solutions(left), Value::Solutions(right)) => Arc::ptr_eq(left, right),
            (Value::Quantity(left), Value::Quantity(right)) => Arc::ptr_eq(left, right),
            (Value::Function(left), Value::Function(right)) => Arc::ptr_eq(left, right),
            (Value::Report(left), Value::Report(right)) => Arc::ptr_eq(left, right),
            _ => false,
        }
    }

    /// The value without any report around it.
    pub fn plain(self) -> Value {
        match self {
            Value::Report(report) => report.value.clone().plain(),
            other => other,
        }
    }

    /// For [`Solutions`], the set of formulas that is shown. Anything else stays as it is.
    pub fn listed(self) -> Value {
        match self.plain() {
            Value::Solutions(solutions) => solutions.listed.clone(),
            other => other,
        }
    }

    /// The kind of value, for a message: "a list".
    pub fn describe(&self) -> &'static str {
        match self {
            Value::Expr(expr) if expr.is_condition() => "a condition",
            Value::Expr(expr) if expr.is_constant() => "a number",
            Value::Expr(_) => "an expression",
            Value::List(_) => "a list",
            Value::Set(_) | Value::Solutions(_) => "a set",
            Value::Text(_) => "text",
            Value::Quantity(_) => "a quantity with a unit",
            Value::Function(_) => "a function",
            Value::Report(report) => report.value.describe(),
        }
    }

    /// The complaint that this is not what is `wanted`.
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

    /// A truth value or an open condition.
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

    /// The items of a list or a set.
    pub fn items(&self) -> Result<&[Value]> {
        match self {
            Value::List(items) | Value::Set(items) => Ok(items),
            Value::Report(report) => report.value.items(),
            Value::Solutions(solutions) => Err(solutions.not_listable()),
            _ => Err(self.expected("a list")),
        }
    }

    /// A flat list of numbers or formulas.
    pub fn scalars(&self) -> Result<Vec<Expr>> {
        self.items()?
            .iter()
            .map(|item| item.scalar().cloned())
            .collect()
    }

    /// The entries of a flat list, or a lone number as one entry.
    pub fn scalar_or_scalars(&self) -> Result<Vec<Expr>> {
        self.scalars().or_else(|_| Ok(vec![self.scalar()?.clone()]))
    }

    /// The items of a list or a set, or the characters of a text.
    pub fn items_or_characters(&self) -> Result<Vec<Value>> {
        match self {
            Value::Text(text) => Ok(text
                .chars()
                .map(|character| character.to_string().into())
                .collect()),
            _ => Ok(self.items()?.to_vec()),
        }
    }

    /// A rational number, as data must be.
    pub fn rational(&self) -> Result<Number> {
        exact(self.scalar()?).as_number().cloned().ok_or_else(|| {
            self.expected("a rational number")
                .with_hint("round it first, as in round(x, 12)")
        })
    }

    /// A flat list of rational numbers.
    pub fn rationals(&self) -> Result<Vec<Number>> {
        self.items()?.iter().map(Value::rational).collect()
    }

    /// A flat list of integers.
    pub fn integers(&self) -> Result<Vec<rug::Integer>> {
        let whole = |item: &Expr| {
            item.as_number()
                .and_then(Number::to_integer)
                .ok_or_else(|| Value::from(item).expected("an integer"))
        };
        self.scalars()?.iter().map(whole).collect()
    }

    /// Whether this is a list of equally long rows of expressions.
    pub fn is_matrix(&self) -> bool {
        let Value::List(rows) = self else {
            return false;
        };
        let width = |row: &Value| match row {
            Value::List(cells) if cells.iter().all(|cell| matches!(cell, Value::Expr(_))) => {
                cells.len()
            }
            _ => 0,
        };
        rows.first()
            .map(width)
            .is_some_and(|first| first > 0 && rows.iter().all(|row| width(row) == first))
    }

    /// A list of rows, as a matrix.
    pub fn matrix(&self) -> Result<Matrix> {
        let rows = self
            .items()
            .and_then(|rows| rows.iter().map(Value::scalars).collect::<Result<Vec<_>>>());
        Matrix::new(rows.map_err(|_| self.expected("a matrix, as a list of rows"))?)
    }

    /// A flat list, or a matrix of one row or one column.
    pub fn vector(&self) -> Result<Vec<Expr>> {
        match (self.scalars(), self.matrix()) {
            (Ok(entries), _) => Ok(entries),
            (_, Ok(matrix)) if matrix.width() == 1 || matrix.height() == 1 => {
                Ok(matrix.rows().concat())
            }
            _ => Err(self.expected("a vector")),
        }
    }

    /// A condition, an expression that is to be zero, or a list of these, as one condition.
    pub fn conjunction(&self) -> Result<Expr> {
        match self {
            Value::Expr(expr) if expr.is_condition() => Ok(expr.clone()),
            Value::Expr(expr) => Ok(call(Func::Equal, [expr, &Expr::zero()])),
            _ => {
                let parts = self.items()?.iter().map(Value::conjunction);
                Ok(call(Func::And, parts.collect::<Result<Vec<_>>>()?))
            }
        }
    }

    /// An expression, or `left - right` of an equation.
    pub fn difference(&self) -> Result<Expr> {
        match self.condition().ok().and_then(Expr::as_call) {
            Some((Func::Equal, [left, right])) => Ok(left - right),
            _ => self.scalar().cloned(),
        }
    }

    /// A quantity in it that passes a test.
    fn find_quantity(&self, test: fn(&Quantity) -> bool) -> Option<&Quantity> {
        match self {
            Value::Quantity(quantity) => Some(&**quantity).filter(|quantity| test(quantity)),
            Value::List(items) | Value::Set(items) => {
                items.iter().find_map(|item| item.find_quantity(test))
            }
            Value::Solutions(solutions) => solutions.listed.find_quantity(test),
            Value::Report(report) => report.value.find_quantity(test),
            _ => None,
        }
    }

    /// The value, for an operation whose result would depend on the choice of a unit.
    pub fn without_units(&self) -> Result<&Self> {
        match self.find_quantity(|_| true) {
            Some(quantity) => Err(Error::bad_argument(format!(
                "expected a plain number, but got a quantity in {}",
                quantity.unit
            ))
            .with_hint("divide it by its unit first")),
            None => Ok(self),
        }
    }

    /// The value, for an operation whose result would depend on where a scale has its zero.
    pub fn without_readings(&self) -> Result<&Self> {
        match self.find_quantity(Quantity::is_point) {
            Some(reading) => Err(Error::new(
                axiom_core::Code::Ambiguous,
                format!(
                    "the scale of {} has an arbitrary zero, on which this would depend",
                    reading.unit
                ),
            )
            .with_hint("convert it first, as in (-10 dBm to mW) or (-10 degC to K)")),
            None => Ok(self),
        }
    }

    /// Applies `change` to every expression inside, keeping the shape. A report keeps only its
    /// value.
    pub fn try_map(&self, change: &mut impl FnMut(&Expr) -> Result<Expr>) -> Result<Value> {
        let mut all = |items: &[Value]| {
            items
                .iter()
                .map(|item| item.try_map(change))
                .collect::<Result<Items>>()
        };
        Ok(match self {
            Value::List(items) => Value::List(all(items)?),
            Value::Set(items) => Value::Set(all(items)?),
            Value::Expr(expr) => Value::Expr(change(expr)?),
            Value::Quantity(quantity) => Value::Quantity(Arc::new(Quantity {
                amount: change(&quantity.amount)?,
                unit: quantity.unit.clone(),
            })),
            Value::Solutions(solutions) => Value::Solutions(Arc::new(Solutions {
                listed: solutions.listed.try_map(change)?,
                ..Solutions::clone(solutions)
            })),
            Value::Report(report) => report.value.try_map(change)?,
            Value::Text(_) | Value::Function(_) => self.clone(),
        })
    }

    /// Visits every expression inside.
    pub fn for_each_expr<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        axiom_core::budget::charge(1);
        match self {
            Value::Expr(expr) => visit(expr),
            Value::List(items) | Value::Set(items) => {
                items.iter().for_each(|item| item.for_each_expr(visit))
            }
            Value::Quantity(quantity) => visit(&quantity.amount),
            Value::Solutions(solutions) => solutions.listed.for_each_expr(visit),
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
    i32: |whole| Value::Expr(i64::from(whole).into());
    usize: |count| Value::Expr((count as i64).into());
    Matrix: |matrix| matrix.rows().to_vec().into();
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
