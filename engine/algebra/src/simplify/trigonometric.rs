//! Forms of trigonometric and hyperbolic expressions.
//!
//! In the tangents of the half angles such an expression is a plain rational function, so every
//! common factor cancels (Mulholland and Monagan, ISSAC 2001). Its two parts are then homogeneous
//! in the sines and cosines of the half angles, and are written as short sums of sines and cosines
//! or as products of them.

use std::collections::BTreeMap;

use axiom_core::{Expr, Func, Number, call, expand, mul, pow};
use axiom_poly::{MPoly, RatFun};

use super::{cheapest, fraction};
use crate::trigonometric::{CIRCULAR, Family, HYPERBOLIC, expand_angles_to};
use crate::{Ring, as_sines_and_cosines, is_algebraic, linearize, lower_squares};

pub(super) fn forms(expr: &Expr) -> Vec<Expr> {
    let mut forms = Vec::new();
    for family in [CIRCULAR, HYPERBOLIC] {
        forms.extend(in_family(expr, family).unwrap_or_default());
    }
    let holds_inverse =
        |angle: &Expr| angle.calls(|f| f.is_inverse_trigonometric() || f.is_inverse_hyperbolic());
    if expr.any(&|node| Family::of(node).is_some_and(|found| holds_inverse(found.2))) {
        forms.push(fraction::cheapest_form(&crate::expand_angles(expr)));
    }

    // A quotient of exponentials may be a hyperbolic function.
    let is_quotient = expr.any(&|node| {
        node.as_power()
            .is_some_and(|(base, n)| n.is_negative() && base.is_sum() && base.contains(&Expr::e()))
    });
    if is_quotient && expr.size() < 60 && !expr.any(&|node| node.as_call().is_some()) {
        let hyperbolic =
            expr.rewrite(&mut |node| node.as_exp().map(|u| axiom_core::add(HYPERBOLIC.pair(u))));
        forms.extend(
            in_family(&hyperbolic, HYPERBOLIC)
                .unwrap_or_default()
                .into_iter()
                .filter(|form| !form.any(&Expr::is_sum)),
        );
    }
    forms
}

/// Quotients of the sine and cosine of one angle as tangents and the like.
fn with_quotients(expr: &Expr) -> Expr {
    expr.rewrite(&mut |node| {
        let exponent_of = |function: &Expr| {
            node.factors()
                .iter()
                .map(Expr::base_and_exponent)
                .find(|(base, _)| *base == function)
                .and_then(|(_, n)| n.as_i64())
        };
        node.factors().iter().find_map(|factor| {
            let (family, _, angle) =
                Family::of(factor.base_and_exponent().0).filter(|found| found.1 == 0)?;
            let [sine, cosine] = family.pair(angle);
            let count = exponent_of(&sine).filter(|count| exponent_of(&cosine) == Some(-count))?;
            let quotient = call(
                Func::ALL[family.tangent as usize + usize::from(count < 0)],
                [angle],
            );
            Some(node * pow(cosine / sine, count) * pow(quotient, count.abs()))
        })
    })
}

/// The angles of which all those at the surface are whole combinations, as the multiple of each
/// shape.
fn units(expr: &Expr, family: Family) -> Option<BTreeMap<Expr, Number>> {
    let mut ring = Ring::new();
    ring.convert(expr)?;
    let functions = ring
        .generators()
        .iter()
        .filter(|function| !is_algebraic(function))
        .filter_map(Family::of)
        .filter(|found| found.0 == family);

    let mut units = BTreeMap::<Expr, Number>::new();
    for (.., angle) in functions {
        for (multiple, shape) in expand(angle)
            .terms()
            .iter()
            .map(Expr::split_coefficient)
            .filter(|term| term.1 != Expr::pi())
        {
            let unit = units.entry(shape).or_insert(Number::ZERO);
            *unit = unit.gcd(&multiple);
        }
    }
    (1..=4).contains(&units.len()).then_some(units)
}

