//! Takes a variable out of a conjunction, by integrating or summing between its bounds.
//!
//! As in Fourier-Motzkin elimination, each pair of a lower and an upper bound gives one part: that
//! in which they are the tightest, and leave room between them.

use axiom_algebra::{Domain, checked_call, exact, is_zero};
use axiom_core::{Error, Expr, Func, Result, add, call, coefficients, notes, pow};

use crate::cases::Cases;
use crate::event::{self, and, as_bound, relation, settled};
use crate::{Law, Space};

const MOST_TERMS_ADDED: i64 = 2000;

impl Space {
    /// `E(f; atoms)`, where neither has a function that is defined by cases.
    pub(crate) fn between_bounds(&self, f: &Expr, atoms: &[Expr]) -> Result<Cases> {
        let mut candidates: Vec<_> = self
            .laws
            .iter()
            .filter(|(x, _)| !self.has_children(x))
            .collect();
        candidates.sort_by_key(|(x, law)| {
            let own = || atoms.iter().filter(|atom| atom.contains(x));
            (
                law.is_discrete(),
                own().any(|atom| as_bound(atom, x).is_none()),
                own().count(),
                f.contains(x),
            )
        });
        let (x, law) = candidates[0];
        match self.over_variable(f, atoms, x, law) {
            // Of two variables, the other may have the simpler integral.
            Err(error)
                if error.code == axiom_core::Code::Unsolved
                    && self.laws.len() == 2
                    && candidates.len() == 2 =>
            {
                self.over_variable(f, atoms, &candidates[1].0, &candidates[1].1)
            }
            found => found,
        }
    }

    fn over_variable(&self, f: &Expr, atoms: &[Expr], x: &Expr, law: &Law) -> Result<Cases> {
        let mut total = Cases::new();
        if let Some(at) = atoms
            .iter()
            .position(|atom| atom.contains(x) && as_bound(atom, x).is_none())
        {
            let mut parts = atoms.to_vec();
            parts[at] = self
                .solved_for(&atoms[at], x, law)
                .ok_or_else(|| Error::unsolved(format!("the event could not be solved for {x}")))?;
            for atoms in event::disjoint_parts(&settled(&and(parts))) {
                total.extend(self.over_variable(f, &atoms, x, law)?);
            }
            return Ok(total);
        }

        let [mut lows, mut highs] = law
            .support()
            .map(|end| Vec::from_iter((!end.is_infinite()).then_some(end)));
        for (is_lower, is_strict, value) in atoms.iter().filter_map(|atom| as_bound(atom, x)) {
            let rounded = |function| checked_call(function, std::slice::from_ref(&value));
            let bound = match (law.is_discrete(), is_lower, is_strict) {
                (false, ..) => value.clone(),
                (true, true, true) => rounded(Func::Floor)? + 1,
                (true, true, false) => rounded(Func::Ceil)?,
                (true, false, true) => rounded(Func::Ceil)? - 1,
                (true, false, false) => rounded(Func::Floor)?,
            };
            if is_lower { &mut lows } else { &mut highs }.push(bound);
        }

        let (rest, others) = (
            self.without(x),
            and(atoms.iter().filter(|atom| atom.is_free_of(x)).cloned()),
        );
        if let Some(point) = lows
            .iter()
            .find(|low| law.is_discrete() && highs.contains(low))
        {
            let above = lows.iter().map(|low| low.at_most(point));
            let part = and(above
                .chain(highs.iter().map(|high| point.at_most(high)))
                .chain([others]));
            if settled(&part).as_bool() == Some(false) {
                return Ok(total);
            }
            return rest.weigh(&mass(f, x, law, point, point)?, &part);
        }
        for (low, is_greatest) in tightest(&lows, 1) {
            for (high, is_least) in tightest(&highs, -1) {
                let room = if law.is_discrete() {
                    Func::LessOrEqual
                } else {
                    Func::Less
                };
                let has_room = if low.is_infinite() || high.is_infinite() {
                    true.into()
                } else {
                    call(room, [&low, &high])
                };
                let part = settled(&and([
                    others.clone(),
                    is_greatest.clone(),
                    is_least,
                    has_room,
                ]));
                if part.as_bool().unwrap_or_else(|| !rest.is_impossible(&part)) {
                    let inner = rest.within(&part, || mass(f, x, law, &low, &high))?;
                    total.extend(rest.weigh(&inner, &part)?);
                }
            }
        }
        Ok(total)
    }

