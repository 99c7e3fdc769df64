//! Hermite reduction of a rational function times a factor `H` whose logarithmic derivative `p/q` is rational.
//!
//! That covers rational functions (`H = 1`), powers of polynomials with any exponents, and exponentials of rational
//! functions. The integrand is written `(W/q)*H`, and multiples of `(S*H)' = ((q*S' + p*S)/q)*H` are taken from it until
//! `W` has only simple poles and a short polynomial part. It is the derivative of some `S*H` only if nothing is left.
//! Source: Bostan, Chen, Chyzak, Li and Xin, "Hermite reduction and creative telescoping for hyperexponential
//! functions", ISSAC 2013.

use axiom_algebra::{Ring, is_rational, shorter};
use axiom_core::{Expr, Kind, add, budget, derivative, ln, mul, pow};
use axiom_poly::RatFun;

use crate::fractions::{Polynomial, ring_in};

#[derive(Clone)]
pub(crate) struct Hyperexponential {
    pub ring: Ring,
    pub rational: RatFun,
    /// `H`, which may be constant on each interval without being constant.
    pub factor: Expr,
    p: Polynomial,
    q: Polynomial,
    /// The irreducible factors of `q`, each with the exponent that it has in `H`, if it has one.
    pub branches: Vec<(Polynomial, Option<RatFun>)>,
}

/// The integrand is `(S*H)' + (polynomial + sum of a/v)*H/q`.
pub(crate) struct Reduced {
    /// The terms of `S`.
    pub integrated: Vec<RatFun>,
    pub polynomial: Polynomial,
    /// Each `a` with its `v`, which is monic and irreducible.
    pub poles: Vec<(Polynomial, Polynomial)>,
}

fn logarithmic_derivative(ring: &mut Ring, expr: &Expr) -> Option<RatFun> {
    let x = ring.variable().clone();
    match expr.kind() {
        _ if expr.is_free_of(&x) => Some(RatFun::zero()),
        Kind::Product(factors) => factors.iter().try_fold(RatFun::zero(), |sum, factor| {
            Some(sum + logarithmic_derivative(ring, factor)?)
        }),
        Kind::Power([base, exponent]) if exponent.is_free_of(&x) => {
            Some(logarithmic_derivative(ring, base)? * ring.convert(exponent)?)
        }
        Kind::Power([base, exponent]) if base.is_free_of(&x) => {
            ring.rational(&(derivative(exponent, &x).ok()? * ln(base)))
        }
        _ => ring
            .rational(expr)
            .filter(|value| !value.is_zero())
            .map(|value| value.derivative(0) / value),
    }
}

impl Hyperexponential {
    pub fn of(integrand: &Expr, x: &Expr) -> Option<Self> {
        let (mut rational, mut others) = (Vec::new(), Vec::new());
        for factor in integrand.factors() {
            let (base, exponent) = factor.base_and_exponent();
            match exponent.as_number() {
                _ if is_rational(factor, x) => rational.push(factor.clone()),
                Some(number) if is_rational(base, x) => {
                    rational.push(pow(base, number.floor()));
                    others.push(pow(base, number - number.floor()));
                }
                _ => others.push(factor.clone()),
            }
        }
        let mut ring = ring_in(x);
        let mut factor = mul(others);
        let mut slope = logarithmic_derivative(&mut ring, &factor)?;
        let mut rational = ring.convert(&mul(rational))?;
        let (p, q) = slope.to_fraction(0);
        let mut branches = Vec::new();
        for (v, multiplicity) in q.factor() {
            let residue = (multiplicity == 1)
                .then(|| Some((&p * q.derivative().inverse_modulo(&v)?).rem(&v)))
                .flatten();
            let mut exponent = residue
                .filter(Polynomial::is_constant)
                .map(|residue| residue.coefficient(0));
            // A whole power of v belongs to the rational part.
            if let Some(whole) = exponent
                .as_ref()
                .and_then(|exponent| exponent.as_number()?.floor().to_i64())
                .filter(|&whole| whole != 0)
            {
                let (primitive, written) = ring.primitive(&v);
                let primitive = primitive.to_ratfun(0);
                factor = factor * pow(written, -whole);
                slope = slope - primitive.derivative(0) / &primitive * whole;
                rational = rational * primitive.pow(whole);
                exponent = exponent.map(|exponent| exponent - whole);
            }
            if !exponent.as_ref().is_some_and(RatFun::is_zero) {
                branches.push((v, exponent));
            }
        }
        let (p, q) = slope.to_fraction(0);
        Some(Self {
            ring,
            rational,
            factor,
            p,
            q,
            branches,
        })
    }

    pub fn is_locally_rational(&self) -> bool {
        self.p.is_zero()
    }

    /// Whether `H` is a product of rational powers of polynomials, up to a local constant.
    pub fn is_algebraic(&self) -> bool {
        self.p.degree() < self.q.degree().max(1)
            && (self.p.is_zero() || !self.branches.is_empty())
            && self.branches.iter().all(|(_, exponent)| {
                exponent
                    .as_ref()
                    .is_some_and(|exponent| exponent.as_number().is_some())
            })
    }

