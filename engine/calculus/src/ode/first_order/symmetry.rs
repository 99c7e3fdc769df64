//! Lie's point symmetries of `y' = f`, by undetermined coefficients.
//!
//! The flow of `xi*d/dx + eta*d/dy` takes solutions to solutions if
//! `eta_x + (eta_y - xi_x)*f - xi_y*f^2 = xi*f_x + eta*f_y`, which is linear in `xi` and `eta`.
//! Then `1/(eta - xi*f)` is an integrating factor. `y' = sqrt(exp(2*x) + y*exp(x))` has the
//! symmetry `d/dx + y*d/dy`, and separates in its invariant `y*exp(-x)`.
//!
//! Sources: Olver, Applications of Lie Groups to Differential Equations, section 2.5; Cheb-Terrab,
//! Duarte and da Mota, Computer Physics Communications 101, 1997.

use axiom_algebra::{factor_list, normal, numerator_denominator};
use axiom_core::{Expr, Facts, budget, linear_coefficients, pow};

use super::Field;
use crate::formal::{combination, exp_of_integral, integral, slope, vanishes};
use crate::ode::ansatz::{monomials, relations};

/// How many of the symmetries that one ansatz gives are tried.
const MAX_SYMMETRIES: usize = 3;

impl Field {
    pub(super) fn by_symmetry(&self) -> Option<Expr> {
        let (x, y) = (&self.x, &self.y);
        let polynomials = [1, 3].map(|degree| monomials(x, y, degree));
        let multiples = self.multipliers().into_iter().map(|multiplier| {
            let scaled = monomials(x, y, 2).into_iter().map(|m| m * &multiplier);
            let mut terms: Vec<Expr> = monomials(x, y, 1).into_iter().chain(scaled).collect();
            terms.sort();
            terms.dedup();
            terms
        });

        let mut trials = polynomials.into_iter().chain(multiples);
        let search = || trials.find_map(|terms| self.symmetries(&terms));
        let symmetries = budget::attempt(budget::ODE_ANSATZ, search).ok()??;
        symmetries.iter().find_map(|[xi, eta]| {
            self.in_invariant(xi, eta)
                .or_else(|| self.with_integrating_factor(&pow(eta - xi * &self.f, -1)))
        })
    }

    /// Functions that a symmetry is likely to have as a factor.
    fn multipliers(&self) -> Vec<Expr> {
        let (x, y) = (&self.x, &self.y);
        let varies = |part: &Expr| part.contains(x) || part.contains(y);
        let is_kernel = |node: &Expr| {
            let is_root = node.as_power().is_some_and(|(_, e)| e.as_i64().is_none());
            (is_root || node.as_call().is_some()) && varies(node)
        };
        let kernels = self.f.find_all(is_kernel);
        let poles = factor_list(&numerator_denominator(&self.f).1).1;

        let mut found = vec![pow(x, -1), pow(y, -1)];
        found.extend(kernels.iter().flat_map(|k| [k.clone(), pow(k, -1)]));
        found.extend(
            poles
                .iter()
                .map(|(factor, _)| pow(factor, -1))
                .filter(varies),
        );
        found.sort_by_key(|multiplier| (multiplier.size(), multiplier.clone()));
        found.dedup();
        found
    }

    /// The pairs `[xi, eta]` in the span of the `terms` that do not merely follow the solutions.
    fn symmetries(&self, terms: &[Expr]) -> Option<Vec<[Expr; 2]>> {
        let Self { f, x, y } = self;
        let (along_x, along_y) = (normal(&slope(f, x)?), normal(&slope(f, y)?));
        let total = |term: &Expr| Some(slope(term, x)? + slope(term, y)? * f);
        let of_xi = terms.iter().map(|m| Some(-total(m)? * f - m * &along_x));
        let of_eta = terms.iter().map(|m| Some(total(m)? - m * &along_y));
        let columns: Vec<Expr> = of_xi.chain(of_eta).collect::<Option<_>>()?;

        let generator = |weights: &Vec<Expr>| {
            let (xi, eta) = weights.split_at(terms.len());
            [combination(xi, terms), combination(eta, terms)]
        };
        let found: Vec<[Expr; 2]> = relations(&columns, &[x, y])
            .iter()
            .map(generator)
            .filter(|[xi, eta]| !vanishes(&(eta - xi * f)))
            .take(MAX_SYMMETRIES)
            .collect();
        (!found.is_empty()).then_some(found)
    }

    /// Where the flow is linear in `y`, so is its invariant, and the equation separates in that.
    fn in_invariant(&self, xi: &Expr, eta: &Expr) -> Option<Expr> {
        let (x, y, u) = (&self.x, &self.y, Expr::dummy("u", Facts::REAL));
        if xi.is_zero() || xi.contains(y) {
            return None;
        }
        let (offset, rate) = linear_coefficients(&(eta / xi), y)?;
        let scale = exp_of_integral(&normal(&rate), x)?;
        let drift = integral(&normal(&(offset / &scale)), x)?;
        self.through(&u, &((&u + &drift) * &scale), &(y / scale - drift))
    }
}
