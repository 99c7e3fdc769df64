//! Walks a formula: its operators, and the functions that evaluate only some of their arguments.

use axiom_core::{Code, Error, Result, budget};
use axiom_eval::{Evaluator, Value, operators};
use axiom_grammar::{Comparison, Node, Syntax};

use crate::arrays::{each_cell, in_one_cell, unwrapped};
use crate::{calls, cells};

/// The functions that [`Walker::call`] knows itself.
pub const LAZY: [&str; 6] = ["IF", "IFS", "IFERROR", "ISERROR", "CHOOSE", "SWITCH"];

/// The value of what follows the `=` of a formula. Its calls are spelled in capitals.
pub fn evaluate(evaluator: &mut Evaluator, formula: &Node) -> Result<Value> {
    let is_formula = true;
    Walker {
        evaluator,
        is_formula,
    }
    .value(formula)
}

/// The value of a spreadsheet's function at arguments in our own notation.
pub fn call(evaluator: &mut Evaluator, name: &str, arguments: &[&Node]) -> Result<Value> {
    let is_formula = false;
    Walker {
        evaluator,
        is_formula,
    }
    .call(name, arguments)
}

struct Walker<'a, 'request> {
    evaluator: &'a mut Evaluator<'request>,
    /// Whether operands have a spreadsheet's meaning, and not ours.
    is_formula: bool,
}

/// Whether a call was typed as such. The calls that the grammar makes of signs are in lower case.
fn is_typed(name: &str) -> bool {
    !name.contains(|character: char| character.is_ascii_lowercase())
}

fn is_omitted(argument: &Node) -> bool {
    argument
        .arguments_of("OMITTED")
        .is_some_and(<[_]>::is_empty)
}

impl Walker<'_, '_> {
    fn value(&mut self, node: &Node) -> Result<Value> {
        if is_omitted(node) {
            return Ok(0.into());
        }
        if !self.is_formula {
            return self.evaluator.value(node);
        }
        budget::charge(1);
        self.operation(node).map_err(|error| error.at(node.span))
    }

    fn values<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Result<Vec<Value>> {
        nodes.into_iter().map(|node| self.value(node)).collect()
    }

    fn operation(&mut self, node: &Node) -> Result<Value> {
        match &node.syntax {
            Syntax::List(items) => Ok(self.values(items)?.into()),
            Syntax::Sum(terms) => arithmetic(&self.values(terms)?, operators::sum),
            Syntax::Product(factors) => arithmetic(&self.values(factors)?, operators::product),
            Syntax::Negate(inner) => {
                arithmetic(&[(-1).into(), self.value(inner)?], operators::product)
            }
            Syntax::Reciprocal(inner) => {
                let operands = [self.value(inner)?, (-1).into()];
                calls::apply(self.evaluator, "POWER", &operands)
            }
            Syntax::Power(base, exponent) => {
                let operands = [self.value(base)?, self.value(exponent)?];
                calls::apply(self.evaluator, "POWER", &operands)
            }
            Syntax::Compare(first, rest) => {
                let mut left = self.value(first)?;
                for (comparison, right) in rest {
                    left = each_cell(&[left, self.value(right)?], &mut |pair| {
                        cells::compare(&pair[0], *comparison, &pair[1])
                    })?;
                }
                Ok(left)
            }

            Syntax::Call(name, arguments) if is_typed(name) => {
                self.call(name, &arguments.iter().collect::<Vec<_>>())
            }
            _ if let Some([share]) = node.arguments_of("hundredths") => {
                let share = self.value(share)?;
                let hundredth = self.evaluator.call_verb("hundredths", vec![1.into()])?;
                arithmetic(&[share, hundredth], operators::product)
            }
            _ => self.in_our_notation(node),
        }
    }

    /// A number, a name, or something that no spreadsheet has, such as a quantity.
    fn in_our_notation(&mut self, node: &Node) -> Result<Value> {
        let mut has_call = false;
        node.walk(&mut |part| has_call |= part.as_call().is_some_and(|(name, _)| is_typed(name)));
        if has_call {
            let message = "a spreadsheet has no such operator";
            return Err(Error::new(Code::Syntax, message).with_hint("leave out the leading `=`"));
        }
        self.evaluator.value(node)
    }

