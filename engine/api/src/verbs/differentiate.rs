//! Derivatives.

use axiom_core::{Error, Expr, Func, Result, derivative};
use axiom_grammar::{Node, Syntax};

use super::{Call, Verb};
use crate::evaluate::corners::derivative_with_holes;
use crate::value::Value;

const MAX_ORDER: i64 = 10_000;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["diff", "differentiate", "derivative", "partial", "D"],
        parameters: "f, x?, n? | f, x, y...",
        summary: "The derivative, n times or in several variables; x$2 and (x, 2) repeat one",
        example: ("diff(x^4*y^3, x, 2, y)", "36*x^2*y^2"),
        run: differentiate,
    },
    Verb {
        names: &["implicitdiff", "implicit_diff"],
        parameters: "equation, y, x, n?",
        summary: "The derivative of y in x along the curve of an equation",
        example: ("implicitdiff(x^2 + y^2 = 1, y, x)", "-x/y"),
        run: implicit,
    },
];

fn implicit(call: &mut Call) -> Result<Value> {
    let (y, x) = (call.declare(call.node(1)?)?, call.declare(call.node(2)?)?);
    let level = match call.node(0)?.as_equation() {
        Some((left, right)) => call.evaluator.scalar(left)? - call.evaluator.scalar(right)?,
        None => match &call.value(0)? {
            Value::Expr(equation)
                if let Some((Func::Equal, [left, right])) = equation.as_call() =>
            {
                left - right
            }
            other => other.scalar()?.clone(),
        },
    };
    let across = derivative(&level, &y)?;
    if axiom_algebra::is_zero(&across) != Some(false) {
        return Err(Error::bad_argument(format!(
            "the equation does not depend on {y}"
        )));
    }
    let slope = -derivative(&level, &x)? / across;
    let along = |current: Expr, _| {
        Ok::<_, Error>(axiom_algebra::normal(
            &(derivative(&current, &x)? + derivative(&current, &y)? * &slope),
        ))
    };
    let order = if call.count() > 3 {
        call.natural(3, 100)?
    } else {
        1
    };
    Ok((0..order).try_fold(y.clone(), along)?.into())
}

fn differentiate(call: &mut Call) -> Result<Value> {
    call.evaluator.allows_unknown_functions = true;
    let mut requests: Vec<(Option<&Node>, Option<&Node>)> = Vec::new();
    for &node in &call.arguments[1..] {
        let is_count = |node: &Node| match node.name() {
            Some(name) => call
                .evaluator
                .bound(name)
                .is_some_and(|value| value.scalar().is_ok_and(Expr::is_constant)),
            None => true,
        };
        match (&node.syntax, requests.last_mut()) {
            (Syntax::Call(name, parts), _) if name == "repeat" => {
                requests.push((parts.first(), parts.get(1)))
            }
            (Syntax::List(parts) | Syntax::Set(parts), _)
                if parts.len() == 2 && is_count(&parts[1]) =>
            {
                requests.push((parts.first(), parts.get(1)))
            }
            (Syntax::Number(_), None) => requests.push((None, Some(node))),
            (_, Some((_, count @ None))) if is_count(node) => *count = Some(node),
            _ => requests.push((Some(node), None)),
        }
    }
    if requests.is_empty() {
        requests.push((None, None));
    }
    let mut rounds = Vec::new();
    for &(variable, count) in &requests {
        let order = count
            .map(|node| call.evaluator.scalar(node))
            .transpose()?
            .map_or(Some(1), |order| order.as_i64());
        match order {
            Some(order @ 0..=MAX_ORDER) => rounds.push((
                variable.map(|node| call.declare(node)).transpose()?,
                order as u64,
            )),
            Some(1..) => {
                return Err(Error::limit(format!(
                    "the order of a derivative is at most {MAX_ORDER}"
                )));
            }
            _ => {
                return Err(Error::bad_argument(
                    "the order of a derivative must be an integer that is not negative",
                ));
            }
        }
    }
    let (subject, first) = call.subject(requests[0].0)?;
    if let Some((Some(absent), _)) = rounds[1..].iter().find(|(variable, _)| {
        variable
            .as_ref()
            .is_some_and(|found| !subject.symbols().contains(found))
    }) {
        axiom_core::notes::warn(format!(
            "{absent} is read as a variable to differentiate by, not as an order"
        ));
    }
    subject.try_map(&mut |expr| {
        let differentiate = |expr: Expr, (variable, order): &(Option<Expr>, u64)| {
            let (slope, holes) =
                derivative_with_holes(&expr, variable.as_ref().unwrap_or(&first), *order)?;
            call.holes.extend(holes);
            Ok::<_, Error>(slope)
        };
        rounds
            .iter()
            .try_fold(expr.clone(), differentiate)?
            .defined()
    })
}
