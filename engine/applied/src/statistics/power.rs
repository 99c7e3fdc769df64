//! The power of a test, and the sample or the effect that gives a wanted power.
//!
//! Source: Cohen, Statistical Power Analysis, 1988. As in statsmodels, a two-sided test counts both
//! tails, and a sample size need not be whole.

use axiom_algebra::exact;
use axiom_core::{Error, Expr, Number, Result, add, sqrt};
use axiom_numeric::Interval;

use super::Alternative;
use crate::enclosed::{enclosed, positive_zero, real};
use crate::probability::{Distribution, Family};
use crate::{order, require};

/// The test whose power is asked for.
#[derive(Clone)]
pub enum Design {
    /// A t-test of one sample, or of pairs.
    OneSampleT,
    /// The second sample is `ratio` times the first.
    TwoSampleT { ratio: Expr },
    /// A z-test. With a ratio of 0 there is one sample.
    Normal { ratio: Expr },
    /// One-way analysis of variance. The size is that of all groups together.
    Anova { groups: Expr },
    /// The χ² test of fit.
    ChiSquare { bins: Expr },
}

/// A planned study.
#[derive(Clone)]
pub struct Study {
    pub design: Design,
    pub alternative: Alternative,
    pub significance: Number,
}

impl Study {
    /// The size above which the test has degrees of freedom.
    fn least_size(&self) -> Result<Expr> {
        let exceeds =
            |value: &Expr, bound: i64| Ok::<_, Error>(order(value, &bound.into())?.is_gt());
        Ok(match &self.design {
            Design::OneSampleT => Expr::one(),
            Design::TwoSampleT { ratio } if exceeds(ratio, 0)? => 2 / (ratio + 1),
            Design::Normal { ratio } if ratio.is_zero() || exceeds(ratio, 0)? => Expr::zero(),
            Design::Anova { groups } if exceeds(groups, 1)? => groups.clone(),
            Design::ChiSquare { bins } if exceeds(bins, 1)? => Expr::zero(),
            _ => {
                return Err(Error::bad_argument(
                    "a study needs a positive ratio, and at least two groups or bins",
                ));
            }
        })
    }

    /// The chance of rejecting, at this standardised effect and sample size.
    pub fn power(&self, effect: &Expr, size: &Expr) -> Result<Expr> {
        use Family::*;
        require(
            order(size, &self.least_size()?)?.is_gt(),
            "the sample is too small for this test",
        )?;
        let shared = |ratio: &Expr| effect * sqrt(size * ratio / (ratio + 1));
        let (central, shifted, freedom, shift) = match &self.design {
            Design::OneSampleT => (StudentT, NoncentralT, vec![size - 1], effect * sqrt(size)),
            Design::TwoSampleT { ratio } => (
                StudentT,
                NoncentralT,
                vec![size * (ratio + 1) - 2],
                shared(ratio),
            ),
            Design::Normal { ratio } if ratio.is_zero() => {
                (Normal, Normal, vec![], effect * sqrt(size))
            }
            Design::Normal { ratio } => (Normal, Normal, vec![], shared(ratio)),
            Design::Anova { groups } => (
                Fisher,
                NoncentralFisher,
                vec![groups - 1, size - groups],
                effect * effect * size,
            ),
            Design::ChiSquare { bins } => (
                ChiSquare,
                NoncentralChiSquare,
                vec![bins - 1],
                effect * effect * size,
            ),
        };

        let is_signed = matches!(central, StudentT | Normal);
        let alternative = if is_signed {
            self.alternative
        } else {
            Alternative::Greater
        };
        let sides = if alternative == Alternative::TwoSided {
            2
        } else {
            1
        };
        let level = Number::ONE - &self.significance / sides;
        let critical = exact(&Distribution::of(central, &freedom)?.quantile(&level.into())?);
        let statistic = Distribution::of(shifted, &[freedom, vec![shift]].concat())?;
        let beyond = move |critical: Expr| {
            let upper = (alternative != Alternative::Less).then(|| statistic.tail(&critical, true));
            let lower =
                (alternative != Alternative::Greater).then(|| statistic.tail(&-critical, false));
            let tails = upper
                .into_iter()
                .chain(lower)
                .collect::<Result<Vec<_>>>()
                .ok()?;
            Some(exact(&add(tails)))
        };

        // The power falls as the critical value rises. Its ends are plain numbers, which spares the
        // tails from asking for that value at ever higher precisions.
        Ok(enclosed(None, move |bits| {
            let Interval { lo, hi } = real(&critical, bits)?;
            let at =
                |end: rug::Float| real(&beyond(Number::from(end.to_rational()?).into())?, bits);
            Some(at(lo)?.hull(&at(hi)?))
        }))
    }

    /// The positive `x` at which the power, which rises with it, is the wanted one. `plan` gives
    /// the effect and the size.
    fn reaching(
        &self,
        wanted: &Number,
        guess: f64,
        plan: impl Fn(Expr) -> (Expr, Expr) + Send + Sync + 'static,
    ) -> Result<Expr> {
        require(
            *wanted > self.significance && *wanted < Number::ONE,
            "the power must lie between the significance level and 1",
        )?;
        let (study, wanted) = (self.clone(), Expr::from(wanted));
        Ok(positive_zero(guess, move |x, bits| {
            let (effect, size) = plan(x.into());
            real(&(study.power(&effect, &size).ok()? - &wanted), bits)
        }))
    }

    /// `size*effect^2` by the normal approximation, to start a search from.
    fn rough_information(&self, power: &Number) -> f64 {
        use statrs::distribution::{ContinuousCDF, Normal};
        let z = |level: f64| Normal::standard().inverse_cdf(level.clamp(1e-12, 1.0 - 1e-12));
        let groups = match &self.design {
            Design::TwoSampleT { ratio } | Design::Normal { ratio } if !ratio.is_zero() => {
                1.0 + 1.0 / double(ratio)
            }
            _ => 1.0,
        };
        groups * (z(1.0 - self.significance.to_f64() / 2.0) + z(power.to_f64())).powi(2)
    }

    /// The size of the first sample that gives this power.
    pub fn sample_size(&self, effect: &Expr, power: &Number) -> Result<Expr> {
        let side = order(effect, &Expr::zero())?;
        let is_seen = match self.alternative {
            Alternative::TwoSided => side.is_ne(),
            Alternative::Less => side.is_lt(),
            Alternative::Greater => side.is_gt(),
        };
        if !is_seen {
            return Err(Error::undefined(
                "no sample gives this power, since the effect is 0 or is against the alternative",
            ));
        }
        let (least, effect) = (self.least_size()?, effect.clone());
        let guess = 1.0 + self.rough_information(power) / double(&effect).powi(2);
        let floor = least.clone();
        Ok(least
            + self.reaching(power, guess, move |excess| {
                (effect.clone(), &floor + excess)
            })?)
    }

    /// The standardised effect that is detected with this power.
    pub fn effect_size(&self, size: &Expr, power: &Number) -> Result<Expr> {
        self.power(&Expr::zero(), size)?;
        let (sign, size) = (
            if self.alternative == Alternative::Less {
                -1
            } else {
                1
            },
            size.clone(),
        );
        let guess = (self.rough_information(power) / double(&size)).sqrt();
        Ok(self.reaching(power, guess, move |effect| (effect * sign, size.clone()))? * sign)
    }
}

fn double(value: &Expr) -> f64 {
    real(value, 64).map_or(1.0, |value| value.middle().to_f64())
}
