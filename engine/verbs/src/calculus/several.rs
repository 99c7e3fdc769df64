//! Verbs on functions of several variables.

use axiom_algebra::polynomial::interpolate;
use axiom_algebra::refine;
use axiom_algebra::{ranked_symbols, simplify};
use axiom_calculus::curvilinear::{Coordinates, Frame};
use axiom_calculus::vector::{Linearization, curl, divergence, partials, second_partials};
use axiom_calculus::{CriticalKind, critical_points, potential, stationary_points};
use axiom_core::{Error, Expr, Func, Guarded, Result, notes};
use axiom_eval::verb::{Argument, Binding, Given, Rest, Variables, WithUnknowns};
use axiom_eval::{Call, Evaluator, Report, Value, Verb, form};
use axiom_grammar::{Node, Syntax};
use axiom_solve::equation_differences;

use super::as_point;
use super::mechanics::Chart;
use crate::algebra::point_or_x;

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["gradient", "grad"],
        summary: "The list of partial derivatives; this and the next operators also take polar, \
            cylindrical or spherical coordinates",
        example: ("gradient(x^2*y, [x, y])", "[2*x*y, x^2]"),
        forms: &[
            form!(
                |call, f: WithUnknowns, variables: Variables, #[keyword] coordinates: Chart| {
                    let frame = frame(call, &variables, &coordinates)?;
                    frame.gradient(f.0.scalar()?)?
                }
            ),
            form!(|call, f: Expr, variables: Rest<Variables>| partials(
                &f,
                &variables_of(call, (&f).into(), variables)?
            )?),
        ],
    },
    Verb {
        names: &["hessian"],
        summary: "The matrix of second derivatives",
        example: ("hessian(x^2*y, [x, y])", "[[2*y, 2*x], [2*x, 0]]"),
        forms: &[form!(|call, f: Expr, variables: Rest<Variables>| {
            second_partials(&f, &variables_of(call, (&f).into(), variables)?)?
        })],
    },
    Verb {
        names: &["laplacian"],
        summary: "The sum of the second derivatives",
        example: ("laplacian(x^2 + y^2, [x, y])", "4"),
        forms: &[
            form!(
                |call, f: WithUnknowns, variables: Variables, #[keyword] coordinates: Chart| {
                    let frame = frame(call, &variables, &coordinates)?;
                    frame.divergence(&frame.gradient(f.0.scalar()?)?)?
                }
            ),
            form!(|call, f: Expr, variables: Rest<Variables>| simplify(
                &second_partials(&f, &variables_of(call, (&f).into(), variables)?)?.trace()?
            )),
        ],
    },
    Verb {
        names: &["jacobian"],
        summary: "The matrix of derivatives, with a row for each function",
        example: ("jacobian([x*y, x + y], [x, y])", "[[y, x], [1, 1]]"),
        forms: &[form!(|call,
                        functions: Vec<Expr>,
                        variables: Rest<Variables>| {
            let variables = variables_of(call, functions.clone().into(), variables)?;
            let rows = functions.iter().map(|f| partials(f, &variables));
            rows.collect::<Result<Vec<_>>>()?
        })],
    },
    Verb {
        names: &["divergence", "div"],
        summary: "The divergence",
        example: ("divergence([x*y, y^2], [x, y])", "3*y"),
        forms: &[
            form!(|call,
                   field: WithUnknowns,
                   variables: Variables,
                   #[keyword] coordinates: Chart| {
                let frame = frame(call, &variables, &coordinates)?;
                frame.divergence(&field.0.vector()?)?
            }),
            form!(|call, field: Vec<Expr>, variables: Rest<Variables>| {
                divergence(&field, &variables_of_field(call, &field, variables)?)?
            }),
        ],
    },
    Verb {
        names: &["curl", "rot"],
        summary: "The curl; in the plane a scalar",
        example: ("curl([-y, x, 0], [x, y, z])", "[0, 0, 2]"),
        forms: &[
            form!(|call,
                   field: WithUnknowns,
                   variables: Variables,
                   #[keyword] coordinates: Chart| {
                let frame = frame(call, &variables, &coordinates)?;
                as_point(&frame.curl(&field.0.vector()?)?)
            }),
            form!(|call, field: Vec<Expr>, variables: Rest<Variables>| {
                as_point(&curl(
                    &field,
                    &variables_of_field(call, &field, variables)?,
                )?)
            }),
        ],
    },
    Verb {
        names: &["potential"],
        summary: "A function whose gradient is the field",
        example: ("potential([y, x], [x, y])", "x*y"),
        forms: &[form!(|call,
                        field: Vec<Expr>,
                        variables: Rest<Variables>| {
            potential(&field, &variables_of_field(call, &field, variables)?)?
        })],
    },
    Verb {
        names: &["tangent_plane", "tangent_line"],
        summary: "The linear approximation at a point",
        example: ("tangent_plane(x*y, [x, y], [2, 3])", "3*x + 2*y - 6"),
        forms: &[form!(|call,
                        f: Expr,
                        variables: Variables,
                        point: Value| {
            linearization(call, &f, variables, &point)?.0.tangent()
        })],
    },
    Verb {
        names: &["directional_derivative"],
        summary: "The slope along a direction, which is normalised",
        example: (
            "directional_derivative(x*y, [x, y], [2, 3], [3, 4])",
            "17/5",
        ),
        forms: &[form!(|call,
                        f: Expr,
                        variables: Variables,
                        point: Value,
                        direction: Vec<Expr>| {
            let (linear, variables) = linearization(call, &f, variables, &point)?;
            require_one_each(&direction, &variables)?;
            linear.slope_along(&direction)?
        })],
    },
    Verb {
        names: &["critical_points", "stationary_points"],
        summary: "Where the gradient vanishes; the data sort them into minima, maxima and \
            saddles",
        example: ("critical_points(x^2 + y^2 - 2*x, [x, y])", "{[1, 0]}"),
        forms: &[form!(|call, f: Expr, variables: Rest<Variables>| {
            let variables = variables_of(call, (&f).into(), variables)?;
            call.require_unconditional(&variables)?;
            classify(
                &f,
                &variables,
                !call.name.eq_ignore_ascii_case("stationary_points"),
            )?
        })],
    },
    Verb {
        names: &["lagrange"],
        summary: "The stationary points of f on g = c; of two lists, the interpolating \
            polynomial",
        example: (
            "lagrange(x + y, x^2 + y^2, 2, [x, y])",
            "{[-1, -1], [1, 1]}",
        ),
        forms: &[
            form!(
                |f: Expr, g: Value, c: Value, variables: Variables| lagrange(
                    &f,
                    &g,
                    Some(c),
                    &variables.0
                )?
            ),
            form!(
                |f: Expr, equations: Value, variables: VariableList| lagrange(
                    &f,
                    &equations,
                    None,
                    &variables.0.0
                )?
            ),
            form!(
                |call, xs: Vec<Expr>, ys: Vec<Expr>, x: Option<Expr>| interpolate(
                    &xs,
                    ys,
                    &point_or_x(call, x)
                )?
            ),
        ],
    },
];

