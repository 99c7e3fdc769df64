//! Verbs that find optima and describe graphs.

use axiom_algebra::ranked_symbols;
use axiom_calculus::{Optimum, analyze, minimize};
use axiom_core::{Error, Expr, Func, Result, notes};
use axiom_grammar::{Node, Syntax};
use axiom_solve::{RealSet, Span};

use super::several::as_point;
use crate::value::{Report, Value};
use crate::verbs::algebra::conjunction;
use crate::verbs::{Call, Verb};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["minimize", "minimise", "MinValue"],
        parameters: "f, x? | f, x, a, b | f, x = a..b | f, constraints, variables?",
        summary: "The global minimum; its points are in data.at",
        example: ("minimize(x^2 - 6*x + 14, x)", "5"),
        run: |call| value(call, 1),
    },
    Verb {
        names: &["maximize", "maximise", "MaxValue"],
        parameters: "f, x? | f, x, a, b | f, x = a..b | f, constraints, variables?",
        summary: "The global maximum; its points are in data.at",
        example: ("maximize(x*y, [x + y = 10], [x, y])", "25"),
        run: |call| value(call, -1),
    },
    Verb {
        names: &["argmin", "fMin"],
        parameters: "f, x? | f, x, a, b | f, x = a..b | f, constraints, variables?",
        summary: "The points of the global minimum",
        example: ("argmin(x^2 - 6*x, x)", "{3}"),
        run: |call| points(call, 1),
    },
    Verb {
        names: &["argmax", "fMax"],
        parameters: "f, x? | f, x, a, b | f, x = a..b | f, constraints, variables?",
        summary: "The points of the global maximum",
        example: ("argmax(x*(4 - x), x, 0, 1)", "{1}"),
        run: |call| points(call, -1),
    },
    Verb {
        names: &["analyze_function", "curve_sketch"],
        parameters: "f, x?",
        summary: "The domain; the data hold zeros, extrema, inflections, asymptotes, symmetry and monotonicity",
        example: ("analyze_function(ln(x)/x)", "x > 0"),
        run: describe,
    },
];

/// The minimum of `sign*f`.
fn optimum(call: &mut Call, sign: i64) -> Result<Optimum> {
    let mut nodes: Vec<&Node> = call.arguments[1..].to_vec();
    if let [only] = nodes[..] {
        match (
            only.as_equation().map(|(x, range)| (x, &range.syntax)),
            &only.syntax,
        ) {
            (Some((x, Syntax::Range(low, high))), _) => nodes = vec![x, low, high],
            (_, Syntax::List(items) | Syntax::Sequence(items))
                if items.len() == 3 && items[0].name().is_some() && items[1].name().is_none() =>
            {
                nodes = items.iter().collect()
            }
            _ => {}
        }
    }
    let is_variable = |node: &Node| {
        node.name().is_some_and(|name| {
            call.evaluator
                .bound(name)
                .is_none_or(|value| value.condition().is_err() && value.items().is_err())
        })
    };
    let names_variables = |node: &&Node| {
        is_variable(node)
            || matches!(&node.syntax, Syntax::List(items) | Syntax::Set(items) if !items.is_empty() && items.iter().all(is_variable))
    };
    let (named, limits): (Vec<&Node>, Vec<&Node>) = if nodes.len() == 3 {
        (vec![nodes[0]], Vec::new())
    } else {
        nodes.iter().copied().partition(names_variables)
    };
    let named = named
        .iter()
        .map(|node| call.declare_all(node))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let mut constraints = limits
        .iter()
        .map(|node| conjunction(&call.evaluator.value(node)?))
        .collect::<Result<Vec<_>>>()?;
    if let [_, low, high] = nodes[..] {
        let [x] = &named[..] else {
            return Err(call.wrong(1, "one variable"));
        };
        constraints.push(
            Span::closed(call.evaluator.scalar(low)?, call.evaluator.scalar(high)?).condition(x),
        );
    }
    let subject = call.node(0)?;
    let (value, domain) = call
        .evaluator
        .with_domain(|evaluator| evaluator.value(subject))?;
    // Wolfram's form puts the constraints in one list with the function.
    let f = match value.items() {
        Ok([f, others @ ..]) => {
            constraints.push(conjunction(&others.to_vec().into())?);
            f.scalar()?.clone()
        }
        _ => value.scalar()?.clone(),
    };
    let variables = if named.is_empty() {
        ranked_symbols(&[&constraints[..], std::slice::from_ref(&f)].concat())
    } else {
        named
    };
    if variables.is_empty() {
        return Err(Error::bad_argument("there is no variable to optimise over"));
    }
    constraints.extend(
        domain
            .conditions()
            .filter(|hole| variables.iter().any(|variable| hole.contains(variable)))
            .cloned(),
    );
    minimize(
        &(f * sign),
        &axiom_core::call(Func::And, constraints),
        &variables,
    )
}

fn value(call: &mut Call, sign: i64) -> Result<Value> {
    let Optimum { value, points } = optimum(call, sign)?;
    if points.is_empty() {
        notes::warn(if value.is_infinite() {
            "the function is unbounded"
        } else {
            "this bound is approached, but not attained"
        });
    }
    Ok(Report::new(value * sign)
        .with(
            "at",
            Value::list(points.iter().map(|point| as_point(point))),
        )
        .into())
}

fn points(call: &mut Call, sign: i64) -> Result<Value> {
    let Optimum { value, points } = optimum(call, sign)?;
    if points.is_empty() {
        return Err(Error::undefined(format!(
            "there is no optimum: the function approaches {} without reaching it",
            value * sign
        )));
    }
    Ok(
        Report::new(Value::set(points.iter().map(|point| as_point(point))))
            .with("optimum", value * sign)
            .into(),
    )
}

fn describe(call: &mut Call) -> Result<Value> {
    let (_, x) = call.subject(call.arguments.get(1).copied())?;
    let subject = call.node(0)?;
    let (f, holes) = call
        .evaluator
        .with_domain(|evaluator| evaluator.scalar(subject))?;
    let analysis = analyze(&axiom_algebra::exact(&f), &holes, &x)?;
    let region = |set: RealSet| {
        set.index
            .iter()
            .for_each(|index| notes::condition(format!("{index} in Z")));
        set.points()
            .filter(|points| !points.is_empty())
            .map_or_else(|| set.condition(&x).into(), Value::list)
    };
    let domain = analysis.domain.condition(&x);
    let parts: [(&'static str, Option<Value>); 9] = [
        (
            "zeros",
            analysis.zeros.map(|set| {
                if set.is_empty() {
                    Value::list(Vec::<Expr>::new())
                } else {
                    region(set)
                }
            }),
        ),
        ("minima", analysis.minima.map(Value::from)),
        ("maxima", analysis.maxima.map(Value::from)),
        ("inflections", analysis.inflections.map(Value::from)),
        ("increasing", analysis.increasing.map(region)),
        ("decreasing", analysis.decreasing.map(region)),
        (
            "vertical_asymptotes",
            analysis.vertical_asymptotes.map(Value::from),
        ),
        ("asymptotes", Some(analysis.asymptotes.into())),
        ("symmetry", Some(analysis.symmetry.into())),
    ];
    let report = parts.into_iter().fold(
        Report::new(&domain).with("domain", &domain),
        |report, (key, value)| report.with(key, value.unwrap_or_else(|| "not found".into())),
    );
    Ok(analysis
        .period
        .into_iter()
        .fold(report, |report, period| report.with("period", period))
        .into())
}
