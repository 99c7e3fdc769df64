//! Fits the constants of a general solution to initial or boundary conditions.

use std::cmp::Ordering;

use axiom_algebra::{Matrix, Over};
use axiom_core::{Error, Expr, Func, Result, ln, notes, nth_derivative, pow};
use axiom_series::{Side, limit};
use axiom_solve::{family_index, solve_system};

use super::check::may_be_complex;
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
            return self.fitted(&self.bounded(family, constants), constants);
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
                .all(|condition| self.at_boundary(condition, general).is_real())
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
    /// infinity or at a singular point.
    fn bounded(&self, family: &[Expr], constants: &[Expr]) -> Vec<Expr> {
        let [solution] = family else {
            return family.to_vec();
        };
        let mut bounded = solution.clone();
        for node in self
            .conditions
            .iter()
            .flat_map(|c| c.find_all(|n| as_derivative(n).is_some()))
        {
            let Some((_, order, at)) = as_derivative(&node) else {
                continue;
            };
            let grows = |constant: &&Expr| {
                let part = slope(&bounded, constant)
                    .and_then(|part| nth_derivative(&part, &self.x, order.into()).ok());
                let Some(part) = part else { return false };
                let side = if at.is_infinite() {
                    Side::Both
                } else {
                    Side::Right
                };
                let value = part.subs(&self.x, at);
                (at.is_infinite() || value.is_undefined() || value.has_infinity())
                    && limit(
                        &with_leading_terms(&part, &self.x, at, order),
                        &self.x,
                        at,
                        side,
                    )
                    .is_ok_and(|value| value.is_infinite())
            };
            let growing: Vec<&Expr> = notes::quietly(|| constants.iter().filter(grows).collect());

            // At a finite point, two that grow are likely to cancel in some combination.
            if growing.len() == 1 || at.is_infinite() && order == 0 {
                for constant in growing {
                    bounded = bounded.subs(constant, &Expr::zero());
                }
            }
        }
        vec![bounded]
    }

    fn fitted(&self, family: &[Expr], constants: &[Expr]) -> Result<Vec<Vec<Expr>>> {
        let needs: Vec<Expr> = self
            .conditions
            .iter()
            .map(|condition| self.at_boundary(condition, family))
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

        if family.iter().any(may_be_complex)
            && let Some(values) = by_elimination(&needs, &open)
        {
            let pairs = paired(&open, &values);
            return Ok(vec![
                family.iter().map(|part| part.subs_all(&pairs)).collect(),
            ]);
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

/// For the function itself, replaces each Bessel function of the second kind whose argument
/// vanishes at the `point` by the power or logarithm that it grows as (DLMF 10.7 and 10.30).
fn with_leading_terms(solution: &Expr, x: &Expr, point: &Expr, derivative: u32) -> Expr {
    solution.rewrite(&mut |node| match node.as_call()? {
        (Func::BesselY | Func::BesselK, [order, u])
            if derivative == 0 && u.subs(x, point).is_zero() =>
        {
            match order.as_number()?.sign() {
                Ordering::Equal => Some(ln(u)),
                Ordering::Greater => Some(pow(u, -order)),
                Ordering::Less => None,
            }
        }
        _ => None,
    })
}

/// The values, which may be complex, of `unknowns` that appear linearly in the `needs`.
fn by_elimination(needs: &[Expr], unknowns: &[Expr]) -> Option<Vec<Expr>> {
    let is_known = |entry: &Expr| unknowns.iter().all(|unknown| entry.is_free_of(unknown));
    let row = |need: &Expr| {
        let entry = |unknown| slope(need, unknown).filter(is_known);
        unknowns.iter().map(entry).collect()
    };
    let matrix = Matrix::new(needs.iter().map(row).collect::<Option<_>>()?).ok()?;
    let at_zero = paired(unknowns, &vec![Expr::zero(); unknowns.len()]);
    let sides: Vec<Expr> = needs.iter().map(|need| -need.subs_all(&at_zero)).collect();
    matrix.solve(&sides, unknowns).ok()?
}
