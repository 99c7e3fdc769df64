//! Compiles a whole loop whose variables are all integers or truth values.

use axiom_core::budget;
use axiom_grammar::{Control, Node, Syntax};

use super::{Code, Compiler, Kind, Slot, UNSET, integer_of};
use crate::Evaluator;
use crate::control::assignment;
use crate::value::Value;

/// What a compiled statement returns.
const NEXT: i64 = 0;
const BREAK: i64 = 1;
const CONTINUE: i64 = 2;

/// The variables that the loop leaves assigned, if it compiles and runs to its end.
pub fn run_loop(evaluator: &Evaluator, node: &Node) -> Option<Vec<(String, Value)>> {
    let mut compiler = Compiler::new(evaluator);
    compiler.declare_assigned(node)?;
    let assigned = compiler.names.clone();
    compiler.statement(node)?(&mut compiler.frame)?;
    let result = |(name, slot): (String, Slot)| match slot {
        Slot::Number(slot, kind) if compiler.frame.numbers[slot] != UNSET => {
            Some((name, kind.value(compiler.frame.numbers[slot])))
        }
        _ => None,
    };
    Some(assigned.into_iter().filter_map(result).collect())
}

fn listed(node: &Node) -> &[Node] {
    if let Syntax::Sequence(items) | Syntax::List(items) = &node.syntax {
        items
    } else {
        std::slice::from_ref(node)
    }
}

impl Compiler<'_, '_> {
    /// Gives a slot to every name that the loop assigns, holding its present value.
    fn declare_assigned(&mut self, node: &Node) -> Option<()> {
        let mut targets = Vec::new();
        node.walk(&mut |part| match (&part.syntax, part.as_control()) {
            (Syntax::Block(statements), _) => targets.extend(
                statements
                    .iter()
                    .filter_map(assignment)
                    .map(|(target, value)| {
                        (
                            target.clone(),
                            value.name().is_some_and(|name| {
                                matches!(name, "True" | "False" | "true" | "false")
                            }),
                        )
                    }),
            ),
            (_, Some(Control::For { names, .. })) => targets.push((names.clone(), false)),
            _ => {}
        });

        for (target, is_truth) in targets {
            for name in listed(&target) {
                let name = name.name()?;
                let present = match self.outer(name) {
                    Some(Value::Expr(expr)) if let Some(truth) = expr.as_bool() => i64::from(truth),
                    Some(value) => integer_of(value).filter(|_| !is_truth)?,
                    None => UNSET,
                };
                if self.slot(name).is_none() {
                    let was_truth = self
                        .outer(name)
                        .is_some_and(|value| value.condition().is_ok());
                    let slot = self.declare(
                        name,
                        if is_truth || was_truth {
                            Kind::Truth
                        } else {
                            Kind::Integer
                        },
                    );
                    self.frame.numbers[slot] = present;
                }
            }
        }
        Some(())
    }

    fn target(&self, name: &Node, kind: Kind) -> Option<usize> {
        match self.slot(name.name()?)? {
            Slot::Number(slot, known) if known == kind => Some(slot),
            _ => None,
        }
    }

    fn assign(&mut self, targets: &[Node], values: &[Node]) -> Option<Code> {
        let pair = |(target, value): (&Node, &Node)| {
            let (value, kind) = self.operand(value)?;
            Some((self.target(target, kind)?, value.code()))
        };
        let pairs = targets
            .iter()
            .zip(values)
            .map(pair)
            .collect::<Option<Vec<_>>>()?;
        (targets.len() == values.len() && targets.len() <= 4).then_some(Box::new(move |frame| {
            let mut computed = [0; 4];
            for ((_, value), place) in pairs.iter().zip(&mut computed) {
                *place = value(frame).filter(|value| *value != UNSET)?;
            }
            pairs
                .iter()
                .zip(computed)
                .for_each(|((slot, _), value)| frame.numbers[*slot] = value);
            Some(NEXT)
        }))
    }

    fn statement(&mut self, node: &Node) -> Option<Code> {
        if let Some((target, value)) = assignment(node) {
            return self.assign(listed(target), listed(value));
        }

        Some(match &node.syntax {
            Syntax::Block(statements) => {
                let steps = statements
                    .iter()
                    .map(|statement| self.statement(statement))
                    .collect::<Option<Vec<_>>>()?;
                Box::new(move |frame| {
                    steps
                        .iter()
                        .map(|step| step(frame))
                        .find(|signal| *signal != Some(NEXT))
                        .unwrap_or(Some(NEXT))
                })
            }
            Syntax::Control(control) => match &**control {
                Control::Break => Box::new(|_| Some(BREAK)),
                Control::Continue => Box::new(|_| Some(CONTINUE)),
                Control::If {
                    condition,
                    then,
                    otherwise,
                } => {
                    let (condition, then) = (self.truth(condition)?, self.statement(then)?);
                    let otherwise: Code = match otherwise {
                        Some(node) => self.statement(node)?,
                        None => Box::new(|_| Some(NEXT)),
                    };
                    Box::new(move |frame| {
                        if condition(frame)? != 0 {
                            then(frame)
                        } else {
                            otherwise(frame)
                        }
                    })
                }
                Control::While { condition, body } => {
                    let (condition, body) = (self.truth(condition)?, self.statement(body)?);
                    Box::new(move |frame| {
                        while condition(frame)? != 0 && body(frame)? != BREAK {
                            budget::charge(1);
                        }
                        Some(NEXT)
                    })
                }
                Control::For {
                    names: name,
                    source,
                    body,
                } => {
                    let (source, kind) = self.source(source)?;
                    let (slot, body) = (self.target(name, kind)?, self.statement(body)?);
                    Box::new(move |frame| {
                        let mut step = |frame: &mut super::Frame, item| {
                            frame.numbers[slot] = item;
                            Some(body(frame)? != BREAK)
                        };
                        source(frame, &mut step).map(|_| NEXT)
                    })
                }
                Control::Return(_) => return None,
            },
            _ => return None,
        })
    }
}
