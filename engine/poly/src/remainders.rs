//! Chinese remaindering, one prime at a time (Garner, 1959).

use axiom_core::budget;
use rug::Integer;

use crate::Zp;

/// The integers of least size that have the given residues modulo every prime so far.
pub struct Remainders {
    /// The integers, centred on zero.
    pub values: Vec<Integer>,
    /// The product of the primes so far.
    pub modulus: Integer,
}

impl Remainders {
    /// `count` integers of which nothing is known yet.
    pub fn new(count: usize) -> Self {
        Self {
            values: vec![Integer::new(); count],
            modulus: 1.into(),
        }
    }

    /// Takes in the residues modulo one more prime, and returns whether any value changed.
    pub fn include(&mut self, field: Zp, residues: &[u64]) -> bool {
        budget::charge(residues.len() as u64 * (1 + self.modulus.as_limbs().len() as u64 / 4));
        let inverse = field.inverse(field.reduce(&self.modulus));
        let mut changed = false;
        for (value, &residue) in self.values.iter_mut().zip(residues) {
            let step = field.mul(field.sub(residue, field.reduce(value)), inverse);
            let excess = if step > field.p / 2 { field.p } else { 0 };
            *value += &self.modulus * (step as i64 - excess as i64);
            changed |= step != 0;
        }
        self.modulus *= field.p;
        changed
    }

    /// Whether the values are so much smaller than the modulus that they are probably final.
    pub fn look_final(&self) -> bool {
        self.values
            .iter()
            .all(|value| value.significant_bits() + 12 < self.modulus.significant_bits())
    }
}
