//! Probability distributions. A result that is rational or elementary is exact, and any other is a
//! decimal.

mod family;
mod noncentral;
mod quantile;
mod tails;

use std::cmp::Ordering;

use axiom_algebra::{approximate, checked_call, compare, decide, exact, refine};
use axiom_core::{Error, Expr, Func, Number, Result, formula, notes};

pub use family::Family;
pub(crate) use tails::ln_gamma;

use crate::order;

/// A family with values for its parameters.
#[derive(Clone, Debug)]
pub struct Distribution {
    pub family: Family,
    parameters: Vec<Expr>,
}

/// A constant that holds a special function is shown as its decimal.
fn readable(value: Expr) -> Expr {
    let is_special = value.has_inexact() || value.calls(|function| function >= Func::Factorial);
    if value.is_constant() && is_special {
        approximate(&value, 0)
    } else {
        value
    }
}

impl Distribution {
    /// Parameters that are left out take their defaults.
    pub fn new(family: Family, given: Vec<Option<Expr>>) -> Result<Self> {
        let row = family.row();
        let name = row.names.split(' ').next().unwrap_or_default();
        crate::require(
            given.len() <= row.parameters.len(),
            &format!("{name} has {} parameters", row.parameters.len()),
        )?;

        let value = |(index, (keywords, default)): (usize, &(&str, Option<i64>))| {
            let missing = || {
                Error::bad_argument(format!(
                    "{name} needs `{}`",
                    keywords.split(' ').next().unwrap_or_default()
                ))
            };
            given
                .get(index)
                .and_then(Option::as_ref)
                .map(exact)
                .or(default.map(Expr::int))
                .ok_or_else(missing)
        };
        let found = Self {
            family,
            parameters: row
                .parameters
                .iter()
                .enumerate()
                .map(value)
                .collect::<Result<_>>()?,
        };

        let is_finite = |value: &Expr| {
            !value.has_infinity() && (!value.is_constant() || axiom_algebra::sign(value).is_some())
        };
        let verdict = || decide(&found.formula(row.valid.0, &Expr::zero()));
        match if found.parameters.iter().all(is_finite) {
            verdict()
        } else {
            Some(false)
        } {
            Some(false) => {
                return Err(Error::bad_argument(format!("{name} needs {}", row.valid.1)));
            }
            None => notes::condition(found.formula(row.valid.0, &Expr::zero())),
            Some(true) => {}
        }
        Ok(found.as_central().unwrap_or(found))
    }

    /// The distribution with these parameters, in the family's order.
    pub fn of(family: Family, parameters: &[Expr]) -> Result<Self> {
        Self::new(family, parameters.iter().cloned().map(Some).collect())
    }

    /// The parameters, in the family's order.
    pub fn parameters(&self) -> &[Expr] {
        &self.parameters
    }

    fn formula(&self, text: &'static str, x: &Expr) -> Expr {
        formula(
            text,
            &["a", "b", "c"]
                .into_iter()
                .zip(&self.parameters)
                .chain([("x", x)])
                .collect::<Vec<_>>(),
        )
    }

    /// The formula of the density inside the support, where there is one.
    pub fn density_formula(&self, x: &Expr) -> Option<Expr> {
        (!self.family.is_noncentral()).then(|| self.formula(self.family.row().density, x))
    }

    /// The least and the greatest value.
    pub fn support(&self) -> (Expr, Expr) {
        let (low, high) = self.family.row().support;
        let [low, high] = [low, high].map(|text| self.formula(text, &Expr::zero()));
        (low, high)
    }

    fn moment(&self, text: &'static str, name: &str) -> Result<Expr> {
        refine(&self.formula(text, &Expr::zero()))
            .map(readable)
            .map_err(|_| Error::undefined(format!("this distribution has no {name}")))
    }

    /// The expected value.
    pub fn mean(&self) -> Result<Expr> {
        self.moment(self.family.row().mean, "mean")
    }

    /// The expected squared distance from the mean.
    pub fn variance(&self) -> Result<Expr> {
        self.moment(self.family.row().variance, "variance")
    }

