//! Ordinary least squares on named columns: exact for rational data, and else enclosed.

use axiom_algebra::Matrix;
use axiom_core::{Error, Expr, Result, ln};
use axiom_matrices::enclosures::{self, Rows};
use axiom_matrices::real_figures;
use axiom_numeric::Interval;

use super::{Estimates, residual_figures};
use crate::probability::Family;
use crate::require;
use crate::statistics::{count, upper_tail};

/// The coefficients, the diagonal of the inverse of `X' X`, the sum of the squared residuals, and
/// that of the squared deviations.
type Solution = (Vec<Expr>, Vec<Expr>, Expr, Expr);

/// The columns as the rows of a matrix. It fails, and names a column, unless they are independent.
pub(super) fn design(columns: &[(String, Vec<Expr>)], length: usize) -> Result<Matrix> {
    require(!columns.is_empty(), "the model has no term")?;
    if let Some((name, other)) = columns.iter().find(|column| column.1.len() != length) {
        let message = format!(
            "{name} has {} values, and the response has {length}",
            other.len()
        );
        return Err(Error::bad_argument(message));
    }
    require(
        length >= columns.len(),
        "there are fewer points than coefficients to fit",
    )?;
    let matrix = Matrix::new(columns.iter().map(|column| column.1.clone()).collect())?;

    let rows = enclosures::of(&matrix, 384)
        .ok_or_else(|| Error::bad_argument("the data must be finite real numbers"))?;
    let gram = gram(&rows);
    let is_independent = |size: &usize| {
        enclosures::is_positive_definite(enclosures::from_fn(*size, *size, |j, k| {
            gram[j][k].clone()
        }))
    };
    if is_independent(&columns.len()) {
        return Ok(matrix);
    }
    let size = (1..=columns.len())
        .find(|size| !is_independent(size))
        .unwrap_or(1);
    Err(Error::undefined(format!(
        "the design is singular: {} is a combination of the terms before it",
        columns[size - 1].0
    ))
    .with_hint("leave that term out"))
}

fn gram(columns: &Rows) -> Rows {
    columns
        .iter()
        .map(|column| enclosures::apply(columns, column))
        .collect()
}

/// Fits the columns to `ys`. R² is centred if one of them is constant.
pub fn least_squares(columns: &[(String, Vec<Expr>)], ys: &[Expr]) -> Result<Estimates> {
    let matrix = design(columns, ys.len())?;
    let has_constant = columns
        .iter()
        .any(|(_, column)| column.iter().all(|x| *x == column[0]));
    let is_rational = matrix
        .rows()
        .iter()
        .flatten()
        .chain(ys)
        .all(|x| x.as_number().is_some());
    let (coefficients, diagonal, residual, spread) = if is_rational {
        exactly(&matrix, ys, has_constant)?
    } else {
        enclosed(matrix, ys, has_constant)?
    };

    let (n, fitted) = (count(ys), count(columns));
    let (freedom, slopes) = (n - fitted, fitted - i64::from(has_constant));
    let mut figures = residual_figures(&residual, n, freedom);
    if !spread.is_zero() {
        figures.push(("r_squared", (1 - &residual / &spread).into()));
    }
    let variance = (freedom > 0 && !residual.is_zero()).then(|| &residual / freedom);
    if let Some(variance) = &variance {
        let likelihood = -(ln(2 * Expr::pi()) + logarithm(&residual / n) + 1) * n / 2;
        figures.extend([
            (
                "adj_r_squared",
                (1 - variance / &spread * (freedom + slopes)).into(),
            ),
            ("aic", ((fitted - &likelihood) * 2).into()),
            ("bic", (ln(n) * fitted - &likelihood * 2).into()),
            ("log_likelihood", likelihood.into()),
        ]);
        if slopes > 0 {
            let ratio = (&spread - &residual) / slopes / variance;
            let p_value = upper_tail(Family::Fisher, &[slopes.into(), freedom.into()], &ratio)?;
            figures.extend([("f_statistic", ratio.into()), ("p_value", p_value.into())]);
        }
    }

    Ok(Estimates {
        coefficients,
        variances: variance
            .map(|variance| diagonal.iter().map(|entry| entry * &variance).collect()),
        freedom: Some(freedom),
        figures,
    })
}

/// A logarithm whose argument is not factored.
fn logarithm(value: Expr) -> Expr {
    crate::enclosed::enclosed(None, move |bits| {
        Some(crate::enclosed::real(&value, bits)?.ln())
    })
}

fn exactly(columns: &Matrix, ys: &[Expr], has_constant: bool) -> Result<Solution> {
    use axiom_algebra::dot;
    let inverse = columns.times(&columns.transpose())?.inverse()?;
    let moments = columns.apply(ys);
    let coefficients = inverse.apply(&moments);
    let (squares, total) = (dot(ys, ys), axiom_core::add(ys.iter().cloned()));
    let residual = &squares - dot(&coefficients, &moments);
    let diagonal = (0..moments.len()).map(|k| inverse[k][k].clone()).collect();
    let spread = squares - &total * &total / count(ys) * i64::from(has_constant);
    Ok((coefficients, diagonal, residual, spread))
}

fn enclosed(columns: Matrix, ys: &[Expr], has_constant: bool) -> Result<Solution> {
    let (fitted, response) = (columns.height(), Matrix::new(vec![ys.to_vec()])?);
    let all = real_figures(move |bits| {
        let (columns, ys) = (
            enclosures::of(&columns, bits + 64)?,
            enclosures::of(&response, bits + 64)?.pop()?,
        );
        let inverse = enclosures::inverse(&gram(&columns))?;
        let moments = enclosures::apply(&columns, &ys);
        let mut all = enclosures::apply(&inverse, &moments);

        let squares = enclosures::dot(&ys, &ys);
        let residual = &squares - enclosures::dot(&all, &moments);
        let total = ys
            .iter()
            .fold(Interval::int(bits + 64, 0), |sum, y| sum + y);
        all.extend((0..fitted).map(|k| inverse[k][k].clone()));
        all.extend([
            residual,
            squares - total.square() / count(&ys) * i64::from(has_constant),
        ]);
        Some(all)
    });
    let all = all.ok_or_else(|| {
        Error::unsolved("the response must be real, and the design not nearly singular")
    })?;
    let [residual, spread] = [0, 1].map(|at| all[2 * fitted + at].clone());
    Ok((
        all[..fitted].to_vec(),
        all[fitted..2 * fitted].to_vec(),
        residual,
        spread,
    ))
}
