//! Verbs that solve for a function or a sequence.

use axiom_calculus::{OdeSolution, solve_ode, solve_ode_series, solve_recurrence};
use axiom_core::UnknownFunction;
use axiom_core::{Error, Expr, Func, Kind, Result};
use axiom_eval::verb::{Reach, Rest};
use axiom_eval::{Call, Evaluator, Report, Value, Verb, form};
use axiom_grammar::{Comparison, Node, Syntax};

use super::{numerical, partial};
use crate::assumptions::items;
use crate::find;

const MAX_SERIES_ORDER: i64 = 60;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["desolve", "dsolve", "odesolve", "solve_ode"],
        summary: "Solves differential equations, with any conditions in the list; order=n \
            gives a power series",
        example: (
            "desolve([y'' + y = 0, y(0) = 0, y'(0) = 1], x, y)",
            "sin(x)",
        ),
        forms: &[form!(
            |call,
             equations: &Node,
             variables: Rest<&Node>,
             #[keyword_only] order: Option<Expr>,
             #[keyword_only] ics: Option<&Node>| {
                let problem = Differential::read(call, equations, &variables.0, ics)?;
                match order {
                    Some(order) => problem.series(&order)?,
                    None => problem.solve()?,
                }
            }
        )],
    },
    Verb {
        names: &["ndsolve"],
        summary: "Solves differential equations with initial or boundary conditions numerically: \
            the values at a point, or without at= a function to call and plot",
        example: (
            "ndsolve([y' = x^2 + y^2, y(0) = 1], x, y, at=1/2)",
            "2.066999712",
        ),
        forms: &[form!(
            |call,
             equations: &Node,
             variables: Rest<&Node>,
             #[keyword_only] at: Option<Value>,
             #[keyword_only] ics: Option<&Node>| {
                let problem = Differential::read(call, equations, &variables.0, ics)?;
                numerical::solve(problem, &variables.0, at)?
            }
        )],
    },
    Verb {
        names: &["pdsolve"],
        summary: "Solves a linear partial differential equation of the first order, or the heat \
            or wave equation; order=n gives the first terms of a series",
        example: ("pdsolve(u_t + c*u_x = 0, u(x, t))", "F(x - c*t)"),
        forms: &[form!(
            |call, equations: &Node, function: &Node, #[keyword_only] order: Option<Expr>| {
                partial::solve(call, equations, function, order)?
            }
        )],
    },
    Verb {
        names: &["rsolve", "solve_recurrence"],
        summary: "The closed form of a linear recurrence",
        example: ("rsolve(a(n) = 2*a(n - 1), a(n), a(0) = 3)", "3*2^n"),
        forms: &[
            form!(|call, equations: &Node, more: Rest<&Node>| recurrence(
                call, equations, &more.0
            )?)
            .shown_as(&["equations, sequence?, starts..."]),
        ],
    },
];

/// `left - right` of each equation, read with unknown functions allowed.
pub(super) fn differences(call: &mut Call, nodes: &[&Node]) -> Result<Vec<Expr>> {
    call.evaluator.allows_unknown_functions = true;
    let values = nodes
        .iter()
        .map(|node| call.evaluator.value(node))
        .collect::<Result<Vec<_>>>()?;
    let whole = Value::from(values).conjunction()?;
    let parts = match whole.as_call() {
        Some((Func::And, parts)) => parts,
        _ => std::slice::from_ref(&whole),
    };
    let difference = |part: &Expr| match part.as_call() {
        Some((Func::Equal, [left, right])) => Ok(left - right),
        _ => Err(Error::bad_argument(format!(
            "expected equations, but got {part}"
        ))),
    };
    parts.iter().map(difference).collect()
}

/// The indices at which conditions such as `a(0) = 1` fix a sequence.
fn fixed_indices(differences: &[Expr], variable: &Expr) -> Vec<Expr> {
    let mut points = Vec::new();
    for difference in differences {
        difference.walk(&mut |part| {
            if let Kind::Unknown(_, arguments) = part.kind() {
                points.extend(
                    arguments
                        .iter()
                        .filter(|point| point.is_free_of(variable))
                        .cloned(),
                );
            }
        });
    }
    points
}

