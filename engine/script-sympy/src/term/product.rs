//! Products: flat, with the powers of one base joined where their exponents are alike.

use axiom_core::{Expr, Facts, Kind, Number, budget};

use super::scalar::Scalar;
use super::{Constant, Head, Term, add, pow};

/// The product of the factors. A number times a sum is spread over its terms.
pub fn mul(factors: impl IntoIterator<Item = Term>) -> Term {
    let given: Vec<Term> = factors.into_iter().collect();
    if let [a, b] = &given[..]
        && (*a == 1 || *b == 1)
    {
        return if *a == 1 { b.clone() } else { a.clone() };
    }

    let mut coefficient = Scalar::ONE;
    let (mut unbounded, mut radicals) = (Vec::new(), Vec::new());
    let mut groups: Vec<Vec<&Term>> = Vec::new();
    for factor in given.iter().flat_map(Term::factors) {
        budget::charge(1 + groups.len() as u64 / 8);
        if let Some(scalar) = Scalar::of(factor) {
            coefficient = coefficient.times(&scalar);
        } else if factor.is_unbounded() {
            unbounded.push(factor);
        } else if let Some(radical) = as_radical(factor) {
            radicals.push((factor, radical));
        } else {
            match groups.iter_mut().find(|group| are_alike(group[0], factor)) {
                Some(group) => group.push(factor),
                None => groups.push(vec![factor]),
            }
        }
    }

    let mut kept: Vec<Term> = groups.iter().map(|group| joined(group)).collect();
    let is_merged = groups.iter().any(|group| group.len() > 1);
    if let [(only, _)] = radicals[..] {
        kept.push(only.clone());
    } else if !radicals.is_empty() {
        let powers = radicals
            .iter()
            .map(|(_, (base, power))| axiom_core::pow(*base, *power));
        let (rational, roots) = grouped_radicals(&axiom_core::mul(powers));
        coefficient = coefficient.times(&Scalar::Exact(rational));
        kept.extend(roots);
    }
    // A joined power may be a number, a product, or alike to another factor.
    if is_merged || kept.iter().filter(|factor| factor.is(Constant::I)).count() > 1 {
        let rest = unbounded.into_iter().cloned().chain([coefficient.into()]);
        return mul(kept.into_iter().chain(rest));
    }

    kept.sort();
    if !unbounded.is_empty() {
        return with_unbounded(&coefficient, &unbounded, kept);
    }
    if coefficient.sign().is_eq() {
        return Term::zero();
    }
    if let Some(remainder) = merged_remainder(&kept) {
        return remainder;
    }
    match &kept[..] {
        [sum] if sum.is_add() && !coefficient.is_one() => {
            let coefficient = Term::from(coefficient);
            add(sum.args().iter().map(|term| &coefficient * term))
        }
        _ => with_coefficient(coefficient, kept),
    }
}

/// `dividend/divisor`. Two numbers are divided with one rounding.
pub(super) fn quotient(dividend: Term, divisor: Term) -> Term {
    match (Scalar::of(&dividend), Scalar::of(&divisor)) {
        (Some(a), Some(b)) if b.sign().is_ne() => a.over(&b).into(),
        _ => mul([dividend, pow(divisor, -1)]),
    }
}

/// `coefficient*term`, not spread over a sum, as `factor` leaves it.
pub fn scaled(coefficient: &Term, term: &Term) -> Term {
    if term.is_add() && coefficient.is_scalar() && !coefficient.is_zero() && *coefficient != 1 {
        return Term::raw(Head::Mul, vec![coefficient.clone(), term.clone()]);
    }
    match (Scalar::of(coefficient), Scalar::of(&term.factors()[0])) {
        (Some(outer), Some(inner)) if outer.sign().is_ne() => {
            with_coefficient(outer.times(&inner), term.shape().to_vec())
        }
        _ => coefficient * term,
    }
}

/// `factors` are sorted, and hold no number.
pub(super) fn with_coefficient(coefficient: Scalar, mut factors: Vec<Term>) -> Term {
    if !coefficient.is_one() || factors.is_empty() {
        factors.insert(0, coefficient.into());
    }
    match factors.len() {
        1 => factors.remove(0),
        _ => Term::raw(Head::Mul, factors),
    }
}

fn as_radical(factor: &Term) -> Option<(&Number, &Number)> {
    let (base, exponent) = factor.as_power()?;
    base.as_rational().zip(exponent.as_rational())
}

