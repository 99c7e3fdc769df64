//! Least-squares polynomials, as linear regression on the powers of the predictors.

use axiom_core::{Expr, Number, Result, add, pow};

use super::regression::{Fit, linear};

/// The fit and its formula. `predictors` holds a column of data for each of the `variables`.
pub fn polynomial_fit(
    predictors: &[Vec<Number>],
    ys: &[Number],
    variables: &[Expr],
    degree: i64,
    has_intercept: bool,
) -> Result<(Fit, Expr)> {
    let mut basis = Vec::from_iter(has_intercept.then(Expr::one));
    let mut columns = Vec::new();
    for (values, variable) in predictors.iter().zip(variables) {
        for power in 1..=degree {
            basis.push(pow(variable, power));
            columns.push(values.iter().map(|value| value.pow(power)).collect());
        }
    }

    let mut fit = linear(columns, ys, has_intercept)?;
    let formula = add(basis
        .iter()
        .zip(&fit.coefficients)
        .map(|(term, coefficient)| term * coefficient));
    if has_intercept && let Some(constant) = fit.coefficients.first() {
        fit.figures.push(("intercept", constant.into()));
    }
    if degree == 1
        && variables.len() == 1
        && let Some(slope) = fit.coefficients.last()
    {
        fit.figures.push(("slope", slope.into()));
    }
    Ok((fit, formula))
}
