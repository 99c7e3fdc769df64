//! Conditions on the signs of polynomials, joined by `and` and `or`.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use axiom_poly::MPoly;

use crate::polynomials::substitute_fraction;

/// A set of signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Signs(u8);

impl Signs {
    pub const NONE: Self = Self(0);
    pub const NEGATIVE: Self = Self(1);
    pub const ZERO: Self = Self(2);
    pub const NONPOSITIVE: Self = Self(3);
    pub const POSITIVE: Self = Self(4);
    pub const NONZERO: Self = Self(5);
    pub const NONNEGATIVE: Self = Self(6);
    pub const ANY: Self = Self(7);

    pub fn only(sign: Ordering) -> Self {
        Self(1 << (sign as i8 + 1))
    }

    pub fn has(self, sign: Ordering) -> bool {
        Self::only(sign).is_within(self)
    }

    pub fn is_within(self, other: Self) -> bool {
        self.and(other) == self
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn negated(self) -> Self {
        Self(self.0 & 2 | self.0 >> 2 | (self.0 & 1) << 2)
    }

    /// Whether this is `>= 0` or `<= 0`.
    pub fn is_weak(self) -> bool {
        self == Self::NONNEGATIVE || self == Self::NONPOSITIVE
    }

    /// Whether this is `> 0` or `< 0`.
    pub fn is_strict(self) -> bool {
        self == Self::POSITIVE || self == Self::NEGATIVE
    }

    pub fn members(self) -> impl Iterator<Item = Ordering> {
        let all = [Ordering::Greater, Ordering::Less, Ordering::Equal];
        all.into_iter().filter(move |&sign| self.has(sign))
    }

    /// The signs that a product may have.
    pub fn times(self, other: Self) -> Self {
        other.members().fold(Self::NONE, |signs, sign| {
            signs.or(match sign {
                Ordering::Greater => self,
                Ordering::Less => self.negated(),
                Ordering::Equal => Self::ZERO,
            })
        })
    }

    /// The signs that a sum may have.
    pub fn plus(self, other: Self) -> Self {
        let both = self.or(other);
        if Self::NONZERO.is_within(both) {
            Self::ANY
        } else if Self::ZERO.is_within(self.and(other)) {
            both
        } else {
            both.and(Self::NONZERO)
        }
    }
}

/// The product of the factors has one of the signs.
///
/// Invariant: the factors are irreducible and distinct, with positive leading coefficients. An
/// equation and a `!=` have one factor.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Atom {
    pub factors: Vec<MPoly>,
    pub signs: Signs,
}

impl Atom {
    pub fn contains(&self, variable: usize) -> bool {
        self.factors.iter().any(|poly| poly.degree(variable) > 0)
    }

    /// The polynomial, if this is an equation.
    pub fn as_equation(&self) -> Option<&MPoly> {
        (self.signs == Signs::ZERO).then(|| &self.factors[0])
    }

    /// For an inequality, the polynomial that it says is positive, or is not negative.
    pub fn upper_side(&self) -> Option<MPoly> {
        let product = || {
            self.factors
                .iter()
                .fold(MPoly::one(), |all, next| all * next)
        };
        match self.signs.and(Signs::NONZERO) {
            Signs::POSITIVE => Some(product()),
            Signs::NEGATIVE => Some(-product()),
            _ => None,
        }
    }
}

