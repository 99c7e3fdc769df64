//! Operators on values of every kind.

use axiom_algebra::{checked_call, checked_power, is_zero};
use axiom_core::{Error, Expr, Func, Result, add, mul};
use axiom_grammar::Comparison;

use super::Evaluator;
use crate::value::Value;

fn all_scalars(values: &[Value]) -> Option<impl Iterator<Item = Expr>> {
    let is_scalar = |value: &Value| matches!(value, Value::Expr(expr) if !expr.is_condition());
    values.iter().all(is_scalar).then(|| values.iter().filter_map(|value| value.scalar().ok().cloned()))
}

fn pairs<'a>(left: &'a [Value], right: &'a [Value]) -> Result<impl Iterator<Item = (&'a Value, &'a Value)>> {
    if left.len() != right.len() {
        return Err(Error::bad_argument(format!("the lists differ in length: {} and {}", left.len(), right.len())));
    }
    Ok(left.iter().zip(right))
}

pub fn sum(terms: Vec<Value>) -> Result<Value> {
    if let Some(scalars) = all_scalars(&terms) {
        return Ok(add(scalars).defined()?.into());
    }
    terms[1..].iter().try_fold(terms[0].clone(), |left, right| match (&left, right) {
        (Value::List(left), Value::List(right)) => {
            Ok(pairs(left, right)?.map(|(a, b)| sum(vec![a.clone(), b.clone()])).collect::<Result<Vec<_>>>()?.into())
        }
        _ if let (Ok(a), Ok(b)) = (left.scalar(), right.scalar()) => Ok((a + b).defined()?.into()),
        _ => Err(Error::bad_argument(format!("cannot add {} and {}", left.describe(), right.describe()))),
    })
}

pub fn product(factors: Vec<Value>) -> Result<Value> {
    if let Some(scalars) = all_scalars(&factors) {
        return Ok(mul(scalars).defined()?.into());
    }
    factors[1..].iter().try_fold(factors[0].clone(), |left, right| match (&left, right) {
        (Value::List(items), scale @ Value::Expr(_)) | (scale @ Value::Expr(_), Value::List(items)) => {
            Ok(items.iter().map(|item| product(vec![scale.clone(), item.clone()])).collect::<Result<Vec<_>>>()?.into())
        }
        _ if let (Ok(a), Ok(b)) = (left.scalar(), right.scalar()) => Ok((a * b).defined()?.into()),
        _ => Err(Error::bad_argument(format!("cannot multiply {} by {}", left.describe(), right.describe()))),
    })
}

/// The condition `left comparison right`. Lists are equal when their items are.
pub fn relation(left: &Value, comparison: Comparison, right: &Value) -> Result<Expr> {
    match (left, comparison, right) {
        (_, Comparison::About, _) => Err(Error::bad_argument("`≈` makes a claim").with_hint("give it to verify")),
        (Value::List(_), Comparison::NotEqual, Value::List(_)) => {
            Ok(axiom_core::not(&relation(left, Comparison::Equal, right)?))
        }
        (Value::List(a), Comparison::Equal, Value::List(b)) if a.len() != b.len() => Ok(false.into()),
        (Value::List(a), Comparison::Equal, Value::List(b)) => {
            checked_call(Func::And, &pairs(a, b)?.map(|(a, b)| relation(a, comparison, b)).collect::<Result<Vec<_>>>()?)
        }
        (Value::Expr(a), Comparison::Equal, Value::Expr(b)) if a.as_bool().and(b.as_bool()).is_some() => {
            Ok((a == b).into())
        }
        _ => {
            let relation = Expr::compare(left.scalar()?, comparison, right.scalar()?);
            let (function, sides) = relation.as_call().expect("defined values give a relation");
            checked_call(function, sides)
        }
    }
}

/// Drops repeats, keeping the first of each.
pub fn distinct(values: Vec<Value>) -> Result<Vec<Value>> {
    let mut kept: Vec<Value> = Vec::new();
    'candidates: for value in values {
        for other in &kept {
            if are_equal(other, &value)? {
                continue 'candidates;
            }
        }
        kept.push(value);
    }
    Ok(kept)
}

fn are_equal(left: &Value, right: &Value) -> Result<bool> {
    match (left, right) {
        (Value::Expr(a), Value::Expr(b)) if a == b || a.is_condition() || b.is_condition() => Ok(a == b),
        (Value::Expr(a), Value::Expr(b)) => {
            is_zero(&(a - b)).ok_or_else(|| Error::unsolved(format!("could not decide whether {a} equals {b}")))
        }
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            pairs(a, b)?.try_fold(true, |same, (a, b)| Ok(same && are_equal(a, b)?))
        }
        (Value::Text(a), Value::Text(b)) => Ok(a == b),
        _ => Ok(false),
    }
}

impl Evaluator<'_> {
    pub fn power(&mut self, base: &Value, exponent: &Value) -> Result<Value> {
        Ok(self.scalar_power(base.scalar()?, exponent.scalar()?)?.into())
    }

    pub fn scalar_power(&mut self, base: &Expr, exponent: &Expr) -> Result<Expr> {
        self.domain.add_power(base, exponent);
        checked_power(base, exponent)
    }

    pub fn apply(&mut self, function: Func, arguments: &[Expr]) -> Result<Expr> {
        self.domain.add_call(function, arguments);
        checked_call(function, arguments)
    }
}
