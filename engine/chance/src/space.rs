//! The mean of a formula over an event, and the choice of the next step towards it.

use axiom_algebra::refine;
use axiom_core::{Condition, Error, Expr, Func, Result, budget, not};
use rustc_hash::FxHashMap;

use crate::Law;
use crate::cases::Cases;
use crate::event::{self, and, cases_of, settled};

/// With more values than this, the tails of a variable are tried before its values are listed.
const MOST_LISTED_FIRST: usize = 200;

/// Random variables with their laws. They are independent, but for parameters that mention earlier
/// ones.
#[derive(Clone, Default)]
pub struct Space {
    pub(crate) laws: Vec<(Expr, Law)>,
}

impl Space {
    /// Adds a variable. Its law may mention those that have been added.
    pub fn add(&mut self, variable: Expr, law: Law) {
        self.laws.push((variable, law));
    }

    /// The random variables.
    pub fn variables(&self) -> Vec<Expr> {
        self.laws
            .iter()
            .map(|(variable, _)| variable.clone())
            .collect()
    }

    /// Whether a formula mentions a random variable.
    pub fn is_random(&self, expr: &Expr) -> bool {
        self.laws
            .iter()
            .any(|(variable, _)| expr.contains(variable))
    }

    /// Whether a condition is proved wherever the variables have density or probability.
    pub fn is_sure(&self, condition: &Expr) -> bool {
        self.is_impossible(&not(&self.in_own_variables(condition, &[])))
    }

    /// Whether something that is taken for granted fails at most where the probability is 0.
    pub fn is_almost_sure(&self, condition: &Condition) -> bool {
        let is_discrete = self
            .laws
            .iter()
            .any(|(x, law)| law.is_discrete() && condition.restricts(x));
        condition.predicate().is_some_and(|predicate| {
            let has_pieces = predicate.calls(|function| {
                function.may_jump() || matches!(function, Func::Abs | Func::Max | Func::Min)
            });
            let is_thin = matches!(predicate.as_call(), Some((Func::NotEqual, _)))
                && !has_pieces
                && !is_discrete;
            is_thin || self.is_sure(predicate)
        })
    }

    /// A condition from the notes, which know variables only by their names, in the random
    /// variables and in the `others`.
    pub fn in_own_variables(&self, condition: &Expr, others: &[Expr]) -> Expr {
        let known = [&self.variables(), others].concat();
        condition.replace(&mut |part| {
            let name = &part.as_symbol()?.name;
            known
                .iter()
                .find(|own| own.as_symbol().is_some_and(|own| own.name == *name))
                .cloned()
        })
    }

    pub(crate) fn is_impossible(&self, event: &Expr) -> bool {
        let inside = |(x, law): &(Expr, Law)| {
            let [low, high] = law.support();
            let is_closed = law.is_discrete();
            axiom_solve::Span {
                low,
                high,
                has_low: is_closed,
                has_high: is_closed,
            }
            .condition(x)
        };
        let space = self.needed_by(&[event]);
        event::is_empty(&and(space.laws.iter().map(inside).chain([event.clone()])))
    }

    /// The variables that these formulas mention, and those on which they depend.
    pub(crate) fn needed_by(&self, parts: &[&Expr]) -> Self {
        let mut needed: Vec<Expr> = parts.iter().flat_map(|part| part.symbols()).collect();
        let mut laws = Vec::new();
        for (variable, law) in self.laws.iter().rev() {
            budget::charge(1);
            if needed.contains(variable) {
                needed.extend(law.parts().1.iter().flat_map(Expr::symbols));
                laws.push((variable.clone(), law.clone()));
            }
        }
        laws.reverse();
        Self { laws }
    }

    /// Whether the law of a variable mentions this one.
    pub fn has_children(&self, variable: &Expr) -> bool {
        self.laws.iter().any(|(_, law)| law.mentions(variable))
    }

    pub(crate) fn without(&self, variable: &Expr) -> Self {
        Self {
            laws: self
                .laws
                .iter()
                .filter(|(own, _)| own != variable)
                .cloned()
                .collect(),
        }
    }

    /// The other variables, once this one has a value.
    pub(crate) fn given(&self, variable: &Expr, value: &Expr) -> Result<Self> {
        let others = self.without(variable).laws.into_iter();
        let laws = others.map(|(own, law)| Ok((own, law.with(variable, value)?)));
        Ok(Self {
            laws: laws.collect::<Result<_>>()?,
        })
    }