/// Variables that are written as a list, even if there is one.
struct VariableList(Variables);

impl<'a> Argument<'a> for VariableList {
    const BINDS: Binding = Binding::Several;

    fn fits(_: &Evaluator, node: &Node) -> bool {
        matches!(node.syntax, Syntax::List(_))
    }

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Variables::read(call, given).map(Self)
    }
}

fn frame(call: &mut Call, variables: &Variables, chart: &Chart) -> Result<Frame> {
    call.leave_variables_free();
    if chart.0 == Coordinates::Spherical
        && let [_, polar, _] = &variables.0[..]
        && polar.to_string() != "theta"
    {
        notes::warn(format!("{polar} is taken as the angle from the pole"));
    }
    chart.0.frame(&variables.0)
}

/// The variables that are named, or else the subject's own.
fn variables_of(call: &mut Call, subject: Value, named: Rest<Variables>) -> Result<Vec<Expr>> {
    let mut variables: Vec<Expr> = named.0.into_iter().flat_map(|group| group.0).collect();
    if variables.is_empty() {
        variables = ranked_symbols(&call.variables_of(&subject));
    }
    if variables.is_empty() {
        return Err(Error::bad_argument("there is no variable"));
    }
    call.leave_variables_free();
    Ok(variables)
}

fn require_one_each(components: &[Expr], variables: &[Expr]) -> Result<()> {
    if components.len() != variables.len() {
        return Err(Error::bad_argument(format!(
            "there are {} components for {} variables",
            components.len(),
            variables.len()
        )));
    }
    Ok(())
}

