//! Fits the constants of a general solution to initial or boundary conditions.

use std::cmp::Ordering;

use axiom_algebra::Over;
use axiom_core::{Error, Expr, Func, Result, ln, notes, pow};
use axiom_series::{Side, limit};
use axiom_solve::{family_index, solve_system};

use super::{Problem, as_derivative};
use crate::formal::{all_zero, paired, slope, vanishes};

impl Problem {
    /// The members of a family that meet the conditions; with none, the family itself.
    pub(super) fn members(
        &self,
        family: &[Expr],
        constants: &[Expr],
        is_linear: bool,
    ) -> Result<Vec<Vec<Expr>>> {
        if self.conditions.is_empty() {
            return Ok(vec![family.to_vec()]);
        }
        if is_linear {
            return self.fitted(&self.bounded_at_infinity(family, constants), constants);
        }
        // Another family of the same equation may fit.
        Ok(self.fitted(family, constants).unwrap_or_default())
    }

    /// For a linear equation whose `general` solution has no member that fits: whether that proves
    /// that there is no solution.
    pub(super) fn is_unsolvable_boundary_problem(&self, general: &[Expr]) -> bool {
        !self.conditions.is_empty()
            && self.point().is_none()
            && self
                .conditions
                .iter()
                .all(|condition| self.with_solution(condition, general).is_real())
            && self.holds(general) == Some(true)
    }

    /// Turns round the arguments of logarithms and roots that are negative at the point of the
    /// conditions. That changes a homogeneous solution only by a constant.
    pub(super) fn made_real(&self, family: &Expr) -> Expr {
        let Some(point) = self.point() else {
            return family.clone();
        };
        let is_negative = |u: &Expr| {
            u.contains(&self.x)
                && axiom_algebra::sign(&u.subs(&self.x, &point)) == Some(Ordering::Less)
        };
        family.rewrite(&mut |node| match node.as_power() {
            Some((base, exponent)) => {
                (!exponent.is_integer() && is_negative(base)).then(|| pow(-base, exponent))
            }
            None => node
                .argument_of(Func::Ln)
                .filter(|u| is_negative(u))
                .map(|u| ln(-u)),
        })
    }

    /// Drops the terms that grow without bound, where a condition asks for a finite value at
    /// infinity.
    fn bounded_at_infinity(&self, family: &[Expr], constants: &[Expr]) -> Vec<Expr> {
        let [solution] = family else {
            return family.to_vec();
        };
        let is_far = |node: &Expr| {
            as_derivative(node).is_some_and(|(_, order, at)| order == 0 && at.is_infinite())
        };
        let far_values: Vec<Expr> = self
            .conditions
            .iter()
            .flat_map(|condition| condition.find_all(is_far))
            .collect();
        let grows = |constant: &Expr, end: &Expr| {
            let value = notes::quietly(|| {
                limit(&slope(solution, constant)?, &self.x, end, Side::Both).ok()
            });
            value.is_some_and(|value| value.is_infinite())
        };

        let mut bounded = solution.clone();
        for constant in constants {
            if far_values
                .iter()
                .any(|value| grows(constant, &value.children()[0]))
            {
                bounded = bounded.subs(constant, &Expr::zero());
            }
        }
        vec![bounded]
    }

    fn fitted(&self, family: &[Expr], constants: &[Expr]) -> Result<Vec<Vec<Expr>>> {
        let needs: Vec<Expr> = self
            .conditions
            .iter()
            .map(|condition| self.with_solution(condition, family))
            .collect();
        if needs
            .iter()
            .any(|need| need.is_undefined() || need.has_infinity())
        {
            return Err(Error::unsolved(
                "the general solution has no value at the point of a condition",
            ));
        }

        let mut open = constants.to_vec();
        open.retain(|constant| needs.iter().any(|need| need.contains(constant)));
        if open.is_empty() {
            let fits = needs.iter().all(vanishes);
            return Ok(if fits {
                vec![family.to_vec()]
            } else {
                Vec::new()
            });
        }

        // Of a periodic family of constants, one member is enough.
        let index = family_index(&[&needs[..], &open].concat());
        let member = |values: Vec<Expr>| {
            let values: Vec<Expr> = values
                .iter()
                .map(|value| value.subs(&index, &Expr::zero()))
                .collect();
            let pairs = paired(&open, &values);
            family.iter().map(|part| part.subs_all(&pairs)).collect()
        };
        let solutions = solve_system(&all_zero(needs), &open, Over::Reals)?;
        Ok(solutions.into_iter().map(member).collect())
    }
}
