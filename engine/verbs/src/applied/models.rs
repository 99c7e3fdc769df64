//! Regression on named columns. As an operand, a fit stands for the list of its coefficients.

use axiom_algebra::{decimal, exact};
use axiom_applied::statistics::Figure;
use axiom_applied::statistics::models::{Curve, Estimates, Response, least_squares};
use axiom_core::{Error, Expr, Facts, Number, Result};
use axiom_eval::verb::{Argument, Form, Given, Word};
use axiom_eval::{Call, Evaluator, Renderer, Report, Value, Verb, form, latex_text};
use axiom_grammar::{Node, Syntax};

use super::figures::{figure, figures};
use super::model_terms::{Column, InColumns, ModelFormula, Source};
use super::test_arguments::{Level, question};

pub const VERBS: &[Verb] = &[
    Verb {
        names: &["ols", "lm", "fitlm", "multiple_regression"],
        summary: "Least squares for a model such as y ~ a + log(b) + C(c) + a:b, on a table or on \
            bound lists, or for y and rows X as they stand; `data` has std_errors, p_values and ci",
        example: ("x = [1, 2, 3, 4]; y = [1, 3, 2, 6]; ols(y ~ x)[1]", "7/5"),
        forms: &[
            BY_FORMULA,
            form!(
                |call, y: Vec<Expr>, x: Value, #[keyword_only] alpha: Option<Level>| {
                    // MATLAB's `fitlm(X, y)` has the other order, and adds an intercept.
                    if !call.name.eq_ignore_ascii_case("ols") {
                        return Err(call.wrong(0, "a model, such as y ~ a + b"));
                    }
                    fit(call, None, &columns_of(&x, false)?, &y.into(), alpha)?
                }
            ),
        ],
    },
    Verb {
        names: &["logistic_regression", "logistic_fit"],
        summary: "The same for a response of 0 or 1, also written logit(y ~ …); rows X get \
            an intercept",
        example: (
            "logistic_regression([0, 0, 0, 1, 1, 1], [0, 0, 1, 0, 1, 1])[1]",
            "1.386294361",
        ),
        forms: &[BY_FORMULA, BY_ROWS],
    },
    Verb {
        names: &["poisson_regression"],
        summary: "The same for counts, with the logarithm as the link",
        example: (
            "poisson_regression([0, 0, 1, 1], [1, 3, 2, 6])[1]",
            "0.6931471806",
        ),
        forms: &[BY_FORMULA, BY_ROWS],
    },
    Verb {
        names: &["glm"],
        summary: "One of the last three, by the family gaussian, binomial or poisson",
        example: (
            "x = [0, 0, 1, 1]; y = [1, 3, 2, 6]; glm(y ~ x, family=poisson)[0]",
            "0.6931471806",
        ),
        forms: &[form!(
            |call,
             #[keyword] formula: ModelFormula,
             #[anywhere] data: Option<Source>,
             #[keyword] family: Word,
             #[keyword_only] alpha: Option<Level>| {
                let response = match family.0.trim_end_matches("()") {
                    "gaussian" | "normal" => None,
                    "binomial" => Some(Response::Binary),
                    "poisson" => Some(Response::Count),
                    _ => {
                        return Err(Error::bad_argument(
                            "the family must be gaussian, binomial or poisson",
                        ));
                    }
                };
                by_formula(call, response, &formula, data, alpha)?
            }
        )],
    },
    Verb {
        names: &[
            "nls",
            "curve_fit",
            "nonlinear_regression",
            "nonlinear_fit",
            "fitnlm",
        ],
        summary: "Nonlinear least squares, for a model y ~ f or for f in x with lists; starts are \
            optional, as [a = 1, b = 2]",
        example: ("nls(a*2^(b*x), [0, 1, 2], [3, 12, 48])[1]", "2.000000000"),
        forms: &[
            form!(|call,
                   #[keyword] formula: ModelFormula,
                   #[anywhere] data: Option<Source>,
                   #[keyword(start, p0)] start: Option<Starts>,
                   #[keyword_only] alpha: Option<Level>| {
                let (source, start) = (data.unwrap_or_default(), start.unwrap_or_default());
                let responses = source.values(call.evaluator, &formula.response)?;
                let model = source.formula(call.evaluator, &formula.model, &start.names)?;
                nonlinear(call, model, &responses, start, alpha)?
            }),
            form!(|call,
                   f: Shape,
                   #[keyword(xdata)] xs: Value,
                   #[keyword(ydata)] ys: Value,
                   #[keyword(start, p0)] start: Option<Starts>,
                   #[keyword_only] alpha: Option<Level>| {
                let mut start = start.unwrap_or_default();
                if start.names.is_empty() {
                    start.names = f.parameters;
                }
                nonlinear(
                    call,
                    InColumns {
                        formula: f.formula,
                        columns: vec![(f.x, xs)],
                    },
                    &ys,
                    start,
                    alpha,
                )?
            }),
        ],
    },
];

