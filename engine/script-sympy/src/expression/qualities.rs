//! The `is_…` properties. Those of a value answer `None` where it is not known.

use axiom_core::Facts;
use axiom_script::{Object, Value};

use crate::term::{Constant, Head, Term};

/// The assumptions that are facts of the engine.
pub const FACTS: [(&str, Facts); 8] = [
    ("real", Facts::REAL),
    ("integer", Facts::INTEGER),
    ("positive", Facts::POSITIVE),
    ("negative", Facts::NEGATIVE),
    ("nonnegative", Facts::NONNEGATIVE),
    ("nonpositive", Facts::NONPOSITIVE),
    ("nonzero", Facts::NONZERO.and(Facts::REAL)),
    ("zero", Facts::NONNEGATIVE.and(Facts::NONPOSITIVE)),
];

/// `term.is_<quality>`, or `None` if there is no such property here.
pub fn ask(term: &Term, quality: &str) -> Option<Value> {
    if let Some((_, facts)) = FACTS.iter().find(|(name, _)| *name == quality) {
        return Some(term.satisfies(*facts).into());
    }
    let of_integer = |test: fn(&rug::Integer) -> Option<bool>| match term.as_integer() {
        Some(whole) => test(&whole),
        None => term.satisfies(Facts::INTEGER).filter(|is_whole| !is_whole),
    };
    let is_finite = || match term.factors()[0].is_unbounded() {
        true => (!term.is(Constant::NaN)).then_some(false),
        false => (term.is_constant() || term.is_real()).then_some(true),
    };

    let answer = match quality {
        "rational" => term.is_rational(),
        "irrational" => match term.satisfies(Facts::REAL) {
            Some(true) => term.is_rational().map(|is_rational| !is_rational),
            other => other,
        },
        "even" => term.parity().or_else(|| of_integer(|_| None)),
        "odd" => term
            .parity()
            .map(|is_even| !is_even)
            .or_else(|| of_integer(|_| None)),
        "prime" => of_integer(|whole| axiom_discrete::primes::is_prime(whole).ok()),
        "composite" => {
            of_integer(|whole| Some(*whole > 1 && !axiom_discrete::primes::is_prime(whole).ok()?))
        }
        "imaginary" if term.is_zero() => Some(false),
        "imaginary" => (term * Term::i()).expand().satisfies(Facts::REAL),
        "finite" | "complex" => is_finite(),
        "infinite" => is_finite().map(|is_finite| !is_finite),
        "extended_real" if term.is_infinity() => Some(true),
        "extended_real" => term.satisfies(Facts::REAL),
        "number" => Some(term.is_number()),
        "comparable" => Some(term.is_number() && term.is_real()),
        "commutative" => Some(true),
        "symbol" => Some(term.as_symbol().is_some()),
        "Boolean" => Some(term.is_condition()),
        "Matrix" => Some(false),
        "Order" => Some(matches!(term.head(), Head::Order)),
        "Number" | "Integer" | "Rational" | "Float" | "Symbol" | "Atom" | "Add" | "Mul" | "Pow"
        | "Function" | "Relational" | "Equality" | "Piecewise" | "Derivative" | "Interval"
        | "FiniteSet" | "Union" => Some(term.is_instance(quality)),
        _ => return None,
    };
    Some(answer.into())
}
