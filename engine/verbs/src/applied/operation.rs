//! What can be asked of a distribution, and the report that says what the answer means.

use axiom_applied::probability::Distribution;
use axiom_core::{Error, Expr, Result, formula};
use axiom_eval::{Call, Options, Renderer, Report};

use super::figures::short;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Density,
    LowerTail,
    UpperTail,
    Between,
    Quantile,
    UpperQuantile,
    Mean,
    Variance,
    Deviation,
}

impl Operation {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "pdf" | "pmf" => Self::Density,
            "cdf" => Self::LowerTail,
            "sf" => Self::UpperTail,
            "interval" => Self::Between,
            "quantile" | "ppf" | "icdf" => Self::Quantile,
            "isf" => Self::UpperQuantile,
            "expected_value" | "mean" => Self::Mean,
            "variance" | "var" => Self::Variance,
            "std" => Self::Deviation,
            _ => return None,
        })
    }

    /// The keywords that give its points.
    pub fn keywords(self) -> [&'static str; 2] {
        match self {
            Self::Quantile | Self::UpperQuantile => ["p", "q"],
            Self::Between => ["lower", "upper"],
            _ => ["x", "k"],
        }
    }

    /// The value, with a long fraction as a decimal, and what it means.
    pub fn report(
        self,
        call: &Call,
        distribution: &Distribution,
        points: &[Expr],
    ) -> Result<Report> {
        let value = short(call.options(), self.evaluate(distribution, points)?);
        self.describe(call.options(), value, distribution, points)
    }

    pub fn evaluate(self, distribution: &Distribution, points: &[Expr]) -> Result<Expr> {
        match (self, points) {
            (Self::Density, [x]) => distribution.density(x),
            (Self::LowerTail | Self::UpperTail, [x]) => {
                distribution.tail(x, self == Self::UpperTail)
            }
            (Self::Between, [low, high]) => distribution.between(low, high),
            (Self::Quantile, [level]) => distribution.quantile(level),
            (Self::UpperQuantile, [level]) => distribution.quantile(&(Expr::one() - level)),
            (Self::Mean, []) => distribution.mean(),
            (Self::Variance, []) => distribution.variance(),
            (Self::Deviation, []) => distribution.variance().map(axiom_core::sqrt),
            _ => Err(
                Error::bad_argument("the operation lacks its point, or has one too many")
                    .with_hint(
                        "give x= or k=; p= or q= for a quantile; lower= and upper= for an interval",
                    ),
            ),
        }
    }

    pub fn describe(
        self,
        options: &Options,
        value: Expr,
        distribution: &Distribution,
        points: &[Expr],
    ) -> Result<Report> {
        let meaning = self.meaning(
            distribution.family.is_discrete(),
            points,
            Renderer::new(options),
        )?;
        let mut report = Report::new(&value)
            .with("result", value)
            .with("meaning", meaning);
        for (name, moment) in [
            ("mean", distribution.mean()),
            ("variance", distribution.variance()),
        ] {
            if let Ok(moment) = moment {
                report = report.with(name, moment);
            }
        }
        Ok(Report {
            result_type: Some("distribution"),
            ..report
        })
    }

    /// The event in words, both ways where an outcome can equal the bound.
    fn meaning(self, is_discrete: bool, points: &[Expr], renderer: Renderer) -> Result<String> {
        let is_whole = is_discrete && points.iter().all(|point| point.as_number().is_some());
        let at = |index: usize| renderer.text(&(&points[index]).into());
        let after =
            |index: usize| renderer.text(&formula("floor(x) + 1", &[("x", &points[index])]).into());

        let event = match self {
            Self::Density if is_discrete => format!("P(X = {})", at(0)?),
            Self::Density => format!("the density at {}, which is not a probability", at(0)?),
            Self::LowerTail => format!("P(X <= {})", at(0)?),
            Self::UpperTail => format!("P(X > {})", at(0)?),
            Self::Between => format!("P({} < X <= {})", at(0)?, at(1)?),
            Self::Quantile => format!("the least x with P(X <= x) >= {}", at(0)?),
            Self::UpperQuantile => format!("the least x with P(X > x) <= {}", at(0)?),
            Self::Mean => "the mean of X".into(),
            Self::Variance => "the variance of X".into(),
            Self::Deviation => "the standard deviation of X".into(),
        };

        Ok(match self {
            Self::LowerTail if is_whole => format!("{event}, which is P(X < {})", after(0)?),
            Self::UpperTail if is_whole => format!("{event}, which is P(X >= {})", after(0)?),
            Self::Between if is_whole => {
                format!("{event}, which is P({} <= X < {})", after(0)?, after(1)?)
            }
            _ => event,
        })
    }
}
