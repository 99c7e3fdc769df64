//! Powers and exponentials, with principal values.

use axiom_core::{Error, Func, Number, budget};
use rug::Float;
use rug::ops::Pow;

use super::product::{grouped_radicals, with_coefficient};
use super::scalar::Scalar;
use super::{Constant, Head, Term, abs, add, mul, scaled};

/// `base**exponent`.
pub fn pow(base: impl Into<Term>, exponent: impl Into<Term>) -> Term {
    let (base, exponent) = (base.into(), exponent.into());
    evaluated(&base, &exponent).unwrap_or_else(|| Term::raw(Head::Pow, vec![base, exponent]))
}

/// The principal square root.
pub fn sqrt(base: impl Into<Term>) -> Term {
    pow(base, Number::HALF)
}

/// The exponential function.
pub fn exp(exponent: impl Into<Term>) -> Term {
    pow(Constant::E, exponent)
}

fn evaluated(base: &Term, exponent: &Term) -> Option<Term> {
    if *exponent == 0 {
        return Some(Term::one());
    }
    if *exponent == 1 {
        return Some(base.clone());
    }
    if base.is_unbounded() || exponent.is_unbounded() {
        return with_unbounded(base, exponent);
    }
    if *base == 1 {
        return Some(Term::one());
    }

    match base.view() {
        (Head::Rational(_) | Head::Float(..), _) => of_number(base, exponent),
        (Head::Constant(Constant::E), _) => exponential(exponent),
        (Head::Constant(Constant::I), _) => exponent
            .as_integer()
            .map(|whole| pow(-1, Term::from(whole) / 2)),
        (Head::Pow, [inner, first]) => of_power(inner, first, exponent),
        (Head::Mul, factors) => of_product(factors, exponent),
        (Head::Add, _) => of_gaussian(base, exponent.as_rational()?),
        (Head::Call(Func::Abs), [inner]) if exponent.parity() == Some(true) && inner.is_real() => {
            Some(pow(inner, exponent))
        }
        (Head::Order, [size, x, point]) if exponent.as_rational()?.is_positive() => {
            Some(Term::raw(
                Head::Order,
                vec![pow(size, exponent), x.clone(), point.clone()],
            ))
        }
        _ => None,
    }
}

fn of_number(base: &Term, exponent: &Term) -> Option<Term> {
    if base.is_zero() {
        if exponent.is_negative() {
            return Some(Constant::ComplexInfinity.into());
        }
        return exponent.is_positive().then(Term::zero);
    }
    match (Scalar::of(base)?, Scalar::of(exponent)) {
        (Scalar::Exact(base), Some(Scalar::Exact(power))) => {
            let (coefficient, roots) = grouped_radicals(&axiom_core::pow(base, power));
            Some(with_coefficient(Scalar::Exact(coefficient), roots))
        }
        (base, Some(power)) => Some(float_power(&base, &power, exponent)),
        _ if base.is_negative_number() => {
            let is_even = exponent.parity()?;
            Some(pow(-base, exponent) * if is_even { 1 } else { -1 })
        }
        _ => None,
    }
}

/// A power of a float that is not zero. SymPy's floats neither overflow nor underflow.
fn within_range(power: Float) -> Term {
    if !power.is_normal() {
        budget::stop(Error::limit("a float is too large or too small to hold"));
    }
    power.into()
}

fn float_power(base: &Scalar, power: &Scalar, exponent: &Term) -> Term {
    let bits = base.bits().max(power.bits());
    let value = base.rounded(bits).pow(power.rounded(2 * bits));
    if !value.is_nan() {
        return within_range(value);
    }
    let size = within_range(base.rounded(bits).abs().pow(power.rounded(2 * bits)));
    let turn = exponent
        .scalar_value()
        .map_or_else(|| exponent.clone(), Term::from);
    match power {
        Scalar::Exact(_) => size * pow(-1, turn),
        Scalar::Float(_) => size * exp(Term::pi() * Term::i() * turn).evalf(bits),
    }
}

/// Takes out the terms of the exponent whose exponentials are simpler.
fn exponential(exponent: &Term) -> Option<Term> {
    let (mut outside, mut inside) = (Vec::new(), Vec::new());
    for term in exponent.terms() {
        match exponential_of_term(term) {
            Some(factor) => outside.push(factor),
            None => inside.push(term.clone()),
        }
    }
    (!outside.is_empty()).then(|| mul(outside) * exp(add(inside)))
}

