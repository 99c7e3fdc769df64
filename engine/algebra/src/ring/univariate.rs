//! Rational functions of one variable, which is generator 0, and the short ways to write them.
//!
//! The other generators are the constants: over `x`, `a*x + sqrt(2)` is a polynomial of degree one.

use axiom_core::{Expr, Kind, Number, add, budget, mul, pow};
use axiom_poly::{MPoly, Monomial, Poly, RatFun};

use super::Ring;
use crate::shorter;

/// Whether `expr` is built from `x` and constants by sums, products and whole powers alone.
pub fn is_rational(expr: &Expr, x: &Expr) -> bool {
    match expr.kind() {
        _ if expr == x || expr.is_free_of(x) => true,
        Kind::Sum(parts) | Kind::Product(parts) => parts.iter().all(|part| is_rational(part, x)),
        Kind::Power([base, exponent]) => exponent.as_i64().is_some() && is_rational(base, x),
        _ => false,
    }
}

impl Ring {
    /// A ring whose variable is `x`.
    pub fn in_variable(x: &Expr) -> Self {
        Self::with_generators([x.clone()])
    }

    /// Generator 0.
    pub fn variable(&self) -> &Expr {
        &self.generators[0]
    }

    /// Converts an expression that is written as a rational function of the variable.
    pub fn rational(&mut self, expr: &Expr) -> Option<RatFun> {
        if !is_rational(expr, self.variable()) {
            return None;
        }
        self.convert(expr)
    }

    /// As [`Ring::rational`], but other functions of the variable may appear if they cancel, as in
    /// `(k*2^k + 2^k)/2^k`.
    pub fn cancelled_to_rational(&mut self, expr: &Expr) -> Option<RatFun> {
        let value = self.convert(expr)?;
        let is_allowed =
            |&index: &usize| index == 0 || self.generators[index].is_free_of(self.variable());
        value.variables().iter().all(is_allowed).then_some(value)
    }

    /// Converts a polynomial in the variable.
    pub fn poly(&mut self, expr: &Expr) -> Option<Poly<RatFun>> {
        self.rational(expr)?.to_poly(0)
    }

    /// A polynomial in the variable, over the common denominator of its coefficients.
    pub fn poly_quotient(&self, poly: &Poly<RatFun>) -> Expr {
        self.quotient(&poly.to_ratfun(0))
    }

    /// The coefficients of a polynomial as expressions, the constant term first.
    pub fn coefficients(&self, poly: &Poly<RatFun>) -> Vec<Expr> {
        poly.coefficients()
            .iter()
            .map(|coefficient| self.expr(coefficient))
            .collect()
    }

    /// The constant multiple of a polynomial that has no denominator or common factor, and its
    /// expression.
    pub fn primitive(&self, poly: &Poly<RatFun>) -> (Poly<RatFun>, Expr) {
        let cleared = poly.monic().cleared(0).0.primitive();
        (cleared.to_poly(0), self.collected(&cleared))
    }

    /// One fraction, factored where that is shorter: `x^2 - 1` stays, `x^2 + 2*x + 1` does not.
    pub fn short_factors(&self, value: &RatFun) -> Expr {
        let numerator = self.short_product(value.numerator());
        if value.denominator().is_one() {
            return numerator;
        }
        numerator / self.short_product(value.denominator())
    }

    /// The shorter of [`Ring::short_factors`] and, for a Laurent polynomial, a sum of terms.
    pub fn short_form(&self, value: &RatFun) -> Expr {
        let factored = self.short_factors(value);
        match self.laurent_terms(value) {
            Some(terms) => shorter(terms, factored),
            None => factored,
        }
    }

