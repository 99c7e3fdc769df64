//! Operations on polynomials that keep signs in order.

use axiom_core::Number;
use axiom_poly::{MPoly, Monomial};

/// `poly` at `variable = numerator/denominator`, times the denominator to the degree.
pub(crate) fn substitute_fraction(
    poly: &MPoly,
    variable: usize,
    numerator: &MPoly,
    denominator: &MPoly,
) -> MPoly {
    let (mut total, mut scale) = (MPoly::zero(), None);
    for coefficient in poly.coefficients(variable).iter().rev() {
        let power = scale.map_or_else(MPoly::one, |lower| lower * denominator);
        total = total * numerator + coefficient * &power;
        scale = Some(power);
    }
    total
}

/// A positive multiple of `poly` at `variable = value`.
pub(crate) fn at_number(poly: &MPoly, variable: usize, value: &Number) -> MPoly {
    let degree = poly.degree(variable) as usize;
    if degree == 0 {
        return poly.clone();
    }
    let (above, below) = (value.numerator(), value.denominator());
    let (above, below) = (Number::from(above), Number::from(below));
    let weights: Vec<Number> = (0..=degree)
        .map(|k| above.pow(k as i64) * below.pow((degree - k) as i64))
        .collect();
    MPoly::from_terms(poly.terms().iter().map(|(monomial, coefficient)| {
        let weight = &weights[monomial.exponent(variable) as usize];
        (monomial.with(variable, 0), coefficient * weight)
    }))
}

/// A positive multiple of `variable - value`.
pub(crate) fn offset_from(variable: usize, value: &Number) -> MPoly {
    let scaled = MPoly::variable(variable).scale(&value.denominator().into());
    scaled - MPoly::constant(value.numerator().into())
}

/// `poly` without its terms of highest degree in `variable`.
pub(crate) fn reductum(poly: &MPoly, variable: usize) -> MPoly {
    let degree = poly.degree(variable);
    let lower = poly.terms().iter().cloned();
    MPoly::from_terms(lower.filter(|(monomial, _)| monomial.exponent(variable) < degree))
}

/// The quotient and the remainder of `dividend` times a power of the divisor's leading coefficient.
pub(crate) fn pseudo_divide(dividend: &MPoly, divisor: &MPoly, variable: usize) -> (MPoly, MPoly) {
    let (degree, leading) = (
        divisor.degree(variable),
        divisor.leading_coefficient(variable),
    );
    let (mut quotient, mut rest) = (MPoly::zero(), dividend.clone());
    while !rest.is_zero() && rest.degree(variable) >= degree {
        let shift = Monomial::power(variable, rest.degree(variable) - degree);
        let step = (rest.leading_coefficient(variable)).times_term(&shift, &Number::ONE);
        rest = rest * &leading - &step * divisor;
        quotient = quotient * &leading + step;
    }
    (quotient, rest)
}

/// The irreducible factors, without multiplicities. Zero has none.
pub(crate) fn irreducible_factors(poly: &MPoly) -> Vec<MPoly> {
    if poly.is_constant() {
        return Vec::new();
    }
    let factors = poly.factor().1.into_iter();
    factors.map(|(factor, _)| factor).collect()
}

/// The variable, if the polynomial is nothing else.
pub(crate) fn as_variable(poly: &MPoly) -> Option<usize> {
    match poly.terms() {
        [(monomial, _)] if monomial.degree() == 1 => Some(monomial.exponents().len() - 1),
        _ => None,
    }
}