    /// `E(f; event)`: the mean of what is `f` on the event and 0 elsewhere.
    pub(crate) fn weigh(&self, f: &Expr, event: &Expr) -> Result<Cases> {
        budget::charge(20);
        let event = settled(event);
        if f.is_zero() || event.as_bool() == Some(false) {
            return Ok(Cases::new());
        }
        let (f, event) = (f.clone().defined()?, event.defined()?);
        let space = self.needed_by(&[&f, &event]);
        if space.laws.is_empty() {
            return Ok(vec![(event, refine(&f)?)]);
        }
        if !space.is_random(&event)
            && let Some(mean) = space.by_moments(&f)?
        {
            return Ok(vec![(event, mean)]);
        }
        space.eliminate(&f, &event)
    }

    /// As [`Space::weigh`], by taking a variable out. Each variable is needed.
    pub(crate) fn eliminate(&self, f: &Expr, event: &Expr) -> Result<Cases> {
        if let Some((space, parts)) = self.with_sum(&[f.clone(), event.clone()]) {
            return space.weigh(&parts[0], &parts[1]);
        }
        if let Some(chance) = self.race_of_betas(f, event) {
            return Ok(vec![(true.into(), chance)]);
        }

        let count = self
            .laws
            .iter()
            .filter_map(|(_, law)| law.outcome_count())
            .min();
        let has_tails =
            self.laws.len() == 1 && self.laws[0].1.distribution().is_some() && !self.is_random(f);
        match count {
            Some(count)
                if count > MOST_LISTED_FIRST
                    && has_tails
                    && let Ok(found) = self.by_cases(f, event) =>
            {
                Ok(found)
            }
            Some(_) => self.by_outcomes(f, event),
            None => self.by_cases(f, event),
        }
    }

    /// Gives each value to the variables that have few. Values that leave the same question are
    /// pooled, so the largest of many dice takes no more work than a few.
    fn by_outcomes(&self, f: &Expr, event: &Expr) -> Result<Cases> {
        let mut total = Cases::new();
        let listed = || {
            self.laws
                .iter()
                .filter_map(|(x, law)| Some((x, law.outcomes()?)))
        };
        if let Some((x, outcomes)) = listed().find(|(x, _)| self.has_children(x)) {
            for (value, chance) in outcomes {
                total.extend(
                    self.given(x, &value)?
                        .weigh(&(f.subs(x, &value) * chance), &event.subs(x, &value))?,
                );
            }
            return Ok(total);
        }

        let (mut rest, mut questions) = (
            self.clone(),
            vec![((f.clone(), event.clone()), Expr::one())],
        );
        for (x, outcomes) in listed() {
            let mut pooled = FxHashMap::<_, Expr>::default();
            for ((f, event), weight) in &questions {
                for (value, chance) in &outcomes {
                    let event = settled(&event.subs(x, value));
                    if event.as_bool() != Some(false) {
                        let sum = pooled
                            .entry((f.subs(x, value), event))
                            .or_insert_with(Expr::zero);
                        *sum = &*sum + weight * chance;
                    }
                }
            }
            (rest, questions) = (rest.without(x), pooled.into_iter().collect());
        }
        if rest.laws.len() == self.laws.len() {
            return Err(Error::unsolved(
                "the values of a variable could not be listed",
            ));
        }

        questions.sort();
        for ((f, event), weight) in questions {
            total.extend(rest.weigh(&(f * weight), &event)?);
        }
        Ok(total)
    }

    /// Splits `max`, `abs` and the like into their cases, and then the event into conjunctions.
    fn by_cases(&self, f: &Expr, event: &Expr) -> Result<Cases> {
        let mut total = Cases::new();
        let has_cases = |node: &Expr| self.is_random(node) && cases_of(node).is_some();
        let innermost = [f, event]
            .into_iter()
            .flat_map(|part| part.find_all(has_cases))
            .min_by_key(Expr::size);
        if let Some(node) = innermost {
            for (condition, value) in cases_of(&node).unwrap_or_default() {
                let event = settled(&and([condition, event.subs(&node, &value)]));
                if !self.is_impossible(&event) {
                    total.extend(self.weigh(&f.subs(&node, &value), &event)?);
                }
            }
            return Ok(total);
        }

        for atoms in event::disjoint_parts(event) {
            total.extend(self.between_bounds(f, &atoms)?);
        }
        Ok(total)
    }
}
