//! Indefinite, definite and multiple integrals.

use axiom_core::{Error, Expr, Result, derivative, notes, pow, sqrt};
use axiom_grammar::{Node, Syntax};

use super::{flattened, is_variable};
use crate::value::Value;
use crate::verbs::{Call, Verb};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["integrate", "int", "integral", "antiderivative"],
        parameters: "f, x? | f, x, a, b | f, x = a..b...",
        summary: "An antiderivative, or the integral from a to b; with several ranges the first is innermost",
        example: ("integrate(x*exp(-x), x, 0, inf)", "1"),
        run: integrate,
    },
    Verb {
        names: &["iint", "iiint"],
        parameters: "f, x, a, b, y, c, d...",
        summary: "A double or triple integral; the first range is innermost",
        example: ("iint(x*y^2, y, 0, x, x, 0, 3)", "81/5"),
        run: integrate,
    },
    Verb {
        names: &["nintegrate", "nint", "quad"],
        parameters: "f, x, a, b | f, x = a..b...",
        summary: "A definite integral as a decimal",
        example: ("nintegrate(x^x, x, 0, 1)", "0.7834305107"),
        run: |call| integrate(call)?.try_map(&mut |value| Ok(axiom_algebra::approximate(value, 0))),
    },
    Verb {
        names: &["arcLen", "arc_length"],
        parameters: "f, x, a, b | f, x = a..b",
        summary: "The length of the graph of f, or of the curve whose coordinates f lists",
        example: ("arcLen([cos(t), sin(t)], t, 0, pi)", "pi"),
        run: arc_length,
    },
];

/// A variable, if one is named, with its bounds, if there are any.
type Range<'a> = (Option<&'a Node>, Option<[&'a Node; 2]>);

fn ranges<'a>(arguments: &[&'a Node]) -> Result<Vec<Range<'a>>> {
    let is_grouped = |node: &&Node| {
        matches!(
            node.syntax,
            Syntax::List(_) | Syntax::Set(_) | Syntax::Compare(..) | Syntax::Arrow(..)
        )
    };
    let groups: Vec<Vec<&Node>> = match arguments {
        _ if arguments.iter().any(is_grouped)
            && arguments
                .iter()
                .all(|node| is_grouped(node) || is_variable(node)) =>
        {
            arguments.iter().map(|node| flattened(&[node])).collect()
        }
        [first, second] if is_variable(first) && is_variable(second) => {
            vec![vec![first], vec![second]]
        }
        [] => vec![Vec::new()],
        _ => flattened(arguments).chunks(3).map(<[_]>::to_vec).collect(),
    };
    let is_alone = groups.len() == 1;
    let range = |group: Vec<&'a Node>| match group[..] {
        [] => Ok((None, None)),
        [variable] => Ok((Some(variable), None)),
        [from, to] if is_alone && !is_variable(from) => Ok((None, Some([from, to]))),
        [variable, from, to] => Ok((Some(variable), Some([from, to]))),
        _ => Err(Error::bad_argument(
            "a range is a variable with both of its bounds",
        )),
    };
    groups.into_iter().map(range).collect()
}

fn integrate(call: &mut Call) -> Result<Value> {
    over_ranges(call, None)
}

fn arc_length(call: &mut Call) -> Result<Value> {
    over_ranges(
        call,
        Some(|curve, variable| {
            let coordinates = curve
                .scalars()
                .or_else(|_| Ok::<_, Error>(vec![variable.clone(), curve.scalar()?.clone()]))?;
            let squares = coordinates
                .iter()
                .map(|coordinate| Ok(pow(derivative(coordinate, variable)?, 2)))
                .collect::<Result<Vec<_>>>()?;
            Ok(sqrt(axiom_algebra::simplify(&axiom_core::add(squares))).into())
        }),
    )
}

/// Makes the integrand from the first argument and its variable.
type Integrand = fn(Value, &Expr) -> Result<Value>;

