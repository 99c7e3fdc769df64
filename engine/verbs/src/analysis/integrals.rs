//! Indefinite, definite and multiple integrals.

use axiom_algebra::approximate;
use axiom_calculus::integral;
use axiom_calculus::vector::speed;
use axiom_core::{Error, Expr, Result, notes};
use axiom_eval::verb::Rest;
use axiom_eval::{Call, Value, Verb, form};
use axiom_grammar::{Node, Syntax};

use super::{flattened, is_variable};
use crate::programs::whole_number;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["integrate", "int", "integral", "antiderivative"],
        summary: "An antiderivative, or the integral from a to b; with several ranges the \
            first is innermost",
        example: ("integrate(x*exp(-x), x, 0, inf)", "1"),
        forms: &[
            form!(|call, f: &Node, ranges: Rest<&Node>| integrate_or_truncate(call, f, &ranges.0)?)
                .shown_as(&["f, x?", "f, x, a, b", "f, x = a..b..."]),
        ],
    },
    Verb {
        names: &["iint", "iiint"],
        summary: "A double or triple integral over ranges, the first innermost, or over a region",
        example: ("iint(x*y^2, y, 0, x, x, 0, 3)", "81/5"),
        forms: &[
            form!(|call, f: &Node, ranges: Rest<&Node>| integrate(call, f, &ranges.0)?)
                .shown_as(&["f, x, a, b, y, c, d...", "f, inequalities, [x, y...]"]),
        ],
    },
    Verb {
        names: &["nintegrate", "nint", "quad"],
        summary: "A definite integral as a decimal",
        example: ("nintegrate(x^x, x, 0, 1)", "0.7834305107"),
        forms: &[form!(|call, f: &Node, ranges: Rest<&Node>| {
            let value = integrate(call, f, &ranges.0)?;
            value.try_map(&mut |value| Ok(approximate(value, 0)))?
        })
        .shown_as(&["f, x, a, b", "f, x = a..b..."])],
    },
    Verb {
        names: &["arcLen", "arc_length"],
        summary: "The length of the graph of f, or of the curve whose coordinates f lists",
        example: ("arcLen([cos(t), sin(t)], t, 0, pi)", "pi"),
        forms: &[
            form!(|call, f: &Node, range: Rest<&Node>| arc_length(call, f, &range.0)?)
                .shown_as(&["f, x, a, b", "f, x = a..b"]),
        ],
    },
];

/// One range as it is written.
struct Range<'a> {
    variable: Option<&'a Node>,
    bounds: Option<[&'a Node; 2]>,
}

/// At least one range, innermost first.
fn written_ranges<'a>(arguments: &[&'a Node]) -> Result<Vec<Range<'a>>> {
    let is_grouped = |node: &&Node| {
        matches!(
            node.syntax,
            Syntax::List(_) | Syntax::Set(_) | Syntax::Compare(..) | Syntax::Arrow(..)
        )
    };
    let are_grouped = arguments.iter().any(is_grouped)
        && arguments
            .iter()
            .all(|node| is_grouped(node) || is_variable(node));
    let groups: Vec<Vec<&Node>> = match arguments {
        _ if are_grouped => arguments.iter().map(|node| flattened(&[node])).collect(),
        [first, second] if is_variable(first) && is_variable(second) => {
            vec![vec![first], vec![second]]
        }
        [] => vec![Vec::new()],
        _ => flattened(arguments).chunks(3).map(<[_]>::to_vec).collect(),
    };

    let is_alone = groups.len() == 1;
    let range = |group: Vec<&'a Node>| {
        let (variable, bounds) = match group[..] {
            [] => (None, None),
            [variable] => (Some(variable), None),
            [from, to] if is_alone && !is_variable(from) => (None, Some([from, to])),
            [variable, from, to] => (Some(variable), Some([from, to])),
            _ => {
                return Err(Error::bad_argument(
                    "a range is a variable with both of its bounds",
                ));
            }
        };
        Ok(Range { variable, bounds })
    };
    groups.into_iter().map(range).collect()
}

/// Joins the ranges of integrals that stand directly inside this one, so that each is found
/// knowing the outer ranges.
fn unnested<'a>(mut f: &'a Node, arguments: &[&'a Node]) -> Result<(&'a Node, Vec<Range<'a>>)> {
    let mut ranges = written_ranges(arguments)?;
    while let Some((name, [inner, rest @ ..])) = f.as_call()
        && !rest.is_empty()
        && ranges[0].variable.is_some()
        && VERBS[0]
            .names
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
    {
        ranges.splice(0..0, written_ranges(&rest.iter().collect::<Vec<_>>())?);
        f = inner;
    }
    Ok((f, ranges))
}

