//! What is known of the value of a term. The engine decides it.

use std::cmp::Ordering;

use axiom_algebra::{is_zero, rational_value, sign};
use axiom_core::{Expr, Facts, Func, Kind, Number, real_and_imaginary};
use axiom_numeric::enclose;

use super::{Constant, Head, Term};
use crate::bridge::Bridge;

const ZERO: Facts = Facts::NONNEGATIVE
    .and(Facts::NONPOSITIVE)
    .and(Facts::INTEGER);

fn facts_of_sign(sign: Ordering) -> Facts {
    match sign {
        Ordering::Less => Facts::NEGATIVE,
        Ordering::Equal => ZERO,
        Ordering::Greater => Facts::POSITIVE,
    }
}

/// The facts of a constant, from its digits or else from the zero test.
fn facts_of_constant(value: &Expr) -> Facts {
    let Ok(range) = enclose(value, 128) else {
        return value.facts();
    };
    if !range.im.contains_zero() {
        return Expr::i().facts();
    }
    let is_real = range.im.is_zero()
        || real_and_imaginary(value).is_some_and(|(_, im)| is_zero(&im) == Some(true));
    match range.re.sign() {
        Some(sign) if is_real => facts_of_sign(sign),
        Some(Ordering::Less | Ordering::Greater) => Facts::NONZERO,
        _ if is_zero(value) == Some(true) => ZERO,
        _ => sign(value).map_or(value.facts(), facts_of_sign),
    }
}

impl Term {
    /// What its structure shows of the value, and for a constant its sign.
    pub fn facts(&self) -> Facts {
        match self.head() {
            Head::Symbol(symbol) => symbol.facts,
            Head::Rational(number) if number.is_integer() => {
                facts_of_sign(number.sign()).and(Facts::INTEGER)
            }
            Head::Rational(number) => facts_of_sign(number.sign()),
            Head::Float(value, _) => value.as_float().cmp0().map_or(Facts::REAL, facts_of_sign),
            _ if !self.is_expression() => Facts::COMPLEX,
            // What stays beside an infinity may not be real, or may be infinite too.
            Head::Add if self.args()[0].is_unbounded() => Facts::COMPLEX,
            _ => {
                let value = Bridge::exact().lower(self);
                // A whole float is not known to stand for an integer.
                let whole = if self.has_float() {
                    Facts::POSITIVE.and(Facts::NEGATIVE)
                } else {
                    value.facts()
                };
                let facts = value.facts().or(whole);
                let is_settled =
                    [Facts::POSITIVE, Facts::NEGATIVE, ZERO].map(|sign| facts.implies(sign));
                if value.is_constant() && !is_settled.contains(&true) {
                    facts.and(facts_of_constant(&value))
                } else {
                    facts
                }
            }
        }
    }

    /// Whether the value has these facts, if that is known. No infinity has them.
    pub fn satisfies(&self, wanted: Facts) -> Option<bool> {
        if self.is(Constant::NaN) {
            return None;
        }
        if !self.is_expression() || self.factors().iter().any(Term::is_unbounded) {
            return Some(false);
        }
        let facts = if self.has_imaginary_part() {
            Expr::i().facts()
        } else {
            self.facts()
        };
        if facts.and(wanted).is_contradictory() {
            return Some(false);
        }
        if wanted.implies(Facts::INTEGER) && !facts.implies(Facts::INTEGER) {
            let is_whole = self.is_whole()?;
            return if is_whole {
                facts.and(Facts::INTEGER).implies(wanted).then_some(true)
            } else {
                Some(false)
            };
        }
        facts.implies(wanted).then_some(true)
    }

    /// Whether it is written as a real number plus `I` times one that is not zero.
    fn has_imaginary_part(&self) -> bool {
        let (imaginary, real): (Vec<_>, Vec<_>) = self
            .terms()
            .iter()
            .partition(|term| term.factors().contains(&Term::i()));
        !imaginary.is_empty()
            && real.into_iter().all(Term::is_real)
            && super::add(imaginary.into_iter().map(|term| term * Term::i()))
                .facts()
                .implies(Facts::NONZERO.and(Facts::REAL))
    }

    /// Whether a constant that is not written as an integer is one.
    fn is_whole(&self) -> Option<bool> {
        if let Some(value) = self.scalar_value() {
            return (!value.is_integer()).then_some(false);
        }
        let value = Bridge::exact().lower(self);
        let nearest = enclose(&value, 256).ok()?.re.middle().to_integer()?;
        is_zero(&(value - Expr::from(nearest)))
    }

