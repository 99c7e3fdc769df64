//! Means that need no integral: those of polynomials, and of products of independent parts.

use axiom_algebra::Domain;
use axiom_applied::probability::Family;
use axiom_core::{
    Code, Error, Expr, Func, Result, add, coefficients, exp, expand, factorial, formula, gamma,
    mul, pow,
};
use rustc_hash::FxHashMap;

use crate::cases::joined;
use crate::{Law, Space};

/// `start (start + step) …`, with `count` factors.
fn progression(start: &Expr, step: i64, count: i64) -> Expr {
    mul((0..count).map(|k| start + k * step))
}

/// `E(X^k)` from the means of `X (X - 1) … (X - j + 1)`, by Stirling's numbers of the second kind.
fn from_factorial_moments(k: i64, moment: impl Fn(i64) -> Expr) -> Expr {
    let mut stirling = vec![Expr::one()];
    for _ in 0..k {
        let at = |j: usize| stirling.get(j).cloned().unwrap_or_else(Expr::zero);
        stirling = (0..=stirling.len())
            .map(|j| at(j) * j as i64 + at(j.wrapping_sub(1)))
            .collect();
    }
    add((1..=k).map(|j| &stirling[j as usize] * moment(j)))
}

impl Law {
    /// `E(X^k)`, where the family has a formula for it.
    fn moment(&self, k: i64) -> Result<Option<Expr>> {
        match (k, self.mean_and_variance()) {
            (0, _) => return Ok(Some(Expr::one())),
            (1, Some([mean, _])) => return mean.map(Some),
            (2, Some([Ok(mean), Ok(variance)])) => return Ok(Some(variance + pow(mean, 2))),
            _ => {}
        }
        let Some(distribution) = self.distribution() else {
            return Ok(None);
        };
        Ok(Some(
            match (distribution.family, distribution.parameters()) {
                (Family::Normal, [mu, sigma]) => add((0..=k / 2).map(|j| {
                    progression(&k.into(), -1, 2 * j) / factorial(j)
                        * pow(sigma * sigma / 2, j)
                        * if k > 2 * j {
                            pow(mu, k - 2 * j)
                        } else {
                            Expr::one()
                        }
                })),
                (Family::Exponential, [rate]) => factorial(k) / pow(rate, k),
                (Family::Gamma, [shape, scale]) => progression(shape, 1, k) * pow(scale, k),
                (Family::ChiSquare, [freedom]) => progression(freedom, 2, k),
                (Family::Beta, [a, b]) => progression(a, 1, k) / progression(&(a + b), 1, k),
                (Family::Uniform, [a, b]) => (pow(b, k + 1) - pow(a, k + 1)) / (b - a) / (k + 1),
                (Family::Lognormal, [mu, sigma]) => exp(mu * k + pow(sigma * k, 2) / 2),
                (Family::Weibull, [shape, scale]) => pow(scale, k) * gamma(1 + k / shape),
                (Family::Poisson, [rate]) => from_factorial_moments(k, |j| pow(rate, j)),
                (Family::Binomial, [n, p]) => {
                    from_factorial_moments(k, |j| progression(n, -1, j) * pow(p, j))
                }
                (Family::NegativeBinomial, [r, p]) => {
                    from_factorial_moments(k, |j| progression(r, 1, j) * pow((1 - p) / p, j))
                }
                (Family::Geometric, [p]) if !p.is_one() => {
                    from_factorial_moments(k, |j| factorial(j) * pow(1 - p, j - 1) / pow(p, j))
                }
                _ => return Ok(None),
            },
        ))
    }

    /// The mean of a polynomial in `x`, or of the exponential of a linear one.
    fn mean_of(&self, f: &Expr, x: &Expr) -> Result<Option<Expr>> {
        if let Some(exponent) = f.as_exp()
            && let (Some([shift, t]), Some(law)) =
                (coefficients(exponent, x).as_deref(), self.distribution())
        {
            let text = match law.family {
                Family::Normal => "exp(a*t + b^2*t^2/2)",
                Family::Poisson => "exp(a*(exp(t) - 1))",
                Family::Binomial => "(1 - b + b*exp(t))^a",
                _ => return Ok(None),
            };
            let named = ["a", "b"]
                .into_iter()
                .zip(law.parameters())
                .chain([("t", t)]);
            return Ok(Some(exp(shift) * formula(text, &named.collect::<Vec<_>>())));
        }

        let Some(dense) = coefficients(f, x) else {
            return Ok(None);
        };
        let mut terms = Vec::new();
        for (coefficient, k) in dense.iter().zip(0..).filter(|(c, _)| !c.is_zero()) {
            match self.moment(k) {
                Ok(Some(moment))
                    if !moment.has_infinity() || f.terms().len() == 1 && !f.any(&Expr::is_sum) =>
                {
                    terms.push(coefficient * moment)
                }
                Err(error) if dense.len() == 2 => return Err(error),
                _ => return Ok(None),
            }
        }
        add(terms).defined().map(Some)
    }
}

