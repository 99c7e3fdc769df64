//! Integrals of a rational function times `dt/y`, where `y^2` is a cubic or a quartic.
//!
//! Hermite reduction takes out the algebraic part. Changes of variable then bring the curve to four
//! known branch points, which [`legendre`](super::legendre) puts at 0, 1, `1/m` and infinity:
//!
//! - An even quartic is a cubic in `z = t^2`. The odd part of the integrand is elementary.
//! - A product of two quadratics becomes even under the Möbius map that sends the two zeros of
//!   their Jacobian to 0 and infinity. Those are real if either quadratic has complex roots.
//!
//! `dt/y` is the curve's only differential with no pole, so every change keeps it up to a constant,
//! and only the rational function has to be carried along.
//! Source: Whittaker and Watson, "A Course of Modern Analysis", 22.7.

use axiom_algebra::sign;
use axiom_core::{Expr, Facts, Number};
use axiom_poly::RatFun;

use super::frame::{Frame, as_whole, factors, power};
use super::{Flaw, Found, legendre};
use crate::fractions::Polynomial;
use crate::reduction::Hyperexponential;

/// How many changes of variable may follow each other.
const MAX_CHANGES: usize = 4;

/// The curve in some variable `v`, which is generator 0 of the polynomials.
#[derive(Clone)]
pub(super) struct Curve {
    /// `v`, as a function of the frame's variable.
    pub variable: RatFun,
    /// Monic and irreducible. Their product is `y^2`.
    pub factors: Vec<Polynomial>,
}

/// An antiderivative: `algebraic*unit/(dt/dx)` and the other terms, in stand-ins.
pub(super) struct Integral {
    pub algebraic: RatFun,
    pub rest: Found,
}

pub(super) fn integrate(frame: &mut Frame) -> Option<Found> {
    if !matches!(frame.radicand_degree(), Some(3 | 4)) {
        return None;
    }
    frame.lower_branches(|exponent| as_whole(&(exponent + RatFun::from(Number::HALF))));
    let curve = Curve {
        variable: RatFun::variable(0),
        factors: frame
            .branches
            .iter()
            .map(|(factor, _)| factor.clone())
            .collect(),
    };

    let Integral { algebraic, rest } = on_curve(frame, &curve, &frame.rational.clone(), 0)?;
    let algebraic = frame.times_unit(&algebraic) / &frame.slope;
    Some(Found {
        value: algebraic + rest.value,
        flaw: rest.flaw,
    })
}

impl Integral {
    pub fn zero() -> Self {
        Self {
            algebraic: RatFun::zero(),
            rest: Found::flawless(Expr::zero()),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            algebraic: self.algebraic + other.algebraic,
            rest: [self.rest, other.rest].into_iter().sum(),
        }
    }

    pub fn of_algebraic(algebraic: RatFun) -> Self {
        Self {
            algebraic,
            ..Self::zero()
        }
    }
}

impl Curve {
    pub fn radicand(&self) -> Polynomial {
        self.factors
            .iter()
            .fold(Polynomial::one(), |product, factor| product * factor)
    }

    /// Splits `rational*dv/y` into the derivative of an algebraic function, which is given in the
    /// frame's variable, and a rational function with only simple poles and a low degree.
    pub fn reduce(&self, frame: &mut Frame, rational: &RatFun) -> Option<(RatFun, RatFun)> {
        let radicand = self.radicand().to_ratfun(0);
        let form = Hyperexponential::times_root(&frame.ring, rational / &radicand, &radicand);
        let reduced = form.reduce()?;

        let poles = reduced
            .poles
            .iter()
            .map(|(above, below)| above.to_ratfun(0) / below.to_ratfun(0));
        let remainder = poles.fold(reduced.polynomial.to_ratfun(0), |sum, pole| sum + pole);
        let algebraic = (reduced.sum() * radicand).substitute(0, &self.variable)?;
        Some((
            algebraic / self.variable.derivative(0),
            frame.reduced(&remainder),
        ))
    }
}

fn on_curve(frame: &mut Frame, curve: &Curve, rational: &RatFun, depth: usize) -> Option<Integral> {
    if depth > MAX_CHANGES {
        return None;
    }
    let (algebraic, remainder) = curve.reduce(frame, rational)?;
    let algebraic = Integral::of_algebraic(algebraic);
    if remainder.is_zero() {
        return Some(algebraic);
    }
    if let Some(in_squares) = deflated(&curve.radicand()) {
        let factors = in_squares
            .factor()
            .into_iter()
            .map(|(factor, _)| factor)
            .collect();
        return Some(algebraic.plus(by_squares(frame, curve, factors, &remainder, depth)?));
    }

    // What the discriminants show of whether the roots are real.
    let discriminant = |factor: &Polynomial| match factor.coefficients() {
        [c, b, _] => sign(&frame.ring.expr(&(b.pow(2) - c * 4))).map(|sign| sign.is_gt()),
        _ => Some(true),
    };
    let are_real: Vec<_> = curve.factors.iter().map(discriminant).collect();
    let mut ways = Vec::new();
    if !are_real.contains(&Some(false)) {
        ways.extend(legendre::integrate(frame, curve, &remainder));
    }
    let is_settled = ways.iter().any(|way| way.rest.flaw == Flaw::None);
    if are_real.iter().any(|real| *real != Some(true)) && !is_settled {
        ways.extend(by_making_even(frame, curve, &remainder, depth));
    }
    Some(algebraic.plus(ways.into_iter().min_by_key(|way| way.rest.rank())?))
}

