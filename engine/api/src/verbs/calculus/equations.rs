//! Verbs that solve for a function or a sequence.

use axiom_calculus::{OdeSolution, solve_ode, solve_ode_series, solve_recurrence};
use axiom_core::{Error, Expr, Func, Result, UnknownFunction, notes};
use axiom_grammar::{Node, Syntax};

use crate::value::{Report, Value};
use crate::verbs::algebra::conjunction;
use crate::verbs::{self, Call, Verb};

const MAX_SERIES_ORDER: i64 = 60;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["desolve", "dsolve", "odesolve", "solve_ode"],
        parameters: "equations, variables..., order=, ics=",
        summary: "Solves differential equations, with any conditions in the list; order=n gives a power series",
        example: (
            "desolve([y'' + y = 0, y(0) = 0, y'(0) = 1], x, y)",
            "sin(x)",
        ),
        run: differential,
    },
    Verb {
        names: &["rsolve", "solve_recurrence"],
        parameters: "equations, sequence?, starts...",
        summary: "The closed form of a linear recurrence",
        example: ("rsolve(a(n) = 2*a(n - 1), a(n), a(0) = 3)", "3*2^n"),
        run: recurrence,
    },
];

/// `left - right` of each equation, read with unknown functions allowed.
fn differences(call: &mut Call, nodes: &[&Node]) -> Result<Vec<Expr>> {
    call.evaluator.allows_unknown_functions = true;
    let values = nodes
        .iter()
        .map(|node| call.evaluator.value(node))
        .collect::<Result<Vec<_>>>()?;
    let whole = conjunction(&values.into())?;
    let parts = if matches!(whole.as_call(), Some((Func::And, _))) {
        whole.children()
    } else {
        std::slice::from_ref(&whole)
    };
    let difference = |part: &Expr| match part.as_call() {
        Some((Func::Equal, [left, right])) => Ok(left - right),
        _ => Err(Error::bad_argument(format!(
            "expected equations, but got {part}"
        ))),
    };
    parts.iter().map(difference).collect()
}

fn push_once(names: &mut Vec<String>, name: &str) {
    names.extend((!names.iter().any(|known| known == name)).then(|| name.to_owned()));
}

/// What the text shows of a differential problem, in order of appearance.
#[derive(Default)]
struct Survey {
    functions: Vec<String>,
    /// The names that are differentiated by, or that a function is taken at.
    variables: Vec<String>,
    /// Names with primes, as they are written.
    primed: Vec<String>,
    mentioned: Vec<String>,
}

impl Survey {
    fn of(call: &Call, nodes: &[&Node]) -> Self {
        let mut survey = Self::default();
        let mut visit = |node: &Node| match &node.syntax {
            Syntax::Name(name) | Syntax::Call(name, _) if name.ends_with('\'') => {
                let stem = name.trim_end_matches('\'');
                if call.evaluator.bound(stem).is_none() {
                    push_once(&mut survey.functions, stem);
                    push_once(&mut survey.primed, name);
                }
            }
            Syntax::Call(name, parts)
                if verbs::find(name).is_some_and(|verb| verb.name() == "diff") =>
            {
                if let Some(Syntax::Name(function) | Syntax::Call(function, _)) =
                    parts.first().map(|part| &part.syntax)
                    && Func::named(function).next().is_none()
                    && call.evaluator.bound(function).is_none()
                    && (function.len() == 1 || verbs::find(function).is_none())
                {
                    push_once(&mut survey.functions, function);
                }
                parts
                    .get(1)
                    .and_then(Node::name)
                    .iter()
                    .for_each(|variable| push_once(&mut survey.variables, variable));
            }
            Syntax::Name(name) => push_once(&mut survey.mentioned, name),
            _ => {}
        };
        nodes.iter().for_each(|node| node.walk(&mut visit));
        let mut arguments = |node: &Node| {
            if let Syntax::Call(name, parts) = &node.syntax
                && survey
                    .functions
                    .iter()
                    .any(|function| function == name.trim_end_matches('\''))
                && name.ends_with('\'')
            {
                parts
                    .iter()
                    .filter_map(Node::name)
                    .filter(|name| *name != "pi")
                    .for_each(|name| push_once(&mut survey.variables, name));
            }
        };
        nodes.iter().for_each(|node| node.walk(&mut arguments));
        survey
    }
}