    /// An equivalent of a relation, but for a set of probability 0, that is nearer to bounds on
    /// `x`.
    fn solved_for(&self, atom: &Expr, x: &Expr, law: &Law) -> Option<Expr> {
        let (function, difference) = relation(atom)?;
        let sides = |relation| {
            [&difference, &-&difference].map(|side| call(relation, [&Expr::zero(), side]))
        };
        let is_thin = || {
            let Some(dense) = coefficients(&axiom_algebra::numerator_denominator(&difference).0, x)
            else {
                return false;
            };
            let is_continuous = |own: &Expr| {
                self.laws
                    .iter()
                    .any(|(x, law)| x == own && !law.is_discrete())
            };
            dense.iter().any(|c| {
                c.is_nonzero() || is_zero(c) == Some(false) && c.symbols().iter().all(is_continuous)
            })
        };
        match function {
            Func::Equal | Func::NotEqual if !law.is_discrete() && is_thin() => {
                Some((function == Func::NotEqual).into())
            }
            Func::Equal => Some(and(sides(Func::LessOrEqual))),
            Func::NotEqual => Some(call(Func::Or, sides(Func::Less))),
            _ => event::nearer_to_bounds(atom, x).or_else(|| event::solved(atom, x, law.support())),
        }
    }

    /// Runs `work` on a part of the space. What it takes for granted of a random variable must hold
    /// on all of that part, but for single points of a density.
    fn within(&self, part: &Expr, work: impl FnOnce() -> Result<Expr>) -> Result<Expr> {
        let (found, conditions, _) = notes::isolated(work);
        let found = found?;
        for condition in conditions {
            let restricts = |discrete: bool| {
                self.laws
                    .iter()
                    .any(|(x, law)| law.is_discrete() == discrete && condition.restricts(x))
            };
            let is_sure = |predicate: &Expr| {
                predicate
                    .as_call()
                    .is_some_and(|call| call.0 == Func::NotEqual)
                    && restricts(false)
                    || self.is_impossible(&and([
                        part.clone(),
                        axiom_core::not(&self.in_own_variables(predicate, &part.symbols())),
                    ]))
            };
            if condition.predicate().is_some_and(is_sure) {
                continue;
            }
            if restricts(true) || restricts(false) {
                return Err(Error::unsolved(format!(
                    "an inner integral was found only where {condition}"
                )));
            }
            notes::condition(condition);
        }
        Ok(found)
    }
}

/// Each bound, with the condition that it is the tightest. Of equal ones, the first counts.
fn tightest(bounds: &[Expr], direction: i64) -> Vec<(Expr, Expr)> {
    if bounds.is_empty() {
        return vec![(Expr::infinity() * -direction, true.into())];
    }
    let wins = |own: usize| {
        and((0..bounds.len())
            .filter(|&other| other != own)
            .map(|other| {
                let relation = if other < own {
                    Func::Less
                } else {
                    Func::LessOrEqual
                };
                call(
                    relation,
                    [Expr::zero(), (&bounds[own] - &bounds[other]) * direction],
                )
            }))
    };
    (0..bounds.len())
        .map(|own| (bounds[own].clone(), wins(own)))
        .collect()
}

/// The sum or the integral of `f` times the density, over a range within the support.
fn mass(f: &Expr, x: &Expr, law: &Law, low: &Expr, high: &Expr) -> Result<Expr> {
    let [least, greatest] = law.support();
    if f.is_free_of(x) && (low, high) == (&least, &greatest) {
        return Ok(f.clone());
    }
    if low == high {
        return Ok(if least == greatest {
            f.clone()
        } else {
            f * law.density(x)?
        }
        .subs(x, low));
    }
    if f.is_free_of(x)
        && let Some(distribution) = law.distribution()
    {
        let start = if law.is_discrete() {
            low - 1
        } else {
            low.clone()
        };
        let chance = notes::quietly(|| match (*low == least, *high == greatest) {
            (true, _) => distribution.tail(high, false),
            (_, true) => distribution.tail(&start, true),
            _ => distribution.between(&start, high),
        });
        if let Ok(chance) = chance {
            return Ok(f * exact(&chance));
        }
    }

    let term = f * law.density(x)?;
    if law.is_discrete() {
        if let Some((first, last)) = low
            .as_i64()
            .zip(high.as_i64())
            .filter(|(first, last)| last.saturating_sub(*first) < MOST_TERMS_ADDED)
        {
            return add((first..=last).map(|k| term.subs(x, &k.into()))).defined();
        }
        return axiom_calculus::sums::sum(&term, &Domain::of(&term), x, low, high);
    }
    if !low.is_infinite()
        && !high.is_infinite()
        && let Some(dense) = coefficients(&term, x)
    {
        let each = dense
            .iter()
            .zip(1i64..)
            .map(|(c, k)| c * (pow(high, k) - pow(low, k)) / k);
        return Ok(add(each));
    }
    axiom_calculus::integral(&term, &[(x.clone(), Some([low.clone(), high.clone()]))])
        .map(|value| exact(&value))
}
