//! Sums of independent variables whose law is known, and the race of two beta variables.

use axiom_algebra::is_zero;
use axiom_applied::probability::{Distribution, Family};
use axiom_core::{Expr, Facts, Func, Number, add, budget, distribute, notes, pow, sqrt};
use rustc_hash::FxHashMap;

use crate::event::relation;
use crate::law::Kind;
use crate::{Law, Space};

/// A variable with more values than this is not convolved.
const MOST_CONVOLVED: usize = 3000;
const MOST_TERMS_OF_A_RACE: i64 = 20_000;

/// The shape and the scale, for a member of the gamma family.
fn as_gamma(law: &Distribution) -> Option<(Expr, Expr)> {
    Some(match (law.family, law.parameters()) {
        (Family::Gamma, [shape, scale]) => (shape.clone(), scale.clone()),
        (Family::Exponential, [rate]) => (Expr::one(), 1 / rate),
        (Family::ChiSquare, [freedom]) => (freedom / 2, Expr::int(2)),
        _ => return None,
    })
}

/// The law of `X + ratio*Y` within a family.
fn closed_sum(x: &Distribution, ratio: &Expr, y: &Distribution) -> Option<Law> {
    use Family::*;
    let same = |a: &Expr, b: &Expr| is_zero(&(a - b)) == Some(true);
    let (family, parameters) = match (x.family, x.parameters(), y.family, y.parameters()) {
        (Normal, [m, s], Normal, [n, t]) => (
            Normal,
            vec![m + ratio * n, sqrt(pow(s, 2) + pow(ratio * t, 2))],
        ),
        (Poisson, [a], Poisson, [b]) if ratio.is_one() => (Poisson, vec![a + b]),
        (Binomial, [m, p], Binomial, [n, q]) if ratio.is_one() && same(p, q) => {
            (Binomial, vec![m + n, p.clone()])
        }
        _ => {
            let ((a, s), (b, t)) = (as_gamma(x)?, as_gamma(y)?);
            if !same(&s, &(t * ratio)) {
                return None;
            }
            (Gamma, vec![a + b, s])
        }
    };
    notes::quietly(|| Distribution::of(family, &parameters))
        .ok()
        .map(Law::from)
}

/// The law of `X + ratio*Y`, where both have few values.
fn convolution(x: &Law, ratio: &Expr, y: &Law) -> Option<Law> {
    if x.outcome_count()?.max(y.outcome_count()?) > MOST_CONVOLVED {
        return None;
    }
    let (mut chances, others) = (FxHashMap::<Expr, Expr>::default(), y.outcomes()?);
    for (value, chance) in x.outcomes()? {
        budget::charge(others.len() as u64);
        for (other, weight) in &others {
            let sum = chances
                .entry(&value + ratio * other)
                .or_insert_with(Expr::zero);
            *sum = &*sum + &chance * weight;
        }
    }
    let mut outcomes: Vec<_> = chances.into_iter().collect();
    outcomes.sort();
    Some(Law(Kind::Finite(outcomes)))
}

impl Space {
    /// The formulas with one variable for several that they hold only as a sum.
    pub(crate) fn with_sum(&self, parts: &[Expr]) -> Option<(Self, Vec<Expr>)> {
        if let Some(squared) = self.with_squares(parts) {
            return Some(squared);
        }
        let mut sums = parts.iter().flat_map(|part| part.find_all(Expr::is_sum));
        sums.find_map(|sum| {
            let members: Vec<_> = self
                .laws
                .iter()
                .filter_map(|(x, law)| {
                    let factor = sum.terms().iter().find(|term| term.contains(x))? / x;
                    (factor.is_nonzero() && !self.is_random(&factor) && !self.has_children(x))
                        .then_some((x, factor, law))
                })
                .collect();
            (0..members.len()).find_map(|first| self.with_members(&members[first..], parts))
        })
    }

