//! How `pdsolve` reads its problem, and what it gives for a series.

use std::sync::Arc;

use axiom_calculus::{PdeSolution, solve_pde};
use axiom_core::print::{Style, text_and_latex};
use axiom_core::{Error, Expr, Kind, Result, UnknownFunction, add, notes};
use axiom_eval::{Call, Evaluator, ForeignBody, Report, Request, Value};
use axiom_grammar::Node;

use super::equations::differences;

const MAX_TERMS: i64 = 200;

/// The function, and the names of its variables.
struct Subject<'a> {
    name: &'a str,
    variables: [&'a str; 2],
}

impl Subject<'_> {
    /// The derivative that a name such as `u_xx` stands for.
    fn derivative(&self, written: &str) -> Option<UnknownFunction> {
        let mut rest = written.strip_prefix(self.name)?;
        if !rest.is_empty() {
            rest = rest.strip_prefix('_').filter(|rest| !rest.is_empty())?;
        }
        let mut orders = vec![0, 0];
        while !rest.is_empty() {
            let index = (0..2).find(|&k| rest.starts_with(self.variables[k]))?;
            orders[index] += 1;
            rest = &rest[self.variables[index].len()..];
        }
        let name = self.name.into();
        Some(UnknownFunction { name, orders })
    }
}

pub(super) fn solve(
    call: &mut Call,
    equations: &Node,
    function: &Node,
    order: Option<Expr>,
) -> Result<Value> {
    let subject = match function.as_call() {
        Some((name, [x, y])) if x.name() != y.name() => {
            x.name().zip(y.name()).map(|(x, y)| Subject {
                name,
                variables: [x, y],
            })
        }
        _ => None,
    };
    let subject = subject.ok_or_else(|| {
        Error::bad_argument("the function must be given with its two variables, as in u(x, t)")
    })?;

    let [first, second] = subject.variables;
    let variables = [call.declare_real(first)?, call.declare_real(second)?];
    equations.walk(&mut |node| {
        if let Some(written) = node.name()
            && let Some(derivative) = subject.derivative(written)
        {
            let value = Expr::unknown(derivative, variables.to_vec());
            call.evaluator.bind_local(written, value.into());
        }
    });
    let with_derivatives = |difference: &Expr| {
        difference.replace(&mut |node| match node.kind() {
            Kind::Unknown(written, arguments) if arguments.len() == 2 => {
                let mut derivative = subject.derivative(&written.name)?;
                (0..2).for_each(|k| derivative.orders[k] += written.orders[k]);
                Some(Expr::unknown(derivative, arguments.clone()))
            }
            _ => None,
        })
    };
    let differences: Vec<Expr> = differences(call, &[equations])?
        .iter()
        .map(with_derivatives)
        .collect();
    for variable in &variables {
        call.require_almost_everywhere(variable, &-Expr::infinity(), &Expr::infinity())?;
    }

    match solve_pde(&differences, subject.name, &variables)? {
        PdeSolution::Closed(solution) => Ok(solution.into()),
        PdeSolution::Series {
            head,
            term,
            index,
            first,
        } => {
            let series = Series {
                head,
                term,
                index,
                first,
                variables,
            };
            match order {
                Some(order) => series.truncated(&order),
                None => Ok(series.into_function(&subject)),
            }
        }
    }
}

/// `head` plus the sum of `term` from `index = first` on.
struct Series {
    head: Expr,
    term: Expr,
    index: Expr,
    first: i64,
    variables: [Expr; 2],
}

impl Series {
    fn truncated(&self, order: &Expr) -> Result<Value> {
        let Some(last @ 1..=MAX_TERMS) = order.as_i64() else {
            return Err(Error::bad_argument(format!(
                "the order must be from 1 to {MAX_TERMS}"
            )));
        };
        let last = last.max(self.first - 1);
        notes::warn(format!(
            "this is the series of the solution, up to the mode {last}"
        ));
        let terms = (self.first..=last).map(|n| self.term.subs(&self.index, &n.into()));
        Ok((&self.head + add(terms)).into())
    }

    /// No expression is an infinite sum, so the value is a function that is shown as one.
    fn into_function(self, subject: &Subject) -> Value {
        let Self { index, first, .. } = &self;
        let (text, latex) = text_and_latex(&self.term, Style::default());
        let mut written = (
            format!("sum({text}, {index}, {first}, inf)"),
            format!(r"\sum_{{{index}={first}}}^{{\infty}} {latex}"),
        );
        if !self.head.is_zero() {
            let (text, latex) = text_and_latex(&self.head, Style::default());
            written = (
                format!("{text} + {}", written.0),
                format!("{latex} + {}", written.1),
            );
        }

        let data = vec![("term", (&self.term).into()), ("head", (&self.head).into())];
        let parameters = subject.variables.map(str::to_owned).into();
        let function = Value::foreign_function(subject.name, parameters, Arc::new(self));
        Report {
            written: Some(written),
            data,
            ..Report::new(function)
        }
        .into()
    }
}

impl ForeignBody for Series {
    fn call(&self, evaluator: &mut Evaluator, arguments: Vec<Value>) -> Result<Value> {
        let [x, y] = &Value::from(arguments).scalars()?[..] else {
            return Err(Error::bad_argument("the function takes 2 arguments"));
        };
        let [own_x, own_y] = self.variables.clone();
        let pairs = [(own_x, x.clone()), (own_y, y.clone())];
        let parts = [
            self.term.subs_all(&pairs),
            self.index.clone(),
            self.first.into(),
            Expr::infinity(),
        ];
        let sum = evaluator.call_named(Request {
            name: "sum",
            values: parts.map(Value::from).into(),
            keywords: Vec::new(),
            when: Vec::new(),
            shows_unknown_calls: false,
        })?;
        Ok((self.head.subs_all(&pairs) + sum.scalar()?).into())
    }
}