    /// A Laurent polynomial that has several powers of the variable, as a sum of those.
    fn laurent_terms(&self, value: &RatFun) -> Option<Expr> {
        // Terms fall by their power of the variable, so the ends tell whether there are several.
        let has_several_powers = |poly: &MPoly| {
            let power = |term: &(Monomial, Number)| term.0.exponent(0);
            poly.terms().first().map(power) != poly.terms().last().map(power)
        };
        if has_several_powers(value.denominator()) || !has_several_powers(value.numerator()) {
            return None;
        }

        let shift = i64::from(value.denominator().degree(0));
        let divisor = value.denominator().leading_coefficient(0);
        let term = |(degree, part): (u32, MPoly)| {
            let coefficient = match (part.as_number(), divisor.as_number()) {
                (Some(top), Some(bottom)) => (top / bottom).into(),
                _ => self.short_factors(&RatFun::new(part, divisor.clone())),
            };
            coefficient * pow(self.variable(), i64::from(degree) - shift)
        };
        let parts = value.numerator().sparse_coefficients(0);
        Some(add(parts.into_iter().map(term)))
    }

    /// `value*factor`, where the bases of the powers in `factor` are divided out of `value` and
    /// merge with them: `x^2 + x` times `sqrt(x + 1)` is `x*(x + 1)^(3/2)`.
    pub fn merged_product(&mut self, value: &RatFun, factor: &Expr) -> Expr {
        let size = |value: &RatFun| value.numerator().degree(0) + value.denominator().degree(0);
        let (mut rest, mut merged) = (value.clone(), factor.clone());

        for (base, _) in factor.factors().iter().filter_map(Expr::as_power) {
            let Some(divisor) = self.rational(base).filter(|divisor| divisor.contains(0)) else {
                continue;
            };
            for direction in [1, -1] {
                while size(&rest) >= size(&divisor) {
                    let smaller = &rest / divisor.pow(direction);
                    if size(&smaller) + size(&divisor) != size(&rest) {
                        break;
                    }
                    rest = smaller;
                    merged = merged * pow(base, direction);
                }
            }
        }

        let factored = self.short_factors(&rest);
        match self.laurent_terms(&rest) {
            Some(terms) if terms.leaves() <= factored.leaves() => {
                shorter(factored * &merged, terms * merged)
            }
            _ => factored * merged,
        }
    }

    /// A sum of terms, or collected by the powers of the variable if that is shorter.
    fn collected(&self, poly: &MPoly) -> Expr {
        let flat = self.polynomial(poly);
        let alike = poly
            .terms()
            .chunk_by(|a, b| a.0.exponent(0) == b.0.exponent(0));
        if [1, poly.terms().len()].contains(&alike.count()) {
            return flat;
        }
        let groups = poly.sparse_coefficients(0);
        let terms = groups.iter().map(|(degree, part)| {
            self.short_product(part) * pow(self.variable(), i64::from(*degree))
        });
        shorter(flat, add(terms))
    }

    fn short_product(&self, poly: &MPoly) -> Expr {
        if poly.terms().len() < 2 {
            return self.polynomial(poly);
        }
        // A polynomial of degree one is irreducible, and this case is by far the most common.
        if poly.total_degree() == 1 {
            return Expr::from(poly.content()) * self.polynomial(&poly.primitive());
        }
        let Ok((content, factors)) = budget::attempt(budget::FACTOR_FOR_DISPLAY, || poly.factor())
        else {
            return self.polynomial(poly);
        };

        if let [(only, 1)] = &factors[..] {
            return Expr::from(content) * self.collected(only);
        }

        let mut multiplicities: Vec<u32> = factors.iter().map(|(_, times)| *times).collect();
        multiplicities.sort();
        multiplicities.dedup();

        let mut parts = vec![Expr::from(content)];
        for multiplicity in multiplicities {
            let (monomials, sums): (Vec<_>, Vec<_>) = factors
                .iter()
                .filter(|(_, times)| *times == multiplicity)
                .map(|(factor, _)| factor)
                .partition(|factor| factor.terms().len() == 1);
            let power = |factor: &MPoly| pow(self.collected(factor), i64::from(multiplicity));
            parts.extend(monomials.into_iter().map(power));

            // Factors of one multiplicity may be shorter multiplied together.
            let mut best = mul(sums.iter().copied().map(power));
            if sums.len() > 1 {
                let product = sums
                    .iter()
                    .fold(MPoly::one(), |product, sum| &product * *sum);
                best = shorter(
                    best,
                    pow(self.polynomial(&product), i64::from(multiplicity)),
                );
            }
            parts.push(best);
        }
        mul(parts)
    }
}
