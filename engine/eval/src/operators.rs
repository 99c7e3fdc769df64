//! Operators on values of every kind.

use std::cmp::Ordering;

use axiom_algebra::{Matrix, checked_call, checked_power, dot, is_zero};
use axiom_applied::dates::{self, Date};
use axiom_core::{Condition, Error, Expr, Func, Result, add, mul, notes};
use axiom_grammar::Comparison;
use rustc_hash::FxHashSet;

use crate::Evaluator;
use crate::value::Value;

fn all_scalars(values: &[Value]) -> Option<impl Iterator<Item = Expr>> {
    let is_scalar = |value: &Value| matches!(value, Value::Expr(expr) if !expr.is_condition());
    values.iter().all(is_scalar).then(|| {
        values
            .iter()
            .filter_map(|value| value.scalar().ok().cloned())
    })
}

fn pairs<'a>(
    left: &'a [Value],
    right: &'a [Value],
) -> Result<impl Iterator<Item = (&'a Value, &'a Value)>> {
    if left.len() != right.len() {
        return Err(Error::bad_argument(format!(
            "the lists differ in length: {} and {}",
            left.len(),
            right.len()
        )));
    }
    Ok(left.iter().zip(right))
}

/// The sum of one or more numbers, quantities, texts or equally long lists.
pub fn sum(terms: Vec<Value>) -> Result<Value> {
    if let Some(scalars) = all_scalars(&terms) {
        return Ok(add(scalars).defined()?.into());
    }
    terms[1..]
        .iter()
        .try_fold(terms[0].clone(), |left, right| match (&left, right) {
            (Value::List(left), Value::List(right)) => Ok(pairs(left, right)?
                .map(|(a, b)| sum(vec![a.clone(), b.clone()]))
                .collect::<Result<Vec<_>>>()?
                .into()),
            (Value::Text(a), Value::Text(b)) => {
                axiom_core::budget::reserve_bits(8.0 * (a.len() + b.len()) as f64);
                Ok(format!("{a}{b}").into())
            }
            _ if let (Ok(a), Ok(b)) = (left.scalar(), right.scalar()) => {
                Ok((a + b).defined()?.into())
            }
            _ if let (Ok(a), Ok(b)) = (left.quantity(), right.quantity()) => {
                Ok(a.add(&b, 1)?.into())
            }
            _ => Err(Error::bad_argument(format!(
                "cannot add {} and {}",
                left.describe(),
                right.describe()
            ))),
        })
}

/// A date moved by a span of time, or the days since another date. A date is its ISO text.
pub(crate) fn date_sum(date: Date, sign: i64, other: Value) -> Result<Value> {
    match &other {
        Value::Text(text)
            if sign < 0
                && let Some(start) = dates::parse(text) =>
        {
            Ok(dates::days_between(start, date).into())
        }
        Value::Text(_) if sign > 0 => sum(vec![date.to_string().into(), other]),
        Value::Quantity(_) => {
            let span = other.try_map(&mut |amount| Ok(amount * sign))?.quantity()?;
            Ok(dates::shifted(date, &span)?.to_string().into())
        }
        _ => Err(other.expected("a span of time, such as 30 days")),
    }
}

/// The product of one or more values. Two lists multiply as matrices or vectors.
pub fn product(factors: Vec<Value>) -> Result<Value> {
    if let [Value::Expr(a), Value::Expr(b)] = &factors[..]
        && a.as_number().and(b.as_number()).is_some()
    {
        return Ok((a * b).into());
    }
    if let Some(scalars) = all_scalars(&factors) {
        return Ok(axiom_discrete::huge_factorials::cancel(mul(scalars))
            .defined()?
            .into());
    }
    factors[1..]
        .iter()
        .try_fold(factors[0].clone(), |left, right| match (&left, right) {
            (Value::List(items), scale @ (Value::Expr(_) | Value::Quantity(_)))
            | (scale @ (Value::Expr(_) | Value::Quantity(_)), Value::List(items)) => Ok(items
                .iter()
                .map(|item| product(vec![scale.clone(), item.clone()]))
                .collect::<Result<Vec<_>>>()?
                .into()),
            (Value::List(_), Value::List(_)) => matrix_product(&left, right),
            _ if let (Ok(a), Ok(b)) = (left.scalar(), right.scalar()) => {
                Ok((a * b).defined()?.into())
            }
            _ if let (Ok(a), Ok(b)) = (left.quantity(), right.quantity()) => {
                Ok(a.multiply(&b)?.into())
            }
            _ => Err(Error::bad_argument(format!(
                "cannot multiply {} by {}",
                left.describe(),
                right.describe()
            ))),
        })
}

