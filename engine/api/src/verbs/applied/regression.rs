//! Fitting a model to data.

use axiom_algebra::approximate;
use axiom_applied::statistics::Figure;
use axiom_applied::statistics::regression::{Curve, linear};
use axiom_core::{Error, Expr, Number, Result, add, pow};

use super::{numbers, word};
use crate::value::{Report, Value};
use crate::verbs::{Call, Verb, verb};

const MAX_DEGREE: i64 = 50;

pub const VERBS: &[Verb] = &[verb(
    &[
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
    "xs?, ys?, degree?, x=, y=, model=, degree=, predict=, intercept=",
    "The least-squares fit in x, with its figures in `data`; models are linear, polynomial, exponential, logarithmic and power; rows in xs are several predictors",
    (
        "linear_regression([1, 2, 4, 5, 8], [3, 4, 9, 10, 17])",
        "61*x/30 + 7/15",
    ),
    regression,
)];

/// The columns of a list of rows.
fn columns(rows: &Value) -> Result<Vec<Vec<Number>>> {
    let rows = rows
        .items()?
        .iter()
        .map(numbers)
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

fn regression(call: &mut Call) -> Result<Value> {
    let xs = call.data("x", 0)?;
    let mut predictors = if xs.items()?.first().is_some_and(|row| row.items().is_ok()) {
        columns(&xs)?
    } else {
        vec![numbers(&xs)?]
    };
    let ys = match call.given("y", 1) {
        None if predictors.len() > 1 => predictors.pop().unwrap_or_default(),
        _ => call.sample("y", 1)?,
    };
    let third = call
        .arguments
        .get(2)
        .map(|node| word(node))
        .filter(|third| {
            third.len() > 3
                && third.starts_with(char::is_alphabetic)
                && call.evaluator.bound(third).is_none()
        });
    let degree = call.optional("degree", if third.is_some() { usize::MAX } else { 2 })?;
    let model = call
        .keyword("model")
        .map(word)
        .or(third)
        .unwrap_or_else(|| call.name.to_lowercase().replace("_regression", ""));
    let has_intercept = call.flag("intercept", true)?;
    let variables: Vec<Expr> = match predictors.len() {
        1 => vec![call.evaluator.symbol("x")],
        count => (1..=count)
            .map(|index| call.evaluator.symbol(&format!("x{index}")))
            .collect(),
    };
    let curve = [
        ("exponential", Curve::Exponential),
        ("logarithmic", Curve::Logarithmic),
        ("power", Curve::Power),
    ]
    .into_iter()
    .find(|(name, _)| *name == model);
    let usual_degree = match model.as_str() {
        "linear" | "regression" | "fit" | "linregress" => 1,
        "polynomial" | "polyfit" | "quadratic" => 2,
        "cubic" => 3,
        _ if curve.is_some() && has_intercept && degree.is_none() => 1,
        _ => {
            return Err(Error::bad_argument(
                "the model must be linear or polynomial, or with no other option exponential, logarithmic or power",
            ));
        }
    };
    let degree = degree
        .map_or(Some(usual_degree), |degree| degree.as_i64())
        .filter(|degree| (0..=MAX_DEGREE).contains(degree));
    let degree = degree.ok_or_else(|| {
        Error::bad_argument(format!(
            "the degree must be an integer from 0 to {MAX_DEGREE}"
        ))
    })?;
    if variables.len() > 1 && (degree != 1 || curve.is_some()) {
        return Err(Error::bad_argument(
            "several predictors need the linear model",
        ));
    }
    let (mut fit, formula, shown) = if let Some((_, curve)) = curve {
        let fit = curve.fit(&predictors[0], &ys)?;
        let [a, b] = [0, 1].map(|index| &fit.coefficients[index]);
        let decimal = |value: &Expr| {
            if value.as_number().is_some() {
                value.clone()
            } else {
                approximate(value, 0)
            }
        };
        let (formula, shown) = (
            curve.at(a, b, &variables[0]),
            curve.at(&decimal(a), &decimal(b), &variables[0]),
        );
        (fit, formula, shown)
    } else {
        let powers = |values: &Vec<Number>| {
            (1..=degree)
                .map(|power| values.iter().map(|value| value.pow(power)).collect())
                .collect::<Vec<_>>()
        };
        let mut fit = linear(
            predictors.iter().flat_map(powers).collect(),
            &ys,
            has_intercept,
        )?;
        let basis = has_intercept.then(Expr::one).into_iter().chain(
            variables
                .iter()
                .flat_map(|x| (1..=degree).map(move |power| pow(x, power))),
        );
        let formula = add(basis
            .zip(&fit.coefficients)
            .map(|(term, coefficient)| term * coefficient));
        fit.figures.extend(
            fit.coefficients
                .first()
                .filter(|_| has_intercept)
                .map(|constant| ("intercept", constant.into())),
        );
        fit.figures.extend(
            fit.coefficients
                .last()
                .filter(|_| degree == 1 && variables.len() == 1)
                .map(|slope| ("slope", slope.into())),
        );
        (fit, formula.clone(), call.short(formula))
    };
    if let Some(node) = call.keyword("predict") {
        fit.figures.push((
            "prediction",
            predict(&formula, &variables, &call.evaluator.value(node)?)?,
        ));
    }
    fit.figures
        .insert(0, ("coefficients", Figure::from_iter(fit.coefficients)));
    let data = fit
        .figures
        .into_iter()
        .map(|(name, figure)| (name, call.figure(figure)))
        .collect();
    Ok(Report {
        data,
        ..Report::new(shown)
    }
    .into())
}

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
    Ok(axiom_algebra::refine(
        &formula.subs_all(&variables.iter().cloned().zip(values).collect::<Vec<_>>()),
    )?
    .into())
}
