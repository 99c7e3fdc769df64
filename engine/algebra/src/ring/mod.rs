//! The one conversion between expressions and rational functions.
//!
//! Whatever is not a sum, a product or a whole power becomes a generator, which is a numbered
//! variable of the rational function. Powers are split along their exponents: `exp(2*x + 1) + x`
//! is `t0*t1^2 + t2`, with the generators `e`, `exp(x)` and `x`.
//!
//! Generators count as independent. So a zero result is a proof and any other is not, although
//! [`Ring::reduce`] applies the relations of `i` and radicals.

mod univariate;

pub use univariate::is_rational;

use axiom_core::{Constant, Expr, Func, Kind, Number, add, budget, mul, pow, scaled_product};
use axiom_poly::{MPoly, Monomial, Poly, RatFun};
use rustc_hash::FxHashMap;

/// A larger power of a generator is treated as a generator of its own.
const MAX_EXPONENT: i64 = 1_000_000;

/// With opaque exponents, an expression with a larger power is not converted.
const MAX_EXPANDED_EXPONENT: i64 = 2000;

/// A numbering of generators, which grows as expressions are converted.
#[derive(Clone, Debug, Default)]
pub struct Ring {
    generators: Vec<Expr>,
    indices: FxHashMap<Expr, usize>,
    /// For a base and a shape of exponent, the multiple of that shape that the generator has.
    units: FxHashMap<(Expr, Expr), Number>,
    has_opaque_exponents: bool,
}

/// The variables in the order that a person would rank them: x, y and z first.
pub fn ranked_symbols(exprs: &[Expr]) -> Vec<Expr> {
    let mut symbols: Vec<Expr> = exprs.iter().flat_map(Expr::symbols).collect();
    let is_parameter = |symbol: &Expr| {
        !symbol
            .as_symbol()
            .is_some_and(|s| matches!(&*s.name, "x" | "y" | "z"))
    };
    symbols.sort_by(|a, b| (is_parameter(a), a).cmp(&(is_parameter(b), b)));
    symbols.dedup();
    symbols
}

impl Ring {
    /// A ring with no generators yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A ring whose first generators are these. They are never taken apart.
    pub fn with_generators(generators: impl IntoIterator<Item = Expr>) -> Self {
        let mut ring = Self::new();
        for generator in generators {
            ring.register(&generator);
        }
        ring
    }

    /// Splits only numerical exponents: `exp(2*x + 1)` is then one generator, and comes back as it
    /// was written. Integration needs that, since it matches on the shapes of its results.
    pub fn with_opaque_exponents(self) -> Self {
        Self {
            has_opaque_exponents: true,
            ..self
        }
    }

    /// A ring in which all powers of one base in `exprs` share a generator: `x` is `sqrt(x)^2` if
    /// both appear.
    pub fn fitted(exprs: &[Expr]) -> Self {
        let mut ring = Self::new();
        for expr in exprs.iter() {
            ring.survey(expr);
        }
        for symbol in ranked_symbols(exprs) {
            ring.convert(&symbol);
        }
        ring
    }

    fn survey(&mut self, expr: &Expr) {
        match expr.kind() {
            Kind::Sum(parts) | Kind::Product(parts) => {
                for part in parts {
                    self.survey(part);
                }
            }
            Kind::Power([base, exponent]) => {
                for (multiple, shape) in exponent.terms().iter().map(Expr::split_coefficient) {
                    if shape.is_one() {
                        self.survey(base);
                    }
                    if !shape.is_one() || !multiple.is_integer() {
                        let start = if shape.is_one() {
                            Number::ONE
                        } else {
                            Number::ZERO
                        };
                        let unit = self.units.entry((base.clone(), shape)).or_insert(start);
                        *unit = unit.gcd(&multiple);
                    }
                }
            }
            _ => {}
        }
    }

    /// The number of the generator, which is added if it is new.
    pub fn register(&mut self, generator: &Expr) -> usize {
        *self.indices.entry(generator.clone()).or_insert_with(|| {
            self.generators.push(generator.clone());
            self.generators.len() - 1
        })
    }

    /// The number of a generator, if it is one.
    pub fn index_of(&self, generator: &Expr) -> Option<usize> {
        self.indices.get(generator).copied()
    }

    /// The generators so far, by their numbers.
    pub fn generators(&self) -> &[Expr] {
        &self.generators
    }

