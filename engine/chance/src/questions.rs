//! What can be asked about random variables.

use axiom_algebra::{Domain, compare, exact, is_zero, note_nonzero, refine, shorter, simplify};
use axiom_core::{
    Condition, Error, Expr, Facts, Func, Result, abs, call, coefficients, derivative, expand, not,
    notes, pow,
};
use axiom_solve::conjuncts;

use crate::Space;
use crate::cases::{Cases, Pieces, joined};
use crate::event::{and, cases_of, relation, settled};

/// A larger result is not simplified.
const LARGEST_SIMPLIFIED: usize = 2000;

fn tidied(value: Expr) -> Expr {
    if value.size() > LARGEST_SIMPLIFIED || value.has_infinity() {
        return value;
    }
    shorter(simplify(&value), expand(&value))
}

impl Space {
    /// Whether a formula mentions a continuous variable.
    pub fn has_density(&self, expr: &Expr) -> bool {
        self.laws
            .iter()
            .any(|(x, law)| !law.is_discrete() && expr.contains(x))
    }

    /// The mean of `f`, given a condition. An equation on a continuous variable conditions on the
    /// value of the difference of its sides.
    pub fn expectation(&self, f: &Expr, given: &Expr) -> Result<Expr> {
        let f = exact(f);
        self.require_integrable(&f)?;
        let mean = self.conditional(&f, &true.into(), &exact(given))?;
        if mean.has_infinity() {
            self.require_one_infinite_part(&f)?;
        }
        Ok(mean)
    }

    /// The chance of an event, given a condition.
    pub fn probability(&self, event: &Expr, given: &Expr) -> Result<Expr> {
        // Beside counts alone, the `k` of `X = k` or `X <= k` is a count too.
        let (event, given) = (exact(event), exact(given));
        self.require_real(&event, &given)?;
        let space = self.needed_by(&[&event, &given]);
        let is_count = |k: &Expr| {
            space
                .laws
                .iter()
                .all(|(x, law)| x.is_integer() && x != k && !law.mentions(k))
                && !k.is_integer()
        };
        let (mut pairs, mut back) = (Vec::new(), Vec::new());
        for k in event.symbols().into_iter().filter(is_count) {
            let whole = Expr::dummy(&k.to_string(), k.facts().and(Facts::INTEGER));
            notes::condition(Condition::Integer(k.clone()));
            pairs.push((k.clone(), whole.clone()));
            back.push((whole, k));
        }
        let found = notes::guarded(|| {
            self.conditional(
                &Expr::one(),
                &event.subs_all(&pairs),
                &given.subs_all(&pairs),
            )
        });
        found
            .when
            .iter()
            .for_each(|condition| notes::condition(condition.at(&back)));
        Ok(found.value?.subs_all(&back))
    }

    /// The covariance of two formulas, given a condition.
    pub fn covariance(&self, f: &Expr, g: &Expr, given: &Expr) -> Result<Expr> {
        let means = [self.expectation(f, given)?, self.expectation(g, given)?];
        if means.iter().any(Expr::has_infinity) {
            return Err(Error::undefined(
                "there is no variance where the mean is infinite",
            ));
        }
        Ok(tidied(
            (self.expectation(&(f * g), given)? - &means[0] * &means[1]).defined()?,
        ))
    }

    /// The mean of `(f - E(f))^order`.
    pub fn central_moment(&self, f: &Expr, order: i64) -> Result<Expr> {
        let always = Expr::from(true);
        self.expectation(&pow(f - self.expectation(f, &always)?, order), &always)
    }

    /// Fails if a part of what is to be put in order may not be real, as `sqrt(X)` for a normal `X`.
    fn require_real(&self, compared: &Expr, given: &Expr) -> Result<()> {
        let may_fail = |need: &Expr| {
            self.is_random(need) && !self.is_impossible(&and([given.clone(), not(need)]))
        };
        match Domain::of(compared).always_real.into_iter().find(may_fail) {
            Some(need) => Err(Error::unsolved(format!(
                "the formula is real only where {need}, which may not hold"
            ))),
            None => Ok(()),
        }
    }

