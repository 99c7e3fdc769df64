//! Conditions that are claimed for all values of their variables.

use axiom_algebra::{Domain, decide};
use axiom_core::{Expr, Func, Result, budget, not, notes};

use crate::verdict::{Proof, brief, describe_point};
use crate::{Judge, Verdict};
use axiom_solve::positivity::is_sum_of_squares;
use axiom_solve::region::{Region, holds_at, members};

impl Judge<'_, '_> {
    /// Judges whether a condition holds at every point of a domain.
    pub(crate) fn always(&mut self, condition: &Expr, domain: &Domain) -> Result<Verdict> {
        if let Some((Func::Equal, [left, right])) = condition.as_call()
            && !condition.calls(|function| function == Func::Mod)
        {
            return self.equal(left, right, domain);
        }

        let region = Region::new(&[condition], domain);
        let decided = decide(condition);
        if let Some(holds) = decided.filter(|holds| *holds || region.variables.is_empty()) {
            let is_rational = condition
                .children()
                .iter()
                .all(|side| side.as_number().is_some());
            let proof = if is_rational || !condition.is_constant() {
                Proof::Exact
            } else {
                Proof::Interval
            };
            let explanation = match condition.as_bool() {
                Some(_) => format!("the claim evaluates to {holds}"),
                None => format!("the sign test shows that {} is {holds}", brief(condition)),
            };
            return Ok(Verdict::new(holds, proof, explanation));
        }

        if axiom_prove::is_semialgebraic(&self.given(domain, condition))
            && !region.variables.is_empty()
        {
            return self.has_no_exception(condition, domain);
        }

        // Look for a counterexample among sample points.
        let fails_at = |point: Vec<(Expr, Expr)>| {
            Verdict::refuted(format!("it fails at {}", describe_point(&point))).at(&point)
        };
        let sides: Vec<&Expr> = condition.children().iter().collect();
        let mut points = region
            .points(condition)
            .chain(region.points_at_whole_exponents(&sides, domain));
        if let Some(point) = points.find(|point| holds_at(condition, point) == Some(false)) {
            return Ok(fails_at(point));
        }

        // In one variable, the points at which it fails can be solved for.
        if let [x] = &region.variables[..] {
            if let Some(verdict) =
                by_residues(condition, x).filter(|_| region.conditions.is_empty())
            {
                return Ok(verdict);
            }
            if let Some(failures) = region.solve(&not(condition), x) {
                let Some(candidates) = members(&failures, x) else {
                    return Ok(Verdict::proved(
                        "solving for the points where it fails gives none",
                    ));
                };
                let mut points = candidates.into_iter().map(|value| vec![(x.clone(), value)]);
                if let Some(point) = points
                    .find(|point| region.admits(point) && holds_at(condition, point) == Some(false))
                {
                    return Ok(fails_at(point));
                }
            }
        }

        let prove = || notes::quietly(|| is_sum_of_squares(condition, &region));
        match budget::attempt(budget::SUM_OF_SQUARES, prove) {
            Ok(true) => Ok(Verdict::proved(
                "factoring and completing squares show the sign of the difference",
            )),
            _ => self.has_no_exception(condition, domain),
        }
    }
}

/// Proves a condition that is periodic in the integer `n` by checking every residue.
pub(crate) fn by_residues(condition: &Expr, n: &Expr) -> Option<Verdict> {
    let modulus = axiom_discrete::properties::holds_for_every_residue(condition, n)?;
    Some(Verdict::proved(format!(
        "it holds for each of the {modulus} residues"
    )))
}
