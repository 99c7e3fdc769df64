//! Rules for equations in trigonometric and hyperbolic functions and their inverses.

use axiom_algebra::{
    Over, as_exponentials, as_logarithms, as_sines_and_cosines, expand_angles, factor_list,
    is_zero, lower_squares, note_nonzero, numerator_denominator,
};
use axiom_core::{
    Expr, Func, Result, coefficients, cos, expand, formula, linear_coefficients, sin, tan,
};

use super::{Factor, Outcome, Search};
use crate::periodic::common_measure;

impl Search {
    /// `cos(a) = cos(b)` and `tan(a) = tan(b)`, in any disguise of sign or cofunction.
    pub(super) fn equal_angles(&mut self, factor: &mut Factor) -> Outcome {
        let as_cosine_or_tangent = |term: &Expr, side: i64| {
            let (multiple, [factor]) = term.coefficient_and_factors() else {
                return None;
            };
            let (function, [angle]) = factor.as_call().filter(|_| multiple.abs().is_one())? else {
                return None;
            };
            let is_negated = multiple.is_negative() != (side < 0);
            let angle = if matches!(function, Func::Sin | Func::Cot) {
                Expr::pi() / 2 - angle
            } else {
                angle.clone()
            };
            match function {
                Func::Sin | Func::Cos => Some((
                    Func::Cos,
                    if is_negated {
                        angle + Expr::pi()
                    } else {
                        angle
                    },
                )),
                Func::Tan | Func::Cot => Some((Func::Tan, if is_negated { -angle } else { angle })),
                _ => None,
            }
        };

        let [first, second] = factor.expr.terms() else {
            return Ok(None);
        };
        let Some(((kind, a), (_, b))) = as_cosine_or_tangent(first, 1)
            .zip(as_cosine_or_tangent(second, -1))
            .filter(|(a, b)| a.0 == b.0)
        else {
            return Ok(None);
        };
        let product = if kind == Func::Tan {
            sin(&a - &b)
        } else {
            sin((&a - &b) / 2) * sin((&a + &b) / 2)
        };
        self.rewritten("write the difference as a product", &factor.expr, &product)
    }

    /// A polynomial in the functions of whole multiples of one angle becomes one in a single
    /// function of that angle.
    pub(super) fn in_one_angle(&mut self, factor: &mut Factor) -> Outcome {
        let slope = |&index: &usize| match factor.kernel(index).as_call()? {
            (function, [angle]) if function.is_trigonometric() => {
                Some(linear_coefficients(angle, &self.x)?.1)
            }
            _ => None,
        };
        let slopes: Option<Vec<Expr>> = factor.kernels.iter().map(slope).collect();
        let Some(measure) = slopes.and_then(|slopes| common_measure(&slopes)) else {
            return Ok(None);
        };
        let (theta, angle) = (self.fresh_unknown(), &measure * &self.x);
        let in_theta = expand(&factor.expr.subs(&self.x, &(&theta / &measure)));
        let expanded = numerator_denominator(&expand_angles(&as_sines_and_cosines(&in_theta))).0;
        let reduced = expand(&lower_squares(&expanded, false));
        if is_zero(&reduced) == Some(true) {
            return self.without_unknown(&Expr::zero()).map(Some);
        }

        let forms = [reduced, expand(&lower_squares(&expanded, true)), expanded]
            .map(|form| factor_list(&form).1);
        let mut found = Vec::new();
        for (piece, _) in forms
            .iter()
            .max_by_key(|pieces| pieces.len())
            .expect("there are three forms")
        {
            found.extend(self.in_one_function(piece, &theta, &angle)?);
        }
        Ok(Some(found))
    }

