//! Tests and intervals for proportions, with the conventions of statsmodels.

use axiom_algebra::{exact, refine};
use axiom_core::{Error, Expr, Number, Result, formula, sqrt};

use super::means::Question;
use super::{Figure, Test};
use crate::probability::{Distribution, Family};
use crate::require;

/// Some successes among some trials.
#[derive(Clone)]
pub struct Share {
    count: Number,
    trials: Number,
}

/// A way to make the confidence interval of a proportion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Wald,
    /// The score interval. For a difference it is Newcombe's.
    Wilson,
    /// For a difference it is that of Agresti and Caffo.
    AgrestiCoull,
    ClopperPearson,
    Jeffreys,
}

/// The point beyond which a standard normal variable lies, on either side, with this chance.
fn critical(significance: &Number) -> Result<Expr> {
    let level = Number::ONE - significance / 2;
    Ok(exact(
        &Distribution::of(Family::Normal, &[])?.quantile(&level.into())?,
    ))
}

impl Share {
    /// Fails unless the count lies from 0 to the number of trials.
    pub fn new(count: Number, trials: Number) -> Result<Self> {
        require(
            trials.is_positive() && !count.is_negative() && count <= trials,
            "a count must lie from 0 to its number of trials, which must be positive",
        )?;
        Ok(Self { count, trials })
    }

    fn rate(&self) -> Number {
        &self.count / &self.trials
    }

    fn square_error(&self) -> Number {
        self.rate() * (Number::ONE - self.rate()) / &self.trials
    }

    /// The two-sided confidence interval, cut off at 0 and 1.
    pub fn interval(&self, method: Method, significance: &Number) -> Result<[Expr; 2]> {
        let (z, k, n) = (
            critical(significance)?,
            Expr::from(&self.count),
            Expr::from(&self.trials),
        );
        let end = |sign: i64| {
            let at = |text| formula(text, &[("z", &(&z * sign)), ("k", &k), ("n", &n)]);
            let beta = |a, b| {
                let level = Number::HALF + (Number::ONE - significance) * sign / 2;
                Distribution::of(Family::Beta, &[at(a), at(b)])?.quantile(&level.into())
            };
            let is_at_edge = if sign < 0 { k.is_zero() } else { k == n };
            let found = match method {
                Method::Jeffreys => beta("k + 1/2", "n - k + 1/2")?,
                _ if is_at_edge => Expr::int(sign.max(0)),
                Method::Wald => at("k/n + z*sqrt(k*(n - k)/n^3)"),
                Method::Wilson => at("(k + z^2/2 + z*sqrt(k*(n - k)/n + z^2/4))/(n + z^2)"),
                Method::AgrestiCoull => {
                    at("(k + z^2/2 + z*sqrt((k + z^2/2)*(n - k + z^2/2)/(n + z^2)))/(n + z^2)")
                }
                Method::ClopperPearson if sign < 0 => beta("k", "n - k + 1")?,
                Method::ClopperPearson => beta("k + 1", "n - k")?,
            };
            refine(&formula("max(0, min(1, p))", &[("p", &exact(&found))]))
        };
        Ok([end(-1)?, end(1)?])
    }

    /// The two-sided confidence interval of this proportion less the other.
    pub fn difference_interval(
        &self,
        other: &Self,
        method: Method,
        significance: &Number,
    ) -> Result<[Expr; 2]> {
        let difference = Expr::from(self.rate() - other.rate());
        match method {
            Method::Wald => {
                let margin =
                    critical(significance)? * sqrt(self.square_error() + other.square_error());
                Ok([&difference - &margin, difference + margin])
            }
            Method::AgrestiCoull => {
                let [first, second] = [self, other].map(|share| Self {
                    count: &share.count + 1,
                    trials: &share.trials + 2,
                });
                first.difference_interval(&second, Method::Wald, significance)
            }
            Method::Wilson => {
                let (own, others) = (
                    self.interval(method, significance)?,
                    other.interval(method, significance)?,
                );
                let margin = |end: usize| {
                    let (a, b) = (
                        &own[end] - Expr::from(self.rate()),
                        &others[1 - end] - Expr::from(other.rate()),
                    );
                    sqrt(&a * &a + &b * &b)
                };
                Ok([&difference - margin(0), &difference + margin(1)])
            }
            _ => Err(Error::bad_argument(
                "the method must be newcomb, wald or agresti-caffo",
            )),
        }
    }
}

impl Question {
    /// The z-test of one proportion or of the difference of two. The variance is that of the pooled
    /// sample, unless a proportion is given to take it from.
    pub fn proportions(&self, shares: &[Share], assumed: Option<Number>) -> Result<Test> {
        let (estimate, subject) = match shares {
            [only] => (only.rate(), "the proportion"),
            [first, second] => (
                first.rate() - second.rate(),
                "the difference of the proportions",
            ),
            _ => {
                return Err(Error::bad_argument("the test takes one or two samples")
                    .with_hint("for more, use chi_square_test"));
            }
        };
        let sum = |part: fn(&Share) -> Number| super::total(shares.iter().map(part));
        let pooled = assumed.unwrap_or_else(|| {
            sum(|share| share.count.clone()) / sum(|share| share.trials.clone())
        });
        let square_error = &pooled * (Number::ONE - &pooled) * sum(|share| share.trials.recip());
        if !square_error.is_positive() {
            return Err(Error::undefined(
                "the proportion is not between 0 and 1, so z is undefined",
            )
            .with_hint("use binomial_test or fisher_exact"));
        }

        // An interval from the variance under the null hypothesis would mislead.
        let mut test = self.test(estimate, square_error, None, subject)?;
        test.figures.clear();
        Ok(test.with(
            "proportions",
            shares.iter().map(Share::rate).collect::<Figure>(),
        ))
    }
}
