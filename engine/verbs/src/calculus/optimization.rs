//! Verbs that find optima and describe graphs.

use axiom_algebra::{approximate, exact, ranked_symbols};
use axiom_calculus::{Extent, Optimum, analyze, best_found, minimize};
use axiom_core::{Code, Condition, Error, Expr, Facts, Func, Guarded, Result, notes};
use axiom_eval::verb::Rest;
use axiom_eval::{Call, Evaluator, Report, Value, Verb, form};
use axiom_grammar::{Node, Syntax};
use axiom_solve::{RealSet, Solutions, Span};

use super::as_point;
use crate::algebra::Numbers;
use crate::assumptions::{items, restrict};

const SHAPES: &[&str] = &[
    "f, x?",
    "f, x, a, b",
    "f, x = a..b",
    "f, constraints, variables?",
];

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["minimize", "minimise", "MinValue"],
        summary: "The global minimum; its points are in data.at",
        example: ("minimize(x^2 - 6*x + 14, x)", "5"),
        forms: &[
            form!(|call, f: &Node, more: Rest<&Node>| best_value(optimum(
                call,
                f,
                &more.0,
                Goal::Least
            )?))
            .shown_as(SHAPES),
        ],
    },
    Verb {
        names: &["maximize", "maximise", "MaxValue"],
        summary: "The global maximum; its points are in data.at",
        example: ("maximize(x*y, [x + y = 10], [x, y])", "25"),
        forms: &[
            form!(|call, f: &Node, more: Rest<&Node>| best_value(optimum(
                call,
                f,
                &more.0,
                Goal::Greatest
            )?))
            .shown_as(SHAPES),
        ],
    },
    Verb {
        names: &["nminimize"],
        summary: "The minimum as a decimal. If it cannot be proved, the best that a search finds, with \
            a warning",
        example: ("nminimize(x^4 - 3*x, x)", "-2.044260667"),
        forms: &[form!(|call, f: &Node, more: Rest<&Node>| {
            in_decimals(call, f, &more.0, Goal::Least)?
        })
        .shown_as(SHAPES)],
    },
    Verb {
        names: &["nmaximize"],
        summary: "The maximum as a decimal. If it cannot be proved, the best that a search finds, with \
            a warning",
        example: ("nmaximize(x*exp(-x), x)", "0.3678794412"),
        forms: &[form!(|call, f: &Node, more: Rest<&Node>| {
            in_decimals(call, f, &more.0, Goal::Greatest)?
        })
        .shown_as(SHAPES)],
    },
    Verb {
        names: &["argmin", "fMin"],
        summary: "The points of the global minimum",
        example: ("argmin(x^2 - 6*x, x)", "{3}"),
        forms: &[
            form!(|call, f: &Node, more: Rest<&Node>| best_points(optimum(
                call,
                f,
                &more.0,
                Goal::Least
            )?)?)
            .shown_as(SHAPES),
        ],
    },
    Verb {
        names: &["argmax", "fMax"],
        summary: "The points of the global maximum",
        example: ("argmax(x*(4 - x), x, 0, 1)", "{1}"),
        forms: &[
            form!(|call, f: &Node, more: Rest<&Node>| best_points(optimum(
                call,
                f,
                &more.0,
                Goal::Greatest
            )?)?)
            .shown_as(SHAPES),
        ],
    },
    Verb {
        names: &["analyze_function", "curve_sketch"],
        summary: "The domain; the data hold zeros, extrema, inflections, asymptotes, symmetry \
            and monotonicity",
        example: ("analyze_function(ln(x)/x)", "x > 0"),
        forms: &[form!(|call, f: &Node, x: Option<&Node>| describe(
            call, f, x
        )?)],
    },
];

/// The factor that turns the problem into one of minimising.
#[derive(Clone, Copy)]
enum Goal {
    Least = 1,
    Greatest = -1,
}

/// `x, a, b`, `x = a..b` or `(x, a, b)`.
fn as_interval<'a>(arguments: &[&'a Node]) -> Option<[&'a Node; 3]> {
    match *arguments {
        [x, low, high] => Some([x, low, high]),
        [only] => match (only.as_equation(), &only.syntax) {
            (
                Some((
                    x,
                    Node {
                        syntax: Syntax::Range(low, high),
                        ..
                    },
                )),
                _,
            ) => Some([x, low, high]),
            (_, Syntax::List(items))
                if let [x, low, high] = &items[..]
                    && x.name().is_some()
                    && low.name().is_none() =>
            {
                Some([x, low, high])
            }
            _ => None,
        },
        _ => None,
    }
}

fn names_variables(evaluator: &Evaluator, node: &Node) -> bool {
    let is_variable = |node: &Node| {
        node.name().is_some_and(|name| {
            evaluator
                .bound(name)
                .is_none_or(|value| value.condition().is_err() && value.items().is_err())
        })
    };
    match &node.syntax {
        Syntax::List(items) | Syntax::Set(items) => {
            !items.is_empty() && items.iter().all(is_variable)
        }
        _ => is_variable(node),
    }
}