/// The product of two matrices, of a matrix and a vector in either order, or of two vectors.
pub fn matrix_product(left: &Value, right: &Value) -> Result<Value> {
    let row = |entries: Vec<Expr>| Matrix::new(vec![entries]);
    Ok(match (left.scalars(), right.scalars()) {
        (Ok(a), Ok(b)) if a.len() == b.len() => dot(&a, &b).into(),
        (Ok(a), Ok(b)) => {
            return Err(Error::bad_argument(format!(
                "the vectors differ in length: {} and {}",
                a.len(),
                b.len()
            )));
        }
        (Ok(a), _) => row(a)?.times(&right.matrix()?)?.rows().concat().into(),
        (_, Ok(b)) => left
            .matrix()?
            .times(&row(b)?.transpose())?
            .rows()
            .concat()
            .into(),
        _ => left.matrix()?.times(&right.matrix()?)?.into(),
    })
}

/// `-5 degC` is a reading below zero, so a quantity only changes its amount.
pub fn negate(value: Value) -> Result<Value> {
    if matches!(value, Value::Quantity(_)) {
        value.try_map(&mut |amount| Ok(-amount))
    } else if let Value::Expr(expr) = &value
        && let Some(number) = expr.as_number()
    {
        Ok((-number).into())
    } else {
        product(vec![Value::from(-1), value])
    }
}

/// Two numbers, or two quantities in base units.
pub fn comparable(left: &Value, right: &Value) -> Result<(Expr, Expr)> {
    match (left, right) {
        (Value::Expr(_), Value::Expr(_)) => Ok((left.scalar()?.clone(), right.scalar()?.clone())),
        _ => left.quantity()?.comparable(&right.quantity()?),
    }
}

/// The order of numbers, quantities and texts, and of lists by their first difference.
pub fn order(left: &Value, right: &Value) -> Result<Ordering> {
    axiom_core::budget::charge(1);
    match (left, right) {
        (Value::Text(a), Value::Text(b)) => Ok(a.cmp(b)),
        (Value::List(a), Value::List(b)) => {
            let mut links = a.iter().zip(b.iter()).map(|(a, b)| order(a, b));
            links
                .find(|link| *link != Ok(Ordering::Equal))
                .unwrap_or(Ok(a.len().cmp(&b.len())))
        }
        _ => {
            let (a, b) = comparable(left, right)?;
            axiom_algebra::compare(&a, &b)
                .ok_or_else(|| Error::unsolved(format!("could not put {a} and {b} in order")))
        }
    }
}

/// The condition `left comparison right`. Lists are equal when their items are.
pub fn relation(left: &Value, comparison: Comparison, right: &Value) -> Result<Expr> {
    match (left, comparison, right) {
        (_, Comparison::About, _) => {
            Err(Error::bad_argument("`≈` makes a claim").with_hint("give it to verify"))
        }
        (Value::List(_) | Value::Set(_) | Value::Text(_), Comparison::NotEqual, _) => {
            Ok(axiom_core::not(&relation(left, Comparison::Equal, right)?))
        }
        (Value::List(a), Comparison::Equal, Value::List(b)) if a.len() != b.len() => {
            Ok(false.into())
        }
        (Value::List(a), Comparison::Equal, Value::List(b)) => checked_call(
            Func::And,
            &pairs(a, b)?
                .map(|(a, b)| relation(a, comparison, b))
                .collect::<Result<Vec<_>>>()?,
        ),
        (Value::Expr(a), Comparison::Equal, Value::Expr(b))
            if a.as_bool().and(b.as_bool()).is_some() =>
        {
            Ok((a == b).into())
        }
        (Value::Text(a), Comparison::Equal, Value::Text(b)) => Ok((a == b).into()),
        (Value::Set(a), Comparison::Equal, Value::Set(b)) => Ok(are_equal_sets(a, b)?.into()),
        _ => scalar_relation(left, comparison, right),
    }
}

fn scalar_relation(left: &Value, comparison: Comparison, right: &Value) -> Result<Expr> {
    let (left, right) = comparable(left, right)?;
    let has_no_direction = |side: &&Expr| {
        side.is_infinite() && !side.is_constant() && axiom_algebra::sign(side).is_none()
    };
    if left != right
        && let Some(side) = [&left, &right].into_iter().find(has_no_direction)
    {
        return Err(Error::unsolved(format!(
            "{side} cannot be compared, because its sign is not known"
        )));
    }

    let relation = Expr::compare(&left, comparison, &right).defined()?;
    let (function, sides) = relation.as_call().expect("defined values give a relation");
    checked_call(function, sides)
}

/// Drops repeats, keeping the first of each.
pub fn distinct(values: Vec<Value>) -> Result<Vec<Value>> {
    let (mut kept, mut seen): (Vec<Value>, _) = Default::default();
    let mut all_rational = true;
    'candidates: for value in values {
        let mut key = Vec::new();
        let is_rational = spell(&value, &mut key);
        all_rational &= is_rational;
        if is_rational && !FxHashSet::insert(&mut seen, key) {
            continue;
        }
        for other in kept.iter().take_while(|_| !all_rational) {
            if are_equal(other, &value)? {
                continue 'candidates;
            }
        }
        kept.push(value);
    }
    Ok(kept)
}

