//! Limits, series and residues.

use axiom_core::{Error, Expr, Facts, Result, pow};
use axiom_eval::verb::{Reach, Rest, Variable};
use axiom_eval::{Call, Report, Value, Verb, form};
use axiom_grammar::{Node, Syntax};
use axiom_series::Side;

use super::{flattened, is_variable};

const DEFAULT_ORDER: i64 = 5;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["limit", "lim"],
        summary: "The limit as x tends to a (default 0); side is + or 1 from the right, - or \
            -1 from the left",
        example: ("limit((1 + 2/n)^n, n, inf)", "exp(2)"),
        forms: &[form!(
            |call,
             f: &Node,
             more: Rest<&Node>,
             #[keyword_only] dir: Option<&Node>,
             #[keyword_only(Direction)] direction: Option<&Node>| limit(
                call, f, &more.0, dir, direction
            )?
        )
        .shown_as(&["f, x?, a?, side?, dir=, Direction="])],
    },
    Verb {
        names: &["taylor", "series"],
        summary: "The series at a (default 0) up to and including the power order (default \
            5); data.order is the remainder",
        example: ("taylor(tan(x), x = 0, 5)", "x + x^3/3 + 2*x^5/15"),
        forms: &[form!(|call,
                        f: &Node,
                        more: Rest<&Node>,
                        #[keyword_only] x0: Option<&Node>,
                        #[keyword_only] n: Option<&Node>| taylor(
            call, f, &more.0, x0, n
        )?)
        .shown_as(&["f, x?, a?, order?, n=, x0=", "f, x = a, order?"])],
    },
    Verb {
        names: &["series_coefficient"],
        summary: "The coefficient of x^n in the series at 0, as a formula in n",
        example: ("series_coefficient(1/(1 - 2*x)^2, x, n)", "(n + 1)*2^n"),
        forms: &[form!(|call, f: Value, x: Variable, n: Expr| {
            let (f, x) = call.subject(f, Some(x))?;
            axiom_calculus::sums::series_coefficient(f.scalar()?, &x, &n)?
        })],
    },
    Verb {
        names: &["residue"],
        summary: "The coefficient of 1/(z - a) in the Laurent series",
        example: ("residue(exp(z)/z^3, z, 0)", "1/2"),
        forms: &[
            form!(|call, f: &Node, more: Rest<&Node>| residue(call, f, &more.0)?)
                .shown_as(&["f, z, a", "f, z = a"]),
        ],
    },
];

/// The subject, its variable, and the arguments after them.
fn subject<'a>(
    call: &mut Call,
    f: &Node,
    arguments: &[&'a Node],
) -> Result<(Value, Expr, Vec<&'a Node>)> {
    let mut rest = flattened(arguments);
    let variable = rest
        .first()
        .is_some_and(|node| is_variable(node))
        .then(|| rest.remove(0));
    let (subject, variable) = call.written_subject(f, variable)?;
    Ok((subject, variable, rest))
}

/// An argument that may stand in a position or under a keyword, but not both.
fn either<'a>(placed: Option<&&'a Node>, named: Option<&'a Node>) -> Result<Option<&'a Node>> {
    match (placed, named) {
        (Some(placed), Some(named)) => Err(Error::bad_argument(format!(
            "{placed} and {named} are given for the same thing"
        ))
        .at(named.span)),
        _ => Ok(placed.copied().or(named)),
    }
}

fn scalar_or(call: &mut Call, node: Option<&Node>, default: i64) -> Result<Expr> {
    node.map_or(Ok(Expr::int(default)), |node| call.evaluator.scalar(node))
}

/// `right` is the number that means "from the right": 1 in Giac, and -1 in Wolfram's `Direction`.
fn side_of(call: &mut Call, node: &Node, right: i64) -> Result<Side> {
    let side = match &node.syntax {
        Syntax::Text(word) | Syntax::Name(word) => match word.to_ascii_lowercase().as_str() {
            "+" | "1" | "right" | "plus" | "fromabove" => Some(Side::Right),
            "-" | "-1" | "left" | "minus" | "frombelow" => Some(Side::Left),
            "+-" | "0" | "both" | "twosided" => Some(Side::Both),
            _ => None,
        },
        _ => match call.evaluator.scalar(node)?.as_i64() {
            Some(0) => Some(Side::Both),
            Some(sign) if sign == right => Some(Side::Right),
            Some(sign) if sign == -right => Some(Side::Left),
            _ => None,
        },
    };
    side.ok_or_else(|| Error::bad_argument("the side of a limit is +, -, 1 or -1").at(node.span))
}