/// The variables that are named, and the constraints.
fn feasible_set(call: &mut Call, arguments: &[&Node]) -> Result<(Vec<Expr>, Vec<Expr>)> {
    if let Some([x, low, high]) = as_interval(arguments) {
        let variables = call.declare_all(x)?;
        let [x] = &variables[..] else {
            return Err(call.wrong(1, "one variable"));
        };
        let inside =
            Span::closed(call.evaluator.scalar(low)?, call.evaluator.scalar(high)?).condition(x);
        return Ok((variables, vec![inside]));
    }

    let (named, limits): (Vec<&Node>, Vec<&Node>) = arguments
        .iter()
        .partition(|node| names_variables(call.evaluator, node));
    let variables = call.declare_each(&named)?;
    let constraints = limits
        .iter()
        .map(|node| call.evaluator.value(node)?.conjunction());
    Ok((variables, constraints.collect::<Result<_>>()?))
}

/// Takes a closing `Integers` or `Reals` off the arguments, and restricts the variables to it.
fn without_numbers<'a, 'b>(
    call: &mut Call,
    subject: &Node,
    arguments: &'b [&'a Node],
) -> Result<&'b [&'a Node]> {
    let Some((last, rest)) = arguments.split_last() else {
        return Ok(arguments);
    };
    let is_unused = |name: &str| {
        name.len() > 1 && !subject.mentions(name) && !rest.iter().any(|node| node.mentions(name))
    };
    let facts = match Numbers::named(last, call.evaluator).filter(|(_, name)| is_unused(name)) {
        None => return Ok(arguments),
        Some((Numbers::Real, _)) => return Ok(rest),
        Some((Numbers::Integer, _)) => Facts::INTEGER,
        Some((Numbers::Natural, _)) => {
            notes::warn("the natural numbers are taken to start at 1");
            Facts::INTEGER.and(Facts::POSITIVE)
        }
        Some((Numbers::Signed(sign), _)) => sign,
        Some(_) => {
            return Err(
                Error::bad_argument("an optimum is taken over Reals or Integers").at(last.span),
            );
        }
    };

    let variables: Vec<&Node> = match as_interval(rest) {
        Some([x, ..]) => vec![x],
        None => rest
            .iter()
            .copied()
            .filter(|node| names_variables(call.evaluator, node))
            .collect(),
    };
    if variables.is_empty() {
        return Err(Error::bad_argument(format!("name the variables before {last}")).at(last.span));
    }
    for variable in variables {
        restrict(call.evaluator, items(variable), facts)?;
    }
    Ok(rest)
}

/// An optimum, with the problem that it solves.
struct Solved {
    optimum: Optimum,
    f: Expr,
    constraint: Expr,
    variables: Vec<Expr>,
}

/// Finds the least value of a function, under a constraint, in some variables.
type Minimizer = fn(&Expr, &Expr, &[Expr]) -> Result<Optimum>;

fn optimum(call: &mut Call, subject: &Node, arguments: &[&Node], goal: Goal) -> Result<Solved> {
    optimum_by(minimize, call, subject, arguments, goal)
}

fn in_decimals(call: &mut Call, subject: &Node, arguments: &[&Node], goal: Goal) -> Result<Report> {
    let proved_or_found: Minimizer =
        |f, constraint, variables| match minimize(f, constraint, variables) {
            Err(error) if error.code == Code::Unsolved => {
                let optimum = best_found(f, constraint, variables)?;
                notes::warn(
                    "this is only the best local optimum that was found; it is not proved global",
                );
                Ok(optimum)
            }
            proved => proved,
        };
    let mut solved = optimum_by(proved_or_found, call, subject, arguments, goal)?;
    let Optimum { value, points, .. } = &mut solved.optimum;
    for number in points
        .iter_mut()
        .flatten()
        .chain([value])
        .filter(|x| !x.is_infinite())
    {
        *number = approximate(number, 0);
    }
    Ok(best_value(solved))
}

