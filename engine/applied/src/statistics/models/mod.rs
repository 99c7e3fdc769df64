//! Regression models, with a standard error, a test and an interval for each coefficient.

mod compiled;
mod generalized;
mod linear;
mod marquardt;
mod nonlinear;

use axiom_algebra::exact;
use axiom_core::{Expr, Number, Result, sqrt};

pub use generalized::Response;
pub use linear::least_squares;
pub use nonlinear::Curve;

use super::{Alternative, Figure, Figures};
use crate::enclosed::folded;
use crate::probability::{Distribution, Family};

/// A fitted model.
pub struct Estimates {
    pub coefficients: Vec<Expr>,
    /// The squared standard errors. There are none if the model meets every point.
    pub variances: Option<Vec<Expr>>,
    /// The residual degrees of freedom, for a model whose tests are t-tests.
    pub freedom: Option<i64>,
    /// What describes the fit as a whole.
    pub figures: Figures,
}

impl Estimates {
    /// For each coefficient: its standard error, Wald's test that it is 0, and its interval.
    pub fn inference(&self, significance: &Number) -> Result<Figures> {
        let Some(variances) = &self.variances else {
            return Ok(Figures::new());
        };
        let (law, name) = match self.freedom {
            Some(freedom) => (
                Distribution::of(Family::StudentT, &[freedom.into()])?,
                "t_values",
            ),
            None => (Distribution::of(Family::Normal, &[])?, "z_values"),
        };
        let critical = exact(&law.quantile(&(Number::ONE - significance / 2).into())?);

        let (mut errors, mut scores, mut p_values, mut intervals) =
            (vec![], vec![], vec![], vec![]);
        for (estimate, variance) in self.coefficients.iter().zip(variances) {
            let error = root(variance);
            let score = folded(estimate / &error);
            p_values.push(Alternative::TwoSided.p_value(&law, &score)?);
            intervals.push(Figure::from_iter(
                [-1, 1].map(|side| estimate + &critical * &error * side),
            ));
            scores.push(score);
            errors.push(error);
        }
        Ok(vec![
            ("std_errors", Figure::from_iter(errors)),
            (name, Figure::from_iter(scores)),
            ("p_values", Figure::from_iter(p_values)),
            ("ci", Figure::Many(intervals)),
        ])
    }
}

/// A square root. That of a long fraction is not searched for square factors.
fn root(square: &Expr) -> Expr {
    let Some(long) = square
        .as_number()
        .filter(|number| number.bits() > 64)
        .cloned()
    else {
        return sqrt(square);
    };
    crate::enclosed::enclosed(None, move |bits| {
        Some(axiom_numeric::Interval::number(bits, &long).sqrt())
    })
}

/// The sum of the squared residuals and what follows from it, for `n` points.
fn residual_figures(residual: &Expr, n: i64, freedom: i64) -> Figures {
    let mut figures: Figures = vec![
        ("n", n.into()),
        ("df", freedom.into()),
        ("ss_residual", residual.into()),
    ];
    if freedom > 0 {
        figures.push(("residual_std", root(&(residual / freedom)).into()));
    }
    if residual.is_zero() {
        axiom_core::notes::warn("the model meets every point, so there are no standard errors");
    }
    figures
}
