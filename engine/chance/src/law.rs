//! The law of one random variable.

use axiom_algebra::{decide, exact, is_nonnegative, refine};
use axiom_applied::probability::{Distribution, Family};
use axiom_core::{Error, Expr, Facts, Func, Result, add, call, formula, notes};

/// A variable with more values than this is not taken one value at a time.
const MOST_OUTCOMES: i64 = 20_000;

/// A continuous law that only random variables have. Its parameters are `a`, `b` and `c`.
pub(crate) struct Row {
    name: &'static str,
    parameters: &'static [&'static str],
    valid: &'static str,
    support: [&'static str; 2],
    density: &'static str,
    /// The mean and the variance, where they always exist.
    moments: Option<[&'static str; 2]>,
}

const ROWS: &[Row] = &[
    Row {
        name: "laplace",
        parameters: &["mu", "scale"],
        valid: "b > 0",
        support: ["-inf", "inf"],
        density: "exp(-abs(x - a)/b)/(2*b)",
        moments: Some(["a", "2*b^2"]),
    },
    Row {
        name: "logistic",
        parameters: &["mu", "scale"],
        valid: "b > 0",
        support: ["-inf", "inf"],
        density: "exp((a - x)/b)/(b*(1 + exp((a - x)/b))^2)",
        moments: Some(["a", "pi^2*b^2/3"]),
    },
    Row {
        name: "rayleigh",
        parameters: &["sigma"],
        valid: "a > 0",
        support: ["0", "inf"],
        density: "x/a^2*exp(-x^2/(2*a^2))",
        moments: Some(["a*sqrt(pi/2)", "(4 - pi)*a^2/2"]),
    },
    Row {
        name: "pareto",
        parameters: &["minimum", "alpha"],
        valid: "a > 0 and b > 0",
        support: ["a", "inf"],
        density: "b*a^b/x^(b + 1)",
        moments: None,
    },
];

/// A distribution, with values or formulas for its parameters.
#[derive(Clone)]
pub struct Law(pub(crate) Kind);

#[derive(Clone)]
pub(crate) enum Kind {
    Family(Distribution),
    Row(&'static Row, Vec<Expr>),
    /// Each value with its probability.
    Finite(Vec<(Expr, Expr)>),
}

fn at(text: &'static str, parameters: &[Expr], x: &Expr) -> Expr {
    let named = ["a", "b", "c"].into_iter().zip(parameters);
    formula(text, &named.chain([("x", x)]).collect::<Vec<_>>())
}

/// Fails if a condition on the parameters is false, and notes it if it is open.
fn require(valid: Expr, otherwise: &str) -> Result<()> {
    match decide(&valid) {
        Some(false) => return Err(Error::bad_argument(otherwise)),
        None => notes::condition(valid),
        Some(true) => {}
    }
    Ok(())
}

impl From<Distribution> for Law {
    fn from(distribution: Distribution) -> Self {
        Self(Kind::Family(distribution))
    }
}

impl Law {
    /// The law with this name. A `finite` one takes its values, and then their probabilities.
    pub fn new(name: &str, parameters: &[Expr]) -> Result<Self> {
        let parameters: Vec<_> = parameters.iter().map(exact).collect();
        let of = |family, parameters: &[Expr]| Distribution::of(family, parameters).map(Self::from);
        match (name, &parameters[..]) {
            ("die", []) => of(Family::DiscreteUniform, &[1.into(), 6.into()]),
            ("die", [sides]) => of(Family::DiscreteUniform, &[1.into(), sides.clone()]),
            ("bernoulli", [p]) => of(Family::Binomial, &[1.into(), p.clone()]),
            ("coin", []) => of(Family::Binomial, &[1.into(), Expr::ratio(1, 2)]),
            ("die" | "bernoulli" | "coin", _) => Err(Error::bad_argument(
                "write Die(sides), Bernoulli(p) or Coin()",
            )),
            ("finite", all) => {
                let (values, chances) = all.split_at(all.len() / 2);
                let total = call(Func::Equal, [add(chances.iter().cloned()), Expr::one()]);
                let signs = chances.iter().map(|chance| Expr::zero().at_most(chance));
                let valid = call(Func::And, signs.chain([total]));
                require(
                    valid,
                    "the probabilities must add up to 1, and none can be negative",
                )?;
                Ok(Self(Kind::Finite(
                    values.iter().cloned().zip(chances.to_vec()).collect(),
                )))
            }
            _ if let Some(family) = Family::named(name) => of(family, &parameters),
            _ if let Some(row) = ROWS.iter().find(|row| row.name == name) => {
                let usage = format!(
                    "write {name}({}), with a positive scale and shape",
                    row.parameters.join(", ")
                );
                if parameters.len() != row.parameters.len() {
                    return Err(Error::bad_argument(usage));
                }
                require(at(row.valid, &parameters, &Expr::zero()), &usage)?;
                Ok(Self(Kind::Row(row, parameters)))
            }
            _ => Err(Error::new(
                axiom_core::Code::UnknownName,
                format!("unknown distribution `{name}`"),
            )
            .with_hint(
                "try Normal, Uniform, Exponential, Gamma, Beta, Binomial, Poisson, Die or Finite",
            )),
        }
    }

    /// The name and the parameters from which [`Law::new`] makes it.
    pub fn parts(&self) -> (&'static str, Vec<Expr>) {
        match &self.0 {
            Kind::Family(law) => (
                law.family.row().names.split(' ').next().unwrap_or_default(),
                law.parameters().to_vec(),
            ),
            Kind::Row(row, parameters) => (row.name, parameters.clone()),
            Kind::Finite(outcomes) => {
                let (values, chances): (Vec<_>, Vec<_>) = outcomes.iter().cloned().unzip();
                ("finite", [values, chances].concat())
            }
        }
    }

    pub(crate) fn mentions(&self, variable: &Expr) -> bool {
        self.parts()
            .1
            .iter()
            .any(|parameter| parameter.contains(variable))
    }

    /// The law with a value for a variable in its parameters.
    pub(crate) fn with(&self, variable: &Expr, value: &Expr) -> Result<Self> {
        if !self.mentions(variable) {
            return Ok(self.clone());
        }
        let (name, parameters) = self.parts();
        let parameters = parameters
            .iter()
            .map(|own| refine(&own.subs(variable, value)));
        let parameters = parameters.collect::<Result<Vec<_>>>()?;
        notes::quietly(|| Self::new(name, &parameters))
    }

    pub(crate) fn distribution(&self) -> Option<&Distribution> {
        match &self.0 {
            Kind::Family(distribution) => Some(distribution),
            _ => None,
        }
    }

    pub(crate) fn is_discrete(&self) -> bool {
        matches!(self.0, Kind::Finite(_))
            || self
                .distribution()
                .is_some_and(|law| law.family.is_discrete())
    }

    /// Whether some of its moments are not finite.
    pub(crate) fn has_heavy_tails(&self) -> bool {
        use Family::*;
        match &self.0 {
            Kind::Family(law) => matches!(
                law.family,
                Cauchy | StudentT | Fisher | NoncentralT | NoncentralFisher
            ),
            Kind::Row(row, _) => row.moments.is_none(),
            Kind::Finite(_) => false,
        }
    }

    /// The mean and the variance, where there are formulas for them.
    pub(crate) fn mean_and_variance(&self) -> Option<[Result<Expr>; 2]> {
        match &self.0 {
            Kind::Family(law) => {
                Some([law.mean(), law.variance()].map(|moment| moment.map(|value| exact(&value))))
            }
            Kind::Row(row, parameters) => Some(
                row.moments?
                    .map(|text| Ok(at(text, parameters, &Expr::zero()))),
            ),
            Kind::Finite(_) => None,
        }
    }

    /// Bounds of the values.
    pub(crate) fn support(&self) -> [Expr; 2] {
        // The cases are for a chance of exactly 0 or 1, which the general ends include.
        let general = |end: Expr| match end.as_call() {
            Some((Func::Piecewise, [.., otherwise])) => otherwise.clone(),
            _ => refine(&end).unwrap_or(end),
        };
        match &self.0 {
            Kind::Family(law) => <[Expr; 2]>::from(law.support()).map(general),
            Kind::Row(row, parameters) => {
                row.support.map(|text| at(text, parameters, &Expr::zero()))
            }
            Kind::Finite(outcomes) => {
                [Func::Min, Func::Max].map(|end| call(end, outcomes.iter().map(|pair| &pair.0)))
            }
        }
    }

    /// What is sure of a variable with this law.
    pub fn facts(&self) -> Facts {
        let is_whole = match &self.0 {
            Kind::Finite(outcomes) => outcomes.iter().all(|(value, _)| value.is_integer()),
            _ => self.is_discrete(),
        };
        let [low, _] = self.support();
        let sign = match is_nonnegative(&low) {
            true if low.is_positive() || !self.is_discrete() => Facts::POSITIVE,
            true => Facts::NONNEGATIVE,
            false => Facts::REAL,
        };
        if is_whole {
            sign.and(Facts::INTEGER)
        } else {
            sign
        }
    }

    /// The condition that `x` lies between the bounds of the values.
    pub(crate) fn contains(&self, x: &Expr) -> Expr {
        let [low, high] = self.support();
        axiom_solve::Span::closed(low, high).condition(x)
    }

    /// The density or the probability, inside the support.
    pub(crate) fn density(&self, x: &Expr) -> Result<Expr> {
        let known = match &self.0 {
            Kind::Family(law) => law.density_formula(x),
            Kind::Row(row, parameters) => Some(at(row.density, parameters, x)),
            Kind::Finite(_) => None,
        };
        known.ok_or_else(|| Error::unsolved("the density of this distribution has no formula"))
    }

    /// The number of values, if there are few enough to list.
    pub(crate) fn outcome_count(&self) -> Option<usize> {
        if let Kind::Finite(outcomes) = &self.0 {
            return Some(outcomes.len());
        }
        let [low, high] = self.support();
        let span = (high - &low)
            .as_i64()
            .filter(|_| self.is_discrete() && low.as_i64().is_some())?;
        (0..MOST_OUTCOMES)
            .contains(&span)
            .then_some(span as usize + 1)
    }

    /// Each value with its probability, if there are few enough to list.
    pub(crate) fn outcomes(&self) -> Option<Vec<(Expr, Expr)>> {
        if let Kind::Finite(outcomes) = &self.0 {
            return Some(
                outcomes
                    .iter()
                    .filter(|pair| !pair.1.is_zero())
                    .cloned()
                    .collect(),
            );
        }
        let (count, [low, _]) = (self.outcome_count()?, self.support());
        let outcome = |offset: usize| {
            let value = &low + offset as i64;
            let chance = if count == 1 {
                Expr::one()
            } else {
                self.density(&value).ok()?
            };
            Some((value, chance))
        };
        (0..count).map(outcome).collect()
    }
}
