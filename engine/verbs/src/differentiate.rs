//! Derivatives.

use axiom_calculus::derivative_with_holes;
use axiom_calculus::variations::by_function;
use axiom_calculus::vector::implicit_derivative;
use axiom_core::{Error, Expr, Kind, Result, notes};
use axiom_eval::verb::{Argument, Given, Natural, Rest, Variable};
use axiom_eval::{Call, Evaluator, Value, Verb, form};
use axiom_grammar::{Node, Syntax};

const MAX_ORDER: i64 = 10_000;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["diff", "differentiate", "derivative", "partial", "D"],
        summary: "The derivative, n times, in several variables or by a function such as x(t); \
            x$2 and (x, 2) repeat one",
        example: ("diff(x^4*y^3, x, 2, y)", "36*x^2*y^2"),
        forms: &[
            form!(|call, f: &Node, by: Rest<&Node>| differentiate(call, f, &by.0)?)
                .shown_as(&["f, x?, n?", "f, x, y..."]),
        ],
    },
    Verb {
        names: &["implicitdiff", "implicit_diff"],
        summary: "The derivative of y in x along the curve of an equation",
        example: ("implicitdiff(x^2 + y^2 = 1, y, x)", "-x/y"),
        forms: &[form!(|equation: Level,
                        y: Variable,
                        x: Variable,
                        n: Option<Natural<100>>| {
            implicit_derivative(&equation.0, &y.0, &x.0, n.map_or(1, |n| n.0))?
        })],
    },
];

/// `left - right` of an equation, which is taken apart before it can be decided.
struct Level(Expr);

impl<'a> Argument<'a> for Level {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Ok(Self(match given.node.as_equation() {
            Some((left, right)) => call.evaluator.scalar(left)? - call.evaluator.scalar(right)?,
            None => Value::read(call, given)?.difference()?,
        }))
    }
}

/// A variable to differentiate by and the number of times, as far as they are written.
#[derive(Default)]
struct Step<'a> {
    variable: Option<&'a Node>,
    order: Option<&'a Node>,
}

/// Groups `x, 2, y`, `x$2` and `(x, 2)` into steps. There is at least one.
fn steps<'a>(evaluator: &Evaluator, arguments: &[&'a Node]) -> Vec<Step<'a>> {
    let is_order = |node: &Node| match node.name() {
        Some(name) => evaluator
            .bound(name)
            .is_some_and(|value| value.scalar().is_ok_and(Expr::is_constant)),
        None => true,
    };
    let pair = |parts: &'a [Node]| Step {
        variable: parts.first(),
        order: parts.get(1),
    };

    let mut steps: Vec<Step> = Vec::new();
    for &node in arguments {
        match (&node.syntax, steps.last_mut()) {
            _ if let Some(parts) = node.arguments_of("repeat") => steps.push(pair(parts)),
            (Syntax::List(parts) | Syntax::Set(parts), _)
                if parts.len() == 2 && is_order(&parts[1]) =>
            {
                steps.push(pair(parts))
            }
            (Syntax::Number(_), None) => steps.push(Step {
                variable: None,
                order: Some(node),
            }),
            (_, Some(last)) if last.order.is_none() && is_order(node) => last.order = Some(node),
            _ => steps.push(Step {
                variable: Some(node),
                order: None,
            }),
        }
    }
    if steps.is_empty() {
        steps.push(Step::default());
    }
    steps
}

fn read_order(call: &mut Call, order: Option<&Node>) -> Result<u64> {
    let Some(node) = order else { return Ok(1) };
    match call.evaluator.scalar(node)?.as_i64() {
        Some(order @ 0..=MAX_ORDER) => Ok(order as u64),
        Some(1..) => Err(Error::limit(format!(
            "the order of a derivative is at most {MAX_ORDER}"
        ))),
        _ => Err(Error::bad_argument(
            "the order of a derivative must be an integer that is not negative",
        )),
    }
}

/// In `f(x, y) := diff(x*y, x, y)`, a call gives `y` a value, which makes it an order.
fn warn_of_variable_as_order(f: &Node, step: &Step, order: u64) {
    let Some(name @ ("t" | "x" | "y" | "z")) = step.order.and_then(Node::name) else {
        return;
    };
    let mut is_mentioned = false;
    f.walk(&mut |part| is_mentioned |= part.name() == Some(name));
    if is_mentioned {
        notes::warn(format!(
            "{name} has the value {order}, so it is read as the order of the derivative; \
             diff(diff(…), {name}) differentiates by it"
        ));
    }
}

/// Whether a node is written as an unknown function or a derivative of one, or is a name for such.
fn is_function(evaluator: &Evaluator, node: &Node) -> bool {
    match node.name() {
        Some(name) => {
            matches!(evaluator.bound(name), Some(Value::Expr(held))
                if matches!(held.kind(), Kind::Unknown(..)))
        }
        None => node.as_call().is_some_and(|(name, _)| name != "repeat"),
    }
}

/// The derivative by each of some functions, such as `x(t)` and `x'(t)`, or variables.
fn by_functions(call: &mut Call, f: &Node, arguments: &[&Node]) -> Result<Value> {
    let mut subject = call.evaluator.value(f)?;
    for node in arguments {
        let by = call.evaluator.scalar(node)?;
        subject = match by.kind() {
            Kind::Unknown(..) => subject.try_map(&mut |expr| by_function(expr, &by))?,
            Kind::Symbol(_) => subject.try_map(&mut |expr| axiom_core::derivative(expr, &by))?,
            _ => {
                return Err(
                    Error::bad_argument(format!("expected a variable, but got {node}"))
                        .at(node.span),
                );
            }
        };
    }
    Ok(subject)
}

fn differentiate(call: &mut Call, f: &Node, arguments: &[&Node]) -> Result<Value> {
    call.evaluator.allows_unknown_functions = true;
    if arguments
        .first()
        .is_some_and(|first| is_function(call.evaluator, first))
    {
        return by_functions(call, f, arguments);
    }
    let steps = steps(call.evaluator, arguments);
    let mut rounds = Vec::new();
    for step in &steps {
        let order = read_order(call, step.order)?;
        warn_of_variable_as_order(f, step, order);
        rounds.push((
            step.variable.map(|node| call.declare(node)).transpose()?,
            order,
        ));
    }

    let (subject, first) = call.written_subject(f, steps[0].variable)?;
    call.leave_variables_free();
    let mut later = rounds[1..]
        .iter()
        .filter_map(|(variable, _)| variable.as_ref());
    if let Some(absent) = later.find(|variable| !subject.symbols().contains(variable)) {
        notes::warn(format!(
            "{absent} is read as a variable to differentiate by, not as an order"
        ));
    }

    subject.without_readings()?.try_map(&mut |expr| {
        let mut current = expr.clone();
        for (variable, order) in &rounds {
            let (slope, holes) =
                derivative_with_holes(&current, variable.as_ref().unwrap_or(&first), *order)?;
            call.holes.extend(holes);
            current = slope;
        }
        current.defined()
    })
}
