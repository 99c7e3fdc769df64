//! Expressions as rational functions of the variable of integration.
//!
//! Every part that is not rational becomes a generator of its own, and no relation between generators is used. An
//! identity found this way stays true when they take their values, unless a denominator then vanishes.

use axiom_core::{Expr, Kind, Number, add, budget, mul, pow};
use axiom_poly::{MPoly, Poly, RatFun};

/// A polynomial in the variable, over the constants.
pub(crate) type Polynomial = Poly<RatFun>;

const MAX_EXPONENT: i64 = 2000;

#[derive(Clone)]
pub(crate) struct Fractions {
    /// The variable of integration is the first.
    pub generators: Vec<Expr>,
}

pub(crate) fn is_rational(expr: &Expr, x: &Expr) -> bool {
    match expr.kind() {
        _ if expr == x || expr.is_free_of(x) => true,
        Kind::Sum(parts) | Kind::Product(parts) => parts.iter().all(|part| is_rational(part, x)),
        Kind::Power([base, exponent]) => exponent.as_i64().is_some() && is_rational(base, x),
        _ => false,
    }
}

pub(crate) fn is_polynomial(expr: &Expr, x: &Expr) -> bool {
    is_rational(expr, x)
        && !expr.any(&|node| {
            node.as_power()
                .is_some_and(|(base, exponent)| exponent.is_negative() && base.contains(x))
        })
}

/// The product of the factors that are rational in `x`, and that of the others.
pub(crate) fn split_rational(expr: &Expr, x: &Expr) -> (Expr, Expr) {
    let (rational, others): (Vec<_>, Vec<_>) = expr
        .factors()
        .iter()
        .cloned()
        .partition(|factor| is_rational(factor, x));
    (mul(rational), mul(others))
}

pub(crate) fn shortest(forms: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    forms
        .into_iter()
        .filter(|form| !form.is_undefined())
        .min_by_key(Expr::leaves)
}

pub(crate) fn shorter(first: Expr, second: Expr) -> Expr {
    if second.leaves() < first.leaves() && !second.is_undefined() {
        second
    } else {
        first
    }
}

impl Fractions {
    pub fn new(x: &Expr) -> Self {
        Self {
            generators: vec![x.clone()],
        }
    }

    pub fn x(&self) -> &Expr {
        &self.generators[0]
    }

    /// `None` unless the expression is rational in the variable.
    pub fn rational(&mut self, expr: &Expr) -> Option<RatFun> {
        if is_rational(expr, self.x()) {
            self.any(expr)
        } else {
            None
        }
    }

    pub fn polynomial(&mut self, expr: &Expr) -> Option<Polynomial> {
        self.rational(expr)?.to_poly(0)
    }

    /// `None` only for a division by zero or an enormous power.
    pub fn any(&mut self, expr: &Expr) -> Option<RatFun> {
        budget::charge(1);
        Some(match expr.kind() {
            Kind::Number(number) => number.clone().into(),
            Kind::Sum(terms) => terms
                .iter()
                .try_fold(RatFun::zero(), |sum, term| Some(sum + self.any(term)?))?,
            Kind::Product(factors) => {
                factors.iter().try_fold(RatFun::one(), |product, factor| {
                    Some(product * self.any(factor)?)
                })?
            }
            Kind::Power([base, exponent])
                if let Some((top, bottom)) = exponent.as_number().and_then(Number::small) =>
            {
                let root = if bottom == 1 {
                    self.any(base)?
                } else {
                    self.generator(&pow(base, Expr::ratio(1, bottom)))
                };
                (top.abs() <= MAX_EXPONENT && !(top < 0 && root.is_zero()))
                    .then(|| root.pow(top))?
            }
            Kind::Undefined(_) => return None,
            _ => self.generator(expr),
        })
    }

    pub fn index_of(&mut self, generator: &Expr) -> usize {
        self.generators
            .iter()
            .position(|known| known == generator)
            .unwrap_or_else(|| {
                self.generators.push(generator.clone());
                self.generators.len() - 1
            })
    }

    fn generator(&mut self, generator: &Expr) -> RatFun {
        RatFun::variable(self.index_of(generator))
    }

    pub fn sum_of_terms(&self, polynomial: &MPoly) -> Expr {
        add(polynomial.terms().iter().map(|(monomial, coefficient)| {
            mul(monomial
                .powers()
                .map(|(index, degree)| pow(&self.generators[index], i64::from(degree)))
                .chain([coefficient.into()]))
        }))
    }

    /// As a sum of terms, or gathered by the powers of the variable if that is shorter.
    fn gathered(&self, polynomial: &MPoly) -> Expr {
        let flat = self.sum_of_terms(polynomial);
        let groups = polynomial.sparse_coefficients(0);
        if groups.len() == polynomial.terms().len() || groups.len() == 1 {
            return flat;
        }
        shorter(
            flat,
            add(groups.iter().map(|(degree, part)| {
                self.product_of_factors(part) * pow(self.x(), i64::from(*degree))
            })),
        )
    }