    /// The formulas with a gamma variable for each centred normal one, if several stand only
    /// squared.
    fn with_squares(&self, parts: &[Expr]) -> Option<(Self, Vec<Expr>)> {
        let (mut space, mut parts) = (self.clone(), parts.to_vec());
        let mut count = 0;
        for (x, law) in self.laws.iter().filter(|(x, _)| !self.has_children(x)) {
            let Some((Family::Normal, [mean, sigma])) =
                law.distribution().map(|law| (law.family, law.parameters()))
            else {
                continue;
            };
            let square = Expr::dummy("square", Facts::POSITIVE);
            let replaced: Vec<_> = parts
                .iter()
                .map(|part| part.subs(&pow(x, 2), &square))
                .collect();
            if mean.is_zero() && replaced != parts && replaced.iter().all(|part| part.is_free_of(x))
            {
                let gamma = notes::quietly(|| {
                    Distribution::of(Family::Gamma, &[Number::HALF.into(), pow(sigma, 2) * 2])
                })
                .ok()?;
                (space, parts, count) = (space.without(x), replaced, count + 1);
                space.add(square, gamma.into());
            }
        }
        (count > 1).then(|| space.with_sum(&parts))?
    }

    /// Joins to the first member each later one that keeps the law of the sum known.
    fn with_members(
        &self,
        members: &[(&Expr, Expr, &Law)],
        parts: &[Expr],
    ) -> Option<(Self, Vec<Expr>)> {
        let ((first, unit, start), others) = members.split_first()?;
        let (mut law, mut joined) = ((*start).clone(), Vec::new());
        for (x, factor, own) in others {
            let ratio = factor / unit;
            let closed = law
                .distribution()
                .zip(own.distribution())
                .and_then(|(a, b)| closed_sum(a, &ratio, b));
            if let Some(sum) = closed.or_else(|| convolution(&law, &ratio, own)) {
                law = sum;
                joined.push((*x, ratio));
            }
        }
        if joined.is_empty() {
            return None;
        }

        let total = Expr::dummy("sum", law.facts());
        let value = &total - add(joined.iter().map(|(x, ratio)| *x * ratio));
        let flat = |part: &Expr| {
            part.subs(first, &value)
                .rewrite(&mut |node| node.is_sum().then(|| distribute(node)))
        };
        let parts: Vec<_> = parts.iter().map(flat).collect();
        if joined
            .iter()
            .any(|(x, _)| parts.iter().any(|part| part.contains(x)))
        {
            return None;
        }
        let mut space = joined
            .iter()
            .fold(self.without(first), |space, (x, _)| space.without(x));
        space.add(total, law);
        Some((space, parts))
    }

    /// `E(f; Y > X)` for beta variables with whole parameters and a constant `f`, as in an A/B
    /// test.
    ///
    /// For `Y ~ Beta(c, d)`, `P(Y > x)` is the sum of `C(d + k - 1, k) x^k (1 - x)^d` over `k < c`,
    /// and the mean of each term is a ratio of beta functions.
    pub(crate) fn race_of_betas(&self, f: &Expr, event: &Expr) -> Option<Expr> {
        let (Func::Less | Func::LessOrEqual, lead) = relation(event)? else {
            return None;
        };
        let [first, second] = &self.laws[..] else {
            return None;
        };
        let (x, y) = [(first, second), (second, first)]
            .into_iter()
            .find(|(x, y)| lead == &y.0 - &x.0)?;
        let shapes = |law: &Law| match law
            .distribution()
            .map(|law| (law.family, law.parameters()))?
        {
            (Family::Beta, [a, b]) => Some((a.as_number()?.clone(), b.as_number()?.clone())),
            _ => None,
        };
        let ((a, b), (c, d)) = (shapes(&x.1)?, shapes(&y.1)?);
        let (c, d) = (c.to_i64()?, d.to_i64()?);
        if self.is_random(f) || c > MOST_TERMS_OF_A_RACE || d > 10 * MOST_TERMS_OF_A_RACE {
            return None;
        }

        // With a whole `a`, the product for the first term is shorter taken the other way.
        let (count, shift) = match a.to_i64() {
            Some(whole) if whole < d => (whole, Number::from(d)),
            _ => (d, a.clone()),
        };
        let mut term = Number::ONE;
        for k in 0..count {
            budget::charge(1 + term.bits() / 64);
            term = term * (&b + k) / (&b + &shift + k);
        }
        let mut total = Number::ZERO;
        for k in 0..c {
            budget::charge(1 + term.bits() / 16);
            total = total + &term;
            term = term * (d + k) / (k + 1) * (&a + k) / (&a + &b + d + k);
        }
        Some(f * Expr::from(total))
    }
}
