//! The functions that find a cell in an array. Unlike the rows of the table, they take texts too.

use std::cmp::Ordering;

use axiom_core::{Error, Result};
use axiom_eval::{Evaluator, Value, operators};
use axiom_grammar::Comparison;

use crate::arrays::{each_cell, rows};
use crate::calls::{integer, wrong_count};
use crate::cells;

/// The functions that [`apply`] knows.
pub const NAMES: [&str; 5] = ["INDEX", "MATCH", "VLOOKUP", "HLOOKUP", "XLOOKUP"];

/// The value of one of [`NAMES`].
pub fn apply(evaluator: &mut Evaluator, name: &str, arguments: &[Value]) -> Result<Value> {
    match (name, arguments) {
        ("INDEX", [array, place]) => {
            let cells = line(array)?;
            each_cell(std::slice::from_ref(place), &mut |place| {
                nth(&cells, integer(evaluator, &place[0])?).cloned()
            })
        }
        ("INDEX", [array, place @ ..]) if place.len() == 2 => {
            let rows = rows(array)?;
            each_cell(place, &mut |place| {
                let row = nth(&rows, integer(evaluator, &place[0])?)?;
                nth(row, integer(evaluator, &place[1])?).cloned()
            })
        }
        ("MATCH", [key, keys, kind @ ..]) if kind.len() < 2 => {
            let order = match kind {
                [kind] => operators::order(&cells::number(kind)?, &0.into())?,
                _ => Ordering::Greater,
            };
            Ok((position(key, &line(keys)?, order)? as i64 + 1).into())
        }

        ("VLOOKUP" | "HLOOKUP", [key, array, place, is_sorted @ ..]) if is_sorted.len() < 2 => {
            let order = match is_sorted {
                [is_sorted] if !cells::truth(is_sorted)? => Ordering::Equal,
                _ => Ordering::Greater,
            };
            let rows = rows(array)?;
            let lines: Vec<Vec<Value>> = match name {
                "HLOOKUP" => rows.iter().map(|row| row.to_vec()).collect(),
                _ => (0..rows[0].len())
                    .map(|at| rows.iter().map(|row| row[at].clone()).collect())
                    .collect(),
            };
            let found = position(key, &lines[0], order)?;
            Ok(nth(&lines, integer(evaluator, place)?)?[found].clone())
        }
        ("XLOOKUP", [key, keys, results]) => {
            if rows(keys)?.len() != rows(results)?.len()
                || line(keys)?.len() != line(results)?.len()
            {
                return Err(Error::bad_argument("XLOOKUP needs two arrays of one shape"));
            }
            match first_equal(key, &line(keys)?)? {
                Some(found) => Ok(line(results)?[found].clone()),
                None => Err(no_match()),
            }
        }
        _ => Err(wrong_count(name, arguments.len())),
    }
}

/// The cells of an array that is one row or one column.
fn line(array: &Value) -> Result<Vec<Value>> {
    let rows = rows(array)?;
    if rows.len() > 1 && rows[0].len() > 1 {
        return Err(array.expected("one row or one column"));
    }
    Ok(rows.concat())
}

fn nth<T>(items: &[T], place: i64) -> Result<&T> {
    if place == 0 {
        return Err(Error::unsolved(
            "the index 0, for a whole row or column, is not supported",
        ));
    }
    let found = usize::try_from(place)
        .ok()
        .and_then(|place| items.get(place - 1));
    found.ok_or_else(|| Error::undefined(format!("the array has no place {place}")))
}

fn no_match() -> Error {
    Error::undefined("no cell matches the value that is looked up")
}

fn first_equal(key: &Value, keys: &[Value]) -> Result<Option<usize>> {
    if matches!(key, Value::List(_)) {
        return Err(key.expected("one value to look up"));
    }
    for (at, cell) in keys.iter().enumerate() {
        if cells::truth(&cells::compare(key, Comparison::Equal, cell)?)? {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

/// Where `key` first is, if `order` is `Equal`. Otherwise the last cell that it is equal to or has
/// that order to.
fn position(key: &Value, keys: &[Value], order: Ordering) -> Result<usize> {
    if order.is_eq() {
        if matches!(key, Value::Text(text) if text.contains(['*', '?', '~'])) {
            return Err(Error::unsolved("wildcards are not supported"));
        }
        return first_equal(key, keys)?.ok_or_else(no_match);
    }

    // A spreadsheet bisects, so among other cells its answer depends on how it does that.
    let mut is_sorted = keys.iter().chain([key]).all(|cell| cell.scalar().is_ok());
    for pair in keys.windows(2) {
        is_sorted = is_sorted && operators::order(&pair[1], &pair[0])? == order;
    }
    if !is_sorted {
        let message = "an approximate match is supported only among distinct numbers in order";
        return Err(Error::unsolved(message).with_hint("for an exact match, end the call with 0"));
    }

    let mut found = None;
    for (at, cell) in keys.iter().enumerate() {
        if operators::order(key, cell)? != order.reverse() {
            found = Some(at);
        }
    }
    found.ok_or_else(no_match)
}
