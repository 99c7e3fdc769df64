//! `x = 2 satisfies …`.

use axiom_algebra::decide;
use axiom_core::{Code, Error, Expr, Result};
use axiom_grammar::{Node, Syntax};

use super::verdict::{brief, describe_point};
use super::witness::{Point, value_at};
use super::{Judge, Verdict};

/// The parts of a list, or of a chain of `and`.
pub fn parts(node: &Node) -> &[Node] {
    match &node.syntax {
        Syntax::List(items) | Syntax::Set(items) | Syntax::Sequence(items) => items,
        Syntax::Call(name, items) if name == "and" => items,
        _ => std::slice::from_ref(node),
    }
}

impl Judge<'_, '_> {
    pub(super) fn satisfies(&mut self, values: &Node, equations: &Node) -> Result<Verdict> {
        let mut point = Point::new();
        for assignment in parts(values) {
            let named = assignment.as_equation().and_then(|(name, value)| Some((name.name()?, value)));
            let (name, value) = named.ok_or_else(|| {
                Error::bad_argument("expected a value for a variable")
                    .with_hint("write x = 2 satisfies x^2 = 4")
                    .at(assignment.span)
            })?;
            point.push((Expr::symbol(name), self.evaluator.scalar(value)?));
        }
        self.satisfied_by(&point, equations)
    }

    /// A real point must keep every part of the equations defined and real.
    pub(super) fn satisfied_by(&mut self, point: &Point, equations: &Node) -> Result<Verdict> {
        let method = self.method;
        let is_real = point.iter().all(|(_, value)| value.is_real()) && self.evaluator.symbol("").is_real();
        let outside = |reason: String| Ok(Verdict::refuted(format!("at {} {reason}", describe_point(point))).at(point));
        let symbolic = self.evaluator.scoped(|evaluator| {
            point.iter().for_each(|(variable, _)| evaluator.bind_local(&variable.to_string(), variable.into()));
            evaluator.with_domain(|evaluator| evaluator.value(equations))
        });
        match symbolic {
            Ok((_, domain)) if is_real => {
                let is_broken =
                    |condition: &&Expr| value_at(condition, point).and_then(|at| decide(&at)) == Some(false);
                if let Some(broken) = domain.conditions().find(is_broken) {
                    return outside(format!("the equation is undefined or not real: it needs {}", brief(broken)));
                }
            }
            Err(error) if error.code == Code::Undefined => return Err(error),
            _ => {}
        }
        let outcome = self.evaluator.scoped(|evaluator| {
            point.iter().for_each(|(variable, value)| evaluator.bind_local(&variable.to_string(), value.into()));
            Judge { evaluator, method }.claim(equations)
        });
        match outcome {
            Err(error) if error.code == Code::Undefined => outside(format!("the equation is undefined: {error}")),
            Ok(verdict) if !verdict.holds && point.iter().all(|(_, value)| value.is_constant()) => {
                Ok(verdict.within(format_args!("at {}", describe_point(point))).at(point))
            }
            other => other,
        }
    }
}