fn optimum_by(
    method: Minimizer,
    call: &mut Call,
    subject: &Node,
    arguments: &[&Node],
    goal: Goal,
) -> Result<Solved> {
    let arguments = without_numbers(call, subject, arguments)?;
    let (mut variables, mut constraints) = feasible_set(call, arguments)?;
    let (value, domain) = call
        .evaluator
        .with_domain(|evaluator| evaluator.value(subject))?;
    // Wolfram's form puts the constraints in one list with the function.
    let f = match value.items() {
        Ok([f, others @ ..]) => {
            constraints.push(Value::from(others.to_vec()).conjunction()?);
            f.scalar()?
        }
        _ => value.scalar()?,
    };

    if variables.is_empty() {
        variables = ranked_symbols(&[&constraints[..], std::slice::from_ref(f)].concat());
    }
    if variables.is_empty() {
        return Err(Error::bad_argument("there is no variable to optimise over"));
    }
    constraints.extend(
        domain
            .conditions()
            .filter(|hole| variables.iter().any(|variable| hole.contains(variable)))
            .cloned(),
    );

    call.require_formal_in(&variables, &Vec::from_iter(constraints.iter().chain([f])))?;
    let (existence, others): (Vec<_>, Vec<_>) = call
        .take_conditions_on(&variables)
        .into_iter()
        .map(|condition| call.evaluator.condition_at(&condition, &[]))
        .partition(|condition| matches!(condition, Condition::Exists(_)));
    constraints.extend(existence.iter().filter_map(Condition::predicate).cloned());
    call.evaluator.prove_within(&others, &constraints, &[])?;

    let sign = goal as i64;
    let constraint = axiom_core::call(Func::And, constraints);
    let mut optimum = method(&(f * sign), &constraint, &variables)?;
    optimum.value = optimum.value * sign;
    Ok(Solved {
        optimum,
        f: f.clone(),
        constraint,
        variables,
    })
}

fn best_value(solved: Solved) -> Report {
    let Optimum {
        value,
        points,
        extent,
    } = solved.optimum;
    match extent {
        Extent::Listed => {}
        Extent::Periodic(period) => notes::condition(Condition::remark(format!(
            "the optimum repeats with period {period}"
        ))),
        Extent::Wider => {
            notes::warn("other points may be as good; argmin and argmax give them all")
        }
    }
    if points.is_empty() {
        notes::warn(if value.is_infinite() {
            "the function is unbounded"
        } else {
            "this bound is approached, but not attained"
        });
    }
    Report::new(value).with(
        "at",
        Value::list(points.iter().map(|point| as_point(point))),
    )
}

fn best_points(solved: Solved) -> Result<Report> {
    let Solved {
        optimum,
        f,
        constraint,
        variables,
    } = solved;
    if optimum.points.is_empty() {
        return Err(Error::undefined(format!(
            "there is no optimum: the function approaches {} without reaching it",
            optimum.value
        )));
    }
    let points = match optimum.all_points(&f, &constraint, &variables) {
        Solutions::Points(points) => Value::set(points.iter().map(|point| as_point(point))),
        Solutions::Region(condition) => condition.into(),
    };
    Ok(Report::new(points).with("optimum", optimum.value))
}

fn region(set: RealSet, x: &Expr) -> Value {
    if let Some(index) = &set.index {
        notes::condition(Condition::Index(index.clone()));
    }
    match set.points() {
        Some(points) if !points.is_empty() => points.into(),
        _ => set.condition(x).into(),
    }
}

fn describe(call: &mut Call, subject: &Node, variable: Option<&Node>) -> Result<Report> {
    let (_, x) = call.written_subject(subject, variable)?;
    let (f, mut holes) = call
        .evaluator
        .with_domain(|evaluator| evaluator.scalar(subject))?;
    for condition in call.take_conditions_on(std::slice::from_ref(&x)) {
        match call.evaluator.condition_at(&condition, &[]) {
            Condition::Exists(predicate) => holes.defined.push(predicate),
            _ => return Err(axiom_eval::found_only_where(&condition)),
        }
    }
    let analysis = analyze(&exact(&f), &holes, &x)?;

    let zeros = |Guarded { value: set, when }: Guarded<RealSet>| {
        if set.is_empty() {
            return Vec::<Expr>::new().into();
        }
        let Some(index) = set.index.clone().filter(|_| !when.is_empty()) else {
            return region(set, &x);
        };
        // Other features share the index, so what only the zeros need of it stays with them.
        let needs = when.iter().filter_map(Condition::predicate).cloned();
        notes::condition(Condition::Index(index));
        axiom_core::call(Func::And, [set.condition(&x)].into_iter().chain(needs)).into()
    };
    let parts = [
        ("zeros", analysis.zeros.map(zeros)),
        ("minima", analysis.minima.map(Value::from)),
        ("maxima", analysis.maxima.map(Value::from)),
        ("inflections", analysis.inflections.map(Value::from)),
        ("increasing", analysis.increasing.map(|set| region(set, &x))),
        ("decreasing", analysis.decreasing.map(|set| region(set, &x))),
        (
            "vertical_asymptotes",
            analysis.vertical_asymptotes.map(Value::from),
        ),
        ("asymptotes", analysis.asymptotes.map(Value::from)),
        ("symmetry", analysis.symmetry.map(Value::from)),
    ];

    if let Some(index) = &analysis.domain.index {
        notes::condition(Condition::Index(index.clone()));
    }
    let domain = analysis.domain.condition(&x);
    let mut report = Report::new(&domain).with("domain", &domain);
    for (key, value) in parts {
        report = report.with(key, value.unwrap_or_else(|| "not found".into()));
    }
    if let Some(period) = analysis.period {
        report = report.with("period", period);
    }
    Ok(report)
}