    fn call(&mut self, name: &str, arguments: &[&Node]) -> Result<Value> {
        match (name, arguments) {
            ("IF", [test, then, otherwise @ ..]) if otherwise.len() < 2 => {
                self.branch(test, then, otherwise.first().copied())
            }
            ("IFS", [_, _, ..]) if arguments.len().is_multiple_of(2) => {
                for pair in arguments.chunks(2) {
                    if cells::truth(&self.value(pair[0])?)? {
                        return self.value(pair[1]);
                    }
                }
                Err(Error::undefined("no condition of IFS holds"))
            }
            ("SWITCH", [subject, cases @ ..]) if cases.len() > 1 => self.switch(subject, cases),
            ("CHOOSE", [index, choices @ ..]) => {
                let index = self.value(index)?;
                let index = usize::try_from(calls::integer(self.evaluator, &index)?).ok();
                let choice = index.and_then(|index| choices.get(index.checked_sub(1)?));
                self.value(choice.ok_or_else(|| Error::undefined("CHOOSE has no such choice"))?)
            }

            ("IFERROR", [tried, fallback]) => match self.caught(tried)? {
                Some(value) => Ok(value),
                None => self.value(fallback),
            },
            ("ISERROR", [tried]) => match self.caught(tried)? {
                Some(value) => each_cell(&[value], &mut |_| Ok(false.into())),
                None => Ok(true.into()),
            },
            ("ISNUMBER" | "ISTEXT", [tried]) => match self.caught(tried)? {
                Some(value) => calls::apply(self.evaluator, name, &[value]),
                None => Ok(false.into()),
            },
            ("XLOOKUP", [key, keys, results, fallback])
                if !arguments.iter().any(|node| is_omitted(node)) =>
            {
                let values = self.values([*key, *keys, *results])?;
                match without_error(calls::apply(self.evaluator, name, &values))? {
                    Some(found) => Ok(found),
                    None => self.value(fallback).map(unwrapped),
                }
            }
            ("COUNT", [_, ..]) => self.count(arguments),

            _ if LAZY.contains(&name) => Err(calls::wrong_count(name, arguments.len())),
            _ if !calls::is_function(name) => Err(calls::unknown(self.evaluator, name)),
            _ => {
                let mut values = self.values(arguments.iter().copied())?;
                for at in (0..values.len()).filter(|at| is_omitted(arguments[*at])) {
                    values[at] = calls::omitted(name, at)?;
                }
                calls::apply(self.evaluator, name, &values)
            }
        }
    }

    fn caught(&mut self, node: &Node) -> Result<Option<Value>> {
        without_error(self.value(node))
    }

    /// An error is not counted, and neither is a text that spells no number.
    fn count(&mut self, arguments: &[&Node]) -> Result<Value> {
        let mut counts = vec![0.into()];
        for argument in arguments {
            if let Some(value) = self.caught(argument)? {
                counts.extend(without_error(calls::apply(
                    self.evaluator,
                    "COUNT",
                    &[value],
                ))?);
            }
        }
        operators::sum(counts)
    }

    fn branch(&mut self, test: &Node, then: &Node, otherwise: Option<&Node>) -> Result<Value> {
        let test = self.value(test)?;
        let mut side = |holds: bool| match (holds, otherwise) {
            (true, _) => self.value(then),
            (false, Some(otherwise)) => self.value(otherwise),
            (false, None) => Ok(false.into()),
        };
        if let Ok(open) = test.condition()
            && !open.is_constant()
        {
            let parts = [open.into(), side(true)?, side(false)?];
            return self.evaluator.call_verb("piecewise", parts.into());
        }
        if !matches!(test, Value::List(_)) {
            return side(cells::truth(&test)?);
        }

        let [then, otherwise] = [true, false].map(|holds| side(holds).map_err(in_one_cell));
        each_cell(&[test, then?, otherwise?], &mut |parts| {
            Ok(parts[if cells::truth(&parts[0])? { 1 } else { 2 }].clone())
        })
    }

    fn switch(&mut self, subject: &Node, cases: &[&Node]) -> Result<Value> {
        let subject = self.value(subject)?;
        for case in cases.chunks(2) {
            let first = self.value(case[0])?;
            let Some(result) = case.get(1) else {
                return Ok(first);
            };
            let is_match = each_cell(&[subject.clone(), first], &mut |pair| {
                cells::compare(&pair[0], Comparison::Equal, &pair[1])
            })?;
            if cells::truth(&is_match)? {
                return self.value(result);
            }
        }
        Err(Error::undefined("no case of SWITCH matches"))
    }
}

/// `None` where a spreadsheet shows an error.
fn without_error(outcome: Result<Value>) -> Result<Option<Value>> {
    match outcome {
        Err(error) if error.code == Code::Undefined => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn arithmetic(operands: &[Value], join: fn(Vec<Value>) -> Result<Value>) -> Result<Value> {
    each_cell(operands, &mut |parts| {
        join(parts.iter().map(cells::number).collect::<Result<_>>()?)
    })
}
