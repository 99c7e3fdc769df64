//! Evaluates an integer expression modulo `m`, so that a power or a factorial is never written out.
//!
//! Sums and products are reduced part by part. A huge exponent is reduced modulo Carmichael's
//! function of `m`: in `9^9^9 mod 1000` the exponent `9^9` matters only modulo 100.

use axiom_core::{Result, budget, notes};
use axiom_discrete::{factor, modular};
use axiom_grammar::{Node, Syntax};
use rug::Integer;

use crate::Evaluator;

/// A power of fewer bits than this is simply computed.
const MOST_EXPANDED_BITS: u64 = 1 << 16;
/// So is an exponent of fewer bits than this, if the modulus is hard to factor.
const MOST_EXPONENT_BITS: u64 = 1 << 24;

fn grows_fast(function: &str) -> bool {
    matches!(function, "factorial" | "fibonacci" | "fib" | "Fibonacci")
}

pub(crate) fn may_be_huge(node: &Node) -> bool {
    let mut found = false;
    node.walk(&mut |part| {
        found |= matches!(part.syntax, Syntax::Power(..))
            || part.as_call().is_some_and(|(name, _)| grows_fast(name));
    });
    found
}

impl Evaluator<'_> {
    pub(crate) fn whole(&mut self, node: &Node) -> Result<Option<Integer>> {
        Ok(self
            .value(node)?
            .scalar()
            .ok()
            .and_then(|expr| expr.as_number()?.to_integer()))
    }

    /// The value of a node modulo a positive integer, or `None` if a part of it is no integer.
    pub(crate) fn residue(&mut self, node: &Node, modulus: &Integer) -> Result<Option<Integer>> {
        let found = match &node.syntax {
            Syntax::Sum(terms) => self
                .residues(terms, modulus)?
                .map(|terms| terms.into_iter().sum()),
            Syntax::Product(factors) => self.residues(factors, modulus)?.map(|factors| {
                factors
                    .into_iter()
                    .fold(Integer::from(1), |product, factor| {
                        product * factor % modulus
                    })
            }),
            Syntax::Negate(inner) => self.residue(inner, modulus)?.map(|inner| -inner),
            Syntax::Power(base, exponent) => match self.residue(base, modulus)? {
                Some(base) => self.modular_power(&base, exponent, modulus)?,
                None => None,
            },

            _ if let Some((name, [index])) = node.as_call()
                && grows_fast(name)
                && self.bound(name).is_none()
                && let Some(index) = self.whole(index)?.filter(|index| *index >= 0) =>
            {
                Some(if name == "factorial" {
                    modular::factorial(&index, modulus)?
                } else {
                    modular::fibonacci(&index, modulus).0
                })
            }
            _ => self.whole(node)?,
        };
        Ok(found.map(|value: Integer| value.modulo(modulus)))
    }

    fn residues(&mut self, nodes: &[Node], modulus: &Integer) -> Result<Option<Vec<Integer>>> {
        nodes
            .iter()
            .map(|part| self.residue(part, modulus))
            .collect()
    }

    /// `None` if the exponent is no integer.
    pub(crate) fn modular_power(
        &mut self,
        base: &Integer,
        exponent: &Node,
        modulus: &Integer,
    ) -> Result<Option<Integer>> {
        let factors = if !self.is_huge(exponent, MOST_EXPANDED_BITS)? {
            None
        } else if self.is_huge(exponent, MOST_EXPONENT_BITS)? {
            Some(factor::factor(modulus)?)
        } else {
            // The share leaves room for one primality test.
            let share =
                budget::PERIOD_OF_POWERS + u64::from(modulus.significant_bits() / 64).pow(3) / 2;
            notes::tentatively(|| {
                budget::attempt(share, || factor::factor(modulus))
                    .ok()?
                    .ok()
            })
        };
        if let Some(factors) = factors {
            let period = factor::carmichael(&factors);
            let Some(reduced) = self.residue(exponent, &period)? else {
                return Ok(None);
            };
            // Powers repeat only from an exponent as large as the bits of the modulus on.
            let exponent = reduced + period * modulus.significant_bits();
            return modular::power(base, &exponent, modulus).map(Some);
        }

        let Some(exponent) = self.whole(exponent)? else {
            return Ok(None);
        };
        if exponent < 0 {
            notes::warn("a negative power under a modulus is read as a modular inverse");
        }
        modular::power(base, &exponent, modulus).map(Some)
    }

    /// Whether a node is a positive power or factorial of more than about so many bits.
    fn is_huge(&mut self, node: &Node, bits: u64) -> Result<bool> {
        if let Some([inner]) = node.arguments_of("factorial") {
            let count = self.whole(inner)?.unwrap_or_default();
            return Ok(count.significant_bits() * count > bits);
        }
        let Syntax::Power(base, exponent) = &node.syntax else {
            return Ok(false);
        };
        let base = self.whole(base)?.unwrap_or_default();
        Ok(base > 1
            && (self.is_huge(exponent, MOST_EXPANDED_BITS)?
                || self.whole(exponent)?.unwrap_or_default() * base.significant_bits() > bits))
    }
}
