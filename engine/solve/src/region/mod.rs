//! The values that the variables of a claim may take, and the points at which to test it.

mod pieces;
mod points;
mod sample;

use axiom_algebra::{Domain, decide, exact, refine};
use axiom_core::{Expr, Facts, Func, budget, notes};

use crate::{RealSet, point_between, solve_real};

pub use pieces::{Pieces, breakpoint_equations};
pub use sample::{
    Sample, evaluator_at, has_unknown_function, holds_at, is_saturated, sample, value_at,
};

/// A value for each variable, as pairs of variable and value.
pub type Point = Vec<(Expr, Expr)>;

/// The values that the variables may take.
pub struct Region {
    /// The free variables, sorted.
    pub variables: Vec<Expr>,
    /// The domain of the claim, and the assumptions.
    pub conditions: Vec<Expr>,
}

impl Region {
    /// The region within `domain` and the assumptions on which all `parts` are defined and real.
    pub fn new(parts: &[&Expr], domain: &Domain) -> Self {
        let mut domain = domain.clone();
        for part in parts {
            domain.add_all_of(part);
        }
        Self::within(parts, &domain)
    }

    /// The region that `domain` and the assumptions describe, adding no condition for `parts`.
    fn within(parts: &[&Expr], domain: &Domain) -> Self {
        let is_real = |condition: &&Expr| condition.symbols().iter().all(Expr::is_real);
        let mut conditions: Vec<Expr> = domain
            .defined
            .iter()
            .chain(domain.real.iter().filter(is_real))
            .cloned()
            .collect();
        let mut variables: Vec<Expr> = parts
            .iter()
            .copied()
            .chain(&conditions)
            .flat_map(Expr::symbols)
            .collect();

        let assumptions = current_assumptions();
        let is_relevant = |assumption: &Expr| {
            variables
                .iter()
                .any(|variable| assumption.contains(variable))
        };
        if assumptions.iter().any(is_relevant) {
            variables.extend(assumptions.iter().flat_map(Expr::symbols));
            conditions.extend(assumptions);
        }

        variables.sort();
        variables.dedup();
        Self {
            variables,
            conditions,
        }
    }

    /// True only if it is proved that the point belongs.
    pub fn admits(&self, point: &Point) -> bool {
        point
            .iter()
            .all(|(variable, value)| has_facts(value, variable.facts()))
            && self
                .conditions
                .iter()
                .all(|condition| holds_at(condition, point) == Some(true))
    }

    /// True only if it is proved that no point belongs.
    pub fn is_empty(&self) -> bool {
        if self
            .conditions
            .iter()
            .any(|condition| decide(condition) == Some(false))
        {
            return true;
        }
        let [x] = &self.variables[..] else {
            return false;
        };
        self.solve(&true.into(), x)
            .is_some_and(|set| members(&set, x).is_none())
    }

    /// The real values in the region at which a condition in its one variable holds.
    pub fn solve(&self, condition: &Expr, x: &Expr) -> Option<RealSet> {
        let free = Expr::dummy("x", Facts::REAL);
        let signs = [
            (x.is_nonnegative(), "0 <= x"),
            (x.is_nonpositive(), "x <= 0"),
            (x.is_nonzero(), "x != 0"),
        ];
        let signs = signs
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, text)| axiom_core::formula(text, &[("x", &free)]));
        let all = axiom_core::call(
            Func::And,
            self.conditions
                .iter()
                .chain([condition])
                .map(|part| exact(part).subs(x, &free))
                .chain(signs),
        );

        let solve = || notes::quietly(|| solve_real(&all, &free)).ok();
        if !x.is_real() {
            return None;
        }
        budget::attempt(budget::SOLVE_FOR_WITNESS, solve).ok()?
    }
}