fn exponential_of_term(term: &Term) -> Option<Term> {
    if let Some(value) = term.as_float() {
        return Some(within_range(value.clone().exp()));
    }
    let is_logarithm = |factor: &&Term| factor.argument_of(Func::Ln).is_some();
    let (logarithms, others): (Vec<_>, Vec<_>) = term.factors().iter().partition(is_logarithm);
    if let [logarithm] = logarithms[..]
        && others
            .iter()
            .all(|factor| factor.is_constant() && factor.is_real())
    {
        return Some(pow(&logarithm.args()[0], mul(others.into_iter().cloned())));
    }

    let half_turn = [Term::pi(), Term::i()];
    if !half_turn
        .iter()
        .all(|factor| term.factors().contains(factor))
    {
        return None;
    }
    let turns = term / mul(half_turn.clone());
    match turns.as_rational() {
        Some(turns) if (turns * 2).is_integer() => Some(pow(-1, turns)),
        Some(turns) if turns.abs() > 1 => {
            Some(exp(mul(half_turn) * ((turns + 1).modulo(&2.into()) - 1)))
        }
        _ => turns
            .parity()
            .map(|is_even| Term::int(if is_even { 1 } else { -1 })),
    }
}

/// `(u**a)**b` is `u**(a*b)` when `b` is whole, or when `a*log(u)` stays on the principal branch.
fn of_power(inner: &Term, first: &Term, second: &Term) -> Option<Term> {
    let contracts = first.scalar_value().is_some_and(|a| a.abs() < 1);
    if second.is_integer() || contracts || inner.is_nonnegative() && first.is_real() {
        return Some(pow(inner, first * second));
    }
    (first.parity() == Some(true) && inner.is_real()).then(|| pow(abs(inner), first * second))
}

/// A whole exponent spreads over all factors, and another number over those of known sign.
fn of_product(factors: &[Term], exponent: &Term) -> Option<Term> {
    if exponent.as_rational().is_some_and(Number::is_integer) {
        return Some(mul(factors.iter().map(|factor| pow(factor, exponent))));
    }
    // The size of a negative factor is itself a product with -1, which must stay whole.
    if !exponent.is_scalar() || matches!(factors, [sign, only] if *sign == -1 && only.is_negative())
    {
        return None;
    }
    if let [size, unit] = factors
        && unit.is(Constant::I)
        && *exponent == Term::ratio(1, 2)
        && let part = sqrt(abs(size) / 2)
        && part.as_rational().is_some()
    {
        return Some(&part * unit * if size.is_negative_number() { -1 } else { 1 } + part);
    }

    let (mut outside, mut inside) = (Vec::new(), Vec::new());
    for factor in factors {
        if factor.is_nonnegative() {
            outside.push(pow(factor, exponent));
        } else if *factor != -1 && factor.is_negative() {
            outside.push(pow(-factor, exponent));
            inside.push(Term::int(-1));
        } else {
            inside.push(factor.clone());
        }
    }
    (!outside.is_empty()).then(|| mul(outside.into_iter().chain([pow(mul(inside), exponent)])))
}

/// The reciprocal of `a + b*I`, and its square root where the modulus is rational.
fn of_gaussian(base: &Term, exponent: &Number) -> Option<Term> {
    let [a, imaginary] = base.args() else {
        return None;
    };
    if !a.is_scalar() || imaginary.shape() != [Term::i()] {
        return None;
    }
    let b = imaginary.split_coefficient().0;
    let norm = a * a + &b * &b;
    if *exponent == -1 {
        return Some(scaled(&pow(norm, -1), &(a - imaginary)));
    }

    let modulus = sqrt(norm);
    if exponent.denominator() != 2 || modulus.as_rational().is_none() {
        return None;
    }
    let unit = if b.is_negative_number() {
        -Term::i()
    } else {
        Term::i()
    };
    let direction = (&modulus + a) / abs(&b) + unit;
    let power = Term::from(exponent.numerator());
    Some(pow(sqrt((modulus - a) / 2), &power) * pow(direction, power).expand())
}

fn with_unbounded(base: &Term, exponent: &Term) -> Option<Term> {
    use Constant::*;
    if base.is(NaN) || exponent.is(NaN) || exponent.is(ComplexInfinity) {
        return Some(NaN.into());
    }
    if !exponent.is_infinity() {
        return match base.head() {
            _ if exponent.is_negative() => Some(Term::zero()),
            _ if !exponent.is_positive() => None,
            Head::Constant(NegativeInfinity) => Some(pow(-1, exponent) * Infinity),
            _ => Some(base.clone()),
        };
    }

    let excess = (abs(base) - 1).sign()?;
    Some(match excess.is_gt() == exponent.is(Infinity) {
        _ if excess.is_eq() => NaN.into(),
        false => Term::zero(),
        true if base.is_positive() => Infinity.into(),
        true => ComplexInfinity.into(),
    })
}