fn limit(
    call: &mut Call,
    f: &Node,
    arguments: &[&Node],
    dir: Option<&Node>,
    direction: Option<&Node>,
) -> Result<Value> {
    let (subject, variable, rest) = subject(call, f, arguments)?;
    if rest.len() > 2 {
        return Err(Error::bad_argument(
            "limit takes one variable, one point and one side",
        ));
    }
    let point = scalar_or(call, rest.first().copied(), 0)?;
    let side = match either(either(rest.get(1), dir)?.as_ref(), direction)? {
        Some(node) => side_of(call, node, if direction.is_some() { -1 } else { 1 })?,
        None => call.side_with_values(&variable, &point),
    };
    call.use_up(&variable);
    call.require_near(&variable, &point, side)?;
    subject.try_map(&mut |expr| {
        axiom_series::limit_in_domain(Value::from(expr).scalar()?, &variable, &point, side)
    })
}

fn taylor(
    call: &mut Call,
    f: &Node,
    arguments: &[&Node],
    point: Option<&Node>,
    order: Option<&Node>,
) -> Result<Report> {
    call.evaluator.allows_unknown_functions = true;
    let (subject, variable, rest) = subject(call, f, arguments)?;
    if rest.len() > 2 {
        return Err(Error::bad_argument(
            "a series takes one variable, one point and one order",
        ));
    }
    let point = scalar_or(call, either(rest.first(), point)?, 0)?;
    let order = scalar_or(call, either(rest.get(1), order)?, DEFAULT_ORDER)?.as_i64();
    let order =
        order.ok_or_else(|| Error::bad_argument("the order of a series must be an integer"))?;

    if variable.is_integer() && !point.is_infinite() {
        call.require_assumed(&variable, Reach::Anywhere)?;
    }
    call.require_near(&variable, &point, Side::Both)?;
    let series = axiom_series::checked_taylor(subject.scalar()?, &variable, &point, order)?;
    let remainder = match &series.order {
        Some(order) => format!("O({})", pow(&series.base, order)),
        None => "0".to_owned(),
    };
    let mut report = Report::new(series.polynomial()).with("order", remainder);
    report.ascending = !point.is_infinite();

    // In a canonical sum 2*(x - 1) would merge with the constant term, and hide the coefficients.
    // Parameters and `i` would take the terms out of the order of their powers.
    let is_rational = |(_, coefficient): &(_, Expr)| coefficient.as_number().is_some();
    if (series.base.is_sum() || !series.terms.iter().all(is_rational))
        && !report.value.scalar()?.has_inexact()
    {
        let terms = series
            .terms
            .iter()
            .map(|(exponent, coefficient)| (coefficient.clone(), pow(&series.base, exponent)));
        report.written = Some(axiom_core::print::sum_as_given(&terms.collect::<Vec<_>>()));
    }
    Ok(report)
}

fn residue(call: &mut Call, f: &Node, arguments: &[&Node]) -> Result<Expr> {
    let (subject, variable, rest) = subject(call, f, arguments)?;
    let [point] = rest[..] else {
        return Err(Error::bad_argument(
            "residue takes one variable and one point",
        ));
    };

    // With a real variable, `conj(z)` and `sqrt(z^2)` would already have been simplified.
    let name = variable.to_string();
    let z = Expr::dummy(&name, Facts::COMPLEX);
    let in_plane = call.evaluator.scoped(|evaluator| {
        evaluator.bind_local(&name, z.clone().into());
        evaluator.scalar(f)
    });
    let function = in_plane.or_else(|_| subject.scalar().cloned())?;
    let point = call.evaluator.scalar(point)?;
    call.require_near(&variable, &point, Side::Both)?;
    axiom_series::isolated_residue(&function.subs(&variable, &z), &z, &point)
}
