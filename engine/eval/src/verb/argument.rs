//! The types that a parameter may have, and how an argument is read as each.

use axiom_algebra::{Matrix, exact};
use axiom_applied::units::Unit;
use axiom_core::{Error, Expr, Number, Result, expand};
use axiom_grammar::{Node, Syntax};
use rug::Integer;

use super::{Call, Given};
use crate::{Evaluator, Value};

/// Whether an argument names variables that the verb binds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Nothing,
    One,
    Several,
}

/// A type that one argument can be read as.
pub trait Argument<'a>: Sized {
    /// The keywords of a parameter of this type that lists none.
    const KEYWORDS: &'static [&'static str] = &[];
    /// Whether the verb gets the syntax tree.
    const IS_SYNTAX: bool = false;
    /// The variables that it names. They are declared before the earlier arguments are read.
    const BINDS: Binding = Binding::Nothing;

    /// Whether an argument looks like this type, without evaluating it. This chooses among forms.
    fn fits(_evaluator: &Evaluator, _node: &Node) -> bool {
        true
    }

    /// Evaluates the argument, or says why it is not of this type.
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self>;
}

/// Unevaluated, for a verb that binds a variable or decides what is evaluated.
impl<'a> Argument<'a> for &'a Node {
    const IS_SYNTAX: bool = true;

    fn read(_: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Ok(given.node)
    }
}

impl<'a> Argument<'a> for Value {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        call.evaluator.value(given.node)
    }
}

/// A number or a formula.
impl<'a> Argument<'a> for Expr {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        call.evaluator.scalar(given.node)
    }
}

impl<'a> Argument<'a> for Number {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let value = Expr::read(call, given)?;
        call.rational(given.position, &value)
    }
}

impl<'a> Argument<'a> for Integer {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let value = Expr::read(call, given)?;
        call.integer(given.position, &value)
    }
}

/// A condition that must be decided.
impl<'a> Argument<'a> for bool {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        call.evaluator.truth(given.node)
    }
}

/// The items of a list, a set, a text or a lazy list.
impl<'a> Argument<'a> for Vec<Value> {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        call.evaluator.collect(given.node)
    }
}

impl<'a> Argument<'a> for Vec<Expr> {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Value::read(call, given)?.scalars()
    }
}

impl<'a> Argument<'a> for Vec<Number> {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Value::read(call, given)?.rationals()
    }
}

impl<'a> Argument<'a> for Vec<Integer> {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Value::read(call, given)?.integers()
    }
}

impl<'a> Argument<'a> for Matrix {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let value = Value::read(call, given)?;
        call.matrix(&value)
    }
}

impl<'a> Argument<'a> for Unit {
    fn read(_: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        match &given.node.syntax {
            Syntax::Text(text) => Unit::parse(text),
            _ => Unit::parse(&given.node.to_string()),
        }
    }
}

/// An integer from 0 to `LIMIT`.
pub struct Natural<const LIMIT: u64>(pub u64);

impl<'a, const LIMIT: u64> Argument<'a> for Natural<LIMIT> {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let whole = Integer::read(call, given)?;
        call.natural(given.position, &whole, LIMIT).map(Self)
    }
}

/// A condition that may be open. As in Python, a number is true unless it is zero.
pub struct Condition(pub Expr);

impl<'a> Argument<'a> for Condition {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        call.evaluator.condition(given.node).map(Self)
    }
}

/// A variable that the verb binds.
pub struct Variable(pub Expr);

impl<'a> Argument<'a> for Variable {
    const BINDS: Binding = Binding::One;

    fn fits(_: &Evaluator, node: &Node) -> bool {
        node.name().is_some()
    }

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        call.declare(given.node).map(Self)
    }
}

/// A variable or a list of variables that the verb binds.
pub struct Variables(pub Vec<Expr>);

impl<'a> Argument<'a> for Variables {
    const BINDS: Binding = Binding::Several;

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        call.declare_all(given.node).map(Self)
    }
}

/// A value in which a call such as `f(x)` may be an unknown function.
pub struct WithUnknowns(pub Value);

impl<'a> Argument<'a> for WithUnknowns {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        call.evaluator.allows_unknown_functions = true;
        Value::read(call, given).map(Self)
    }
}

/// The word of an option, quoted or not: in lower case, and with `_` for `-`.
pub struct Word(pub String);

impl Word {
    /// The word that a node spells.
    pub fn of(node: &Node) -> Self {
        Self(match &node.syntax {
            Syntax::Text(word) => word.to_lowercase().replace(['-', '.', ' '], "_"),
            _ => node.to_string().to_lowercase().replace(" - ", "_"),
        })
    }
}

impl<'a> Argument<'a> for Word {
    fn read(_: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Ok(Self::of(given.node))
    }
}

impl Call<'_, '_> {
    /// The argument at `position` as a rational number.
    pub fn rational(&self, position: usize, value: &Expr) -> Result<Number> {
        let value = exact(value);
        let number = value
            .as_number()
            .cloned()
            .or_else(|| expand(&value).as_number().cloned());
        number.ok_or_else(|| self.wrong(position, "a rational number"))
    }

    /// The argument at `position` as an integer.
    pub fn integer(&self, position: usize, value: &Expr) -> Result<Integer> {
        self.rational(position, value)?
            .to_integer()
            .ok_or_else(|| self.wrong(position, "an integer"))
    }

    /// The argument at `position` as an integer from 0 to `limit`.
    pub fn natural(&self, position: usize, whole: &Integer, limit: u64) -> Result<u64> {
        if *whole < 0 {
            return Err(self.wrong(position, "an integer that is not negative"));
        }
        whole
            .to_u64()
            .filter(|&count| count <= limit)
            .ok_or_else(|| {
                Error::limit(format!(
                    "argument {} of {} is past the limit of {limit}",
                    position + 1,
                    self.verb_name()
                ))
            })
    }

    /// A value as a matrix of exact entries, within the request's limit on a side.
    pub fn matrix(&self, value: &Value) -> Result<Matrix> {
        let matrix = value.matrix()?;
        let (side, limit) = (
            matrix.height().max(matrix.width()),
            self.options().limits.matrix_side,
        );
        if side > limit {
            return Err(Error::limit(format!(
                "the matrix has a side of {side}; the limit is {limit}"
            )));
        }
        Ok(matrix.map(exact))
    }
}