    /// The expression as a rational function of the generators, which grow as needed. `None` if it
    /// is undefined or infinite, or divides by something that is identically zero.
    pub fn convert(&mut self, expr: &Expr) -> Option<RatFun> {
        budget::charge(1);
        if let Some(index) = self.index_of(expr) {
            return Some(RatFun::variable(index));
        }
        match expr.kind() {
            Kind::Undefined(_) | Kind::Constant(Constant::Infinity) => None,
            Kind::Number(number) => Some(number.clone().into()),
            Kind::Sum(terms) => self.sum(terms),
            Kind::Product(factors) => match self.as_term(expr) {
                Some(term) => Some(RatFun::from_terms(vec![term])),
                None => {
                    let first = self.convert(&factors[0])?;
                    let mut others = factors[1..].iter();
                    others.try_fold(first, |product, next| Some(product * self.convert(next)?))
                }
            },
            Kind::Power([base, exponent]) if self.has_opaque_exponents => {
                match exponent.as_number().and_then(Number::small) {
                    Some((count, degree)) => self.power_of_root(base, count, degree),
                    None => Some(RatFun::variable(self.register(expr))),
                }
            }
            Kind::Power([base, exponent]) => {
                let mut parts = exponent.terms().iter().map(Expr::split_coefficient);
                parts.try_fold(RatFun::one(), |product, (multiple, shape)| {
                    Some(product * self.power(base, multiple, shape)?)
                })
            }

            _ if !self.units.is_empty()
                && self.units.contains_key(&(expr.clone(), Expr::one())) =>
            {
                self.power(expr, Number::ONE, Expr::one())
            }
            _ => Some(RatFun::variable(self.register(expr))),
        }
    }

    /// The monomial and the coefficient, if `expr` is a number times powers of known generators.
    fn as_term(&self, expr: &Expr) -> Option<(Monomial, Number)> {
        if let Some(index) = self.index_of(expr) {
            return Some((Monomial::power(index, 1), Number::ONE));
        }
        let (coefficient, factors) = expr.coefficient_and_factors();
        let mut monomial = Monomial::default();
        for factor in factors {
            let (index, count) = match (self.index_of(factor), factor.as_power()) {
                (Some(index), _) => (index, 1),
                (None, Some((base, exponent))) if self.units.is_empty() => {
                    (self.index_of(base)?, exponent.as_i64()?)
                }
                _ => return None,
            };
            if !(1..=MAX_EXPANDED_EXPONENT).contains(&count) {
                return None;
            }
            monomial = monomial.with(index, monomial.exponent(index) + count as u32);
        }
        Some((monomial, coefficient.clone()))
    }

    /// Plain terms are sorted once. The others are added by halves, so a long sum costs n log n.
    fn sum(&mut self, terms: &[Expr]) -> Option<RatFun> {
        let (mut plain, mut others) = (Vec::with_capacity(terms.len()), Vec::new());
        for term in terms {
            match self.as_term(term) {
                Some(term) => plain.push(term),
                None => others.push(self.convert(term)?),
            }
        }
        others.push(RatFun::from_terms(plain));
        Some(total(&others))
    }

    /// `base^(count/degree)`.
    fn power_of_root(&mut self, base: &Expr, count: i64, degree: i64) -> Option<RatFun> {
        let root = if degree == 1 {
            self.convert(base)?
        } else {
            RatFun::variable(self.register(&pow(base, Expr::ratio(1, degree))))
        };
        if count.abs() > MAX_EXPANDED_EXPONENT || count < 0 && root.is_zero() {
            return None;
        }
        Some(root.pow(count))
    }

