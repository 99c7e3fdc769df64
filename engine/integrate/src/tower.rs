//! An integrand as a rational function of generators whose derivatives are rational in them too: a
//! differential field.
//!
//! `x*exp(x^2)*ln(x)` is `x*s*t`, with `s' = 2*x*s` and `t' = 1/x`.

use axiom_algebra::Ring;
use axiom_core::{
    Expr, Facts, Func, Kind, Number, add, cos, derivative, distribute, exp, mul, pow, sin,
};
use axiom_poly::{MPoly, RatFun};

use crate::algebraic::radicals;
use crate::substitution::{common_unit, ratio};
use crate::trigonometric::from_sine_and_cosine;

const MAX_GENERATORS: usize = 9;

/// The generators of an integrand, and the integrand in them.
pub(crate) struct Tower {
    /// Its first generators are `x` and a stand-in for each member of `values`; constants follow.
    pub ring: Ring,
    /// What each generator stands for, `x` first and inner ones before outer ones.
    pub values: Vec<Expr>,
    pub derivatives: Vec<RatFun>,
    /// `(index, degree, power)`: this generator to the `degree` is `power`.
    pub relations: Vec<(usize, u32, RatFun)>,
    pub integrand: RatFun,
}

/// Sines and cosines of single angles for all trigonometric functions, and exponentials for
/// hyperbolic ones.
fn standard(f: &Expr, x: &Expr) -> Expr {
    let f = crate::exponential::as_exponentials(f, x, false);
    let f = crate::trigonometric::in_common_angle(&f, x);
    f.rewrite(&mut |node| match node.as_call()? {
        (function, [u]) if function.is_trigonometric() && u.contains(x) => {
            from_sine_and_cosine(function, &sin(u), &cos(u))
        }
        _ => None,
    })
}

impl Tower {
    /// `None` if the generators are too many, or their derivatives keep bringing in new ones.
    pub fn of(f: &Expr, x: &Expr) -> Option<Self> {
        let f = standard(f, x);
        let mut values = generators(std::slice::from_ref(&f), x)?;
        // Derivatives may bring in new parts, such as the radical of an arcsine.
        for _ in 0..4 {
            let mut slopes = values
                .iter()
                .map(|value| Some(standard(&derivative(value, x).ok()?, x)))
                .collect::<Option<Vec<_>>>()?;
            slopes.push(f.clone());
            let closed = generators(&slopes, x).filter(|closed| closed.len() <= MAX_GENERATORS)?;
            if closed == values {
                return Self::build(&f, values, &slopes[..closed.len()]);
            }
            values = closed;
        }
        None
    }

    fn build(f: &Expr, values: Vec<Expr>, slopes: &[Expr]) -> Option<Self> {
        let stand_ins: Vec<Expr> = [values[0].clone()]
            .into_iter()
            .chain(values[1..].iter().map(|_| Expr::dummy("t", Facts::COMPLEX)))
            .collect();
        let mut ring = Ring::with_generators(stand_ins.clone()).with_opaque_exponents();
        let mut convert = |expr: &Expr| {
            ring.convert(&in_stand_ins(expr, &values, &stand_ins))
                .filter(|_| {
                    ring.generators()[values.len()..]
                        .iter()
                        .all(|constant| stand_ins.iter().all(|part| constant.is_free_of(part)))
                })
        };

        let integrand = convert(f)?;
        let derivatives = slopes
            .iter()
            .map(&mut convert)
            .collect::<Option<Vec<_>>>()?;
        let mut relations = Vec::new();
        for (index, value) in values.iter().enumerate() {
            if let Some(angle) = value.argument_of(Func::Cos) {
                relations.push((index, 2, convert(&(1 - pow(sin(angle), 2)))?));
            } else if let Some((base, degree)) = value
                .as_power()
                .and_then(|(base, exponent)| Some((base, exponent.as_number()?.recip().to_i64()?)))
            {
                relations.push((index, degree as u32, convert(base)?));
            }
        }

        Some(Self {
            ring,
            values,
            derivatives,
            relations,
            integrand,
        })
    }

    /// The derivative in `x`, by the chain rule.
    pub fn derivative(&self, fraction: &RatFun) -> RatFun {
        let present = self
            .derivatives
            .iter()
            .enumerate()
            .filter(|(index, _)| fraction.contains(*index));
        present.fold(RatFun::zero(), |sum, (index, slope)| {
            sum + fraction.derivative(index) * slope
        })
    }

