//! Products of powers of numbered variables.

use axiom_core::{Error, budget};
use smallvec::SmallVec;

/// The exponents, with no trailing zero. The derived order is therefore the lexicographic one.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Monomial(SmallVec<[u32; INLINE]>);

const INLINE: usize = 6;

impl Clone for Monomial {
    #[inline]
    fn clone(&self) -> Self {
        if self.0.len() > INLINE {
            return Self(SmallVec::from_slice(&self.0));
        }
        // A copy of fixed length needs no call to `memcpy`.
        let exponents: &[u32] = &self.0;
        Self(SmallVec::from_buf_and_len(
            std::array::from_fn(|at| exponents.get(at).copied().unwrap_or(0)),
            exponents.len(),
        ))
    }
}

pub(super) fn checked_exponent(exponent: u64) -> u32 {
    match i32::try_from(exponent) {
        Ok(_) => exponent as u32,
        Err(_) => budget::stop(Error::limit(
            "a polynomial's degree is past the limit of 2^31",
        )),
    }
}

impl Monomial {
    pub fn new(exponents: impl IntoIterator<Item = u32>) -> Self {
        Self(exponents.into_iter().collect()).trimmed()
    }

    pub fn power(variable: usize, exponent: u32) -> Self {
        Self::default().with(variable, exponent)
    }

    fn trimmed(mut self) -> Self {
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
        self
    }

    pub fn exponents(&self) -> &[u32] {
        &self.0
    }

    pub fn exponent(&self, variable: usize) -> u32 {
        self.0.get(variable).copied().unwrap_or(0)
    }

    /// The variables that appear, with their exponents.
    pub fn powers(&self) -> impl Iterator<Item = (usize, u32)> + '_ {
        self.0
            .iter()
            .copied()
            .enumerate()
            .filter(|&(_, exponent)| exponent > 0)
    }

    pub fn degree(&self) -> u64 {
        self.0.iter().copied().map(u64::from).sum()
    }

    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    pub fn with(&self, variable: usize, exponent: u32) -> Self {
        let mut changed = self.clone();
        if changed.0.len() <= variable {
            changed.0.resize(variable + 1, 0);
        }
        changed.0[variable] = exponent;
        changed.trimmed()
    }

    fn joined(&self, other: &Self, join: impl Fn(u32, u32) -> u32) -> Self {
        let (longer, shorter) = if self.0.len() >= other.0.len() {
            (self, other)
        } else {
            (other, self)
        };
        let mut joined = longer.clone();
        joined
            .0
            .iter_mut()
            .zip(&shorter.0)
            .for_each(|(a, &b)| *a = join(*a, b));
        joined
    }

    pub fn times(&self, other: &Self) -> Self {
        self.joined(other, |a, b| checked_exponent(u64::from(a) + u64::from(b)))
    }

    pub fn lcm(&self, other: &Self) -> Self {
        self.joined(other, u32::max)
    }

    /// Becomes the lcm with `other`.
    pub(super) fn raise_to(&mut self, other: &Self) {
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(own, &exponent)| *own = exponent.max(*own));
    }

    pub fn gcd(&self, other: &Self) -> Self {
        Self::new(self.0.iter().zip(&other.0).map(|(&a, &b)| a.min(b)))
    }

    pub fn divides(&self, other: &Self) -> bool {
        self.0.len() <= other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| a <= b)
    }

    pub fn divide(&self, divisor: &Self) -> Option<Self> {
        divisor
            .divides(self)
            .then(|| self.joined(divisor, |a, b| a - b).trimmed())
    }
}
