//! What a cell holds: a number, a text or a truth value, and how one stands for another.

use std::cmp::Ordering;

use axiom_core::{Error, Expr, Number, Result};
use axiom_eval::{Evaluator, Value, operators, truth_of};
use axiom_grammar::Comparison;

use crate::dates;

/// The truth value that a cell holds, if it is not a number or a text.
pub fn logical(cell: &Value) -> Option<bool> {
    cell.condition().ok()?.as_bool()
}

/// A cell as an operand of arithmetic: `TRUE` is 1, and a text may spell a number or a date.
pub fn number(cell: &Value) -> Result<Value> {
    let Value::Text(text) = cell else {
        return Ok(logical(cell).map_or_else(|| cell.clone(), |truth| i64::from(truth).into()));
    };
    if let Some(literal) = axiom_grammar::decimal(text.trim()) {
        return Ok(Number::from(&literal).into());
    }
    if let Some(date) = dates::parse(text) {
        return Ok(dates::serial(date)?.into());
    }

    let message = format!("the text \"{text}\" is not read as a number");
    // What other forms mean, such as 1/2/2030, depends on the country.
    if text.contains(|character: char| character.is_ascii_digit()) {
        return Err(Error::unsolved(message).with_hint("write a date as \"2030-02-01\""));
    }
    Err(Error::undefined(message))
}

/// A cell as a condition.
pub fn truth(cell: &Value) -> Result<bool> {
    match cell {
        Value::Text(_) | Value::List(_) => Err(cell.expected("a condition")),
        _ => truth_of(cell),
    }
}

/// Numbers come before texts, and texts before truth values. Letter case is ignored.
pub fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    let rank = |cell: &Value| match (cell, logical(cell)) {
        (Value::Text(_), _) => 1,
        (_, Some(truth)) => 2 + i64::from(truth),
        _ => 0,
    };
    let ranks = match (left, right) {
        (Value::Text(left), Value::Text(right)) => {
            if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
                return Err(Error::unsolved("the order of texts depends on the country"));
            }
            [0, i64::from(left.to_lowercase() != right.to_lowercase())]
        }
        _ => [rank(left), rank(right)],
    };

    let relation = if ranks == [0, 0] && !matches!(left, Value::Text(_)) {
        operators::relation(left, comparison, right)
    } else {
        operators::relation(&ranks[0].into(), comparison, &ranks[1].into())
    };
    Ok(relation?.into())
}

/// A real power.
pub fn power(evaluator: &mut Evaluator, base: &Value, exponent: &Value) -> Result<Value> {
    let (base, exponent) = (number(base)?, number(exponent)?);
    if let (Ok(x), Ok(y)) = (base.scalar(), exponent.scalar())
        && x.is_constant()
        && y.is_constant()
    {
        require_real_power(x, y)?;
    }
    evaluator.power(&base, &exponent)
}

fn require_real_power(base: &Expr, exponent: &Expr) -> Result<()> {
    let order = |value: &Expr| operators::order(&value.into(), &0.into());
    match order(base)? {
        Ordering::Equal if order(exponent)?.is_eq() => Err(Error::undefined("0^0 has no value")),
        Ordering::Less => match axiom_algebra::exact(exponent).as_number() {
            Some(whole) if whole.is_integer() => Ok(()),
            Some(fraction) if fraction.denominator().is_even() => Err(Error::undefined(
                "an even root of a negative number is not real",
            )),
            _ => Err(
                Error::unsolved("spreadsheets differ on this power of a negative number")
                    .with_hint("for a real root, leave out the `=` and write root(x, n)"),
            ),
        },
        _ => Ok(()),
    }
}