    fn product_of_factors(&self, polynomial: &MPoly) -> Expr {
        if polynomial.terms().len() < 2 {
            return self.sum_of_terms(polynomial);
        }
        // A polynomial of degree one is irreducible, and this case is by far the most common.
        if polynomial.total_degree() == 1 {
            return Expr::from(polynomial.content()) * self.sum_of_terms(&polynomial.primitive());
        }
        let Ok((content, factors)) =
            budget::attempt(budget::FACTOR_FOR_DISPLAY, || polynomial.factor())
        else {
            return self.sum_of_terms(polynomial);
        };
        // Factors of one multiplicity may be shorter multiplied together: x^2 - 1, not (x - 1)*(x + 1).
        let mut parts = vec![Expr::from(content)];
        let mut multiplicities: Vec<u32> = factors
            .iter()
            .map(|(_, multiplicity)| *multiplicity)
            .collect();
        multiplicities.sort();
        multiplicities.dedup();
        for multiplicity in multiplicities {
            let (single, sums): (Vec<_>, Vec<_>) = factors
                .iter()
                .filter(|(_, other)| *other == multiplicity)
                .map(|(factor, _)| factor)
                .partition(|factor| factor.terms().len() == 1);
            let power = |factor: &MPoly| pow(self.gathered(factor), i64::from(multiplicity));
            let apart = mul(sums.iter().copied().map(power));
            parts.extend(single.into_iter().map(power));
            parts.push(if sums.len() < 2 {
                apart
            } else {
                shorter(
                    apart,
                    pow(
                        self.sum_of_terms(
                            &sums
                                .iter()
                                .fold(MPoly::one(), |product, factor| &product * *factor),
                        ),
                        i64::from(multiplicity),
                    ),
                )
            });
        }
        mul(parts)
    }

    pub fn plain(&self, fraction: &RatFun) -> Expr {
        self.sum_of_terms(fraction.numerator()) / self.sum_of_terms(fraction.denominator())
    }

    /// One fraction, with factored parts.
    pub fn factored(&self, fraction: &RatFun) -> Expr {
        self.product_of_factors(fraction.numerator())
            / self.product_of_factors(fraction.denominator())
    }

    /// The shorter of one factored fraction and, for a polynomial in the variable and its reciprocal, a sum of terms.
    pub fn short(&self, fraction: &RatFun) -> Expr {
        let denominator = fraction.denominator().sparse_coefficients(0);
        let (Some((&shift, divisor)), 1) = (denominator.first_key_value(), denominator.len())
        else {
            return self.factored(fraction);
        };
        if !fraction.contains(0) {
            return self.factored(fraction);
        }
        let term = |(degree, part): (u32, MPoly)| {
            self.factored(&RatFun::new(part, divisor.clone()))
                * pow(self.x(), i64::from(degree) - i64::from(shift))
        };
        shorter(
            add(fraction
                .numerator()
                .sparse_coefficients(0)
                .into_iter()
                .map(term)),
            self.factored(fraction),
        )
    }

    pub fn expr(&self, polynomial: &Polynomial) -> Expr {
        self.plain(&polynomial.to_ratfun(0))
    }

    /// A constant multiple of the polynomial that has no denominator or common factor.
    pub fn primitive(&self, polynomial: &Polynomial) -> (Polynomial, Expr) {
        let cleared = polynomial.monic().cleared(0).0.primitive();
        (cleared.to_poly(0), self.gathered(&cleared))
    }

    /// `fraction*factor`, with the bases of the powers in `factor` divided out of the fraction so that they merge.
    pub fn attached(&mut self, fraction: &RatFun, factor: &Expr) -> Expr {
        let (mut fraction, mut factor_with_bases) = (fraction.clone(), factor.clone());
        for (base, _) in factor.factors().iter().filter_map(Expr::as_power) {
            let Some(value) = self.rational(base).filter(|value| value.contains(0)) else {
                continue;
            };
            let size = |fraction: &RatFun| {
                fraction.numerator().degree(0) + fraction.denominator().degree(0)
            };
            for direction in [1, -1] {
                while let Some(smaller) = Some(&fraction / value.pow(direction))
                    .filter(|smaller| size(smaller) + size(&value) == size(&fraction))
                {
                    fraction = smaller;
                    factor_with_bases = factor_with_bases * pow(base, direction);
                }
            }
        }
        shorter(
            self.factored(&fraction) * &factor_with_bases,
            self.short(&fraction) * factor_with_bases,
        )
    }
}

/// A short form of any expression, by rational arithmetic on its parts.
pub(crate) fn shortened(expr: &Expr, x: &Expr) -> Expr {
    let once = |expr: &Expr| {
        let mut fractions = Fractions::new(x);
        fractions
            .any(expr)
            .map_or_else(|| expr.clone(), |fraction| fractions.short(&fraction))
    };
    if expr.leaves() <= 2 {
        return expr.clone();
    }
    let combined = once(expr);
    let has_radicals = expr.any(&|node| {
        node.is(axiom_core::Constant::I)
            || node.as_power().is_some_and(|(_, exponent)| {
                !exponent.is_integer() && exponent.as_number().is_some()
            })
    });
    // Powers of a radical reduce on the way back to an expression, which may let more cancel.
    let best = shorter(expr.clone(), combined.clone());
    if has_radicals {
        shorter(best, once(&multiplied_out(&combined)))
    } else {
        best
    }
}

/// One fraction with its numerator and denominator multiplied out, so that radicals and `i` reduce.
pub(crate) fn multiplied_out(expr: &Expr) -> Expr {
    let mut fractions = Fractions::new(&Expr::pi());
    fractions
        .any(expr)
        .map_or_else(|| expr.clone(), |fraction| fractions.plain(&fraction))
}

/// Whether the expression cancels by rational arithmetic and the powers of its radicals.
pub(crate) fn cancels(expr: &Expr) -> bool {
    expr.is_zero() || !expr.is_nonzero() && multiplied_out(&multiplied_out(expr)).is_zero()
}