fn over_ranges(call: &mut Call, integrand: Option<Integrand>) -> Result<Value> {
    call.evaluator.allows_unknown_functions = true;
    let mut ranges = ranges(&call.arguments[1..])?;
    // An integral directly inside another is found knowing the outer range.
    while let Syntax::Call(name, inner) = &call.node(0)?.syntax
        && inner.len() > 1
        && ranges[0].0.is_some()
        && integrand.is_none()
        && VERBS[0]
            .names
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
    {
        ranges.splice(0..0, self::ranges(&inner[1..].iter().collect::<Vec<_>>())?);
        call.arguments[0] = &inner[0];
    }
    // An inner bound may use an outer variable, but no bound means its own.
    let mut outermost_first = Vec::new();
    for (variable, bounds) in ranges.iter().rev() {
        let bounds = bounds
            .map(|[from, to]| {
                Ok::<_, Error>([call.evaluator.scalar(from)?, call.evaluator.scalar(to)?])
            })
            .transpose()?;
        outermost_first.push((variable.map(|node| call.declare(node)).transpose()?, bounds));
    }
    let (subject, conditions, checks) = notes::isolated(|| call.subject(ranges[0].0));
    let (subject, first) = subject?;
    let restricts = |condition: &&String| {
        condition.contains(['<', '>'])
            && condition
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|name| name == first.to_string())
    };
    if let Some(condition) = conditions
        .iter()
        .find(restricts)
        .filter(|_| ranges[0].1.is_some())
    {
        return Err(
            Error::unsolved(format!("the integrand was found only where {condition}"))
                .with_hint("state that first with assume"),
        );
    }
    conditions.into_iter().for_each(notes::condition);
    checks.into_iter().for_each(notes::checked);
    let ranges: Vec<_> = outermost_first
        .into_iter()
        .rev()
        .map(|(variable, bounds)| (variable.unwrap_or_else(|| first.clone()), bounds))
        .collect();
    let is_stray = |x: &Expr| x.to_string().len() > 1 && !subject.symbols().contains(x);
    if let Some((stray, _)) = ranges[1..]
        .iter()
        .find(|(x, bounds)| bounds.is_none() && is_stray(x))
    {
        notes::warn(format!(
            "{stray} is read as a variable of integration, not as an option"
        ));
    }
    let subject = match integrand {
        Some(integrand) => integrand(subject, &first)?,
        None => subject,
    };
    subject.try_map(&mut |expr| {
        let value = axiom_integrate::iterated(Value::from(expr).scalar()?, &ranges)?;
        Ok(match &ranges[..] {
            [(x, Some([from, to]))]
                if value.has_inexact()
                    && !expr.has_inexact()
                    && from.is_zero()
                    && *to == Expr::infinity() =>
            {
                by_transform(expr, x, &value).unwrap_or(value)
            }
            _ => value,
        })
    })
}

/// A convergent integral over the positive line is the limit at 0 of its Laplace transform.
fn by_transform(f: &Expr, x: &Expr, quadrature: &Expr) -> Option<Expr> {
    let s = Expr::dummy("s", axiom_core::Facts::POSITIVE);
    let at_zero = || {
        let transformed = axiom_calculus::transforms::laplace(f, x, &s).ok()?;
        let value =
            axiom_series::limit(&transformed, &s, &Expr::zero(), axiom_series::Side::Right).ok()?;
        let [exact, found] = [&value, quadrature].map(|side| axiom_numeric::enclose(side, 32).ok());
        let found = found?;
        (!value.has_infinity() && found.widen(&(found.width() * 16u32)).overlaps(&exact?))
            .then(|| axiom_algebra::simplify(&value))
    };
    axiom_core::budget::attempt(axiom_core::budget::INTEGRAL_BY_TRANSFORM, || {
        notes::quietly(at_zero)
    })
    .ok()?
}