/// When a variable gains a fact it becomes another symbol, and what was assumed of it is noted
/// again. This leaves out the earlier note, whose symbol would count as a second variable.
fn current_assumptions() -> Vec<Expr> {
    let all = notes::assumptions();
    let symbols: Vec<Expr> = all.iter().flat_map(Expr::symbols).collect();
    let named = |x: &Expr| {
        let symbol = x.as_symbol()?;
        (*x == Expr::symbol_with(&symbol.name, symbol.facts)).then(|| symbol.name.clone())
    };
    let is_outdated = |x: &Expr| {
        named(x).is_some() && symbols.iter().rfind(|other| named(other) == named(x)) != Some(x)
    };
    all.iter()
        .filter(|known| !known.symbols().iter().any(is_outdated))
        .cloned()
        .collect()
}

/// A point strictly between two values, if `low < high` is proved.
fn inside(low: &Expr, high: &Expr) -> Option<Expr> {
    (axiom_algebra::compare(low, high)?.is_lt()).then(|| point_between(low, high))
}

/// Some members of a set that `x` may take, or `None` if it has none.
pub fn members(set: &RealSet, x: &Expr) -> Option<Vec<Expr>> {
    let mut found = Vec::new();
    let mut is_empty = true;
    for span in &set.spans {
        for turn in if set.index.is_some() {
            &[0, 1, -1, 2][..]
        } else {
            &[0]
        } {
            let [low, high] = [&span.low, &span.high].map(|end| {
                set.index
                    .as_ref()
                    .map_or(end.clone(), |index| end.subs(index, &(*turn).into()))
            });
            let ends = [(span.has_low, low.clone()), (span.has_high, high.clone())]
                .into_iter()
                .filter(|(has, _)| *has)
                .map(|(_, end)| end);
            let mut inner: Vec<Expr> = inside(&low, &high).into_iter().chain(ends).collect();

            if x.is_integer() {
                let anchor = if !low.is_infinite() {
                    low
                } else if !high.is_infinite() {
                    high
                } else {
                    Expr::zero()
                };
                let Ok(floor) = axiom_algebra::checked_call(Func::Floor, &[anchor]) else {
                    return Some(found);
                };
                inner = (-1..=1).map(|step| &floor + step).collect();
                inner.retain(|value| {
                    set.index.is_some() || decide(&span.condition(value)) != Some(false)
                });
            }

            is_empty &= x.is_integer() && inner.is_empty();
            found.extend(inner);
        }
    }
    found.dedup();
    (!is_empty).then_some(found)
}

/// Whether a value is proved to be of the kind that a variable with these facts may take.
fn has_facts(value: &Expr, facts: Facts) -> bool {
    match value.as_number() {
        Some(_) => value.facts().implies(facts),
        None if facts == Facts::COMPLEX => true,
        None => axiom_algebra::sign(value).is_some_and(|sign| {
            (Expr::ratio(sign as i64, 2)).facts().implies(facts) && value.is_real()
        }),
    }
}

/// The same expression in variables that carry the signs which the domain forces on them.
pub fn narrowed(difference: &Expr, region: &Region) -> Expr {
    let mut pairs = Vec::new();
    for variable in &region.variables {
        let mut facts = variable.facts();
        for (function, sides) in region.conditions.iter().filter_map(Expr::as_call) {
            facts = facts.and(match (function, sides) {
                (Func::Less, [low, high]) if high == variable && low.is_nonnegative() => {
                    Facts::POSITIVE
                }
                (Func::LessOrEqual, [low, high]) if high == variable && low.is_nonnegative() => {
                    Facts::NONNEGATIVE
                }
                (Func::Less, [low, high]) if low == variable && high.is_nonpositive() => {
                    Facts::NEGATIVE
                }
                _ => Facts::COMPLEX,
            });
        }
        pairs.push((variable.clone(), Expr::dummy("narrowed", facts)));
    }

    notes::quietly(|| {
        for condition in &region.conditions {
            notes::assume(condition.subs_all(&pairs));
        }
        refine(&difference.subs_all(&pairs)).unwrap_or_else(|_| difference.clone())
    })
}
