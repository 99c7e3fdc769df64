//! Verbs on functions of several variables.

use axiom_algebra::{ranked_symbols, refine, simplify};
use axiom_calculus::{
    CriticalKind, critical_points, gradient, hessian, potential, stationary_points,
};
use axiom_core::{Error, Expr, Func, Result, add, derivative, expand};
use axiom_grammar::Syntax;

use crate::value::{Report, Value};
use crate::verbs::algebra::{conjunction, interpolate};
use crate::verbs::{Call, Verb};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["gradient", "grad"],
        parameters: "f, variables...",
        summary: "The list of partial derivatives",
        example: ("gradient(x^2*y, [x, y])", "[2*x*y, x^2]"),
        run: |call| of_scalar(call, |f, variables| Ok(gradient(f, variables)?.into())),
    },
    Verb {
        names: &["hessian"],
        parameters: "f, variables...",
        summary: "The matrix of second derivatives",
        example: ("hessian(x^2*y, [x, y])", "[[2*y, 2*x], [2*x, 0]]"),
        run: |call| of_scalar(call, |f, variables| Ok(hessian(f, variables)?.into())),
    },
    Verb {
        names: &["laplacian"],
        parameters: "f, variables...",
        summary: "The sum of the second derivatives",
        example: ("laplacian(x^2 + y^2, [x, y])", "4"),
        run: |call| {
            of_scalar(call, |f, variables| {
                Ok(simplify(&hessian(f, variables)?.trace()?).into())
            })
        },
    },
    Verb {
        names: &["jacobian"],
        parameters: "functions, variables...",
        summary: "The matrix of derivatives, with a row for each function",
        example: ("jacobian([x*y, x + y], [x, y])", "[[y, x], [1, 1]]"),
        run: jacobian,
    },
    Verb {
        names: &["divergence", "div"],
        parameters: "field, variables...",
        summary: "The divergence",
        example: ("divergence([x*y, y^2], [x, y])", "3*y"),
        run: |call| {
            of_field(call, |field, variables| {
                Ok(add(field
                    .iter()
                    .zip(variables)
                    .map(|(part, v)| derivative(part, v))
                    .collect::<Result<Vec<_>>>()?)
                .into())
            })
        },
    },
    Verb {
        names: &["curl", "rot"],
        parameters: "field, variables...",
        summary: "The curl; in the plane a scalar",
        example: ("curl([-y, x, 0], [x, y, z])", "[0, 0, 2]"),
        run: |call| of_field(call, curl),
    },
    Verb {
        names: &["potential"],
        parameters: "field, variables...",
        summary: "A function whose gradient is the field",
        example: ("potential([y, x], [x, y])", "x*y"),
        run: |call| {
            of_field(call, |field, variables| {
                Ok(potential(field, variables)?.into())
            })
        },
    },
    Verb {
        names: &["tangent_plane", "tangent_line"],
        parameters: "f, variables, point",
        summary: "The linear approximation at a point",
        example: ("tangent_plane(x*y, [x, y], [2, 3])", "3*x + 2*y - 6"),
        run: tangent,
    },
    Verb {
        names: &["directional_derivative"],
        parameters: "f, variables, point, direction",
        summary: "The slope along a direction, which is normalised",
        example: (
            "directional_derivative(x*y, [x, y], [2, 3], [3, 4])",
            "17/5",
        ),
        run: directional,
    },
    Verb {
        names: &["critical_points", "stationary_points"],
        parameters: "f, variables...",
        summary: "Where the gradient vanishes; the data sort them into minima, maxima and saddles",
        example: ("critical_points(x^2 + y^2 - 2*x, [x, y])", "{[1, 0]}"),
        run: |call| of_scalar(call, classify),
    },
    Verb {
        names: &["lagrange"],
        parameters: "f, g, c, variables | xs, ys, x?",
        summary: "The stationary points of f on g = c; of two lists, the interpolating polynomial",
        example: (
            "lagrange(x + y, x^2 + y^2, 2, [x, y])",
            "{[-1, -1], [1, 1]}",
        ),
        run: lagrange,
    },
];

/// The first argument, and the variables that the others name or else its own.
fn subject(call: &mut Call, end: usize) -> Result<(Value, Vec<Expr>)> {
    let named = call.arguments[1..end]
        .to_vec()
        .iter()
        .map(|node| call.declare_all(node))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let value = call.value(0)?;
    let variables = if named.is_empty() {
        ranked_symbols(&call.variables_of(&value))
    } else {
        named
    };
    if variables.is_empty() {
        Err(Error::bad_argument("there is no variable"))
    } else {
        Ok((value, variables))
    }
}

fn of_scalar(call: &mut Call, apply: fn(&Expr, &[Expr]) -> Result<Value>) -> Result<Value> {
    let (value, variables) = subject(call, call.count())?;
    apply(value.scalar()?, &variables)
}

fn same_length(list: Vec<Expr>, variables: &[Expr]) -> Result<Vec<Expr>> {
    match list.len() == variables.len() {
        true => Ok(list),
        false => Err(Error::bad_argument(format!(
            "there are {} components for {} variables",
            list.len(),
            variables.len()
        ))),
    }
}