fn in_family(expr: &Expr, family: Family) -> Option<Vec<Expr>> {
    let is_own = |node: &Expr| Family::of(node).is_some_and(|found| found.0 == family);
    let is_lone_function =
        |factor: &Expr| !factor.any(&is_own) || is_own(factor.base_and_exponent().0);
    let functions = expr.find_all(is_own).len();
    if functions == 0 || functions == 1 && expr.factors().iter().all(is_lone_function) {
        return None;
    }

    let units = units(expr, family)?;
    let unit = |multiple: &Number, shape: &Expr| units.get(shape).unwrap_or(multiple).clone();
    let expanded = expand_angles_to(&as_sines_and_cosines(expr), &unit);
    let angles: Vec<Expr> = units
        .iter()
        .map(|(shape, unit)| shape * Expr::from(unit))
        .collect();
    let mut ring = Ring::with_generators(angles.iter().flat_map(|angle| family.pair(angle)));
    // Angles such as `n*pi` have no sine and cosine of their own, and would put the generators out
    // of step.
    if ring.generators().len() != 2 * angles.len()
        || ring
            .generators()
            .iter()
            .any(|function| function.as_number().is_some())
    {
        return None;
    }

    // The square of `sqrt(sin(x))` brings back the sine, so it must be lowered while that is still
    // what its generator stands for.
    let value = ring.convert(&expanded)?;
    let mut value = ring.reduce(&value)?;
    for sine in (0..2 * angles.len()).step_by(2) {
        // The tangent takes the place of the sine.
        let t = RatFun::variable(sine);
        let norm = 1 + t.pow(2) * family.sign;
        value = value
            .substitute(sine, &(2 * &t / &norm))?
            .substitute(sine + 1, &(2 / norm - 1))?;
    }
    if value.is_zero() {
        return Some(vec![Expr::zero()]);
    }

    let mut parts = [value.numerator().clone(), value.denominator().clone()];
    for sine in (0..2 * angles.len()).step_by(2) {
        let weights = parts.each_mut().map(|part| homogenise(part, sine, family));
        parts[usize::from(weights[0] > weights[1])] = &parts[usize::from(weights[0] > weights[1])]
            * MPoly::variable(sine + 1).pow(weights[0].abs_diff(weights[1]));
    }

    let halves = angles.iter().flat_map(|angle| family.pair(&(angle / 2)));
    let halves = Halves {
        generators: halves
            .chain(ring.generators()[2 * angles.len()..].iter().cloned())
            .collect(),
        count: 2 * angles.len(),
    };
    let [above, below] = parts.map(|part| halves.forms(&part, &unit));
    let quotients = above.iter().flat_map(|above| {
        below
            .iter()
            .map(move |below| with_quotients(&(above / below)))
    });
    let direct = [true, false].map(|of_cosines| {
        with_quotients(&fraction::cheapest_form(&expand(&lower_squares(
            &expanded, of_cosines,
        ))))
    });
    Some(quotients.chain(direct).collect())
}

/// Turns a polynomial in a tangent into one in the sine and cosine, and returns the power of the
/// cosine that it must be divided by. Each factor `1 + t^2` is one over the square of the cosine.
fn homogenise(poly: &mut MPoly, sine: usize, family: Family) -> u32 {
    let (weight, norm) = (
        poly.degree(sine),
        MPoly::variable(sine).pow(2) * family.sign + 1,
    );
    while let Some(quotient) = poly.divide(&norm) {
        *poly = quotient;
    }
    let degree = poly.degree(sine);
    *poly = MPoly::from_terms(poly.terms().iter().map(|(monomial, c)| {
        (
            monomial.with(sine + 1, degree - monomial.exponent(sine)),
            c.clone(),
        )
    }));
    weight
}

/// The first `count` generators are the sines and cosines of the half angles.
struct Halves {
    generators: Vec<Expr>,
    count: usize,
}

impl Halves {
    fn linearized(&self, poly: &MPoly) -> Expr {
        let terms = poly.terms().iter().map(|(monomial, coefficient)| {
            mul(monomial
                .powers()
                .map(|(index, times)| pow(&self.generators[index], i64::from(times))))
                * Expr::from(coefficient)
        });
        fraction::cheapest_form(&linearize(&axiom_core::add(terms)))
    }

    fn forms(&self, poly: &MPoly, unit: &impl Fn(&Number, &Expr) -> Number) -> Vec<Expr> {
        let factors = poly.factor().1;
        // Factors in the same angles are multiplied together: all of them, or those with the same
        // multiplicity.
        let grouped = |by_multiplicity: bool| {
            let mut groups = BTreeMap::<(Vec<usize>, u32), MPoly>::new();
            for (factor, times) in &factors {
                let mut angles: Vec<usize> = factor
                    .variables()
                    .iter()
                    .filter(|&&at| at < self.count)
                    .map(|at| at / 2)
                    .collect();
                angles.dedup();
                let outer = if by_multiplicity { *times } else { 1 };
                let group = groups.entry((angles, outer)).or_insert_with(MPoly::one);
                *group = &*group * factor.pow(times / outer);
            }
            mul(groups
                .iter()
                .map(|((_, times), group)| pow(self.linearized(group), i64::from(*times))))
                * Expr::from(poly.content())
        };

        let whole = self.linearized(poly);
        let powers = expand(&expand_angles_to(&whole, unit));
        let in_powers = cheapest([true, false].map(|of_cosines| {
            fraction::cheapest_form(&expand(&lower_squares(&powers, of_cosines)))
        }));
        let mut forms = vec![whole, in_powers];
        if factors.iter().any(|(_, times)| *times > 1) {
            forms.push(grouped(true));
        }
        if self.count > 2 {
            forms.push(grouped(false));
        }
        forms
    }
}

#[cfg(test)]
mod tests {
    use axiom_core::formula;

    use super::*;
    use crate::simplify::agree_at_samples;

    #[test]
    fn powers_of_roots_of_sines_keep_their_value() {
        for text in [
            "(sqrt(sin(1/2)) + 1)^2*cos(1/2)",
            "(sqrt(cos(x)) + sin(x))^2/(1 + cos(x))",
            "(abs(sin(x)) + cos(x))^2",
            "(sqrt(cosh(x)) + sinh(x))^3",
        ] {
            let expr = formula(text, &[]);
            let found = forms(&expr);
            assert!(!found.is_empty(), "{text}");
            for form in found {
                assert!(agree_at_samples(&expr, &form), "{text} is not {form}");
            }
        }
    }
}