    /// `base^(multiple*shape)`.
    fn power(&mut self, base: &Expr, multiple: Number, shape: Expr) -> Option<RatFun> {
        let small = |count: Number| count.to_i64().filter(|count| count.abs() <= MAX_EXPONENT);
        let is_compound = matches!(
            base.kind(),
            Kind::Number(_) | Kind::Sum(_) | Kind::Product(_) | Kind::Power(_)
        );
        let key = (base.clone(), shape);
        let unit = self
            .units
            .get(&key)
            .filter(|unit| (&multiple / *unit).is_integer())
            .cloned();
        if key.1.is_one()
            && (is_compound || unit.is_none())
            && let Some(count) = small(multiple.clone())
        {
            let value = self.convert(base)?;
            return (count > 0 || !value.is_zero()).then(|| value.pow(count));
        }

        let unit = unit.unwrap_or_else(|| Number::from(multiple.denominator()).recip());
        let (unit, count) = match small(&multiple / &unit) {
            Some(count) => (unit, count),
            None => (multiple.abs(), multiple.sign() as i64),
        };
        let generator = pow(base, Expr::from(unit) * key.1);
        let value = match generator.as_power() {
            Some((same, _)) if same == base => RatFun::variable(self.register(&generator)),
            // Beside x^(1/10^30), x is too high a power of that, and stands for itself.
            _ if generator == *base && !is_compound => RatFun::variable(self.register(base)),
            // The constructor has rewritten the power, as in exp(i*pi/2).
            _ => self.convert(&generator)?,
        };
        (count > 0 || !value.is_zero()).then(|| value.pow(count))
    }

    /// The expression of a polynomial in the generators, multiplied out.
    pub fn polynomial(&self, poly: &MPoly) -> Expr {
        self.scaled_polynomial(poly, &Number::ONE)
    }

    fn scaled_polynomial(&self, poly: &MPoly, scale: &Number) -> Expr {
        // Shared powers are built once, and compare by address when the terms are sorted.
        let mut known = FxHashMap::default();
        add(poly.terms().iter().map(|(monomial, coefficient)| {
            let powers = monomial.powers().map(|(index, exponent)| {
                let power = || pow(&self.generators[index], i64::from(exponent));
                if poly.terms().len() > 16 {
                    known.entry((index, exponent)).or_insert_with(power).clone()
                } else {
                    power()
                }
            });
            scaled_product(coefficient * scale, powers)
        }))
    }

    /// A polynomial with rational coefficients, or a quotient of two that are multiplied out.
    pub fn expr(&self, value: &RatFun) -> Expr {
        if let Some(denominator) = value.denominator().as_number() {
            return self.scaled_polynomial(value.numerator(), &denominator.recip());
        }
        let (numerator, denominator) = (
            self.polynomial(value.numerator()),
            self.polynomial(value.denominator()),
        );
        if value
            .numerator()
            .terms()
            .iter()
            .all(|(_, coefficient)| coefficient.is_negative())
        {
            return mul([Expr::int(-1), -numerator, pow(denominator, -1)]);
        }
        numerator / denominator
    }

    /// The numerator over the denominator, each multiplied out, also where that is a number.
    pub fn quotient(&self, value: &RatFun) -> Expr {
        self.polynomial(value.numerator()) / self.polynomial(value.denominator())
    }

    /// With the numerator and the denominator in irreducible factors.
    pub fn factored(&self, value: &RatFun) -> Expr {
        let (unit, factors) = self.factor_list(value);
        mul(factors
            .iter()
            .map(|(factor, times)| pow(factor, *times))
            .chain([unit.into()]))
    }

    /// The rational unit and the irreducible factors; those of the denominator have negative
    /// multiplicities.
    pub fn factor_list(&self, value: &RatFun) -> (Number, Vec<(Expr, i64)>) {
        if value.is_zero() {
            return (Number::ZERO, Vec::new());
        }
        let [(top, above), (bottom, below)] =
            [value.numerator(), value.denominator()].map(MPoly::factor);
        let signed = [(above, 1), (below, -1)]
            .into_iter()
            .flat_map(|(factors, sign)| {
                factors
                    .into_iter()
                    .map(move |(factor, times)| (self.polynomial(&factor), sign * i64::from(times)))
            });
        (top / bottom, signed.collect())
    }

    /// A polynomial over this ring's fractions, written in `variable`.
    pub fn poly_expr(&self, poly: &Poly<RatFun>, variable: &Expr) -> Expr {
        add(poly
            .coefficients()
            .iter()
            .zip(0i64..)
            .map(|(coefficient, k)| self.expr(coefficient) * pow(variable, k)))
    }

