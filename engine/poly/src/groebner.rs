//! Gröbner bases over the rationals, by Buchberger's algorithm.
//!
//! For each pair of members, a combination that cancels their leading terms (the S-polynomial) is
//! reduced by the basis, and a remainder joins it. Pairs are taken by least common multiple, and
//! both of Buchberger's criteria skip those that must reduce to zero. Reduction is free of
//! fractions.
//!
//! With `x > y`, the pair `x*y - 1` and `y^2 - 1` gives `y*(x*y - 1) - x*(y^2 - 1) = x - y`. That
//! makes the first member needless, and the reduced basis is `y^2 - 1` and `x - y`.
//!
//! Source: Cox, Little and O'Shea, Ideals, Varieties, and Algorithms, chapter 2.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use axiom_core::{Number, budget};

use crate::{MPoly, Monomial};

/// An order of monomials, which decides the leading term of a polynomial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TermOrder {
    /// By the exponent of variable 0, then of variable 1, and so on. It eliminates variables.
    Lexicographic,
    /// By total degree, then by the lower exponent of the last variable. It is usually quicker.
    GradedReverse,
}

type Term = (Monomial, Number);

impl TermOrder {
    /// Compares two monomials in this order.
    pub fn compare(self, a: &Monomial, b: &Monomial) -> Ordering {
        let from_last = || {
            let variables = (0..a.exponents().len().max(b.exponents().len())).rev();
            variables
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

/// A Gröbner basis of an ideal.
///
/// Invariant: the basis is reduced, and its members are primitive.
pub struct Groebner {
    order: TermOrder,
    members: Vec<Member>,
}

/// A polynomial of the basis, with its leading term.
struct Member {
    head: Monomial,
    leading: Number,
    poly: MPoly,
}

/// The pairs of members that are still to be tried, the lower index first.
type Pairs = BTreeSet<(usize, usize)>;

impl Groebner {
    /// The basis of the ideal that the polynomials generate.
    pub fn new(generators: &[MPoly], order: TermOrder) -> Self {
        let mut basis = Self {
            order,
            members: Vec::new(),
        };
        let mut pairs = Pairs::new();
        for generator in generators {
            basis.include(generator, &mut pairs);
        }

        while let Some((lcm, pair)) = basis.least_pair(&pairs) {
            budget::charge(pairs.len() as u64);
            pairs.remove(&pair);
            if !basis.reduces_to_zero(pair, &lcm, &pairs) {
                basis.include(&basis.s_polynomial(pair, &lcm), &mut pairs);
            }
        }

        // Taken by rising head, each member is dropped or reduced by those before it.
        let mut members = std::mem::take(&mut basis.members);
        members.sort_by(|a, b| order.compare(&a.head, &b.head));
        for member in members {
            if basis.reducer(&member.head).is_none() {
                basis.include(&member.poly, &mut pairs);
            }
        }
        basis
    }

    /// The pair whose heads have the least lcm, with that lcm.
    fn least_pair(&self, pairs: &Pairs) -> Option<(Monomial, (usize, usize))> {
        let with_lcm =
            |&(a, b): &(usize, usize)| (self.members[a].head.lcm(&self.members[b].head), (a, b));
        pairs
            .iter()
            .map(with_lcm)
            .min_by(|a, b| self.order.compare(&a.0, &b.0))
    }

    /// Buchberger's criteria: the heads are coprime, or a third head divides their lcm and its
    /// pairs with both are done.
    fn reduces_to_zero(&self, (a, b): (usize, usize), lcm: &Monomial, pending: &Pairs) -> bool {
        let is_done = |a: usize, b: usize| a != b && !pending.contains(&(a.min(b), a.max(b)));
        let is_chained = |third: usize| {
            self.members[third].head.divides(lcm) && is_done(a, third) && is_done(b, third)
        };
        self.members[a].head.gcd(&self.members[b].head).is_one()
            || (0..self.members.len()).any(is_chained)
    }

    fn s_polynomial(&self, (a, b): (usize, usize), lcm: &Monomial) -> MPoly {
        let raised = |own: &Member, other: &Member| {
            let cofactor = lcm.divide(&own.head).expect("a factor of the lcm");
            own.poly.times_term(&cofactor, &other.leading)
        };
        let (first, second) = (&self.members[a], &self.members[b]);
        raised(first, second) - raised(second, first)
    }

    /// Adds the remainder of `poly`, unless it is zero, and its pairs with the other members.
    fn include(&mut self, poly: &MPoly, pairs: &mut Pairs) {
        let poly = self.reduce(poly).0.primitive();
        if let Some((head, leading)) = self.order.highest(poly.terms().iter()).cloned() {
            pairs.extend((0..self.members.len()).map(|other| (other, self.members.len())));
            self.members.push(Member {
                head,
                leading,
                poly,
            });
        }
    }

    /// The first member whose head divides the monomial.
    fn reducer(&self, monomial: &Monomial) -> Option<&Member> {
        self.members
            .iter()
            .find(|member| member.head.divides(monomial))
    }

    /// `(r, c)` such that `c*r` is the normal form of `poly`, which is zero exactly on the ideal.
    pub fn reduce(&self, poly: &MPoly) -> (MPoly, Number) {
        let (mut rest, mut scale) = (poly.clone(), Number::ONE);
        let is_reducible = |term: &&Term| self.reducer(&term.0).is_some();
        while let Some((monomial, coefficient)) =
            self.order.highest(rest.terms().iter().filter(is_reducible))
        {
            let member = self
                .reducer(monomial)
                .expect("the term was chosen for having one");
            let cofactor = monomial.divide(&member.head).expect("the head divides");
            let ratio = coefficient / &member.leading;
            let [top, bottom] = [ratio.numerator(), ratio.denominator()].map(Number::from);
            rest = rest.scale(&bottom) - member.poly.times_term(&cofactor, &top);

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

    /// The members, by rising leading term.
    pub fn polynomials(&self) -> impl DoubleEndedIterator<Item = &MPoly> {
        self.members.iter().map(|member| &member.poly)
    }

    /// The monomials that no leading term divides, if they are finitely many in the first `count`
    /// variables. There are as many as there are complex solutions, counted with multiplicity.
    pub fn standard_monomials(&self, count: usize) -> Option<Vec<Monomial>> {
        let heads = || self.members.iter().map(|member| &member.head);
        let is_standard = |monomial: &Monomial| !heads().any(|head| head.divides(monomial));
        let mut found: Vec<_> = [Monomial::default()]
            .into_iter()
            .filter(is_standard)
            .collect();

        for variable in 0..count {
            // Without a pure power of the variable among the heads, all its powers are standard.
            if !heads().any(|head| head.degree() == u64::from(head.exponent(variable))) {
                return None;
            }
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