fn differential(call: &mut Call) -> Result<Value> {
    let is_equation = |node: &Node| {
        let mut found = false;
        node.walk(&mut |part| found |= matches!(part.syntax, Syntax::Compare(..)));
        found
    };
    let (mut equations, others): (Vec<&Node>, Vec<&Node>) = call.arguments[1..]
        .iter()
        .copied()
        .partition(|node| is_equation(node));
    equations.insert(0, call.node(0)?);
    equations.extend(call.keyword("ics"));
    let survey = Survey::of(call, &equations);
    let (mut functions, mut variable) = (Vec::new(), None);
    for node in others {
        node.walk(&mut |part| match &part.syntax {
            Syntax::Name(name) | Syntax::Call(name, _) if survey.functions.contains(name) => {
                push_once(&mut functions, name)
            }
            Syntax::Name(name) => variable = Some(name.clone()),
            _ => {}
        });
    }
    survey
        .functions
        .iter()
        .for_each(|name| push_once(&mut functions, name));
    if functions.is_empty() {
        return Err(Error::bad_argument(
            "the equation has no derivative, such as y' or diff(y, x)",
        ));
    }
    let mentions = |name: &str| survey.mentioned.iter().any(|known| known == name);
    let prefers_time = functions.iter().any(|name| name == "x") || mentions("t") && !mentions("x");
    let variable = variable
        .or(survey.variables.first().cloned())
        .unwrap_or_else(|| if prefers_time { "t" } else { "x" }.to_owned());
    let x = Expr::symbol(&variable);
    call.evaluator.bind_local(&variable, x.clone().into());
    for written in functions.iter().chain(&survey.primed) {
        let name = written.trim_end_matches('\'');
        let function = UnknownFunction {
            name: name.into(),
            orders: vec![(written.len() - name.len()) as u32],
        };
        call.evaluator
            .bind_local(written, Expr::unknown(function, vec![x.clone()]).into());
    }
    let differences = differences(call, &equations)?;
    if let Some(node) = call.keyword("order") {
        let degree = call
            .evaluator
            .scalar(node)?
            .as_i64()
            .filter(|degree| (0..=MAX_SERIES_ORDER).contains(degree) && functions.len() == 1);
        let degree = degree.ok_or_else(|| {
            Error::bad_argument(format!(
                "a series needs one function, and an order from 0 to {MAX_SERIES_ORDER}"
            ))
        })?;
        notes::warn(format!(
            "this is the Taylor polynomial of the solution, up to the power {degree}"
        ));
        return Ok(Report {
            ascending: true,
            ..Report::new(solve_ode_series(
                &differences,
                &x,
                &functions[0],
                degree as u32,
            )?)
        }
        .into());
    }
    Ok(match solve_ode(&differences, &x, &functions)? {
        OdeSolution::Implicit(relation) => relation.into(),
        OdeSolution::Explicit(mut solutions) if functions.len() > 1 => {
            Report::new(solutions.swap_remove(0))
                .with("components", functions)
                .into()
        }
        OdeSolution::Explicit(solutions) if solutions.len() == 1 => solutions[0][0].clone().into(),
        OdeSolution::Explicit(solutions) => Value::set(solutions.concat()),
    })
}

fn recurrence(call: &mut Call) -> Result<Value> {
    let is_sequence = |node: &&Node| {
        matches!(&node.syntax, Syntax::Call(name, _) if name.len() < 3 && name != "Eq")
            || node.name().is_some()
    };
    let (named, mut equations): (Vec<&Node>, Vec<&Node>) =
        call.arguments[1..].iter().copied().partition(is_sequence);
    equations.insert(0, call.node(0)?);
    let mut found = None;
    for node in named.iter().chain(&equations) {
        node.walk(&mut |part| {
            if let Syntax::Call(name, arguments) = &part.syntax
                && let ([argument], 1) = (&arguments[..], name.len())
            {
                argument.walk(&mut |inner| {
                    drop(inner.name().map(|index| {
                        found
                            .get_or_insert((name.clone(), index.to_owned()))
                            .clone()
                    }))
                });
            }
        });
    }
    let (name, index) = found
        .ok_or_else(|| Error::bad_argument("the recurrence must be in a sequence such as a(n)"))?;
    let n = call.evaluator.symbol(&index);
    call.evaluator.bind_local(&index, n.clone().into());
    Ok(solve_recurrence(&differences(call, &equations)?, &name, &n)?.into())
}
