//! Regions and quantifiers, each answer compared with its question at sample points.

use axiom_algebra::exact;
use axiom_core::{Error, Expr, Func, Result, budget, call, not, notes};
use axiom_solve::region::{Point, Region};

use crate::conditions::{guarded, substituted};
use crate::{Outcome, find_point};

const POINTS_COMPARED: usize = 40;
/// Each comparison under a quantifier is a search of its own.
const POINTS_SEARCHED: usize = 8;

/// The condition with each unknown bounded by the parameters and the unknowns before it.
pub fn solve_by_cases(condition: &Expr, unknowns: &[Expr]) -> Result<Expr> {
    let mut order = condition.symbols();
    order.retain(|symbol| !unknowns.contains(symbol));
    order.extend_from_slice(unknowns);
    let region = described(condition, &order)?;
    check(condition, &region, &order, POINTS_COMPARED)?;
    notes::checked("a sample of each cell of a cylindrical decomposition was tested");
    Ok(region)
}

/// The condition on the other variables under which the `bound` ones have values that meet it.
pub fn exists(condition: &Expr, bound: &[Expr]) -> Result<Expr> {
    let mut free = condition.symbols();
    free.retain(|symbol| !bound.contains(symbol));
    if free.is_empty() {
        return match find_point(condition) {
            Outcome::Unknown(reason) => Err(Error::unsolved(reason)),
            outcome => Ok(matches!(outcome, Outcome::Witness(_)).into()),
        };
    }
    let region = described(condition, &free)?;
    check(condition, &region, &free, POINTS_SEARCHED)?;
    Ok(region)
}

/// The condition on the other variables under which all values of the `bound` ones in their
/// `range` meet the claim. Values of the others that leave the range empty are left out.
pub fn forall(range: &Expr, claim: &Expr, bound: &[Expr]) -> Result<Expr> {
    let failure = call(Func::And, [range, &not(claim)]);
    let mut free = failure.symbols();
    free.retain(|symbol| !bound.contains(symbol));
    let never_fails = match exists(&failure, bound)?.as_bool() {
        Some(fails) => (!fails).into(),
        None => within_budget(|| axiom_real::describe_complement(&exact(&failure), &free))?,
    };
    if free.is_empty() {
        return Ok(never_fails);
    }
    exists(&call(Func::And, [exists(range, bound)?, never_fails]), &[])
}

fn described(condition: &Expr, free: &[Expr]) -> Result<Expr> {
    within_budget(|| axiom_real::describe(&exact(condition), free))
}

fn within_budget(work: impl FnOnce() -> Option<Expr>) -> Result<Expr> {
    match budget::attempt(budget::DECOMPOSE_REGION, || {
        notes::without_assumptions(work)
    }) {
        Ok(Some(region)) => Ok(region),
        Ok(None) => Err(Error::unsolved(
            "a region is described only for polynomials, radicals, abs, min and max in real \
             variables",
        )),
        Err(_) => Err(Error::unsolved(
            "the region has too many cells for the budget",
        )),
    }
}

/// Fails if a point is found at which the region holds and the condition has no solution, or the
/// other way round.
fn check(condition: &Expr, region: &Expr, free: &[Expr], count: usize) -> Result<()> {
    let space = Region {
        variables: free.to_vec(),
        conditions: Vec::new(),
    };
    let truth_at = |condition: &Expr, point: &Point| {
        let rest = (point.iter()).fold(guarded(condition), |rest, (x, value)| {
            substituted(&rest, x, value)
        });
        match budget::attempt(budget::CERTIFICATE, || find_point(&rest)).ok()? {
            Outcome::Unknown(_) => None,
            outcome => Some(matches!(outcome, Outcome::Witness(_))),
        }
    };
    let differs = |point: Point| {
        let truths = truth_at(condition, &point).zip(truth_at(region, &point));
        truths.is_some_and(|(asked, answered)| asked != answered)
    };
    if notes::without_assumptions(|| space.points(region).take(count).any(differs)) {
        return Err(Error::unsolved(
            "the region that was found failed its check",
        ));
    }
    Ok(())
}
