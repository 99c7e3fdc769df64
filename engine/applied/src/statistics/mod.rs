//! Statistics on exact rationals. Conventions are SciPy's unless a function says otherwise.

pub mod adjustment;
pub mod correlation;
pub mod counts;
pub mod describe;
pub mod means;
pub mod models;
mod normality;
mod polynomial_fit;
pub mod power;
pub mod proportions;
pub mod ranks;
pub mod regression;

use axiom_algebra::exact;
use axiom_core::{Expr, Number, Result, budget};

pub use normality::shapiro;
pub use polynomial_fit::polynomial_fit;

use crate::order;
use crate::probability::{Distribution, Family};

/// The direction in which a test looks for a departure from the null hypothesis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alternative {
    TwoSided,
    Less,
    Greater,
}

/// A number, or a list of figures.
#[derive(Clone, Debug)]
pub enum Figure {
    One(Expr),
    Many(Vec<Figure>),
}

impl<T: Into<Expr>> From<T> for Figure {
    fn from(value: T) -> Self {
        Figure::One(value.into())
    }
}

impl<T: Into<Figure>> FromIterator<T> for Figure {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Figure::Many(items.into_iter().map(Into::into).collect())
    }
}

/// Named results that accompany a test or a fit.
pub type Figures = Vec<(&'static str, Figure)>;

/// The outcome of a hypothesis test.
pub struct Test {
    /// The letter of the statistic.
    pub symbol: &'static str,
    pub statistic: Expr,
    pub p_value: Expr,
    /// The null hypothesis, in words.
    pub null: String,
    pub figures: Figures,
}

impl Test {
    fn new(
        symbol: &'static str,
        statistic: impl Into<Expr>,
        p_value: impl Into<Expr>,
        null: impl Into<String>,
    ) -> Self {
        Self {
            symbol,
            statistic: statistic.into(),
            p_value: p_value.into(),
            null: null.into(),
            figures: Vec::new(),
        }
    }

    fn with(mut self, name: &'static str, figure: impl Into<Figure>) -> Self {
        self.figures.push((name, figure.into()));
        self
    }
}

impl Alternative {
    /// From the chances of a statistic at most and at least the observed one.
    fn choose(self, lower: Expr, upper: Expr) -> Result<Expr> {
        Ok(match self {
            Alternative::Less => lower,
            Alternative::Greater => upper,
            Alternative::TwoSided => {
                let twice = if order(&lower, &upper)?.is_lt() {
                    lower
                } else {
                    upper
                } * 2;
                if order(&twice, &Expr::one())?.is_gt() {
                    Expr::one()
                } else {
                    twice
                }
            }
        })
    }

    /// For a distribution that is symmetric about zero.
    fn p_value(self, distribution: &Distribution, statistic: &Expr) -> Result<Expr> {
        Ok(exact(&match self {
            Alternative::TwoSided => {
                distribution.tail(statistic, order(statistic, &Expr::zero())?.is_gt())? * 2
            }
            _ => distribution.tail(statistic, self == Alternative::Greater)?,
        }))
    }
}

fn upper_tail(family: Family, parameters: &[Expr], statistic: &Expr) -> Result<Expr> {
    Distribution::of(family, parameters)?.tail(statistic, true)
}

fn total(values: impl IntoIterator<Item = Number>) -> Number {
    values
        .into_iter()
        .inspect(|_| budget::charge(1))
        .fold(Number::ZERO, |sum, value| sum + value)
}

fn count<T>(values: &[T]) -> i64 {
    values.len() as i64
}

/// Of a list that is not empty.
fn mean(values: &[Number]) -> Number {
    total(values.iter().cloned()) / count(values)
}

/// The sum of the products of the deviations from the means.
fn co_moment(xs: &[Number], ys: &[Number]) -> Number {
    total(xs.iter().zip(ys).map(|(x, y)| x * y)) - total(xs.iter().cloned()) * mean(ys)
}

fn sorted(values: &[Number]) -> Vec<Number> {
    budget::charge(4 * values.len() as u64);
    let mut values = values.to_vec();
    values.sort();
    values
}
