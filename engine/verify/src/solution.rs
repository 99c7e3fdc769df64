//! `x = 2 satisfies …`.

use axiom_algebra::{Domain, decide};
use axiom_core::{Code, Error, Expr, Func, Result, derivative};
use axiom_grammar::{Node, Syntax};

use crate::antiderivative::{jumps, may_jump};
use crate::differential::unknown_functions;
use crate::verdict::{brief, describe_point};
use crate::{Judge, Verdict};
use axiom_solve::region::{Point, Region, value_at};

/// The parts of a list, or of a chain of `and`.
pub fn parts(node: &Node) -> &[Node] {
    match &node.syntax {
        Syntax::List(items) | Syntax::Set(items) | Syntax::Sequence(items) => items,
        Syntax::Call(name, items) if name == "and" => items,
        _ => std::slice::from_ref(node),
    }
}

/// The one name without a value, so that `2 is a root of x^2 - 4` needs no `x =`.
fn sole_name<'node>(
    equations: &'node Node,
    evaluator: &axiom_eval::Evaluator,
) -> Option<&'node str> {
    let mut names = Vec::new();
    equations.walk(&mut |node| {
        names.extend(node.name().filter(|name| {
            evaluator.bound(name).is_none() && axiom_core::constant_named(name).is_none()
        }))
    });
    names
        .first()
        .copied()
        .filter(|first| names.iter().all(|name| name == first))
}

/// Adds to a verdict that the solutions, and their derivatives below the order of the equations, do
/// not jump. Only an impulse in the equations may make them.
fn with_continuity(
    mut verdict: Verdict,
    solution: &[(String, Expr)],
    x: &Expr,
    equations: &Node,
) -> Result<Verdict> {
    let mut has_impulse = false;
    equations.walk(&mut |node| {
        has_impulse |= node
            .head()
            .is_some_and(|name| Func::named(name).any(|f| f == Func::Dirac))
    });
    for (name, order) in unknown_functions(equations) {
        let Some((_, formula)) = solution.iter().find(|(known, _)| *known == name) else {
            continue;
        };
        let mut formula = formula.clone();
        for _ in 0..order.saturating_sub(usize::from(has_impulse)) {
            if may_jump(&formula, x) {
                let region = Region::new(&[&formula, x], &Domain::default());
                match jumps(&formula, x, &region)? {
                    continuity if continuity.holds => verdict = verdict.resting_on(continuity),
                    refutation => return Ok(refutation),
                }
            }
            let without_impulses =
                &mut |node: &Expr| node.argument_of(Func::Dirac).map(|_| Expr::zero());
            formula = derivative(&formula, x)?.replace(without_impulses);
        }
    }
    Ok(verdict)
}

impl Judge<'_, '_> {
    /// Judges whether the values, or each of their alternatives, solve the equations.
    pub(crate) fn satisfies(&mut self, values: &Node, equations: &Node) -> Result<Verdict> {
        let mut assigned = Vec::new();
        let mut variable = None;
        let unknown = sole_name(equations, self.evaluator);
        let alternatives = values
            .arguments_of("or")
            .unwrap_or(std::slice::from_ref(values));
        if alternatives.len() > 1 {
            return Verdict::all(
                alternatives
                    .iter()
                    .map(|values| self.satisfies(values, equations)),
            );
        }

        for assignment in parts(values) {
            let (name, value) = match assignment.as_equation() {
                Some((
                    Node {
                        syntax: Syntax::Name(name),
                        ..
                    },
                    value,
                )) => (name.as_str(), value),
                Some((
                    Node {
                        syntax: Syntax::Call(name, arguments),
                        ..
                    },
                    value,
                )) => {
                    variable = arguments.first().and_then(Node::name);
                    (name.as_str(), value)
                }
                None if let Some(name) = unknown => (name, assignment),
                _ => {
                    return Err(Error::bad_argument("expected a value for a variable")
                        .with_hint("write x = 2 satisfies x^2 = 4")
                        .at(assignment.span));
                }
            };
            assigned.push((name.to_owned(), self.evaluator.scalar(value)?));
        }

        if self.evaluator.is_differential(equations) {
            return Ok(self.solves(&assigned, variable, equations)?.0);
        }
        let point: Point = assigned
            .iter()
            .map(|(name, value)| (Expr::symbol(name), value.clone()))
            .collect();
        // `x = 1, x = 2` names two solutions.
        if point.iter().all(|(name, _)| *name == point[0].0) {
            return Verdict::all(
                point
                    .iter()
                    .map(|pair| self.satisfied_by(&vec![pair.clone()], equations)),
            );
        }
        self.satisfied_by(&point, equations)
    }

