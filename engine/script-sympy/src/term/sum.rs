//! Sums: flat, with like terms collected.

use axiom_core::{Number, budget};
use rustc_hash::FxHashMap;

use super::product::with_coefficient;
use super::scalar::Scalar;
use super::{Constant, Head, Term};

/// The sum of the terms.
pub fn add(terms: impl IntoIterator<Item = Term>) -> Term {
    let given: Vec<Term> = terms.into_iter().collect();
    let mut constant = Scalar::ZERO;
    let mut unbounded = Vec::new();
    let mut like: Vec<(Scalar, &Term, bool)> = Vec::new();
    let mut positions: FxHashMap<&[Term], usize> = FxHashMap::default();

    for term in given.iter().flat_map(Term::terms) {
        budget::charge(1);
        if let Some(scalar) = Scalar::of(term) {
            constant = constant.plus(&scalar);
            continue;
        }
        if term.is_unbounded() {
            unbounded.push(term);
            continue;
        }
        let coefficient = Scalar::of(&term.factors()[0]).unwrap_or(Scalar::ONE);
        let position = *positions.entry(term.shape()).or_insert(like.len());
        match like.get_mut(position) {
            Some((total, _, is_merged)) => (*total, *is_merged) = (total.plus(&coefficient), true),
            None => like.push((coefficient, term, false)),
        }
    }

    let mut kept = Vec::with_capacity(like.len() + 1);
    for (total, term, is_merged) in like {
        if !is_merged || matches!(term.head(), Head::Order) {
            kept.push(term.clone());
        } else if total.sign().is_ne() {
            kept.push(with_coefficient(total, term.shape().to_vec()));
        } else if term.factors().iter().any(Term::is_unbounded) {
            return Constant::NaN.into();
        }
    }
    // A multiple of a sum that was held together may have lost its coefficient.
    if kept.iter().any(Term::is_add) {
        return add(kept
            .into_iter()
            .chain([constant.into()])
            .chain(unbounded.into_iter().cloned()));
    }
    kept.sort();

    if let [first, others @ ..] = &unbounded[..] {
        let clashes = |other: &&Term| other != first || !first.is_infinity();
        if first.is(Constant::NaN) || others.iter().any(clashes) {
            return Constant::NaN.into();
        }
        let is_absorbed =
            |term: &Term| term.is_real() || term.is_constant() && !first.is_infinity();
        kept.retain(|term| term.any(&Term::is_unbounded) || !is_absorbed(term));
        kept.insert(0, (*first).clone());
    } else if constant.sign().is_ne() {
        kept.insert(0, constant.into());
    }
    absorb_into_remainder(&mut kept);

    match kept.len() {
        0 => Term::zero(),
        1 => kept.remove(0),
        _ => Term::raw(Head::Add, kept),
    }
}

/// Drops the terms that an `O(…)` among them covers.
fn absorb_into_remainder(terms: &mut Vec<Term>) {
    let remainders = terms
        .iter()
        .filter(|term| matches!(term.head(), Head::Order));
    for remainder in remainders.cloned().collect::<Vec<_>>() {
        let [size, x, point] = remainder.args() else {
            continue;
        };
        let Some(order) = vanishing_order(size, x, point) else {
            continue;
        };
        terms.retain(|term| {
            let own = match term.view() {
                _ if *term == remainder => None,
                (Head::Order, [size, rest @ ..]) if *rest == remainder.args()[1..] => {
                    vanishing_order(size, x, point)
                }
                _ => vanishing_order(term, x, point),
            };
            own.is_none_or(|own| own < order)
        });
    }
}

/// How fast a monomial in `x - point`, or in `1/x` at infinity, tends to zero.
fn vanishing_order(term: &Term, x: &Term, point: &Term) -> Option<Number> {
    let base = if point.is_infinity() {
        x.clone()
    } else {
        x - point
    };
    let (coefficient, exponent) = term.coefficient_and_exponent(&base);
    let exponent = exponent.as_rational().filter(|_| !coefficient.has(x))?;
    Some(if point.is_infinity() {
        -exponent
    } else {
        exponent.clone()
    })
}