/// What is integrated, and each variable with its bounds, innermost first.
struct Integrand {
    value: Value,
    ranges: Vec<(Expr, Option<[Expr; 2]>)>,
}

impl Integrand {
    fn read(call: &mut Call, f: &Node, written: &[Range]) -> Result<Self> {
        call.evaluator.allows_unknown_functions = true;
        // An inner bound may use an outer variable, but no bound means its own.
        let mut outermost_first = Vec::new();
        for range in written.iter().rev() {
            let bounds = match range.bounds {
                Some([from, to]) => {
                    Some([call.evaluator.scalar(from)?, call.evaluator.scalar(to)?])
                }
                None => None,
            };
            outermost_first.push((
                range.variable.map(|node| call.declare(node)).transpose()?,
                bounds,
            ));
        }

        let (value, first) = call.written_subject(f, written[0].variable)?;
        let ranges: Vec<_> = outermost_first
            .into_iter()
            .rev()
            .map(|(variable, bounds)| (variable.unwrap_or_else(|| first.clone()), bounds))
            .collect();
        let is_stray = |x: &Expr| x.to_string().len() > 1 && !value.symbols().contains(x);
        if let Some((stray, _)) = ranges[1..]
            .iter()
            .find(|(x, bounds)| bounds.is_none() && is_stray(x))
        {
            notes::warn(format!(
                "{stray} is read as a variable of integration, not as an option"
            ));
        }

        for (variable, bounds) in &ranges {
            if let Some([from, to]) = bounds {
                call.use_up(variable);
                call.require_almost_everywhere(variable, from, to)?;
            }
        }
        call.leave_variables_free();
        Ok(Self { value, ranges })
    }

    fn integrate(&self) -> Result<Value> {
        self.value
            .without_readings()?
            .try_map(&mut |expr| integral(Value::from(expr).scalar()?, &self.ranges))
    }
}

fn integrate(call: &mut Call, f: &Node, arguments: &[&Node]) -> Result<Value> {
    if let [region, variables] = arguments
        && is_region(region)
    {
        return over_region(call, f, region, variables);
    }
    let (f, ranges) = unnested(f, arguments)?;
    Integrand::read(call, f, &ranges)?.integrate()
}

/// Whether an argument is an inequality, or several.
fn is_region(node: &Node) -> bool {
    match &node.syntax {
        Syntax::Compare(..) => node.as_equation().is_none(),
        Syntax::List(parts) => !parts.is_empty() && parts.iter().all(is_region),
        _ => matches!(node.as_call(), Some(("and" | "or", _))),
    }
}

fn over_region(call: &mut Call, f: &Node, region: &Node, variables: &Node) -> Result<Value> {
    let variables = call.declare_all(variables)?;
    let (region, domain) = call
        .evaluator
        .with_domain(|evaluator| evaluator.value(region))?;
    let region = region.conjunction()?;
    let region = axiom_core::call(axiom_core::Func::And, domain.conditions().chain([&region]));
    let f = call.evaluator.scalar(f)?;
    call.require_formal_in(&variables, &[&f, &region])?;
    if let Some(condition) = call.take_conditions_on(&variables).first() {
        return Err(axiom_eval::found_only_where(condition));
    }
    Ok(axiom_calculus::integral_over(&f, &region, &variables)?.into())
}

/// `int` is also Python's conversion to an integer.
fn integrate_or_truncate(call: &mut Call, f: &Node, arguments: &[&Node]) -> Result<Value> {
    if call.name == "int"
        && let Some(whole) = whole_number(call.evaluator, f, arguments)?
    {
        return Ok(whole.into());
    }
    integrate(call, f, arguments)
}

fn arc_length(call: &mut Call, f: &Node, arguments: &[&Node]) -> Result<Value> {
    let ranges = written_ranges(arguments)?;

    let mut curve = Integrand::read(call, f, &ranges)?;

    let parameter = &curve.ranges[0].0;
    let coordinates = match curve.value.scalars() {
        Ok(coordinates) => coordinates,
        Err(_) => vec![parameter.clone(), curve.value.scalar()?.clone()],
    };
    curve.value = speed(&coordinates, parameter)?.into();
    curve.integrate()
}