    /// `(n, r)` where the generator to the power `n` is `r`.
    pub fn relation(&mut self, index: usize) -> Option<(u32, RatFun)> {
        let generator = self.generators[index].clone();
        let (degree, value) = match generator.kind() {
            Kind::Constant(Constant::I) => (2, Expr::int(-1)),
            Kind::Power([base, exponent]) => match exponent.as_number().and_then(Number::small) {
                Some((1, degree)) => (degree, base.clone()),
                _ if *base == -1 && exponent.is_integer() => (2, Expr::one()),
                _ => return None,
            },
            Kind::Call(Func::Surd, parts) => (parts[1].as_i64()?, parts[0].clone()),
            Kind::Call(Func::Abs, parts) if parts[0].is_real() => (2, pow(&parts[0], 2)),
            Kind::Call(Func::Sign, parts) if parts[0].is_real() && parts[0].is_nonzero() => {
                (2, Expr::one())
            }
            _ => return None,
        };
        Some((
            u32::try_from(degree).ok()?,
            self.convert(&value)
                .filter(|value| !value.contains(index))?,
        ))
    }

    /// The generators of `value` that have a relation, the outermost first.
    pub fn algebraic_generators(&mut self, value: &RatFun) -> Vec<usize> {
        let mut found = value.variables();
        found.retain(|&index| self.relation(index).is_some());
        found.sort_by_key(|&index| std::cmp::Reverse(self.generators[index].size()));
        found
    }

    /// Lowers the powers of `i`, radicals and absolute values. `None` if the denominator turns out
    /// to be zero.
    pub fn reduce(&mut self, value: &RatFun) -> Option<RatFun> {
        let mut value = value.clone();
        // Each step brings in only generators that lie inside the one that it lowers.
        loop {
            let degrees = value
                .numerator()
                .degrees()
                .lcm(&value.denominator().degrees());
            let relations = self
                .algebraic_generators(&value)
                .into_iter()
                .filter_map(|at| Some((at, self.relation(at)?)));
            let Some((index, (degree, power))) =
                { relations }.find(|(at, (degree, _))| degrees.exponent(*at) >= *degree)
            else {
                return Some(value);
            };
            value = lowered(&value, index, degree, &power)?;
        }
    }

    /// Reduces, and clears the denominator of those algebraic generators for which `wanted` holds.
    pub fn rationalize(
        &mut self,
        value: &RatFun,
        wanted: impl Fn(&Expr) -> bool,
    ) -> Option<RatFun> {
        let mut value = self.reduce(value)?;
        let mut tried = Vec::new();
        while let Some(index) = self
            .algebraic_generators(&value.denominator().clone().into())
            .into_iter()
            .find(|index| !tried.contains(index) && wanted(&self.generators[*index]))
        {
            tried.push(index);
            let (degree, power) = self.relation(index)?;
            if degree >= 64 {
                continue;
            }
            let modulus = Poly::monomial(RatFun::one(), degree as usize) - Poly::constant(power);
            let Some(inverse) = value.denominator().to_poly(index).inverse_modulo(&modulus) else {
                continue;
            };
            // A conjugate may be zero in disguise, as sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2) is.
            let product = (inverse * value.numerator().to_poly(index))
                .rem(&modulus)
                .to_ratfun(index);
            if let Some(cleared) = self.reduce(&product)
                && crate::zero::is_visibly_nonzero(&self.polynomial(cleared.denominator()))
            {
                value = cleared;
            }
        }
        Some(value)
    }
}

/// The sum of one or more parts, by halves.
fn total(parts: &[RatFun]) -> RatFun {
    match parts {
        [only] => only.clone(),
        [first, second] => first + second,
        _ => total(&parts[..parts.len() / 2]) + total(&parts[parts.len() / 2..]),
    }
}

/// Replaces the power `degree` of a variable by `power`. `None` if the denominator becomes zero.
pub(crate) fn lowered(
    value: &RatFun,
    variable: usize,
    degree: u32,
    power: &RatFun,
) -> Option<RatFun> {
    let most = value
        .numerator()
        .degree(variable)
        .max(value.denominator().degree(variable))
        / degree;
    let cleared = |poly: &MPoly| {
        poly.sparse_coefficients(variable).into_iter().fold(
            MPoly::zero(),
            |total, (exponent, coefficient)| {
                let scale = power.numerator().pow(exponent / degree)
                    * power.denominator().pow(most - exponent / degree);
                total + coefficient * MPoly::variable(variable).pow(exponent % degree) * scale
            },
        )
    };
    let denominator = cleared(value.denominator());
    (!denominator.is_zero()).then(|| RatFun::new(cleared(value.numerator()), denominator))
}