pub const BY_FORMULA: Form =
    form!(|call,
           #[keyword] formula: ModelFormula,
           #[keyword] data: Option<Source>,
           #[keyword_only] alpha: Option<Level>| {
        by_formula(call, response_of(call), &formula, data, alpha)?
    });

const BY_ROWS: Form = form!(|call,
                             x: Value,
                             y: Value,
                             #[keyword_only] intercept: Option<bool>,
                             #[keyword_only] alpha: Option<Level>| {
    fit(
        call,
        response_of(call),
        &columns_of(&x, intercept != Some(false))?,
        &y,
        alpha,
    )?
});

fn response_of(call: &Call) -> Option<Response> {
    match call.verb_name() {
        "ols" => None,
        "poisson_regression" => Some(Response::Count),
        _ => Some(Response::Binary),
    }
}

/// Starting values: `[a = 1, b = 2]`, `{a: 1, b: 2}`, `dict(a=1, b=2)`, or the numbers alone.
#[derive(Default)]
struct Starts {
    names: Vec<Expr>,
    values: Vec<Number>,
}

impl<'a> Argument<'a> for Starts {
    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let entry = |node: &'a Node| {
            let (name, value) = match &node.syntax {
                Syntax::Range(name, value) | Syntax::Arrow(name, value) => (&**name, &**value),
                _ => node.as_equation()?,
            };
            let (Syntax::Name(name) | Syntax::Text(name)) = &name.syntax else {
                return None;
            };
            Some((name, value))
        };
        let items = match (&given.node.syntax, given.node.as_call()) {
            (Syntax::List(items) | Syntax::Set(items), _) => items,
            (_, Some(("list" | "dict", items))) => items,
            _ => std::slice::from_ref(given.node),
        };
        let Some(entries) = items.iter().map(entry).collect::<Option<Vec<_>>>() else {
            return Ok(Self {
                names: Vec::new(),
                values: Argument::read(call, given)?,
            });
        };
        let mut starts = Self::default();
        for (name, value) in entries {
            starts.names.push(call.evaluator.symbol(name));
            starts.values.push(call.evaluator.value(value)?.rational()?);
        }
        Ok(starts)
    }
}

/// A formula in `x`, or a function of `x` and then of its parameters, as SciPy takes.
struct Shape {
    formula: Expr,
    x: Expr,
    /// Those of a function, in its order.
    parameters: Vec<Expr>,
}

impl<'a> Argument<'a> for Shape {
    fn fits(evaluator: &Evaluator, node: &Node) -> bool {
        !ModelFormula::fits(evaluator, node)
    }

    fn read(call: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        let x = Expr::bound_variable("x", Facts::REAL);
        let value = call.evaluator.scoped(|evaluator| {
            evaluator.bind_local("x", (&x).into());
            evaluator.value(given.node)
        })?;
        let Value::Function(function) = &value else {
            return Ok(Self {
                formula: exact(value.scalar()?),
                x,
                parameters: Vec::new(),
            });
        };
        let names = function.parameters.iter().skip(1);
        let parameters: Vec<_> = names
            .map(|name| Expr::bound_variable(name, Facts::REAL))
            .collect();
        let arguments = [&x]
            .into_iter()
            .chain(&parameters)
            .map(Value::from)
            .collect();
        Ok(Self {
            formula: exact(call.evaluator.invoke(function, arguments)?.scalar()?),
            x,
            parameters,
        })
    }
}

/// The columns of a list of rows, or a flat list as one column.
fn columns_of(rows: &Value, has_intercept: bool) -> Result<Vec<Column>> {
    let lists = match rows.scalars() {
        Ok(only) => vec![only],
        Err(_) => rows.matrix()?.transpose().rows().to_vec(),
    };
    let intercept =
        has_intercept.then(|| ("Intercept".to_owned(), vec![Expr::one(); lists[0].len()]));
    let named = lists
        .into_iter()
        .zip(1..)
        .map(|(list, k)| (format!("x{k}"), list.iter().map(exact).collect()));
    Ok(intercept.into_iter().chain(named).collect())
}

fn by_formula(
    call: &mut Call,
    response: Option<Response>,
    formula: &ModelFormula,
    data: Option<Source>,
    alpha: Option<Level>,
) -> Result<Report> {
    let source = data.unwrap_or_default();
    let ys = source.values(call.evaluator, &formula.response)?;
    let design = source.design(call.evaluator, &formula.model, ys.items()?.len())?;
    fit(call, response, &design, &ys, alpha)
}