fn variables_of_field(
    call: &mut Call,
    field: &[Expr],
    named: Rest<Variables>,
) -> Result<Vec<Expr>> {
    let variables = variables_of(call, field.to_vec().into(), named)?;
    require_one_each(field, &variables)?;
    Ok(variables)
}

fn linearization(
    call: &mut Call,
    f: &Expr,
    named: Variables,
    point: &Value,
) -> Result<(Linearization, Vec<Expr>)> {
    let variables = variables_of(call, f.into(), Rest(vec![named]))?;
    let point = point.scalar_or_scalars()?;
    require_one_each(&point, &variables)?;
    let values: Vec<_> = variables
        .iter()
        .cloned()
        .zip(point.iter().cloned())
        .collect();
    let Guarded { value, when } = notes::guarded(|| Linearization::new(f, &variables, point));
    call.evaluator.keep(when);
    call.require_at(&values)?;
    Ok((value?, variables))
}

fn classify(f: &Expr, variables: &[Expr], with_corners: bool) -> Result<Report> {
    const KINDS: [(&str, CriticalKind); 4] = [
        ("minima", CriticalKind::Minimum),
        ("maxima", CriticalKind::Maximum),
        ("saddles", CriticalKind::Saddle),
        ("undecided", CriticalKind::Undecided),
    ];
    let points = critical_points(f, variables, with_corners)?;
    let mut report = Report::new(Value::set(points.iter().map(|(point, _)| as_point(point))));
    for (key, wanted) in KINDS {
        let of_kind = points.iter().filter(|(_, kind)| *kind == wanted);
        report = report.with(key, Value::list(of_kind.map(|(point, _)| as_point(point))));
    }
    Ok(report)
}

fn lagrange(
    f: &Expr,
    constraints: &Value,
    levels: Option<Value>,
    variables: &[Expr],
) -> Result<Report> {
    let mut constraints = equation_differences(&constraints.conjunction()?);
    if let Some(levels) = levels {
        let levels = levels.scalar_or_scalars()?;
        require_one_each(&levels, &constraints)?;
        constraints = constraints
            .iter()
            .zip(levels)
            .map(|(constraint, level)| constraint - level)
            .collect();
    }

    let points = stationary_points(f, &constraints, &true.into(), variables)?;
    let height = |point: &Vec<Expr>| {
        let pairs: Vec<_> = variables
            .iter()
            .cloned()
            .zip(point.iter().cloned())
            .collect();
        simplify(&f.subs_all(&pairs))
    };
    let values: Vec<Expr> = points.iter().map(height).collect();

    let report = Report::new(Value::set(points.iter().map(|point| as_point(point))))
        .with("values", values.clone());
    if values.is_empty() {
        return Ok(report);
    }
    let extreme = |function| refine(&axiom_core::call(function, &values));
    Ok(report
        .with("min", extreme(Func::Min)?)
        .with("max", extreme(Func::Max)?))
}