/// Writes out a value made of rationals and texts, which are equal only if they are spelled alike.
fn spell(value: &Value, key: &mut Vec<Expr>) -> bool {
    axiom_core::budget::charge(1);
    match value {
        Value::Expr(expr) if expr.as_number().is_some() => key.push(expr.clone()),
        Value::Text(text) => key.push(Expr::symbol(text)),
        Value::List(items) => {
            key.extend([Expr::pi(), Expr::int(items.len() as i64)]);
            return items.iter().all(|item| spell(item, key));
        }
        _ => return false,
    }
    true
}

/// Whether two values are the same. It fails if that cannot be decided.
pub fn are_equal(left: &Value, right: &Value) -> Result<bool> {
    match (left, right) {
        (Value::Expr(a), Value::Expr(b)) if a == b || a.is_condition() || b.is_condition() => {
            Ok(a == b)
        }
        (Value::Expr(a), Value::Expr(b)) => are_equal_scalars(a, b),
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            pairs(a, b)?.try_fold(true, |same, (a, b)| Ok(same && are_equal(a, b)?))
        }
        (Value::Text(a), Value::Text(b)) => Ok(a == b),
        (Value::Set(a), Value::Set(b)) => are_equal_sets(a, b),
        (Value::Quantity(_), Value::Quantity(_)) => match comparable(left, right) {
            Ok((a, b)) => are_equal_scalars(&a, &b),
            Err(_) => Ok(false),
        },
        (Value::Solutions(solutions), _) | (_, Value::Solutions(solutions)) => {
            Err(solutions.not_listable())
        }
        _ => Ok(false),
    }
}

/// Formulas that differ are taken to differ at the values of their variables too.
fn are_equal_scalars(a: &Expr, b: &Expr) -> Result<bool> {
    let difference = a - b;
    let is_equal = is_zero(&difference)
        .ok_or_else(|| Error::unsolved(format!("could not decide whether {a} equals {b}")))?;
    if !is_equal && !difference.is_constant() && !difference.is_nonzero() {
        notes::condition(Condition::Tacit(difference.nonzero()));
    }
    Ok(is_equal)
}

fn are_equal_sets(a: &[Value], b: &[Value]) -> Result<bool> {
    let (a, b) = (distinct(a.to_vec())?, distinct(b.to_vec())?);
    let size = a.len();
    Ok(size == b.len() && distinct([a, b].concat())?.len() == size)
}

impl Evaluator<'_> {
    /// A power of a number, a quantity or a matrix, or of each entry of a vector.
    pub fn power(&mut self, base: &Value, exponent: &Value) -> Result<Value> {
        if exponent.is_matrix() && base.scalar() == Ok(&Expr::e()) {
            return Ok(self.keeping(|| exponent.matrix()?.exponential())?.into());
        }
        let exponent = exponent.scalar()?;
        match base {
            Value::List(_) if base.scalars().is_ok() => {
                base.try_map(&mut |entry| self.scalar_power(entry, exponent))
            }
            Value::List(_) => Ok(self.keeping(|| base.matrix()?.pow(exponent))?.into()),
            Value::Quantity(quantity) => Ok(quantity.power(exponent)?.into()),
            _ => Ok(self.scalar_power(base.scalar()?, exponent)?.into()),
        }
    }

    /// A power of a number or a formula, with its domain noted.
    pub fn scalar_power(&mut self, base: &Expr, exponent: &Expr) -> Result<Expr> {
        if let Some(power) = axiom_applied::finance::long_power(base, exponent) {
            return Ok(power);
        }
        self.domain.add_power(base, exponent);
        checked_power(base, exponent)
    }

    /// A function of the table, with its domain noted.
    pub fn apply(&mut self, function: Func, arguments: &[Expr]) -> Result<Expr> {
        self.domain.add_call(function, arguments);
        checked_call(function, arguments)
    }
}

/// A stable sort of positions by their keys. The standard one cannot pass on a comparison that
/// fails.
pub fn sorted_positions(keys: &[Value], is_reversed: bool) -> Result<Vec<usize>> {
    merge_sort((0..keys.len()).collect(), &|a, b| {
        if is_reversed {
            order(&keys[b], &keys[a])
        } else {
            order(&keys[a], &keys[b])
        }
    })
}

fn merge_sort(
    mut left: Vec<usize>,
    order: &dyn Fn(usize, usize) -> Result<Ordering>,
) -> Result<Vec<usize>> {
    if left.len() < 2 {
        return Ok(left);
    }
    let right = left.split_off(left.len() / 2);
    let mut right = merge_sort(right, order)?.into_iter().peekable();

    let mut merged = Vec::new();
    for item in merge_sort(left, order)? {
        while let Some(&other) = right.peek()
            && order(other, item)?.is_lt()
        {
            merged.extend(right.next());
        }
        merged.push(item);
    }
    merged.extend(right);
    Ok(merged)
}