fn fit(
    call: &Call,
    response: Option<Response>,
    design: &[Column],
    ys: &Value,
    alpha: Option<Level>,
) -> Result<Report> {
    let ys = ys.try_map(&mut |y| {
        Ok(y.as_bool()
            .map_or_else(|| exact(y), |truth| Expr::int(truth.into())))
    })?;
    let estimates = match response {
        Some(response) => response.fit(design, &ys.rationals()?)?,
        None => least_squares(design, &ys.scalars()?)?,
    };
    report(
        call,
        design.iter().map(|column| column.0.clone()).collect(),
        estimates,
        alpha,
    )
}

fn nonlinear(
    call: &mut Call,
    model: InColumns,
    responses: &Value,
    start: Starts,
    alpha: Option<Level>,
) -> Result<Report> {
    let InColumns { formula, columns } = model;
    let mut free = formula.symbols();
    free.retain(|symbol| columns.iter().all(|(x, _)| x != symbol));
    if !columns.iter().any(|(x, _)| formula.contains(x)) {
        return Err(
            Error::bad_argument("the model mentions no column of the data")
                .with_hint("with lists, write it in x"),
        );
    }
    call.require_unconditional(&free)?;
    call.forget_domain();

    // Without names, the starts go to the parameters in alphabetical order.
    free.sort_by_key(Expr::to_string);
    let own = |name: &Expr| {
        free.iter()
            .find(|own| own.to_string() == name.to_string())
            .cloned()
    };
    let named = start.names.iter().map(|name| {
        own(name).ok_or_else(|| Error::bad_argument(format!("the model has no parameter {name}")))
    });
    let parameters = if start.names.is_empty() {
        free.clone()
    } else {
        named.collect::<Result<Vec<_>>>()?
    };
    if let Some(missing) = free.iter().find(|own| !parameters.contains(own)) {
        return Err(Error::bad_argument(format!(
            "`{missing}` has no start, and is no column"
        )));
    }
    if !start.values.is_empty() && start.values.len() != parameters.len() {
        return Err(Error::bad_argument(format!(
            "there must be one start for each of {} parameters",
            parameters.len()
        )));
    }

    let curve = Curve {
        model: formula.clone(),
        parameters: parameters.clone(),
        columns: columns
            .into_iter()
            .map(|(x, column)| Ok((x, column.rationals()?)))
            .collect::<Result<_>>()?,
        responses: responses.scalars()?.iter().map(exact).collect(),
    };
    let estimates = curve.fit(Some(start.values).filter(|values| !values.is_empty()))?;
    let fitted = formula.subs_all(
        &parameters
            .iter()
            .cloned()
            .zip(estimates.coefficients.clone())
            .collect::<Vec<_>>(),
    );
    let names = parameters.iter().map(Expr::to_string).collect();
    Ok(
        report(call, names, estimates, alpha)?
            .with("model", axiom_algebra::approximate(&fitted, 0)),
    )
}

/// The headline names each coefficient, with its standard error and its p-value.
fn report(
    call: &Call,
    names: Vec<String>,
    estimates: Estimates,
    alpha: Option<Level>,
) -> Result<Report> {
    let options = call.options();
    let inference = estimates.inference(&question(None, None, alpha).significance)?;
    let brief = |key: &str, at: usize| match inference.iter().find(|(name, _)| *name == key) {
        Some((_, Figure::Many(all))) if let Figure::One(own) = &all[at] => {
            decimal(own, 4).map(Some)
        }
        _ => Ok(None),
    };

    let mut parts = Vec::new();
    for (at, (name, estimate)) in names.iter().zip(&estimates.coefficients).enumerate() {
        let estimate =
            Renderer::new(options).text(&axiom_algebra::approximate(estimate, 0).into())?;
        parts.push(match brief("std_errors", at)?.zip(brief("p_values", at)?) {
            Some((error, p)) => format!("{name} = {estimate} (se {error}, p = {p})"),
            None => format!("{name} = {estimate}"),
        });
    }

    let coefficients = figure(options, Figure::from_iter(estimates.coefficients));
    let mut report = Report::new(coefficients.clone())
        .with("terms", names)
        .with("coefficients", coefficients);
    report
        .data
        .extend(figures(options, [inference, estimates.figures].concat()));
    let text = parts.join(", ");
    (report.written, report.result_type) =
        (Some((text.clone(), latex_text(&text))), Some("regression"));
    Ok(report)
}