    fn conditional(&self, f: &Expr, event: &Expr, given: &Expr) -> Result<Expr> {
        self.require_real(given, &true.into())?;
        let (mut levels, mut others) = (Vec::new(), Vec::new());
        for part in conjuncts(given).iter() {
            match relation(part) {
                Some((Func::Equal, level))
                    if self.has_density(&level) && !level.any(&|node| cases_of(node).is_some()) =>
                {
                    levels.push(level)
                }
                _ => others.push(part.clone()),
            }
        }
        let given = and(others);
        let mut above = self.on_levels(f, &and([event.clone(), given.clone()]), &levels)?;
        let mut below = self.on_levels(&Expr::one(), &given, &levels)?;

        // Outside the one case of the condition, there is no answer.
        if let [(needed, _)] = &mut below[..]
            && needed.as_bool().is_none()
        {
            let needed = std::mem::replace(needed, true.into());
            let known = conjuncts(&needed).to_vec();
            for (condition, _) in &mut above {
                *condition = and(conjuncts(condition)
                    .iter()
                    .filter(|part| !known.contains(part))
                    .cloned());
            }
            notes::condition(Condition::Exists(needed));
        }
        let below = joined(&below)?;
        if is_zero(&below) == Some(true) {
            return Err(Error::undefined("the condition has probability 0"));
        }
        if below.is_infinite() {
            return Err(Error::unsolved("the density at the condition is infinite"));
        }
        if !below.is_constant() {
            note_nonzero(&below);
        }
        Ok(tidied((joined(&above)? / below).defined()?))
    }

    /// `E(f δ(level) …; event)`: each level is solved for a variable, whose density joins `f`.
    fn on_levels(&self, f: &Expr, event: &Expr, levels: &[Expr]) -> Result<Cases> {
        let Some((level, later)) = levels.split_first() else {
            return self.weigh(f, event);
        };
        let parts = [&[f.clone(), settled(event)], levels].concat();
        let space = self.needed_by(&parts.iter().collect::<Vec<_>>());
        if let Some((space, parts)) = space.with_sum(&parts) {
            return space.on_levels(&parts[0], &parts[1], &parts[2..]);
        }

        let (x, law, root, slope) = space.solvable(level).ok_or_else(|| {
            Error::unsolved(
                "an equation to condition on must be linear in one of its continuous variables",
            )
        })?;
        if !space.is_random(&slope) && !slope.is_constant() {
            note_nonzero(&slope);
        }
        let later: Vec<_> = later.iter().map(|level| level.subs(x, &root)).collect();
        let f = (f * law.density(x)?).subs(x, &root) / abs(slope);
        space.given(x, &root)?.on_levels(
            &f,
            &and([law.contains(&root), event.subs(x, &root)]),
            &later,
        )
    }

    /// A continuous variable in which a level is linear, with its law, its root and its slope.
    fn solvable(&self, level: &Expr) -> Option<(&Expr, &crate::Law, Expr, Expr)> {
        let candidates = self
            .laws
            .iter()
            .filter(|(_, law)| !law.is_discrete())
            .filter_map(|(x, law)| {
                let [constant, slope] = &coefficients(level, x)?[..] else {
                    return None;
                };
                let root = -constant / slope;
                let may_vanish = !slope.is_nonzero()
                    && self
                        .laws
                        .iter()
                        .any(|(own, law)| law.is_discrete() && slope.contains(own));
                let is_nested = self.has_children(x) && self.is_random(&root);
                (!may_vanish && !is_nested).then(|| (x, law, root, slope.clone()))
            });
        candidates.min_by_key(|candidate| !candidate.3.is_constant())
    }

    /// The density of `f` at a point, or for a discrete formula its probability.
    pub fn density(&self, f: &Expr, point: &Expr) -> Result<Expr> {
        let (f, point) = (exact(f), exact(point));
        if !self.has_density(&f) {
            return self.probability(&call(Func::Equal, [f, point]), &true.into());
        }
        let z = Expr::dummy("z", Facts::REAL);
        if self.solvable(&(&f - &z)).is_some() && !f.any(&|node| cases_of(node).is_some()) {
            return Ok(tidied(joined(&self.on_levels(
                &Expr::one(),
                &true.into(),
                &[f - point],
            )?)?));
        }

        let no_density = || {
            Error::unsolved(
                "the formula may take a single value with a chance above 0, and then \
                 has no density",
            )
        };
        let mut pieces = self.cumulative_pieces(&f, &z)?;
        if self
            .laws
            .iter()
            .any(|(x, law)| law.is_discrete() && f.contains(x))
            && !self
                .probability(&call(Func::Equal, [&f, &Expr::zero()]), &true.into())
                .is_ok_and(|chance| chance.is_zero())
        {
            return Err(no_density());
        }
        for (at, _) in &pieces.breaks {
            if !self
                .probability(&call(Func::Equal, [&f, at]), &true.into())?
                .is_zero()
            {
                return Err(no_density());
            }
        }
        let slope = |formula: &Expr| Ok(simplify(&derivative(formula, &z)?));
        pieces.formulas = pieces.formulas.iter().map(slope).collect::<Result<_>>()?;
        pieces
            .breaks
            .iter_mut()
            .for_each(|(_, value)| *value = Expr::undefined("either side will do"));
        refine(&pieces.formula()?.subs(&z, &point))
    }

