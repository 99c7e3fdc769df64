//! Gröbner bases over the rationals, by Buchberger's algorithm with the normal strategy and both of his criteria.
//! Reduction is free of fractions. Source: Cox, Little and O'Shea, Ideals, Varieties, and Algorithms, chapter 2.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use axiom_core::{Number, budget};

use crate::{MPoly, Monomial};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermOrder {
    Lexicographic,
    GradedReverse,
}

type Term = (Monomial, Number);

impl TermOrder {
    pub fn compare(self, a: &Monomial, b: &Monomial) -> Ordering {
        let from_last = || {
            let places = (0..a.exponents().len().max(b.exponents().len())).rev();
            places
                .map(|at| b.exponent(at).cmp(&a.exponent(at)))
                .find(|order| order.is_ne())
                .unwrap_or(Ordering::Equal)
        };
        match self {
            Self::Lexicographic => a.cmp(b),
            Self::GradedReverse => a.degree().cmp(&b.degree()).then_with(from_last),
        }
    }

    fn highest<'a>(self, terms: impl Iterator<Item = &'a Term>) -> Option<&'a Term> {
        terms.max_by(|a, b| self.compare(&a.0, &b.0))
    }
}

/// Invariant: the basis is reduced, and its members are primitive.
pub struct Groebner {
    order: TermOrder,
    /// Each member with its leading term.
    members: Vec<(Term, MPoly)>,
}

impl Groebner {
    pub fn new(generators: &[MPoly], order: TermOrder) -> Self {
        let mut basis = Self {
            order,
            members: Vec::new(),
        };
        let mut pairs = BTreeSet::new();
        generators
            .iter()
            .for_each(|generator| basis.include(generator, &mut pairs));
        let multiple = |basis: &Self, &(a, b): &(usize, usize)| {
            basis.members[a].0.0.lcm(&basis.members[b].0.0)
        };
        while let Some((common, (a, b))) = pairs
            .iter()
            .map(|pair| (multiple(&basis, pair), *pair))
            .min_by(|a, b| order.compare(&a.0, &b.0))
        {
            budget::charge(pairs.len() as u64);
            pairs.remove(&(a, b));
            let is_done = |a: usize, b: usize| a != b && !pairs.contains(&(a.min(b), a.max(b)));
            let is_chained = |third: usize| {
                basis.members[third].0.0.divides(&common) && is_done(a, third) && is_done(b, third)
            };
            let [(first, f), (second, g)] = [&basis.members[a], &basis.members[b]];
            if first.0.gcd(&second.0).is_one() || (0..basis.members.len()).any(is_chained) {
                continue;
            }
            let raised = |poly: &MPoly, own: &Term, other: &Term| {
                poly.times_term(
                    &common.divide(&own.0).expect("a factor of the lcm"),
                    &other.1,
                )
            };
            let difference = raised(f, first, second) - raised(g, second, first);
            basis.include(&difference, &mut pairs);
        }
        let mut members = std::mem::take(&mut basis.members);
        members.sort_by(|a, b| order.compare(&a.0.0, &b.0.0));
        for (head, member) in members {
            if !basis
                .members
                .iter()
                .any(|(lower, _)| lower.0.divides(&head.0))
            {
                basis.include(&member, &mut pairs);
            }
        }
        basis
    }

    fn include(&mut self, poly: &MPoly, pairs: &mut BTreeSet<(usize, usize)>) {
        let remainder = self.reduce(poly).0.primitive();
        if let Some(head) = self.order.highest(remainder.terms().iter()).cloned() {
            pairs.extend((0..self.members.len()).map(|other| (other, self.members.len())));
            self.members.push((head, remainder));
        }
    }

    /// `(r, c)` such that `c*r` is the normal form.
    pub fn reduce(&self, poly: &MPoly) -> (MPoly, Number) {
        let (mut rest, mut scale) = (poly.clone(), Number::ONE);
        let reducer = |term: &Term| {
            self.members
                .iter()
                .find(|(head, _)| head.0.divides(&term.0))
        };
        while let Some(term) = self
            .order
            .highest(rest.terms().iter().filter(|term| reducer(term).is_some()))
        {
            let (head, member) = reducer(term).expect("the term was chosen for having one");
            let ratio = &term.1 / &head.1;
            let (top, bottom) = (
                Number::from(ratio.numerator()),
                Number::from(ratio.denominator()),
            );
            rest = rest.scale(&bottom)
                - member.times_term(&term.0.divide(&head.0).expect("the head divides"), &top);
            let content = if rest.is_zero() {
                Number::ONE
            } else {
                rest.content()
            };
            rest = rest.scale(&content.recip());
            scale = scale * content / bottom;
        }
        (rest, scale)
    }

    /// By rising leading term.
    pub fn polynomials(&self) -> impl DoubleEndedIterator<Item = &MPoly> {
        self.members.iter().map(|(_, member)| member)
    }

    /// The monomials that no leading term divides, if they are finitely many in the first `count` variables. There are
    /// as many as there are complex solutions, counted with multiplicity.
    pub fn standard_monomials(&self, count: usize) -> Option<Vec<Monomial>> {
        let heads = || self.members.iter().map(|(head, _)| &head.0);
        let is_standard = |monomial: &Monomial| !heads().any(|head| head.divides(monomial));
        let mut found: Vec<_> = [Monomial::default()]
            .into_iter()
            .filter(is_standard)
            .collect();
        for variable in 0..count {
            heads().find(|head| head.degree() == u64::from(head.exponent(variable)))?;
            budget::charge(found.len() as u64 * 10);
            let raise = |monomial: Monomial| {
                (0..)
                    .map(move |power| monomial.with(variable, power))
                    .take_while(is_standard)
            };
            found = found
                .into_iter()
                .flat_map(raise)
                .inspect(|_| budget::charge(10))
                .collect();
        }
        Some(found)
    }
}