impl Space {
    /// The factors of a term in groups that share no random variable.
    fn independent_groups(&self, term: &Expr) -> Vec<Expr> {
        let split = |factor: &Expr| match factor.as_exp() {
            Some(exponent) => exponent.terms().iter().map(exp).collect(),
            None => vec![factor.clone()],
        };
        let mut groups: Vec<Expr> = Vec::new();
        for factor in term.factors().iter().flat_map(split) {
            let own = factor.symbols();
            let shared: Vec<_> = own
                .iter()
                .filter(|x| self.laws.iter().any(|(known, _)| known == *x))
                .collect();
            let (linked, others): (Vec<_>, Vec<_>) = groups
                .into_iter()
                .partition(|group| shared.iter().any(|x| group.contains(x)));
            groups = others;
            groups.push(factor * mul(linked));
        }
        groups
    }

    /// The mean of `f`, if moments give it or it falls into parts. Each variable is needed.
    pub(crate) fn by_moments(&self, f: &Expr) -> Result<Option<Expr>> {
        let (x, law) = self.laws.last().expect("there is a variable");
        if self.laws.len() == 1 {
            return law.mean_of(f, x);
        }
        if self.laws.iter().any(|(x, _)| self.has_children(x)) {
            let Some(inner) = law.mean_of(f, x)? else {
                return Ok(None);
            };
            return joined(&self.without(x).weigh(&inner, &true.into())?).map(Some);
        }

        let (expanded, mut known) = (expand(f), FxHashMap::<Expr, Expr>::default());
        let mut terms = Vec::new();
        for term in expanded.terms() {
            let mut factors = Vec::new();
            for group in self.independent_groups(term) {
                if !known.contains_key(&group) {
                    let space = self.needed_by(&[&group]);
                    let mean = if space.laws.len() > 1 {
                        space.eliminate(&group, &true.into())
                    } else {
                        space.weigh(&group, &true.into())
                    };
                    known.insert(
                        group.clone(),
                        joined(&mean.map_err(|error| of_a_term(error, &expanded))?)?,
                    );
                }
                factors.push(known[&group].clone());
            }
            terms.push(mul(factors));
        }
        add(terms)
            .defined()
            .map(Some)
            .map_err(|error| of_a_term(error, &expanded))
    }

    /// Fails if the mean of `f` may exist in some orders of integration only. It cannot where `f`
    /// has one sign (Tonelli), or grows like a polynomial while every moment is finite.
    pub(crate) fn require_integrable(&self, f: &Expr) -> Result<()> {
        // A mixture of light tails may have heavy ones, as the t distribution does.
        let whole = self.needed_by(&[f]);
        let is_mixed_over =
            |(x, law): &(Expr, Law)| whole.has_children(x) && law.outcome_count().is_none();
        if !has_one_sign(f) && whole.laws.iter().any(is_mixed_over) {
            let square = whole.weigh(&pow(f, 2), &true.into());
            return match square.and_then(|cases| joined(&cases)) {
                Ok(square) if !square.has_infinity() => Ok(()),
                _ => Err(may_not_converge()),
            };
        }

        let is_safe = |part: &Expr| {
            let space = self.needed_by(&[part]);
            let is_heavy = space.laws.iter().any(|(_, law)| law.has_heavy_tails());
            let is_wild = |node: &Expr| {
                node.as_power()
                    .is_some_and(|(_, exponent)| space.is_random(exponent))
                    || node.as_call().is_some_and(|(function, _)| {
                        matches!(
                            function,
                            Func::Sinh | Func::Cosh | Func::Gamma | Func::Factorial
                        )
                    })
            };
            let alternates = |node: &Expr| {
                node.as_power()
                    .is_some_and(|(base, exponent)| base.is_negative() && space.is_random(exponent))
            };
            let oscillates = part.is_product()
                && (part.calls(|function| matches!(function, Func::Sin | Func::Cos))
                    || part.any(&alternates));
            let has_poles = Domain::of(part)
                .defined
                .iter()
                .any(|need| space.is_random(need));
            has_one_sign(part)
                || space
                    .laws
                    .iter()
                    .all(|(_, law)| law.outcome_count().is_some())
                || space.laws.len() == 1 && !(oscillates && (is_heavy || part.any(&is_wild)))
                || !is_heavy && !has_poles && !part.any(&is_wild)
        };
        if is_safe(f)
            || expand(f)
                .terms()
                .iter()
                .flat_map(|term| self.independent_groups(term))
                .all(|group| is_safe(&group))
        {
            return Ok(());
        }
        Err(may_not_converge())
    }

    /// Fails if an infinite mean may be that of a factor beside another that changes sign, so that
    /// both the positive and the negative part are infinite.
    pub(crate) fn require_one_infinite_part(&self, f: &Expr) -> Result<()> {
        let is_doubtful =
            |term: &Expr| !has_one_sign(term) && self.needed_by(&[term]).laws.len() > 1;
        if !has_one_sign(f) && expand(f).terms().iter().any(is_doubtful) {
            return Err(may_not_converge());
        }
        Ok(())
    }
}

fn has_one_sign(f: &Expr) -> bool {
    f.is_nonnegative() || f.is_nonpositive()
}

fn may_not_converge() -> Error {
    Error::unsolved("the formula changes sign, and its mean may not converge absolutely")
        .with_hint("take the means of its positive and its negative part")
}

/// A sum may have a mean although its terms have none.
fn of_a_term(error: Error, whole: &Expr) -> Error {
    if error.code == Code::Undefined && whole.is_sum() {
        return Error::unsolved("a term of the formula has no mean");
    }
    error
}