    /// Lowers the powers of the algebraic generators in several polynomials, which are all scaled
    /// alike.
    pub fn reduced(&self, mut polynomials: Vec<MPoly>) -> Vec<MPoly> {
        for (index, degree, power) in self.relations.iter().rev() {
            let highest = polynomials
                .iter()
                .map(|polynomial| polynomial.degree(*index) / degree)
                .max()
                .unwrap_or(0);
            let weights: Vec<MPoly> = (0..=highest)
                .map(|count| {
                    power.numerator().pow(count) * power.denominator().pow(highest - count)
                })
                .collect();
            for polynomial in &mut polynomials {
                if polynomial.degree(*index) < *degree && weights[0].is_one() {
                    continue;
                }
                let lowered = polynomial
                    .terms()
                    .iter()
                    .flat_map(|(monomial, coefficient)| {
                        let exponent = monomial.exponent(*index);
                        let rest = monomial.with(*index, exponent % degree);
                        let weight = weights[(exponent / degree) as usize].terms().iter();
                        weight.map(move |(other, scale)| (rest.times(other), coefficient * scale))
                    });
                *polynomial = MPoly::from_terms(lowered);
            }
        }
        polynomials
    }

    /// Puts the generators' values back.
    pub fn expr(&self, fraction: &RatFun) -> Expr {
        let pairs: Vec<_> = self
            .ring
            .generators()
            .iter()
            .cloned()
            .zip(self.values.iter().cloned())
            .skip(1)
            .collect();
        self.ring.short_factors(fraction).subs_all(&pairs)
    }
}

/// The terms of an exponent, each of which has a generator of its own.
fn exponent_terms(exponent: &Expr, x: &Expr) -> Vec<Expr> {
    distribute(exponent)
        .terms()
        .iter()
        .filter(|term| term.contains(x))
        .cloned()
        .collect()
}

/// `x`, and then the functions and radicals in `expressions`, inner ones first.
fn generators(expressions: &[Expr], x: &Expr) -> Option<Vec<Expr>> {
    let expr = &add(expressions
        .iter()
        .map(|part| part * Expr::dummy("weight", Facts::REAL)));
    let mut found = Vec::new();

    let mut units: Vec<Expr> = Vec::new();
    for node in expr.find_all(|node| node.contains(x)) {
        match node.kind() {
            Kind::Power([base, _]) if base.is_free_of(x) => {
                for term in exponent_terms(node.as_exp()?, x) {
                    include_exponent(&mut units, term);
                }
            }
            Kind::Power([base, exponent]) if exponent.as_number().is_none() => {
                let whole = exponent.terms()[0]
                    .as_number()
                    .map_or(Number::ZERO, Number::floor);
                found.push(pow(base, exponent - Expr::from(whole)));
            }
            Kind::Call(Func::Sin | Func::Cos, angle) => {
                found.extend([sin(&angle[0]), cos(&angle[0])])
            }
            Kind::Call(..) => found.push(node.clone()),
            Kind::Unknown(..) => return None,
            _ => {}
        }
    }

    found.extend(units.iter().map(exp));
    found.extend(
        radicals(expr, x)
            .into_iter()
            .map(|(base, degree)| pow(base, Expr::ratio(1, degree))),
    );
    found.sort_by(|a, b| a.size().cmp(&b.size()).then_with(|| a.cmp(b)));
    found.dedup();
    found.insert(0, x.clone());
    Some(found)
}

/// Puts for each of the `values`, and for its powers, the symbol that stands for it.
fn in_stand_ins(expr: &Expr, values: &[Expr], stand_ins: &[Expr]) -> Expr {
    let x = &values[0];
    let known = || values.iter().zip(stand_ins);
    expr.replace(&mut |node| {
        if let Some((_, stand_in)) = known().find(|(value, _)| *value == node) {
            return Some(stand_in.clone());
        }

        let (base, exponent) = node
            .as_power()
            .filter(|(_, exponent)| node.contains(x) && exponent.as_i64().is_none())?;
        let powers = || {
            known().filter_map(|(value, stand_in)| {
                Some((
                    value.as_power().filter(|(known, _)| *known == base)?.1,
                    stand_in,
                ))
            })
        };
        let whole_power = |part: &Expr| {
            powers().find_map(|(unit, stand_in)| {
                Some(pow(
                    stand_in,
                    ratio(part, unit).filter(|count| count.is_integer())?,
                ))
            })
        };
        if base.is_free_of(x) {
            let factors = exponent_terms(exponent, x)
                .iter()
                .map(whole_power)
                .collect::<Option<Vec<_>>>()?;
            return Some(mul(factors) * exp(distribute(exponent).split_terms(x).0));
        }

        whole_power(exponent).or_else(|| {
            powers().find_map(|(unit, stand_in)| {
                Some(
                    stand_in
                        * pow(
                            in_stand_ins(base, values, stand_ins),
                            (exponent - unit).as_i64()?,
                        ),
                )
            })
        })
    })
}

/// Changes or extends `units`, so that `term` is a whole multiple of one of them.
fn include_exponent(units: &mut Vec<Expr>, term: Expr) {
    for unit in units.iter_mut() {
        if let Some(common) = common_unit(unit, &term) {
            *unit = common;
            return;
        }
    }
    units.push(if term.looks_negative() { -term } else { term });
}
