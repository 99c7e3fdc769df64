//! What `ndsolve` gives: values at points, or a function.

use std::sync::Arc;

use axiom_calculus::{NumericalSolution, solve_ode_numerically};
use axiom_core::{Error, Result};
use axiom_eval::{Evaluator, ForeignBody, Report, Value};
use axiom_grammar::Node;

use super::equations::{Differential, without_primes};

/// The functions that were asked for, each with the order of its derivative.
struct Wanted {
    solution: NumericalSolution,
    functions: Vec<(String, usize)>,
}

/// The `arguments` name the variable and the functions. If they name none, all are wanted.
pub(super) fn solve(
    problem: Differential,
    arguments: &[&Node],
    at: Option<Value>,
) -> Result<Value> {
    let (mut functions, mut strays) = (Vec::new(), Vec::new());
    for argument in arguments {
        argument.walk(&mut |part| match part.head() {
            Some(written)
                if problem
                    .functions
                    .iter()
                    .any(|f| f == without_primes(written)) =>
            {
                let name = without_primes(written);
                functions.push((name.to_owned(), written.len() - name.len()));
            }
            Some(name) if *name == problem.variable.to_string() => {}
            None if matches!(part.syntax, axiom_grammar::Syntax::List(_)) => {}
            _ => strays.push(part.to_string()),
        });
    }
    if let Some(stray) = strays.first() {
        return Err(
            Error::bad_argument(format!("ndsolve has no place for {stray}"))
                .with_hint("put the conditions in the list, and give the point as at=1"),
        );
    }
    if functions.is_empty() {
        functions = problem
            .functions
            .iter()
            .map(|name| (name.clone(), 0))
            .collect();
    }

    let solution =
        solve_ode_numerically(&problem.differences, &problem.variable, &problem.functions)?;
    let names: Vec<String> = functions
        .iter()
        .map(|(name, k)| name.clone() + &"'".repeat(*k))
        .collect();
    let wanted = Wanted {
        solution,
        functions,
    };
    Ok(match at {
        None => {
            let parameters = vec![problem.variable.to_string()];
            Value::foreign_function(&names.join("_"), parameters, Arc::new(wanted))
        }
        Some(at) if names.len() > 1 => Report::new(wanted.at(&at)?)
            .with("components", names)
            .into(),
        Some(at) => wanted.at(&at)?,
    })
}

impl Wanted {
    /// The values at a point, or a list of them for a list of points.
    fn at(&self, point: &Value) -> Result<Value> {
        if let Ok(points) = point.items() {
            let values = points.iter().map(|point| self.at(point));
            return Ok(values.collect::<Result<Vec<_>>>()?.into());
        }
        let point = point.scalar()?;
        let value = |(name, order): &(String, usize)| self.solution.value(name, *order, point);
        let mut values = self
            .functions
            .iter()
            .map(value)
            .collect::<Result<Vec<_>>>()?;
        Ok(if values.len() == 1 {
            values.remove(0).into()
        } else {
            values.into()
        })
    }
}

impl ForeignBody for Wanted {
    fn call(&self, _: &mut Evaluator, arguments: Vec<Value>) -> Result<Value> {
        match &arguments[..] {
            [point] => self.at(point),
            _ => Err(Error::bad_argument(format!(
                "the function takes 1 argument, but got {}",
                arguments.len()
            ))),
        }
    }
}
