//! Limits, series and residues.

use axiom_core::{Error, Expr, Result, pow};
use axiom_grammar::{Node, Syntax};
use axiom_series::Side;

use super::{flattened, is_variable};
use crate::value::{Report, Value};
use crate::verbs::{Call, Verb};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["limit", "lim"],
        parameters: "f, x?, a?, side?, dir=, Direction=",
        summary: "The limit as x tends to a (default 0); side is + or 1 from the right, - or -1 from the left",
        example: ("limit((1 + 2/n)^n, n, inf)", "exp(2)"),
        run: limit,
    },
    Verb {
        names: &["taylor", "series"],
        parameters: "f, x?, a?, order?, n=, x0= | f, x = a, order?",
        summary: "The series at a (default 0) up to and including the power order (default 5); data.order is the remainder",
        example: ("taylor(tan(x), x = 0, 5)", "x + x^3/3 + 2*x^5/15"),
        run: taylor,
    },
    Verb {
        names: &["residue"],
        parameters: "f, z, a | f, z = a",
        summary: "The coefficient of 1/(z - a) in the Laurent series",
        example: ("residue(exp(z)/z^3, z, 0)", "1/2"),
        run: residue,
    },
];

/// The subject, its variable, and the arguments after them.
fn subject<'call>(call: &mut Call<'call, '_>) -> Result<(Value, Expr, Vec<&'call Node>)> {
    let mut rest = flattened(&call.arguments[1..]);
    let variable = rest
        .first()
        .is_some_and(|node| is_variable(node))
        .then(|| rest.remove(0));
    let (subject, variable) = call.subject(variable)?;
    Ok((subject, variable, rest))
}

fn side_of(call: &mut Call, node: &Node, right_is_positive: bool) -> Result<Side> {
    let word = match &node.syntax {
        Syntax::Text(word) | Syntax::Name(word) => word.to_ascii_lowercase(),
        _ => call
            .evaluator
            .scalar(node)?
            .as_i64()
            .map_or_else(String::new, |sign| {
                (if right_is_positive { sign } else { -sign }).to_string()
            }),
    };
    match word.as_str() {
        "+" | "1" | "right" | "plus" | "fromabove" => Ok(Side::Right),
        "-" | "-1" | "left" | "minus" | "frombelow" => Ok(Side::Left),
        "+-" | "0" | "both" | "twosided" => Ok(Side::Both),
        _ => Err(Error::bad_argument("the side of a limit is +, -, 1 or -1").at(node.span)),
    }
}

fn limit(call: &mut Call) -> Result<Value> {
    let (subject, variable, mut rest) = subject(call)?;
    // Wolfram's Direction names the way that x moves: 1 is from below.
    let mut direction = call.keyword("Direction");
    if rest.len() == 3 && rest[1].name() == Some("Direction") {
        direction = rest.pop();
        rest.pop();
    }
    if rest.len() > 2 {
        return Err(Error::bad_argument(
            "limit takes one variable, one point and one side",
        ));
    }
    let point = rest
        .first()
        .map_or_else(|| Ok(Expr::zero()), |node| call.evaluator.scalar(node))?;
    let side = match (rest.get(1).copied().or(call.keyword("dir")), direction) {
        (Some(node), _) => side_of(call, node, true)?,
        (_, Some(node)) => side_of(call, node, false)?,
        _ => Side::Both,
    };
    subject.try_map(&mut |expr| {
        axiom_series::limit(Value::from(expr).scalar()?, &variable, &point, side)
    })
}

fn taylor(call: &mut Call) -> Result<Value> {
    call.evaluator.allows_unknown_functions = true;
    let (subject, variable, rest) = subject(call)?;
    if rest.len() > 2 {
        return Err(Error::bad_argument(
            "a series takes one variable, one point and one order",
        ));
    }
    let point = rest
        .first()
        .copied()
        .or(call.keyword("x0"))
        .map_or_else(|| Ok(Expr::zero()), |node| call.evaluator.scalar(node))?;
    let order = rest
        .get(1)
        .copied()
        .or(call.keyword("n"))
        .map_or_else(|| Ok(Expr::int(5)), |node| call.evaluator.scalar(node))?;
    let order = order
        .as_i64()
        .ok_or_else(|| Error::bad_argument("the order of a series must be an integer"))?;
    let series = axiom_series::taylor(subject.scalar()?, &variable, &point, order)?;
    let remainder = series.order.as_ref().map_or_else(
        || "0".to_owned(),
        |order| format!("O({})", pow(&series.base, order)),
    );
    let mut report = Report::new(series.polynomial()).with("order", remainder);
    report.ascending = !point.is_infinite();
    // In a canonical sum 2*(x - 1) would merge with the constant term, and hide the coefficients.
    if series.base.is_sum() && !report.value.scalar()?.has_inexact() {
        report.written = Some(axiom_core::print::sum_as_given(
            &series
                .terms
                .iter()
                .map(|(exponent, coefficient)| (coefficient.clone(), pow(&series.base, exponent)))
                .collect::<Vec<_>>(),
        ));
    }
    Ok(report.into())
}

fn residue(call: &mut Call) -> Result<Value> {
    let (subject, variable, rest) = subject(call)?;
    let [point] = rest[..] else {
        return Err(Error::bad_argument(
            "residue takes one variable and one point",
        ));
    };
    Ok(axiom_series::residue(subject.scalar()?, &variable, &call.evaluator.scalar(point)?)?.into())
}
