//! Claims about the solutions of inequalities, which are conditions.

use axiom_algebra::{Domain, is_zero};
use axiom_core::{Condition, Expr, Func, Result, call};
use axiom_eval::Value;

use crate::sets::not_compared;
use crate::{Judge, Verdict};

impl Judge<'_, '_> {
    /// Compares the condition that solves an inequality with a claimed condition or set.
    pub(crate) fn equal_regions(
        &mut self,
        found: &Expr,
        claimed: &Value,
        unknowns: &[&str],
        domain: &Domain,
    ) -> Result<Verdict> {
        let claimed = match (claimed.condition(), unknowns) {
            (Err(_), [name]) if matches!(claimed, Value::Set(_)) => {
                let x = self.evaluator.symbol(name);
                let points = claimed.scalars()?;
                call(
                    Func::Or,
                    points.iter().map(|point| call(Func::Equal, [&x, point])),
                )
            }
            (condition, _) => condition?.clone(),
        };
        let is_index = |x: &Expr| {
            let mut conditions = self.evaluator.conditions().iter();
            conditions.any(|condition| {
                matches!(condition, Condition::Index(index) if index.to_string() == x.to_string())
            })
        };
        let Some(index) = found.symbols().into_iter().find(is_index) else {
            // The claimed condition holds only where it is defined.
            let is_unknown = |x: &Expr| unknowns.is_empty() || unknowns.contains(&&*x.to_string());
            let predicates = self.predicates();
            let outside = axiom_core::not(found);
            let mut needs: Vec<Expr> = domain.conditions().cloned().collect();
            needs
                .retain(|need| !predicates.contains(need) && need.symbols().iter().any(is_unknown));
            let given = Domain {
                defined: predicates,
                ..Domain::default()
            };

            let mut verdicts = vec![self.equivalent(found, &claimed, domain)];
            for need in &needs {
                verdicts.push(self.always(&call(Func::Or, [&outside, need]), &given));
            }
            return Verdict::all(verdicts);
        };

        // The same intervals may be counted from another start.
        let mut letters = claimed.symbols();
        letters.retain(|x| found.is_free_of(x));
        if let [letter] = &letters[..] {
            for shift in [0, 1, -1] {
                let shifted = claimed.subs(letter, &(&index + shift));
                if are_alike(found, &shifted) {
                    return Ok(Verdict::proved("the intervals have the same ends"));
                }
            }
        }
        Err(not_compared())
    }

    /// Judges whether two conditions hold at the same points.
    pub(crate) fn equivalent(&mut self, a: &Expr, b: &Expr, domain: &Domain) -> Result<Verdict> {
        if are_alike(a, b) {
            return Ok(Verdict::proved("the conditions are the same"));
        }
        let implies = |a: &Expr, b: &Expr| call(Func::Or, [axiom_core::not(a), b.clone()]);
        self.always(&call(Func::And, [implies(a, b), implies(b, a)]), domain)
    }
}

/// Whether two conditions are made of the same relations.
fn are_alike(a: &Expr, b: &Expr) -> bool {
    let covers = |parts: &[Expr], others: &[Expr]| {
        parts
            .iter()
            .all(|part| others.iter().any(|other| are_alike(part, other)))
    };
    match (a.as_call(), b.as_call()) {
        _ if a == b => true,
        (Some((f, [p, q])), Some((g, [r, s]))) if f == g && f.is_relation() => {
            is_zero(&(p - q - r + s)) == Some(true)
        }
        (Some((f, first)), Some((g, second))) if f == g && f.is_condition() => {
            covers(first, second) && covers(second, first)
        }
        _ => false,
    }
}