    /// Whether the value is rational, if that is known.
    pub fn is_rational(&self) -> Option<bool> {
        if self.as_rational().is_some() || self.is_integer() {
            return Some(true);
        }
        if self.satisfies(Facts::REAL) == Some(false) {
            return Some(false);
        }
        if !self.is_constant() || self.has_float() {
            return None;
        }
        let value = axiom_core::expand(&Bridge::exact().lower(self));
        if value.as_number().is_some() || rational_value(&value).is_some() {
            return Some(true);
        }
        is_irrational(&value).then_some(false)
    }

    /// Whether it is proved to be real, or an end of the real line.
    pub fn is_real(&self) -> bool {
        self.facts().implies(Facts::REAL)
    }

    /// Whether its structure proves it an integer.
    pub fn is_integer(&self) -> bool {
        self.facts().implies(Facts::INTEGER)
    }

    /// Whether it is proved to be above zero.
    pub fn is_positive(&self) -> bool {
        self.facts().implies(Facts::POSITIVE)
    }

    /// Whether it is proved to be below zero.
    pub fn is_negative(&self) -> bool {
        self.facts().implies(Facts::NEGATIVE)
    }

    /// Whether it is proved to be real and not below zero.
    pub fn is_nonnegative(&self) -> bool {
        self.facts().implies(Facts::NONNEGATIVE)
    }

    /// How the value compares with zero, if that is known.
    pub fn sign(&self) -> Option<Ordering> {
        let facts = self.facts();
        let signs = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        signs
            .into_iter()
            .find(|sign| facts.implies(facts_of_sign(*sign)))
    }

    /// Whether the value is zero for all values of the symbols, by the engine's zero test.
    pub fn vanishes(&self) -> Option<bool> {
        if self.is_scalar() {
            return Some(self.is_zero());
        }
        let mut bridge = Bridge::exact();
        let verdict = is_zero(&bridge.lower(self));
        verdict.filter(|&is_zero| is_zero || !bridge.hides_relations())
    }

    /// Whether an integer is even, if that is known.
    pub fn parity(&self) -> Option<bool> {
        match self.view() {
            (Head::Rational(number), _) => number.is_integer().then(|| number.is_even()),
            (Head::Symbol(symbol), _) => symbol.is_even,
            (Head::Add, terms) => terms
                .iter()
                .try_fold(true, |even, term| Some(even == term.parity()?)),
            (Head::Mul, factors) => {
                let parities: Vec<_> = factors.iter().map(Term::parity).collect();
                if parities.contains(&Some(true)) && factors.iter().all(Term::is_integer) {
                    return Some(true);
                }
                parities
                    .iter()
                    .all(|parity| *parity == Some(false))
                    .then_some(false)
            }
            (Head::Pow, [base, exponent]) => base
                .parity()
                .filter(|_| exponent.is_integer() && exponent.is_positive()),
            _ => None,
        }
    }
}

/// True only with a proof, for a constant that is multiplied out and is no rational number.
///
/// Products of roots of primes are independent over the rationals (Besicovitch), and a root of an
/// irrational is irrational. By Lindemann, so are polynomials in `pi` or `e`, and the logarithm,
/// exponential, sine and cosine of a rational.
fn is_irrational(value: &Expr) -> bool {
    let is_radical = |factor: &Expr| {
        factor.as_power().is_some_and(|(base, power)| {
            base.as_number().is_some_and(Number::is_positive) && power.as_number().is_some()
        })
    };
    let factors = || {
        value
            .terms()
            .iter()
            .flat_map(|term| term.coefficient_and_factors().1)
    };
    let is_polynomial_in = |constant: Expr| {
        factors().all(|factor| {
            let (base, power) = factor.base_and_exponent();
            is_radical(factor) || *base == constant && power.as_number().is_some()
        })
    };
    if is_polynomial_in(Expr::pi()) || is_polynomial_in(Expr::e()) {
        return factors().next().is_some();
    }

    let [only] = factors().collect::<Vec<_>>()[..] else {
        return false;
    };
    match only.kind() {
        Kind::Power([base, power]) => {
            power
                .as_number()
                .is_some_and(|power| power.numerator() == 1)
                && is_irrational(base)
        }
        Kind::Call(Func::Ln | Func::Sin | Func::Cos | Func::Tan, arguments) => {
            arguments[0].as_number().is_some()
        }
        Kind::Computed(root) => root.defining_polynomial().is_some(),
        _ => false,
    }
}
