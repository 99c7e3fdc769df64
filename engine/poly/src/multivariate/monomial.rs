//! Products of powers of numbered variables.

use axiom_core::{Error, budget};
use smallvec::SmallVec;

/// A product of powers of numbered variables. It holds the exponents with no trailing zero, so the
/// derived order is the lexicographic one.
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

/// Stops the work if the exponent is too large to hold.
pub(super) fn checked_exponent(exponent: u64) -> u32 {
    match i32::try_from(exponent) {
        Ok(_) => exponent as u32,
        Err(_) => budget::stop(Error::limit(
            "a polynomial's degree is past the limit of 2^31",
        )),
    }
}

impl Monomial {
    /// From the exponents of variables 0, 1 and so on.
    pub fn new(exponents: impl IntoIterator<Item = u32>) -> Self {
        Self(exponents.into_iter().collect()).trimmed()
    }

    /// A power of one variable.
    pub fn power(variable: usize, exponent: u32) -> Self {
        Self::default().with(variable, exponent)
    }

    fn trimmed(mut self) -> Self {
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
        self
    }

    /// The exponents, up to the last variable that appears.
    pub fn exponents(&self) -> &[u32] {
        &self.0
    }

    /// The exponent of one variable.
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

    /// The sum of the exponents.
    pub fn degree(&self) -> u64 {
        self.0.iter().copied().map(u64::from).sum()
    }

    /// Whether no variable appears.
    pub fn is_one(&self) -> bool {
        self.0.is_empty()
    }

    /// A copy in which `variable` has this exponent.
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
        for (own, &exponent) in joined.0.iter_mut().zip(&shorter.0) {
            *own = join(*own, exponent);
        }
        joined
    }

    /// The product.
    pub fn times(&self, other: &Self) -> Self {
        self.joined(other, |a, b| checked_exponent(u64::from(a) + u64::from(b)))
    }

    /// The least common multiple.
    pub fn lcm(&self, other: &Self) -> Self {
        self.joined(other, u32::max)
    }

    /// Becomes the lcm with `other`.
    pub(super) fn raise_to(&mut self, other: &Self) {
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        for (own, &exponent) in self.0.iter_mut().zip(&other.0) {
            *own = exponent.max(*own);
        }
    }

    /// The greatest common divisor.
    pub fn gcd(&self, other: &Self) -> Self {
        Self::new(self.0.iter().zip(&other.0).map(|(&a, &b)| a.min(b)))
    }

    /// Whether `other` is a multiple of this.
    pub fn divides(&self, other: &Self) -> bool {
        self.0.len() <= other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| a <= b)
    }

    /// The quotient, if `divisor` divides this.
    pub fn divide(&self, divisor: &Self) -> Option<Self> {
        divisor
            .divides(self)
            .then(|| self.joined(divisor, |a, b| a - b).trimmed())
    }
}