fn of_field(call: &mut Call, apply: fn(&[Expr], &[Expr]) -> Result<Value>) -> Result<Value> {
    let (value, variables) = subject(call, call.count())?;
    apply(&same_length(value.scalars()?, &variables)?, &variables)
}

fn jacobian(call: &mut Call) -> Result<Value> {
    let (value, variables) = subject(call, call.count())?;
    Ok(value
        .scalars()?
        .iter()
        .map(|f| gradient(f, &variables))
        .collect::<Result<Vec<_>>>()?
        .into())
}

fn curl(field: &[Expr], variables: &[Expr]) -> Result<Value> {
    let twist = |a: usize, b: usize| {
        Ok::<_, Error>(simplify(
            &(derivative(&field[b], &variables[a])? - derivative(&field[a], &variables[b])?),
        ))
    };
    match field.len() {
        2 => Ok(twist(0, 1)?.into()),
        3 => Ok(vec![twist(1, 2)?, twist(2, 0)?, twist(0, 1)?].into()),
        _ => Err(Error::bad_argument("the field must have 2 or 3 components")),
    }
}

/// The value and the gradient at the point of the third argument, and the offsets from it.
fn linearised(call: &mut Call) -> Result<(Expr, Vec<Expr>, Vec<Expr>)> {
    let point = call.value(2)?;
    let (f, variables) = subject(call, 2)?;
    let point = same_length(
        point
            .scalars()
            .or_else(|_| point.scalar().map(|only| vec![only.clone()]))?,
        &variables,
    )?;
    let values: Vec<_> = variables.iter().cloned().zip(point).collect();
    let slopes = gradient(f.scalar()?, &variables)?
        .iter()
        .map(|slope| refine(&slope.subs_all(&values)))
        .collect::<Result<_>>()?;
    Ok((
        refine(&f.scalar()?.subs_all(&values))?,
        slopes,
        values
            .iter()
            .map(|(variable, value)| variable - value)
            .collect(),
    ))
}

fn tangent(call: &mut Call) -> Result<Value> {
    let (value, slopes, offsets) = linearised(call)?;
    Ok(expand(&(value + axiom_algebra::dot(&slopes, &offsets))).into())
}

fn directional(call: &mut Call) -> Result<Value> {
    let direction = call.value(3)?.scalars()?;
    let slopes = linearised(call)?.1;
    Ok(simplify(&axiom_algebra::dot(
        &slopes,
        &axiom_algebra::unit_vector(&same_length(direction, &slopes)?)?,
    ))
    .into())
}

/// `left - right` of each equation in a value.
fn differences(value: &Value) -> Result<Vec<Expr>> {
    let equations =
        conjunction(value)?.find_all(|node| matches!(node.as_call(), Some((Func::Equal, _))));
    Ok(equations
        .iter()
        .map(|equation| &equation.children()[0] - &equation.children()[1])
        .collect())
}

pub(super) fn as_point(point: &[Expr]) -> Value {
    if let [only] = point {
        only.into()
    } else {
        point.to_vec().into()
    }
}

fn classify(f: &Expr, variables: &[Expr]) -> Result<Value> {
    use CriticalKind::*;
    let points = critical_points(f, variables)?;
    let report = Report::new(Value::set(points.iter().map(|(point, _)| as_point(point))));
    let kinds = [
        ("minima", Minimum),
        ("maxima", Maximum),
        ("saddles", Saddle),
        ("undecided", Undecided),
    ];
    let of_kind = |wanted| {
        Value::list(
            points
                .iter()
                .filter(|(_, kind)| *kind == wanted)
                .map(|(point, _)| as_point(point)),
        )
    };
    Ok(kinds
        .into_iter()
        .fold(report, |report, (key, kind)| {
            report.with(key, of_kind(kind))
        })
        .into())
}

fn lagrange(call: &mut Call) -> Result<Value> {
    let has_variables_last = call.count() == 3 && matches!(call.node(2)?.syntax, Syntax::List(_));
    if call.count() < 4 && !has_variables_last {
        return interpolate(call);
    }
    let variables = call.declare_all(call.node(call.count() - 1)?)?;
    let (f, mut constraints) = (call.scalar(0)?, differences(&call.value(1)?)?);
    if call.count() == 4 {
        let levels = call.value(2)?;
        let levels = same_length(
            levels
                .scalars()
                .or_else(|_| levels.scalar().map(|only| vec![only.clone()]))?,
            &constraints,
        )?;
        constraints = constraints
            .iter()
            .zip(levels)
            .map(|(constraint, level)| constraint - level)
            .collect();
    }
    let points = stationary_points(&f, &constraints, &true.into(), &variables)?;
    let at = |point: &Vec<Expr>| {
        simplify(
            &f.subs_all(
                &variables
                    .iter()
                    .cloned()
                    .zip(point.iter().cloned())
                    .collect::<Vec<_>>(),
            ),
        )
    };
    let values: Vec<Expr> = points.iter().map(at).collect();
    let mut report = Report::new(Value::set(points.iter().map(|point| as_point(point))))
        .with("values", values.clone());
    for (key, function) in [("min", Func::Min), ("max", Func::Max)]
        .into_iter()
        .filter(|_| !values.is_empty())
    {
        report = report.with(key, refine(&axiom_core::call(function, &values))?);
    }
    Ok(report.into())
}
