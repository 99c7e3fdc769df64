//! Least squares. The normal equations are solved exactly, so their conditioning costs nothing.

use axiom_core::{Error, Expr, Number, Result, add, budget, exp, ln, pow, sqrt};

use super::{Figure, Figures, co_moment, count, total, upper_tail};
use crate::enclosed::folded;
use crate::probability::Family;
use crate::require;

/// The coefficients of a fitted model, and figures that describe the fit.
pub struct Fit {
    pub coefficients: Vec<Expr>,
    pub figures: Figures,
}

fn dot(a: &[Number], b: &[Number]) -> Number {
    total(a.iter().zip(b).map(|(a, b)| a * b))
}

/// Of a symmetric matrix with no negative eigenvalue, which is singular if a pivot is zero.
fn inverse(mut rows: Vec<Vec<Number>>) -> Option<Vec<Vec<Number>>> {
    for pivot in 0..rows.len() {
        let scale = Some(std::mem::replace(&mut rows[pivot][pivot], Number::ONE))
            .filter(|scale| !scale.is_zero())?;
        let lead: Vec<Number> = rows[pivot].iter().map(|entry| entry / &scale).collect();
        for row in &mut rows {
            budget::charge(4 * lead.len() as u64);
            let factor = std::mem::replace(&mut row[pivot], Number::ZERO);
            row.iter_mut()
                .zip(&lead)
                .for_each(|(entry, step)| *entry = &*entry - &factor * step);
        }
        rows[pivot] = lead;
    }
    Some(rows)
}

fn errors(n: i64, residual: &Expr, spread: &Number) -> Figures {
    let mut figures: Figures = vec![
        ("n", n.into()),
        ("ss_residual", residual.into()),
        ("mse", (residual / n).into()),
        ("rmse", sqrt(residual / n).into()),
    ];
    figures.extend((!spread.is_zero()).then(|| {
        (
            "r_squared",
            (Expr::one() - residual / Expr::from(spread)).into(),
        )
    }));
    figures
}

/// With an intercept, the first coefficient is the constant.
pub fn linear(mut columns: Vec<Vec<Number>>, ys: &[Number], has_intercept: bool) -> Result<Fit> {
    require(
        columns.iter().all(|column| column.len() == ys.len()),
        "x and y differ in length",
    )?;
    columns.splice(0..0, has_intercept.then(|| vec![Number::ONE; ys.len()]));
    require(
        ys.len() >= columns.len().max(1),
        "there are fewer points than coefficients to fit",
    )?;

    let products = columns
        .iter()
        .map(|a| columns.iter().map(|b| dot(a, b)).collect())
        .collect();
    let inverse = inverse(products).ok_or_else(|| {
        Error::undefined("the fit is not unique: there are too few distinct x, or the predictors depend on each other")
    })?;
    let moments: Vec<Number> = columns.iter().map(|column| dot(column, ys)).collect();
    let coefficients: Vec<Number> = inverse.iter().map(|row| dot(row, &moments)).collect();

    let (residual, spread) = (
        dot(ys, ys) - dot(&coefficients, &moments),
        if has_intercept {
            co_moment(ys, ys)
        } else {
            dot(ys, ys)
        },
    );
    let mut figures = errors(count(ys), &(&residual).into(), &spread);
    let (fitted, freedom) = (
        count(&columns) - i64::from(has_intercept),
        count(ys) - count(&columns),
    );

    if freedom > 0 {
        let variance = &residual / freedom;
        let std_errors: Figure = inverse
            .iter()
            .enumerate()
            .map(|(index, row)| sqrt(&row[index] * &variance))
            .collect();
        figures.extend([
            ("df", freedom.into()),
            ("residual_std", sqrt(&variance).into()),
            ("std_errors", std_errors),
        ]);
        if !spread.is_zero() && fitted > 0 {
            let ratio = if residual.is_zero() {
                Expr::infinity()
            } else {
                ((spread - residual) / fitted / variance).into()
            };
            figures.extend([
                (
                    "p_value",
                    upper_tail(Family::Fisher, &[fitted.into(), freedom.into()], &ratio)?.into(),
                ),
                ("f_statistic", ratio.into()),
            ]);
        }
    }

    Ok(Fit {
        coefficients: coefficients.into_iter().map(Expr::from).collect(),
        figures,
    })
}

/// A line through the logarithms of one or both coordinates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Curve {
    /// `a*exp(b*x)`.
    Exponential,
    /// `a + b*ln(x)`.
    Logarithmic,
    /// `a*x^b`.
    Power,
}

impl Curve {
    /// The value at `x` of the curve with coefficients `a` and `b`.
    pub fn at(self, a: &Expr, b: &Expr, x: &Expr) -> Expr {
        match self {
            Curve::Exponential => a * exp(b * x),
            Curve::Logarithmic => a + b * ln(x),
            Curve::Power => a * pow(x, b),
        }
    }

    /// The coefficients are `a` and `b`. The errors are those of `y` itself.
    pub fn fit(self, xs: &[Number], ys: &[Number]) -> Result<Fit> {
        require(xs.len() == ys.len(), "x and y differ in length")?;
        if xs.iter().all(|x| *x == xs[0]) {
            return Err(Error::undefined("the fit needs at least two distinct x"));
        }

        let transformed = |values: &[Number], is_logged: bool| match is_logged {
            true if !values.iter().all(Number::is_positive) => Err(Error::undefined(
                "this model takes the logarithm of a value that is not positive",
            )),
            _ => Ok(values
                .iter()
                .map(|value| if is_logged { ln(value) } else { value.into() })
                .collect::<Vec<_>>()),
        };
        let (us, vs, n) = (
            transformed(xs, self != Curve::Exponential)?,
            transformed(ys, self != Curve::Logarithmic)?,
            count(xs),
        );

        let sum = |terms: &mut dyn Iterator<Item = Expr>| folded(add(terms));
        let (u, v) = (sum(&mut us.iter().cloned()), sum(&mut vs.iter().cloned()));
        let moment = |others: &[Expr], total: &Expr| {
            axiom_core::expand(
                &(sum(&mut us.iter().zip(others).map(|(a, b)| a * b)) * n - &u * total),
            )
        };
        let b = moment(&vs, &v) / moment(&us, &u);
        let b = folded(if b.size() < 200 {
            axiom_algebra::normal(&b)
        } else {
            b
        });
        let start = axiom_core::expand(&((v - &b * u) / n));
        let a = folded(if self == Curve::Logarithmic {
            start
        } else {
            exp(start)
        });

        let residual = sum(&mut xs
            .iter()
            .zip(ys)
            .map(|(x, y)| pow(self.at(&a, &b, &x.into()) - Expr::from(y), 2)));
        // Two points are always met exactly, which intervals alone could not show.
        let residual = if n == 2 { Expr::zero() } else { residual };
        let mut figures = errors(n, &residual, &co_moment(ys, ys));
        figures.extend([("a", (&a).into()), ("b", (&b).into())]);
        Ok(Fit {
            coefficients: vec![a, b],
            figures,
        })
    }
}
