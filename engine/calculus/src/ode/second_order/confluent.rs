//! Equations with one irregular singular point and at most one other: those of Airy, Bessel,
//! Kummer, Whittaker and Weber.
//!
//! In a variable `u` that puts the irregular point at infinity and the other at 0, the invariant
//! `u^2*r + 1/4` is a sum of powers of `u`. With the terms `c + a*u^k` the equation is Bessel's,
//! and with `c + b*u^k + a*u^(2*k)` it is Whittaker's.
//!
//! Source: DLMF 10.13 and 13.14.

use axiom_algebra::{Tidy, normal, note_nonzero, sign, tidy};
use axiom_core::{
    Expr, Facts, Func, call, coefficients, exp, expand, hypergeom, linear_coefficients, pow, sqrt,
};

use super::{Operator, Solution, is_pole_of_gamma, nonpositive, note_fractional, shorter_basis};
use crate::formal::{slope, square_root};
use crate::ode::powers::power_terms;

/// `z'' = r*z` in the variable `u`, which is `path` as a function of `x`.
struct NormalForm {
    r: Expr,
    u: Expr,
    path: Expr,
}

impl Operator {
    /// A basis in Airy's or Bessel's functions.
    pub(super) fn bessel_basis(&self) -> Option<Vec<Expr>> {
        let form = self.confluent_form()?;
        let functions = form.airy().or_else(|| form.bessel())?;
        let solution = |function: &Expr| Solution {
            rate: Expr::zero(),
            function: function.subs(&form.u, &form.path),
        };
        let solutions: Vec<Solution> = functions.iter().map(solution).collect();
        self.pulled_back(&form.path, &solutions)
    }

    /// A basis in Kummer's functions.
    pub(super) fn kummer_basis(&self) -> Option<Vec<Expr>> {
        let form = self.confluent_form()?;
        let (constant, terms) = form.invariant()?;
        let [first, second] = &terms[..] else {
            return None;
        };
        let ((step, b), (_, a)) = [(first, second), (second, first)]
            .into_iter()
            .find(|(low, high)| expand(&(2 * &low.0 - &high.0)).is_zero())?;
        note_nonzero(a);

        // In t = scale*u^step, the equation is Whittaker's with kappa and mu = difference/2.
        let difference = normal(&(2 * square_root(&constant) / step));
        let scale = normal(&(2 * square_root(a) / step));
        let t = &scale * pow(&form.path, step);
        let kappa = -b / (step * step * &scale);

        // Turning t round gives the same solutions, by Kummer's transformation.
        let solution = |side: i64, difference: &Expr, is_second_kind: bool| {
            let upper = tidy(&((1 - difference) / 2 - &kappa * side), Tidy::Entry);
            let (lower, argument) = (expand(&(1 - difference)), &t * side);
            let function = if is_second_kind {
                call(Func::HyperU, [&upper, &lower, &argument])
            } else {
                hypergeom(std::slice::from_ref(&upper), &[lower], &argument)
            };
            let rate = (1 - difference) / &t / 2;
            let function = exp(-argument / 2) * function;
            (upper, Solution { rate, function })
        };
        let sides = if t.looks_negative() { [-1, 1] } else { [1, -1] };

        if !difference.is_integer() {
            note_fractional(&difference);
            let pair =
                |side| [-&difference, difference.clone()].map(|d| solution(side, &d, false).1);
            return shorter_basis(sides.map(|side| self.pulled_back(&t, &pair(side))));
        }
        let difference = nonpositive(&difference);
        sides.into_iter().find_map(|side| {
            let (upper, first) = solution(side, &difference, false);
            // Both kinds are then the same polynomial.
            if is_pole_of_gamma(&upper) {
                return None;
            }
            if !upper.is_positive() {
                note_fractional(&upper);
            }
            self.pulled_back(&t, &[first, solution(side, &difference, true).1])
        })
    }

