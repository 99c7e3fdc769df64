//! Statements inside a body: assignments, loops and conditions.

use std::sync::Arc;

use axiom_algebra::{Domain, decide};
use axiom_core::{Error, Result};
use axiom_grammar::{Node, Syntax};

use super::scope::parameter_names;
use super::{Evaluator, machine};
use crate::value::Value;

/// Why the statements of a body stopped early.
pub enum Signal {
    Break,
    Continue,
    Return(Value),
}

/// Inside a body, `=` always assigns.
pub fn assignment(statement: &Node) -> Option<(&Node, &Node)> {
    match &statement.syntax {
        Syntax::Define(target, value) => Some((target, value)),
        _ => statement
            .as_equation()
            .filter(|(target, _)| matches!(target.syntax, Syntax::Name(_) | Syntax::Index(..))),
    }
}

pub fn is_control(name: &str) -> bool {
    matches!(
        name,
        "for" | "while" | "if" | "return" | "break" | "continue"
    )
}

/// One name takes the whole value, and several take its items.
pub fn unpack(names: &[String], value: Value) -> Result<Vec<(&str, Value)>> {
    match names {
        [name] => Ok(vec![(name, value)]),
        _ if value.items()?.len() == names.len() => Ok(names
            .iter()
            .map(String::as_str)
            .zip(value.items()?.iter().cloned())
            .collect()),
        _ => Err(Error::bad_argument(format!(
            "expected {} values, but got {}",
            names.len(),
            value.items()?.len()
        ))),
    }
}

/// The position of an index, which counts from 0, or from the end if it is negative.
pub fn position(index: &Value, length: usize) -> Result<usize> {
    let place = index.scalar()?.as_i64().map(|place| {
        if place < 0 {
            place + length as i64
        } else {
            place
        }
    });
    let place = place
        .and_then(|place| usize::try_from(place).ok())
        .filter(|place| *place < length);
    place.ok_or_else(|| {
        Error::bad_argument(format!(
            "the index must be an integer from 0 to {}",
            length as i64 - 1
        ))
    })
}

fn put(list: &mut Value, indices: &[Value], item: Value) -> Result<()> {
    match (indices.split_first(), list) {
        (None, place) => *place = item,
        (Some((index, rest)), Value::List(items)) => {
            let place = position(index, items.len())?;
            axiom_core::budget::charge(if Arc::get_mut(items).is_some() {
                1
            } else {
                items.len() as u64 / 8
            });
            put(&mut Arc::make_mut(items)[place], rest, item)?;
        }
        (_, other) => return Err(other.expected("a list")),
    }
    Ok(())
}

impl Evaluator<'_> {
    /// A condition that must be decided. As in Python, a number is true unless it is zero.
    pub fn truth(&mut self, node: &Node) -> Result<bool> {
        self.value(node)
            .and_then(|value| truth_of(&value))
            .map_err(|error| error.at(node.span))
    }

    /// The value of the last statement.
    pub(super) fn block(&mut self, statements: &[Node]) -> Result<Value> {
        let mut last = true.into();
        for statement in statements {
            last = match assignment(statement) {
                Some((target, value)) => self.define(target, value)?,
                None => self.value(statement)?,
            };
            if self.signal.is_some() {
                break;
            }
        }
        Ok(last)
    }

    /// Inside a function a name is local, and elsewhere it belongs to the program.
    pub(super) fn assign(&mut self, name: &str, value: Value, domain: Domain) {
        if self.call_depth == 0 {
            return self.bind(name, value, domain);
        }
        self.domain.extend(&domain);
        match self.locals[self.frame..]
            .iter_mut()
            .rev()
            .find(|(known, _)| known == name)
        {
            Some((_, held)) => *held = value.plain(),
            None => self.bind_local(name, value.plain()),
        }
    }

    /// `L[i] = value`, in place where nothing else holds the list.
    pub(super) fn assign_item(&mut self, mut target: &Node, item: Value) -> Result<()> {
        let mut indices = Vec::new();
        while let Syntax::Index(list, nodes) = &target.syntax {
            indices.splice(0..0, self.values(nodes)?);
            target = list;
        }
        let list = target.name().and_then(|name| self.holder(name, &item));
        put(
            list.ok_or_else(|| {
                Error::bad_argument("only a list that has a name can be changed").at(target.span)
            })?,
            &indices,
            item,
        )
    }

    pub(super) fn control(&mut self, node: &Node, name: &str, parts: &[Node]) -> Result<Value> {
        if matches!(name, "for" | "while")
            && let Some(assigned) = machine::run_loop(self, node)
        {
            assigned
                .into_iter()
                .for_each(|(name, value)| self.assign(&name, value, Domain::default()));
            return Ok(true.into());
        }
        match (name, parts) {
            ("for", [names, source, body]) => {
                let names = parameter_names(names)?;
                let mut step = |evaluator: &mut Self, item| {
                    unpack(&names, item)?
                        .into_iter()
                        .for_each(|(name, value)| evaluator.assign(name, value, Domain::default()));
                    evaluator.round(body)
                };
                match &source.syntax {
                    Syntax::Comprehension(..) => drop(
                        self.collect(source)?
                            .into_iter()
                            .try_fold(true, |goes_on, item| {
                                Ok::<_, Error>(goes_on && step(self, item)?)
                            })?,
                    ),
                    _ => drop(self.for_each(source, &mut step)?),
                }
            }
            ("while", [condition, body]) => while self.truth(condition)? && self.round(body)? {},
            ("if", [condition, then, otherwise @ ..]) => {
                let taken = if self.truth(condition)? {
                    Some(then)
                } else {
                    otherwise.first()
                };
                return taken.map_or(Ok(true.into()), |body| self.value(body));
            }
            ("return", [value]) if self.call_depth > 0 => {
                self.signal = Some(Signal::Return(self.value(value)?))
            }
            ("break", []) => self.signal = Some(Signal::Break),
            ("continue", []) => self.signal = Some(Signal::Continue),
            _ => return Err(Error::bad_argument(format!("`{name}` cannot stand here"))),
        }
        Ok(true.into())
    }

    /// Runs a loop's body once, and returns whether the loop goes on.
    fn round(&mut self, body: &Node) -> Result<bool> {
        self.value(body)?;
        Ok(
            match self
                .signal
                .take_if(|signal| !matches!(signal, Signal::Return(_)))
            {
                Some(signal) => matches!(signal, Signal::Continue),
                None => self.signal.is_none(),
            },
        )
    }
}

pub fn truth_of(value: &Value) -> Result<bool> {
    match value {
        Value::Expr(expr) if let Some(number) = expr.as_number() => Ok(!number.is_zero()),
        _ => {
            let condition = value.condition()?;
            decide(condition)
                .ok_or_else(|| Error::unsolved(format!("could not decide whether {condition}")))
        }
    }
}