    /// Whether functions solve differential equations and their conditions, and their variable.
    pub(crate) fn solves(
        &mut self,
        solution: &[(String, Expr)],
        variable: Option<&str>,
        equations: &Node,
    ) -> Result<(Verdict, Expr)> {
        let mut named = variable;
        equations.walk(
            &mut |node| match (&node.syntax, crate::claim::verb_of(node)) {
                (_, Some(("diff", [_, by, ..]))) => named = named.or(by.name()),
                (Syntax::Call(name, arguments), _)
                    if solution
                        .iter()
                        .any(|(known, _)| known == name.trim_end_matches('\'')) =>
                {
                    named = named.or(arguments.first().and_then(Node::name))
                }
                _ => {}
            },
        );

        let is_used = |name: &&str| {
            solution.iter().all(|(known, _)| known != name)
                && (equations.mentions(name)
                    || solution
                        .iter()
                        .any(|(_, formula)| formula.contains(&self.evaluator.symbol(name))))
        };
        let x = self.evaluator.symbol(
            named
                .or(["x", "t"].into_iter().find(is_used))
                .unwrap_or("x"),
        );

        self.evaluator.trials = solution
            .iter()
            .map(|(name, formula)| (name.clone(), x.clone(), formula.clone()))
            .collect();
        let verdict = self.claim(equations);
        self.evaluator.trials.clear();
        let verdict = match verdict? {
            verdict if verdict.holds => with_continuity(verdict, solution, &x, equations)?,
            refutation => refutation,
        };
        Ok((
            Verdict {
                correct_value: None,
                ..verdict.within("with the function put into the equation")
            },
            x,
        ))
    }

    /// A real point must keep every part of the equations defined and real.
    pub(crate) fn satisfied_by(&mut self, point: &Point, equations: &Node) -> Result<Verdict> {
        let method = self.method;
        let is_real =
            point.iter().all(|(_, value)| value.is_real()) && self.evaluator.symbol("").is_real();
        let outside = |reason: String| {
            Ok(Verdict::refuted(format!("at {} {reason}", describe_point(point))).at(point))
        };

        // Read the equations with their variables free, to learn where they are defined.
        let symbolic = self.evaluator.scoped(|evaluator| {
            for (variable, _) in point {
                evaluator.bind_local(&variable.to_string(), variable.into());
            }
            evaluator.with_domain(|evaluator| evaluator.value(equations))
        });
        match symbolic {
            Ok((_, domain)) if is_real => {
                let is_broken = |condition: &&Expr| {
                    value_at(condition, point).and_then(|at| decide(&at)) == Some(false)
                };
                if let Some(broken) = domain.conditions().find(is_broken) {
                    return outside(format!(
                        "the equation is undefined or not real: it needs {}",
                        brief(broken)
                    ));
                }
            }
            Err(error) if error.code == Code::Undefined => return Err(error),
            _ => {}
        }

        let outcome = self.evaluator.scoped(|evaluator| {
            for (variable, value) in point {
                evaluator.bind_local(&variable.to_string(), value.into());
            }
            Judge::new(evaluator, method).claim(equations)
        });
        match outcome {
            Err(error) if error.code == Code::Undefined => {
                outside(format!("the equation is undefined: {error}"))
            }
            Ok(verdict) if !verdict.holds && point.iter().all(|(_, value)| value.is_constant()) => {
                Ok(Verdict {
                    correct_value: None,
                    ..verdict
                        .within(format_args!("at {}", describe_point(point)))
                        .at(point)
                })
            }
            other => other,
        }
    }
}