    /// The equation with its irregular point at infinity, and any other point at 0.
    fn confluent_form(&self) -> Option<NormalForm> {
        let (x, u) = (&self.x, Expr::dummy("u", Facts::POSITIVE));
        let Some(mut points) = self.singular_points(2) else {
            // Powers of x with any exponents need no change of variable.
            let (r, path) = (self.r.subs(x, &u), x.clone());
            return Some(NormalForm { r, u, path });
        };
        points.sort_by_key(|point| point.order);
        let irregular = points.pop().filter(|point| !point.is_regular())?;
        let other = points.pop();

        let near = other.as_ref().map_or_else(Expr::one, |p| p.distance(x));
        let path = match (&irregular.at, &other) {
            (None, None) => x.clone(),
            _ => near / irregular.distance(x),
        };
        let (above, below) = axiom_algebra::numerator_denominator(&path);
        let (rest, rate) = linear_coefficients(&(above - &u * below), x)?;
        let back = -rest / rate;
        let r = normal(&(self.r.subs(x, &back) * pow(slope(&back, &u)?, 2)));
        if other.is_some() {
            return Some(NormalForm { r, u, path });
        }

        // With no second point to put at 0, the centre of the polynomial goes there.
        let dense = coefficients(&r, &u)?;
        let shift = match &dense[..] {
            [.., next, leading] => normal(&(next / leading / (dense.len() as i64 - 1))),
            _ => Expr::zero(),
        };
        Some(NormalForm {
            r: normal(&r.subs(&u, &(&u - &shift))),
            path: path + shift,
            u,
        })
    }
}

impl NormalForm {
    /// The constant term of `u^2*r + 1/4`, and the exponents and coefficients of the others.
    fn invariant(&self) -> Option<(Expr, Vec<(Expr, Expr)>)> {
        let whole = normal(&(&self.r * pow(&self.u, 2) + Expr::ratio(1, 4)));
        let (above, below) = axiom_algebra::numerator_denominator(&whole);
        let [(lowest, divisor)] = &power_terms(&below, &self.u)?[..] else {
            return None;
        };

        let (mut constant, mut terms) = (Expr::zero(), Vec::new());
        for (exponent, coefficient) in power_terms(&above, &self.u)? {
            let exponent = expand(&(exponent - lowest));
            let coefficient = normal(&(coefficient / divisor));
            if exponent.is_zero() {
                constant = coefficient;
            } else {
                terms.push((exponent, coefficient));
            }
        }
        Some((constant, terms))
    }

    fn airy(&self) -> Option<[Expr; 2]> {
        let (_, rate) = linear_coefficients(&self.r, &self.u)
            .filter(|(offset, rate)| offset.is_zero() && !rate.is_zero())?;
        note_nonzero(&rate);
        let scale = if rate.is_real() {
            call(Func::Surd, [&rate, &3.into()])
        } else {
            pow(&rate, Expr::ratio(1, 3))
        };
        Some([Func::AiryAi, Func::AiryBi].map(|function| call(function, [&scale * &self.u])))
    }

    fn bessel(&self) -> Option<[Expr; 2]> {
        let (constant, terms) = self.invariant()?;
        let [(step, a)] = &terms[..] else {
            return None;
        };
        note_nonzero(a);
        let u = &self.u;
        let size = if step.looks_negative() {
            -step
        } else {
            step.clone()
        };
        let order = normal(&(2 * square_root(&constant) / &size));

        // Where 0 is an ordinary point, Bessel's functions would give solutions on one side only.
        let is_ordinary = constant == Expr::ratio(1, 4) && step.as_i64().is_some_and(|k| k > 2);
        if is_ordinary || order.contains(&Expr::i()) {
            let argument = a * pow(u, step) / (step * step);
            let series = |order: Expr| {
                pow(u, expand(&((1 + &order * step) / 2))) * hypergeom(&[], &[1 + order], &argument)
            };
            return Some([series(-&order), series(order)]);
        }

        let is_modified = sign(a).map_or_else(|| !a.looks_negative(), |sign| sign.is_gt());
        let (functions, positive) = if is_modified {
            ([Func::BesselI, Func::BesselK], a.clone())
        } else {
            ([Func::BesselJ, Func::BesselY], -a)
        };
        let argument = 2 * square_root(&positive) * pow(u, step / 2) / size;
        Some(functions.map(|function| sqrt(u) * call(function, [&order, &argument])))
    }
}