    /// The density, or for a discrete distribution the probability.
    pub fn density(&self, x: &Expr) -> Result<Expr> {
        let (x, (low, high)) = (&exact(x), self.support());
        let is_between_integers = self.family.is_discrete()
            && x.is_constant()
            && !x.has_infinity()
            && checked_call(Func::Floor, std::slice::from_ref(x))? != *x;
        if is_between_integers
            || x.is_infinite()
            || compare(x, &low) == Some(Ordering::Less)
            || compare(x, &high) == Some(Ordering::Greater)
        {
            return Ok(Expr::zero());
        }
        if low == high {
            return refine(&formula("piecewise(x = a, 1, 0)", &[("x", x), ("a", &low)]));
        }

        if self.family.is_noncentral() {
            let is_numeric = x.is_constant() && self.parameters.iter().all(Expr::is_constant);
            crate::require(is_numeric, "a noncentral density needs numbers")?;
            return self.noncentral_density(x).map(readable);
        }

        // Going through a variable lets x^0 become 1 before x becomes 0.
        let stand_in = if self.family.is_discrete() {
            x.clone()
        } else {
            Expr::dummy("x", x.facts().or(axiom_core::Facts::POSITIVE))
        };
        let value = match (self.family, x.as_i64()) {
            (Family::Binomial, Some(_))
                if self.parameters[0]
                    .as_i64()
                    .is_some_and(|trials| trials > 100_000) =>
            {
                self.tail(x, false)? - self.tail(&(x - 1), false)?
            }
            _ => refine(
                &self
                    .formula(self.family.row().density, &stand_in)
                    .subs(&stand_in, x),
            )?,
        };

        note_support(x, &low, &high);
        if self.family.is_discrete() && !x.is_constant() && !x.is_integer() {
            notes::condition(axiom_core::Condition::Integer(x.clone()));
        }
        Ok(readable(value))
    }

    /// `P(X > x)` if `is_upper`, else `P(X <= x)`.
    pub fn tail(&self, x: &Expr, is_upper: bool) -> Result<Expr> {
        let (x, (low, high)) = (exact(x), self.support());
        let x = if self.family.is_discrete() && !x.is_infinite() {
            checked_call(Func::Floor, &[x])?
        } else {
            x
        };
        crate::require(
            !x.is_constant() || axiom_algebra::sign(&x).is_some(),
            "the point must be a real number",
        )?;
        let start = compare(&x, &low);
        if start.is_some_and(|start| start.is_lt() || start.is_eq() && !self.family.is_discrete()) {
            return Ok(Expr::int(is_upper.into()));
        }
        if compare(&x, &high).is_some_and(Ordering::is_ge) {
            return Ok(Expr::int((!is_upper).into()));
        }
        note_support(&x, &low, &high);
        self.inner_tail(&x, is_upper).map(readable)
    }

    /// As [`Distribution::tail`], for a point inside the support.
    fn inner_tail(&self, x: &Expr, is_upper: bool) -> Result<Expr> {
        use Family::*;
        let at = |text| self.formula(text, x);
        let side = |lower, upper| refine(&at(if is_upper { upper } else { lower }));
        let beta = |x: Expr, a: Expr, b: Expr, is_upper: bool| {
            if is_upper {
                tails::beta(&(Expr::one() - x), &b, &a)
            } else {
                tails::beta(&x, &a, &b)
            }
        };
        let is_numeric = x.is_constant() && self.parameters.iter().all(Expr::is_constant);

        Ok(match self.family {
            Normal if !is_numeric => side(
                "(1 + erf((x - a)/(b*sqrt(2))))/2",
                "(1 - erf((x - a)/(b*sqrt(2))))/2",
            )?,
            Normal => side("erfc((a - x)/(b*sqrt(2)))/2", "erfc((x - a)/(b*sqrt(2)))/2")?,
            Lognormal => side(
                "erfc((a - ln(x))/(b*sqrt(2)))/2",
                "erfc((ln(x) - a)/(b*sqrt(2)))/2",
            )?,
            Exponential => side("1 - exp(-a*x)", "exp(-a*x)")?,
            Uniform => side("(x - a)/(b - a)", "(b - x)/(b - a)")?,
            Weibull => side("1 - exp(-(x/b)^a)", "exp(-(x/b)^a)")?,
            Cauchy => side("1/2 + atan((x - a)/b)/pi", "1/2 - atan((x - a)/b)/pi")?,
            Geometric => side("1 - (1 - a)^x", "(1 - a)^x")?,
            DiscreteUniform => side("(x - a + 1)/(b - a + 1)", "(b - x)/(b - a + 1)")?,
            Binomial | Poisson | NegativeBinomial | Hypergeometric
                if !is_numeric && let Some(last @ ..=200) = x.as_i64() =>
            {
                let lower = axiom_core::add(
                    (0..=last).map(|k| self.formula(self.family.row().density, &k.into())),
                );
                if is_upper { Expr::one() - lower } else { lower }
            }
            _ if !is_numeric => {
                return Err(Error::unsolved(
                    "this tail has no closed form; give numbers for the point and the parameters",
                ));
            }
            StudentT => {
                let outer = tails::beta(&at("a/(a + x^2)"), &at("a/2"), &Number::HALF.into()) / 2;
                if order(x, &Expr::zero())?.is_gt() == is_upper {
                    outer
                } else {
                    Expr::one() - outer
                }
            }
            NoncentralT | NoncentralChiSquare | NoncentralFisher if is_upper => {
                1 - self.noncentral_tail(x)?
            }
            NoncentralT | NoncentralChiSquare | NoncentralFisher => self.noncentral_tail(x)?,
            ChiSquare => tails::gamma(&at("a/2"), &at("x/2"), is_upper),
            Gamma => tails::gamma(&at("a"), &at("x/b"), is_upper),
            Poisson => tails::gamma(&at("x + 1"), &at("a"), !is_upper),
            Fisher => beta(at("a*x/(a*x + b)"), at("a/2"), at("b/2"), is_upper),
            Beta => beta(x.clone(), at("a"), at("b"), is_upper),
            Binomial => beta(at("b"), at("x + 1"), at("a - x"), !is_upper),
            NegativeBinomial => beta(at("b"), at("a"), at("x + 1"), is_upper),
            Hypergeometric => {
                let taken = self
                    .masses()?
                    .into_iter()
                    .filter(|(k, _)| (x.as_i64() < Some(*k)) == is_upper);
                Expr::from(taken.map(|(_, weight)| weight).sum::<rug::Integer>())
                    / at("binomial(a, c)")
            }
        })
    }