    /// `piece` is a polynomial in the sine and cosine of `theta`, which stands for `angle`.
    fn in_one_function(&mut self, piece: &Expr, theta: &Expr, angle: &Expr) -> Result<Vec<Expr>> {
        let (t, sine, cosine) = (self.fresh_unknown(), sin(theta), cos(theta));
        let in_t = |form: &Expr, [s, c]: [&'static str; 2]| {
            let values = [
                (sine.clone(), formula(s, &[("t", &t)])),
                (cosine.clone(), formula(c, &[("t", &t)])),
            ];
            Some(numerator_denominator(&form.subs_all(&values)).0)
                .filter(|form| form.is_free_of(theta))
        };
        let in_cosine =
            Some(expand(&lower_squares(piece, false))).filter(|form| form.is_free_of(&sine));
        let in_sine =
            || Some(expand(&lower_squares(piece, true))).filter(|form| form.is_free_of(&cosine));
        let is_even = || expand(&(piece - piece.subs(theta, &(theta + Expr::pi())))).is_zero();
        let is_odd = || expand(&(piece + piece.subs(theta, &(theta + Expr::pi())))).is_zero();

        // The tangents miss the angles where they have a pole, so those are candidates too.
        let (poly, kernel, missed) = if let Some(form) = in_cosine {
            (in_t(&form, ["0", "t"]), cos(angle), None)
        } else if let Some(form) = in_sine() {
            (in_t(&form, ["t", "0"]), sin(angle), None)
        } else if is_even() || is_odd() {
            let even = expand(&if is_even() {
                piece.clone()
            } else {
                piece * &cosine
            });
            (
                in_t(&even, ["t/sqrt(1 + t^2)", "1/sqrt(1 + t^2)"]),
                tan(angle),
                Some(cos(angle)),
            )
        } else {
            (
                in_t(piece, ["2*t/(1 + t^2)", "(1 - t^2)/(1 + t^2)"]),
                tan(angle / 2),
                Some(cos(angle / 2)),
            )
        };

        let dense = poly
            .and_then(|poly| coefficients(&poly, &t))
            .ok_or_else(|| self.unsolved(piece))?;
        let mut found = self
            .through_polynomial(&dense, &kernel)?
            .unwrap_or_default();

        if let Some(missed) = missed {
            let at_pole = piece.subs(
                theta,
                &(Expr::pi() * angle
                    / (2 * &kernel.factors().last().expect("a tangent").children()[0])),
            );
            if at_pole.is_constant()
                || at_pole.is_zero()
                || !at_pole.contains(theta) && is_zero(&at_pole) != Some(false)
            {
                found.extend(self.zeros(&missed)?);
            } else {
                note_nonzero(&at_pole);
            }
        }
        Ok(found)
    }

    pub(super) fn without_hyperbolic(&mut self, factor: &mut Factor) -> Outcome {
        let rewritten = factor.expr.rewrite(&mut |node| match node
            .as_call()
            .filter(|_| node.contains(&self.x))?
            .0
        {
            function if function.is_hyperbolic() => as_exponentials(node),
            _ => as_logarithms(node).filter(|_| self.over == Over::Reals),
        });
        if rewritten == factor.expr {
            return Ok(None);
        }
        self.rewritten(
            "write the hyperbolic functions with exp and ln",
            &factor.expr,
            &rewritten,
        )
    }

    /// A whole combination of inverse functions is zero only if its sine is, which is algebraic.
    pub(super) fn without_inverse_angles(&mut self, factor: &mut Factor) -> Outcome {
        let is_angle = |&index: &usize| {
            factor
                .kernel(index)
                .as_call()
                .is_some_and(|(f, _)| f.is_inverse_trigonometric())
        };
        let slope = |index: &usize| {
            Some(
                linear_coefficients(&factor.expr, factor.kernel(*index))
                    .filter(|_| is_angle(index))?
                    .1,
            )
        };

        let slopes: Option<Vec<Expr>> = factor.kernels.iter().map(slope).collect();
        let Some(measure) = slopes
            .and_then(|slopes| common_measure(&slopes))
            .filter(Expr::is_constant)
        else {
            return Ok(None);
        };
        let algebraic = expand_angles(&sin(expand(&(&factor.expr / measure))));
        if algebraic.any(&|node| {
            node.contains(&self.x)
                && node
                    .as_call()
                    .is_some_and(|(f, _)| f.is_inverse_trigonometric())
        }) {
            return Ok(None);
        }
        self.rewritten("take the sine of both sides", &factor.expr, &algebraic)
    }
}
