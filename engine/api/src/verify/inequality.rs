//! Conditions that are claimed for all values of their variables.

use axiom_algebra::{Domain, decide};
use axiom_core::{Error, Expr, Result};

use super::verdict::{Proof, brief, describe_point};
use super::witness::{Region, holds_at};
use super::{Judge, Verdict};

impl Judge<'_, '_> {
    pub(super) fn always(&mut self, condition: &Expr, domain: &Domain) -> Result<Verdict> {
        let region = Region::new(&[condition], domain);
        let decided = decide(condition);
        if let Some(holds) = decided.filter(|holds| *holds || region.variables.is_empty()) {
            let is_rational = condition.children().iter().all(|side| side.as_number().is_some());
            let proof = if is_rational || !condition.is_constant() { Proof::Exact } else { Proof::Interval };
            let explanation = match condition.as_bool() {
                Some(_) => format!("the claim evaluates to {holds}"),
                None => format!("the sign test shows that {} is {holds}", brief(condition)),
            };
            return Ok(Verdict::new(holds, proof, explanation));
        }
        if let Some(point) = region.points(condition).find(|point| holds_at(condition, point) == Some(false)) {
            return Ok(Verdict::refuted(format!("it fails at {}", describe_point(&point))).at(&point));
        }
        Err(Error::unsolved("no counterexample was found, but no proof either"))
    }
}
