//! The equations of Chini, `y' = a*y^n + b*y + c`, and of Abel, where `y'` is a cubic in `y` or a
//! cubic over a line.
//!
//! Scaling `y` until `a` and `c` are proportional separates Chini's equation if its invariant is
//! constant, and a shift makes Abel's equation Chini's. Of the others, those are solved in which
//! `x` satisfies Riccati's equation as a function of a new variable.
//!
//! Sources: Kamke, sections A 4.10 and 4.11; Cheb-Terrab and Roche, Computer Physics
//! Communications 130, 2000.

use axiom_algebra::{normal, numerator_denominator};
use axiom_core::{Expr, Facts, coefficients, pow};

use super::Field;
use crate::formal::{exp_of_integral, independent_of, integral, slope};

/// How often the roles of the variables are exchanged in search of Riccati's equation.
const MAX_EXCHANGES: u32 = 3;

impl Field {
    pub(super) fn chini(&self) -> Option<Expr> {
        let (x, u) = (&self.x, Expr::dummy("u", Facts::REAL));
        let (b, mut others) = self.linear_and_other_terms()?;
        others.sort_by_key(|(exponent, _)| exponent.is_zero());
        let [(n, a), (zero, c)] = &others[..] else {
            return None;
        };
        if !zero.is_zero() {
            return None;
        }

        // With y = scale*u, the equation is u' = speed*(u^n + linear*u + constant).
        let growth = normal(&((slope(c, x)? / c - slope(a, x)? / a) / n));
        let scale = exp_of_integral(&growth, x)?;
        let positive = Expr::dummy("x", Facts::POSITIVE);
        let constant_part = |expr: Expr| independent_of(&expr.subs(x, &positive), &[&positive]);
        let speed = a * pow(&scale, n - 1);
        let linear = constant_part((b - growth) / &speed)?;
        let constant = constant_part(c / (&speed * &scale))?;

        let in_u = integral(&pow(pow(&u, n) + linear * &u + constant, -1), &u)?;
        let in_x = integral(&speed.subs(x, &positive), &positive)?.subs(&positive, x);
        Some(in_u.subs(&u, &(&self.y / scale)) - in_x)
    }

    /// Abel's equation of either kind, with a constant invariant.
    pub(super) fn abel(&self) -> Option<Expr> {
        let (y, u) = (&self.y, Expr::dummy("u", Facts::REAL));
        if let Some(shift) = self.pole_shift() {
            let first_kind = self.substituted(&u, &(pow(&u, -1) - &shift))?;
            first_kind.cubic()?;
            return Some(first_kind.abel()?.subs(&u, &pow(y + shift, -1)));
        }

        let [_, _, square, cube] = self.cubic()?;
        let shift = normal(&(square / cube / 3));
        let reduced = self.substituted(&u, &(&u - &shift))?;
        let conserved = reduced.by_any(&[Field::bernoulli, Field::chini])?;
        Some(conserved.subs(&u, &(y + shift)))
    }

    pub(super) fn inverse_riccati(&self) -> Option<Expr> {
        self.exchanged(MAX_EXCHANGES)
            .or_else(|| self.swapped().exchanged(MAX_EXCHANGES))
    }

    /// Brings the equation to `v' = a/v + b + c*v`. In `w = v/scale - drift`, it has only the term
    /// with `a`, and so `dx/dw` is linear in `w`.
    fn exchanged(&self, exchanges: u32) -> Option<Expr> {
        let (x, y) = (&self.x, &self.y);
        let [v, w] = ["v", "w"].map(|name| Expr::dummy(name, Facts::REAL));
        let (substitute, back) = match self.pole_shift() {
            Some(shift) => (&v - &shift, y + shift),
            None => self.cubic().map(|_| (pow(&v, -1), pow(y, -1)))?,
        };
        let mut dense = coefficients(&normal(&(self.substituted(&v, &substitute)?.f * &v)), &v)?;
        if dense.len() > 3 || dense.first()?.is_zero() {
            return None;
        }
        dense.resize(3, Expr::zero());

        let scale = exp_of_integral(&dense[2], x)?;
        let drift = integral(&normal(&(&dense[1] / &scale)), x)?;
        let rate = normal(&((&w + &drift) * pow(&scale, 2) / &dense[0]));
        let inverse = Field::new(rate, &w, x);
        let conserved = inverse
            .by_any(&[Field::bernoulli, Field::riccati, Field::in_function_of_y])
            .or_else(|| inverse.exchanged(exchanges.checked_sub(1)?))?;
        Some(conserved.subs(&w, &(back / scale - drift)))
    }

    /// The coefficients of `f`, if it is a cubic in `y`.
    fn cubic(&self) -> Option<[Expr; 4]> {
        coefficients(&self.f, &self.y)?.try_into().ok()
    }

    /// `g`, if the denominator of `f` is a multiple of `y + g`.
    fn pole_shift(&self) -> Option<Expr> {
        match &coefficients(&numerator_denominator(&self.f).1, &self.y)?[..] {
            [rest, leading] => Some(normal(&(rest / leading))),
            _ => None,
        }
    }
}
