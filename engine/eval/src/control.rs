//! Statements inside a body: assignments, loops and conditions.

use axiom_algebra::{Domain, decide};
use axiom_core::{Condition, Error, Guarded, Result};
use axiom_grammar::{Control, Node, Syntax};

use crate::evaluator::required_indices;
use crate::scope::parameter_names;
use crate::value::Value;
use crate::{Evaluator, compiled};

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
            items.update(place, |inner| put(inner, rest, item))?;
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
    pub(crate) fn block(&mut self, statements: &[Node]) -> Result<Value> {
        let mut last = true.into();
        for statement in statements {
            last = match assignment(statement) {
                Some((target, value)) => {
                    let defined = self.define(target, value)?;
                    self.keep(defined.when);
                    defined.value
                }
                None => self.value(statement)?,
            };
            if self.signal.is_some() {
                break;
            }
        }
        Ok(last)
    }

    /// Inside a function a name is local, and elsewhere it belongs to the program.
    pub(crate) fn assign(&mut self, name: &str, value: Value, domain: Domain, when: &[Condition]) {
        if self.call_depth == 0 {
            return self.bind(
                name,
                Guarded {
                    value,
                    when: when.to_vec(),
                },
                domain,
            );
        }
        self.keep(when.to_vec());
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
    pub(crate) fn assign_item(
        &mut self,
        mut target: &Node,
        item: Value,
        when: &[Condition],
    ) -> Result<()> {
        let mut indices = Vec::new();
        while let Syntax::Index(list, nodes) = &target.syntax {
            indices.splice(0..0, self.values(required_indices(nodes)?)?);
            target = list;
        }
        let list = target
            .name()
            .and_then(|name| self.holder(name, &item, when));
        put(
            list.ok_or_else(|| {
                Error::bad_argument("only a list that has a name can be changed").at(target.span)
            })?,
            &indices,
            item,
        )
    }

    /// Runs a loop, a branch or a jump. `node` is the whole statement.
    pub(crate) fn control(&mut self, node: &Node, control: &Control) -> Result<Value> {
        if matches!(control, Control::For { .. } | Control::While { .. })
            && let Some(assigned) = compiled::run_loop(self, node)
        {
            for (name, value) in assigned {
                self.assign(&name, value, Domain::default(), &[]);
            }
            return Ok(true.into());
        }

        match control {
            Control::For {
                names,
                source,
                body,
            } => self.for_loop(names, source, body)?,
            Control::While { condition, body } => {
                while self.truth(condition)? && self.round(body)? {}
            }
            Control::If {
                condition,
                then,
                otherwise,
            } => {
                let taken = if self.truth(condition)? {
                    Some(then)
                } else {
                    otherwise.as_ref()
                };
                return taken.map_or(Ok(true.into()), |body| self.value(body));
            }
            Control::Return(_) if self.call_depth == 0 => {
                return Err(Error::bad_argument("`return` cannot stand here"));
            }
            Control::Return(value) => self.signal = Some(Signal::Return(self.value(value)?)),
            Control::Break => self.signal = Some(Signal::Break),
            Control::Continue => self.signal = Some(Signal::Continue),
        }
        Ok(true.into())
    }

    fn for_loop(&mut self, names: &Node, source: &Node, body: &Node) -> Result<()> {
        let names = parameter_names(names)?;
        let mut step = |evaluator: &mut Self, item| {
            for (name, value) in unpack(&names, item)? {
                evaluator.assign(name, value, Domain::default(), &[]);
            }
            evaluator.round(body)
        };

        // The variables of a comprehension must be gone before the body runs.
        if matches!(source.syntax, Syntax::Comprehension(..)) {
            for item in self.collect(source)? {
                if !step(self, item)? {
                    break;
                }
            }
            return Ok(());
        }
        self.for_each(source, &mut step).map(drop)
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

/// Whether a condition holds, which must be decided. A number is true unless it is zero.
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