    pub fn reduce(&self) -> Option<Reduced> {
        let (mut numerator, mut denominator) =
            (&self.rational * self.q.to_ratfun(0)).to_fraction(0);
        let mut reduced = Reduced {
            integrated: Vec::new(),
            polynomial: Polynomial::zero(),
            poles: Vec::new(),
        };
        for (v, multiplicity) in denominator.factor() {
            denominator = denominator.quo(&v.pow(multiplicity));
            let inverse = denominator.rem(&v).inverse_modulo(&v)?;
            // The coefficients of 1/v, 1/v^2, …
            let mut digits = Vec::new();
            for _ in 0..multiplicity {
                let digit = (numerator.rem(&v) * &inverse).rem(&v);
                numerator = (numerator - &digit * &denominator).quo(&v);
                digits.insert(0, digit);
            }
            self.lower_pole(&v, digits, &mut reduced)?;
        }
        reduced.polynomial = &reduced.polynomial + numerator.quo(&denominator);
        self.lower_degree(&mut reduced);
        Some(reduced)
    }

    fn lower_pole(
        &self,
        v: &Polynomial,
        mut digits: Vec<Polynomial>,
        reduced: &mut Reduced,
    ) -> Option<()> {
        let (cofactor, remainder) = self.q.div_rem(v);
        let is_branch = remainder.is_zero();
        let mut carried = Polynomial::zero();
        while let Some(digit) = digits.pop() {
            let numerator = carried + digit;
            let k = digits.len() as i64 + i64::from(is_branch);
            if k == 0 {
                let (whole, part) = numerator.div_rem(v);
                reduced
                    .poles
                    .extend((!part.is_zero()).then(|| (part, v.clone())));
                carried = whole;
                break;
            }
            let slope = v.derivative().scale(&k.into());
            let weight = if is_branch {
                &self.p - &cofactor * slope
            } else {
                -(&self.q * slope)
            };
            let b = (numerator.rem(v) * weight.rem(v).inverse_modulo(v)?).rem(v);
            let image = if is_branch {
                &self.q * b.derivative()
            } else {
                (&self.q * b.derivative() + &self.p * &b) * v
            } + weight * &b;
            carried = (numerator - image).quo(v);
            reduced
                .integrated
                .extend((!b.is_zero()).then(|| b.to_ratfun(0) / v.to_ratfun(0).pow(k)));
        }
        reduced.polynomial = &reduced.polynomial + carried;
        Some(())
    }

    fn lower_degree(&self, reduced: &mut Reduced) {
        let image = |s: &Polynomial| &self.q * s.derivative() + &self.p * s;
        let rise = if self.p.is_zero() {
            -1
        } else {
            (self.p.degree() as i64).max(self.q.degree() as i64 - 1)
        };
        // Takes from `w` the images that match its terms, and returns what was integrated and what is left.
        let eliminate = |mut w: Polynomial| {
            let mut s = Polynomial::zero();
            for degree in (rise.max(0) as usize..=w.degree()).rev() {
                let monomial = Polynomial::monomial(RatFun::one(), (degree as i64 - rise) as usize);
                let (image, wanted) = (image(&monomial), w.coefficient(degree));
                if !wanted.is_zero() && !image.is_zero() && image.degree() == degree {
                    let scale = wanted / image.leading();
                    (w, s) = (w - image.scale(&scale), s + monomial.scale(&scale));
                }
            }
            (s, w)
        };
        let (mut s, mut left) = eliminate(std::mem::replace(
            &mut reduced.polynomial,
            Polynomial::zero(),
        ));
        // For one power of x the leading terms may cancel, and its image then reaches a lower degree.
        let exceptional = (!self.p.is_zero() && self.p.degree() < self.q.degree())
            .then(|| {
                (-self.p.coefficient(self.q.degree() - 1))
                    .as_number()?
                    .to_i64()
            })
            .flatten();
        if let Some(degree @ 0..=200) = exceptional.filter(|_| !left.is_zero()) {
            let monomial = Polynomial::monomial(RatFun::one(), degree as usize);
            let (lower, rest) = eliminate(image(&monomial));
            if !rest.is_zero() {
                let scale = left.coefficient(rest.degree()) / rest.leading();
                (left, s) = (
                    left - rest.scale(&scale),
                    s + (monomial - lower).scale(&scale),
                );
            }
        }
        reduced
            .integrated
            .extend((!s.is_zero()).then(|| s.to_ratfun(0)));
        reduced.polynomial = left;
    }

    /// `S*H`, as one fraction or as separate ones.
    pub fn integrated_part(&mut self, reduced: &Reduced) -> Expr {
        let apart = add(reduced
            .integrated
            .iter()
            .map(|term| self.ring.merged_product(term, &self.factor))
            .collect::<Vec<_>>());
        if reduced.integrated.len() < 2 {
            return apart;
        }
        let whole = budget::attempt(budget::REDUCTION_FORMULA, || {
            self.ring.merged_product(&reduced.sum(), &self.factor)
        });
        whole.map_or_else(|_| apart.clone(), |whole| shorter(apart.clone(), whole))
    }

    /// What is left to integrate, without the factor `H`: one fraction for the polynomial and one for each pole.
    pub fn remainders(&self, reduced: &Reduced) -> Vec<RatFun> {
        let poles = reduced
            .poles
            .iter()
            .map(|(a, v)| a.to_ratfun(0) / v.to_ratfun(0));
        let parts =
            poles.chain((!reduced.polynomial.is_zero()).then(|| reduced.polynomial.to_ratfun(0)));
        parts.map(|part| part / self.q.to_ratfun(0)).collect()
    }
}

impl Reduced {
    pub fn sum(&self) -> RatFun {
        self.integrated
            .iter()
            .fold(RatFun::zero(), |sum, term| sum + term)
    }

    pub fn is_complete(&self) -> bool {
        self.polynomial.is_zero() && self.poles.is_empty()
    }
}
