//! Functions of a power of the variable: `(u^(2*n) + 1)/u^n` is `(t^2 + 1)/t` with `t = u^n`.

use axiom_algebra::{normal, numerator_denominator};
use axiom_core::{Expr, Number, add, expand, pow};

/// The exponent and the coefficient of each power of `u` in a sum of such powers.
pub(super) fn power_terms(sum: &Expr, u: &Expr) -> Option<Vec<(Expr, Expr)>> {
    let mut found: Vec<(Expr, Expr)> = Vec::new();
    for term in expand(sum).terms().iter().filter(|term| !term.is_zero()) {
        let (coefficient, power) = term.split_factors(u);
        let exponent = match power.base_and_exponent() {
            _ if power.is_one() => Expr::zero(),
            (base, exponent) if base == u && exponent.is_free_of(u) => expand(&exponent),
            _ => return None,
        };
        match found.iter_mut().find(|(known, _)| *known == exponent) {
            Some((_, total)) => *total = &*total + coefficient,
            None => found.push((exponent, coefficient)),
        }
    }
    Some(found)
}

/// A quotient of two sums of powers of one variable, with a term of degree 0 below.
pub(super) struct PowerQuotient([Vec<(Expr, Expr)>; 2]);

impl PowerQuotient {
    /// `None` if `u` appears in any other way.
    pub fn of(expr: &Expr, u: &Expr) -> Option<Self> {
        let (above, below) = numerator_denominator(expr);
        let mut parts = [power_terms(&above, u)?, power_terms(&below, u)?];
        let reference = parts[1].first()?.0.clone();
        for (exponent, _) in parts.iter_mut().flatten() {
            *exponent = expand(&(&*exponent - &reference));
        }
        Some(Self(parts))
    }

    /// The greatest `k` such that this is a rational function of `u^k`. `None` for a constant.
    pub fn step(&self) -> Option<Expr> {
        let exponents = self.0.iter().flatten().map(|(exponent, _)| exponent);
        common_measure(&exponents.cloned().collect::<Vec<_>>())
    }

    /// The function of `t = u^step`, if it is rational.
    pub fn in_power(&self, step: &Expr, t: &Expr) -> Option<Expr> {
        let term = |(exponent, coefficient): &(Expr, Expr)| {
            Some(coefficient * pow(t, normal(&(exponent / step)).as_i64()?))
        };
        let sum = |terms: &[(Expr, Expr)]| terms.iter().map(term).collect::<Option<Vec<_>>>();
        Some(normal(&(add(sum(&self.0[0])?) / add(sum(&self.0[1])?))))
    }
}

/// The greatest expression of which all these are whole multiples: `x/2` for `x` and `-3*x/2`.
pub(super) fn common_measure(exprs: &[Expr]) -> Option<Expr> {
    let first = exprs.iter().find(|expr| !expr.is_zero())?;
    let mut unit = Number::ONE;
    for expr in exprs {
        unit = unit.gcd(normal(&(expr / first)).as_number()?);
    }
    let measure = expand(&(first * Expr::from(unit)));
    Some(if measure.looks_negative() {
        -measure
    } else {
        measure
    })
}
