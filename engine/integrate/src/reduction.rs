//! Hermite reduction of a rational function times a factor `H` whose logarithmic derivative `p/q`
//! is rational.
//!
//! That covers rational functions (`H = 1`), powers of polynomials with any exponents, and
//! exponentials of rational functions. The integrand is written `(W/q)*H`, and multiples of
//! `(S*H)' = ((q*S' + p*S)/q)*H` are taken from it until `W` has only simple poles and a short
//! polynomial part. It is the derivative of some `S*H` only if nothing is left.
//!
//! For `x^2*exp(x^2)`, `p = 2*x` and `q = 1`. Taking `S = x/2` removes `x^2 + 1/2` from `W = x^2`,
//! and what is left is the integral of `-exp(x^2)/2`, which the table has.
//!
//! Source: Bostan, Chen, Chyzak, Li and Xin, "Hermite reduction and creative telescoping for
//! hyperexponential functions", ISSAC 2013.

use axiom_algebra::{Ring, is_rational, shorter};
use axiom_core::{Expr, Kind, add, budget, derivative, ln, mul, pow};
use axiom_poly::RatFun;

use crate::fractions::{Polynomial, ring_in};

/// An integrand as `rational*H`, with `H'/H = p/q`.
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

/// The rational factors with the whole powers of the radicands, and the rest.
fn rational_part(integrand: &Expr, x: &Expr) -> (Expr, Expr) {
    let (mut rational, mut others) = (Vec::new(), Vec::new());
    for factor in integrand.factors() {
        let (base, exponent) = factor.base_and_exponent();
        if is_rational(factor, x) {
            rational.push(factor.clone());
        } else if let Some(number) = exponent.as_number()
            && is_rational(base, x)
        {
            rational.push(pow(base, number.floor()));
            others.push(pow(base, number - number.floor()));
        } else {
            others.push(factor.clone());
        }
    }
    (mul(rational), mul(others))
}

/// The residue of `p/q` at the roots of a simple factor `v`, if it is the same at all of them.
fn constant_residue(p: &Polynomial, q: &Polynomial, v: &Polynomial) -> Option<RatFun> {
    let residue = (p * q.derivative().inverse_modulo(v)?).rem(v);
    residue.is_constant().then(|| residue.coefficient(0))
}

impl Hyperexponential {
    /// `None` unless the logarithmic derivative of the integrand is rational.
    pub fn of(integrand: &Expr, x: &Expr) -> Option<Self> {
        let has_varying_call = |node: &Expr| node.as_call().is_some() && node.contains(x);
        if integrand
            .factors()
            .iter()
            .any(|factor| has_varying_call(factor.base_and_exponent().0))
        {
            return None;
        }
        let (rational, mut factor) = rational_part(integrand, x);
        let mut ring = ring_in(x);
        let mut slope = logarithmic_derivative(&mut ring, &factor)?;
        let mut rational = ring.convert(&rational)?;

        let (p, q) = slope.to_fraction(0);
        let mut branches = Vec::new();
        for (v, multiplicity) in q.factor() {
            let mut exponent = if multiplicity == 1 {
                constant_residue(&p, &q, &v)
            } else {
                None
            };
            // A whole power of v belongs to the rational part.
            if let Some(number) = exponent.as_ref().and_then(RatFun::as_number)
                && let Some(whole) = number.floor().to_i64()
                && whole != 0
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

    /// `rational` times the formal square root of a square-free polynomial. It can be reduced, but
    /// not written out.
    pub fn times_root(ring: &Ring, rational: RatFun, radicand: &RatFun) -> Self {
        let (p, q) = (radicand.derivative(0) / radicand / 2).to_fraction(0);
        Self {
            ring: ring.clone(),
            rational,
            factor: Expr::one(),
            p,
            q,
            branches: Vec::new(),
        }
    }

    /// Whether `H` is constant on each interval, as `sqrt(x^2)/x` is.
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

    /// Whether `H` is a product of constant powers of polynomials, with no exponential part.
    pub fn is_product_of_powers(&self) -> bool {
        self.p.degree() < self.q.degree()
            && self.branches.iter().all(|(_, exponent)| exponent.is_some())
    }

    /// `None` only if a constant is zero in disguise.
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

    /// Removes the repeated poles at `v`, whose numerators over `v`, `v^2`, … are `digits`.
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
                if !part.is_zero() {
                    reduced.poles.push((part, v.clone()));
                }
                carried = whole;
                break;
            }

            // The numerator b is chosen so that the derivative of b*H/v^k has this same pole.
            let slope = v.derivative().scale(&k.into());
            let weight = if is_branch {
                &self.p - &cofactor * slope
            } else {
                -(&self.q * slope)
            };
            let b = (numerator.rem(v) * weight.rem(v).inverse_modulo(v)?).rem(v);
            let regular = if is_branch {
                &self.q * b.derivative()
            } else {
                (&self.q * b.derivative() + &self.p * &b) * v
            };
            carried = (numerator - (regular + weight * &b)).quo(v);
            if !b.is_zero() {
                reduced
                    .integrated
                    .push(b.to_ratfun(0) / v.to_ratfun(0).pow(k));
            }
        }
        reduced.polynomial = &reduced.polynomial + carried;
        Some(())
    }

    /// Removes as many terms of the polynomial part as derivatives of `x^k*H` can.
    fn lower_degree(&self, reduced: &mut Reduced) {
        let image = |s: &Polynomial| &self.q * s.derivative() + &self.p * s;
        let rise = if self.p.is_zero() {
            -1
        } else {
            (self.p.degree() as i64).max(self.q.degree() as i64 - 1)
        };

        // Takes from `w` the images that match its terms, and returns what was integrated and what
        // is left.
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

        // For one power of x the leading terms may cancel, and its image then reaches a lower
        // degree.
        if !left.is_zero()
            && !self.p.is_zero()
            && self.p.degree() < self.q.degree()
            && let Some(exceptional) = (-self.p.coefficient(self.q.degree() - 1)).as_number()
            && let Some(degree @ 0..=200) = exceptional.to_i64()
        {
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

        if !s.is_zero() {
            reduced.integrated.push(s.to_ratfun(0));
        }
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
        match whole {
            Ok(whole) => shorter(apart, whole),
            Err(_) => apart,
        }
    }

    /// What is left to integrate, without the factor `H`: one fraction for the polynomial and one
    /// for each pole.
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
    /// `S`, as one fraction.
    pub fn sum(&self) -> RatFun {
        self.integrated
            .iter()
            .fold(RatFun::zero(), |sum, term| sum + term)
    }

    /// Whether nothing is left to integrate.
    pub fn is_complete(&self) -> bool {
        self.polynomial.is_zero() && self.poles.is_empty()
    }
}