/// The conditions of a list, or of a dictionary such as `{y(0): 1}`.
fn as_equations(conditions: &Node) -> Vec<Node> {
    let equation = |item: &Node| match &item.syntax {
        Syntax::Range(place, value) => {
            let rest = vec![(Comparison::Equal, (**value).clone())];
            Node::new(Syntax::Compare(place.clone(), rest), item.span)
        }
        _ => item.clone(),
    };
    items(conditions).iter().map(equation).collect()
}

fn push_once<'a>(names: &mut Vec<&'a str>, name: &'a str) {
    if !names.contains(&name) {
        names.push(name);
    }
}

pub(super) fn without_primes(name: &str) -> &str {
    name.trim_end_matches('\'')
}

/// The names that the text of a differential problem uses, in order of appearance.
#[derive(Default)]
struct Names<'a> {
    functions: Vec<&'a str>,
    /// Those that are differentiated by, or that a derivative is taken at.
    variables: Vec<&'a str>,
    /// Names with primes, as they are written.
    primed: Vec<&'a str>,
    others: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn of(evaluator: &Evaluator, equations: &[&'a Node]) -> Self {
        let mut names = Self::default();
        for equation in equations {
            equation.walk(&mut |node| names.visit(evaluator, node));
        }
        for equation in equations {
            equation.walk(&mut |node| names.visit_arguments(node));
        }
        names
    }

    fn visit(&mut self, evaluator: &Evaluator, node: &'a Node) {
        let Some(name) = node.head() else { return };
        if name.ends_with('\'') {
            if evaluator.bound(without_primes(name)).is_none() {
                push_once(&mut self.functions, without_primes(name));
                push_once(&mut self.primed, name);
            }
            return;
        }

        let Some((_, parts)) = node.as_call() else {
            return push_once(&mut self.others, name);
        };
        if find(name).is_none_or(|verb| verb.name() != "diff") {
            return;
        }
        if let Some(function) = parts.first().and_then(Node::head)
            && Func::named(function).next().is_none()
            && evaluator.bound(function).is_none()
            && (function.len() == 1 || find(function).is_none())
        {
            push_once(&mut self.functions, function);
        }
        if let Some(variable) = parts.get(1).and_then(Node::name) {
            push_once(&mut self.variables, variable);
        }
    }

    fn visit_arguments(&mut self, node: &'a Node) {
        if let Some((name, parts)) = node.as_call()
            && name.ends_with('\'')
            && self.functions.contains(&without_primes(name))
        {
            for variable in parts
                .iter()
                .filter_map(Node::name)
                .filter(|name| *name != "pi")
            {
                push_once(&mut self.variables, variable);
            }
        }
    }

    /// Puts the functions that the arguments name first, and returns the independent variable.
    fn choose(&mut self, arguments: &[&'a Node]) -> &'a str {
        let (mut functions, mut variable) = (Vec::new(), None);
        for argument in arguments {
            argument.walk(&mut |part| match part.head().map(without_primes) {
                Some(name) if self.functions.contains(&name) => push_once(&mut functions, name),
                _ => variable = part.name().or(variable),
            });
        }
        for name in &self.functions {
            push_once(&mut functions, name);
        }
        self.functions = functions;

        let prefers_time = self.functions.contains(&"x")
            || self.others.contains(&"t") && !self.others.contains(&"x");
        variable
            .or(self.variables.first().copied())
            .unwrap_or(if prefers_time { "t" } else { "x" })
    }
}

/// Differential equations and their conditions, each as an expression that is to be zero.
pub(super) struct Differential {
    pub differences: Vec<Expr>,
    pub variable: Expr,
    pub functions: Vec<String>,
}

impl Differential {
    fn read(
        call: &mut Call,
        first: &Node,
        arguments: &[&Node],
        conditions: Option<&Node>,
    ) -> Result<Self> {
        let has_relation = |node: &&Node| {
            let mut found = false;
            node.walk(&mut |part| found |= matches!(part.syntax, Syntax::Compare(..)));
            found
        };
        let (more, others): (Vec<&Node>, Vec<&Node>) =
            arguments.iter().copied().partition(has_relation);
        let conditions = conditions.map_or_else(Vec::new, as_equations);
        let equations: Vec<&Node> = [first].into_iter().chain(more).chain(&conditions).collect();

        let mut names = Names::of(call.evaluator, &equations);
        if names.functions.is_empty() {
            return Err(Error::bad_argument(
                "the equation has no derivative, such as y' or diff(y, x)",
            ));
        }
        let name = names.choose(&others);
        let variable = call.declare_real(name)?;

        for written in names.functions.iter().chain(&names.primed) {
            let name = without_primes(written);
            let function = UnknownFunction {
                name: name.into(),
                orders: vec![(written.len() - name.len()) as u32],
            };
            call.evaluator.bind_local(
                written,
                Expr::unknown(function, vec![variable.clone()]).into(),
            );
        }
        let functions = names.functions.iter().map(ToString::to_string).collect();
        let differences = differences(call, &equations)?;
        // A derivative in the equation is not defined at a corner, and need not be.
        call.require_almost_everywhere(&variable, &-Expr::infinity(), &Expr::infinity())?;
        Ok(Self {
            differences,
            variable,
            functions,
        })
    }

    fn solve(self) -> Result<Value> {
        Ok(
            match solve_ode(&self.differences, &self.variable, &self.functions)? {
                OdeSolution::Implicit(mut relations) if relations.len() == 1 => {
                    relations.remove(0).into()
                }
                OdeSolution::Implicit(relations) => Value::set(relations),
                OdeSolution::Explicit(mut solutions) if self.functions.len() > 1 => {
                    Report::new(solutions.swap_remove(0))
                        .with("components", self.functions)
                        .into()
                }
                OdeSolution::Explicit(solutions) if solutions.len() == 1 => {
                    solutions[0][0].clone().into()
                }
                OdeSolution::Explicit(solutions) => Value::set(solutions.concat()),
            },
        )
    }

    fn series(self, order: &Expr) -> Result<Value> {
        let (Some(degree @ 0..=MAX_SERIES_ORDER), [function]) =
            (order.as_i64(), &self.functions[..])
        else {
            return Err(Error::bad_argument(format!(
                "a series needs one function, and an order from 0 to {MAX_SERIES_ORDER}"
            )));
        };
        let polynomial =
            solve_ode_series(&self.differences, &self.variable, function, degree as u32)?;
        Ok(Report {
            ascending: true,
            ..Report::new(polynomial)
        }
        .into())
    }
}

/// The letters of the first term such as `a(n + 1)`.
fn sequence_and_index<'a>(nodes: impl Iterator<Item = &'a Node>) -> Option<(&'a str, &'a str)> {
    let mut found = None;
    for node in nodes {
        node.walk(&mut |part| {
            if let Some((name, [argument])) = part.as_call()
                && name.len() == 1
            {
                argument
                    .walk(&mut |inner| found = found.or(inner.name().map(|index| (name, index))));
            }
        });
    }
    found
}

fn recurrence(call: &mut Call, first: &Node, arguments: &[&Node]) -> Result<Value> {
    let is_sequence = |node: &&Node| {
        node.name().is_some()
            || node
                .as_call()
                .is_some_and(|(name, _)| name.len() < 3 && name != "Eq")
    };
    let (named, mut equations): (Vec<&Node>, Vec<&Node>) =
        arguments.iter().copied().partition(is_sequence);
    equations.insert(0, first);
    let (name, index) = sequence_and_index(named.iter().chain(&equations).copied())
        .ok_or_else(|| Error::bad_argument("the recurrence must be in a sequence such as a(n)"))?;

    let n = call.declare_name(index);
    let differences = differences(call, &equations)?;
    for start in fixed_indices(&differences, &n) {
        call.require_assumed(&n, Reach::IntegersFrom(&start))?;
    }
    call.require_at_integers(&n, &Expr::zero(), &Expr::infinity())?;
    Ok(match &solve_recurrence(&differences, name, &n)?[..] {
        [only] => only.into(),
        several => Value::set(several),
    })
}