/// `x**a` joins `x**(2*a)` and `2**a` joins `3**a`, but `x**a` does not join `x**b`.
fn are_alike(a: &Term, b: &Term) -> bool {
    let is_positive =
        |base: &Term| base.is_scalar() && !base.is_negative_number() && !base.is_zero();
    match (a.as_power(), b.as_power()) {
        (None, None) => a == b,
        (Some((base, exponent)), None) => base == b && exponent.is_scalar(),
        (None, Some((base, exponent))) => base == a && exponent.is_scalar(),
        (Some((a, m)), Some((b, n))) if a == b => m.shape() == n.shape(),
        (Some((a, m)), Some((b, n))) => m == n && is_positive(a) && is_positive(b),
    }
}

fn joined(group: &[&Term]) -> Term {
    let [first, others @ ..] = group else {
        return Term::one();
    };
    others.iter().fold((*first).clone(), |product, factor| {
        let ((a, m), (b, n)) = (product.base_and_exponent(), factor.base_and_exponent());
        match (a == b, m == n && a.is_scalar()) {
            (true, _) => pow(a, m + n),
            (_, true) => pow(a * b, m),
            _ => &product * *factor,
        }
    })
}

/// The rational part and the roots of the engine's product of roots of primes. Primes with the same
/// exponent go under one root.
pub(super) fn grouped_radicals(product: &Expr) -> (Number, Vec<Term>) {
    let (coefficient, factors) = product.coefficient_and_factors();
    let mut roots: Vec<(Number, &Number)> = Vec::new();
    let mut grouped = Vec::new();
    for factor in factors {
        let Kind::Power([base, exponent]) = factor.kind() else {
            grouped.push(Term::i());
            continue;
        };
        let Some((base, exponent)) = base.as_number().zip(exponent.as_number()) else {
            continue;
        };
        let shared = |root: &&mut (Number, &Number)| root.1 == exponent && root.0.is_positive();
        match roots.iter_mut().find(shared).filter(|_| base.is_positive()) {
            Some(root) => root.0 = &root.0 * base,
            None => roots.push((base.clone(), exponent)),
        }
    }

    let root = |(base, exponent): (Number, &Number)| {
        Term::raw(Head::Pow, vec![base.into(), exponent.into()])
    };
    grouped.extend(roots.into_iter().map(root));
    grouped.sort();
    (coefficient.clone(), grouped)
}

/// Beside an infinity, a factor of known sign counts only for that sign.
fn with_unbounded(coefficient: &Scalar, unbounded: &[&Term], mut factors: Vec<Term>) -> Term {
    let count = |constant| {
        unbounded
            .iter()
            .filter(|factor| factor.is(constant))
            .count()
    };
    if coefficient.sign().is_eq() || count(Constant::NaN) > 0 {
        return Constant::NaN.into();
    }
    let flips = count(Constant::NegativeInfinity)
        + usize::from(coefficient.sign().is_lt())
        + factors.iter().filter(|factor| factor.is_negative()).count();
    let has_direction = count(Constant::ComplexInfinity) == 0;
    factors.retain(|factor| match has_direction {
        true => !factor.is_positive() && !factor.is_negative(),
        false => !factor.facts().implies(Facts::NONZERO),
    });

    let infinity = match (count(Constant::ComplexInfinity), flips % 2) {
        (0, 0) => Constant::Infinity,
        (0, _) => Constant::NegativeInfinity,
        _ => Constant::ComplexInfinity,
    };
    factors.insert(0, infinity.into());
    with_coefficient(Scalar::ONE, factors)
}

/// `3*x*O(x)` is `O(x**2)`.
fn merged_remainder(factors: &[Term]) -> Option<Term> {
    let remainder = factors
        .iter()
        .find(|factor| matches!(factor.head(), Head::Order))?;
    let [_, x, point] = remainder.args() else {
        return None;
    };
    let sizes = factors.iter().filter_map(|factor| match factor.view() {
        (Head::Order, [size, ..]) => Some(size.clone()),
        _ => factor.has(x).then(|| factor.clone()),
    });
    let is_sum = |factor: &Term| factor.is_add() && *factor != x - point;
    (!factors.iter().any(is_sum))
        .then(|| Term::raw(Head::Order, vec![mul(sizes), x.clone(), point.clone()]))
}