/// A condition with no negation in it. `All` of nothing is true, and `Any` of nothing is false.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Formula {
    Atom(Atom),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn truth(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }

    /// `poly` has one of the signs.
    pub fn sign(poly: &MPoly, signs: Signs) -> Self {
        Self::sign_of_product([poly.clone()], signs)
    }

    /// The product of any polynomials has one of the signs.
    pub fn sign_of_product(polys: impl IntoIterator<Item = MPoly>, mut signs: Signs) -> Self {
        let mut powers = BTreeMap::<MPoly, u32>::new();
        for poly in polys {
            if poly.is_zero() {
                return Self::truth(signs.has(Ordering::Equal));
            }
            let (content, factors) = poly.factor();
            if content.is_negative() {
                signs = signs.negated();
            }
            for (factor, times) in factors {
                *powers.entry(factor).or_default() += times;
            }
        }
        Self::sign_of_powers(powers, signs)
    }

    /// The product of powers of irreducible polynomials has one of the signs.
    pub fn sign_of_powers(powers: impl IntoIterator<Item = (MPoly, u32)>, signs: Signs) -> Self {
        let is_inequality = signs.is_weak() || signs.is_strict();
        let (mut odd, mut others) = (Vec::new(), Vec::new());
        for (factor, times) in powers {
            if is_inequality && times % 2 == 1 {
                odd.push(factor);
            } else {
                others.push(factor);
            }
        }

        let atom = |factors, signs| Self::Atom(Atom { factors, signs });
        let rest = if odd.is_empty() {
            Self::truth(signs.has(Ordering::Greater))
        } else {
            atom(odd, signs)
        };
        let each = |signs| others.into_iter().map(move |poly| atom(vec![poly], signs));
        if signs.has(Ordering::Equal) {
            Self::any(std::iter::once(rest).chain(each(Signs::ZERO)))
        } else {
            Self::all(std::iter::once(rest).chain(each(Signs::NONZERO)))
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::All(inner) => kept.extend(inner),
                Self::Any(inner) if inner.is_empty() => return Self::FALSE,
                other => kept.push(other),
            }
        }
        Self::joined(kept, Self::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Any(inner) => kept.extend(inner),
                Self::All(inner) if inner.is_empty() => return Self::TRUE,
                other => kept.push(other),
            }
        }
        Self::joined(kept, Self::Any)
    }

    fn joined(mut parts: Vec<Self>, connective: fn(Vec<Self>) -> Self) -> Self {
        parts.sort();
        parts.dedup();
        match parts.len() {
            1 => parts.remove(0),
            _ => connective(parts),
        }
    }

    pub fn and(&self, other: Self) -> Self {
        Self::all([self.clone(), other])
    }

    /// The parts of a conjunction. Anything else is its own one part.
    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::All(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn map(&self, change: &mut impl FnMut(&Atom) -> Self) -> Self {
        match self {
            Self::Atom(atom) => change(atom),
            Self::All(parts) => Self::all(parts.iter().map(|part| part.map(change))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.map(change))),
        }
    }

    /// The truth value, from those of the atoms. `None` stands for unknown.
    pub fn evaluate(&self, truth: &mut impl FnMut(&Atom) -> Option<bool>) -> Option<bool> {
        let (parts, decisive) = match self {
            Self::Atom(atom) => return truth(atom),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        let mut outcome = Some(!decisive);
        for part in parts {
            match part.evaluate(truth) {
                Some(value) if value == decisive => return Some(decisive),
                Some(_) => {}
                None => outcome = None,
            }
        }
        outcome
    }

    pub fn atoms(&self) -> Vec<&Atom> {
        match self {
            Self::Atom(atom) => vec![atom],
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
        }
    }

    /// The distinct irreducible polynomials.
    pub fn polynomials(&self) -> BTreeSet<MPoly> {
        let atoms = self.atoms().into_iter();
        atoms.flat_map(|atom| atom.factors.clone()).collect()
    }

    pub fn variables(&self) -> BTreeSet<usize> {
        let factors = self.atoms().into_iter().flat_map(|atom| &atom.factors);
        factors.flat_map(MPoly::variables).collect()
    }

    /// Puts `numerator/denominator` for a variable. It is equivalent where the denominator is not
    /// zero.
    pub fn substitute(&self, variable: usize, numerator: &MPoly, denominator: &MPoly) -> Self {
        self.map(&mut |atom| {
            if !atom.contains(variable) {
                return Self::Atom(atom.clone());
            }
            let degree: u32 = atom.factors.iter().map(|poly| poly.degree(variable)).sum();
            let cleared = (atom.factors.iter())
                .map(|poly| substitute_fraction(poly, variable, numerator, denominator));
            let is_signed = atom.signs.is_weak() || atom.signs.is_strict();
            let spare = (is_signed && degree % 2 == 1).then(|| denominator.clone());
            Self::sign_of_product(cleared.chain(spare), atom.signs)
        })
    }
}