    /// Each outcome of a binomial or hypergeometric distribution, with a whole number proportional
    /// to its probability.
    pub(crate) fn masses(&self) -> Result<Vec<(i64, rug::Integer)>> {
        let (low, high) = self.support();
        let range = low
            .as_i64()
            .zip(high.as_i64())
            .filter(|(low, high)| high - low <= 30_000);
        let (low, high) =
            range.ok_or_else(|| Error::limit("an exact sum is limited to 30000 outcomes"))?;

        let (first, ratio) = match (self.family, self.parameters[1].as_number()) {
            (Family::Binomial, Some(p)) if low < high => (
                axiom_core::pow(p.denominator() - p.numerator(), high),
                "(a - x)*b/((x + 1)*(1 - b))",
            ),
            (Family::Binomial, Some(_)) => (Expr::one(), "0"),
            _ => (
                self.formula("binomial(b, x)*binomial(a - b, c - x)", &low.into()),
                "(b - x)*(c - x)/((x + 1)*(a - b - c + x + 1))",
            ),
        };
        let mut weight = first
            .as_number()
            .map(Number::numerator)
            .ok_or_else(|| Error::bad_argument("the parameters must be rational"))?;
        axiom_core::budget::reserve_bits(
            (high - low) as f64 * f64::from(weight.significant_bits()) / 32.0,
        );

        let mut masses = Vec::new();
        for k in low..=high {
            let step = self
                .formula(ratio, &k.into())
                .as_number()
                .cloned()
                .unwrap_or(Number::ZERO);
            axiom_core::budget::charge(u64::from(weight.significant_bits()) / 512);
            let next = (step.numerator() * &weight).div_exact(&step.denominator());
            masses.push((k, std::mem::replace(&mut weight, next)));
        }
        Ok(masses)
    }

    /// `P(low < X <= high)`, from the tail in which less cancels.
    pub fn between(&self, low: &Expr, high: &Expr) -> Result<Expr> {
        crate::require(
            compare(low, high) != Some(Ordering::Greater),
            "the lower end is above the upper end",
        )?;
        let is_upper = self
            .mean()
            .is_ok_and(|mean| compare(low, &mean) == Some(Ordering::Greater));
        let gap = exact(&self.tail(high, is_upper)?) - exact(&self.tail(low, is_upper)?);
        Ok(readable(if is_upper { -gap } else { gap }))
    }
}

/// A formula holds only inside the support, of which the point or an end may be symbolic.
fn note_support(x: &Expr, low: &Expr, high: &Expr) {
    for (lower, upper) in [(low, x), (x, high)] {
        let inside = lower.at_most(upper);
        if !lower.is_infinite() && !upper.is_infinite() && !inside.is_constant() {
            notes::condition(inside);
        }
    }
}