/// The polynomial in `z = v^2`, if it has no odd power.
fn deflated(polynomial: &Polynomial) -> Option<Polynomial> {
    let coefficients = polynomial.coefficients();
    let is_even = coefficients.iter().skip(1).step_by(2).all(RatFun::is_zero);
    is_even.then(|| Polynomial::new(coefficients.iter().step_by(2).cloned().collect()))
}

fn even_function_of_square(even: &RatFun) -> Option<RatFun> {
    let (above, below) = even.to_fraction(0);
    Some(deflated(&above)?.to_ratfun(0) / deflated(&below)?.to_ratfun(0))
}

/// For a curve whose radicand has these `factors` in `z = v^2`.
fn by_squares(
    frame: &mut Frame,
    curve: &Curve,
    factors: Vec<Polynomial>,
    rational: &RatFun,
    depth: usize,
) -> Option<Integral> {
    let v = RatFun::variable(0);
    let mirrored = rational.substitute(0, &-&v)?;
    let even = even_function_of_square(&((rational + &mirrored) / 2))?;
    let odd = even_function_of_square(&((rational - mirrored) / (v * 2)))?;

    let mut squared = Curve {
        variable: curve.variable.pow(2),
        factors,
    };
    let elementary = on_conic(frame, &squared, &odd, &curve.variable)?;
    squared.factors.push(Polynomial::x());
    Some(elementary.plus(on_curve(frame, &squared, &even, depth + 1)?))
}

/// The integral of `rational(z)*weight*unit`, where `weight*unit` is a multiple of `dz/y` for a
/// quadratic `y^2`.
fn on_conic(
    frame: &mut Frame,
    conic: &Curve,
    rational: &RatFun,
    weight: &RatFun,
) -> Option<Integral> {
    if rational.is_zero() {
        return Some(Integral::zero());
    }
    let (algebraic, remainder) = conic.reduce(frame, rational)?;
    let algebraic = algebraic * weight;
    if remainder.is_zero() {
        return Some(Integral::of_algebraic(algebraic));
    }

    let mut radicand = conic.radicand().to_ratfun(0);
    let in_t = frame.written(&radicand.substitute(0, &conic.variable)?);
    let negated = frame.in_x(&(1 - &in_t));
    let direction = if frame.samples.is_at_most_one(&negated) {
        1
    } else {
        -1
    };
    radicand = radicand * direction;

    let z = Expr::dummy("z", Facts::NONNEGATIVE);
    let half = Expr::from(Number::HALF);
    let in_z = |value: &RatFun| frame.ring.short_factors(value).subs(&frame.change.t, &z);
    let model = super::elementary(&(in_z(&remainder) / axiom_core::sqrt(in_z(&radicand))), &z)?;

    let factor = frame.times_unit(&(weight / conic.variable.derivative(0))) / &frame.slope
        * power(&(in_t * direction), &half);
    let value = model.value.subs(&z, &frame.written(&conic.variable));
    Some(Integral {
        algebraic,
        rest: Found {
            flaw: frame.flaw_of(&factor).max(Flaw::Jumps),
            value: factor * value,
        },
    })
}

/// Writes the radicand as two quadratics, of which one may have a root at infinity, and takes the
/// variable `(v - p)/(v - q)` in which both are even.
fn by_making_even(
    frame: &mut Frame,
    curve: &Curve,
    rational: &RatFun,
    depth: usize,
) -> Option<Integral> {
    let first = curve.factors.iter().find(|factor| factor.degree() == 2)?;
    let second = curve.radicand().quo(first);
    let jacobian = first.derivative() * &second - first * second.derivative();

    let v = RatFun::variable(0);
    let (new, old, clearing) = match &frame.roots(&jacobian.monic())?[..] {
        [p] => (&v - p, &v + p, RatFun::one()),
        [p, q] => (
            (&v - p) / (&v - q),
            (q * &v - p) / (&v - 1),
            (&v - 1).pow(2),
        ),
        _ => return None,
    };

    let mut in_squares = Vec::new();
    for quadratic in [first, &second] {
        let even = (quadratic.to_ratfun(0).substitute(0, &old)? * &clearing).to_poly(0)?;
        let root = frame.reduced(&(even.coefficient(0) / nonzero(even.coefficient(2))?));
        in_squares.push(Polynomial::new(vec![root, RatFun::one()]));
    }
    let moved = Curve {
        variable: new.substitute(0, &curve.variable)?,
        factors: Vec::new(),
    };
    by_squares(
        frame,
        &moved,
        in_squares,
        &rational.substitute(0, &old)?,
        depth + 1,
    )
}

fn nonzero(value: RatFun) -> Option<RatFun> {
    (!value.is_zero()).then_some(value)
}

/// The denominator's factors, if each is simple.
pub(super) fn simple_poles(rational: &RatFun) -> Option<Vec<Polynomial>> {
    let below = factors(&RatFun::from(rational.denominator().clone()));
    below
        .into_iter()
        .map(|(factor, times)| (times == 1).then_some(factor))
        .collect()
}
