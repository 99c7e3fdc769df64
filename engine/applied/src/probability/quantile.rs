//! Quantiles: by formula, by a search over the integers, or as the certified zero of a tail.

use axiom_algebra::{exact, refine};
use axiom_core::{Error, Expr, Number, Result};
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

use super::{Distribution, Family, readable};
use crate::enclosed::{positive_zero, real};
use crate::order;

impl Distribution {
    /// The least `x` with `P(X <= x) >= level`.
    pub fn quantile(&self, level: &Expr) -> Result<Expr> {
        use Family::*;
        let (level, (low, high)) = (&exact(level), self.support());
        match (order(level, &Expr::zero())?, order(level, &Expr::one())?) {
            (above, below) if above.is_lt() || below.is_gt() => {
                return Err(Error::bad_argument("a probability must be from 0 to 1"));
            }
            (above, _) if above.is_eq() => return Ok(low),
            (_, below) if below.is_eq() => return Ok(high),
            _ => {}
        }
        let standard = || Distribution::of(Normal, &[])?.symmetric_quantile(level);
        let (text, x) = match self.family {
            Exponential => ("-ln(1 - x)/a", level.clone()),
            Uniform => ("a + (b - a)*x", level.clone()),
            Weibull => ("b*(-ln(1 - x))^(1/a)", level.clone()),
            Cauchy => ("a + b*tan(pi*(x - 1/2))", level.clone()),
            Normal => ("a + b*x", standard()?),
            Lognormal => ("exp(a + b*x)", standard()?),
            _ if !self.parameters.iter().all(Expr::is_constant) => {
                return Err(Error::unsolved("this quantile has no closed form"));
            }
            StudentT => ("x", self.symmetric_quantile(level)?),
            Beta => ("x/(1 + x)", self.crossing(level, "x/(1 + x)")?),
            NoncentralT if order(level, &self.tail(&Expr::zero(), false)?)?.is_lt() => {
                let mirrored = [self.parameters[0].clone(), -&self.parameters[1]];
                (
                    "-x",
                    Distribution::of(NoncentralT, &mirrored)?.crossing(&(1 - level), "x")?,
                )
            }
            ChiSquare | Gamma | Fisher | NoncentralT | NoncentralChiSquare | NoncentralFisher => {
                ("x", self.crossing(level, "x")?)
            }
            _ => ("x", self.least_outcome(level, low, &high)?),
        };
        refine(&self.formula(text, &x)).map(readable)
    }

    fn symmetric_quantile(&self, level: &Expr) -> Result<Expr> {
        match order(level, &Number::HALF.into())? {
            side if side.is_eq() => Ok(Expr::zero()),
            side if side.is_lt() => Ok(-self.crossing(&(Expr::one() - level), "x")?),
            _ => self.crossing(level, "x"),
        }
    }

    /// The positive `x` at which the distribution function of `point` reaches the level.
    fn crossing(&self, level: &Expr, point: &'static str) -> Result<Expr> {
        let is_upper = order(level, &Number::HALF.into())?.is_gt();
        let target = if is_upper {
            Expr::one() - level
        } else {
            level.clone()
        };

        let float = |value: &Expr| real(value, 64).map_or(1.0, |value| value.middle().to_f64());
        let moderate = float(level).clamp(1e-12, 1.0 - 1e-12);
        let guess = match self.family {
            Family::Normal | Family::StudentT => Normal::standard().inverse_cdf(moderate),
            Family::ChiSquare => ChiSquared::new(float(&self.parameters[0]).clamp(0.5, 1e4))
                .map_or(1.0, |known| known.inverse_cdf(moderate)),
            _ => self
                .mean()
                .ok()
                .filter(|mean| !mean.is_infinite())
                .map_or(1.0, |mean| float(&mean)),
        };

        let distribution = self.clone();
        Ok(positive_zero(guess, move |x, bits| {
            let tail = distribution
                .inner_tail(&distribution.formula(point, &x.into()), is_upper)
                .ok()?;
            // An elementary tail such as 1 - exp(-x) cancels as much as it is small.
            let wanted = real(&target, bits)
                .filter(|wanted| wanted.is_positive())
                .or_else(|| real(&target, bits + 20_000))?;
            let found = [bits + 64, 2 * bits + 1200, 4 * bits + 20_000]
                .into_iter()
                .find_map(|bits_used| {
                    real(&tail, bits_used).filter(|found| found.width() < found.lo.clone() >> bits)
                })?;
            let gap = found.ln() - wanted.ln();
            Some(if is_upper { -gap } else { gap })
        }))
    }

    fn least_outcome(&self, level: &Expr, low: Expr, high: &Expr) -> Result<Expr> {
        let reaches = |k: i64| Ok::<_, Error>(order(&self.tail(&k.into(), false)?, level)?.is_ge());
        let too_large = || Error::limit("the quantile is past the limit of 2^62");
        let (mut below, mut step) = (
            low.as_i64()
                .filter(|low| low.unsigned_abs() < 1 << 61)
                .ok_or_else(too_large)?
                - 1,
            1i64,
        );
        let mut above = below + 1;
        while high.as_i64().is_none_or(|high| above < high) && !reaches(above)? {
            (below, step) = (above, step * 2);
            above = Some(below + step)
                .filter(|above| *above < 1 << 61)
                .ok_or_else(too_large)?;
        }
        while above - below > 1 {
            let middle = below + (above - below) / 2;
            if reaches(middle)? {
                above = middle
            } else {
                below = middle
            }
        }
        Ok(above.into())
    }
}