    fn cumulative_pieces(&self, f: &Expr, z: &Expr) -> Result<Pieces> {
        self.require_real(f, &true.into())?;
        let found = notes::guarded(|| self.weigh(&Expr::one(), &f.at_most(z)));
        let is_general = !found.when.iter().any(|condition| condition.restricts(z));
        found.when.into_iter().for_each(notes::condition);
        let pieces = Pieces::new(&found.value?, z).filter(|pieces| {
            is_general
                && !pieces
                    .formulas
                    .iter()
                    .any(|formula| formula.calls(|function| function.may_jump()))
        });
        pieces.ok_or_else(|| {
            Error::unsolved("the distribution function has no formula on each interval")
        })
    }

    /// Each value of a formula with its probability, rising, if there are few.
    pub fn outcomes(&self, f: &Expr) -> Result<Vec<(Expr, Expr)>> {
        let space = self.needed_by(&[f]);
        if space
            .laws
            .iter()
            .any(|(_, law)| law.outcome_count().is_none())
        {
            return Err(Error::bad_argument(
                "only a formula with finitely many values has a table",
            )
            .with_hint("give a point, as in pdf(X, x)"));
        }

        // Each way to a value leaves the equation of that value as its condition.
        let z = Expr::dummy("z", Facts::REAL);
        let mut table: Vec<(Expr, Expr)> = Vec::new();
        for (condition, chance) in space.weigh(&Expr::one(), &call(Func::Equal, [&z, &exact(f)]))? {
            let value = refine(&(relation(&condition).expect("it is the equation").1 + &z))?;
            let order = |known: &(Expr, Expr)| {
                compare(&known.0, &value).unwrap_or_else(|| known.0.cmp(&value))
            };
            match table.binary_search_by(order) {
                Ok(at) => table[at].1 = &table[at].1 + chance,
                Err(at) => table.insert(at, (value, chance)),
            }
        }
        Ok(table
            .into_iter()
            .map(|(value, chance)| (value, tidied(chance)))
            .collect())
    }

    /// The least `x` with `P(f <= x) >= level`, for a level between 0 and 1.
    pub fn quantile(&self, f: &Expr, level: &Expr) -> Result<Expr> {
        let (f, level) = (exact(f), exact(level));
        if !axiom_applied::order(&level, &Expr::zero())?.is_gt()
            || !axiom_applied::order(&level, &Expr::one())?.is_lt()
        {
            return Err(Error::bad_argument("the level must lie between 0 and 1"));
        }
        let space = self.needed_by(&[&f]);
        if let Some((space, parts)) = space.with_sum(std::slice::from_ref(&f)) {
            return space.quantile(&parts[0], &level);
        }
        if let [(x, law)] = &space.laws[..]
            && let (Some(distribution), Some([_, slope])) =
                (law.distribution(), coefficients(&f, x).as_deref())
            && (slope.is_positive() || slope.is_negative() && !law.is_discrete())
        {
            let own = if slope.is_positive() {
                level
            } else {
                1 - level
            };
            return Ok(f.subs(x, &exact(&notes::quietly(|| distribution.quantile(&own))?)));
        }

        let unsolved = || Error::unsolved("this quantile was not found");
        if !space.has_density(&f) {
            let mut total = Expr::zero();
            for (value, chance) in space.outcomes(&f).map_err(|_| unsolved())? {
                total = total + chance;
                if value.is_constant() && axiom_applied::order(&total, &level)?.is_ge() {
                    return Ok(value);
                }
            }
            return Err(unsolved());
        }
        let z = Expr::dummy("z", Facts::REAL);
        let reached = level.at_most(&space.cumulative_pieces(&f, &z)?.formula()?);
        let set = axiom_solve::solve_real(&reached, &z)?;
        set.spans
            .first()
            .map(|span| span.low.clone())
            .ok_or_else(unsolved)
    }
}
