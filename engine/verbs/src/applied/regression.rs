//! Fitting a model to data.

use axiom_algebra::refine;
use axiom_applied::statistics::regression::Curve;
use axiom_applied::statistics::{Figure, polynomial_fit};
use axiom_core::{Error, Expr, Number, Result};
use axiom_eval::verb::{Argument, Given, Word};
use axiom_eval::{Call, Evaluator, Options, Report, Value, Verb, form};
use axiom_grammar::{Node, Syntax};

use super::figures::{figures, rational_or_decimal, short};

const MAX_DEGREE: i64 = 50;

pub const VERBS: &[Verb] = &[Verb {
    names: &[
        "regression",
        "linear_regression",
        "fit",
        "linregress",
        "polynomial_regression",
        "polyfit",
        "exponential_regression",
        "logarithmic_regression",
        "power_regression",
    ],
    summary: "The least-squares fit in x, with its figures in `data`; models are linear, \
            polynomial, exponential, logarithmic and power; rows in xs are several \
            predictors",
    example: (
        "linear_regression([1, 2, 4, 5, 8], [3, 4, 9, 10, 17])",
        "61*x/30 + 7/15",
    ),
    forms: &[form!(
        |call,
         #[keyword] x: Value,
         #[keyword] y: Option<Vec<Number>>,
         #[keyword] degree: Option<Expr>,
         #[anywhere] model: Option<ModelName>,
         #[keyword_only] predict: Option<Value>,
         #[keyword_only] intercept: Option<bool>| {
            let data = Data::new(call, &x, y)?;
            let name = model.map_or_else(
                || call.name.to_lowercase().replace("_regression", ""),
                |model| model.0,
            );
            let model = Model::new(&name, degree, intercept != Some(false))?;
            regression(call.options(), &data, model, predict)?
        }
    )],
}];

/// A word that is not the name of a value.
struct ModelName(String);

impl<'a> Argument<'a> for ModelName {
    fn fits(evaluator: &Evaluator, node: &Node) -> bool {
        match &node.syntax {
            Syntax::Name(name) => name.len() > 3 && evaluator.bound(name).is_none(),
            syntax => matches!(syntax, Syntax::Text(_)),
        }
    }

    fn read(_: &mut Call<'a, '_>, given: Given<'a>) -> Result<Self> {
        Ok(Self(Word::of(given.node).0))
    }
}

enum Model {
    Polynomial { degree: i64, has_intercept: bool },
    Curve(Curve),
}

impl Model {
    fn new(name: &str, degree: Option<Expr>, has_intercept: bool) -> Result<Self> {
        let is_plain = has_intercept && degree.is_none();
        let usual_degree = match name {
            "exponential" if is_plain => return Ok(Self::Curve(Curve::Exponential)),
            "logarithmic" if is_plain => return Ok(Self::Curve(Curve::Logarithmic)),
            "power" if is_plain => return Ok(Self::Curve(Curve::Power)),
            "linear" | "regression" | "fit" | "linregress" => 1,
            "polynomial" | "polyfit" | "quadratic" => 2,
            "cubic" => 3,
            _ => {
                return Err(Error::bad_argument(
                    "the model must be linear or polynomial, or with no other option exponential, \
                 logarithmic or power",
                ));
            }
        };

        match degree.map_or(Some(usual_degree), |degree| degree.as_i64()) {
            Some(degree @ 0..=MAX_DEGREE) => Ok(Self::Polynomial {
                degree,
                has_intercept,
            }),
            _ => Err(Error::bad_argument(format!(
                "the degree must be an integer from 0 to {MAX_DEGREE}"
            ))),
        }
    }
}

/// A column and a variable for each predictor, and the responses.
struct Data {
    predictors: Vec<Vec<Number>>,
    variables: Vec<Expr>,
    ys: Vec<Number>,
}

impl Data {
    /// Without `ys`, the last entry of each row is the response.
    fn new(call: &Call, xs: &Value, ys: Option<Vec<Number>>) -> Result<Self> {
        let has_rows = xs.items()?.first().is_some_and(|row| row.items().is_ok());
        let mut predictors = if has_rows {
            columns(xs)?
        } else {
            vec![xs.rationals()?]
        };
        let ys = match ys {
            Some(ys) => ys,
            None if predictors.len() > 1 => predictors.pop().unwrap_or_default(),
            None => return Err(Error::bad_argument("the list `y` is missing")),
        };
        let variables = match predictors.len() {
            1 => vec![call.evaluator.symbol("x")],
            count => (1..=count)
                .map(|index| call.evaluator.symbol(&format!("x{index}")))
                .collect(),
        };
        Ok(Self {
            predictors,
            variables,
            ys,
        })
    }
}

/// The columns of a list of rows.
fn columns(rows: &Value) -> Result<Vec<Vec<Number>>> {
    let rows = rows
        .items()?
        .iter()
        .map(Value::rationals)
        .collect::<Result<Vec<_>>>()?;
    let width = rows.first().map_or(0, Vec::len);
    if width == 0 || rows.iter().any(|row| row.len() != width) {
        return Err(Error::bad_argument(
            "the rows must be equally long, and not empty",
        ));
    }
    Ok((0..width)
        .map(|column| rows.iter().map(|row| row[column].clone()).collect())
        .collect())
}

fn regression(
    options: &Options,
    data: &Data,
    model: Model,
    point: Option<Value>,
) -> Result<Report> {
    let Data {
        predictors,
        variables,
        ys,
    } = data;
    if variables.len() > 1 && !matches!(model, Model::Polynomial { degree: 1, .. }) {
        return Err(Error::bad_argument(
            "several predictors need the linear model",
        ));
    }

    let (mut fit, formula, shown) = match model {
        Model::Curve(curve) => {
            let fit = curve.fit(&predictors[0], ys)?;
            let (a, b, x) = (&fit.coefficients[0], &fit.coefficients[1], &variables[0]);
            let formula = curve.at(a, b, x);
            let shown = curve.at(&rational_or_decimal(a), &rational_or_decimal(b), x);
            (fit, formula, shown)
        }
        Model::Polynomial {
            degree,
            has_intercept,
        } => {
            let (fit, formula) = polynomial_fit(predictors, ys, variables, degree, has_intercept)?;
            (fit, formula.clone(), short(options, formula))
        }
    };

    if let Some(point) = point {
        fit.figures
            .push(("prediction", predict(&formula, variables, &point)?));
    }
    fit.figures
        .insert(0, ("coefficients", Figure::from_iter(fit.coefficients)));
    Ok(Report {
        data: figures(options, fit.figures),
        ..Report::new(shown)
    })
}

/// At one point, or at each of a list of them.
fn predict(formula: &Expr, variables: &[Expr], point: &Value) -> Result<Figure> {
    let values = match point {
        Value::List(items) if variables.len() == 1 || point.scalars().is_err() => {
            return items
                .iter()
                .map(|item| predict(formula, variables, item))
                .collect();
        }
        Value::List(_) => point.scalars()?,
        _ => vec![point.scalar()?.clone()],
    };
    if values.len() != variables.len() {
        return Err(Error::bad_argument(format!(
            "a point to predict at needs {} values",
            variables.len()
        )));
    }
    let pairs: Vec<_> = variables.iter().cloned().zip(values).collect();
    Ok(refine(&formula.subs_all(&pairs))?.into())
}
